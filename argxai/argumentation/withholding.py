"""Withhold from the evidence, the graph and the prediction what a doubt withholds from the text."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from argxai.argumentation.graph_builder import GraphBuilder
from argxai.argumentation.ids import (
    PROOF_STANDARD_ARGUMENT_ID,
    PROOF_STANDARD_STATEMENT_ID,
    format_estimate_id,
    format_estimate_statement_id,
    format_summary_id,
)
from argxai.argumentation.issues import Issue
from argxai.schema.evidence import Attribution, Doubt, Evidence, HypothesisEvidence
from argxai.schema.explanation import Prediction, Verdict, WithheldProbabilities
from argxai.schema.spec import PackSpec


def find_invalid_hypotheses(spec: PackSpec, evidence: Iterable[Evidence]) -> set[str]:
    """Return the ids of the hypotheses, with their subtypes, whose probabilities are invalid for this input.

    Args:
        spec: Supplies the hypotheses.
        evidence: The case's evidence.
    """
    doubted_ids = {item.hypothesis for item in evidence if isinstance(item, Doubt) and item.invalidates_prediction}
    if not doubted_ids:
        return set()
    return {name for name in spec.hypothesis_by_id if None in doubted_ids or name in doubted_ids}


def remove_invalid_evidence(evidence: Iterable[Evidence], invalid_ids: Collection[str]) -> list[Evidence]:
    """Return the doubts, and the other evidence that concerns none of `invalid_ids`.

    Args:
        evidence: The explainers' output.
        invalid_ids: The result of `find_invalid_hypotheses`.
    """
    return [
        item
        for item in evidence
        if not (isinstance(item, HypothesisEvidence) and item.hypothesis in invalid_ids)
        and not (isinstance(item, Attribution) and item.against in invalid_ids)
    ]


def withhold_estimates(builder: GraphBuilder, issues: Sequence[Issue]) -> None:
    """Defeat the estimates of each issue that a doubt sets aside, and state them without their probabilities.

    Args:
        builder: The graph to update. It must already contain the summaries and all doubts.
        issues: The case's issues, followed by those on subtypes.
    """
    doubts = {
        argument.id: argument.evidence
        for argument in builder.arguments.values()
        if isinstance(argument.evidence, Doubt) and not argument.evidence.withdrawn
        if argument.evidence.unreadable or argument.evidence.sets_aside
    }
    doubt_ids_by_hypothesis: dict[str | None, list[str]] = {}
    for issue in issues if doubts else ():
        doubt_ids = doubt_ids_by_hypothesis.get(issue.parent) or [
            doubt_id for doubt_id in doubts if (doubt_id, format_summary_id(issue.contenders[0])) in builder.attacks
        ]
        if invalidating_ids := [doubt_id for doubt_id in doubt_ids if doubts[doubt_id].invalidates_prediction]:
            _remove_ranking(builder, issue, invalidating_ids[0])
        for position in issue.positions if doubt_ids else ():
            doubt_ids_by_hypothesis[position.hypothesis] = doubt_ids
            statement = builder.statements[format_estimate_statement_id(position)]
            form = "withheld_estimate" if position.holds else "withheld_estimate_against"
            builder.statements[statement.id] = replace(statement, form=form)
            builder.add_attack(doubt_ids[0], format_estimate_id(position), "undercut")


def _remove_ranking(builder: GraphBuilder, issue: Issue, doubt_id: str) -> None:
    """Remove the attacks that show which position the invalid probabilities favour, and defeat the rules on them."""
    ranked_ids = {format_id(item) for item in issue.positions for format_id in (format_estimate_id, format_summary_id)}
    builder.attacks = {
        (source, target): kind
        for (source, target), kind in builder.attacks.items()
        if not (target in ranked_ids and (source in ranked_ids or source == PROOF_STANDARD_ARGUMENT_ID))
    }
    if all(source != PROOF_STANDARD_ARGUMENT_ID for source, _ in builder.attacks):
        builder.arguments.pop(PROOF_STANDARD_ARGUMENT_ID, None)
        builder.statements.pop(PROOF_STANDARD_STATEMENT_ID, None)
    conclusions = {item.statement for item in builder.rule_conclusions if issue.covers(item.hypothesis)}
    for argument in builder.arguments.values():
        if argument.conclusion in conclusions:
            builder.add_attack(doubt_id, argument.id, "undercut")


def withhold_invalid_probabilities(
    spec: PackSpec, prediction: Prediction, evidence: Sequence[Evidence], verdicts: Sequence[Verdict]
) -> tuple[Prediction, list[Verdict]]:
    """Return the prediction without invalid probabilities, and the verdicts with those labels last.

    Args:
        spec: Supplies the order of the hypotheses.
        prediction: The model's output.
        evidence: The case's evidence.
        verdicts: One for each issue, with the texts of its reasons.
    """
    invalid_ids = find_invalid_hypotheses(spec, evidence)
    if not invalid_ids:
        return prediction, list(verdicts)
    codes = {item.code for item in evidence if isinstance(item, Doubt) and item.invalidates_prediction}
    verdict_by_label = {verdict.label: verdict for verdict in verdicts}
    withheld_ids = [name for name in spec.hypothesis_ids if name in invalid_ids]
    withheld: dict[str, WithheldProbabilities] = {}
    for name in withheld_ids:
        verdict = verdict_by_label.get(name) or verdicts[0]
        reason = next(reason for reason in verdict.reasons if reason.code in codes)
        entry = WithheldProbabilities(hypotheses=[], code=reason.code, text=reason.text)
        withheld.setdefault(reason.text, entry).hypotheses.append(name)
    estimates = [estimate for estimate in prediction.hypotheses if estimate.id not in invalid_ids]
    top_hypothesis = estimates[0].id if estimates else None
    return (
        Prediction(mode=prediction.mode, top=top_hypothesis, hypotheses=estimates, withheld=list(withheld.values())),
        [verdict for verdict in verdicts if verdict.label not in invalid_ids]
        + [verdict_by_label[name] for name in withheld_ids if name in verdict_by_label],
    )
