import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

import argxai
from argxai.schema.spec import PackSpec
from argxai.testing import check_pack
from argxai.verbalization.template_repository import load_builtin_locale
from support.risks import BANDS, HIGH_RISK_CASE, LOW_RISK_CASE, compute_risk, simulate_cohort, wrap_risk_model

CUTOFFS = {"id": "death", "accept_at": 0.1, "reject_at": 0.05}


@pytest.fixture(scope="module")
def pack():
    return wrap_risk_model(
        bands=BANDS, horizon="30 days", settings={"decision": {"positive": "death", "base_rate": 0.14}}
    )


def list_counterfactuals(explanation):
    return [item for item in explanation.evidence if item.kind == "counterfactual"]


def wrap_outputs(compute_columns, hypotheses, **arguments):
    return argxai.wrap(
        lambda rows: np.column_stack(compute_columns(compute_risk(rows), rows)),
        simulate_cohort()[0],
        hypotheses=hypotheses,
        **arguments,
    )


def test_flagged_case_has_the_positive_verdict_though_survival_is_likelier(pack):
    explanation = pack.explain(HIGH_RISK_CASE)
    assert (explanation.prediction.top, explanation.verdict.hypothesis) == ("survival", "death")
    assert explanation.decision.probability == pytest.approx(compute_risk(HIGH_RISK_CASE))
    texts = [sentence.text for sentence in explanation.sentences if sentence.role == "body"]
    assert texts[:2] == [
        "30-day risk of death is 32%, in the high band: above the 10% threshold, and higher than the cohort's 14%.",
        "Bilirubin (4.6) and ascites raise it most.",
    ]
    assert texts[-1] == "Discuss with the transplant team."


@pytest.mark.parametrize("case", [HIGH_RISK_CASE, LOW_RISK_CASE])
def test_counterfactual_crosses_the_threshold(pack, case):
    [counterfactual] = list_counterfactuals(pack.explain(case))
    assert (compute_risk(case | counterfactual.changes) >= 0.1) != (compute_risk(case) >= 0.1)


def test_no_style_calls_a_side_of_the_threshold_likely(pack):
    styles = pack.verbalizer.repository.list_public_styles()
    assert len(styles) > 5
    for style, lang, audience in product(styles, ("en", "de"), ("expert", "trainee", "patient")):
        explanation = pack.explain(HIGH_RISK_CASE, style=style, lang=lang, audience=audience)
        assert explanation.text.startswith(explanation.decision.text)
        assert not re.search(r"likely|survival|am wahrscheinlichsten", explanation.text)
        assert ("transplant" in explanation.text) == (audience != "patient")


def test_risk_pack_keeps_every_promise(pack):
    check_pack(pack, [HIGH_RISK_CASE, LOW_RISK_CASE], sample_count=2)


def test_alert_withholds_the_action():
    rule = {"id": "low", "if": "albumin < 3.5", "then": "alert(liver)", "source": "a test", "says": "albumin is low"}
    rules = {"alerts": {"liver": {"severity": "urgent", "action": "call a doctor"}}, "rules": [rule]}
    assert wrap_risk_model(bands=BANDS).explain(LOW_RISK_CASE).decision.action == "Review in a year"
    explanation = wrap_risk_model(bands=BANDS, rules=rules).explain(LOW_RISK_CASE)
    assert explanation.alerts
    assert explanation.decision.action is None
    assert "Review" not in explanation.text


def test_unknown_finding_that_could_cross_is_stated_and_asked(pack):
    case = {"bilirubin": 3.2, "ascites": False}
    explanation, response = pack.explain(case), pack.next(case)
    assert explanation.decision.decisive_unknowns == ["albumin"]
    assert "Albumin is not known, and could move the risk below the threshold." in explanation.text
    assert not response.stop
    assert 0 < response.questions[0].crossing_probability < 1
    assert response.questions[0].reason.endswith("across the threshold.")


def test_questions_stop_when_no_answer_could_cross(pack):
    case = {"bilirubin": 6.5, "ascites": True}
    assert pack.explain(case).decision.decisive_unknowns == []
    assert pack.next(case).stop


def test_dialogue_follows_the_threshold(pack):
    assert pack.why(HIGH_RISK_CASE).hypothesis == "death"
    assert "enough to put the risk above the threshold" in pack.sufficient(HIGH_RISK_CASE).text
    revision = pack.what_if(HIGH_RISK_CASE, {"bilirubin": 0.5})
    assert revision.verdict_changed
    assert "the risk of death falls from 32% to 7%" in revision.text


@pytest.mark.parametrize("multilabel", [False, True])
def test_cutoffs_of_a_hypothesis_govern_verdict_wording_and_counterfactual(multilabel):
    pack = wrap_outputs(
        lambda risk, rows: [risk, 0.3 + 0.1 * rows["ascites"] if multilabel else 1 - risk],
        ["death", "other"],
        multilabel=multilabel,
        settings={"hypotheses": [CUTOFFS, {"id": "other"}]},
    )
    explanation = pack.explain(HIGH_RISK_CASE)
    assert (explanation.verdict.status, explanation.verdict.hypothesis) == ("accepted", "death")
    assert "risk of death is 32%: above the 10% threshold" in explanation.text
    [counterfactual] = [item for item in list_counterfactuals(explanation) if item.instead_of == "death"]
    assert compute_risk(HIGH_RISK_CASE | counterfactual.changes) <= 0.05
    assert pack.explain(HIGH_RISK_CASE | {"bilirubin": 0.5}).verdict.status == "undecided"
    check_pack(pack, [HIGH_RISK_CASE, LOW_RISK_CASE], sample_count=1)


def test_accept_at_alone_decides_a_label():
    settings = {"hypotheses": [{"id": "death", "accept_at": 0.1}]}
    pack = wrap_outputs(lambda risk, _: [risk], ["death"], multilabel=True, settings=settings)
    assert [pack.explain(case).verdict.status for case in (HIGH_RISK_CASE, LOW_RISK_CASE)] == ["accepted", "rejected"]


def test_threshold_outranks_a_likelier_class_of_three():
    pack = wrap_outputs(
        lambda risk, _: [risk, 0.8 * (1 - risk), 0.2 * (1 - risk)],
        ["death", "home", "hospice"],
        positive="death",
        threshold=0.1,
    )
    explanation = pack.explain(HIGH_RISK_CASE)
    assert explanation.verdict.hypothesis == "death"
    assert "The likeliest answer is still home (55%)." in explanation.text
    assert pack.explain(LOW_RISK_CASE).verdict.hypothesis == "home"
    check_pack(pack, [HIGH_RISK_CASE, LOW_RISK_CASE], sample_count=1)


def test_likeliest_class_below_its_threshold_is_set_aside():
    pack = wrap_outputs(
        lambda risk, _: [risk, 0.8 * (1 - risk), 0.2 * (1 - risk)],
        ["death", "home", "hospice"],
        positive="home",
        threshold=0.7,
    )
    explanation = pack.explain(HIGH_RISK_CASE)
    assert (explanation.prediction.top, explanation.verdict.hypothesis) == ("home", None)
    assert "the threshold sets it aside" in explanation.text


def test_horizon_without_a_threshold_keeps_the_proof_standard():
    pack = wrap_risk_model(threshold=None, horizon="in hospital")
    explanation = pack.explain(LOW_RISK_CASE, audience="trainee")
    assert (explanation.verdict.hypothesis, explanation.decision.side) == ("survival", None)
    assert explanation.text.startswith("The risk of death (in hospital) is 4%: lower than the cohort's")
    check_pack(pack, [HIGH_RISK_CASE], sample_count=1)


def test_lead_by_the_prior_names_the_base_rate():
    background = pd.DataFrame(np.random.default_rng(1).random((200, 2)) < 0.2, columns=["cough", "fever"])
    pack = argxai.wrap(
        lambda rows: 0.02 + 0.1 * rows["cough"] * rows["fever"] + 0.04 * rows.astype(float).sum(axis=1),
        background,
        hypotheses=["cold", "pneumonia"],
    )
    assert "Cold leads by its base rate (96%)" in pack.explain({"cough": True, "fever": True}).text
    assert "base rate" not in pack.explain({"cough": False, "fever": False}).text


@pytest.mark.parametrize(
    ("probability", "threshold", "expected"),
    [
        (0.23, 0.1, "23%"),
        (0.097, 0.1, "9.7%"),
        (0.104, 0.1, "10.4%"),
        (0.09999, 0.1, "just under 10%"),
        (0.10001, 0.1, "just over 10%"),
        (0.1, 0.1, "10%"),
        (0.076, 0.078, "7.6%"),
        (0.1232, 0.123456, "12%"),
        (0.001, 0.1, "under 1%"),
        (0.004, 0.002, "0.4%"),
        (0.0, 0.002, "under 0.2%"),
        (1.0, 0.1, "over 99%"),
    ],
)
def test_rounding_stays_on_its_side_of_the_threshold(probability, threshold, expected):
    assert load_builtin_locale("en").format_percent(probability, [threshold]) == expected


@pytest.mark.parametrize(("decision", "expected_ids"), [(None, []), ({"positive": "b"}, ["b"])])
def test_several_cutoffs_of_an_exclusive_pack_apply_only_to_the_positive_hypothesis(decision, expected_ids, caplog):
    document = wrap_risk_model().spec.model_dump(exclude_defaults=True)
    hypotheses = [{"id": name, "accept_at": 0.4} for name in "abc"]
    spec = PackSpec.model_validate(document | {"hypotheses": hypotheses, "decision": decision})
    assert list(spec.cutoffs) == expected_ids
    assert ("the proof standard decides" in caplog.text) == (decision is None)
