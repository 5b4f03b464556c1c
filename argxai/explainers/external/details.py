"""The typed details of evidence from external tools. `fault` is the code of a claim's first failed check."""

from argxai.schema.details import EvidenceDetails


class ExternalAttributionDetails(EvidenceDetails):
    """The details of a LIME or SHAP weight."""

    model_weight: float  # the model's weight of evidence for the same finding
    fault: str | None = None


class ExternalClaimDetails(EvidenceDetails):
    """The result of validating a counterfactual or an anchor."""

    fault: str | None = None
    idle: list[str] = []  # the findings whose change the counterfactual does not need


class AlibiCounterfactualDetails(EvidenceDetails):
    """The keys that an Alibi counterfactual adds to `ExternalClaimDetails`."""

    explainer: str


class AlibiAnchorDetails(EvidenceDetails):
    """The keys that an Alibi anchor adds to `ExternalClaimDetails`."""

    conditions: list[str]
    claimed_precision: float | None
    explainer: str
