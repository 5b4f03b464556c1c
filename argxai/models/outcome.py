"""The protocols of models whose answer is not, or not only, one probability for each hypothesis."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from argxai.models.base import Floats
from argxai.schema.case import Case
from argxai.schema.outcome import HorizonRisk, Outcome


class OutcomeModel(ABC):
    """A model without probabilities. Its hypotheses are bands, and a verdict needs exactly one possible band.

    Attributes:
        explainers: The default explainers.
        template_family: The templates that are searched before those of the family `outcome`.
        is_rule_based: Whether the pack's rules are the model itself, and not a second opinion on it.
    """

    explainers: tuple[str, ...]
    template_family: str
    is_rule_based: bool = False

    @abstractmethod
    def compute_outcome(self, case: Case) -> Outcome:
        """Return the value for a case, with at least one possible band.

        Args:
            case: The case to predict.
        """

    def select_top_band(self, outcome: Outcome) -> str:
        """Return the id of the possible band that the explanation is about.

        Args:
            outcome: A result of `compute_outcome`.
        """
        return outcome.list_possible_bands()[0]

    def predict(self, cases: Sequence[Case]) -> Floats:
        """Return 1 for a possible band and 0 for any other, shape (case_count, band_count). These are no probabilities.

        Args:
            cases: The cases to predict.
        """
        return np.array([list(self.compute_outcome(case).get_band_indicators().values()) for case in cases])


@runtime_checkable
class HorizonModel(Protocol):
    """A model that gives the risk of its event at several times."""

    def predict_horizon_risks(self, case: Case) -> list[HorizonRisk]:
        """Return the risk at each horizon. The first is the one that `predict` gives.

        Args:
            case: The case to predict.
        """
