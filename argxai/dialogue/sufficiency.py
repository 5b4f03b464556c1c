"""The `sufficient` move: a subset of findings that gives the verdict, and single changes that overturn it."""

import numpy as np
from numpy.typing import NDArray

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.ids import MODEL_ARGUMENT_ID, format_summary_id
from argxai.argumentation.issues import Position
from argxai.dialogue.challenges import ChallengeEvaluator
from argxai.dialogue.outcome_moves import build_outcome_sufficiency
from argxai.dialogue.responses import build_response_fields
from argxai.explainers.sufficiency import SufficientSubset, find_decisive_changes, find_sufficient_subset
from argxai.models.base import Floats
from argxai.models.outcome import OutcomeModel
from argxai.options import ExplainOptions
from argxai.packs.loading import PackComponents
from argxai.pipeline import build_case_graph
from argxai.protocols import DialogueMove
from argxai.schema.case import Case
from argxai.schema.dialogue import Hinge, NoParameters, SufficiencyResponse
from argxai.schema.evidence import Attribution
from argxai.schema.standards import compute_undefeated_mask


def build_sufficiency_response(
    components: PackComponents, case: Case, options: ExplainOptions, request: NoParameters
) -> SufficiencyResponse:
    """Return a sufficient subset of the findings, and the hinges. `findings` is None if there is no such subset.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
        options: The challenges so far, and the style, language and audience of the text.
        request: Unused, as the move has no parameters.

    Raises:
        OptionError: If the model does not take findings.
    """
    evaluation = ChallengeEvaluator(components, case, options).evaluate()
    if isinstance(components.model, OutcomeModel):
        return build_outcome_sufficiency(components, components.model, evaluation, options)
    model, render_context = (
        components.get_row_model(),
        components.verbalizer.create_render_context(evaluation, options),
    )
    winner = evaluation.issue_verdicts[0].winner
    subset = None
    if winner:
        hypothesis_index = components.spec.hypothesis_ids.index(winner.hypothesis)

        def meets_standard(probabilities: Floats) -> NDArray[np.bool_]:
            undefeated_mask = compute_undefeated_mask(components.spec, probabilities)
            alternatives = (
                undefeated_mask[:, hypothesis_index]
                if components.spec.mode == "multilabel"
                else undefeated_mask[:, :, 0]
            )
            return np.asarray(
                undefeated_mask[:, hypothesis_index, int(not winner.holds)] & (alternatives.sum(axis=1) == 1)
            )

        findings = dict(evaluation.findings)
        # A finding that is no reason, such as the age, is included only if the verdict needs it.
        for excluded_ids in dict.fromkeys([components.spec.uncitable_finding_ids, frozenset[str]()]):
            candidates = {name: value for name, value in findings.items() if name not in excluded_ids}
            subset = find_sufficient_subset(components.spec, model, candidates, winner.hypothesis, meets_standard)
            if subset := subset and _extend_until_accepted(components, evaluation, winner, subset, excluded_ids):
                break
    if not winner or not subset:
        response_fields = build_response_fields(
            components, render_context, render_context.render_template("dialogue/insufficient"), MODEL_ARGUMENT_ID
        )
        return SufficiencyResponse(findings=None, minimal=False, hinges=[], **response_fields)

    hinge_changes = [
        Hinge(finding=change.finding, value=change.value)
        for change in find_decisive_changes(components.spec, model, findings, meets_standard)
        if change.finding in findings and change.finding not in components.spec.uncitable_finding_ids
    ]
    missing_views = [
        render_context.lexicon.build_missing_view(attribution.finding)
        for attribution in _list_attributions(evaluation, winner)
        if attribution.missing
        and attribution.citable
        and attribution.finding
        and (attribution.weight > 0) == winner.holds
    ]
    text = render_context.render_template(
        "dialogue/sufficient",
        findings=render_context.lexicon.get_finding_views(subset.findings) + missing_views,
        hypothesis=render_context.hypotheses[winner.hypothesis],
        holds=winner.holds,
        probability=subset.probability,
        minimal=subset.minimal and not missing_views,
        hinges=render_context.lexicon.get_finding_views(
            {hinge.finding: findings[hinge.finding] for hinge in hinge_changes}
        ),
    )
    response_fields = build_response_fields(components, render_context, text, format_summary_id(winner))
    return SufficiencyResponse(
        findings=subset.findings, minimal=subset.minimal, hinges=hinge_changes, **response_fields
    )


def _list_attributions(evaluation: CaseEvaluation, winner: Position) -> list[Attribution]:
    """Return the model's own attributions for the hypothesis of `winner`, without contrasts."""
    return [
        item
        for item in evaluation.case_graph.evidence
        if isinstance(item, Attribution) and item.hypothesis == winner.hypothesis and not (item.against or item.origin)
    ]


def _extend_until_accepted(
    components: PackComponents,
    evaluation: CaseEvaluation,
    winner: Position,
    subset: SufficientSubset,
    excluded_ids: frozenset[str],
) -> SufficientSubset | None:
    """Return `subset` extended by weight until doubts and rules also accept `winner`, or None if they never do."""
    full_case, direction = evaluation.case_graph.case, 1 if winner.holds else -1
    weights = {item.finding: direction * item.weight for item in _list_attributions(evaluation, winner)}
    remaining_findings = sorted(
        full_case.findings.keys() - subset.findings.keys() - excluded_ids,
        key=lambda name: (-weights.get(name, 0), name),
    )
    for added_count in range(len(remaining_findings) + 1):
        finding_ids = {*subset.findings, *remaining_findings[:added_count]}
        findings = {name: value for name, value in full_case.findings.items() if name in finding_ids}
        measurements = {name: value for name, value in full_case.measurements.items() if name in finding_ids}
        subset_evaluation = CaseEvaluation(build_case_graph(components, Case(findings, measurements), ExplainOptions()))
        if any(issue_verdict.winner == winner for issue_verdict in subset_evaluation.issue_verdicts):
            return SufficientSubset(
                findings,
                subset_evaluation.case_graph.prediction.probability(winner.hypothesis),
                subset.minimal and not added_count,
            )
    return None


MOVE = DialogueMove(
    name="sufficient",
    summary="A few findings that would give the verdict on their own, and those on which it hinges.",
    request_type=NoParameters,
    response_type=SufficiencyResponse,
    respond=build_sufficiency_response,
    examples={"A faint": {}},
)
