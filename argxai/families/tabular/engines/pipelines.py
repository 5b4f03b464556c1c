"""Split a fitted scikit-learn estimator into its transformers, its final estimator and its calibration."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np

from argxai.models.base import Floats

# Wrappers whose `predict_proba` is that of the estimator that they hold.
_DELEGATING_CLASS_NAMES = frozenset({"FixedThresholdClassifier", "FrozenEstimator", "TunedThresholdClassifierCV"})
_SELECTOR_CLASS_NAMES = frozenset({"RFE", "RFECV"})


@dataclass(frozen=True)
class PipelineParts:
    """The stages of a fitted estimator, in the order in which a row passes through them."""

    transformers: tuple[Any, ...]
    estimator: Any
    calibrator: Callable[[Floats], Floats] | None

    def build_estimator_input(self, build_table: Callable[[Floats], Any], rows: Floats) -> Any:
        """Return the DataFrame, array or sparse matrix that `estimator` receives.

        Args:
            build_table: Maps encoded rows to the DataFrame or array that the whole pipeline takes.
            rows: Encoded cases, shape (row_count, column_count).
        """
        table = build_table(rows)
        for transformer in self.transformers:
            table = transformer.transform(table)
        return table

    def compute_input_matrix(self, build_table: Callable[[Floats], Any], rows: Floats) -> Floats:
        """Return the input of `estimator` as floats, shape (row_count, input_count).

        Args:
            build_table: Maps encoded rows to the DataFrame or array that the whole pipeline takes.
            rows: Encoded cases, shape (row_count, column_count).
        """
        table = self.build_estimator_input(build_table, rows)
        if hasattr(table, "tocoo"):
            entries = table.tocoo()
            is_xgboost = type(self.estimator).__module__.startswith("xgboost")  # it reads absent entries as missing
            matrix: Floats = np.full(entries.shape, np.nan if is_xgboost else 0.0)
            matrix[entries.row, entries.col] = entries.data
            return matrix
        if hasattr(table, "iloc"):
            return np.column_stack([_convert_to_numbers(values) for _, values in table.items()])
        return np.asarray(table, dtype=np.float64)


def _convert_to_numbers(values: Any) -> Floats:
    """Return a Series as floats: a category as its code, and text, which some trees read natively, as a checksum."""
    if values.dtype == "category":
        values = values.cat.codes.mask(values.isna())
    elif values.dtype.kind == "O":
        values = values.map(lambda cell: crc32(cell.encode()) if isinstance(cell, str) else cell)
    numbers: Floats = values.to_numpy(np.float64, na_value=np.nan)
    return numbers


def _calibrate_log_odds(calibrate_probabilities: Callable[[Floats], Floats], log_odds: Floats) -> Floats:
    return calibrate_probabilities(np.exp(-np.logaddexp(0, -log_odds)))


def split_pipeline(estimator: Any) -> PipelineParts:
    """Return the stages of `estimator`, with all nested pipelines, searches and wrappers removed.

    A calibration is separated only if it is binary and holds one estimator. The mean of several is not a function of
    one score.

    Args:
        estimator: A fitted estimator.
    """
    transformers: list[Any] = []
    calibrator: Callable[[Floats], Floats] | None = None
    while True:
        class_name = type(estimator).__name__
        if class_name in _DELEGATING_CLASS_NAMES:  # first, because FrozenEstimator forwards all attributes
            estimator = vars(estimator).get("estimator_", estimator.estimator)
        elif class_name in _SELECTOR_CLASS_NAMES:
            transformers.append(estimator)
            estimator = estimator.estimator_
        elif hasattr(estimator, "best_estimator_"):
            estimator = estimator.best_estimator_
        elif hasattr(estimator, "named_steps"):
            *steps, estimator = (step for _, step in estimator.steps)
            transformers += [step for step in steps if hasattr(step, "transform")]  # not "passthrough" or a resampler
        elif (
            calibrator is None
            and len(calibrated_classifiers := getattr(estimator, "calibrated_classifiers_", [])) == 1
            and len(estimator.classes_) == 2
            and estimator.method in ("isotonic", "sigmoid")
        ):
            calibrator = calibrated_classifiers[0].calibrators[0].predict
            is_isotonic, estimator = estimator.method == "isotonic", calibrated_classifiers[0].estimator
            if is_isotonic and hasattr(
                estimator, "predict_proba"
            ):  # it was then fitted to probabilities, not to scores
                calibrator = partial(_calibrate_log_odds, calibrator)
        else:
            return PipelineParts(tuple(transformers), estimator, calibrator)
