"""Validate `messages.yaml` files against the English catalogue."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches

import yaml

from argxai.io.messages import CATALOGUE_FILE_NAME, merge_catalogues, parse_catalogue
from argxai.pack import Pack
from argxai.schema.errors import TemplateError, suggest_name
from argxai.schema.messages import PLACEHOLDER_PATTERN

# Commands that take no template directory read these sections, so a custom language cannot affect them.
_BUILTIN_ONLY_PREFIXES = ("names.", "card.", "authoring.")


def is_translatable_message(key: str) -> bool:
    """Return whether a message in a custom template directory takes effect.

    Args:
        key: The dotted key, such as `map.title`.
    """
    return not key.startswith(_BUILTIN_ONLY_PREFIXES)


def check_messages(pack: Pack) -> tuple[list[str], dict[str, list[str]]]:
    """Return the errors in all catalogues that the pack reads, and the notes on missing messages by language code.

    Args:
        pack: The pack, loaded with the templates to check. Its own English catalogue may define new keys.
    """
    repository = pack.verbalizer.repository
    defining_directories = [directory for directory in repository.directories if directory != pack.template_directory]
    try:
        english_texts = merge_catalogues("en", defining_directories, repository.files).texts
    except TemplateError as error:
        return [str(error)], {}
    known_sections = {key.partition(".")[0] for key in english_texts}
    errors: list[str] = []
    notes_by_language: dict[str, list[str]] = {}
    for lang in sorted({*repository.languages, *repository.catalogue_languages}):
        translated_texts: dict[str, str] = {}
        notes = []
        paths = (directory / lang / CATALOGUE_FILE_NAME for directory in reversed(repository.directories))
        for path in filter(repository.files.__contains__, paths):
            if lang not in repository.available_languages:
                errors.append(f"{path}:1: '{lang}' is not a language until it has a words.yaml.")
            try:
                catalogue = parse_catalogue(path, repository.files[path])
            except TemplateError as error:
                errors.append(str(error))
                continue
            translated_texts |= catalogue
            for key, text in catalogue.items():
                section, separator, _ = key.partition(".")
                if separator and not get_close_matches(section, known_sections):  # another pack may define it
                    notes.append(f"message {key} is not used by this pack")
                    continue
                for message in _find_message_errors(key, text, english_texts):
                    errors.append(f"{path}:{_find_line_number(repository.files[path], key)}: {message}")
        if lang != "en":
            notes += _describe_untranslated_messages(translated_texts, english_texts)
        if notes:
            notes_by_language[lang] = notes
    return errors, notes_by_language


def _find_message_errors(key: str, text: str, english_texts: Mapping[str, str]) -> Iterator[str]:
    if key not in english_texts:
        close_keys = get_close_matches(key, english_texts)
        yield f"there is no message '{key[:100]}'. {suggest_name(key, close_keys) if close_keys else ''}".rstrip()
        return
    expected_names, actual_names = (set(PLACEHOLDER_PATTERN.findall(source)) for source in (english_texts[key], text))
    if actual_names != expected_names:
        expected, actual = (
            ", ".join(f"{{{name}}}" for name in sorted(names)) or "none" for names in (expected_names, actual_names)
        )
        yield f"the placeholders of message '{key}' must be {expected}, got {actual}."


def _describe_untranslated_messages(texts: Mapping[str, str], english_texts: Mapping[str, str]) -> Iterator[str]:
    keys = list(filter(is_translatable_message, english_texts))
    if missing_keys := [key for key in keys if key not in texts]:
        yield f"messages, for which English is used: {', '.join(missing_keys)}"
    unchanged_count = sum(texts.get(key) == english_texts[key] for key in keys)
    if unchanged_count > len(keys) // 10:  # any two languages share a few words
        yield f"{unchanged_count} of {len(keys)} messages are still as in English"


def _find_line_number(content: bytes, key: str) -> int:
    """Return the 1-based line of a dotted key, or of the innermost mapping that could contain it."""
    node, line_number = yaml.compose(content, yaml.CSafeLoader), 1
    while isinstance(node, yaml.MappingNode):
        for key_node, value_node in node.value:
            if f"{key}.".startswith(f"{key_node.value}."):
                node, line_number = value_node, key_node.start_mark.line + 1
                key = key[len(key_node.value) + 1 :]
                break
        else:
            break
    return line_number
