"""The elements that are read from each FHIR resource type."""

from typing import Any

from pydantic import Field, StrictBool, model_validator

from argxai.io.fhir.elements import (
    CodeableConcept,
    Coding,
    FhirElement,
    Period,
    Quantity,
    Range,
    Reference,
    ValueElement,
)
from argxai.io.fhir.times import OptionalTimeText, TimeText, is_valid_time


class Patient(FhirElement):
    """The demographics. Names, addresses and contacts are not read."""

    gender: str | None = None
    birth_date: TimeText | None = None
    deceased_boolean: StrictBool = False
    deceased_date_time: TimeText | None = None


class ReferenceRange(Range):
    """A range against which a result is interpreted. Without `type`, it is the normal range."""

    type: CodeableConcept | None = None


class ObservationComponent(ValueElement):
    """A coded result."""

    code: CodeableConcept = Field(default_factory=CodeableConcept)
    data_absent_reason: CodeableConcept | None = None
    interpretation: list[CodeableConcept] = Field(default_factory=list)
    reference_range: list[ReferenceRange] = Field(default_factory=list)


class Observation(ObservationComponent):
    """A result, or a panel of results."""

    status: str
    focus: list[Reference] = Field(default_factory=list)
    effective_date_time: TimeText | None = None
    effective_instant: TimeText | None = None
    effective_period: Period = Field(default_factory=Period)
    issued: TimeText | None = None
    component: list[ObservationComponent] = Field(default_factory=list)


class Condition(FhirElement):
    """A diagnosis or problem."""

    code: CodeableConcept = Field(default_factory=CodeableConcept)
    clinical_status: CodeableConcept = Field(default_factory=CodeableConcept)
    verification_status: CodeableConcept = Field(default_factory=CodeableConcept)
    onset_date_time: TimeText | None = None
    onset_period: Period = Field(default_factory=Period)
    onset_age: Quantity | None = None
    onset_range: Range | None = None
    onset_string: str | None = None
    abatement_date_time: TimeText | None = None
    abatement_period: Period = Field(default_factory=Period)
    abatement_age: Quantity | None = None
    abatement_range: Range | None = None
    abatement_string: str | None = None
    recorded_date: OptionalTimeText = None

    @model_validator(mode="before")
    @classmethod
    def _treat_invalid_onset_as_text(cls, resource: dict[str, Any]) -> dict[str, Any]:
        onset = resource.get("onsetDateTime")
        return (
            resource | {"onsetDateTime": None, "onsetString": str(onset)}
            if onset and not is_valid_time(onset)
            else resource
        )


class MedicationIngredient(FhirElement):
    """An ingredient of a product."""

    item_codeable_concept: CodeableConcept = Field(default_factory=CodeableConcept)


class Medication(FhirElement):
    """A product that a MedicationRequest or MedicationStatement refers to."""

    status: str | None = None
    code: CodeableConcept = Field(default_factory=CodeableConcept)
    ingredient: list[MedicationIngredient] = Field(default_factory=list)


class MedicationUse(FhirElement):
    """A MedicationRequest or a MedicationStatement."""

    status: str
    intent: str | None = None
    do_not_perform: StrictBool = False
    medication_codeable_concept: CodeableConcept = Field(default_factory=CodeableConcept)
    medication_reference: Reference | None = None
    authored_on: OptionalTimeText = None
    effective_date_time: TimeText | None = None
    effective_period: Period = Field(default_factory=Period)
    date_asserted: OptionalTimeText = None


class RelativeCondition(FhirElement):
    """A condition of a family member."""

    code: CodeableConcept = Field(default_factory=CodeableConcept)
    onset_age: Quantity | None = None
    onset_range: Range = Field(default_factory=Range)


class FamilyMemberHistory(FhirElement):
    """The conditions of one family member."""

    status: str
    date: OptionalTimeText = None
    relationship: CodeableConcept = Field(default_factory=CodeableConcept)
    deceased_age: Quantity | None = None
    condition: list[RelativeCondition] = Field(default_factory=list)


class ItemExtension(FhirElement):
    """An extension of a question, such as its unit."""

    url: str = ""
    value_coding: Coding | None = None


class QuestionnaireItem(FhirElement):
    """A question, or a group of questions."""

    link_id: str
    code: list[Coding] = Field(default_factory=list)
    extension: list[ItemExtension] = Field(default_factory=list)
    item: list[QuestionnaireItem] = Field(default_factory=list)


class Questionnaire(FhirElement):
    """A form whose items may carry codes."""

    item: list[QuestionnaireItem] = Field(default_factory=list)
