"""Enumerate the sets of findings whose change may reach a goal, and prune all others by bounds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Bitsets, Indices
from argxai.families.tabular.engines.trees.bounds import MarginBounds
from argxai.models.base import Floats


class ChangeSets(NamedTuple):
    """Sets of searched findings, with the leaves that are reachable when exactly those findings change."""

    members: Indices  # ascending in each row, shape (set_count, change_count)
    leaves: Bitsets  # shape (set_count, word_count)


class _Prefixes(NamedTuple):
    members: Indices  # shape (prefix_count, member_count)
    last_members: Indices
    leaves: Bitsets  # reachable if the findings before the last member are unchanged, unless they are members
    sums: Floats  # the bounds if only the members change, shape (prefix_count, completion_count, term_count)
    gains: Floats  # bounds on what each later finding adds to `sums`, shape (prefix_count, finding_count, ...)


class ChangeSetEnumerator:
    """A depth-first search over sets of findings in lexicographic order, in batches.

    A leaf that a prefix cannot reach is attributed to the last finding that must change to reach it. The gains of the
    remaining findings then add up to an upper bound for every extension of the prefix.
    """

    def __init__(
        self, bounds: MarginBounds, fixed_leaves: Bitsets, unchanged_leaves: Bitsets, changed_leaves: Bitsets
    ) -> None:
        """Tabulate the intersections of `unchanged_leaves` over ranges of findings.

        Args:
            bounds: Evaluates sets of leaves, and holds the budget.
            fixed_leaves: The leaves that the findings that cannot change reach, shape (word_count,).
            unchanged_leaves: The leaves that each searched finding reaches now, shape (finding_count, word_count).
            changed_leaves: The leaves that it reaches by any change, shaped as `unchanged_leaves`.
        """
        self._bounds, self._unchanged_leaves, self._changed_leaves = bounds, unchanged_leaves, changed_leaves
        self._finding_count = count = len(unchanged_leaves)
        self._reachable_leaves = fixed_leaves & np.bitwise_and.reduce(unchanged_leaves | changed_leaves)
        all_leaves = np.full((1, bounds.word_count), ~np.uint64(0))
        # A sparse table: row 1 + level * count + i intersects the 2**level findings from i, and row 0 is for none.
        levels = [unchanged_leaves]
        for level in range(count.bit_length() - 1):
            levels.append(levels[-1] & np.roll(levels[-1], -(2**level), axis=0))
        self._range_table = np.concatenate([all_leaves, *levels])
        self._suffixes = self._intersect_ranges(np.arange(count + 1), np.full(count + 1, count))
        self._last_changed_leaves = changed_leaves & ~unchanged_leaves & self._suffixes[1:]

    def is_goal_excluded(self) -> bool:
        """Return whether the bound excludes the goal even if all findings change."""
        return bool(self._bounds.compute_margins(self._bounds.compute_sums(self._reachable_leaves[None]))[0] <= 0)

    def enumerate_sets(self, change_count: int) -> Iterator[ChangeSets]:
        """Yield batches of the sets whose bound does not exclude the goal.

        Args:
            change_count: The size of the sets, at least 2.
        """
        within_count = np.tile(self._reachable_leaves, (change_count + 1, 1))  # row i: leaves within i changes
        for unchanged_leaves in self._unchanged_leaves:
            within_count[1:] = (within_count[1:] & unchanged_leaves) | within_count[:-1]
            within_count[0] &= unchanged_leaves
        self._bounds.consume_budget(within_count.size * self._finding_count)
        sums = self._bounds.compute_sums(within_count[:1])
        root = _Prefixes(np.empty((1, 0), dtype=np.intp), np.array([-1]), within_count[-1:], sums, np.empty(0))
        yield from self._extend_prefixes(root, change_count)

    def _extend_prefixes(self, prefixes: _Prefixes, remaining_count: int) -> Iterator[ChangeSets]:
        bounds = self._bounds
        is_later = np.arange(self._finding_count) > prefixes.last_members[:, None]
        gains = self._compute_gains(prefixes, *np.nonzero(is_later)) if remaining_count > 1 else prefixes.gains
        later_gains = np.zeros_like(gains)  # the largest sum of `remaining_count - 1` gains after each finding
        for _ in range(remaining_count - 1):
            later_gains[:, :-1] = np.maximum.accumulate((gains + later_gains)[:, :0:-1], axis=1)[:, ::-1]
        is_later[:, self._finding_count - remaining_count + 1 :] = False
        parents, findings = np.nonzero(is_later)
        bounds.consume_budget(8 * gains.size)
        margins = bounds.compute_margins(prefixes.sums[parents] + (gains + later_gains)[parents, findings])
        parents, findings = parents[margins > 0], findings[margins > 0]
        for start in range(0, len(parents), bounds.batch_size):
            batch_parents, new_members = (
                parents[start : start + bounds.batch_size],
                findings[start : start + bounds.batch_size],
            )
            members = np.column_stack([prefixes.members[batch_parents], new_members])
            leaves = self._intersect_ranges(prefixes.last_members[batch_parents] + 1, new_members)
            leaves &= prefixes.leaves[batch_parents]
            closed_leaves = leaves & self._suffixes[new_members + 1]
            if remaining_count == 1:  # smaller sets are excluded already, so every member must leave its bin
                for member in members.T:
                    closed_leaves &= self._changed_leaves[member]
            sums = bounds.compute_sums(closed_leaves)
            retained_indices = np.flatnonzero(
                bounds.compute_margins(sums + later_gains[batch_parents, new_members]) > 0
            )
            if len(retained_indices) and remaining_count == 1:
                yield ChangeSets(members[retained_indices], closed_leaves[retained_indices])
            elif len(retained_indices):
                extended_prefixes = _Prefixes(
                    members[retained_indices],
                    new_members[retained_indices],
                    leaves[retained_indices],
                    sums[retained_indices],
                    gains[batch_parents[retained_indices]],
                )
                yield from self._extend_prefixes(extended_prefixes, remaining_count - 1)

    def _compute_gains(self, prefixes: _Prefixes, parents: Indices, findings: Indices) -> Floats:
        bounds = self._bounds
        gains = np.zeros((len(prefixes.leaves), self._finding_count, *bounds.sum_shape))
        current_values = bounds.find_best_values(prefixes.leaves & self._suffixes[prefixes.last_members + 1])
        for start in range(0, len(parents), bounds.batch_size):
            batch_parents, new_members = (
                parents[start : start + bounds.batch_size],
                findings[start : start + bounds.batch_size],
            )
            new_values = bounds.find_best_values(
                prefixes.leaves[batch_parents] & self._last_changed_leaves[new_members]
            )
            for term_index, (new_tree_values, current_tree_values) in enumerate(
                zip(new_values, current_values, strict=True)
            ):
                gains[batch_parents, new_members, :, term_index] = np.maximum(
                    new_tree_values, current_tree_values[batch_parents]
                ).sum(axis=2)
        gains[parents, findings] -= prefixes.sums[parents]
        return gains

    def _intersect_ranges(self, starts: Indices, ends: Indices) -> Bitsets:
        """Return the leaves that are reachable when the findings from `starts` up to `ends` are unchanged."""
        levels = np.maximum(np.frexp(ends - starts)[1] - 1, 0)
        rows = (1 + levels * self._finding_count + np.array([starts, ends - 2**levels])) * (ends > starts)
        leaves: Bitsets = self._range_table[rows[0]]
        leaves &= self._range_table[rows[1]]
        return leaves
