"""Statistical disclosure control: the minimum group size, winsorized ranges and microaggregation."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES

MIN_PATIENT_COUNT = 10  # a pack holds no summary of fewer patients
KEEP_ROWS_HINT = "If everyone with access to the pack may see these patients, pass keep_rows=True or --keep-rows."

_MAX_TAIL_FRACTION = 0.2  # of a short column, per tail
_TAIL_SAMPLE_FACTOR = 4  # a tail's scale is estimated from this multiple of the clipped count
_TAIL_SCALE_COUNT = 4  # an exponential tail has 2% of its mass beyond this many scales


def compute_clipped_range(values: Floats) -> tuple[float, float]:
    """Return the tenth smallest and the tenth largest value. Of fewer than 50 values, a fifth is clipped per tail.

    Args:
        values: One value per patient, with at least three that are not NaN.
    """
    sorted_values = np.sort(values[~np.isnan(values)])
    tail_count = _get_tail_count(len(sorted_values))
    return float(sorted_values[tail_count - 1]), float(sorted_values[-tail_count])


def estimate_population_range(values: Floats) -> tuple[float, float]:
    """Return the clipped range, extended by exponential tails. It is non-negative if all values are.

    A tail's scale is fitted to the values inside the clipped range, so an outlier cannot widen it. It is at most the
    mean excess of the clipped values, so a bounded quantity such as an adult's age keeps its bound.

    Args:
        values: One value per patient, with at least three that are not NaN.
    """
    sorted_values = np.sort(values[~np.isnan(values)])
    low, high = -_extrapolate_upper_tail(-sorted_values[::-1]), _extrapolate_upper_tail(sorted_values)
    decimal_places = 2 - math.floor(math.log10(high - low)) if high > low else DECIMAL_PLACES
    return round(max(low, 0.0) if sorted_values[0] >= 0 else low, decimal_places) + 0.0, round(high, decimal_places)


def _get_tail_count(value_count: int) -> int:
    return min(MIN_PATIENT_COUNT, max(2, int(_MAX_TAIL_FRACTION * value_count)))


def _extrapolate_upper_tail(sorted_values: Floats) -> float:
    tail_count = _get_tail_count(len(sorted_values))
    threshold_rank = min(_TAIL_SAMPLE_FACTOR * tail_count, len(sorted_values) + 1 - tail_count)
    bound = sorted_values[-tail_count]
    excesses = np.minimum(sorted_values[-threshold_rank:], bound) - sorted_values[-threshold_rank]
    scale = excesses.sum() / max(threshold_rank - tail_count, 1)  # the maximum likelihood estimate under censoring
    return float(bound + _TAIL_SCALE_COUNT * min(scale, (sorted_values[-tail_count:] - bound).mean()))


def iter_microaggregation_groups(
    points: NDArray[np.floating[Any]], row_indices: NDArray[np.intp], group_size: int = MIN_PATIENT_COUNT
) -> Iterator[NDArray[np.intp]]:
    """Yield disjoint groups of similar points: the farthest from the remaining centroid, with its nearest neighbours.

    Args:
        points: Shape (point_count, dimension).
        row_indices: The points to group. Fewer than `group_size` give no group; otherwise each is in one.
        group_size: The minimum size of a group.
    """
    while len(row_indices) >= 2 * group_size:
        remaining_points = points[row_indices]
        farthest_point = remaining_points[np.linalg.norm(remaining_points - remaining_points.mean(0), axis=1).argmax()]
        distance_order = np.argsort(np.linalg.norm(remaining_points - farthest_point, axis=1), kind="stable")
        yield row_indices[distance_order[:group_size]]
        row_indices = row_indices[distance_order[group_size:]]
    if len(row_indices) >= group_size:
        yield row_indices
