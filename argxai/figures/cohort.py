"""Beeswarm and dependence plots of the weights in a cohort."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba_array
from matplotlib.figure import Figure

from argxai.figures.style import BLUE, MUTED_COLOR, RED, TEXT_COLOR, DeterministicLayout, render_figure
from argxai.figures.weights import create_tick_formatter, wrap_label
from argxai.io.findings import FALSE_TOKENS
from argxai.io.names import normalize_name
from argxai.models.base import Floats
from argxai.schema.cohort import FindingWeights
from argxai.schema.messages import Messages

MAX_DEPENDENCE_PLOT_COUNT = 6
_BIN_COUNT = 80
_MAX_OFFSET = 0.38  # in units of the distance between two rows
_COLORMAP = LinearSegmentedColormap.from_list("finding_value", [BLUE, "#9b6bb3", RED]).with_extremes(bad="#b4bbc4")
_STATE_COLORS = (RED, BLUE, "#2c9a4b", "#e68a00", "#8e5bb5", "#17a2b8", "#8c564b", "#d95fb0")
_MAX_LEGEND_STATES = 4


def compute_swarm_offsets(values: Floats, bin_width: float) -> Floats:
    """Return offsets perpendicular to the value axis, whose spread is proportional to the density of `values`.

    Args:
        values: Shape (point_count,), not empty.
        bin_width: Values within one bin are spread out symmetrically.
    """
    _, bin_indices, bin_sizes = np.unique(np.round(values / bin_width), return_inverse=True, return_counts=True)
    ranks = np.empty(len(values))
    ranks[np.argsort(bin_indices, kind="stable")] = np.concatenate([np.arange(size) for size in bin_sizes])
    offsets: Floats = (ranks - (bin_sizes[bin_indices] - 1) / 2) * 2 * _MAX_OFFSET / max(int(bin_sizes.max()) - 1, 8)
    return offsets


def _get_weights(finding: FindingWeights) -> Floats:
    return np.array([point.weight for point in finding.points])


def _encode_values(finding: FindingWeights) -> Floats:
    """Return each point's number or state index, with NaN for an unknown value."""
    state_indices = {state: index for index, state in enumerate(finding.states)}
    values = [
        state_indices.get(point.value) if isinstance(point.value, str) else point.value for point in finding.points
    ]
    return np.array(values, dtype=np.float64)


def draw_beeswarm(findings: Sequence[FindingWeights], axis_label: str, messages: Messages, decimal_mark: str) -> bytes:
    """Return an SVG with one row of points per finding, coloured by the finding's value.

    Args:
        findings: The findings from top to bottom, each with at least one point.
        axis_label: The label of the weight axis.
        messages: The catalogue of the figure's language.
        decimal_mark: That language's decimal mark.
    """

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine(DeterministicLayout())
        axes = figure.subplots()
        bin_width = float(np.ptp(np.concatenate([_get_weights(finding) for finding in findings]))) / _BIN_COUNT or 1
        for index, finding in enumerate(findings):
            weights, codes = _get_weights(finding), _encode_values(finding)
            is_known = ~np.isnan(codes)
            colors = _COLORMAP(np.full(len(codes), np.nan))
            if finding.states:
                palette = _select_state_colors(list(finding.states))
                colors[is_known] = to_rgba_array(palette)[codes[is_known].astype(int) % len(palette)]
                _draw_state_legend(axes, index, list(finding.states.values()), palette)
            elif is_known.any():
                low, high = np.percentile(codes[is_known], [5, 95])
                colors[is_known] = _COLORMAP(Normalize(low, high, clip=True)(codes[is_known]))
            positions = index + compute_swarm_offsets(weights, bin_width)
            axes.scatter(weights, positions, 9, colors, linewidths=0, rasterized=True)
        axes.axvline(0, color=MUTED_COLOR, linewidth=0.8, zorder=0)
        axes.set_yticks(range(len(findings)), [wrap_label(finding.name, 32) for finding in findings])
        axes.tick_params(axis="y", length=0, labelcolor=TEXT_COLOR)
        axes.grid(axis="y", color="#e6eaee", linewidth=0.6)
        axes.spines["left"].set_visible(False)
        axes.set(ylim=(len(findings) - 0.5, -0.5), xlabel=wrap_label(axis_label, 80), axisbelow=True)
        axes.xaxis.set_major_formatter(create_tick_formatter(decimal_mark))
        if not all(finding.states for finding in findings):
            colorbar = figure.colorbar(ScalarMappable(cmap=_COLORMAP), ax=axes, location="top", shrink=0.3, aspect=25)
            colorbar.set_ticks([0, 1], labels=[messages.format("weights.low"), messages.format("weights.high")])

    return render_figure(populate_figure, (10, 1.3 + 0.42 * len(findings)), "svg")


def _select_state_colors(states: Sequence[str]) -> Sequence[str]:
    """Return the colours in state order. A present finding is red, like a high value."""
    return (BLUE, RED) if len(states) == 2 and normalize_name(states[0]) in FALSE_TOKENS else _STATE_COLORS


def _draw_state_legend(axes: Axes, row_index: int, labels: Sequence[str], palette: Sequence[str]) -> None:
    """Write the labels of a finding's first states to the right of its row, each in its colour."""
    anchor: Any = ("axes fraction", "data")
    position: tuple[float, float] = (1, row_index)
    texts = [f"● {wrap_label(label, 18)}" for label in labels[:_MAX_LEGEND_STATES]]
    for index, text in enumerate(texts + ["…"] * (len(labels) > len(texts))):
        color = palette[index] if index < len(texts) else MUTED_COLOR
        anchor = axes.annotate(
            text, position, (6, 0), xycoords=anchor, textcoords="offset points", va="center", color=color, fontsize=7.5
        )
        position = (1, 0.5)


def draw_dependence_plots(
    findings: Sequence[FindingWeights], axis_label: str, messages: Messages, decimal_mark: str
) -> bytes:
    """Return an SVG that plots the weight against the value for each of the first findings.

    Args:
        findings: The findings by descending importance, each with at least one point.
        axis_label: The label of the weight axis.
        messages: The catalogue of the figure's language.
        decimal_mark: That language's decimal mark.
    """
    plotted_findings = findings[:MAX_DEPENDENCE_PLOT_COUNT]
    row_count = math.ceil(len(plotted_findings) / 3)

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine(DeterministicLayout())
        figure.supylabel(wrap_label(axis_label, 32 * row_count), fontsize=9)
        all_axes = figure.subplots(row_count, 3, sharey=True, squeeze=False).ravel()
        for axes in all_axes[len(plotted_findings) :]:
            axes.set_visible(False)
        for axes, finding in zip(all_axes, plotted_findings, strict=False):
            weights, positions = _get_weights(finding), _encode_values(finding)
            is_unknown = np.isnan(positions)
            axes.yaxis.set_major_formatter(create_tick_formatter(decimal_mark))
            if finding.states:
                positions = positions + np.random.default_rng(0).uniform(-0.25, 0.25, len(positions))
                labels = [wrap_label(label, 14) for label in finding.states.values()]
                is_crowded = len(labels) > 3
                axes.set_xticks(
                    range(len(labels)), labels, rotation=40 * is_crowded, ha="right" if is_crowded else "center"
                )
                axes.set_xlim(-0.6, len(labels) - 0.4)
            else:
                axes.xaxis.set_major_formatter(create_tick_formatter(decimal_mark))
                axes.locator_params(axis="x", nbins=5)
            axes.scatter(positions, weights, 8, BLUE, alpha=0.55, linewidths=0, rasterized=True)
            if is_unknown.any():  # drawn on the vertical axis, since they have no position
                axes.scatter(
                    np.full(is_unknown.sum(), 0.015),
                    weights[is_unknown],
                    color=MUTED_COLOR,
                    marker="_",
                    transform=axes.get_yaxis_transform(),
                    label=messages.format("weights.not_measured"),
                    rasterized=True,
                )
                axes.legend(fontsize=7.5, handletextpad=0)
            axes.axhline(0, color=MUTED_COLOR, linewidth=0.8, zorder=0)
            axes.set_title(wrap_label(f"{finding.name} ({finding.unit})" if finding.unit else finding.name, 38))

    return render_figure(populate_figure, (10, 2.5 * row_count), "svg")
