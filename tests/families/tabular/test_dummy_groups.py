"""Dummy columns as one finding."""

import json

import numpy as np
import pandas as pd
import pytest
from skl2onnx import to_onnx
from sklearn.linear_model import LogisticRegression

import argxai
from argxai.schema.errors import CaseError, PackError
from support.cli import run_cli

RNG = np.random.default_rng(5)
TABLE = pd.DataFrame({"age": RNG.uniform(30, 80, 200).round(), "smoking": RNG.choice(["current", "ex", "never"], 200)})
LABELS = np.where(RNG.logistic(size=200) < TABLE.smoking.map({"current": 2, "ex": 0, "never": -2}), "copd", "asthma")


@pytest.mark.parametrize("options", [{}, {"dtype": int}, {"drop_first": True}, {"dummy_na": True}])
def test_the_model_never_receives_an_impossible_row(options):
    table = TABLE.assign(smoking=TABLE.smoking.mask(TABLE.index < 15)) if "dummy_na" in options else TABLE
    features = pd.get_dummies(table, **options)
    model, set_counts = LogisticRegression(max_iter=500).fit(features, LABELS), set()

    def predict(rows):
        set_counts.update(rows.drop(columns="age").sum(axis=1))
        return model.predict_proba(rows)

    pack = argxai.wrap(predict, features, fixed=["age"])
    assert list(pack.spec.finding_by_id) == ["age", "smoking"]
    actual = [prediction.probability("1") for prediction in pack.predict_many(features[:30])]
    assert actual == pytest.approx(model.predict_proba(features[:30])[:, 1], abs=1e-6)
    evidence = pack.explain({"age": 50, "smoking": "never"}).evidence
    assert {name for item in evidence if item.kind == "counterfactual" for name in item.changes} == {"smoking"}
    pack.explain({"age": 50})
    assert set_counts == ({0, 1} if "drop_first" in options else {1})


def test_a_group_is_detected_under_a_reworded_header():
    features = pd.get_dummies(TABLE)
    model, background = LogisticRegression(max_iter=500).fit(features, LABELS), features.copy()
    background.columns = features.columns.str.replace("_", " ").str.title()
    pack = argxai.wrap(model, background)
    assert pack.read(background.iloc[0]).findings["smoking"] == TABLE.smoking[0]
    expected = model.predict_proba(features[:1])[0, 1]
    assert pack.predict(features.iloc[0]).probability("copd") == pytest.approx(expected, abs=1e-6)


def test_flags_that_are_exclusive_by_chance_stay_separate():
    features = pd.DataFrame({"has_gout": TABLE.index < 5, "has_lupus": TABLE.index > 193})
    assert len(argxai.wrap(LogisticRegression().fit(features, LABELS), features).spec.findings) == 2


def test_a_declared_group_names_its_reference_state():
    features = pd.get_dummies(TABLE, drop_first=True)
    model = LogisticRegression(max_iter=500).fit(features, LABELS)
    pack = argxai.wrap(model, features, groups={"tobacco": {"yes": None, "quit": "smoking_ex", "no": "smoking_never"}})
    assert pack.read({"smoking_ex": 0, "smoking_never": 0}).findings == {"tobacco": "yes"}
    assert pack.read({"smoking_ex": 0}).findings == {}
    with pytest.raises(CaseError, match="At most one"):
        pack.read({"smoking_ex": 1, "smoking_never": 1})
    with pytest.raises(PackError, match="not 0 and 1"):
        argxai.wrap(model, features, groups={"tobacco": ["age", "smoking_ex"]})


@pytest.mark.parametrize("is_onnx", [False, True])
def test_batch_reads_dummy_columns_with_a_saved_pack(is_onnx, tmp_path):
    features = pd.get_dummies(TABLE)
    model = LogisticRegression(max_iter=500).fit(features, LABELS)
    source = to_onnx(model, features.to_numpy(np.float32)[:1]) if is_onnx else model
    argxai.wrap(source, features, out=tmp_path / "pack")
    features[:4].to_csv(tmp_path / "cases.csv", index=False)
    run_cli("batch", str(tmp_path / "pack"), str(tmp_path / "cases.csv"), "--out", str(tmp_path / "out.jsonl"))
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [line["findings"]["smoking"] for line in lines] == list(TABLE.smoking[:4])
    actual = [line["prediction"]["hypotheses"][0]["probability"] for line in lines]
    assert actual == pytest.approx(model.predict_proba(features[:4]).max(axis=1), abs=1e-6)


@pytest.mark.parametrize("has_complete_group", [True, False])
@pytest.mark.parametrize("drop_first", [True, False])
def test_a_blank_gets_the_models_own_probability(has_complete_group, drop_first):
    table = TABLE.assign(smoking=TABLE.smoking.mask(TABLE.index < 30))
    if has_complete_group:
        table["sex"] = np.resize(["female", "male"], len(table))
    features = pd.get_dummies(table, drop_first=drop_first)
    model = LogisticRegression(max_iter=500).fit(features, LABELS)
    pack = argxai.wrap(model, features)
    expected = model.predict_proba(features[:1])[0, 0]
    assert pack.predict(features.iloc[0]).probability("asthma") == pytest.approx(expected, abs=1e-6)
    blank_case = features.iloc[0].drop(features.filter(like="smoking").columns)
    assert pack.predict(blank_case).probability("asthma") == pytest.approx(expected, abs=1e-6)
    assert ("other" in pack.spec.finding_by_id["smoking"].states) == (drop_first or not has_complete_group)
