"""Proof standards: the probability margin by which one position defeats another."""

import numpy as np
from numpy.typing import NDArray

from argxai.schema.base import DECIMAL_PLACES
from argxai.schema.spec import Cutoffs, PackSpec, Thresholds


def _is_rival_defeated(
    probability: NDArray[np.float64], rival_probability: NDArray[np.float64], thresholds: Thresholds
) -> NDArray[np.bool_]:
    """Return whether `probability` defeats `rival_probability`, elementwise, in their broadcast shape."""
    margin = np.round(probability - rival_probability, DECIMAL_PLACES)
    if thresholds.standard == "preponderance":
        return margin > 0
    if thresholds.standard == "clear_and_convincing":
        return margin >= thresholds.lead
    return (margin >= thresholds.lead) & (np.round(rival_probability, DECIMAL_PLACES) <= thresholds.reasonable_doubt)


def _compare_with_cutoffs(
    probabilities: NDArray[np.float64], cutoffs: Cutoffs
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return the masks of the accepted and of the rejected probabilities."""
    rounded_probabilities = probabilities.round(DECIMAL_PLACES)
    is_accepted = rounded_probabilities >= cutoffs.accept_at
    return is_accepted, ~is_accepted if cutoffs.reject_at is None else rounded_probabilities <= cutoffs.reject_at


def _compute_exclusive_mask(spec: PackSpec, probabilities: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return which hypotheses are undefeated. Below a threshold, the other hypotheses compete among themselves."""
    if not spec.cutoffs:
        return ~_is_rival_defeated(probabilities.max(axis=1, keepdims=True), probabilities, spec.thresholds)
    [(positive, cutoffs)] = spec.cutoffs.items()
    positive_index = spec.hypothesis_ids.index(positive)
    is_accepted, is_rejected = _compare_with_cutoffs(probabilities[:, positive_index], cutoffs)
    best_rival_probabilities = np.delete(probabilities, positive_index, axis=1).max(axis=1, keepdims=True)
    is_undefeated = ~_is_rival_defeated(best_rival_probabilities, probabilities, spec.thresholds)
    is_undefeated[is_accepted] = False
    is_undefeated[:, positive_index] = ~is_rejected
    return is_undefeated


def _withhold_inconsistent_labels(
    spec: PackSpec, is_accepted: NDArray[np.bool_], is_rejected: NDArray[np.bool_]
) -> None:
    """Clear in place the decisions that contradict `spec.implied_labels`."""
    for label, broader_label in spec.implied_labels.items():
        label_index, broader_index = map(spec.hypothesis_ids.index, (label, broader_label))
        is_accepted[:, label_index] &= is_accepted[:, broader_index]
        is_rejected[:, broader_index] &= is_rejected[:, label_index]


def compute_predicted_mask(spec: PackSpec, probabilities: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return the model's decisions, which ignore the proof standard: by threshold, or else the most probable side.

    Args:
        spec: Supplies `mode` and `cutoffs`.
        probabilities: Shape (row_count, hypothesis_count), ordered as `spec.hypothesis_ids`.

    Returns:
        The shape of `probabilities`. In an exclusive pack each row has one true entry, and ties are broken by id.
    """
    scores = probabilities.round(DECIMAL_PLACES)
    for hypothesis, cutoffs in spec.cutoffs.items():
        index = spec.hypothesis_ids.index(hypothesis)
        scores[:, index] = np.where(scores[:, index] >= cutoffs.accept_at, np.inf, -np.inf)
    if spec.mode == "multilabel":
        return scores > 0.5
    id_order = np.argsort(spec.hypothesis_ids)
    predicted_mask: NDArray[np.bool_] = id_order[scores[:, id_order].argmax(axis=1), None] == np.arange(len(id_order))
    return predicted_mask


def compute_undefeated_mask(spec: PackSpec, probabilities: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return a mask of the positions that no rival defeats under the pack's proof standard.

    Args:
        spec: Supplies `mode`, `thresholds`, `cutoffs` and each label's `accept_at` and `reject_at`.
        probabilities: Shape (row_count, hypothesis_count), ordered as `spec.hypothesis_ids`.

    Returns:
        Shape (row_count, hypothesis_count, 2). Index 0 of the last axis is "holds", and 1 is "does not hold".
    """
    if spec.mode == "exclusive":
        is_undefeated = _compute_exclusive_mask(spec, probabilities)
        return np.stack([is_undefeated, np.zeros_like(is_undefeated)], axis=2)
    accept_at = np.array([label.accept_at for label in spec.hypotheses], dtype=np.float64)  # None becomes NaN
    reject_at = np.array([label.reject_at for label in spec.hypotheses], dtype=np.float64)
    is_accepted = np.where(
        np.isnan(accept_at),
        _is_rival_defeated(probabilities, 1 - probabilities, spec.thresholds),
        probabilities >= accept_at,
    )
    is_rejected = np.where(
        np.isnan(reject_at),
        _is_rival_defeated(1 - probabilities, probabilities, spec.thresholds),
        probabilities <= reject_at,
    )
    for label, cutoffs in spec.cutoffs.items():
        label_index = spec.hypothesis_ids.index(label)
        is_accepted[:, label_index], is_rejected[:, label_index] = _compare_with_cutoffs(
            probabilities[:, label_index], cutoffs
        )
    _withhold_inconsistent_labels(spec, is_accepted, is_rejected)
    return np.stack([is_accepted | ~is_rejected, is_rejected | ~is_accepted], axis=2)
