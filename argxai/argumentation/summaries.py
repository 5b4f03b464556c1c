"""Add the model's estimates, one summary argument per position, and the attacks on the summaries.

The proof standard applies to the estimates, which are the summaries' premises. If a challenge defeats the top summary,
the verdict is therefore undecided; a less probable rival is not accepted by default.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from argxai.argumentation.graph_builder import DraftArgument, DraftStatement, GraphBuilder
from argxai.argumentation.ids import (
    MODEL_ARGUMENT_ID,
    MODEL_STATEMENT_ID,
    PROOF_STANDARD_ARGUMENT_ID,
    PROOF_STANDARD_STATEMENT_ID,
    format_diagnosis_statement_id,
    format_elimination_id,
    format_estimate_id,
    format_estimate_statement_id,
    format_opinion_id,
    format_opinion_statement_id,
    format_stance_statement_id,
    format_summary_id,
)
from argxai.argumentation.issues import Issue, Position
from argxai.schema.evidence import Check, Doubt, Prototype
from argxai.schema.spec import PackSpec


def add_summary_arguments(builder: GraphBuilder, issues: Sequence[Issue], spec: PackSpec) -> None:
    """Add the model, estimate, summary and second-opinion arguments, and the attacks on them.

    Args:
        builder: The graph to extend. It must already contain the evidence and rule arguments.
        issues: The case's issues, at least one, followed by those on subtypes.
        spec: Supplies the model card and the precedence between rules and model.
    """
    arguments = list(builder.arguments.values())
    doubts = [(argument.id, argument.evidence) for argument in arguments if isinstance(argument.evidence, Doubt)]
    sound_conclusions = {
        argument.conclusion for argument in arguments if all(check.passed for check in argument.checks.values())
    }
    domain_check = _check_model_domain(arguments, issues[0].positions[0].hypothesis)

    checks = {"field": domain_check} if domain_check else {}
    if spec.card.accuracy is not None:
        checks["quality"] = Check(True, spec.get_accuracy(builder.findings))
    model_statement = builder.add_statement(DraftStatement(MODEL_STATEMENT_ID, "model"))
    builder.add_argument(DraftArgument(MODEL_ARGUMENT_ID, "expert_opinion", model_statement, (), "card", checks=checks))

    for issue in issues:
        if issue.label is None and issue.parent is None:
            _add_elimination_argument(builder, issue, sound_conclusions, domain_check)
        for position in issue.positions:
            _add_position_arguments(builder, position, _get_parent_premises(issue), sound_conclusions)
        undecided_rivals = {
            Position(str(doubt.hypothesis)): doubt_id
            for doubt_id, doubt in doubts
            if doubt.prevents_rejection and issue.label is None and issue.covers(doubt.hypothesis)
        }
        for rival, doubt_id in undecided_rivals.items():
            _add_defeated_rejection(builder, rival, doubt_id)
        ranked_positions = [position for position in issue.positions if position not in undecided_rivals]
        for contender in issue.contenders:
            for rival in ranked_positions:
                if rival != contender:
                    builder.add_attack(format_estimate_id(contender), format_estimate_id(rival), "rebut")
                    builder.add_attack(format_summary_id(contender), format_summary_id(rival), "rebut")
        if len(issue.contenders) > 1:  # Contenders stay undecided, so a separate argument must defeat the rest.
            for rival in (position for position in ranked_positions if position not in issue.contenders):
                claim = builder.add_statement(DraftStatement(PROOF_STANDARD_STATEMENT_ID, "beaten"))
                builder.add_argument(DraftArgument(PROOF_STANDARD_ARGUMENT_ID, "estimate", claim, (), "card"))
                builder.add_attack(PROOF_STANDARD_ARGUMENT_ID, format_estimate_id(rival), "undercut")
        summary_ids = [format_summary_id(position) for position in issue.positions]
        opinion_ids = _add_second_opinions(builder, issue, spec)
        for argument, doubt in doubts:
            if issue.covers(doubt.hypothesis) and argument not in undecided_rivals.values():
                for deciding_argument in summary_ids + ([] if doubt.concerns_model_only else opinion_ids):
                    builder.add_attack(argument, deciding_argument, "undercut")
    _add_implication_premises(builder, issues, spec)


def _add_defeated_rejection(builder: GraphBuilder, rival: Position, doubt_id: str) -> None:
    """Leave `rival` undecided: its two estimates rebut each other, and the doubt undercuts its rejection."""
    rejection = Position(rival.hypothesis, holds=False)
    _add_position_arguments(builder, rejection, (), set())
    builder.add_attack(doubt_id, format_summary_id(rejection), "undercut")
    for position, opposite_position in permutations((rival, rejection)):
        builder.add_attack(format_estimate_id(position), format_estimate_id(opposite_position), "rebut")
        statement = builder.statements[format_estimate_statement_id(position)]
        form = "withheld_estimate" if position.holds else "withheld_estimate_against"
        builder.statements[statement.id] = replace(statement, form=form)


def _add_implication_premises(builder: GraphBuilder, issues: Sequence[Issue], spec: PackSpec) -> None:
    """Make a label depend on its broader label, and the broader label's rejection on the label's rejection."""
    settled_positions = {issue.contenders[0] for issue in issues if len(issue.contenders) == 1}
    for label, broader_label in spec.implied_labels.items():
        for position, required_position in (
            (Position(label), Position(broader_label)),
            (Position(broader_label, holds=False), Position(label, holds=False)),
        ):
            if position in settled_positions:
                summary = builder.arguments[format_summary_id(position)]
                summary.premises = (*summary.premises, format_diagnosis_statement_id(required_position))


def _check_model_domain(arguments: Sequence[DraftArgument], top_hypothesis: str) -> Check | None:
    """Return whether the case is within the model's training distribution, or None if no explainer measured it."""
    evidence = [argument.evidence for argument in arguments]
    for evidence_item in evidence:
        if (
            isinstance(evidence_item, Doubt)
            and not evidence_item.hypothesis
            and (evidence_item.code == "unusual_case" or evidence_item.unreadable)
        ):
            return Check(False, evidence_item.value)
    top_prototypes = (
        evidence_item
        for evidence_item in evidence
        if isinstance(evidence_item, Prototype) and evidence_item.hypothesis == top_hypothesis
    )
    return next((Check(True, evidence_item.typicality) for evidence_item in top_prototypes), None)


def _add_elimination_argument(
    builder: GraphBuilder, issue: Issue, sound_conclusions: set[str], domain_check: Check | None
) -> None:
    top_hypothesis, *rivals = (position.hypothesis for position in issue.positions)
    exclusions = [format_stance_statement_id("excludes", rival) for rival in rivals]
    if sound_conclusions.issuperset(exclusions) and (domain_check is None or domain_check.passed):
        claim_id = format_stance_statement_id("favours", top_hypothesis)
        claim = builder.add_statement(DraftStatement(claim_id, "favours", top_hypothesis))
        checks = {"exclusions": Check(True, float(len(rivals)))} | ({"complete": domain_check} if domain_check else {})
        builder.add_argument(
            DraftArgument(
                format_elimination_id(top_hypothesis), "elimination", claim, exclusions, "evidence", checks=checks
            )
        )
        sound_conclusions.add(claim)


def _get_parent_premises(issue: Issue) -> tuple[str, ...]:
    """Return the diagnosis that a subtype presupposes, or an empty tuple for any other issue."""
    return (format_diagnosis_statement_id(Position(issue.parent)),) if issue.parent else ()


def _add_position_arguments(
    builder: GraphBuilder, position: Position, parent_premises: tuple[str, ...], sound_conclusions: set[str]
) -> None:
    hypothesis, holds = position
    estimate = DraftStatement(
        format_estimate_statement_id(position), "estimate" if holds else "estimate_against", hypothesis
    )
    builder.add_argument(
        DraftArgument(
            format_estimate_id(position), "estimate", builder.add_statement(estimate), (MODEL_STATEMENT_ID,), "card"
        )
    )
    # The doubt explainer handles weak evidence. This premise lets a challenge to the support defeat the summary.
    support = format_stance_statement_id("favours" if holds else "opposes", hypothesis)
    premises = (estimate.id, support) if support in sound_conclusions else (estimate.id,)
    claim = builder.add_statement(
        DraftStatement(format_diagnosis_statement_id(position), "diagnosis" if holds else "no_diagnosis", hypothesis)
    )
    builder.add_argument(
        DraftArgument(format_summary_id(position), "summary", claim, premises + parent_premises, "card")
    )


def _add_second_opinions(builder: GraphBuilder, issue: Issue, spec: PackSpec) -> list[str]:
    """Add an argument for each rule conclusion on `issue`, with rebuttals according to `spec.precedence`.

    Returns:
        Ids of the arguments that can decide the issue without the model.
    """
    deciding_positions: dict[str, Position] = {}
    for conclusion in builder.rule_conclusions:
        if not issue.covers(conclusion.hypothesis):
            continue
        argument_id = format_opinion_id(conclusion.statement)
        position = Position(conclusion.hypothesis, conclusion.holds)
        premises: tuple[str, ...] = (conclusion.statement,)
        if spec.precedence == "rules" and position in issue.positions:
            premises += _get_parent_premises(issue)
            claim, deciding_positions[argument_id] = format_diagnosis_statement_id(position), position
        else:
            form = "rules_for" if conclusion.holds else "rules_against"
            claim = builder.add_statement(
                DraftStatement(format_opinion_statement_id(position), form, conclusion.hypothesis)
            )
        builder.add_argument(DraftArgument(argument_id, "second_opinion", claim, premises, "rule"))
        for other_position in issue.positions:
            if are_contradictory(position, other_position):
                if spec.precedence != "model":
                    builder.add_attack(argument_id, format_summary_id(other_position), "rebut")
                if spec.precedence != "rules":
                    builder.add_attack(format_summary_id(other_position), argument_id, "rebut")
    for attacker_id, target_id in permutations(deciding_positions, 2):
        if deciding_positions[attacker_id] != deciding_positions[target_id]:
            builder.add_attack(attacker_id, target_id, "rebut")
    return list(deciding_positions)


def are_contradictory(position: Position, other_position: Position) -> bool:
    """Return whether two positions exclude each other.

    Args:
        position: Any position.
        other_position: A position on the same issue.
    """
    if position.hypothesis == other_position.hypothesis:
        return position.holds != other_position.holds
    return position.holds and other_position.holds


def mark_disagreement(builder: GraphBuilder, position: Position) -> None:
    """Record a failed `disagreement` check on a summary argument.

    Args:
        builder: The graph to update.
        position: The position that a rule contradicts.
    """
    summary = builder.arguments[format_summary_id(position)]
    builder.arguments[summary.id] = replace(summary, checks={**summary.checks, "disagreement": Check(False)})
