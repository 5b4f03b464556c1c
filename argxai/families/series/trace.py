"""A signal with the representative waveform that is used to compare and perturb it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from argxai.modalities.series.beats import DetectedBeats, Floats, Rhythm, find_beats

SERIES_SEGMENT_COUNT = 8


@dataclass(frozen=True, eq=False)
class SignalTrace:
    """A signal and its waveform: the median beat of an ECG, or the whole series if `beats` is None.

    A perturbation of the median beat is applied to every beat.
    """

    values: Floats  # (lead_count, sample_count)
    beats: DetectedBeats | None = None

    @classmethod
    def from_signal(cls, signal: Floats, sampling_rate: float | None) -> SignalTrace | None:
        """Return the trace of a signal, or None for an ECG without detectable beats.

        Args:
            signal: Shape (lead_count, sample_count).
            sampling_rate: In Hz for an ECG; None for any other series.
        """
        if not sampling_rate:
            return cls(signal)
        return cls(signal, beats) if (beats := find_beats(signal, sampling_rate)) else None

    @property
    def waveform(self) -> Floats:
        """The median beat or the whole series, of shape (lead_count, point_count)."""
        return self.beats.median if self.beats else self.values

    @cached_property
    def segments(self) -> dict[str, slice]:
        """Slices of `waveform` by name: the waves of an ECG, or eight equal segments of any other series."""
        if self.beats:
            return self.beats.waves
        boundaries = np.linspace(0, self.values.shape[1], SERIES_SEGMENT_COUNT + 1).round().astype(int).tolist()
        return {
            str(segment_index): slice(boundaries[segment_index], boundaries[segment_index + 1])
            for segment_index in range(SERIES_SEGMENT_COUNT)
        }

    def apply_perturbation(self, perturbation: Floats) -> Floats:
        """Return the (lead_count, sample_count) signal after adding a perturbation to its waveform.

        Args:
            perturbation: Shape (lead_count, point_count).
        """
        return self.values + (self.beats.rhythm.tile_beat(perturbation) if self.beats else perturbation)

    def map_to_waveform(self, profile: Floats) -> Floats:
        """Return a time profile resampled to the waveform, of shape (point_count,), averaged over the beats of an ECG.

        Args:
            profile: Shape (step_count,). Covers the whole signal, at any resolution.
        """
        sample_count = self.values.shape[1]
        resampled_profile = np.interp(
            np.arange(sample_count) * len(profile) / sample_count, np.arange(len(profile)), profile
        )
        sample_values = resampled_profile.astype(np.float32)
        return np.asarray(
            self.beats.rhythm.extract_beats(sample_values[None])[0].mean(0) if self.beats else sample_values
        )


def repeat_beat(beat: Floats, interval_s: float, sample_count: int, sampling_rate: float) -> Floats:
    """Return a (lead_count, sample_count) recording in which one beat repeats at a constant interval.

    Args:
        beat: Shape (lead_count, point_count), on the beat grid.
        interval_s: The RR interval in seconds.
        sample_count: The length of the recording.
        sampling_rate: In Hz.
    """
    return Rhythm.from_interval(interval_s, sample_count, sampling_rate).tile_beat(beat)
