"""Read survey tools' response exports into records of cells and tool metadata."""

import io
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from argxai.io.documents import parse_json, read_bytes
from argxai.io.tables.formats import WORKBOOK_SUFFIXES, list_sheet_titles
from argxai.io.tables.reader import StreamedTable, TableOptions, open_table
from argxai.io.tables.summary_rows import is_summary_label
from argxai.schema.case import Upload
from argxai.schema.errors import CaseError, LimitError
from argxai.schema.input_terms import join_input_terms, list_input_terms

MAX_UNCOMPRESSED_BYTES = 256 << 20

_EXPORT_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".zip")
# Normalized names of the tools' metadata columns: their codes and their labels.
_ID_COLUMNS = (
    "responseid",
    *list_input_terms("response_id_columns"),
    "recordid",
    "id",
    "participant",
    "participantid",
    "rater",
    "raterid",
    *list_input_terms("participant_columns"),
)
_ANONYMOUS_IDS = ("", "na", "anonymous", *list_input_terms("anonymous_ids"))
# LimeSurvey: empty unless finished
_SUBMIT_DATE_COLUMNS = ("submitdate", "datesubmitted", *list_input_terms("submit_date_columns"))
_TRUE_VALUES = {"1", "true", *list_input_terms("survey_true")}  # Qualtrics
_COMPLETE_VALUES = {"2", "complete"}  # REDCap
# Qualtrics's status
_TRIAL_STATUS_PATTERN = re.compile(f"1|2|8|9|12|17|.*(preview|test|spam|{join_input_terms('survey_trial_statuses')}).*")
_SAFE_ID_PATTERN = re.compile(r"[A-Za-z0-9_-]{1,40}")


class ExportRecord(NamedTuple):
    """One row or JSON object of a response export, with the survey tool's metadata."""

    file_name: str
    number: int
    cells: Mapping[str, str]
    id: str = ""  # the tool's response id; empty if it could be an email or IP address
    is_finished: bool | None = None  # None if the export has no completion column
    is_trial: bool = False  # a preview, a test or spam
    is_simulated: bool = False
    error_message: str | None = None
    raw_id: str = ""  # unfiltered, to distinguish raters; never written to a file
    tool: str = ""  # inferred from the metadata columns; empty if unknown


def read_records(
    path: Path, is_expected_column: Callable[[str], object], encoding: str, notes: list[str]
) -> Iterator[ExportRecord]:
    """Yield the records of a file, a ZIP archive of files, or a directory of either.

    Args:
        path: The file, archive or directory.
        is_expected_column: Truthy for a column name that belongs to the study. Used to locate header rows and sheets.
        encoding: Text encoding of the files that have no byte order mark.
        notes: A list to which the table reader's notes are appended.

    Raises:
        CaseError: If `path` has no readable export.
        LimitError: If an archive's uncompressed size exceeds `MAX_UNCOMPRESSED_BYTES`.
    """
    if path.is_dir():
        files = [file for file in sorted(path.iterdir()) if file.is_file() and not file.name.startswith((".", "~$"))]
        if not files:
            raise CaseError(f"The directory {path} contains no files.")
        for file in files:
            yield from read_records(file, is_expected_column, encoding, notes)
        return
    content = read_bytes(path)
    for file_name, file_content in (
        _extract_exports(path.name, content) if path.suffix.lower() == ".zip" else [(path.name, content)]
    ):
        if file_name.lower().endswith(".json"):
            yield from _read_json_records(file_name, file_content)
        else:
            yield from _read_table_records(file_name, file_content, is_expected_column, encoding, notes)


def _extract_exports(archive_name: str, content: bytes) -> list[tuple[str, bytes]]:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if not member.filename.startswith("__MACOSX/")]
            members = [member for member in members if member.filename.lower().endswith(_EXPORT_SUFFIXES)]
            if sum(member.file_size for member in members) > MAX_UNCOMPRESSED_BYTES:
                raise LimitError(
                    f"The uncompressed size of {archive_name} exceeds the limit of {MAX_UNCOMPRESSED_BYTES >> 20} MB.",
                    cure="Extract the archive first.",
                )
            if not members:
                raise CaseError(
                    f"The archive {archive_name} contains no table or JSON file.", cure="Export the responses as CSV."
                )
            return [(PurePosixPath(member.filename).name, archive.read(member)) for member in members]
    except (BadZipFile, RuntimeError) as error:
        raise CaseError(
            f"Cannot extract {archive_name}: {error}.", cure="Extract the archive with another tool."
        ) from None


def _read_json_records(file_name: str, content: bytes) -> Iterator[ExportRecord]:
    """Yield the records of a SurveyJS export: one response object, a list of them, or such a list under `data`."""
    document = parse_json(content, file_name)
    if isinstance(document, dict):
        data_lists = [value for key, value in document.items() if key.lower() == "data" and isinstance(value, list)]
        document = data_lists[0] if data_lists else [document]
    for number, entry in enumerate(document if isinstance(document, list) else [document], 1):
        if isinstance(entry, dict):
            yield _build_record(file_name, number, _flatten_cells(entry), "surveyjs")
        else:
            yield ExportRecord(file_name, number, {}, error_message="It is not a JSON object.")


def _read_table_records(
    file_name: str, content: bytes, is_expected_column: Callable[[str], object], encoding: str, notes: list[str]
) -> Iterator[ExportRecord]:
    """Yield the records of a table, or of every matching sheet of a workbook, which may have one sheet per arm."""
    detected_encoding = json.detect_encoding(content)  # uses the byte order mark; Qualtrics's TSV is UTF-16
    is_workbook = file_name.lower().endswith(WORKBOOK_SUFFIXES)
    sheets: Sequence[str | None] = (
        list_sheet_titles(io.BytesIO(content), file_name, is_expected_column) if is_workbook else [None]
    )
    for sheet in sheets:
        options = TableOptions(
            sheet=sheet, encoding=encoding if detected_encoding == "utf-8" else detected_encoding, offered=("encoding",)
        )
        source_name = f"{file_name}, sheet {sheet}" if len(sheets) > 1 else file_name
        with open_table(
            Upload(file_name, io.BytesIO(content)), options, is_expected_column=is_expected_column
        ) as table:
            yield from _read_row_records(source_name, table)
            notes += [
                f"{source_name}: {note.partition(': ')[0].rstrip('.')}." for note in table.notes
            ]  # omits quoted text


def _read_row_records(source_name: str, table: StreamedTable) -> Iterator[ExportRecord]:
    header_aliases: dict[str, str] = {}
    record_number = 0
    for row in table:
        cells = _flatten_cells(row.cells)
        if row.number <= 2 and _is_qualtrics_header_row(cells):
            # Legacy exports name their metadata columns V1, V2, ..., and give the labels in this row.
            header_aliases = {
                legacy_header: header_label
                for legacy_header, header_label in cells.items()
                if re.fullmatch(r"V\d+", legacy_header)
            } | header_aliases
            continue
        record_number += 1
        record = _build_record(
            source_name, record_number, {header_aliases.get(header, header): cell for header, cell in cells.items()}
        )
        yield record._replace(error_message=row.parse_error or record.error_message)


def _is_qualtrics_header_row(cells: Mapping[str, str]) -> bool:
    """Return whether a row is one of Qualtrics's extra header rows: question texts or, in newer exports, import ids."""
    normalized_cells = {_normalize_header(header): cell for header, cell in cells.items()}
    response_id = normalized_cells.get("responseid", normalized_cells.get("v1", ""))
    return (
        bool(normalized_cells.keys() & {"finished", "v10"})
        and response_id != ""
        and not re.search(r"^[A-Z]+_|\d", response_id)
    )


def _flatten_cells(entry: Mapping[str, Any]) -> dict[str, str]:
    """Return the cells as stripped strings, with one `key[row]` column per matrix row."""
    cells = {}
    for key, value in entry.items():
        flattened_values = (
            {f"{key}[{row}]": cell for row, cell in value.items()} if isinstance(value, dict) else {key: value}
        )
        cells.update({header: "" if cell is None else str(cell).strip() for header, cell in flattened_values.items()})
    return cells


@lru_cache(maxsize=1 << 16)
def _normalize_header(header: str) -> str:
    # LimeSurvey can write a code and a text together: "submitdate. Date submitted".
    return re.sub(r"[\W_]+", "", header[:80].partition(". ")[0].casefold())


def _build_record(source_name: str, number: int, cells: Mapping[str, str], tool: str = "") -> ExportRecord:
    normalized_cells = {_normalize_header(header): cell for header, cell in cells.items()}
    response_id = next((normalized_cells[key] for key in _ID_COLUMNS if key in normalized_cells), "")
    form_statuses = [
        cell.casefold() for key, cell in normalized_cells.items() if re.fullmatch(r"(studyarm\d+)?complete", key)
    ]
    is_finished = None
    if "finished" in normalized_cells:
        tool, is_finished = "qualtrics", normalized_cells["finished"].casefold() in _TRUE_VALUES
    elif submit_dates := [normalized_cells[key] for key in _SUBMIT_DATE_COLUMNS if key in normalized_cells]:
        tool, is_finished = "limesurvey", submit_dates[0].casefold() not in ("", "n", "n/a", "na")
    elif form_statuses:
        tool, is_finished = "redcap", not _COMPLETE_VALUES.isdisjoint(form_statuses)
    return ExportRecord(
        source_name,
        number,
        {
            header: cell
            for header, cell in cells.items()
            if _normalize_header(header) not in (*_ID_COLUMNS, "simulated")
        },
        response_id if _SAFE_ID_PATTERN.fullmatch(response_id) else "",
        is_finished,
        is_trial="finished" in normalized_cells
        and bool(_TRIAL_STATUS_PATTERN.fullmatch(normalized_cells.get("status", "").casefold())),
        is_simulated=normalized_cells.get("simulated", "").casefold() in _TRUE_VALUES,
        error_message="It is a summary row." if is_summary_label(response_id) else None,
        raw_id=response_id if _normalize_header(response_id) not in _ANONYMOUS_IDS else "",
        tool=tool,
    )
