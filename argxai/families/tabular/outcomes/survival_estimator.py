"""Present a model of lifelines, or one with scikit-survival's interface, as a classifier of its event."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from argxai.models.base import Floats
from argxai.schema.errors import PackError

_LIFELINES_TARGET_ATTRIBUTES = ("duration_col", "event_col", "weights_col", "entry_col", "cluster_col")


def get_final_estimator(model: Any) -> Any:
    """Return the last step of a pipeline or the best estimator of a search, recursively, or else `model`.

    Args:
        model: Any fitted model.
    """
    if isinstance(steps := getattr(model, "steps", None), list):
        return get_final_estimator(steps[-1][1])
    return get_final_estimator(model.best_estimator_) if hasattr(model, "best_estimator_") else model


def list_target_columns(model: Any) -> list[str]:
    """Return the columns of a lifelines model's training table that are no covariates, such as the duration.

    Args:
        model: A fitted survival model.
    """
    estimator = get_final_estimator(model)
    return [name for attribute in _LIFELINES_TARGET_ATTRIBUTES if (name := getattr(estimator, attribute, None))]


class SurvivalEstimator:
    """A survival model with `predict_proba` for the event up to the first horizon."""

    def __init__(self, model: Any, horizons: Sequence[float], classes: Sequence[str]) -> None:
        """Check the horizons against the model's follow-up.

        Args:
            model: A fitted model, pipeline or search whose final estimator has `predict_survival_function`.
            horizons: Times in the unit of the model's durations.
            classes: The names of the absence of the event, and of the event.

        Raises:
            PackError: If a horizon is later than the last time in the training data.
        """
        self.model = model
        self.horizons = np.array(horizons, dtype=np.float64)
        self.classes_ = np.array(classes)
        for attribute in ("feature_names_in_", "n_features_in_"):
            if hasattr(model, attribute):
                setattr(self, attribute, getattr(model, attribute))
        estimator = get_final_estimator(model)
        self._takes_times = "times" in signature(estimator.predict_survival_function).parameters
        times = getattr(estimator, "durations" if self._takes_times else "unique_times_", None)
        if times is not None and self.horizons.max() > np.max(times):
            raise PackError(
                f"horizons must be at most the model's longest follow-up, {np.max(times):g}, "
                f"got {self.horizons.max():g}.",
                field="horizons",
                cure="Give them in the unit of the model's durations.",
            )

    def predict_proba(self, table: Any) -> Floats:
        """Return the survival and the risk at the first horizon, shape (row_count, 2).

        Args:
            table: The model's input.
        """
        risks = self.predict_risks(table)[:, 0]
        return np.column_stack([1 - risks, risks])

    def predict_risks(self, table: Any) -> Floats:
        """Return one minus the survival function, shape (row_count, horizon_count).

        Args:
            table: The model's input.
        """
        estimator, table = _apply_transformers(self.model, table)
        if self._takes_times:
            # lifelines orders the rows by time, and the columns of a stratified model by stratum.
            table = table.reset_index(drop=True) if isinstance(table, pd.DataFrame) else table
            curves = estimator.predict_survival_function(table, times=np.sort(self.horizons))
            survival = curves.reindex(index=self.horizons, columns=range(len(table))).to_numpy(dtype=np.float64).T
        else:
            survival = np.array([function(self.horizons) for function in estimator.predict_survival_function(table)])
        risks: Floats = 1 - survival.reshape(-1, len(self.horizons))
        return risks


def _apply_transformers(model: Any, table: Any) -> tuple[Any, Any]:
    """Return the final estimator and its input. A plain scikit-learn pipeline has no `predict_survival_function`."""
    if isinstance(steps := getattr(model, "steps", None), list):
        return _apply_transformers(steps[-1][1], model[:-1].transform(table) if len(steps) > 1 else table)
    return _apply_transformers(model.best_estimator_, table) if hasattr(model, "best_estimator_") else (model, table)
