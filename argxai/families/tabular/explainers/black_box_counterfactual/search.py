"""Search for the fewest changes that flip a black-box model's prediction.

The overhead of one model call equals that of several hundred rows, so the search uses few, large batches: one for each
change count, ordered by estimated gain, and one to move numeric values back towards the case. The model has evaluated
every returned row exactly as it is returned.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.constraints import MarginFunction
from argxai.families.tabular.allowed_values import build_value_grid
from argxai.families.tabular.explainers.black_box_counterfactual.candidate_changes import (
    CandidateChanges,
    list_candidate_changes,
)
from argxai.families.tabular.model import BackgroundModel
from argxai.models.base import Floats

_MAX_SEARCH_DEPTH = 5  # beyond this change count, it is faster to start from a flipped row and revert changes
_MAX_BEST_ROWS = 4
_REFINEMENT_GRID_SIZE = 64
_SOURCE_ROW_COUNT = 48
_MIN_CLEAR_MARGIN = 0.05  # in log odds; a smaller margin would be displayed as "50% against 50%"
_INCOMPLETE_CASE_COST_FACTOR = (
    4  # divides the beam width for a case with unknown findings, which needs many rows per candidate
)


class BlackBoxSearchResult(NamedTuple):
    """A counterfactual row and its probabilities, or None for both if the search found none."""

    row: Floats | None
    probabilities: Floats | None
    is_proved: bool  # the change count is minimal or, if `row` is None, no counterfactual exists


class _EvaluatedRows(NamedTuple):
    rows: Floats
    probabilities: Floats
    margins: Floats
    is_flipped: NDArray[np.bool_]  # the margin is positive and the row creates no forbidden combination


@dataclass(frozen=True)
class BlackBoxSearch:
    """A beam search for counterfactuals of one case, which reuses single-change predictions across hypotheses."""

    model: BackgroundModel
    row: Floats
    case_probabilities: Floats  # the model's output for `row`
    is_allowed: Callable[[Floats], NDArray[np.bool_]]
    beam_width: int  # candidates for each change count

    def find_counterfactual(self, compute_margins: MarginFunction) -> BlackBoxSearchResult:
        """Return the row with the fewest changes that the search finds with a positive margin.

        Args:
            compute_margins: Maps probabilities of shape (row_count, hypothesis_count) to one margin per row.
        """
        changes = self._candidate_changes
        if not len(changes.column_indices):
            return BlackBoxSearchResult(None, None, changes.is_exhaustive)
        evaluated_rows = self._score_predictions(*self._single_change_predictions, compute_margins)
        gains = evaluated_rows.margins - compute_margins(self.case_probabilities[None])[0]
        useful_indices = self._select_useful_changes(gains)
        change_sets = np.arange(len(gains))[:, None]
        is_exhaustive = changes.is_exhaustive
        min_change_count = 1  # proved lower bound
        mutable_column_count = len(set(changes.column_indices.tolist()))
        while not evaluated_rows.is_flipped.any():
            change_count = change_sets.shape[1]
            min_change_count = change_count + 1 if is_exhaustive else min_change_count
            if change_count == mutable_column_count or (change_count >= _MAX_SEARCH_DEPTH and not is_exhaustive):
                evaluated_rows = (
                    evaluated_rows
                    if is_exhaustive
                    else self._evaluate_rows(self._build_distant_rows(gains, compute_margins), compute_margins)
                )
                if not evaluated_rows.is_flipped.any():
                    return BlackBoxSearchResult(None, None, is_exhaustive)
            else:
                change_sets, is_level_complete = self._extend_change_sets(
                    change_sets, evaluated_rows.margins, gains, useful_indices
                )
                is_exhaustive &= is_level_complete
                evaluated_rows = self._evaluate_rows(self._apply_changes(change_sets), compute_margins)
        row, probabilities = self._minimize_changes(evaluated_rows, compute_margins, min_change_count)
        return BlackBoxSearchResult(row, probabilities, int(self._compute_changed_mask(row).sum()) <= min_change_count)

    @cached_property
    def _candidate_changes(self) -> CandidateChanges:
        return list_candidate_changes(self.model.background, self.row)

    @cached_property
    def _single_change_predictions(self) -> tuple[Floats, Floats]:
        rows = self._apply_changes(np.arange(len(self._candidate_changes.column_indices))[:, None])
        return rows, self.model.predict_rows(rows)

    def _apply_changes(self, change_sets: NDArray[np.intp]) -> Floats:
        """Return one row for each row of `change_sets`, which has shape (set_count, change_count)."""
        rows = np.tile(self.row, (len(change_sets), 1))
        np.put_along_axis(
            rows,
            self._candidate_changes.column_indices[change_sets],
            self._candidate_changes.values[change_sets],
            axis=1,
        )
        return rows

    def _evaluate_rows(self, rows: Floats, compute_margins: MarginFunction) -> _EvaluatedRows:
        return self._score_predictions(rows, self.model.predict_rows(rows), compute_margins)

    def _score_predictions(
        self, rows: Floats, probabilities: Floats, compute_margins: MarginFunction
    ) -> _EvaluatedRows:
        margins = compute_margins(probabilities)
        return _EvaluatedRows(rows, probabilities, margins, (margins > 0) & self.is_allowed(rows))

    def _compute_changed_mask(self, rows: Floats) -> NDArray[np.bool_]:
        """Return a mask, shaped as `rows`, of the known findings that differ from the case."""
        changed_mask: NDArray[np.bool_] = (rows != self.row) & ~np.isnan(self.row)
        return changed_mask

    def _select_useful_changes(self, gains: Floats) -> NDArray[np.intp]:
        """Return the indices of the changes to combine: all states, and each number's endpoints and two best values."""
        useful_mask = np.ones(len(gains), dtype=bool)
        if not self._candidate_changes.is_exhaustive:
            for column_index in np.flatnonzero(self.model.background.numeric_mask):
                interior_indices = np.flatnonzero(self._candidate_changes.column_indices == column_index)[1:-1]
                useful_mask[interior_indices[np.argsort(-gains[interior_indices], kind="stable")[2:]]] = False
        return np.flatnonzero(useful_mask)

    def _extend_change_sets(
        self, change_sets: NDArray[np.intp], margins: Floats, gains: Floats, useful_indices: NDArray[np.intp]
    ) -> tuple[NDArray[np.intp], bool]:
        """Return the best sets with one more change, assuming additive gains, and whether no set was pruned."""
        if change_sets.shape[1] == 1:
            change_sets, margins = change_sets[useful_indices], margins[useful_indices]
        beam_width = (
            self.beam_width // _INCOMPLETE_CASE_COST_FACTOR + 1 if np.isnan(self.row).any() else self.beam_width
        )
        column_indices = self._candidate_changes.column_indices
        set_indices, added_indices = np.nonzero(
            (column_indices[change_sets][:, :, None] != column_indices[useful_indices]).all(axis=1)
        )
        added_indices = useful_indices[added_indices]
        max_pair_count = beam_width * (change_sets.shape[1] + 1)  # each set is generated once from each of its subsets
        best_pairs = np.argsort(-(margins[set_indices] + gains[added_indices]), kind="stable")[:max_pair_count]
        extended_sets = np.sort(
            np.column_stack([change_sets[set_indices[best_pairs]], added_indices[best_pairs]]), axis=1
        )
        unique_indices = np.sort(np.unique(extended_sets.view(f"V{extended_sets.strides[0]}"), return_index=True)[1])
        return extended_sets[unique_indices[:beam_width]], len(set_indices) <= max_pair_count and len(
            unique_indices
        ) <= beam_width

    def _build_distant_rows(self, gains: Floats, compute_margins: MarginFunction) -> Floats:
        """Return rows with many changes: cumulative best changes, and values copied from flipped background rows."""
        changes, background = self._candidate_changes, self.model.background
        ranked_indices = np.argsort(-gains, kind="stable")
        best_change_indices = ranked_indices[
            np.sort(np.unique(changes.column_indices[ranked_indices], return_index=True)[1])
        ]
        cumulative_rows = [
            self._apply_changes(best_change_indices[None, :change_count])
            for change_count in range(1, len(best_change_indices) + 1)
        ]
        margins = compute_margins(self.model.background_probabilities)
        nearest_indices = np.argsort(
            np.where(margins > 0, background.compute_distances(self.row), np.inf), kind="stable"
        )
        source_rows = background.imputed_rows[
            np.union1d(nearest_indices[:_SOURCE_ROW_COUNT], np.argsort(-margins, kind="stable")[:_SOURCE_ROW_COUNT])
        ]
        substituted_rows = np.tile(self.row, (len(source_rows), 1))
        for column_index in changes.column_indices[best_change_indices]:
            candidate_values = np.append(self.row[column_index], changes.values[changes.column_indices == column_index])
            substituted_rows[:, column_index] = candidate_values[
                np.abs(source_rows[:, column_index, None] - candidate_values).argmin(axis=1)
            ]
        return np.concatenate([*cumulative_rows, substituted_rows])

    def _minimize_changes(
        self, evaluated_rows: _EvaluatedRows, compute_margins: MarginFunction, min_change_count: int
    ) -> tuple[Floats, Floats]:
        """Return the row and its probabilities after reverting redundant changes and minimizing numeric ones."""
        numeric_mask = self.model.background.numeric_mask
        while True:
            best_indices = self._select_best_rows(evaluated_rows)
            changed_mask = self._compute_changed_mask(evaluated_rows.rows[best_indices])
            change_count = changed_mask[0].sum()
            if change_count <= min_change_count and not (changed_mask & numeric_mask).any():
                break
            variants = [
                evaluated_rows.rows[best_indices],
                *(self._build_reduced_rows(row) for row in evaluated_rows.rows[best_indices]),
            ]
            evaluated_rows = self._evaluate_rows(np.concatenate(variants), compute_margins)
            best_indices = self._select_best_rows(evaluated_rows)
            if self._compute_changed_mask(evaluated_rows.rows[best_indices[0]]).sum() == change_count:
                break
        background = self.model.background
        best_index = next(
            (
                row_index
                for row_index in best_indices
                if background.is_plausible(evaluated_rows.rows[row_index], self.row)
            ),
            best_indices[0],
        )
        return evaluated_rows.rows[best_index], evaluated_rows.probabilities[best_index]

    def _select_best_rows(self, evaluated_rows: _EvaluatedRows) -> NDArray[np.intp]:
        """Return the indices of the nearest flipped rows that have the fewest changes and change distinct findings."""
        flipped_indices = np.flatnonzero(evaluated_rows.is_flipped)
        change_counts = self._compute_changed_mask(evaluated_rows.rows[flipped_indices]).sum(axis=1)
        flipped_indices = flipped_indices[change_counts == change_counts.min()]
        distances = np.nansum(
            self.model.background.compute_column_distances(evaluated_rows.rows[flipped_indices], self.row), axis=1
        )
        flipped_indices = flipped_indices[
            np.lexsort(
                (
                    -evaluated_rows.margins[flipped_indices],
                    distances.round(9),
                    evaluated_rows.margins[flipped_indices] < _MIN_CLEAR_MARGIN,
                )
            )
        ]
        changed_masks = self._compute_changed_mask(evaluated_rows.rows[flipped_indices])
        unique_indices = np.unique(changed_masks.view(f"V{changed_masks.shape[1]}"), return_index=True)[1]
        best_indices: NDArray[np.intp] = flipped_indices[np.sort(unique_indices)[:_MAX_BEST_ROWS]]
        return best_indices

    def _build_reduced_rows(self, flipped_row: Floats) -> Floats:
        """Return `flipped_row` with each change reverted, and with its numeric values interpolated towards the case."""
        background = self.model.background
        changed_indices = np.flatnonzero(self._compute_changed_mask(flipped_row))
        reverted_rows = np.tile(flipped_row, (len(changed_indices), 1))
        reverted_rows[np.arange(len(changed_indices)), changed_indices] = self.row[changed_indices]
        numeric_indices = changed_indices[background.numeric_mask[changed_indices]]
        if not len(numeric_indices):
            return reverted_rows
        value_grids = [
            build_value_grid(
                background, column_index, self.row[column_index], flipped_row[column_index], _REFINEMENT_GRID_SIZE
            )
            for column_index in numeric_indices.tolist()
        ]
        if len(value_grids) == 1:
            values = value_grids[0][:, None]
        else:  # most flipped rows are close to `flipped_row`, so the samples are skewed towards it
            fractions = np.random.default_rng(0).random((len(value_grids), _REFINEMENT_GRID_SIZE)) ** (
                1 / len(value_grids)
            )
            oriented_grids = [
                value_grid if flipped_row[column_index] > self.row[column_index] else value_grid[::-1]
                for column_index, value_grid in zip(numeric_indices, value_grids, strict=True)
            ]
            values = np.column_stack(
                [
                    value_grid[(grid_fractions * len(value_grid)).astype(int)]
                    for value_grid, grid_fractions in zip(oriented_grids, fractions, strict=True)
                ]
            )
        interpolated_rows = np.tile(flipped_row, (len(values), 1))
        interpolated_rows[:, numeric_indices] = values
        return np.concatenate([reverted_rows, interpolated_rows])
