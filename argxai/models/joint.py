"""Protocols that extend `RowModel` for models with an exact joint distribution."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats


@runtime_checkable
class JointModel(Protocol):
    """A model with an exact joint distribution. Hypotheses are indexed in pack order, and ln 0 is -inf."""

    def compute_log_joint(self, rows: Floats) -> Floats:
        """Return ln P(row, hypothesis), of shape (row_count, hypothesis_count).

        Args:
            rows: Shape (row_count, column_count), with NaN for unknown.
        """

    def compute_log_likelihood(self, rows: Floats) -> Floats:
        """Return ln P(row), of shape (row_count,).

        Args:
            rows: Shape (row_count, column_count), with NaN for unknown.
        """

    def compute_log_odds(self, rows: Floats) -> Floats:
        """Return ln odds(hypothesis | row), of shape (row_count, hypothesis_count), precise near probability 0 or 1.

        Args:
            rows: Shape (row_count, column_count). An impossible row yields NaN.
        """

    def sample_conditional_rows(self, hypothesis_index: int, row_count: int) -> Floats:
        """Return fully observed rows sampled with a hypothesis clamped to true. Every call returns the same rows.

        Args:
            hypothesis_index: An index into `spec.hypothesis_ids`.
            row_count: The number of rows; the result has shape (row_count, column_count).
        """

    def compute_typicality(self, row: Floats, hypothesis_index: int | None) -> float:
        """Return the fraction of the hypothesis's cases that are no more probable than `row` on its known findings.

        Args:
            row: Shape (column_count,).
            hypothesis_index: An index into `spec.hypothesis_ids`. A multi-label model also accepts None, for all cases.
        """

    def get_state_probabilities(self, hypothesis_index: int) -> list[list[float]]:
        """Return P(state, hypothesis) for each state of each column.

        Args:
            hypothesis_index: An index into `spec.hypothesis_ids`.
        """


class GroupVariations(NamedTuple):
    """All reassignments of the known, mutable findings within each group. Deltas of different groups are additive."""

    group_indices: NDArray[np.intp]  # (variation_count,), ascending
    change_counts: NDArray[np.intp]  # (variation_count,): the number of changed findings
    score_deltas: Floats  # (variation_count, class_count), added to `scores`
    column_indices: NDArray[np.intp]  # (variation_count, max_group_width): the group's known columns
    values: Floats  # the state indices to assign to `column_indices`
    scores: Floats  # ln P(row, class), where a group's ln 0 counts as `LOG_ZERO_SENTINEL`
    class_offsets: NDArray[np.intp]  # (hypothesis_count + 1,): hypothesis i sums the classes from offset i to i + 1


LOG_ZERO_SENTINEL = -1e5


@runtime_checkable
class FactoredModel(Protocol):
    """A model whose findings form groups that are conditionally independent given the hypothesis."""

    @property
    def row_cost(self) -> int:
        """The approximate number of table entries that inference on one row processes."""

    def enumerate_variations(self, row: Floats) -> GroupVariations | None:
        """Return a row's variations, or None if a group has too many or the hypotheses are not mutually exclusive.

        Args:
            row: Shape (column_count,).
        """

    def compute_relevance_mask(self, row: Floats) -> NDArray[np.bool_]:
        """Return a mask of shape (column_count,), False where a value cannot matter while the same findings are known.

        Args:
            row: Shape (column_count,).
        """


def compute_log_odds_from_scores(scores: Floats) -> Floats:
    """Return each column's log odds against the sum of the other columns, in the shape of `scores`.

    Args:
        scores: Unnormalized log probabilities, of shape (row_count, outcome_count).
    """
    complement_scores = np.full(scores.shape, -np.inf)
    complement_scores[:, 1:] = np.logaddexp.accumulate(scores[:, :-1], axis=1)
    complement_scores[:, :-1] = np.logaddexp(
        complement_scores[:, :-1], np.logaddexp.accumulate(scores[:, :0:-1], axis=1)[:, ::-1]
    )
    with np.errstate(invalid="ignore"):
        log_odds: Floats = scores - complement_scores
    return log_odds
