"""Detect the QRS complexes of an ECG, and find those of the dominant shape."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, signal

Floats = NDArray[np.float32]
Float64Array = NDArray[np.float64]

REFRACTORY_PERIOD_SECONDS = 0.22
T_WAVE_WINDOW_SECONDS = 0.42  # a much weaker candidate this close to a complex is its T or P wave
MIN_RELATIVE_STRENGTH = 0.33  # between the noise floor (0) and a typical complex (1)
MIN_QRS_CORRELATION = 0.75  # of a dominant complex with the mean of its cluster
MAX_AMPLITUDE_RATIO = 1.6  # of a dominant complex to the median of its cluster
MIN_DOMINANT_FRACTION = 0.25
MIN_PROMINENCE = 3.2  # ratio of QRS energy to its lower quartile; noise and pure tones are below it
# Wide complexes in a tachycardia leave no quiet interval. They need less prominence if their peaks are periodic.
MIN_PERIODIC_PROMINENCE = 2.0
MAX_PERIOD_DEVIATION = 0.08  # of four fifths of the intervals, as a fraction of the median interval
MIN_PERIODIC_PEAK_COUNT = 6


@dataclass(frozen=True)
class QrsComplexes:
    """The complexes of a recording. All arrays have shape (beat_count,).

    Attributes:
        peaks: The energy peak of each complex, in fractional samples.
        dominant_mask: True for the complexes of the dominant shape. Their peaks are aligned with each other.
        recurring_mask: True for the complexes whose shape occurs more than once.
    """

    peaks: Float64Array
    dominant_mask: NDArray[np.bool_]
    recurring_mask: NDArray[np.bool_]


def detect_complexes(values: Floats, sampling_rate: float) -> QrsComplexes | None:
    """Return the complexes of an ECG, or None if it has fewer than three or they do not resemble each other.

    Args:
        values: Shape (lead_count, sample_count).
        sampling_rate: In Hz.
    """
    if values.shape[1] < sampling_rate:
        return None
    filtered_signal = signal.sosfiltfilt(_create_qrs_filter(sampling_rate), values, axis=1)
    # Normalize each lead by its standard deviation, so that one noisy electrode cannot dominate.
    filtered_signal = (filtered_signal / (filtered_signal.std(axis=1, keepdims=True) + 1e-3)).astype(np.float32)
    peaks = _find_energy_peaks(filtered_signal, sampling_rate)
    if len(peaks) < 3:
        return None
    window_offsets = np.arange(-round(0.09 * sampling_rate), round(0.09 * sampling_rate) + 1)
    complexes, _ = _extract_unit_vectors(filtered_signal, peaks[:, None] + window_offsets)
    similar_mask = complexes @ complexes.T > MIN_QRS_CORRELATION
    # Weight each complex by its preceding interval, so that the sinus beats of a bigeminy outweigh the ectopic ones.
    intervals = np.diff(peaks)
    weights = np.minimum(np.r_[np.median(intervals), intervals], 1.5 * np.median(intervals)) ** 2
    cluster_mask = similar_mask[(similar_mask @ weights).argmax()]
    template = complexes[cluster_mask].mean(0)
    template /= np.linalg.norm(template) + 1e-9
    shifts = np.arange(-round(0.04 * sampling_rate), round(0.04 * sampling_rate) + 1)
    sample_indices = np.rint(peaks).astype(int)[:, None, None] + shifts[:, None] + window_offsets
    scores = np.einsum(
        "lbsp,lp->bs", filtered_signal.take(sample_indices, axis=1, mode="clip"), template.reshape(len(values), -1)
    )
    aligned_peaks = np.rint(peaks) + shifts[0] + _refine_maxima(scores, scores[:, 1:-1].argmax(1) + 1)
    aligned_complexes, norms = _extract_unit_vectors(filtered_signal, aligned_peaks[:, None] + window_offsets)
    correlations = aligned_complexes @ template
    dominant_mask = (correlations >= max(MIN_QRS_CORRELATION, np.median(correlations[cluster_mask]) - 0.15)) & (
        norms <= MAX_AMPLITUDE_RATIO * np.median(norms[cluster_mask])
    )
    # The shape of a complex that the start or the end of the recording cuts is unknown.
    retained_mask = dominant_mask | ((peaks + window_offsets[0] >= 0) & (peaks + window_offsets[-1] < values.shape[1]))
    if dominant_mask.sum() < max(2, MIN_DOMINANT_FRACTION * len(peaks)) or retained_mask.sum() < 3:
        return None
    columns = np.where(dominant_mask, aligned_peaks, peaks), dominant_mask, similar_mask.sum(1) > 1
    return QrsComplexes(*(column[retained_mask] for column in columns))


def interpolate_samples(values: Floats, positions: Float64Array) -> Floats:
    """Return linearly interpolated values, of shape (row_count, *positions.shape).

    Args:
        values: Shape (row_count, sample_count).
        positions: Fractional sample indices of any shape, clipped to the recording.
    """
    positions = np.clip(positions, 0, values.shape[1] - 1)
    lower_indices = np.minimum(positions.astype(int), values.shape[1] - 2)
    upper_weights = (positions - lower_indices).astype(np.float32)
    interpolated_values: Floats = (
        values.take(lower_indices, axis=1) * (1 - upper_weights)
        + values.take(lower_indices + 1, axis=1) * upper_weights
    )
    return interpolated_values


@cache
def _create_qrs_filter(sampling_rate: float) -> Float64Array:
    return np.asarray(signal.butter(2, (6, min(30, 0.45 * sampling_rate)), "bandpass", fs=sampling_rate, output="sos"))


def _find_energy_peaks(filtered_signal: Floats, sampling_rate: float) -> Float64Array:
    """Return the fractional positions at which most leads of a band-passed signal have a burst of energy."""
    lead_powers = ndimage.gaussian_filter1d(filtered_signal**2, 0.025 * sampling_rate, axis=1)
    energy = np.sqrt(lead_powers.mean(0))
    block_starts = np.linspace(0, len(energy), max(1, int(len(energy) / sampling_rate / 2)), endpoint=False).astype(int)
    # Cap each lead at its typical complex, so that neither an artefact nor a large ectopic beat hides other beats.
    typical_powers = np.median(np.maximum.reduceat(lead_powers, block_starts, axis=1), axis=1, keepdims=True)
    strength = np.sqrt(np.minimum(lead_powers, typical_powers)).mean(0)
    noise_floor = np.sort(strength)[len(strength) // 4]
    typical_strength = np.median(np.maximum.reduceat(strength, block_starts))
    if typical_strength <= MIN_PERIODIC_PROMINENCE * noise_floor:
        return np.empty(0)
    peaks, _ = signal.find_peaks(energy, distance=max(1, REFRACTORY_PERIOD_SECONDS * sampling_rate))
    relative_strengths = (strength[peaks] - noise_floor) / (typical_strength - noise_floor)
    is_adjacent = np.abs(peaks[:, None] - peaks) < T_WAVE_WINDOW_SECONDS * sampling_rate
    thresholds = np.maximum(MIN_RELATIVE_STRENGTH, 0.6 * (is_adjacent * relative_strengths).max(1, initial=0))
    peaks = peaks[relative_strengths >= thresholds]
    positions = _refine_maxima(np.broadcast_to(energy, (len(peaks), len(energy))), peaks)
    return positions if typical_strength > MIN_PROMINENCE * noise_floor or _is_periodic(positions) else np.empty(0)


def _is_periodic(peaks: Float64Array) -> bool:
    if len(peaks) < MIN_PERIODIC_PEAK_COUNT:
        return False
    intervals = np.diff(peaks)
    return bool(np.quantile(np.abs(intervals / np.median(intervals) - 1), 0.8) <= MAX_PERIOD_DEVIATION)


def _refine_maxima(rows: Floats, indices: NDArray[np.intp]) -> Float64Array:
    """Return the vertex of the parabola through `rows[k, indices[k]]` and its two neighbours, for each row `k`."""
    before, centre, after = (rows[np.arange(len(rows)), indices + step] for step in (-1, 0, 1))
    return np.asarray(indices + np.clip(0.5 * (after - before) / np.maximum(2 * centre - before - after, 1e-9), -1, 1))


def _extract_unit_vectors(filtered_signal: Floats, positions: Float64Array) -> tuple[Floats, Floats]:
    """Return the samples at (beat_count, point_count) `positions` as one unit vector per beat, and their norms."""
    vectors = interpolate_samples(filtered_signal, positions).transpose(1, 0, 2).reshape(len(positions), -1)
    norms = np.linalg.norm(vectors, axis=1) + 1e-9
    return vectors / norms[:, None], norms
