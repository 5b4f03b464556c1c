"""The metrics on DiagramNet's model card."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import distance

from argxai.families.diagramnet.analysis import MurmurAnalysis
from argxai.families.diagramnet.classes import DIAGNOSES, S1, S2
from argxai.modalities.audio.frame_runs import FrameRun
from argxai.training.heart_sounds.datasets import StateAnnotation
from argxai.training.metrics import compute_sensitivity_and_specificity

MATCH_TOLERANCE_SECONDS = 0.06


def compute_true_fraction(flags: Iterable[bool]) -> float | None:
    """Return the fraction of true values, rounded to 4 decimal places, or None if there are no values.

    Args:
        flags: The values to count.
    """
    values = list(flags)
    return round(sum(values) / len(values), 4) if values else None


def get_stage_predictions(analysis: MurmurAnalysis) -> dict[str, str]:
    """Return the top hypothesis of stages 3, 6 and 7 by stage name, even if the verdict would be withheld.

    Args:
        analysis: The model's output for one recording.
    """
    hypotheses = list(analysis.shape_probabilities)
    return {
        "initial": hypotheses[int(analysis.evaluation.initial_probabilities.argmax())],
        "shape_and_phase": max(hypotheses, key=analysis.shape_probabilities.__getitem__),
        "combined": max(hypotheses, key=analysis.combined_probabilities.__getitem__),
    }


def compute_macro_average(groups: Sequence[str], flags: Sequence[bool]) -> float | None:
    """Return the unweighted mean over groups of the fraction of true flags, or None if there are no groups.

    Args:
        groups: The group of each observation.
        flags: The value of each observation.
    """
    flags_by_group = defaultdict(list)
    for group, flag in zip(groups, flags, strict=True):
        flags_by_group[group].append(flag)
    return (
        round(float(np.mean([np.mean(group_flags) for group_flags in flags_by_group.values()])), 4)
        if flags_by_group
        else None
    )


def compute_class_metrics(true_labels: Sequence[str], predicted_labels: Sequence[str]) -> dict[str, Any]:
    """Return the sensitivity and specificity of each diagnosis.

    Sensitivity is TP / (TP + FN); the paper misprints the formula.

    Args:
        true_labels: The true diagnosis of each observation.
        predicted_labels: The predicted diagnosis of each observation.
    """
    true_array, predicted_array = np.array(true_labels, dtype=str), np.array(predicted_labels, dtype=str)
    return {
        diagnosis: compute_sensitivity_and_specificity(true_array == diagnosis, predicted_array == diagnosis)
        for diagnosis in DIAGNOSES
    }


def count_sound_matches(cycle: Sequence[FrameRun], annotations: Sequence[StateAnnotation]) -> tuple[int, int, int]:
    """Match detected S1 and S2 to annotated ones by state and, within `MATCH_TOLERANCE_SECONDS`, by centre.

    A detection outside all annotated intervals is counted only if it matches an annotated sound.

    Args:
        cycle: The predicted runs of heart cycle states.
        annotations: The ground-truth intervals.

    Returns:
        The numbers of detected, annotated and matched sounds.
    """
    unmatched_sounds = [
        (annotation.state - 1, (annotation.start_seconds + annotation.end_seconds) / 2)
        for annotation in annotations
        if annotation.state - 1 in (S1, S2)
    ]
    annotated_count, detected_count = len(unmatched_sounds), 0
    for run in cycle:
        if run.value in (S1, S2):
            centre_seconds = sum(run.span_seconds) / 2
            candidates = [
                sound
                for sound in unmatched_sounds
                if sound[0] == run.value and abs(sound[1] - centre_seconds) <= MATCH_TOLERANCE_SECONDS
            ]
            if candidates:
                unmatched_sounds.remove(candidates[0])
            detected_count += bool(candidates) or any(
                annotation.start_seconds <= centre_seconds < annotation.end_seconds for annotation in annotations
            )
    return detected_count, annotated_count, annotated_count - len(unmatched_sounds)


def compute_dice(predicted_mask: NDArray[np.bool_], true_mask: NDArray[np.bool_]) -> float:
    """Return the Dice coefficient, rounded to 4 decimal places; 0 if both masks are all False.

    Args:
        predicted_mask: Shape (frame_count,).
        true_mask: Shape (frame_count,).
    """
    return round(1 - float(distance.dice(predicted_mask, true_mask)), 4) if true_mask.any() else 0.0
