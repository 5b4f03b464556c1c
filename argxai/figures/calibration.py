"""Plot observed frequencies against predicted probabilities."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from argxai.figures.style import DARK_RED, MUTED_COLOR, DeterministicLayout, render_figure
from argxai.protocols import FigureFormat
from argxai.schema.messages import Messages

_MARKERS = "osD^v"


def render_calibration_plot(
    curves: Mapping[str, Sequence[Mapping[str, float]]],
    thresholds: Sequence[float],
    messages: Messages,
    format: FigureFormat = "svg",
) -> bytes:
    """Return the calibration plot as an encoded image.

    Args:
        curves: By hypothesis name, the groups' `stated` and `observed` means, and the `lower` and `upper` bounds.
        thresholds: The decision thresholds to mark.
        messages: The labels in one language.
        format: "svg" or "png".
    """

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine(DeterministicLayout())
        axes = figure.add_subplot()
        values = [group[key] for curve in curves.values() for group in curve for key in ("stated", "upper")]
        limit = min(1.05 * max([*values, *thresholds]), 1.01)
        handles = []
        for index, curve in enumerate(curves.values()):
            stated, observed, lower, upper = (
                np.array([group[key] for group in curve]) for key in ("stated", "observed", "lower", "upper")
            )
            [line] = axes.plot(stated, observed, marker=_MARKERS[index % len(_MARKERS)], markersize=4, clip_on=False)
            axes.vlines(stated, lower, upper, color=line.get_color(), linewidth=0.8, alpha=0.6)
            handles.append(line)
        handles += axes.plot([0, 1], [0, 1], color=MUTED_COLOR, linestyle="--", zorder=1)
        handles += [axes.axvline(threshold, color=DARK_RED, linestyle=":") for threshold in thresholds][:1]
        labels = [*curves, messages.format("calibration.ideal"), messages.format("calibration.threshold")]
        axes.legend(handles, labels[: len(handles)], loc="lower right")
        axes.set(
            xlim=(0, limit),
            ylim=(0, limit),
            title=messages.format("calibration.title"),
            xlabel=messages.format("calibration.stated"),
            ylabel=messages.format("calibration.observed"),
        )
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda value, _: messages.format("percent", n=f"{value * 100:g}")))

    return render_figure(populate_figure, (4.8, 4.8), format)
