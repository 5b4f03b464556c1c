"""Parse tabular explanations from the `lime` package."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, FiniteFloat

from argxai.explainers.external.attributions import validate_attributions
from argxai.explainers.external.feature_mapping import MAX_ENTRIES, ExternalFeatureMapper, ExternalSchema
from argxai.io.documents import validate_document
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Evidence

_LimeWeights = Annotated[
    list[tuple[str, FiniteFloat]],
    Field(max_length=MAX_ENTRIES),
    BeforeValidator(lambda raw_weights: list(raw_weights.items()) if isinstance(raw_weights, Mapping) else raw_weights),
]


class _LimeLabel(ExternalSchema):
    hypothesis: int | str = Field(union_mode="smart")
    weights: _LimeWeights  # as from `as_list()`
    score: FiniteFloat | None = None


class _LimeExplanation(ExternalSchema):
    labels: list[_LimeLabel] = Field(max_length=100)
    classes: list[str] | None = Field(None, max_length=MAX_ENTRIES)
    columns: list[str] | None = Field(None, max_length=MAX_ENTRIES)


def serialize_explanation(explanation: Any) -> dict[str, Any]:
    """Return a lime explanation as a JSON mapping.

    Args:
        explanation: The result of `LimeTabularExplainer.explain_instance`.

    Raises:
        CaseError: If `explanation` is not a tabular classification explanation.
    """
    domain_mapper: Any = getattr(explanation, "domain_mapper", None)
    if not hasattr(domain_mapper, "scaled_row") or explanation.mode != "classification":
        raise CaseError("Only tabular lime explanations with mode 'classification' are supported.")
    labels: list[dict[str, Any]] = []
    for label, weights in explanation.local_exp.items():
        # Without discretisation a weight is a slope, and the case's scaled value makes it a contribution. With it,
        # that value is 1.
        contributions = [
            (feature_index, float(weight * domain_mapper.scaled_row[feature_index]))
            for feature_index, weight in weights
        ]
        named_weights = domain_mapper.map_exp_ids(contributions)
        if domain_mapper.discretized_feature_names is None:  # append the value, which identifies the explained case
            named_weights = [
                (
                    name
                    if feature_index in domain_mapper.categorical_features
                    else f"{name}={domain_mapper.feature_values[feature_index]}",
                    contribution,
                )
                for (feature_index, _), (name, contribution) in zip(contributions, named_weights, strict=True)
            ]
        labels.append({"hypothesis": int(label), "weights": named_weights})
    if labels:
        labels[-1]["score"] = float(explanation.score)  # lime keeps the score of its last label only
    return {"tool": "lime", "labels": labels, "classes": [str(name) for name in explanation.class_names]}


def read_evidence(mapper: ExternalFeatureMapper, document: Mapping[str, Any]) -> list[Evidence]:
    """Return the validated attributions of a lime explanation.

    Args:
        mapper: Maps the external tool's names and values to the pack's.
        document: A mapping with `hypothesis`, `weights` and optional `score`, or with a list of those under `labels`.

    Raises:
        CaseError: If `document` is malformed or names an unknown hypothesis.
    """
    result = validate_document({"labels": [document], **document}, _LimeExplanation)
    evidence = []
    for label in result.labels:
        weights = [
            (mapper.parse_condition_or_placeholder(text, result.columns), weight) for text, weight in label.weights
        ]
        evidence += validate_attributions(
            mapper, "lime", mapper.resolve_hypothesis(label.hypothesis, result.classes), weights, label.score
        )
    return evidence
