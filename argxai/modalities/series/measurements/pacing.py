"""Detect pacing spikes, and remove them so that they are not taken for waves."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from argxai.modalities.series.measurements.median_beat import MS_PER_POINT, count_points
from argxai.modalities.series.qrs_detection import Floats

MIN_SAMPLING_RATE = 250  # Hz; at a lower rate a spike is as wide as a narrow R wave
MIN_CURVATURE_MV = 0.15  # the second difference on the 2 ms grid, as the root mean square over the leads
MIN_CURVATURE_TO_NOISE = 8
MIN_SHARPNESS = 0.55  # the curvature as a fraction of the range within 10 ms; that of a QRS complex is about 0.15
VENTRICULAR_DELAY_MS = (-40, 60)  # from a spike to the onset of the complex that it starts
MAX_ATRIAL_DELAY_MS = 350


def find_spikes(grid_signal: Floats) -> NDArray[np.intp]:
    """Return the sample indices of the deflections that are too sharp to come from the heart.

    Args:
        grid_signal: Shape (lead_count, sample_count), in mV at `GRID_RATE`.
    """
    curvature = np.sqrt(np.square(np.diff(grid_signal, 2)).mean(0))
    min_height = max(MIN_CURVATURE_MV, MIN_CURVATURE_TO_NOISE * float(np.median(curvature)))
    peaks, _ = signal.find_peaks(curvature, height=min_height, distance=count_points(40))
    radius = count_points(10)
    neighbourhoods = grid_signal.take(peaks[:, None] + 1 + np.arange(-radius, radius + 1), axis=1, mode="clip")
    ranges = np.sqrt(np.square(np.ptp(neighbourhoods, axis=2)).mean(0))
    return np.asarray(peaks[curvature[peaks] >= MIN_SHARPNESS * ranges] + 1)


def remove_spikes(grid_signal: Floats, spike_indices: NDArray[np.intp]) -> None:
    """Replace each spike by a straight line, in place.

    Args:
        grid_signal: Shape (lead_count, sample_count), at `GRID_RATE`.
        spike_indices: The result of `find_spikes`.
    """
    for index in spike_indices:
        segment = grid_signal[:, max(0, index - count_points(10)) : index + count_points(16)]
        segment[:] = np.linspace(segment[:, 0], segment[:, -1], segment.shape[1], axis=1)


def match_spikes(
    spike_indices: NDArray[np.intp], qrs_onsets: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Return the spikes that pace the heart, and a mask of the complexes that a spike starts.

    Spikes count only if at least two, and at least half of all, come shortly before a complex. Others are artefacts.

    Args:
        spike_indices: The result of `find_spikes`.
        qrs_onsets: The sample index of each complex's onset, of shape (beat_count,).
    """
    delays_ms = (qrs_onsets - spike_indices[:, None]) * MS_PER_POINT
    capture_mask = (delays_ms >= VENTRICULAR_DELAY_MS[0]) & (delays_ms <= MAX_ATRIAL_DELAY_MS)
    if capture_mask.any(0).sum() < 2 or capture_mask.any(1).mean() < 0.5:
        return spike_indices[:0], np.zeros(len(qrs_onsets), dtype=bool)
    return spike_indices[capture_mask.any(1)], (capture_mask & (delays_ms <= VENTRICULAR_DELAY_MS[1])).any(0)
