"""Describe regions of a signal by lead, wave and millivolts or, without a sample rate, by fraction of its length."""

from collections.abc import Iterator

import numpy as np

from argxai.families.series.details import (
    ChangeDirection,
    SegmentDetails,
)
from argxai.families.series.trace import SignalTrace
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.leads import LeadAxes
from argxai.modalities.series.signal_format import SeriesFormat
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Region

MIN_BIPHASIC_RATIO = (
    0.25  # a segment is "reshaped" if its smaller excursion is at least this fraction of its larger one
)
MAX_MERGED_GAP_SECONDS = 0.3


def find_signed_peak(values: Floats) -> float:
    """Return the value with the largest magnitude, rounded to 4 decimal places.

    Args:
        values: A non-empty array of signal changes, of any shape.
    """
    return round(float(values.flat[np.abs(values).argmax()]), 4)


def classify_direction(values: Floats) -> ChangeDirection:
    """Return "higher", "lower" or, if `values` has comparable excursions of both signs, "reshaped".

    Args:
        values: A non-empty array of signal changes, of any shape.
    """
    max_increase, max_decrease = max(float(values.max()), 0), max(-float(values.min()), 0)
    if min(max_increase, max_decrease) >= MIN_BIPHASIC_RATIO * max(max_increase, max_decrease):
        return "reshaped"
    return "higher" if max_increase > max_decrease else "lower"


def compute_time_spans(
    trace: SignalTrace, signal_format: SeriesFormat, start: int, stop: int
) -> list[tuple[float, float]]:
    """Return the (start, end) times at which a range of outline points occurs.

    Times are in seconds or, for a series without a sample rate, fractions of its length.

    Args:
        trace: The signal, with its detected beats and outline.
        signal_format: The lead names and sample rate of the network's input.
        start: The index of the first outline point.
        stop: The index after the last outline point.
    """
    length = trace.values.shape[1]
    if not trace.beats:
        return [
            (
                round_for_output(start / (signal_format.rate or length)),
                round_for_output(stop / (signal_format.rate or length)),
            )
        ]
    rhythm = trace.beats.rhythm
    # A grid point affects the samples up to its neighbours, since they are interpolated.
    endpoint_offsets = rhythm.offsets[[max(start - 1, 0), min(stop, len(rhythm.offsets) - 1)]]
    times = np.clip(rhythm.peaks[:, None] + endpoint_offsets, 0, length) / rhythm.rate
    return [(start_time, end_time) for start_time, end_time in times.round(4).tolist() if end_time > start_time]


def _iterate_changed_segments(trace: SignalTrace, lead_change: Floats) -> Iterator[tuple[str | None, int, int]]:
    """Yield (wave, start, stop) for each changed wave or, in a series without beats, each changed run."""
    if trace.beats:
        for wave, segment in trace.segments.items():
            if len(changed_indices := np.flatnonzero(lead_change[segment])):
                yield wave, segment.start + int(changed_indices[0]), segment.start + int(changed_indices[-1]) + 1
    else:
        edges = np.flatnonzero(np.diff(lead_change != 0, prepend=False, append=False)).tolist()
        yield from ((None, start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True))


def build_changed_regions(
    trace: SignalTrace, signal_format: SeriesFormat, change: Floats, recording: str
) -> list[Region]:
    """Return a region for each lead and time span in which `change` is not zero.

    Args:
        trace: The signal, with its detected beats and outline.
        signal_format: The lead names and sample rate of the network's input.
        change: The change to the outline, shape (lead_count, point_count).
        recording: The recording name to store in each region.
    """
    unit = "mV" if signal_format.rate else None
    return [
        Region(
            recording=recording,
            channel=lead,
            start_s=start_time,
            end_s=end_time,
            part=wave,
            change=peak_change,
            unit=unit,
        )
        for lead, lead_change in zip(signal_format.leads, change, strict=True)
        for wave, start, stop in _iterate_changed_segments(trace, lead_change)
        for peak_change in [find_signed_peak(lead_change[start:stop])]
        for start_time, end_time in compute_time_spans(trace, signal_format, start, stop)
    ]


def build_rhythm_regions(signal_format: SeriesFormat, change: Floats, recording: str) -> list[Region]:
    """Return a region for each lead and time span that a rhythm edit changes. Spans with short gaps are merged.

    Args:
        signal_format: The lead names and sample rate of the network's input.
        change: In mV, shape (lead_count, sample_count).
        recording: The recording name to store in each region.
    """
    rate, changed_indices = signal_format.rate or 1, np.flatnonzero(change.any(0))
    spans = np.split(changed_indices, np.flatnonzero(np.diff(changed_indices) > MAX_MERGED_GAP_SECONDS * rate) + 1)
    return [
        Region(
            recording=recording,
            channel=lead,
            start_s=round_for_output(span[0] / rate),
            end_s=round_for_output((span[-1] + 1) / rate),
            part="rhythm",
            change=find_signed_peak(lead_change[span]),
            unit="mV",
        )
        for lead, lead_change in zip(signal_format.leads, change, strict=True)
        for span in spans
        if lead_change[span].any()
    ]


def _select_named_leads(signal_format: SeriesFormat, axes: LeadAxes, axis_indices: list[int], change: Floats) -> Floats:
    """Return the rows of `change` for all leads that the axes name.

    A description of "II, III and aVF" must hold in all three, including the contribution of the other limb axis.
    """
    return change[[signal_format.leads.index(lead) for axis in axis_indices for lead in axes.names[axis]]]


def describe_segment(
    trace: SignalTrace,
    signal_format: SeriesFormat,
    axes: LeadAxes,
    axis_indices: list[int],
    change: Floats,
    segment: slice,
) -> SegmentDetails:
    """Return the leads, wave, time span, direction and size of one segment of a change, for the templates.

    Args:
        trace: The signal, with its detected beats and outline.
        signal_format: The lead names and sample rate of the network's input.
        axes: The independent lead axes and their mixing matrix.
        axis_indices: The lead axes to describe.
        change: The change to the outline, shape (lead_count, point_count).
        segment: The range of outline points.
    """
    values = _select_named_leads(signal_format, axes, axis_indices, change)[:, segment]
    named_leads = {lead for axis in axis_indices for lead in axes.names[axis]}
    wave = next(
        (
            name
            for name, wave_segment in trace.segments.items()
            if wave_segment.start <= segment.start < wave_segment.stop
        ),
        None,
    )
    start_time, end_time = (
        (None, None) if trace.beats else compute_time_spans(trace, signal_format, segment.start, segment.stop)[0]
    )
    return SegmentDetails(
        leads=[lead for lead in signal_format.leads if lead in named_leads]
        if signal_format.rate or len(signal_format.leads) > 1
        else [],
        wave=wave if trace.beats else None,
        start=start_time,
        end=end_time,
        direction=classify_direction(values),
        size=abs(find_signed_peak(values)),
        unit="mV" if signal_format.rate else None,
    )


def describe_changed_segments(
    trace: SignalTrace, signal_format: SeriesFormat, axes: LeadAxes, change: Floats
) -> list[SegmentDetails]:
    """Return descriptions of a change, largest first. Leads with the same direction in a wave share one description.

    Args:
        trace: The signal, with its detected beats and outline.
        signal_format: The lead names and sample rate of the network's input.
        axes: The independent lead axes and their mixing matrix.
        change: The change to the outline, shape (lead_count, point_count).
    """
    groups: dict[object, tuple[slice, list[int]]] = {}
    for axis, lead_change in enumerate(change[axes.rows]):
        for wave, start, stop in _iterate_changed_segments(trace, lead_change):
            segment = trace.segments[wave] if wave else slice(start, stop)
            change_direction = classify_direction(_select_named_leads(signal_format, axes, [axis], change)[:, segment])
            groups.setdefault((segment.start, segment.stop, change_direction), (segment, []))[1].append(axis)
    descriptions = [
        describe_segment(trace, signal_format, axes, axis_indices, change, segment)
        for segment, axis_indices in groups.values()
    ]
    return sorted(descriptions, key=lambda description: -description.size)


def build_segment_region(
    trace: SignalTrace, signal_format: SeriesFormat, description: SegmentDetails, segment: slice, recording: str
) -> Region:
    """Return the region of a segment in the recording's middle beat.

    Args:
        trace: The signal, with its detected beats and outline.
        signal_format: The lead names and sample rate of the network's input.
        description: The result of `describe_segment`.
        segment: The range of outline points.
        recording: The recording name to store in each region.
    """
    time_spans = compute_time_spans(trace, signal_format, segment.start, segment.stop)
    start_time, end_time = time_spans[len(time_spans) // 2]
    channel = ", ".join(description.leads) or None
    return Region(recording=recording, channel=channel, start_s=start_time, end_s=end_time, part=description.wave)
