"""The shared matplotlib style, and deterministic rendering to SVG or PNG."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from argxai.protocols import FigureFormat

TEXT_COLOR = "#1b1f24"
MUTED_COLOR = "#6b7480"
TRACE_COLOR = "#7d8fa3"
RED = "#d62728"
DARK_RED = "#8b1a1a"
BLUE = "#1f6fb4"

_RC_PARAMS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # ships with matplotlib, so it is the same everywhere
    "font.size": 9,
    "text.color": TEXT_COLOR,
    "text.parse_math": False,  # a name with dollar signs stays text
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.edgecolor": MUTED_COLOR,
    "axes.labelcolor": TEXT_COLOR,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED_COLOR,
    "ytick.color": MUTED_COLOR,
    "legend.frameon": False,
    "lines.linewidth": 1.0,
    "savefig.dpi": 130,
    "svg.fonttype": "none",  # text can be searched, selected and read aloud
    "svg.hashsalt": "argxai",  # else element ids are random
}
_METADATA: dict[str, dict[str, str | None]] = {"svg": {"Date": None, "Creator": None}, "png": {"Software": None}}
_render_lock = threading.Lock()  # matplotlib's settings are process-global.


class DeterministicLayout(ConstrainedLayoutEngine):
    """Constrained layout with rounded positions.

    The solver's low-order bits vary between runs, and SVG ids are hashed from the positions.
    """

    def execute(self, fig: Figure) -> None:
        """Compute the layout and round the axes' positions to six decimal places.

        Args:
            fig: The figure to lay out.
        """
        super().execute(fig)
        for axes in fig.axes:
            in_layout = axes.get_in_layout()
            axes.set_position(Bbox(axes.get_position(original=True).get_points().round(6)))
            axes.set_in_layout(in_layout)  # set_position() clears this flag.


def render_figure(
    populate_figure: Callable[[Figure], None], size_inches: tuple[float, float], format: FigureFormat
) -> bytes:
    """Return a figure as an encoded image, independent of the user's matplotlib settings.

    Args:
        populate_figure: Draws on the empty figure.
        size_inches: Width and height.
        format: "svg" or "png".
    """
    output = io.BytesIO()
    with _render_lock, style.context("default"), matplotlib.rc_context(_RC_PARAMS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # in users' file names
        figure = Figure(figsize=size_inches)
        populate_figure(figure)
        figure.savefig(output, format=format, metadata=_METADATA[format])
    return output.getvalue()
