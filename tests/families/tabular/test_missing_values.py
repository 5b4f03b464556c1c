"""Blanks and missing-value codes of a wrapped model, checked against the estimator itself."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from xgboost import XGBClassifier

import argxai
from argxai.schema.errors import CaseError, PackError
from argxai.testing import ConformanceError, check_model, check_pack

RNG = np.random.default_rng(3)
FEATURES = pd.DataFrame({"lactate": RNG.uniform(1, 9, 240).round(1), "age": RNG.uniform(30, 90, 240).round()})
FEATURES.loc[:89, "lactate"] = np.nan
LABELS = np.where(RNG.logistic(size=240) < FEATURES.lactate.fillna(0) - 4 + (FEATURES.age - 60) / 30, "sepsis", "viral")


def fit_pipeline(*steps, features=FEATURES):
    return make_pipeline(*steps, LogisticRegression(max_iter=500)).fit(features, LABELS)


def test_a_blank_is_a_reason_with_the_models_own_probability():
    model = fit_pipeline(SimpleImputer(add_indicator=True))
    pack, case = argxai.wrap(model, FEATURES, keep_rows=True), FEATURES.iloc[[0]]
    explanation, expected = pack.explain(case), model.predict_proba(case)[0, 1]
    assert explanation.prediction.probability("viral") == pytest.approx(expected, abs=1e-6)
    [reason] = [item for item in explanation.evidence if item.kind == "attribution" and item.missing]
    mean = model.predict_proba(FEATURES.assign(age=case.age[0]))[:, 1].mean()
    assert reason.weight == pytest.approx(logit(expected) - logit(mean), abs=1e-4)
    assert "no measurement of lactate is available" in explanation.text
    assert "Messwert" in pack.explain(case, lang="de").text
    assert "lactate" not in {statement.finding for statement in explanation.graph.statements}
    assert "lactate" in pack.next(case).text
    check_pack(pack, [case, FEATURES.iloc[1], FEATURES.iloc[100]], sample_count=2)


def test_the_text_says_when_marginalizing_matters():
    pack = argxai.wrap(fit_pipeline(SimpleImputer(add_indicator=True)), FEATURES, missing="marginalize")
    assert "depending on lactate" in pack.explain({"age": 60}).text
    assert "Je nach lactate" in pack.explain({"age": 60}, lang="de").text
    assert "depending on" not in pack.explain({"lactate": 9}).text


def test_the_mode_is_decided_per_finding():
    model = fit_pipeline(make_column_transformer((SimpleImputer(), ["lactate"]), remainder="passthrough"))
    assert [finding.missing for finding in argxai.wrap(model, FEATURES).spec.findings] == ["model", "marginalize"]


@pytest.mark.parametrize(("missing", "message"), [("model", "does not accept"), ("impute", "must be 'model' or")])
def test_an_impossible_mode_is_rejected(missing, message):
    with pytest.raises(PackError, match=message):
        argxai.wrap(fit_pipeline(features=FEATURES.fillna(0)), FEATURES, missing=missing)


@pytest.mark.parametrize("imputes", [True, False])
def test_a_declared_code_is_missing_in_a_saved_pack(imputes, tmp_path):
    features, labels = FEATURES.fillna(-999), (LABELS == "sepsis").astype(int)
    selector = make_column_transformer((SimpleImputer(missing_values=-999) if imputes else "passthrough", [1, 0]))
    final_step = LogisticRegression() if imputes else XGBClassifier(missing=-999, n_estimators=5, n_jobs=1)
    model = make_pipeline(selector, final_step).fit(features, labels)
    argxai.wrap(model, features, out=tmp_path / "pack")
    pack = argxai.load_pack(tmp_path / "pack")
    assert pack.spec.finding_by_id["lactate"].range[0] >= 1
    explanation = pack.explain({"lactate": "-999", "age": features.age[0]})
    assert "lactate" not in explanation.findings
    assert explanation.prediction.probability("1") == pytest.approx(model.predict_proba(features[:1])[0, 1], abs=1e-6)


def test_the_conformance_suite_detects_a_misread_row():
    features = FEATURES.fillna(0)
    pack = argxai.wrap(fit_pipeline(features=features), features)
    check_model(pack, [features.iloc[[100]]], sample_count=0)
    object.__setattr__(pack.row_adapter, "extract_findings", lambda row: {"lactate": 1.0, "age": 30.0})
    with pytest.raises(ConformanceError, match="the caller's row"):
        check_model(pack, [features.iloc[[100]]], sample_count=0)


def test_a_subset_is_not_sufficient_because_the_omitted_finding_reads_as_missing():
    labels = np.where(LABELS == "viral", "healthy", LABELS)  # a diagnosis would need a present sign
    model = fit_pipeline(SimpleImputer(add_indicator=True)).fit(FEATURES, labels)
    pack = argxai.wrap(model, FEATURES, findings={"age": {"risk_factor": False}})
    assert pack.explain({"age": 75}).verdict.hypothesis == "healthy"
    assert model.predict_proba(FEATURES.dropna().assign(age=75))[:, 0].mean() < 0.5
    assert pack.sufficient({"lactate": 1, "age": 75}).findings == {"lactate": 1}
    assert "the lack of a measurement of lactate" in pack.sufficient({"age": 75}).text


@pytest.mark.parametrize(
    ("missing", "threshold", "expected_status"),
    [
        ("model", 0.01, "accepted"),
        ("model", 0.3, "accepted"),
        ("marginalize", 0.01, "accepted"),
        ("marginalize", 0.3, "undecided"),
    ],
)
def test_an_average_risk_is_undecided_only_if_marginalized_findings_could_change_its_side(
    missing, threshold, expected_status
):
    features = FEATURES.dropna()
    labels = np.where(
        np.random.default_rng(0).logistic(size=len(features)) < (features.lactate - 7) / 2, "sepsis", "viral"
    )
    model = make_pipeline(SimpleImputer(), LogisticRegression()).fit(features, labels)
    pack = argxai.wrap(model, features, missing=missing, threshold=threshold, positive="sepsis")
    explanation = pack.explain({"age": 60})
    assert explanation.verdict.status == expected_status


def test_an_unseen_count_is_refused_with_the_numeric_argument_as_the_remedy():
    features = pd.DataFrame({"count": np.resize(np.arange(4), len(LABELS))})
    model = fit_pipeline(features=features)
    with pytest.raises(CaseError, match="wrap the model with it in `numeric`"):
        argxai.wrap(model, features).predict({"count": 4})
    expected = model.predict_proba(pd.DataFrame({"count": [4]}))[0, 0]
    prediction = argxai.wrap(model, features, numeric=["count"]).predict({"count": 4})
    assert prediction.probability("sepsis") == pytest.approx(expected, abs=1e-6)


def test_a_loaded_pack_predicts_each_row_of_a_dataframe(tmp_path):
    model = fit_pipeline(SimpleImputer(add_indicator=True))
    argxai.wrap(model, FEATURES, out=tmp_path / "pack")
    predictions = argxai.load_pack(tmp_path / "pack").predict_many(FEATURES[85:95])
    actual = [prediction.probability("viral") for prediction in predictions]
    assert actual == pytest.approx(model.predict_proba(FEATURES[85:95])[:, 1], abs=1e-6)
