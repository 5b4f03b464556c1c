"""Separate a signal table's preamble from its numeric rows, and find the column names in it."""

import re
import statistics
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from argxai.modalities.series.formats.channels import is_standard_lead
from argxai.modalities.series.signal_format import SECONDS_PER_UNIT, get_millivolt_factor
from argxai.schema.errors import CaseError

MISSING_VALUE_TOKENS = frozenset({"", "na", "n/a", "nan", "null", "-"})
_TOKEN_PATTERN = re.compile(r"[^\s,;|\"']+")
_NUMBER_PATTERN = re.compile(r"[+−-]?[\d.]+(?:[eE][+-]?\d+)?")
_COLUMN_NAME_PATTERN = re.compile(
    r"(.*?)(?:\s*[(\[]\s*(\S+?)\s*[)\]]|[\s_/]+(?:in[\s_])?([muμ]?v|[mnuμ]?s|m?sec|(?:milli)?seconds))?",
    re.IGNORECASE | re.DOTALL,
)
# Between spaces, a column name keeps a prefix such as "Lead" and a unit such as "(mV)".
_SPACED_NAME_PATTERN = re.compile(
    r"""'[^']*'|"[^"]*"|(?:(?:lead|ecg|elapsed) )?\S+(?: [(\[]\S*[)\]](?!\S))?""", re.IGNORECASE
)
_LINE_PREFIX_PATTERN = re.compile(r"^[#%\s]*(?:(?:leads|columns|channels|signals)\s*[:=]\s*)?", re.IGNORECASE)

type Heading = tuple[str, str | None]  # a column's name and unit


def count_preamble_lines(lines: Sequence[str]) -> int:
    """Return the number of lines before the first numeric row: titles, metadata, column names and units.

    Args:
        lines: The first lines of the file, which must include several numeric rows.
    """
    token_counts = [_count_tokens(line) for line in lines]
    nonempty_counts = [counts for counts in token_counts if any(counts)]
    if not nonempty_counts:
        return 0
    final_counts = nonempty_counts[len(nonempty_counts) // 2 :]
    typical_number_count, typical_text_count = map(statistics.median, zip(*final_counts, strict=True))
    for line_index, (line, (number_count, text_count)) in enumerate(zip(lines, token_counts, strict=True)):
        # A decimal comma counts as two numbers, so a row may have half of the typical count.
        has_enough_numbers = number_count >= max(1, 0.4 * typical_number_count)
        has_little_text = text_count <= typical_text_count or number_count > 2 * text_count
        if has_enough_numbers and has_little_text and not line.lstrip().startswith(("#", "%")):
            return line_index
    return len(lines)


def find_headings(name: str, preamble: Sequence[str], values: NDArray[np.float64]) -> list[Heading] | None:
    """Return the name and unit of each column, or None if the preamble does not name the columns.

    The heading row may have another separator or width than the numeric rows.

    Args:
        name: Identifies the recording in error messages.
        preamble: The lines before the first numeric row.
        values: The numeric rows, of shape (sample_count, column_count).

    Raises:
        CaseError: If a row names leads that cannot be assigned to the columns.
    """
    column_count = values.shape[1]
    rows = [_split_heading_row(line, column_count) for line in preamble if line.strip(",;\t\r\n ")]
    lead_counts = [_count_leads(cells) for cells in rows]
    if max(lead_counts, default=0) >= 2:
        row_index = max(range(len(rows)), key=lambda index: (lead_counts[index], index))
    else:
        row_indices = [
            index for index, cells in enumerate(rows) if len(cells) == column_count and not _is_unit_row(cells)
        ]
        if not row_indices:
            return None
        row_index = row_indices[-1]
    headings = [_parse_column_name(cell) for cell in rows[row_index]]
    for cells in rows[row_index + 1 :]:
        if _is_unit_row(cells) and len(cells) >= min(len(headings), column_count):
            units = [*map(_parse_unit, cells), *[None] * len(headings)]
            headings = [(lead, unit or row_unit) for (lead, unit), row_unit in zip(headings, units, strict=False)]
    return _align_headings(name, headings, values)


def _count_tokens(line: str) -> tuple[int, int]:
    tokens = _TOKEN_PATTERN.findall(unicodedata.normalize("NFKC", line[:2000]))
    number_count = sum(bool(_NUMBER_PATTERN.fullmatch(token)) for token in tokens)
    missing_count = sum(token.casefold() in MISSING_VALUE_TOKENS for token in tokens)
    text_count = len(tokens) - number_count - missing_count
    # In a row of units such as "ms,-,-", the dashes are not missing samples.
    return (0, text_count) if text_count and not number_count else (number_count + missing_count, text_count)


def _split_heading_row(line: str, column_count: int) -> list[str]:
    """Return the cells of the split that names the most leads, or else that has `column_count` cells."""
    line = unicodedata.normalize("NFKC", line[:20_000]).rstrip("\r\n")
    line = _LINE_PREFIX_PATTERN.sub("", line) if not line.startswith("\t") else line
    splits = [*(line.split(separator) for separator in ",;\t|"), _SPACED_NAME_PATTERN.findall(line)]
    return max(
        ([cell.strip("\"'# ") for cell in cells] for cells in splits),
        key=lambda cells: (_count_leads(cells), len(cells) == column_count, sum(map(bool, map(_parse_unit, cells)))),
    )


def _count_leads(cells: Sequence[str]) -> int:
    return sum(is_standard_lead(_parse_column_name(cell)[0]) for cell in cells)


def _parse_column_name(column_name: str) -> Heading:
    """Return the lead and the unit of a column name such as `V1 (mV)`, `V1 [uV]` or `V1_mV`."""
    match = _COLUMN_NAME_PATTERN.fullmatch(column_name[:100])
    return (match[1], match[2] or match[3]) if match else (column_name, None)


def _parse_unit(cell: str) -> str | None:
    unit = cell.strip("()[]")
    return unit if get_millivolt_factor(unit) or unit.casefold() in SECONDS_PER_UNIT else None


def _is_unit_row(cells: Sequence[str]) -> bool:
    return 2 * sum(map(bool, map(_parse_unit, cells))) >= max(
        1, sum(cell.casefold() not in MISSING_VALUE_TOKENS for cell in cells)
    )


def _align_headings(name: str, headings: list[Heading], values: NDArray[np.float64]) -> list[Heading]:
    """Return one heading per column, where the content of the columns determines the assignment.

    Raises:
        CaseError: If it does not.
    """
    column_count = values.shape[1]
    if len(headings) == column_count:
        return headings
    # A lead has numbers and is not monotonic, unlike a column of notes, times or row numbers.
    signal_indices = [
        index for index, column in enumerate(values.T) if (np.diff(column) < 0).any() and (np.diff(column) > 0).any()
    ]
    lead_indices = [index for index, (lead, _) in enumerate(headings) if is_standard_lead(lead)]
    if len(lead_indices) == column_count:
        return [headings[index] for index in lead_indices]
    if len(lead_indices) == len(signal_indices):
        offset = signal_indices[0] - lead_indices[0]
        if signal_indices == [index + offset for index in lead_indices]:
            return [
                headings[index - offset] if 0 <= index - offset < len(headings) else ("", None)
                for index in range(column_count)
            ]
    raise CaseError(
        f"{name} has {len(headings)} headings, of which {len(lead_indices)} are leads, but {column_count} columns.",
        field="file",
        cure="Give each column one heading.",
    )
