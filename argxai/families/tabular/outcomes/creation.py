"""Create the model that the `model` section of a tabular pack describes."""

from typing import Any, cast

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.model import Classifier, TabularModel
from argxai.families.tabular.outcomes.options import RegressionOptions, SurvivalOptions
from argxai.families.tabular.outcomes.regression import RegressionModel
from argxai.families.tabular.outcomes.survival import SurvivalModel
from argxai.schema.spec import PackSpec


def create_tabular_model(
    spec: PackSpec, classifier: Classifier, background: BackgroundData, imputation_count: int
) -> TabularModel | RegressionModel:
    """Return a regression or survival model if `spec.model` has that section, and else a classification model.

    Args:
        spec: The pack specification, with validated `model` options.
        classifier: The user's model on encoded rows. For survival, its `estimator` is a `SurvivalEstimator`.
        background: The model's background data.
        imputation_count: The number of background rows over which unknown findings are marginalized.
    """
    if options := spec.model.options.get("regression"):
        return RegressionModel(
            spec, classifier, background, imputation_count, RegressionOptions.model_validate(options)
        )
    if options := spec.model.options.get("survival"):
        python_classifier = cast(Any, classifier)
        return SurvivalModel(
            spec,
            lambda rows: python_classifier.estimator.predict_risks(python_classifier.build_table(rows)),
            background,
            imputation_count,
            SurvivalOptions.model_validate(options),
        )
    return TabularModel(spec, classifier, background, imputation_count)
