"""The goal and the options of a Native Guide search."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from argxai.schema.base import Schema

MIN_BOUNDARY_MARGIN = 0.02  # in log odds past the boundary, so that rounding in a saved file does not undo the flip


class NativeGuideOptions(Schema):
    """Search options. With every extension disabled, the search is the published method."""

    synchronise: bool = True  # match the guide's beat length to the ECG's, and align the R peaks
    normalise: bool = True  # scale the guide to the ECG's amplitude, if it then still flips the model
    swap: Literal["window", "points"] = "window"
    confidence: float = Field(default=0.5, ge=0.5, lt=1)  # the shifted decision boundary
    select_leads: bool = True
    select_waves: bool = True  # with `synchronise`, first try the waves that define a standard ECG label
    blend: bool = True
    einthoven: bool = True
    shrink: bool = True
    compare: int = Field(
        default=5, ge=1, le=100
    )  # with `shrink`, the number of valid guides compared for the smallest change
    guides: int = Field(default=24, ge=1, le=1000)  # the maximum number of neighbours to evaluate
    rhythm: bool = True  # with `synchronise`, also edit the timing of beats, single beats and the atrial activity
    max_labels: int | None = Field(default=None, ge=1)  # the number of labels to search, the target included


@dataclass(frozen=True)
class SeriesGoal:
    """The prediction to reach: the class `label_index` holds or, if `removes_label`, does not hold."""

    label_index: int
    is_multilabel: bool
    removes_label: bool = False
    confidence: float = 0.5
    standard_label: str | None = None  # the meaning of the class, if it is one of `STANDARD_ECG_LABELS`

    def compute_margin(self, probabilities: NDArray[np.float64]) -> float:
        """Return the margin in log odds, which is positive if the goal is reached.

        Args:
            probabilities: The model output, shape (hypothesis_count,).
        """
        other_probabilities = probabilities.tolist()
        target_probability = other_probabilities.pop(self.label_index)
        margin = compute_logit(1 - target_probability if self.removes_label else target_probability) - compute_logit(
            self.confidence
        )
        if not self.is_multilabel and self.confidence == 0.5:  # with exclusive classes, ranking first is sufficient
            margin = math.log(target_probability / max(other_probabilities))
        return margin - MIN_BOUNDARY_MARGIN


def compute_logit(probability: float) -> float:
    """Return the log odds of `probability`.

    Args:
        probability: A value strictly between 0 and 1.
    """
    return math.log(probability / (1 - probability))
