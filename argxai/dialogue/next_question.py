"""The `next` move: rank the unknown findings, and decide when to stop asking."""

from math import inf

from pydantic import Field

from argxai.argumentation.ids import MODEL_ARGUMENT_ID
from argxai.dialogue.challenges import ChallengeEvaluator
from argxai.dialogue.outcome_moves import build_outcome_questions
from argxai.dialogue.responses import build_response_fields
from argxai.dialogue.screening import build_screening_questions, render_advice
from argxai.explainers.information_gain import RankedQuestion, compute_answer_posteriors, rank_questions
from argxai.explainers.threshold_crossing import compute_crossing_probabilities
from argxai.models.base import encode_rows
from argxai.options import ExplainOptions
from argxai.packs.loading import PackComponents
from argxai.protocols import DialogueMove
from argxai.schema.base import Schema
from argxai.schema.case import Case
from argxai.schema.dialogue import NextQuestionsResponse, Question
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.views import RiskView


class NextParameters(Schema):
    """The parameters of the `next` move."""

    limit: int | None = Field(default=None, ge=1, description="The maximum number of questions.")


def build_next_response(
    components: PackComponents, case: Case, options: ExplainOptions, request: NextParameters
) -> NextQuestionsResponse:
    """Return questions on unknown findings: red flags, those that could cross a threshold, then by information.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        case: The validated case.
        options: The challenges so far, and the style, language and audience of the text.
        request: Supplies the maximum number of questions.

    Raises:
        OptionError: If the model does not take findings.
    """
    evaluation = ChallengeEvaluator(components, case, options).evaluate()
    if evaluation.case_graph.prediction.outcome:
        return build_outcome_questions(components, evaluation, options, request.limit)
    model, render_context = (
        components.get_row_model(),
        components.verbalizer.create_render_context(evaluation, options),
    )
    row = encode_rows(model.columns, [evaluation.findings])[0]
    answer_posteriors = class_posteriors = compute_answer_posteriors(components.spec, model, row)
    if components.subtype_models:  # an answer's information is then about the subtypes too
        class_posteriors = compute_answer_posteriors(*components.subtype_models.classes, row)
    gains = {gain.finding: gain for gain in rank_questions(class_posteriors)}
    bits_by_finding = {finding: gain.bits for finding, gain in gains.items()}
    pending_rules_by_finding: dict[str, list[str]] = {}
    for rule in evaluation.graph_builder.pending_rules:
        for finding in rule.findings:
            pending_rules_by_finding.setdefault(finding, []).append(rule.rule)
    red_flags = evaluation.pending_alert_findings
    crossing_probabilities: dict[str, float] = {}
    for hypothesis in components.spec.cutoffs:
        for finding, probability in compute_crossing_probabilities(answer_posteriors, hypothesis).items():
            crossing_probabilities[finding] = max(probability, crossing_probabilities.get(finding, 0))
    decisive_findings = {
        finding for unknowns in evaluation.case_graph.decisive_unknowns.values() for finding in unknowns.findings
    }
    ranked_findings = sorted(
        red_flags.keys() | bits_by_finding.keys(),
        key=lambda finding_id: (
            red_flags.get(finding_id, inf),
            -crossing_probabilities.get(finding_id, 0),
            -bits_by_finding.get(finding_id, 0),
            finding_id,
        ),
    )
    questions = [
        Question(
            finding=finding_id,
            text=to_sentence(render_context.lexicon.get_finding_view(finding_id).ask),
            reason=_render_reason(render_context, gains.get(finding_id), finding_id in red_flags),
            information=bits_by_finding.get(finding_id, 0),
            red_flag=finding_id in red_flags,
            rules=sorted(pending_rules_by_finding.get(finding_id, ())),
            crossing_probability=crossing_probabilities.get(finding_id),
        )
        for finding_id in ranked_findings[: request.limit]
    ]
    min_information = components.spec.thresholds.min_information
    if components.spec.cutoffs and render_context.risks.keys() == set(components.spec.hypothesis_ids):
        min_information = inf  # thresholds decide every verdict, so only an answer that could cross one matters
    informative_findings = decisive_findings | {
        finding for finding, bits in bits_by_finding.items() if bits >= min_information
    }
    should_stop = not red_flags and not informative_findings
    informative_questions = [
        question for question in questions if not question.red_flag and question.finding in informative_findings
    ]
    screening = build_screening_questions(render_context, informative_findings)[: request.limit]
    red_flag_questions = [question for question in questions if question.red_flag]
    advice = render_advice(render_context, screening, red_flag_questions, informative_questions, should_stop)
    return NextQuestionsResponse(
        questions=questions,
        screening=screening,
        stop=should_stop,
        **build_response_fields(components, render_context, advice, MODEL_ARGUMENT_ID),
    )


def _render_reason(render_context: RenderContext, gain: RankedQuestion | None, is_red_flag: bool) -> str:
    """Return the reason for a question: a red flag, or the answer that moves a risk or raises a hypothesis most."""
    if is_red_flag or gain is None:
        return render_context.render_template("dialogue/reason", red_flag=True)
    if render_context.omitted_hypotheses or gain.finding in render_context.lexicon.spec.uncitable_finding_ids:
        return render_context.render_template("dialogue/neutral_reason")
    if risk := _select_affected_risk(render_context, gain.finding):
        select_extreme = min if risk.side == "above" else max
        answer = select_extreme(gain.answers, key=lambda answer: answer.probabilities[risk.hypothesis.id])
        after = answer.probabilities[risk.hypothesis.id]
        threshold = render_context.lexicon.spec.cutoffs[risk.hypothesis.id].accept_at
        return render_context.render_template(
            "dialogue/reason",
            red_flag=False,
            finding=render_context.lexicon.get_finding_view(answer.finding, answer.value),
            hypothesis=risk.hypothesis,
            after=after,
            crosses=(after >= threshold) != (risk.side == "above"),
        )
    increases = (
        (posterior - render_context.hypotheses[hypothesis_id].probability, hypothesis_id, posterior, answer)
        for answer in gain.answers
        for hypothesis_id, posterior in answer.probabilities.items()
    )
    _, hypothesis_id, posterior, answer = max(increases, key=lambda increase: increase[:2])
    finding = render_context.lexicon.get_finding_view(answer.finding, answer.value)
    return render_context.render_template(
        "dialogue/reason",
        red_flag=False,
        finding=finding,
        hypothesis=render_context.hypotheses[hypothesis_id],
        after=posterior,
        crosses=False,
    )


def _select_affected_risk(render_context: RenderContext, finding: str) -> RiskView | None:
    """Return the risk whose threshold `finding` could cross, or else that of the leader if it has a threshold."""
    decisive_unknowns = render_context.evaluation.case_graph.decisive_unknowns
    hypothesis_id = next(
        (name for name, unknowns in decisive_unknowns.items() if finding in unknowns.findings),
        render_context.top_hypothesis.id,
    )
    risk = render_context.risks.get(hypothesis_id)
    return risk if risk and risk.side else None


MOVE = DialogueMove(
    name="next",
    summary="What to ask next, and whether to stop.",
    request_type=NextParameters,
    response_type=NextQuestionsResponse,
    respond=build_next_response,
    examples={"Three questions": {"limit": 3}},
)
