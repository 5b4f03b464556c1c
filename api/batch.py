"""Explain a whole table in one request, and stream the results as JSON Lines.

All rows are read first, so that a table above the row limit is rejected before any line is sent.
"""

import json
import re
from collections.abc import AsyncIterator
from copy import replace
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import Depends, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import Field

from argxai.batch import rows
from argxai.batch.kept_columns import exclude_finding_columns, resolve_kept_columns
from argxai.io.tables.reader import TableOptions, open_table
from argxai.modalities.findings.table_cases import FindingColumnSelector, RowFailure, Tally
from argxai.pack import Pack
from argxai.schema.errors import ArgxaiError, CaseError, LimitError
from argxai.schema.explanation import Explanation

from .middleware import BODY_LIMIT_KEY
from .openapi import build_form_properties, create_router, declare_json_body
from .parsing import (
    MULTIPART_MEDIA_TYPE,
    MultipartForm,
    get_media_type,
    parse_json_document,
    read_json_bytes,
    read_multipart_form,
    reject_query_fields,
    validate_body,
)
from .problems import HttpProblemError
from .process_executor import ProcessExecutor
from .schemas import BasicOptions, BatchRowError, BoundedName, CaseRequest
from .service import CurrentService, ServedPack

router = create_router(tag="explain")

MEDIA_TYPE = "application/x-ndjson"
_MAX_HEADER_LENGTH = 3000  # Proxies reject long headers.
_MAX_KEPT_COLUMNS = 100


class _BatchOptions(BasicOptions):
    """The options of a table and of a list of cases."""

    keep: list[BoundedName] = Field(
        default_factory=list,
        max_length=_MAX_KEPT_COLUMNS,
        description="Columns of the table, or keys of the cases such as `id`, to copy into each line's `row_data`.",
    )


class BatchRequest(_BatchOptions):
    """Cases to explain with the same options."""

    cases: list[CaseRequest]


class _UnvalidatedBatch(_BatchOptions):
    """A `BatchRequest` whose cases are validated one by one, so that an invalid case does not fail the others."""

    cases: list[Any]


class TableRequest(_BatchOptions):
    """The form fields that accompany an uploaded table."""

    header: bool = Field(default=True, description="Whether the table has a header row. Default: `true`.")
    columns: str | None = Field(default=None, description="Comma-separated column names, for a table without a header.")
    sheet: str | None = None
    decimal: Literal[".", ","] | None = Field(default=None, description="Required only if the file is ambiguous.")
    encoding: str = Field(default="utf-8-sig", pattern=r"^[A-Za-z0-9 _-]{1,40}$", description="Default: UTF-8.")


class _JsonLinesResponse(JSONResponse):
    """Makes FastAPI document the route's `response_model`, which describes one line, under this media type."""

    media_type = MEDIA_TYPE


@dataclass(frozen=True)
class _ParsedBatch:
    chunks: list[rows.RowChunk]
    explain_options: dict[str, Any]
    tally: Tally


def _parse_table(pack: Pack, form: MultipartForm, max_rows: int) -> _ParsedBatch:
    body = validate_body(form.decode_fields(TableRequest), TableRequest)
    if len(form.files) > 1:
        raise CaseError(f"Expected one table, got {len(form.files)} files.", field="file", cure="Send one file.")
    rows.validate_explain_options(pack, body.get_explain_options())
    columns = tuple(name.strip() for name in body.columns.split(",")) if body.columns else ()
    options = TableOptions(body.header and not columns, columns, body.sheet, body.decimal, body.encoding)
    try:
        with open_table(form.uploads[0], options, is_expected_column=pack.findings_reader.match_finding) as table:
            tally = Tally(notes=table.notes)
            kept_columns = resolve_kept_columns(table, body.keep)
            selector = FindingColumnSelector(pack.spec, table, tally, exclude_finding_columns(pack, kept_columns))
            all_chunks = rows.iter_chunks(table, selector, kept_columns)
            chunks = list(islice(all_chunks, max_rows // rows.ROWS_PER_CHUNK + 1))
    except ArgxaiError as error:
        error.field, error.cure = error.field or "file", error.cure and _replace_flags_with_fields(error.cure)
        raise
    chunks = [
        [
            replace(row, error=_replace_flags_with_fields(row.error)) if isinstance(row, RowFailure) else row
            for row in chunk
        ]
        for chunk in chunks
    ]
    tally.rows = sum(map(len, chunks))
    _check_row_count(tally.rows, max_rows, "file")
    return _ParsedBatch(chunks, body.get_explain_options(), tally)


def _replace_flags_with_fields(message: str) -> str:
    """Return the table reader's `message` with its command-line flags replaced by the equivalent form fields."""
    message = re.sub(r"--(columns|decimal|encoding) ", r"\1=", message.replace("--no-header", "header=false"))
    return re.sub(r"--(columns|sheet)\b", r"the field '\1'", message)


def _parse_cases(pack: Pack, content: bytes, max_rows: int) -> _ParsedBatch:
    body = validate_body(parse_json_document(content), _UnvalidatedBatch)
    _check_row_count(len(body.cases), max_rows, "cases")
    rows.validate_explain_options(pack, body.get_explain_options())
    entries: rows.RowChunk = []
    non_finding_keys = exclude_finding_columns(pack, body.keep)
    for row_number, case in enumerate(body.cases, 1):
        row_data = _read_kept_values(case, body.keep)
        if isinstance(case, dict):
            case = {key: value for key, value in case.items() if key == "findings" or key not in non_finding_keys}
        try:
            document = case if isinstance(case, dict) and "findings" in case else {"findings": case}
            findings = validate_body(document, CaseRequest).findings
            entries.append(rows.RowRequest(row_number, row_number, findings, row_data))
        except ArgxaiError as error:
            entries.append(RowFailure.from_error(row_number, row_number, error, row_data))
    chunks = [entries[start : start + rows.ROWS_PER_CHUNK] for start in range(0, len(entries), rows.ROWS_PER_CHUNK)]
    return _ParsedBatch(chunks, body.get_explain_options(), Tally(rows=len(entries)))


def _read_kept_values(case: object, keys: list[str]) -> dict[str, Any] | None:
    """Return the values of `keys` in a case or its `findings`, with None for a missing key."""
    values = case if isinstance(case, dict) else {}
    if isinstance(findings := values.get("findings"), dict):
        values = findings | values
    return {key: values.get(key) for key in keys} or None


def _check_row_count(row_count: int, max_rows: int, field: str) -> None:
    if row_count > max_rows:
        hint = "Split the table, or use `argxai batch`, which has no row limit."
        raise LimitError(f"The batch has more than {max_rows} rows.", field=field, cure=hint)


def _encode_header_list(texts: list[str]) -> str:
    """Return `texts` as a truncated JSON array, which contains only printable ASCII."""
    retained_texts = [text[:200] for text in texts]
    while True:
        omitted_count = len(texts) - len(retained_texts)
        header = json.dumps([*retained_texts, f"and {omitted_count} more"] if omitted_count else retained_texts)
        if len(header) <= _MAX_HEADER_LENGTH:
            return header.replace("\x7f", "\\u007f")
        retained_texts.pop()


async def _reserve_process_executor(service: CurrentService) -> AsyncIterator[ProcessExecutor]:
    """Yield the executor with a slot reserved until the last line is sent, so that a started batch is not rejected."""
    with service.process_executor.reserve_slot():
        yield service.process_executor


_FILE_PROPERTY = {
    "file": {"type": "string", "format": "binary", "description": "CSV, TSV, xlsx, Parquet or JSON Lines."}
}
_HEADER_DESCRIPTIONS = {
    "Argxai-Rows": "The number of lines in the response.",
    "Argxai-Unmatched-Columns": "A JSON array of the columns that match no finding of the pack.",
    "Argxai-Notes": "A JSON array of notes on how the table was read.",
}
_EXAMPLE = {"cases": [{"findings": {"sweating": "present"}}, {"findings": {"eyes_closed": "present"}}], "lang": "en"}


@router.post(
    "/v1/packs/{pack}/batch",
    name="batch",
    summary="Explain a table, or a list of cases",
    response_class=_JsonLinesResponse,
    response_model=Explanation | BatchRowError,
    response_description="One line for each row, in order. The schema describes one line.",
    responses={
        200: {
            "headers": {
                name: {"description": description, "schema": {"type": "string"}}
                for name, description in _HEADER_DESCRIPTIONS.items()
            }
        }
    },
    **declare_json_body(
        BatchRequest, {"Two cases": _EXAMPLE}, form_properties=_FILE_PROPERTY | build_form_properties(TableRequest)
    ),
)
async def _explain_batch(
    request: Request,
    executor: Annotated[ProcessExecutor, Depends(_reserve_process_executor)],
    pack: ServedPack,
    service: CurrentService,
) -> Response:
    settings = service.settings
    reject_query_fields(request, TableRequest)
    if get_media_type(request) == MULTIPART_MEDIA_TYPE:
        async with read_multipart_form(request, settings.max_table_mb) as form:
            batch = await executor.run_reserved_job(_parse_table, pack, form, settings.max_batch_rows)
    else:
        request.scope[BODY_LIMIT_KEY] = settings.max_table_mb
        content = await read_json_bytes(request)
        batch = await executor.run_reserved_job(_parse_cases, pack, content, settings.max_batch_rows)

    async def stream_lines() -> AsyncIterator[bytes]:
        for chunk in batch.chunks:  # Each chunk is a separate job, so other requests wait for one chunk at most.
            try:
                yield (await executor.run_reserved_job(rows.explain_chunk, pack, chunk, batch.explain_options)).lines
            except HttpProblemError as error:  # The status has been sent, and every row needs its line.
                for entry in chunk:
                    failure = RowFailure(entry.row, entry.line, error.detail, row_data=entry.row_data)
                    yield json.dumps(failure.to_json()).encode() + b"\n"

    tally = batch.tally
    header_values = (str(tally.rows), _encode_header_list(tally.unmatched), _encode_header_list(tally.notes))
    headers = dict(zip(_HEADER_DESCRIPTIONS, header_values, strict=True))
    return StreamingResponse(stream_lines(), media_type=MEDIA_TYPE, headers=headers)
