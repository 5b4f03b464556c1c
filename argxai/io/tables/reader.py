"""Streaming table reader for CSV, TSV, xlsx, Parquet and JSON Lines.

    with open_table(Path("patients.csv")) as table:
        for row in table:
            row.get_cell(table.column_names[0])

In every format a cell is a stripped string, an empty cell is "", and a number has a decimal point and no thousands
separators. Lists and objects in JSON Lines are passed through. The caller, which has the list of states, decides
whether "NA" is a missing value or a state.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Any, Literal

from argxai.io.tables import formats
from argxai.io.tables.footnotes import drop_footnotes
from argxai.io.tables.formats import OPTION_HINTS, ColumnNamePredicate, RawRecord, RawTable
from argxai.io.tables.numbers import DecimalMarks, infer_decimal_marks
from argxai.io.tables.summary_rows import drop_summary_rows
from argxai.schema.case import Upload
from argxai.schema.errors import CaseError

Cell = str | list[Any] | dict[str, Any]

_SAMPLE_ROW_COUNT = 1000
_MAX_HEADER_SEARCH_ROWS = 30
_UNSUPPORTED_SUFFIXES = {
    ".xls",
    ".xlsb",
    ".ods",
    ".numbers",
    ".sav",
    ".dta",
    ".sas7bdat",
    ".zip",
    ".gz",
    ".pdf",
    ".docx",
}
_NUMBER_PATTERN = re.compile(r"[+-]?[0-9.,]*[0-9]([eE][+-]?[0-9]+)?")
_FULL_WIDTH_TO_ASCII = {code_point + 0xFEE0: code_point for code_point in range(0x21, 0x7F)}


@dataclass(frozen=True)
class TableOptions:
    """Reader settings that cannot always be inferred from the file."""

    header: bool = True  # without one, and without `columns`, the columns are column_1, column_2, ...
    columns: tuple[str, ...] = ()  # the names for a table that has no header
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str = "utf-8-sig"
    offered: tuple[str, ...] = tuple(OPTION_HINTS)  # the options that error hints may recommend


@dataclass(frozen=True, slots=True)
class TableRow:
    """One data row, with normalized cells by column name."""

    number: int  # among the data rows, from 1; titles and empty rows do not count
    line: int  # in the file or sheet
    cells: dict[str, Cell]
    parse_error: str | None = None  # set if the entire row is invalid
    cell_errors: dict[str, str] = field(default_factory=dict)  # error message by column name
    original_texts: dict[str, str] = field(default_factory=dict)  # of the cells that normalization has changed

    def raise_if_invalid(self) -> None:
        """Check that the row was parsed.

        Raises:
            CaseError: If `parse_error` is set.
        """
        if self.parse_error:
            raise CaseError(self.parse_error)

    def get_cell(self, column_name: str) -> Cell:
        """Return the value of a cell, or "" if the row has no such column.

        Args:
            column_name: The column to read.

        Raises:
            CaseError: If the row is malformed or the cell is an ambiguous number.
        """
        self.raise_if_invalid()
        if column_name in self.cell_errors:
            hint = OPTION_HINTS["decimal"].with_option
            raise CaseError(f"In '{column_name}', {self.cell_errors[column_name]}", field=column_name, cure=hint)
        return self.cells.get(column_name, "")

    def get_original_cell(self, column_name: str) -> Cell:
        """Return a cell as the file has it, without surrounding whitespace, even if the row is malformed.

        Args:
            column_name: The column to read.
        """
        return self.original_texts.get(column_name) or self.cells.get(column_name, "")


@dataclass(frozen=True)
class StreamedTable:
    """An open table whose rows can be iterated once, inside its `open_table` context."""

    name: str
    column_names: tuple[str, ...]  # in JSON Lines, the keys of the sampled rows; later rows may add more
    rows: Iterator[TableRow]
    notes: list[str]  # on lines that were skipped; complete after the last row
    estimated_row_count: int | None = None  # None if the source is not seekable

    def __iter__(self) -> Iterator[TableRow]:
        return self.rows


@contextmanager
def open_table(
    source: Path | Upload, options: TableOptions | None = None, *, is_expected_column: ColumnNamePredicate = None
) -> Iterator[StreamedTable]:
    """Yield an open table, as a context manager.

    Args:
        source: A path or an upload. The suffix selects the format; an unrecognized one is read as delimited text.
        options: Reader settings. None uses the defaults, and error hints then recommend no options.
        is_expected_column: Predicate on column names, used to locate the header row and the worksheet.

    Raises:
        CaseError: If the file is unreadable, empty or in an unsupported format, or its header is missing or has
            duplicates.
        LimitError: If a line or a workbook exceeds its size limit.
    """
    options = options or TableOptions(offered=())
    file_name, suffix = source.name, PurePath(source.name).suffix.lower()
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise CaseError(
            f"{file_name} is a {suffix} file.", cure="Save the table as CSV, TSV, xlsx, Parquet or JSON Lines."
        )
    with _restrict_option_hints(options.offered), ExitStack() as stack:
        try:
            stream = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source.stream
        except OSError as error:
            raise CaseError(f"{source} cannot be opened: {error.strerror}.") from None
        if suffix in formats.WORKBOOK_SUFFIXES:
            yield _build_table(
                file_name,
                stack.enter_context(formats.open_workbook(stream, file_name, options.sheet, is_expected_column)),
                options,
                is_expected_column,
            )
        elif suffix in (".parquet", ".pq"):
            column_names, raw_table = formats.read_parquet(stream, file_name)
            yield _build_table(
                file_name, raw_table, TableOptions(columns=tuple(column_names), decimal=options.decimal), None
            )
        else:
            line_count = formats.count_lines(stream)
            lines = stack.enter_context(closing(formats.iter_text_lines(stream, file_name, options.encoding)))
            if suffix in (".jsonl", ".ndjson", ".json"):
                yield _read_json_lines_table(file_name, lines, options, line_count)
            else:
                yield _build_table(
                    file_name, formats.read_delimited(lines, file_name, line_count), options, is_expected_column
                )


@contextmanager
def _restrict_option_hints(available_options: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except CaseError as error:
        for option, hint in OPTION_HINTS.items():
            if error.cure == hint.with_option and option not in available_options:
                error.cure = hint.without_option
        raise


def _read_json_lines_table(
    file_name: str, lines: Iterable[str], options: TableOptions, line_count: int | None
) -> StreamedTable:
    decimal_marks = DecimalMarks.from_inferred_marks({}, options.decimal, None)
    rows = (
        _build_row(
            row_number,
            line_number,
            [_normalize_cell(key) for key in document],
            list(document.values()),
            parse_error,
            decimal_marks,
        )
        for row_number, (line_number, document, parse_error) in enumerate(formats.iter_json_objects(lines), 1)
    )
    sample_rows = list(islice(rows, _SAMPLE_ROW_COUNT))
    column_names = tuple(dict.fromkeys(column_name for row in sample_rows for column_name in row.cells))
    if not column_names:
        raise CaseError(f"No line of {file_name} is a JSON object with keys.", cure="Write one case to a line.")
    return StreamedTable(file_name, column_names, chain(sample_rows, rows), [], line_count)


def _build_table(
    file_name: str, raw_table: RawTable, options: TableOptions, is_expected_column: ColumnNamePredicate
) -> StreamedTable:
    records = (record for record in raw_table.records if record.parse_error or any(map(_normalize_cell, record.cells)))
    sample_records = list(islice(records, _SAMPLE_ROW_COUNT))
    notes, skipped_line_count = [], 0
    if options.columns:
        column_names = [_normalize_cell(column) for column in options.columns]
    elif not sample_records:
        raise CaseError(f"{file_name} is empty.")
    elif not options.header:
        column_names = [""] * Counter(len(record.cells) for record in sample_records).most_common(1)[0][0]
    else:
        header_index = _find_header(
            file_name,
            [[_normalize_cell(cell) for cell in record.cells] for record in sample_records[:_MAX_HEADER_SEARCH_ROWS]],
            is_expected_column,
        )
        skipped_line_count = sample_records[header_index].line
        if header_index:
            notes.append(
                f"The header is on line {sample_records[header_index].line}; the preceding lines were skipped."
            )
        column_names, sample_records = (
            [_normalize_cell(cell) for cell in sample_records[header_index].cells],
            sample_records[header_index + 1 :],
        )
    # An unnamed column is retained if it has values. In delimited text, the header determines the column count.
    max_width = (
        len(column_names) if raw_table.separator else max((len(record.cells) for record in sample_records), default=0)
    )
    column_names += [""] * (max_width - len(column_names))
    while (
        column_names
        and not column_names[-1]
        and not any(_normalize_cell(cell) for cell in _iter_column_cells(sample_records, len(column_names) - 1))
    ):
        column_names.pop()
    column_names = [
        column_name or f"column_{column_number}" for column_number, column_name in enumerate(column_names, 1)
    ]
    if duplicate_names := [column_name for column_name, count in Counter(column_names).items() if count > 1]:
        raise CaseError(
            f"Two columns of {file_name} are named '{duplicate_names[0]}'.", cure="Rename or remove one of the columns."
        )

    inferred_marks = {
        column_name: infer_decimal_marks(_iter_column_cells(sample_records, column_index))
        for column_index, column_name in enumerate(column_names)
    }
    decimal_marks = DecimalMarks.from_inferred_marks(inferred_marks, options.decimal, raw_table.separator)

    def iter_rows() -> Iterator[TableRow]:
        first_column_index = next(
            (
                column_index
                for column_index in range(len(column_names))
                if any(map(_normalize_cell, _iter_column_cells(sample_records, column_index)))
            ),
            0,
        )
        body_records = drop_footnotes(
            chain(sample_records, records), len(column_names), first_column_index, _normalize_cell, notes
        )
        for row_number, record in enumerate(drop_summary_rows(body_records, _normalize_cell, notes), 1):
            parse_error = record.parse_error or _describe_width_mismatch(
                record.cells, len(column_names), raw_table.separator
            )
            yield _build_row(row_number, record.line, column_names, record.cells, parse_error, decimal_marks)

    return StreamedTable(
        file_name,
        tuple(column_names),
        iter_rows(),
        notes,
        raw_table.line_count and raw_table.line_count - skipped_line_count,
    )


def _iter_column_cells(records: Iterable[RawRecord], column_index: int) -> Iterator[Any]:
    return (record.cells[column_index] for record in records if column_index < len(record.cells))


def _find_header(file_name: str, leading_rows: list[list[str]], is_expected_column: ColumnNamePredicate) -> int:
    """Return the index of the row with the most expected column names, or else of the first that names most columns.

    Raises:
        CaseError: If that row is mostly numeric.
    """
    widths = [
        len(set(filter(None, cells))) + (cells[:1] == [""]) for cells in leading_rows
    ]  # an index column has no name
    if is_expected_column:
        match_counts = [sum(1 for text in set(cells) if text and is_expected_column(text)) for cells in leading_rows]
        if max_match_count := max(match_counts):
            tied_indices = [index for index, count in enumerate(match_counts) if count == max_match_count]
            return next(
                index
                for index in tied_indices
                if widths[index] * 3 > max(widths[tied_index] for tied_index in tied_indices) * 2
            )
    full_width = max(2, sorted(widths)[-2 if len(widths) > 3 else -1])  # the widest row may be malformed
    header_index = next((index for index, width in enumerate(widths) if width * 3 > full_width * 2), 0)
    if sum(bool(_NUMBER_PATTERN.fullmatch(text)) for text in leading_rows[header_index]) * 2 > len(
        leading_rows[header_index]
    ):
        raise CaseError(
            f"{file_name} has no header: more than half of the cells in its first row are numeric.",
            field="columns",
            cure=OPTION_HINTS["columns"].with_option,
        )
    return header_index


def _describe_width_mismatch(cells: list[Any], column_count: int, separator: str | None) -> str | None:
    if len(cells) == column_count or not (
        any(map(_normalize_cell, cells[column_count:])) or (separator and len(cells) < column_count)
    ):
        return None
    hint = (
        " A decimal comma, or a comma in a text, needs quotes."
        if separator == "," and len(cells) > column_count
        else ""
    )
    return f"The row has {len(cells)} cells, but the table has {column_count} columns.{hint}"


def _build_row(
    row_number: int,
    line_number: int,
    column_names: Sequence[str],
    values: Sequence[Any],
    parse_error: str | None,
    decimal_marks: DecimalMarks,
) -> TableRow:
    cells: dict[str, Cell] = dict.fromkeys(column_names, "")
    cell_errors, original_texts = {}, {}
    for column_name, value in zip(column_names, values, strict=False):
        if isinstance(value, list | dict):
            cells[column_name] = value
            continue
        cells[column_name] = text = _normalize_cell(value)
        if isinstance(value, str) and text[-1:].isdigit() and not text.isdigit():
            try:
                cells[column_name] = decimal_marks.normalize_number(column_name, text)
            except ValueError as error:
                cell_errors[column_name] = str(error)
        if isinstance(value, str) and cells[column_name] != value:
            original_texts[column_name] = value.strip("\0").strip()
    return TableRow(row_number, line_number, cells, parse_error, cell_errors, original_texts)


def _normalize_cell(value: object) -> str:
    if isinstance(value, str):
        text = value.strip("\0").strip()
        return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_FULL_WIDTH_TO_ASCII))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):  # spreadsheets display 15 digits; further digits are rounding error
        return "" if math.isnan(value) else f"{value:.15g}"
    return "" if value is None else str(value)
