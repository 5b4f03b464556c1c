"""Convert a model's output to one array of probabilities."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS
from argxai.io.names import normalize_name
from argxai.models.base import Floats
from argxai.schema.errors import PackError
from argxai.schema.input_terms import list_input_terms

_POSITIVE_NAMES = TRUE_TOKENS | {"pos", "positive", "positiv"}
_NEGATIVE_NAMES = FALSE_TOKENS | {"neg", "negative", "none", *list_input_terms("normal")}


def to_probability_array(model_output: Any, label_classes: Any = None) -> Floats:
    """Return a model's output as one array, with a column per label for a multi-output model.

    Args:
        model_output: An array-like, or scikit-learn's list with one (row_count, class_count) array per label.
        label_classes: The `classes_` of a multi-output model. If None, each label's last column is its positive class.

    Raises:
        PackError: If the classes of a label do not determine which of them is positive.
    """
    if not (isinstance(model_output, list) and np.ndim(model_output[0]) == 2):
        return np.asarray(model_output, dtype=np.float64)
    if label_classes is None or not np.ndim(label_classes[0]):
        return np.column_stack([probabilities[:, -1] for probabilities in model_output])
    return np.column_stack(
        [
            probabilities[:, _select_positive_classes(list(classes))].sum(axis=1, dtype=np.float64)
            for probabilities, classes in zip(model_output, label_classes, strict=True)
        ]
    )


def _select_positive_classes(classes: Sequence[Any]) -> list[bool]:
    """Return a mask of the positive class. It is all false for a label that was always negative in training.

    Raises:
        PackError: If `classes` are not those of a yes/no label.
    """
    if all(isinstance(label, Real | np.bool_) for label in classes):
        mask = [bool(label > 0 and label == max(classes)) for label in classes]
        if len(classes) == 1 or (len(classes) == 2 and any(mask)):
            return mask
    elif len(classes) <= 2:
        names = [normalize_name(str(label)) for label in classes]
        if (mask := [name in _POSITIVE_NAMES for name in names]).count(True) == 1:
            return mask
        if (mask := [name not in _NEGATIVE_NAMES for name in names]).count(False) == 1:
            return mask
    raise PackError(
        f"Each output of a multi-output model must be a yes/no label, got the classes {', '.join(map(str, classes))}.",
        field="model",
        cure="Fit it on 0 and 1, or wrap a function that returns the probability of each label.",
    )
