"""Upper bounds on how far any row that reaches a set of leaves exceeds a counterfactual's goal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Bitsets, Indices
from argxai.families.tabular.engines.trees.ensemble import TreeEnsemble, apply_link
from argxai.families.tabular.engines.trees.leaf_bitsets import LeafBitsets
from argxai.models.base import Floats

_MIN_MARGIN = 1e-11  # a smaller one is a tie, up to the rounding error of a sum of leaf values
_FLOAT32_SCORE_TOLERANCE = 2e-5
_BATCH_WORDS = 131_072  # keeps the temporary arrays in the processor's cache
_CALL_COST_WORDS = 8192  # the interpreter's overhead for one call, as the number of words that take as long


class BudgetExhaustedError(Exception):
    """A search has evaluated as many words as its budget allows."""


@dataclass(frozen=True)
class ClassGoal:
    """A class whose mean probability must exceed `cutoff` or, if that is None, that of every other class."""

    class_index: int
    cutoff: float | None

    def compute_margins(self, probabilities: Floats) -> Floats:
        """Return margins that are positive where the goal is reached, shape (...,).

        Args:
            probabilities: Shape (..., class_count).
        """
        margins: Floats = probabilities[..., self.class_index] - (self._get_limits(probabilities) + _MIN_MARGIN)
        return margins

    def compute_log_ratios(self, probabilities: Floats) -> Floats:
        """Return a measure of progress that does not saturate for an unlikely class, shape (...,).

        Args:
            probabilities: Shape (..., class_count).
        """
        log_ratios: Floats = np.log(
            (probabilities[..., self.class_index] + _MIN_MARGIN) / (self._get_limits(probabilities) + _MIN_MARGIN)
        )
        return log_ratios

    def _get_limits(self, probabilities: Floats) -> Floats | float:
        if self.cutoff is not None:
            return self.cutoff
        limits: Floats = np.delete(probabilities, self.class_index, axis=-1).max(axis=-1)
        return limits


class MarginBounds:
    """Bounds for one case and goal. They relax the ensemble by letting each tree reach its best leaf independently.

    A term is one score, negated if the goal needs it to be low. A bitset concatenates the leaves of all terms.

    Attributes:
        word_count: The length of a bitset.
        batch_size: The number of bitsets that are best evaluated together.
        sum_shape: (completion_count, term_count).
    """

    def __init__(
        self,
        ensemble: TreeEnsemble,
        leaf_bitsets: Sequence[LeafBitsets],
        goal: ClassGoal,
        completion_bins: Indices,
        budget: int,
    ) -> None:
        """Select the terms.

        Args:
            ensemble: Supplies the link function.
            leaf_bitsets: The leaves of each score.
            goal: The goal to bound.
            completion_bins: The bins of the rows whose mean is the prediction, shape (completion_count, column_count).
            budget: The number of words that may be evaluated.
        """
        self._ensemble, self._goal, self._remaining_budget = ensemble, goal, budget
        rivals = [index for index in range(len(leaf_bitsets)) if index != goal.class_index]
        if ensemble.is_binary:
            terms = [(0, 1 if goal.class_index else -1)]
        elif ensemble.link != "softmax" and goal.cutoff is not None:
            terms = [(goal.class_index, 1)]
        else:
            terms = [(goal.class_index, 1), *((index, -1) for index in rivals)]
            if ensemble.link == "softmax" and goal.cutoff is None and len(completion_bins) > 1:
                terms += [(index, 1) for index in rivals]
        self._terms = [(leaf_bitsets[index], sign) for index, sign in terms]
        self._signs = np.array([sign for _, sign in terms], dtype=np.float64)
        self._constants = self._signs * [leaves.constant for leaves, _ in self._terms]
        self._constants += _FLOAT32_SCORE_TOLERANCE * ensemble.sums_in_float32
        self._word_offsets = np.cumsum([0, *(leaves.word_count for leaves, _ in self._terms)]).tolist()
        self.word_count: int = self._word_offsets[-1]
        self.sum_shape = (len(completion_bins), len(terms))
        self.batch_size = max(_BATCH_WORDS // max(self.word_count * len(completion_bins), 1), 16)
        varying_indices = np.flatnonzero(np.ptp(completion_bins, axis=0))
        self._completions = self.select_common_leaves(varying_indices, completion_bins)

    def consume_budget(self, word_count: int) -> None:
        """Deduct the cost of one vectorized step from the budget.

        Args:
            word_count: The number of words that the step processes.

        Raises:
            BudgetExhaustedError: If the budget is smaller than the cost.
        """
        self._remaining_budget -= word_count + _CALL_COST_WORDS
        if self._remaining_budget < 0:
            raise BudgetExhaustedError

    def select_leaves(self, column_indices: Indices, first_bins: Indices, last_bins: Indices) -> Bitsets:
        """Return the leaves that findings reach from ranges of their bins, shape (row_count, range_count, word_count).

        Args:
            column_indices: The finding of each row of ranges, shape (row_count,).
            first_bins: The first bin of each range, shape (row_count, range_count).
            last_bins: The inclusive last bin of each range.
        """
        parts = [leaves.select_leaves(column_indices, first_bins, last_bins, sign) for leaves, sign in self._terms]
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=2)

    def select_common_leaves(self, column_indices: Indices, row_bins: Indices) -> Bitsets:
        """Return the leaves that each row reaches as far as some findings decide, shape (row_count, word_count).

        Args:
            column_indices: Those findings.
            row_bins: The bins of the rows, shape (row_count, column_count).
        """
        bins = row_bins.T[column_indices]
        leaves: Bitsets = np.bitwise_and.reduce(self.select_leaves(column_indices, bins, bins))
        return leaves

    def find_best_values(self, bitsets: Bitsets) -> list[Floats]:
        """Return the best value of each tree for each term, shape (set_count, completion_count, tree_count).

        Args:
            bitsets: Sets of leaves, shape (set_count, word_count).
        """
        completed_bitsets = bitsets[:, None] & self._completions if len(self._completions) > 1 else bitsets[:, None]
        self.consume_budget(completed_bitsets.size)
        return [
            leaves.find_best_values(
                completed_bitsets[..., self._word_offsets[index] : self._word_offsets[index + 1]], sign
            )
            for index, (leaves, sign) in enumerate(self._terms)
        ]

    def compute_sums(self, bitsets: Bitsets) -> Floats:
        """Return the upper bound of each term, shape (set_count, completion_count, term_count).

        Args:
            bitsets: Sets of leaves, shape (set_count, word_count).
        """
        return np.stack([values.sum(axis=2) for values in self.find_best_values(bitsets)], axis=2)

    def compute_margins(self, sums: Floats) -> Floats:
        """Return upper bounds of the goal's margin, shape (...,). They are exact for the leaves of a single row.

        Args:
            sums: Upper bounds of the terms, shape (..., completion_count, term_count).
        """
        scores, score_count = (sums + self._constants) * self._signs, len(self._ensemble.base_scores)
        if len(self._terms) > score_count:
            margins: Floats = _bound_softmax_leads(scores, score_count).mean(axis=-2).min(axis=-1) - _MIN_MARGIN
            return margins
        outputs = apply_link(self._ensemble.link, scores)
        probabilities = outputs.mean(axis=-2) if len(self._completions) > 1 else outputs[..., 0, :]
        if self._signs[0] < 0:
            probabilities = 1 - probabilities
        return ClassGoal(0, self._goal.cutoff).compute_margins(probabilities)


def _bound_softmax_leads(scores: Floats, score_count: int) -> Floats:
    """Return the maximum of the first class's probability minus each rival's, shape (..., score_count - 1).

    `scores` holds the first class's upper bound, the rivals' lower bounds, and then the rivals' upper bounds. A deficit
    is smallest when the remaining classes are high, and a lead is largest when they are low.
    """
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    class_weights, low_weights, high_weights = weights[..., :1], weights[..., 1:score_count], weights[..., score_count:]
    other_weights = np.where(
        class_weights > low_weights,
        low_weights.sum(axis=-1, keepdims=True) - low_weights,
        high_weights.sum(axis=-1, keepdims=True) - high_weights,
    )
    leads: Floats = (class_weights - low_weights) / (
        class_weights + low_weights + other_weights + np.finfo(np.float64).tiny
    )
    return leads
