"""Which estimators get an engine, and that the model's own answer survives either way."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE, SelectKBest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, QuantileTransformer, StandardScaler
from sklearn.svm import LinearSVC

import argxai


class CappedLogisticRegression(LogisticRegression):
    def predict_proba(self, features):
        positive_probabilities = super().predict_proba(features)[:, 1].clip(0.2, 0.8)
        return np.column_stack([1 - positive_probabilities, positive_probabilities])


def build_pipeline(*transformers):
    return make_pipeline(*transformers, LogisticRegression())


MODELS = {
    "discriminant": (LinearDiscriminantAnalysis(), "linear"),
    "sgd": (SGDClassifier(loss="log_loss", alpha=0.1, random_state=0), "linear"),
    "search": (
        GridSearchCV(build_pipeline(StandardScaler()), {"standardscaler__with_std": [True, False]}, cv=2),
        "linear",
    ),
    "fixed_threshold": (FixedThresholdClassifier(build_pipeline(StandardScaler()), threshold=0.2), "linear"),
    "tuned_threshold": (TunedThresholdClassifierCV(LogisticRegression(), cv=2, thresholds=5), "linear"),
    "calibrated_svm": (CalibratedClassifierCV(LinearSVC(), cv=2, ensemble=False), "linear"),
    "selection": (make_pipeline(SelectKBest(k=3), RFE(LogisticRegression(), n_features_to_select=2)), "linear"),
    "quantiles": (build_pipeline(QuantileTransformer(n_quantiles=20)), "linear"),
    "clipping": (build_pipeline(FunctionTransformer(lambda table: table.clip(-5, 5))), "linear"),
    "imputation": (build_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), "linear"),
    "dropped_column": (build_pipeline(ColumnTransformer([("kept", "passthrough", ["a", "c"])])), "linear"),
    "interactions": (build_pipeline(PolynomialFeatures()), "general"),
    "components": (build_pipeline(PCA(2)), "general"),
    "neighbour_imputation": (build_pipeline(KNNImputer()), "general"),
    "calibrated_ensemble": (CalibratedClassifierCV(LogisticRegression(), cv=2), "general"),
    "overridden_output": (CappedLogisticRegression(), "general"),
}


@pytest.mark.parametrize("name", MODELS)
def test_engine_is_used_only_where_it_reproduces_the_model(name):
    model, expected_engine = MODELS[name]
    rng = np.random.default_rng(0)
    features = pd.DataFrame(rng.normal(size=(120, 4)).round(1), columns=list("abcd"))
    labels = (features["a"] - features["c"] > rng.logistic(size=120)).astype(int)
    cases = pd.DataFrame(rng.normal(size=(20, 4)) * np.geomspace(0.1, 300, 20)[:, None], columns=list("abcd"))
    if "imputation" in name:
        features.iloc[::7, 0] = cases.iloc[::3, 0] = cases.iloc[::4, 1] = np.nan
    pack = argxai.wrap(model.fit(features, labels), features)
    assert pack.model.engine_name == expected_engine
    assert f"engine={expected_engine}" in repr(pack)
    actual = [prediction.probability("1") for prediction in pack.predict_many(cases)]
    assert actual == pytest.approx(model.predict_proba(cases)[:, 1], abs=1e-9)
