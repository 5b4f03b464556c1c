"""Select the importer for an estimator."""

from collections.abc import Callable
from typing import Any

from argxai.families.tabular.engines.trees.ensemble import TreeEnsemble
from argxai.families.tabular.engines.trees.importers.lightgbm_models import import_lightgbm
from argxai.families.tabular.engines.trees.importers.scikit_learn import (
    import_forest,
    import_gradient_boosting,
    import_histogram_boosting,
)
from argxai.families.tabular.engines.trees.importers.xgboost_models import import_xgboost

_IMPORTER_BY_BASE_CLASS: dict[tuple[str, str], Callable[[Any], TreeEnsemble | None]] = {
    ("sklearn", "BaseDecisionTree"): import_forest,
    ("sklearn", "ForestClassifier"): import_forest,
    ("sklearn", "ForestRegressor"): import_forest,
    ("sklearn", "BaseGradientBoosting"): import_gradient_boosting,
    ("sklearn", "BaseHistGradientBoosting"): import_histogram_boosting,
    ("xgboost", "XGBModel"): import_xgboost,
    ("xgboost", "Booster"): import_xgboost,
    ("lightgbm", "LGBMModel"): import_lightgbm,
    ("lightgbm", "Booster"): import_lightgbm,
}


def import_ensemble(estimator: object) -> TreeEnsemble | None:
    """Return the estimator's trees, or None if it is not a supported tree ensemble.

    Args:
        estimator: Any fitted model.
    """
    for base_class in type(estimator).__mro__:
        if importer := _IMPORTER_BY_BASE_CLASS.get((base_class.__module__.partition(".")[0], base_class.__name__)):
            return importer(estimator)
    return None
