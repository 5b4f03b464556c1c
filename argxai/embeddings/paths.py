"""Convert a fitted tree to feature conditions and root-to-leaf paths."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from argxai.embeddings.bins import FeatureBins
from argxai.embeddings.tree import FittedTreeNode, compute_critical_count
from argxai.schema.embeddings import Node, TreeCondition
from argxai.schema.spec import Finding

_MIN_PRECISION = 2 / 3


class DecisionPath(NamedTuple):
    """A leaf with the conditions that lead to it, and its statistics."""

    leaf: Node
    conditions: list[TreeCondition]
    coverage: float  # the fraction of the predicted group's rows that reach the leaf
    precision: float  # the predicted group's fraction of the leaf, with both groups weighted equally
    is_significant: bool  # meets the minimum precision and exceeds the hypergeometric critical count


def describe_tree(
    tree_node: FittedTreeNode,
    bins: FeatureBins,
    columns: Sequence[Finding],
    verbalize_condition: Callable[[TreeCondition | None], str],
    condition: TreeCondition | None = None,
) -> Node:
    """Return a fitted subtree as response nodes, with conditions and their text.

    Args:
        tree_node: The root of the subtree.
        bins: The bins on which the tree was fitted.
        columns: The features, in the order of `bins`.
        verbalize_condition: Returns the text of a condition, or of the root for None.
        condition: The condition that leads to `tree_node`; None for the root.
    """
    child_conditions = (
        _build_split_conditions(tree_node.split, bins, columns[bins.feature_indices[tree_node.split]])
        if tree_node.children
        else ()
    )
    return Node(
        condition=condition,
        text=verbalize_condition(condition),
        a=tree_node.counts[0],
        b=tree_node.counts[1],
        group="b" if tree_node.group else "a",
        children=[
            describe_tree(child, bins, columns, verbalize_condition, child_condition)
            for child, child_condition in zip(tree_node.children, child_conditions, strict=True)
        ],
    )


def find_paths(root: Node) -> list[DecisionPath]:
    """Return the root-to-leaf paths, group A's first, and within a group in descending order of coverage.

    Args:
        root: The root of a tree from `describe_tree`.
    """
    paths = []
    for leaf, conditions in _iter_leaves(root, []):
        slice_step = 1 if leaf.group == "a" else -1
        (group_count, opposite_count), (group_size, opposite_size) = (
            (leaf.a, leaf.b)[::slice_step],
            (root.a, root.b)[::slice_step],
        )
        precision = group_count / group_size / (group_count / group_size + opposite_count / opposite_size)
        is_significant = precision >= _MIN_PRECISION and group_count > compute_critical_count(
            group_count + opposite_count, group_size, opposite_size
        )
        paths.append(
            DecisionPath(
                leaf, _remove_redundant_conditions(conditions), group_count / group_size, precision, is_significant
            )
        )
    return sorted((path for path in paths if path.conditions), key=lambda path: (path.leaf.group, -path.coverage))


def _build_split_conditions(split_bin: int, bins: FeatureBins, column: Finding) -> tuple[TreeCondition, TreeCondition]:
    feature_id, state_index = column.id, split_bin - bins.first_bins[split_bin]
    if split_bin == bins.unknown_bins[split_bin]:
        return TreeCondition(feature=feature_id, test="unknown"), TreeCondition(feature=feature_id, test="known")
    if not column.states:
        threshold = float(bins.upper_edges[split_bin])
        return TreeCondition(feature=feature_id, test="<=", value=threshold), TreeCondition(
            feature=feature_id, test=">", value=threshold
        )
    equality_condition = TreeCondition(feature=feature_id, test="=", value=column.states[state_index])
    if len(column.states) == 2:
        return equality_condition, TreeCondition(feature=feature_id, test="=", value=column.states[1 - state_index])
    return equality_condition, TreeCondition(feature=feature_id, test="!=", value=equality_condition.value)


def _iter_leaves(node: Node, ancestor_conditions: list[TreeCondition]) -> Iterator[tuple[Node, list[TreeCondition]]]:
    conditions = [*ancestor_conditions, node.condition] if node.condition else ancestor_conditions
    if not node.children:
        yield node, conditions
    for child in node.children:
        yield from _iter_leaves(child, conditions)


def _remove_redundant_conditions(conditions: list[TreeCondition]) -> list[TreeCondition]:
    """Return the conditions without those that a later one implies, as `> 70` implies `> 50`."""

    def is_implication(later_condition: TreeCondition, earlier_condition: TreeCondition) -> bool:
        is_narrower = (
            later_condition.test == earlier_condition.test != "!="
            or later_condition.test == "="
            or earlier_condition.test == "known"
        )
        return later_condition.feature == earlier_condition.feature and is_narrower

    return [
        condition
        for index, condition in enumerate(conditions)
        if not any(is_implication(later_condition, condition) for later_condition in conditions[index + 1 :])
    ]
