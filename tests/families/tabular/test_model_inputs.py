"""Boosters, multi-output labels and string cells, checked against the model itself."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import argxai
from argxai.schema.errors import PackError

RNG = np.random.default_rng(7)
FEATURES = pd.DataFrame(RNG.uniform(1, 9, (150, 2)).round(1), columns=["sodium", "urea"])
IS_HIGH = FEATURES > 5


@pytest.mark.parametrize("is_bound", [False, True])
@pytest.mark.parametrize("library", ["lightgbm", "xgboost"])
def test_a_boosters_columns_are_matched_by_name(library, is_bound, tmp_path):
    features = FEATURES.mask(FEATURES > 8).assign(ward=pd.Categorical(np.resize(["icu", "general"], 150)))
    if library == "lightgbm":
        parameters = {"objective": "binary", "num_threads": 1, "verbose": -1}
        booster = lightgbm.train(parameters, lightgbm.Dataset(features, IS_HIGH.sodium), 5)
        expected = booster.predict(features)
    else:
        matrix = xgboost.DMatrix(features, IS_HIGH.sodium, enable_categorical=True)
        booster = xgboost.train({"objective": "binary:logistic", "nthread": 1}, matrix, 5)
        expected = booster.predict(matrix)
    pack = argxai.wrap(booster.predict if is_bound else booster, features.iloc[:, ::-1], out=tmp_path / "pack")
    assert [item.probability("1") for item in pack.predict_many(features)] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("positive", "negative"), [("ja", "nein"), (1, 0), (1, -1), ("abnormal", "none")])
def test_each_label_follows_its_own_classes(positive, negative):
    labels = IS_HIGH.assign(never=False).map(lambda is_high: positive if is_high else negative)
    pack = argxai.wrap(DecisionTreeClassifier().fit(FEATURES, labels), FEATURES, multilabel=True)
    prediction = pack.predict({"sodium": 8, "urea": 2})
    assert [prediction.probability(label) for label in "012"] == [1, 0, 0]


def test_a_label_without_a_positive_class_is_rejected():
    labels = IS_HIGH.map(lambda is_high: "left" if is_high else "right")
    with pytest.raises(PackError, match="left, right"):
        argxai.wrap(DecisionTreeClassifier().fit(FEATURES, labels), FEATURES, multilabel=True)


@pytest.mark.parametrize("cells", [("True", "False"), ("TRUE", "FALSE"), ("01", "02"), ("1.0", "2.5")])
def test_a_string_cell_keeps_its_spelling(cells, tmp_path):
    features = pd.DataFrame({"code": np.where(IS_HIGH.urea, *cells)})
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression()).fit(features, IS_HIGH.urea)
    features.to_csv(tmp_path / "background.csv", index=False)
    predictions = argxai.wrap(model, tmp_path / "background.csv").predict_many(features)
    assert [item.probability("true") for item in predictions] == pytest.approx(model.predict_proba(features)[:, 1])
