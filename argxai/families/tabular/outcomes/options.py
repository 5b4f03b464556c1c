"""The `model.regression` and `model.survival` sections of `pack.yaml`."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from argxai.schema.base import Schema


class RegressionOptions(Schema):
    """What a regressor predicts, and where each hypothesis's band starts. The first band has no lower limit."""

    outcome: str | None = None
    unit: str | None = None
    lower_bounds: tuple[FiniteFloat, ...] = Field(min_length=2)  # inclusive, in the order of the hypotheses

    @model_validator(mode="after")
    def _validate_order(self) -> Self:
        if any(lower_bound >= upper_bound for lower_bound, upper_bound in pairwise(self.lower_bounds)):
            raise ValueError(f"the bands must have strictly increasing lower bounds, got {list(self.lower_bounds)}")
        return self


class SurvivalOptions(Schema):
    """The times at which a survival model's risk is reported. The verdict is about the first."""

    horizons: tuple[Annotated[FiniteFloat, Field(gt=0)], ...] = Field(min_length=1)
    unit: Literal["hours", "days", "weeks", "months", "years"] = "days"

    @model_validator(mode="after")
    def _validate_uniqueness(self) -> Self:
        if len(set(self.horizons)) != len(self.horizons):
            raise ValueError(f"horizons must be unique, got {list(self.horizons)}")
        return self
