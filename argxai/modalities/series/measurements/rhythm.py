"""Classify the timing of beats."""

import numpy as np
from numpy.typing import NDArray

from argxai.modalities.series.qrs_detection import Float64Array, QrsComplexes

MAX_SINUS_VARIATION = 0.08  # of a regular rhythm with P waves, which varies with breathing
MAX_OTHER_VARIATION = 0.05  # of a regular rhythm without P waves
MIN_ESCAPE_INTERVAL_SECONDS = 0.55
PREMATURE_FRACTION = 0.85  # of the underlying RR interval


def compute_rr_variation(times: Float64Array, normal_mask: NDArray[np.bool_]) -> float:
    """Return the median absolute difference of successive RR intervals, as a fraction of the median interval.

    Intervals next to an ectopic beat are left out. If too few remain, as in bigeminy, the intervals are
    those from one normal beat to the next.

    Args:
        times: The times of at least three beats, of shape (beat_count,).
        normal_mask: False for the ectopic beats.
    """
    intervals = np.diff(times)[normal_mask[1:] & normal_mask[:-1]]
    if len(intervals) < 3:
        intervals = np.diff(times[normal_mask] if normal_mask.sum() >= 3 else times)
    return float(np.median(np.abs(np.diff(intervals))) / np.median(intervals))


def find_premature_beats(
    times: Float64Array, dominant_mask: NDArray[np.bool_], has_underlying_rhythm: bool
) -> NDArray[np.bool_]:
    """Return a mask of the beats that come early.

    Args:
        times: The times of at least three beats, of shape (beat_count,).
        dominant_mask: True for the beats of the dominant shape.
        has_underlying_rhythm: False in fibrillation, where only a beat of another shape can be premature.
    """
    intervals = np.diff(times)
    reference_interval = np.median(intervals[dominant_mask[1:]])
    previous_intervals, next_intervals = np.r_[reference_interval, intervals[:-1]], np.r_[intervals[1:], np.inf]
    # Sinus arrhythmia changes the interval gradually, whereas a premature beat is followed by a longer interval.
    is_abrupt = (intervals < PREMATURE_FRACTION * np.minimum(previous_intervals, next_intervals)) & (
        intervals < 0.9 * reference_interval
    )
    is_early = intervals < 0.95 * reference_interval
    return np.asarray(np.r_[False, np.where(dominant_mask[1:], is_abrupt & has_underlying_rhythm, is_early)])


def find_longest_gap(times: Float64Array, complexes: QrsComplexes, duration_s: float) -> tuple[float, float]:
    """Return the start and end of the longest interval without an ordinary beat, in seconds.

    Ordinary are the dominant beats, and slow beats of another recurring shape, as in intermittent pacing.

    Args:
        times: The times of the beats, of shape (beat_count,).
        complexes: The shapes of those beats.
        duration_s: The duration of the recording.
    """
    is_slow = np.diff(times, prepend=-np.inf) >= MIN_ESCAPE_INTERVAL_SECONDS
    limits = np.r_[0, times[complexes.dominant_mask | (complexes.recurring_mask & is_slow)], duration_s]
    gap_index = np.diff(limits).argmax()
    return float(limits[gap_index]), float(limits[gap_index + 1])
