"""Model card metrics on held-out predictions that are specific to the perceptron."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.explainers.no_safe_prediction import compute_safe_mask, compute_safe_thresholds
from argxai.models.base import Floats
from argxai.training.metrics import compute_metrics

Int64Array = NDArray[np.int64]


def compute_mlp_metrics(hypotheses: Sequence[str], true_labels: Int64Array, probabilities: Floats) -> dict[str, Any]:
    """Return the standard metrics, with each hypothesis's sensitivity at 100% specificity added.

    Args:
        hypotheses: The hypothesis ids, in column order.
        true_labels: Class indices of shape (row_count,).
        probabilities: Held-out probabilities of shape (row_count, hypothesis_count).
    """
    metrics = compute_metrics(hypotheses, true_labels, probabilities)
    for class_index, (hypothesis_id, class_probabilities) in enumerate(zip(hypotheses, probabilities.T, strict=True)):
        detected_mask = (
            class_probabilities[true_labels == class_index] > class_probabilities[true_labels != class_index].max()
        )
        metrics["hypotheses"][hypothesis_id]["sensitivity_at_full_specificity"] = round(float(detected_mask.mean()), 4)
    return metrics


def compute_safety_metrics(
    true_labels: Int64Array, probabilities: Floats, fold_indices: Int64Array, max_error: float
) -> dict[str, Any]:
    """Return the coverage and error rate of safe predictions, with each fold's thresholds fitted on the other folds.

    Args:
        true_labels: Class indices of shape (row_count,).
        probabilities: Held-out probabilities of shape (row_count, hypothesis_count).
        fold_indices: The fold of each row, of shape (row_count,).
        max_error: The maximum error rate of a safe prediction.
    """
    safe_mask = np.zeros(len(true_labels), dtype=bool)
    for fold in np.unique(fold_indices):
        fold_mask = fold_indices == fold
        safe_mask[fold_mask] = compute_safe_mask(
            probabilities[fold_mask],
            compute_safe_thresholds(probabilities[~fold_mask], true_labels[~fold_mask], max_error),
        )
    error_mask = probabilities.argmax(axis=1) != true_labels
    return {
        "max_error": max_error,
        "share_with_a_safe_prediction": round(float(safe_mask.mean()), 4),
        "error_of_safe_predictions": round(float(error_mask[safe_mask].mean()), 4) if safe_mask.any() else None,
    }
