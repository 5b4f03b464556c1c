"""Discretize measurements into ranges with round cut points."""

import re
from itertools import pairwise
from math import ceil, floor, log10

import numpy as np

from argxai.io.messages import load_builtin_messages
from argxai.models.base import Floats
from argxai.verbalization.template_repository import load_builtin_locale

_MIN_PATIENTS_PER_RANGE = 15
_QUANTILE_TOLERANCE = 0.3  # the maximum shift of a cut toward a round number, as a fraction of one range's patients

_RANGE_NAME_PATTERNS = {
    "names.range_below": r"under (?P<high>\S+)",
    "names.range_closed": r"(?P<low>\S+) to (?P<high>\S+)",
    "names.range_half_open": r"(?P<low>\S+) to under (?P<high>\S+)",
    "names.range_from": r"(?P<low>\S+) or more",
}


def compute_cut_points(measurements: Floats, max_range_count: int) -> tuple[float, ...]:
    """Return ascending round cut points near the equal-frequency quantiles. The labels are not used.

    Args:
        measurements: Shape (patient_count,). NaN is ignored; the result is empty if the values are constant.
        max_range_count: The maximum number of ranges.
    """
    sorted_values = np.sort(measurements[~np.isnan(measurements)])
    distinct_values = np.unique(sorted_values)
    range_count = max(2, min(max_range_count, len(sorted_values) // _MIN_PATIENTS_PER_RANGE))
    cuts: list[float] = []
    for cut_number in range(1, range_count if len(distinct_values) > 1 else 0):
        quantile_levels = (cut_number + np.array([-_QUANTILE_TOLERANCE, 0, _QUANTILE_TOLERANCE])) / range_count
        lower_bound, quantile, upper_bound = np.quantile(sorted_values, quantile_levels, method="higher").tolist()
        # The range below the cut must be non-empty, even if most patients have the minimum value.
        larger_values = distinct_values[
            distinct_values > distinct_values[np.searchsorted(distinct_values, cuts[-1]) if cuts else 0]
        ]
        if not larger_values.size or (cuts and upper_bound < larger_values[0]):
            continue
        lower_bound, upper_bound = max(lower_bound, larger_values[0]), max(upper_bound, larger_values[0])
        cuts.append(_find_round_number(float(lower_bound), quantile, float(upper_bound)))
    return tuple(cuts)


def _find_round_number(lower_bound: float, target_value: float, upper_bound: float) -> float:
    if lower_bound <= 0 <= upper_bound:
        return 0.0
    max_exponent = floor(log10(max(abs(lower_bound), abs(upper_bound))))
    for step in (
        factor * 10.0**exponent for exponent in range(max_exponent, max_exponent - 12, -1) for factor in (5, 1)
    ):
        min_multiple, max_multiple = ceil(lower_bound / step - 1e-9), floor(upper_bound / step + 1e-9)
        if min_multiple <= max_multiple:
            return float(f"{min(max(round(target_value / step), min_multiple), max_multiple) * step:.13g}")
    return lower_bound


def format_range_names(cuts: tuple[float, ...], is_integer: bool) -> tuple[str, ...]:
    """Return the English names of the `len(cuts) + 1` ranges.

    Args:
        cuts: At least one cut point, in ascending order.
        is_integer: Whether all values are integers, which gives "40 to 59" instead of "40 to under 60".
    """

    def format_interval(lower_bound: float, upper_bound: float) -> str:
        return (
            f"{lower_bound:.13g} to {upper_bound - 1:.13g}"
            if is_integer and upper_bound - lower_bound > 1
            else f"{lower_bound:.13g} to under {upper_bound:.13g}"
        )

    return (
        f"under {cuts[0]:.13g}",
        *(format_interval(*bounds) for bounds in pairwise(cuts)),
        f"{cuts[-1]:.13g} or more",
    )


def translate_range_name(range_name: str, lang: str) -> str:
    """Return a range name in another language.

    Args:
        range_name: A name from `format_range_names`. Any other text is returned unchanged.
        lang: A built-in language's code.
    """
    decimal_mark = load_builtin_locale(lang).decimal_mark
    for key, pattern in _RANGE_NAME_PATTERNS.items():
        if match := re.fullmatch(pattern, range_name):
            bounds = {name: bound.replace(".", decimal_mark) for name, bound in match.groupdict().items()}
            return load_builtin_messages(lang).format(key, **bounds)
    return range_name
