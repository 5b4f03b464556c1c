"""Merge small trees, which shortens the bitsets of a counterfactual search and tightens its bounds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from argxai.families.tabular.engines.trees.ensemble import DecisionTree


def merge_small_trees(trees: Sequence[DecisionTree], max_leaf_count: int) -> list[DecisionTree]:
    """Return trees with the same sum for each score. Trees that test the same inputs are merged first.

    Args:
        trees: The trees of an ensemble.
        max_leaf_count: The maximum number of leaves of a merged tree.
    """

    def get_sort_key(tree: DecisionTree) -> tuple[int, int, list[int], float]:
        tested_inputs = tree.input_indices[tree.left_children >= 0].tolist()
        return tree.score_index, len(tree.values), sorted(tested_inputs), tree.thresholds[0]

    merged_trees: list[DecisionTree] = []
    for tree in sorted(trees, key=get_sort_key):
        if (
            merged_trees
            and merged_trees[-1].score_index == tree.score_index
            and _count_leaves(merged_trees[-1]) * _count_leaves(tree) <= max_leaf_count
        ):
            tree = _compose_trees(merged_trees.pop(), tree)
        merged_trees.append(tree)
    return merged_trees


def _count_leaves(tree: DecisionTree) -> int:
    return int(np.count_nonzero(tree.left_children < 0))


def _compose_trees(upper_tree: DecisionTree, lower_tree: DecisionTree) -> DecisionTree:
    """Return the sum of two trees: `upper_tree`, with each leaf replaced by a copy of `lower_tree`."""
    leaves, upper_size, lower_size = (
        np.flatnonzero(upper_tree.left_children < 0),
        len(upper_tree.values),
        len(lower_tree.values),
    )
    # A copy's root takes the index of the leaf, and its other nodes are appended.
    copies = upper_size - 1 + np.arange(len(leaves))[:, None] * (lower_size - 1) + np.arange(lower_size)
    copies[:, 0] = leaves

    def combine_field(upper_values: Any, lower_values: Any) -> Any:
        values = np.resize(upper_values, upper_size + len(leaves) * (lower_size - 1))
        values[copies] = lower_values
        return values

    copied_categories = {
        copy: categories for node, categories in lower_tree.left_categories.items() for copy in copies[:, node].tolist()
    }
    return DecisionTree(
        upper_tree.score_index,
        combine_field(
            upper_tree.left_children, np.where(lower_tree.left_children < 0, -1, copies[:, lower_tree.left_children])
        ),
        combine_field(upper_tree.right_children, copies[:, lower_tree.right_children]),
        combine_field(upper_tree.input_indices, lower_tree.input_indices),
        combine_field(upper_tree.thresholds, lower_tree.thresholds),
        combine_field(upper_tree.missing_goes_left, lower_tree.missing_goes_left),
        combine_field(upper_tree.values, upper_tree.values[leaves, None] + lower_tree.values),
        {**upper_tree.left_categories, **copied_categories},
        None
        if upper_tree.zero_is_missing is None
        else combine_field(upper_tree.zero_is_missing, lower_tree.zero_is_missing),
    )
