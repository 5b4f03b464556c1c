"""Risk models of two-year mortality on SUPPORT2: the model's own probability and decision, blanks included."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBClassifier

import argxai
from argxai.testing import check_pack

# None of these columns leaks the outcome.
CATEGORICAL_COLUMNS = ["sex", "dzgroup", "income", "ca"]
NUMERIC_COLUMNS = ["age", "num.co", "scoma", "meanbp", "hrt", "pafi", "alb", "bili", "crea", "sod", "bun", "adls"]
HORIZON_DAYS = 730
THRESHOLD = 0.4
TRAINING_ROW_COUNT = 1500


def build_pipeline(estimator):
    preprocessing = ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), NUMERIC_COLUMNS),
            ("states", OneHotEncoder(handle_unknown="ignore"), CATEGORICAL_COLUMNS),
        ]
    )
    return make_pipeline(preprocessing, estimator)


MODELS = {
    "logistic": (build_pipeline(LogisticRegression()), "linear"),
    "forest": (build_pipeline(RandomForestClassifier(20, max_depth=6, random_state=0)), "trees"),
    "xgboost": (XGBClassifier(n_estimators=30, max_depth=4, enable_categorical=True, n_jobs=1), "trees"),
    "lightgbm": (LGBMClassifier(n_estimators=30, num_leaves=15, n_jobs=1, verbose=-1), "trees"),
}


@pytest.fixture(scope="module")
def patients(data_dir):
    """Return the features and the outcome of the patients whose status at the horizon is known, one row for each."""
    table = pd.read_csv(data_dir / "tabular" / "support2.csv")
    table = table[(table["death"] == 1) | (table["d.time"] >= HORIZON_DAYS)].sample(frac=1, random_state=0)
    features = table[CATEGORICAL_COLUMNS].astype("category").join(table[NUMERIC_COLUMNS])
    return features, ((table["death"] == 1) & (table["d.time"] < HORIZON_DAYS)).astype(int)


@pytest.mark.parametrize("name", MODELS)
def test_pack_gives_the_probability_and_the_decision_of_the_model(patients, name):
    (features, labels), (model, expected_engine) = patients, MODELS[name]
    training_features, training_labels = features[:TRAINING_ROW_COUNT], labels[:TRAINING_ROW_COUNT]
    model.fit(training_features, training_labels)
    pack = argxai.wrap(
        model,
        training_features,
        labels=training_labels,
        hypotheses=["survival", "death"],
        positive="death",
        threshold=THRESHOLD,
        fixed=["age", "sex"],
    )
    assert pack.model.engine_name == expected_engine

    cases = features[-1000:]
    risks = model.predict_proba(cases)[:, 1]
    assert cases.isna().any(axis=1).mean() > 0.5
    actual_risks = [prediction.probability("death") for prediction in pack.predict_many(cases)]
    np.testing.assert_allclose(actual_risks, risks, rtol=0, atol=1e-6)

    # Between the threshold and one half, the decision differs from the likelier class.
    indices = [
        *np.flatnonzero((risks >= THRESHOLD) & (risks < 0.5))[:5],
        *np.flatnonzero(risks < THRESHOLD)[:5],
        *range(5),
    ]
    accepted_hypotheses, counterfactual_count = set(), 0
    for index in indices:
        case = cases.iloc[[index]]
        explanation = pack.explain(case)
        if explanation.verdict.status == "accepted":
            assert explanation.verdict.hypothesis == ("death" if risks[index] >= THRESHOLD else "survival")
            accepted_hypotheses.add(explanation.verdict.hypothesis)
        for item in (item for item in explanation.evidence if item.kind == "counterfactual"):
            changed_risk = model.predict_proba(case.assign(**item.changes).astype(case.dtypes))[0, 1]
            assert item.probability == pytest.approx(
                changed_risk if item.hypothesis == "death" else 1 - changed_risk, abs=1e-6
            )
            assert (changed_risk >= THRESHOLD) != (risks[index] >= THRESHOLD)
            counterfactual_count += 1
    assert accepted_hypotheses == {"death", "survival"}
    assert counterfactual_count >= len(indices) / 2
    check_pack(pack, [cases.iloc[index] for index in indices[::5]], sample_count=4)
