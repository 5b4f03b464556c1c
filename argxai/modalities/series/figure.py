"""Plot an ECG or another time series without model annotations."""

from argxai.figures.trace import draw_recording
from argxai.protocols import FigureFormat
from argxai.schema.case import Recording


def draw_series(recording: Recording, format: FigureFormat) -> bytes:
    """Return a plot of the recording, on ECG paper if it has a time scale.

    Args:
        recording: Samples of shape (channel_count, sample_count).
        format: The image format.
    """
    return draw_recording(recording, format, show_ecg_grid=recording.rate is not None)
