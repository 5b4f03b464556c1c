"""Counterfactual search for any row model: exhaustive over small change sets, then greedy.

Only the exhaustive stage gives a proof. The greedy stage adds one change at a time or, if the margin stops increasing,
reverts changes from a sampled case of the rival.
"""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from argxai.explainers.counterfactual.goal import (
    MARGIN_TOLERANCE,
    CounterfactualGoal,
    CounterfactualRow,
    CounterfactualSearchResult,
)
from argxai.explainers.information_gain import build_single_change_rows
from argxai.explainers.weights import as_joint_model
from argxai.models.base import Floats

_GREEDY_CANDIDATE_COUNT = 16  # single changes evaluated in each greedy step
_SAMPLE_COUNT = 32


class EnumerativeSearch:
    """An exhaustive and then greedy search, which caches the exhaustive stage's rows across goals."""

    def __init__(self, goal: CounterfactualGoal, column_indices: Sequence[int], max_rows: int) -> None:
        """Compute the largest change count that can be enumerated within `max_rows`.

        Args:
            goal: Any goal for the case, which supplies the row and the model.
            column_indices: The categorical columns that may change.
            max_rows: The row budget of the exhaustive stage. All single changes are evaluated regardless.
        """
        self._row, self._column_indices = goal.context.row, list(column_indices)
        columns = goal.model.columns
        self._alternative_codes = {
            column_index: [code for code in range(len(columns[column_index].states)) if code != self._row[column_index]]
            for column_index in column_indices
        }
        set_counts = np.ones(1)  # [k]: the number of sets of k changes
        for alternative_codes in self._alternative_codes.values():
            set_counts = np.convolve(set_counts, [1, len(alternative_codes)])[:32]
        self._max_exhaustive_depth = min(
            max(int((set_counts.cumsum() - 1 <= max_rows).sum()) - 1, 1), len(column_indices)
        )
        self._rows_by_change_count: dict[int, tuple[Floats, Floats]] = {}

    def _enumerate_rows(self, goal: CounterfactualGoal, change_count: int) -> tuple[Floats, Floats]:
        """Return all rows with `change_count` changes, and their margins."""
        if change_count not in self._rows_by_change_count:
            change_sets = [
                (column_indices, codes)
                for column_indices in combinations(self._column_indices, change_count)
                for codes in product(*(self._alternative_codes[column_index] for column_index in column_indices))
            ]
            rows = np.tile(self._row, (len(change_sets), 1))
            rows[np.arange(len(change_sets))[:, None], [column_indices for column_indices, _ in change_sets]] = [
                codes for _, codes in change_sets
            ]
            self._rows_by_change_count[change_count] = rows, goal.compute_scores(rows)
        rows, scores = self._rows_by_change_count[change_count]
        return rows, goal.compute_margins(scores)

    def find_counterfactual(self, goal: CounterfactualGoal) -> CounterfactualSearchResult:
        """Return the counterfactual with the fewest changes found for `goal`, and whether that count is proved minimal.

        Args:
            goal: The prediction that a counterfactual must produce.
        """
        for change_count in range(1, self._max_exhaustive_depth + 1):
            rows, margins = self._enumerate_rows(goal, change_count)
            if (candidate_mask := margins > -MARGIN_TOLERANCE).any() and (
                counterfactual := goal.select_best_row(rows[candidate_mask])
            ):
                return CounterfactualSearchResult(counterfactual, True)
        if self._max_exhaustive_depth == len(self._column_indices):
            return CounterfactualSearchResult(None, True)
        counterfactual = self._search_forward(goal) or self._search_backward(goal)
        return CounterfactualSearchResult(
            counterfactual,
            counterfactual is not None and len(goal.get_changes(counterfactual.row)) == self._max_exhaustive_depth + 1,
        )

    def _search_forward(self, goal: CounterfactualGoal) -> CounterfactualRow | None:
        single_change_rows, single_margins = self._enumerate_rows(goal, 1)
        ranked_rows = single_change_rows[np.argsort(-single_margins, kind="stable")]
        _, column_indices = np.nonzero(np.abs(ranked_rows - self._row) > 0)
        codes = ranked_rows[np.arange(len(column_indices)), column_indices]
        row, margin = _select_best_row(goal, *self._enumerate_rows(goal, self._max_exhaustive_depth))
        while margin > -np.inf:
            unapplied_indices = np.flatnonzero(row[column_indices] == self._row[column_indices])[
                :_GREEDY_CANDIDATE_COUNT
            ]
            if not len(unapplied_indices):
                break
            rows = build_single_change_rows(row, column_indices[unapplied_indices], codes[unapplied_indices])
            margins = goal.compute_margins(goal.compute_scores(rows))
            if (margins > 0).any() and (counterfactual := goal.select_best_row(rows[margins > 0])):
                return self._revert_redundant_changes(goal, counterfactual)
            row, new_margin = _select_best_row(goal, rows, margins)
            margin = new_margin if new_margin > margin else -np.inf
        return None

    def _search_backward(self, goal: CounterfactualGoal) -> CounterfactualRow | None:
        joint_model = None if goal.removes_label else as_joint_model(goal.model)
        sampled_rows = (
            joint_model.sample_conditional_rows(goal.hypothesis_index, _SAMPLE_COUNT)
            if joint_model
            else goal.model.sample_rows(8 * _SAMPLE_COUNT, 0)
        )
        rows = np.tile(self._row, (len(sampled_rows), 1))
        rows[:, self._column_indices] = sampled_rows[:, self._column_indices]
        rows = rows[
            (goal.compute_margins(goal.compute_scores(rows)) > MARGIN_TOLERANCE) & goal.compute_allowed_mask(rows)
        ]
        change_counts = (np.abs(rows - self._row) > 0).sum(axis=1)
        counterfactual = goal.select_best_row(rows[change_counts == change_counts.min()]) if len(rows) else None
        return counterfactual and self._revert_redundant_changes(goal, counterfactual)

    def _revert_redundant_changes(
        self, goal: CounterfactualGoal, counterfactual: CounterfactualRow
    ) -> CounterfactualRow:
        """Return `counterfactual` with changes reverted, least useful first, while the margin stays positive."""
        row = counterfactual.row
        while len(column_indices := np.flatnonzero(np.abs(row - self._row) > 0)) > self._max_exhaustive_depth + 1:
            rows = build_single_change_rows(row, column_indices, self._row[column_indices])
            reduced_row, margin = _select_best_row(goal, rows, goal.compute_margins(goal.compute_scores(rows)))
            if margin <= MARGIN_TOLERANCE:
                break
            row = reduced_row
        return counterfactual if row is counterfactual.row else goal.select_best_row(row[None]) or counterfactual


def _select_best_row(goal: CounterfactualGoal, rows: Floats, margins: Floats) -> tuple[Floats, float]:
    margins = np.where(goal.compute_allowed_mask(rows), margins, -np.inf)
    best_index = int(margins.argmax())
    return rows[best_index], float(margins[best_index])
