"""A branch-and-bound search for the counterfactual with the fewest changes, and then the smallest distance."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Indices
from argxai.families.tabular.engines.trees.bounds import BudgetExhaustedError, MarginBounds
from argxai.families.tabular.engines.trees.candidates import DISTANCE_DECIMAL_PLACES, BinChanges
from argxai.families.tabular.engines.trees.change_sets import ChangeSetEnumerator, ChangeSets
from argxai.families.tabular.engines.trees.domains import BRANCHING_FACTOR, ChangeDomains
from argxai.models.base import Floats

_MAX_PENDING_WORDS = 4_000_000  # of change sets that are searched together
_MIN_EXPANDED_BOXES = 24
_MAX_VERIFIED_ROWS = 8  # in one call


class _Boxes(NamedTuple):
    """Products of one domain for each member of a change set."""

    set_indices: Indices
    domains: Indices  # shape (box_count, change_count)
    distances: Floats  # lower bounds
    margins: Floats  # upper bounds

    def select(self, indices: Indices) -> _Boxes:
        return _Boxes(self.set_indices[indices], self.domains[indices], self.distances[indices], self.margins[indices])


class MultipleChangeSearch:
    """The search for a case that no single change brings to the goal. Among equal distances, the larger margin wins."""

    def __init__(
        self,
        bounds: MarginBounds,
        changes: BinChanges,
        column_indices: Indices,
        row: Floats,
        completion_bins: Indices,
        evaluate_rows: Callable[[Floats], Floats],
    ) -> None:
        """Prepare the domains and the enumeration of change sets.

        Args:
            bounds: Evaluates sets of leaves, and holds the budget.
            changes: The allowed changes.
            column_indices: The findings that have a change, with the most promising first.
            row: The case, shape (column_count,), with NaN for unknown findings.
            completion_bins: The bins of the rows whose mean is the prediction, shape (completion_count, column_count).
            evaluate_rows: Maps changed copies of `row` to their exact margins, which are negative for a forbidden row.
        """
        self._bounds, self._changes, self._row, self._evaluate_rows = bounds, changes, row, evaluate_rows
        self._finding_count, row_bins = len(column_indices), completion_bins[0]
        self._domains = ChangeDomains(bounds, changes, column_indices, row_bins)
        is_fixed = np.ptp(completion_bins, axis=0) == 0
        is_fixed[column_indices] = False
        fixed_leaves = bounds.select_common_leaves(np.flatnonzero(is_fixed), row_bins[None])[0]
        self._enumerator = ChangeSetEnumerator(
            bounds, fixed_leaves, self._domains.unchanged_leaves, self._domains.leaves[: len(column_indices)]
        )
        self.min_change_count = 2  # a proved lower bound
        self._best_row: Floats | None = None
        self._best_distance, self._best_margin = np.inf, 0.0

    def find_counterfactual(self) -> tuple[Floats | None, bool]:
        """Return the best valid row that was found, or None, and whether the search ended within the budget."""
        try:
            max_change_count = 0 if self._enumerator.is_goal_excluded() else self._finding_count
            while self._best_row is None and self.min_change_count <= max_change_count:
                for change_sets in self._collect_change_sets(self.min_change_count):
                    self._search_boxes(change_sets)
                self.min_change_count += self._best_row is None
        except BudgetExhaustedError:
            return self._best_row, False
        return self._best_row, True

    def _collect_change_sets(self, change_count: int) -> Iterator[ChangeSets]:
        pending: list[ChangeSets] = []
        for batch in self._enumerator.enumerate_sets(change_count):
            pending.append(batch)
            if sum(change_sets.leaves.size for change_sets in pending) > _MAX_PENDING_WORDS:
                yield ChangeSets(*map(np.concatenate, zip(*pending, strict=True)))
                pending = []
        if pending:
            yield ChangeSets(*map(np.concatenate, zip(*pending, strict=True)))

    def _search_boxes(self, change_sets: ChangeSets) -> None:
        """Subdivide the nearest boxes until none can improve on the best row."""
        set_count, max_expanded_count = len(change_sets.members), self._bounds.batch_size // BRANCHING_FACTOR
        boxes = self._create_boxes(np.arange(set_count), change_sets.members, np.ones(set_count))
        while len(boxes.distances):
            self._bounds.consume_budget(16 * len(boxes.distances))
            expanded_count = min(max(len(boxes.distances) // 4, _MIN_EXPANDED_BOXES), max_expanded_count)
            order = np.argsort(boxes.distances - 1e-10 * boxes.margins, kind="stable")
            nearest_boxes, boxes = boxes.select(order[:expanded_count]), boxes.select(order[expanded_count:])
            is_point = self._domains.sizes[nearest_boxes.domains].max(axis=1) == 1
            if is_point.any():
                self._verify_points(nearest_boxes.select(np.flatnonzero(is_point)))
                boxes = self._discard_dominated(boxes)
                nearest_boxes = self._discard_dominated(nearest_boxes.select(np.flatnonzero(~is_point)))
            if len(nearest_boxes.distances):
                children = self._discard_dominated(self._subdivide_boxes(nearest_boxes, change_sets))
                boxes = _Boxes(*map(np.concatenate, zip(boxes, children, strict=True)))

    def _subdivide_boxes(self, boxes: _Boxes, change_sets: ChangeSets) -> _Boxes:
        """Return the parts of each box along its largest domain."""
        domains = self._domains
        axes = domains.sizes[boxes.domains].argmax(axis=1)
        parts = domains.subdivide_domains(boxes.domains[np.arange(len(axes)), axes])
        leaves = change_sets.leaves[boxes.set_indices]
        for axis_domains in boxes.domains.T:
            leaves &= domains.leaves[axis_domains]
        parents, part_indices = np.nonzero(parts >= 0)
        child_domains, parts = boxes.domains[parents], parts[parents, part_indices]
        child_domains[np.arange(len(parents)), axes[parents]] = parts
        leaves = leaves[parents]
        leaves &= domains.leaves[parts]
        margins = self._bounds.compute_margins(self._bounds.compute_sums(leaves))
        return self._create_boxes(boxes.set_indices[parents], child_domains, margins)

    def _create_boxes(self, set_indices: Indices, domains: Indices, margins: Floats) -> _Boxes:
        distances = self._domains.distances[domains].sum(axis=1).round(DISTANCE_DECIMAL_PLACES)
        return _Boxes(set_indices, domains, distances, margins)

    def _discard_dominated(self, boxes: _Boxes) -> _Boxes:
        min_margins = np.where(boxes.distances == self._best_distance, self._best_margin, 0)
        return boxes.select(np.flatnonzero((boxes.distances <= self._best_distance) & (boxes.margins > min_margins)))

    def _verify_points(self, points: _Boxes) -> None:
        """Evaluate boxes of a single row exactly, nearest first, and store the best valid one."""
        while len((points := self._discard_dominated(points)).distances):
            change_indices = self._domains.starts[points.domains[:_MAX_VERIFIED_ROWS]]
            rows = np.tile(self._row, (len(change_indices), 1))
            np.put_along_axis(
                rows, self._changes.column_indices[change_indices], self._changes.values[change_indices], axis=1
            )
            for row, distance, margin in zip(rows, points.distances, self._evaluate_rows(rows), strict=False):
                if margin > 0 and (distance, -margin) < (self._best_distance, -self._best_margin):
                    self._best_row, self._best_distance, self._best_margin = row, distance, margin
            self._bounds.consume_budget(16 * len(rows) * self._bounds.word_count * self._bounds.sum_shape[0])
            points = points.select(np.arange(len(rows), len(points.distances)))
