"""Propagate intervals of bins from the roots, to find which bins lead to each node."""

from typing import NamedTuple

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Indices
from argxai.families.tabular.engines.trees.binned_trees import BinnedTrees


class NodeIntervals(NamedTuple):
    """Intervals of one finding's bins that pass every split on that finding above a node."""

    nodes: Indices
    starts: Indices
    ends: Indices  # exclusive


class Reachability(NamedTuple):
    """The nodes that some row can reach, and the bins that it must have."""

    leaves: Indices
    leaf_intervals: NodeIntervals  # for each finding that a leaf's path tests
    child_intervals: NodeIntervals  # for the finding that a node's parent tests


def compute_reachability(trees: BinnedTrees) -> Reachability:
    """Return the reachable leaves and the intervals, from one pass over the levels of all trees.

    Args:
        trees: The ensemble.
    """
    offsets, bin_columns = trees.bins.offsets, trees.bins.column_indices
    level_nodes, leaves, leaf_intervals, child_intervals = trees.roots, [], [], []
    nodes = starts = ends = trees.roots[:0]
    while len(level_nodes):
        is_leaf = trees.is_leaf[nodes]
        leaves.append(level_nodes[trees.is_leaf[level_nodes]])
        leaf_intervals.append((nodes[is_leaf], starts[is_leaf], ends[is_leaf]))
        nodes, starts, ends = nodes[~is_leaf], starts[~is_leaf], ends[~is_leaf]
        is_tested = bin_columns[starts] == trees.column_indices[nodes]
        first_tests = np.setdiff1d(level_nodes[~trees.is_leaf[level_nodes]], nodes[is_tested])
        tested_nodes, tested_starts, tested_ends = trees.split_intervals(
            np.concatenate([nodes[is_tested], first_tests]),
            np.concatenate([starts[is_tested], offsets[trees.column_indices[first_tests]]]),
            np.concatenate([ends[is_tested], offsets[trees.column_indices[first_tests] + 1]]),
        )
        child_intervals.append((tested_nodes, tested_starts, tested_ends))
        level_nodes = np.unique(tested_nodes)
        # The intervals of the other findings pass unchanged to each reachable child.
        children = trees.children[nodes[~is_tested]].ravel()
        is_reachable = np.isin(children, level_nodes, kind="table")
        inherited_indices = np.flatnonzero(~is_tested).repeat(2)[is_reachable]
        nodes = np.concatenate([tested_nodes, children[is_reachable]])
        starts, ends = (
            np.concatenate([tested_starts, starts[inherited_indices]]),
            np.concatenate([tested_ends, ends[inherited_indices]]),
        )
    return Reachability(
        np.concatenate(leaves),
        NodeIntervals(*map(np.concatenate, zip(*leaf_intervals, strict=True))),
        NodeIntervals(*map(np.concatenate, zip(*child_intervals, strict=True))),
    )
