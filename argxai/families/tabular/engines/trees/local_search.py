"""Searches that change one finding at a time: the best single change, and a greedy counterfactual without proof."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from argxai.families.tabular.engines.base import CounterfactualProblem
from argxai.families.tabular.engines.trees.arrays import Indices
from argxai.families.tabular.engines.trees.bounds import ClassGoal
from argxai.families.tabular.engines.trees.candidates import DISTANCE_DECIMAL_PLACES, BinChanges
from argxai.models.base import Floats

_MAX_CHECKED_ROWS = 256  # in one call of `is_allowed`
_MAX_GREEDY_STEPS = 32  # in each of the two phases


@dataclass(frozen=True)
class LocalSearch:
    """The searches for one case and goal.

    Attributes:
        problem: The case and the constraints.
        goal: The goal.
        changes: The allowed changes of the case.
        row_bins: The bins of the case, shape (column_count,).
        predict_single_changes: Maps a changed copy of the case to the probabilities with one more finding moved to
            each bin, shape (bin_count, class_count).
    """

    problem: CounterfactualProblem
    goal: ClassGoal
    changes: BinChanges
    row_bins: Indices
    predict_single_changes: Callable[[Floats], Floats]

    def find_single_change(self) -> Floats | None:
        """Return the nearest allowed row with one change that reaches the goal, or None if there is none."""
        row, changes = self.problem.row, self.changes
        margins = self.goal.compute_margins(self.predict_single_changes(row))[changes.bins]
        indices = np.flatnonzero(margins > 0)
        order = np.lexsort((-margins[indices], changes.distances[indices].round(DISTANCE_DECIMAL_PLACES)))
        index = self._find_first_allowed(row, changes, indices[order])
        return None if index is None else _apply_changes(row, changes, np.array([index]))[0]

    def rank_findings(self) -> Indices:
        """Return the findings that can change, in descending order of the progress that their best change makes."""
        column_indices, first_changes = np.unique(self.changes.column_indices, return_index=True)
        log_ratios = self.goal.compute_log_ratios(self.predict_single_changes(self.problem.row))[self.changes.bins]
        ranked_indices: Indices = column_indices[
            np.argsort(-np.maximum.reduceat(log_ratios, first_changes), kind="stable")
        ]
        return ranked_indices

    def find_greedy_counterfactual(self) -> Floats | None:
        """Return a row that reaches the goal by steepest ascent and is then moved back towards the case, or None."""
        row, best_log_ratio = self.problem.row, -np.inf
        for _ in range(_MAX_GREEDY_STEPS):
            probabilities = self.predict_single_changes(row)[self.changes.bins]
            log_ratios = self.goal.compute_log_ratios(probabilities)
            indices = np.flatnonzero(log_ratios > best_log_ratio + 1e-9)
            order = np.lexsort((self.changes.distances[indices], -log_ratios[indices]))
            if (index := self._find_first_allowed(row, self.changes, indices[order])) is None:
                return None
            row, best_log_ratio = _apply_changes(row, self.changes, np.array([index]))[0], log_ratios[index]
            if self.goal.compute_margins(probabilities[index]) > 0:
                return self._reduce_changes(row)
        return None

    def _reduce_changes(self, row: Floats) -> Floats:
        """Return `row` after reverting changes, and then shortening them, as long as it reaches the goal."""
        case = self.problem.row
        column_indices = np.flatnonzero(np.abs(row - case) > 0)
        # A reversal has a negative distance, so that it is preferred to any shorter change.
        reversals = BinChanges(
            column_indices, self.row_bins[column_indices], case[column_indices], np.full(len(column_indices), -2.0)
        )
        changes = BinChanges(*map(np.concatenate, zip(self.changes, reversals, strict=True)))
        for _ in range(_MAX_GREEDY_STEPS):
            applied_mask, distances = changes.values == row[changes.column_indices], np.full(len(row), -2.0)
            distances[changes.column_indices[applied_mask]] = changes.distances[applied_mask]
            savings = distances[changes.column_indices] - changes.distances
            margins = self.goal.compute_margins(self.predict_single_changes(row))[changes.bins]
            indices = np.flatnonzero((margins > 0) & (savings > 0))
            order = np.lexsort((-margins[indices], -savings[indices]))
            if (index := self._find_first_allowed(row, changes, indices[order])) is None:
                break
            row = _apply_changes(row, changes, np.array([index]))[0]
        return row

    def _find_first_allowed(self, row: Floats, changes: BinChanges, indices: Indices) -> int | None:
        if self.problem.is_allowed is None:
            return int(indices[0]) if len(indices) else None
        for start in range(0, len(indices), _MAX_CHECKED_ROWS):
            batch = indices[start : start + _MAX_CHECKED_ROWS]
            if len(allowed_indices := batch[self.problem.is_allowed(_apply_changes(row, changes, batch))]):
                return int(allowed_indices[0])
        return None


def _apply_changes(row: Floats, changes: BinChanges, indices: Indices) -> Floats:
    """Return one copy of `row` for each selected change."""
    rows = row[None].repeat(len(indices), axis=0)
    rows[np.arange(len(indices)), changes.column_indices[indices]] = changes.values[indices]
    return rows
