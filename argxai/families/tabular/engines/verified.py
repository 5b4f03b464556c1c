"""An engine that has been checked against the model, with a pack's goals translated for it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.constraints import GoalConditions
from argxai.families.tabular.engines.base import CounterfactualProblem, CounterfactualSolution, Engine
from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES

_ROUNDING_UNIT = 10.0**-DECIMAL_PLACES  # a goal is tested on rounded probabilities


@dataclass(frozen=True)
class VerifiedEngine:
    """An engine whose classes are the pack's hypotheses, in order.

    Attributes:
        engine: The engine.
        class_count: The number of hypotheses.
        subsampled_mask: Marks the findings whose `allowed_values` omit some of their steps, shape (column_count,).
    """

    engine: Engine
    class_count: int
    subsampled_mask: NDArray[np.bool_]

    def find_counterfactual(
        self,
        row: Floats,
        completed_rows: Floats,
        hypothesis_index: int,
        goal: GoalConditions,
        is_allowed: Callable[[Floats], NDArray[np.bool_]] | None,
    ) -> CounterfactualSolution | None:
        """Return the engine's solution, or None if the goal or the case is beyond it.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.
            completed_rows: The rows whose mean probability is the prediction, shape (completion_count, column_count).
            hypothesis_index: The hypothesis that the counterfactual must support.
            goal: The conditions under which it does.
            is_allowed: Maps changed rows to a mask of those without a forbidden combination, or None to allow all.
        """
        class_index, probability = hypothesis_index, None
        if cutoff := goal.cutoff:
            if goal.rival_indices or (self.class_count > 2 and not cutoff.is_lower_bound):
                return None
            class_index, probability = (
                (cutoff.hypothesis_index, cutoff.probability)
                if cutoff.is_lower_bound
                else (1 - cutoff.hypothesis_index, 1 - cutoff.probability)
            )
            probability += _ROUNDING_UNIT * (-0.4 if cutoff.is_inclusive else 0.6)
        solution = self.engine.find_counterfactual(
            CounterfactualProblem(
                row=row,
                completed_rows=completed_rows,
                class_index=class_index,
                cutoff=probability,
                is_allowed=is_allowed,
            )
        )
        if solution is None or not (self.subsampled_mask & ~np.isnan(row)).any():
            return solution
        return CounterfactualSolution(solution.row, is_proved=False)
