"""Counterfactual amplitude changes to a heart sound that give another diagnosis, validated on the model."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.diagramnet.classes import S1, S2
from argxai.families.diagramnet.details import (
    BeatChange,
    MurmurCounterfactualDetails,
)
from argxai.families.diagramnet.explainers.abduction import get_diagnosable_analysis
from argxai.families.diagramnet.model import AbductiveModel, get_case_samples
from argxai.families.diagramnet.observation import PHASE_STATES, HeartSoundObservation, compute_mean_contour
from argxai.families.diagramnet.shapes import GRID, GRID_POINT_COUNT, Doubles, MurmurShape, Phase
from argxai.modalities.audio.envelope import FRAME_RATE_HZ, HOP_SAMPLES, Floats
from argxai.modalities.audio.frame_runs import FrameRun, find_runs
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check, Counterfactual, Evidence, NoCounterfactual, Region

# (amplitude of the rival's typical murmur, residual amplitude of the observed murmur), tried in this order.
_AMPLITUDES_BY_STRENGTH = {"mild": (0.8, 0.02), "marked": (1.8, 0.002)}
_MIN_AMPLITUDE_RATIO = 1.4  # smaller amplitude changes are not applied
_MIN_RUN_POINTS = 3  # points of the grid


@dataclass(frozen=True)
class EnvelopeEdit:
    """A change to one phase of every beat. Envelopes are sampled on `GRID`, as fractions of the recording's level."""

    phase: Phase
    observed_envelope: Doubles
    target_envelope: Doubles

    @property
    def runs(self) -> list[FrameRun]:
        """The runs of grid points in which the envelope increases (value 1) or decreases (value -1)."""
        return [
            run
            for run in find_runs(np.sign(self.target_envelope - self.observed_envelope).astype(np.int8))
            if run.value
        ]

    def compute_mean_change(self, run: FrameRun) -> float:
        """Return the mean envelope change within `run`, as a fraction of the recording's level.

        Args:
            run: One of `runs`.
        """
        return round_for_output((self.target_envelope - self.observed_envelope)[run.start : run.end].mean())


def _build_edit(
    observation: HeartSoundObservation, phase: Phase, target_envelope: Doubles, residual_amplitude: float
) -> EnvelopeEdit:
    mean_envelope = compute_mean_contour(observation.amplitude, observation.find_phase_runs(phase))
    observed_envelope = np.convolve(np.pad(mean_envelope, 2, "edge"), np.full(5, 0.2), "valid") + 1e-6
    has_murmur = observation.murmur is not None and observation.murmur.phase == phase
    target_envelope = np.maximum(
        target_envelope, np.minimum(observed_envelope, residual_amplitude) if has_murmur else observed_envelope
    )
    direction = (target_envelope > observed_envelope * _MIN_AMPLITUDE_RATIO).astype(np.int8) - (
        target_envelope < observed_envelope / _MIN_AMPLITUDE_RATIO
    )
    for run in find_runs(direction):
        if not run.value or run.frame_count < _MIN_RUN_POINTS:
            target_envelope[run.start : run.end] = observed_envelope[run.start : run.end]
    return EnvelopeEdit(phase, observed_envelope, target_envelope)


def plan_edits(observation: HeartSoundObservation, shape: MurmurShape, strength: str) -> list[EnvelopeEdit]:
    """Return the edits that add the rival's typical murmur to its phase and attenuate the observed murmur.

    Args:
        observation: The envelope, cardiac cycle and murmur detected in the recording.
        shape: The murmur shape of the rival hypothesis.
        strength: "mild" or "marked".
    """
    murmur_amplitude, residual_amplitude = _AMPLITUDES_BY_STRENGTH[strength]
    heart_sound_peaks = [
        observation.amplitude[segment.start : segment.end].max()
        for segment in observation.cycle
        if segment.value in (S1, S2)
    ]
    scale = float(np.percentile(heart_sound_peaks, 75))
    target_envelopes: dict[Phase, Doubles] = (
        {observation.murmur.phase: np.zeros(GRID_POINT_COUNT)} if observation.murmur else {}
    )
    if shape.phase and shape.typical:
        positions, heights = np.array(shape.typical).T
        target_envelopes[shape.phase] = np.interp(GRID, positions, heights, left=0, right=0) * murmur_amplitude * scale
    edits = [
        _build_edit(observation, phase, target_envelope, residual_amplitude * scale)
        for phase, target_envelope in target_envelopes.items()
        if observation.find_phase_runs(phase)
    ]
    return [edit for edit in edits if edit.runs]


def _generate_murmur_noise(sample_count: int) -> Floats:
    """Return deterministic noise of 80 to 350 Hz, shape (sample_count,), with an envelope of about 1."""
    frequencies_hz = np.fft.rfftfreq(2 * SAMPLE_RATE, 1 / SAMPLE_RATE)
    noise = np.fft.irfft(
        np.exp(2j * np.pi * np.random.default_rng(0).random(len(frequencies_hz))) * (abs(frequencies_hz - 215) < 135)
    )
    return np.resize((noise / (noise.std() * np.sqrt(2))).astype(np.float32), sample_count)


def apply_edits(samples: Floats, observation: HeartSoundObservation, edits: list[EnvelopeEdit]) -> Floats:
    """Return the samples attenuated where the target envelope is lower, and with noise added where it is higher.

    Args:
        samples: The waveform at `SAMPLE_RATE`, shape (sample_count,).
        observation: The envelope, cardiac cycle and murmur detected in the recording.
        edits: The result of `plan_edits`.
    """
    gain, noise_envelope = np.ones(len(observation.amplitude)), np.zeros(len(observation.amplitude))
    for edit in edits:
        attenuation = np.minimum(edit.target_envelope / edit.observed_envelope, 1)
        noise_amplitude = (
            np.sqrt(np.maximum(edit.target_envelope**2 - edit.observed_envelope**2, 0)) * observation.level
        )
        for segment, grid_indices in observation.map_runs_to_grid(edit.phase):
            gain[segment.start : segment.end], noise_envelope[segment.start : segment.end] = (
                attenuation[grid_indices],
                noise_amplitude[grid_indices],
            )
    sample_indices, frame_centres = np.arange(len(samples)), (np.arange(len(gain)) + 0.5) * HOP_SAMPLES
    attenuated_samples = (samples - samples.mean()) * np.interp(sample_indices, frame_centres, gain)
    return np.asarray(
        attenuated_samples
        + _generate_murmur_noise(len(samples)) * np.interp(sample_indices, frame_centres, noise_envelope),
        dtype=np.float32,
    )


def _build_regions(observation: HeartSoundObservation, edits: list[EnvelopeEdit], recording: str) -> list[Region]:
    regions = []
    for edit in edits:
        runs = [(run, edit.compute_mean_change(run)) for run in edit.runs]
        for segment, grid_indices in observation.map_runs_to_grid(edit.phase):
            for run, change in runs:
                start, end = ((segment.start + np.searchsorted(grid_indices, run[:2])) / FRAME_RATE_HZ).tolist()
                if end > start:
                    region_fields = {"recording": recording, "start_s": start, "end_s": end, "part": edit.phase}
                    regions.append(Region(**region_fields, change=change, unit="of the loudest sound"))
    return sorted(regions, key=lambda region: region.start_s)


def _summarize_edits(observation: HeartSoundObservation, edits: list[EnvelopeEdit]) -> list[BeatChange]:
    """Return the changes to a beat of median length, in ms from the phase start. Adjacent runs of one sign merge."""
    summaries: list[BeatChange] = []
    for edit in sorted(edits, key=lambda edit: PHASE_STATES[edit.phase]):
        step_ms = (
            np.median([segment.frame_count for segment in observation.find_phase_runs(edit.phase)])
            * 1000
            / FRAME_RATE_HZ
            / GRID_POINT_COUNT
        )
        for direction, group in groupby(edit.runs, key=lambda run: run.value):
            runs = list(group)
            start, end = runs[0].start, runs[-1].end
            summaries.append(
                BeatChange(
                    phase=edit.phase,
                    louder=direction > 0,
                    unbroken=len(runs) == 1,
                    throughout=end - start >= 0.9 * GRID_POINT_COUNT,
                    start_ms=5 * round(start * step_ms / 5),
                    end_ms=5 * round(end * step_ms / 5),
                )
            )
    return summaries


def collect_evidence(context: ExplainerContext) -> Iterator[Evidence]:
    """Yield a counterfactual, or its absence, for `context.target` or else the most probable rival.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    analysis = get_diagnosable_analysis(context)
    if analysis is None:
        return
    model, observation = context.needs(AbductiveModel), analysis.evaluation.observation
    rival = context.target if context.target and context.target != context.top else context.rivals[0]
    for strength in _AMPLITUDES_BY_STRENGTH:
        edits = plan_edits(observation, analysis.evaluation.shapes[rival], strength)
        edited_analysis = model.analyze_samples(apply_edits(get_case_samples(context.case), observation, edits))
        if edits and edited_analysis.top_hypothesis == rival and not edited_analysis.unreadable_code:
            yield Counterfactual(
                hypothesis=rival,
                instead_of=context.top,
                changes=_build_regions(observation, edits, context.case.recordings[0].name),
                probability=edited_analysis.probabilities[rival],
                checks={"validity": Check(True, edited_analysis.probabilities[rival])},
                details=MurmurCounterfactualDetails(
                    strength=strength,
                    per_beat=_summarize_edits(observation, edits),
                    wanted={edit.phase: edit.target_envelope.round(4).tolist() for edit in edits},
                ).to_dict(),
            )
            return
    yield NoCounterfactual(hypothesis=rival, proved=False)


EXPLAINER = Explainer(
    collect_evidence,
    requires=AbductiveModel,
    evidence_kinds=("counterfactual",),
    rebuild_case="argxai.families.diagramnet.oracles:rebuild_counterfactual",
)
