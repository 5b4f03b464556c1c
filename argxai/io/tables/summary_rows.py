"""Detect and drop summary rows, such as totals and means, at the end of a table."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from argxai.io.tables.formats import RawRecord
from argxai.schema.input_terms import join_input_terms

_STATISTIC_NAMES = (
    r"(grand |sub)?totals?|sum|count|mean|averages?|avg|median|mode|minimum|maximum|variance|iqr"
    r"|standard (deviation|error)|std?\.? ?dev(iation)?|std"
    f"|ø|⌀|{join_input_terms('statistic_patterns')}"
)
_LABEL_SUFFIX = r"\.?( (score|rating|value)s?)?( ?(\(.*\)|(±|\+/-).*))?:?"  # as in "Mean (SD):"
_SUMMARY_LABEL_PATTERN = re.compile(f"({_STATISTIC_NAMES}){_LABEL_SUFFIX}", re.IGNORECASE)
_ABBREVIATION_PATTERN = re.compile(
    f"(n|m|md|mdn|sd|sem?|min|max|{join_input_terms('statistic_abbreviations')}){_LABEL_SUFFIX}", re.IGNORECASE
)  # also matches initials
_NUMERIC_CELL_PATTERN = re.compile(r"(?:[\W\d]|e(?=[+-]?\d))*|#.*|nan?|n/a", re.IGNORECASE)  # includes #DIV/0!


def is_summary_label(text: str) -> bool:
    """Return whether `text` is an unambiguous summary label, such as "Total" or "Mean (SD)".

    Args:
        text: A stripped cell.
    """
    return bool(_SUMMARY_LABEL_PATTERN.fullmatch(text))


def drop_summary_rows(
    records: Iterable[RawRecord], to_text: Callable[[object], str], notes: list[str]
) -> Iterator[RawRecord]:
    """Yield the records, except trailing ones that have a label such as "Mean" followed only by numbers.

    An abbreviation such as "SD" may be a name, initials or a state, so it counts as a label only below an unambiguous
    label, or from a "Min" and "Max" pair onward.

    Args:
        records: The non-empty records below the header.
        to_text: Converts a cell to normalized text.
        notes: Receives one message for each dropped or ambiguous line.
    """
    pending_records: dict[str, RawRecord] = {}
    data_labels: set[str] = set()  # a label that also starts data rows, such as "average", is a value
    for record in records:
        texts = filter(None, map(to_text, record.cells))
        label = next(texts, "").casefold()
        is_label = bool(_SUMMARY_LABEL_PATTERN.fullmatch(label) or _ABBREVIATION_PATTERN.fullmatch(label))
        if (
            is_label
            and label not in data_labels
            and label not in pending_records
            and all(map(_NUMERIC_CELL_PATTERN.fullmatch, texts))
        ):
            pending_records[label] = record
            continue
        if pending_records:
            yield from pending_records.values()
            data_labels.update(pending_records)
            pending_records = {}
        if is_label:
            data_labels.add(label)
        yield record
    has_min_and_max = {"min", "max"} <= pending_records.keys()
    ambiguous_labels = list(
        takewhile(lambda label: not (is_summary_label(label) or (has_min_and_max and label == "min")), pending_records)
    )
    has_several_candidates = len(pending_records) > 1
    for label in ambiguous_labels:
        if has_several_candidates:
            notes.append(
                f"Line {pending_records[label].line} ({label}) was read as data. Delete it if it is a summary row."
            )
        yield pending_records.pop(label)
    notes += [
        f"Line {summary_record.line} is a summary row ({label[:30]}), and was skipped."
        for label, summary_record in pending_records.items()
    ]
