"""Split a recording into the input windows of the two audio encoders."""

from typing import NamedTuple

import numpy as np

from argxai.families.hsdreport.filterbanks import (
    FRAME_SHIFT_SAMPLES,
    Floats,
    compute_filter_banks,
    compute_log_banks,
    compute_silence_mask,
    split_windows,
)
from argxai.modalities.audio import envelope
from argxai.modalities.audio.frame_runs import find_runs
from argxai.modalities.audio.reader import SAMPLE_RATE

_MIN_GAP_FRAMES = 20  # consecutive silent frames; longer than a diastole at a low heart rate
_MIN_SEGMENT_FRAMES = 20  # a shorter segment between two gaps may not contain a beat


class AudioWindowGroup(NamedTuple):
    """Windows of equal length from one contiguous, non-silent segment of a recording."""

    banks: Floats  # shape (window_count, band_count, frame_count), at 40 ms per frame
    envelopes: Floats  # DiagramNet's band powers, whose 5 ms frames resolve a short systole from S1 and S2
    spans: list[tuple[float, float]]  # in seconds


def extract_windows(samples: Floats) -> list[AudioWindowGroup]:
    """Split a recording at long silences, and each remaining segment into windows.

    No window spans a silence, because a half-silent window would be classified as noise.

    Args:
        samples: Shape (sample_count,), at `SAMPLE_RATE`.

    Returns:
        One group for each segment that is long enough to contain a beat.
    """
    power = compute_filter_banks(samples)
    boundaries, window_groups = [0, power.shape[1]], []
    for run in find_runs(compute_silence_mask(power)):
        if run.value and run.frame_count >= _MIN_GAP_FRAMES:
            boundaries[-1:] = run.start, run.end, boundaries[-1]
    for start_frame, end_frame in zip(boundaries[::2], boundaries[1::2], strict=True):
        if end_frame - start_frame >= _MIN_SEGMENT_FRAMES:
            windows = split_windows(power[:, start_frame:end_frame])
            window_sample_count = windows.shape[2] * FRAME_SHIFT_SAMPLES
            starts = range(
                start_frame * FRAME_SHIFT_SAMPLES,
                start_frame * FRAME_SHIFT_SAMPLES + len(windows) * window_sample_count,
                window_sample_count,
            )
            envelopes = np.array(
                [envelope.compute_band_power(samples[start : start + window_sample_count]) for start in starts]
            )
            spans = [
                (round(start / SAMPLE_RATE, 2), round((start + window_sample_count) / SAMPLE_RATE, 2))
                for start in starts
            ]
            window_groups.append(AudioWindowGroup(compute_log_banks(windows), envelopes, spans))
    return window_groups
