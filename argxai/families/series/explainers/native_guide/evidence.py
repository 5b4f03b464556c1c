"""Convert Native Guide counterfactuals to evidence, with validity and plausibility checks."""

from collections.abc import Iterator
from typing import Any

from argxai.explainers.base import ExplainerContext
from argxai.explainers.constraints import get_goal_conditions
from argxai.families.series.explainers.native_guide.description import build_details, build_regions, describe_effects
from argxai.families.series.explainers.native_guide.goal import NativeGuideOptions, SeriesGoal
from argxai.families.series.explainers.native_guide.plausibility import check_plausibility
from argxai.families.series.explainers.native_guide.result import SeriesCounterfactual
from argxai.families.series.explainers.native_guide.search import find_counterfactual
from argxai.families.series.labels import get_standard_labels, select_explained_hypotheses
from argxai.families.series.model import SeriesClassifier
from argxai.families.series.rhythm.editor import get_rhythm_editor
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check, Counterfactual, Evidence, NoCounterfactual


def collect_evidence(context: ExplainerContext, **options: Any) -> Iterator[Evidence]:
    """Yield a counterfactual, or its absence, for the target or top rival, or for the labels to explain.

    Args:
        context: The pack specification, model, case and prediction to explain.
        **options: Fields of `NativeGuideOptions`.
    """
    parsed_options = NativeGuideOptions(**options)
    analysis = context.get_analysis(SeriesClassifier)
    editor = get_rhythm_editor(context) if analysis.trace.beats else None
    hypotheses = _select_searched_hypotheses(context)[: parsed_options.max_labels]
    for hypothesis in hypotheses:
        goal = create_goal(context, hypothesis, parsed_options)
        if counterfactual := find_counterfactual(analysis, goal, parsed_options, editor):
            yield _build_evidence(context, goal, counterfactual)
        else:
            yield NoCounterfactual(hypothesis=hypothesis, proved=False)


def create_goal(context: ExplainerContext, hypothesis: str, options: NativeGuideOptions) -> SeriesGoal:
    """Return the goal of reversing a label or choosing a class: past its own limit, if the pack sets one.

    Args:
        context: The pack specification, model, case and prediction to explain.
        hypothesis: The hypothesis id.
        options: Supplies `confidence`, which can only make the goal stricter than the hypothesis's own limit.
    """
    spec, confidence = context.spec, options.confidence
    is_multilabel = spec.mode == "multilabel"
    removes_label = is_multilabel and context.is_predicted(hypothesis)
    cutoff, _ = get_goal_conditions(spec, hypothesis, removes_label)
    if cutoff and spec.hypothesis_ids[cutoff.hypothesis_index] in spec.cutoffs:
        limit = cutoff.probability if cutoff.is_lower_bound else 1 - cutoff.probability
        confidence = limit if confidence == 0.5 else max(limit, confidence)
    standard_label = get_standard_labels(spec).get(hypothesis)
    return SeriesGoal(spec.hypothesis_ids.index(hypothesis), is_multilabel, removes_label, confidence, standard_label)


def _select_searched_hypotheses(context: ExplainerContext) -> list[str]:
    """Return the hypotheses to search, in order. An accepted label stands for its parent, unless that is the target."""
    if context.spec.mode != "multilabel":
        return [context.target if context.target and context.target != context.top else context.rivals[0]]
    labels = select_explained_hypotheses(context)
    covered_parents = {context.spec.implied_labels.get(label) for label in labels if context.is_predicted(label)}
    return [label for label in labels if label == context.target or label not in covered_parents]


def _build_evidence(
    context: ExplainerContext, goal: SeriesGoal, counterfactual: SeriesCounterfactual
) -> Counterfactual:
    analysis, hypothesis = context.get_analysis(SeriesClassifier), context.spec.hypothesis_ids[goal.label_index]
    probability = round_for_output(counterfactual.probabilities[goal.label_index])
    effects = (
        describe_effects(analysis, counterfactual, get_rhythm_editor(context).measurements, goal)
        if analysis.trace.beats
        else []
    )
    return Counterfactual(
        hypothesis=hypothesis,
        instead_of=hypothesis if goal.is_multilabel else context.top,
        changes=build_regions(analysis, counterfactual),
        probability=probability,
        removes=goal.removes_label,
        checks={"validity": Check(True, probability), "plausibility": check_plausibility(analysis, counterfactual)},
        details=build_details(analysis, counterfactual, effects).to_dict(),
    )


EXPLAINER = Explainer(
    collect_evidence,
    requires=SeriesClassifier,
    options_type=NativeGuideOptions,
    evidence_kinds=("counterfactual",),
    rebuild_case="argxai.families.series.oracles:rebuild_counterfactual",
)
