"""Rebuild the signals that series evidence describes, and search references exhaustively, for `argxai.testing`."""

from copy import replace
from itertools import product

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.series.details import NativeGuideDetails
from argxai.families.series.explainers.regions import build_segment_region, describe_segment
from argxai.families.series.explainers.rhythm_occlusion import iter_rhythm_occlusions
from argxai.families.series.labels import get_standard_labels
from argxai.families.series.model import SeriesClassifier
from argxai.families.series.rhythm.editor import RhythmEditor
from argxai.families.series.trace import SignalTrace
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.label_tables import RHYTHM_LABELS
from argxai.modalities.series.leads import compute_lead_axes
from argxai.modalities.series.signal_format import SeriesFormat
from argxai.schema.case import Case
from argxai.schema.evidence import Attribution, Counterfactual


def _replace_samples(case: Case, samples: Floats) -> Case:
    return replace(case, recordings=(case.recordings[0].replace_samples(samples),))


def apply_counterfactual(signal_format: SeriesFormat, samples: Floats, counterfactual: Counterfactual) -> Floats:
    """Return the (lead_count, sample_count) signal that a Native Guide counterfactual describes.

    Args:
        signal_format: The lead names and sample rate of the network's input.
        samples: The explained signal, shape (lead_count, sample_count).
        counterfactual: Evidence of the `native_guide` explainer, new or loaded from JSON.
    """
    details = NativeGuideDetails.from_evidence(counterfactual)
    beat_trace = SignalTrace.from_signal(samples, signal_format.rate) if details.every_beat else None
    trace = beat_trace or SignalTrace(samples)
    change = np.zeros_like(trace.waveform)
    for lead, lead_change in details.change.items():
        change[signal_format.leads.index(lead)] = lead_change
    return trace.apply_perturbation(change)


def rebuild_counterfactual(context: ExplainerContext, counterfactual: Counterfactual) -> Case:
    """Return the case with the change that a Native Guide counterfactual publishes in its details.

    Args:
        context: The pack specification, model, case and prediction to explain.
        counterfactual: Evidence of the `native_guide` explainer.
    """
    signal_format, samples = context.needs(SeriesClassifier).network.signal_format, context.case.recordings[0].samples
    return _replace_samples(context.case, apply_counterfactual(signal_format, samples, counterfactual))


def rebuild_occlusion(context: ExplainerContext, attribution: Attribution) -> Case | None:
    """Return the case with an attribution's region occluded, or None for an unknown region.

    Args:
        context: The pack specification, model, case and prediction to explain.
        attribution: Evidence of the `series_occlusion` explainer.
    """
    analysis = context.get_analysis(SeriesClassifier)
    if (label := get_standard_labels(context.spec).get(attribution.hypothesis)) in RHYTHM_LABELS:
        editor = RhythmEditor(analysis, context.spec)
        edits = [
            edit for _, region, edit in iter_rhythm_occlusions(analysis, editor, label) if region == attribution.region
        ]
        return _replace_samples(context.case, editor.apply_edit(edits[0]).values) if edits else None
    trace, signal_format = analysis.trace, analysis.network.signal_format
    axes = compute_lead_axes(signal_format.leads)
    deviation = trace.waveform - analysis.plausibility_references.typical
    for axis_indices, segment in product(axes.group_by_territory(), trace.segments.values()):
        description = describe_segment(trace, signal_format, axes, axis_indices, deviation, segment)
        region = build_segment_region(trace, signal_format, description, segment, context.case.recordings[0].name)
        if region == attribution.region:
            change = np.zeros_like(deviation)
            change[:, segment] = -axes.mixing[:, axis_indices] @ deviation[axes.rows][axis_indices, segment]
            return _replace_samples(context.case, trace.apply_perturbation(change))
    return None


def compute_reference_distances(context: ExplainerContext, hypothesis: str) -> dict[str, float]:
    """Return the DTW distance to every reference of a hypothesis, by name. Copies of the case are omitted.

    Args:
        context: The pack specification, model, case and prediction to explain.
        hypothesis: The hypothesis id.
    """
    analysis = context.get_analysis(SeriesClassifier)
    label_mask = analysis.guides.sides[:, context.spec.hypothesis_ids.index(hypothesis)] == 1
    neighbours = analysis.neighbour_search.iter_nearest(label_mask)
    return {str(analysis.guides.names[index]): distance for index, distance in neighbours if distance > 0}
