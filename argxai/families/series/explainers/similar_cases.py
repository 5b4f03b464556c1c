"""The reference record or learned prototype of a hypothesis that is nearest to a signal."""

from collections.abc import Iterator

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.series.details import (
    SimilarSeriesDetails,
)
from argxai.families.series.explainers.regions import build_segment_region, describe_segment
from argxai.families.series.labels import get_standard_labels, select_explained_hypotheses
from argxai.families.series.model import SeriesClassifier
from argxai.modalities.series.label_tables import RHYTHM_LABELS
from argxai.modalities.series.leads import compute_lead_axes
from argxai.protocols import Explainer
from argxai.schema.evidence import Check, Evidence, SimilarCase


def collect_evidence(context: ExplainerContext) -> Iterator[Evidence]:
    """Yield the nearest reference of each hypothesis to explain, with the region in which it differs most.

    A rhythm label has none, because a reference is a single beat.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    analysis = context.get_analysis(SeriesClassifier)
    trace, signal_format = analysis.trace, analysis.network.signal_format
    axes = compute_lead_axes(signal_format.leads)
    regions = [
        (axis_indices, segment) for axis_indices in axes.group_by_territory() for segment in trace.segments.values()
    ]
    standard_labels = get_standard_labels(context.spec)
    for hypothesis in select_explained_hypotheses(context):
        if standard_labels.get(hypothesis) in RHYTHM_LABELS:
            continue
        label_signs = analysis.guides.sides[:, context.spec.hypothesis_ids.index(hypothesis)]
        neighbours = (
            neighbour for neighbour in analysis.neighbour_search.iter_nearest(label_signs == 1) if neighbour[1] > 0
        )  # not the case itself
        if (nearest_neighbour := next(neighbours, None)) is None:
            continue
        reference_index, distance = nearest_neighbour
        _, unlike_distance = next(analysis.neighbour_search.iter_nearest(label_signs == -1), (None, None))
        difference = trace.waveform - analysis.guides.waveforms[reference_index]
        axis_differences = np.abs(difference[axes.rows])
        axis_indices, segment = max(regions, key=lambda region: axis_differences[region].max())
        description = describe_segment(trace, signal_format, axes, axis_indices, difference, segment)
        yield SimilarCase(
            hypothesis=hypothesis,
            reference=str(analysis.guides.names[reference_index]),
            distance=distance,
            region=build_segment_region(trace, signal_format, description, segment, context.case.recordings[0].name),
            checks={"closer": Check(unlike_distance is None or distance <= unlike_distance, unlike_distance)},
            details=SimilarSeriesDetails(
                patients=int(analysis.guides.patients[reference_index]), difference=description
            ).to_dict(),
        )


EXPLAINER = Explainer(
    collect_evidence,
    requires=SeriesClassifier,
    evidence_kinds=("similar_case",),
    compute_reference_distances="argxai.families.series.oracles:compute_reference_distances",
)
