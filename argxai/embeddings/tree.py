"""Fit and cross-validate a decision tree that separates two groups.

The tree is CART with Gini impurity and equal group weights. It is fitted on histograms, because six trees on 50,000
rows must finish at interactive latency. A row whose feature is unknown stops at the node that tests that feature.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.embeddings.bins import FeatureBins, IndexArray
from argxai.models.base import Floats
from argxai.models.folds import assign_folds

GroupArrays = tuple[IndexArray, IndexArray]  # one array for group A, one for group B

FOLD_COUNT = 5
_SIGNIFICANCE_LEVEL = 0.001  # strict, because of multiple comparisons and dependent fold predictions
_MIN_GAIN = 1e-12


@dataclass(frozen=True, slots=True)
class FittedTreeNode:
    """A tree node with its row count per group, its predicted group, and its split unless it is a leaf."""

    counts: tuple[int, int]
    group: int  # 0 or 1
    split: int = -1  # a bin index; the first child gets this bin or, for a range, all bins up to it
    children: tuple[FittedTreeNode, ...] = ()


class SeparationResult(NamedTuple):
    """A tree fitted on all rows, its cross-validated balanced accuracy, and the significance threshold for that."""

    tree: FittedTreeNode
    balanced_accuracy: float
    chance_limit: float

    @property
    def separable(self) -> bool:
        """Whether the tree has a split and its balanced accuracy exceeds `chance_limit`."""
        return bool(self.tree.children) and self.balanced_accuracy > self.chance_limit


def separate_groups(
    bins: FeatureBins, groups: GroupArrays, folds: GroupArrays, max_depth: int, min_leaf_size: int
) -> SeparationResult:
    """Return a tree fitted on both groups, with its cross-validation result.

    Args:
        bins: The discretized features.
        groups: The row indices of group A and of group B.
        folds: The fold index of each row in `groups`, with the same shapes.
        max_depth: The maximum number of splits on a path.
        min_leaf_size: The minimum number of rows in a leaf.
    """
    fold_rows = [(groups[0][folds[0] == fold], groups[1][folds[1] == fold]) for fold in range(FOLD_COUNT)]
    fold_histograms = [_compute_histogram(bins, held_out_rows) for held_out_rows in fold_rows]
    total_histogram = np.sum(fold_histograms, axis=0)
    predicted_a_counts = np.zeros(2, dtype=np.intp)
    for fold, held_out_rows in enumerate(fold_rows):
        training_rows = groups[0][folds[0] != fold], groups[1][folds[1] != fold]
        tree = _HistogramTreeBuilder(bins, training_rows, min_leaf_size).build_subtree(
            training_rows, total_histogram - fold_histograms[fold], max_depth
        )
        predicted_a_counts += [sum(_iter_predicted_a_counts(bins, tree, row_indices)) for row_indices in held_out_rows]
    group_sizes = len(groups[0]), len(groups[1])

    def compute_balanced_accuracy(true_a_count: int) -> float:
        return round(
            float(true_a_count / group_sizes[0] + 1 - (predicted_a_counts.sum() - true_a_count) / group_sizes[1]) / 2,
            10,
        )

    critical_count = compute_critical_count(int(predicted_a_counts.sum()), *group_sizes)
    return SeparationResult(
        _HistogramTreeBuilder(bins, groups, min_leaf_size).build_subtree(groups, total_histogram, max_depth),
        compute_balanced_accuracy(int(predicted_a_counts[0])),
        compute_balanced_accuracy(critical_count),
    )


def compute_critical_count(sample_size: int, group_size: int, opposite_size: int) -> int:
    """Return the 0.999 hypergeometric quantile of the number of a group's rows in a random sample.

    Args:
        sample_size: The number of rows drawn without replacement.
        group_size: The number of rows in the group.
        opposite_size: The number of rows in the other group.
    """
    success_counts = np.arange(max(0, sample_size - opposite_size), min(sample_size, group_size) + 1)
    preceding_counts = success_counts[:-1].astype(np.float64)
    probability_ratios = (
        (group_size - preceding_counts)
        * (sample_size - preceding_counts)
        / ((preceding_counts + 1) * (opposite_size - sample_size + preceding_counts + 1))
    )  # hypergeometric
    log_weights = np.concatenate([[0], np.log(probability_ratios).cumsum()])
    cumulative_weights = np.exp(log_weights - log_weights.max()).cumsum()
    return int(success_counts[np.searchsorted(cumulative_weights, (1 - _SIGNIFICANCE_LEVEL) * cumulative_weights[-1])])


def assign_group_folds(groups: GroupArrays, patients: NDArray[np.int64]) -> GroupArrays:
    """Return seeded fold indices for both groups, stratified by group, with each patient's rows in one fold.

    Args:
        groups: The row indices of group A and of group B.
        patients: The patient index of every row, of shape (row_count,).
    """
    row_indices, group_a_size = np.concatenate(groups), len(groups[0])
    group_b_mask = np.arange(len(row_indices)) >= group_a_size
    fold_indices = assign_folds(group_b_mask, patients[row_indices], FOLD_COUNT, seed=0)
    return fold_indices[:group_a_size], fold_indices[group_a_size:]


class _HistogramTreeBuilder:
    def __init__(self, bins: FeatureBins, group_rows: GroupArrays, min_leaf_size: int) -> None:
        self._bins, self._min_leaf_size = bins, min_leaf_size
        self._group_sizes = len(group_rows[0]), len(group_rows[1])

    def build_subtree(
        self, group_rows: GroupArrays, histogram: IndexArray | None, remaining_depth: int
    ) -> FittedTreeNode:
        """Return the subtree for `group_rows`. `histogram` has shape (2, bin_count), and is computed if None."""
        count_a, count_b = len(group_rows[0]), len(group_rows[1])
        leaf = FittedTreeNode((count_a, count_b), int(count_b * self._group_sizes[0] > count_a * self._group_sizes[1]))
        if not (remaining_depth and count_a and count_b) or count_a + count_b < 2 * self._min_leaf_size:
            return leaf
        histogram = _compute_histogram(self._bins, group_rows) if histogram is None else histogram
        if (split_bin := self._find_best_split(histogram, count_a, count_b)) is None:
            return leaf
        partitions: list[GroupArrays] = list(
            zip(*(_partition_rows(self._bins, split_bin, row_indices) for row_indices in group_rows), strict=True)
        )
        child_histograms: list[IndexArray | None] = [None, None]
        if remaining_depth > 1:  # derive the larger child's histogram by subtraction
            smaller_index = int(sum(map(len, partitions[1])) < sum(map(len, partitions[0])))
            child_histograms[smaller_index] = smaller_histogram = _compute_histogram(
                self._bins, partitions[smaller_index]
            )
            child_histograms[1 - smaller_index] = (
                histogram - smaller_histogram - _compute_histogram(self._bins, partitions[2])
            )
        left_child, right_child = (
            self.build_subtree(child_rows, child_histogram, remaining_depth - 1)
            for child_rows, child_histogram in zip(partitions, child_histograms, strict=False)
        )
        if not left_child.children and not right_child.children and left_child.group == right_child.group:
            return leaf
        return FittedTreeNode(leaf.counts, leaf.group, split_bin, (left_child, right_child))

    def _find_best_split(self, histogram: IndexArray, count_a: int, count_b: int) -> int | None:
        """Return the bin with the highest Gini gain in a (2, bin_count) histogram, or None if no split has a gain."""
        bins = self._bins
        occupied_bins = np.flatnonzero(histogram[0] + histogram[1])
        cumulative_counts, first_bins, unknown_bins = (
            histogram.cumsum(axis=1),
            bins.first_bins[occupied_bins],
            bins.unknown_bins[occupied_bins],
        )
        range_counts = (
            cumulative_counts.take(occupied_bins, 1)
            - cumulative_counts.take(first_bins, 1)
            + histogram.take(first_bins, 1)
        )
        left_counts = np.where(bins.is_range[occupied_bins], range_counts, histogram.take(occupied_bins, 1))
        parent_counts = np.array([[count_a], [count_b]]) - histogram.take(unknown_bins, 1) * (
            unknown_bins != occupied_bins
        )
        right_counts = parent_counts - left_counts
        valid_mask = (
            np.minimum(left_counts[0] + left_counts[1], right_counts[0] + right_counts[1]) >= self._min_leaf_size
        )
        gains = (
            self._compute_impurity(parent_counts)
            - self._compute_impurity(left_counts)
            - self._compute_impurity(right_counts)
        ) * valid_mask
        best_index = int(gains.round(12).argmax())
        if gains[best_index] <= _MIN_GAIN:
            return None
        # Centre the threshold in the run of empty bins.
        return int(
            (occupied_bins[best_index] + occupied_bins[best_index + 1] - 1) // 2
            if bins.is_range[occupied_bins[best_index]]
            else occupied_bins[best_index]
        )

    def _compute_impurity(self, counts: IndexArray) -> Floats:
        weight_a, weight_b = counts[0] / self._group_sizes[0], counts[1] / self._group_sizes[1]
        impurity: Floats = weight_a * weight_b / (weight_a + weight_b + 1e-300)
        return impurity


def _compute_histogram(bins: FeatureBins, group_rows: GroupArrays) -> IndexArray:
    return np.stack([bins.count_rows(row_indices) for row_indices in group_rows])


def _partition_rows(
    bins: FeatureBins, split_bin: int, row_indices: IndexArray
) -> tuple[IndexArray, IndexArray, IndexArray]:
    """Return the row indices of the left child, of the right child, and of the rows whose feature is unknown."""
    codes = bins.codes[row_indices, bins.feature_indices[split_bin]]
    left_mask = codes <= split_bin if bins.is_range[split_bin] else codes == split_bin
    unknown_mask = (codes == bins.unknown_bins[split_bin]) & ~left_mask
    return row_indices[left_mask], row_indices[~(left_mask | unknown_mask)], row_indices[unknown_mask]


def _iter_predicted_a_counts(bins: FeatureBins, node: FittedTreeNode, row_indices: IndexArray) -> Iterator[int]:
    if node.children:
        *partitions, row_indices = _partition_rows(bins, node.split, row_indices)
        for child, child_rows in zip(node.children, partitions, strict=True):
            yield from _iter_predicted_a_counts(bins, child, child_rows)
    yield len(row_indices) if node.group == 0 else 0
