"""Choose an exact engine for a classifier, and check it against the classifier itself."""

import logging
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from argxai.families.tabular.allowed_values import list_allowed_values
from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.engines.base import Engine, EngineInputs
from argxai.families.tabular.engines.input_tables import TabulatedTransform, find_source_indices
from argxai.families.tabular.engines.pipelines import split_pipeline
from argxai.families.tabular.engines.verified import VerifiedEngine
from argxai.models.base import Floats
from argxai.models.marginal import ColumnDistribution

PROBABILITY_TOLERANCE = 1e-6

_LINEAR_BUILDER = "argxai.families.tabular.engines.linear.engine:build_engine"
_TREE_BUILDER = "argxai.families.tabular.engines.trees.engine:build_engine"
_TREE_MODULES = ("lightgbm", "sklearn.ensemble", "sklearn.tree", "xgboost")
_MAX_COLUMN_VALUES = 50_000
_MAX_TOTAL_VALUES = 4_000_000
_CHECK_ROW_COUNT = 256
_CHECK_COLUMN_COUNT = 3

_logger = logging.getLogger(__name__)


def select_engine(
    classifier: Any,
    predict_rows: Callable[[Floats], Floats],
    background: BackgroundData,
    distributions: tuple[ColumnDistribution, ...],
    reference_rows: Floats,
) -> VerifiedEngine | None:
    """Return an engine that reproduces the classifier, or None if there is none.

    Args:
        classifier: The classifier. Only one with `estimator` and `build_table` can have an engine.
        predict_rows: Runs the classifier, and returns one column per hypothesis.
        background: The model's background data.
        distributions: The marginal distribution of each finding.
        reference_rows: The background rows as the classifier receives them, shape (row_count, column_count).
    """
    if getattr(classifier, "estimator", None) is None:
        return None
    max_count = min(_MAX_COLUMN_VALUES, _MAX_TOTAL_VALUES // len(distributions))
    try:
        parts = split_pipeline(classifier.estimator)
        if not (builder_path := _get_builder_path(parts.estimator)):
            return None
        allowed_values = tuple(list_allowed_values(background, index, max_count) for index in range(len(distributions)))
        column_values = _list_column_values(background, distributions, allowed_values)
        compute_matrix = partial(parts.compute_input_matrix, classifier.build_table)
        with warnings.catch_warnings(action="ignore"):  # about the probes, which the user never sees
            if (source_indices := find_source_indices(compute_matrix, column_values)) is None:
                return None
            transform = TabulatedTransform(compute_matrix, column_values, background.numeric_mask, source_indices)
            engine = resolve_name(builder_path)(
                EngineInputs(
                    estimator=parts.estimator,
                    transform=transform,
                    build_estimator_input=partial(parts.build_estimator_input, classifier.build_table),
                    background=background,
                    distributions=distributions,
                    allowed_values=allowed_values,
                    calibrator=parts.calibrator,
                )
            )
            if engine is None:
                return None
            check_rows = _build_check_rows(reference_rows, column_values)
            error = _measure_engine_error(engine, predict_rows, check_rows, distributions)
    except Exception:  # the estimator and its transformers are user code, which may reject a probe in any way
        _logger.info("The model keeps the general path, because building an engine failed.", exc_info=True)
        return None
    if not error <= PROBABILITY_TOLERANCE:
        _logger.info("The model keeps the general path, because engine '%s' differs by %g.", engine.name, error)
        return None
    subsampled_mask = np.array([len(values) >= max_count for values in allowed_values])
    return VerifiedEngine(engine, predict_rows(reference_rows[:1]).shape[1], subsampled_mask)


def _get_builder_path(estimator: object) -> str | None:
    if hasattr(estimator, "coef_"):
        return _LINEAR_BUILDER
    is_tree_ensemble = any(base.__module__.startswith(_TREE_MODULES) for base in type(estimator).__mro__)
    return _TREE_BUILDER if is_tree_ensemble else None


def _list_column_values(
    background: BackgroundData, distributions: Sequence[ColumnDistribution], allowed_values: Sequence[Floats]
) -> list[Floats]:
    """Return each finding's background values, allowed values and states, and NaN if it reaches the model."""
    return [
        np.unique(
            np.concatenate(
                [distribution.values, values, np.arange(len(column.states)), [np.nan] * (column.missing == "model")]
            )
        )
        for column, distribution, values in zip(background.columns, distributions, allowed_values, strict=True)
    ]


def _build_check_rows(reference_rows: Floats, column_values: Sequence[Floats]) -> Floats:
    """Return background rows, and copies of them in which a random share of the findings is changed or missing."""
    rng = np.random.default_rng(0)
    rows = reference_rows[rng.permutation(len(reference_rows))[:_CHECK_ROW_COUNT]]
    changed_rows = np.resize(rows, (_CHECK_ROW_COUNT, rows.shape[1]))
    change_rates = rng.random(_CHECK_ROW_COUNT)
    for column, values in zip(changed_rows.T, column_values, strict=True):
        draws = rng.random(_CHECK_ROW_COUNT)
        column[draws < change_rates] = rng.choice(values, (draws < change_rates).sum())
        column[draws < change_rates / 8] = values[-1]  # NaN, if it reaches the model
    return np.concatenate([rows, changed_rows])


def _measure_engine_error(
    engine: Engine, predict_rows: Callable[[Floats], Floats], rows: Floats, distributions: Sequence[ColumnDistribution]
) -> float:
    """Return the largest difference in the probabilities of `rows`, and in some marginals of the least certain row."""
    expected, actual = predict_rows(rows), engine.predict_rows(rows)
    if expected.shape != actual.shape:
        return np.inf
    row_index = int(expected.max(axis=1).argmin())
    marginals = engine.predict_leave_one_out(rows[row_index, None])
    errors = [np.abs(actual - expected).max()]
    for column_index in np.argsort(-np.abs(marginals - expected[row_index]).max(axis=1))[:_CHECK_COLUMN_COUNT]:
        values, frequencies = distributions[column_index]
        changed_rows = np.tile(rows[row_index], (len(values), 1))
        changed_rows[:, column_index] = values
        errors.append(np.abs(frequencies @ predict_rows(changed_rows) - marginals[column_index]).max())
    return float(np.max(errors))
