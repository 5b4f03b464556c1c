"""The paper's baseline models, a waveform CNN and a spectrogram CNN, which studies show as control conditions."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from argxai.families.diagramnet.classes import DIAGNOSES
from argxai.modalities.audio.envelope import HOP_SAMPLES, Floats, compute_amplitude, compute_band_power
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.models.onnx import open_session
from argxai.models.softmax import compute_log_softmax

MEL_BAND_COUNT = 32
SPECTROGRAM_HOP_SAMPLES = 64
_FFT_SIZE = 256


def _convert_hz_to_mel(frequency_hz: float) -> float:
    return float(2595 * np.log10(1 + frequency_hz / 700))


MEL_EDGES_HZ = 700 * (
    10 ** (np.linspace(_convert_hz_to_mel(20), _convert_hz_to_mel(1000), MEL_BAND_COUNT + 2) / 2595) - 1
)


@cache
def _build_mel_filters() -> Floats:
    """Return triangular mel filters of shape (MEL_BAND_COUNT, frequency_bin_count)."""
    frequencies_hz = np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE)
    return np.array(
        [np.interp(frequencies_hz, edges_hz, (0, 1, 0)) for edges_hz in sliding_window_view(MEL_EDGES_HZ, 3)],
        np.float32,
    )


def compute_spectrogram(samples: Floats) -> Floats:
    """Compute the normalized log-power mel spectrogram of a recording.

    Args:
        samples: Shape (sample_count,), at `SAMPLE_RATE`.

    Returns:
        Shape (1, MEL_BAND_COUNT, step_count). The peak maps to 1, and 60 dB below the peak to 0.
    """
    windows = sliding_window_view(np.pad(samples, _FFT_SIZE // 2), _FFT_SIZE)[::SPECTROGRAM_HOP_SAMPLES]
    power = _build_mel_filters() @ (np.abs(np.fft.rfft(windows * np.hanning(_FFT_SIZE))) ** 2).T
    return np.asarray(1 + np.log10(power / max(power.max(), 1e-30) + 1e-6) / 6, dtype=np.float32)[None]


def compute_waveform_features(samples: Floats) -> Floats:
    """Stack the waveform of a recording and its amplitude envelope.

    Args:
        samples: Shape (sample_count,), at `SAMPLE_RATE`.

    Returns:
        Shape (2, sample_count), truncated to a multiple of `HOP_SAMPLES`. Each row is normalized to a peak of 1.
    """
    envelope = np.repeat(compute_amplitude(compute_band_power(samples)), HOP_SAMPLES)
    features = np.stack([samples[: len(envelope)], envelope])
    return np.asarray(features / np.maximum(np.abs(features).max(axis=1, keepdims=True), 1e-12), dtype=np.float32)


@dataclass(frozen=True)
class ControlResult:
    """The most probable diagnosis of a control model, with its probability and saliency map."""

    top_hypothesis: str
    probability: float
    saliency: Floats  # Grad-CAM for the top class over the last layer's (frequency, time), with a peak of 1

    @property
    def time_saliency(self) -> Floats:
        """Return the saliency summed over frequency, of shape (step_count,) and normalized to a peak of 1."""
        saliency_sums: Floats = self.saliency.sum(axis=0)
        return saliency_sums / max(saliency_sums.max(), np.float32(1e-12))


class ControlModel:
    """An ONNX CNN that ends in global average pooling and one linear layer.

    For this architecture Grad-CAM equals the class activation map (Selvaraju et al. 2017, section 3.1), so the network
    outputs those maps and no gradient is needed.
    """

    def __init__(self, source: Path | bytes) -> None:
        """Open an inference session.

        Args:
            source: The path or the content of the ONNX file.
        """
        self._session = open_session(source)

    def classify_features(self, features: Floats) -> ControlResult:
        """Classify one recording and compute the saliency map of the predicted class.

        Args:
            features: Shape (2, sample_count) or (1, MEL_BAND_COUNT, step_count), from this model's entry in
                `CONTROL_FEATURE_EXTRACTORS`.

        Returns:
            The most probable diagnosis, its probability and its Grad-CAM map.
        """
        logits, activation_maps = (output[0] for output in self._session.run(None, {"features": features[None]}))
        top_index = int(logits.argmax())
        saliency = np.maximum(activation_maps[top_index], 0)
        probability = float(np.exp(compute_log_softmax(logits)[top_index]))
        return ControlResult(DIAGNOSES[top_index], probability, saliency / max(saliency.max(), 1e-12))


CONTROL_FEATURE_EXTRACTORS = {"base": compute_waveform_features, "spectrogram": compute_spectrogram}
