"""The verdict, range and questions of a pack whose rules are its model."""

import json

import pytest
import yaml

import argxai
from argxai.reports.markdown import to_markdown
from argxai.schema.errors import OptionError, PackError
from argxai.testing import check_pack
from support.cli import invoke_command
from support.scores import SCORES_DIRECTORY, SEVERE_PNEUMONIA, create_rules_pack, load_score

UREA_PENDING = SEVERE_PNEUMONIA | {"confusion": "absent", "respiratory_rate": 20, "urea": None}
FLAGS = [{"id": name} for name in ("cough", "fever", "rash")]
FLAG_SCORE = {"points": [{"if": flag["id"], "points": 1} for flag in FLAGS]}


def test_score_is_stated_item_by_item_without_probabilities():
    pack = load_score("curb65")
    explanation = pack.explain(SEVERE_PNEUMONIA)
    assert (explanation.verdict.status, explanation.verdict.hypothesis) == ("accepted", "high")
    assert explanation.text.startswith("CURB-65 is 4: high risk. Confusion, urea (9 mmol/L), ")
    assert [item.amount for item in explanation.evidence] == [1, 1, 1, 0, 1]
    assert (explanation.prediction.outcome.value, explanation.prediction.hypotheses) == (4, [])
    assert "probabilit" not in explanation.model_dump_json()
    assert "%" not in explanation.model_dump_json() + to_markdown(explanation, pack)
    assert pack.explain(SEVERE_PNEUMONIA, lang="de").text.startswith("Der CURB-65-Score beträgt 4: hohes Risiko.")


def test_range_within_one_band_is_accepted():
    case = {"confusion": "present", "urea": 9, "age": 80}
    explanation = load_score("curb65").explain(case)
    assert explanation.verdict.hypothesis == "high"
    assert (explanation.prediction.outcome.value, explanation.prediction.outcome.range) == (None, (3, 5))
    response = load_score("curb65").next(case)
    assert (response.stop, response.questions) == (True, [])


def test_range_across_bands_is_undecided_and_asks_for_the_item():
    response = load_score("curb65").next(UREA_PENDING)
    assert response.explanation.verdict.status == "undecided"
    assert response.explanation.prediction.outcome.list_possible_bands() == ["low", "moderate"]
    assert [question.finding for question in response.questions] == ["urea"]
    assert "CURB-65 is 1 to 2" in response.text


def test_next_omits_an_item_that_cannot_change_the_band():
    absent_findings = ["no_likelier_diagnosis", "immobilization", "recent_surgery", "previous_thrombosis"]
    case = dict.fromkeys([*absent_findings, "previous_embolism", "malignancy"], False) | {"heart_rate": 110}
    # From 1.5 points, only the 3 points for thrombosis signs pass 4, with or without haemoptysis.
    assert [question.finding for question in load_score("wells_pe").next(case).questions] == ["thrombosis_signs"]


def test_exclusive_entries_on_one_finding_do_not_add_up():
    assert load_score("cha2ds2_vasc").predict({}).outcome.range == (0, 9)


def test_graded_item_has_its_lowest_grade_as_minimum(tmp_path):
    grades = [{"if": f"pain = {state}", "points": points} for state, points in [("mild", 1), ("severe", 3)]]
    findings = [{"id": "pain", "states": ["mild", "severe"]}, *FLAGS]
    scores = {"points": [*grades, {"if": "fever", "points": 4}]}
    pack = create_rules_pack(tmp_path, findings, [("points <= 3", "low"), ("points > 3", "high")], scores)
    explanation = pack.explain({"fever": False})
    assert (explanation.prediction.outcome.range, explanation.verdict.hypothesis) == ((1, 3), "low")


def test_range_covered_by_two_rules_of_one_band_is_accepted(tmp_path):
    conclusions = [("points = 0", "low"), ("points = 1", "low"), ("points >= 2", "high")]
    pack = create_rules_pack(tmp_path, FLAGS, conclusions, FLAG_SCORE)
    assert pack.explain({"cough": False, "fever": False}).verdict.hypothesis == "low"


@pytest.mark.parametrize("case", [{"cough": True, "fever": False, "rash": False}, {"cough": False, "fever": False}])
def test_score_in_a_gap_between_bands_is_undecided(tmp_path, case):
    pack = create_rules_pack(tmp_path, FLAGS, [("points = 0", "low"), ("points >= 2", "high")], FLAG_SCORE)
    assert [reason.code for reason in pack.explain(case).verdict.reasons] == ["no_conclusion"]


def test_rules_without_a_score_decide_and_conflict(tmp_path):
    pack = create_rules_pack(tmp_path, FLAGS, [("cough", "low"), ("fever", "high")])
    assert pack.explain({"cough": False, "fever": True}).text.startswith("Rule 1 holds: high.")
    assert pack.explain({"cough": True, "fever": True}).verdict.status == "undecided"
    check_pack(pack, sample_count=6)


def test_what_if_and_challenges_change_the_verdict():
    pack = load_score("curb65")
    assert pack.what_if(UREA_PENDING, {"urea": 9}).explanation.verdict.hypothesis == "moderate"
    withdrawal = pack.challenge(SEVERE_PNEUMONIA, [{"finding": "urea"}, {"finding": "age"}])
    assert withdrawal.explanation.prediction.outcome.range == (2, 4)
    objection = pack.challenge(SEVERE_PNEUMONIA, [{"argument": "a:rule:high_score", "question": "applies"}])
    assert [response.explanation.verdict.status for response in (withdrawal, objection)] == ["undecided"] * 2
    assert "Taken at face value, CURB-65 is 4" in objection.text
    assert "Treat in hospital" not in objection.text


def test_why_and_sufficient_answer_without_probabilities():
    pack = load_score("curb65")
    assert pack.why(SEVERE_PNEUMONIA, "low").text.startswith("It is not low risk. CURB-65 is 4")
    assert list(pack.sufficient(SEVERE_PNEUMONIA).findings) == ["confusion", "urea", "respiratory_rate"]


def test_attribution_method_is_rejected():
    with pytest.raises(OptionError, match="needs probabilities"):
        load_score("curb65").explain(SEVERE_PNEUMONIA, method="lime")


def test_child_is_outside_an_adult_score():
    verdict = load_score("curb65").explain(SEVERE_PNEUMONIA | {"age": 6}).verdict
    assert [reason.code for reason in verdict.reasons] == ["out_of_range"]


def test_commands_report_the_score(tmp_path):
    directory, table_path = SCORES_DIRECTORY / "curb65", tmp_path / "cases.csv"
    table_path.write_text("confusion,urea,age\nyes,9,80\nno,,70\n")
    invoke_command("batch", directory, table_path, "--out", tmp_path / "results.jsonl")
    lines = (tmp_path / "results.jsonl").read_text().splitlines()
    assert [json.loads(line)["verdict"]["hypothesis"] for line in lines] == ["high", None]
    output = invoke_command("predict", directory, directory / "examples/severe.json", "--format", "text").stdout
    assert output.endswith("CURB-65 4 (high risk)\n")
    invoke_command("cohort", directory, table_path, "--out", tmp_path / "cohort.html")
    assert "high risk" in (tmp_path / "cohort.html").read_text().lower()
    with pytest.raises(OptionError, match="gives no probabilities"):
        invoke_command("evaluate", directory, table_path)


@pytest.mark.parametrize(
    ("conclusions", "spec_fields", "message"),
    [
        ([("cough", "low")], {}, "concludes the hypothesis 'high'"),
        ([("cough", "low"), ("top(low)", "high")], {}, "has no such output"),
        ([("cough", "low"), ("fever", "high")], {"mode": "multilabel"}, "needs mode 'exclusive'"),
        ([("cough", "low"), ("fever", "high")], {"model": {"kind": "rules", "score": "sum"}}, "no score 'sum'"),
    ],
)
def test_invalid_pack_is_rejected(tmp_path, conclusions, spec_fields, message):
    with pytest.raises(PackError, match=message):
        create_rules_pack(tmp_path, FLAGS, conclusions, **spec_fields)


def test_rule_with_precedence_decides_without_the_models_findings(tmp_path):
    network = {"format": 1, "target": "risk", "variables": {"risk": {"states": ["low", "high"], "rows": [{"p": 0.5}]}}}
    (tmp_path / "network.yaml").write_text(yaml.safe_dump(network))
    model = {"kind": "bayes", "file": "network.yaml"}
    create_rules_pack(tmp_path, FLAGS, [("cough", "low"), ("fever", "high")], model=model, precedence="rules")
    explanation = argxai.load_pack(tmp_path).explain({"fever": True})
    assert explanation.verdict.hypothesis == "high"
    assert (
        explanation.text == "A rule that is ranked above the model decides, and speaks for high: rule 1 holds (a test)."
    )
