"""Stages 1 to 3: segment a recording and make the initial prediction, before any shape is fitted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from argxai.families.diagramnet.classes import CLASSES, DIASTOLE, NO_HEART_SOUND, S1, S2, SYSTOLE
from argxai.families.diagramnet.shapes import GRID, GRID_POINT_COUNT, Doubles, Phase
from argxai.modalities.audio.cycle import decode_states
from argxai.modalities.audio.envelope import (
    FRAME_RATE_HZ,
    Floats,
    build_network_input,
    compute_amplitude,
    compute_level,
)
from argxai.modalities.audio.frame_runs import FrameRun, find_runs
from argxai.models.onnx import open_session
from argxai.models.softmax import compute_log_softmax

PHASE_STATES: dict[Phase, int] = {"systole": SYSTOLE, "diastole": DIASTOLE}

_FRAMES_PER_CLASS_STEP = 32  # the stride of the network's class output
_CLASS_STEPS_PER_BLOCK = 16  # averaged together: about 2.5 s, the length of a training window
_CURRENT_BEAT_WEIGHT, _MURMUR_THRESHOLD = 0.25, 0.35  # tuned on CirCor's development split
_MIN_MURMUR_RUN_BEATS = 3  # consecutive
_SILENCE_THRESHOLD = 0.02  # relative to the peak amplitude
_DROPOUT_THRESHOLD = 1e-3  # relative to the peak amplitude; below any microphone's noise floor
_MAX_PAUSE_FRAMES = FRAME_RATE_HZ
_MAX_DIASTOLE_FRAMES = 8 * FRAME_RATE_HZ // 5
_MIN_MURMUR_FRAMES = 3  # frames
_MIN_FIT_FRAMES = 20  # an isolated click is extended to this length, or it would fit the diamond shape
_MIN_MURMUR_BEAT_FRACTION = 0.4  # a sound that occurs in fewer beats is not a murmur


def compute_mean_contour(values: NDArray[np.floating], runs: Sequence[FrameRun]) -> Doubles:
    """Resample runs of any length to `GRID` and average them.

    Args:
        values: Per-frame values of shape (frame_count,).
        runs: The frame ranges to average; at least one.

    Returns:
        Shape (GRID_POINT_COUNT,).
    """
    starts, ends, _ = np.array(runs).T
    positions = starts[:, None] + GRID * (ends - starts - 1)[:, None]
    return np.asarray(np.interp(positions, np.arange(len(values)), values).mean(axis=0))


@dataclass(frozen=True)
class DetectedMurmur:
    """A recurring murmur, averaged over the beats in which it was detected."""

    phase: Phase
    segments: list[FrameRun]  # one per beat
    contour: Doubles  # the amplitude over GRID, averaged over the beats
    duration_seconds: float
    extent: tuple[float, float]  # start and end, as fractions of the phase


@dataclass(frozen=True)
class HeartSoundObservation:
    """The output of stages 1 to 3 for one recording: envelope, heart cycle, murmur mask and class probabilities."""

    amplitude: Floats  # per frame, relative to `level`
    level: float
    class_probabilities: dict[str, float]  # stage 3, over all CLASSES except NO_HEART_SOUND
    noise_probability: float  # the probability that the recording is not a heart sound
    murmur_probability: Doubles  # stage 2, per frame
    cycle: list[FrameRun]  # runs of states, excluding those classified as noise
    cycle_confidence: float
    low_band_fraction: float  # the fraction of the power of S1 and S2 in the two lowest bands

    def find_phase_runs(self, phase: Phase) -> list[FrameRun]:
        """Return the complete runs of a phase or, if there are none, the longest truncated run.

        Args:
            phase: "systole" or "diastole".
        """
        phase_runs = [run for run in self.cycle if run.value == PHASE_STATES[phase]]
        complete_runs = [run for run in phase_runs if run.start > 0 and run.end < len(self.amplitude)]
        return complete_runs or sorted(phase_runs, key=lambda run: run.frame_count)[-1:]

    def map_runs_to_grid(self, phase: Phase) -> Iterator[tuple[FrameRun, NDArray[np.intp]]]:
        """Yield each run of a phase with the `GRID` index of each of its frames, of shape (run.frame_count,).

        A run that is truncated by either end of the recording maps to the corresponding part of `GRID`.

        Args:
            phase: "systole" or "diastole".
        """
        median_length = int(np.median([run.frame_count for run in self.find_phase_runs(phase)] or [0]))
        for run in self.cycle:
            if run.value == PHASE_STATES[phase]:
                is_truncated = run.start == 0 or run.end == len(self.amplitude)
                length = max(median_length, run.frame_count) if is_truncated else run.frame_count
                missing_frame_count = length - run.frame_count if run.start == 0 else 0
                yield run, (missing_frame_count + np.arange(run.frame_count)) * GRID_POINT_COUNT // length

    @cached_property
    def murmur_mask(self) -> NDArray[np.bool_]:
        """Return the boolean murmur mask, of shape (frame_count,).

        A murmur recurs in every beat and noise does not, so each beat's probabilities are shrunk towards the mean over
        all beats before the threshold is applied.
        """
        smoothed_probability = np.zeros(len(self.amplitude))
        for phase in PHASE_STATES:
            if phase_runs := self.find_phase_runs(phase):
                mean_probability = compute_mean_contour(self.murmur_probability, phase_runs)
                for run, grid_indices in self.map_runs_to_grid(phase):
                    beat_probability = self.murmur_probability[run.start : run.end]
                    smoothed_probability[run.start : run.end] = (
                        _CURRENT_BEAT_WEIGHT * beat_probability
                        + (1 - _CURRENT_BEAT_WEIGHT) * mean_probability[grid_indices]
                    )
        return smoothed_probability > _MURMUR_THRESHOLD

    @cached_property
    def _segments(self) -> dict[Phase, list[tuple[FrameRun, FrameRun]]]:
        """Return, by phase, pairs of the longest murmur run in each phase run (as in the paper) and that phase run."""
        segments_by_phase: dict[Phase, list[tuple[FrameRun, FrameRun]]] = {phase: [] for phase in PHASE_STATES}
        for phase, segment_pairs in segments_by_phase.items():
            for phase_run in self.find_phase_runs(phase):
                run = max(
                    find_runs(self.murmur_mask[phase_run.start : phase_run.end]),
                    key=lambda run: run.value * run.frame_count,
                )
                if run.value and run.frame_count >= _MIN_MURMUR_FRAMES:
                    end = min(phase_run.end, phase_run.start + max(run.end, run.start + _MIN_FIT_FRAMES))
                    segment_pairs.append((FrameRun(phase_run.start + run.start, end, phase_run.value), phase_run))
        return segments_by_phase

    @cached_property
    def murmur_beat_fractions(self) -> dict[Phase, float]:
        """Return, by phase, the fraction of beats that contain a murmur."""
        return {
            phase: len(segment_pairs) / max(1, len(self.find_phase_runs(phase)))
            for phase, segment_pairs in self._segments.items()
        }

    @cached_property
    def murmur(self) -> DetectedMurmur | None:
        """Return the recurring murmur with the most energy, or None if neither phase has one."""
        murmur_phases = [
            phase for phase, fraction in self.murmur_beat_fractions.items() if fraction >= _MIN_MURMUR_BEAT_FRACTION
        ]
        murmurs = [self._average_segments(phase) for phase in murmur_phases]
        return max(
            murmurs,
            key=lambda murmur: (
                self.murmur_beat_fractions[murmur.phase] * murmur.duration_seconds * murmur.contour.mean()
            ),
            default=None,
        )

    @cached_property
    def has_murmur_run(self) -> bool:
        """Return whether several consecutive beats exceed the murmur threshold, as when the stethoscope is moved."""
        for phase in PHASE_STATES:
            mean_probabilities = [
                self.murmur_probability[phase_run.start : phase_run.end].mean()
                for phase_run in self.find_phase_runs(phase)
            ]
            if mean_probabilities and any(
                run.value and run.frame_count >= _MIN_MURMUR_RUN_BEATS
                for run in find_runs(np.array(mean_probabilities) > _MURMUR_THRESHOLD)
            ):
                return True
        return False

    def _average_segments(self, phase: Phase) -> DetectedMurmur:
        segment_pairs = self._segments[phase]
        segments = [segment for segment, _ in segment_pairs]
        extents = [
            (np.array(segment[:2]) - phase_run.start) / phase_run.frame_count for segment, phase_run in segment_pairs
        ]
        start, end = np.median(extents, axis=0).tolist()
        duration_seconds = float(np.median([segment.frame_count for segment in segments])) / FRAME_RATE_HZ
        return DetectedMurmur(
            phase, segments, compute_mean_contour(self.amplitude, segments), duration_seconds, (start, end)
        )


def _find_active_frames(envelope: Floats) -> NDArray[np.intp]:
    """Return the frame indices of `envelope`, of shape (frame_count,), without long edge silences and dropouts."""
    audible_indices = np.flatnonzero(envelope >= _SILENCE_THRESHOLD * envelope.max())
    first_index, last_index, margin_frames = int(audible_indices[0]), int(audible_indices[-1]), FRAME_RATE_HZ // 4
    start = first_index - margin_frames if first_index > _MAX_PAUSE_FRAMES else 0
    end = last_index + margin_frames if len(envelope) - last_index > _MAX_PAUSE_FRAMES else len(envelope)
    active_mask = np.ones(len(envelope), dtype=np.bool_)
    for run in find_runs(envelope < _DROPOUT_THRESHOLD * envelope.max()):
        if run.value and run.frame_count > _MAX_DIASTOLE_FRAMES and first_index < run.start < last_index:
            active_mask[run.start : run.end] = False
    return start + np.flatnonzero(active_mask[start:end])


class HeartSoundSegmenter:
    """Runs the murmur U-Net and the heart cycle U-Net.

    The networks share no output, so the murmur's phase is evidence independent of the initial prediction.
    """

    def __init__(self, murmur_network: Path | bytes, cycle_network: Path | bytes) -> None:
        """Open an inference session for each network.

        Args:
            murmur_network: The ONNX path or content of the network that outputs the murmur mask and the classes.
            cycle_network: The ONNX path or content of the network that outputs the heart cycle states.
        """
        self._murmur_session, self._cycle_session = open_session(murmur_network), open_session(cycle_network)

    def segment_recording(self, power: Floats) -> HeartSoundObservation:
        """Return the heart cycle, murmur probabilities and class probabilities of one recording.

        Args:
            power: Band powers of shape (band_count, frame_count).
        """
        envelope = compute_amplitude(power)
        active_frames = _find_active_frames(envelope)
        power = power[:, active_frames]
        inputs = {"envelopes": build_network_input(power[None])}
        murmur_logits, class_logits = (output[0] for output in self._murmur_session.run(["murmur", "classes"], inputs))
        state_log_probabilities = compute_log_softmax(self._cycle_session.run(["states"], inputs)[0][0])
        blocks = np.array_split(class_logits.T, max(1, class_logits.shape[1] // _CLASS_STEPS_PER_BLOCK))
        block_logits = np.array([block.mean(axis=0) for block in blocks])
        heart_probabilities = 1 - np.exp(compute_log_softmax(block_logits)[:, CLASSES.index(NO_HEART_SOUND)])
        class_probabilities = np.exp(
            compute_log_softmax(np.average(block_logits[:, :-1], axis=0, weights=heart_probabilities + 1e-6))
        )
        # Blocks of handling noise are excluded, provided that more than half of the blocks are clean.
        clean_block_mask = heart_probabilities >= min(0.5, heart_probabilities.max())
        usable_frame_mask = np.repeat(clean_block_mask, [_FRAMES_PER_CLASS_STEP * len(block) for block in blocks])[
            : len(active_frames)
        ]
        states, peak_level = decode_states(state_log_probabilities), float(compute_level(power))
        heart_sound_power = power[:, np.isin(states, (S1, S2))].sum(axis=1, dtype=np.float64)
        murmur_probability = np.zeros(len(envelope))
        murmur_probability[active_frames] = (1 + np.tanh(murmur_logits.astype(np.float64) / 2)) / 2
        frame_indices = active_frames.tolist()
        contiguous_runs = [
            (start, end, state)
            for start, end, state in find_runs(states)
            if frame_indices[end - 1] - frame_indices[start] == end - 1 - start
        ]
        return HeartSoundObservation(
            amplitude=envelope / peak_level,
            level=peak_level,
            class_probabilities=dict(zip(CLASSES[:-1], class_probabilities.tolist(), strict=True)),
            noise_probability=float(
                1
                - (
                    heart_probabilities[clean_block_mask] if clean_block_mask.mean() > 0.5 else heart_probabilities
                ).mean()
            ),
            murmur_probability=murmur_probability,
            cycle=[
                FrameRun(frame_indices[start], frame_indices[end - 1] + 1, state)
                for start, end, state in contiguous_runs
                if usable_frame_mask[start]
            ],
            cycle_confidence=float(
                np.exp(state_log_probabilities[np.arange(len(states)), states])[usable_frame_mask].mean()
            ),
            low_band_fraction=float(heart_sound_power[:2].sum() / max(heart_sound_power.sum(), 1e-30)),
        )
