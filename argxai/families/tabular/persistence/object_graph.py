"""Traverse the objects that a fitted estimator references."""

from collections.abc import Iterator
from typing import Any

import numpy as np

_LIBRARY_NAMES = ("sklearn", "xgboost", "lightgbm")


def get_library_name(value: object) -> str:
    """Return the top-level package that defines the type of `value`, such as `sklearn`.

    Args:
        value: Any object.
    """
    return type(value).__module__.partition(".")[0]


def get_library_attributes(value: object) -> dict[str, Any]:
    """Return the mutable attribute dictionary of a scikit-learn, XGBoost or LightGBM object, and otherwise `{}`.

    Args:
        value: Any object.
    """
    return getattr(value, "__dict__", {}) if get_library_name(value) in _LIBRARY_NAMES else {}


def iter_objects(root: object) -> Iterator[Any]:
    """Yield `root` and, once each, every object reachable through containers and the libraries' attributes.

    An object's attributes are read after it is yielded, so the caller may replace them first.

    Args:
        root: A fitted estimator.
    """
    visited_objects: dict[int, object] = {}  # the references keep each id unique
    pending_objects = [root]
    while pending_objects:
        if id(value := pending_objects.pop()) in visited_objects:
            continue
        visited_objects[id(value)] = value
        yield value
        if isinstance(value, dict):
            pending_objects.extend(value.values())
        elif isinstance(value, list | tuple | set):
            pending_objects.extend(value)
        elif isinstance(value, np.ndarray) and value.dtype == object:
            pending_objects.extend(value.flat)
        elif not is_booster(value):
            pending_objects.extend(get_library_attributes(value).values())


def is_booster(value: object) -> bool:
    """Return whether `value` is an XGBoost or LightGBM `Booster`.

    Args:
        value: Any object.
    """
    return type(value).__name__ == "Booster" and get_library_name(value) in ("xgboost", "lightgbm")
