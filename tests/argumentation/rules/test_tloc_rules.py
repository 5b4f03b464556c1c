"""The clinical content of the tloc pack's rules."""

import re
from pathlib import Path

import pytest

from argxai.argumentation.rules import load_rules
from argxai.io.documents import read_document
from argxai.schema.spec import PackSpec
from support.rules import apply_rules, get_claim_labels

ROOT = Path(__file__).parents[3]
PACK_DIRECTORY = ROOT / "knowledge" / "packs" / "tloc"
SPEC = read_document(PACK_DIRECTORY / "pack.yaml", PackSpec)
RULES = load_rules(PACK_DIRECTORY / "rules.yaml", SPEC)

NORMAL_NUMBERS = {"age": 30, "systolic_bp": 120, "heart_rate": 70, "oxygen_saturation": 98, "temperature": 37}
NORMAL_NUMBERS |= {"glucose": 5, "qtc": 410, "qrs_duration": 90, "qrs_axis": 40}
ALL_ABSENT_CASE = dict.fromkeys(SPEC.finding_by_id, "absent") | NORMAL_NUMBERS
SIMPLE_FAINT_CASE = ALL_ABSENT_CASE | {"upright_only": "yes", "lightheadedness": "yes", "tonic_posture": "yes"}
TYPICAL_FAINT_CASE = {"situational_trigger": "yes", "nausea": "yes"}


def create_probabilities(top_class):
    probabilities = dict.fromkeys(["epilepsy", "reflex", "orthostatic", "cardiac", "pnes"], 0.01) | {top_class: 0.96}
    return probabilities | {"syncope": sum(probabilities[name] for name in SPEC.parent_by_subtype)}


def build_graph(findings, top_class="reflex"):
    return apply_rules(RULES, findings, create_probabilities(top_class), SPEC)


def get_alerts(findings, top_class="reflex"):
    return {alert.id: alert for alert in build_graph(findings, top_class).alerts}


def get_severities(findings, top_class="reflex"):
    alerts = get_alerts(findings, top_class)
    return {name: alert.severity for name, alert in alerts.items() if alert.severity != "info"}


def get_score_range(builder, rule_id):
    [score_range] = builder.arguments[f"a:rule:{rule_id}"].audience_text.score_ranges.values()
    return score_range


def get_rule_label(builder, rule_id):
    return builder.compute_labels().arguments.get(f"a:rule:{rule_id}")


@pytest.mark.parametrize(
    ("findings", "expected_alert", "expected_severity"),
    [
        *(
            ({name: "yes"}, "cardiac_assessment", "urgent")
            for name in (
                *("abnormal_ecg", "heart_failure", "during_exertion", "family_sudden_death", "new_breathlessness"),
                *("heart_murmur", "palpitations", "heart_disease", "onset_lying_down"),
            )
        ),
        *(
            ({name: "yes"}, "cardiac_emergency", "emergency")
            for name in ("ecg_conduction_block", "ecg_arrhythmia", "ecg_ischaemia", "ecg_inherited_pattern")
        ),
        ({"troponin_raised": "yes"}, "cardiac_emergency", "emergency"),
        ({"qtc": 470}, "cardiac_assessment", "urgent"),
        ({"qtc": "0.5 s"}, "cardiac_emergency", "emergency"),
        ({"chest_pain": "yes"}, "acute_chest_pain", "emergency"),
        ({"bleeding": "yes"}, "haemorrhage", "emergency"),
        ({"abdominal_or_back_pain": "yes"}, "aortic_emergency", "emergency"),
        ({"abdominal_or_back_pain": "yes", "pregnancy": "yes"}, "ectopic_pregnancy", "emergency"),
        ({"pregnancy": "yes", "prolonged_jerking": "yes"}, "eclampsia", "emergency"),
        ({"embolism_risk": "yes"}, "embolism_assessment", "urgent"),
        ({"embolism_risk": "yes", "heart_rate": 110}, "pulmonary_embolism", "emergency"),
        ({"severe_headache": "yes"}, "intracranial_emergency", "emergency"),
        ({"focal_neurological_sign": "yes"}, "intracranial_emergency", "emergency"),
        ({"not_recovered": "yes"}, "incomplete_recovery", "emergency"),
        ({"glucose": "45 mg/dL"}, "hypoglycaemia", "emergency"),
        ({"temperature": "102 °F", "postictal_confusion": "yes"}, "serious_infection", "emergency"),
        ({"intoxication_or_withdrawal": "yes"}, "intoxication", "emergency"),
        ({"systolic_bp": 89}, "unstable_vital_signs", "emergency"),
        ({"oxygen_saturation": 91}, "unstable_vital_signs", "emergency"),
        ({"heart_rate": 131}, "unstable_vital_signs", "emergency"),
        ({"heart_rate": [{"source": "paramedic", "value": 131}]}, "unstable_vital_signs", "emergency"),
        ({"heart_rate": 39}, "cardiac_emergency", "emergency"),
    ],
)
def test_red_flag_raises_alert_and_defeats_simple_faint(findings, expected_alert, expected_severity):
    assert get_severities(findings)[expected_alert] == expected_severity
    assert get_severities(SIMPLE_FAINT_CASE | findings)[expected_alert] == expected_severity
    assert get_rule_label(build_graph(SIMPLE_FAINT_CASE | findings), "simple_faint") == "out"


@pytest.mark.parametrize(
    "findings",
    [
        {"systolic_bp": 90},
        {"systolic_bp": 180},
        {"heart_rate": 50},
        {"heart_rate": 100},
        {"oxygen_saturation": 94},
        {"temperature": 37.9},
        {"glucose": 3.9},
        {"qtc": 460},
    ],
)
def test_number_at_normal_limit_raises_no_alert(findings):
    assert not get_alerts(SIMPLE_FAINT_CASE | findings)


def test_number_given_as_range_raises_at_least_the_lower_alert():
    assert get_severities({"heart_rate": "101_to_149"}) == {"abnormal_vital_signs": "urgent"}
    assert get_severities({"systolic_bp": "over_180"}) == {"abnormal_vital_signs": "urgent"}


def test_simple_faint_with_tonic_posture_is_accepted_without_alert():
    assert not get_alerts(SIMPLE_FAINT_CASE)
    assert get_claim_labels(build_graph(SIMPLE_FAINT_CASE))["syncope"] == "in"
    assert get_rule_label(build_graph(SIMPLE_FAINT_CASE | {"eyes_closed": "present"}), "simple_faint") == "out"


def test_palpitations_raise_no_alert_in_typical_faint_or_functional_seizure():
    assert not get_severities(TYPICAL_FAINT_CASE | {"palpitations": "yes"})
    assert not get_severities({"palpitations": "yes"}, "pnes")
    assert get_severities({"palpitations": "yes"}, "epilepsy") == {"cardiac_assessment": "urgent"}


def test_leading_cardiac_subtype_raises_alert_without_red_flag():
    assert get_severities(TYPICAL_FAINT_CASE, "cardiac") == {"cardiac_assessment": "urgent"}


@pytest.mark.parametrize(
    ("age", "sweating", "expected_alert"), [(66, "no", True), (65, "no", False), (80, "yes", False)]
)
def test_age_alert_requires_age_over_65_without_prodrome(age, sweating, expected_alert):
    assert ("cardiac_assessment" in get_alerts(ALL_ABSENT_CASE | {"age": age, "sweating": sweating})) is expected_alert


def test_first_seizure_is_referred_and_imaged_after_40():
    assert get_severities({"first_episode": "yes", "age": 40}, "epilepsy") == {"first_seizure": "warning"}
    assert get_severities({"first_episode": "yes", "age": 41}, "epilepsy")["seizure_imaging"] == "urgent"
    assert not get_severities({"known_epilepsy": "yes", "age": 41}, "epilepsy")


@pytest.mark.parametrize(
    ("findings", "expected_notices"),
    [
        ({}, ["ecg_missing"]),
        ({"heart_murmur": "yes"}, ["ecg_missing_with_warning"]),
        ({"bleeding": "yes"}, ["ecg_missing_with_warning"]),
        (
            {name: value for name, value in SIMPLE_FAINT_CASE.items() if SPEC.finding_by_id[name].group != "ecg"},
            ["ecg_missing_without_warning"],
        ),
        ({"abnormal_ecg": "no"}, []),
        ({"ecg_conduction_block": "yes"}, []),
        ({"qtc": 400}, []),
    ],
)
def test_missing_ecg_raises_exactly_one_notice(findings, expected_notices):
    assert [name for name in get_alerts(findings) if name.startswith("ecg_missing")] == expected_notices


def test_incomplete_screens_raise_notices():
    assert get_alerts(SIMPLE_FAINT_CASE | {"heart_murmur": None})["screen_incomplete"].missing == ("heart_murmur",)
    assert list(get_alerts(SIMPLE_FAINT_CASE | {"bleeding": None})) == ["emergency_screen_incomplete"]


def test_screen_requires_age_only_without_prodrome():
    assert get_alerts(ALL_ABSENT_CASE | {"age": None})["screen_incomplete"].missing == ("age",)
    assert not get_alerts(SIMPLE_FAINT_CASE | {"age": None})


def test_sheldon_score_draws_no_conclusion_on_functional_seizures():
    seizure = ALL_ABSENT_CASE | {"deja_vu": "yes", "head_turning": "yes", "recalls_event": "yes"}
    builder = build_graph(seizure, "epilepsy")
    assert get_claim_labels(builder) == {"not syncope": "in"}
    assert get_score_range(builder, "sheldon_seizure") == (2, 2)
    assert get_claim_labels(build_graph(seizure | {"sweating": "yes"}, "epilepsy"))["not epilepsy"] == "in"
    assert not build_graph({"deja_vu": "yes", "head_turning": "yes"}, "epilepsy").rule_conclusions


def test_egsys_concludes_only_if_unknown_items_cannot_change_it():
    assert get_rule_label(build_graph({"during_exertion": "yes"}, "cardiac"), "egsys_high") is None
    builder = build_graph({"during_exertion": "yes", "ecg_ischaemia": "yes"}, "cardiac")
    assert get_score_range(builder, "egsys_high") == (3 + 3 - 1 - 1, 3 + 3 + 4 + 2)
    assert get_rule_label(build_graph(TYPICAL_FAINT_CASE), "egsys_low") is None
    assert get_score_range(build_graph(SIMPLE_FAINT_CASE | TYPICAL_FAINT_CASE), "egsys_low") == (-2, -2)


def test_canadian_score_sums_its_items():
    findings = {"heart_disease": "yes", "systolic_bp": 85, "troponin_raised": "yes", "qrs_axis": -45}
    findings |= {"qrs_duration": 140, "qtc": 490}
    assert get_score_range(build_graph(ALL_ABSENT_CASE | findings, "cardiac"), "canadian_high") == (11, 11)
    assert get_score_range(build_graph(SIMPLE_FAINT_CASE | TYPICAL_FAINT_CASE), "canadian_low") == (-3, -3)


def test_normal_ecg_settles_the_ecg_items_of_the_canadian_score():
    findings = TYPICAL_FAINT_CASE | {"heart_disease": "no", "heart_failure": "no", "systolic_bp": 120}
    assert get_rule_label(build_graph(findings), "canadian_low") is None
    assert get_score_range(build_graph(findings | {"abnormal_ecg": "no"}), "canadian_low") == (-3, -1)


@pytest.mark.parametrize("rule_id", ["egsys_low", "canadian_low"])
def test_low_score_is_undercut_by_warning_sign_that_it_omits(rule_id):
    assert get_rule_label(build_graph(SIMPLE_FAINT_CASE), rule_id) == "in"
    assert get_rule_label(build_graph(SIMPLE_FAINT_CASE | {"family_sudden_death": "yes"}), rule_id) == "out"


def test_rules_have_citation_and_text_for_each_language_and_audience():
    for rule in (rule for rule in RULES.rules if ":" not in rule.id):
        assert rule.citation
        assert set(rule.audience_text.text) == set(rule.audience_text.patient) == {"en", "de"}, rule.id


def test_documented_rules_example_yields_expected_labels(tmp_path):
    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / "rules.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    (tmp_path / "rules.yaml").write_text(example, encoding="utf-8")
    case = {**ALL_ABSENT_CASE, "upright_only": "yes", "situational_trigger": "yes", "lateral_tongue_bite": "yes"}
    builder = apply_rules(load_rules(tmp_path / "rules.yaml", SPEC), case, spec=SPEC)
    assert get_claim_labels(builder) == {"vagal": "in", "syncope": "out", "not syncope": "in"}
