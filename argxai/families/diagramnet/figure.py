"""Plot murmur diagrams by clinical convention: S1 and S2 as bars, the murmur in red, and one panel per hypothesis."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from argxai.families.diagramnet.classes import DIASTOLE, S1, S2, SYSTOLE
from argxai.families.diagramnet.details import (
    ControlDetails,
    MurmurCounterfactualDetails,
    ShapeFitDetails,
)
from argxai.families.diagramnet.model import AbductiveModel, get_case_samples
from argxai.families.diagramnet.observation import DetectedMurmur, HeartSoundObservation
from argxai.families.diagramnet.shapes import GRID, Doubles, Phase
from argxai.families.diagramnet.waveform_figure import draw_phonocardiogram, draw_saliency, select_time_window
from argxai.figures.style import (
    BLUE,
    DARK_RED,
    MUTED_COLOR,
    RED,
    TEXT_COLOR,
    TRACE_COLOR,
    DeterministicLayout,
    render_figure,
)
from argxai.modalities.audio.envelope import FRAME_RATE_HZ
from argxai.protocols import FigureContext
from argxai.schema.evidence import Background, Counterfactual, Fit
from argxai.schema.explanation import Explanation
from argxai.schema.messages import Messages
from argxai.schema.phrases import Phrases

_PHASE_COLORS = {"systole": RED, "diastole": DARK_RED}
_PANEL_COLUMNS = 3


@dataclass(frozen=True)
class _MurmurCaptions:
    explanation: Explanation
    phrases: Phrases
    messages: Messages

    def get_caption(self, key: str) -> str:
        """Return a localized caption, or `key` if the pack defines none.

        Args:
            key: The phrase key, without its `figure_` prefix.
        """
        return self.phrases.words.get(f"figure_{key}", key)

    def get_hypothesis_name(self, hypothesis: str) -> str:
        """Return a hypothesis's localized name, capitalized.

        Args:
            hypothesis: Its id, which is also the fallback name.
        """
        hypothesis_phrases = self.phrases.hypotheses.get(hypothesis)
        name = (hypothesis_phrases and hypothesis_phrases.name) or hypothesis
        return name[:1].upper() + name[1:]

    def format_percent(self, fraction: float) -> str:
        """Return a localized integer percentage, with "<1" and ">99" at the extremes.

        Args:
            fraction: A value in [0, 1].
        """
        percentage = round(fraction * 100)
        number_text = "<1" if percentage < 1 else ">99" if percentage > 99 else str(percentage)
        return self.messages.format("percent", n=number_text)

    def format_estimate(self, hypothesis: str) -> str:
        """Return a hypothesis's name and probability. One that is set aside is marked as undecided instead.

        Args:
            hypothesis: Its id.
        """
        if hypothesis in self.explanation.set_aside:
            return f"{self.get_hypothesis_name(hypothesis)} ({self.messages.format('map.undecided')})"
        return (
            f"{self.get_hypothesis_name(hypothesis)} "
            f"({self.format_percent(self.explanation.prediction.probability(hypothesis))})"
        )


def _fill_symmetric(axes: Axes, times: Doubles, heights: Doubles, **style: Any) -> None:
    """Fill between -heights and +heights. `times` and `heights` have shape (point_count,)."""
    axes.fill_between(times, -heights.clip(0), heights.clip(0), **style)


def _draw_beats(
    axes: Axes, observation: HeartSoundObservation, time_window: tuple[float, float], curve: Doubles | None
) -> None:
    for cycle_segment in observation.cycle:
        centre = sum(cycle_segment.span_seconds) / 2
        if cycle_segment.value in (S1, S2) and time_window[0] <= centre <= time_window[1]:
            axes.bar(centre, 2.1, 0.012, -1.05, color=TEXT_COLOR, zorder=3)
            axes.text(centre, 1.1, "S1" if cycle_segment.value == S1 else "S2", ha="center", va="bottom")
    murmur = observation.murmur
    for segment in murmur.segments if murmur else ():
        start, end = segment.span_seconds
        if murmur and end > time_window[0] and start < time_window[1]:
            color = _PHASE_COLORS[murmur.phase]
            if curve is None:  # The murmur is detected, but no shape is accepted.
                axes.axvspan(start, end, color=color, alpha=0.15, linewidth=0)
            else:
                _fill_symmetric(
                    axes, start + GRID * (end - start), curve, color=color, alpha=0.55, linewidth=0, zorder=2
                )


def _compute_median_beat(observation: HeartSoundObservation) -> dict[int, tuple[float, float]]:
    """Return the start and duration, in seconds, of each state in a beat with median durations."""
    beat, start = {}, 0.0
    for state in (S1, SYSTOLE, S2, DIASTOLE):
        frame_counts = [segment.frame_count for segment in observation.cycle[1:-1] if segment.value == state]
        beat[state] = start, float(np.median(frame_counts or [FRAME_RATE_HZ // 10])) / FRAME_RATE_HZ
        start += beat[state][1]
    return beat


def _draw_fit(
    axes: Axes,
    captions: _MurmurCaptions,
    observation: HeartSoundObservation,
    murmur: DetectedMurmur,
    fit: Fit,
    in_phase: bool,
) -> None:
    beat = _compute_median_beat(observation)

    def to_seconds(phase: Phase, fractions: Doubles) -> Doubles:
        start, duration = beat[SYSTOLE if phase == "systole" else DIASTOLE]
        return start + fractions * duration

    murmur_times = to_seconds(murmur.phase, murmur.extent[0] + GRID * (murmur.extent[1] - murmur.extent[0]))
    fit_details = ShapeFitDetails.from_evidence(fit)
    curve = np.array(fit_details.curve)
    _fill_symmetric(
        axes,
        murmur_times,
        curve,
        color=_PHASE_COLORS[murmur.phase],
        alpha=0.75,
        linewidth=0,
        label=captions.get_caption("fitted"),
    )
    _fill_symmetric(
        axes, murmur_times, murmur.contour, facecolor="none", edgecolor=TRACE_COLOR, label=captions.get_caption("heard")
    )
    for evidence_item in captions.explanation.evidence:
        if isinstance(evidence_item, Counterfactual) and evidence_item.hypothesis == fit.hypothesis:
            for phase, target_curve in MurmurCounterfactualDetails.from_evidence(evidence_item).wanted.items():
                style = {
                    "facecolor": "none",
                    "edgecolor": BLUE,
                    "linestyle": "--",
                    "label": captions.get_caption("needed"),
                }
                _fill_symmetric(axes, to_seconds(phase, GRID), np.array(target_curve), **style)
    period = sum(beat[DIASTOLE])
    for name, centre in (
        ("S1", beat[S1][1] / 2),
        ("S2", beat[S2][0] + beat[S2][1] / 2),
        ("S1", period + beat[S1][1] / 2),
    ):
        axes.axvline(centre, 0.05, 0.95, color=TEXT_COLOR, linewidth=3)
        axes.text(centre, 0.03, name, ha="center", va="top", transform=axes.get_xaxis_transform())
    axes.axhline(0, color=MUTED_COLOR, linewidth=0.5)
    caption_key = "best" if fit_details.lowest_in_phase else "simplest"
    notes = [f"{captions.get_caption('misfit')} {captions.format_percent(fit.error)}"]
    notes += (
        [captions.get_caption(caption_key)]
        if fit.best
        else []
        if in_phase or fit.error >= 1
        else [captions.get_caption("phase")]
    )
    font_weight = "bold" if fit.hypothesis == captions.explanation.verdict.hypothesis else "normal"
    axes.set_title(
        f"{captions.format_estimate(fit.hypothesis)}\n{', '.join(notes)}", fontweight=font_weight, fontsize=8.5
    )
    axes.margins(y=0.12)
    axes.set_axis_off()


def draw_figure(context: FigureContext) -> bytes:
    """Return the murmur diagram or, if the explanation contains one, a control model's saliency, as an encoded image.

    Args:
        context: Supplies the abductive model, the recording, the fits, the verdict and the labels.
    """
    abductive_model, case, explanation = cast(AbductiveModel, context.model), context.case, context.explanation
    captions = _MurmurCaptions(explanation, context.phrases, context.messages)
    analysis, samples = abductive_model.analyze_case(case), get_case_samples(case)
    observation = analysis.evaluation.observation
    murmur = observation.murmur
    time_window = select_time_window(len(observation.amplitude), murmur.segments[0].start if murmur else 0)
    control = next(
        (
            evidence_item
            for evidence_item in explanation.evidence
            if isinstance(evidence_item, Background) and evidence_item.topic == "control"
        ),
        None,
    )
    fits = {
        evidence_item.hypothesis: evidence_item
        for evidence_item in explanation.evidence
        if isinstance(evidence_item, Fit) and evidence_item.region
    }
    ranked_fits = [fits[estimate.id] for estimate in explanation.prediction.hypotheses if estimate.id in fits]
    row_count = 0 if control or not ranked_fits else len(ranked_fits) // _PANEL_COLUMNS + 1

    def populate_figure(figure: Figure) -> None:
        figure.set_layout_engine(DeterministicLayout())
        grid = figure.add_gridspec(1 + row_count, _PANEL_COLUMNS, height_ratios=[1.3] + [1] * row_count)
        main_axes = figure.add_subplot(grid[0, :])
        main_axes.set_xlabel(captions.get_caption("time"))
        if control:
            control_details = ControlDetails.from_evidence(control)
            view, hypothesis_name = control_details.view, captions.get_hypothesis_name(control.hypothesis)
            estimate_text = f"{hypothesis_name} ({captions.format_percent(control_details.probability)})"
            main_axes.set_title(f"{captions.get_caption('control')}: {estimate_text}", fontweight="bold")
            if view != "spectrogram":
                draw_phonocardiogram(main_axes, samples, observation.level, time_window)
            if view != "base":
                draw_saliency(
                    main_axes,
                    samples,
                    abductive_model.run_control_model("spectrogram", case),
                    time_window,
                    view,
                    captions.get_caption("frequency"),
                )
            return
        accepted_hypothesis = explanation.verdict.hypothesis
        main_axes.set_title(
            captions.format_estimate(accepted_hypothesis) if accepted_hypothesis else captions.get_caption("undecided"),
            fontweight="bold",
        )
        draw_phonocardiogram(main_axes, samples, observation.level, time_window)
        if not analysis.unreadable_code:
            curve = (
                np.array(ShapeFitDetails.from_evidence(fits[accepted_hypothesis]).curve)
                if accepted_hypothesis in fits
                else None
            )
            _draw_beats(main_axes, observation, time_window, curve)
        if murmur and ranked_fits:
            legend: dict[str, Artist] = {}
            axes = None
            for index, fit in enumerate(ranked_fits):
                axes = figure.add_subplot(grid[1 + index // _PANEL_COLUMNS, index % _PANEL_COLUMNS], sharey=axes)
                _draw_fit(axes, captions, observation, murmur, fit, analysis.evaluation.is_in_phase(fit.hypothesis))
                handles, names = axes.get_legend_handles_labels()
                legend |= dict(zip(names, handles, strict=True))
            legend_axes = figure.add_subplot(grid[-1, -1])
            legend_axes.legend(legend.values(), legend.keys(), loc="center left", fontsize=8)
            legend_axes.set_axis_off()

    return render_figure(populate_figure, (10, 2.9 + 1.9 * row_count), context.format)
