"""Find P waves that no QRS complex follows, as in second-degree AV block."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from argxai.modalities.series.measurements.delineation import WaveIndices
from argxai.modalities.series.measurements.median_beat import CENTRE_INDEX, MedianBeat, count_points, smooth_waves
from argxai.modalities.series.measurements.p_wave import remove_trend
from argxai.modalities.series.qrs_detection import Floats, QrsComplexes

MIN_PP_INTERVAL_MS = 400  # from a blocked P wave to either conducted one
MAX_RELATIVE_ERROR = 0.33  # against the conducted P wave over all leads; U waves reach 0.4
_MARGIN_MS = 20
_MIN_J_DISTANCE_MS = 100
_STRIDE = 4  # waves are compared at every 8 ms


def find_blocked_p_waves(
    grid_signal: Floats, complexes: QrsComplexes, median_beat: MedianBeat, waves: WaveIndices
) -> list[int]:
    """Return the sample index of at most one further copy of the conducted P wave between each two dominant beats.

    Args:
        grid_signal: Shape (lead_count, sample_count), in mV at `GRID_RATE`.
        complexes: The complexes of `grid_signal`.
        median_beat: The averaged dominant beats.
        waves: The boundaries of its waves. Without a P wave the result is empty.
    """
    if waves.p_onset is None or waves.p_offset is None:
        return []
    start = max(0, waves.p_onset - count_points(_MARGIN_MS))
    length = min(waves.p_offset + count_points(_MARGIN_MS), waves.qrs_onset) - start
    template = remove_trend(smooth_waves(median_beat.values[:, start : start + length], 6)[:, ::_STRIDE])
    max_error = MAX_RELATIVE_ERROR**2 * np.square(template).sum()
    first_offset = max(start + count_points(MIN_PP_INTERVAL_MS), waves.qrs_offset + count_points(_MIN_J_DISTANCE_MS))
    beat_starts = np.rint(complexes.peaks).astype(int) - CENTRE_INDEX
    sample_indices = []
    for beat_index in np.flatnonzero(complexes.dominant_mask[:-1] & complexes.dominant_mask[1:]):
        first = beat_starts[beat_index] + first_offset
        last = beat_starts[beat_index + 1] + start - count_points(MIN_PP_INTERVAL_MS)
        if not 0 <= first < last:
            continue
        windows = sliding_window_view(smooth_waves(grid_signal[:, first : last + length], 6), length, axis=1)
        errors = np.square(remove_trend(windows[:, ::2, ::_STRIDE]) - template[:, None]).sum((0, 2))
        if errors.min() < max_error:
            sample_indices.append(int(first + 2 * errors.argmin() + length // 2))
    return sample_indices
