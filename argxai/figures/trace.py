"""Plot a recording without model annotations, for raters who assess it before they see the model's output."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from argxai.figures.style import TEXT_COLOR, render_figure
from argxai.protocols import FigureFormat
from argxai.schema.case import Recording

_MAX_CHANNELS = 16
_GRID_COLOR = "#f0c4c4"


def draw_recording(recording: Recording, format: FigureFormat, *, show_ecg_grid: bool = False) -> bytes:
    """Return a plot of the first `_MAX_CHANNELS` channels, as an encoded image.

    Args:
        recording: Samples of shape (channel_count, sample_count).
        format: "svg" or "png".
        show_ecg_grid: Whether to draw a grid of 0.2 s by 0.5 mV.
    """
    samples, names = recording.samples[:_MAX_CHANNELS], recording.channels
    times = np.arange(samples.shape[1]) / (recording.rate or 1)

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine("tight")
        axes = figure.subplots()
        # An integer spacing in mV keeps the baselines on grid lines.
        channel_spacing = max(float(np.ceil(np.ptp(samples, axis=1).max())), 1) if len(samples) > 1 else 0
        baselines = -channel_spacing * np.arange(len(samples))
        axes.plot(times, (samples + baselines[:, None]).T, color=TEXT_COLOR, linewidth=0.6)
        axes.set_yticks(baselines, names[: len(samples)] or [recording.site or ""] * len(samples))
        axes.set(xlim=(0, times[-1]), xlabel="s" if recording.rate else "")
        if show_ecg_grid:
            axes.set_xlabel("s   (▢ 0.2 s × 0.5 mV)")
            axes.xaxis.set_minor_locator(MultipleLocator(0.2))
            axes.yaxis.set_minor_locator(MultipleLocator(0.5))
            axes.tick_params(which="minor", length=0)
            axes.grid(which="both", color=_GRID_COLOR, linewidth=0.4)

    return render_figure(populate_figure, (10, 1.6 + 0.8 * len(samples)), format)
