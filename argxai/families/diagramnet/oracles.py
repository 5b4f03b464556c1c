"""Rebuild the recordings that murmur evidence describes, and search references exhaustively, for `argxai.testing`."""

from copy import replace

from argxai.explainers.base import ExplainerContext
from argxai.families.diagramnet.explainers.counterfactual import apply_edits, plan_edits
from argxai.families.diagramnet.model import AbductiveModel, get_case_samples
from argxai.families.diagramnet.references import compute_phase_curve
from argxai.families.diagramnet.shapes import GRID
from argxai.schema.case import Case
from argxai.schema.evidence import Counterfactual


def rebuild_counterfactual(context: ExplainerContext, counterfactual: Counterfactual) -> Case:
    """Return the case with the murmur of the counterfactual's hypothesis, at its stated strength.

    Args:
        context: The pack specification, model, case and prediction to explain.
        counterfactual: Evidence of the `murmur_counterfactual` explainer.
    """
    evaluation = context.get_analysis(AbductiveModel).evaluation
    shape, strength = evaluation.shapes[counterfactual.hypothesis], str(counterfactual.details["strength"])
    edits = plan_edits(evaluation.observation, shape, strength)
    samples = apply_edits(get_case_samples(context.case), evaluation.observation, edits)
    return replace(context.case, recordings=(replace(context.case.recordings[0], samples=samples[None]),))


def compute_reference_distances(context: ExplainerContext, hypothesis: str) -> dict[str, float]:
    """Return the distance to every reference murmur of a hypothesis in the same cardiac phase, by name.

    Args:
        context: The pack specification, model, case and prediction to explain.
        hypothesis: The hypothesis id.
    """
    analysis = context.get_analysis(AbductiveModel)
    if analysis.unreadable_code or (murmur := analysis.evaluation.observation.murmur) is None:
        return {}
    start, end = murmur.extent
    curve = compute_phase_curve(start + GRID * (end - start), murmur.contour)
    return {
        reference.name: reference.compute_distance(curve)
        for reference in context.needs(AbductiveModel).references
        if reference.hypothesis == hypothesis and reference.phase == murmur.phase
    }
