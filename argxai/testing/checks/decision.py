"""Checks that verdicts, counterfactuals and the text follow a pack's decision thresholds."""

from collections.abc import Iterator

from argxai.schema.base import round_for_output
from argxai.schema.evidence import Counterfactual
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.cases import change_findings
from argxai.testing.trial import Trial


@register_case_check(9, "text")
def check_verdict_follows_threshold(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that the risk is stated, and a verdict is on its side of each threshold or by a rule.

    Args:
        trial: The explained case.
    """
    for positive, cutoffs in trial.spec.cutoffs.items():
        probability = round_for_output(trial.probabilities[trial.get_index(positive)])
        for explanation in trial.explanations:
            verdict = next(
                item for item in explanation.verdicts or [explanation.verdict] if item.label in (None, positive)
            )
            if verdict.status != "undecided" and trial.spec.precedence != "rules":
                is_positive = verdict.status == "accepted" and verdict.hypothesis == positive
                yield Assertion(
                    is_positive == (probability >= cutoffs.accept_at),
                    f"'{verdict.hypothesis}' is {verdict.status}, but the probability of '{positive}' is "
                    f"{probability:.6g} at a threshold of {cutoffs.accept_at:g}.",
                )
            if explanation.decision:
                yield Assertion(explanation.decision.text in explanation.text, "The text does not state the risk.")


@register_case_check(9, "evidence")
def check_counterfactual_crosses_threshold(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a counterfactual ends on the corresponding side of its hypothesis's threshold.

    Args:
        trial: The explained case.
    """
    for _, counterfactual in trial.iter_evidence(Counterfactual):
        for positive, cutoffs in trial.spec.cutoffs.items():
            if positive not in (counterfactual.hypothesis, counterfactual.instead_of):
                continue
            if isinstance(counterfactual.changes, dict):
                probabilities = trial.predict_case(change_findings(trial.case, counterfactual.changes))
                probability = round_for_output(probabilities[trial.get_index(positive)])
                yield Assertion(
                    (probability >= cutoffs.accept_at)
                    == (counterfactual.hypothesis == positive and not counterfactual.removes),
                    f"The changes give '{positive}' {probability:.6g}, which does not cross {cutoffs.accept_at:g}.",
                    counterfactual,
                )
