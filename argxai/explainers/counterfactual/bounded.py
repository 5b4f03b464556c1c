"""Branch and bound over groups of findings with additive effects.

For each change count in ascending order, the search builds all change sets of that size, one group at a time. A partial
set is pruned if the upper bound on the remaining groups' gains cannot rank the rival above every other hypothesis.
Effects are additive only for the model's classes, so a rival with subtypes is searched once for each leading subtype.
"""

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.counterfactual.goal import (
    MARGIN_TOLERANCE,
    CounterfactualGoal,
    CounterfactualRow,
    CounterfactualSearchResult,
)
from argxai.models.base import Floats
from argxai.models.joint import LOG_ZERO_SENTINEL, GroupVariations

IndexArray = NDArray[np.intp]

_MIN_BEAM_WIDTH = 16  # partial sets retained at each depth after the step budget is exhausted
_MAX_BOUND_COUNT = 40  # beyond this many groups, adjacent ones share a bound, to avoid a table of quadratic size


def search_groups(goal: CounterfactualGoal, variations: GroupVariations, max_steps: int) -> CounterfactualSearchResult:
    """Return the minimal counterfactual that branch and bound finds for `goal`.

    Args:
        goal: The prediction that a counterfactual must produce.
        variations: The changes within each group of findings, and their additive score gains.
        max_steps: The search budget. One step is one partial set evaluated.
    """
    if not len(variations.group_indices):
        return CounterfactualSearchResult(None, True)
    class_indices = range(*variations.class_offsets[goal.hypothesis_index : goal.hypothesis_index + 2])
    searches = [_BranchAndBoundSearch(goal, variations, index, max_steps) for index in class_indices]
    for change_count in sorted({count for search in searches for count in search.feasible_change_counts} - {0}):
        is_minimal = all(search.is_exhaustive for search in searches)
        change_sets = [
            search.enumerate_change_sets(change_count)
            for search in searches
            if change_count in search.feasible_change_counts
        ]
        if counterfactual := _select_most_likely(goal, variations, np.concatenate(change_sets)):
            return CounterfactualSearchResult(counterfactual, is_minimal)
        if any(search.remaining_steps < -max_steps for search in searches):
            return CounterfactualSearchResult(None, False)
    return CounterfactualSearchResult(None, all(search.is_exhaustive for search in searches))


def _select_most_likely(
    goal: CounterfactualGoal, variations: GroupVariations, change_sets: IndexArray
) -> CounterfactualRow | None:
    """Return the most likely set that the model confirms, or None.

    The gains give each set's likelihood, so the model only evaluates the most likely sets.
    """
    gains = np.vstack([variations.score_deltas, np.zeros_like(variations.scores)])
    scores = variations.scores + gains.take(change_sets.T, axis=0).sum(axis=0)
    if len(variations.class_offsets) <= scores.shape[1]:  # with subtypes, the search's conditions are not sufficient
        scores = np.logaddexp.reduceat(scores, variations.class_offsets[:-1], axis=1)
        reached_mask = goal.compute_margins(scores) > -MARGIN_TOLERANCE
        scores, change_sets = scores[reached_mask], change_sets[reached_mask]
    log_likelihoods, batch_size = np.logaddexp.reduce(scores, axis=1), 1
    while len(change_sets):
        batch_mask = log_likelihoods >= np.sort(log_likelihoods)[-batch_size:][0] - MARGIN_TOLERANCE
        rows = np.tile(goal.context.row, (batch_mask.sum(), 1))
        row_indices, change_offsets = np.nonzero(change_sets[batch_mask] >= 0)
        variation_indices = change_sets[batch_mask][row_indices, change_offsets]
        rows[row_indices[:, None], variations.column_indices[variation_indices]] = variations.values[variation_indices]
        if counterfactual := goal.select_best_row(rows):
            return counterfactual
        change_sets, log_likelihoods, batch_size = (
            change_sets[~batch_mask],
            log_likelihoods[~batch_mask],
            8 * batch_size,
        )
    return None


class _BranchAndBoundSearch:
    def __init__(
        self, goal: CounterfactualGoal, variations: GroupVariations, target_index: int, max_steps: int
    ) -> None:
        self.variations, self.remaining_steps = variations, max_steps
        self.is_exhaustive = True

        # The target class leads its siblings, so its hypothesis is at most their count times as probable as it is.
        class_counts, required_leads = np.diff(variations.class_offsets), goal.compute_required_leads()
        required_leads -= np.log(class_counts[goal.hypothesis_index])
        required_leads[goal.hypothesis_index] = 0
        scores = variations.scores + required_leads.repeat(class_counts)

        # The columns are one margin over each other class, a feasibility margin at `target_index`, and last the
        # sum of the margins over the two strongest rivals, which prunes sets that cannot exceed both.
        contrasts = np.zeros((len(scores), len(scores) + 1))
        np.fill_diagonal(contrasts, -1)
        contrasts[target_index] = 1
        strongest_rival_indices = [
            rival_index for rival_index in np.argsort(-scores, kind="stable").tolist() if rival_index != target_index
        ][:2]
        contrasts[:, -1] = contrasts[:, strongest_rival_indices].sum(axis=1)
        self.initial_margins = (scores @ contrasts + MARGIN_TOLERANCE)[:, None]
        self.initial_margins[target_index] -= LOG_ZERO_SENTINEL / 2
        # In all arrays, margins are on the first axis, along which NumPy reduces much faster.
        self.gains = np.ascontiguousarray((variations.score_deltas @ contrasts).T)
        self.stride = int(variations.group_indices[-1]) // _MAX_BOUND_COUNT + 1
        self.bounds = self._compute_bounds()
        self.feasible_change_counts = np.flatnonzero(
            (self.initial_margins + self.bounds[:, 0] > 0).all(axis=0)
        ).tolist()

    def _compute_bounds(self) -> Floats:
        """Return bounds: [m, g // stride, k] is the maximum gain in margin m of k changes from group g on."""
        groups, change_counts = self.variations.group_indices, self.variations.change_counts
        margin_count, group_count, count_limit = len(self.gains), groups[-1] + 1, change_counts.max() + 1
        max_gains = np.zeros((count_limit, margin_count, group_count))
        flat_indices = (change_counts * margin_count + np.arange(margin_count)[:, None]) * group_count + groups
        np.maximum.at(max_gains.ravel(), flat_indices.ravel(), self.gains.ravel())  # `at` is fast only in one dimension
        max_gains = np.maximum.accumulate(max_gains)
        # The marginal gain of each further change in a group. Any k changes gain at most the sum of the k largest.
        group_sizes = np.zeros(group_count, dtype=np.intp)
        np.maximum.at(group_sizes, groups, change_counts)
        group_indices, change_offsets = np.nonzero(np.arange(count_limit - 1) < group_sizes[:, None])
        increments = (max_gains[1:] - max_gains[:-1])[change_offsets, :, group_indices].T
        available_mask = group_indices >= np.arange(0, group_count + 1, self.stride)[:, None]
        available_increments = np.multiply(increments[:, None], available_mask, order="C")
        available_increments.sort()
        bounds = np.zeros((margin_count, len(available_mask), len(group_indices) + 1))
        np.cumsum(available_increments[..., ::-1], axis=2, out=bounds[..., 1:])
        return bounds

    def enumerate_change_sets(self, change_count: int) -> IndexArray:
        """Return the sets of `change_count` changes with all margins positive, as variation indices padded with -1."""
        groups, change_counts = self.variations.group_indices, self.variations.change_counts
        remaining_bounds = self.bounds[:, 0].take(change_count - change_counts, axis=1, mode="clip")
        feasible_mask = (self.initial_margins + self.gains + remaining_bounds).min(axis=0) > 0
        feasible_indices = np.flatnonzero(feasible_mask & (change_counts <= change_count))
        groups, change_counts, gains = (
            groups[feasible_indices],
            change_counts[feasible_indices],
            self.gains.take(feasible_indices, axis=1),
        )
        next_bounds, bounds = (groups + 1) // self.stride * self.bounds.shape[2], self.bounds.reshape(len(gains), -1)

        margins, remaining_counts, last_groups, partial_sets = (
            self.initial_margins,
            np.array([change_count]),
            np.array([-1]),
            np.full((1, change_count), -1),
        )
        completed_sets: list[IndexArray] = []
        while len(remaining_counts):
            set_indices, added_indices = np.nonzero(
                (groups > last_groups[:, None]) & (change_counts <= remaining_counts[:, None])
            )
            self.remaining_steps -= len(set_indices) + _MIN_BEAM_WIDTH
            margins, remaining_counts = (
                margins.take(set_indices, axis=1) + gains.take(added_indices, axis=1),
                remaining_counts[set_indices] - change_counts[added_indices],
            )
            retained_indices = self._prune_partial_sets(
                (margins + bounds.take(next_bounds[added_indices] + remaining_counts, axis=1)).min(axis=0),
                len(feasible_indices),
            )
            partial_sets = partial_sets[set_indices[retained_indices]]
            partial_sets[:, len(completed_sets)] = feasible_indices[added_indices[retained_indices]]
            completed_mask = remaining_counts[retained_indices] == 0
            completed_sets.append(partial_sets[completed_mask])
            retained_indices, partial_sets = retained_indices[~completed_mask], partial_sets[~completed_mask]
            margins, remaining_counts, last_groups = (
                margins.take(retained_indices, axis=1),
                remaining_counts[retained_indices],
                groups[added_indices[retained_indices]],
            )
        return np.concatenate(completed_sets)

    def _prune_partial_sets(self, upper_bounds: Floats, branching_factor: int) -> IndexArray:
        retained_indices = np.flatnonzero(upper_bounds > 0)
        beam_width = max(self.remaining_steps // max(branching_factor, 1), _MIN_BEAM_WIDTH)
        if len(retained_indices) <= beam_width:
            return retained_indices
        self.is_exhaustive = False
        return retained_indices[np.argsort(-upper_bounds[retained_indices], kind="stable")[:beam_width]]
