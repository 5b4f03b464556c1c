"""A bar chart of the weights of one case's findings."""

from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from argxai.figures.style import BLUE, MUTED_COLOR, RED, DeterministicLayout, render_figure
from argxai.protocols import FigureFormat
from argxai.schema.messages import Messages

MAX_BAR_COUNT = 12  # per panel
_MAX_LINE_LENGTH = 44


class WeightPanel(NamedTuple):
    """The axis label of one panel, and its (label, weight) pairs by descending absolute weight."""

    axis_label: str
    bars: Sequence[tuple[str, float]]


def wrap_label(text: str, line_length: int = _MAX_LINE_LENGTH) -> str:
    """Return `text` on at most two lines, without the control characters that SVG forbids.

    Args:
        text: A name or value, which may come from a user.
        line_length: The maximum number of characters per line.
    """
    printable_text = "".join(character if character.isprintable() else " " for character in text)
    return "\n".join(wrap(printable_text, line_length, max_lines=2, placeholder="…"))


def create_tick_formatter(decimal_mark: str) -> FuncFormatter:
    """Return a formatter of numeric ticks.

    Args:
        decimal_mark: The language's decimal mark.
    """
    return FuncFormatter(lambda value, _: f"{round(value, 10) + 0.0:.8g}".replace(".", decimal_mark).replace("-", "−"))


def draw_weight_panels(
    panels: Sequence[WeightPanel], messages: Messages, decimal_mark: str, format: FigureFormat
) -> bytes:
    """Return the panels, one below the other, as an encoded image.

    Args:
        panels: The panels, each with at least one bar. Without any, the image states that there are no weights.
        messages: The catalogue of the figure's language.
        decimal_mark: That language's decimal mark.
        format: "svg" or "png".
    """
    heights = [0.9 + 0.32 * min(len(panel.bars), MAX_BAR_COUNT) for panel in panels]

    def populate_figure(figure: Figure) -> None:
        if not panels:
            figure.text(0.5, 0.5, messages.format("weights.none"), ha="center", va="center")
            return
        figure.set_layout_engine(DeterministicLayout())
        all_axes = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
        weights_with_zero = [0.0, *(weight for panel in panels for _, weight in panel.bars)]
        low, high = min(weights_with_zero), max(weights_with_zero)
        padding = 0.13 * (high - low) or 1
        for axes, panel in zip(all_axes, panels, strict=True):
            labels, weights = zip(*panel.bars[:MAX_BAR_COUNT], strict=True)
            bars = axes.barh(
                range(len(weights)), weights, 0.65, color=[RED if weight > 0 else BLUE for weight in weights]
            )
            texts = [f"{weight:+.{0 if weight.is_integer() else 2}f}" if weight else "0" for weight in weights]
            axes.bar_label(bars, [text.replace(".", decimal_mark).replace("-", "−") for text in texts], padding=3)
            axes.set_yticks(range(len(labels)), [wrap_label(label) for label in labels])
            axes.tick_params(axis="y", length=0, labelcolor="black")
            axes.spines["left"].set_visible(False)
            axes.axvline(0, color=MUTED_COLOR, linewidth=0.8)
            axes.set(xlim=(low - padding, high + padding), ylim=(len(labels) - 0.4, -0.6))
            axes.set_xlabel(wrap_label(panel.axis_label, 70))
            axes.xaxis.set_major_formatter(create_tick_formatter(decimal_mark))
            if len(panel.bars) > MAX_BAR_COUNT:
                title = messages.format("weights.truncated", count=MAX_BAR_COUNT, total=len(panel.bars))
                axes.set_title(title, color=MUTED_COLOR, fontsize=8, loc="right")

    return render_figure(populate_figure, (8, sum(heights) or 0.8), format)
