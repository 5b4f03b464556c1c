"""Read what a fitted estimator declares about its input columns, without importing its library."""

import math
import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

_DEFAULT_LIGHTGBM_NAME_PATTERN = re.compile(r"Column_\d+")

type _Sources = list[str | None]  # for each column of a step's input, the table column that it copies, if any


def is_booster(estimator: object) -> bool:
    """Return whether `estimator` has the interface of a LightGBM or an XGBoost `Booster`.

    Args:
        estimator: Any object.
    """
    return is_xgboost_booster(estimator) or (hasattr(estimator, "feature_name") and hasattr(estimator, "predict"))


def is_xgboost_booster(estimator: object) -> bool:
    """Return whether `estimator` has the interface of an XGBoost `Booster`, whose `predict` takes a `DMatrix`.

    Args:
        estimator: Any object.
    """
    return hasattr(estimator, "inplace_predict")


def get_feature_names(estimator: Any) -> list[str] | None:
    """Return the column names that `estimator` was fitted on, in its order, or None if it was fitted on an array.

    Args:
        estimator: A fitted estimator or booster, or None.
    """
    if is_xgboost_booster(estimator):
        names = estimator.feature_names
    elif is_booster(estimator):
        names = estimator.feature_name()
        if all(map(_DEFAULT_LIGHTGBM_NAME_PATTERN.fullmatch, names)):
            return None
    else:
        names = getattr(estimator, "feature_names_in_", None)
    return None if names is None else [str(name) for name in names]


def find_missing_codes(estimator: object, columns: Sequence[str]) -> dict[str, float | str]:
    """Return the value other than NaN that an imputer or an XGBoost model reads as missing, by column.

    Args:
        estimator: A fitted estimator or pipeline, or None.
        columns: The names of its input columns, in order.
    """
    codes: dict[str, float | str] = {}
    for step, sources in _list_steps(estimator, columns):
        code = getattr(step, "missing" if hasattr(step, "get_booster") else "missing_values", None)
        if isinstance(code, str) or (isinstance(code, Real) and math.isfinite(code)):
            codes = {name: code if isinstance(code, str) else float(code) for name in sources if name} | codes
    return codes


def find_text_columns(estimator: object, columns: Sequence[str]) -> set[str]:
    """Return the columns whose fitted encoder has only string categories.

    Args:
        estimator: A fitted estimator or pipeline, or None.
        columns: The names of its input columns, in order.
    """
    return {
        name
        for step, sources in _list_steps(estimator, columns)
        for name, categories in zip(sources, getattr(step, "categories_", ()), strict=False)
        if name and isinstance(categories[0], str)
    }


def _list_steps(estimator: object, columns: Sequence[str]) -> list[tuple[Any, _Sources]]:
    steps: list[tuple[Any, _Sources]] = []
    _trace_columns(estimator, list(columns), steps)
    return steps


def _trace_columns(step: Any, sources: _Sources, steps: list[tuple[Any, _Sources]]) -> _Sources:
    """Return the sources of the output of `step`, and append each innermost step with its sources to `steps`."""
    if step is None or step == "passthrough" or (hasattr(step, "inverse_func") and step.func is None):
        return sources
    if hasattr(step, "steps"):
        for _, inner_step in step.steps:
            sources = _trace_columns(inner_step, sources, steps)
        return sources
    if hasattr(step, "transformers_"):
        output_sources: _Sources = []
        for name, transformer, _ in step.transformers_:
            if width := step.output_indices_[name].stop - step.output_indices_[name].start:
                indices = step._transformer_to_input_indices[name]
                selected_sources = [sources[index] if index < len(sources) else None for index in indices]
                output_sources += [*_trace_columns(transformer, selected_sources, steps), *[None] * width][:width]
        return output_sources
    if inner_estimators := _list_inner_estimators(step):
        for inner_estimator in inner_estimators:
            _trace_columns(inner_estimator, sources, steps)
        return []
    steps.append((step, sources))
    if hasattr(step, "get_support"):
        return [source for source, is_selected in zip(sources, step.get_support(), strict=False) if is_selected]
    return sources if hasattr(step, "statistics_") else []  # an imputer copies every other value


def _list_inner_estimators(step: Any) -> list[Any]:
    """Return the fitted estimators to which a search, calibrator, threshold or ensemble passes its own input."""
    if hasattr(step, "best_estimator_"):
        return [step.best_estimator_]
    if hasattr(step, "calibrated_classifiers_"):
        return [step.calibrated_classifiers_[0].estimator]
    if hasattr(step, "named_estimators_"):
        return list(step.estimators_)
    if hasattr(step, "transformer_list"):
        return [transformer for _, transformer in step.transformer_list]
    match type(step).__name__:
        case "MultiOutputClassifier" | "OneVsRestClassifier":
            return list(getattr(step, "estimators_", ()))
        case "FixedThresholdClassifier" | "TunedThresholdClassifierCV" | "FrozenEstimator":
            return [vars(step).get("estimator_", step.estimator)]
    return []
