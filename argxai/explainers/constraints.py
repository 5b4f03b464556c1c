"""The objective and the constraints of a counterfactual."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES
from argxai.schema.spec import Finding, PackSpec

MarginFunction = Callable[[Floats], Floats]  # probabilities -> one margin per row, positive if the goal is reached

_EPSILON = 10.0 ** -(DECIMAL_PLACES + 1)


class ProbabilityCutoff(NamedTuple):
    """A bound that one hypothesis's probability must cross."""

    hypothesis_index: int
    probability: float
    is_lower_bound: bool  # whether the goal lies above `probability`
    is_inclusive: bool  # whether `probability` itself reaches the goal


class GoalConditions(NamedTuple):
    """What a counterfactual must achieve: cross `cutoff`, and make its hypothesis likelier than each listed rival."""

    cutoff: ProbabilityCutoff | None
    rival_indices: tuple[int, ...]


def get_goal_conditions(spec: PackSpec, hypothesis: str, removes_label: bool = False) -> GoalConditions:
    """Return the conditions under which a row supports a hypothesis.

    Args:
        spec: The pack specification, which supplies `mode`, `cutoffs` and the hypothesis order.
        hypothesis: The hypothesis id.
        removes_label: In a multi-label pack, whether the goal is the absence of the label.
    """
    hypothesis_index = spec.hypothesis_ids.index(hypothesis)
    is_exclusive = spec.mode == "exclusive"
    decided_hypothesis = next(iter(spec.cutoffs), hypothesis) if is_exclusive else hypothesis
    decided_index = spec.hypothesis_ids.index(decided_hypothesis)
    rival_indices = tuple(
        index
        for index in range(len(spec.hypotheses))
        if is_exclusive and index not in (hypothesis_index, decided_index)
    )
    if (cutoffs := spec.cutoffs.get(decided_hypothesis)) is None:
        if len(rival_indices) > 1:
            return GoalConditions(None, rival_indices)
        return GoalConditions(ProbabilityCutoff(hypothesis_index, 0.5, not removes_label, False), ())
    if decided_hypothesis == hypothesis and not removes_label:
        return GoalConditions(ProbabilityCutoff(decided_index, cutoffs.accept_at, True, True), ())
    if cutoffs.reject_at is None or cutoffs.reject_at < 0:
        return GoalConditions(ProbabilityCutoff(decided_index, cutoffs.accept_at, False, False), rival_indices)
    return GoalConditions(ProbabilityCutoff(decided_index, cutoffs.reject_at, False, True), rival_indices)


def get_probability_cutoff(spec: PackSpec, hypothesis: str, removes_label: bool = False) -> ProbabilityCutoff | None:
    """Return the goal of `create_margin_function` as a bound on one probability.

    The bound may be on another hypothesis than `hypothesis`: "survival" is reached below the threshold of "death".

    Args:
        spec: The pack specification, which supplies `mode`, `cutoffs` and the hypothesis order.
        hypothesis: The hypothesis id.
        removes_label: In a multi-label pack, whether the goal is the absence of the label.

    Returns:
        The bound, or None if the goal compares three or more hypotheses; see `get_goal_conditions`.
    """
    conditions = get_goal_conditions(spec, hypothesis, removes_label)
    return None if conditions.rival_indices else conditions.cutoff


def create_margin_function(spec: PackSpec, hypothesis: str, removes_label: bool = False) -> MarginFunction:
    """Return a function that computes, for each row, by how many log odds it meets all `get_goal_conditions`.

    Args:
        spec: The pack specification, which supplies `mode`, `cutoffs` and the hypothesis order.
        hypothesis: The hypothesis id.
        removes_label: In a multi-label pack, whether the goal is the absence of the label.
    """
    hypothesis_index = spec.hypothesis_ids.index(hypothesis)
    cutoff, rival_indices = get_goal_conditions(spec, hypothesis, removes_label)

    def compute_margins(probabilities: Floats) -> Floats:
        rounded_probabilities = probabilities.round(DECIMAL_PLACES)
        margins: Floats = np.full(len(probabilities), np.inf)
        if rival_indices:
            margins = np.log(
                (rounded_probabilities[:, hypothesis_index] + _EPSILON)
                / (rounded_probabilities[:, rival_indices].max(axis=1) + _EPSILON)
            )
        if cutoff:
            shifts = _compute_log_odds(rounded_probabilities[:, cutoff.hypothesis_index]) - _compute_log_odds(
                np.array(cutoff.probability)
            )
            shifts[rounded_probabilities[:, cutoff.hypothesis_index] == cutoff.probability] = 0
            margins = np.minimum(
                margins, (shifts if cutoff.is_lower_bound else -shifts) + cutoff.is_inclusive * _EPSILON
            )
        return margins

    return compute_margins


def _compute_log_odds(probabilities: Floats) -> Floats:
    log_odds: Floats = np.log((probabilities + _EPSILON) / (np.maximum(1 - probabilities, 0) + _EPSILON))
    return log_odds


def compute_forbidden_mask(
    spec: PackSpec, columns: Sequence[Finding], rows: Floats, original_row: Floats
) -> NDArray[np.bool_]:
    """Return a mask, shape (row_count,), of the rows with a forbidden combination that `original_row` lacks.

    Args:
        spec: Supplies the `forbidden` combinations.
        columns: The findings that the model reads, in column order.
        rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        original_row: The unchanged case, shape (column_count,).
    """
    index_by_finding = {column.id: column_index for column_index, column in enumerate(columns)}
    forbidden_mask = np.zeros(len(rows), dtype=bool)
    changed_indices = np.flatnonzero(((rows != original_row) & ~np.isnan(rows)).any(axis=0)).tolist()
    changed_ids = {columns[column_index].id for column_index in changed_indices}
    for combination in spec.forbidden:
        if changed_ids.isdisjoint(combination):
            continue
        column_indices = [index_by_finding[name] for name in combination if name in index_by_finding]
        codes = [columns[column_index].code(combination[columns[column_index].id]) for column_index in column_indices]
        if len(column_indices) == len(combination) and (original_row[column_indices] != codes).any():
            forbidden_mask |= (rows[:, column_indices] == codes).all(axis=1)
    return forbidden_mask
