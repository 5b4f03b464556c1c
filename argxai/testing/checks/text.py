"""Checks of the finished explanation: its verdict, argument graph and text, in every public style."""

import re
from collections.abc import Iterator

from argxai.io.signs import is_normal_value, is_risk_factor
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Attribution, Doubt
from argxai.schema.explanation import Explanation
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.trial import TOLERANCE, Trial

_OUTLIER_RANGE_FACTOR = 100
_CERTAINTY_PATTERN = re.compile(r"(?<![\d.,])(0|100)\s?%")


def _describe_wording(explanation: Explanation) -> str:
    wording = explanation.wording
    return f"The text (style={wording.style}, lang={wording.lang}, audience={wording.audience})"


@register_case_check(2, "text")
def check_opposition_is_cited(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a full text cites the strongest reason against the leading hypothesis.

    Args:
        trial: The explained case.
    """
    spec, top_hypothesis = trial.spec, trial.evaluation.case_graph.leading_hypothesis
    reasons = [
        item
        for _, item in trial.iter_evidence(Attribution)
        if item.hypothesis == top_hypothesis and item.finding and not item.against and item.citable
        if item.weight < 0 and -item.weight >= spec.thresholds.min_weight
    ]

    def get_citation_key(item: Attribution) -> tuple[bool, bool, float, str]:
        finding, is_ranked = spec.finding_by_id[str(item.finding)], top_hypothesis not in spec.risk_side_ids
        is_absent = item.value is None or is_normal_value(finding, item.value)
        return is_ranked and is_absent, is_ranked and not is_absent and is_risk_factor(finding), item.weight, item.id

    strongest = min(reasons, key=get_citation_key, default=None)
    for explanation in trial.explanations:
        if strongest is None or (trial.spec.mode == "multilabel" and explanation.verdict.status != "accepted"):
            return
        if trial.pack.verbalizer.repository.load_style(explanation.wording.style).short:
            continue
        if top_hypothesis in explanation.set_aside:
            continue
        argument_ids = {argument_id for sentence in explanation.sentences for argument_id in sentence.arguments}
        evidence_ids = {
            evidence_id
            for argument in explanation.graph.arguments
            if argument.id in argument_ids
            for evidence_id in argument.evidence
        }
        is_cited = any(item.id in evidence_ids and strongest.finding in item.rests_on for item in explanation.evidence)
        yield Assertion(is_cited, f"{_describe_wording(explanation)} omits the strongest opposing finding.", strongest)


@register_case_check(5, "text")
def check_uncertainty_is_stated(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that the text states reliability, not certainty, and a close call or doubt is undecided.

    Args:
        trial: The explained case.
    """
    doubts = [doubt for _, doubt in trial.iter_evidence(Doubt) if not doubt.prevents_rejection]
    thresholds, ranked_probabilities = trial.spec.thresholds, sorted(trial.probabilities, reverse=True)
    is_close_call = (
        trial.spec.mode == "exclusive"
        and not trial.spec.cutoffs
        and thresholds.standard != "preponderance"
        and ranked_probabilities[0] - ranked_probabilities[1] < thresholds.lead - TOLERANCE
    )
    for explanation in trial.explanations:
        subject, graph = _describe_wording(explanation), explanation.graph
        # A model card may state a measured 0% or 100%.
        texts = [sentence.text for sentence in explanation.sentences if sentence.role != "caveat"]
        texts += [node.text for node in graph.statements] + [node.text for node in graph.arguments]
        yield Assertion(not _CERTAINTY_PATTERN.search(" ".join(texts)), f"{subject} prints 0% or 100%.")
        has_caveat = any(sentence.role == "caveat" for sentence in explanation.sentences)
        if not explanation.prediction.has_interval and not any(doubt.unreadable for doubt in doubts):
            yield Assertion(has_caveat, f"{subject} has neither an interval nor a caveat on its reliability.")
        for verdict in explanation.verdicts or [explanation.verdict]:
            is_doubted = any(doubt.hypothesis in (None, verdict.label) for doubt in doubts)
            if (is_doubted or is_close_call) and trial.spec.precedence != "rules":
                yield Assertion(verdict.status == "undecided", f"A close or doubted verdict is {verdict.status}.")
            if verdict.status == "undecided":
                is_stated = verdict.reasons and all(reason.text in explanation.text for reason in verdict.reasons)
                yield Assertion(is_stated, f"{subject} does not state why the verdict is undecided.")


@register_case_check(5, "text")
def check_out_of_range_is_undecided(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a number far beyond its finding's `range` is rejected or withholds the verdict.

    Args:
        trial: The explained case. Its index selects one of the findings that have a range.
    """
    ranges = [
        (finding.id, finding.population_range or finding.range) for finding in trial.spec.findings if finding.range
    ]
    if trial.case.recordings or not ranges:
        return
    name, (lower, upper) = ranges[trial.index % len(ranges)]
    value = upper + _OUTLIER_RANGE_FACTOR * max(upper - lower, 1)
    try:
        verdict = trial.pack.explain({"findings": {**trial.case.findings, name: value}}).verdict
    except CaseError:
        return
    yield Assertion(verdict.status == "undecided", f"With '{name}' at {value:g}, the verdict is {verdict.status}.")


@register_case_check(6, "text")
def check_alerts_come_first(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that every alert of a rule or a doubt is reported, and that the text starts with the alerts.

    Args:
        trial: The explained case.
    """
    expected_ids = {raised.alert.id for raised in trial.evaluation.alerts if raised.alert.severity != "info"}
    expected_ids |= {doubt.code for _, doubt in trial.iter_evidence(Doubt) if doubt.alert}
    for explanation in trial.explanations if expected_ids else ():
        missing_ids = sorted(
            expected_ids - {name for alert in explanation.alerts for name in (alert.id, *alert.merged_ids)}
        )
        yield Assertion(not missing_ids, f"The alerts {missing_ids} were raised, but are not reported.")
        is_first = explanation.text.startswith(" ".join(alert.text for alert in explanation.alerts))
        yield Assertion(is_first, f"{_describe_wording(explanation)} does not start with its alerts.")


@register_case_check(7, "text")
def check_sentences_trace(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that every sentence cites arguments of the graph, and that every argument has a source.

    Args:
        trial: The explained case.
    """
    for explanation in trial.explanations:
        yield from assert_traceability(explanation)


def assert_traceability(explanation: Explanation) -> Iterator[Assertion]:
    """Yield assertions that all ids in an explanation are unique and resolve, from the text down to the evidence.

    Args:
        explanation: Any explanation.
    """
    subject, graph = _describe_wording(explanation), explanation.graph
    argument_ids, statement_ids = {node.id for node in graph.arguments}, {node.id for node in graph.statements}
    evidence = [item for part in (explanation, *explanation.linked.values()) for item in part.evidence]
    evidence_ids = {item.id for item in evidence}
    are_unique = (len(argument_ids), len(evidence_ids)) == (len(graph.arguments), len(evidence))
    yield Assertion(are_unique, "The ids of the arguments or of the evidence are not unique.")
    joined_text = " ".join(sentence.text for sentence in explanation.sentences)
    yield Assertion(
        joined_text and explanation.text == joined_text, f"{subject} is empty or differs from its sentences."
    )
    for sentence in explanation.sentences:
        is_traced = sentence.arguments and argument_ids.issuperset(sentence.arguments)
        yield Assertion(is_traced, f"{subject} has a sentence that cites no argument of the graph: {sentence.text}")
    for argument in graph.arguments:
        has_source = {"evidence": argument.evidence or argument.premises, "rule": argument.rule or argument.premises}
        yield Assertion(
            has_source.get(argument.source, True)
            and statement_ids.issuperset([argument.conclusion, *argument.premises])
            and evidence_ids.issuperset(argument.evidence),
            f"Argument '{argument.id}' has no source, or cites a missing statement or evidence item.",
        )
    for attack in graph.attacks:
        yield Assertion({attack.source, attack.target} <= argument_ids, f"An attack cites a missing argument: {attack}")


@register_case_check(8, "text")
def check_output_is_reproducible(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that `explain` repeats its JSON after other cases and with the findings reversed.

    Args:
        trial: The explained case.
    """
    explanation, case = trial.explanations[0], trial.input_case
    if not (case.linked or case.recordings or case.measurements or case.reports):
        case = trial.pack.read_findings({"findings": dict(reversed(case.findings.items()))})
    wording = explanation.wording
    repeated = trial.pack.explain(case, style=wording.style, lang=wording.lang, audience=wording.audience)
    yield Assertion(repeated.model_dump_json() == explanation.model_dump_json(), "A second explanation has other JSON.")
