"""Read the findings' weights back from a finished explanation, for plots and statistics."""

from argxai.schema.evidence import Attribution, Contribution, Doubt
from argxai.schema.explanation import Explanation
from argxai.schema.spec import PackSpec


def find_withheld_hypotheses(spec: PackSpec, explanation: Explanation) -> set[str]:
    """Return the ids of the hypotheses whose probabilities the text omits as invalid.

    Args:
        spec: Supplies the hypotheses.
        explanation: An explanation from the same pack.
    """
    doubted_ids = {
        item.hypothesis
        for item in explanation.evidence
        if isinstance(item, Doubt) and item.unreadable and not item.withdrawn
    }
    return {name for name in spec.hypothesis_ids if not doubted_ids.isdisjoint((name, None))}


def list_evidence_weights(
    spec: PackSpec, explanation: Explanation, hypothesis: str | None
) -> list[tuple[tuple[str, ...], float]]:
    """Return (finding ids, weight) pairs by descending absolute weight, without withdrawn or external evidence.

    Args:
        spec: Supplies the hypotheses. Of two exclusive ones, a weight for one is the negated weight for the other.
        explanation: An explanation from the same pack.
        hypothesis: The hypothesis that a positive weight favours, or None for the contributions to an outcome.
    """
    is_binary = spec.mode == "exclusive" and len(spec.hypotheses) == 2
    weights: dict[tuple[str, ...], float] = {}
    for item in explanation.evidence:
        if item.withdrawn or item.origin:
            continue
        if hypothesis is None:
            if isinstance(item, Contribution) and item.amount is not None:
                weights[item.key] = weights.get(item.key, 0.0) + item.amount
        elif isinstance(item, Attribution) and item.finding and item.against is None:
            if item.hypothesis == hypothesis:
                weights[item.finding,] = item.weight
            elif is_binary:
                weights.setdefault((item.finding,), -item.weight)
    return sorted(weights.items(), key=lambda entry: (-abs(entry[1]), entry[0]))
