"""Detect reversed limb cables, with a rule for a flat lead and a small classifier for the other reversals."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy import special

from argxai.modalities.series.leads import CHEST_LEADS
from argxai.modalities.series.measurements.amplitudes import subtract_isoelectric_level
from argxai.modalities.series.measurements.delineation import WaveIndices
from argxai.modalities.series.measurements.median_beat import count_points
from argxai.modalities.series.measurements.results import CableReversal, LeadMeasurements
from argxai.modalities.series.qrs_detection import Floats

CLASSIFIER_PATH = Path(__file__).with_name("cable_classifier.npz")  # see `argxai.training.series.cable_classifier`
INDEPENDENT_LEADS = ("I", "II", *CHEST_LEADS)
# The classifier's classes, each with the matrix that turns the true leads I and II into the recorded ones.
LIMB_TRANSFORMS: dict[CableReversal | None, tuple[tuple[int, int], tuple[int, int]]] = {
    None: ((1, 0), (0, 1)),
    "arms": ((-1, 0), (-1, 1)),
    "right_arm_left_leg": ((1, -1), (0, -1)),
}
# A lead between the two legs is flat. These are leads I, II and III, and the reversal that puts each there.
_FLAT_LEAD_REVERSALS: tuple[CableReversal, ...] = ("arm_leg", "right_arm_right_leg", "left_arm_right_leg")
MAX_FLAT_MV = 0.06  # peak to peak
MAX_FLAT_FRACTION = 0.1  # of the largest of leads I, II and III
_SEGMENT_COUNTS = (4, 10, 4)  # of the P wave, the QRS complex, and the ST segment with the T wave
_WAVE_SCALES_MV = (0.05, 0.3, 0.1)


def detect_cable_reversal(beat: Floats, waves: WaveIndices, lead_names: Sequence[str]) -> CableReversal | None:
    """Return the reversal of limb cables that a median beat suggests, if any.

    Args:
        beat: Shape (lead_count, point_count), in mV.
        waves: The boundaries of its waves.
        lead_names: In the row order of `beat`. Without all of `INDEPENDENT_LEADS`, the result is None.
    """
    if not set(INDEPENDENT_LEADS) <= set(lead_names):
        return None
    beat = beat[[lead_names.index(lead) for lead in INDEPENDENT_LEADS]]
    lead_i, lead_ii = beat[:2, waves.qrs_onset : waves.t_offset or waves.qrs_offset]
    amplitudes = np.ptp([lead_i, lead_ii, lead_ii - lead_i], axis=1)
    if amplitudes.min() < min(MAX_FLAT_MV, MAX_FLAT_FRACTION * amplitudes.max()):
        return _FLAT_LEAD_REVERSALS[int(amplitudes.argmin())]
    classifier = _load_classifier()
    probabilities = compute_class_probabilities(extract_cable_features(beat, waves), classifier)
    if probabilities[0] >= classifier["min_correct_probability"]:
        return None
    return list(LIMB_TRANSFORMS)[1 + probabilities[1:].argmax()]


def suggests_dextrocardia(leads: Mapping[str, LeadMeasurements]) -> bool:
    """Return whether lead I is inverted, as with reversed arm cables, while the complexes shrink from V1 to V6.

    Args:
        leads: By lead name. Without all of `INDEPENDENT_LEADS`, the result is False.
    """
    if not set(INDEPENDENT_LEADS) <= set(leads):
        return False
    lead_i = leads["I"]
    amplitudes = [leads[lead].r_mv + max(leads[lead].q_mv, leads[lead].s_mv) for lead in CHEST_LEADS]
    return (
        lead_i.qrs_polarity == "negative"
        and (lead_i.p_mv or 0) < -0.02
        and amplitudes[5] < 0.6 * max(amplitudes[:2])
        and all(leads[lead].qrs_polarity == "negative" and leads[lead].r_mv < 0.3 for lead in CHEST_LEADS[3:])
    )


def extract_cable_features(beat: Floats, waves: WaveIndices) -> Floats:
    """Return the classifier's input: each wave's mean levels, and the correlations of limb leads with chest leads.

    Args:
        beat: Shape (8, point_count), in mV, in the order of `INDEPENDENT_LEADS`.
        waves: The boundaries of its waves.
    """
    beat = subtract_isoelectric_level(beat, waves)
    t_offset = max(waves.t_offset or 0, waves.qrs_offset + count_points(200))
    p_wave = np.zeros((len(beat), _SEGMENT_COUNTS[0]), dtype=np.float32)
    if waves.p_onset is not None and waves.p_offset is not None:
        p_wave = beat[:, waves.p_onset : waves.p_offset + 1]
        p_wave = p_wave - np.linspace(p_wave[:, 0], p_wave[:, -1], p_wave.shape[1], axis=1)
    wave_values = p_wave, beat[:, waves.qrs_onset : waves.qrs_offset + 1], beat[:, waves.qrs_offset : t_offset]
    features = []
    for values, segment_count, scale_mv in zip(wave_values, _SEGMENT_COUNTS, _WAVE_SCALES_MV, strict=True):
        edges = np.linspace(0, values.shape[1], segment_count + 1).astype(int)
        levels = np.add.reduceat(values, edges[:-1], axis=1) / np.maximum(np.diff(edges), 1) / scale_mv
        levels = np.vstack([levels[1] - levels[0], levels])  # lead III first
        unit_vectors = levels / (np.linalg.norm(levels, axis=1, keepdims=True) + 0.2)
        features += [np.arcsinh(levels).ravel(), 2 * (unit_vectors[:3] @ unit_vectors[3:].T).ravel()]
    return np.concatenate(features, dtype=np.float32)


def compute_class_probabilities(features: Floats, classifier: Mapping[str, Floats]) -> Floats:
    """Return the probabilities of the classes of `LIMB_TRANSFORMS`, along the last axis.

    Args:
        features: Shape (..., feature_count), from `extract_cable_features`.
        classifier: The weights and biases of a perceptron with one hidden layer.
    """
    hidden_values = np.maximum(features @ classifier["hidden_weights"] + classifier["hidden_biases"], 0)
    return np.asarray(special.softmax(hidden_values @ classifier["output_weights"] + classifier["output_biases"], -1))


@cache
def _load_classifier() -> dict[str, Floats]:
    with np.load(CLASSIFIER_PATH) as arrays:
        return dict(arrays)
