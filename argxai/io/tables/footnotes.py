"""Detect and drop footnotes below a table."""

import re
from collections.abc import Callable, Iterable, Iterator

from argxai.io.tables.formats import RawRecord

_MAX_FOOTNOTE_LINES = 50
_MIN_SENTENCE_WORDS = 4  # more words than an id, a name or a state has
_FOOTNOTE_PREFIX_PATTERN = re.compile(r"[*†‡©¹²³]+ ?[^\W\d]|#+ |[^\W\d][\w .]{0,30}:(\s|$)")


def drop_footnotes(
    records: Iterable[RawRecord],
    column_count: int,
    first_column_index: int,
    to_text: Callable[[object], str],
    notes: list[str],
) -> Iterator[RawRecord]:
    """Yield the records, except trailing ones that contain only prose. A row with only an id is retained.

    Args:
        records: The non-empty records below the header.
        column_count: The table's width.
        first_column_index: The first non-empty column, where a footnote starts.
        to_text: Converts a cell to normalized text.
        notes: Receives one message for each dropped line, after the last record.
    """
    pending_records: list[RawRecord] = []
    last_line = None
    for record in records:
        is_detached = bool(pending_records) or (last_line is not None and record.line > last_line + 1)
        last_line = record.line
        if (
            column_count - first_column_index > 2
            and len(pending_records) < _MAX_FOOTNOTE_LINES
            and _is_footnote(record, column_count, first_column_index, to_text, is_detached)
        ):
            pending_records.append(record)
        else:
            yield from (*pending_records, record)
            pending_records = []
    notes += [
        f"Line {footnote.line} is a footnote, and was skipped: {to_text(footnote.cells[first_column_index])[:60]}"
        for footnote in pending_records
    ]


def _is_footnote(
    record: RawRecord, column_count: int, first_column_index: int, to_text: Callable[[object], str], is_detached: bool
) -> bool:
    if len(record.cells) <= first_column_index or " " not in (
        text := to_text(record.cells[first_column_index])
    ).replace(":", " "):
        return False
    has_prefix = bool(_FOOTNOTE_PREFIX_PATTERN.match(text))
    if any(to_text(cell) for index, cell in enumerate(record.cells) if index != first_column_index):
        return has_prefix and len(record.cells) < column_count  # unquoted prose, split at its commas
    word_count = sum(token[0].isalpha() for token in text.split())
    return has_prefix or word_count >= (2 if is_detached else _MIN_SENTENCE_WORDS)
