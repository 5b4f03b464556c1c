"""Load the questionnaire's texts and select its rating items."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from argxai.io.documents import read_layered_document
from argxai.pack import Pack
from argxai.schema.base import localize_text
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.explanation import Estimate
from argxai.studies.design import Design
from argxai.studies.study import Words

MAX_ITEMS = 9  # a matrix row's code is one digit


def read_questionnaire_texts(design: Design, pack: Pack, lang: str) -> Words:
    """Merge the questionnaire's texts for one language.

    In descending precedence, the sources are the design, the pack-specific file, the general file and the English
    files.

    Args:
        design: Supplies the title and the text overrides.
        pack: Supplies the template directories and the hypothesis names.
        lang: The language code.

    Returns:
        The texts, with a name for every hypothesis.

    Raises:
        OptionError: If `lang` has no questionnaire, or the texts are invalid or name an unknown diagnosis.
    """
    verbalizer = pack.verbalizer
    lexicon, text_overrides = verbalizer.get_renderer(lang).lexicon, design.questionnaire.words
    paths_by_language = {
        language_code: [
            template_directory / language_code / "study" / f"{file_stem}.yaml"
            for file_stem in (pack.spec.id, "questionnaire")
            for template_directory in verbalizer.repository.directories
        ]
        for language_code in (lang, "en")
    }
    if lang not in text_overrides and not any(path in verbalizer.repository.files for path in paths_by_language[lang]):
        hint = f"Add {lang}/study/questionnaire.yaml to your templates, or questionnaire.words.{lang} to the design."
        raise OptionError(f"There is no questionnaire in language '{lang}'.", field="factors.lang", cure=hint)
    layers: list[Path | Mapping[str, Any]] = [text_overrides.get(lang, {}), *paths_by_language[lang]]
    texts = read_layered_document(
        layers if lang == "en" else [*layers, *paths_by_language["en"]], verbalizer.repository.files, Words, OptionError
    )
    if unknown_hypotheses := sorted(texts.hypotheses.keys() - set(pack.spec.hypothesis_ids)):
        hint = suggest_name(unknown_hypotheses[0], pack.spec.hypothesis_ids)
        raise OptionError(f"The questionnaire names the unknown diagnosis '{unknown_hypotheses[0]}'.", cure=hint)
    texts.hypotheses = {
        hypothesis_id: texts.hypotheses.get(hypothesis_id)
        or lexicon.build_hypothesis_view(Estimate(id=hypothesis_id, probability=0), "expert").name
        for hypothesis_id in pack.spec.hypothesis_ids
    }
    if design.title:
        texts.title = design.title if isinstance(design.title, str) else localize_text(design.title, lang)
    return texts


def select_items(design: Design, texts_by_language: Mapping[str, Words]) -> list[str]:
    """Return the ids of the rating items: those that the design lists, or else all that have a text.

    Args:
        design: Supplies `questionnaire.items`.
        texts_by_language: The questionnaire texts of each language in the study.

    Raises:
        OptionError: If there are more than `MAX_ITEMS` items, or an item has no text in some language.
    """
    items = list(
        design.questionnaire.items
        or dict.fromkeys(item for texts in texts_by_language.values() for item in texts.items)
    )
    if len(items) > MAX_ITEMS:
        raise OptionError(
            f"questionnaire.items must have at most {MAX_ITEMS} entries, got {len(items)}.", field="questionnaire.items"
        )
    for lang, texts in texts_by_language.items():
        if missing_items := [item for item in items if item not in texts.items]:
            hint = f"Add the item under questionnaire.words.{lang}.items. {suggest_name(missing_items[0], texts.items)}"
            raise OptionError(
                f"The item '{missing_items[0]}' has no text in '{lang}'.", field="questionnaire", cure=hint
            )
    return items
