"""Encode recordings for playback in a survey."""

import io

import numpy as np
import soundfile

from argxai.schema.case import Recording

_PEAK_AMPLITUDE = 0.9


def to_wav(recording: Recording) -> bytes:
    """Return a recording as peak-normalized 16-bit PCM WAV.

    Args:
        recording: Supplies the sampling rate in Hz and `samples`, of shape (channel_count, sample_count).
    """
    output, peak = io.BytesIO(), float(np.abs(recording.samples).max()) or 1
    soundfile.write(
        output, recording.samples.T * (_PEAK_AMPLITUDE / peak), round(recording.rate or 0), "PCM_16", format="WAV"
    )
    return output.getvalue()
