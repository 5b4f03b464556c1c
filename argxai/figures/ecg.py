"""Plot an ECG on standard paper with its measured intervals, or any other series, with one counterfactual."""

from dataclasses import replace
from typing import cast

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from argxai.families.series.details import NativeGuideDetails
from argxai.families.series.model import SeriesClassifier
from argxai.families.series.oracles import apply_counterfactual
from argxai.figures.ecg_paper import EcgPaper, EcgSheet, IntervalMark, plot_signal
from argxai.figures.style import BLUE, TEXT_COLOR, render_figure
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.measurements import measure_ecg
from argxai.modalities.series.measurements.median_beat import GRID_RATE, resample_to_grid
from argxai.models.base import Model
from argxai.protocols import FigureContext
from argxai.schema.case import Case, Recording
from argxai.schema.evidence import Counterfactual, Doubt
from argxai.schema.explanation import Explanation

_HEADER_MEASUREMENTS = ("heart_rate", "pr_ms", "qrs_ms", "qt_ms", "qtc_ms", "qrs_axis")


def changed_signal(model: Model, case: Case, counterfactual: Counterfactual) -> Floats:
    """Return the signal that a Native Guide counterfactual describes, with shape (lead_count, sample_count).

    Args:
        model: The pack's series classifier.
        case: The explained case.
        counterfactual: A Native Guide counterfactual from that case's explanation.
    """
    signal_format = cast(SeriesClassifier, model).network.signal_format
    return apply_counterfactual(signal_format, case.recordings[0].samples, counterfactual)


def draw_figure(context: FigureContext) -> bytes:
    """Return the figure of a recording, as an encoded image.

    A recording without a sample rate is plotted without ECG paper. A patient's figure shows only the recording.

    Args:
        context: Supplies the series classifier, the recording, the explanation and the labels.
    """
    recording = context.case.recordings[0]
    legend_handles = [Line2D([], [], color=TEXT_COLOR, label=context.messages.format("ecg.recorded"))]
    changed_values, is_rhythm_changed = None, False
    if counterfactual := _select_counterfactual(context.explanation):
        changed_values = changed_signal(context.model, context.case, counterfactual)
        is_rhythm_changed = NativeGuideDetails.from_evidence(counterfactual).rhythm
        hypothesis_phrases = context.phrases.hypotheses.get(counterfactual.hypothesis)
        name = (hypothesis_phrases and hypothesis_phrases.name) or counterfactual.hypothesis
        label = context.messages.format("ecg.without" if counterfactual.removes else "ecg.with", name=name)
        legend_handles.append(Line2D([], [], color=BLUE, label=label))
    paper = EcgPaper(_build_sheet(context, changed_values, is_rhythm_changed)) if recording.rate else None

    def populate_figure(figure: Figure) -> None:
        if paper:
            paper.draw_sheet(figure)
        else:
            _draw_series(figure, recording, changed_values)
        figure.legend(handles=legend_handles, loc="upper left", ncols=2)

    size_inches = paper.size_inches if paper else (8, 1.2 + 2 * len(recording.channels))
    return render_figure(populate_figure, size_inches, context.format)


def _select_counterfactual(explanation: Explanation) -> Counterfactual | None:
    """Return the first accepted counterfactual, or None for a patient and under a doubt about the whole case.

    The explainer yields the target's counterfactual first, and then the leading label's.
    """
    if explanation.wording.audience == "patient" or any(
        isinstance(item, Doubt) and item.hypothesis is None and not item.withdrawn for item in explanation.evidence
    ):
        return None
    accepted_ids = {
        evidence_id
        for argument in explanation.graph.arguments
        if argument.label == "in"
        for evidence_id in argument.evidence
    }
    counterfactuals = (
        item
        for item in explanation.evidence
        if isinstance(item, Counterfactual) and "change" in item.details and item.id in accepted_ids
    )
    return next((item for item in counterfactuals if item.hypothesis not in explanation.set_aside), None)


def _build_sheet(context: FigureContext, changed_values: Floats | None, is_rhythm_changed: bool) -> EcgSheet:
    """Return the recording at its file's resolution, with the change and the measurements that are reported."""
    recording = context.case.recordings[0]
    native_recording = recording.native or recording
    sheet = EcgSheet(_resample_recording(native_recording), GRID_RATE, recording.channels)
    if changed_values is not None:
        # Moved beats come from the model's signal alone. Any other change is added to the file's signal.
        samples = changed_values if is_rhythm_changed else changed_values - recording.samples
        change = _resample_recording(recording.replace_samples(samples))
        change = change.take(np.arange(sheet.values.shape[1]), axis=1, mode="clip")
        sheet = replace(
            sheet,
            changed_values=change if is_rhythm_changed else sheet.values + change,
            is_rhythm_changed=is_rhythm_changed,
        )
    reported_values = {} if context.explanation.wording.audience == "patient" else context.explanation.measurements
    values = {name: value for name in _HEADER_MEASUREMENTS if (value := (reported_values or {}).get(name)) is not None}
    labels = {name: context.messages.format(f"ecg.{name}", value=round(value)) for name, value in values.items()}
    return replace(
        sheet,
        marks=_build_marks(native_recording, values, labels) if values else (),
        header="      ".join(labels.values()),
        beat_caption=context.messages.format("ecg.marked_beat"),
    )


def _resample_recording(recording: Recording) -> Floats:
    return np.asarray(resample_to_grid(recording.samples, cast(float, recording.rate)) + recording.samples[:, :1])


def _build_marks(recording: Recording, values: dict[str, float], labels: dict[str, str]) -> list[IntervalMark]:
    """Return the intervals of one ordinary beat. One whose reported value a caller has replaced is left out."""
    measurements = measure_ecg(recording.samples, cast(float, recording.rate), recording.channels)
    if not (boundaries := measurements.boundaries):
        return []
    # Prefer the first beat that lies whole within the recording, between two other ordinary beats.
    beats = measurements.beats
    ordinary_flags = [False, *(beat.is_dominant and not beat.is_premature for beat in beats), False]
    _, beat = max(
        enumerate(beats),
        key=lambda entry: (entry[1].is_dominant, entry[1].time_s > 0.6, sum(ordinary_flags[entry[0] : entry[0] + 3])),
    )
    intervals = {
        "pr_ms": (boundaries.p_onset_s, boundaries.qrs_onset_s),
        "qrs_ms": (boundaries.qrs_onset_s, boundaries.qrs_offset_s),
        "qt_ms": (boundaries.qrs_onset_s, boundaries.t_offset_s),
    }
    return [
        IntervalMark(labels[name], beat.time_s + start_s, beat.time_s + end_s)
        for name, (start_s, end_s) in intervals.items()
        if name in values
        and start_s is not None
        and end_s is not None
        and abs(1000 * (end_s - start_s) - values[name]) < 1
    ]


def _draw_series(figure: Figure, recording: Recording, changed_values: Floats | None) -> None:
    time_percentages = np.linspace(0, 100, recording.samples.shape[1])
    panels = figure.subplots(len(recording.channels), squeeze=False, sharex=True)[:, 0]
    for row, axes in enumerate(panels):
        overlay = None if changed_values is None else changed_values[row]
        plot_signal(axes, time_percentages, recording.samples[row], overlay, 1e-5)
        axes.xaxis.set_major_formatter("{x:.0f}%")
        axes.set_ylabel(recording.channels[row] if len(panels) > 1 else "")
