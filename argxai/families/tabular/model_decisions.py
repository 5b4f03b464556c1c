"""Read an estimator's own decisions: its `predict`, and the probability threshold behind it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES

# Nearer to one half, a disagreement with the argmax is calibration noise, as between an SVM and its Platt scaling.
_MIN_INFERRED_OFFSET = 0.1


class ModelThreshold(NamedTuple):
    """The probability from which a two-class estimator predicts one class."""

    class_index: int
    threshold: float
    is_declared: bool = True  # by the estimator; otherwise it is inferred from the background rows


def predict_class_indices(classifier: object, rows: Floats) -> NDArray[np.intp] | None:
    """Return the output column of the class that the estimator's `predict` gives each row, shape (row_count,).

    Args:
        classifier: The model's classifier.
        rows: Encoded rows that the classifier accepts, shape (row_count, column_count).

    Returns:
        None if the classifier has no estimator whose `predict` returns one of its classes for each row.
    """
    estimator: Any = getattr(classifier, "estimator", None)
    if not (hasattr(estimator, "predict") and hasattr(estimator, "predict_proba")):
        return None
    predictions = np.asarray(estimator.predict(classifier.build_table(rows)))  # type: ignore[attr-defined]
    classes = getattr(estimator, "classes_", None)
    if predictions.shape not in ((len(rows),), (len(rows), 1)) or any(
        np.ndim(name) for name in ([] if classes is None else classes)
    ):
        return None
    labels = predictions.ravel().tolist()
    if classes is None:
        is_index = predictions.dtype.kind in "biu"
        return np.array(labels, dtype=np.intp) if is_index else None
    index_by_class = {name: index for index, name in enumerate(np.asarray(classes).tolist())}
    return np.array([index_by_class[label] for label in labels]) if index_by_class.keys() >= set(labels) else None


def find_model_threshold(
    estimator: object, probabilities: Floats, class_indices: NDArray[np.intp]
) -> ModelThreshold | None:
    """Return a two-class estimator's declared threshold, or else one that reproduces its `predict`, or None.

    Args:
        estimator: The user's model, which may nest a threshold classifier in pipelines and searches.
        probabilities: Its output for the background rows, shape (row_count, 2).
        class_indices: The result of `predict_class_indices` for the same rows.
    """
    probabilities = probabilities.round(DECIMAL_PLACES)
    for declared in _iter_declared_thresholds(estimator):
        is_positive = probabilities[:, declared.class_index] >= round(declared.threshold, DECIMAL_PLACES)
        if 0 < declared.threshold < 1 and (is_positive == (class_indices == declared.class_index)).all():
            return declared
    max_negative = probabilities[class_indices == 0, 1].max(initial=-np.inf)
    min_positive = probabilities[class_indices == 1, 1].min(initial=np.inf)
    is_off_centre = min_positive < 0.5 - _MIN_INFERRED_OFFSET or max_negative > 0.5 + _MIN_INFERRED_OFFSET
    if not (0 <= max_negative < min_positive <= 1 and is_off_centre):
        return None
    midpoint = float(max_negative + min_positive) / 2
    candidates = (round(midpoint, decimal_places) for decimal_places in range(1, DECIMAL_PLACES + 2))
    threshold = next(value for value in candidates if max_negative < value <= min_positive and value < 1)
    return ModelThreshold(1, threshold, is_declared=False)


def _iter_declared_thresholds(estimator: Any) -> Iterator[ModelThreshold]:
    """Yield the threshold of each scikit-learn threshold classifier that makes the final prediction, by duck typing."""
    while estimator is not None:
        threshold = getattr(estimator, "best_threshold_", getattr(estimator, "threshold", None))
        if isinstance(threshold, float | np.floating):
            # `TunedThresholdClassifierCV` keeps `pos_label` only in its scorer.
            get_pos_label = getattr(getattr(estimator, "_curve_scorer", None), "_get_pos_label", None)
            pos_label = get_pos_label() if get_pos_label else getattr(estimator, "pos_label", None)
            is_first_class = pos_label is not None and pos_label == getattr(estimator, "classes_", [None])[0]
            yield ModelThreshold(0 if is_first_class else 1, float(threshold))
        steps = getattr(estimator, "steps", None)
        nested_estimators = (getattr(estimator, name, None) for name in ("best_estimator_", "estimator_", "estimator"))
        estimator = (
            steps[-1][1]
            if isinstance(steps, list) and steps
            else next((nested for nested in nested_estimators if nested is not None), None)
        )
