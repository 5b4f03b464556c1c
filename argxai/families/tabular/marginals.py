"""Leave-one-out marginal probabilities of any model, by adaptive quadrature over each background column.

The model is evaluated at nodes, which are distinct values of a column, and interpolated between them. Where the model
is monotone between two nodes, their outputs bound the error. Intervals are subdivided until these bounds are small
relative to each mean probability, which is what an error in log odds measures.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.models.marginal import ColumnDistribution

WEIGHT_TOLERANCE = 0.1  # in log odds

_MAX_EXHAUSTIVE_ROWS = 4096  # up to this many model rows, every distinct value is a node
_STRATUM_COUNT = 32
_MARGINALIZED_STRATUM_COUNT = 8  # for a case with unknown findings, where a node costs many rows and the mean is smooth
_TAIL_OFFSETS = np.array([0, 2, 8])  # nodes at each end of a column, where few values can dominate a small probability
_MAX_ERROR_BOUND = 0.04  # relative; the log odds combine two such errors
_SUBDIVISION_COUNT = 4
_MIN_PROBABILITY = 1e-12  # below this, 1 - p has too few digits to refine


def compute_column_distributions(rows: Floats, marginalized_mask: NDArray[np.bool_]) -> tuple[ColumnDistribution, ...]:
    """Return the marginal distribution of each column.

    Args:
        rows: The background rows, shape (row_count, column_count), with NaN for missing values.
        marginalized_mask: The columns whose missing values are not counted. In the others, NaN is a value.
    """
    distributions = []
    for column, is_marginalized in zip(rows.T, marginalized_mask, strict=True):
        values, counts = np.unique(column[~np.isnan(column)] if is_marginalized else column, return_counts=True)
        distributions.append(ColumnDistribution(values, counts / counts.sum()))
    return tuple(distributions)


class MarginalQuadrature:
    """Integrates a model over one column at a time. Arrays hold the distinct values of all columns end to end."""

    def __init__(self, distributions: Sequence[ColumnDistribution]) -> None:
        """Precompute the cumulative sums and the initial nodes.

        Args:
            distributions: The marginal distribution of each column.
        """
        value_counts = [len(distribution.values) for distribution in distributions]
        self._column_indices = np.repeat(np.arange(len(distributions)), value_counts)
        self._values = np.concatenate([distribution.values for distribution in distributions])
        self._frequencies = np.concatenate([distribution.frequencies for distribution in distributions])
        self._positions = np.nan_to_num(  # the values, scaled to [0, 1] in each column
            np.concatenate([(values - values[0]) / (np.nanmax(values) - values[0] or 1) for values, _ in distributions])
        )
        self._cumulative_frequencies = self._frequencies.cumsum()
        self._cumulative_moments = (self._frequencies * self._positions).cumsum()
        self._initial_masks = {
            stratum_count: np.concatenate(
                [_select_nodes(distribution, stratum_count) for distribution in distributions]
            )
            for stratum_count in (_STRATUM_COUNT, _MARGINALIZED_STRATUM_COUNT)
        }

    def predict_leave_one_out(
        self,
        predict_rows: Callable[[Floats], Floats],
        row: Floats,
        probabilities: Floats,
        column_mask: NDArray[np.bool_],
        completion_count: int,
    ) -> Floats:
        """Return the mean probabilities with each column drawn from its distribution, one row per column.

        Args:
            predict_rows: Maps encoded rows to unrounded probabilities.
            row: The encoded case, shape (column_count,).
            probabilities: The output for `row`, shape (hypothesis_count,).
            column_mask: The columns to integrate over. The others get `probabilities`.
            completion_count: The number of model rows that `predict_rows` evaluates for one copy of `row`.
        """
        value_mask = column_mask[self._column_indices]
        if value_mask.sum() * completion_count > _MAX_EXHAUSTIVE_ROWS:
            value_mask &= self._initial_masks[_STRATUM_COUNT if completion_count == 1 else _MARGINALIZED_STRATUM_COUNT]
        new_nodes = np.flatnonzero(value_mask)
        nodes, shifts = new_nodes[:0], np.empty((0, len(probabilities)))
        means = np.tile(probabilities, (len(row), 1))
        while len(new_nodes):
            rows = np.tile(row, (len(new_nodes), 1))
            rows[np.arange(len(rows)), self._column_indices[new_nodes]] = self._values[new_nodes]
            order = np.argsort(nodes := np.concatenate([nodes, new_nodes]))
            # Integrating the shifts gives exactly `probabilities` for a column that has no effect.
            nodes, shifts = nodes[order], np.concatenate([shifts, predict_rows(rows) - probabilities])[order]
            means, new_nodes = self._integrate_shifts(nodes, shifts, probabilities, len(row))
        return means

    def _integrate_shifts(
        self, nodes: NDArray[np.intp], shifts: Floats, probabilities: Floats, column_count: int
    ) -> tuple[Floats, NDArray[np.intp]]:
        """Return the mean probabilities of each column, and the nodes to add where their error bound is too large."""
        node_columns = self._column_indices[nodes]
        gaps = np.flatnonzero((np.diff(nodes) > 1) & (np.diff(node_columns) == 0))
        left, right, gap_columns = nodes[gaps], nodes[gaps + 1], node_columns[gaps]
        masses = self._cumulative_frequencies[right - 1] - self._cumulative_frequencies[left]
        centroids = (self._cumulative_moments[right - 1] - self._cumulative_moments[left]) / masses
        widths = np.maximum(self._positions[right] - self._positions[left], np.finfo(float).tiny)
        fractions = (centroids - self._positions[left]).clip(0, widths) / widths
        differences = shifts[gaps + 1] - shifts[gaps]

        mean_shifts = np.zeros((column_count, len(probabilities)))
        np.add.at(mean_shifts, node_columns, self._frequencies[nodes, None] * shifts)
        np.add.at(mean_shifts, gap_columns, masses[:, None] * (shifts[gaps] + fractions[:, None] * differences))
        means = (probabilities + mean_shifts).clip(0, 1)

        scales = np.maximum(np.minimum(means, 1 - means), _MIN_PROBABILITY)[gap_columns]
        bounds = masses * np.maximum(fractions, 1 - fractions) * (np.abs(differences) / scales).max(axis=1)
        column_bounds = np.bincount(gap_columns, bounds, column_count)[gap_columns]
        split_mask = (column_bounds > _MAX_ERROR_BOUND) & (
            bounds * np.bincount(gap_columns)[gap_columns] > _MAX_ERROR_BOUND
        )
        left, right = left[split_mask, None], right[split_mask, None]
        new_nodes = left + (right - left) * np.arange(1, _SUBDIVISION_COUNT) // _SUBDIVISION_COUNT
        return means, np.unique(new_nodes[new_nodes > left])


def _select_nodes(distribution: ColumnDistribution, stratum_count: int) -> NDArray[np.bool_]:
    """Return a mask of the initial nodes: NaN, the tails and the quantiles, or all values if there are few."""
    node_mask: NDArray[np.bool_] = np.isnan(distribution.values)
    last_index = len(node_mask) - int(node_mask.sum()) - 1
    if last_index < stratum_count + 2 * len(_TAIL_OFFSETS):
        return np.ones_like(node_mask)
    node_mask[_TAIL_OFFSETS] = node_mask[last_index - _TAIL_OFFSETS] = True
    node_mask[distribution.frequencies.cumsum().searchsorted(np.arange(1, stratum_count) / stratum_count)] = True
    return node_mask
