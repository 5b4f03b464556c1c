"""The `next` and `sufficient` moves for a model without probabilities."""

from collections.abc import Collection

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.ids import MODEL_ARGUMENT_ID, format_summary_id
from argxai.dialogue.responses import build_response_fields
from argxai.dialogue.screening import build_screening_questions, render_advice
from argxai.models.outcome import OutcomeModel
from argxai.options import ExplainOptions
from argxai.packs.loading import PackComponents
from argxai.schema.case import Case
from argxai.schema.dialogue import Hinge, NextQuestionsResponse, Question, SufficiencyResponse
from argxai.schema.evidence import OpenQuestion
from argxai.verbalization.locales import to_sentence


def build_outcome_questions(
    components: PackComponents, evaluation: CaseEvaluation, options: ExplainOptions, limit: int | None
) -> NextQuestionsResponse:
    """Return the red-flag questions, then the unknown findings that can change the band, the largest effect first.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        evaluation: The case under its challenges.
        options: The style, language and audience of the text.
        limit: The maximum number of questions, or None for all.
    """
    render_context = components.verbalizer.create_render_context(evaluation, options)
    get_finding_view, red_flags = render_context.lexicon.get_finding_view, evaluation.pending_alert_findings
    spans = {
        item.unknown: item.details.get("span", 0)
        for item in evaluation.case_graph.evidence
        if isinstance(item, OpenQuestion) and not item.withdrawn
    }
    finding_ids = list(dict.fromkeys([*sorted(red_flags, key=red_flags.__getitem__), *spans]))
    questions = [
        Question(
            finding=name,
            text=to_sentence(get_finding_view(name).ask),
            reason=render_context.render_template(
                "dialogue/reason", red_flag=name in red_flags, span=spans.get(name, 0)
            ),
            information=0,
            red_flag=name in red_flags,
            rules=sorted(rule.rule for rule in evaluation.graph_builder.pending_rules if name in rule.findings),
        )
        for name in finding_ids[:limit]
    ]
    band_questions = [question for question in questions if not question.red_flag]
    screening = build_screening_questions(render_context, spans)[:limit]
    red_flag_questions = [question for question in questions if question.red_flag]
    advice = render_advice(render_context, screening, red_flag_questions, band_questions, not finding_ids)
    response_fields = build_response_fields(components, render_context, advice, MODEL_ARGUMENT_ID)
    return NextQuestionsResponse(questions=questions, screening=screening, stop=not finding_ids, **response_fields)


def build_outcome_sufficiency(
    components: PackComponents, model: OutcomeModel, evaluation: CaseEvaluation, options: ExplainOptions
) -> SufficiencyResponse:
    """Return findings that fix the band and of which none is redundant, and those without which it is open.

    Args:
        components: The loaded pack's spec, model, rules and verbalizer.
        model: The pack's model.
        evaluation: The case under its challenges.
        options: The style, language and audience of the text.
    """
    render_context = components.verbalizer.create_render_context(evaluation, options)
    case, winner = evaluation.case_graph.case, evaluation.issue_verdicts[0].winner

    def is_band_fixed(finding_ids: Collection[str]) -> bool:
        reduced_case = Case(
            {name: value for name, value in case.findings.items() if name in finding_ids},
            {name: value for name, value in case.measurements.items() if name in finding_ids},
        )
        return winner is not None and model.compute_outcome(reduced_case).list_possible_bands() == [winner.hypothesis]

    if winner is None or not is_band_fixed(case.findings):
        text = render_context.render_template("dialogue/insufficient")
        response_fields = build_response_fields(components, render_context, text, MODEL_ARGUMENT_ID)
        return SufficiencyResponse(findings=None, minimal=False, hinges=[], **response_fields)
    hinges = {name: value for name, value in case.findings.items() if not is_band_fixed(case.findings.keys() - {name})}
    subset = dict(case.findings)
    for name in reversed(case.findings):
        if is_band_fixed(subset.keys() - {name}):
            del subset[name]
    text = render_context.render_template(
        "dialogue/sufficient",
        findings=render_context.lexicon.get_finding_views(subset),
        hypothesis=render_context.hypotheses[winner.hypothesis],
        hinges=render_context.lexicon.get_finding_views(hinges),
    )
    return SufficiencyResponse(
        findings=subset,
        minimal=subset == hinges,
        hinges=[Hinge(finding=name, value=None) for name in hinges],
        **build_response_fields(components, render_context, text, format_summary_id(winner)),
    )
