"""Run all measurements on one ECG."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from argxai.modalities.series.measurements import amplitudes, cables, pacing, rhythm
from argxai.modalities.series.measurements.blocked_p_waves import find_blocked_p_waves
from argxai.modalities.series.measurements.delineation import WaveIndices, delineate_beat, find_qrs_boundaries
from argxai.modalities.series.measurements.median_beat import (
    BEAT_OFFSETS,
    CENTRE_INDEX,
    GRID_RATE,
    MAINS_FREQUENCIES,
    MS_PER_POINT,
    MedianBeat,
    compute_median_beat,
    count_points,
    remove_mains_hum,
    resample_to_grid,
)
from argxai.modalities.series.measurements.p_wave import can_show_p_wave
from argxai.modalities.series.measurements.results import Beat, EcgMeasurements, WaveBoundaries
from argxai.modalities.series.qrs_detection import Floats, QrsComplexes, detect_complexes

WIDE_QRS_MS = 120
TACHYCARDIA_INTERVAL_SECONDS = 0.4  # 150 bpm
_DECIMATION = 5  # complexes are detected at 100 Hz


@dataclass(frozen=True)
class DelineatedEcg:
    """A signal at `GRID_RATE` without its spikes, the positions of its spikes and complexes, and its median beat."""

    grid_signal: Floats
    spike_indices: NDArray[np.intp]
    complexes: QrsComplexes
    median_beat: MedianBeat
    waves: WaveIndices


def delineate_ecg(samples: Floats, sampling_rate: float) -> DelineatedEcg | None:
    """Return the beats and wave boundaries of an ECG, or None if it has no distinct beats.

    Args:
        samples: Finite values in mV, of shape (lead_count, sample_count).
        sampling_rate: In Hz.
    """
    grid_signal = resample_to_grid(np.asarray(samples, dtype=np.float32), sampling_rate)
    if sampling_rate > 2 * max(MAINS_FREQUENCIES):
        remove_mains_hum(grid_signal)
    spike_indices = pacing.find_spikes(grid_signal) if sampling_rate >= pacing.MIN_SAMPLING_RATE else np.empty(0, int)
    pacing.remove_spikes(grid_signal, spike_indices)
    if not (complexes := _detect_grid_complexes(grid_signal)):
        return None
    median_beat = compute_median_beat(grid_signal, complexes.peaks, np.flatnonzero(complexes.dominant_mask))
    is_regular = rhythm.compute_rr_variation(complexes.peaks, complexes.dominant_mask) <= rhythm.MAX_SINUS_VARIATION
    return DelineatedEcg(grid_signal, spike_indices, complexes, median_beat, delineate_beat(median_beat, is_regular))


def measure_ecg(samples: Floats, sampling_rate: float, lead_names: Sequence[str]) -> EcgMeasurements:
    """Return the measurements of an ECG. Intervals and amplitudes are those of its dominant beat.

    Args:
        samples: Finite values in mV, of shape (lead_count, sample_count).
        sampling_rate: In Hz.
        lead_names: Standard lead names, in the row order of `samples`. The axis requires leads I and II, and the
            check of the cables all twelve.
    """
    if not (ecg := delineate_ecg(samples, sampling_rate)):
        return EcgMeasurements()
    median_beat, waves, dominant_mask = ecg.median_beat, ecg.waves, ecg.complexes.dominant_mask
    times = ecg.complexes.peaks / GRID_RATE
    has_p_waves = waves.p_onset is not None
    is_steady = rhythm.compute_rr_variation(times, dominant_mask) <= rhythm.MAX_OTHER_VARIATION
    premature_mask = rhythm.find_premature_beats(times, dominant_mask, has_p_waves or is_steady)
    rr_variation = rhythm.compute_rr_variation(times, dominant_mask & ~premature_mask)
    is_regular = rr_variation <= (rhythm.MAX_SINUS_VARIATION if has_p_waves else rhythm.MAX_OTHER_VARIATION)
    qrs_onsets, qrs_offsets = _find_complex_boundaries(ecg)
    spike_indices, paced_mask = pacing.match_spikes(ecg.spike_indices, qrs_onsets)
    wide_mask = qrs_offsets - qrs_onsets >= count_points(WIDE_QRS_MS)
    beat_columns = times, dominant_mask, premature_mask, wide_mask, paced_mask
    leads = dict(zip(lead_names, amplitudes.measure_leads(median_beat, waves), strict=True))
    is_mirrored = cables.suggests_dextrocardia(leads)
    cable_reversal = "arms" if is_mirrored else cables.detect_cable_reversal(median_beat.values, waves, lead_names)
    mean_interval_s = float(np.diff(times).mean())
    is_wide_tachycardia = mean_interval_s <= TACHYCARDIA_INTERVAL_SECONDS and wide_mask[dominant_mask].all()
    if is_wide_tachycardia and cable_reversal in ("arms", "right_arm_left_leg"):
        cable_reversal, is_mirrored = None, False  # a ventricular origin inverts the limb leads as well
    qt_ms = _convert_to_ms(waves.qrs_onset, waves.t_offset)
    blocked_p_indices = find_blocked_p_waves(ecg.grid_signal, ecg.complexes, median_beat, waves)
    measurements = EcgMeasurements(
        heart_rate=60 / mean_interval_s,
        regularity="regular" if is_regular else "irregular",
        rr_variation=rr_variation,
        pr_ms=_convert_to_ms(waves.p_onset, waves.qrs_onset),
        qrs_ms=_convert_to_ms(waves.qrs_onset, waves.qrs_offset),
        qt_ms=qt_ms,
        qtc_ms=None if qt_ms is None else qt_ms / mean_interval_s ** (1 / 3),
        qrs_axis=amplitudes.compute_qrs_axis(median_beat.values, waves, lead_names),
        has_p_waves=has_p_waves if can_show_p_wave(median_beat) else None,
        boundaries=WaveBoundaries(
            p_onset_s=_convert_to_seconds(waves.p_onset),
            p_offset_s=_convert_to_seconds(waves.p_offset),
            qrs_onset_s=(waves.qrs_onset - CENTRE_INDEX) / GRID_RATE,
            qrs_offset_s=(waves.qrs_offset - CENTRE_INDEX) / GRID_RATE,
            t_peak_s=_convert_to_seconds(waves.t_peak),
            t_offset_s=_convert_to_seconds(waves.t_offset),
        ),
        leads=leads,
        beats=tuple(map(Beat, *(column.tolist() for column in beat_columns), strict=True)),
        longest_gap_s=rhythm.find_longest_gap(times, ecg.complexes, samples.shape[1] / sampling_rate),
        blocked_p_waves_s=tuple(index / GRID_RATE for index in blocked_p_indices),
        pacing_spikes_s=tuple((spike_indices / GRID_RATE).tolist()),
        cable_reversal=cable_reversal,
        suggests_dextrocardia=is_mirrored,
    )
    # The interval before a paced complex is the device's setting, not a conduction time.
    return replace(measurements, pr_ms=None) if measurements.is_paced else measurements


def _detect_grid_complexes(grid_signal: Floats) -> QrsComplexes | None:
    """Return the complexes of a signal at `GRID_RATE`, with their peaks in its samples."""
    block_count = grid_signal.shape[1] // _DECIMATION
    block_means = np.mean([grid_signal[:, phase::_DECIMATION][:, :block_count] for phase in range(_DECIMATION)], axis=0)
    complexes = detect_complexes(block_means, GRID_RATE / _DECIMATION)
    return complexes and replace(complexes, peaks=complexes.peaks * _DECIMATION + (_DECIMATION - 1) / 2)


def _find_complex_boundaries(ecg: DelineatedEcg) -> NDArray[np.intp]:
    """Return the sample indices of each complex's onset and offset, of shape (2, beat_count)."""
    centres = np.rint(ecg.complexes.peaks).astype(int)
    boundaries = [
        (ecg.waves.qrs_onset, ecg.waves.qrs_offset)
        if is_dominant
        else find_qrs_boundaries(ecg.grid_signal.take(centre + BEAT_OFFSETS, axis=1, mode="clip"))
        for centre, is_dominant in zip(centres, ecg.complexes.dominant_mask, strict=True)
    ]
    return np.asarray(np.transpose(boundaries) + centres - CENTRE_INDEX)


def _convert_to_ms(start_index: int | None, end_index: int | None) -> float | None:
    return None if start_index is None or end_index is None else (end_index - start_index) * MS_PER_POINT


def _convert_to_seconds(index: int | None) -> float | None:
    return None if index is None else (index - CENTRE_INDEX) / GRID_RATE
