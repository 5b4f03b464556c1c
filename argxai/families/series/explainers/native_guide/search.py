"""The Native Guide search, which combines edits of an ECG's rhythm with swaps of a guide's waveform."""

from dataclasses import replace
from itertools import islice

import numpy as np

from argxai.families.series.explainers.native_guide.criteria import WIDE_QRS_LABELS
from argxai.families.series.explainers.native_guide.goal import NativeGuideOptions, SeriesGoal
from argxai.families.series.explainers.native_guide.result import SeriesCounterfactual
from argxai.families.series.explainers.native_guide.waveform_search import (
    MAX_CRITERIA_GUIDES,
    iter_complex_swaps,
    iter_guide_indices,
    swap_waveform,
)
from argxai.families.series.model import SeriesAnalysis
from argxai.families.series.rhythm.candidates import iter_candidate_edits, iter_sinus_edits
from argxai.families.series.rhythm.editor import RhythmEditor
from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.families.series.trace import SignalTrace
from argxai.modalities.series.label_tables import RHYTHM_LABELS
from argxai.modalities.series.leads import compute_lead_axes
from argxai.modalities.series.measurements.measure import WIDE_QRS_MS


def find_counterfactual(
    analysis: SeriesAnalysis, goal: SeriesGoal, options: NativeGuideOptions, editor: RhythmEditor | None = None
) -> SeriesCounterfactual | None:
    """Return a change that reaches `goal`, or None if the search finds none.

    The search edits the rhythm if the label concerns it, then swaps part of the waveform, and then combines the two.

    Args:
        analysis: The series classifier's analysis of the case.
        goal: The prediction that a counterfactual must produce.
        options: The search options.
        editor: The editor of an ECG's rhythm. Without it, only the waveform is changed.
    """
    if not (editor and options.synchronise):
        return swap_waveform(analysis, goal, options)
    if options.select_waves and (counterfactual := _swap_wide_complex(analysis, goal, editor)):
        return counterfactual
    if not options.rhythm:
        return swap_waveform(analysis, goal, options)
    edits = iter_candidate_edits(editor, goal.standard_label, goal.removes_label) if goal.standard_label else iter(())
    best_edit, best_margin = None, -np.inf
    for edit in edits:
        margin = goal.compute_margin(editor.apply_edit(edit).output.probabilities)
        if margin > 0 and (counterfactual := _complete_edit(analysis, goal, options, editor, edit)):
            return counterfactual
        if best_margin < margin <= 0:
            best_edit, best_margin = edit, margin
    if goal.standard_label not in RHYTHM_LABELS and (counterfactual := swap_waveform(analysis, goal, options)):
        return counterfactual
    # Ectopic beats, atrial waves and noise survive a swap of the median beat, and can keep the model from turning.
    fallback_edits = [best_edit] if best_edit else islice(iter_sinus_edits(editor), 1, 2)
    return next(filter(None, (_complete_edit(analysis, goal, options, editor, edit) for edit in fallback_edits)), None)


def _swap_wide_complex(analysis: SeriesAnalysis, goal: SeriesGoal, editor: RhythmEditor) -> SeriesCounterfactual | None:
    """Return the replacement of a wide complex by a normal one or the reverse, if the label calls for one."""
    is_wide = (editor.measurements.qrs_ms or 0) >= WIDE_QRS_MS
    if goal.standard_label not in WIDE_QRS_LABELS and not (
        goal.standard_label == "CD" and goal.removes_label and is_wide
    ):
        return None
    guide_indices = (
        editor.find_sinus_guides(MAX_CRITERIA_GUIDES)
        if goal.removes_label
        else iter_guide_indices(analysis, goal, MAX_CRITERIA_GUIDES)
    )
    first_swap = None
    for swap in iter_complex_swaps(analysis, goal, guide_indices):  # prefer one that crosses the textbook limit too
        if swap.measurements and ((swap.measurements.qrs_ms or 0) < WIDE_QRS_MS) == goal.removes_label:
            return swap
        first_swap = first_swap or swap
    return first_swap


def _complete_edit(
    analysis: SeriesAnalysis, goal: SeriesGoal, options: NativeGuideOptions, editor: RhythmEditor, edit: RhythmEdit
) -> SeriesCounterfactual | None:
    """Return the counterfactual of a rhythm edit, with a swap of the waveform if the edit does not reach `goal`."""
    values, output = editor.apply_edit(edit)
    signal_format = analysis.network.signal_format
    if not (trace := SignalTrace.from_signal(values, signal_format.rate)):
        return None
    if goal.compute_margin(output.probabilities) > 0:
        no_change, axes = np.zeros_like(trace.waveform), compute_lead_axes(signal_format.leads)
        return SeriesCounterfactual(
            trace, no_change, signal_format.leads, axes, output.probabilities, edit.guide_index, edit
        )
    edited_analysis = replace(analysis, trace=trace, network_output=output, output_cache={})
    counterfactual = swap_waveform(edited_analysis, goal, options)
    return counterfactual and replace(counterfactual, rhythm_edit=edit)
