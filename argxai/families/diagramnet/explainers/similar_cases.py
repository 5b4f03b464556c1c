"""Reference murmurs of the top hypothesis that are similar to the case in timing and shape."""

from collections.abc import Iterator

from pydantic import NonNegativeInt

from argxai.explainers.base import ExplainerContext
from argxai.families.diagramnet.details import (
    SimilarMurmurDetails,
)
from argxai.families.diagramnet.explainers.abduction import get_diagnosable_analysis
from argxai.families.diagramnet.model import AbductiveModel
from argxai.families.diagramnet.references import compute_phase_curve
from argxai.families.diagramnet.shapes import GRID
from argxai.protocols import Explainer
from argxai.schema.evidence import Check, Evidence, SimilarCase

_MAX_SIMILAR_DISTANCE = 0.35


def collect_evidence(context: ExplainerContext, count: NonNegativeInt = 2) -> Iterator[Evidence]:
    """Yield the nearest reference murmurs of the top hypothesis in the same cardiac phase.

    Args:
        context: The pack specification, model, case and prediction to explain.
        count: The maximum number of similar cases.
    """
    analysis = get_diagnosable_analysis(context)
    murmur = analysis.evaluation.observation.murmur if analysis else None
    if murmur is None:
        return
    start, end = murmur.extent
    curve = compute_phase_curve(start + GRID * (end - start), murmur.contour)
    references = [
        candidate for candidate in context.needs(AbductiveModel).references if candidate.phase == murmur.phase
    ]
    ranked_references = sorted(
        ((candidate.compute_distance(curve), candidate) for candidate in references),
        key=lambda pair: (pair[0], pair[1].name),
    )
    nearest_rival = next((pair for pair in ranked_references if pair[1].hypothesis != context.top), None)
    for distance, reference in [pair for pair in ranked_references if pair[1].hypothesis == context.top][:count]:
        closer_hypothesis = nearest_rival[1].hypothesis if nearest_rival and nearest_rival[0] < distance else None
        yield SimilarCase(
            hypothesis=context.top,
            reference=reference.name,
            distance=distance,
            checks={
                "difference": Check(distance <= _MAX_SIMILAR_DISTANCE, distance),
                "closer": Check(closer_hypothesis is None, closer_hypothesis),
            },
            details=SimilarMurmurDetails(
                closer=closer_hypothesis,
                own=bool(context.spec.model.options.get("references")),
                phase=reference.phase,
                positions=reference.positions,
                heights=reference.heights,
                patients=reference.patients if reference.patients > 1 else None,
            ).to_dict(),
        )


EXPLAINER = Explainer(
    collect_evidence,
    requires=AbductiveModel,
    evidence_kinds=("similar_case",),
    compute_reference_distances="argxai.families.diagramnet.oracles:compute_reference_distances",
)
