"""A logistic model of poor asthma control, on the daily variability and the mean level of a peak-flow diary."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from argxai.models.base import Floats
from argxai.protocols import ModelFamily
from argxai.schema.case import Case
from argxai.schema.spec import PackSpec


@dataclass(frozen=True)
class PeakFlowModel:
    """The log odds of the second hypothesis are linear in two percentages."""

    intercept: float
    variability_weight: float
    level_weight: float
    explainers: tuple[str, ...] = ("peak_flow_days",)

    def compute_log_odds(self, case: Case) -> float:
        """Return the log odds of the second hypothesis.

        Args:
            case: A case with one diary, of shape (2, day_count).
        """
        flows = case.recordings[0].samples.astype(np.float64)
        variability = 100 * np.mean(np.ptp(flows, axis=0) / np.maximum(flows.mean(axis=0), 1))
        return float(self.intercept + self.variability_weight * variability + self.level_weight * flows.mean())

    def predict(self, cases: Sequence[Case]) -> Floats:
        """Return probabilities of shape (case_count, 2).

        Args:
            cases: Cases with one diary each.
        """
        probabilities = 0.5 + np.tanh(np.array([self.compute_log_odds(case) for case in cases]) / 2) / 2
        return np.column_stack([1 - probabilities, probabilities])


def load_model(pack_directory: Path, spec: PackSpec) -> PeakFlowModel:
    """Return the model for `model: {kind: peak_flow}`.

    Args:
        pack_directory: The directory of `pack.yaml`, where a larger model would keep its files.
        spec: Supplies the coefficients, as the other keys under `model`.
    """
    return PeakFlowModel(**spec.model.options)


# The figure is named by its import path, so matplotlib is imported only when something is drawn.
FAMILY = ModelFamily(load_model=load_model, figures={"diary": "argxai_peak_flow.figure:draw_diary"})
