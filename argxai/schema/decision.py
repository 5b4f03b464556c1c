"""The `decision` section of `pack.yaml`: the threshold, bands, horizon and base rate of a risk."""

from itertools import pairwise
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from argxai.schema.base import Localized, Schema, round_for_output

# A plain string is the English text, to which every other language falls back.
_LocalizedOrText = Annotated[Localized, BeforeValidator(lambda text: {"en": text} if isinstance(text, str) else text)]


class DecisiveUnknowns(NamedTuple):
    """The unknown findings whose values could move a risk across its threshold, most influential first."""

    findings: tuple[str, ...]
    is_joint: bool  # no single one of them is expected to, but their combination could


class RiskBand(Schema):
    """A range of the risk, from `lower_bound` (inclusive) up to the next band, with an optional action."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    lower_bound: float = Field(ge=0, le=1)
    action: _LocalizedOrText = {}
    patient_action: _LocalizedOrText = {}  # `action` addresses clinicians, so patients are told only this


class Decision(Schema):
    """How the probability of the `positive` hypothesis is read as a risk and acted on."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    positive: str
    threshold: float | None = Field(default=None, gt=0, lt=1)  # inclusive; default: the highest band's lower bound
    bands: tuple[RiskBand, ...] = ()
    horizon: _LocalizedOrText = {}  # such as "30 days"
    base_rate: float | None = Field(default=None, ge=0, le=1)

    @model_validator(mode="after")
    def _validate_bands(self) -> Self:
        if len({band.id for band in self.bands}) != len(self.bands):
            raise ValueError("the ids of decision.bands must be unique")
        if any(lower_band.lower_bound >= upper_band.lower_bound for lower_band, upper_band in pairwise(self.bands)):
            raise ValueError(
                f"decision.bands must have strictly increasing lower bounds, "
                f"got {[band.lower_bound for band in self.bands]}"
            )
        if self.threshold is None and self.bands and 0 < self.bands[-1].lower_bound < 1:
            self.threshold = self.bands[-1].lower_bound
        return self

    def find_band(self, probability: float) -> RiskBand | None:
        """Return the band that contains a risk, or None if the risk is below every band.

        Args:
            probability: The probability of `positive`.
        """
        return next(
            (
                band
                for band in reversed(self.bands)
                if round_for_output(probability) >= round_for_output(band.lower_bound)
            ),
            None,
        )
