"""Plot a heart sound as a phonocardiogram, optionally with the spectrogram CNN's saliency."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from argxai.families.diagramnet.controls import MEL_EDGES_HZ, ControlResult, compute_spectrogram
from argxai.figures.style import RED, TRACE_COLOR
from argxai.modalities.audio.envelope import FRAME_RATE_HZ, Floats, filter_waveform
from argxai.modalities.audio.reader import SAMPLE_RATE

_WINDOW_SECONDS = 4.0


def select_time_window(frame_count: int, focus_frame: int) -> tuple[float, float]:
    """Return the start and end, in seconds, of a window that is short enough to be legible.

    Args:
        frame_count: Length of the recording in envelope frames.
        focus_frame: The frame to show. The window starts one second earlier if possible.
    """
    duration_seconds = frame_count / FRAME_RATE_HZ
    start = max(0.0, min(focus_frame / FRAME_RATE_HZ - 1, duration_seconds - _WINDOW_SECONDS))
    return start, min(duration_seconds, start + _WINDOW_SECONDS)


def draw_phonocardiogram(
    axes: Axes, samples: Floats, reference_amplitude: float, time_window: tuple[float, float]
) -> None:
    """Plot the filtered waveform.

    Args:
        axes: The axes to draw on.
        samples: Shape (sample_count,), at `SAMPLE_RATE`.
        reference_amplitude: The amplitude that is scaled to 1.
        time_window: Start and end in seconds.
    """
    start, end = (int(seconds * SAMPLE_RATE) for seconds in time_window)
    waveform = filter_waveform(samples[start:end]) / reference_amplitude
    axes.plot((start + np.arange(len(waveform))) / SAMPLE_RATE, waveform, color=TRACE_COLOR, linewidth=0.5, zorder=1)
    axes.set(xlim=time_window, ylim=(-1.35, 1.35), yticks=[])
    axes.spines["left"].set_visible(False)


def draw_saliency(
    axes: Axes,
    samples: Floats,
    result: ControlResult,
    time_window: tuple[float, float],
    view: str,
    frequency_label: str,
) -> None:
    """Overlay the Grad-CAM saliency in red.

    Args:
        axes: The axes to draw on.
        samples: Shape (sample_count,), at `SAMPLE_RATE`.
        result: The control model's output, with its saliency.
        time_window: Start and end in seconds.
        view: "spectrogram" draws over the mel spectrogram; "time" draws the sum over frequency behind the waveform.
        frequency_label: The y-axis label of the spectrogram.
    """
    duration_seconds = len(samples) / SAMPLE_RATE
    if view == "spectrogram":
        axes.imshow(
            compute_spectrogram(samples)[0], "Greys", aspect="auto", origin="lower", extent=(0, duration_seconds, 0, 1)
        )
        ticks = [100, 200, 400, 600, 800]
        axes.set_yticks(np.interp(ticks, MEL_EDGES_HZ, np.linspace(0, 1, len(MEL_EDGES_HZ))), map(str, ticks))
        axes.set_ylabel(frequency_label)
    saliency = result.saliency if view == "spectrogram" else result.time_saliency[None]
    rgba_overlay = np.empty((*saliency.shape, 4))
    rgba_overlay[..., :3], rgba_overlay[..., 3] = to_rgb(RED), 0.65 * saliency
    axes.imshow(
        rgba_overlay,
        aspect="auto",
        origin="lower",
        interpolation="bilinear",
        extent=(0, duration_seconds, *axes.get_ylim()),
    )
    axes.set_xlim(time_window)
