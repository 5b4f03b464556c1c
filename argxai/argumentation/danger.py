"""Add the arguments by which an emergency or another cause takes precedence over a diagnosis.

Their premises are the alert's findings, not its rule. An alert stays raised under an objection to its rule, and so do
these arguments; withdrawing a finding removes both.
"""

from collections.abc import Iterable, Sequence

from argxai.argumentation.graph_builder import DraftArgument, DraftStatement, GraphBuilder, Labelling
from argxai.argumentation.ids import (
    format_diagnosis_statement_id,
    format_doubt_statement_id,
    format_evidence_argument_id,
    format_evidence_id,
    format_opinion_id,
    format_rule_statement_id,
    format_summary_id,
)
from argxai.argumentation.issues import Issue, Position
from argxai.io.signs import denotes_absence, is_present_sign, requires_present_sign
from argxai.schema.evidence import EMERGENCY_CODE, NO_PRESENT_SIGN_CODE, NONE_OF_THESE_CODE, Doubt
from argxai.schema.explanation import Prediction
from argxai.schema.spec import PackSpec


def find_dangerous_hypotheses(spec: PackSpec, prediction: Prediction) -> set[str]:
    """Return the ids of the hypotheses and subtypes that can be accepted under an emergency alert.

    Args:
        spec: Supplies the `dangerous` flags, and the positive side of a risk.
        prediction: Supplies each hypothesis's leading subtype, and the bands of a score or regressor.
    """
    dangerous_ids = {name for name, hypothesis in spec.hypothesis_by_id.items() if hypothesis.dangerous}
    if prediction.outcome and prediction.outcome.id and not dangerous_ids:
        dangerous_ids.add(prediction.outcome.bands[-1].id)
    if spec.decision and not denotes_absence(spec.hypothesis_by_id[spec.decision.positive], len(spec.hypotheses)):
        dangerous_ids.add(spec.decision.positive)
    return dangerous_ids | {
        estimate.id
        for estimate in prediction.hypotheses
        if estimate.subtypes and estimate.subtypes[0].id in dangerous_ids
    }


def add_danger_arguments(
    builder: GraphBuilder, issues: Sequence[Issue], spec: PackSpec, prediction: Prediction, has_linked_emergency: bool
) -> list[Doubt]:
    """Undercut every verdict if an alert signals another cause, or else the reassuring ones under an emergency.

    Args:
        builder: The graph to extend. It must already contain the summaries.
        issues: The case's issues, followed by those on subtypes.
        spec: Supplies the hypotheses.
        prediction: The model's answer.
        has_linked_emergency: Whether a linked pack raises an emergency alert.

    Returns:
        The evidence item of the new argument, if there is one.
    """
    alerts = [alert for alert in builder.alerts if alert.other_cause or alert.severity == "emergency"]
    has_emergency_doubt = has_linked_emergency or any(
        isinstance(argument.evidence, Doubt) and argument.evidence.alert == "emergency"
        for argument in builder.arguments.values()
    )
    if not (alerts or has_emergency_doubt):
        return []
    labels = builder.compute_labels()
    alerts = [alert for alert in alerts if labels.statements[alert.statement] != "out"]
    if other_causes := [alert.statement for alert in alerts if alert.other_cause]:
        targets = [format_summary_id(position) for issue in issues for position in issue.positions]
        targets += [format_opinion_id(conclusion.statement) for conclusion in builder.rule_conclusions]
        doubt = Doubt(code=NONE_OF_THESE_CODE, details={"cause": "alert"})
        return [_add_doubt(builder, doubt, "other_cause", collect_findings(builder, labels, other_causes), targets)]
    if not (alerts or has_emergency_doubt):
        return []
    finding_ids = collect_findings(builder, labels, [alert.statement for alert in alerts])
    admitted_ids = set() if has_emergency_doubt else set.intersection(*(set(alert.admits) for alert in alerts))
    dangerous_ids = find_dangerous_hypotheses(spec, prediction)
    targets = _list_reassuring_arguments(builder, issues, spec, dangerous_ids, admitted_ids)
    doubt = _add_doubt(builder, Doubt(code=EMERGENCY_CODE), "emergency", finding_ids, targets)
    undercut_open_parents(builder, issues, spec)
    return [doubt]


def undercut_open_parents(builder: GraphBuilder, issues: Sequence[Issue], spec: PackSpec) -> None:
    """Under an emergency, undercut each hypothesis that is dangerous only by a subtype, unless that is accepted.

    Without its dangerous subtype, such a hypothesis would read as a benign cause.

    Args:
        builder: The graph to extend. It must already contain any emergency argument and any challenges.
        issues: The case's issues. The first is on the hypotheses.
        spec: Supplies the hypotheses and subtypes.
    """
    emergency_id = format_evidence_argument_id(format_evidence_id("doubt", "rule", EMERGENCY_CODE), "doubt", "doubt")
    if not spec.parent_by_subtype or emergency_id not in builder.arguments:
        return
    labels = builder.compute_labels()
    for parent in spec.hypotheses if labels.arguments[emergency_id] == "in" else ():
        statement_ids = [format_diagnosis_statement_id(Position(subtype.id)) for subtype in parent.subtypes]
        is_risk = spec.decision is not None and spec.decision.positive == parent.id
        if not statement_ids or parent.dangerous or is_risk or "in" in map(labels.statements.get, statement_ids):
            continue
        targets = [format_opinion_id(format_rule_statement_id(Position(parent.id)))]
        if Position(parent.id) in issues[0].contenders:
            targets += map(format_summary_id, issues[0].positions)
        for target_id in targets:
            if target_id in builder.arguments:
                builder.add_attack(emergency_id, target_id, "undercut")


def add_unsupported_rule_arguments(builder: GraphBuilder, issues: Sequence[Issue], spec: PackSpec) -> list[Doubt]:
    """Undercut a rule that is ranked above the model and would establish a diagnosis without a present sign.

    Args:
        builder: The graph to extend. It must already contain the summaries.
        issues: The case's issues, followed by those on subtypes.
        spec: Supplies the precedence, the hypotheses and the findings.

    Returns:
        The evidence items of the new arguments.
    """
    conclusions = [
        conclusion
        for conclusion in (builder.rule_conclusions if spec.precedence == "rules" else ())
        if conclusion.holds and requires_present_sign(spec, conclusion.hypothesis)
    ]
    if not conclusions:
        return []
    labels, doubts = builder.compute_labels(), []
    for statement, hypothesis, _ in conclusions:
        finding_ids = [name for name in collect_findings(builder, labels, [statement]) if name in builder.findings]
        issue = next((issue for issue in issues if issue.covers(hypothesis)), None)
        if issue is None or not finding_ids:
            continue
        if any(is_present_sign(spec.finding_by_id[name], builder.findings[name]) for name in finding_ids):
            continue
        targets = [format_opinion_id(statement)]
        if issue.contenders != (Position(hypothesis),):  # the rule still speaks against the model's answer
            targets += map(format_summary_id, issue.positions)
        doubt = Doubt(code=NO_PRESENT_SIGN_CODE, hypothesis=hypothesis, parent=issue.parent)
        doubts.append(_add_doubt(builder, doubt, "doubt", finding_ids, targets))
    return doubts


def collect_findings(builder: GraphBuilder, labels: Labelling, statement_ids: Iterable[str]) -> list[str]:
    """Return the ids of the findings on which the undefeated arguments for some statements rest, at any depth.

    Args:
        builder: The graph.
        labels: Its labels.
        statement_ids: The conclusions.
    """
    pending_ids = list(dict.fromkeys(statement_ids))
    for statement_id in pending_ids:
        for argument in builder.arguments.values():
            if argument.conclusion == statement_id and labels.arguments[argument.id] != "out":
                pending_ids += [premise for premise in argument.premises if premise not in pending_ids]
    return list(dict.fromkeys(filter(None, (builder.statements[name].finding for name in pending_ids))))


def _list_reassuring_arguments(
    builder: GraphBuilder, issues: Sequence[Issue], spec: PackSpec, dangerous_ids: set[str], admitted_ids: set[str]
) -> list[str]:
    """Return the summaries and second opinions that assert a benign cause outside `admitted_ids`, or deny a disease."""

    def is_reassuring(position: Position) -> bool:
        if position.holds:
            return position.hypothesis not in dangerous_ids | admitted_ids
        if spec.mode == "multilabel":
            return not denotes_absence(spec.hypothesis_by_id[position.hypothesis], 0)
        return position.hypothesis in dangerous_ids

    targets = []
    for issue in issues:
        # A close call between a dangerous and a benign diagnosis would name the benign one as a likely cause.
        is_set_aside = issue.label is None and issue.parent is None and any(map(is_reassuring, issue.contenders))
        targets += [
            format_summary_id(position) for position in issue.positions if is_set_aside or is_reassuring(position)
        ]
    return targets + [
        format_opinion_id(statement)
        for statement, hypothesis, holds in builder.rule_conclusions
        if is_reassuring(Position(hypothesis, holds))
    ]


def _add_doubt(
    builder: GraphBuilder, doubt: Doubt, form: str, finding_ids: Iterable[str], target_ids: Iterable[str]
) -> Doubt:
    """Add the argument from `doubt`, which undercuts `target_ids`. A disputed finding is no premise of it.

    Returns:
        `doubt`, with its id and findings set.
    """
    doubt.id = format_evidence_id(doubt.kind, "rule", doubt.hypothesis, doubt.code)
    doubt.findings = {name: builder.findings[name] for name in finding_ids if name in builder.findings}
    conclusion = builder.add_statement(DraftStatement(format_doubt_statement_id(doubt.id), form, doubt.hypothesis))
    argument_id = format_evidence_argument_id(doubt.id, doubt.kind, "doubt")
    premises = builder.add_observations(doubt.findings)
    builder.add_argument(DraftArgument(argument_id, "doubt", conclusion, premises, "evidence", doubt))
    for target_id in target_ids:
        if target_id in builder.arguments:
            builder.add_attack(argument_id, target_id, "undercut")
    return doubt
