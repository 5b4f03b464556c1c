"""The plausibility check of a Native Guide counterfactual."""

import numpy as np

from argxai.families.series.explainers.native_guide.result import SeriesCounterfactual
from argxai.families.series.model import SeriesAnalysis
from argxai.modalities.series.measurements import EcgMeasurements
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check

MIN_TAIL_FRACTION = 0.025  # of real records, that must lie at least as far from the references
# Ranges that a resting ECG rarely leaves (model-estimated).
_PHYSIOLOGICAL_RANGES = {"heart_rate": (30, 200), "pr_ms": (70, 450), "qtc_ms": (280, 620)}


def check_plausibility(analysis: SeriesAnalysis, counterfactual: SeriesCounterfactual) -> Check:
    """Return a check that passes if the changed waveform and, after a rhythm edit, the rhythm are plausible.

    A waveform is plausible if enough real records are as far from the references, or its distance does not grow.

    Args:
        analysis: The series classifier's analysis of the case.
        counterfactual: The result of `find_counterfactual`.
    """
    references, change, beats = analysis.plausibility_references, counterfactual.change, analysis.trace.beats
    waveform = counterfactual.trace.waveform
    if beats and not counterfactual.trace.beats:  # an unsynchronised change differs by beat: use the most changed
        change_by_beat = beats.rhythm.extract_beats(change)
        waveform, change = beats.median, change_by_beat[:, np.abs(change_by_beat).sum((0, 2)).argmax()]
    distance = references.compute_nearest_distance(waveform + change)
    tail_fraction = references.compute_farther_fraction(distance)
    is_plausible = tail_fraction >= MIN_TAIL_FRACTION or distance <= references.compute_nearest_distance(
        analysis.trace.waveform
    )
    if counterfactual.rhythm_edit and analysis.measurements and counterfactual.measurements:
        is_plausible = is_plausible and is_rhythm_plausible(analysis.measurements, counterfactual.measurements)
    return Check(is_plausible, round_for_output(tail_fraction))


def is_rhythm_plausible(before: EcgMeasurements, after: EcgMeasurements) -> bool:
    """Return whether a changed ECG has beats, and no rate or interval that the change made unphysiological.

    Args:
        before: The measurements of the recorded ECG.
        after: The measurements of the changed ECG.
    """
    return after.heart_rate is not None and not _find_unphysiological(after) - _find_unphysiological(before)


def _find_unphysiological(measurements: EcgMeasurements) -> set[str]:
    return {
        name
        for name, (min_value, max_value) in _PHYSIOLOGICAL_RANGES.items()
        if (value := getattr(measurements, name)) is not None and not min_value <= value <= max_value
    }
