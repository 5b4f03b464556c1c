"""Compute the response body for a request and its case. These functions run in any of the executors."""

from typing import Any, NamedTuple

from argxai.pack import Pack
from argxai.protocols import DialogueMove
from argxai.reports.formats import MEDIA_TYPES, render_report
from argxai.schema.case import Case
from argxai.schema.dialogue import DialogueResponse
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.explanation import Explanation

from .schemas import (
    ExplainRequest,
    FigureRequest,
    PredictRequest,
    RenderingsRequest,
    ReportRequest,
    create_response_type,
)

FIGURE_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


class ResponseBody(NamedTuple):
    """A serialized response, which is cheap to return from a worker process."""

    content: bytes | str
    media_type: str = "application/json"


def handle_predict(pack: Pack, case: Case, body: PredictRequest) -> ResponseBody:
    """Return the prediction as JSON.

    Args:
        pack: The requested pack.
        case: The validated case.
        body: The request, of whose options only `pack_version` has an effect.
    """
    pack.check_version(body.get_explain_options().get("pack_version"))
    return ResponseBody(pack.predict(case).model_dump_json())


def handle_explain(pack: Pack, case: Case, body: ExplainRequest) -> ResponseBody:
    """Return the explanation as JSON, or in `body.format`.

    Args:
        pack: The requested pack.
        case: The validated case.
        body: Supplies the options, `format` and `include`.

    Raises:
        OptionError: If `include` is combined with a format other than JSON.
    """
    explanation = pack.explain(case, **body.get_explain_options())
    if body.format is None or body.format == "json":
        return _serialize_result(pack, case, explanation, body.include)
    if body.include:
        raise OptionError("'include' requires the JSON format.", field="include", cure="Remove 'format'.")
    return ResponseBody(_render_format(pack, case, explanation, body.format, "format"), MEDIA_TYPES[body.format])


def handle_report(pack: Pack, case: Case, body: ReportRequest) -> ResponseBody:
    """Return the explanation in `body.format`.

    Args:
        pack: The requested pack.
        case: The validated case.
        body: Supplies the options and `format`.
    """
    explanation = pack.explain(case, **body.get_explain_options())
    return ResponseBody(_render_format(pack, case, explanation, body.format, "format"), MEDIA_TYPES[body.format])


def handle_figure(pack: Pack, case: Case, body: FigureRequest) -> ResponseBody:
    """Return the pack's figure for the explanation.

    Args:
        pack: The requested pack.
        case: The validated case.
        body: Supplies the options and the image format.
    """
    image_format = body.format or "svg"
    image = pack.figure(case, pack.explain(case, **body.get_explain_options()), image_format)
    return ResponseBody(image, FIGURE_MEDIA_TYPES[image_format])


def handle_move(move: DialogueMove[Any, Any], pack: Pack, case: Case, body: RenderingsRequest) -> ResponseBody:
    """Return the response to a dialogue move as JSON.

    Args:
        move: The move to run.
        pack: The requested pack.
        case: The validated case.
        body: Supplies the move's parameters, the options and `include`.
    """
    parameters = {name: getattr(body, name) for name in body.model_fields_set & move.request_type.model_fields.keys()}
    result = pack.run_move(move.name, case, **parameters, **body.get_explain_options())
    return _serialize_result(pack, case, result, body.include)


def _serialize_result(
    pack: Pack, case: Case, result: Explanation | DialogueResponse, rendering_names: list[str]
) -> ResponseBody:
    """Return the bytes of `result.model_dump_json()`, with `renderings` as a further field if any are requested."""
    if not rendering_names:
        return ResponseBody(result.model_dump_json())
    explanation = result.explanation if isinstance(result, DialogueResponse) else result
    renderings = {name: _build_rendering(pack, case, explanation, name) for name in dict.fromkeys(rendering_names)}
    response = create_response_type(type(result)).model_construct(**dict(result), renderings=renderings)
    return ResponseBody(response.model_dump_json())


def _build_rendering(pack: Pack, case: Case, explanation: Explanation, name: str) -> str:
    if name == "figure":
        return pack.figure(case, explanation).decode()
    if name == "trace":
        return pack.draw_trace(case).decode()
    return _render_format(pack, case, explanation, name, "include")


def _render_format(pack: Pack, case: Case, explanation: Explanation, format_name: str, field: str) -> str:
    if format_name not in MEDIA_TYPES:
        raise OptionError(f"Unknown format '{format_name}'.", field=field, cure=suggest_name(format_name, MEDIA_TYPES))
    return render_report(explanation, format_name, pack, case)
