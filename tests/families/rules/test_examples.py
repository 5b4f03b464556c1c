"""The example scores against MedCalc-Bench (Khandekar et al. 2024, CC BY-SA 4.0)."""

import json

import pytest

from argxai.testing import check_pack
from support.cli import invoke_command
from support.scores import SCORES_DIRECTORY, load_score

UREA_NITROGEN_MG_DL_PER_MMOL_L = 2.8
FINDINGS_BY_SCORE = {
    ("curb65", "CURB-65"): {
        "Confusion": "confusion",
        "Blood Urea Nitrogen (BUN)": "urea",
        "respiratory rate": "respiratory_rate",
        "Systolic Blood Pressure": "systolic_pressure",
        "Diastolic Blood Pressure": "diastolic_pressure",
        "age": "age",
    },
    ("wells_pe", "Wells' Criteria for Pulmonary"): {
        "Clinical signs and symptoms of Deep Vein Thrombosis": "thrombosis_signs",
        "Pulmonary Embolism is #1 diagnosis OR equally likely": "no_likelier_diagnosis",
        "Heart Rate or Pulse": "heart_rate",
        "Immobilization for at least 3 days": "immobilization",
        "Surgery in the previous 4 weeks": "recent_surgery",
        "Previously documented Deep Vein Thrombosis": "previous_thrombosis",
        "Previously Documented Pulmonary Embolism": "previous_embolism",
        "Hemoptysis": "haemoptysis",
        "Malignancy with treatment within 6 months or palliative": "malignancy",
    },
    ("cha2ds2_vasc", "CHA2DS2-VASc"): {
        "Congestive Heart Faliure": "heart_failure",
        "Hypertension history": "hypertension",
        "age": "age",
        "Diabetes history": "diabetes",
        "Stroke": "stroke",
        "Transient Ischemic Attacks History": "transient_ischaemic_attack",
        "Thromboembolism history": "thromboembolism",
        "Vascular disease history": "vascular_disease",
        "sex": "sex",
    },
}
PACK_NAMES = [name for name, _ in FINDINGS_BY_SCORE]


def convert_input(value):
    if not isinstance(value, list):
        return value
    number, unit = value
    return number / UREA_NITROGEN_MG_DL_PER_MMOL_L if unit == "mg/dL" else number


@pytest.mark.parametrize(("name", "title"), FINDINGS_BY_SCORE)
def test_score_agrees_with_medcalc(data_dir, name, title):
    records = map(json.loads, (data_dir / "tabular" / "point-scores.jsonl").read_text().splitlines())
    records = [record for record in records if record["score"].startswith(title)]
    assert len(records) == 20
    pack, finding_by_input = load_score(name), FINDINGS_BY_SCORE[name, title]
    disagreements = []
    for record in records:
        case = {finding_by_input[key]: convert_input(value) for key, value in record["inputs"].items()}
        # MedCalc takes an unmentioned item as absent, which is the lower end of the range.
        value = pack.predict(dict.fromkeys(finding_by_input.values(), False) | case).outcome.value
        outcome = pack.predict(case).outcome
        assert (outcome.range or [outcome.value])[0] == value
        if value != record["expected"]:
            disagreements.append((case, value, record["expected"]))
    assert disagreements == []


@pytest.mark.parametrize("name", PACK_NAMES)
def test_example_passes_check_pack(name):
    assert check_pack(load_score(name), sample_count=6).results["check_contributions"].assertion_count > 0


def test_templates_are_valid():
    assert invoke_command("templates", "check", "--pack", SCORES_DIRECTORY / "curb65").exit_code == 0
