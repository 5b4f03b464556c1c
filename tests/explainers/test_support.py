"""A diagnosis needs a present sign, and enough evidence to separate it from its rivals."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import argxai
from argxai.io.signs import is_normal_value, is_risk_factor
from argxai.schema.spec import Finding
from support.emergencies import COLD_CASE, LIKELIHOODS, load_cough_pack
from support.rules import build_rule

ALL_ABSENT = dict.fromkeys(LIKELIHOODS, "absent")


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return load_cough_pack(tmp_path_factory.mktemp("cough"))


def get_reason_codes(explanation):
    return [reason.code for reason in explanation.verdict.reasons]


@pytest.mark.parametrize(
    "case", [{"runny_nose": "absent", "sore_throat": "absent"}, {"smoker": "present", "runny_nose": "absent"}]
)
def test_absences_and_risk_factors_carry_no_verdict(pack, case):
    explanation = pack.explain(case, audience="patient")
    assert explanation.prediction.probability("pneumonia") > 0.55
    assert get_reason_codes(explanation) == ["no_present_sign"]
    assert "pneumonia" not in explanation.text.casefold()


def test_promise_holds_without_the_doubt_explainer(tmp_path):
    pack = load_cough_pack(tmp_path, explainers={"attribution": {}})
    assert get_reason_codes(pack.explain(ALL_ABSENT)) == ["none_of_these"]
    assert get_reason_codes(pack.explain({})) == ["no_findings"]


def test_absence_of_disease_is_accepted_on_absent_signs_but_not_on_risk_factors(tmp_path):
    pack = load_cough_pack(tmp_path, hypotheses=("healthy", "allergy", "pneumonia"))
    assert pack.explain({"fever": "absent", "itchy_eyes": "absent"}).verdict.hypothesis == "healthy"
    assert "no_present_sign" in get_reason_codes(pack.explain({"smoker": "absent"}))


def test_thin_evidence_needs_a_range_clear_of_the_rivals(tmp_path):
    case = {"itchy_eyes": "present"}
    assert load_cough_pack(tmp_path, sample_size=1000).explain(case).verdict.hypothesis == "allergy"
    assert get_reason_codes(load_cough_pack(tmp_path, sample_size=10).explain(case)) == ["overlapping_ranges"]


def test_prevailing_rule_needs_a_present_sign_of_its_own(tmp_path):
    rules = [build_rule("xray", "infiltrate", "pneumonia"), build_rule("afebrile", "not pollen_test", "pneumonia")]
    pack = load_cough_pack(tmp_path, rules, precedence="rules")
    assert pack.explain(ALL_ABSENT | {"infiltrate": "present"}).verdict.hypothesis == "pneumonia"
    assert get_reason_codes(pack.explain(COLD_CASE | {"pollen_test": "absent"})) == ["no_present_sign"]


def test_text_says_that_the_base_rate_carries_the_lead(pack):
    text = pack.explain({"sore_throat": "present", "fever": "present"}).text
    assert "leads by its base rate (60%): the findings do not favour it over pneumonia" in text
    assert "base rate" not in pack.explain(COLD_CASE).text


@pytest.mark.parametrize(
    ("pack_name", "case", "code"),
    [
        (
            "tloc",
            dict.fromkeys(["lightheadedness", "sweating", "nausea", "eyes_closed", "eeg_epileptiform"], "no"),
            None,
        ),
        ("tloc", {"over_two_minutes": "present", "emotional_trigger": "present"}, None),
        ("dermatology", None, "none_of_these"),
    ],
)
def test_shipped_packs_give_a_patient_no_diagnosis(pack_name, case, code):
    pack = argxai.load_pack(pack_name)
    explanation = pack.explain(
        case or {item.id: 0 for item in pack.spec.findings if item.id != "age"}, audience="patient"
    )
    assert explanation.verdict.status == "undecided"
    assert code is None or code in get_reason_codes(explanation)
    assert "most likely" not in explanation.text


@pytest.mark.parametrize(
    ("classes", "options", "expected"),
    [
        (["flu", "cold"], {}, None),
        (["0", "1"], {}, "0"),
        (["flu", "cold"], {"positive": "cold", "threshold": 0.3}, "flu"),
    ],
)
def test_wrapped_model_without_any_sign(classes, options, expected):
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (200, 3)), columns=["cough", "ache", "rash"])
    labels = np.array(classes)[(table.sum(axis=1) > 1).astype(int)]
    pack = argxai.wrap(LogisticRegression().fit(table, labels), table, **options)
    explanation = pack.explain({"cough": 0, "ache": 0, "rash": 0})
    assert (explanation.prediction.top, explanation.verdict.hypothesis) == (classes[0], expected)


@pytest.mark.parametrize(
    ("fields", "value", "expected"),
    [
        ({"states": ["Yes", "No"]}, "No", True),
        ({"states": ["0", "1", "2"]}, "0", True),
        ({"states": ["0", "1"], "state_aliases": {"0": ["left"]}}, "0", False),
        ({"states": ["low", "normal", "high"]}, "low", False),
        ({"states": ["sinus", "other"], "normal_states": ["sinus"]}, "sinus", True),
        ({"states": [], "range": [0, 3]}, 0.0, True),
        ({"states": [], "range": [-3, 3]}, 0.0, False),
    ],
)
def test_normal_values(fields, value, expected):
    assert is_normal_value(Finding(id="sign", **fields), value) is expected


def test_risk_factors_are_inferred_unless_declared():
    names = ["Age", "patientSex", "family_history", "stage", "haemorrhage"]
    assert [name for name in names if is_risk_factor(Finding(id=name))] == names[:3]
    assert not is_risk_factor(Finding(id="history_of_fever", risk_factor=False))
