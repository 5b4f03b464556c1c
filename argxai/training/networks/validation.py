"""Stratified cross-validation, grouped by patient."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.models.folds import assign_folds
from argxai.training.metrics import compute_metrics

RowMask = NDArray[np.bool_]


def predict_out_of_fold(fold_indices: NDArray[np.int64], predict: Callable[[RowMask], Floats]) -> Floats:
    """Return out-of-fold probabilities in row order, of shape (row_count, hypothesis_count).

    Args:
        fold_indices: Shape (row_count,).
        predict: Fits on the rows of a training mask, and returns the probabilities of the other rows.
    """
    fold_predictions = [predict(fold_indices != fold_index) for fold_index in np.unique(fold_indices)]
    return np.concatenate(fold_predictions)[np.argsort(np.argsort(fold_indices, kind="stable"))]


def cross_validate(
    hypothesis_ids: Sequence[str],
    true_labels: NDArray[np.int64],
    patient_ids: Sequence[str],
    fold_count: int,
    seed: int,
    predict: Callable[[RowMask], Floats],
) -> dict[str, Any]:
    """Return the out-of-fold metrics, with a description of the procedure under `method`.

    Args:
        hypothesis_ids: The hypothesis of each probability column.
        true_labels: Shape (row_count,) or (row_count, label_count).
        patient_ids: One id for each row, or empty.
        fold_count: The number of folds.
        seed: The seed of the fold assignment.
        predict: Fits on the rows of a training mask, and returns the probabilities of the other rows.

    Raises:
        OptionError: If `fold_count` is less than 2.
        CaseError: If all rows belong to one patient.
    """
    fold_ids = assign_folds(true_labels, patient_ids, fold_count, seed)
    is_grouped = any(count > 1 for patient_id, count in Counter(patient_ids).items() if patient_id)
    method = f"{fold_ids.max() + 1}-fold stratified cross-validation{', split by patient' * is_grouped}, seed {seed}"
    return {"method": method, **compute_metrics(hypothesis_ids, true_labels, predict_out_of_fold(fold_ids, predict))}
