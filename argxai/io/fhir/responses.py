"""Read a QuestionnaireResponse to a pack's own Questionnaire."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import ConfigDict, Field, model_validator

from argxai.io.fhir.elements import ID_PATTERN, FhirElement, Reference, ValueElement
from argxai.io.fhir.identifiers import build_questionnaire_url, build_resource_id, shorten_reference
from argxai.io.fhir.times import TimeText
from argxai.io.fhir.values import extract_value
from argxai.io.findings import FindingsReader
from argxai.schema.case import Case
from argxai.schema.errors import CaseError
from argxai.schema.spec import PackSpec


class ModifiableElement(FhirElement):
    """An element that FHIR allows to carry modifier extensions."""

    modifier_extension: list[Any] = Field(
        default_factory=list, description="Rejected, because it may negate the answer."
    )


class ResponseAnswer(ModifiableElement, ValueElement):
    """One answer to an item, with exactly one value."""

    item: list[ResponseItem] = Field(default_factory=list)


class ResponseItem(ModifiableElement):
    """The answers for one finding, or a group of items."""

    model_config = ConfigDict(extra="forbid")  # A misspelled `answer` would otherwise mean unknown.

    link_id: str
    answer: list[ResponseAnswer] = Field(default_factory=list)
    item: list[ResponseItem] = Field(default_factory=list)
    id: Any = None
    extension: Any = None
    definition: Any = None
    text: Any = None

    @model_validator(mode="before")
    @classmethod
    def _drop_primitive_extensions(cls, document: object) -> object:
        if not isinstance(document, dict):
            return document
        return {name: value for name, value in document.items() if not str(name).startswith("_")}


class QuestionnaireResponse(ModifiableElement):
    """A FHIR R4 QuestionnaireResponse to a pack's Questionnaire."""

    resource_type: Literal["QuestionnaireResponse"]
    id: str | None = Field(default=None, pattern=ID_PATTERN)
    implicit_rules: str | None = Field(default=None, description="Rejected, because they may change the meaning.")
    contained: list[dict[str, Any]] = Field(default_factory=list)
    status: Literal["in-progress", "completed", "amended", "entered-in-error", "stopped"]
    questionnaire: str | None = None
    subject: Reference | None = None
    encounter: Reference | None = None
    authored: TimeText | None = None
    item: list[ResponseItem] = Field(default_factory=list)

    @property
    def is_finished(self) -> bool:
        """Whether the author has completed it."""
        return self.status in ("completed", "amended")

    def matches_pack(self, spec: PackSpec) -> bool:
        """Return whether `questionnaire` is absent or names any version of the pack's Questionnaire.

        Args:
            spec: The specification of a findings pack.
        """
        own_references = (build_questionnaire_url(spec), f"Questionnaire/{build_resource_id(spec)}")
        return not self.questionnaire or shorten_reference(self.questionnaire) in own_references


def read_response_case(reader: FindingsReader, response: QuestionnaireResponse) -> Case:
    """Return the case that the answers describe. Unlike in a Bundle, one invalid answer refuses the whole response.

    Args:
        reader: The reader of the pack whose Questionnaire was answered.
        response: The response, whose items may be nested.

    Raises:
        CaseError: If the response is retracted, answers another Questionnaire, or has an invalid or conflicting answer.
    """
    if response.status == "entered-in-error":
        raise CaseError(
            "status must not be 'entered-in-error'.", field="status", cure="Send the corrected QuestionnaireResponse."
        )
    if not response.matches_pack(reader.spec):
        hint = f"Answer {build_questionnaire_url(reader.spec)}, or send a Bundle that holds your Questionnaire too."
        message = f"questionnaire '{response.questionnaire!s:.200}' does not belong to this pack."
        raise CaseError(message, field="questionnaire", cure=hint)
    if response.implicit_rules:
        message = "implicitRules is not supported, because it may change the meaning of an answer."
        raise CaseError(message, field="implicitRules", cure="Remove it.")
    _reject_modifier_extension(response, "modifierExtension")
    raw_findings: dict[str, object] = {}
    for link_id, answer in iter_answers(response.item):
        finding = reader.resolve_finding(link_id)
        value = extract_value(reader, finding, answer)
        first_value = raw_findings.setdefault(finding.id, value)
        if reader.parse_value(finding, first_value) != reader.parse_value(finding, value):
            message = f"'{finding.id}' is answered twice, with different values."
            raise CaseError(message, field=f"findings.{finding.id}", cure="Keep one answer.")
    return reader.read_case(raw_findings)


def iter_answers(items: Sequence[ResponseItem]) -> Iterator[tuple[str, ResponseAnswer]]:
    """Yield each `linkId` with an answer, including those of items nested in items or in answers.

    Args:
        items: The items of a response. A `modifierExtension` on one raises a `CaseError`.
    """
    for item in items:
        _reject_modifier_extension(item, f"findings.{item.link_id}")
        for answer in item.answer:
            _reject_modifier_extension(answer, f"findings.{item.link_id}")
            yield item.link_id, answer
            yield from iter_answers(answer.item)
        yield from iter_answers(item.item)


def _reject_modifier_extension(element: ModifiableElement, field: str) -> None:
    if element.modifier_extension:
        raise CaseError(
            "modifierExtension is not supported, because it may negate an answer.", field=field, cure="Remove it."
        )
