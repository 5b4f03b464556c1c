"""The main metrics on CirCor and BMD-HS, and checks for confounding by data set."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.training.hsdreport.corpus import VALVE_DISEASES
from argxai.training.hsdreport.evaluation import bootstrap_auroc, calibrate_out_of_fold, summarize_bootstrap
from argxai.training.hsdreport.trainer import HSDreportTrainer

_ACCEPT_THRESHOLD = 0.6  # under the default proof standard


def compute_summary_aurocs(
    trainer: HSDreportTrainer, scores: Floats, patient_mask: NDArray[np.bool_] | None = None
) -> dict[str, list[float]]:
    """Compute the AUROCs for murmur and for the valve diseases, each within one data set to exclude confounding.

    Args:
        trainer: Supplies the public corpus and its labels.
        scores: Out-of-fold scores of shape (patient_count, label_count).
        patient_mask: The patients to include, of shape (patient_count,); None includes all.

    Returns:
        The estimate and its 95% bounds for `murmur`, and for the macro average `valve_diseases`.
    """
    patient_mask = np.ones(len(scores), dtype=np.bool_) if patient_mask is None else patient_mask
    murmur_index, valve_indices = trainer.corpus.labels.index("murmur"), _get_valve_indices(trainer)
    return {
        "murmur": summarize_bootstrap(
            bootstrap_auroc(trainer.true_labels[:, murmur_index], scores[:, murmur_index], patient_mask)
        ),
        "valve_diseases": _compute_macro_auroc(trainer, scores, valve_indices, patient_mask),
    }


def compute_cross_dataset_metrics(trainer: HSDreportTrainer, scores: Floats) -> dict[str, Any]:
    """Return AUROCs and acceptance counts of each data set's labels on the other data set, which lacks those labels.

    Args:
        trainer: Supplies the public corpus and its labels.
        scores: Out-of-fold scores of shape (patient_count, label_count).
    """
    murmur_index, valve_indices = trainer.corpus.labels.index("murmur"), _get_valve_indices(trainer)
    is_adult = np.array([patient.source == "bmdhs" for patient in trainer.corpus.patients])
    has_valve_disease = (trainer.true_labels[:, valve_indices] == 1).any(axis=1)
    has_murmur = trainer.true_labels[:, murmur_index] == 1
    accepted_mask = calibrate_out_of_fold(trainer, scores) >= _ACCEPT_THRESHOLD
    has_accepted_valve_disease = accepted_mask[:, valve_indices].any(axis=1) & accepted_mask[:, murmur_index]
    group_masks = {
        "healthy_adults": is_adult & ~has_valve_disease,
        "diseased_adults": has_valve_disease,
        "children_without_murmur": ~is_adult & ~has_murmur,
        "children_with_murmur": has_murmur,
    }
    return {
        "murmur_auroc_for_disease_in_adults": summarize_bootstrap(
            bootstrap_auroc(has_valve_disease.astype(float), scores[:, murmur_index], is_adult)
        ),
        "murmur_auroc_for_set_among_healthy": summarize_bootstrap(
            bootstrap_auroc(is_adult.astype(float), scores[:, murmur_index], ~has_valve_disease & ~has_murmur)
        ),
        "valve_auroc_among_diseased_adults": _compute_macro_auroc(trainer, scores, valve_indices, has_valve_disease),
        "accepted_if_taken_for_adults": {
            group_name: {
                "of": int(group_mask.sum()),
                "murmur": int(accepted_mask[group_mask, murmur_index].sum()),
                "valve_disease": int(has_accepted_valve_disease[group_mask].sum()),
            }
            for group_name, group_mask in group_masks.items()
        },
    }


def _get_valve_indices(trainer: HSDreportTrainer) -> list[int]:
    return [trainer.corpus.labels.index(label) for label in VALVE_DISEASES]


def _compute_macro_auroc(
    trainer: HSDreportTrainer, scores: Floats, label_indices: list[int], patient_mask: NDArray[np.bool_]
) -> list[float]:
    """Return the mean AUROC and its interval. The labels are known for the same patients, so samples are paired."""
    return summarize_bootstrap(
        np.mean(
            [
                bootstrap_auroc(trainer.true_labels[:, label_index], scores[:, label_index], patient_mask)
                for label_index in label_indices
            ],
            axis=0,
        )
    )
