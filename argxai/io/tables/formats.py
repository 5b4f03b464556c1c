"""Parsers for table file formats. Each yields raw records; the `reader` module detects the header."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from argxai.extras import guard_optional_imports
from argxai.schema.errors import CaseError, LimitError, suggest_name

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")

_SEPARATORS = "\t;,|"  # a tie goes to the earlier, since a comma may be a decimal mark
_SAMPLE_LINE_COUNT = 100
_MAX_LINE_LENGTH = 2**20
_MAX_SHARED_TEXT_BYTES = 256 * 2**20  # the one part of a workbook that cannot be streamed
_MAX_UNCOMPRESSED_BYTES = 2 * 2**30
_PARQUET_BATCH_SIZE = 1024
_UNCALCULATED_FORMULA_PATTERN = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>|</c>)')

ColumnNamePredicate = Callable[[str], object] | None  # truthy for a column name that the caller expects


class OptionHint(NamedTuple):
    """Two hints for one error: one that recommends a reader option, and one that recommends editing the file."""

    with_option: str
    without_option: str  # for a command that lacks the option


OPTION_HINTS = {
    "sheet": OptionHint("Name one with --sheet.", "Save the right one as a file of its own."),
    "encoding": OptionHint(
        "Save it as 'CSV UTF-8', or name its encoding, as in --encoding cp1252.", "Save it as 'CSV UTF-8'."
    ),
    "columns": OptionHint(
        "Name its columns, as in --columns age,sex,diagnosis, or number them with --no-header.",
        "Add a first row that names its columns.",
    ),
    "decimal": OptionHint(
        "Name the decimal mark, as in --decimal ',' or --decimal '.'.",
        "Write the numbers with a decimal point, and without thousands marks.",
    ),
}


class RawRecord(NamedTuple):
    """The 1-based line number and unprocessed cells of a record, with the error message if it could not be parsed."""

    line: int
    cells: list[Any]
    parse_error: str | None = None


@dataclass(frozen=True)
class RawTable:
    """A stream of raw records, before header detection."""

    records: Iterator[RawRecord]
    separator: str | None = None  # None for formats with addressed cells, where a short row is valid
    line_count: int | None = None  # approximate


def iter_text_lines(stream: BinaryIO, file_name: str, encoding: str) -> Generator[str]:
    """Yield the decoded lines of a stream, with their line endings.

    Args:
        stream: The binary input. It is left open.
        file_name: Identifies the input in error messages.
        encoding: A Python codec name.

    Raises:
        CaseError: If `encoding` is unknown or the content cannot be decoded.
        LimitError: If a line reaches `_MAX_LINE_LENGTH` characters.
    """
    try:
        text_stream = io.TextIOWrapper(stream, encoding=encoding, newline="")
    except LookupError:
        raise CaseError(f"There is no text encoding '{encoding}'.", field="encoding") from None
    try:
        while line := text_stream.readline(_MAX_LINE_LENGTH):
            if len(line) == _MAX_LINE_LENGTH:
                raise LimitError(
                    f"A line of {file_name} has over {_MAX_LINE_LENGTH:,} characters.",
                    cure="Check that the file is a delimited text table.",
                )
            yield line
    except UnicodeError:
        raise CaseError(
            f"{file_name} is not {encoding.removesuffix('-sig').upper()} text.",
            field="encoding",
            cure=OPTION_HINTS["encoding"].with_option,
        ) from None
    finally:
        if not stream.closed:
            text_stream.detach()  # the caller owns the stream


def count_lines(stream: BinaryIO) -> int | None:
    """Return the number of line feeds in the remaining input, or None if there are none or it is not seekable.

    Args:
        stream: The binary input. Its position is restored.
    """
    if not stream.seekable():
        return None
    start_offset = stream.tell()
    line_count = sum(block.count(b"\n") for block in iter(lambda: stream.read(2**20), b""))
    stream.seek(start_offset)
    return line_count or None


def read_delimited(lines: Iterator[str], file_name: str, line_count: int | None) -> RawTable:
    """Return the records of delimited text, taking the separator from a `sep=` line or detecting it.

    Args:
        lines: The decoded lines.
        file_name: Identifies the input in error messages.
        line_count: The approximate number of lines, if known.
    """
    sample_lines = list(islice(lines, _SAMPLE_LINE_COUNT))
    if sample_lines and (declaration_match := re.fullmatch(r'"?sep=(.)"?[\r\n]*', sample_lines[0], re.IGNORECASE)):
        separator, sample_lines[0] = declaration_match[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _score_separator(sample_lines, candidate))
    return RawTable(_iter_csv_records(chain(sample_lines, lines), separator, file_name), separator, line_count)


def _score_separator(sample_lines: list[str], separator: str) -> float:
    """Return the fraction of records with the most common width above 1.

    Records are counted, not lines, because a quoted cell may contain line breaks and other separators.
    """
    width_counts: Counter[int] = Counter()
    with suppress(csv.Error):  # with the wrong separator, a quoted cell can exceed the field size limit
        width_counts.update(map(len, csv.reader(sample_lines, delimiter=separator, skipinitialspace=True)))
    return max((count for width, count in width_counts.items() if width > 1), default=0) / max(width_counts.total(), 1)


def _iter_csv_records(lines: Iterable[str], separator: str, file_name: str) -> Iterator[RawRecord]:
    # Markdown code fences are skipped. Strict mode detects an unclosed quote, which would otherwise merge rows.
    unfenced_lines = ("\n" if line.startswith("```") else line for line in lines)
    reader = csv.reader(unfenced_lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line_number = reader.line_num + 1
        try:
            yield RawRecord(line_number, next(reader))
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > line_number:
                raise CaseError(
                    f"A quotation mark on line {line_number} of {file_name} is not closed.",
                    cure="Close or remove the quotation mark.",
                ) from None
            yield RawRecord(line_number, [], f"The row cannot be split into cells: {error}.")


def iter_json_objects(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any], str | None]]:
    """Yield (line number, object, error message or None) for each non-blank line of JSON Lines.

    Args:
        lines: The decoded lines. A nested `findings` object is merged into the top level.
    """
    for line_number, text in enumerate(lines, 1):
        if not text.strip() or text.startswith("```"):
            continue
        try:
            document = json.loads(text, object_pairs_hook=_build_unique_key_dict)
            if "\\u" in text:
                json.dumps(document, ensure_ascii=False).encode()
        except UnicodeError:
            yield line_number, {}, "The line contains an escape for a lone surrogate, which is not valid Unicode."
            continue
        except (ValueError, RecursionError) as error:
            yield line_number, {}, f"The line is not one JSON object: {getattr(error, 'msg', error)}."
            continue
        if not isinstance(document, dict):
            yield line_number, {}, "The line is not a JSON object. JSON Lines has one object to a line."
        elif isinstance(findings := document.get("findings"), dict):
            yield line_number, {key: value for key, value in document.items() if key != "findings"} | findings, None
        else:
            yield line_number, document, None


def _build_unique_key_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError(f"'{Counter(key for key, _ in pairs).most_common(1)[0][0]}' is given twice")
    return mapping


@contextmanager
def _open_sheets(stream: BinaryIO, file_name: str) -> Iterator[dict[Any, int | None]]:
    """Yield a mapping from each worksheet to its declared row count.

    Raises:
        LimitError: If the uncompressed workbook exceeds a size limit.
    """
    import openpyxl

    with _translate_read_errors(file_name, "an Excel workbook", BadZipFile, KeyError, ParseError, OSError, ValueError):
        with ZipFile(stream) as archive:
            shared_bytes = sum(
                member.file_size for member in archive.infolist() if "worksheets/" not in member.filename
            )
            if (
                shared_bytes > _MAX_SHARED_TEXT_BYTES
                or sum(member.file_size for member in archive.infolist()) > _MAX_UNCOMPRESSED_BYTES
            ):
                limit_text = f"{_MAX_SHARED_TEXT_BYTES >> 20} MB of text or {_MAX_UNCOMPRESSED_BYTES >> 30} GB in all"
                raise LimitError(f"Unpacked, {file_name} has over {limit_text}.", cure="Save the sheet as CSV.")
            _reject_uncalculated_formulas(archive, file_name)
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        row_counts = {sheet: sheet.max_row for sheet in workbook.worksheets}
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some writers declare dimensions that truncate the rows
        yield row_counts


def list_sheet_titles(stream: BinaryIO, file_name: str, is_expected_column: ColumnNamePredicate) -> list[str]:
    """Return the titles of the visible sheets with an expected column name or, if none has one, of all with data.

    Args:
        stream: An xlsx or xlsm file.
        file_name: Identifies the input in error messages.
        is_expected_column: Predicate on column names, or None to accept every sheet with data.

    Raises:
        CaseError: If the workbook is corrupt or empty.
    """
    with (
        _open_sheets(stream, file_name) as sheets,
        _translate_read_errors(file_name, "an Excel workbook", BadZipFile, ParseError),
    ):
        return [sheet.title for sheet in _list_candidate_sheets(list(sheets), file_name, is_expected_column)]


@contextmanager
def open_workbook(
    stream: BinaryIO, file_name: str, sheet_title: str | None, is_expected_column: ColumnNamePredicate
) -> Iterator[RawTable]:
    """Yield the records of one worksheet, as a context manager.

    Args:
        stream: An xlsx or xlsm file.
        file_name: Identifies the input in error messages.
        sheet_title: The sheet to read, case-insensitive, or None to select it automatically.
        is_expected_column: Predicate on column names that selects among several sheets, or None.

    Raises:
        CaseError: If the workbook is corrupt or has an uncalculated formula, or the sheet is missing or ambiguous.
        LimitError: If the uncompressed workbook exceeds a size limit.
    """
    with _open_sheets(stream, file_name) as row_counts:
        with _translate_read_errors(file_name, "an Excel workbook", BadZipFile, ParseError):
            worksheet = _select_sheet(list(row_counts), file_name, sheet_title, is_expected_column)

        def iter_records() -> Iterator[RawRecord]:
            with _translate_read_errors(file_name, "an Excel workbook", BadZipFile, ParseError):
                for line_number, cells in enumerate(worksheet.iter_rows(values_only=True), 1):
                    yield RawRecord(line_number, list(cells))

        yield RawTable(iter_records(), line_count=row_counts[worksheet])


def _select_sheet(
    sheets: list[Any], file_name: str, sheet_title: str | None, is_expected_column: ColumnNamePredicate
) -> Any:
    if sheet_title is not None:
        for sheet in sheets:
            if sheet.title.casefold() == sheet_title.casefold():
                return sheet
        titles = [sheet.title for sheet in sheets]
        raise CaseError(
            f"{file_name} has no sheet '{sheet_title}'.", field="sheet", cure=suggest_name(sheet_title, titles)
        )
    candidate_sheets = _list_candidate_sheets(sheets, file_name, is_expected_column)
    if len(candidate_sheets) > 1:
        title_list = ", ".join(sheet.title for sheet in candidate_sheets)
        raise CaseError(
            f"{file_name} has data on several sheets: {title_list}.",
            field="sheet",
            cure=OPTION_HINTS["sheet"].with_option,
        )
    return candidate_sheets[0]


def _list_candidate_sheets(sheets: list[Any], file_name: str, is_expected_column: ColumnNamePredicate) -> list[Any]:
    nonempty_sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _sample_cells(sheet)]
    if not nonempty_sheets:
        raise CaseError(f"{file_name} is empty.")
    if len(nonempty_sheets) > 1 and is_expected_column:
        return [
            sheet
            for sheet in nonempty_sheets
            if any(is_expected_column(str(cell).strip()) for cell in _sample_cells(sheet))
        ] or nonempty_sheets
    return nonempty_sheets


def _sample_cells(sheet: Any) -> list[object]:
    return [cell for row in islice(sheet.values, _SAMPLE_LINE_COUNT) for cell in row if cell is not None]


def _reject_uncalculated_formulas(archive: ZipFile, file_name: str) -> None:
    """Reject a formula saved without a cached value, which openpyxl would return as an empty cell.

    Raises:
        CaseError: If a worksheet contains such a formula.
    """
    for member_name in (member_name for member_name in archive.namelist() if "worksheets/" in member_name):
        with archive.open(member_name) as sheet:
            while block := sheet.read(2**20):
                if match := _UNCALCULATED_FORMULA_PATTERN.search(block):
                    message = f"The formula in cell {match[1].decode()} of {file_name} has never been calculated."
                    raise CaseError(message, cure="Open the workbook in a spreadsheet program, and save it.")


def read_parquet(stream: BinaryIO, file_name: str) -> tuple[list[str], RawTable]:
    """Return the column names and the streamed records of a Parquet file.

    Args:
        stream: The binary input.
        file_name: Identifies the input in error messages.

    Raises:
        CaseError: If the file is corrupt.
    """
    with guard_optional_imports("Reading Parquet"):
        import pyarrow
        from pyarrow.parquet import ParquetFile

    with _translate_read_errors(file_name, "a Parquet file", pyarrow.ArrowException, OSError):
        parquet_file = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)

    def to_python_values(column: Any) -> list[Any]:
        if pyarrow.types.is_float32(column.type):  # casting via string avoids 2.3 becoming 2.2999999523
            column = column.cast(pyarrow.string()).cast(pyarrow.float64())
        return list(column.to_pylist())

    def iter_records() -> Iterator[RawRecord]:
        with _translate_read_errors(file_name, "a Parquet file", pyarrow.ArrowException, OSError):
            batches = parquet_file.iter_batches(_PARQUET_BATCH_SIZE, use_threads=False)
            rows = chain.from_iterable(zip(*map(to_python_values, batch.columns), strict=True) for batch in batches)
            for line_number, cells in enumerate(rows, 1):
                yield RawRecord(line_number, list(cells))

    return parquet_file.schema_arrow.names, RawTable(iter_records(), line_count=parquet_file.metadata.num_rows)


@contextmanager
def _translate_read_errors(file_name: str, format_name: str, *error_types: type[Exception]) -> Iterator[None]:
    try:
        yield
    except error_types as error:
        raise CaseError(
            f"{file_name} cannot be read as {format_name}: {error}.", cure="Export the table again."
        ) from None
