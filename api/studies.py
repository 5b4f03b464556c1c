"""The route that builds a study from a design."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response

from argxai.pack import Pack
from argxai.schema.errors import OptionError
from argxai.studies.building import StudyLimits, build
from argxai.studies.design import Design
from argxai.studies.folders import to_zip
from argxai.studies.study import Study

from .openapi import create_router, declare_json_body
from .parsing import read_json_body
from .service import CurrentService, ServedPack
from .settings import BYTES_PER_MB

router = create_router(tag="studies")

STUDY_LIMITS = StudyLimits(max_cases=200, max_variants=5_000, max_expensive_steps=50)
MAX_UNCOMPRESSED_ZIP_BYTES = 128 * BYTES_PER_MB

_MEDIA_TYPES = {"json": "application/json", "zip": "application/zip"}
_EXAMPLE = {"cases": [{"sample": 2, "difficulty": "clear"}], "factors": {"style": ["attribution", "exclusion"]}}


def _build_study_content(pack: Pack, design: Design, output_format: str) -> bytes:
    result = build(design, pack, design_directory=None, limits=STUDY_LIMITS)  # Without a directory, no file is read.
    if output_format == "zip":
        return to_zip(result, MAX_UNCOMPRESSED_ZIP_BYTES)
    return result.study.model_dump_json().encode()


@router.post(
    "/v1/packs/{pack}/study",
    name="build_study",
    summary="Build a study from a design",
    response_model=Study,
    responses={200: {"content": {_MEDIA_TYPES["zip"]: {"schema": {"type": "string", "format": "binary"}}}}},
    **declare_json_body(Design, {"Two styles on two simulated cases": _EXAMPLE}, keep_defaults=True),
)
async def _build_study(
    request: Request,
    pack: ServedPack,
    service: CurrentService,
    format: Annotated[Literal["json", "zip"], Query(description="A ZIP also contains the surveys and media.")] = "json",
) -> Response:
    design = await read_json_body(request, Design)
    if design.pack is not None and design.pack.casefold() != pack.spec.id.casefold():
        message = f"pack must be '{pack.spec.id}' as in the path, got '{design.pack[:100]}'."
        raise OptionError(message, field="pack", cure="Remove it.")
    if design.templates is not None:
        hint = "Remove templates from the design. The service uses the template directory that it was started with."
        raise OptionError("templates cannot be set over REST.", field="templates", cure=hint)
    if design.methods:
        raise OptionError("methods cannot be set over REST.", field="methods", cure="Use `argxai study build`.")
    content = await service.process_executor.run_job(_build_study_content, pack, design, format)
    headers = {"Content-Disposition": 'attachment; filename="study.zip"'} if format == "zip" else None
    return Response(content, media_type=_MEDIA_TYPES[format], headers=headers)
