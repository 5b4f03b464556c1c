"""Build the regions and the details that describe a Native Guide counterfactual."""

import numpy as np

from argxai.families.series.details import MeasuredEffect, NativeGuideDetails
from argxai.families.series.explainers.native_guide.criteria import CRITERIA_BY_LABEL, LabelCriteria
from argxai.families.series.explainers.native_guide.effects import (
    MIN_FLUTTER_AMPLITUDE_MV,
    describe_waveform_effects,
    iter_rhythm_effects,
    measure_flutter_amplitude,
)
from argxai.families.series.explainers.native_guide.goal import SeriesGoal
from argxai.families.series.explainers.native_guide.result import SeriesCounterfactual
from argxai.families.series.explainers.regions import (
    build_changed_regions,
    build_rhythm_regions,
    describe_changed_segments,
)
from argxai.families.series.model import SeriesAnalysis
from argxai.modalities.series.measurements import EcgMeasurements
from argxai.schema.evidence import Region

MIN_WAVE_CHANGE_MV = 0.02  # a wave with a smaller change counts as unchanged


def build_regions(analysis: SeriesAnalysis, counterfactual: SeriesCounterfactual) -> list[Region]:
    """Return a region for each lead and time span that a counterfactual changes.

    Args:
        analysis: The series classifier's analysis of the case.
        counterfactual: The result of `find_counterfactual`.
    """
    signal_format, recording_name = analysis.network.signal_format, analysis.recording.name
    if counterfactual.rhythm_edit:
        return build_rhythm_regions(signal_format, counterfactual.signal - analysis.trace.values, recording_name)
    return build_changed_regions(counterfactual.trace, signal_format, counterfactual.change, recording_name)


def build_details(
    analysis: SeriesAnalysis, counterfactual: SeriesCounterfactual, effects: list[MeasuredEffect]
) -> NativeGuideDetails:
    """Return the details of a counterfactual, from which `apply_counterfactual` rebuilds the changed signal.

    Args:
        analysis: The series classifier's analysis of the case.
        counterfactual: The result of `find_counterfactual`.
        effects: The result of `describe_effects`, or an empty list for a series that is no ECG.
    """
    signal_format, axes = analysis.network.signal_format, counterfactual.axes
    is_rhythm_change, guide_index = counterfactual.rhythm_edit is not None, counterfactual.guide_index
    change = counterfactual.signal - analysis.trace.values if is_rhythm_change else counterfactual.change
    swapped_mask = counterfactual.change.any(1)
    named_leads = {
        lead for names, row in zip(axes.names, axes.rows, strict=True) if swapped_mask[row] for lead in names
    }
    return NativeGuideDetails(
        parts=describe_changed_segments(counterfactual.trace, signal_format, axes, counterfactual.change),
        every_beat=counterfactual.trace.beats is not None and not is_rhythm_change,
        limb_leads_follow=not named_leads.issuperset(np.compress(swapped_mask, signal_format.leads)),
        guide=None if guide_index is None else str(analysis.guides.names[guide_index]),
        patients=None if guide_index is None else int(analysis.guides.patients[guide_index]),
        rhythm=is_rhythm_change,
        effects=tuple(effects),
        change={
            lead: row.astype(float).round(6).tolist()
            for lead, row in zip(signal_format.leads, change, strict=True)
            if row.any()
        },
    )


def describe_effects(
    analysis: SeriesAnalysis, counterfactual: SeriesCounterfactual, before: EcgMeasurements, goal: SeriesGoal
) -> list[MeasuredEffect]:
    """Return the effects of a change to an ECG that its measurements confirm, the most relevant first.

    Args:
        analysis: The series classifier's analysis of the case.
        counterfactual: The result of `find_counterfactual`.
        before: The measurements of the recorded ECG at the network's sampling rate.
        goal: The label that the change reverses, and in which direction.
    """
    after, edit, signal_format = counterfactual.measurements, counterfactual.rhythm_edit, analysis.network.signal_format
    if not (after and signal_format.rate and counterfactual.trace.beats):
        return []
    changed_leads = {
        wave: set(
            np.compress(np.abs(counterfactual.change[:, segment]).max(1) >= MIN_WAVE_CHANGE_MV, signal_format.leads)
        )
        for wave, segment in counterfactual.trace.segments.items()
    }
    effects: list[MeasuredEffect] = []
    if edit:
        has_flutter_waves = measure_flutter_amplitude(counterfactual.signal, signal_format.rate) >= max(
            MIN_FLUTTER_AMPLITUDE_MV, 1.5 * measure_flutter_amplitude(analysis.trace.values, signal_format.rate)
        )
        effects += iter_rhythm_effects(before, after, edit, has_flutter_waves)
        if edit.replaces_repolarization:
            changed_leads |= {wave: set(signal_format.leads) for wave in ("ST", "T")}
    rhythm_codes = {effect.code for effect in effects}
    criteria = CRITERIA_BY_LABEL.get(goal.standard_label or "", LabelCriteria())
    preferred_codes = criteria.removal_effects if goal.removes_label else criteria.addition_effects
    waveform_effects = describe_waveform_effects(before, after, changed_leads, preferred_codes)
    effects += [effect for effect in waveform_effects if effect.code not in rhythm_codes]
    if edit:
        effects.sort(key=lambda effect: effect.code not in preferred_codes)
    return [_withhold_unreported_value(effect, analysis) for effect in effects]


def _withhold_unreported_value(effect: MeasuredEffect, analysis: SeriesAnalysis) -> MeasuredEffect:
    """Return `effect` without its `before` if the explanation reports another value, measured at the file's rate."""
    name = {"rate": "heart_rate", "pr": "pr_ms", "qrs": "qrs_ms", "axis": "qrs_axis"}.get(effect.code.partition("_")[0])
    if name is None or ((value := getattr(analysis.measurements, name)) is not None and round(value) == effect.before):
        return effect
    return effect.model_copy(update={"before": None})
