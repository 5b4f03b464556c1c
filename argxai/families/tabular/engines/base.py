"""The interface of an exact engine.

An engine module has a function `build_engine(inputs: EngineInputs) -> Engine | None`, which returns None for an
estimator that it does not support. Engines receive rows as the classifier does: NaN occurs only if the model accepts
missing values. Their output has one column per class, in the estimator's order, and two columns for a binary estimator.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.background import BackgroundData
from argxai.models.base import Floats
from argxai.models.marginal import ColumnDistribution


class InputTransform(Protocol):
    """Maps encoded rows to the final estimator's input matrix. Each input column depends on at most one finding."""

    source_indices: NDArray[np.intp]  # the finding of each input column, or -1 for a constant; shape (input_count,)

    def transform_rows(self, rows: Floats) -> Floats:
        """Return the input matrix, shape (row_count, input_count).

        A pandas category becomes its code. A value that the estimator reads as missing becomes NaN.

        Args:
            rows: Encoded cases, shape (row_count, column_count).
        """

    def transform_column(self, column_index: int, values: Floats) -> Floats:
        """Return the input columns whose source is one finding, shape (value_count, derived_column_count).

        Args:
            column_index: The index of the finding. The result has the columns `source_indices == column_index`.
            values: Codes of that finding, shape (value_count,).
        """


@dataclass(frozen=True, kw_only=True)
class EngineInputs:
    """All that an engine may precompute from.

    Attributes:
        estimator: The final estimator, without pipelines and wrappers.
        transform: Maps encoded rows to the input matrix of `estimator`.
        build_estimator_input: Runs the pipeline on encoded rows, and returns the table that `estimator` receives.
        background: The background data, which also defines the distance (`compute_column_distances`).
        distributions: The marginal distribution of each finding.
        allowed_values: For each finding, every code that a counterfactual may assign, in ascending order. They respect
            `range`, `limits` and `step`, and the array is empty for an immutable finding.
        calibrator: For a calibrated binary estimator, the monotone function from its decision score to the probability
            of the second class. An engine that does not apply it must not accept the estimator.
    """

    estimator: Any
    transform: InputTransform
    build_estimator_input: Callable[[Floats], Any]
    background: BackgroundData
    distributions: tuple[ColumnDistribution, ...]
    allowed_values: tuple[Floats, ...]
    calibrator: Callable[[Floats], Floats] | None = None


@dataclass(frozen=True, kw_only=True)
class CounterfactualProblem:
    """The search for the fewest changes, and then the smallest sum of column distances, that reach a goal.

    Attributes:
        row: The case, shape (column_count,). Findings that are NaN here are unknown, and never change.
        completed_rows: The rows whose mean probability is the prediction, shape (completion_count, column_count). This
            is `row[None]` unless unknown findings are marginalized.
        class_index: The class whose probability must rise.
        cutoff: The probability that this class must exceed, or None if it must exceed that of every other class. It is
            never None for a binary estimator.
        is_allowed: Maps changed copies of `row`, shape (row_count, column_count), to a mask of those that create no
            forbidden combination. None if the pack has no such constraint.
    """

    row: Floats
    completed_rows: Floats
    class_index: int
    cutoff: float | None
    is_allowed: Callable[[Floats], NDArray[np.bool_]] | None = None


class CounterfactualSolution(NamedTuple):
    """The result of an engine's search."""

    row: Floats | None  # the changed copy of the problem's `row`, or None if the search found none
    is_proved: bool  # the change count and then the distance are minimal or, if `row` is None, no counterfactual exists
    is_count_proved: bool = False  # the change count is minimal, even if the distance is not proved


class Engine(Protocol):
    """Computes a model's probabilities, marginals and counterfactuals from its parameters."""

    name: str  # such as "linear" or "trees"

    def predict_rows(self, rows: Floats) -> Floats:
        """Return probabilities of shape (row_count, class_count).

        Args:
            rows: Encoded cases, shape (row_count, column_count).
        """

    def predict_leave_one_out(self, rows: Floats) -> Floats:
        """Return the mean probabilities when each finding in turn is drawn from its marginal distribution.

        Args:
            rows: The completions of one case, shape (completion_count, column_count). The result is their mean.

        Returns:
            Shape (column_count, class_count).
        """

    def find_counterfactual(self, problem: CounterfactualProblem) -> CounterfactualSolution | None:
        """Return the best counterfactual within the engine's budget, or None to leave `problem` to the general search.

        The general search also runs if the solution has no row and is not proved.

        Args:
            problem: The case, the goal and the constraints.
        """
