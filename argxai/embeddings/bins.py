"""Discretize features once, so that fitting a tree needs only histogram counts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argxai.embeddings.tables import FeatureTable
from argxai.models.base import Floats

IndexArray = NDArray[np.intp]

MAX_BINS = 128
_CHUNK_CELL_COUNT = 1 << 16  # fits the CPU cache, and bounds the memory use of a request


@dataclass(frozen=True)
class FeatureBins:
    """The bins of all features in one index space: one per state or range, then one per feature for unknown values."""

    codes: NDArray[np.int32]  # (row_count, feature_count): the bin index of each cell
    feature_indices: IndexArray  # per bin
    first_bins: IndexArray  # per bin: the first bin of its feature
    unknown_bins: IndexArray  # per bin: the last bin of its feature
    is_range: NDArray[np.bool_]  # per bin: False for a state or the unknown bin
    upper_edges: Floats  # per bin: the inclusive upper edge

    @classmethod
    def from_table(cls, table: FeatureTable) -> FeatureBins:
        """Return the bins of a feature table.

        Args:
            table: The features. A numeric feature gets at most `MAX_BINS` ranges.
        """
        edges_by_feature, codes = [], np.empty(table.codes.shape, dtype=np.int32)
        bin_offset = 0
        for column_index, (column, values) in enumerate(zip(table.columns, table.codes.T, strict=True)):
            missing_mask = np.isnan(values)
            edges = np.arange(len(column.states) - 1.0) if column.states else _compute_edges(values[~missing_mask])
            codes[:, column_index] = bin_offset + np.where(missing_mask, len(edges) + 1, np.searchsorted(edges, values))
            edges_by_feature.append([*edges, np.inf, np.nan])
            bin_offset += len(edges_by_feature[-1])
        bin_counts = np.array([len(feature_edges) for feature_edges in edges_by_feature])
        feature_indices, end_offsets, upper_edges = (
            np.repeat(np.arange(len(bin_counts)), bin_counts),
            bin_counts.cumsum(),
            np.concatenate(edges_by_feature),
        )
        numeric_mask = np.array([not column.states for column in table.columns])
        return cls(
            codes,
            feature_indices,
            (end_offsets - bin_counts)[feature_indices],
            end_offsets[feature_indices] - 1,
            numeric_mask[feature_indices] & ~np.isnan(upper_edges),
            upper_edges,
        )

    def count_rows(self, row_indices: IndexArray) -> IndexArray:
        """Return the number of selected rows in each bin, of shape (bin_count,).

        Args:
            row_indices: Shape (selected_count,).
        """
        counts, chunk_size = (
            np.zeros(len(self.feature_indices), dtype=np.intp),
            _CHUNK_CELL_COUNT // self.codes.shape[1] + 1,
        )
        for start in range(0, len(row_indices), chunk_size):
            counts += np.bincount(self.codes[row_indices[start : start + chunk_size]].ravel(), minlength=len(counts))
        return counts


def _compute_edges(values: Floats) -> Floats:
    """Return the number with the fewest digits between each two adjacent values, or quantiles if there are many."""
    breakpoints = np.unique(values)
    if len(breakpoints) > MAX_BINS:
        # Quantiles of the rows resolve dense regions; quantiles of the distinct values also resolve the tails.
        quantile_levels = np.linspace(0, 1, MAX_BINS // 2)
        breakpoints = np.union1d(
            *(np.quantile(population, quantile_levels, method="nearest") for population in (values, breakpoints[1:-1]))
        )
    lower_values, upper_values = breakpoints[:-1], breakpoints[1:]
    edges = lower_values.copy()
    for decimal_places in range(12, -10, -1):
        candidates = ((lower_values + upper_values) / 2).round(decimal_places)
        candidates = np.where(candidates < upper_values, candidates, lower_values.round(decimal_places))
        edges = np.where((lower_values <= candidates) & (candidates < upper_values), candidates, edges)
    return edges + 0.0  # turns -0.0 into 0.0
