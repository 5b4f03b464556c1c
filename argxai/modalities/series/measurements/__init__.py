"""Measure an ECG: rate, rhythm, intervals, axis, amplitudes, pacing and reversed cables."""

from argxai.modalities.series.measurements.measure import measure_ecg
from argxai.modalities.series.measurements.results import (
    Beat,
    CableReversal,
    EcgMeasurements,
    LeadMeasurements,
    WaveBoundaries,
)

__all__ = ["Beat", "CableReversal", "EcgMeasurements", "LeadMeasurements", "WaveBoundaries", "measure_ecg"]
