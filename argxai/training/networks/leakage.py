"""Detect target leakage: columns that encode the diagnosis and so inflate the measured accuracy."""

import numpy as np

from argxai.training.networks.columns import CohortColumn

_MIN_MINORITY_ROWS = 10  # rows outside the majority class; fewer can agree at random
_MAX_MISMATCH_FRACTION = 0.05  # of the minority rows, to tolerate data entry errors


def has_target_leakage(column: CohortColumn, target: CohortColumn) -> bool:
    """Return whether either column is almost a function of the other.

    Args:
        column: A finding column.
        target: The categorical target column, with the same rows.
    """
    is_observed = ~np.isnan(column.values) & ~np.isnan(target.values)
    values, true_labels = column.values[is_observed], target.values[is_observed].astype(int)
    if not is_observed.any():
        return False
    if not column.states:  # treat each run of sorted values with one diagnosis as a category
        distinct_values, value_indices = np.unique(values, return_inverse=True)
        label_by_value = np.zeros(len(distinct_values), dtype=int)
        label_by_value[value_indices] = true_labels
        values = np.cumsum(np.diff(label_by_value, prepend=label_by_value[0]) != 0)[value_indices].astype(np.float64)
        if values.max() >= 2 * len(target.states):
            return False
    counts = np.zeros((int(values.max()) + 1, len(target.states)))
    np.add.at(counts, (values.astype(int), true_labels), 1)
    for table in (counts, counts.T) if column.states else (counts,):
        baseline_errors = len(true_labels) - table.sum(axis=0).max()
        conditional_errors = len(true_labels) - table.max(axis=1).sum()
        if baseline_errors >= _MIN_MINORITY_ROWS and conditional_errors <= _MAX_MISMATCH_FRACTION * baseline_errors:
            return True
    return False
