"""The operations on one case: `predict`, `explain`, `report`, `figure`, and one for each registered dialogue move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from pydantic import BaseModel

from argxai.io.case_files import parse_case
from argxai.pack import Pack
from argxai.protocols import ExecutionCost
from argxai.registry import MOVES
from argxai.reports.formats import MEDIA_TYPES
from argxai.schema.case import Case, SignalHints
from argxai.schema.errors import CaseError
from argxai.schema.explanation import Prediction

from . import handlers, schemas
from .handlers import ResponseBody
from .parsing import MultipartForm, describe_form_fields, parse_json_document, validate_body

# Published operation ids that differ from the move's name. Generated clients depend on them.
_PUBLISHED_OPERATION_IDS = {"next": "next_questions"}
_EXAMPLE_CASE = {"findings": {"sweating": "present", "upright_only": "present", "eyes_closed": "absent"}}
_EXAMPLE_REPORTS = [{"source": "patient", "value": "absent"}, {"source": "witness", "value": "present"}]
_JSON_REPORT_SCHEMA = {
    "anyOf": [
        {"$ref": "#/components/schemas/Explanation"},
        {
            "description": "The Argument Interchange Format.",
            "type": "object",
            "properties": {
                name: {"type": "array", "items": {"type": "object", "additionalProperties": True}}
                for name in ("nodes", "edges")
            },
            "required": ["nodes", "edges"],
        },
    ]
}


@dataclass(frozen=True, kw_only=True)
class CaseOperation:
    """A route below `/v1/packs/{pack}` that takes one case.

    Attributes:
        name: The last segment of the path.
        summary: One sentence for the OpenAPI document.
        request_type: The model of the body.
        handle: Computes the response from the pack, the case and the validated body.
        response_type: The model of the JSON response, or None if `media_schemas` describes the response.
        media_schemas: JSON Schemas of the response by media type.
        examples: Example bodies by title. Each is merged into an example case.
        tag: The OpenAPI tag.
        cost: The least isolation that the operation needs.
    """

    name: str
    summary: str
    request_type: type[schemas.CaseRequest]
    handle: Callable[[Pack, Case, Any], ResponseBody]
    response_type: type[BaseModel] | None = None
    media_schemas: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    examples: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    tag: str = "explain"
    cost: ExecutionCost = "inline"

    @property
    def operation_id(self) -> str:
        """The OpenAPI operation id."""
        return _PUBLISHED_OPERATION_IDS.get(self.name, self.name.replace("-", "_"))

    @property
    def example_bodies(self) -> dict[str, dict[str, Any]]:
        """Complete request bodies by title."""
        return {title: {**_EXAMPLE_CASE, **fields} for title, fields in self.examples.items()}


_CORE_OPERATIONS = (
    CaseOperation(
        name="predict",
        summary="The probabilities alone",
        request_type=schemas.PredictRequest,
        handle=handlers.handle_predict,
        response_type=Prediction,
        examples={"A faint": {}},
    ),
    CaseOperation(
        name="explain",
        summary="The prediction as an argument graph and as text",
        request_type=schemas.ExplainRequest,
        handle=handlers.handle_explain,
        response_type=schemas.ExplainAnswer,
        examples={
            "A faint": {"style": "adaptive", "lang": "en"},
            "With the argument map": {"include": ["svg"]},
            "Reports that disagree": {"findings": {"sweating": _EXAMPLE_REPORTS, "palpitations": True, "age": 24}},
        },
    ),
    CaseOperation(
        name="report",
        summary="The explanation as text, as a document or in an argument format",
        request_type=schemas.ReportRequest,
        handle=handlers.handle_report,
        media_schemas={
            media_type: _JSON_REPORT_SCHEMA if media_type == "application/json" else {"type": "string"}
            for media_type in MEDIA_TYPES.values()
        },
        examples={"For the patient, in German": {"audience": "patient", "lang": "de", "format": "text"}},
    ),
    CaseOperation(
        name="figure",
        summary="The pack's figure for the explanation, such as a murmur diagram, or the findings' weights",
        request_type=schemas.FigureRequest,
        handle=handlers.handle_figure,
        media_schemas={media_type: {"type": "string"} for media_type in handlers.FIGURE_MEDIA_TYPES.values()},
        cost="thread",
    ),
)


def list_case_operations() -> list[CaseOperation]:
    """Return the core operations, followed by one for each dialogue move."""
    return [*_CORE_OPERATIONS, *map(_get_operation, MOVES.list_names())]


@cache
def _get_operation(name: str) -> CaseOperation:
    if operation := next((operation for operation in _CORE_OPERATIONS if operation.name == name), None):
        return operation
    move = MOVES.load_extension(name)
    result_type: type[BaseModel] = move.response_type
    return CaseOperation(
        name=name,
        summary=move.summary.removesuffix("."),
        request_type=schemas.create_move_request_type(move),
        handle=partial(handlers.handle_move, move),
        response_type=schemas.create_response_type(result_type),
        examples=move.examples,
        tag="dialogue",
        cost=move.cost,
    )


# The jobs below take the operation's name and plain data, because generated models cannot be pickled.
def run_findings_operation(
    pack: Pack, operation_name: str, body: schemas.CaseRequest | bytes, *linked_packs: Pack
) -> ResponseBody:
    """Return the response for a case that was sent as JSON.

    Args:
        pack: A pack that takes findings.
        operation_name: The `name` of a `CaseOperation`.
        body: The validated body or, in a worker process, its JSON text.
        *linked_packs: The served packs that the case links to.
    """
    operation, pack = _get_operation(operation_name), _bind_links(pack, linked_packs)
    request = validate_body(parse_json_document(body), operation.request_type) if isinstance(body, bytes) else body
    return operation.handle(
        pack, _attach_findings(pack, pack.read_findings(request.build_case_document()), request), request
    )


def run_form_operation(pack: Pack, operation_name: str, form: MultipartForm, *linked_packs: Pack) -> ResponseBody:
    """Return the response for a case that was sent as a multipart form.

    Args:
        pack: A pack that takes recordings, or links to one that does.
        operation_name: The `name` of a `CaseOperation`.
        form: The files, the modality's metadata, the operation's fields, and findings such as `age`.
        *linked_packs: The served packs that the case links to.

    Raises:
        CaseError: If a field is invalid, a file is missing, or a finding occurs both as a field and in `findings`.
    """
    operation, pack = _get_operation(operation_name), _bind_links(pack, linked_packs)
    fields = form.decode_fields(operation.request_type, pack.modality.metadata_model)
    metadata_names = describe_form_fields(pack.modality.metadata_model)
    metadata = _read_metadata(pack, {name: fields.pop(name) for name in metadata_names if name in fields})
    finding_fields = {
        name: fields.pop(name)
        for name in list(fields)
        if name not in operation.request_type.model_fields and pack.findings_reader.match_finding(name)
    }
    if len(form.bundles) + ("bundle" in fields) > 1:
        raise CaseError("The form has several parts named 'bundle'.", field="bundle", cure="Send one Bundle.")
    if form.bundles:
        fields["bundle"] = parse_case(form.bundles[0].read(), "Part 'bundle'")
    body = validate_body({"findings": {}, **fields}, operation.request_type)
    if duplicates := sorted(finding_fields.keys() & body.findings.keys()):
        message = f"'{duplicates[0]}' occurs both as a field and in 'findings'."
        raise CaseError(message, field=duplicates[0], cure="Remove one.")
    expected_files = ({"file": form} if pack.modality.has_recordings else {}) | form.linked
    if missing_names := [name for name, part in expected_files.items() if not part.files]:
        hint = f"Send the file in a part named '{missing_names[0]}'."
        raise CaseError("The form contains no file.", field=missing_names[0], cure=hint)
    findings = body.findings | finding_fields
    document = body.build_case_document() | {"findings": findings}
    if form.files and (record_names := sorted(document.keys() - {"findings"})):
        message = f"Pack '{pack.spec.id}' explains recordings, so '{record_names[0]}' does not apply."
        raise CaseError(message, field=record_names[0], cure="Send the Bundle to a pack that links to this one.")
    case = pack.read_uploads(form.uploads, findings, metadata) if form.files else pack.read_findings(document)
    for name, part in form.linked.items():
        linked_pack = pack.get_linked(name)
        linked_metadata = _read_metadata(linked_pack, part.decode_fields(linked_pack.modality.metadata_model))
        case = pack.attach(case, name, part.uploads, linked_metadata)
    return operation.handle(pack, _attach_findings(pack, case, body), body)


def _bind_links(pack: Pack, linked_packs: Sequence[Pack]) -> Pack:
    return pack.link({linked_pack.spec.id: linked_pack for linked_pack in linked_packs}) if linked_packs else pack


def _attach_findings(pack: Pack, case: Case, body: schemas.CaseRequest) -> Case:
    for name, findings in body.linked.items():
        case = pack.attach(case, name, {"findings": findings})
    return case


def _read_metadata(pack: Pack, fields: Mapping[str, Any]) -> SignalHints:
    return pack.modality.metadata_type(**dict(validate_body(fields, pack.modality.metadata_model)))
