"""Simulated non-cardiac sounds, used as negative examples and as background noise."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.training.heart_sounds.simulator import Waveform, generate_band_noise, sample_log_uniform


def _generate_noise(rng: Generator, sample_count: int) -> Waveform:
    return generate_band_noise(rng, sample_count, sample_log_uniform(rng, 15, 1200), sample_log_uniform(rng, 0.2, 4))


def _generate_modulated_noise(rng: Generator, sample_count: int) -> Waveform:
    """Return `sample_count` samples of amplitude-modulated noise, which simulates breathing, wind or traffic."""
    knot_count = max(3, int(sample_count / SAMPLE_RATE * sample_log_uniform(rng, 0.7, 12)))
    envelope = np.interp(
        np.linspace(0, knot_count - 1, sample_count), np.arange(knot_count), rng.random(knot_count) ** rng.uniform(1, 3)
    )
    return _generate_noise(rng, sample_count) * envelope


def _generate_tone(rng: Generator, sample_count: int) -> Waveform:
    """Return `sample_count` samples of a constant or swept tone, with optional harmonics and amplitude modulation."""
    frequencies_hz = sample_log_uniform(rng, 25, 1000) * np.geomspace(
        1, sample_log_uniform(rng, 0.2, 5) if rng.random() < 0.3 else 1, sample_count
    )
    phase = 2 * np.pi * np.cumsum(frequencies_hz) / SAMPLE_RATE
    waveform = np.sin(phase) + (rng.random() < 0.4) * (
        np.sin(2 * phase) * rng.random() + np.sin(3 * phase) * rng.random()
    )
    modulation = (rng.random() < 0.4) * np.sin(
        2 * np.pi * sample_log_uniform(rng, 0.5, 8) * np.arange(sample_count) / SAMPLE_RATE
    )
    return np.asarray(waveform * (1 + rng.random() * modulation))


def _generate_beeps(rng: Generator, sample_count: int) -> Waveform:
    """Return `sample_count` samples of a periodic pulse, which simulates a monitor or a metronome."""
    period = rng.uniform(0.25, 1.3)
    elapsed_seconds = (np.arange(sample_count) / SAMPLE_RATE + rng.random()) % period
    duration_seconds = period * sample_log_uniform(rng, 0.03, 0.6)
    gate = np.exp(-3 * elapsed_seconds / duration_seconds) if rng.random() < 0.4 else elapsed_seconds < duration_seconds
    carrier = (
        _generate_noise(rng, sample_count)
        if rng.random() < 0.3
        else np.sin(2 * np.pi * sample_log_uniform(rng, 60, 900) * elapsed_seconds)
    )
    return np.asarray(carrier * gate)


def _generate_transients(rng: Generator, sample_count: int) -> Waveform:
    """Return `sample_count` samples of decaying noise bursts at random times, which simulate handling noise."""
    envelope = np.zeros(sample_count)
    for start in rng.integers(
        0, sample_count, 1 + rng.poisson(sample_count / SAMPLE_RATE * sample_log_uniform(rng, 0.3, 6))
    ):
        decay = np.exp(-np.arange(sample_count - start) / (SAMPLE_RATE * sample_log_uniform(rng, 0.004, 0.08)))
        envelope[start:] += decay * sample_log_uniform(rng, 0.1, 1)
    return envelope * _generate_noise(rng, sample_count)


def _generate_speech(rng: Generator, sample_count: int) -> Waveform:
    """Return `sample_count` samples of simulated speech: harmonics of a varying pitch, filtered by two formants."""
    waveform, start, pitch_hz = np.zeros(sample_count), 0, sample_log_uniform(rng, 80, 380)
    while start < sample_count:
        length = min(int(SAMPLE_RATE * rng.uniform(0.07, 0.4)), sample_count - start)
        frequencies_hz = pitch_hz * rng.uniform(0.85, 1.2) * np.linspace(1, rng.uniform(0.85, 1.15), length)
        harmonics = np.arange(1, int(1200 / frequencies_hz[0]) + 1)
        formants = np.array([[rng.uniform(250, 800)], [rng.uniform(850, 2000)]])
        gains = (1 / (1 + ((harmonics * frequencies_hz[0] - formants) / 90) ** 2)).sum(
            axis=0
        ) + rng.random() / harmonics**2
        syllable = gains @ np.sin(harmonics[:, None] * 2 * np.pi * np.cumsum(frequencies_hz) / SAMPLE_RATE)
        waveform[start : start + length] = syllable * np.hanning(length) ** rng.uniform(0.15, 1) * rng.uniform(0.3, 1)
        start += length + int(SAMPLE_RATE * sample_log_uniform(rng, 0.005, 0.45))
    return waveform


_GENERATORS: dict[str, Callable[[Generator, int], Waveform]] = {
    "noise": _generate_noise,
    "swelling noise": _generate_modulated_noise,
    "tone": _generate_tone,
    "beeps": _generate_beeps,
    "knocks": _generate_transients,
    "voice": _generate_speech,
}
DISTRACTOR_KINDS = tuple(_GENERATORS)


def simulate_distractor(kind: str, seed: int, duration_seconds: float = 4.0) -> NDArray[np.float32]:
    """Simulate a non-cardiac recording.

    Args:
        kind: One of `DISTRACTOR_KINDS`.
        seed: The random seed.
        duration_seconds: The length of the recording.

    Returns:
        Shape (sample_count,), at `SAMPLE_RATE` and with a peak of 0.9.
    """
    rng = np.random.default_rng([seed, 100 + DISTRACTOR_KINDS.index(kind)])
    waveform = _GENERATORS[kind](rng, int(duration_seconds * SAMPLE_RATE))
    return np.asarray(0.9 * waveform / np.abs(waveform).max(), dtype=np.float32)
