"""Extract labels from reports as in the paper, with a lexicon replacing its entity extractor."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from argxai.schema.errors import CaseError
from argxai.schema.input_terms import join_input_terms
from argxai.training.hsdreport.lexicon import Abnormality, Lexicon
from argxai.training.hsdreport.negation import AssertionStatus, build_phrase_pattern, classify_mention

MIN_POSITIVE_COUNT = 20

LabelVerifier = Callable[[Sequence[str], str], list[float]]  # (texts, abnormality name) to each text's P(affirmed)

_UNIT_PATTERN = r"mm\s?Hg|[cm]?m/s(?:ec)?|[cm]m[2²]?|m[2²]|ml|ms|bpm|kg|%"
_MEASUREMENT_PATTERN = re.compile(
    rf"[<>=~≈≤≥]*(?<![\w.])\d+(?:[.,]\d+)?(?:\s*[-–x×/]\s*\d+(?:[.,]\d+)?)*(?:\s*(?:{_UNIT_PATTERN}))?(?!\w)"
)
_ZERO_VALUE_PATTERN = re.compile(r"\s*[:=]\s*[0-](?=\s*(?:[,;]|\.?$))")  # a negation in a form field
# A line break ends a sentence unless the line is wrapped: it ends in a comma or a function word, or it is long and the
# next line starts in lower case.
_LINE_WRAP_PATTERN = re.compile(
    r"(?i:(,|(?<![:=?-] )(?<![:=?-])\b(?:no|not|of|or|and|nor|for|with|without|the|an?|is|are|be)))[ \t]*\n[ \t]*(?=\w)"
    r"|(?m:^(.{55,}))\n[ \t]*(?=[a-z])"
)
_SENTENCE_END_PATTERN = re.compile(
    r"(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!])(?:\s+|(?=[A-Z][a-z]))|(?<=\?)\s+(?!(?i:no)\W*$)|\n+"
)
_NON_ENGLISH_NEGATION_PATTERN = re.compile(rf"\b({join_input_terms('negation_patterns')})\b", re.IGNORECASE)
_STATUS_PRECEDENCE: dict[AssertionStatus, int] = {"present": 0, "uncertain": 1, "absent": 2}


@dataclass(frozen=True)
class ReportLabel:
    """The status of one abnormality in one report, with its source sentence and the method that determined it."""

    status: AssertionStatus
    sentence: str | None = None  # None: the report does not mention it
    by: Literal["lexicon", "language model"] = "lexicon"


@dataclass(frozen=True)
class ReportLabellingResult:
    """The labels extracted from a set of reports."""

    counts: dict[str, int]  # the number of positive reports per label, in descending order
    retained_labels: list[str]  # the labels that reach `min_positive_count`
    labels: dict[str, dict[str, ReportLabel]]  # by patient id and retained label


def split_sentences(report: str) -> list[str]:
    """Return the sentences of a report, with wrapped lines joined and whitespace normalized.

    Args:
        report: The report's text.
    """
    unwrapped_text = _LINE_WRAP_PATTERN.sub(lambda match: f"{match[1] or match[2]} ", "\n".join(report.splitlines()))
    return [" ".join(sentence.split()) for sentence in _SENTENCE_END_PATTERN.split(unwrapped_text) if sentence.strip()]


def drop_measurements(sentence: str) -> str:
    """Return a sentence without numbers and their units. A form value of "0" or "-" is replaced by "no".

    Args:
        sentence: One sentence of a report.
    """
    normalized_sentence = _ZERO_VALUE_PATTERN.sub(": no", sentence.replace("’", "'").replace("–", "-"))
    return " ".join(_MEASUREMENT_PATTERN.sub(" ", normalized_sentence).split())


def _compile_name_pattern(entry: Abnormality) -> re.Pattern[str]:
    variants = [
        variant
        for name in filter(None, map(drop_measurements, (entry.name, *entry.synonyms)))
        for variant in (name, f"{name}s")
    ]
    patterns = (
        build_phrase_pattern(variant)
        if variant.removesuffix("s").isupper()
        else f"(?i:{build_phrase_pattern(variant)})"
        for variant in sorted(variants, key=len, reverse=True)
    )
    return re.compile("|".join(patterns))


def _find_mentions(sentences: Sequence[tuple[str, str]], name_pattern: re.Pattern[str]) -> Iterator[ReportLabel]:
    for original_sentence, normalized_sentence in sentences:
        for match in name_pattern.finditer(normalized_sentence):
            if status := classify_mention(normalized_sentence, *match.span()):
                yield ReportLabel(status, original_sentence)


def _verify_label(
    label: ReportLabel, sentences: Sequence[tuple[str, str]], abnormality_name: str, verifier: LabelVerifier
) -> ReportLabel:
    """Return `label`, overridden by `verifier` if they disagree, unless its status is "uncertain"."""
    if label.status == "uncertain":
        return label
    is_affirmed = (
        verifier([" ".join(normalized_sentence for _, normalized_sentence in sentences)], abnormality_name)[0] > 0.5
    )
    if is_affirmed == (label.status == "present"):
        return label
    if not is_affirmed:
        return ReportLabel("absent", label.sentence, "language model")
    probabilities = verifier([normalized_sentence for _, normalized_sentence in sentences], abnormality_name)
    return ReportLabel("present", sentences[probabilities.index(max(probabilities))][0], "language model")


def label_reports(
    reports: Mapping[str, str],
    lexicon: Lexicon,
    min_positive_count: int = MIN_POSITIVE_COUNT,
    verifier: LabelVerifier | None = None,
) -> ReportLabellingResult:
    """Label each report with the abnormalities of a lexicon.

    One affirmed mention makes a label present: "No aortic regurgitation. Mild mitral regurgitation." is positive for
    regurgitation.

    Args:
        reports: English report texts by patient id.
        lexicon: The abnormalities to search for.
        min_positive_count: The minimum number of positive reports for a label to be retained.
        verifier: Overrides the rule-based status where it disagrees; None skips the check.

    Returns:
        The label counts, the retained labels, and their status for each patient.

    Raises:
        CaseError: If a report contains a non-English negation.
    """
    name_patterns = {label: _compile_name_pattern(entry) for label, entry in lexicon.items()}
    labels: dict[str, dict[str, ReportLabel]] = {}
    for patient_id, report in reports.items():
        if foreign_match := _NON_ENGLISH_NEGATION_PATTERN.search(report):  # all labels would default to absent
            raise CaseError(
                f"The report of '{patient_id}' is not in English ('{foreign_match[0]}').",
                cure="Translate the report into English.",
            )
        sentences = [(sentence, drop_measurements(sentence)) for sentence in split_sentences(report)]
        labels[patient_id] = {}
        for label, entry in lexicon.items():
            report_label = min(
                _find_mentions(sentences, name_patterns[label]),
                key=lambda mention: _STATUS_PRECEDENCE[mention.status],
                default=ReportLabel("absent"),
            )
            labels[patient_id][label] = (
                _verify_label(report_label, sentences, entry.name, verifier) if verifier and sentences else report_label
            )
    positive_counts = Counter(
        label for row in labels.values() for label, report_label in row.items() if report_label.status == "present"
    )
    counts = {
        label: positive_counts[label] for label in sorted(lexicon, key=lambda label: (-positive_counts[label], label))
    }
    retained_labels = [label for label, count in counts.items() if count >= min_positive_count]
    return ReportLabellingResult(
        counts,
        retained_labels,
        {patient_id: {label: row[label] for label in retained_labels} for patient_id, row in labels.items()},
    )
