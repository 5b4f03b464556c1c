"""The answer of a model that gives no probabilities: a point score or a regressor's value, and its band."""

from pydantic import Field

from argxai.schema.base import Schema


class OutcomeBand(Schema):
    """One hypothesis of a pack without probabilities."""

    id: str
    possible: bool = Field(description="Whether the known findings leave this band open.")
    lower_bound: float | None = Field(default=None, description="The lowest value of a regressor's band, inclusive.")


class Outcome(Schema):
    """A score or predicted value, with the bands in which it may lie."""

    id: str | None = Field(default=None, description="The score or predicted quantity. Null for rules without a score.")
    value: float | None = Field(default=None, description="Null for a score that depends on an unknown item.")
    range: tuple[float, float] | None = Field(default=None, description="How far unknown findings can move the value.")
    unit: str | None = None
    bands: list[OutcomeBand] = Field(description="In the pack's order.")

    @property
    def is_score(self) -> bool:
        """Whether rules define the bands, so that the value is an exact score and not a regressor's estimate."""
        return self.bands[-1].lower_bound is None

    def list_possible_bands(self) -> list[str]:
        """Return the ids of the bands that are still open, in the pack's order."""
        return [band.id for band in self.bands if band.possible]

    def get_band_indicators(self) -> dict[str, float]:
        """Return 1 for each possible band and 0 for each other band, by id, in the pack's order."""
        return {band.id: float(band.possible) for band in self.bands}


class HorizonRisk(Schema):
    """A survival model's probability that the event occurs up to a time."""

    time: float
    unit: str
    risk: float
