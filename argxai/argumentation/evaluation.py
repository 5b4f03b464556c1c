"""Label a case's argument graph and derive its verdicts and alerts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from argxai.argumentation.graph_builder import DraftAlert, DraftArgument, GraphBuilder, Labelling, RuleConclusion
from argxai.argumentation.ids import format_diagnosis_statement_id, format_opinion_id, format_summary_id
from argxai.argumentation.issues import Issue, Position
from argxai.argumentation.summaries import are_contradictory, mark_disagreement
from argxai.options import ExplainOptions
from argxai.schema.base import Value
from argxai.schema.case import Case, FindingReport
from argxai.schema.decision import DecisiveUnknowns
from argxai.schema.evidence import NO_PRESENT_SIGN_CODE, Doubt, Evidence
from argxai.schema.explanation import Audience, Explanation, Prediction
from argxai.schema.links import LINK_SEPARATOR


class IssueVerdict(NamedTuple):
    """The verdict on one issue, with the doubts, rule conflicts and challenges that can prevent one."""

    issue: Issue
    winner: Position | None
    doubts: list[DraftArgument]
    conflicts: list[RuleConclusion]  # Undefeated rule conclusions that contradict a contender.
    deciding_conclusions: list[
        RuleConclusion
    ]  # Rule conclusions that take precedence over the model and decide the issue.
    is_challenged: bool  # the caller's challenges defeated the leading summary

    @property
    def status(self) -> Literal["accepted", "rejected", "undecided"]:
        """Return "accepted" or "rejected" according to the winning position, or "undecided" if there is none."""
        if self.winner is None:
            return "undecided"
        return "accepted" if self.winner.holds else "rejected"

    @property
    def is_set_aside(self) -> bool:
        """Return whether an emergency, another cause or a case that fits nothing displaces the model's answer."""
        return any(isinstance(doubt.evidence, Doubt) and doubt.evidence.sets_aside for doubt in self.doubts)


class RaisedAlert(NamedTuple):
    """An alert with the undefeated rule arguments that raise it."""

    alert: DraftAlert
    arguments: list[DraftArgument]  # the rules that raise it


class Withdrawal(NamedTuple):
    """A finding, or one source's report of it, that a challenge withdraws."""

    challenge: str
    finding: str
    source: str | None


class SuppliedFinding(NamedTuple):
    """A linked pack's report of a finding, with the statements in that pack's graph on which it rests."""

    report: FindingReport
    premises: tuple[str, ...]


class LinkedEvaluation(NamedTuple):
    """The evaluation of a linked pack's case, with what it supplies."""

    evaluation: CaseEvaluation
    supplies: Mapping[str, SuppliedFinding]  # by the id of the receiving pack's finding
    explain: Callable[[str, str, Audience], tuple[str, Explanation]]  # (style, lang, audience) -> title, explanation


class OwnDiagnosis(NamedTuple):
    """The diagnosis that an undefeated challenge states."""

    challenge: str
    author: str | None
    text: str
    hypothesis: str | None  # the pack's hypothesis or subtype that `text` names, if any


class CallerInput(NamedTuple):
    """What the caller sent for an evaluation, before links, challenges and changes were applied."""

    case: Case
    options: ExplainOptions
    changes: Mapping[str, object]


@dataclass
class CaseGraph:
    """One case's argument graph before labelling, with the inputs from which it was built."""

    case: Case
    prediction: Prediction
    issues: Sequence[Issue]
    focus: tuple[str, ...]  # the hypotheses that have reasons for and against them
    rivals: tuple[str, ...]
    target: str | None
    evidence: list[Evidence]
    graph_builder: GraphBuilder
    base_rates: dict[str, float] = field(default_factory=dict)  # by hypothesis: its probability with no finding known
    decisive_unknowns: dict[str, DecisiveUnknowns] = field(default_factory=dict)  # by hypothesis with a threshold
    subtype_issues: Sequence[Issue] = ()  # one for each hypothesis in focus that has subtypes
    links: Mapping[str, LinkedEvaluation] = field(default_factory=dict)  # by link name
    caller_input: CallerInput | None = None
    challenges: list[str] = field(default_factory=list)  # Ids of the undefeated challenges.
    contested_argument_ids: list[str] = field(default_factory=list)  # Their targets, except observations.
    own_diagnoses: list[OwnDiagnosis] = field(default_factory=list)
    withdrawals: list[Withdrawal] = field(default_factory=list)
    lifted_alerts: list[RaisedAlert] = field(default_factory=list)  # alerts that the withdrawn findings had raised

    @property
    def leading_hypothesis(self) -> str:
        """Return the id of the most probable hypothesis or, in a pack with a threshold, of the side that it selects."""
        return self.issues[0].positions[0].hypothesis


class CaseEvaluation:
    """The labels, verdicts and alerts of one case, independent of language."""

    def __init__(self, case_graph: CaseGraph, alerts: Sequence[RaisedAlert] | None = None) -> None:
        """Label the graph and compute the verdict on each issue.

        Args:
            case_graph: The unlabelled graph.
            alerts: Alerts to use as they are. If None, they are derived from the labels.
        """
        self.case_graph = case_graph
        self.graph_builder = case_graph.graph_builder
        self.labels: Labelling = self.graph_builder.compute_labels()
        self.issue_verdicts = [self._compute_verdict(issue) for issue in case_graph.issues]
        self.subtype_verdicts = {
            str(issue.parent): self._compute_verdict(issue) for issue in case_graph.subtype_issues
        }  # by parent
        self.alerts = self._collect_alerts() if alerts is None else alerts

    @property
    def findings(self) -> Mapping[str, Value]:
        """Return the case's known findings, keyed by id."""
        return self.case_graph.case.findings

    @cached_property
    def contending_hypotheses(self) -> set[str]:
        """Return the ids of the hypotheses, and of their subtypes, that are undefeated under the proof standard."""
        hypothesis_ids: set[str] = set()
        for issue in (*self.case_graph.issues, *self.case_graph.subtype_issues):
            if issue.parent is None or issue.parent in hypothesis_ids:
                hypothesis_ids.update(position.hypothesis for position in issue.contenders if position.holds)
        return hypothesis_ids

    @property
    def subtype_verdict(self) -> IssueVerdict | None:
        """Return the verdict on the subtypes of the accepted hypothesis, or None if there is no such issue."""
        winner = self.issue_verdicts[0].winner
        return self.subtype_verdicts.get(winner.hypothesis) if winner else None

    @cached_property
    def alerting_doubts(self) -> list[DraftArgument]:
        """Return the accepted doubt arguments whose evidence raises an alert, without duplicates."""
        doubts = {argument.id: argument for verdict in self.issue_verdicts for argument in verdict.doubts}
        return [
            argument for argument in doubts.values() if isinstance(argument.evidence, Doubt) and argument.evidence.alert
        ]

    @cached_property
    def undecided_rivals(self) -> dict[str, DraftArgument]:
        """Return, by hypothesis id, the doubts that prevent a rival's rejection without withholding the verdict."""
        return {
            str(doubt.hypothesis): argument
            for argument in self.graph_builder.arguments.values()
            if isinstance(doubt := argument.evidence, Doubt) and doubt.prevents_rejection
        }

    @cached_property
    def has_emergency(self) -> bool:
        """Return whether a rule, a doubt or a linked pack raises an emergency alert."""
        return "emergency" in self.alert_severities.values()

    @cached_property
    def alert_severities(self) -> dict[str, str]:
        """Return the severity by id of each alert of a rule, a doubt or a linked pack, before any are merged."""
        severities: dict[str, str] = {
            raised.alert.id: raised.alert.severity for raised in self.alerts if raised.alert.severity != "info"
        }
        for argument in self.alerting_doubts:
            if isinstance(doubt := argument.evidence, Doubt) and doubt.alert:
                severities[doubt.code] = doubt.alert
        for name, link in self.case_graph.links.items():
            severities |= {
                f"{name}{LINK_SEPARATOR}{key}": value for key, value in link.evaluation.alert_severities.items()
            }
        return severities

    @cached_property
    def pending_alert_findings(self) -> dict[str, int]:
        """Return, for each unknown finding of a pending alert rule, the fewest answers that could fire one."""
        min_answer_counts: dict[str, int] = {}
        for rule in self.graph_builder.pending_rules:
            for finding in rule.findings if rule.raises_alert else ():
                min_answer_counts[finding] = min(len(rule.findings), min_answer_counts.get(finding, len(rule.findings)))
        return min_answer_counts

    @cached_property
    def _arguments_by_conclusion(self) -> dict[str, list[DraftArgument]]:
        arguments: dict[str, list[DraftArgument]] = {}
        for argument in self.graph_builder.arguments.values():
            arguments.setdefault(argument.conclusion, []).append(argument)
        return arguments

    def get_undefeated_arguments(self, statement_id: str) -> list[DraftArgument]:
        """Return the arguments for a statement that are not labelled `out`.

        Args:
            statement_id: Id of the concluded statement.
        """
        return [
            argument
            for argument in self._arguments_by_conclusion.get(statement_id, ())
            if self.labels.arguments[argument.id] != "out"
        ]

    def _compute_verdict(self, issue: Issue) -> IssueVerdict:
        statement_labels = self.labels.statements
        winners = [
            position
            for position in issue.positions
            if statement_labels[format_diagnosis_statement_id(position)] == "in"
        ]
        top_contender = issue.contenders[0]
        doubts = [
            argument
            for argument in self.graph_builder.arguments.values()
            if isinstance(argument.evidence, Doubt)
            and self.labels.arguments[argument.id] == "in"
            and (argument.id, format_summary_id(top_contender)) in self.graph_builder.attacks
        ]
        active_conclusions = [
            conclusion
            for conclusion in self.graph_builder.rule_conclusions
            if issue.covers(conclusion.hypothesis)
            and statement_labels[conclusion.statement] != "out"
            and not self.is_challenged(format_opinion_id(conclusion.statement))
            and not self.is_opinion_withheld(conclusion)
        ]
        conflicts = [
            conclusion
            for conclusion in active_conclusions
            if any(
                are_contradictory(Position(conclusion.hypothesis, conclusion.holds), contender)
                for contender in issue.contenders
            )
        ]
        if conflicts:
            mark_disagreement(self.graph_builder, top_contender)
        summary = self.graph_builder.arguments[format_summary_id(top_contender)]
        is_withheld = any(self.graph_builder.statements[name].form.startswith("withheld") for name in summary.premises)
        is_challenged = self.is_challenged(summary.id) or (
            not is_withheld
            and any(
                statement_labels[premise] == "out"
                for premise in summary.premises
                if self.graph_builder.statements[premise].hypothesis == top_contender.hypothesis  # not an implied label
            )
        )
        winner = winners[0] if len(winners) == 1 else None
        decided_by_rule = winner and self.labels.arguments[format_summary_id(winner)] != "in"
        deciding_conclusions = [
            conclusion
            for conclusion in active_conclusions
            if decided_by_rule and Position(conclusion.hypothesis, conclusion.holds) == winner
        ]
        return IssueVerdict(issue, winner, doubts, conflicts, deciding_conclusions, is_challenged)

    def is_opinion_withheld(self, conclusion: RuleConclusion) -> bool:
        """Return whether an emergency, another cause or the lack of a present sign defeats a rule's second opinion.

        Args:
            conclusion: A conclusion of the rules on a hypothesis.
        """
        opinion_id = format_opinion_id(conclusion.statement)
        return any((doubt_id, opinion_id) in self.graph_builder.attacks for doubt_id in self._withholding_doubt_ids)

    @cached_property
    def _withholding_doubt_ids(self) -> list[str]:
        return [
            argument.id
            for argument in self.graph_builder.arguments.values()
            if isinstance(doubt := argument.evidence, Doubt) and self.labels.arguments[argument.id] == "in"
            if doubt.sets_aside or doubt.code == NO_PRESENT_SIGN_CODE
        ]

    def list_stated_rules(self, conclusion: RuleConclusion) -> list[DraftArgument]:
        """Return the undefeated rule arguments for a conclusion, without those that only restate exclusivity.

        Args:
            conclusion: A conclusion of the rules on a hypothesis.
        """
        return [
            rule
            for rule in self.get_undefeated_arguments(conclusion.statement)
            if rule.audience_text and rule.audience_text.pattern != "exclusivity"
        ]

    def is_challenged(self, argument_id: str) -> bool:
        """Return whether an undefeated challenge attacks an argument.

        Args:
            argument_id: Id of the argument.
        """
        return any((challenge, argument_id) in self.graph_builder.attacks for challenge in self.case_graph.challenges)

    def _collect_alerts(self) -> list[RaisedAlert]:
        raised_alerts = [
            RaisedAlert(alert, self.get_undefeated_arguments(alert.statement)) for alert in self.graph_builder.alerts
        ]
        return sorted(
            (raised_alert for raised_alert in raised_alerts if raised_alert.arguments),
            key=lambda raised_alert: raised_alert.alert.id,
        )
