"""The routes for the workbench's static files and the packs' example files."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from argxai.schema.errors import suggest_name

from ..problems import HttpProblemError
from ..service import ServedPack

router = APIRouter(include_in_schema=False)
examples_router = APIRouter(tags=["packs"])

_STATIC_FILES = {path.name: path for path in (Path(__file__).parent / "static").iterdir()}
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_EXAMPLE_SCHEMAS = {
    "application/json": {"type": "object", "additionalProperties": True, "description": "A case file."},
    "application/octet-stream": {"type": "string", "format": "binary"},
}
_HEADERS = {
    # Inline styles are for the printable report, which opens from this page and so inherits its policy.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; "
    "media-src blob:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}


@router.get("/")
async def _get_index_page() -> FileResponse:
    return await _get_static_file("index.html")


@router.get("/workbench/{name}")
async def _get_static_file(name: str) -> FileResponse:
    if name not in _STATIC_FILES:
        raise HttpProblemError(404, "The workbench has no such file.")
    return FileResponse(_STATIC_FILES[name], media_type=_MEDIA_TYPES[_STATIC_FILES[name].suffix], headers=_HEADERS)


@examples_router.get(
    "/v1/packs/{pack}/examples/{name}",
    name="example_file",
    description="Return an example by its id, or one of the `files` of an example with recordings.",
    response_class=FileResponse,
    responses={200: {"content": {name: {"schema": schema} for name, schema in _EXAMPLE_SCHEMAS.items()}}},
)
async def _get_example_file(pack: ServedPack, name: str) -> FileResponse:
    files_by_example = pack.list_example_files()
    files_by_name = {path.name: [path] for paths in files_by_example.values() for path in paths}
    if (paths := files_by_example.get(name) or files_by_name.get(name)) is None:
        raise HttpProblemError(
            404,
            "The pack has no such example.",
            field="name",
            cure=suggest_name(name, files_by_example) if files_by_example else None,
        )
    if len(paths) > 1:
        hint = f"Request each file: {', '.join(path.name for path in paths)}."
        raise HttpProblemError(404, "This example has several files.", field="name", cure=hint)
    is_json = paths[0].suffix == ".json"
    return FileResponse(paths[0], media_type="application/json" if is_json else "application/octet-stream")
