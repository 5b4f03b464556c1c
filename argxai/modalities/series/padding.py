"""Remove what a device or a script added before and after an ECG."""

from dataclasses import replace

import numpy as np

from argxai.modalities.series.signal_format import RawSignal

MIN_PADDING_SECONDS = 0.3  # a shorter constant stretch may be the baseline of a noise-free signal
_MIN_CALIBRATION_LEAD_COUNT = 8


def trim_padding(raw_signal: RawSignal, rate: float) -> RawSignal:
    """Return the signal without padding at its ends.

    Padding is a stretch in which every lead is missing or exactly constant, or in which at least eight leads have
    identical values, as in a calibration pulse. No electrode records either, not even in asystole.

    Args:
        raw_signal: Its `values` have shape (sample_count, lead_count), and contain only the model's leads.
        rate: The sampling rate in Hz.
    """
    values = raw_signal.values
    is_artificial = np.isnan(values).all(axis=1)
    if values.shape[1] >= _MIN_CALIBRATION_LEAD_COUNT:
        is_artificial |= (values == values[:, :1]).all(axis=1)
    # Each end is scanned from the outside, through the samples that equal the outermost one or are artificial.
    start_count, end_count = (
        int(np.argmin(is_artificial[::step] | (values[::step] == values[::step][0]).all(axis=1))) for step in (1, -1)
    )
    start_count, end_count = (count * (count >= MIN_PADDING_SECONDS * rate) for count in (start_count, end_count))
    return replace(raw_signal, values=values[start_count : len(values) - end_count])
