"""Checks of the probabilities, counterfactuals and verdict of subtypes."""

from collections.abc import Iterator

from argxai.schema.evidence import Counterfactual
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.cases import change_findings
from argxai.testing.trial import TOLERANCE, Trial


@register_case_check(9, "evidence")
def check_subtypes(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that subtypes sum to their parent, need it accepted, and lead after their counterfactuals.

    Args:
        trial: The explained case.
    """
    case_graph, parent_by_subtype = trial.evaluation.case_graph, trial.spec.parent_by_subtype
    for estimate in case_graph.prediction.hypotheses:
        if estimate.subtypes:
            total = sum(subtype.probability for subtype in estimate.subtypes)
            yield Assertion(
                abs(total - estimate.probability) <= TOLERANCE,
                f"The subtypes of '{estimate.id}' sum to {total:.6g}, not to {estimate.probability:.6g}.",
            )
    for parent, verdict in trial.evaluation.subtype_verdicts.items():
        yield Assertion(
            verdict.winner is None or verdict is trial.evaluation.subtype_verdict,
            f"A subtype of '{parent}' is accepted, but '{parent}' is not.",
        )
    for item in case_graph.evidence:
        if isinstance(item, Counterfactual) and item.parent and isinstance(item.changes, dict):
            subtypes = trial.pack.predict(change_findings(trial.case, item.changes)).list_subtypes()
            leader = next(subtype for subtype in subtypes if parent_by_subtype[subtype.id] == item.parent)
            is_remote = leader.probability <= TOLERANCE  # rounding then determines the order
            yield Assertion(
                (leader.id == item.hypothesis or is_remote)
                and abs(leader.probability - (item.probability or 0)) <= TOLERANCE,
                f"After the changes, the likeliest subtype is '{leader.id}' at {leader.probability:.6g}.",
                item,
            )
