"""Data augmentation that simulates other patients and stethoscopes. It operates on band powers for speed."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from argxai.modalities.audio.envelope import Floats, compute_amplitude, compute_level


def sample_frame_positions(
    rng: Generator, clip_frame_count: int, frame_count: int, speed: float
) -> NDArray[np.float64]:
    """Sample the positions of a random excerpt of a clip. They wrap around if the clip is too short.

    Args:
        rng: Samples the start offset.
        clip_frame_count: The length of the clip.
        frame_count: The length of the excerpt.
        speed: The playback speed, in clip frames per excerpt frame.

    Returns:
        Fractional frame indices of shape (frame_count,).
    """
    max_offset = clip_frame_count - 1 - speed * frame_count
    return (rng.uniform(0, max_offset if max_offset > 0 else clip_frame_count) + speed * np.arange(frame_count)) % (
        clip_frame_count - 1
    )


def interpolate_frames(power: Floats, positions: NDArray[np.float64]) -> Floats:
    """Return linearly interpolated band powers of shape (band_count, position_count).

    Args:
        power: Shape (band_count, frame_count).
        positions: Fractional frame indices of shape (position_count,), less than `frame_count - 1`.
    """
    left_indices = positions.astype(np.intp)
    fractions = (positions - left_indices).astype(np.float32)
    return power[:, left_indices] * (1 - fractions) + power[:, left_indices + 1] * fractions


def _shift_pitch(power: Floats, octaves: NDArray[np.float64]) -> Floats:
    """Return `power`, of shape (batch_size, band_count, frame_count), with each row shifted by its `octaves`."""
    band_indices = np.arange(power.shape[1])
    target_bands = np.clip(band_indices + octaves[:, None], 0, band_indices[-1])
    mixing_matrix = np.maximum(0, 1 - np.abs(band_indices[:, None] - target_bands[:, None, :])) ** 2
    return np.asarray(mixing_matrix.astype(np.float32) @ power)


def augment_band_power(
    rng: Generator, power: Floats, noise: Floats, strength: NDArray[np.float64], max_noise_levels: NDArray[np.float64]
) -> Floats:
    """Randomize the pitch, frequency response, dynamics and background noise of a batch.

    Args:
        rng: Samples the augmentation parameters.
        power: Band powers of shape (batch_size, band_count, frame_count).
        noise: Band powers of the background noise, of the same shape.
        strength: The augmentation strength from 0 to 1, of shape (batch_size,).
        max_noise_levels: The maximum noise level relative to each row's level, of shape (batch_size,).

    Returns:
        The augmented band powers, with the shape of `power`.
    """
    batch_size, band_count, frame_count = power.shape
    power = _shift_pitch(power, strength * rng.uniform(-0.6, 0.6, batch_size))
    gains_db = rng.uniform(-5, 5, (batch_size, 1)) * np.arange(band_count) + rng.normal(
        0, 2.5, (batch_size, band_count)
    )
    power = power * (10 ** (strength[:, None] * gains_db / 10)).astype(np.float32)[:, :, None]
    power /= compute_level(power)[:, None, None] ** 2
    compression = (strength * rng.uniform(-0.5, 0.3, batch_size)).astype(np.float32)[:, None]
    drift = (strength * rng.normal(0, 0.4, batch_size))[:, None] * np.linspace(-1, 1, frame_count)
    power *= ((compute_amplitude(power) + 0.02) ** compression * np.exp(drift, dtype=np.float32))[:, None]
    noise_levels = strength * (rng.random(batch_size) < 0.6) * max_noise_levels * 30 ** -rng.random(batch_size)
    return np.asarray(power + noise * ((noise_levels / compute_level(noise)) ** 2).astype(np.float32)[:, None, None])
