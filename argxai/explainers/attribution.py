"""Attributions of each known finding for or against the hypotheses in focus."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from argxai.explainers.base import ExplainerContext
from argxai.explainers.reasons import MIN_LIVE_PROBABILITY, ReasonSelector
from argxai.explainers.weights import EvidenceWeights, compute_evidence_weights
from argxai.extras import guard_optional_imports
from argxai.models.base import RowModel
from argxai.protocols import Explainer
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.evidence import Attribution, Check
from argxai.schema.option_types import Probability

AttributionMethod = Literal["woe", "lime", "shap"]
ATTRIBUTION_METHODS = get_args(AttributionMethod)

_MIN_STRONG_RIVAL_WEIGHT = 1.5  # in log odds
_PASSED_RIVAL_CHECK = Check(True)


class _HypothesisContrast(NamedTuple):
    hypothesis: str
    rival: str | None


def collect_evidence(
    context: ExplainerContext,
    method: AttributionMethod = "woe",
    samples: Annotated[int, Field(ge=10, le=100_000)] = 2000,
    seeds: Annotated[int, Field(ge=2, le=100)] = 3,
    min_fit: Probability = 0.25,
) -> Iterator[Attribution]:
    """Yield an attribution for each known finding and each hypothesis in focus.

    Args:
        context: The pack specification, model, case and prediction to explain.
        method: "woe" (weight of evidence), "lime" or "shap". `context.method` overrides it.
        samples: The number of perturbed rows in each LIME run. A SHAP run evaluates one coalition for every 20.
        seeds: The number of LIME or SHAP runs.
        min_fit: The minimum fraction of variance that the LIME surrogate must explain.

    Raises:
        OptionError: If `context.method` is unknown.
    """
    selected_method = context.method or method
    if selected_method not in ATTRIBUTION_METHODS:
        raise OptionError(
            f"There is no attribution method '{selected_method}'.",
            field="method",
            cure=suggest_name(selected_method, ATTRIBUTION_METHODS),
        )
    spec, evidence_weights = context.spec, context.get_or_compute(compute_evidence_weights)
    if not evidence_weights.findings:
        return
    get_hypothesis_index, min_weight = spec.hypothesis_ids.index, spec.thresholds.min_weight
    contrasts = [_HypothesisContrast(hypothesis, None) for hypothesis in context.focus]
    top_hypotheses = list(context.probabilities)[:2]
    if spec.mode == "exclusive" and top_hypotheses[1] in context.focus:
        contrasts.append(_HypothesisContrast(*top_hypotheses))
    sampler: LimeSurrogate | ShapleyEstimator | None = None
    if selected_method == "lime":
        with guard_optional_imports("The method 'lime'"):
            from argxai.explainers.surrogate import LimeSurrogate

        sampler = LimeSurrogate(context, evidence_weights.column_indices, samples, seeds, min_fit)
    elif selected_method == "shap":
        with guard_optional_imports("The method 'shap'"):
            from argxai.explainers.shapley import ShapleyEstimator

        sampler = ShapleyEstimator(context, evidence_weights.column_indices, samples, seeds)

    for hypothesis, opposing_hypothesis in contrasts:
        hypothesis_index, rival_index = (
            get_hypothesis_index(hypothesis),
            None if opposing_hypothesis is None else get_hypothesis_index(opposing_hypothesis),
        )
        exact_weights = (
            evidence_weights.weights[:, hypothesis_index]
            if rival_index is None
            else evidence_weights.compute_pairwise_weights(hypothesis_index, rival_index)
        ).tolist()
        sampled_weights = (
            sampler.compute_attributions(hypothesis_index, rival_index, exact_weights) if sampler else None
        )
        favoured_rivals = (
            _find_favoured_rivals(context, evidence_weights, hypothesis) if opposing_hypothesis is None else {}
        )
        selector = ReasonSelector(context, hypothesis)
        live_rivals = selector.find_live_rivals() if selector.needs_rival and opposing_hypothesis is None else {}
        for index, (finding, value) in enumerate(evidence_weights.findings):
            weight, checks = (exact_weights[index], {}) if sampled_weights is None else sampled_weights[index]
            hypothesis_pair = hypothesis, opposing_hypothesis
            if (
                opposing_hypothesis is not None and weight < 0
            ):  # a pairwise weight is reported for the hypothesis that it favours
                weight, hypothesis_pair = -weight, (opposing_hypothesis, hypothesis)
            live_rival = live_rivals.get(index) if weight < 0 else None
            if opposing_hypothesis is not None:
                is_citable = finding not in spec.uncitable_finding_ids
            elif weight < 0:
                is_citable = (live_rival is not None or not selector.needs_rival) and selector.is_reason_against(index)
            else:
                is_citable = selector.is_reason_for(index)
            attribution = Attribution(
                hypothesis=hypothesis_pair[0],
                against=hypothesis_pair[1],
                finding=finding,
                value=value,
                weight=weight,
                method=selected_method,
                favours=live_rival,
                citable=is_citable,
                checks=checks,
            )
            # These checks are added after validation, which would copy each of them.
            attribution.checks["strength"] = Check(weight != 0 and abs(weight) >= min_weight, weight)
            if spec.mode == "exclusive":
                attribution.checks["rival"] = (
                    Check(False, favoured_rivals[index])
                    if weight > 0 and index in favoured_rivals
                    else _PASSED_RIVAL_CHECK
                )
            yield attribution

    yield from _collect_missing_attributions(context, evidence_weights)
    if selected_method == "woe" and spec.mode == "exclusive":
        yield from _collect_strong_rival_attributions(context, evidence_weights)


def _collect_missing_attributions(
    context: ExplainerContext, evidence_weights: EvidenceWeights
) -> Iterator[Attribution]:
    """Yield the weight of evidence of each missing value that reaches the model, if it is at least `min_weight`."""
    spec = context.spec
    for finding, weights in evidence_weights.missing_weights.items():
        weight_by_hypothesis = dict(zip(spec.hypothesis_ids, weights.tolist(), strict=True))
        live_rivals = [
            rival
            for rival, probability in context.probabilities.items()
            if probability >= MIN_LIVE_PROBABILITY and weight_by_hypothesis[rival] > 0
        ]
        for hypothesis in context.focus:
            weight = weight_by_hypothesis[hypothesis]
            needs_rival = weight < 0 and ReasonSelector(context, hypothesis).needs_rival
            if weight and abs(weight) >= spec.thresholds.min_weight:
                yield Attribution(
                    hypothesis=hypothesis,
                    finding=finding,
                    weight=weight,
                    missing=True,
                    favours=live_rivals[0] if needs_rival and live_rivals else None,
                    citable=finding not in spec.uncitable_finding_ids and bool(live_rivals or not needs_rival),
                    scheme="missingness",
                    checks={"strength": Check(True, weight)},
                )


def _collect_strong_rival_attributions(
    context: ExplainerContext, evidence_weights: EvidenceWeights
) -> Iterator[Attribution]:
    """Yield the strongest positive sign of each live rival outside the focus, if its weight is large.

    Its weight against the top hypothesis can be small, because that is computed against all rivals together.
    """
    for rival in context.rivals:
        if rival in context.focus or context.probabilities[rival] < MIN_LIVE_PROBABILITY:
            continue
        selector = ReasonSelector(context, rival)
        weights = evidence_weights.weights[:, context.spec.hypothesis_ids.index(rival)].tolist()
        candidates = [
            (weight, *evidence_weights.findings[index])
            for index, weight in enumerate(weights)
            if weight >= _MIN_STRONG_RIVAL_WEIGHT and not selector.absence_flags[index]
            if selector.is_reason_for(index)
        ]
        if candidates:
            weight, finding, value = max(candidates)
            checks = {"strength": Check(True, weight)}
            yield Attribution(hypothesis=rival, finding=finding, value=value, weight=weight, checks=checks)


def _find_favoured_rivals(
    context: ExplainerContext, evidence_weights: EvidenceWeights, hypothesis: str
) -> dict[int, str]:
    """Return the most probable rival that each finding favours and that is not ruled out, by finding index."""
    spec = context.spec
    favoured_rivals: dict[int, str] = {}
    for rival, probability in context.probabilities.items() if spec.mode == "exclusive" else ():
        if rival != hypothesis and probability >= spec.thresholds.ruled_out:
            weights = evidence_weights.compute_pairwise_weights(
                spec.hypothesis_ids.index(rival), spec.hypothesis_ids.index(hypothesis)
            )
            for index, weight in enumerate(weights.tolist()):
                if weight > spec.thresholds.min_weight:
                    favoured_rivals.setdefault(index, rival)
    return favoured_rivals


EXPLAINER = Explainer(collect_evidence, requires=RowModel, evidence_kinds=("attribution",))
