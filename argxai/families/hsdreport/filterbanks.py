"""Log filter bank features, split into windows that are normalized and encoded independently.

Because the windows are independent, masking one gives exactly the model's output for the remaining windows.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from argxai.modalities.audio.reader import SAMPLE_RATE

Floats = NDArray[np.float32]

FRAME_SAMPLES = SAMPLE_RATE * 100 // 1000
FRAME_SHIFT_SAMPLES = SAMPLE_RATE * 40 // 1000
BAND_COUNT = 32
WINDOW_FRAMES = 64  # about 2.5 s, which contains a complete beat at any heart rate

_EDGES_HZ = np.geomspace(25 + 150, 900 + 150, BAND_COUNT + 2) - 150  # below the Nyquist frequency of 2 kHz audio
_FILTERS = np.array(
    [
        np.interp(np.fft.rfftfreq(FRAME_SAMPLES, 1 / SAMPLE_RATE), _EDGES_HZ[band_index : band_index + 3], [0, 1, 0])
        for band_index in range(BAND_COUNT)
    ]
)
_POWER_FLOOR = 1e-6  # 60 dB below the heart sounds
_SILENCE_POWER = 1e-7  # per frame; less than the power of a few 16-bit quantization steps


def compute_filter_banks(samples: NDArray[np.floating]) -> Floats:
    """Compute the filter bank power of a recording.

    Args:
        samples: Shape (sample_count,), at `SAMPLE_RATE`, with at least `FRAME_SAMPLES` samples.

    Returns:
        Shape (BAND_COUNT, frame_count).
    """
    frames = sliding_window_view(samples.astype(np.float64), FRAME_SAMPLES)[::FRAME_SHIFT_SAMPLES]
    spectrum = np.fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * np.hanning(FRAME_SAMPLES))
    return np.asarray(_FILTERS @ (np.abs(spectrum) ** 2).T, dtype=np.float32)


def split_windows(power: Floats) -> Floats:
    """Split filter banks into equal windows, each as close to `WINDOW_FRAMES` frames as possible.

    Args:
        power: Shape (BAND_COUNT, frame_count).

    Returns:
        Shape (window_count, BAND_COUNT, window_length). Remaining frames are dropped.
    """
    window_count = max(1, round(power.shape[1] / WINDOW_FRAMES))
    window_length = power.shape[1] // window_count
    return power[:, : window_count * window_length].reshape(BAND_COUNT, window_count, window_length).swapaxes(0, 1)


def _compute_levels(windows: Floats) -> Floats:
    """Return the 90th percentile of each window's frame power, of shape (window_count,)."""
    return np.asarray(np.quantile(windows.sum(axis=1), 0.9, axis=1), dtype=np.float32)


def compute_silence_mask(power: Floats) -> NDArray[np.bool_]:
    """Return a boolean mask of the silent frames, of shape (frame_count,).

    Args:
        power: Shape (BAND_COUNT, frame_count).
    """
    return np.asarray(power.sum(axis=0) < _SILENCE_POWER)


def compute_log_banks(windows: Floats) -> Floats:
    """Return the natural log of the power relative to each window's level, which is invariant to gain.

    Args:
        windows: Shape (window_count, BAND_COUNT, window_length), as is the result.
    """
    return np.asarray(
        np.log(windows / np.maximum(_compute_levels(windows), _SILENCE_POWER)[:, None, None] + _POWER_FLOOR),
        dtype=np.float32,
    )
