"""The amplitude envelope of a heart sound in five octave bands.

All bands end below 1 kHz, so a recording sampled at 2 kHz contains their full frequency range.
"""

import numpy as np
from numpy.typing import NDArray

from argxai.modalities.audio.reader import SAMPLE_RATE

Floats = NDArray[np.float32]

FRAME_RATE_HZ = 200
HOP_SAMPLES = SAMPLE_RATE // FRAME_RATE_HZ
BAND_CENTRES_HZ = (40, 80, 160, 320, 640)
INPUT_CHANNEL_COUNT = 2 * len(BAND_CENTRES_HZ) + 1

# The lowest octave is barely audible and contains most handling noise, so it has a lower weight in the amplitude.
_BAND_WEIGHTS = np.array([0.2, 1, 1, 1, 1], dtype=np.float32)
_ANALYTIC_RATE_HZ = 1000
_POWER_FLOOR = 2e-6  # 57 dB below the heart sounds, which preserves a faint high-frequency murmur
_LEVEL_BLOCK_FRAMES = 300  # contains one beat at 40 beats per minute


def _compute_band_gains(frequencies_hz: NDArray[np.float64]) -> Floats:
    """Return overlapping octave filters of shape (band_count, len(frequencies_hz)).

    Their squared gains sum to 1 between the lowest and the highest centre frequency.
    """
    octaves = np.log2(np.maximum(frequencies_hz, 1e-3)[None] / np.array(BAND_CENTRES_HZ)[:, None])
    roll_off = np.clip((900 - frequencies_hz) / 200, 0, 1)
    gains: Floats = (np.cos(np.pi / 2 * np.clip(octaves, -1, 1)) * roll_off).astype(np.float32)
    return gains


def _compute_spectrum(samples: Floats) -> tuple[NDArray[np.complex64], Floats]:
    """Return the spectrum below 1 kHz, of shape (bin_count,), and the band gains, of shape (band_count, bin_count).

    `samples` is zero-padded to prevent circular wrap-around.
    """
    fft_size = -(-(len(samples) + SAMPLE_RATE // 8) // 1280) * 1280
    spectrum = np.fft.rfft(samples - samples.mean(), fft_size)[: fft_size * _ANALYTIC_RATE_HZ // SAMPLE_RATE]
    return spectrum.astype(np.complex64), _compute_band_gains(np.arange(len(spectrum)) * SAMPLE_RATE / fft_size)


def compute_band_power(samples: Floats) -> Floats:
    """Compute the squared Hilbert envelope of each octave band, smoothed over about 10 ms.

    Args:
        samples: Shape (sample_count,), at `SAMPLE_RATE`.

    Returns:
        Shape (band_count, frame_count), at `FRAME_RATE_HZ`.
    """
    spectrum, gains = _compute_spectrum(samples)
    decimation_factor = _ANALYTIC_RATE_HZ // FRAME_RATE_HZ
    frame_count = len(samples) // HOP_SAMPLES
    window = np.hanning(4 * decimation_factor + 1)
    window *= (2 * _ANALYTIC_RATE_HZ / SAMPLE_RATE) ** 2 / window.sum()
    band_envelopes = [np.convolve(np.abs(np.fft.ifft(spectrum * gain)) ** 2, window, "same") for gain in gains]
    return np.array(
        [band_envelope[decimation_factor // 2 :: decimation_factor][:frame_count] for band_envelope in band_envelopes],
        dtype=np.float32,
    )


def filter_waveform(samples: Floats) -> Floats:
    """Filter a recording with the model's band weights.

    Args:
        samples: Shape (sample_count,), at `SAMPLE_RATE`.

    Returns:
        The phonocardiogram whose envelope `compute_amplitude` returns, of shape (sample_count,).
    """
    spectrum, gains = _compute_spectrum(samples)
    fft_size = len(spectrum) * SAMPLE_RATE // _ANALYTIC_RATE_HZ
    return np.fft.irfft(spectrum * np.sqrt(_BAND_WEIGHTS @ gains**2), fft_size)[: len(samples)].astype(np.float32)


def compute_amplitude(power: Floats) -> Floats:
    """Compute the amplitude envelope from a weighted sum over the bands.

    Args:
        power: Band powers of shape (..., band_count, frame_count).

    Returns:
        Shape (..., frame_count).
    """
    envelope: Floats = np.sqrt(_BAND_WEIGHTS @ power)
    return envelope


def compute_level(power: Floats) -> Floats:
    """Estimate the peak amplitude of a typical beat.

    The estimate is the median of per-block maxima, so a single transient does not determine it.

    Args:
        power: Band powers of shape (..., band_count, frame_count).

    Returns:
        Positive amplitudes, with the shape of the leading axes of `power`.
    """
    envelope = compute_amplitude(power)
    blocks = np.array_split(envelope, max(1, envelope.shape[-1] // _LEVEL_BLOCK_FRAMES), axis=-1)
    median_peak: Floats = np.median([block.max(axis=-1) for block in blocks], axis=0)
    return np.maximum(median_peak, np.float32(1e-12))


def build_network_input(power: Floats) -> Floats:
    """Build gain-invariant input features for the U-Nets.

    Each band occurs twice: relative to the level of the heart sounds, and relative to its own mean, which is invariant
    to the stethoscope's frequency response. The last channel is the overall amplitude.

    Args:
        power: Band powers of shape (batch_size, band_count, frame_count).

    Returns:
        Shape (batch_size, INPUT_CHANNEL_COUNT, frame_count).
    """
    relative_power = power / compute_level(power)[:, None, None] ** 2
    log_power = np.log(np.minimum(relative_power, 9) + _POWER_FLOOR) / 3 + 2
    contrast = log_power - log_power.mean(axis=-1, keepdims=True)
    return np.concatenate(
        [log_power, contrast, 3 * np.minimum(compute_amplitude(relative_power), 2)[:, None]], axis=1, dtype=np.float32
    )
