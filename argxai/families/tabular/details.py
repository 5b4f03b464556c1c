"""The typed details of a tabular model's evidence."""

from argxai.schema.details import EvidenceDetails


class NoCounterfactualDetails(EvidenceDetails):
    """The details of a search that found no counterfactual."""

    removes: bool | None = None  # multi-label packs only: whether the goal was to remove the label


class NoSafePredictionDetails(EvidenceDetails):
    """The details of the doubt `no_safe_prediction`."""

    max_error: float


class OutlierDetails(EvidenceDetails):
    """The details of the doubt `unusual_case`."""

    strangeness: float  # the outlier score, which exceeds 1


class SimilarRowDetails(EvidenceDetails):
    """The details of a similar prototype or background row."""

    row: int | None = None  # 1-based; only for a patient's row
    patients: int = 1  # the number of patients that it represents
    diagnosed: bool  # whether its hypothesis is a true label rather than a prediction
