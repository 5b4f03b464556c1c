"""Wrapped tree ensembles, from a DataFrame through a pipeline to the evidence."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.special import logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, SplineTransformer, StandardScaler

import argxai

NUMBERS = ["lactate", "age"]


def simulate_patients():
    rng = np.random.default_rng(0)
    patients = pd.DataFrame(
        {
            "lactate": rng.gamma(3, 0.7, 300).round(1).astype(np.float32),
            "age": rng.integers(30, 90, 300),
            "ward": rng.choice(["medical", "surgical", "intensive"], 300),
            "stage": pd.Categorical(rng.choice([30, 10, 20], 300)),
        }
    )
    scores = patients.lactate + patients.age / 20 + (patients.ward == "intensive") + (patients.stage == 20)
    patients.loc[rng.random(300) < 0.1, "lactate"] = np.nan
    return patients, np.where(scores + rng.normal(size=300) > 6.5, "death", "survival")


def build_pipeline(numeric_steps, encoder, classifier, **options):
    transformer = make_column_transformer((make_pipeline(*numeric_steps), NUMBERS), remainder=encoder, **options)
    return make_pipeline(transformer, classifier)


MODELS = {
    "scaled_forest": lambda: build_pipeline(
        [SimpleImputer(add_indicator=True), StandardScaler()],
        OneHotEncoder(),
        RandomForestClassifier(10, min_samples_leaf=15, random_state=0),
    ),
    "spline_boosting": lambda: build_pipeline(
        [SimpleImputer(), SplineTransformer()], OrdinalEncoder(), GradientBoostingClassifier(n_estimators=30)
    ),
    "sparse_xgboost": lambda: build_pipeline(
        [SimpleImputer(), StandardScaler()], OneHotEncoder(), xgboost.XGBClassifier(n_estimators=10), sparse_threshold=1
    ),
    "text_histogram": lambda: HistGradientBoostingClassifier(max_iter=20, categorical_features=["ward", "stage"]),
    "categorical_xgboost": lambda: xgboost.XGBClassifier(n_estimators=10, enable_categorical=True),
    "categorical_lightgbm": lambda: lightgbm.LGBMClassifier(n_estimators=20, min_data_per_group=5, verbose=-1),
}


@pytest.mark.parametrize("name", MODELS)
def test_evidence_is_exact_and_proved(name):
    patients, outcomes = simulate_patients()
    if name.startswith("categorical"):
        patients = patients.astype({"ward": "category"})
    model = MODELS[name]().fit(patients, (outcomes == "death").astype(int))
    pack = argxai.wrap(
        model,
        patients,
        hypotheses=["survival", "death"],
        positive="death",
        threshold=0.3,
        fixed=["age"],
        keep_rows=True,
    )
    assert pack.model.engine_name == "trees"

    def predict_risk(table, changes):
        return model.predict_proba(table.assign(**changes).astype(patients.dtypes))[:, 1].astype(float).mean()

    counterfactual_count = 0
    for index in (0, 1, 2, int(patients.lactate.isna().argmax())):
        case = patients.iloc[[index]]
        risk, evidence = predict_risk(case, {}), pack.explain(case).evidence
        attribution = next(
            item for item in evidence if item.kind == "attribution" and item.finding == "age" and not item.against
        )
        weight = logit(risk) - logit(predict_risk(patients.iloc[[index] * len(patients)], {"age": patients.age.values}))
        assert attribution.weight == pytest.approx(weight if attribution.hypothesis == "death" else -weight, abs=1e-5)
        [result] = [item for item in evidence if item.kind.endswith("counterfactual")]
        if result.kind == "counterfactual":
            changes = {key: int(value) if key == "stage" else value for key, value in result.changes.items()}
            changed_risk = predict_risk(case, changes)
            assert result.minimal and "age" not in changes and (changed_risk >= 0.3) != (risk >= 0.3)
            assert result.probability == pytest.approx(changed_risk if risk < 0.3 else 1 - changed_risk, abs=1e-6)
            counterfactual_count += 1
        else:
            assert result.proved
    assert counterfactual_count


def test_calibrated_ensemble_takes_the_general_path():
    patients, outcomes = simulate_patients()
    model = CalibratedClassifierCV(RandomForestClassifier(3, random_state=0), cv=2, ensemble=False)
    assert argxai.wrap(model.fit(patients[NUMBERS], outcomes), patients[NUMBERS]).model.engine_name == "general"
