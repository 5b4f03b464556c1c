"""The `what_if` and `challenge` moves: their effect on the verdict and the argument labels."""

from pydantic import Field

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.ids import MODEL_ARGUMENT_ID, is_summary_id
from argxai.argumentation.issues import Position
from argxai.argumentation.withholding import find_invalid_hypotheses
from argxai.dialogue.challenges import ChallengeEvaluator
from argxai.dialogue.links import resolve_linked_language, route_finding
from argxai.dialogue.responses import prepend_to_explanation
from argxai.options import ExplainOptions
from argxai.packs.loading import PackComponents
from argxai.pipeline import build_explanation
from argxai.protocols import DialogueMove
from argxai.schema.base import Schema
from argxai.schema.case import Case
from argxai.schema.dialogue import LabelChange, NoParameters, RevisionResponse, Standing
from argxai.schema.errors import OptionError
from argxai.schema.explanation import Sentence
from argxai.schema.links import LINK_SEPARATOR
from argxai.schema.request import RawFindings
from argxai.verbalization.linked import explain_links
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.views import FindingView


class WhatIfParameters(Schema):
    """The parameters of the `what-if` move."""

    changes: RawFindings = Field(description="Findings as they might be. Null makes a finding unknown.")


def build_what_if_response(
    components: PackComponents, case: Case, options: ExplainOptions, request: WhatIfParameters
) -> RevisionResponse:
    """Return the difference between the evaluations of the original and the changed case.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
        options: The challenges so far, and the style, language and audience of the text.
        request: Supplies the changed findings.

    Raises:
        OptionError: If `changes` is empty.
    """
    evaluator, changes = ChallengeEvaluator(components, case, options), request.changes
    if not changes:
        raise OptionError(
            "changes must not be empty.", field="changes", cure='Pass a mapping such as {"finding": "value"}.'
        )
    revised_evaluation = evaluator.apply_changes(changes).evaluate()
    render_context = components.verbalizer.create_render_context(revised_evaluation, options)
    findings = list(dict.fromkeys(_get_changed_view(components, case, render_context, str(name)) for name in changes))
    premise = Sentence(
        text=render_context.render_template("dialogue/what_if", findings=findings), arguments=[MODEL_ARGUMENT_ID]
    )
    return _build_revision(components, evaluator.evaluate(), revised_evaluation, options, premise)


def _get_changed_view(components: PackComponents, case: Case, render_context: RenderContext, name: str) -> FindingView:
    """Return the view of a changed finding, in the words of the pack that it belongs to."""
    evaluation, lexicon = render_context.evaluation, render_context.lexicon
    if route := route_finding(components, case, name):
        components, name = components.get_linked(route.link), route.name
        evaluation = evaluation.case_graph.links[route.link].evaluation
        lexicon = components.verbalizer.get_renderer(resolve_linked_language(components, lexicon.lang)).lexicon
    finding_id = components.reader.resolve_finding(name).id
    return lexicon.get_finding_view(finding_id, evaluation.findings.get(finding_id))


def build_challenge_response(
    components: PackComponents, case: Case, options: ExplainOptions, request: NoParameters
) -> RevisionResponse:
    """Return the difference between the evaluations without and with the challenges.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
        options: The challenges so far, and the style, language and audience of the text.
        request: Unused, as the challenges are part of `options`.
    """
    evaluator = ChallengeEvaluator(components, case, options)
    return _build_revision(components, evaluator.evaluate_unchallenged(), evaluator.evaluate(), options, None)


def _build_revision(
    components: PackComponents,
    original_evaluation: CaseEvaluation,
    revised_evaluation: CaseEvaluation,
    options: ExplainOptions,
    premise: Sentence | None,
) -> RevisionResponse:
    render_context, original_context = (
        components.verbalizer.create_render_context(revised_evaluation, options),
        components.verbalizer.create_render_context(original_evaluation, options),
    )
    revised_explanation, original_verbalization = (
        build_explanation(components, revised_evaluation, options),
        components.verbalizer.add_safety_sentences(original_context, []),
    )
    linked_arguments = {
        argument.id: argument
        for _, explanation in explain_links(original_context).values()
        for argument in explanation.graph.arguments
    }
    original_labels = original_evaluation.labels.arguments | {key: item.label for key, item in linked_arguments.items()}
    revised_ids = {argument.id for argument in revised_explanation.graph.arguments}
    changes = [
        LabelChange(
            argument=argument.id, text=argument.text, before=original_labels.get(argument.id), after=argument.label
        )
        for argument in revised_explanation.graph.arguments
        if original_labels.get(argument.id) != argument.label
    ]
    changes += [
        LabelChange(
            argument=argument_id,
            text=linked_arguments[argument_id].text
            if argument_id in linked_arguments
            else components.verbalizer.render_argument(original_context, argument_id),
            before=label,
            after=None,
        )
        for argument_id, label in original_labels.items()
        if argument_id not in revised_ids
    ]
    verdict_changed = _get_winners_by_label(original_evaluation) != _get_winners_by_label(revised_evaluation)
    defeated_targets = [
        change
        for change in changes
        if change.after == "out" and change.argument in revised_evaluation.case_graph.contested_argument_ids
    ]
    objection_texts = [
        revised_evaluation.graph_builder.statements[
            revised_evaluation.graph_builder.arguments[argument_id].conclusion
        ].audience_text
        for argument_id in revised_evaluation.case_graph.challenges
    ]
    reported_alert_ids = revised_evaluation.alert_severities.keys() | {
        raised_alert.alert.id for raised_alert in revised_evaluation.case_graph.lifted_alerts
    }
    risk = render_context.risks.get(render_context.top_hypothesis.id) or original_context.risks.get(
        original_context.top_hypothesis.id
    )
    reported_hypothesis = render_context.hypotheses[risk.hypothesis.id] if risk else render_context.top_hypothesis
    original_subtype, revised_subtype = original_evaluation.subtype_verdict, revised_evaluation.subtype_verdict
    former_hypothesis = reported_hypothesis if risk else original_context.top_hypothesis
    if original_subtype and revised_subtype and original_subtype.winner != revised_subtype.winner:
        reported_hypothesis = render_context.hypotheses[revised_subtype.issue.positions[0].hypothesis]
        former_hypothesis = original_context.hypotheses[original_subtype.issue.positions[0].hypothesis]
    # The change is not quantified if the text withholds the probability before or after it.
    is_quantified = _states_probability(render_context, reported_hypothesis.id) and _states_probability(
        original_context, reported_hypothesis.id
    )
    original_alert_ids = original_evaluation.alert_severities.keys()
    effect_text = render_context.render_template(
        "dialogue/revision",
        top=reported_hypothesis,
        risk=risk,
        before=original_context.hypotheses[reported_hypothesis.id] if is_quantified else reported_hypothesis,
        former_top=former_hypothesis,
        verdict_changed=verdict_changed,
        fallen=[change.text for change in defeated_targets if not is_summary_id(change.argument)],
        undecided=revised_explanation.verdict.status == "undecided",
        objections=[
            render_context.select_text(audience_text)
            for audience_text in objection_texts
            if audience_text and not audience_text.pattern
        ],
        alert_stays=any(
            rule.id in revised_evaluation.case_graph.contested_argument_ids
            for raised_alert in revised_evaluation.alerts
            for rule in raised_alert.arguments
        ),
        raised=not revised_evaluation.alert_severities.keys() <= original_alert_ids,
        lifted=[alert.text for alert in original_verbalization.alerts if alert.id not in reported_alert_ids],
    )
    argument_ids = [
        *revised_evaluation.case_graph.challenges,
        *(change.argument for change in defeated_targets),
        MODEL_ARGUMENT_ID,
    ]
    return RevisionResponse(
        before=Standing(
            prediction=original_verbalization.prediction,
            verdict=original_verbalization.verdicts[0],
            alerts=original_verbalization.alerts,
        ),
        verdict_changed=verdict_changed,
        arguments=changes,
        withdrawn=_list_withdrawn_findings(revised_evaluation),
        **prepend_to_explanation(
            revised_explanation,
            Sentence(text=effect_text, arguments=argument_ids),
            premise,
            {sentence.text for sentence in original_verbalization.sentences},
        ),
    )


def _states_probability(render_context: RenderContext, hypothesis_id: str) -> bool:
    invalid_ids = find_invalid_hypotheses(render_context.lexicon.spec, render_context.evaluation.case_graph.evidence)
    return hypothesis_id not in invalid_ids | render_context.omitted_hypotheses


def _list_withdrawn_findings(evaluation: CaseEvaluation) -> list[str]:
    linked_ids = [
        name + LINK_SEPARATOR + finding_id
        for name, link in evaluation.case_graph.links.items()
        for finding_id in _list_withdrawn_findings(link.evaluation)
    ]
    return [*linked_ids, *dict.fromkeys(withdrawal.finding for withdrawal in evaluation.case_graph.withdrawals)]


def _get_winners_by_label(evaluation: CaseEvaluation) -> dict[str | None, Position | None]:
    verdicts = filter(None, (*evaluation.issue_verdicts, evaluation.subtype_verdict))
    return {verdict.issue.parent or verdict.issue.label: verdict.winner for verdict in verdicts}


WHAT_IF_MOVE = DialogueMove(
    name="what-if",
    summary="What changed findings would change in the verdict and the arguments.",
    request_type=WhatIfParameters,
    response_type=RevisionResponse,
    respond=build_what_if_response,
    positional_field="changes",
    examples={"With closed eyes": {"changes": {"eyes_closed": "present"}}},
)
CHALLENGE_MOVE = DialogueMove(
    name="challenge",
    summary="Doubt a finding, raise a critical question or object, and see what still stands.",
    request_type=NoParameters,
    response_type=RevisionResponse,
    respond=build_challenge_response,
    required_options=("challenges",),
    examples={
        "Doubt a finding": {"challenges": [{"finding": "upright_only"}]},
        "A counter-argument": {"challenges": [{"hypothesis": "syncope", "text": "The tilt test was normal."}]},
    },
)
