"""Draw leads, rhythm strips and measured intervals on standard ECG paper. Lengths are in millimetres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from argxai.figures.style import BLUE, MUTED_COLOR, TEXT_COLOR

Floats = NDArray[np.floating]

MM_PER_SECOND, MM_PER_MV = 25, 10
ENLARGEMENT = 4  # of the time scale in the panel of one beat, whose amplitude scale is at most doubled
ROW_SECONDS = 10
INTERVAL_COLOR = "#0a6b46"
_MINOR_GRID_COLOR, _MAJOR_GRID_COLOR = "#fbe3e3", "#f0b0b0"
_MM_PER_INCH = 25.4
_LEFT_MM, _WIDTH_MM, _MARGIN_MM, _HEADER_MM, _FOOTER_MM = 10, 265, 3, 15, 7
_BEAT_PANEL_MM = 55
_RHYTHM_LEAD = "II"


class IntervalMark(NamedTuple):
    """A labelled interval, in seconds from the start of the recording."""

    label: str
    start_s: float
    end_s: float


@dataclass(frozen=True)
class EcgSheet:
    """The content of one sheet of ECG paper.

    Attributes:
        values: The recorded signal in mV, of shape (lead_count, sample_count).
        rate: The sampling rate of `values` and `changed_values`, in Hz.
        lead_names: In the row order of `values`.
        changed_values: A counterfactual signal of the same shape.
        is_rhythm_changed: Whether its beats moved. It then gets its own strip, because an overlay is unreadable.
        marks: The intervals of one beat.
        header: The line of measurements above the paper.
        beat_caption: Describes the panel that enlarges the marked beat.
    """

    values: Floats
    rate: float
    lead_names: Sequence[str]
    changed_values: Floats | None = None
    is_rhythm_changed: bool = False
    marks: Sequence[IntervalMark] = ()
    header: str = ""
    beat_caption: str = ""


def plot_signal(axes: Axes, positions: Floats, values: Floats, changed_values: Floats | None, tolerance: float) -> None:
    """Plot a signal, and shade where its changed version differs. All arrays have shape (sample_count,).

    Args:
        axes: The axes to draw on.
        positions: The horizontal coordinates.
        values: The recorded signal.
        changed_values: The counterfactual signal, if any.
        tolerance: Smaller differences are not drawn.
    """
    if changed_values is not None:
        change_mask = np.convolve(np.abs(changed_values - values) > tolerance, [1, 1, 1], "same") > 0
        if change_mask.any():
            axes.fill_between(
                positions, values, changed_values, where=change_mask.tolist(), color=BLUE, alpha=0.3, linewidth=0
            )
            axes.plot(positions, np.where(change_mask, changed_values, np.nan), color=BLUE, linewidth=1.0)
    axes.plot(positions, values, color=TEXT_COLOR, linewidth=0.75)


class EcgPaper:
    """The leads in consecutive columns (three rows of four for twelve leads), above the whole rhythm strip."""

    def __init__(self, sheet: EcgSheet) -> None:
        """Compute the layout.

        Args:
            sheet: The content to draw.
        """
        self.sheet = sheet
        lead_count, sample_count = sheet.values.shape
        self.column_count = 4 if lead_count > 6 else 1
        self.lead_row_count = math.ceil(lead_count / self.column_count)
        self.row_length = round(ROW_SECONDS * sheet.rate)
        self.rhythm_lead = sheet.lead_names.index(_RHYTHM_LEAD) if _RHYTHM_LEAD in sheet.lead_names else 0
        # Each strip is its first sample, and whether it shows the changed rhythm. A remainder under 0.2 s is cut.
        self.strips = [
            (start, is_changed)
            for start in range(0, sample_count - round(0.2 * sheet.rate), self.row_length)
            for is_changed in ((False, True) if sheet.is_rhythm_changed else (False,))
        ]
        self.row_height = 5 * math.ceil(float(np.clip(np.ptp(sheet.values, axis=1).max(), 2.5, 4)) * MM_PER_MV / 5)
        self.height = (self.lead_row_count + len(self.strips)) * self.row_height + 10
        self.height += _BEAT_PANEL_MM if sheet.marks else 0
        self.size_inches = (
            (_WIDTH_MM + 2 * _MARGIN_MM) / _MM_PER_INCH,
            (self.height + _HEADER_MM + _FOOTER_MM) / _MM_PER_INCH,
        )

    def draw_sheet(self, figure: Figure) -> None:
        """Draw the grid, the leads, the rhythm strips and the marked intervals.

        Args:
            figure: An empty figure of `size_inches`.
        """
        width, height = (inches * _MM_PER_INCH for inches in self.size_inches)
        axes = figure.add_axes((_MARGIN_MM / width, _FOOTER_MM / height, _WIDTH_MM / width, self.height / height))
        axes.set(xlim=(0, _WIDTH_MM), ylim=(0, self.height))
        axes.set_axis_off()
        for step, color, line_width in ((1, _MINOR_GRID_COLOR, 0.3), (5, _MAJOR_GRID_COLOR, 0.5)):
            axes.vlines(range(0, _WIDTH_MM + 1, step), 0, self.height, color, linewidth=line_width, zorder=0)
            axes.hlines(range(0, self.height + 1, step), 0, _WIDTH_MM, color, linewidth=line_width, zorder=0)
        for row in range(self.lead_row_count + len(self.strips)):  # the calibration pulse: 1 mV for 0.2 s
            pulse = self._get_baseline(row) + MM_PER_MV * np.array([0, 0, 1, 1, 0, 0])
            axes.plot([1, 3, 3, 8, 8, 9], pulse, color=TEXT_COLOR, linewidth=0.75)
        self._draw_leads(axes)
        self._draw_strips(axes)
        if self.sheet.marks:
            self._draw_marked_beat(axes)
        for line in axes.lines:  # a tall complex may leave the paper
            line.set_clip_on(False)
        axes.text(0, self.height + 2, self.sheet.header, fontsize=10)
        axes.text(0, -4.5, f"{MM_PER_SECOND} mm/s   {MM_PER_MV} mm/mV", color=MUTED_COLOR)

    def _get_baseline(self, row: int) -> float:
        return 5.0 * math.ceil(float(self.height - 10 - (row + 0.5) * self.row_height) / 5)

    def _draw_trace(
        self, axes: Axes, lead: int, window: slice, origin: tuple[float, float], scales: tuple[float, float]
    ) -> None:
        """Draw part of a lead with its overlay, from `origin`, at `scales` in mm per second and mm per mV."""
        sheet = self.sheet
        values = sheet.values[lead, window]
        baseline = origin[1] - scales[1] * np.median(values)
        overlay = None
        if sheet.changed_values is not None and not sheet.is_rhythm_changed:
            overlay = baseline + scales[1] * sheet.changed_values[lead, window]
        positions = origin[0] + np.arange(len(values)) / sheet.rate * scales[0]
        plot_signal(axes, positions, baseline + scales[1] * values, overlay, 0.005 * scales[1])

    def _draw_leads(self, axes: Axes) -> None:
        column_length = self.row_length // self.column_count
        for lead, name in enumerate(self.sheet.lead_names):
            column, row = divmod(lead, self.lead_row_count)
            # The columns of a recording under 10 s overlap in time.
            start = max(0, min(column * column_length, self.sheet.values.shape[1] - column_length))
            left = _LEFT_MM + column * ROW_SECONDS * MM_PER_SECOND / self.column_count
            baseline = self._get_baseline(row)
            self._draw_trace(
                axes, lead, slice(start, start + column_length), (left, baseline), (MM_PER_SECOND, MM_PER_MV)
            )
            axes.text(left + 1, baseline + 8, name, fontweight="bold")
            if column:
                axes.plot([left, left], [baseline - 3, baseline + 3], color=TEXT_COLOR, linewidth=0.75)

    def _draw_strips(self, axes: Axes) -> None:
        sheet = self.sheet
        for row, (start, is_changed) in enumerate(self.strips, self.lead_row_count):
            window, baseline = slice(start, start + self.row_length), self._get_baseline(row)
            label = sheet.lead_names[self.rhythm_lead] + (f"   {start / sheet.rate:.0f} s →" if start else "")
            axes.text(_LEFT_MM + 1, baseline + 8, label, fontweight="bold", color=BLUE if is_changed else TEXT_COLOR)
            if is_changed and sheet.changed_values is not None:
                values = sheet.changed_values[self.rhythm_lead, window]
                positions = _LEFT_MM + np.arange(len(values)) / sheet.rate * MM_PER_SECOND
                axes.plot(positions, baseline + MM_PER_MV * (values - np.median(values)), color=BLUE, linewidth=0.9)
                continue
            self._draw_trace(axes, self.rhythm_lead, window, (_LEFT_MM, baseline), (MM_PER_SECOND, MM_PER_MV))
            if sheet.marks and 0 <= sheet.marks[0].start_s - start / sheet.rate < ROW_SECONDS:
                time_origin = _LEFT_MM - start / sheet.rate * MM_PER_SECOND
                self._draw_marks(axes, time_origin, MM_PER_SECOND, baseline - 5, baseline + 4)

    def _draw_marked_beat(self, axes: Axes) -> None:
        """Draw the marked beat enlarged, in the rhythm lead and in the most changed leads, or else V1 and V5."""
        sheet, time_scale = self.sheet, ENLARGEMENT * MM_PER_SECOND
        start_s = max(0, min(mark.start_s for mark in sheet.marks) - 0.06)
        end_s = max(max(mark.end_s for mark in sheet.marks) + 0.08, start_s + 0.5)
        window = slice(round(start_s * sheet.rate), round(end_s * sheet.rate))
        leads = [self.rhythm_lead]
        if sheet.changed_values is not None and not sheet.is_rhythm_changed:
            changes = np.abs(sheet.changed_values - sheet.values)[:, window].max(1)
            leads += [int(lead) for lead in np.argsort(-changes) if changes[lead] > 0.02]
        leads += [lead for lead, name in enumerate(sheet.lead_names) if name in ("V1", "V5")]
        panel_width = 5 * math.ceil(max(80, (end_s - start_s) * time_scale + 5) / 5)
        leads = list(dict.fromkeys(leads))[: (_WIDTH_MM - _LEFT_MM) // panel_width]
        amplitudes = np.abs(sheet.values[leads, window] - np.median(sheet.values[leads, window], axis=1, keepdims=True))
        amplitude_scale = MM_PER_MV * (2 if amplitudes.max() < 0.85 else 1)
        for column, lead in enumerate(leads):
            left = _LEFT_MM + column * panel_width
            self._draw_trace(axes, lead, window, (left, 30), (time_scale, amplitude_scale))
            axes.text(left, 38, sheet.lead_names[lead], fontweight="bold", horizontalalignment="right")
            self._draw_marks(axes, left - window.start / sheet.rate * time_scale, time_scale, 13, 45)
        caption = f"{sheet.beat_caption}: {time_scale} mm/s   {amplitude_scale} mm/mV"
        axes.text(_WIDTH_MM, -4.5, caption, color=MUTED_COLOR, horizontalalignment="right")
        axes.axhline(_BEAT_PANEL_MM, color=MUTED_COLOR, linewidth=0.6)

    def _draw_marks(self, axes: Axes, time_origin: float, time_scale: float, first_bar: float, top: float) -> None:
        """Draw each interval as a labelled bar below the previous one, with guide lines up to `top`."""
        is_enlarged = time_scale > MM_PER_SECOND
        for index, mark in enumerate(self.sheet.marks):
            limits = [time_origin + time_s * time_scale for time_s in (mark.start_s, mark.end_s)]
            bar = first_bar - index * (4.5 if is_enlarged else 2.8)
            axes.vlines(limits, bar, top, INTERVAL_COLOR, linewidth=0.5, linestyles="dotted")
            axes.plot(limits, [bar, bar], color=INTERVAL_COLOR, linewidth=1.6, solid_capstyle="butt")
            axes.text(
                limits[1] + 1,
                bar,
                mark.label,
                color=INTERVAL_COLOR,
                fontsize=8 if is_enlarged else 6.5,
                verticalalignment="center",
                bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.4, "alpha": 0.85},
            )
