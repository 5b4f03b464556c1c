"""Five-fold cross-validation by patient group, with metrics pooled over the folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

from argxai.models.base import Floats
from argxai.models.folds import assign_folds
from argxai.schema.errors import CaseError
from argxai.training.hsdreport.trainer import AblationConfig, HSDreportTrainer, IndexArray
from argxai.training.metrics import compute_auroc

FOLD_COUNT = 5
_BOOTSTRAP_SAMPLE_COUNT = 2000


@dataclass(frozen=True)
class OutOfFoldScores:
    """Each patient's outputs from the network that was not trained on that patient."""

    scores: Floats  # standardized; shape (patient_count, label_count, description_count)
    heart_fractions: Floats  # per recording, the fraction of windows classified as heart sounds


def assign_patient_folds(trainer: HSDreportTrainer) -> IndexArray:
    """Return each patient's fold, from a hash of the patient's group, with shape (patient_count,).

    Args:
        trainer: Supplies the corpus.

    Raises:
        CaseError: If fewer than 3 folds are non-empty.
    """
    # The folds depend on neither the labels nor the training seed, so that runs with other settings are paired.
    folds = assign_folds(None, [patient.group for patient in trainer.corpus.patients], FOLD_COUNT, seed=0)
    if (fold_count := len(np.unique(folds))) < 3:
        raise CaseError(
            f"data must yield at least 3 non-empty folds, got {fold_count} from {len(folds)} patients.", field="data"
        )
    return folds


def cross_validate(trainer: HSDreportTrainer, variant: AblationConfig, checkpoint_directory: Path) -> OutOfFoldScores:
    """Train one network per fold, and return the out-of-fold scores.

    Args:
        trainer: Supplies the corpus and trains the networks.
        variant: The ablation settings.
        checkpoint_directory: Stores one checkpoint per fold.

    Returns:
        The scores, standardized with each fold's training patients.

    Raises:
        CaseError: If there are too few patient groups.
    """
    folds = assign_patient_folds(trainer)
    scores = np.zeros((len(folds), *trainer.get_query_indices(variant).shape))
    heart_fractions = np.zeros(len(trainer.site_codes))
    recording_folds = np.repeat(folds, [len(recording_indices) for recording_indices in trainer.recording_indices])
    for fold in np.unique(folds):
        training_rows = np.flatnonzero(folds != fold)
        network = trainer.fit_network(training_rows, variant, checkpoint_directory / f"fold{fold}.pt")
        logits, fold_heart_fractions = trainer.score_patients(network, training_rows, variant)
        mean, standard_deviation = trainer.compute_logit_statistics(logits, training_rows)
        scores[folds == fold] = ((logits - mean) / standard_deviation)[folds == fold]
        heart_fractions[recording_folds == fold] = fold_heart_fractions[recording_folds == fold]
    return OutOfFoldScores(scores, heart_fractions)


def fit_platt_scaling(true_labels: Floats, scores: Floats) -> tuple[float, float]:
    """Fit Platt scaling for one label.

    Args:
        true_labels: 1, 0 or NaN for unknown, of shape (patient_count,).
        scores: Shape (patient_count,).

    Returns:
        The slope and the intercept. If only one class occurs or the slope is not positive, they are 0 and the log odds
        of the smoothed base rate.
    """
    known_mask = ~np.isnan(true_labels)
    if len(set(true_labels[known_mask])) == 2:
        regression = LogisticRegression(alpha=0.1).fit(scores[known_mask, None], true_labels[known_mask])
        if regression.coef_[0, 0] > 0:
            return float(regression.coef_[0, 0]), float(regression.intercept_[0])
    return 0.0, float(np.log(((true_labels == 1).sum() + 1) / ((true_labels == 0).sum() + 1)))


def calibrate_out_of_fold(trainer: HSDreportTrainer, scores: Floats) -> Floats:
    """Return probabilities with the shape of `scores`, each fold calibrated on the other folds.

    Args:
        trainer: Supplies the targets, the folds and each descriptor's parent label.
        scores: Out-of-fold scores of shape (patient_count, label_count).
    """
    folds, probabilities = assign_patient_folds(trainer), np.zeros(scores.shape)
    for fold in np.unique(folds):
        for label_index, (true_labels, label_scores) in enumerate(zip(trainer.targets.T, scores.T, strict=True)):
            slope, intercept = fit_platt_scaling(true_labels[folds != fold], label_scores[folds != fold])
            probabilities[folds == fold, label_index] = expit(slope * label_scores[folds == fold] + intercept)
    for descriptor_index, parent_index in trainer.descriptor_parents.items():
        probabilities[:, descriptor_index] *= probabilities[:, parent_index]
    return probabilities


def sample_bootstrap_indices(patient_count: int) -> IndexArray:
    """Return indices of shape (1 + _BOOTSTRAP_SAMPLE_COUNT, patient_count): the identity, then bootstrap samples.

    Args:
        patient_count: The sample size.
    """
    return np.vstack(
        [
            np.arange(patient_count),
            np.random.default_rng(0).integers(patient_count, size=(_BOOTSTRAP_SAMPLE_COUNT, patient_count)),
        ]
    )


def summarize_bootstrap(values: Floats) -> list[float]:
    """Return a metric's estimate and the bounds of its 95% interval, or an empty list if the estimate is NaN.

    Args:
        values: The metric for each row of `sample_bootstrap_indices`.
    """
    if np.isnan(values[0]):
        return []
    return [round(float(value), 3) for value in (values[0], *np.nanquantile(values[1:], [0.025, 0.975]))]


def bootstrap_auroc(true_labels: Floats, scores: Floats, patient_mask: NDArray[np.bool_]) -> Floats:
    """Return the AUROC for each row of `sample_bootstrap_indices`, or a single NaN if no patient is selected.

    Args:
        true_labels: 1, 0 or NaN for unknown, of shape (patient_count,).
        scores: Shape (patient_count,).
        patient_mask: The patients to include, of shape (patient_count,).
    """
    patient_mask = patient_mask & ~np.isnan(true_labels)
    if not patient_mask.any():
        return np.array([np.nan])
    sample_indices = np.flatnonzero(patient_mask)[sample_bootstrap_indices(int(patient_mask.sum()))]
    return compute_auroc(true_labels[sample_indices] == 1, scores[sample_indices])


def compute_label_metrics(trainer: HSDreportTrainer, scores: Floats) -> dict[str, dict[str, Any]]:
    """Compute AUROC, precision, recall and F1 with bootstrap intervals. The decision threshold is 0.5, as in the paper.

    Args:
        trainer: Supplies the labels and the folds.
        scores: Out-of-fold scores of shape (patient_count, label_count).

    Returns:
        The metrics by label, with the patient counts and whether the AUROC interval lies above 0.5.
    """
    labels: Sequence[str] = trainer.corpus.labels
    metrics_by_label = {}
    for label_index, probabilities in enumerate(calibrate_out_of_fold(trainer, scores).T):
        true_labels = trainer.true_labels[:, label_index]
        known_mask = ~np.isnan(true_labels)
        # A descriptor's AUROC is conditional on its parent label, or murmur detection alone would exceed 0.5.
        auroc = summarize_bootstrap(
            bootstrap_auroc(trainer.targets[:, label_index], scores[:, label_index], known_mask)
        )
        metrics_by_label[labels[label_index]] = {
            "cases": int((true_labels == 1).sum()),
            "of": int(known_mask.sum()),
            "auroc": auroc,
            **_bootstrap_decision_metrics(true_labels[known_mask] == 1, probabilities[known_mask] >= 0.5),
            "beats_chance": bool(auroc) and auroc[1] > 0.5,
        }
    return metrics_by_label


def _bootstrap_decision_metrics(
    positive_mask: NDArray[np.bool_], predicted_mask: NDArray[np.bool_]
) -> dict[str, list[float]]:
    """Return precision, recall and F1 with their intervals, from arrays of shape (patient_count,)."""
    precision = recall = f1 = np.array([np.nan, np.nan])
    if positive_mask.size:
        # Each bootstrap sample is one column of a multi-label problem, so a single call scores all of them.
        sample_indices = sample_bootstrap_indices(len(positive_mask)).T
        precision, recall, f1, _ = precision_recall_fscore_support(
            positive_mask[sample_indices], predicted_mask[sample_indices], average=None, zero_division=np.nan
        )
    return {
        "precision": summarize_bootstrap(precision),
        "recall": summarize_bootstrap(np.nan_to_num(recall)),
        "f1": summarize_bootstrap(np.nan_to_num(f1)),
    }
