"""The changes that a counterfactual may make to a case: for each bin, its allowed value nearest to the case."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.engines.trees.arrays import Indices
from argxai.families.tabular.engines.trees.bins import FindingBins
from argxai.models.base import Floats

DISTANCE_DECIMAL_PLACES = 9  # distances that agree to this precision are equal


class BinChanges(NamedTuple):
    """Changes of one finding each, ordered by bin. All arrays have shape (change_count,)."""

    column_indices: Indices
    bins: Indices
    values: Floats
    distances: Floats


class AllowedBins:
    """The bins that contain a value that a counterfactual may assign."""

    def __init__(self, bins: FindingBins, allowed_values: Sequence[Floats], background: BackgroundData) -> None:
        """Store the smallest and the largest allowed value of each bin.

        Args:
            bins: The bins of the findings.
            allowed_values: For each finding, the ascending codes that a counterfactual may assign.
            background: Defines the distance.
        """
        parts = []
        for column_index, values in enumerate(allowed_values):
            first_bin, end_bin = bins.offsets[column_index : column_index + 2]
            bounds = np.append(values.searchsorted(bins.lower_bounds[first_bin:end_bin]), len(values))
            occupied_indices = np.flatnonzero(np.diff(bounds))
            parts.append(
                (
                    first_bin + occupied_indices,
                    values[bounds[occupied_indices]],
                    values[bounds[occupied_indices + 1] - 1],
                )
            )
        self._bins, self._minimums, self._maximums = map(np.concatenate, zip(*parts, strict=True))
        self._column_indices = bins.column_indices[self._bins]
        self._spans = background.column_spans[self._column_indices]

    def list_changes(self, row: Floats, row_bins: Indices) -> BinChanges:
        """Return the changes that move a known finding to another bin.

        Args:
            row: The case, shape (column_count,), with NaN for unknown findings.
            row_bins: The bins of the case, shape (column_count,).
        """
        codes = row[self._column_indices]
        indices = np.flatnonzero(~np.isnan(codes) & (self._bins != row_bins[self._column_indices]))
        values = np.clip(codes, self._minimums, self._maximums)
        distances = np.minimum(np.abs(values - codes) / self._spans, 1.0)
        return BinChanges(self._column_indices[indices], self._bins[indices], values[indices], distances[indices])
