"""The routes that take one case: findings as JSON, or recordings as a multipart form."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from argxai.io.case_files import may_hold_bundle
from argxai.pack import Pack
from argxai.protocols import ExecutionCost
from argxai.registry import MODALITIES
from argxai.schema.errors import PackError

from .handlers import ResponseBody
from .openapi import build_body_annotation, build_body_extra, build_form_properties, create_router
from .operations import CaseOperation, list_case_operations, run_findings_operation, run_form_operation
from .parsing import (
    MULTIPART_MEDIA_TYPE,
    get_media_type,
    parse_json_document,
    read_multipart_form,
    reject_query_fields,
    validate_body,
)
from .problems import HttpProblemError
from .records import MAX_INLINE_BYTES, read_record_bytes
from .schemas import CaseRequest
from .service import PackId, ServiceState, get_requested_pack, get_service, select_execution_cost

# An HTML or SVG response that a browser opens directly may use inline styles and images, and nothing else.
_RESPONSE_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:"}
_PLOTTED_FORMATS = frozenset({"html", "figure"})
_LINKED_FILE_DESCRIPTION = "A recording for this linked pack. Its metadata are fields such as `ecg.rate`."
_UPLOAD_PROPERTIES = {
    "file": {
        "type": "array",
        "items": {"type": "string", "format": "binary"},
        "description": "A recording. Repeat it for several sites, or for a WFDB header and its signal file.",
    },
    **{
        name: {
            "type": "array",
            "items": {"type": "string", "format": "binary"},
            "description": _LINKED_FILE_DESCRIPTION,
        }
        for name in ("ecg", "auscultation", "murmur")
    },
    "age": {"type": "number", "description": "In years. Any finding of the pack may be a field.", "examples": [""]},
}


def create_case_router() -> APIRouter:
    """Return a router with a route for each case operation, whose form has the metadata of every modality."""
    router = create_router(prefix="/v1/packs/{pack}")
    metadata_models = []
    for modality_name in MODALITIES.list_names():
        with suppress(PackError):  # An invalid plug-in is reported when a pack selects it.
            metadata_models.append(MODALITIES.load_extension(modality_name).metadata_model)
    for operation in list_case_operations():
        form_properties = _UPLOAD_PROPERTIES | build_form_properties(*metadata_models, operation.request_type)
        form_properties["bundle"] = {"type": "string", "format": "binary", "description": "A FHIR R4 Bundle."}
        for name in ("id", "title", "description"):  # These fields of a case file have no effect.
            del form_properties[name]
        router.add_api_route(
            f"/{operation.name}",
            _create_endpoint(operation, metadata_models),
            methods=["POST"],
            name=operation.operation_id,
            summary=operation.summary,
            tags=[operation.tag],
            response_model=operation.response_type,
            response_class=JSONResponse if operation.response_type else Response,
            responses={
                200: {"content": {name: {"schema": schema} for name, schema in operation.media_schemas.items()}}
            },
            openapi_extra=build_body_extra(form_properties),
        )
    return router


def _create_endpoint(
    operation: CaseOperation, metadata_models: list[type[BaseModel]]
) -> Callable[[Request, str], Awaitable[Response]]:
    # A parameter costs less per request than the dependency of `declare_json_body`.
    body_type = build_body_annotation(operation.request_type, operation.example_bodies)

    async def handle_request(request: Request, pack: PackId, _body: body_type = None) -> Response:  # type: ignore[valid-type]
        service, served_pack = get_service(request), await get_requested_pack(request, pack)
        reject_query_fields(request, operation.request_type, *metadata_models)
        result: ResponseBody
        links = served_pack.spec.links
        if served_pack.modality.has_recordings or get_media_type(request) == MULTIPART_MEDIA_TYPE:
            # Reserving before the upload rejects a request early if the queue is full, and bounds the disk usage.
            with service.process_executor.reserve_slot():
                async with read_multipart_form(request, service.settings.max_upload_mb, links) as form:
                    if form.files and not served_pack.modality.has_recordings:
                        message = f"Pack '{served_pack.spec.id}' explains findings, not recordings."
                        hint = f"Send JSON, or name the part one of: {', '.join(['bundle', *links])}."
                        raise HttpProblemError(415, message, field="file", cure=hint)
                    json_links = form.decode_fields(operation.request_type).get("linked") if links else None
                    link_names = [*form.linked, *(json_links if isinstance(json_links, dict) else ())]
                    result = await service.process_executor.run_reserved_job(
                        run_form_operation,
                        served_pack,
                        operation.name,
                        form,
                        *service.get_linked_packs(served_pack, link_names),
                    )
        else:
            content = await read_record_bytes(request, service.settings)
            result = await _run_json_operation(service, served_pack, operation, content)
        return Response(result.content, media_type=result.media_type, headers=_RESPONSE_HEADERS)

    return handle_request


async def _run_json_operation(
    service: ServiceState, pack: Pack, operation: CaseOperation, content: bytes
) -> ResponseBody:
    if len(content) > MAX_INLINE_BYTES and may_hold_bundle(content):
        served_links = service.get_linked_packs(pack, (name for name in pack.spec.links if name in service.packs))
        return await service.process_executor.run_job(
            run_findings_operation, pack, operation.name, content, *served_links
        )
    body = validate_body(parse_json_document(content), operation.request_type)
    linked_packs = service.get_linked_packs(pack, body.linked)
    linked_costs = map(select_execution_cost, linked_packs)
    cost = select_execution_cost(pack, operation.cost, _estimate_options_cost(body), *linked_costs)
    return await service.get_executor(cost).run_job(
        run_findings_operation, pack, operation.name, content if cost == "process" else body, *linked_packs
    )


def _estimate_options_cost(body: CaseRequest) -> ExecutionCost:
    """Return `thread` for a Bundle, a plot, a sampling method, or a check of external results."""
    if body.bundle or not _PLOTTED_FORMATS.isdisjoint([getattr(body, "format", None), *getattr(body, "include", ())]):
        return "thread"
    options = body.get_explain_options()
    return "thread" if options.get("method", "woe") != "woe" or "outside" in options else "inline"
