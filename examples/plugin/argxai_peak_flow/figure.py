"""Plot a peak-flow diary, and shade the days that favour the most probable hypothesis."""

import numpy as np
from matplotlib.figure import Figure

from argxai.figures.style import render_figure
from argxai.protocols import FigureContext
from argxai.schema.evidence import Attribution
from argxai_peak_flow.modality import SECONDS_PER_DAY


def draw_diary(context: FigureContext) -> bytes:
    """Return the plot as an encoded image.

    Args:
        context: Supplies the diary, the attributions, the labels of the pack's `messages.yaml` and the format.
    """
    [diary], explanation, messages = context.case.recordings, context.explanation, context.messages
    days = np.arange(diary.samples.shape[1]) + 1
    favouring_days = [
        item.region.end_s / SECONDS_PER_DAY
        for item in explanation.evidence
        if isinstance(item, Attribution) and item.region and item.bearing == ("favours", explanation.prediction.top)
    ]

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        for channel, flows in zip(diary.channels, diary.samples, strict=True):
            axes.plot(days, flows, marker="o", label=messages.format(f"diary.{channel}"))
        for index, day in enumerate(favouring_days):
            label = None if index else messages.format("diary.favouring")
            axes.axvspan(day - 0.5, day + 0.5, color="0.9", linewidth=0, label=label)
        axes.set(xlabel=messages.format("diary.day"), ylabel=messages.format("diary.flow"))
        figure.legend(loc="outside upper center", ncols=3)

    return render_figure(populate_figure, (8, 3.5), context.format)
