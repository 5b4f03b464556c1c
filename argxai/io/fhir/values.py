"""Convert the `value[x]` of an answer or an Observation to a raw value for the findings reader."""

from contextlib import suppress

from argxai.io.fhir.codings import decode_coding
from argxai.io.fhir.elements import Coding, Quantity, ValueElement
from argxai.io.findings import FindingsReader, convert_to_finding_unit
from argxai.io.units import is_known_unit, normalize_unit
from argxai.schema.errors import CaseError
from argxai.schema.spec import Finding

UCUM_SYSTEM = "http://unitsofmeasure.org"
_COMPARATORS = ("<", "<=", ">=", ">")


def extract_value(reader: FindingsReader, finding: Finding, element: ValueElement) -> object:
    """Return the raw value in the finding's unit, or None for unknown. A comparator gives text such as `<40`.

    Args:
        reader: The pack's reader.
        finding: The finding that the value belongs to.
        element: Holds the value.

    Raises:
        CaseError: If there are several values, or the value has an unsupported type, code or unit.
    """
    values = [value for name in ValueElement.model_fields if (value := getattr(element, name)) is not None]
    if len(values) > 1 or any(name.startswith("value") for name in element.model_extra or ()):
        hint = "Give one valueCoding, valueBoolean, valueDecimal, valueInteger, valueString or valueQuantity."
        message = f"The answer to '{finding.id}' has several values or an unsupported value type."
        raise CaseError(message, field=f"findings.{finding.id}", cure=hint)
    if element.codings:
        return _decode_any_coding(reader, finding, element.codings)
    if element.value_codeable_concept:
        return element.value_codeable_concept.text
    if element.value_quantity:
        return _convert_quantity(finding, element.value_quantity)
    return values[0] if values else None


def _decode_any_coding(reader: FindingsReader, finding: Finding, codings: list[Coding]) -> str | None:
    """Return the value of the first known coding. The others are translations, often in a local system."""
    for coding in codings[:-1]:
        with suppress(CaseError):
            return decode_coding(reader, finding, coding)
    return decode_coding(reader, finding, codings[-1])


def _convert_quantity(finding: Finding, quantity: Quantity) -> float | str | None:
    if quantity.value is None:
        return None
    if quantity.comparator and quantity.comparator not in _COMPARATORS:
        message = f"The comparator for '{finding.id}' must be one of {', '.join(_COMPARATORS)}."
        raise CaseError(message, field=f"findings.{finding.id}", cure="Correct the comparator.")
    unit = select_unit(quantity, finding.unit)
    number = convert_to_finding_unit(finding, quantity.value, unit) if unit else quantity.value
    return f"{quantity.comparator}{number:.15g} {finding.unit or ''}".strip() if quantity.comparator else number


def select_unit(quantity: Quantity, target_unit: str | None = None) -> str | None:
    """Return the UCUM code, or else the display text. A unit outside UCUM, such as "points", matches by text.

    Args:
        quantity: The quantity.
        target_unit: The unit that it will be converted to.
    """
    if quantity.code and quantity.system in (None, UCUM_SYSTEM):
        if not quantity.unit or quantity.unit != target_unit:
            return quantity.code
        if normalize_unit(quantity.unit) != normalize_unit(quantity.code) and is_known_unit(quantity.unit):
            return quantity.code
    return quantity.unit or quantity.code
