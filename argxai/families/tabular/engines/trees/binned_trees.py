"""Evaluate an ensemble on the bins of its findings."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.engines.trees.arrays import Bools, Indices, expand_ranges
from argxai.families.tabular.engines.trees.bins import FindingBins
from argxai.families.tabular.engines.trees.ensemble import TreeEnsemble
from argxai.models.base import Floats

_MAX_BATCH_PATHS = 65_536  # rows times trees


class BinnedTrees:
    """All nodes of an ensemble in flat arrays, with each split expressed on the bins of one finding.

    Attributes:
        bins: The bins of the findings.
        base_scores: Shape (score_count,).
        roots: The root of each tree, ordered by score, shape (tree_count,).
        tree_scores: The score that each tree adds to, shape (tree_count,).
        children: The left and right child, shape (node_count, 2). A leaf is its own child.
        is_leaf: Shape (node_count,).
        column_indices: The finding that each split tests, shape (node_count,).
        values: The leaf values, shape (node_count,).
    """

    def __init__(self, ensemble: TreeEnsemble, bins: FindingBins, inputs: Floats, source_indices: Indices) -> None:
        """Flatten the trees, and tabulate their splits.

        Args:
            ensemble: The imported ensemble.
            bins: The bins of the findings.
            inputs: The ensemble's input matrix for `bins.build_representative_rows()`.
            source_indices: The finding that each input depends on, shape (input_count,).
        """
        trees = sorted(ensemble.trees, key=lambda tree: tree.score_index)
        node_counts = [len(tree.values) for tree in trees]
        self.bins, self.base_scores = bins, ensemble.base_scores
        self.roots: Indices = np.cumsum([0, *node_counts[:-1]])
        self.tree_scores: Indices = np.array([tree.score_index for tree in trees])
        self.values: Floats = np.concatenate([tree.values for tree in trees])
        children = np.concatenate([np.column_stack([tree.left_children, tree.right_children]) for tree in trees])
        self.is_leaf: Bools = children[:, 0] < 0
        self.children: Indices = np.where(
            self.is_leaf[:, None], np.arange(len(children))[:, None], children + self.roots.repeat(node_counts)[:, None]
        )
        input_indices = np.where(self.is_leaf, 0, np.concatenate([tree.input_indices for tree in trees]))
        self.column_indices: Indices = source_indices[input_indices]
        self._last_paths: tuple[bytes, list[Indices]] = (b"", [])
        self._sum_type = np.float32 if ensemble.sums_in_float32 else np.float64
        self._score_bounds = self.tree_scores.searchsorted(np.arange(len(self.base_scores) + 1)).tolist()
        self._thresholds = np.concatenate([tree.thresholds for tree in trees])

        # Splits that differ only in their threshold form a group, which shares a table of one value per bin.
        category_ids: dict[tuple[int, ...] | None, int] = defaultdict(lambda: len(category_ids), {None: 0})
        group_keys = np.zeros((len(children), 4), dtype=np.intp)
        group_keys[:, 0], group_keys[:, 1] = input_indices, np.concatenate([tree.missing_goes_left for tree in trees])
        for root, tree in zip(self.roots.tolist(), trees, strict=True):
            if tree.zero_is_missing is not None:
                group_keys[root : root + len(tree.values), 2] = tree.zero_is_missing
            for node, categories in tree.left_categories.items():
                group_keys[root + node, 3], self._thresholds[root + node] = category_ids[tuple(categories)], 0.5
        self._tabulate_splits(group_keys, list(category_ids), inputs)

    def compute_scores(self, row_bins: Indices) -> Floats:
        """Return the scores of rows, shape (row_count, score_count).

        Args:
            row_bins: The bin of each finding, shape (row_count, column_count).
        """
        scores = np.empty((len(row_bins), len(self.base_scores)))
        batch_size = max(_MAX_BATCH_PATHS // len(self.roots), 1)
        for start in range(0, len(row_bins), batch_size):
            leaves = self.trace_paths(row_bins[start : start + batch_size])[-1]
            scores[start : start + batch_size] = self.sum_leaves(leaves)
        return scores

    def split_intervals(self, nodes: Indices, starts: Indices, ends: Indices) -> tuple[Indices, Indices, Indices]:
        """Divide intervals of bins between the children of splits.

        Args:
            nodes: The splits, shape (interval_count,).
            starts: The first bin of each interval, which belongs to the finding that its split tests.
            ends: The exclusive end of each interval.

        Returns:
            For each non-empty part: its child node, its first bin and its exclusive end.
        """
        parents, segments = expand_ranges(self._first_segments[nodes], self._segment_counts[nodes])
        starts = np.maximum(starts[parents], self._segment_starts[segments])
        ends = np.minimum(ends[parents], self._segment_ends[segments])
        non_empty = np.flatnonzero(starts < ends)
        return self._segment_children[segments[non_empty]], starts[non_empty], ends[non_empty]

    def select_children(self, nodes: Indices, node_bins: Indices) -> Indices:
        """Return the child that each node selects, shaped as `nodes`.

        Args:
            nodes: Splits or leaves, of any shape.
            node_bins: The bin of the finding that each node tests.
        """
        goes_right = self._tables.take(self._table_offsets.take(nodes) + node_bins) > self._thresholds.take(nodes)
        children: Indices = self.children.take(2 * nodes + goes_right)
        return children

    def trace_paths(self, row_bins: Indices) -> list[Indices]:
        """Return the nodes at each depth, shape (row_count, tree_count). A shorter path repeats its leaf.

        Args:
            row_bins: The bin of each finding, shape (row_count, column_count).
        """
        key, paths = self._last_paths
        if key == row_bins.tobytes():
            return paths
        row_offsets = np.arange(len(row_bins))[:, None] * row_bins.shape[1]
        paths = [self.roots[None].repeat(len(row_bins), axis=0)]
        while not self.is_leaf.take(nodes := paths[-1]).all():
            paths.append(self.select_children(nodes, row_bins.take(row_offsets + self.column_indices.take(nodes))))
        self._last_paths = (row_bins.tobytes(), paths)  # an explanation traces its case several times
        return paths

    def sum_leaves(self, leaves: Indices) -> Floats:
        """Return the scores, summed in the library's own order and precision, shape (row_count, score_count).

        Args:
            leaves: The leaf that each row reaches in each tree, shape (row_count, tree_count).
        """
        values: NDArray[Any] = self.values[leaves].astype(self._sum_type)
        scores = np.empty((len(leaves), len(self.base_scores)))
        for score_index, base_score in enumerate(self.base_scores):
            score_values = values[:, self._score_bounds[score_index] : self._score_bounds[score_index + 1]]
            score_values[:, 0] += self._sum_type(base_score)
            scores[:, score_index] = score_values.cumsum(axis=1)[:, -1]  # unlike `sum`, it adds sequentially
        return scores

    def _tabulate_splits(
        self, group_keys: Indices, category_sets: Sequence[tuple[int, ...] | None], inputs: Floats
    ) -> None:
        """Store each group's table, and each split's segments: the maximal intervals of bins that go to one child."""
        offsets, bin_count = self.bins.offsets, int(self.bins.offsets[-1])
        splits = np.flatnonzero(~self.is_leaf)
        splits = splits[np.lexsort((self._thresholds[splits], *group_keys[splits].T))]
        group_starts = np.flatnonzero(np.diff(group_keys[splits], axis=0, prepend=-1).any(axis=1))
        tables, table_size = [np.zeros(bin_count)], bin_count  # leaves read the first table
        self._table_offsets = np.zeros(len(self.values), dtype=np.intp)
        segment_keys = [splits * bin_count + offsets[self.column_indices[splits]]]
        for nodes in np.split(splits, group_starts)[1:]:
            input_index, missing_goes_left, zero_is_missing, category_id = group_keys[nodes[0]].tolist()
            first_bin, end_bin = offsets[self.column_indices[nodes[0]] :][:2].tolist()
            table = inputs[: end_bin - first_bin, input_index]
            missing_mask = np.isnan(table) | ((table == 0) & bool(zero_is_missing))
            if (categories := category_sets[category_id]) is not None:
                table = np.isin(np.trunc(table), categories, invert=True).astype(np.float64)
            # A threshold of infinity separates missing values from all others.
            self._thresholds[nodes] = thresholds = np.minimum(self._thresholds[nodes], np.finfo(np.float64).max)
            tables.append(np.where(missing_mask, -np.inf if missing_goes_left else np.inf, table))
            self._table_offsets[nodes] = table_size - first_bin
            table_size += len(table)
            ranks = thresholds.searchsorted(tables[-1])
            steps, positions = expand_ranges(np.minimum(ranks[:-1], ranks[1:]), np.abs(np.diff(ranks)))
            segment_keys.append(nodes[positions] * bin_count + first_bin + steps + 1)
        self._tables = np.concatenate(tables)
        segment_nodes, self._segment_starts = np.divmod(np.sort(np.concatenate(segment_keys)), bin_count)
        self._segment_counts = np.bincount(segment_nodes, minlength=len(self.values))
        self._first_segments = self._segment_counts.cumsum() - self._segment_counts
        self._segment_children = self.select_children(segment_nodes, self._segment_starts)
        self._segment_ends = np.roll(self._segment_starts, -1)
        last_segments = self._first_segments[splits] + self._segment_counts[splits] - 1
        self._segment_ends[last_segments] = offsets[self.column_indices[splits] + 1]
