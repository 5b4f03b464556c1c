"""Occlusion attributions for a signal: each segment is replaced by the references' median and the model is rerun."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from argxai.explainers.base import ExplainerContext
from argxai.families.series.explainers.regions import build_segment_region, describe_segment
from argxai.families.series.explainers.rhythm_occlusion import iter_rhythm_occlusions
from argxai.families.series.labels import get_standard_labels, select_explained_hypotheses
from argxai.families.series.model import SeriesAnalysis, SeriesClassifier
from argxai.families.series.rhythm.editor import get_rhythm_editor
from argxai.modalities.series.label_tables import RHYTHM_LABELS
from argxai.modalities.series.leads import compute_lead_axes
from argxai.models.base import Floats
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.details import EvidenceDetails
from argxai.schema.evidence import Attribution, Check, Evidence, Region

MAX_SUPPORTING_REGIONS, MAX_OPPOSING_REGIONS = 3, 2


class _Occlusion(NamedTuple):
    details: EvidenceDetails
    region: Region
    probabilities: Floats  # of the occluded signal, shape (hypothesis_count,)


def collect_evidence(context: ExplainerContext) -> Iterator[Evidence]:
    """Yield the regions with the largest occlusion weights for and against each hypothesis to explain.

    A rhythm label is attributed to features of the rhythm, and never to a segment of the median beat.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    analysis, standard_labels = context.get_analysis(SeriesClassifier), get_standard_labels(context.spec)
    get_segment_occlusions = cache(lambda: list(_iter_segment_occlusions(analysis)))
    for hypothesis in select_explained_hypotheses(context):
        if (label := standard_labels.get(hypothesis)) in RHYTHM_LABELS:
            editor = get_rhythm_editor(context)
            occlusions = [
                _Occlusion(details, region, editor.apply_edit(edit).output.probabilities)
                for details, region, edit in iter_rhythm_occlusions(analysis, editor, label)
            ]
        else:
            occlusions = get_segment_occlusions()
        yield from _iter_attributions(context, hypothesis, occlusions)


def _iter_segment_occlusions(analysis: SeriesAnalysis) -> Iterator[_Occlusion]:
    """Yield the occlusion of each segment of the waveform in each group of leads."""
    trace, signal_format = analysis.trace, analysis.network.signal_format
    axes, deviation = compute_lead_axes(signal_format.leads), trace.waveform - analysis.plausibility_references.typical
    for axis_indices in axes.group_by_territory():
        for segment in trace.segments.values():
            change = np.zeros_like(deviation)
            change[:, segment] = -axes.mixing[:, axis_indices] @ deviation[axes.rows][axis_indices, segment]
            details = describe_segment(trace, signal_format, axes, axis_indices, deviation, segment)
            yield _Occlusion(
                details,
                build_segment_region(trace, signal_format, details, segment, analysis.recording.name),
                analysis.network.classify_signal(trace.apply_perturbation(change)).probabilities,
            )


def _iter_attributions(
    context: ExplainerContext, hypothesis: str, occlusions: Sequence[_Occlusion]
) -> Iterator[Attribution]:
    """Yield the strongest occlusions for a hypothesis and then the strongest against it, weighted in log odds."""
    hypothesis_index, min_weight = context.spec.hypothesis_ids.index(hypothesis), context.spec.thresholds.min_weight
    log_odds = logit(context.get_analysis(SeriesClassifier).network_output.probabilities[hypothesis_index])
    shifts = log_odds - logit([occlusion.probabilities[hypothesis_index] for occlusion in occlusions])
    weighted_occlusions = sorted(
        zip(map(round_for_output, np.clip(shifts, -20, 20)), occlusions, strict=True), key=lambda pair: -abs(pair[0])
    )
    supporting = [pair for pair in weighted_occlusions if pair[0] >= min_weight and pair[0] > 0]
    opposing = [pair for pair in weighted_occlusions if pair[0] <= -min_weight]
    for weight, occlusion in supporting[:MAX_SUPPORTING_REGIONS] + opposing[:MAX_OPPOSING_REGIONS]:
        yield Attribution(
            hypothesis=hypothesis,
            region=occlusion.region,
            weight=weight,
            method="occlusion",
            checks={"strength": Check(True, weight)},
            details=occlusion.details.to_dict(),
        )


EXPLAINER = Explainer(
    collect_evidence,
    requires=SeriesClassifier,
    evidence_kinds=("attribution",),
    rebuild_case="argxai.families.series.oracles:rebuild_occlusion",
)
