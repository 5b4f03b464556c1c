"""Build pools of training clips from the data sets and the simulator. `build_corpus` reads no held-out subject."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from argxai.families.diagramnet.classes import (
    CLASSES,
    DIASTOLE,
    NO_HEART_SOUND,
    NO_MURMUR,
    OTHER_MURMUR,
    S1,
    S2,
    SYSTOLE,
)
from argxai.modalities.audio.envelope import Floats, compute_band_power, compute_level
from argxai.modalities.audio.reader import decode_audio
from argxai.training.diagramnet.clips import UNKNOWN_LABEL, ClipPool, FrameLabels, TrainingClip, build_frame_labels
from argxai.training.heart_sounds.datasets import BmdPatient, CircorRecording, read_bmdhs, read_circor
from argxai.training.heart_sounds.distractors import DISTRACTOR_KINDS, simulate_distractor
from argxai.training.heart_sounds.simulator import HEART_SOUND_KINDS, BeatTiming, simulate_heart_sound, simulate_murmur

MURMUR_CLASSES = frozenset(CLASSES) - {NO_MURMUR, NO_HEART_SOUND}
LOUDEST_SITE_BY_DISEASE = {"AS": "Aor", "AR": "Aor", "MR": "Mit", "MS": "Mit"}


@dataclass(frozen=True)
class DiagramNetCorpus:
    """The training clips from every source except Yaseen."""

    simulated_clips: list[TrainingClip]
    distractor_clips: list[TrainingClip]
    circor_clips: list[TrainingClip]
    mixed_clips: list[TrainingClip]  # simulated murmurs on murmur-free CirCor recordings
    bmdhs_clips: list[TrainingClip]

    def build_pools(
        self,
        simulated_fraction: float,
        circor_fraction: float,
        mixed_fraction: float,
        bmdhs_fraction: float,
        distractor_fraction: float,
    ) -> list[ClipPool]:
        """Return one sampling pool per source, in the order of the parameters.

        Args:
            simulated_fraction: The fraction of each batch from `simulated_clips`.
            circor_fraction: The fraction from `circor_clips`, among which murmurs have double weight.
            mixed_fraction: The fraction from `mixed_clips`.
            bmdhs_fraction: The fraction from `bmdhs_clips`.
            distractor_fraction: The fraction from `distractor_clips`.
        """
        weights = np.array([1.0 + (clip.candidate_classes == MURMUR_CLASSES) for clip in self.circor_clips])
        # Children have high heart rates, so the speed ranges of CirCor clips lie mostly below 1.
        return [
            ClipPool(self.simulated_clips, simulated_fraction, (0.9, 1.15)),
            ClipPool(
                self.circor_clips,
                circor_fraction,
                (0.65, 1.15),
                augmentation_probability=0.7,
                max_noise_level=0.015,
                sampling_weights=weights / weights.sum(),
            ),
            ClipPool(self.mixed_clips, mixed_fraction, (0.6, 1.05)),
            ClipPool(self.bmdhs_clips, bmdhs_fraction, max_noise_level=0.03),
            ClipPool(self.distractor_clips, distractor_fraction, (0.7, 1.3), augmentation_probability=0.7),
        ]


def _build_murmur_labels(states: FrameLabels, spans: list[tuple[float, float]]) -> FrameLabels:
    """Return murmur labels with the shape of `states`: 1 within `spans`, 0 in S1 and S2, and unknown with the state."""
    murmur_labels = build_frame_labels(len(states), [(*span, 1) for span in spans], 0)
    murmur_labels[np.isin(states, (S1, S2))] = 0
    murmur_labels[states == UNKNOWN_LABEL] = UNKNOWN_LABEL
    return murmur_labels


def _simulate_heart_clip(kind: str, seed: int) -> TrainingClip:
    simulation = simulate_heart_sound(kind, seed)
    power = compute_band_power(simulation.samples)
    spans = [
        span
        for beat in simulation.beats
        for span in ((beat.s1, beat.systole, S1), (beat.systole, beat.s2, SYSTOLE), (beat.s2, beat.diastole, S2))
    ]
    states = build_frame_labels(power.shape[1], spans, DIASTOLE)
    return TrainingClip(power, frozenset({kind}), states, _build_murmur_labels(states, simulation.murmur_spans))


def _simulate_distractor_clip(kind: str, seed: int) -> TrainingClip:
    power = compute_band_power(simulate_distractor(kind, seed))
    return TrainingClip(
        power,
        frozenset({NO_HEART_SOUND}),
        build_frame_labels(power.shape[1]),
        build_frame_labels(power.shape[1], default_label=0),
    )


def build_circor_labels(recording: CircorRecording, frame_count: int) -> tuple[FrameLabels, FrameLabels]:
    """Convert a CirCor recording's annotations to per-frame labels.

    Args:
        recording: Supplies the state annotations and the murmur timing.
        frame_count: The length of the recording.

    Returns:
        The state labels and the derived murmur labels, each of shape (frame_count,) and `UNKNOWN_LABEL` in unannotated
        frames.
    """
    states = build_frame_labels(
        frame_count,
        [
            (annotation.start_seconds, annotation.end_seconds, annotation.state - 1)
            for annotation in recording.annotations
        ],
    )
    return states, _build_murmur_labels(states, recording.murmur_spans)


def _trim_to_annotations(
    power: Floats, candidate_classes: frozenset[str], states: FrameLabels, murmur_labels: FrameLabels
) -> list[TrainingClip]:
    """Return a clip of the annotated frame range, or no clip if fewer than 400 frames are annotated.

    CirCor's unannotated frames are mostly noise, to which the recording's label does not apply.
    """
    annotated_frames = np.flatnonzero(states != UNKNOWN_LABEL)
    if len(annotated_frames) < 400:
        return []
    frame_slice = slice(annotated_frames[0], annotated_frames[-1] + 1)
    return [TrainingClip(power[:, frame_slice], candidate_classes, states[frame_slice], murmur_labels[frame_slice])]


def _label_circor_recording(recording: CircorRecording, power: Floats) -> list[TrainingClip]:
    states, murmur_labels = build_circor_labels(recording, power.shape[1])
    if recording.has_murmur_at_site:
        return _trim_to_annotations(power, MURMUR_CLASSES, states, murmur_labels)
    if recording.patient_murmur == "Absent":
        return _trim_to_annotations(power, frozenset({NO_MURMUR}), states, murmur_labels)
    return _trim_to_annotations(power, MURMUR_CLASSES | {NO_MURMUR}, states, build_frame_labels(len(states)))


def _mix_simulated_murmurs(recording: CircorRecording, samples: Floats, rng: np.random.Generator) -> list[TrainingClip]:
    annotations = recording.annotations
    beats = [
        BeatTiming(
            *(annotation.start_seconds for annotation in annotations[index : index + 4]),
            annotations[index + 3].end_seconds,
        )  # type: ignore[call-arg]
        for index in range(len(annotations))
        if [annotation.state for annotation in annotations[index : index + 4]] == [1, 2, 3, 4]
    ]
    if not beats:
        return []
    peak_level, clips = compute_level(compute_band_power(samples)), []
    for kind in HEART_SOUND_KINDS[1:]:
        murmur_waveform, spans = simulate_murmur(rng, kind, beats, len(samples))
        power = compute_band_power((samples + 1.2 * peak_level * murmur_waveform).astype(np.float32))
        states, _ = build_circor_labels(recording, power.shape[1])
        states[build_frame_labels(len(states), [(beat.s1, beat.end, 1) for beat in beats]) == UNKNOWN_LABEL] = (
            UNKNOWN_LABEL
        )
        clips += _trim_to_annotations(power, frozenset({kind}), states, _build_murmur_labels(states, spans))
    return clips


def split_bmdhs(patients: list[BmdPatient]) -> tuple[list[BmdPatient], list[BmdPatient]]:
    """Split the BMD-HS patients into a training set and a held-out set.

    Args:
        patients: All patients, in the order of the index file.

    Returns:
        The training set, which has the patients with several diseases and every second healthy patient, and the
        remaining patients.
    """
    healthy_patients = [patient for patient in patients if not patient.diseases]
    training_patients = [patient for patient in patients if len(patient.diseases) > 1] + healthy_patients[::2]
    return training_patients, [patient for patient in patients if patient not in training_patients]


def _build_bmdhs_clips(patient: BmdPatient) -> list[TrainingClip]:
    candidate_classes = frozenset(OTHER_MURMUR if disease == "AR" else disease for disease in patient.diseases)
    clips = []
    for site in sorted({LOUDEST_SITE_BY_DISEASE[disease] for disease in patient.diseases} or patient.paths_by_site):
        power = compute_band_power(decode_audio(patient.paths_by_site[site]))
        murmur_labels = build_frame_labels(power.shape[1], default_label=UNKNOWN_LABEL if candidate_classes else 0)
        clips.append(
            TrainingClip(
                power, candidate_classes or frozenset({NO_MURMUR}), build_frame_labels(power.shape[1]), murmur_labels
            )
        )
    return clips


def build_circor_clips(
    recording: CircorRecording, rng: np.random.Generator
) -> tuple[list[TrainingClip], list[TrainingClip]]:
    """Build the training clips of one CirCor recording.

    Args:
        recording: The recording to decode.
        rng: Samples the simulated murmurs.

    Returns:
        The unmodified clips and, if the patient has no murmur, copies mixed with simulated murmurs.
    """
    samples = decode_audio(recording.path)
    mixed_clips = _mix_simulated_murmurs(recording, samples, rng) if recording.patient_murmur == "Absent" else []
    return _label_circor_recording(recording, compute_band_power(samples)), mixed_clips


def simulate_clips(clips_per_kind: int, seed: int) -> tuple[list[TrainingClip], list[TrainingClip]]:
    """Simulate heart sound clips and distractor clips.

    Args:
        clips_per_kind: The number of clips of each heart sound kind; each distractor kind gets a fifth of it.
        seed: Selects a range of simulator seeds. Simulator seeds below 1,000,000 are never used.

    Returns:
        The heart sound clips and the distractor clips.
    """
    seeds = [1_000_000 * (seed + 1) + clip_index for clip_index in range(clips_per_kind)]
    heart_clips = [_simulate_heart_clip(kind, clip_seed) for kind in HEART_SOUND_KINDS for clip_seed in seeds]
    return heart_clips, [
        _simulate_distractor_clip(kind, clip_seed) for kind in DISTRACTOR_KINDS for clip_seed in seeds[::5]
    ]


def build_corpus(data_directory: Path, clips_per_kind: int, seed: int) -> DiagramNetCorpus:
    """Return the corpus of simulated clips and the training splits of CirCor and BMD-HS.

    Args:
        data_directory: Contains the directories `circor` and `bmdhs`.
        clips_per_kind: The number of simulated clips of each heart sound kind.
        seed: The random seed.
    """
    rng = np.random.default_rng(seed)
    circor_clip_pairs = [
        build_circor_clips(recording, rng)
        for recording in read_circor(data_directory / "circor")
        if recording.split == "train"
    ]
    return DiagramNetCorpus(
        *simulate_clips(clips_per_kind, seed),
        circor_clips=[clip for real_clips, _ in circor_clip_pairs for clip in real_clips],
        mixed_clips=[clip for _, mixed_clips in circor_clip_pairs for clip in mixed_clips],
        bmdhs_clips=[
            clip
            for patient in split_bmdhs(read_bmdhs(data_directory / "bmdhs"))[0]
            for clip in _build_bmdhs_clips(patient)
        ],
    )
