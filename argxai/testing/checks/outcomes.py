"""Checks of a point score or a regressor's value, and of the risks at a survival model's horizons."""

from collections.abc import Iterator
from itertools import pairwise
from math import isclose

from argxai.models.outcome import OutcomeModel
from argxai.schema.evidence import Contribution, Counterfactual
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.cases import change_findings
from argxai.testing.trial import TOLERANCE, Trial


@register_case_check(9, "model")
def check_outcome(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that the prediction has an outcome and no probability, or risks that rise over time.

    Args:
        trial: The explained case.
    """
    prediction = trial.evaluation.case_graph.prediction
    risks = [horizon.risk for horizon in sorted(prediction.horizons or (), key=lambda horizon: horizon.time)]
    for earlier_risk, later_risk in pairwise(risks):
        yield Assertion(earlier_risk <= later_risk + TOLERANCE, f"The risk must not fall over time, got {risks}.")
    if isinstance(model := trial.pack.model, OutcomeModel):
        outcome = model.compute_outcome(trial.case)
        yield Assertion(prediction.outcome == outcome, f"The prediction has {prediction.outcome}, not {outcome}.")
        yield Assertion(not prediction.hypotheses, "The prediction has probabilities that the model does not give.")
        winner, possible_bands = trial.evaluation.issue_verdicts[0].winner, outcome.list_possible_bands()
        if winner and trial.spec.precedence != "rules":
            message = f"'{winner.hypothesis}' is accepted, but the possible bands are {possible_bands}."
            yield Assertion([winner.hypothesis] == possible_bands, message)


@register_case_check(2, "evidence")
def check_contributions(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a score's items sum to it, and a regressor's counterfactual has its value and band.

    Args:
        trial: The explained case.
    """
    if not isinstance(model := trial.pack.model, OutcomeModel):
        return
    outcome = model.compute_outcome(trial.case)
    contributions = [item for _, item in trial.iter_evidence(Contribution)]
    if outcome.is_score and contributions:
        item_bounds = [item.range or (item.amount or 0, item.amount or 0) for item in contributions]
        for bounds, total in zip(
            zip(*item_bounds, strict=True), outcome.range or [outcome.value or 0] * 2, strict=True
        ):
            yield Assertion(isclose(sum(bounds), total, abs_tol=1e-9), f"The items sum to {sum(bounds)}, not {total}.")
    for _, counterfactual in trial.iter_evidence(Counterfactual):
        if isinstance(counterfactual.changes, dict):
            changed_outcome = model.compute_outcome(change_findings(trial.case, counterfactual.changes))
            band_id, value = model.select_top_band(changed_outcome), changed_outcome.value
            yield Assertion(band_id == counterfactual.hypothesis, f"The changes lead to '{band_id}'.", counterfactual)
            is_equal = counterfactual.details.get("value") == value
            yield Assertion(is_equal, f"details.value must be the model's, {value}.", counterfactual)
