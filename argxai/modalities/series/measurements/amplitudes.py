"""Measure the waves of a delineated median beat in each lead, and its frontal axis."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from argxai.modalities.series.measurements.delineation import WaveIndices
from argxai.modalities.series.measurements.median_beat import CENTRE_INDEX, MS_PER_POINT, MedianBeat, count_points
from argxai.modalities.series.measurements.results import LeadMeasurements, QrsPolarity
from argxai.modalities.series.qrs_detection import Floats

MIN_WAVE_MV = 0.025  # a smaller deflection is not a Q, R or S wave
MIN_QRS_AMPLITUDE_MV = 0.04
MIN_SIGNAL_TO_NOISE = 0.7
POLARITY_RATIO = 1.25
MIN_AXIS_FRACTION = 0.1  # of the net frontal QRS area in the gross area; below it the axis is indeterminate


def subtract_isoelectric_level(beat: Floats, waves: WaveIndices) -> Floats:
    """Return a beat with the 16 ms before its QRS onset at 0 mV.

    Args:
        beat: Shape (lead_count, point_count).
        waves: The boundaries of its waves.
    """
    return np.asarray(beat - beat[:, waves.qrs_onset - count_points(16) : waves.qrs_onset].mean(1, keepdims=True))


def measure_leads(median_beat: MedianBeat, waves: WaveIndices) -> list[LeadMeasurements]:
    """Return the amplitudes of each lead, in the row order of the beat.

    Args:
        median_beat: The averaged dominant beats.
        waves: The boundaries of its waves.
    """
    beat = subtract_isoelectric_level(median_beat.values, waves)
    j_point = waves.qrs_offset
    # Each ST level is a mean over 20 ms, which cancels mains hum. That of the J point starts there.
    st_levels, st60_levels = (
        beat[:, start : start + count_points(20)].mean(1).tolist() for start in (j_point, j_point + count_points(50))
    )
    t_offset = waves.t_offset or j_point + count_points(250)
    t_peaks = _get_signed_peaks(beat[:, j_point + (t_offset - j_point) // 3 : t_offset + 1])
    p_peaks: Sequence[float | None] = [None] * len(beat)
    if waves.p_onset is not None and waves.p_offset is not None:
        p_wave = beat[:, waves.p_onset : waves.p_offset + 1]
        p_peaks = _get_signed_peaks(p_wave - np.linspace(p_wave[:, 0], p_wave[:, -1], p_wave.shape[1], axis=1))
    signal_flags = _detect_lead_signals(median_beat)
    lead_measurements = []
    for row, qrs_complex in enumerate(beat[:, waves.qrs_onset : j_point + 1].tolist()):
        q_mv, q_ms, r_mv, s_mv, r_prime_mv = _measure_deflections(qrs_complex)
        lead_measurements.append(
            LeadMeasurements(
                p_mv=p_peaks[row],
                q_mv=q_mv,
                q_ms=q_ms,
                r_mv=r_mv,
                s_mv=s_mv,
                r_prime_mv=r_prime_mv,
                st_mv=st_levels[row],
                st60_mv=st60_levels[row],
                t_mv=t_peaks[row],
                qrs_polarity=_classify_polarity(r_mv, max(q_mv, s_mv)),
                has_signal=signal_flags[row],
            )
        )
    return lead_measurements


def compute_qrs_axis(beat: Floats, waves: WaveIndices, lead_names: Sequence[str]) -> float | None:
    """Return the direction of the QRS area in degrees, or None if it is indeterminate or lead I or II is missing.

    Args:
        beat: Shape (lead_count, point_count).
        waves: The boundaries of its waves.
        lead_names: In the row order of `beat`.
    """
    if not {"I", "II"} <= set(lead_names):
        return None
    limb_leads = subtract_isoelectric_level(beat[[lead_names.index("I"), lead_names.index("II")]], waves)
    lead_i, lead_ii = limb_leads[:, waves.qrs_onset : waves.qrs_offset + 1]
    vectors = lead_i + 1j * (2 * lead_ii - lead_i) / math.sqrt(3)
    if abs(vectors.sum()) <= MIN_AXIS_FRACTION * np.abs(vectors).sum():
        return None
    return float(np.angle(vectors.sum(), deg=True))


def _get_signed_peaks(values: Floats) -> list[float]:
    return list(values[np.arange(len(values)), np.abs(values).argmax(1)].tolist())


def _measure_deflections(qrs_complex: list[float]) -> tuple[float, float, float, float, float]:
    """Return the Q depth, Q duration, R height, S depth and R' height of one lead's complex."""
    deflections = []  # the signed peak of each, and its duration in ms
    for is_positive, run in groupby(qrs_complex, lambda level: level > 0):
        levels = list(run)
        if abs(peak := max(levels) if is_positive else min(levels)) >= MIN_WAVE_MV:
            deflections.append((peak, MS_PER_POINT * sum(abs(level) >= MIN_WAVE_MV / 2 for level in levels)))
    q_mv = q_ms = r_mv = s_mv = r_prime_mv = 0.0
    for peak, duration_ms in deflections:
        if peak > 0:
            r_mv, r_prime_mv = max(r_mv, peak), max(r_prime_mv, peak) if s_mv else 0.0
        elif r_mv:
            s_mv = max(s_mv, -peak)
        else:
            q_mv, q_ms = max(q_mv, -peak), q_ms + duration_ms
    return q_mv, q_ms, r_mv, s_mv, r_prime_mv


def _classify_polarity(height_mv: float, depth_mv: float) -> QrsPolarity:
    if height_mv > POLARITY_RATIO * depth_mv:
        return "positive"
    return "negative" if depth_mv > POLARITY_RATIO * height_mv else "equiphasic"


def _detect_lead_signals(median_beat: MedianBeat) -> list[bool]:
    """Return for each lead whether the 0.3 s around its complex exceed the minimum amplitude and the noise."""
    window = slice(CENTRE_INDEX - count_points(150), CENTRE_INDEX + count_points(150), 2)
    complexes = median_beat.values[:, window]
    noise_levels = np.median((median_beat.beats[:, :, window] - complexes[:, None]).std(2), axis=1)
    signal_mask = (np.ptp(complexes, axis=1) >= MIN_QRS_AMPLITUDE_MV) & (
        complexes.std(1) >= MIN_SIGNAL_TO_NOISE * noise_levels
    )
    return list(signal_mask.tolist())
