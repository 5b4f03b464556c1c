"""Classification metrics. They use only SciPy, because `learn` and `evaluate` run without scikit-learn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binned_statistic, binomtest, rankdata
from scipy.stats.contingency import crosstab

from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES

_CALIBRATION_BIN_EDGES = np.arange(11) / 10
_MIN_PROBABILITY = 1e-15  # keeps the log loss finite
# The cells of a binary confusion matrix, in row-major order with the positive class first.
_BINARY_CONFUSION_CELLS = ("true_positive", "false_negative", "false_positive", "true_negative")


def compute_metrics(
    hypothesis_ids: Sequence[str],
    true_labels: ArrayLike,
    probabilities: ArrayLike,
    decisions: NDArray[np.bool_] | None = None,
) -> dict[str, Any]:
    """Return the metrics for a model card, rounded to four decimal places.

    Multi-label decisions use a threshold of 0.5, and a case is correct if all of its labels are. Calibration is that of
    the top hypothesis, or of every label. Its error is the weighted mean gap between predicted probability and observed
    frequency, over ten bins.

    Args:
        hypothesis_ids: The hypothesis of each column of `probabilities`.
        true_labels: Hypothesis indices of shape (case_count,) or, for a multi-label model, zeros and ones of shape
            (case_count, hypothesis_count).
        probabilities: Shape (case_count, hypothesis_count).
        decisions: The hypotheses that a pack's thresholds select, in the shape of `probabilities`. They replace the
            most probable ones in the accuracy and the confusion matrix.
    """
    label_array = np.asarray(true_labels)
    rounded_probabilities = np.asarray(probabilities, dtype=np.float64).round(DECIMAL_PLACES)
    if label_array.ndim == 1:
        hypothesis_indices = np.arange(len(hypothesis_ids))
        id_order = np.argsort(list(hypothesis_ids))  # break ties by id, as a prediction does
        top_indices = id_order[rounded_probabilities[:, id_order].argmax(axis=1)]
        true_mask = label_array[:, None] == hypothesis_indices
        predicted_mask = top_indices[:, None] == hypothesis_indices
        calibration_bins = _compute_calibration_bins(rounded_probabilities[predicted_mask], true_mask[predicted_mask])
        if decisions is not None:
            predicted_mask, top_indices = decisions, decisions.argmax(axis=1)
        true_label_probabilities = rounded_probabilities[true_mask]
        brier_score = ((rounded_probabilities - true_mask) ** 2).sum(axis=1).mean()
        counts = crosstab(label_array, top_indices, levels=(hypothesis_indices, hypothesis_indices)).count
        confusion_rows = [dict(zip(hypothesis_ids, row, strict=True)) for row in counts.tolist()]
    else:
        true_mask, predicted_mask = (
            label_array.astype(bool),
            rounded_probabilities >= 0.5 if decisions is None else decisions,
        )
        calibration_bins = _compute_calibration_bins(rounded_probabilities.ravel(), true_mask.ravel())
        true_label_probabilities = np.where(true_mask, rounded_probabilities, 1 - rounded_probabilities)
        brier_score = ((rounded_probabilities - true_mask) ** 2).mean()
        confusion_rows = list(map(_count_binary_confusion, true_mask.T, predicted_mask.T, strict=True))
    correct_count = int((predicted_mask == true_mask).all(axis=1).sum())
    accuracy_interval = binomtest(correct_count, len(label_array)).proportion_ci(method="wilson")
    calibration_gaps = [abs(row["stated"] - row["observed"]) for row in calibration_bins]
    calibration_error = np.average(calibration_gaps, weights=[row["cases"] for row in calibration_bins])
    aurocs = list(map(compute_auroc, true_mask.T, rounded_probabilities.T, strict=True))
    return {
        "cases": len(label_array),
        "accuracy": _round_metric(correct_count / len(label_array)),
        "accuracy_interval": [_round_metric(bound) for bound in accuracy_interval],
        "log_loss": _round_metric(-np.log(np.maximum(true_label_probabilities, _MIN_PROBABILITY)).mean()),
        "brier": _round_metric(brier_score),
        "calibration_error": _round_metric(calibration_error),
        "calibration": calibration_bins,
        "hypotheses": {
            hypothesis_id: {
                "cases": int(true_mask[:, index].sum()),
                **compute_sensitivity_and_specificity(true_mask[:, index], predicted_mask[:, index]),
                "auroc": None if np.isnan(aurocs[index]) else _round_metric(float(aurocs[index])),
            }
            for index, hypothesis_id in enumerate(hypothesis_ids)
        },
        "confusion": dict(zip(hypothesis_ids, confusion_rows, strict=True)),
    }


def compute_auroc(positive_mask: NDArray[np.bool_], scores: Floats) -> Floats:
    """Return the AUROC along the last axis, or NaN where only one class occurs.

    This is the normalized Mann-Whitney U statistic. `scipy.stats.mannwhitneyu` is not vectorized over rows whose class
    sizes differ, as those of bootstrap samples do.

    Args:
        positive_mask: Shape (..., case_count).
        scores: The same shape.
    """
    positive_counts = positive_mask.sum(axis=-1)
    pair_counts = positive_counts * (positive_mask.shape[-1] - positive_counts)
    rank_sums = (rankdata(scores, axis=-1) * positive_mask).sum(axis=-1)
    u_statistics = rank_sums - positive_counts * (positive_counts + 1) / 2
    return np.asarray(u_statistics / np.where(pair_counts, pair_counts, np.nan))


def compute_sensitivity_and_specificity(
    true_mask: NDArray[np.bool_], predicted_mask: NDArray[np.bool_]
) -> dict[str, float | None]:
    """Return `sensitivity` and `specificity`, rounded to four decimal places; None if its class does not occur.

    Args:
        true_mask: Whether each case is positive, of shape (case_count,).
        predicted_mask: Whether each case is predicted to be positive, of the same shape.
    """
    correct_mask = predicted_mask == true_mask
    return {
        name: _round_metric(correct_mask[class_mask].mean()) if class_mask.any() else None
        for name, class_mask in (("sensitivity", true_mask), ("specificity", ~true_mask))
    }


def _count_binary_confusion(true_mask: NDArray[np.bool_], predicted_mask: NDArray[np.bool_]) -> dict[str, int]:
    """Return the confusion matrix of one label, from arrays of shape (case_count,)."""
    counts = crosstab(true_mask, predicted_mask, levels=([True, False], [True, False])).count
    return dict(zip(_BINARY_CONFUSION_CELLS, counts.ravel().tolist(), strict=True))


def _compute_calibration_bins(probabilities: Floats, outcomes: NDArray[np.bool_]) -> list[dict[str, float]]:
    """Return the non-empty calibration bins for two arrays of shape (prediction_count,)."""
    case_counts, probability_sums, outcome_sums = binned_statistic(
        probabilities.clip(0, 1), [np.ones_like(probabilities), probabilities, outcomes], "sum", _CALIBRATION_BIN_EDGES
    ).statistic
    return [
        {
            "from": float(_CALIBRATION_BIN_EDGES[bin_index]),
            "to": float(_CALIBRATION_BIN_EDGES[bin_index + 1]),
            "cases": int(case_counts[bin_index]),
            "stated": _round_metric(probability_sums[bin_index] / case_counts[bin_index]),
            "observed": _round_metric(outcome_sums[bin_index] / case_counts[bin_index]),
        }
        for bin_index in np.flatnonzero(case_counts)
    ]


def _round_metric(number: float) -> float:
    return round(float(number), 4) + 0.0
