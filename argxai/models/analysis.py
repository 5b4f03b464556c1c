"""The protocol of models whose intermediate results the explainers reuse."""

from typing import Literal, Protocol, runtime_checkable

from argxai.models.base import Floats
from argxai.schema.case import Case


@runtime_checkable
class AnalyzingModel[Analysis](Protocol):
    """A model whose costly work on a case is done once per call, and shared by the prediction and the explainers."""

    def analyze_case(self, case: Case) -> Analysis:
        """Return the model's intermediate results for a case.

        Args:
            case: The case to analyze.
        """

    def get_probabilities(self, analysis: Analysis) -> Floats:
        """Return the probabilities that `predict` gives for the analyzed case, of shape (hypothesis_count,).

        Args:
            analysis: The result of `analyze_case`.
        """


@runtime_checkable
class RecordingOnlyModel(Protocol):
    """A model that reads no findings, so that its prediction and analysis are reused when only findings change."""

    ignores_findings: Literal[True]
