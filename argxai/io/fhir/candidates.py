"""A resource's statement on a finding, before its time and its rivals decide whether it is used."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from argxai.io.fhir.code_index import CodeIndex, CodeMatch
from argxai.io.fhir.elements import Quantity, ValueElement
from argxai.io.fhir.entries import BundleEntry
from argxai.io.fhir.resources import ObservationComponent
from argxai.io.fhir.times import TimeSpan
from argxai.io.fhir.values import extract_value, select_unit
from argxai.io.findings import FindingsReader, compute_censored_interval
from argxai.io.signs import find_normal_state
from argxai.io.units import convert_value
from argxai.schema.records import UnreadReason
from argxai.schema.spec import Finding

# Codes of HL7's ObservationInterpretation.
_FLAGS_BY_DIRECTION = {"high": {"H", "HH", "HU", ">"}, "low": {"L", "LL", "LU", "<"}}
_ABNORMAL_FLAGS, _NORMAL_FLAGS = {"A", "AA", "POS", "DET"}, {"N", "NEG", "ND"}


class UnreadResourceError(Exception):
    """A resource, or one of its values, is not used."""

    def __init__(self, reason: UnreadReason) -> None:
        """Create the error.

        Args:
            reason: The reason under which the resource is counted.
        """
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """One resource's statement on one finding.

    Attributes:
        entry: The resource.
        finding: The finding.
        kind: Only the latest `result` and the latest finished `answer` count, but every `statement`.
        time: The clinically relevant time, if the resource has one.
        read_value: Returns the raw value, or None if the resource is silent. It is called only for a candidate that
            is recent enough, because a unit conversion is slow.
        has_unit: Whether the value is a result's quantity with a unit.
    """

    entry: BundleEntry
    finding: Finding
    kind: Literal["patient", "result", "statement", "answer", "draft_answer"]
    time: TimeSpan | None
    read_value: Callable[[], object]
    has_unit: bool = False

    @property
    def source(self) -> str:
        """The resource and its date. The Patient's id is omitted."""
        reference = "Patient" if self.kind == "patient" else self.entry.reference
        return f"{reference} ({self.time.date_text})" if self.time else reference


def raise_unread(reason: UnreadReason) -> object:
    """Serve as the `read_value` of a candidate that is named in the summary, but never used.

    Args:
        reason: Why it is not used.

    Raises:
        UnreadResourceError: Always.
    """
    raise UnreadResourceError(reason)


def read_coded_value(reader: FindingsReader, index: CodeIndex, match: CodeMatch, element: ValueElement) -> object:
    """Return the raw value that a result or an answer gives to the finding that lists its code, or None.

    Args:
        reader: The pack's reader.
        index: The pack's codes, which the value may use too.
        match: The finding that lists the code of the Observation or the question.
        element: Holds the value.

    Raises:
        UnreadResourceError: If the value is absent, or is a number that cannot be interpreted.
    """
    finding, result = match.finding, element if isinstance(element, ObservationComponent) else ObservationComponent()
    if result.data_absent_reason:
        raise UnreadResourceError("no_value")
    if (value_match := index.find_matches(element.codings).get(finding.id)) and value_match.affirmed_state:
        return value_match.affirmed_state
    if match.role == "reported_in":
        return None
    if match.affirmed_state is not None:
        flags = {code for concept in result.interpretation for code in concept.codes}
        if direction := match.entry.direction:
            is_affirmed = _interpret_result(result, direction, flags)
            if is_affirmed is not None:
                return match.affirmed_state if is_affirmed else find_normal_state(finding)
        elif element.value_boolean is None and flags & (_ABNORMAL_FLAGS | _NORMAL_FLAGS):
            return match.affirmed_state if flags & _ABNORMAL_FLAGS else match.denied_state
        if element.value_quantity and element.value_quantity.value is not None:
            raise UnreadResourceError("invalid")
    raw_value = extract_value(reader, finding, element)
    if raw_value is None:
        raise UnreadResourceError("no_value")
    if match.affirmed_state is None or match.entry.direction:
        return raw_value
    if raw_value in (True, "yes", "present"):
        return match.affirmed_state
    if raw_value in (False, "no", "absent") or reader.parse_value(finding, raw_value) == find_normal_state(finding):
        return match.denied_state
    return raw_value


def _interpret_result(result: ObservationComponent, direction: str, flags: set[str]) -> bool | None:
    """Return whether a result is abnormal in `direction`, by its flags or else its normal range, or None if unknown."""
    if flags & _FLAGS_BY_DIRECTION[direction]:
        return True
    if flags & _FLAGS_BY_DIRECTION["low" if direction == "high" else "high"]:
        return False
    if flags & (_ABNORMAL_FLAGS | _NORMAL_FLAGS):
        return bool(flags & _ABNORMAL_FLAGS)
    ranges = [item for item in result.reference_range if not item.type or "normal" in item.type.codes]
    limit: Quantity | None = getattr(ranges[0], direction) if len(ranges) == 1 else None
    quantity = result.value_quantity
    if not (quantity and limit) or quantity.value is None or limit.value is None:
        return None
    unit, limit_unit = select_unit(quantity), select_unit(limit)
    number = convert_value(quantity.value, unit, limit_unit) if unit and limit_unit else quantity.value
    endpoints = compute_censored_interval(quantity.comparator, number) if quantity.comparator else (number,)
    outcomes = {endpoint > limit.value if direction == "high" else endpoint < limit.value for endpoint in endpoints}
    return outcomes.pop() if len(outcomes) == 1 else None
