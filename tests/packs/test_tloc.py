"""The tloc pack's answers to invented textbook cases."""

import json
from pathlib import Path

import pytest

from argxai.training.evaluation import evaluate

VIGNETTES_PATH = Path(__file__).parents[2] / "examples" / "tloc" / "vignettes.jsonl"
VIGNETTES = {row["id"]: row["findings"] for row in map(json.loads, VIGNETTES_PATH.read_text().splitlines())}


def test_vignettes_meet_the_targets(tloc):
    metrics = evaluate(tloc, VIGNETTES_PATH).figures
    assert metrics["cases"] + metrics["other_cause_cases"] == len(VIGNETTES)
    assert metrics["alerts"]["sensitivity"] == 1
    assert metrics["alerts"]["benign_alert_rate"] <= 0.1
    assert metrics["accuracy"] >= 0.95
    assert metrics["subtypes"]["accuracy"] >= 0.9
    assert metrics["accepted"]["fraction"] >= 0.55
    assert metrics["verdicts"]["wrong"] == metrics["subtypes"]["wrong"] == 0


@pytest.mark.parametrize(
    "vignette_id", ["aortic stenosis", "Stokes-Adams attack with brief jerks", "convulsive arrhythmic syncope"]
)
def test_cardiac_syncope_without_prodrome_is_not_taken_for_epilepsy(tloc, vignette_id):
    explanation = tloc.explain(VIGNETTES[vignette_id])
    assert explanation.verdict.hypothesis == "syncope"
    assert explanation.prediction.probability("cardiac") > 0.6


@pytest.mark.parametrize(
    "findings",
    [{"severe_headache": "yes"}, {"abdominal_or_back_pain": "yes"}, {"systolic_bp": 72, "oxygen_saturation": 90}],
)
def test_emergency_withholds_verdict_on_apparent_faint(tloc, findings):
    explanation = tloc.explain(VIGNETTES["faint at a blood test"] | findings)
    assert explanation.alerts[0].severity == "emergency"
    assert explanation.verdict.status == "undecided"


def test_disputed_number_raises_its_own_alert(tloc):
    reports = [{"source": "paramedic", "value": 140}, {"source": "patient", "value": 80}]
    assert tloc.explain({"heart_rate": reports}).alerts[0].severity == "emergency"


def test_major_risk_feature_leaves_benign_subtype_open(tloc):
    findings = VIGNETTES["autonomic failure"]
    assert tloc.explain(findings).verdict.subtype == "orthostatic"
    assert tloc.explain(findings | {"heart_murmur": "yes"}).verdict.subtype is None


def test_verdict_is_undecided_under_16(tloc):
    findings = VIGNETTES["faint at a blood test"]
    assert tloc.explain(findings | {"age": 16}).verdict.status == "accepted"
    assert tloc.explain(findings | {"age": 15}).verdict.status == "undecided"
    assert tloc.explain(findings | {"age": [{"source": "patient", "value": 15}]}).verdict.status == "undecided"


def test_score_is_an_argument_that_can_be_challenged(tloc):
    findings, argument_id = VIGNETTES["ventricular tachycardia after infarction"], "a:rule:egsys_high"
    revision = tloc.challenge(findings, [{"argument": argument_id, "text": "The palpitations were ectopic beats."}])
    labels = [
        next(argument.label for argument in explanation.graph.arguments if argument.id == argument_id)
        for explanation in (tloc.explain(findings), revision.explanation)
    ]
    assert labels == ["in", "out"]


def test_red_flag_screen_of_plain_faint_takes_five_questions(tloc):
    findings = VIGNETTES["faint at a blood test"]
    answer = tloc.next(findings)
    grouped_ids = {name for question in answer.screening for name in question.findings}
    single_ids = [item.finding for item in answer.questions if item.red_flag and item.finding not in grouped_ids]
    assert [question.id for question in answer.screening if question.red_flag] == [
        "emergency_signs",
        "cardiac_symptoms",
        "risk_history",
        "examination",
    ]
    assert single_ids == ["abnormal_ecg"]


def build_findings(present_ids, **other_findings):
    return dict.fromkeys(present_ids.split(), "yes") | other_findings


CONVULSION = build_findings("prolonged_jerking lateral_tongue_bite postictal_confusion", age=30)
FAINT = build_findings("situational_trigger lightheadedness", age=30, abnormal_ecg="no", postural_bp_drop="no")


@pytest.mark.parametrize(
    ("other_findings", "expected_hypothesis"),
    [
        (build_findings("head_injury"), "epilepsy"),
        (build_findings("focal_neurological_sign"), "epilepsy"),
        (build_findings("not_recovered known_epilepsy"), "epilepsy"),
        (build_findings("not_recovered"), None),
        (build_findings("head_injury severe_headache"), None),
        (build_findings("head_injury", systolic_bp=80), None),
        (build_findings("female", systolic_bp=170), None),
    ],
)
def test_seizure_is_accepted_only_under_emergency_that_it_explains(tloc, other_findings, expected_hypothesis):
    explanation = tloc.explain(CONVULSION | other_findings)
    assert explanation.alerts[0].severity == "emergency"
    assert explanation.verdict.hypothesis == expected_hypothesis


@pytest.mark.parametrize(
    ("changes", "expected_severity"),
    [({}, "urgent"), ({"age": 70}, "emergency"), ({"age": None}, "emergency"), ({"not_recovered": None}, "emergency")],
)
def test_head_injury_is_emergency_unless_recorded_as_minor(tloc, changes, expected_severity):
    findings = FAINT | {"head_injury": "yes", "not_recovered": "no", "focal_neurological_sign": "no"}
    assert tloc.explain(findings | changes).alerts[0].severity == expected_severity


@pytest.mark.parametrize("present_ids", ["emotional_trigger loss_of_tone frequent_episodes", "no_warning upright_only"])
def test_remembered_collapse_is_undecided(tloc, present_ids):
    findings = build_findings(f"{present_ids} recalls_event", postictal_confusion="no")
    assert tloc.explain(findings).verdict.status == "undecided"


def test_patient_gets_one_instruction_under_emergency(tloc):
    explanation = tloc.explain(build_findings("severe_headache bleeding heart_murmur"), audience="patient")
    assert explanation.text.count("call the emergency number") == 1
    assert "heart murmur" in explanation.text
    assert not any(phrase in explanation.text for phrase in ("24 hours", "still open", "ECG"))


def test_subtype_is_argued_from_its_strongest_sign(tloc):
    sentence = next(item.text for item in tloc.explain(FAINT).sentences if "reflex syncope" in item.text)
    assert "situational trigger" in sentence


def test_score_is_stated_under_alert_only_if_it_does_not_reassure(tloc):
    assert "EGSYS" in tloc.explain(VIGNETTES["ventricular tachycardia after infarction"], style="detailed").text
    absent_ids = ["palpitations", "heart_disease", "heart_failure", "during_exertion", "onset_lying_down"]
    findings = FAINT | dict.fromkeys(absent_ids, "no")
    assert "EGSYS" in tloc.explain(findings, style="detailed").text
    assert "EGSYS" not in tloc.explain(findings | {"pregnancy": "yes"}, style="detailed").text


def test_rare_cardiac_emergency_is_not_attributed_to_another_cause(tloc):
    findings = build_findings("onset_from_sleep family_sudden_death ecg_inherited_pattern", age=37, female="no")
    explanation = tloc.explain(findings)
    assert "none_of_these" in [item.code for item in explanation.evidence if item.kind == "doubt"]
    assert "another cause" not in explanation.text
