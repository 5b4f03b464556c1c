"""Render the box plots of the study report."""

from textwrap import fill

import numpy as np
from matplotlib.figure import Figure

from argxai.figures.style import BLUE, MUTED_COLOR, RED, TEXT_COLOR, render_figure
from argxai.studies.comparisons import MeasureResult

_PANELS_PER_ROW = 3
_LINE_STYLE = {"color": MUTED_COLOR}


def render_box_plots(measures: list[MeasureResult]) -> bytes:
    """Return an SVG figure with one panel per measure.

    Boxes summarize individual ratings, as in the TLOC study, and dots show participant means.

    Args:
        measures: At least one measure. All must have the same levels.
    """
    levels = list(measures[0].ratings)
    column_count = min(len(measures), _PANELS_PER_ROW)
    row_count = -(-len(measures) // column_count)

    def draw_panels(figure: Figure) -> None:
        panels = figure.subplots(row_count, column_count, squeeze=False, sharey=True)
        figure.subplots_adjust(
            0.17, 0.3 / height_inches, 0.99, 1 - 0.3 / height_inches, 0.12, 0.65 / (height_inches / row_count - 0.65)
        )
        for axes in panels.flat[len(measures) :]:
            axes.set_visible(False)
        for axes, measure in zip(panels.flat, measures, strict=False):
            axes.boxplot(
                list(measure.ratings.values()),
                positions=range(len(levels)),
                orientation="horizontal",
                widths=0.6,
                manage_ticks=False,
                boxprops=_LINE_STYLE,
                whiskerprops=_LINE_STYLE,
                capprops=_LINE_STYLE,
                medianprops={"color": RED, "linewidth": 2.2},  # visible even if it coincides with a quartile
                flierprops={"markeredgecolor": MUTED_COLOR, "markersize": 4},
            )
            for level_index, means in enumerate(measure.means.values()):
                y_positions = level_index + np.linspace(-0.2, 0.2, len(means) + 2)[1:-1]
                axes.plot(means, y_positions, ".", color=BLUE, alpha=0.6, markersize=5)
            axes.set(xlim=(0.75, 5.25), xticks=range(1, 6), ylim=(len(levels) - 0.5, -0.5))
            axes.set_yticks(range(len(levels)), [fill(level, 22) for level in levels], color=TEXT_COLOR)
            axes.set_title(measure.name.replace("_", " "))

    height_inches = row_count * (0.7 + 0.42 * len(levels))
    return render_figure(draw_panels, (9.5, height_inches), "svg")
