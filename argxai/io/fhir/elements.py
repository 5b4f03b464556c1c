"""The FHIR data types that the readers use."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool
from pydantic.alias_generators import to_camel

from argxai.io.fhir.times import TimeText

ID_PATTERN = r"^[A-Za-z0-9.-]{1,64}$"
BoundedText = Annotated[str, Field(max_length=1000)]


class FhirElement(BaseModel):
    """Base model of FHIR and CDS Hooks input. Both standards allow further fields, which are ignored."""

    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)


class Coding(FhirElement):
    """A code from a terminology system."""

    system: str | None = None
    code: str | None = None
    display: str | None = None


class CodeableConcept(FhirElement):
    """A concept, as codes of any number of systems."""

    coding: list[Coding] = Field(default_factory=list)
    text: str | None = None

    @property
    def codes(self) -> set[str]:
        """The codes without their systems, for an element that FHIR binds to one system."""
        return {coding.code for coding in self.coding if coding.code}


class Quantity(FhirElement):
    """A measured value with its unit. It has no `value` if an extension gives the reason for its absence."""

    value: float | None = Field(default=None, allow_inf_nan=False)
    comparator: BoundedText | None = None
    unit: BoundedText | None = None
    system: BoundedText | None = None
    code: BoundedText | None = None


class Range(FhirElement):
    """A closed interval, such as a reference range."""

    low: Quantity | None = None
    high: Quantity | None = None


class Period(FhirElement):
    """A time interval. It is ongoing if it has no `end`."""

    start: TimeText | None = None
    end: TimeText | None = None


class Identifier(FhirElement):
    """A business identifier."""

    system: Annotated[BoundedText, Field(pattern=r"^\S*$")] | None = None
    value: BoundedText | None = None


class Reference(FhirElement):
    """A reference to another resource."""

    reference: BoundedText | None = None
    type: BoundedText | None = None
    display: BoundedText | None = None
    identifier: Identifier | None = None


class ValueElement(FhirElement):
    """An answer, an Observation or one of its components, with at most one value."""

    model_config = ConfigDict(extra="allow")  # Retains unsupported value types, so that they can be rejected.

    value_boolean: StrictBool | None = None
    value_decimal: float | None = None
    value_integer: int | None = None
    value_string: str | None = None
    value_coding: Coding | None = None
    value_codeable_concept: CodeableConcept | None = None
    value_quantity: Quantity | None = None

    @property
    def codings(self) -> list[Coding]:
        """The codes of a coded value."""
        return [self.value_coding] if self.value_coding else getattr(self.value_codeable_concept, "coding", [])


def has_modifier(resource: dict[str, Any]) -> bool:
    """Return whether a resource has `implicitRules` or a `modifierExtension` at any depth. Either may negate it.

    Args:
        resource: The parsed JSON.
    """
    pending_nodes: list[Any] = [resource]
    while pending_nodes:
        node = pending_nodes.pop()
        if isinstance(node, dict):
            if node.get("modifierExtension") or node.get("implicitRules"):
                return True
            pending_nodes += node.values()
        elif isinstance(node, list):
            pending_nodes += node
    return False
