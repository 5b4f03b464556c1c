"""Convert the labelled graph to the public `Graph`, with text for every statement and argument."""

from argxai.argumentation.graph_builder import DraftArgument, DraftStatement
from argxai.argumentation.schemes import SchemeRegistry
from argxai.schema.evidence import Doubt
from argxai.schema.graph import Graph
from argxai.schema.messages import fill_placeholders
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.safety_sentences import SafetySentenceBuilder


def verbalize_graph(
    render_context: RenderContext, schemes: SchemeRegistry, safety_builder: SafetySentenceBuilder
) -> Graph:
    """Return the public graph, with labels, texts and the status of each critical question.

    Args:
        render_context: The evaluation with its language and audience.
        schemes: The argument schemes, which supply names and critical questions.
        safety_builder: Renders the text of doubts.
    """
    graph_builder, labels, localize = (
        render_context.evaluation.graph_builder,
        render_context.evaluation.labels,
        render_context.lexicon.localize_text,
    )
    statements = [
        {
            "id": statement.id,
            "form": statement.form,
            "text": _render_statement(render_context, statement),
            "label": labels.statements[statement.id],
            "hypothesis": statement.hypothesis,
            "finding": statement.finding,
            "value": statement.value,
        }
        for statement in graph_builder.statements.values()
    ]
    arguments = []
    for argument in graph_builder.arguments.values():
        scheme = schemes.by_id[argument.scheme]
        questions = []
        for question in scheme.critical_questions:
            check = argument.checks.get(question.id)
            if check or not question.optional:
                status = "open" if check is None else "answered" if check.passed else "raised"
                text = localize(question.text)
                questions.append({"id": question.id, "text": text, "status": status, "value": check and check.value})
        arguments.append(
            {
                "id": argument.id,
                "scheme": argument.scheme,
                "text": render_argument_text(render_context, argument, schemes, safety_builder),
                "premises": argument.premises,
                "conclusion": argument.conclusion,
                "label": labels.arguments[argument.id],
                "source": argument.source,
                "evidence": [argument.evidence.id] if argument.evidence else [],
                "rule": argument.rule,
                "author": argument.author,
                "critical_questions": questions,
            }
        )
    attacks = [
        {"source": source, "target": target, "kind": kind} for (source, target), kind in graph_builder.attacks.items()
    ]
    return Graph.model_validate({"statements": statements, "arguments": arguments, "attacks": attacks})


def _render_statement(render_context: RenderContext, statement: DraftStatement) -> str:
    if statement.audience_text:
        return to_sentence(render_context.select_text(statement.audience_text))
    pattern = render_context.lexicon.locale.statements[statement.form]
    if statement.finding:
        finding = render_context.lexicon.get_finding_view(statement.finding, statement.value)
        return to_sentence(fill_placeholders(pattern, clause=finding.clause, name=finding.name))
    hypothesis = (
        render_context.hypotheses[statement.hypothesis] if statement.hypothesis else render_context.top_hypothesis
    )
    risk = render_context.risks.get(hypothesis.id)
    if risk and risk.threshold and statement.form in ("diagnosis", "no_diagnosis", "estimate", "estimate_against"):
        is_above = (hypothesis.id == risk.hypothesis.id) == (statement.form in ("diagnosis", "estimate"))
        form = ("estimate_" if statement.form.startswith("estimate") else "risk_") + ("above" if is_above else "below")
        return to_sentence(
            fill_placeholders(
                render_context.lexicon.locale.statements[form],
                object=risk.hypothesis.object,
                percent=risk.hypothesis.percent,
                threshold=risk.threshold if is_above else risk.lower_cutoff or risk.threshold,
            )
        )
    return to_sentence(
        fill_placeholders(pattern, subject=hypothesis.subject, object=hypothesis.object, percent=hypothesis.percent)
    )


def render_argument_text(
    render_context: RenderContext,
    argument: DraftArgument,
    schemes: SchemeRegistry,
    safety_builder: SafetySentenceBuilder,
) -> str:
    """Return an argument's warrant, or its scheme's name if it has none.

    Args:
        render_context: The evaluation with its language and audience.
        argument: An argument of the evaluation's graph.
        schemes: The argument schemes, which supply names and critical questions.
        safety_builder: Renders the text of doubts.
    """
    return _render_warrant(render_context, argument, safety_builder) or render_context.lexicon.localize_text(
        schemes.by_id[argument.scheme].name
    )


def _render_warrant(
    render_context: RenderContext, argument: DraftArgument, safety_builder: SafetySentenceBuilder
) -> str:
    """Return why the premises support the conclusion, or an empty string if only the scheme's name applies."""
    evidence, locale = argument.evidence, render_context.lexicon.locale
    if argument.scheme in locale.warrants and not argument.author:
        hypothesis_id = render_context.evaluation.graph_builder.statements[argument.conclusion].hypothesis
        return to_sentence(
            fill_placeholders(
                locale.warrants[argument.scheme],
                name=render_context.hypotheses[hypothesis_id].name if hypothesis_id else "",
            )
        )
    if argument.audience_text:
        return to_sentence(
            render_context.select_text(argument.audience_text)
            + (f" ({locale.format_citation(argument.citation)})" if argument.citation else "")
        )
    if argument.source == "measured":
        return to_sentence(locale.statements["measured"])
    if argument.author:
        return to_sentence(fill_placeholders(locale.statements["authored"], author=argument.author))
    if argument.reporter:
        return to_sentence(
            fill_placeholders(
                locale.statements["reported"], source=render_context.lexicon.get_source_name(argument.reporter)
            )
        )
    if evidence is None or argument.scheme == "objection":
        return ""
    if isinstance(evidence, Doubt):
        return safety_builder.render_doubt(argument)
    return render_context.render_warrant(argument)
