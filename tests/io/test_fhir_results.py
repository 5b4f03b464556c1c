"""Results in a Bundle that are bounds, beyond the limits, unreadable or superseded."""

import pytest

from argxai.audit.replay import verify
from support.fhir import build_condition, build_observation, build_quantity, build_record

GLUCOSE, HEART_RATE, TEMPERATURE = "2345-7", "8867-4", "8310-5"
EARLIER = "2026-03-01T07:00:00Z"


def build_result(code, value, unit, *time, **fields):
    return build_observation(code, *time, valueQuantity=build_quantity(value, unit, **fields))


@pytest.mark.parametrize(
    ("result", "expected_alert", "expected_quote"),
    [
        (build_result(GLUCOSE, 1.1, "mmol/L", comparator="<"), "hypoglycaemia", "<1.1 mmol/L"),
        (build_result(GLUCOSE, 3, "mmol/L", comparator="<"), "hypoglycaemia", "<3 mmol/L"),
        (build_result(GLUCOSE, 3, "mmol/L", comparator="<="), "glucose_check", "<=3 mmol/L"),
        (build_observation(GLUCOSE, valueString="<20 mg/dL"), "hypoglycaemia", "<20 mg/dL"),
        (build_result(GLUCOSE, 600, "mg/dL", comparator=">"), "glucose_check", ">33.3 mmol/L"),
        (build_result(GLUCOSE, 750, "mg/dL", comparator=">"), "glucose_check", ">41.63 mmol/L"),
        (build_result(GLUCOSE, 900, "mg/dL"), "glucose_check", "49.96 mmol/L"),
        (build_result(TEMPERATURE, 41, "Cel", comparator=">"), "serious_infection", ">41 °C"),
        (build_result(HEART_RATE, 45, "/min", comparator="<"), "cardiac_assessment", "<45 /min"),
    ],
)
def test_certainly_abnormal_result_raises_its_alert_and_is_quoted(tloc, result, expected_alert, expected_quote):
    explanation = tloc.explain(build_record(build_result(GLUCOSE, 5, "mmol/L", EARLIER), result), style="brief")
    assert expected_alert in [alert.id for alert in explanation.alerts]
    assert [gap.reason for gap in explanation.record.gaps] == ["approximated"]
    assert expected_quote in explanation.text
    assert verify(explanation).is_reproduced


@pytest.mark.parametrize(
    ("result", "expected_text"),
    [
        (build_result(GLUCOSE, 10, "mmol/L", comparator="<"), "not used: glucose <10 mmol/L"),
        (build_observation(GLUCOSE, valueString="LO"), "Unreadable: glucose"),
        (build_observation(GLUCOSE, valueQuantity={"value": 45}), "Unreadable: glucose"),  # probably in mg/dL
        (build_observation(GLUCOSE, valueQuantity={"value": 30}), "Unreadable: glucose"),  # low or high
    ],
)
def test_earlier_normal_result_does_not_replace_an_inconclusive_one(tloc, result, expected_text):
    explanation = tloc.explain(build_record(build_result(GLUCOSE, 5, "mmol/L", EARLIER), result), style="brief")
    assert "glucose" not in explanation.findings
    assert expected_text in explanation.text


def test_earlier_abnormal_result_outlasts_an_unreadable_one(tloc):
    bundle = build_record(build_result(GLUCOSE, 2, "mmol/L", EARLIER), build_observation(GLUCOSE, valueString="error"))
    assert tloc.read(bundle).findings == {"glucose": 2}


@pytest.mark.parametrize(
    ("value", "time", "expected_values"), [(35, EARLIER, ["1.943 mmol/L"]), (90, EARLIER, []), (35, "2026-01-01", [])]
)
def test_recent_abnormal_result_is_named_after_a_normal_one(tloc, value, time, expected_values):
    bundle = build_record(build_result(GLUCOSE, value, "mg/dL", time), build_result(GLUCOSE, 6, "mmol/L"))
    explanation = tloc.explain(bundle, style="brief")
    assert explanation.findings["glucose"] == 6
    assert [gap.value for gap in explanation.record.gaps] == expected_values
    assert ("Abnormal before the latest result: glucose 1.943" in explanation.text) == bool(expected_values)


@pytest.mark.parametrize(
    ("lang", "expected_text"), [("en", "check: 1 diagnosis, 1 current drug."), ("de", "1 Diagnose, 1 aktuelles")]
)
def test_short_text_counts_unmatched_diagnoses_and_drugs(tloc, lang, expected_text):
    drug = {"resourceType": "MedicationRequest", "status": "active", "medicationCodeableConcept": {"text": "Sotalol"}}
    bundle = build_record(build_condition("195662009"), drug)
    assert expected_text in tloc.explain(bundle, style="brief", lang=lang).text
