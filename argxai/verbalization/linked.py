"""Join the explanations of linked cases to a case's own: one list of alerts, one text and one graph."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from argxai.argumentation.evaluation import CaseEvaluation, LinkedEvaluation
from argxai.argumentation.ids import format_report_id, is_challenge_id, qualify_id
from argxai.schema.evidence import EMERGENCY_CODE, Doubt
from argxai.schema.explanation import Alert, Explanation, Reason, Sentence, Verdict
from argxai.schema.graph import Graph
from argxai.schema.links import LINK_SEPARATOR
from argxai.verbalization.alerts import get_severity_rank
from argxai.verbalization.render_context import RenderContext

if TYPE_CHECKING:
    from argxai.verbalization.verbalizer import VerbalizationResult


def qualify_explanation(link_name: str, explanation: Explanation) -> Explanation:
    """Return a linked pack's explanation with the ids that it has in the joint graph.

    Args:
        link_name: The link's name.
        explanation: The explanation as that pack gives it.
    """
    qualify = partial(qualify_id, link_name)

    def qualify_citations[Item: (Alert, Reason, Sentence)](items: Iterable[Item]) -> list[Item]:
        return [item.model_copy(update={"arguments": list(map(qualify, item.arguments))}) for item in items]

    def qualify_alerts(alerts: list[Alert]) -> list[Alert]:
        prefix, qualified_alerts = link_name + LINK_SEPARATOR, qualify_citations(alerts)
        for alert in qualified_alerts:
            alert.id, alert.findings = prefix + alert.id, [prefix + name for name in alert.findings]
            alert.merged_ids = [prefix + name for name in alert.merged_ids]
        return qualified_alerts

    def qualify_verdict(verdict: Verdict) -> Verdict:
        reasons, subtype_reasons = qualify_citations(verdict.reasons), qualify_citations(verdict.subtype_reasons)
        return verdict.model_copy(update={"reasons": reasons, "subtype_reasons": subtype_reasons})

    graph = explanation.graph  # it was built for this call, so it is changed in place
    for statement in graph.statements:
        statement.id, statement.link = qualify(statement.id), link_name
    for argument in graph.arguments:
        argument.id, argument.conclusion = qualify(argument.id), qualify(argument.conclusion)
        argument.premises, argument.evidence = (
            list(map(qualify, argument.premises)),
            list(map(qualify, argument.evidence)),
        )
    for attack in graph.attacks:
        attack.source, attack.target = qualify(attack.source), qualify(attack.target)
    changes = {
        "verdict": qualify_verdict(explanation.verdict),
        "verdicts": explanation.verdicts and list(map(qualify_verdict, explanation.verdicts)),
        "alerts": qualify_alerts(explanation.alerts),
        "notices": qualify_alerts(explanation.notices),
        "evidence": [item.model_copy(update={"id": qualify(item.id)}) for item in explanation.evidence],
        "sentences": qualify_citations(explanation.sentences),
    }
    return explanation.model_copy(update=changes)


def explain_links(render_context: RenderContext) -> dict[str, tuple[str, Explanation]]:
    """Return the title and the explanation of each linked case: in brief, or as the answer to a `why` about it.

    Args:
        render_context: The evaluation with its language and audience.
    """
    options = render_context.options
    return {
        name: link.explain("why" if link.evaluation.case_graph.target else "brief", options.lang, options.audience)
        for name, link in render_context.evaluation.case_graph.links.items()
    }


def _select_reading(
    render_context: RenderContext, explanation: Explanation, own_sentences: Iterable[Sentence], is_brief: bool
) -> list[Sentence]:
    """Return copies of a linked case's sentences: in brief, only the one on its verdict, and no repeated caveat."""
    sentences = [
        item for item in explanation.sentences if item.role != "alert" and not is_challenge_id(item.arguments[0])
    ]
    if is_brief:
        diagnosis_ids = {
            item.id for item in explanation.graph.statements if item.form == "diagnosis" and item.label == "in"
        }
        summary_ids = {item.id for item in explanation.graph.arguments if item.conclusion in diagnosis_ids}
        sentences = ([item for item in sentences if summary_ids.intersection(item.arguments)] or sentences)[:1]
    own_text = " ".join(item.text for item in own_sentences).casefold()
    is_patient = render_context.options.audience == "patient"  # whose own caveat covers every part
    return [
        item.model_copy(update={"role": "body" if item.role == "caveat" else item.role})
        for item in sentences
        if item.role != "caveat" or not (is_patient or item.text.casefold() in own_text)
    ]


def add_linked_text(
    render_context: RenderContext, result: VerbalizationResult, is_brief: bool = False
) -> VerbalizationResult:
    """Return `result` with the linked cases' alerts among its own, and their readings before its caveats.

    Args:
        render_context: The evaluation with its language and audience.
        result: The text of the case itself.
        is_brief: Whether each reading is cut to one sentence.
    """
    if not render_context.evaluation.case_graph.links:
        return result
    alerts, notices = list(result.alerts), list(result.notices)
    withdrawals: list[Sentence] = []
    readings: list[Sentence] = []
    for title, explanation in explain_links(render_context).values():
        alerts += explanation.alerts
        notices += explanation.notices
        withdrawals += [item for item in explanation.sentences if is_challenge_id(item.arguments[0])]
        sentences = _select_reading(render_context, explanation, result.sentences, is_brief)
        if sentences:
            sentences[0].text = render_context.render_template("safety/linked", title=title, text=sentences[0].text)
        readings += sentences
    alerts.sort(key=lambda alert: get_severity_rank(alert.severity))
    own_sentences = [item for item in result.sentences if item.role != "alert"]
    caveat_index = next(
        (index for index, item in enumerate(own_sentences) if item.role == "caveat"), len(own_sentences)
    )
    sentences = [
        *(Sentence(text=alert.text, arguments=alert.arguments, role="alert") for alert in alerts),
        *withdrawals,
        *own_sentences[:caveat_index],
        *readings,
        *own_sentences[caveat_index:],
    ]
    return result._replace(alerts=alerts, notices=notices, sentences=sentences)


def join_graphs(graph: Graph, evaluation: CaseEvaluation, explanations: Mapping[str, Explanation]) -> Graph:
    """Return one graph, in which each supplied finding has the linked pack's conclusions as its premises.

    Args:
        graph: The case's own graph. Its arguments are changed in place.
        evaluation: Supplies the premises of the supplied findings.
        explanations: The linked cases' explanations by link name, with qualified ids.
    """
    graphs = [graph, *(explanation.graph for explanation in explanations.values())]
    # A challenge to a linked case is in both graphs, and that pack has its wording.
    statements = {statement.id: statement for part in graphs for statement in part.statements}
    arguments = {argument.id: argument for part in graphs for argument in part.arguments}
    attacks = {(attack.source, attack.target): attack for part in graphs for attack in part.attacks}
    for name, link in evaluation.case_graph.links.items():
        for argument_id, premises in _iter_linked_premises(evaluation, name, link):
            if argument := arguments.get(argument_id):
                qualified_premises = (qualify_id(name, premise) for premise in premises)
                argument.premises = [*argument.premises, *(item for item in qualified_premises if item in statements)]
                argument.source = "linked" if argument.scheme == "observation" else argument.source
    return Graph.model_construct(
        statements=list(statements.values()), arguments=list(arguments.values()), attacks=list(attacks.values())
    )


def _iter_linked_premises(
    evaluation: CaseEvaluation, name: str, link: LinkedEvaluation
) -> Iterator[tuple[str, Iterable[str]]]:
    """Yield the id of each argument that rests on a linked case, with its premises in that case's graph."""
    for finding_id, supplied_finding in link.supplies.items():
        yield format_report_id(finding_id, name), supplied_finding.premises
    labels = link.evaluation.labels.statements
    alerts = [item.alert for item in link.evaluation.alerts if item.alert.severity == "emergency"]
    for argument in evaluation.graph_builder.arguments.values():
        if isinstance(argument.evidence, Doubt) and argument.evidence.code == EMERGENCY_CODE:
            yield argument.id, [alert.statement for alert in alerts if labels[alert.statement] == "in"]
