"""Checks of attributions, exclusions and similar cases."""

from collections.abc import Iterator

import numpy as np

from argxai.explainers.reasons import MIN_LIVE_PROBABILITY
from argxai.models.base import Floats
from argxai.models.marginal import MarginalModel
from argxai.protocols import resolve_lazy
from argxai.schema.evidence import Attribution, BaseEvidence, Exclusion, Prototype, SimilarCase, Sufficiency
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.trial import TOLERANCE, Trial

_WEIGHT_TOLERANCE = 0.01  # in log odds
_MIN_EXACT_PROBABILITY = 1e-5  # closer to 0 or 1, rounding and probability floors dominate the log odds
_MIN_PROBABILITY_SHIFT = 0.01


def _compute_weight_bounds(
    trial: Trial, outputs: Floats, hypothesis: str, rival: str | None = None
) -> tuple[float, float]:
    """Return the bounds of the log odds shift from `outputs[1]` to `outputs[0]`. Near 0 or 1, only its sign counts."""
    model = trial.pack.model
    tolerance = max(_WEIGHT_TOLERANCE, model.weight_tolerance if isinstance(model, MarginalModel) else 0)
    probabilities = outputs[:, trial.get_index(hypothesis)]
    rival_probabilities = outputs[:, trial.get_index(rival)] if rival else 1 - probabilities
    if outputs.min() > 0 and min(*probabilities, *rival_probabilities) > _MIN_EXACT_PROBABILITY:
        full_log_odds, reduced_log_odds = np.log(probabilities / rival_probabilities)
        weight = float(full_log_odds - reduced_log_odds)
        return weight - tolerance, weight + tolerance
    shift = 0 if rival else probabilities[0] - probabilities[1]
    return 0 if shift > _MIN_PROBABILITY_SHIFT else -np.inf, 0 if shift < -_MIN_PROBABILITY_SHIFT else np.inf


def _assert_weight(trial: Trial, attribution: Attribution, outputs: Floats) -> Iterator[Assertion]:
    lower, upper = _compute_weight_bounds(trial, outputs, attribution.hypothesis, attribution.against)
    if lower == -np.inf and upper == np.inf:
        return
    message = f"weight is {attribution.weight:.4g}, but the model's log odds shift by {lower:.4g} to {upper:.4g}."
    if attribution.method == "woe" and attribution.finding:
        yield Assertion(lower <= attribution.weight <= upper, message, attribution)
    elif attribution.weight and all(check.passed for check in attribution.checks.values()):
        yield Assertion(upper > 0 if attribution.weight > 0 else lower < 0, message, attribution)


@register_case_check(1, "evidence")
def check_premises_are_observed(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that evidence rests only on known findings, and cites them with their observed values.

    Args:
        trial: The explained case.
    """
    for _, item in trial.iter_evidence(BaseEvidence):
        match item:
            case Attribution(finding=str(name), missing=True):
                is_missing = name not in trial.case.findings and trial.spec.finding_by_id[name].missing == "model"
                message = f"'{name}' is cited as missing, which requires an unknown finding with missing='model'."
                yield Assertion(is_missing and item.value is None, message, item)
                continue
            case Attribution(finding=str(name), value=value) if value is not None:
                cited_values = {name: value}
            case Exclusion() | Sufficiency():
                cited_values = item.findings
            case Prototype():
                cited_values = item.typical | item.atypical
            case SimilarCase():
                cited_values = item.shared
            case _:
                cited_values = {}
        for name in item.rests_on:
            yield Assertion(name in trial.case.findings, f"'{name}' is cited, but it is unknown.", item)
        for name, value in cited_values.items():
            observed_value = trial.case.findings.get(name)
            yield Assertion(
                value == observed_value, f"'{name}' is cited as {value!r}, but is {observed_value!r}.", item
            )


@register_case_check(2, "evidence")
def check_finding_weights(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a `woe` weight is the shift in the model's log odds, and any other has its sign.

    Args:
        trial: The explained case.
    """
    for call in trial.calls:
        attributions = call.filter_evidence(Attribution)
        if call.declares_kind("attribution") and trial.model_findings:
            is_top_explained = any(call.context.top in (item.hypothesis, item.against) for item in attributions)
            yield Assertion(
                is_top_explained, f"Explainer '{call.name}' yields no attribution for '{call.context.top}'."
            )
        for attribution in attributions:
            if attribution.finding and (attribution.missing or attribution.finding in trial.case.findings):
                yield from _assert_weight(trial, attribution, trial.weighed_outputs[attribution.finding])
        for prototype in call.filter_evidence(Prototype):
            for name in prototype.typical:
                _, upper = _compute_weight_bounds(trial, trial.weighed_outputs[name], prototype.hypothesis)
                yield Assertion(upper > 0, f"'{name}' is cited as typical, but it lowers the probability.", prototype)


@register_case_check(2, "evidence")
def check_named_rivals_are_live(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a rival named by a reason against a hypothesis is live, and that the finding favours it.

    Args:
        trial: The explained case.
    """
    for _, item in trial.iter_evidence(Attribution):
        if item.favours and item.finding:
            probability = trial.probabilities[trial.get_index(item.favours)]
            message = f"'{item.favours}' is named as the rival, but its probability is {probability:.3g}."
            yield Assertion(probability >= MIN_LIVE_PROBABILITY - TOLERANCE, message, item)
            _, upper = _compute_weight_bounds(trial, trial.weighed_outputs[item.finding], item.favours, item.hypothesis)
            yield Assertion(upper > 0, f"'{item.finding}' does not favour '{item.favours}' over the hypothesis.", item)


@register_case_check(2, "evidence")
def check_uncitable_findings_are_no_reasons(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that no sign, exclusion, prototype or similar case offers an uncitable finding as a reason.

    Args:
        trial: The explained case.
    """
    for _, item in trial.iter_evidence(BaseEvidence):
        if isinstance(item, Exclusion | Prototype | SimilarCase) or (isinstance(item, Attribution) and item.citable):
            names = sorted(trial.spec.uncitable_finding_ids.intersection(item.rests_on))
            yield Assertion(not names, f"{names} must never be given as a reason.", item)


@register_case_check(2, "evidence")
def check_region_weights(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a region's weight has the sign of the model's shift, given `rebuild_case`.

    Args:
        trial: The explained case.
    """
    for call, attribution in trial.iter_evidence(Attribution):
        if attribution.region and (occluded_case := call.rebuild_case(attribution)):
            yield from _assert_weight(
                trial, attribution, np.array([trial.probabilities, trial.predict_case(occluded_case)])
            )


@register_case_check(2, "evidence")
def check_similar_cases(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that similar cases are the nearest ones, where the explainer has `compute_reference_distances`.

    Args:
        trial: The explained case.
    """
    for call in trial.calls:
        if call.explainer.compute_reference_distances is None:
            continue
        for hypothesis in call.context.focus:
            distances = resolve_lazy(call.explainer.compute_reference_distances)(call.context, hypothesis)
            similar_cases = [item for item in call.filter_evidence(SimilarCase) if item.hypothesis == hypothesis]
            smallest_distances = sorted(distances.values())
            for rank, item in enumerate(sorted(similar_cases, key=lambda item: item.distance)):
                yield Assertion(
                    item.reference in distances, f"'{item.reference}' is no reference of '{hypothesis}'.", item
                )
                expected_distances = [distances[item.reference], smallest_distances[rank]]
                yield Assertion(
                    np.allclose(expected_distances, item.distance, rtol=TOLERANCE, atol=1e-6),
                    f"distance is {item.distance}, but its own and the nearest distance are {expected_distances}.",
                    item,
                )


@register_case_check(4, "evidence")
def check_exclusions(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that a rival with a strong opposing finding has an exclusion, and `ruled_out` holds.

    Args:
        trial: The explained case.
    """
    thresholds = trial.spec.thresholds

    def compute_bounds(name: str, hypothesis: str) -> tuple[float, float]:
        return _compute_weight_bounds(trial, trial.weighed_outputs[name], hypothesis)

    for call in trial.calls:
        exclusions = call.filter_evidence(Exclusion)
        for rival in call.context.rivals if call.declares_kind("exclusion") else ():
            if names := [
                name
                for name in trial.model_findings
                if name not in trial.spec.uncitable_finding_ids
                and compute_bounds(name, rival)[1] < -thresholds.min_weight
            ]:
                has_exclusion = any(exclusion.hypothesis == rival for exclusion in exclusions)
                yield Assertion(has_exclusion, f"Explainer '{call.name}' yields no exclusion of '{rival}' by {names}.")
        for exclusion in exclusions:
            index = trial.get_index(exclusion.hypothesis)
            probability = trial.probabilities[index]
            is_equal = abs(exclusion.probability - probability) <= TOLERANCE
            yield Assertion(is_equal, f"probability must be the model's, {probability:.6g}.", exclusion)
            for name in exclusion.findings:
                is_opposing = compute_bounds(name, exclusion.hypothesis)[0] < 0
                yield Assertion(is_opposing, f"'{name}' is cited against the hypothesis, but favours it.", exclusion)
            if exclusion.ruled_out:
                prior = trial.prior_probabilities[index]
                yield Assertion(
                    exclusion.findings and probability < min(thresholds.ruled_out, prior),
                    f"ruled_out needs findings, and a probability below both the threshold {thresholds.ruled_out} "
                    f"and the prior {prior:.6g}, got {probability:.6g}.",
                    exclusion,
                )
