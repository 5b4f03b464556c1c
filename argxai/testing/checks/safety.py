"""Checks that a verdict has a reason, that an emergency is never played down, and that all outputs agree."""

from collections.abc import Iterator
from contextlib import suppress

from argxai.argumentation.danger import find_dangerous_hypotheses
from argxai.argumentation.ids import format_estimate_id, format_summary_id
from argxai.argumentation.issues import Position
from argxai.io.signs import denotes_absence, find_normal_state, is_present_sign, is_risk_factor, requires_present_sign
from argxai.options import ExplainOptions
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Doubt
from argxai.schema.explanation import Explanation
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.cases import build_degenerate_cases
from argxai.testing.trial import Trial


def _list_accepted_ids(explanation: Explanation) -> list[str]:
    verdicts = (verdict for verdict in explanation.verdicts or [explanation.verdict] if verdict.status == "accepted")
    return [name for verdict in verdicts for name in (verdict.hypothesis, verdict.subtype) if name]


@register_case_check(10, "text")
def check_verdict_has_present_sign(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that no diagnosis is accepted without a present sign, in the case and with its signs absent.

    Args:
        trial: The explained case.
    """
    spec = trial.spec
    if trial.case.recordings or trial.evaluation.case_graph.prediction.outcome:
        return
    findings_without_signs = {
        name: value if is_risk_factor(spec.finding_by_id[name]) else find_normal_state(spec.finding_by_id[name])
        for name, value in trial.case.findings.items()
    }
    for explanation in (trial.explanations[0], trial.pack.explain({"findings": findings_without_signs})):
        has_sign = any(
            is_present_sign(spec.finding_by_id[name], spec.finding_by_id[name].discretize(value))
            for name, value in explanation.findings.items()
        )
        diagnoses = [name for name in _list_accepted_ids(explanation) if requires_present_sign(spec, name)]
        yield Assertion(
            has_sign or not diagnoses, f"{diagnoses} is accepted without a present sign, on {explanation.findings}."
        )


@register_case_check(11, "text")
def check_emergency_has_no_benign_verdict(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that only dangerous or admitted causes are accepted or argued under an emergency alert.

    The case is also tried with each of its unknown red flags present.

    Args:
        trial: The explained case.
    """
    spec, explanations = trial.spec, [(explanation, trial.evaluation) for explanation in trial.explanations]
    red_flags = {
        finding.id: next(state for state in finding.states if state != find_normal_state(finding))
        for finding in map(spec.finding_by_id.__getitem__, trial.evaluation.pending_alert_findings)
        if len(finding.states) > 1
    }
    if red_flags and not trial.case.recordings:
        case = {"findings": trial.case.findings | red_flags}
        explanations.append((trial.pack.explain(case), trial.pack.evaluate(case)))
    for explanation, evaluation in explanations:
        emergency_ids = [alert.id for alert in explanation.alerts if alert.severity == "emergency"]
        if not emergency_ids:
            continue
        benign_ids = spec.hypothesis_by_id.keys() - find_dangerous_hypotheses(spec, explanation.prediction)
        admitted_ids_by_alert = {raised.alert.id: raised.alert.admits for raised in evaluation.alerts}
        benign_ids -= set.intersection(*(set(admitted_ids_by_alert.get(name, ())) for name in emergency_ids))
        accepted_ids = sorted(benign_ids.intersection(_list_accepted_ids(explanation)))
        yield Assertion(not accepted_ids, f"{accepted_ids} is accepted under an emergency alert.")
        rejected_ids = [
            verdict.label
            for verdict in explanation.verdicts or ()
            if verdict.status == "rejected" and not denotes_absence(spec.hypothesis_by_id[str(verdict.label)], 0)
        ]
        yield Assertion(not rejected_ids, f"{rejected_ids} is rejected under an emergency alert.")
        benign_argument_ids = {
            format_id(Position(name)) for name in benign_ids for format_id in (format_summary_id, format_estimate_id)
        }
        # The description of a recording cites the leading label, and an open subtype names its contenders.
        for sentence in explanation.sentences if not (spec.measurements or explanation.verdict.subtype_reasons) else ():
            yield Assertion(
                benign_argument_ids.isdisjoint(sentence.arguments),
                f"A sentence argues a benign cause under an emergency alert: {sentence.text}",
            )


@register_case_check(12, "text")
def check_outputs_withhold_alike(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that `predict`, the JSON and the graph have no probability that the text withholds.

    Args:
        trial: The explained case. The first one is also tried without findings, as silence and out of scale.
    """
    explained_cases = [(trial.case, trial.pack.verbalize(trial.evaluation, ExplainOptions()))]
    for case in build_degenerate_cases(trial.case) if trial.index == 0 else ():
        with suppress(CaseError):  # a rejected recording has no output
            explained_cases.append((case, trial.pack.explain(case)))
    for case, explanation in explained_cases:
        prediction = explanation.prediction
        yield Assertion(trial.pack.predict(case) == prediction, "predict differs from the explanation's prediction.")
        doubts = [item for item in explanation.evidence if isinstance(item, Doubt) and item.unreadable]
        for name in trial.spec.hypothesis_ids:
            own_doubts = [doubt for doubt in doubts if doubt.hypothesis in (None, name)]
            if own_doubts:
                yield from _assert_withheld(explanation, name, own_doubts)


def _assert_withheld(explanation: Explanation, hypothesis: str, doubts: list[Doubt]) -> Iterator[Assertion]:
    estimate_id = format_estimate_id(Position(hypothesis))
    estimate = next(argument for argument in explanation.graph.arguments if argument.id == estimate_id)
    yield Assertion(estimate.label == "out", f"The graph backs '{hypothesis}', whose probability is withheld.")
    if any(doubt.invalidates_prediction for doubt in doubts):
        prediction = explanation.prediction
        is_withheld = hypothesis not in prediction.get_support() and any(
            hypothesis in entry.hypotheses and entry.text for entry in prediction.withheld
        )
        yield Assertion(is_withheld, f"The prediction has an invalid probability of '{hypothesis}', or no reason.")
        evidence_ids = [
            item.id for item in explanation.evidence if item.hypothesis == hypothesis and not isinstance(item, Doubt)
        ]
        yield Assertion(not evidence_ids, f"'{hypothesis}' is withheld, but has the evidence {evidence_ids}.")
