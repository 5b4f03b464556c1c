"""The paper's augmentations: speed, dropped chunks, noise, gain with clipping, and SpecAugment."""

import numpy as np
from numpy.random import Generator

from argxai.families.hsdreport.filterbanks import (
    BAND_COUNT,
    FRAME_SAMPLES,
    FRAME_SHIFT_SAMPLES,
    WINDOW_FRAMES,
    Floats,
    compute_filter_banks,
    compute_log_banks,
)
from argxai.modalities.audio import envelope
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.training.heart_sounds.simulator import generate_band_noise, sample_log_uniform

_WINDOW_SAMPLES = FRAME_SAMPLES + FRAME_SHIFT_SAMPLES * (WINDOW_FRAMES - 1)


def _sample_excerpt(rng: Generator, samples: Floats, speed: float) -> Floats:
    """Return a random excerpt of shape (_WINDOW_SAMPLES,), resampled by `speed`. A short recording is repeated."""
    input_sample_count = round(_WINDOW_SAMPLES * speed)
    start = rng.integers(max(1, len(samples) - input_sample_count + 1))
    spectrum = np.fft.rfft(np.resize(samples[start : start + input_sample_count], input_sample_count))
    return np.fft.irfft(spectrum, _WINDOW_SAMPLES).astype(np.float32)


def sample_augmented_window(rng: Generator, samples: Floats) -> tuple[Floats, Floats]:
    """Sample and augment one window. The augmentations are mild, since loudness and pitch are among the labels.

    Args:
        rng: Samples the excerpt and the augmentations.
        samples: Shape (sample_count,), at `SAMPLE_RATE`.

    Returns:
        Log filter banks of shape (BAND_COUNT, WINDOW_FRAMES), and DiagramNet's band powers of shape (5, frame_count).
    """
    waveform = _sample_excerpt(rng, samples, rng.choice([0.9, 0.95, 1.0, 1.05, 1.1]))
    waveform /= max(float(np.abs(waveform).max()), 1e-9)
    if rng.random() < 0.2:
        start = rng.integers(_WINDOW_SAMPLES)
        waveform[start : start + int(sample_log_uniform(rng, 0.05, 0.9) * SAMPLE_RATE)] = 0
    if rng.random() < 0.3:
        waveform += (
            generate_band_noise(rng, _WINDOW_SAMPLES, sample_log_uniform(rng, 30, 600), 2)
            * waveform.std()
            * sample_log_uniform(rng, 0.01, 0.1)
        )
    waveform = np.clip(waveform * rng.uniform(0.3, 1.15), -1, 1)
    banks: Floats = compute_log_banks(compute_filter_banks(waveform)[None])[0]
    if rng.random() < 0.2:
        start = rng.integers(WINDOW_FRAMES)
        banks[:, start : start + rng.integers(1, 6)] = banks.mean(axis=1, keepdims=True)
    if rng.random() < 0.2:
        masked_bands = banks[rng.integers(BAND_COUNT) :][: rng.integers(1, 4)]
        masked_bands[:] = masked_bands.mean()
    return banks, envelope.compute_band_power(waveform)
