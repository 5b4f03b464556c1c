"""Plot the auscultation sites on a schematic chest, seen from the front."""

from collections.abc import Collection

from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from argxai.figures.style import MUTED_COLOR, RED, TEXT_COLOR, TRACE_COLOR
from argxai.io.sites import STANDARD_SITES
from argxai.schema.messages import Messages

_BONE_COLOR = "#dde2e8"
# The sternum is at x = 0, and the patient's left has positive x. Intercostal space n lies between ribs n and n + 1.
_RIB_LEVELS = (5.0, 3.7, 2.4, 1.1, -0.2, -1.5)
_SITE_POSITIONS = {"AV": (-1.2, 3.05), "PV": (1.2, 3.05), "Erb": (1.2, 1.75), "TV": (1.2, 0.45), "MV": (3.2, -0.85)}
# Cubic Bezier curves of one side: from the neck over the shoulder, and from the armpit to the waist.
_OUTLINE_CURVES = (
    ((1.4, 8.0), (1.3, 6.4), (2.4, 6.5), (4.8, 5.8), (6.6, 5.3), (6.7, 3.6), (6.8, 0.5)),
    ((5.2, 0.5), (5.1, 1.4), (5.0, 2.2), (4.9, 2.8), (4.9, 0.0), (4.6, -2.0), (4.2, -4.0)),
)


def draw_chest(axes: Axes, usable_sites: Collection[str], decisive_sites: Collection[str], messages: Messages) -> None:
    """Draw the outline, the ribs, one marker per site and the markers' legend.

    Args:
        axes: The axes to draw on.
        usable_sites: The sites with a usable recording. The other standard sites get a hollow marker.
        decisive_sites: The sites on which an accepted finding rests most.
        messages: Supplies the labels.
    """
    for side in (-1, 1):
        ribs = [((0.4, level), (2.0, level - 0.3), (3.4, level - 0.2), (4.3, level + 0.5)) for level in _RIB_LEVELS]
        for curves, color, width in ((_OUTLINE_CURVES, MUTED_COLOR, 1.2), (ribs, _BONE_COLOR, 4)):
            for curve in curves:
                path = Path([(side * x, y) for x, y in curve], [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
                axes.add_patch(PathPatch(path, fill=False, edgecolor=color, linewidth=width, capstyle="round"))
        side_name = messages.format("auscultation.left" if side > 0 else "auscultation.right")
        axes.text(side * 3.0, -3.6, side_name, ha="center", color=MUTED_COLOR)
    axes.plot([0, 0], [5.1, -1.5], color=_BONE_COLOR, linewidth=11, solid_capstyle="round", zorder=1)
    for key, sites, fill_color in (
        ("decisive_site", set(decisive_sites), RED),
        ("usable_site", set(usable_sites) - set(decisive_sites), TRACE_COLOR),
        ("missing_site", set(STANDARD_SITES) - set(usable_sites), "white"),
    ):
        positions = {site: position for site, position in _SITE_POSITIONS.items() if site in sites}
        if positions:
            x_values, y_values = zip(*positions.values(), strict=True)
            label = messages.format(f"auscultation.{key}")
            axes.scatter(x_values, y_values, 300, fill_color, edgecolors=MUTED_COLOR, zorder=3, label=label)
        for site, position in positions.items():
            color = TEXT_COLOR if fill_color == "white" else "white"
            axes.text(*position, site, ha="center", va="center_baseline", color=color, fontsize=7, fontweight="bold")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), fontsize=8, markerscale=0.5)
    axes.set(xlim=(-7, 7), ylim=(-4.2, 8.2), aspect="equal", anchor="N")
    axes.set_axis_off()
