"""Calibrate a series classifier on held-out records, and derive each label's accept and reject limits from them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_softmax, logit

MIN_CALIBRATION_RECORD_COUNT = 5  # with the label, and without it
# The tolerated fraction of a label's records that are rejected. Missing an infarct or fibrillation does most harm.
MAX_MISS_RATES: Mapping[str, float] = {"MI": 0.0075, "AF": 0.005}
DEFAULT_MAX_MISS_RATE = 0.1
MAX_FALSE_DISCOVERY_RATE = 0.2  # the tolerated fraction of the accepted records that do not have the label
REJECT_LIMIT_RANGE = (0.005, 0.3)  # a few mislabelled records must not push a limit to zero
ACCEPT_LIMIT_RANGE = (0.5, 0.6)
# A label without its own miss rate is also rejected at or below `_MAX_RELAXED_REJECT_LIMIT`, as far as is needed to
# leave at most this fraction of the records without it undecided. Otherwise most readings would list rare labels.
MAX_UNDECIDED_NEGATIVE_RATE = 0.02
_MAX_RELAXED_REJECT_LIMIT = 0.1
_MIN_SCALE = 0.1  # a positive scale preserves the ranking
_PROBABILITY_EPSILON = 1e-7


class LogitTransform(NamedTuple):
    """The scale and the offset of each class's logit, both of shape (class_count,)."""

    scales: NDArray[np.float64]
    offsets: NDArray[np.float64]


class DecisionLimits(NamedTuple):
    """A label is accepted at or above `accept_at`, rejected at or below `reject_at`, and undecided in between."""

    accept_at: float
    reject_at: float


def fit_logit_transform(
    probabilities: NDArray[np.float64], true_labels: NDArray[np.bool_], multilabel: bool
) -> LogitTransform:
    """Return Platt scaling for each label of a multilabel model, or one temperature for an exclusive model.

    Args:
        probabilities: The uncalibrated predictions for held-out records, of shape (record_count, class_count).
        true_labels: The same shape.
        multilabel: Whether the classes are independent labels.
    """
    class_count = probabilities.shape[1]
    if multilabel:
        parameters = np.array(list(map(_fit_platt_scaling, logit(probabilities).T, true_labels.T, strict=True)))
        return LogitTransform(parameters[:, 0], parameters[:, 1])
    smoothed_targets = (true_labels * len(true_labels) + 1) / (len(true_labels) + class_count)
    result = minimize_scalar(
        lambda scale: -(smoothed_targets * log_softmax(scale * np.log(probabilities), axis=1)).sum(),
        bounds=(_MIN_SCALE, 1 / _MIN_SCALE),
    )
    return LogitTransform(np.full(class_count, result.x), np.zeros(class_count))


def _fit_platt_scaling(logits: NDArray[np.float64], positive_mask: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Return the scale and the offset for one label; the identity if too few records have it or lack it."""
    identity = np.array([1.0, 0.0])
    if not _has_enough_records(positive_mask):
        return identity
    # Platt's smoothed targets keep the scale finite if the classes are separable.
    targets = np.where(positive_mask, 1 - 1 / (positive_mask.sum() + 2), 1 / ((~positive_mask).sum() + 2))
    features = np.c_[logits, np.ones_like(logits)]

    def compute_loss_and_gradient(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = features @ parameters
        return float((np.logaddexp(0, scores) - targets * scores).sum()), (expit(scores) - targets) @ features

    return np.asarray(
        minimize(compute_loss_and_gradient, identity, jac=True, bounds=[(_MIN_SCALE, None), (None, None)]).x
    )


def append_logit_transform(onnx_content: bytes, transform: LogitTransform, multilabel: bool) -> bytes:
    """Return the ONNX model with its first output calibrated, so that any runtime gives the pack's probabilities.

    Args:
        onnx_content: A serialized model whose first output is the probabilities.
        transform: The result of `fit_logit_transform`.
        multilabel: Whether the classes are independent labels.
    """
    model = onnx.load_from_string(onnx_content)
    output_name = model.graph.output[0].name
    producer = next(node for node in model.graph.node if output_name in node.output)
    producer.output[0] = "raw_probabilities"
    constants = {
        "min_probability": _PROBABILITY_EPSILON,
        "max_probability": 1 - _PROBABILITY_EPSILON,
        "one": 1,
        "logit_scales": transform.scales,
        "logit_offsets": transform.offsets,
    }
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value, dtype=np.float32), name) for name, value in constants.items()
    )
    odds_nodes = [("Sub", ["one", "clipped"], "complement"), ("Div", ["clipped", "complement"], "odds")]
    nodes = [
        ("Clip", ["raw_probabilities", "min_probability", "max_probability"], "clipped"),
        *(odds_nodes if multilabel else []),
        ("Log", ["odds" if multilabel else "clipped"], "raw_logits"),
        ("Mul", ["raw_logits", "logit_scales"], "scaled_logits"),
        ("Add", ["scaled_logits", "logit_offsets"], "calibrated_logits"),
        ("Sigmoid" if multilabel else "Softmax", ["calibrated_logits"], output_name),
    ]
    model.graph.node.extend(helper.make_node(operator, inputs, [output]) for operator, inputs, output in nodes)
    onnx.checker.check_model(model)
    return bytes(model.SerializeToString())


def select_decision_limits(
    label: str, probabilities: NDArray[np.float64], positive_mask: NDArray[np.bool_]
) -> DecisionLimits | None:
    """Return the limits with the fewest undecided records that keep the label's tolerated error rates.

    Args:
        label: The hypothesis id, which selects the tolerated miss rate.
        probabilities: The label's calibrated predictions for held-out records, of shape (record_count,).
        positive_mask: Whether each record has the label.

    Returns:
        The limits, clipped to `ACCEPT_LIMIT_RANGE` and `REJECT_LIMIT_RANGE`. None if too few records have the label or
        lack it.
    """
    if not _has_enough_records(positive_mask):
        return None
    positive_probabilities = np.sort(probabilities[positive_mask])
    # A new record falls below the k-th smallest of n with probability k / (n + 1), as in conformal prediction.
    rank = math.floor(MAX_MISS_RATES.get(label, DEFAULT_MAX_MISS_RATE) * (len(positive_probabilities) + 1))
    reject_at = positive_probabilities[max(rank, 1) - 1]
    if label not in MAX_MISS_RATES:
        negative_quantile = np.quantile(probabilities[~positive_mask], 1 - MAX_UNDECIDED_NEGATIVE_RATE)
        reject_at = max(reject_at, min(negative_quantile, _MAX_RELAXED_REJECT_LIMIT))
    accept_at = next(
        (
            limit
            for limit in np.arange(*ACCEPT_LIMIT_RANGE, 0.01).round(2).tolist()
            if (accepted_mask := probabilities >= limit).any()
            and 1 - positive_mask[accepted_mask].mean() <= MAX_FALSE_DISCOVERY_RATE
        ),
        ACCEPT_LIMIT_RANGE[1],
    )
    return DecisionLimits(accept_at, float(np.clip(math.floor(1000 * reject_at) / 1000, *REJECT_LIMIT_RANGE)))


def _has_enough_records(positive_mask: NDArray[np.bool_]) -> bool:
    return bool(min(positive_mask.sum(), (~positive_mask).sum()) >= MIN_CALIBRATION_RECORD_COUNT)
