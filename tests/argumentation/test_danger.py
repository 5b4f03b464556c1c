"""Emergencies, other causes and merged alerts, in every output."""

import shutil

import pytest
import yaml

import argxai
from argxai.api.cds_hooks.cards import build_cards
from argxai.api.fhir.assessment import build_risk_assessment
from argxai.api.fhir.inputs import read_assessment_input
from argxai.reports.formats import render_report
from argxai.testing import check_pack
from support.emergencies import COLD_CASE, HYPOTHESES, PNEUMONIA_CASE, load_cough_pack
from support.fhir import build_questionnaire_response
from support.risks import HIGH_RISK_CASE, LOW_RISK_CASE, wrap_risk_model
from support.rules import build_rule, write_rules
from support.scores import SEVERE_PNEUMONIA, load_score

STRIDOR = {"stridor": "present"}


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return load_cough_pack(tmp_path_factory.mktemp("cough"))


def get_reason_codes(explanation):
    return [reason.code for reason in explanation.verdict.reasons]


@pytest.mark.parametrize("audience", ["expert", "trainee", "patient"])
@pytest.mark.parametrize(("lang", "opening"), [("en", "Emergency: "), ("de", "Notfall: ")])
def test_no_style_or_move_names_a_benign_cause(pack, audience, lang, opening):
    case, options = COLD_CASE | STRIDOR, {"audience": audience, "lang": lang}
    responses = [pack.explain(case, style=style, **options) for style in pack.describe().styles]
    assert {(item.verdict.status, *get_reason_codes(item)) for item in responses} == {("undecided", "emergency")}
    responses += [pack.why(case, name, **options) for name in HYPOTHESES]
    responses += [pack.run_move(name, case, **options) for name in ("next", "sufficient", "positions")]
    responses.append(pack.what_if(case, {"fever": "absent"}, **options))
    for response in responses:
        assert response.text.startswith(opening)
        assert not any(word in response.text.casefold() for word in (*HYPOTHESES, "%"))


def test_dangerous_cause_stays_accepted_without_its_rivals(pack):
    explanation = pack.explain(PNEUMONIA_CASE | STRIDOR, audience="trainee")
    assert explanation.verdict.hypothesis == "pneumonia"
    assert "pneumonia (98%)" in explanation.text
    assert explanation.set_aside == ["cold", "allergy"]
    assert "unlikely" not in explanation.text


def test_only_withdrawing_the_finding_restores_the_verdict(pack):
    case = COLD_CASE | STRIDOR
    assert pack.challenge(case, [{"finding": "stridor"}]).explanation.verdict.hypothesis == "cold"
    objection = {"argument": "a:rule:stridor", "text": "The rule is too cautious."}
    assert get_reason_codes(pack.explain(case, challenges=[objection])) == ["emergency"]


def test_disputed_finding_withholds_the_verdict_in_every_position(pack):
    reports = [{"source": "nurse", "value": "present"}, {"source": "patient", "value": "absent"}]
    response = pack.positions(COLD_CASE | {"stridor": reports})
    assert response.explanation.alerts[0].severity == "emergency"
    assert response.hypotheses == [[], []]


@pytest.mark.parametrize("precedence", ["neither", "rules", "model"])
def test_rule_for_a_benign_cause_is_defeated(tmp_path, precedence):
    pack = load_cough_pack(tmp_path, [build_rule("pollen", "pollen_test", "allergy")], precedence=precedence)
    for case, expected in ((COLD_CASE, None), (PNEUMONIA_CASE, "pneumonia")):
        explanation = pack.explain(case | STRIDOR | {"pollen_test": "present"}, audience="trainee")
        assert explanation.verdict.hypothesis == expected
        assert "pollen says so" not in explanation.text.casefold()


def test_other_cause_gives_none_of_these_even_for_a_dangerous_cause(pack):
    explanation = pack.explain(PNEUMONIA_CASE | {"leg_swelling": "present"})
    assert get_reason_codes(explanation) == ["none_of_these"]
    assert "None of these" in explanation.text
    assert "pneumonia" not in explanation.text.casefold()


def test_related_alerts_merge(pack):
    [alert] = pack.explain(COLD_CASE | dict.fromkeys(["wheeze", "stridor", "cyanosis"], "present")).alerts
    assert (alert.id, alert.severity, alert.merged_ids) == ("airway", "emergency", ["oxygen", "asthma"])
    assert alert.findings == ["stridor", "cyanosis", "wheeze"]
    assert alert.text.count("call the emergency team") == 1
    assert "review today" not in alert.text
    assert all(alert.text.count(name) == 1 for name in alert.findings)


def test_reports_and_cards_show_no_ranking(pack):
    explanation = pack.explain(COLD_CASE | STRIDOR)
    percent = f"{explanation.prediction.probability('cold'):.0%}"
    assert percent in render_report(pack.explain(COLD_CASE), "svg", pack)
    for format_name in ("markdown", "html", "svg"):
        assert percent not in render_report(explanation, format_name, pack)
    assert [card.indicator for card in build_cards(pack, explanation).cards] == ["critical", "info"]
    source = read_assessment_input(pack, build_questionnaire_response(questionnaire=None), {})
    assessment = build_risk_assessment(pack, explanation, source)
    assert "prediction" not in assessment
    assert assessment["mitigation"].startswith("Emergency: ")


def write_emergency_rule(pack, rules_directory, condition):
    alerts = {"now": {"severity": "emergency", "action": "act now"}}
    write_rules(rules_directory, [build_rule("now", condition, "alert(now)")], "", pack.spec, alerts=alerts)
    return rules_directory / "rules.yaml"


def test_only_the_positive_side_of_a_risk_is_stated(tmp_path):
    risk_pack = wrap_risk_model()
    rules_path = write_emergency_rule(risk_pack, tmp_path, f"known({next(iter(LOW_RISK_CASE))})")
    pack = argxai.Pack.assemble(risk_pack.spec, risk_pack.model, rules=rules_path)
    low, high = pack.explain(LOW_RISK_CASE), pack.explain(HIGH_RISK_CASE)
    assert (get_reason_codes(low), low.decision) == (["emergency"], None)
    assert "threshold" not in low.text
    assert (high.verdict.hypothesis, high.decision.side) == ("death", "above")


def test_only_the_top_band_of_a_score_is_stated(tmp_path):
    shutil.copytree(load_score("curb65").directory, tmp_path, dirs_exist_ok=True)
    rules = yaml.safe_load((tmp_path / "rules.yaml").read_text("utf-8"))
    rules["alerts"] = {"now": {"severity": "emergency", "action": "act now"}}
    rules["rules"] = [rule for rule in rules["rules"] if "alert" not in rule["then"]]
    rules["rules"].append(build_rule("now", "known(age)", "alert(now)"))
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rules), encoding="utf-8")
    pack = argxai.load_pack(tmp_path)
    assert pack.explain(SEVERE_PNEUMONIA).verdict.hypothesis == "high"
    mild_case = {
        "confusion": "no",
        "urea": 4,
        "respiratory_rate": 14,
        "systolic_pressure": 120,
        "diastolic_pressure": 80,
    }
    explanation = pack.explain(mild_case | {"age": 30})
    assert get_reason_codes(explanation) == ["emergency"]
    assert "low risk" not in explanation.text


def test_pack_with_emergencies_keeps_every_promise(pack):
    report = check_pack(pack, [COLD_CASE | STRIDOR, PNEUMONIA_CASE | STRIDOR], sample_count=3)
    assert report.results["check_emergency_has_no_benign_verdict"].status == "passed"
