"""Probabilities, marginals and counterfactuals of a model whose class scores are sums of one term per finding."""

from collections.abc import Callable

import numpy as np

from argxai.families.tabular.engines.base import CounterfactualProblem, CounterfactualSolution, EngineInputs
from argxai.families.tabular.engines.linear.search import AdditiveSearch
from argxai.families.tabular.engines.linear.segments import ScoreTable
from argxai.models.base import Floats

_SCORE_MARGIN = 1e-9  # by which a class must lead, so that it also leads after its probability is rounded
_BRACKET_SIZE = 64
_BRACKET_ROUND_COUNT = 9  # narrows the bracket by 64 ** 9, to the precision of a float
_MAX_EXPONENT = 700.0


class LinearEngine:
    """An `Engine` for an estimator with `coef_`, with a logistic, softmax or calibrated link."""

    name = "linear"

    def __init__(self, inputs: EngineInputs, coefficients: Floats, intercepts: Floats) -> None:
        """Tabulate each finding's term at its background values and at its allowed values.

        Args:
            inputs: The estimator's preprocessing and background.
            coefficients: Shape (input_count, class_count). For a binary estimator, the first column is zero.
            intercepts: Shape (class_count,).
        """
        self._transform, self._calibrator = inputs.transform, inputs.calibrator
        self._coefficients, self._intercepts = coefficients, intercepts
        self._column_count = len(inputs.distributions)
        value_counts = [len(values) for values, _ in inputs.distributions]
        self._value_counts, self._value_offsets = np.array(value_counts), np.cumsum([0, *value_counts[:-1]])
        self._frequencies = np.concatenate([frequencies for _, frequencies in inputs.distributions])
        self._background_terms = np.concatenate(
            [self._tabulate_terms(index, values) for index, (values, _) in enumerate(inputs.distributions)]
        )
        self._score_table = ScoreTable(
            inputs.background,
            inputs.allowed_values,
            [self._tabulate_terms(index, values) for index, values in enumerate(inputs.allowed_values)],
        )

    def predict_rows(self, rows: Floats) -> Floats:
        """Return probabilities of shape (row_count, class_count).

        Args:
            rows: Encoded cases, shape (row_count, column_count).
        """
        return self._apply_link(self._transform.transform_rows(rows) @ self._coefficients + self._intercepts)

    def predict_leave_one_out(self, rows: Floats) -> Floats:
        """Return the mean probabilities when each finding in turn is drawn from its marginal distribution.

        Args:
            rows: The completions of one case, shape (completion_count, column_count).

        Returns:
            Shape (column_count, class_count).
        """
        scores, terms = self._compute_terms(rows)
        probability_sums = np.zeros_like(self._background_terms)
        for other_terms in scores[:, None] - terms:
            probability_sums += self._apply_link(
                other_terms.repeat(self._value_counts, axis=0) + self._background_terms
            )
        means: Floats = np.add.reduceat(probability_sums * self._frequencies[:, None], self._value_offsets) / len(rows)
        return means

    def find_counterfactual(self, problem: CounterfactualProblem) -> CounterfactualSolution | None:
        """Return the best counterfactual, or None if the goal is not a linear constraint on the scores.

        With three or more classes, it is not linear for a cut-off, or if unknown findings are marginalized.

        Args:
            problem: The case, the goal and the constraints.
        """
        scores, terms = self._compute_terms(problem.completed_rows)
        identity = np.eye(scores.shape[1])
        contrasts = identity[problem.class_index] - np.delete(identity, problem.class_index, axis=0)
        if len(contrasts) == 1 and problem.cutoff is not None:
            required_gains = np.array([self._find_required_gain(scores, problem.class_index, problem.cutoff)])
        elif problem.cutoff is None and len(scores) == 1:
            required_gains = _SCORE_MARGIN - contrasts @ scores[0]
        else:
            return None
        if np.isinf(required_gains).any():
            return CounterfactualSolution(None, is_proved=True)
        segments = self._score_table.bind_case(problem.row, terms[0], contrasts)
        return AdditiveSearch(segments, required_gains, problem.is_allowed).find_counterfactual()

    def _find_required_gain(self, scores: Floats, class_index: int, cutoff: float) -> float:
        """Return the least gain in a binary class's score for its mean probability to exceed `cutoff`, or infinity."""
        if self._calibrator is None and len(scores) == 1 and 0 < cutoff < 1:
            return float(np.log(cutoff / (1 - cutoff)) - scores[0, class_index] + scores[0, 1 - class_index])
        direction = np.array([0.0, 1.0 if class_index else -1.0])
        low, high = 0.0, self._score_table.max_total_gain + float(np.abs(scores).max())
        for _ in range(_BRACKET_ROUND_COUNT):
            gains = np.linspace(low, high, _BRACKET_SIZE + 1)
            probabilities = self._apply_link((scores + gains[1:, None, None] * direction).reshape(-1, 2))
            reached_mask = probabilities[:, class_index].reshape(_BRACKET_SIZE, -1).mean(axis=1) > cutoff
            if not reached_mask[-1]:
                return np.inf
            low, high = gains[reached_mask.argmax() :][:2]
        return float(high)

    def _compute_terms(self, rows: Floats) -> tuple[Floats, Floats]:
        """Return the scores (row_count, class_count) and each finding's term (row_count, column_count, class_count)."""
        products = self._transform.transform_rows(rows).T[:, :, None] * self._coefficients[:, None]
        terms = np.zeros((self._column_count + 1, *products.shape[1:]))  # source index -1 collects the constants
        np.add.at(terms, self._transform.source_indices, products)
        return terms.sum(axis=0) + self._intercepts, terms[:-1].swapaxes(0, 1)

    def _tabulate_terms(self, column_index: int, values: Floats) -> Floats:
        coefficients = self._coefficients[self._transform.source_indices == column_index]
        terms: Floats = self._transform.transform_column(column_index, values) @ coefficients
        return terms

    def _apply_link(self, scores: Floats) -> Floats:
        """Return the probabilities for `scores`, both of shape (row_count, class_count)."""
        if self._calibrator:
            positive_probabilities = self._calibrator(scores[:, 1]).clip(0, 1)
            return np.column_stack([1 - positive_probabilities, positive_probabilities])
        if scores.shape[1] == 2:
            inverse_odds = np.exp(-scores[:, 1].clip(-_MAX_EXPONENT, _MAX_EXPONENT))
            return np.column_stack([inverse_odds / (1 + inverse_odds), 1 / (1 + inverse_odds)])
        likelihoods = np.exp(scores - scores.max(axis=1, keepdims=True))
        probabilities: Floats = likelihoods / likelihoods.sum(axis=1, keepdims=True)
        return probabilities


def build_engine(inputs: EngineInputs) -> LinearEngine | None:
    """Return the engine for a linear classifier, or None for any other estimator.

    Args:
        inputs: The final estimator with its preprocessing and background.
    """
    estimator = inputs.estimator
    if not hasattr(estimator, "classes_") or (inputs.calibrator and not _is_increasing(inputs.calibrator)):
        return None
    coefficients = np.atleast_2d(np.asarray(estimator.coef_, dtype=np.float64))
    intercepts = np.broadcast_to(np.asarray(estimator.intercept_, dtype=np.float64), len(coefficients))
    if len(coefficients) == 1:
        coefficients, intercepts = np.vstack([np.zeros_like(coefficients), coefficients]), np.append(0.0, intercepts)
    return LinearEngine(inputs, coefficients.T, intercepts)


def _is_increasing(calibrator: Callable[[Floats], Floats]) -> bool:
    low, high = calibrator(np.array([-_MAX_EXPONENT, _MAX_EXPONENT]))
    return bool(low < high)
