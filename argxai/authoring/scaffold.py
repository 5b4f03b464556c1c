"""Create a custom template directory with a starter style and, optionally, the files of a new language."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from argxai.authoring.message_validation import is_translatable_message
from argxai.io.atomic import write_files
from argxai.io.documents import parse_document, read_bytes
from argxai.io.messages import CATALOGUE_FILE_NAME, localize_message
from argxai.pack import Pack
from argxai.schema.errors import OptionError
from argxai.schema.messages import fill_placeholders

_STARTER_DESCRIPTION = "My own wording."
_STARTER_STYLE = """\
# Use it with: argxai explain PACK CASE --templates DIRECTORY --style mine
description: {en: {description}}
steps:
  - {say: mine, pick: reasons, about: accepted, limit: 3, each: hypothesis, always: true}
  - {say: sides, pick: reasons, about: contenders, limit: 2}
  - {say: leaning, pick: reasons, about: leaning, limit: 3, each: hypothesis, always: true}
  - use: against
  - {say: rivals, pick: standing, about: rivals, despite: [revival]}
"""
_STARTER_PHRASES = """\
# Whatever you write here replaces the pack's own phrase, key by key. For example:
# findings:
#   {finding}:
#     name: your name for it
#     states:
#       {state}: {{noun: "your words for it", clause: "your words as a sentence"}}
"""


def create_template_scaffold(output_directory: Path, pack: Pack, lang: str | None) -> list[Path]:
    """Write the starter files that do not exist yet. Nothing is overwritten.

    Args:
        output_directory: The template directory to create or extend.
        pack: The pack whose phrases and templates are copied.
        lang: Code of a new language to add, or None.

    Returns:
        The paths written.

    Raises:
        OptionError: If `lang` is malformed or a file cannot be written.
    """
    spec, repository = pack.spec, pack.verbalizer.repository
    files = {
        "styles/mine.yaml": fill_placeholders(_STARTER_STYLE, description=_STARTER_DESCRIPTION),
        **{f"{code}/mine.j2": text for code, text in localize_message("authoring.starter").items()},
    }
    finding, state = next(
        ((finding_spec.id, finding_spec.states[0]) for finding_spec in spec.findings if finding_spec.states),
        ("id", "present"),
    )
    files[f"phrases/{spec.id}/en.yaml"] = _STARTER_PHRASES.format(finding=finding, state=state)
    if lang and lang not in repository.languages:
        if not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})?", lang):
            raise OptionError(
                f"lang must be a language code, got '{lang}'.",
                field="lang",
                cure="Use a BCP 47 tag, such as fr or pt-BR.",
            )
        files |= _build_translation_files(pack, lang)
    new_files = {name: text.encode() for name, text in files.items() if not (output_directory / name).exists()}
    write_files(output_directory, new_files, field="folder")
    return [output_directory / name for name in new_files]


def _build_translation_files(pack: Pack, lang: str) -> dict[str, str]:
    repository = pack.verbalizer.repository
    styles_directory = repository.directories[-1] / "styles"
    other_families = [
        family
        for path in styles_directory.rglob("*/")
        if (family := path.relative_to(styles_directory).as_posix()) not in pack.spec.template_families
    ]
    files = {f"{lang}/mine.j2": pack.load_messages().format("authoring.starter")}
    for english_directory in (directory / "en" for directory in reversed(repository.directories)):
        for path in filter(lambda path: path.is_relative_to(english_directory), repository.files):
            if not any(map((name := path.relative_to(english_directory)).is_relative_to, other_families)):
                files[f"{lang}/{name.as_posix()}"] = repository.get_source(path)
    files[f"{lang}/{CATALOGUE_FILE_NAME}"] = _dump_catalogue({**pack.load_messages().texts, "language_name": lang})

    phrases = pack.verbalizer.load_phrases("en").model_dump(mode="json", exclude_defaults=True)
    phrases["translations"] = {text: text for text in _list_translatable_texts(pack, lang)}
    files[f"phrases/{pack.spec.id}/{lang}.yaml"] = _dump_yaml(phrases)
    return files


def _dump_yaml(document: object) -> str:
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=120)


def _dump_catalogue(texts: Mapping[str, str]) -> str:
    """Return the messages as YAML, nested by section, without the sections that only built-in languages use."""
    document: dict[str, Any] = {}
    for key, text in texts.items():
        if is_translatable_message(key):
            section, separator, name = key.partition(".")
            (document.setdefault(section, {}) if separator else document)[name or key] = text
    return "# Keep each {placeholder}. A message that is missing or blank stays English.\n" + _dump_yaml(document)


def _list_translatable_texts(pack: Pack, lang: str) -> list[str]:
    """Return the English texts that need an entry under `translations` in the pack's phrases.

    Args:
        pack: Supplies the texts of its model card, schemes, rules, styles and examples.
        lang: Language code, such as `fr`. Texts that already have this language inline are omitted.
    """
    repository, card = pack.verbalizer.repository, pack.spec.card
    schemes = pack.schemes.by_id.values()
    texts = [scheme.name for scheme in schemes]
    texts += [
        text
        for scheme in schemes
        for question in scheme.critical_questions
        for text in (question.text, question.objection)
    ]
    if pack.directory and (pack.directory / "rules.yaml").is_file():
        texts += _iter_rule_texts(parse_document(read_bytes(pack.directory / "rules.yaml"), "rules.yaml"))
    texts += [repository.load_style(name).description for name in repository.list_public_styles()]
    texts += [{"en": _STARTER_DESCRIPTION}, *({"en": example.title} for example in pack.describe().examples)]
    texts = [card.intended_use, *card.limits, card.measured, *texts]
    return list(dict.fromkeys(text["en"] for text in texts if "en" in text and lang not in text))


def _iter_rule_texts(rules: object) -> Iterator[dict[str, str]]:
    entries = rules.items() if isinstance(rules, dict) else enumerate(rules) if isinstance(rules, list) else ()
    for key, value in entries:
        if key in ("says", "denial", "patient", "action"):
            yield value if isinstance(value, dict) else {"en": value}
        else:
            yield from _iter_rule_texts(value)
