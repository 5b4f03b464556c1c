"""Read and complete the phrases of a wrapped model."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from argxai.io.documents import read_document, validate_document
from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS, FindingsReader
from argxai.io.messages import list_builtin_languages, load_builtin_messages
from argxai.io.names import normalize_name
from argxai.schema.errors import PackError, suggest_name
from argxai.schema.phrases import FindingPhrases, HypothesisPhrases, Phrases
from argxai.schema.spec import PackSpec

_NUMERIC_CODE_PATTERN = re.compile(r"-?[\d.]+")


def read_phrases(phrases: Any, reader: FindingsReader, spec: PackSpec) -> dict[str, Phrases]:
    """Return validated phrases by language code.

    Phrases without a language key are English. State keys may be the model's codes, such as 1 or True.

    Args:
        phrases: English phrases, or phrases by language code, as documents or paths.
        reader: Resolves finding names and states.
        spec: The pack specification.

    Raises:
        PackError: If the phrases name an unknown hypothesis.
    """
    if not phrases:
        return {}
    is_keyed_by_language = isinstance(phrases, Mapping) and not phrases.keys() & Phrases.model_fields.keys()
    phrases_by_language = {}
    for lang, source in (phrases if is_keyed_by_language else {"en": phrases}).items():
        language_phrases = (
            read_document(Path(source), Phrases)
            if isinstance(source, str | os.PathLike)
            else validate_document(source, Phrases)
        )
        if unknown_hypotheses := [name for name in language_phrases.hypotheses if name not in spec.hypothesis_ids]:
            hint = suggest_name(unknown_hypotheses[0], spec.hypothesis_ids)
            raise PackError(
                f"phrases names the unknown hypothesis '{unknown_hypotheses[0]}'.", field="phrases", cure=hint
            )
        phrases_by_finding = {}
        for name, entry in language_phrases.findings.items():
            finding = reader.resolve_finding(name)
            states = {str(reader.parse_value(finding, state)): forms for state, forms in entry.states.items()}
            phrases_by_finding[finding.id] = entry.model_copy(update={"states": states})
        phrases_by_language[lang] = language_phrases.model_copy(update={"findings": phrases_by_finding})
    return phrases_by_language


def add_default_code_names(
    phrases: dict[str, Phrases], spec: PackSpec, label_columns: Sequence[str] | None
) -> dict[str, Phrases]:
    """Return `phrases` with names for bare codes: "diabetes (true)" from the label column, or "class 1", "column 3".

    Args:
        phrases: The caller's phrases by language code.
        spec: The pack specification.
        label_columns: The names of the label columns, or None for a multi-label model.
    """
    completed_phrases = dict(phrases)
    codes = [
        hypothesis_id
        for hypothesis_id in spec.hypothesis_ids
        if _NUMERIC_CODE_PATTERN.fullmatch(hypothesis_id) or normalize_name(hypothesis_id) in TRUE_TOKENS | FALSE_TOKENS
    ]
    label_name = label_columns[0].replace("_", " ") if label_columns else None
    for lang in list_builtin_languages():
        messages = load_builtin_messages(lang)
        class_phrases = {
            code: HypothesisPhrases(
                name=f"{label_name} ({code})" if label_name else messages.format("names.class", code=code)
            )
            for code in codes
        }
        column_phrases = {
            finding_id: FindingPhrases(name=messages.format("names.column", code=finding_id))
            for finding_id in spec.finding_by_id
            if finding_id.isdecimal()
        }
        if (class_phrases or column_phrases) and (lang in phrases or not phrases):
            provided_phrases = phrases.get(lang, Phrases())
            update = {
                "hypotheses": class_phrases | provided_phrases.hypotheses,
                "findings": column_phrases | provided_phrases.findings,
            }
            completed_phrases[lang] = provided_phrases.model_copy(update=update)
    return completed_phrases
