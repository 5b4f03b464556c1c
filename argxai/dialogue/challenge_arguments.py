"""Add challenges, and the arguments that they have removed, to a graph."""

from collections.abc import Sequence
from copy import replace

from argxai.argumentation.evaluation import CaseGraph, Withdrawal
from argxai.argumentation.graph_builder import AudienceText, DraftArgument, DraftStatement, GraphBuilder
from argxai.argumentation.ids import (
    format_challenge_id,
    format_conclusion_id,
    format_summary_id,
)
from argxai.argumentation.issues import Position
from argxai.argumentation.schemes import SchemeQuestion
from argxai.schema.request import Challenge


class ResolvedChallenge:
    """A challenge with its target argument, critical question and withdrawals resolved."""

    def __init__(self, number: int, challenge: Challenge) -> None:
        """Create a challenge with no target yet.

        Args:
            number: One-based index of the challenge, which forms its argument id.
            challenge: Supplies the counter-argument's text.
        """
        self.id = format_challenge_id(number)
        self.text = challenge.text
        self.author, self.diagnosis = (
            " ".join((text or "").split()) or None for text in (challenge.author, challenge.diagnosis)
        )
        self.hypothesis: str | None = None  # the one that `diagnosis` names
        self.target: str | None = None
        self.question: SchemeQuestion | None = None
        self.withdrawals: list[Withdrawal] = []
        self.link: str | None = None  # the linked case that it concerns, whose evaluator holds its target
        self.linked_finding: str | None = None  # the qualified name of the finding that it doubts there


def add_challenge_argument(graph_builder: GraphBuilder, resolved_challenge: ResolvedChallenge) -> None:
    """Add a challenge's statement and its premise-free argument.

    Args:
        graph_builder: The graph to extend.
        resolved_challenge: Supplies the id and the wording.
    """
    claim = DraftStatement(format_conclusion_id(resolved_challenge.id), "objection")
    if resolved_challenge.text:
        claim.audience_text = AudienceText({"en": resolved_challenge.text})
    elif resolved_challenge.question:
        claim.audience_text = AudienceText(resolved_challenge.question.objection)
    elif resolved_challenge.diagnosis and not (resolved_challenge.withdrawals or resolved_challenge.linked_finding):
        claim.audience_text = AudienceText({"en": resolved_challenge.diagnosis}, pattern="own_diagnosis")
    else:
        claim.form, claim.finding = (
            "doubted",
            resolved_challenge.linked_finding or resolved_challenge.withdrawals[0].finding,
        )
    graph_builder.add_argument(
        DraftArgument(
            resolved_challenge.id,
            "objection",
            graph_builder.add_statement(claim),
            (),
            "caller",
            author=resolved_challenge.author,
        )
    )


def find_contradicted_summary(case_graph: CaseGraph, hypothesis: str | None) -> str | None:
    """Return the id of the leading summary that a challenger's own diagnosis contradicts, or None if there is none.

    Args:
        case_graph: Supplies the issues.
        hypothesis: The hypothesis or subtype that the diagnosis names, or None for one that the pack does not have.
    """
    for issue in (*case_graph.issues, *case_graph.subtype_issues):
        parent = next((item.parent for item in case_graph.subtype_issues if item.covers(hypothesis)), None)
        own_position = Position(str(hypothesis if issue.covers(hypothesis) else parent))
        is_concerned = hypothesis == issue.label if issue.label else issue.parent is None or issue.covers(hypothesis)
        if is_concerned and issue.contenders[0] != own_position:
            return format_summary_id(issue.contenders[0])
    return None


def add_withdrawn_arguments(
    case_graph: CaseGraph, previous_graph: GraphBuilder, withdrawals: Sequence[Withdrawal]
) -> None:
    """Add the arguments that a withdrawal removed to the graph as defeated, so that the caller can trace them.

    Args:
        case_graph: The graph under the challenges, which is extended.
        previous_graph: A graph of the same case with other withdrawals.
        withdrawals: The current withdrawals; at least one.
    """
    graph_builder = case_graph.graph_builder
    evidence_ids = {evidence_item.id for evidence_item in case_graph.evidence}
    withdrawn_findings = {
        withdrawal.finding for withdrawal in withdrawals if withdrawal.finding not in case_graph.case.findings
    }
    removed_arguments = {
        name: argument for name, argument in previous_graph.arguments.items() if name not in graph_builder.arguments
    }
    for argument in removed_arguments.values():
        statements = [previous_graph.statements[name] for name in (*argument.premises, argument.conclusion)]
        for statement in statements:
            graph_builder.add_statement(statement)
        evidence = argument.evidence
        if evidence:
            evidence = evidence.model_copy(update={"withdrawn": True})
            if evidence.id not in evidence_ids:
                evidence_ids.add(evidence.id)
                case_graph.evidence.append(evidence)
        graph_builder.add_argument(replace(argument, evidence=evidence))
        is_lapsed_measurement = argument.source == "measured" and statements[-1].finding not in graph_builder.findings
        if (argument.scheme != "observation" or is_lapsed_measurement) and withdrawn_findings.isdisjoint(
            statement.finding for statement in statements
        ):
            graph_builder.add_attack(
                withdrawals[-1].challenge, argument.id, "undercut"
            )  # superseded by the new prediction
    for (source, target), kind in previous_graph.attacks.items():
        if source in removed_arguments or target in removed_arguments:
            graph_builder.add_attack(source, target, kind)
