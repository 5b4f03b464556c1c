"""Find the boundaries of the P wave, the QRS complex and the T wave, over all leads of a median beat.

The constants were chosen on the odd-numbered LUDB records and on folds 1 to 8 of PTB-XL.
"""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from argxai.modalities.series.measurements.median_beat import (
    CENTRE_INDEX,
    GRID_RATE,
    POINT_COUNT,
    MedianBeat,
    compute_magnitude,
    compute_trailing_excess,
    count_points,
    smooth_waves,
)
from argxai.modalities.series.measurements.p_wave import can_show_p_wave, find_p_wave
from argxai.modalities.series.qrs_detection import Floats

# The slope, in mV per point, at which a complex with a peak slope of 1 mV per point starts and ends.
QRS_ONSET_SLOPE, QRS_OFFSET_SLOPE = 0.0055, 0.011
QRS_SLOPE_EXPONENT = 0.3  # both limits grow with this power of the peak slope
MIN_T_MV = 0.03  # root mean square over the leads
MAX_QT_SECONDS = 0.68  # at 60 bpm, before the offset is refined
T_OFFSET_SLOPE_FRACTION = 0.22  # of the steepest slope of the T wave's last limb


@dataclass(frozen=True)
class WaveIndices:
    """Indices into a median beat. Those of a wave that cannot be found are None."""

    qrs_onset: int
    qrs_offset: int
    t_peak: int | None
    t_offset: int | None
    p_onset: int | None
    p_offset: int | None


def delineate_beat(median_beat: MedianBeat, is_regular: bool) -> WaveIndices:
    """Return the wave boundaries of a median beat.

    Args:
        median_beat: The averaged dominant beats.
        is_regular: Whether the rhythm is regular. If not, a P wave needs stronger evidence.
    """
    qrs_onset, qrs_offset = find_qrs_boundaries(median_beat.values)
    t_peak, t_corner = _find_t_wave(median_beat, qrs_onset, qrs_offset) or (None, None)
    previous_t_corner = (t_corner or qrs_offset + count_points(200)) - median_beat.previous_interval
    p_onset = p_offset = None
    if can_show_p_wave(median_beat):
        p_onset, p_offset = find_p_wave(median_beat, previous_t_corner, qrs_onset, is_regular) or (None, None)
    t_offset = None
    if t_peak and t_corner:
        next_onset = (qrs_onset - count_points(30) if p_onset is None else p_onset) + median_beat.next_interval
        t_offset = _find_t_offset(median_beat.values[:, : max(next_onset, t_corner + 1)], t_peak, t_corner)
    return WaveIndices(qrs_onset, qrs_offset, t_peak, t_offset, p_onset, p_offset)


def find_qrs_boundaries(beat: Floats, centre_index: int = CENTRE_INDEX) -> tuple[int, int]:
    """Return the indices of the QRS onset and the J point: the interval of high slope around `centre_index`.

    Args:
        beat: Shape (lead_count, point_count), in mV at `GRID_RATE`.
        centre_index: A point within the complex, at least 0.2 s from both ends of `beat`.
    """
    start = centre_index - count_points(170)
    values = beat[:, start : centre_index + count_points(190)]
    # Weight small leads up, at the same total amplitude: a complex often starts or ends in one of them.
    amplitudes = np.ptp(values, axis=1, keepdims=True) + 0.1
    weights = amplitudes**-0.7
    weights *= compute_magnitude(amplitudes) / compute_magnitude(weights * amplitudes)
    slope = compute_magnitude(smooth_waves(values * weights, 5, order=1))
    core = slice(centre_index - start - count_points(50), centre_index - start + count_points(50))
    peak_slope = slope[core].max()
    first, last = np.flatnonzero(slope[core] >= 0.5 * peak_slope)[[0, -1]] + core.start
    scale = float(peak_slope) ** QRS_SLOPE_EXPONENT
    return (
        int(start + first - _count_steep_points(slope[first::-1], QRS_ONSET_SLOPE * scale)),
        int(start + last + _count_steep_points(slope[last:], QRS_OFFSET_SLOPE * scale)),
    )


def _count_steep_points(slope: Floats, margin: float) -> int:
    """Return the number of points before `slope` stays within `margin` of its noise floor for 18 ms."""
    length = count_points(18)
    envelope = ndimage.maximum_filter1d(slope, length, origin=-(length // 2))[:-length]
    return int(np.argmax(envelope <= 1.5 * envelope.min() + margin))


def _find_t_wave(median_beat: MedianBeat, qrs_onset: int, qrs_offset: int) -> tuple[int, int] | None:
    """Return the indices of the T peak and of the corner at which the wave flattens, or None if it is too flat."""
    interval = median_beat.next_interval
    max_qt = round(MAX_QT_SECONDS * (GRID_RATE * interval) ** 0.5)
    start = qrs_offset + count_points(20)
    stop = min(POINT_COUNT, qrs_onset + min(interval - count_points(30), max_qt))
    if stop - start < count_points(80):
        return None
    values = smooth_waves(median_beat.values[:, start:stop], 8)
    values -= median_beat.values[:, qrs_onset - count_points(10) : qrs_onset].mean(1, keepdims=True)
    magnitude = compute_magnitude(values)
    # The peak lies after the early ST segment and before the next P wave.
    first = min(count_points(50), len(magnitude) // 4)
    last = min(0.8 * len(magnitude), qrs_onset + max(interval - count_points(220), 0.6 * interval) - start)
    peak = first + int(magnitude[first : max(first + 1, int(last))].argmax())
    if magnitude[peak] < MIN_T_MV:
        return None
    corner_scores = compute_trailing_excess(values[:, peak] @ values, 70)[peak : peak + count_points(250)]
    return start + peak, start + peak + int(corner_scores.argmax())


def _find_t_offset(beat: Floats, t_peak: int, t_corner: int) -> int:
    """Return the index at which the last limb of the T wave has lost most of its slope, near `t_corner`."""
    start = (t_peak + t_corner) // 2
    slope = compute_magnitude(smooth_waves(beat[:, t_peak : t_corner + count_points(150)], 12, order=1))
    slope = slope[start - t_peak : t_corner - t_peak + count_points(120)]
    steepest = int(slope[: t_corner - start + count_points(40)].argmax())
    excess_slope = slope[steepest:] - slope[steepest:].min()
    return start + steepest + int(np.argmax(excess_slope <= T_OFFSET_SLOPE_FRACTION * excess_slope[0]))
