"""Evaluate a trained pack on the held-out CirCor and BMD-HS patients, for `argxai evaluate murmur DATA`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from argxai.families.diagramnet.analysis import MurmurAnalysis
from argxai.families.diagramnet.classes import DIAGNOSES, NO_MURMUR
from argxai.families.diagramnet.model import AbductiveModel
from argxai.modalities.audio.envelope import Floats
from argxai.modalities.audio.reader import decode_audio
from argxai.training.diagramnet.calibration import decide_verdict
from argxai.training.diagramnet.clips import UNKNOWN_LABEL
from argxai.training.diagramnet.corpus import LOUDEST_SITE_BY_DISEASE, build_circor_labels, split_bmdhs
from argxai.training.diagramnet.metrics import (
    compute_dice,
    compute_true_fraction,
    count_sound_matches,
    get_stage_predictions,
)
from argxai.training.heart_sounds.datasets import (
    BmdPatient,
    CircorRecording,
    StateAnnotation,
    check_datasets,
    read_bmdhs,
    read_circor,
)

if TYPE_CHECKING:
    from argxai.pack import Pack

SampleAnalyzer = Callable[[Floats], MurmurAnalysis]


def _summarize_verdicts(verdicts: Sequence[Sequence[str | None]]) -> dict[str, Any]:
    """Return the fractions of cases with any disease verdict, and with the no-murmur verdict for every recording."""
    return {
        "count": len(verdicts),
        "called_diseased": compute_true_fraction(
            any(verdict not in (None, NO_MURMUR) for verdict in case_verdicts) for case_verdicts in verdicts
        ),
        "cleared": compute_true_fraction(
            all(verdict == NO_MURMUR for verdict in case_verdicts) for case_verdicts in verdicts
        ),
    }


def _compute_pooled_dice(analyzed_recordings: Sequence[tuple[CircorRecording, MurmurAnalysis]]) -> float:
    """Return the Dice coefficient of the murmur masks, pooled over all annotated frames."""
    predicted_mask = np.concatenate(
        [analysis.evaluation.observation.murmur_mask for _, analysis in analyzed_recordings]
    )
    true_labels = np.concatenate(
        [
            build_circor_labels(recording, len(analysis.evaluation.observation.murmur_mask))[1]
            for recording, analysis in analyzed_recordings
        ]
    )
    return compute_dice(predicted_mask[true_labels != UNKNOWN_LABEL], true_labels[true_labels != UNKNOWN_LABEL] == 1)


def _compute_oracle_dice(analyzed_recordings: Sequence[tuple[CircorRecording, MurmurAnalysis]]) -> float:
    """Return an upper bound on the Dice coefficient: masks from the true timing labels and the predicted S1 and S2."""
    predicted_arrays, true_arrays = [], []
    for recording, analysis in analyzed_recordings:
        observation = analysis.evaluation.observation
        annotations = [StateAnnotation(*run.span_seconds, run.value + 1) for run in observation.cycle]
        predicted_arrays.append(
            build_circor_labels(replace(recording, annotations=annotations), len(observation.murmur_mask))[1]
        )
        true_arrays.append(build_circor_labels(recording, len(observation.murmur_mask))[1])
    predicted_labels, true_labels = np.concatenate(predicted_arrays), np.concatenate(true_arrays)
    return compute_dice(
        predicted_labels[true_labels != UNKNOWN_LABEL] == 1, true_labels[true_labels != UNKNOWN_LABEL] == 1
    )


def score_circor(
    analyze_samples: SampleAnalyzer, min_lead: float, recordings: Sequence[CircorRecording]
) -> dict[str, Any]:
    """Compute segmentation and verdict metrics on CirCor recordings.

    The age is not passed, since the pack withholds the diagnosis of any child.

    Args:
        analyze_samples: Runs the model on a waveform.
        min_lead: The minimum lead of an accepted verdict.
        recordings: The held-out recordings.

    Returns:
        The F1 score for S1 and S2, Dice coefficients of the murmur mask, and verdict rates by patient and by recording.
    """
    analyzed_recordings = [(recording, analyze_samples(decode_audio(recording.path))) for recording in recordings]
    detected_count, annotated_count, match_count = np.sum(
        [
            count_sound_matches(analysis.evaluation.observation.cycle, recording.annotations)
            for recording, analysis in analyzed_recordings
        ],
        axis=0,
    )
    verdicts: dict[str, dict[str, list[str | None]]] = defaultdict(lambda: defaultdict(list))
    for recording, analysis in analyzed_recordings:
        verdicts[recording.patient_murmur][recording.subject].append(decide_verdict(analysis, min_lead))
    murmur_pairs = [pair for pair in analyzed_recordings if pair[0].has_murmur_at_site]
    murmur_free_pairs = [pair for pair in analyzed_recordings if pair[0].patient_murmur == "Absent"]
    return {
        "recordings": len(analyzed_recordings),
        "s1_s2_f1": round(float(2 * match_count / (detected_count + annotated_count)), 4),
        "dice_murmur_recordings": _compute_pooled_dice(murmur_pairs),
        "dice_with_murmur_free_recordings": _compute_pooled_dice(murmur_pairs + murmur_free_pairs),
        "dice_given_timing_labels": _compute_oracle_dice(murmur_pairs),
        "murmur_free_children": _summarize_verdicts(list(verdicts["Absent"].values())),
        "murmur_free_recordings": _summarize_verdicts(
            [[decide_verdict(analysis, min_lead)] for _, analysis in murmur_free_pairs]
        ),
        "children_with_murmur": _summarize_verdicts(list(verdicts["Present"].values())),
        "recordings_with_murmur": _summarize_verdicts(
            [[decide_verdict(analysis, min_lead)] for _, analysis in murmur_pairs]
        ),
    }


def score_bmdhs(analyze_samples: SampleAnalyzer, min_lead: float, patients: Sequence[BmdPatient]) -> dict[str, Any]:
    """Compute verdict metrics on BMD-HS, at the loudest site of the disease or, for healthy patients, the mitral site.

    Args:
        analyze_samples: Runs the model on a waveform.
        min_lead: The minimum lead of an accepted verdict.
        patients: Held-out patients with at most one disease each.

    Returns:
        The top-1 accuracy on the model's classes, and the verdict counts for each true label.
    """
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    correct_flags = []
    for patient in patients:
        (true_label,) = patient.diseases or {NO_MURMUR}
        analysis = analyze_samples(decode_audio(patient.paths_by_site[LOUDEST_SITE_BY_DISEASE.get(true_label, "Mit")]))
        verdicts[true_label][decide_verdict(analysis, min_lead) or "undecided"] += 1
        if true_label in DIAGNOSES:
            correct_flags.append(get_stage_predictions(analysis)["combined"] == true_label)
    confusion_counts = {true_label: dict(sorted(counts.items())) for true_label, counts in sorted(verdicts.items())}
    return {
        "patients_of_known_classes": len(correct_flags),
        "top_right": compute_true_fraction(correct_flags),
        "verdicts": confusion_counts,
    }


def score_held_out_patients(analyze_samples: SampleAnalyzer, min_lead: float, data_directory: Path) -> dict[str, Any]:
    """Return the metrics of `score_circor` and `score_bmdhs` on the held-out splits, keyed by data set.

    Args:
        analyze_samples: Runs the model on a waveform.
        min_lead: The minimum lead of an accepted verdict.
        data_directory: Contains the directories `circor` and `bmdhs`.
    """
    circor_recordings = [recording for recording in read_circor(data_directory / "circor") if recording.split == "test"]
    bmdhs_patients = split_bmdhs(read_bmdhs(data_directory / "bmdhs"))[1]
    return {
        "circor": score_circor(analyze_samples, min_lead, circor_recordings),
        "bmdhs": score_bmdhs(analyze_samples, min_lead, bmdhs_patients),
    }


def evaluate(pack: Pack, data_directory: Path) -> dict[str, Any]:
    """Return a pack's metrics on the held-out patients, keyed by data set.

    Args:
        pack: A pack with a DiagramNet model.
        data_directory: Contains the directories `circor` and `bmdhs`.

    Raises:
        CaseError: If a data set is missing.
    """
    check_datasets(data_directory, ("circor", "bmdhs"))
    return score_held_out_patients(
        cast(AbductiveModel, pack.model).analyze_samples, pack.spec.thresholds.lead, data_directory
    )
