"""Plot embeddings in a grid of layers by epochs. Colour encodes the probability, and marker shape the outcome."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from argxai.figures.style import MUTED_COLOR, DeterministicLayout, render_figure
from argxai.protocols import FigureFormat
from argxai.schema.embeddings import Overview, Points
from argxai.schema.messages import Messages

_MARKERS = {
    "true_positive": "^",
    "false_positive": "X",
    "true_negative": "o",
    "false_negative": "P",
    "unchecked_positive": "v",
    "unchecked_negative": "s",
}
_FRAME_COLOR = "#d0d5db"
_PANEL_INCHES = 3.0
_MAX_VECTOR_POINTS = 2000


def draw_grid(overview: Overview, points: Sequence[Points], messages: Messages, format: FigureFormat) -> bytes:
    """Return one scatter plot per view, as an encoded image. Rows are layers and columns are epochs.

    Args:
        overview: Lists the views. With a single epoch, the layers are the columns.
        points: The points of each entry of `overview.views`.
        messages: Supplies the labels.
        format: "svg" or "png".
    """
    layers = list(dict.fromkeys(view.layer for view in overview.views))
    epochs = list(dict.fromkeys(view.epoch for view in overview.views))
    shape = (len(layers), len(epochs)) if len(epochs) > 1 else (1, len(layers))

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine(DeterministicLayout())
        grid = figure.subplots(*shape, squeeze=False, subplot_kw={"aspect": "equal", "xticks": [], "yticks": []})
        plotted_outcomes = set()
        for axes in grid.flat:
            axes.set_axis_off()
        for view, view_points in zip(overview.views, points, strict=True):
            axes = grid.flat[layers.index(view.layer) * len(epochs) + epochs.index(view.epoch)]
            axes.set_axis_on()
            axes.spines[:].set(visible=True, color=_FRAME_COLOR)
            view_name = (
                view.layer
                if view.epoch is None
                else messages.format("embeddings.epoch", layer=view.layer, epoch=view.epoch)
            )
            trustworthiness = messages.format("embeddings.trustworthiness", value=f"{view.trustworthiness:.2f}")
            axes.set(
                title=f"{view_name}\n{trustworthiness}",
                xlim=(-0.03, 1.03),
                ylim=(-0.03, 1.03),
            )
            x, y, point_count = np.array(view_points.x), np.array(view_points.y), len(view_points.x)
            marker_size, rasterized = float(np.clip(12_000 / point_count, 1.5, 24)), point_count > _MAX_VECTOR_POINTS
            if view_points.outcome is None or view_points.probability is None:
                axes.scatter(x, y, marker_size, MUTED_COLOR, linewidths=0, rasterized=rasterized)
                continue
            # Draw the rarest outcomes last, so they stay visible.
            for outcome_index in np.argsort(-np.bincount(view_points.outcome), kind="stable"):
                if (row_mask := np.equal(view_points.outcome, outcome_index)).any():
                    plotted_outcomes.add(outcome := view_points.outcomes[outcome_index])
                    color_values = np.array(view_points.probability)[row_mask]
                    scatter = axes.scatter(
                        x[row_mask],
                        y[row_mask],
                        marker_size,
                        color_values,
                        marker=_MARKERS[outcome],
                        vmin=0,
                        vmax=1,
                        linewidths=0,
                        rasterized=rasterized,
                    )
        if plotted_outcomes:
            figure.colorbar(
                scatter,
                ax=grid,
                shrink=0.6,
                label=messages.format("embeddings.probability", name=overview.hypotheses[overview.positive or ""]),
            )
            legend_handles = [
                Line2D(
                    [], [], marker=marker, linestyle="", color=MUTED_COLOR, label=messages.format(f"embeddings.{name}")
                )
                for name, marker in _MARKERS.items()
                if name in plotted_outcomes
            ]
            figure.legend(
                handles=legend_handles, loc="outside lower center", ncols=min(len(legend_handles), 2 * shape[1])
            )

    return render_figure(populate_figure, (shape[1] * _PANEL_INCHES + 1, shape[0] * _PANEL_INCHES + 0.8), format)
