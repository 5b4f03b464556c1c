"""Load message catalogues. A file is parsed on first use, so a command that prints no message does not pay for it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

from argxai.io.documents import parse_document, read_bytes
from argxai.io.resources import get_resource_directory
from argxai.schema.base import Localized
from argxai.schema.errors import CaseError, TemplateError
from argxai.schema.messages import Messages

CATALOGUE_FILE_NAME = "messages.yaml"
_MAX_KEY_DEPTH = 4  # also stops a recursive YAML alias


@lru_cache(maxsize=64)
def parse_catalogue(path: Path, content: bytes) -> Mapping[str, str]:
    """Return the messages of one file by dotted key. Blank messages are omitted, so that they fall back.

    Args:
        path: The file's path, for error messages.
        content: The file's bytes.

    Raises:
        TemplateError: If the file is malformed, or a message is not a string.
    """

    def iter_messages(node: object, keys: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        if isinstance(node, dict) and len(keys) < _MAX_KEY_DEPTH:
            for key, child in node.items():
                yield from iter_messages(child, (*keys, str(key)))
        elif keys and isinstance(node, str):
            yield from [(".".join(keys), node)] if node.strip() else []
        elif node is not None:
            expectation = f"Message '{'.'.join(keys)}' must be a string" if keys else "The file must be a mapping"
            raise CaseError(f"{expectation}, got {type(node).__name__}.", cure="Put each message in quotes.")

    try:
        return dict(iter_messages(parse_document(content, path.name), ()))
    except CaseError as error:
        raise TemplateError(f"{path}: {error.message}", cure=error.cure) from None


def merge_catalogues(lang: str, directories: Sequence[Path], file_contents: Mapping[Path, bytes]) -> Messages:
    """Return the messages of `lang`, falling back to English key by key.

    Args:
        lang: Language code, such as `en`.
        directories: Template directories by descending priority.
        file_contents: The bytes of each existing file, by path.

    Raises:
        TemplateError: If a catalogue is invalid.
    """
    paths = [
        directory / code / CATALOGUE_FILE_NAME for code in dict.fromkeys((lang, "en")) for directory in directories
    ]
    texts: dict[str, str] = {}
    language_name = lang  # the only message that must not fall back to English
    for path in reversed(paths):
        if path in file_contents:
            catalogue = parse_catalogue(path, file_contents[path])
            texts |= catalogue
            if path.parent.name == lang:
                language_name = catalogue.get("language_name", language_name)
    return Messages(lang, texts | {"language_name": language_name})


@cache
def _read_builtin_catalogues() -> dict[Path, bytes]:
    paths = sorted(get_resource_directory("templates").glob(f"*/{CATALOGUE_FILE_NAME}"))
    return {path: read_bytes(path, TemplateError) for path in paths}


def list_builtin_languages() -> list[str]:
    """Return the codes of the languages that have a built-in catalogue, with English first."""
    return sorted((path.parent.name for path in _read_builtin_catalogues()), key=lambda lang: lang != "en")


@lru_cache(maxsize=32)
def load_builtin_messages(lang: str) -> Messages:
    """Return the built-in messages of `lang`.

    Args:
        lang: Language code, such as `en`. A language without a built-in catalogue gets the English messages.
    """
    return merge_catalogues(lang, [get_resource_directory("templates")], _read_builtin_catalogues())


def localize_message(key: str, /, **values: object) -> Localized:
    """Return one message in every built-in language, for a text that is written into a pack.

    Args:
        key: The dotted key, such as `card.learned`.
        **values: Replacement values by placeholder name. An integer gets the language's thousands separator.
    """

    def format_message(messages: Messages) -> str:
        separator = messages.format("card.thousands_separator")
        integers = {
            name: f"{value:,}".replace(",", separator) for name, value in values.items() if isinstance(value, int)
        }
        return messages.format(key, **(values | integers))

    return {lang: format_message(load_builtin_messages(lang)) for lang in list_builtin_languages()}
