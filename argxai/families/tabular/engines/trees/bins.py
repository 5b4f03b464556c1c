"""Reduce each finding to the bins on which every split of an ensemble is constant."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.engines.trees.arrays import Bitsets, Indices
from argxai.families.tabular.engines.trees.ensemble import TreeEnsemble
from argxai.models.base import Floats

InputFunction = Callable[[Floats], Floats]  # encoded rows -> the ensemble's input matrix

_MAX_MAGNITUDE = 1e30  # a larger value is rejected before it reaches an engine
_MAGNITUDE_BITS = np.int64(2**63 - 1)


class FindingBins:
    """The bins of all findings, in one sequence: states or intervals, then a missing value if the model takes it.

    Attributes:
        offsets: The first bin of each finding, followed by the bin count, shape (column_count + 1,).
        column_indices: The finding of each bin, shape (bin_count,).
        lower_bounds: The smallest code in each bin, or NaN for a missing value, shape (bin_count,).
    """

    def __init__(self, lower_bounds: Sequence[Floats]) -> None:
        """Number the bins.

        Args:
            lower_bounds: For each finding, the ascending lower bounds of its bins. NaN, if present, is last.
        """
        counts = [len(bounds) for bounds in lower_bounds]
        self.offsets: Indices = np.cumsum([0, *counts])
        self.column_indices: Indices = np.repeat(np.arange(len(counts)), counts)
        self.lower_bounds: Floats = np.concatenate(lower_bounds)
        self._keys = _build_sort_keys(self.column_indices, self.lower_bounds)

    def find_bins(self, codes: Floats, column_index: int | None = None) -> Indices:
        """Return the bin of each code, shaped as `codes`.

        Args:
            codes: Encoded cases, shape (row_count, column_count), or codes of one finding.
            column_index: The index of that finding, or None if `codes` are cases.
        """
        column_indices = np.arange(codes.shape[1]) if column_index is None else np.array(column_index)
        bins: Indices = self._keys.searchsorted(_build_sort_keys(column_indices, codes), side="right") - 1
        return bins

    def build_representative_rows(self) -> Floats:
        """Return rows whose i-th holds each finding's i-th bin, or its last, shape (max_bin_count, column_count)."""
        positions = np.arange(np.diff(self.offsets).max())[:, None]
        return self.lower_bounds[np.minimum(self.offsets[:-1] + positions, self.offsets[1:] - 1)]


def compute_finding_bins(
    ensemble: TreeEnsemble,
    compute_inputs: InputFunction,
    source_indices: Indices,
    background: BackgroundData,
    allowed_values: Sequence[Floats],
) -> FindingBins:
    """Return the bins of the findings.

    A numeric finding's bounds are found by bisection through `compute_inputs`, down to adjacent floats, so they include
    the effect of scaling and of rounding to float32.

    Args:
        ensemble: Supplies the splits.
        compute_inputs: Maps encoded rows to the ensemble's inputs. Each input must be monotonic in its finding
            between two consecutive background or allowed values.
        source_indices: The finding that each input depends on, shape (input_count,).
        background: Supplies the findings and the initial points of the bisection.
        allowed_values: Further initial points, for each finding.
    """
    cut_points = {
        input_index: points
        for input_index, points in _collect_cut_points(ensemble).items()
        if background.numeric_mask[source_indices[input_index]]
    }
    hash_weights = np.random.default_rng(0).integers(2**64, size=len(source_indices), dtype=np.uint64) | np.uint64(1)

    def compute_signatures(column_indices: Indices, keys: NDArray[np.int64]) -> Bitsets:
        """Return a hash of the split decisions for each value. `column_indices` must be ascending."""
        positions = np.arange(len(keys)) - column_indices.searchsorted(column_indices)
        rows = np.tile(background.imputed_rows[0], (int(positions.max()) + 1, 1))
        rows[positions, column_indices] = _toggle_integer_order(keys).view(np.float64)
        inputs, signatures = compute_inputs(rows), np.zeros(rows.shape, dtype=np.uint64)
        for input_index, points in cut_points.items():
            values = inputs[:, input_index]
            ranks = (points.searchsorted(values) + np.isnan(values)).astype(np.uint64)
            signatures[:, source_indices[input_index]] += ranks * hash_weights[input_index]
        return signatures[positions, column_indices]

    lower_bounds = [
        np.arange(len(column.states), dtype=np.float64) if column.states else np.array([-_MAX_MAGNITUDE])
        for column in background.columns
    ]
    if cut_points:
        limits = np.array([-_MAX_MAGNITUDE, _MAX_MAGNITUDE])
        initial_values = {
            index: np.unique(np.concatenate([background.imputed_rows[:, index], allowed_values[index], limits]))
            for index in np.unique(source_indices[list(cut_points)]).tolist()
        }
        column_indices, bounds = _bisect_signatures(compute_signatures, initial_values)
        for column_index in initial_values:
            lower_bounds[column_index] = np.union1d(lower_bounds[column_index], bounds[column_indices == column_index])
    for column_index, column in enumerate(background.columns):
        if column.missing == "model":
            lower_bounds[column_index] = np.append(lower_bounds[column_index], np.nan)
    return FindingBins(lower_bounds)


def _collect_cut_points(ensemble: TreeEnsemble) -> dict[int, Floats]:
    """Return the ascending values of each input just above which a split's decision may change."""
    isolated_values: dict[int, set[float]] = defaultdict(set)
    for tree in ensemble.trees:
        for node, categories in tree.left_categories.items():
            isolated_values[int(tree.input_indices[node])].update((-1, 0), categories, np.add(categories, 1).tolist())
    split_mask = np.concatenate([tree.left_children for tree in ensemble.trees]) >= 0
    input_indices = np.concatenate([tree.input_indices for tree in ensemble.trees])[split_mask]
    thresholds = np.concatenate([tree.thresholds for tree in ensemble.trees])[split_mask]
    cut_points = {}
    for input_index in np.unique(input_indices).tolist():
        values = np.array([*isolated_values[input_index], *ensemble.missing_markers], dtype=np.float64)
        points = np.concatenate([thresholds[input_indices == input_index], values, np.nextafter(values, -np.inf)])
        cut_points[input_index] = np.unique(points[~np.isnan(points)])
    return cut_points


def _bisect_signatures(
    compute_signatures: Callable[[Indices, NDArray[np.int64]], Bitsets], initial_values: dict[int, Floats]
) -> tuple[Indices, Floats]:
    """Return the finding and the value of each float whose signature differs from that of the preceding float."""
    column_indices = np.repeat(list(initial_values), [len(values) for values in initial_values.values()])
    keys = _toggle_integer_order(np.concatenate(list(initial_values.values())).view(np.int64))
    signatures = compute_signatures(column_indices, keys)
    while True:
        starts = np.flatnonzero((column_indices[:-1] == column_indices[1:]) & (signatures[:-1] != signatures[1:]))
        open_starts = starts[keys[starts] + 1 < keys[starts + 1]]
        if not len(open_starts):
            return column_indices[starts], _toggle_integer_order(keys[starts + 1]).view(np.float64)
        low_keys, high_keys = keys[open_starts], keys[open_starts + 1]
        middle_keys = (low_keys & high_keys) + ((low_keys ^ high_keys) >> 1)  # the mean, without overflow
        middle_signatures = compute_signatures(column_indices[open_starts], middle_keys)
        retained_mask = np.zeros(len(keys), dtype=bool)
        retained_mask[starts] = retained_mask[starts + 1] = True
        positions = retained_mask.cumsum()[open_starts]
        column_indices = np.insert(column_indices[retained_mask], positions, column_indices[open_starts])
        keys = np.insert(keys[retained_mask], positions, middle_keys)
        signatures = np.insert(signatures[retained_mask], positions, middle_signatures)


def _toggle_integer_order(bits: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the bits of floats as integers that are ordered as those floats, or the reverse."""
    return np.where(bits < 0, bits ^ _MAGNITUDE_BITS, bits)


def _build_sort_keys(column_indices: Indices, codes: Floats) -> NDArray[np.complex128]:
    """Return keys that sort by finding and then by code, with NaN last. NumPy orders complex numbers that way."""
    keys = np.empty(codes.shape, dtype=np.complex128)
    keys.real, keys.imag = column_indices, np.fmin(codes, np.inf)
    return keys
