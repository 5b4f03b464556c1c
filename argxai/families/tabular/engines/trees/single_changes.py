"""The scores of an ensemble for every change of one finding, from one descent of its trees."""

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Indices, expand_ranges
from argxai.families.tabular.engines.trees.binned_trees import BinnedTrees
from argxai.families.tabular.engines.trees.reachability import NodeIntervals
from argxai.models.base import Floats


class SingleChangeEvaluator:
    """Finds the leaves that a row reaches by changing one finding, and adds their values in a difference array."""

    def __init__(self, trees: BinnedTrees, child_intervals: NodeIntervals) -> None:
        """Index the intervals by node.

        Args:
            trees: The ensemble.
            child_intervals: The bins that lead to each node, of the finding that its parent tests.
        """
        self._trees = trees
        order = np.argsort(child_intervals.nodes, kind="stable")
        self._starts, self._ends = child_intervals.starts[order], child_intervals.ends[order]
        self._interval_counts = np.bincount(child_intervals.nodes, minlength=len(trees.values))
        self._first_intervals = self._interval_counts.cumsum() - self._interval_counts
        self._siblings = np.zeros(len(trees.values), dtype=np.intp)
        self._siblings[trees.children[~trees.is_leaf]] = trees.children[~trees.is_leaf, ::-1]

    def compute_scores(self, row_bins: Indices) -> Floats:
        """Return the scores with one finding moved to each of its bins, shape (row_count, bin_count, score_count).

        Args:
            row_bins: The bin of each finding, shape (row_count, column_count).
        """
        trees = self._trees
        row_count, score_count, stride = len(row_bins), len(trees.base_scores), int(trees.bins.offsets[-1]) + 1
        paths = np.array(trees.trace_paths(row_bins))
        path_indices, leaves, deciding_nodes = self._find_alternative_leaves(row_bins, paths.reshape(len(paths), -1))
        changes = trees.values.take(leaves) - trees.values.take(paths[-1]).take(path_indices)
        bases = ((np.arange(row_count)[:, None] * score_count + trees.tree_scores) * stride).take(path_indices)
        sources, intervals = expand_ranges(
            self._first_intervals.take(deciding_nodes), self._interval_counts.take(deciding_nodes)
        )
        changes, bases, size = changes.take(sources), bases.take(sources), row_count * score_count * stride
        differences = np.bincount(bases + self._starts.take(intervals), changes, size)
        differences -= np.bincount(bases + self._ends.take(intervals), changes, size)
        score_changes = differences.reshape(row_count, score_count, stride)[:, :, :-1].cumsum(axis=2)
        scores: Floats = score_changes.transpose(0, 2, 1) + trees.sum_leaves(paths[-1])[:, None]
        return scores

    def _find_alternative_leaves(self, row_bins: Indices, paths: Indices) -> tuple[Indices, Indices, Indices]:
        """Return each alternative's path, its leaf, and the last node on its way that the changed finding selects.

        An alternative leaves a path at one split. It then forks at each split on the same finding, and follows the row
        at all others. `paths` has shape (depth_count, row_count * tree_count).
        """
        trees, path_count = self._trees, paths.shape[1]
        row_offsets = (np.arange(len(row_bins)) * row_bins.shape[1]).repeat(len(trees.roots))
        positions = np.flatnonzero(paths[:-1] != paths[1:])
        nodes = self._siblings.take(paths[1:].take(positions))
        # One column per alternative: its path, current node, deciding node and changed finding.
        states = np.array([positions % path_count, nodes, nodes, trees.column_indices.take(paths.take(positions))])
        finished_states = []
        while True:
            is_leaf = trees.is_leaf.take(states[1])
            finished_states.append(states[:3].take(is_leaf.nonzero()[0], axis=1))
            states = states.take((~is_leaf).nonzero()[0], axis=1)
            if not states.size:
                path_indices, leaves, deciding_nodes = np.concatenate(finished_states, axis=1)
                return path_indices, leaves, deciding_nodes
            columns = trees.column_indices.take(states[1])
            states[1] = trees.select_children(states[1], row_bins.take(row_offsets.take(states[0]) + columns))
            if len(forks := (columns == states[3]).nonzero()[0]):
                forked_states = states.take(forks, axis=1)
                states[2, forks] = forked_states[1]
                forked_states[1:3] = self._siblings.take(forked_states[1])
                states = np.concatenate([states, forked_states], axis=1)
