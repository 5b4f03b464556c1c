"""Parse a signal from a table with one column per lead, and units in the column names or in a separate row."""

import io
import re
from contextlib import closing
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.io.tables.formats import iter_text_lines
from argxai.io.tables.reader import TableOptions, open_table
from argxai.modalities.series.formats.age import find_age_in_comments, parse_age, resolve_age
from argxai.modalities.series.formats.sex import find_sex_in_comments
from argxai.modalities.series.formats.table_headings import (
    MISSING_VALUE_TOKENS,
    Heading,
    count_preamble_lines,
    find_headings,
)
from argxai.modalities.series.formats.table_rate import find_sampling_rate, parse_clock_time
from argxai.modalities.series.signal_format import MAX_DURATION_SECONDS, RawSignal, check_duration
from argxai.schema.case import SignalHints, Upload
from argxai.schema.errors import CaseError

_SAMPLE_LINE_COUNT = 400
_LARGE_TABLE_BYTES = 2**20
_LINE_PATTERN = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n|$)")


def read_signal_table(name: str, content: bytes, hints: SignalHints | None = None) -> RawSignal:
    """Return the raw signal of a delimited text file, with any lead names, units, rate and age that it states.

    Args:
        name: Identifies the recording in error messages.
        content: The bytes of the file.
        hints: If given, a large table that lasts too long is refused before all of its rows are parsed.

    Raises:
        CaseError: If a row is malformed, a cell is not numeric, there is no numeric row, or the times are uneven.
        LimitError: If the table lasts too long.
    """
    line_ends = [match.end() for match in islice(_LINE_PATTERN.finditer(content), _SAMPLE_LINE_COUNT)]
    sample_content = content[: line_ends[-1]]
    if hints and len(content) > max(_LARGE_TABLE_BYTES, len(sample_content)):
        rate = read_signal_table(name, sample_content).rate or hints.rate
        # Half of the lines may be blank.
        if rate and (line_count := content.count(b"\n") or content.count(b"\r")) > 2.1 * MAX_DURATION_SECONDS * rate:
            check_duration(name, line_count, rate)
    try:
        with closing(iter_text_lines(io.BytesIO(sample_content), name, "utf-8-sig")) as line_iterator:
            lines = list(line_iterator)
    except CaseError as error:
        raise CaseError(error.message, field="file", cure="Save the table as CSV in UTF-8.") from None
    if not any(line.strip() for line in lines):
        raise CaseError(f"{name} is empty.", field="file")
    preamble = lines[: count_preamble_lines(lines)]
    body = content[line_ends[len(preamble) - 1] :] if preamble else content
    if not body.strip():
        raise CaseError(f"{name} contains no numeric rows.", field="file", cure="Provide one column per lead.")
    values = _parse_rows(name, b"\n" * len(preamble) + body, has_preamble=bool(preamble))
    headings = find_headings(name, preamble, values)
    rate = find_sampling_rate(name, preamble, headings or (), values)
    age_years, sex = find_age_in_comments(preamble), find_sex_in_comments(preamble)
    if headings is None:
        return RawSignal(name, values, rate=rate, age_years=age_years, sex=sex)
    lead_names, units = zip(*headings, strict=True)
    return RawSignal(name, values, lead_names, units, rate, _find_age(headings, values, age_years), sex)


def _find_age(headings: list[Heading], values: NDArray[np.float64], preamble_age: float | None) -> float | None:
    for (column_name, unit), first_value in zip(headings, values[0], strict=True):
        if column_name.casefold() == "age":
            return resolve_age(parse_age(f"{first_value:g} {unit or ''}"), None, None)
    return preamble_age


def _parse_rows(name: str, content: bytes, has_preamble: bool) -> NDArray[np.float64]:
    """Return the numeric rows, of shape (sample_count, column_count). No error quotes a cell.

    Raises:
        CaseError: If a row is malformed, or a cell is not numeric.
    """
    rows: list[list[float | None]] = []
    has_index_column = False
    with open_table(Upload(name, io.BytesIO(content)), TableOptions(header=False, offered=())) as table:
        for row in table:
            if error_message := row.parse_error or next(iter(row.cell_errors.values()), None):
                raise CaseError(f"{name}, line {row.line}: {error_message}", field="file")
            cells = [str(cell).strip("'# ") for cell in row.cells.values()]
            if len(cells) == 1:
                cells = cells[0].split()  # numpy and older UCR files are space-delimited
            numbers = [_parse_number(cell) for cell in cells]
            if not rows and _is_column_numbering(numbers[not cells[0] :]):
                has_index_column = not cells[0]
                continue
            if rows and len(numbers) != len(rows[0]):
                raise CaseError(
                    f"{name}, line {row.line}: expected {len(rows[0])} columns, got {len(numbers)}.", field="file"
                )
            # A column that starts with text contains notes. It is parsed as NaN, which is an error only in a lead.
            for column_index, number in enumerate(numbers) if None in numbers else ():
                first_value = (rows[0] if rows else numbers)[column_index]
                if number is None and not (has_preamble and (first_value is None or np.isnan(first_value))):
                    raise CaseError(
                        f"{name}, line {row.line}: expected a number in column {column_index + 1}.",
                        field="file",
                        cure="Provide one column per lead, with the lead names above the first row.",
                    )
            rows.append(numbers)
    if not rows:
        raise CaseError(f"{name} contains no numeric rows.", field="file", cure="Provide one column per lead.")
    return np.array(rows, dtype=np.float64)[:, has_index_column:]


def _is_column_numbering(numbers: list[Any]) -> bool:
    """Return whether a row is 0, 1, 2, ..., which pandas writes for columns without names."""
    return len(numbers) > 2 and numbers == list(range(len(numbers)))


def _parse_number(cell: str) -> float | None:
    try:
        return float(cell.replace("−", "-"))
    except ValueError:
        return np.nan if cell.casefold() in MISSING_VALUE_TOKENS else parse_clock_time(cell)
