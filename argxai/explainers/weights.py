"""Weights of evidence: the shift that each known finding causes in the log odds of each hypothesis."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.base import implements_protocol
from argxai.models.base import Floats, RowModel
from argxai.models.joint import JointModel, compute_log_odds_from_scores
from argxai.models.marginal import MarginalModel
from argxai.schema.base import DECIMAL_PLACES, Value
from argxai.schema.spec import PackSpec

MAX_ABSOLUTE_WEIGHT = 20.0  # in log odds
_MAX_PROBABILITY_FLOOR = 1e-3
_MAX_SATURATED_WEIGHT = 1e-6  # in log odds; up to this, a weight is rounding error


def as_joint_model(model: object) -> JointModel | None:
    """Return `model` if it implements `JointModel`, and None otherwise.

    Args:
        model: The model that scores encoded rows.
    """
    return cast(JointModel, model) if implements_protocol(model, JointModel) else None


def compute_log_scores(spec: PackSpec, model: RowModel, rows: Floats) -> Floats:
    """Return log probabilities up to a constant per row or, in a multi-label pack, log odds.

    Args:
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        model: The model that scores encoded rows.
        rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.

    Returns:
        Shape (row_count, hypothesis_count).
    """
    if joint_model := as_joint_model(model):
        return joint_model.compute_log_joint(rows) if spec.mode == "exclusive" else joint_model.compute_log_odds(rows)
    return _convert_probabilities_to_scores(spec, model.predict_rows(rows))


def _convert_probabilities_to_scores(spec: PackSpec, probabilities: Floats) -> Floats:
    stacked_probabilities = np.stack([probabilities, 1 - probabilities][: 1 if spec.mode == "exclusive" else 2])
    # A forest outputs zero if no tree voted for a class, which is not impossibility. Floor it below the smallest
    # positive output.
    probability_floor = np.min(
        stacked_probabilities / 2, where=stacked_probabilities > 0, initial=_MAX_PROBABILITY_FLOOR
    )
    log_probabilities: Floats = np.log(np.maximum(stacked_probabilities, probability_floor))
    return cast(
        Floats, log_probabilities[0] if spec.mode == "exclusive" else log_probabilities[0] - log_probabilities[1]
    )


def convert_scores_to_log_odds(spec: PackSpec, scores: Floats) -> Floats:
    """Return the log odds of each hypothesis against all others, shaped as `scores`.

    Args:
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        scores: The result of `compute_log_scores`, shape (row_count, hypothesis_count).
    """
    return compute_log_odds_from_scores(scores) if spec.mode == "exclusive" else scores


def subtract_log_odds(new_log_odds: Floats, old_log_odds: Floats) -> Floats:
    """Return the difference, clipped to `MAX_ABSOLUTE_WEIGHT` and rounded. Equal infinite values give 0.

    Args:
        new_log_odds: The minuend, of any shape.
        old_log_odds: The subtrahend, broadcastable with `new_log_odds`.
    """
    with np.errstate(invalid="ignore"):
        difference = new_log_odds - old_log_odds
    difference[np.isnan(difference)] = 0
    clipped_difference: Floats = (
        np.minimum(np.maximum(difference, -MAX_ABSOLUTE_WEIGHT), MAX_ABSOLUTE_WEIGHT).round(DECIMAL_PLACES) + 0.0
    )
    return clipped_difference


@dataclass(frozen=True)
class EvidenceWeights:
    """Leave-one-out weights. Matrices have one row per known model finding and one column per hypothesis."""

    column_indices: list[int]  # in the model's columns
    findings: list[tuple[str, Value]]
    weights: Floats  # against all rivals together
    scores: Floats  # of the full case; see `compute_log_scores`
    leave_one_out_scores: Floats  # with each finding unknown in turn
    prior_scores: Floats  # with all findings unknown
    prior_log_odds: Floats
    shifts: Floats  # of the log odds, by all findings together
    missing_weights: dict[str, Floats]  # by unknown finding that reaches the model: its weight for each hypothesis

    def compute_pairwise_weights(self, hypothesis_index: int, rival_index: int) -> Floats:
        """Return each known finding's weight for one hypothesis against one rival, shape (finding_count,).

        Args:
            hypothesis_index: The index of the hypothesis that a positive weight favours.
            rival_index: The index of the rival.
        """
        with np.errstate(invalid="ignore"):
            leave_one_out_ratios = (
                self.leave_one_out_scores[:, hypothesis_index] - self.leave_one_out_scores[:, rival_index]
            )
            return subtract_log_odds(self.scores[hypothesis_index] - self.scores[rival_index], leave_one_out_ratios)


def compute_evidence_weights(spec: PackSpec, model: RowModel, row: Floats) -> EvidenceWeights:
    """Return the leave-one-out weights of the known findings.

    A saturated output, such as that of five criteria of which three suffice, does not depend on any one finding. Each
    finding then gets the weight that it has when nothing else is known.

    Args:
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        model: The model that scores encoded rows.
        row: The encoded case, shape (column_count,), with NaN for unknown findings.
    """
    column_indices = np.flatnonzero(~np.isnan(row))
    missing_indices = [
        index for index in np.flatnonzero(np.isnan(row)).tolist() if model.columns[index].missing == "model"
    ]
    scores = _compute_leave_one_out_scores(spec, model, row, np.array([*column_indices, *missing_indices], np.intp))
    row_log_odds = convert_scores_to_log_odds(spec, scores)
    log_odds_shifts = subtract_log_odds(row_log_odds[0], row_log_odds[1:])
    if implements_protocol(model, MarginalModel) and (saturated_mask := _find_saturated(spec, log_odds_shifts)).any():
        probabilities = cast(MarginalModel, model).predict_single_findings(row)[
            [-1, *column_indices.tolist(), *missing_indices]
        ]
        single_scores = _convert_probabilities_to_scores(spec, probabilities)
        single_log_odds = convert_scores_to_log_odds(spec, single_scores)
        log_odds_shifts[1:, saturated_mask] = subtract_log_odds(single_log_odds[1:], single_log_odds[0])[
            :, saturated_mask
        ]
        scores[2:, saturated_mask] = (scores[0] - single_scores[1:] + single_scores[0])[:, saturated_mask]
    columns, codes = model.columns, row.tolist()
    findings = [
        (columns[column_index].id, columns[column_index].value(codes[column_index]))
        for column_index in column_indices.tolist()
    ]
    return EvidenceWeights(
        column_indices.tolist(),
        findings,
        log_odds_shifts[1 : 1 + len(findings)],
        scores[0],
        scores[2 : 2 + len(findings)],
        scores[1],
        row_log_odds[1],
        log_odds_shifts[0],
        {
            columns[index].id: weights
            for index, weights in zip(missing_indices, log_odds_shifts[1 + len(findings) :], strict=True)
        },
    )


def _compute_leave_one_out_scores(
    spec: PackSpec, model: RowModel, row: Floats, column_indices: NDArray[np.intp]
) -> Floats:
    """Return the scores of the case, of the prior, and of the case without each of `column_indices` in turn."""
    if implements_protocol(model, MarginalModel):
        marginal_model = cast(MarginalModel, model)
        probabilities, means = marginal_model.predict_leave_one_out(row)
        return _convert_probabilities_to_scores(
            spec, np.vstack([probabilities, marginal_model.prior_probabilities, means[column_indices]])
        )
    rows = np.empty((len(column_indices) + 2, len(row)))
    rows[:] = row
    rows[1] = rows[np.arange(2, len(rows)), column_indices] = np.nan
    return compute_log_scores(spec, model, rows)


def _find_saturated(spec: PackSpec, log_odds_shifts: Floats) -> NDArray[np.bool_]:
    """Return a mask of the hypotheses that all findings together shift (row 0), but no single one (the other rows)."""
    shifted_mask = np.abs(log_odds_shifts) > _MAX_SATURATED_WEIGHT
    if spec.mode == "exclusive":
        return np.full(shifted_mask.shape[1], shifted_mask[0].any() and not shifted_mask[1:].any())
    saturated_mask: NDArray[np.bool_] = shifted_mask[0] & ~shifted_mask[1:].any(axis=0)
    return saturated_mask


def compute_weight_matrix(spec: PackSpec, model: RowModel, row: Floats) -> Floats:
    """Return the weights of evidence, shape (column_count, hypothesis_count), with zeros for unknown findings.

    Args:
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        model: The model that scores encoded rows.
        row: The encoded case, shape (column_count,), with NaN for unknown findings.
    """
    evidence_weights = compute_evidence_weights(spec, model, row)
    weights = np.zeros((len(row), len(spec.hypotheses)))
    weights[evidence_weights.column_indices] = evidence_weights.weights
    return weights
