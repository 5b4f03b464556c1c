"""Abstention below a held-out confidence threshold: the third class that InterVENE's authors left as future work."""

from collections.abc import Iterator, Mapping
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from argxai.explainers.base import ExplainerContext
from argxai.families.tabular.details import (
    NoSafePredictionDetails,
)
from argxai.models.base import Floats
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Doubt
from argxai.schema.option_types import HypothesisId, Probability

DEFAULT_MAX_ERROR = 0.1
_Z_SCORE = 1.645  # one-sided 95%


def compute_safe_threshold(probabilities: Floats, is_correct: NDArray[np.bool_], max_error: float) -> float | None:
    """Return the lowest probability threshold at which held-out predictions are safe, or None if there is none.

    Predictions are safe if the upper Wilson bound on their error rate is at most `max_error`.

    Args:
        probabilities: The probability of each prediction, shape (row_count,).
        is_correct: Whether each prediction is correct, shape (row_count,).
        max_error: The maximum upper bound on the error rate.
    """
    order = np.argsort(-probabilities, kind="stable")
    sorted_probabilities, sample_counts = probabilities[order], np.arange(1, len(order) + 1)
    error_rates = np.cumsum(~is_correct[order]) / sample_counts
    half_widths = _Z_SCORE * np.sqrt(
        error_rates * (1 - error_rates) / sample_counts + _Z_SCORE**2 / (4 * sample_counts**2)
    )
    upper_bounds = (error_rates + _Z_SCORE**2 / (2 * sample_counts) + half_widths) / (1 + _Z_SCORE**2 / sample_counts)
    safe_mask = (upper_bounds <= max_error) & (np.diff(sorted_probabilities, append=-1.0) < 0)  # ties cannot be split
    return round_for_output(sorted_probabilities[safe_mask][-1]) if safe_mask.any() else None


def compute_safe_thresholds(
    probabilities: Floats, true_labels: NDArray[np.integer], max_error: float
) -> list[float | None]:
    """Return the safe threshold of each exclusive hypothesis, computed on the rows for which it ranks first.

    Args:
        probabilities: Shape (row_count, hypothesis_count), in the pack's hypothesis order.
        true_labels: The index of each row's true hypothesis, shape (row_count,).
        max_error: The maximum upper bound on the error rate.
    """
    predicted_labels = probabilities.argmax(axis=1)
    return [
        compute_safe_threshold(
            column[predicted_labels == hypothesis_index],
            true_labels[predicted_labels == hypothesis_index] == hypothesis_index,
            max_error,
        )
        for hypothesis_index, column in enumerate(probabilities.T)
    ]


def compute_safe_mask(probabilities: Floats, safe_thresholds: list[float | None]) -> NDArray[np.bool_]:
    """Return a mask, shape (row_count,), of the rows whose top probability reaches its hypothesis's threshold.

    Args:
        probabilities: Shape (row_count, hypothesis_count), in the pack's hypothesis order.
        safe_thresholds: The result of `compute_safe_thresholds`, with None for a hypothesis that is never safe.
    """
    min_probabilities = np.array([np.inf if threshold is None else threshold for threshold in safe_thresholds])
    safe_mask: NDArray[np.bool_] = probabilities.max(axis=1) >= min_probabilities[probabilities.argmax(axis=1)]
    return safe_mask


def collect_evidence(
    context: ExplainerContext,
    safe_from: Mapping[HypothesisId, Probability],
    max_error: Annotated[float, Field(gt=0, lt=1)] = DEFAULT_MAX_ERROR,
) -> Iterator[Doubt]:
    """Yield a doubt if the top probability is below its safe threshold.

    Args:
        context: The pack specification, model, case and prediction to explain.
        safe_from: The threshold by hypothesis id. Hypotheses that are never safe are omitted.
        max_error: The error rate for which the thresholds were computed, reported in the doubt.
    """
    safe_threshold = safe_from.get(context.top)
    if safe_threshold is None or context.probabilities[context.top] < safe_threshold:
        yield Doubt(
            code="no_safe_prediction",
            value=safe_threshold,
            details=NoSafePredictionDetails(max_error=max_error).to_dict(),
        )


EXPLAINER = Explainer(collect_evidence, evidence_kinds=())
