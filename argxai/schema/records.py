"""The terminology codes of a finding, and the summary of what was read from a health record."""

from operator import not_
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from argxai.schema.base import Schema

MAX_RECORD_GAPS = 100

UnreadReason = Literal[
    "other_type",
    "unmatched",
    "other_subject",
    "not_current",
    "unconfirmed",
    "outdated",
    "undated",
    "future",
    "superseded",
    "no_value",
    "bound",
    "approximated",
    "modified",
    "invalid",
]
_BoundedText = Annotated[str, Field(max_length=300)]


class FindingCode(Schema):
    """The codes of one terminology system by which a health record states a finding."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    system: str = Field(pattern=r"^\S+$")
    code: str | None = Field(default=None, pattern=r"^\S+( \S+)*$", exclude_if=not_)  # means the same as the finding
    narrower: tuple[str, ...] = Field(default=(), exclude_if=not_)  # each implies it; denying one says nothing
    reported_in: tuple[str, ...] = Field(default=(), exclude_if=not_)  # Observations whose coded value may name it
    state: str | None = Field(default=None, exclude_if=not_)  # the stated value; by default the only abnormal state
    direction: Literal["high", "low"] | None = Field(default=None, exclude_if=not_)  # of a result that gives `state`
    relative: bool = Field(default=False, exclude_if=not_)  # the codes are a relative's conditions
    under_age: float | None = Field(default=None, gt=0, exclude_if=not_)  # of that relative, in years

    @model_validator(mode="after")
    def _require_a_code(self) -> Self:
        if not (self.code or self.narrower or self.reported_in):
            raise ValueError("an entry of codes requires code, narrower or reported_in")
        return self


class RecordGap(Schema):
    """A resource that bears on the case, and was not used, or only approximately."""

    source: _BoundedText
    reason: UnreadReason
    finding: _BoundedText | None = Field(default=None, exclude_if=not_)
    value: _BoundedText | None = Field(default=None, exclude_if=not_, description="Such as `<1.1 mmol/L`.")


class RecordSummary(Schema):
    """What was and was not read from a FHIR Bundle. It does not identify the patient."""

    as_of: _BoundedText = Field(description="The reference time, against which the age of each resource was measured.")
    as_of_origin: Literal["caller", "timestamp", "clock"]
    resource_count: int = Field(ge=0)
    used_count: int = Field(ge=0)
    unread: dict[UnreadReason, int] = Field(description="The number of the other resources, by reason.")
    gaps: list[RecordGap] = Field(default=[], max_length=MAX_RECORD_GAPS, exclude_if=not_)
    unmatched_drug_count: int = Field(
        default=0, ge=0, exclude_if=not_, description="Current medication whose codes the pack does not list."
    )
    unmatched_condition_count: int = Field(
        default=0, ge=0, exclude_if=not_, description="Conditions whose codes the pack does not list."
    )
    first_date: _BoundedText | None = Field(default=None, exclude_if=not_, description="Of the resources used.")
    last_date: _BoundedText | None = Field(default=None, exclude_if=not_)
    is_partial: bool = Field(default=False, exclude_if=not_, description="A search has further pages, or failed.")
    is_deceased: bool = Field(default=False, exclude_if=not_)
