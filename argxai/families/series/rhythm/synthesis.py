"""Decompose an ECG into beats, baseline wander and a residual, and reassemble it with an edited rhythm."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.signal import resample_poly

from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.modalities.series.beats import (
    DetectedBeats,
    Float64Array,
    Floats,
    Rhythm,
    create_beat_grid,
    delineate_waves,
)
from argxai.modalities.series.leads import STANDARD_LEADS, compute_lead_axes
from argxai.modalities.series.qrs_detection import interpolate_samples

COUPLING_RATIO = 0.62  # of an added beat's preceding RR interval to the usual one
VENTRICULAR_BEAT_GAIN = 1.6  # a mean of many patients' beats is smaller than a real ectopic beat
FLUTTER_RATE_BPM = 280
FADE_SECONDS = 0.03
_UPSAMPLING_FACTOR = 3
_QRS_WINDOW_SECONDS, _BEAT_WINDOW_SECONDS = (-0.1, 0.1), (-0.26, 0.46)  # around an R peak
# Amplitudes in mV in I, aVF and V1 to V6 (model-estimated). Flutter is of the typical, counterclockwise kind.
_FIBRILLATION_AMPLITUDES_MV = (0.012, 0.028, 0.04, 0.03, 0.022, 0.016, 0.014, 0.012)
_FLUTTER_AMPLITUDES_MV = (-0.02, -0.13, 0.02, -0.03, -0.06, -0.06, -0.05, -0.04)


@dataclass(frozen=True)
class _FixedIntervalRhythm(Rhythm):
    """A rhythm whose beats are scaled for the given RR interval, whatever the intervals between its peaks."""

    interval_s: float = field(kw_only=True)


class RhythmSynthesizer:
    """Applies rhythm edits to one ECG. Wherever an edit changes nothing, the recorded samples are retained."""

    def __init__(
        self, values: Floats, beats: DetectedBeats, leads: tuple[str, ...], ectopic_times_s: Sequence[float]
    ) -> None:
        """Match the ectopic beats with the detected ones.

        Args:
            values: The ECG in mV, shape (lead_count, sample_count).
            beats: The detected beats of `values`.
            leads: The lead names, in the row order of `values`.
            ectopic_times_s: The times of the beats that are premature or differ from the dominant shape.
        """
        self._values, self._leads, self._rate = values, leads, beats.rhythm.rate
        self._peaks, self._sample_count = beats.rhythm.peaks, values.shape[1]
        distances_s = np.abs(self._peaks[:, None] / self._rate - np.array(ectopic_times_s)).min(1, initial=np.inf)
        self.ectopic_mask = (distances_s < _QRS_WINDOW_SECONDS[1]) & (distances_s.max() >= _QRS_WINDOW_SECONDS[1])
        self.interval_s = float(np.diff(self._peaks).mean()) / self._rate

    def compute_change(self, edit: RhythmEdit, guide: Floats | None = None) -> Floats:
        """Return the (lead_count, sample_count) change that applies an edit. It satisfies Einthoven's equations.

        Args:
            edit: The change to the rhythm.
            guide: The beat of `edit.guide_index`, shape (lead_count, point_count).
        """
        interval_s = 60 / edit.heart_rate if edit.heart_rate else self.interval_s
        peaks, is_added = self._insert_premature_beats(self._compute_peaks(edit, interval_s), edit)
        p_wave, ventricular_beat = self._split_beat(edit, guide)
        pr_shift = edit.pr_shift_s * self._rate
        signal = self._baseline + self._residual * self._compute_residual_weights(edit, peaks)
        signal += self._tile_beat(p_wave, peaks[~is_added] - pr_shift, interval_s)
        signal += self._tile_beat(ventricular_beat, peaks[~is_added], interval_s)
        if edit.added_beats == "atrial":  # an ectopic focus low in the atria inverts the P wave
            signal += self._tile_beat(ventricular_beat - p_wave, peaks[is_added], interval_s)
        elif edit.added_beats:
            wide_beat = self._build_wide_beat(guide)
            signal += self._tile_beat(VENTRICULAR_BEAT_GAIN * wide_beat, peaks[is_added], interval_s)
        if edit.atrial_activity in ("fibrillation", "flutter"):
            signal += edit.atrial_gain * self._simulate_atrial_waves(edit.atrial_activity == "flutter")
        axes = compute_lead_axes(self._leads)
        # Whole microvolts keep the JSON short, and make the change exactly 0 where the edit has no effect.
        return np.asarray(axes.mixing @ (signal - self._values)[axes.rows].round(3), dtype=np.float32)

    @cached_property
    def _beat(self) -> Floats:
        """The median of the dominant beats, with the PR segment at 0 and faded ends: (lead_count, point_count)."""
        rhythm = self._build_rhythm(self._peaks[~self.ectopic_mask], self.interval_s)
        # Linear interpolation alone would flatten a narrow QRS complex by a tenth at 100 Hz.
        upsampled_values = resample_poly(self._values, _UPSAMPLING_FACTOR, 1, axis=1, padtype="edge")
        beats = interpolate_samples(upsampled_values, _UPSAMPLING_FACTOR * (rhythm.peaks[:, None] + rhythm.offsets))
        beat = np.median(beats - beats.mean(2, keepdims=True), axis=1)
        qrs_onset = delineate_waves(beat, self._rate)["QRS"].start
        pr_level = beat[:, qrs_onset - round(0.02 * self._rate) : qrs_onset + 1].mean(1, keepdims=True)
        return _taper_beat(beat - pr_level, self._rate)

    @cached_property
    def _remainder(self) -> Floats:
        """The recording without the dominant beat, which is subtracted at every peak."""
        return self._values - self._tile_beat(self._beat, self._peaks, self.interval_s)

    @cached_property
    def _clean_weights(self) -> Floats:
        """Per sample, 0 where `_remainder` holds parts of beats: at QRS complexes, ectopic beats and both ends."""
        interval = self.interval_s * self._rate
        undetected_peaks = np.array([self._peaks[0] - interval, self._peaks[-1] + interval])
        return self._build_gap_weights(self._peaks, _QRS_WINDOW_SECONDS) * self._build_gap_weights(
            np.r_[self._peaks[self.ectopic_mask], undetected_peaks], _BEAT_WINDOW_SECONDS
        )

    @cached_property
    def _baseline(self) -> Floats:
        weights, sigma = self._clean_weights + 1e-3, 0.25 * self._rate
        return np.asarray(
            ndimage.gaussian_filter1d(self._remainder * weights, sigma, truncate=3)
            / ndimage.gaussian_filter1d(weights, sigma, truncate=3)
        )

    @cached_property
    def _residual(self) -> Floats:
        """Noise, atrial waves that are not locked to the beats, and each beat's deviation from the dominant one."""
        return self._remainder - self._baseline

    def _compute_peaks(self, edit: RhythmEdit, interval_s: float) -> Float64Array:
        """Return the R peak positions, in samples, before any beat is added.

        Moved peaks lie on whole samples, at which the QRS complex needs no interpolation.
        """
        peaks = self._peaks
        if edit.removes_ectopic_beats:
            peaks = self._retime_ectopic_beats()
        if not edit.moves_every_beat:
            return peaks
        interval = interval_s * self._rate
        beat_count = int(self._sample_count / interval) + 4
        if edit.timing == "recorded":
            relative_intervals = np.resize(np.diff(peaks), beat_count)
        elif edit.timing == "irregular":
            relative_intervals = np.exp(np.random.default_rng(0).uniform(-0.38, 0.38, beat_count))
        else:
            relative_intervals = np.ones(beat_count)
        intervals = interval * relative_intervals / relative_intervals.mean()
        return np.asarray(peaks[0] % interval - interval + np.r_[0, intervals.cumsum()]).round()

    def _retime_ectopic_beats(self) -> Float64Array:
        """Return the peaks with each run of ectopic beats replaced by evenly spaced beats near the usual interval."""
        dominant_indices = np.flatnonzero(~self.ectopic_mask)
        dominant_peaks = self._peaks[dominant_indices]
        gaps, is_sinus_interval = np.diff(dominant_peaks), np.diff(dominant_indices) == 1
        interval = (
            float(np.median(gaps[is_sinus_interval])) if is_sinus_interval.any() else self.interval_s * self._rate
        )
        interval_counts = np.where(is_sinus_interval, 1, np.maximum(1, (gaps / interval).round())).astype(int)
        inner_peaks = [
            start + gap * np.arange(count) / count
            for start, gap, count in zip(dominant_peaks, gaps, interval_counts, strict=False)
        ]
        leading_peaks = dominant_peaks[0] - interval * np.arange(dominant_indices[0], 0, -1)
        trailing_peaks = dominant_peaks[-1] + interval * np.arange(len(self._peaks) - dominant_indices[-1])
        return np.concatenate([leading_peaks, *inner_peaks, trailing_peaks])

    def _insert_premature_beats(self, peaks: Float64Array, edit: RhythmEdit) -> tuple[Float64Array, NDArray[np.bool_]]:
        """Return the peaks with evenly distributed beats made premature, and the mask of those beats."""
        peaks, is_added = peaks.copy(), np.zeros(len(peaks), dtype=bool)
        last_index = int(np.searchsorted(peaks, self._sample_count)) - 1
        for index in np.unique(np.linspace(1, last_index, edit.added_beat_count + 2)[1:-1].round().astype(int)):
            advance = (1 - COUPLING_RATIO) * (peaks[index] - peaks[index - 1])
            peaks[index] = round(peaks[index] - advance)
            is_added[index] = True  # the next beat stays on time, which leaves a compensatory pause
        return peaks, is_added

    def _split_beat(self, edit: RhythmEdit, guide: Floats | None) -> tuple[Floats, Floats]:
        """Return the P wave and the rest of the beat, each of shape (lead_count, point_count)."""
        atrial_weights = _build_atrial_weights(self._beat, self._rate)
        p_wave, ventricular_beat = self._beat * atrial_weights, self._beat * (1 - atrial_weights)
        if edit.atrial_activity == "recorded":
            return p_wave, ventricular_beat
        grid = create_beat_grid(self._rate)
        ventricular_beat *= np.clip((0.5 - grid) / 0.08, 0, 1).astype(np.float32)  # atrial waves follow the T wave
        if edit.atrial_activity != "sinus" or guide is None:
            return np.zeros_like(p_wave), ventricular_beat
        waves, guide_waves = delineate_waves(self._beat, self._rate), delineate_waves(guide, self._rate)
        guide = _taper_beat(guide, self._rate)
        if edit.replaces_repolarization:
            weights = np.clip((grid - grid[waves["ST"].start]) / FADE_SECONDS, 0, 1).astype(np.float32)
            ventricular_beat += (guide - ventricular_beat) * weights
        # The shift retains the guide's PR interval before a wider or narrower QRS complex.
        source_positions = np.arange(len(grid)) + float(guide_waves["QRS"].start - waves["QRS"].start)
        guide_p_wave = interpolate_samples(guide * _build_atrial_weights(guide, self._rate), source_positions)
        return edit.atrial_gain * guide_p_wave, ventricular_beat

    def _build_wide_beat(self, guide: Floats | None) -> Floats:
        """Return the guide without its P wave or, without a guide, the dominant beat widened and with T inverted."""
        if guide is not None:
            return _taper_beat(guide, self._rate) * (1 - _build_atrial_weights(guide, self._rate))
        grid = create_beat_grid(self._rate)
        source_times = np.interp(grid, (grid[0], -0.12, 0.12, grid[-1]), (grid[0], -0.06, 0.06, grid[-1]))
        beat = self._beat * (1 - _build_atrial_weights(self._beat, self._rate))
        wide_beat = interpolate_samples(beat, (source_times - grid[0]) * self._rate)
        return np.asarray(wide_beat * np.clip((0.15 - grid) / FADE_SECONDS, -1, 1), dtype=np.float32)

    def _compute_residual_weights(self, edit: RhythmEdit, peaks: Float64Array) -> Floats:
        """Return the weight of each sample of the residual, which is 0 where it belongs to what the edit replaces."""
        if edit.atrial_activity != "recorded" or edit.heart_rate:
            return np.zeros(self._sample_count, dtype=np.float32)
        if edit.moves_every_beat:
            return self._clean_weights
        is_replaced = np.abs(self._peaks[:, None] - peaks).min(1) > 1e-6
        is_replaced |= self.ectopic_mask & edit.removes_ectopic_beats
        return self._build_gap_weights(self._peaks[is_replaced], _BEAT_WINDOW_SECONDS)

    def _simulate_atrial_waves(self, is_flutter: bool) -> Floats:
        """Return a flutter sawtooth or fibrillatory waves of 5 to 8 Hz, shape (lead_count, sample_count)."""
        times = np.arange(self._sample_count) / self._rate
        if is_flutter:
            phases = 2 * np.pi * FLUTTER_RATE_BPM / 60 * times
            waves = np.outer(_FLUTTER_AMPLITUDES_MV, np.sin(phases) - np.sin(2 * phases) / 3 + np.sin(3 * phases) / 9)
        else:
            rng = np.random.default_rng(0)
            frequencies, phases = rng.uniform(5, 8, (8, 1)), rng.uniform(0, 2 * np.pi, (8, 1))
            lead_delays = np.linspace(0, 2, len(_FIBRILLATION_AMPLITUDES_MV))[:, None, None]
            waves = np.sin(2 * np.pi * frequencies * times + phases + lead_delays).sum(1) / 2
            waves *= np.array(_FIBRILLATION_AMPLITUDES_MV)[:, None]
        standard_waves = compute_lead_axes(STANDARD_LEADS).mixing @ waves
        # A lead with another name, such as a monitor's, is treated as lead II.
        rows = [STANDARD_LEADS.index(lead if lead in STANDARD_LEADS else "II") for lead in self._leads]
        return np.asarray(standard_waves[rows], dtype=np.float32)

    def _build_rhythm(self, peaks: Float64Array, interval_s: float) -> Rhythm:
        return _FixedIntervalRhythm(peaks, self._sample_count, self._rate, interval_s=interval_s)

    def _tile_beat(self, beat: Floats, peaks: Float64Array, interval_s: float) -> Floats:
        return self._build_rhythm(peaks, interval_s).tile_beat(beat)

    def _build_gap_weights(self, peaks: Float64Array, window_seconds: tuple[float, float]) -> Floats:
        """Return (sample_count,) weights that are 0 in a window around each peak, and fade to 1 outside it."""
        times = (np.arange(self._sample_count) - peaks[:, None]) / self._rate
        distances = np.maximum(window_seconds[0] - times, times - window_seconds[1])
        return np.asarray(np.clip(distances.min(0, initial=np.inf) / FADE_SECONDS, 0, 1), dtype=np.float32)


def _taper_beat(beat: Floats, sampling_rate: float) -> Floats:
    """Return a beat whose ends fade to 0, so that it leaves no step wherever it is placed."""
    grid = create_beat_grid(sampling_rate)
    weights = np.clip(np.minimum(grid - grid[0], grid[-1] - grid) / FADE_SECONDS, 0, 1)
    return np.asarray(beat * weights, dtype=np.float32)


def _build_atrial_weights(beat: Floats, sampling_rate: float) -> Floats:
    """Return (point_count,) weights that are 1 before the QRS complex of a beat, and 0 from its onset."""
    qrs_onset = delineate_waves(beat, sampling_rate)["QRS"].start
    return np.asarray(np.clip((qrs_onset - np.arange(beat.shape[1])) / (0.02 * sampling_rate), 0, 1), dtype=np.float32)
