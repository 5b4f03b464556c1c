"""Plot an auscultation: the sites on a chest, and each trace with its beats and its decisive windows."""

from textwrap import fill
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from argxai.families.hsdreport.beats import locate_heart_sounds
from argxai.families.hsdreport.chest_figure import draw_chest
from argxai.families.hsdreport.model import EncodedRecording, QueryModel
from argxai.figures.style import MUTED_COLOR, RED, TEXT_COLOR, TRACE_COLOR, DeterministicLayout, render_figure
from argxai.modalities.audio.envelope import Floats, filter_waveform
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.protocols import FigureContext
from argxai.schema.evidence import Attribution

type Span = tuple[float, float]

_MAX_DISPLAYED_SECONDS = 8.0
_MAX_WINDOW_GAP_SECONDS = 0.05  # the spans of adjacent windows are rounded
_AMPLITUDE_LIMIT = 1.5


def _get_label_name(context: FigureContext, label: str) -> str:
    phrases = context.phrases.hypotheses.get(label)
    is_for_patient = context.explanation.wording.audience == "patient"
    return (phrases and ((is_for_patient and phrases.patient) or phrases.name)) or label


def _list_labels(context: FigureContext, status: str) -> list[str]:
    """Return the labels whose verdict has `status`, without the descriptors of a murmur."""
    descriptors = context.phrases.words.get("descriptors", "").split()
    verdicts = context.explanation.verdicts or ()
    return [item.label for item in verdicts if item.label and item.status == status and item.label not in descriptors]


def _format_title(context: FigureContext) -> str:
    lines = [context.messages.format("auscultation.no_murmur")] if "murmur" in _list_labels(context, "rejected") else []
    for status in ("accepted", "undecided"):
        if labels := _list_labels(context, status):
            names = ", ".join(_get_label_name(context, label) for label in labels)
            lines.append(fill(context.messages.format(f"auscultation.{status}", names=names), 115))
    return "\n".join(lines)


def _merge_adjacent_spans(spans: list[Span]) -> list[Span]:
    merged_spans: list[Span] = []
    for start, end in spans:
        if merged_spans and start - merged_spans[-1][1] <= _MAX_WINDOW_GAP_SECONDS:
            start = merged_spans.pop()[0]
        merged_spans.append((start, end))
    return merged_spans


def _format_trace_title(context: FigureContext, recording: EncodedRecording, is_ambiguous: bool) -> str:
    title = context.messages.format(f"auscultation.site_{recording.site or 'unknown'}")
    title += f" ({recording.input_number})" if is_ambiguous else ""
    reason = recording.exclusion_reason
    return f"{title}: {context.messages.format(f'auscultation.{reason}')}" if reason else title


def _draw_trace(
    axes: Axes, samples: Floats, usable_spans: list[Span], names_by_span: dict[Span, list[str]], length_seconds: float
) -> None:
    """Plot `length_seconds` of a recording around its first decisive window, with the unused parts in grey."""
    duration_seconds = len(samples) / SAMPLE_RATE
    centre = sum(next(iter(names_by_span or usable_spans), (0.0, 0.0))) / 2
    start = max(0.0, min(centre - length_seconds / 2, duration_seconds - length_seconds))
    end = min(start + length_seconds, duration_seconds)
    waveform = filter_waveform(samples[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)])
    times = start + np.arange(len(waveform)) / SAMPLE_RATE
    reference_amplitude = max(float(np.percentile(np.abs(waveform), 99.8)), 1e-6)
    axes.plot(times, (waveform / reference_amplitude).clip(-1.1, 1.1), color=TRACE_COLOR, linewidth=0.5)
    boundaries = [0.0, *(time for span in usable_spans for time in span), duration_seconds]
    for gap_start, gap_end in zip(boundaries[::2], boundaries[1::2], strict=True):
        axes.axvspan(gap_start, gap_end, color=MUTED_COLOR, alpha=0.15, linewidth=0)
    for span in usable_spans:
        for name, time in locate_heart_sounds(samples, span) if span[0] < end and span[1] > start else ():
            if start <= time <= end:
                axes.plot([time, time], [0.95, 1.15], color=TEXT_COLOR)
                axes.text(time, 1.18, name, ha="center", va="bottom", fontsize=6, in_layout=False)
    for (span_start, span_end), names in names_by_span.items():
        if start < (middle := (span_start + span_end) / 2) < end:
            axes.axvspan(span_start, span_end, color=RED, alpha=0.12, linewidth=0)
            label = fill(", ".join(names), 38)
            axes.text(middle, -1.55, label, ha="center", va="bottom", color=RED, fontsize=7.5, in_layout=False)
    axes.set(xlim=(start, start + length_seconds), ylim=(-1.6, _AMPLITUDE_LIMIT), yticks=[])
    axes.spines["left"].set_visible(False)


def draw_figure(context: FigureContext) -> bytes:
    """Return the chest diagram and one trace per recording, as an encoded image.

    Args:
        context: Supplies the model, the recordings, the occlusion evidence, the verdicts and the labels.
    """
    analysis, messages = cast(QueryModel, context.model).analyze_case(context.case), context.messages
    accepted_labels = [name for name in _list_labels(context, "accepted") if name not in context.explanation.set_aside]
    attributions = [
        (item, item.region)
        for label in accepted_labels
        for item in context.explanation.evidence
        if isinstance(item, Attribution) and item.hypothesis == label
        if item.region and item.weight > 0 and not item.withdrawn
    ]
    sites = [recording.site for recording in analysis.recordings]
    longest_seconds = max(recording.samples.shape[1] for recording in context.case.recordings) / SAMPLE_RATE

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine(DeterministicLayout())
        has_verdict = bool(accepted_labels or _list_labels(context, "rejected"))
        title = _format_title(context) if has_verdict else messages.format("auscultation.no_verdict")
        figure.suptitle(title, x=0.01, ha="left", fontsize=9.5, fontweight="bold")
        grid = figure.add_gridspec(len(sites), 2, width_ratios=[1, 2.7])
        draw_chest(
            figure.add_subplot(grid[:, 0]),
            [recording.site for recording in analysis.usable_recordings if recording.site],
            [region.channel for _, region in attributions if region.channel],
            messages,
        )
        for index, recording in enumerate(analysis.recordings):
            names_by_span: dict[Span, list[str]] = {}
            for attribution, region in attributions:
                if region.recording == recording.name and attribution.details.get("part") == "window":
                    name = _get_label_name(context, attribution.hypothesis)
                    names_by_span.setdefault((region.start_s, region.end_s), []).append(name)
            axes = figure.add_subplot(grid[index, 1])
            axes.set_title(_format_trace_title(context, recording, sites.count(recording.site) > 1))
            _draw_trace(
                axes,
                context.case.recordings[recording.input_number - 1].samples[0],
                _merge_adjacent_spans(recording.window_spans),
                names_by_span,
                min(longest_seconds, _MAX_DISPLAYED_SECONDS),
            )
        axes.set_xlabel(messages.format("auscultation.time_axis"))

    return render_figure(populate_figure, (11, max(4.0, 0.9 + 1.45 * len(sites))), context.format)
