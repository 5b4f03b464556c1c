"""`method="shap"`, and SHAP values that were computed elsewhere."""

import sys

import numpy as np
import pandas as pd
import pytest
import shap
from sklearn.linear_model import LogisticRegression

import argxai
from argxai.schema.errors import MissingExtra

CASE = {"lactate": 2.0, "age": 0.5, "sodium": -1.5, "noise": 0.1}


@pytest.fixture(scope="module")
def sepsis_setup():
    rng = np.random.default_rng(0)
    features = pd.DataFrame(rng.normal(size=(100, 4)).round(2), columns=list(CASE))
    labels = np.where(features @ [1.5, 2, 1, 0] > rng.logistic(size=100), "sepsis", "healthy")
    model = LogisticRegression().fit(features, labels)
    return model, features, argxai.wrap(model, features, keep_rows=True)


def get_attributions(explanation, method):
    return {
        item.finding: item
        for item in explanation.evidence
        if item.kind == "attribution" and item.method == method and item.hypothesis == "sepsis" and not item.against
    }


def test_values_equal_the_closed_form_for_a_linear_model(sepsis_setup):
    model, features, pack = sepsis_setup
    attributions = get_attributions(pack.explain(CASE, method="shap"), "shap")
    expected_weights = (model.coef_[0] * (pd.Series(CASE) - features.mean())).to_dict()
    assert {name: item.weight for name, item in attributions.items()} == pytest.approx(expected_weights, abs=1e-5)
    assert attributions["lactate"].checks.keys() >= {"stability", "agreement", "strength"}
    assert all(check.passed for check in attributions["lactate"].checks.values())


def test_result_is_reproducible_and_leaves_the_global_random_state(sepsis_setup):
    pack = argxai.wrap(
        lambda rows: 1 / (1 + np.exp(-3 - rows.prod(axis=1))), sepsis_setup[1], hypotheses=["healthy", "sepsis"]
    )
    state = np.random.get_state()[1].copy()
    assert pack.explain(CASE, method="shap").evidence == pack.explain(CASE, method="shap").evidence
    assert (np.random.get_state()[1] == state).all()


def test_network_gets_values_for_its_known_findings_only():
    pack = argxai.load_pack("tloc")
    explanation = pack.explain("seizure", method="shap")
    attributions = [item for item in explanation.evidence if item.kind == "attribution"]
    assert {item.method for item in attributions} == {"shap"}
    assert {item.finding for item in attributions} <= explanation.findings.keys()


def test_missing_library_names_the_extra(sepsis_setup, monkeypatch):
    monkeypatch.delitem(sys.modules, "argxai.explainers.shapley", raising=False)
    monkeypatch.setitem(sys.modules, "shap", None)
    with pytest.raises(MissingExtra, match="'shap' extra"):
        sepsis_setup[2].explain(CASE, method="shap")


def test_one_unnamed_output_of_an_explanation_is_read_by_its_index(sepsis_setup):
    model, features, pack = sepsis_setup
    result = shap.Explainer(model.predict_proba, features)(pd.DataFrame([CASE]))
    attributions = get_attributions(pack.explain(CASE, outside=[result[0, :, 1]]), "shap")
    assert attributions["lactate"].checks["agreement"].passed


@pytest.mark.parametrize(
    ("lang", "expected_text", "faulty_text"),
    [("en", "not used as reasons", "stand up"), ("de", "nicht als Gründe verwendet", "nicht stand")],
)
def test_exact_values_that_are_small_or_on_another_baseline_are_not_called_faulty(
    sepsis_setup, lang, expected_text, faulty_text
):
    model, features, pack = sepsis_setup
    result = shap.LinearExplainer(model, features[features["age"] > 0.5])(pd.DataFrame([CASE]))
    explanation = pack.explain(CASE, outside=[result[0]], lang=lang)
    faults = {name: item.details.get("fault") for name, item in get_attributions(explanation, "shap").items()}
    assert faults == {"lactate": None, "sodium": None, "age": "other_baseline", "noise": "weak"}
    assert expected_text in explanation.text
    assert faulty_text not in explanation.text


def test_sign_that_no_baseline_gives_is_a_disagreement(sepsis_setup):
    explanation = sepsis_setup[2].explain(
        CASE, outside=[{"tool": "shap", "hypothesis": "sepsis", "values": {"lactate": -1}}]
    )
    assert get_attributions(explanation, "shap")["lactate"].details["fault"] == "disagrees"
    assert "does not stand up" in explanation.text
