"""The median beat of an ECG on a heart-rate-independent grid, on which ECGs are compared and changed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from argxai.modalities.series.measurements.delineation import find_qrs_boundaries
from argxai.modalities.series.measurements.median_beat import GRID_RATE, resample_to_grid
from argxai.modalities.series.qrs_detection import detect_complexes, interpolate_samples

Floats = NDArray[np.float32]
Float64Array = NDArray[np.float64]

GRID_BEFORE_PEAK_SECONDS, T_WAVE_END_SECONDS, GRID_AFTER_PEAK_SECONDS = 0.30, 0.38, 0.56  # at 60 bpm
QRS_HALF_WIDTH_SECONDS = 0.06  # this interval on each side of the R peak is not scaled by the heart rate
MAX_RR_INTERVAL_SECONDS = 3.0
WAVE_NAMES = ("P", "QRS", "ST", "T")


def create_beat_grid(sampling_rate: float) -> Float64Array:
    """Return the time of each grid point in seconds from the R peak at 60 bpm, of shape (point_count,).

    Args:
        sampling_rate: In Hz.
    """
    return (
        np.arange(-round(GRID_BEFORE_PEAK_SECONDS * sampling_rate), round(GRID_AFTER_PEAK_SECONDS * sampling_rate) + 1)
        / sampling_rate
    )


@dataclass(frozen=True)
class Rhythm:
    """The R peak positions, in fractional samples, of a recording of `length` samples at `rate` Hz."""

    peaks: Float64Array
    length: int
    rate: float

    @classmethod
    def from_interval(cls, interval_s: float, sample_count: int, sampling_rate: float) -> Rhythm:
        """Return a rhythm with a constant RR interval.

        Args:
            interval_s: The RR interval in seconds.
            sample_count: The length of the recording.
            sampling_rate: In Hz.
        """
        return cls(
            np.arange(interval_s * sampling_rate / 2, sample_count, interval_s * sampling_rate),
            sample_count,
            sampling_rate,
        )

    @cached_property
    def interval_s(self) -> float:
        """The median RR interval in seconds."""
        return float(np.median(np.diff(self.peaks))) / self.rate

    @cached_property
    def offsets(self) -> Float64Array:
        """The offset in samples from an R peak to each grid point, of shape (point_count,).

        Outside the QRS complex, a beat scales with the square root of the RR interval (Bazett). If it would then
        overlap the next beat, the segment after the T wave is compressed first.
        """
        after_peak_fraction = GRID_AFTER_PEAK_SECONDS / (GRID_BEFORE_PEAK_SECONDS + GRID_AFTER_PEAK_SECONDS)
        seconds_before, t_wave_end, seconds_after = (
            QRS_HALF_WIDTH_SECONDS + (seconds - QRS_HALF_WIDTH_SECONDS) * self.interval_s**0.5
            for seconds in (GRID_BEFORE_PEAK_SECONDS, T_WAVE_END_SECONDS, GRID_AFTER_PEAK_SECONDS)
        )
        seconds_before, seconds_after = (
            min(seconds_before, (1 - after_peak_fraction) * self.interval_s),
            min(seconds_after, after_peak_fraction * self.interval_s),
        )
        reference_knots = (
            -GRID_BEFORE_PEAK_SECONDS,
            -QRS_HALF_WIDTH_SECONDS,
            QRS_HALF_WIDTH_SECONDS,
            T_WAVE_END_SECONDS,
            GRID_AFTER_PEAK_SECONDS,
        )
        scaled_knots = (
            -seconds_before,
            -QRS_HALF_WIDTH_SECONDS,
            QRS_HALF_WIDTH_SECONDS,
            min(t_wave_end, 0.9 * seconds_after),
            seconds_after,
        )
        return np.asarray(np.interp(create_beat_grid(self.rate), reference_knots, scaled_knots) * self.rate)

    @cached_property
    def _interpolation_matrix(self) -> sparse.csr_array:
        """The (sample_count, point_count) matrix that interpolates linearly from the grid to every beat."""
        sample_offsets = np.arange(np.floor(self.offsets[0]), np.ceil(self.offsets[-1]) + 2)
        sample_indices = np.floor(self.peaks)[:, None] + sample_offsets
        point_indices = np.arange(len(self.offsets))
        grid_positions = np.interp(sample_indices - self.peaks[:, None], self.offsets, point_indices, left=-1, right=-1)
        valid_mask = (grid_positions >= 0) & (sample_indices >= 0) & (sample_indices < self.length)
        row_indices, grid_positions = sample_indices[valid_mask].astype(int), grid_positions[valid_mask]
        lower_indices = np.minimum(grid_positions.astype(int), len(point_indices) - 2)
        weights = np.concatenate([lower_indices + 1 - grid_positions, grid_positions - lower_indices]).astype(
            np.float32
        )
        return sparse.csr_array(
            (weights, (np.tile(row_indices, 2), np.r_[lower_indices, lower_indices + 1])),
            shape=(self.length, len(point_indices)),
        )

    def tile_beat(self, beat: Floats) -> Floats:
        """Return a (lead_count, sample_count) recording with `beat` at every R peak and zeros elsewhere.

        Args:
            beat: Shape (lead_count, point_count), on the beat grid.
        """
        return np.ascontiguousarray((self._interpolation_matrix @ beat.T).T, dtype=np.float32)

    def extract_beats(self, values: Floats, beat_mask: NDArray[np.bool_] | None = None) -> Floats:
        """Return every complete beat resampled to the grid, of shape (row_count, beat_count, point_count).

        Args:
            values: Shape (row_count, sample_count).
            beat_mask: Selects among `peaks`. By default all are used.
        """
        sample_positions = (self.peaks if beat_mask is None else self.peaks[beat_mask])[:, None] + self.offsets
        return interpolate_samples(
            values, sample_positions[(sample_positions[:, 0] >= 0) & (sample_positions[:, -1] <= self.length - 1)]
        )


@dataclass(frozen=True)
class DetectedBeats:
    """A recording's rhythm, its (lead_count, point_count) median beat with the PR segment at zero, and its waves."""

    rhythm: Rhythm
    median: Floats
    waves: dict[str, slice]


def find_beats(values: Floats, sampling_rate: float) -> DetectedBeats | None:
    """Return the beats of an ECG, or None if it has fewer than three similar beats or their interval is too long.

    Args:
        values: Shape (lead_count, sample_count).
        sampling_rate: In Hz.
    """
    if not (complexes := detect_complexes(values, sampling_rate)):
        return None
    peaks = complexes.peaks
    rhythm = Rhythm(peaks, values.shape[1], sampling_rate)
    if rhythm.interval_s > MAX_RR_INTERVAL_SECONDS:
        return None
    # Remove baseline wander by interpolating linearly between consecutive PR segments.
    knots = peaks - 0.09 * sampling_rate
    pr_levels = interpolate_samples(values, knots[:, None] + np.arange(-0.02, 0.011, 0.01) * sampling_rate).mean(2)
    baseline_wander = np.array(
        [np.interp(np.arange(values.shape[1]), knots, lead_levels) for lead_levels in pr_levels], dtype=np.float32
    )
    # Ectopic beats are left out, unless no dominant beat lies whole within the recording.
    corrected_values = values - baseline_wander
    dominant_beats = rhythm.extract_beats(corrected_values, complexes.dominant_mask)
    median_beat = np.median(dominant_beats if dominant_beats.size else rhythm.extract_beats(corrected_values), axis=1)
    waves = delineate_waves(median_beat, sampling_rate)
    qrs_onset = waves["QRS"].start
    pr_level = median_beat[:, qrs_onset - round(0.02 * sampling_rate) : qrs_onset + 1].mean(1, keepdims=True)
    return DetectedBeats(rhythm, (median_beat - pr_level).astype(np.float32), waves)


def delineate_waves(beat: Floats, sampling_rate: float) -> dict[str, slice]:
    """Return the grid slices of P (with the PR segment), QRS, ST and T. QRS is the interval of high slope.

    Args:
        beat: Shape (lead_count, point_count), on the beat grid.
        sampling_rate: In Hz.
    """
    grid = create_beat_grid(sampling_rate)
    centre_index = round(-grid[0] * GRID_RATE)
    onset_s, offset_s = grid[0] + np.divide(
        find_qrs_boundaries(resample_to_grid(beat, sampling_rate), centre_index), GRID_RATE
    )
    # The limits leave room for the other waves, and keep the R peak inside the complex.
    times = np.clip(onset_s, -0.11, -0.03), np.clip(offset_s, 0.04, 0.13)
    qrs_onset, j_point = np.abs(grid - np.array(times)[:, None]).argmin(1)
    t_onset = max(j_point + round(0.06 * sampling_rate), np.searchsorted(grid, 0.16))
    boundaries = [0, int(qrs_onset), int(j_point) + 1, int(t_onset), len(grid)]
    return {wave: slice(start, stop) for wave, start, stop in zip(WAVE_NAMES, boundaries, boundaries[1:], strict=False)}
