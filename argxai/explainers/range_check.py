"""Detect numeric findings outside the range of a model's training data."""

from collections.abc import Collection, Iterator, Mapping

from argxai.explainers.details import OutOfRangeDetails
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Doubt

DEFAULT_RANGE_MARGIN = 0.1  # a fraction of the training range, which new patients often exceed slightly


def check_value_ranges(
    values: Mapping[str, float],
    training_ranges: Mapping[str, tuple[float, float]],
    margin: float = DEFAULT_RANGE_MARGIN,
    strict_findings: Collection[str] = (),
) -> Iterator[Doubt]:
    """Yield one doubt that lists all out-of-range values, if there are any.

    Args:
        values: The numeric values of the case, by finding id.
        training_ranges: The (low, high) range by finding id. Findings without one are not checked.
        margin: The tolerance on both bounds, as a fraction of the range.
        strict_findings: Ids of findings that get no tolerance.
    """
    out_of_range_values = {
        name: number
        for name, number in values.items()
        if name in training_ranges
        and _exceeds_range(number, *training_ranges[name], 0 if name in strict_findings else margin)
    }
    if out_of_range_values:
        ranges = {name: [round_for_output(bound) for bound in training_ranges[name]] for name in out_of_range_values}
        yield Doubt(
            code="out_of_range", findings=dict(out_of_range_values), details=OutOfRangeDetails(seen=ranges).to_dict()
        )


def _exceeds_range(number: float, low: float, high: float, margin: float) -> bool:
    tolerance = margin * (high - low)
    # The tolerance does not admit negative values for a quantity whose training range is non-negative.
    return not low - tolerance <= number <= high + tolerance or number < 0 <= low
