"""The schema of `links` in `pack.yaml`: the findings that other packs can supply."""

from typing import Self

from pydantic import ConfigDict, Field, model_validator

from argxai.schema.base import Schema

LINK_SEPARATOR = "/"  # qualifies a linked pack's id or name, as in `ecg/qrs_ms`


class SupplySpec(Schema):
    """One way in which a linked pack supplies a finding. All of its conditions must hold."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    finding: str
    state: str | None = None
    value_of: str | None = None  # in place of `state`: the linked pack's finding or measurement whose value it takes
    accepted: tuple[str, ...] = ()  # any of these hypotheses or subtypes is accepted
    rejected: tuple[str, ...] = ()  # all of these are rejected
    alerts: tuple[str, ...] = ()  # any of these alerts is raised
    rests_on: tuple[str, ...] = ()  # all of these findings are known; they become premises
    tolerance: float = Field(default=0, ge=0)  # a number this close to the caller's own does not conflict with it

    @model_validator(mode="after")
    def _validate_value(self) -> Self:
        if (self.state is None) == (self.value_of is None):
            raise ValueError(f"the supply of '{self.finding}' needs exactly one of state and value_of")
        if self.state is not None and not (self.accepted or self.rejected or self.alerts):
            raise ValueError(f"the supply of '{self.finding}' needs accepted, rejected or alerts with its state")
        return self


class LinkSpec(Schema):
    """Another pack, whose case a caller can attach to this pack's."""

    pack: str | None = None  # a built-in pack, or a directory relative to this pack's; by default the link's name
    shares: tuple[str, ...] = ()  # findings, such as the age, that it takes from this pack's case
    supplies: tuple[SupplySpec, ...] = Field(min_length=1)  # for each finding, the first that applies counts

    @property
    def premise_ids(self) -> list[str]:
        """The ids of the linked pack's findings that any supply rests on."""
        return [name for supply in self.supplies for name in (supply.value_of, *supply.rests_on) if name]
