"""Split table rows into chunks, and explain each row as one JSON line."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from argxai.io.tables.reader import Cell, StreamedTable, TableRow
from argxai.modalities.findings.table_cases import FindingColumnSelector, RowFailure
from argxai.pack import Pack
from argxai.schema.errors import ArgxaiError, CaseError

ROWS_PER_CHUNK = 50

ExplainKeywords = dict[str, Any]  # keyword arguments of `Pack.explain`


class RowRequest(NamedTuple):
    """The findings of one table row, with its row number, its line number in the file and its kept cells."""

    row: int
    line: int
    findings: dict[str, Cell]
    row_data: dict[str, Any] | None = None
    annotations: Any = None  # the result of `read_annotations`, such as the row's true label


RowChunk = list[RowRequest | RowFailure]
type ChunkFunction[Result] = Callable[[Pack, RowChunk], Result]  # must be picklable


@dataclass(frozen=True)
class ChunkResult:
    """The UTF-8 JSON lines of one chunk, with its row count and its failed rows."""

    lines: bytes
    row_count: int
    failures: list[RowFailure]


def validate_explain_options(pack: Pack, explain_options: ExplainKeywords) -> None:
    """Reject options that would make every row fail.

    Args:
        pack: The pack to explain with.
        explain_options: Keyword arguments of `Pack.explain`.

    Raises:
        CaseError: If the pack's input is not findings.
        OptionError: If the style, language or target is unknown.
    """
    if pack.modality.has_recordings:
        raise CaseError(f"Pack '{pack.spec.id}' reads recordings, but batch requires a pack that reads findings.")
    with suppress(CaseError):
        pack.explain({}, **explain_options)


def iter_chunks(
    table: StreamedTable,
    columns: FindingColumnSelector,
    kept_columns: Sequence[str] = (),
    read_annotations: Callable[[TableRow], object] | None = None,
) -> Iterator[RowChunk]:
    """Yield lists of at most `ROWS_PER_CHUNK` row requests. An invalid row becomes a `RowFailure`.

    Args:
        table: The open table.
        columns: Maps the table's columns to findings.
        kept_columns: The columns whose cells are copied into `row_data`.
        read_annotations: Returns a row's picklable `annotations`, or raises `CaseError` to fail the row.
    """

    def iter_requests() -> Iterator[RowRequest | RowFailure]:
        for row in table:
            row_data = {column_name: row.get_original_cell(column_name) for column_name in kept_columns} or None
            try:
                findings = columns.extract_findings(row)
                yield RowRequest(
                    row.number, row.line, findings, row_data, read_annotations(row) if read_annotations else None
                )
            except CaseError as error:
                yield RowFailure.from_error(row.number, row.line, error, row_data)

    remaining_requests = iter_requests()
    while chunk := list(islice(remaining_requests, ROWS_PER_CHUNK)):
        yield chunk


def explain_chunk(pack: Pack, chunk: RowChunk, explain_options: ExplainKeywords) -> ChunkResult:
    """Return one JSON line per row: its explanation, or its error.

    Args:
        pack: The pack to explain with.
        chunk: The row requests, and the rows that have already failed.
        explain_options: Keyword arguments of `Pack.explain`.
    """
    lines, failures = [], []
    for entry in chunk:
        if isinstance(entry, RowRequest):
            try:
                explanation = pack.explain(pack.findings_reader.read_case(entry.findings), **explain_options)
                if entry.row_data is not None:
                    explanation.row_data = entry.row_data
                lines.append(explanation.model_dump_json())
                continue
            except ArgxaiError as error:
                entry = RowFailure.from_error(entry.row, entry.line, error, entry.row_data)
        failures.append(entry)
        lines.append(json.dumps(entry.to_json(), separators=(",", ":")))
    return ChunkResult("".join(f"{line}\n" for line in lines).encode(), len(chunk), failures)
