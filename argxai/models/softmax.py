"""Softmax in NumPy alone, for the models whose cold start does not import SciPy."""

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats


def compute_softmax(logits: Floats, axis: int = -1) -> Floats:
    """Return the softmax, in the shape of `logits`. A slice whose logits are all -inf yields zeros.

    Args:
        logits: Unnormalized log probabilities.
        axis: The axis of the classes.
    """
    probabilities: Floats = np.exp(logits - logits.max(axis=axis, keepdims=True, initial=-1e300))
    probabilities /= np.maximum(probabilities.sum(axis=axis, keepdims=True), 1)  # only an all-zero slice sums to less
    return probabilities


def compute_log_softmax(logits: NDArray[np.floating]) -> Floats:
    """Return the log softmax over the last axis, in float64 and with the shape of `logits`.

    Args:
        logits: Shape (..., class_count).
    """
    shifted_logits = (logits - logits.max(axis=-1, keepdims=True)).astype(np.float64)
    log_probabilities: Floats = shifted_logits - np.log(np.exp(shifted_logits).sum(axis=-1, keepdims=True))
    return log_probabilities
