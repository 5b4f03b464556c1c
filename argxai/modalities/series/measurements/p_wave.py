"""Find the P wave of a median beat, and tell it from fibrillation and flutter waves."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from argxai.modalities.series.measurements.median_beat import (
    MedianBeat,
    compute_trailing_excess,
    count_points,
    smooth_waves,
)
from argxai.modalities.series.qrs_detection import Floats

# The least height in mV, and the least correlation between beats, in a regular and in an irregular rhythm.
REGULAR_LIMITS, IRREGULAR_LIMITS = (0.01, 0.5), (0.02, 0.72)
MIN_RR_INTERVAL_MS = 430  # 140 bpm
FLUTTER_CYCLE_MS = (160, 340)
MAX_FLUTTER_ERROR = 0.55  # a wave that recurs one flutter cycle away, with at most this relative error, is an F wave
_CORNER_WINDOW_MS = 70
_STRIDE = 4  # waves are compared at every 8 ms


def can_show_p_wave(median_beat: MedianBeat) -> bool:
    """Return whether the beats are far enough apart to tell a P wave from a T wave or a flutter wave.

    Args:
        median_beat: The averaged dominant beats.
    """
    return median_beat.previous_interval >= count_points(MIN_RR_INTERVAL_MS)


def find_p_wave(
    median_beat: MedianBeat, previous_t_corner: int, qrs_onset: int, is_regular: bool
) -> tuple[int, int] | None:
    """Return the indices of the P onset and offset, or None if no P wave precedes the beats at a constant interval.

    Args:
        median_beat: The averaged dominant beats.
        previous_t_corner: The index at which the previous beat's T wave flattens. It may be negative.
        qrs_onset: The index of the QRS onset.
        is_regular: Selects `REGULAR_LIMITS` or `IRREGULAR_LIMITS`.
    """
    start = max(0, min(previous_t_corner + count_points(10), qrs_onset - count_points(170)))
    values = smooth_waves(median_beat.values[:, start:qrs_onset], 8)
    # A wave rises above the signal on both sides, which the tail of a T wave does not.
    indices, radius = np.arange(values.shape[1]), count_points(60)
    rises, falls = (values - values.take(indices + step, axis=1, mode="clip") for step in (-radius, radius))
    heights = np.sqrt(np.maximum((rises * falls).mean(0), 0))
    peak = count_points(30) + int(heights[count_points(30) : -count_points(20)].argmax())
    window = slice(start + max(0, peak - count_points(70)), min(start + peak + count_points(70), qrs_onset))
    min_height, min_correlation = REGULAR_LIMITS if is_regular else IRREGULAR_LIMITS
    if (
        heights[peak] < min_height
        or _correlate_beats(median_beat.beats[:, :, window]) < min_correlation
        or _is_flutter_wave(median_beat, window)
    ):
        return None
    profile = (rises + falls)[:, peak] @ values
    onset_distance, offset_distance = (
        int(compute_trailing_excess(side, _CORNER_WINDOW_MS)[index : index + count_points(110)].argmax())
        for side, index in ((profile[::-1], len(profile) - 1 - peak), (profile, peak))
    )
    return start + peak - onset_distance, start + peak + offset_distance


def _correlate_beats(waves: Floats) -> float:
    """Return the median correlation of a beat with the sum of the others, in (lead, beat, point) `waves`."""
    waves = remove_trend(smooth_waves(waves, 6)[..., ::_STRIDE])
    waves /= waves.std(1).mean(1)[:, None, None] + 0.003  # a noisy lead counts for less
    other_waves = waves.sum(1, keepdims=True) - waves
    norms = np.sqrt(np.square(waves).sum((0, 2)) * np.square(other_waves).sum((0, 2)))
    return float(np.median((waves * other_waves).sum((0, 2)) / (norms + 1e-9)))


def _is_flutter_wave(median_beat: MedianBeat, window: slice) -> bool:
    """Return whether the wave in `window` recurs one flutter cycle earlier or later, within the same RR interval."""
    min_lag, max_lag = map(count_points, FLUTTER_CYCLE_MS)
    lags = np.arange(min_lag, min(max_lag, median_beat.previous_interval - count_points(150)), 3)
    starts = window.start + np.r_[0, -lags[lags <= window.start], lags]
    windows = sliding_window_view(median_beat.values, window.stop - window.start, axis=1)
    waves = remove_trend(windows[:, starts, ::_STRIDE])
    errors = np.square(waves[:, 1:] - waves[:, :1]).sum((0, 2))
    return bool((errors < MAX_FLUTTER_ERROR**2 * np.square(waves[:, 0]).sum()).any())


def remove_trend(values: Floats) -> Floats:
    """Return `values` without the least-squares line along the last axis.

    Args:
        values: Any shape.
    """
    ramp = np.linspace(-1, 1, values.shape[-1], dtype=np.float32)
    return np.asarray(values - values.mean(-1, keepdims=True) - (values @ ramp)[..., None] * ramp / (ramp @ ramp))
