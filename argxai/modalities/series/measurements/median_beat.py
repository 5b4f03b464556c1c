"""Average the dominant beats of an ECG on a grid of 2 ms."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, signal

from argxai.modalities.series.qrs_detection import Float64Array, Floats

GRID_RATE = 500  # Hz
MS_PER_POINT = 1000 / GRID_RATE
CENTRE_INDEX = 260  # of the QRS complex in a beat
POINT_COUNT = 630
BEAT_OFFSETS = np.arange(POINT_COUNT) - CENTRE_INDEX
MAX_AVERAGED_BEATS = 24
MAINS_FREQUENCIES = (50, 60)  # Hz
MIN_HUM_MV = 0.025  # a smaller amplitude can come from the QRS complexes themselves
_KNOT_POINTS = slice(CENTRE_INDEX - 52, CENTRE_INDEX - 36)  # in the PR segment of most beats


def count_points(milliseconds: float) -> int:
    """Return the number of grid points in a duration.

    Args:
        milliseconds: The duration.
    """
    return round(milliseconds / MS_PER_POINT)


@dataclass(frozen=True)
class MedianBeat:
    """The dominant beats without baseline wander, and their average.

    Attributes:
        values: Shape (lead_count, POINT_COUNT), in mV.
        beats: Shape (lead_count, beat_count, POINT_COUNT), in mV.
        previous_interval: The typical distance to the previous complex, in grid points.
        next_interval: The typical distance to the next complex, in grid points.
    """

    values: Floats
    beats: Floats
    previous_interval: int
    next_interval: int


def resample_to_grid(samples: Floats, sampling_rate: float) -> Floats:
    """Return a signal at `GRID_RATE`, with each lead starting at 0.

    Args:
        samples: Shape (lead_count, sample_count).
        sampling_rate: In Hz.
    """
    samples = samples - samples[:, :1]
    up, down = Fraction(GRID_RATE / sampling_rate).limit_denominator(1000).as_integer_ratio()
    # The kernel is a cubic (Catmull-Rom), because the ringing of a sinc filter would widen the QRS complex.
    distances = np.abs(np.linspace(-2, 2, 4 * max(up, down) + 1, dtype=np.float32))
    kernel = np.where(
        distances < 1,
        (1.5 * distances - 2.5) * distances**2 + 1,
        ((2.5 - 0.5 * distances) * distances - 4) * distances + 2,
    )
    return np.asarray(signal.resample_poly(samples, up, down, axis=1, window=kernel / kernel.sum(), padtype="edge"))


def remove_mains_hum(grid_signal: Floats) -> None:
    """Subtract, in place, the sine at a mains frequency that fits each second. Unlike a notch filter, it does not ring.

    Args:
        grid_signal: Shape (lead_count, sample_count), in mV at `GRID_RATE`.
    """
    carriers = np.exp(2j * np.pi * np.outer(MAINS_FREQUENCIES, np.arange(GRID_RATE)) / GRID_RATE).astype(np.complex64)
    last_start = grid_signal.shape[1] - GRID_RATE
    for start in range(0, grid_signal.shape[1] if last_start >= 0 else 0, GRID_RATE):
        block = grid_signal[:, min(start, last_start) :][:, :GRID_RATE]
        amplitudes = block @ carriers.conj().T * (2 / GRID_RATE)
        if (hum_mask := np.abs(amplitudes) >= MIN_HUM_MV).any():
            block -= ((amplitudes * hum_mask) @ carriers).real


def compute_median_beat(grid_signal: Floats, peaks: Float64Array, beat_indices: NDArray[np.intp]) -> MedianBeat:
    """Return the interquartile mean of the selected beats, which is as robust as the median and less noisy.

    Args:
        grid_signal: Shape (lead_count, sample_count), at `GRID_RATE`.
        peaks: The positions of all complexes in `grid_signal`, of shape (complex_count,).
        beat_indices: The indices in `peaks` of at least two beats to average.
    """
    beat_indices = beat_indices[:MAX_AVERAGED_BEATS]
    centres = np.rint(peaks[beat_indices]).astype(int)
    sample_indices = centres[:, None] + BEAT_OFFSETS
    # Baseline wander is linear between knots at the same phase of each beat.
    knot_indices = sample_indices[:, _KNOT_POINTS]
    knot_levels = grid_signal.take(knot_indices, axis=1, mode="clip").mean(2)
    knot_positions, positions = knot_indices.mean(1), np.arange(grid_signal.shape[1], dtype=float)
    wander = np.array([np.interp(positions, knot_positions, levels) for levels in knot_levels], dtype=np.float32)
    beats = (grid_signal - wander).take(sample_indices, axis=1, mode="clip")
    trimmed_count = (len(centres) + 1) // 4
    values = np.sort(beats, axis=1)[:, trimmed_count : len(centres) - trimmed_count].mean(1)
    intervals = np.r_[np.nan, np.diff(peaks), np.nan]
    previous_interval, next_interval = (
        round(np.sort(adjacent)[(np.isfinite(adjacent).sum() - 1) // 3])
        for adjacent in (intervals[beat_indices], intervals[beat_indices + 1])
    )
    return MedianBeat(values, beats, previous_interval, next_interval)


def compute_magnitude(values: Floats) -> Floats:
    """Return the root mean square over the leads.

    Args:
        values: Shape (lead_count, ...).
    """
    return np.asarray(np.sqrt(np.square(values).mean(0)))


def smooth_waves(values: Floats, sigma_ms: float, order: int = 0) -> Floats:
    """Return `values` after a Gaussian filter along the last axis, which is on the grid.

    Args:
        values: Any shape.
        sigma_ms: The standard deviation of the filter.
        order: 1 for the slope per grid point.
    """
    return np.asarray(ndimage.gaussian_filter1d(values, sigma_ms / MS_PER_POINT, order=order, mode="nearest"))


def compute_trailing_excess(values: Floats, window_ms: float) -> Floats:
    """Return the mean of the window that ends at each point, minus the point. It peaks where a positive wave ends.

    Args:
        values: Any shape, with the last axis on the grid.
        window_ms: The length of the window.
    """
    length = count_points(window_ms)
    return np.asarray(ndimage.uniform_filter1d(values, length, origin=(length - 1) // 2, mode="nearest") - values)
