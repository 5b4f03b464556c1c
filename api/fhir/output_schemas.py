"""The subset of FHIR R4 that the service writes. An absent element is omitted, never null."""

from typing import Literal, NotRequired, TypedDict

from pydantic import ConfigDict, with_config


@with_config(ConfigDict(extra="forbid"))
class _ClosedElement(TypedDict):
    """Base type whose subclasses have no undeclared keys."""


class FhirCoding(_ClosedElement, total=False):
    """A code from a terminology system."""

    system: str
    version: str
    code: str
    display: str


class FhirCodeableConcept(_ClosedElement):
    """A concept with its codes and its text."""

    coding: list[FhirCoding]
    text: str


class FhirQuantity(_ClosedElement):
    """A dimensionless number."""

    value: float


class FhirRange(_ClosedElement):
    """A closed interval."""

    low: FhirQuantity
    high: FhirQuantity


class FhirExtension(_ClosedElement):
    """An extension with exactly one value, or with nested extensions."""

    url: str
    extension: NotRequired[list[FhirExtension]]
    valueCode: NotRequired[str]
    valueCoding: NotRequired[FhirCoding]
    valueDecimal: NotRequired[float]
    valueRange: NotRequired[FhirRange]
    valueString: NotRequired[str]


class FhirIdentifier(_ClosedElement, total=False):
    """A business identifier."""

    system: str
    value: str


class FhirReference(_ClosedElement, total=False):
    """A reference to another resource."""

    reference: str
    display: str
    identifier: FhirIdentifier


class FhirAnswerOption(_ClosedElement):
    """A permitted answer to a choice item."""

    valueCoding: FhirCoding


class FhirQuestionnaireItem(_ClosedElement):
    """A finding, a group of findings, or a finding's definition."""

    linkId: str
    code: NotRequired[list[FhirCoding]]
    text: NotRequired[str]
    type: Literal["group", "decimal", "choice", "display"]
    extension: NotRequired[list[FhirExtension]]
    answerOption: NotRequired[list[FhirAnswerOption]]
    item: NotRequired[list[FhirQuestionnaireItem]]


class FhirQuestionnaire(_ClosedElement):
    """A FHIR R4 Questionnaire with a pack's findings."""

    resourceType: Literal["Questionnaire"]
    id: str
    language: str
    url: str
    version: str
    title: NotRequired[str]
    status: Literal["active"]
    subjectType: list[Literal["Patient"]]
    purpose: NotRequired[str]
    item: NotRequired[list[FhirQuestionnaireItem]]


class FhirNarrative(_ClosedElement):
    """The human-readable XHTML of a resource."""

    status: Literal["generated"]
    div: str


class FhirAnnotation(_ClosedElement):
    """A note in Markdown."""

    text: str


class FhirRiskPrediction(_ClosedElement):
    """The probability of one hypothesis, from 0 to 1."""

    extension: NotRequired[list[FhirExtension]]
    outcome: FhirCodeableConcept
    probabilityDecimal: float
    qualitativeRisk: NotRequired[FhirCodeableConcept]
    relativeRisk: NotRequired[float]
    rationale: NotRequired[str]


class FhirRiskAssessment(_ClosedElement):
    """A FHIR R4 RiskAssessment with an explanation's probabilities and text."""

    resourceType: Literal["RiskAssessment"]
    language: str
    text: FhirNarrative
    extension: list[FhirExtension]
    status: Literal["final", "amended", "preliminary"]
    method: FhirCodeableConcept
    subject: FhirReference
    encounter: NotRequired[FhirReference]
    basis: NotRequired[list[FhirReference]]
    prediction: NotRequired[list[FhirRiskPrediction]]
    mitigation: NotRequired[str]
    note: NotRequired[list[FhirAnnotation]]
