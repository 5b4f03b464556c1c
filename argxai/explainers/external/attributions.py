"""Validate an external tool's attributions against the model's weights of evidence."""

from collections.abc import Iterable

import numpy as np

from argxai.explainers.external.details import (
    ExternalAttributionDetails,
)
from argxai.explainers.external.feature_mapping import (
    NO_COLUMN_INDEX,
    ExternalFeatureMapper,
    FeatureCondition,
    find_first_failure,
)
from argxai.explainers.information_gain import build_single_change_rows, enumerate_candidate_values
from argxai.explainers.weights import compute_weight_matrix
from argxai.schema.base import round_for_output
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Attribution, Check, Evidence

MAX_WEIGHTS = 10  # per hypothesis; SHAP assigns a weight to every finding, and the small ones are noise
MIN_SURROGATE_FIT = 0.1  # the minimum fraction of the model's variance that a surrogate must explain


def validate_attributions(
    mapper: ExternalFeatureMapper,
    method: str,
    hypothesis: str,
    weights: Iterable[tuple[FeatureCondition, float]],
    surrogate_fit: float | None = None,
) -> list[Evidence]:
    """Return the largest external weights as attributions, with their checks.

    A weight passes if it refers to this case and has the sign of the model's weight of evidence. A Shapley value
    depends on a baseline that the tool does not report, so the other sign is a disagreement only if the model's weight
    is strong and no common value of the finding, taken as the baseline, gives that sign.

    Args:
        mapper: Maps the external tool's names and values to the pack's.
        method: The attribution method, "lime" or "shap".
        hypothesis: The hypothesis id.
        weights: Pairs of a feature condition and its weight for `hypothesis`.
        surrogate_fit: The R² of the tool's surrogate, or None if it has none.

    Raises:
        CaseError: If a finding has more than one weight.
    """
    context = mapper.context
    model_weights = context.get_or_compute(compute_weight_matrix)[:, context.spec.hypothesis_ids.index(hypothesis)]
    ranked_weights = sorted(
        ((feature_condition, round_for_output(weight)) for feature_condition, weight in weights),
        key=lambda pair: (-abs(pair[1]), pair[0].finding.id),
    )
    if len({condition.finding.id for condition, _ in ranked_weights}) < len(ranked_weights):
        raise CaseError(
            f"Each finding must have one weight, but a finding has two weights or more for '{hypothesis}'.",
            cure="Sum the weights of the finding's encoded columns.",
        )
    # One mismatched value shows that all weights were computed for another case.
    known_conditions = [
        feature_condition
        for feature_condition, _ in ranked_weights
        if feature_condition.column_index != NO_COLUMN_INDEX
        and not np.isnan(context.row[feature_condition.column_index])
    ]
    is_other_case = not all(condition.matches_row(context.row) for condition in known_conditions)
    evidence: list[Evidence] = []
    for condition, weight in ranked_weights[:MAX_WEIGHTS]:
        if weight == 0:
            break
        value = None if condition.column_index == NO_COLUMN_INDEX else context.case.findings.get(condition.finding.id)
        model_weight = 0.0 if value is None else round_for_output(model_weights[condition.column_index])
        is_weak = abs(model_weight) < context.spec.thresholds.min_weight
        sign_fault = "disagrees"
        if method == "shap" and value is not None and model_weight * weight <= 0:
            if is_weak:
                sign_fault = "weak"
            elif _has_baseline_with_sign(mapper, condition.column_index, hypothesis, weight):
                sign_fault = "other_baseline"
        failure_flags = {
            "other_case": is_other_case,
            "unknown_finding": value is None,
            sign_fault: model_weight * weight <= 0,
        }
        checks = {"agreement": Check(not any(failure_flags.values()), model_weight)}
        if surrogate_fit is not None:
            checks["surrogate"] = Check(surrogate_fit >= MIN_SURROGATE_FIT, round_for_output(surrogate_fit))
            failure_flags["poor_fit"] = surrogate_fit < MIN_SURROGATE_FIT
        failure_flags["weak"] = is_weak
        checks["strength"] = Check(not is_weak, model_weight)
        evidence.append(
            Attribution(
                hypothesis=hypothesis,
                finding=condition.finding.id,
                value=value,
                weight=weight,
                method=method,
                checks=checks,
                details=ExternalAttributionDetails(
                    model_weight=model_weight, fault=find_first_failure(failure_flags)
                ).to_dict(),
            )
        )
    return evidence


def _has_baseline_with_sign(mapper: ExternalFeatureMapper, column_index: int, hypothesis: str, weight: float) -> bool:
    """Return whether the case shifts `hypothesis` in the direction of `weight`, against some state or quantile."""
    context = mapper.context
    rows = build_single_change_rows(context.row, *enumerate_candidate_values(mapper.model, [column_index]))
    probabilities = mapper.model.predict_rows(np.vstack([context.row, rows]))[
        :, context.spec.hypothesis_ids.index(hypothesis)
    ]
    return bool(((probabilities[0] - probabilities[1:]) * weight > 0).any())
