"""Simulate twelve-lead ECGs with Gaussian waves, for examples and tests. No shipped model is trained on them."""

from pathlib import Path
from typing import Literal

import numpy as np

from argxai.modalities.series.beats import Floats
from argxai.modalities.series.leads import STANDARD_LEADS, compute_lead_axes

SimulatedEcgKind = Literal["normal", "infarct", "fibrillation", "ventricular_ectopy", "atrial_ectopy"]

# Centre and width of each wave, in seconds from the R peak: P, Q, R, S, ST and T.
_WAVE_TIMING_SECONDS = np.array(
    [(-0.16, 0.022), (-0.026, 0.009), (0.0, 0.011), (0.026, 0.011), (0.15, 0.06), (0.27, 0.042)]
)
# The amplitude of each wave, in leads I, aVF and V1 to V6.
_NORMAL_AMPLITUDES_MV = [
    (0.08, -0.05, 0.75, -0.10, 0.02, 0.24),
    (0.09, -0.04, 0.60, -0.08, 0.02, 0.17),
    (0.04, 0.20, -0.15, -0.85, 0.04, 0.03),
    (0.05, 0.25, 0.50, -1.40, 0.12, 0.55),
    (0.05, 0.08, 0.90, -0.90, 0.10, 0.52),
    (0.05, -0.02, 1.45, -0.50, 0.06, 0.45),
    (0.05, -0.07, 1.40, -0.25, 0.04, 0.38),
    (0.05, -0.07, 1.05, -0.10, 0.02, 0.27),
]
_ANTERIOR_INFARCT_AMPLITUDES_MV = [  # V1 to V4, with R wave loss and ST elevation
    (0.04, -0.15, -0.70, -0.55, 0.10, 0.06),
    (0.05, -0.30, -1.10, -0.90, 0.22, 0.15),
    (0.05, -0.30, -1.00, -0.90, 0.22, 0.10),
    (0.05, -0.30, -0.20, -0.60, 0.14, 0.08),
]
_VENTRICULAR_BEAT_AMPLITUDES_MV = np.array([0.5, 1.6, -1.3, -1.8, -1.2, 0.6, 1.3, 1.3])  # from the outflow tract
_FIBRILLATION_AMPLITUDES_MV = np.array([0.01, 0.025, 0.04, 0.03, 0.02, 0.015, 0.012, 0.01])
_ECTOPIC_BEAT_INDICES = [4, 8]


def simulate_ecg(
    kind: SimulatedEcgKind = "normal", rate: float = 100, seconds: float = 10, heart_rate: float = 68, seed: int = 0
) -> Floats:
    """Return a simulated (12, sample_count) ECG in millivolts, in the standard lead order.

    Args:
        kind: A normal ECG, an anterior infarct, atrial fibrillation, or two premature beats of either origin.
        rate: The sampling rate in Hz.
        seconds: The duration.
        heart_rate: In beats per minute.
        seed: Seeds the RR variability, baseline wander and noise.
    """
    amplitudes = np.array(_NORMAL_AMPLITUDES_MV)
    if kind == "infarct":
        amplitudes[2:6] = _ANTERIOR_INFARCT_AMPLITUDES_MV
    rng, rr_interval = np.random.default_rng(seed), 60 / heart_rate
    peaks = np.cumsum(rng.normal(rr_interval, 0.02 * rr_interval, int(seconds / rr_interval) + 3)) - 1.4 * rr_interval
    if kind == "fibrillation":
        peaks += rng.uniform(-0.28, 0.28, len(peaks)) * rr_interval
        amplitudes[:, 0] = 0
    ectopic_mask = np.isin(np.arange(len(peaks)), _ECTOPIC_BEAT_INDICES) & kind.endswith("ectopy")
    peaks -= 0.38 * rr_interval * ectopic_mask
    ventricular_mask = ectopic_mask & (kind == "ventricular_ectopy")
    times = np.arange(round(seconds * rate)) / rate
    centres, widths = (
        _WAVE_TIMING_SECONDS * np.where(np.abs(_WAVE_TIMING_SECONDS[:, :1]) > 0.1, np.sqrt(rr_interval), 1)
    ).T
    waves = np.exp(-0.5 * ((times[:, None, None] - peaks[~ventricular_mask, None] - centres) / widths) ** 2).sum(1)
    baseline_wander = 0.03 * np.sin(2 * np.pi * (0.25 * times + rng.random((len(amplitudes), 1))))
    noise = rng.normal(0, 0.004, baseline_wander.shape)
    signal = amplitudes @ waves.T + baseline_wander + noise
    for delays in times - peaks[ventricular_mask, None]:  # a wide complex with a discordant T wave
        wide_beat = np.exp(-0.5 * (delays / 0.03) ** 2) - 0.35 * np.exp(-0.5 * ((delays - 0.25) / 0.06) ** 2)
        signal += np.outer(_VENTRICULAR_BEAT_AMPLITUDES_MV, wide_beat)
    if kind == "fibrillation":
        phases = 2 * np.pi * np.cumsum(rng.normal(6.5, 4, len(times))) / rate
        signal += _FIBRILLATION_AMPLITUDES_MV[:, None] * np.sin(phases + rng.uniform(0, 2, (len(amplitudes), 1)))
    return np.asarray(compute_lead_axes(STANDARD_LEADS).mixing @ signal, dtype=np.float32)


def write_wfdb(path: Path, millivolts: Floats, rate: float = 100) -> Path:
    """Write a simulated ECG as a WFDB record.

    Args:
        path: The record path, without a suffix.
        millivolts: Shape (12, sample_count), in the standard lead order.
        rate: The sampling rate in Hz.

    Returns:
        The path of the header file.
    """
    import wfdb

    wfdb.write_signals(
        path,
        millivolts.T.astype(np.float64),
        fs=rate,
        kind="physical",
        formats="16",
        channel_names=STANDARD_LEADS,
        units=["mV"] * len(STANDARD_LEADS),
        adc_gain=[1000.0] * len(STANDARD_LEADS),
        baseline=[0] * len(STANDARD_LEADS),
        comments=["Simulated. This is no person's ECG."],
    )
    return path.with_suffix(".hea")
