"""The values that a counterfactual may assign to a finding."""

import math

import numpy as np

from argxai.families.tabular.background import BackgroundData
from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES


def list_allowed_values(background: BackgroundData, column_index: int, max_count: int) -> Floats:
    """Return the codes that a counterfactual may assign to a finding, in ascending order.

    Args:
        background: The model's background data.
        column_index: The index of the model column.
        max_count: The maximum number of values of a numeric finding. A result of this length may be a subset.
    """
    column = background.columns[column_index]
    if not column.mutable:
        return np.empty(0)
    if column.states:
        return np.arange(len(column.states), dtype=np.float64)
    return build_value_grid(background, column_index, -math.inf, math.inf, max_count)


def get_allowed_range(background: BackgroundData, column_index: int) -> tuple[float, float]:
    """Return the (low, high) range of a numeric column, intersected with the finding's `limits`.

    Args:
        background: The model's background data.
        column_index: The index of the model column.
    """
    column = background.columns[column_index]
    low, high = column.range or (background.column_minimums[column_index], background.column_maximums[column_index])
    min_limit, max_limit = column.limits
    return max(low, -math.inf if min_limit is None else min_limit), min(
        high, math.inf if max_limit is None else max_limit
    )


def build_value_grid(background: BackgroundData, column_index: int, start: float, end: float, max_count: int) -> Floats:
    """Return evenly spaced values that are in the column's allowed range and have its precision.

    Args:
        background: The model's background data.
        column_index: The index of the model column.
        start: One endpoint, clipped to the allowed range.
        end: The other endpoint, clipped to the allowed range.
        max_count: The maximum number of values.

    Returns:
        Distinct values in ascending order, shape (value_count,).
    """
    low, high = get_allowed_range(background, column_index)
    step = background.columns[column_index].step or 10.0 ** (
        math.floor(math.log10(background.column_spans[column_index])) - 3
    )
    first_step, last_step = math.ceil(round(low / step, 6)), math.floor(round(high / step, 6))
    if first_step > last_step:
        return np.empty(0)
    endpoints = np.clip([start / step, end / step], first_step, last_step)
    grid_values: Floats = (np.unique(np.linspace(endpoints[0], endpoints[1], max_count).round()) * step).round(
        DECIMAL_PLACES
    ) + 0.0
    return grid_values
