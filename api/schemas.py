"""Request and response models of the case routes, derived from `ExplainOptions` and the dialogue moves."""

import json
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, Field, JsonValue, SkipValidation, WithJsonSchema, create_model, model_validator
from pydantic.fields import FieldInfo

from argxai.io.case_files import is_fhir_resource
from argxai.options import ExplainOptions
from argxai.protocols import DialogueMove, FigureFormat
from argxai.reports.formats import MEDIA_TYPES
from argxai.schema.base import Schema
from argxai.schema.dialogue import MAX_CHALLENGES
from argxai.schema.explanation import Explanation
from argxai.schema.records import RecordSummary
from argxai.schema.request import RawFindings

MAX_EXTERNAL_RESULTS = 10
RENDERING_NAMES = (*MEDIA_TYPES, "figure", "trace")

# Published OpenAPI schema names that differ from the generated ones. Generated clients depend on them.
_PUBLISHED_SCHEMA_NAMES = {
    "SufficientRequest": "MoveRequest",
    "ExplanationAnswer": "ExplainAnswer",
    "NextQuestionsAnswer": "NextAnswer",
    "SufficiencyAnswer": "SufficientAnswer",
    "PositionsAnswer": "Positions",
}
_OPTION_FIELDS = {name: field for name, field in ExplainOptions.model_fields.items() if name != "options"}
_ARGUMENT_OPTION_LIMITS = {"challenges": MAX_CHALLENGES, "outside": MAX_EXTERNAL_RESULTS}

BoundedName = Annotated[str, Field(max_length=200)]
_JsonObjectOrString = Annotated[Any, WithJsonSchema({"type": ["object", "string"], "additionalProperties": True})]
IgnoredValue = Annotated[SkipValidation[Any], Field(description="Allowed as in a case file, and ignored.")]


def _declare_enum(*values: str) -> WithJsonSchema:
    """Return the annotation that documents a string as an enum. The handler validates it, to suggest a close value."""
    return WithJsonSchema({"type": "string", "enum": [*values]})


def _derive_request_field(field: FieldInfo, max_items: int | None = None) -> tuple[Any, Any]:
    """Return the `create_model` definition of `field`. A default becomes None, which leaves it to the Python API."""
    annotation: Any = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    if annotation == list[Any]:  # Python objects of other libraries arrive as their JSON form, or as a string.
        annotation = list[_JsonObjectOrString]
    if field.is_required():
        return annotation, Field(description=field.description)
    if field.default_factory:
        return annotation, Field(
            default_factory=field.default_factory, max_length=max_items, description=field.description
        )
    suffix = "" if field.default is None else f" Default: `{json.dumps(field.default, default=str)}`."
    return annotation | None, Field(default=None, description=f"{field.description or ''}{suffix}".strip() or None)


class RequestBody(Schema):
    """Base model of request bodies, in which a null field is equivalent to an omitted one."""

    @model_validator(mode="before")
    @classmethod
    def _drop_null_fields(cls, document: object) -> object:
        if not isinstance(document, dict) or None not in document.values():
            return document
        return {name: value for name, value in document.items() if value is not None or name not in cls.model_fields}

    def get_explain_options(self) -> dict[str, Any]:
        """Return the non-empty fields that are `ExplainOptions`, as keyword arguments for the Python API."""
        return {name: value for name, value in vars(self).items() if value and name in _OPTION_FIELDS}


class BundleFields(RequestBody):
    """The fields that give a case as a health record. A Bundle as the whole body stands for `bundle`."""

    bundle: SkipValidation[dict[str, Any] | None] = Field(
        default=None, description="A FHIR R4 Bundle. `findings` are argued against it, and may then be omitted."
    )
    as_of: BoundedName | None = Field(
        default=None, description="With `bundle`: the episode's date or time. Default: its `timestamp`, or today."
    )
    patient: BoundedName | None = Field(default=None, description="With `bundle`: the id of the Patient to read.")

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_bundle(cls, document: Any) -> object:
        document = {"bundle": document} if is_fhir_resource(document) else document
        has_bundle = isinstance(document, dict) and document.get("bundle") is not None
        return document | {"findings": {}} if has_bundle and document.get("findings") is None else document


class CaseRequest(BundleFields):
    """One case, in the format of a case file."""

    findings: RawFindings = Field(description="By id: a state, a number, null for unknown, or reports with sources.")
    linked: dict[BoundedName, RawFindings] = Field(
        default_factory=dict, description="By link name: the findings of the same patient's case of a linked pack."
    )
    record: RecordSummary | None = Field(
        default=None, description="From the `request` of an earlier explanation, in place of its Bundle."
    )
    id: IgnoredValue = None
    title: IgnoredValue = None
    description: IgnoredValue = None

    def build_case_document(self) -> dict[str, Any]:
        """Return the fields that `Pack.read_findings` takes."""
        names = ("findings", "bundle", "as_of", "patient", "record")
        return {name: value for name in names if (value := getattr(self, name)) is not None}


if TYPE_CHECKING:  # A type checker cannot use a generated class as a base class.

    class BasicOptions(RequestBody):
        """The `ExplainOptions` that apply to any case: all but `challenges` and `outside`."""

    class ArgumentOptions(RequestBody):
        """The `ExplainOptions` that add arguments to one case, with their length limits."""
else:
    BasicOptions = create_model(
        "BasicOptions",
        __base__=RequestBody,
        **{
            name: _derive_request_field(field)
            for name, field in _OPTION_FIELDS.items()
            if name not in _ARGUMENT_OPTION_LIMITS
        },
    )
    ArgumentOptions = create_model(
        "ArgumentOptions",
        __base__=RequestBody,
        **{name: _derive_request_field(_OPTION_FIELDS[name], limit) for name, limit in _ARGUMENT_OPTION_LIMITS.items()},
    )


class PredictRequest(CaseRequest, BasicOptions):
    """A case. The options of `explain` are accepted and ignored, so that one body serves both routes."""


class CaseGraphRequest(ArgumentOptions, CaseRequest, BasicOptions):
    """A case with all options that determine its explanation."""


class RenderingsRequest(CaseGraphRequest):
    """A request whose JSON response can include further renderings of the explanation."""

    include: list[Annotated[BoundedName, _declare_enum(*RENDERING_NAMES)]] = Field(
        default_factory=list,
        max_length=len(RENDERING_NAMES),
        description="Further formats of the same explanation, returned under `renderings`. "
        "`figure` is an SVG, and so is `trace`, the recording without annotations.",
    )


class ExplainRequest(RenderingsRequest):
    """A case to explain."""

    format: Annotated[BoundedName, _declare_enum("json")] | None = Field(
        default=None,
        description="The formats of the `report` operation are accepted too, and give that operation's response.",
    )


class ReportRequest(CaseGraphRequest):
    """A case to explain as a document in one format."""

    format: Annotated[BoundedName, _declare_enum(*MEDIA_TYPES)] = Field(description="The format of the response.")


class FigureRequest(CaseGraphRequest):
    """A case to draw."""

    format: FigureFormat | None = Field(default=None, description='The image format. Default: `"svg"`.')


class WithRenderings(Schema):
    """The field that `include` adds to a response."""

    renderings: dict[str, str] = Field(default_factory=dict, description="Present if `include` is not empty.")


class BatchRowError(Schema):
    """The line of a batch response for a row that could not be explained."""

    row: int = Field(description="The 1-based number among the data rows.")
    line: int = Field(description="The 1-based line in the file.")
    error: str
    field: str | None
    row_data: dict[str, JsonValue] | None = Field(default=None, description="With `keep`: the kept cells, by column.")


class Health(Schema):
    """The response of a successful probe."""

    status: Literal["ok"]


def create_move_request_type(move: DialogueMove[Any, Any]) -> type[RenderingsRequest]:
    """Return the body model of a move's route: the case, the options, `include` and the move's own parameters.

    Args:
        move: Supplies the name, `request_type` and `required_options`.
    """
    name = f"{move.name.title().replace('-', '')}Request"
    definitions: dict[str, Any] = {
        field_name: _derive_request_field(field) for field_name, field in move.request_type.model_fields.items()
    }
    for option_name in move.required_options:
        field = RenderingsRequest.model_fields[option_name]
        annotation: Any = Annotated[field.annotation, *field.metadata, Field(description=field.description)]
        definitions[option_name] = annotation, ...
    return create_model(
        _PUBLISHED_SCHEMA_NAMES.get(name, name),
        __base__=RenderingsRequest,
        __doc__=f"A case with the parameters of the `{move.name}` move.",
        **definitions,
    )


@cache
def create_response_type(result_type: type[BaseModel]) -> type[BaseModel]:
    """Return the subclass of `result_type` whose last field is `renderings`.

    Args:
        result_type: `Explanation`, or the response type of a dialogue move.
    """
    name = f"{result_type.__name__.removesuffix('Response')}Answer"
    return create_model(
        _PUBLISHED_SCHEMA_NAMES.get(name, name), __base__=(WithRenderings, result_type), __doc__=result_type.__doc__
    )


ExplainAnswer = create_response_type(Explanation)
