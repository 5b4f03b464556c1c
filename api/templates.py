"""The route that renders a preview of a client's template."""

import atexit
from functools import cache
from typing import Any

from fastapi import Request
from pydantic import Field

from argxai.authoring.isolation import RenderPoolBusyError, RenderWorkerPool
from argxai.authoring.preview import FULL_BODY_STEP, Preview, preview_template
from argxai.schema.base import Schema
from argxai.schema.explanation import Audience
from argxai.schema.request import RawFindings
from argxai.verbalization.styles import StyleStep

from .openapi import create_router, declare_json_body
from .parsing import read_json_body
from .problems import HttpProblemError, declare_problems
from .schemas import BoundedName
from .service import CurrentService

router = create_router(tag="templates")

_EXAMPLE = {
    "pack": "tloc",
    "findings": {"upright_only": "present", "sweating": "present"},
    "source": 'Because {{ reasons[:2] | clauses("because") }}, think of {{ top }}{{ top.estimate | aside }}.',
}


class PreviewStep(StyleStep):
    """A style step that selects the evidence for the previewed template."""

    say: str = Field(default="preview", description="Ignored: `source` is the template.")


class PreviewRequest(Schema):
    """A template, and the case to render it with."""

    pack: BoundedName
    findings: RawFindings
    source: str = Field(description="A Jinja template.")
    lang: BoundedName | None = None
    audience: Audience | None = None
    phrases: dict[str, Any] | None = Field(default=None, description="Overrides of the pack's phrases, by key.")
    step: PreviewStep | None = Field(default=None, description="The template's input. Default: all evidence.")


@cache
def _get_render_pool() -> RenderWorkerPool:
    render_pool = RenderWorkerPool()
    atexit.register(render_pool.close)
    return render_pool


@router.post(
    "/v1/templates/preview",
    name="preview_template",
    description="Render a case with your own template, in a separate process with limited time, memory and output.",
    responses=declare_problems(429),
    **declare_json_body(PreviewRequest, {"a reason and its diagnosis": _EXAMPLE}),
)
async def _preview_template(request: Request, service: CurrentService) -> Preview:
    body = await read_json_body(request, PreviewRequest)
    pack = service.get_pack(body.pack)
    case = pack.read_findings({"findings": body.findings})
    lang, audience, step = (
        pack.resolve_language(body.lang or "en"),
        body.audience or "expert",
        body.step or FULL_BODY_STEP,
    )
    try:
        return await service.thread_executor.run_job(
            preview_template, _get_render_pool(), pack, case, body.source, lang, audience, body.phrases, step
        )
    except RenderPoolBusyError as error:
        raise HttpProblemError(429, error.message, cure=error.cure, headers={"Retry-After": "1"}) from None
