"""Encode audio files in common formats and sampling rates."""

import io

import numpy as np
import soundfile
from scipy.signal import resample_poly

from argxai.modalities.audio.reader import SAMPLE_RATE


def encode_audio(samples, rate=SAMPLE_RATE, format="WAV", subtype=None):
    """Return `samples`, given at the model's rate, as a file at `rate`, using an independent resampler."""
    buffer = io.BytesIO()
    resampled_samples = resample_poly(np.asarray(samples, dtype=np.float64), rate, SAMPLE_RATE)
    with soundfile.SoundFile(
        buffer, "w", rate, 1 if resampled_samples.ndim == 1 else resampled_samples.shape[1], subtype, format=format
    ) as file:
        for start in range(
            0, len(resampled_samples), 32_768
        ):  # libsndfile's Vorbis encoder overflows its stack on long writes
            file.write(resampled_samples[start : start + 32_768])
    return buffer.getvalue()
