"""An example model: each present finding adds points, and the total gives the log odds of the second hypothesis."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from argxai.models.base import Floats
from argxai.schema.case import Case
from argxai.schema.spec import PackSpec


@dataclass(frozen=True)
class PointsModel:
    points: dict[str, float]
    even_at: float  # the total at which both hypotheses are equally likely
    explainers: tuple[str, ...] = ("points_earned",)

    def predict(self, cases: Sequence[Case]) -> Floats:
        total_points = np.array([sum(self.compute_points(case, finding) for finding in self.points) for case in cases])
        probabilities = 1 / (1 + np.exp(self.even_at - total_points))
        return np.column_stack([1 - probabilities, probabilities])

    def compute_points(self, case: Case, finding: str) -> float:
        """Return the finding's points if it is present, 0 if it is absent, and half if it is unknown."""
        return self.points[finding] * (case.findings[finding] == "present" if finding in case.findings else 0.5)


def load(pack_directory: Path, spec: PackSpec) -> PointsModel:
    """Return the model for `model: {kind: points}`. The other keys under `model` are its options."""
    return PointsModel(**spec.model.options)
