"""Partially labelled training clips, and batches sampled from weighted pools of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from argxai.families.diagramnet.classes import CLASSES
from argxai.modalities.audio.envelope import FRAME_RATE_HZ, Floats, build_network_input
from argxai.training.heart_sounds.augmentation import augment_band_power, interpolate_frames, sample_frame_positions
from argxai.training.loop import Batch

UNKNOWN_LABEL = -1
BATCH_SIZE = 32
FrameLabels = NDArray[np.int8]


@dataclass(frozen=True)
class TrainingClip:
    """Band powers of shape (band_count, frame_count), with possibly partial class and frame labels."""

    power: Floats
    candidate_classes: frozenset[str]  # the true class is one of these
    state_labels: FrameLabels  # per frame: S1, SYSTOLE, S2, DIASTOLE or UNKNOWN_LABEL
    murmur_labels: FrameLabels  # per frame: 1, 0 or UNKNOWN_LABEL


@dataclass(frozen=True)
class ClipPool:
    """Clips that make up `batch_fraction` of each batch on average, with their augmentation settings."""

    clips: Sequence[TrainingClip]
    batch_fraction: float
    speed_range: tuple[float, float] = (0.85, 1.2)
    augmentation_probability: float = 0.9  # per sampled clip
    max_noise_level: float = 0.12  # relative to the heart sounds; low enough that murmurs remain audible
    sampling_weights: NDArray[np.float64] | None = None


def build_frame_labels(
    frame_count: int, spans: Iterable[tuple[float, float, int]] = (), default_label: int = UNKNOWN_LABEL
) -> FrameLabels:
    """Convert labelled time spans to per-frame labels.

    Args:
        frame_count: The length of the result.
        spans: (start, end, label) tuples, with times in seconds.
        default_label: The label of frames outside all spans.

    Returns:
        Shape (frame_count,).
    """
    labels = np.full(frame_count, default_label, dtype=np.int8)
    for start, end, label in spans:
        labels[max(0, round(start * FRAME_RATE_HZ)) : max(0, round(end * FRAME_RATE_HZ))] = label
    return labels


def sample_batches(
    rng: Generator,
    pools: Sequence[ClipPool],
    noise_clips: Sequence[TrainingClip],
    batch_count: int,
    frame_counts: Sequence[int],
) -> Iterator[Batch]:
    """Sample augmented training batches.

    Args:
        rng: Samples clips, excerpts and augmentations.
        pools: The clips to sample from; empty pools are skipped.
        noise_clips: Background noise, each longer than every value in `frame_counts`.
        batch_count: The number of batches.
        frame_counts: The excerpt lengths, of which each batch uses one at random.

    Yields:
        The network input, of shape (BATCH_SIZE, INPUT_CHANNEL_COUNT, frame_count); the candidate class mask, of shape
        (BATCH_SIZE, class_count); and the state and murmur labels, each of shape (BATCH_SIZE, frame_count).
    """
    pools = [pool for pool in pools if pool.clips]
    batch_fractions = np.array([pool.batch_fraction for pool in pools])
    for _ in range(batch_count):
        frame_count = int(rng.choice(frame_counts))
        rows = []
        for pool, clip_count in zip(
            pools, rng.multinomial(BATCH_SIZE, batch_fractions / batch_fractions.sum()), strict=True
        ):
            for clip_index in rng.choice(len(pool.clips), clip_count, p=pool.sampling_weights):
                clip, noise = pool.clips[clip_index], noise_clips[int(rng.integers(len(noise_clips)))].power
                strength = float(rng.random() < pool.augmentation_probability)
                speed = rng.uniform(*pool.speed_range) ** strength
                positions = sample_frame_positions(rng, clip.power.shape[1], frame_count, speed)
                nearest_frames = np.rint(positions).astype(np.intp)
                start = rng.integers(noise.shape[1] - frame_count)
                class_mask = [class_name in clip.candidate_classes for class_name in CLASSES]
                targets = (class_mask, clip.state_labels[nearest_frames], clip.murmur_labels[nearest_frames])
                background = noise[:, start : start + frame_count]
                rows.append(
                    (interpolate_frames(clip.power, positions), background, strength, pool.max_noise_level, *targets)
                )
        power, backgrounds, strengths, max_noise_levels, *target_arrays = (
            np.array(column) for column in zip(*rows, strict=True)
        )
        yield [
            build_network_input(augment_band_power(rng, power, backgrounds, strengths, max_noise_levels)),
            *target_arrays,
        ]
