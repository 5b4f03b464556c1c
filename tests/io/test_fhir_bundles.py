import gzip
import json
from datetime import UTC, datetime

import pytest

import argxai
from argxai.audit.replay import verify
from argxai.io.case_files import MAX_BUNDLE_BYTES
from argxai.schema.errors import CaseError, LimitError, PackError
from support.fhir import (
    HL7,
    LOINC,
    PATIENT,
    RXNORM,
    SNOMED,
    SUBJECT,
    THIS_MORNING,
    build_answer_item,
    build_concept,
    build_condition,
    build_findings_response,
    build_observation,
    build_pressure,
    build_quantity,
    build_questionnaire_response,
    build_record,
)

HEART_FAILURE, INFARCTION, EPILEPSY = "84114007", "22298006", "84757009"
HEART_FINDINGS = {"heart_disease": "present", "heart_failure": "present"}
ICD_10 = "http://hl7.org/fhir/sid/icd-10"
NEGATION = [{"url": "urn:example:negated", "valueBoolean": True}]


def read_values(pack, *resources, **fields):
    case = pack.read({"bundle": build_record(*resources), **fields})
    return case.findings | case.measurements


def build_drug(code, resource_type="MedicationRequest", **fields):
    concept = {"medicationCodeableConcept": build_concept(RXNORM, code)} if code else {}
    return {"resourceType": resource_type, "status": "active", "subject": SUBJECT, **concept, **fields}


def build_relative(age, relationship="BRO", **fields):
    condition = {"code": build_concept(SNOMED, "95281009")} | ({"onsetAge": build_quantity(age, "a")} if age else {})
    resource = {
        "resourceType": "FamilyMemberHistory",
        "status": "completed",
        "patient": SUBJECT,
        "condition": [condition],
    }
    return resource | {"relationship": build_concept(f"{HL7}/v3-RoleCode", relationship), **fields}


def build_troponin(value, **fields):
    return build_observation("67151-1", valueQuantity=build_quantity(value, "ng/L"), **fields)


# The reference date is that of each file's latest blood pressure. The values were read off the files.
@pytest.mark.parametrize(
    ("number", "as_of", "age", "systolic_bp", "present_findings"),
    [
        (1, "2020-12-04", 64, 129.76, ""),
        (2, "1998-03-09", 85, 108.31, "heart_disease heart_failure hypotensive_drug"),
        (3, "2020-10-01", 68, 119.51, ""),
        (4, "2020-05-19", 56, 181.05, "female hypotensive_drug"),
        (5, "2020-08-17", 69, 114.26, "heart_disease hypotensive_drug"),
        (6, "2020-11-02", 62, 113.83, "brain_injury heart_disease"),
        (7, "2019-12-01", 52, 118.14, ""),  # his stroke is later
        (8, "1973-06-07", 1, 131.03, "known_epilepsy"),
        (9, "1994-03-29", 57, 131.93, "brain_injury"),
        (10, "2021-02-15", 64, 106.49, ""),
        (11, "2008-12-08", 84, 195.39, "female brain_injury heart_disease heart_failure hypotensive_drug"),
        (12, "2020-04-07", 68, 124.28, ""),
    ],
)
def test_sample_bundle_gives_the_values_in_its_file(tloc, data_dir, number, as_of, age, systolic_bp, present_findings):
    path = data_dir / "fhir-bundles" / f"patient-{number:02}.json.gz"
    bundle = json.loads(gzip.decompress(path.read_bytes()))
    case = tloc.read({"bundle": bundle, "as_of": as_of})
    assert case.measurements["age"] == age
    assert case.measurements["systolic_bp"] == pytest.approx(systolic_bp, abs=0.01)
    assert {name for name, value in case.findings.items() if value == "present"} == set(present_findings.split())
    assert {name for name, value in case.findings.items() if value == "absent"} <= {"female"}
    assert case.record.used_count + sum(case.record.unread.values()) == len(bundle["entry"])

    explanation = tloc.explain(path)
    assert "systolic_bp" not in explanation.findings
    assert explanation.verdict.status == "undecided"  # risk factors alone give no diagnosis
    patient = next(entry["resource"] for entry in bundle["entry"] if entry["resource"]["resourceType"] == "Patient")
    for text in (patient["id"], patient["name"][0]["family"], patient["address"][0]["line"][0]):
        assert text not in explanation.model_dump_json()


@pytest.mark.parametrize(
    ("resource", "expected", "reason"),
    [
        (PATIENT, {"age": 55, "female": "present"}, None),
        (PATIENT | {"gender": "other", "deceasedDateTime": "2020-03-02"}, {"age": 50}, None),
        (build_pressure(85), {"systolic_bp": 85}, None),
        (build_pressure(85, "2026-02-28"), {"systolic_bp": 85}, None),
        (build_pressure(85, "2025-03-01"), {}, "outdated"),
        (build_pressure(85, "2026"), {}, "outdated"),
        (build_pressure(85, None), {}, "undated"),
        (build_pressure(85, "2026-04-01"), {}, "future"),
        (build_pressure(85, "yesterday"), {}, "invalid"),
        (build_pressure(850), {}, "invalid"),
        (build_pressure(85, status="entered-in-error"), {}, "not_current"),
        (build_pressure(85, status="cancelled"), {}, "not_current"),
        (build_pressure(85, modifierExtension=NEGATION), {}, "modified"),
        (build_pressure(85, implicitRules="urn:example:rules"), {}, "modified"),
        (build_pressure(85, subject={"reference": "Device/7"}), {}, "other_subject"),
        (build_pressure(85, subject={"reference": "#p"}), {}, "other_subject"),
        (build_pressure(85, focus=[{"display": "Fetus"}]), {}, "other_subject"),
        (
            build_observation("8867-4", valueQuantity=build_quantity(30, "/min", comparator="<")),
            {"heart_rate": "under_40"},
            None,
        ),
        (build_observation("8867-4", valueQuantity=build_quantity(90, "/min", comparator=">")), {}, "bound"),
        (
            build_observation("8867-4", dataAbsentReason=build_concept(f"{HL7}/data-absent-reason", "error")),
            {},
            "no_value",
        ),
        (build_observation("8867-4", valueQuantity=build_quantity(70, "kg")), {}, "invalid"),
        (build_observation("2339-0", valueQuantity=build_quantity(45, "mg/dL")), {"glucose": 2.498}, None),
        (
            build_observation("8310-5", valueQuantity=build_quantity(104, "[degF]", unit="°C")),
            {"temperature": 40},
            None,
        ),
        (build_observation("8636-3", valueQuantity=build_quantity(0.52, "s")), {"qtc": 520}, None),
        (
            build_troponin(60, referenceRange=[{"high": build_quantity(0.014, "ng/mL")}]),
            {"troponin_raised": "present"},
            None,
        ),
        (build_troponin(6, referenceRange=[{"high": build_quantity(14, "ng/L")}]), {"troponin_raised": "absent"}, None),
        (build_troponin(60, interpretation=[build_concept(HL7, "H")]), {"troponin_raised": "present"}, None),
        (build_troponin(1), {}, "invalid"),
        (
            build_observation("8601-7", valueCodeableConcept=build_concept(SNOMED, "164909002")),
            {"abnormal_ecg": "present", "ecg_conduction_block": "present"},
            None,
        ),
        (
            build_observation("8601-7", "2020", interpretation=[build_concept(HL7, "A")]),
            {"abnormal_ecg": "present"},
            None,
        ),
        (build_observation("8601-7", "2020", valueCodeableConcept=build_concept(SNOMED, "164854000")), {}, "outdated"),
        (build_condition(HEART_FAILURE), HEART_FINDINGS, None),
        (build_condition(HEART_FAILURE, "resolved"), HEART_FINDINGS, None),
        (build_condition(HEART_FAILURE, verification="refuted"), {"heart_failure": "absent"}, None),
        (build_condition(INFARCTION, verification="refuted"), {}, "not_current"),
        (build_condition(HEART_FAILURE, verification="entered-in-error"), {}, "not_current"),
        (build_condition(HEART_FAILURE, verification="provisional"), {}, "unconfirmed"),
        (build_condition(EPILEPSY, "resolved"), {}, "not_current"),
        (build_condition("77386006", abatementDateTime="2026-02-20"), {}, "not_current"),
        (build_condition("29857009"), {}, "outdated"),
        (build_condition("29857009", onsetDateTime=THIS_MORNING), {"chest_pain": "present"}, None),
        (build_condition("195662009"), {}, "unmatched"),
        (build_condition("703272007"), HEART_FINDINGS, None),
        (build_condition("") | {"code": build_concept(f"{ICD_10}-cm", "I50.22")}, HEART_FINDINGS, None),
        (build_condition("") | {"code": build_concept(ICD_10, "I110")}, HEART_FINDINGS, None),
        (build_condition("") | {"code": build_concept(ICD_10, "I11.9")}, {"heart_disease": "present"}, None),
        (build_condition("") | {"code": build_concept(ICD_10, "I10")}, {}, "unmatched"),
        (build_condition("", verification="refuted") | {"code": build_concept(ICD_10, "I50.1")}, {}, "not_current"),
        (
            build_observation("82810-3", valueCodeableConcept=build_concept(SNOMED, "77386006")),
            {"pregnancy": "present"},
            None,
        ),
        (build_drug("9947"), {"qt_prolonging_drug": "present"}, None),
        (build_drug("1923426"), {"qt_prolonging_drug": "present"}, None),
        (build_drug("197361"), {"hypotensive_drug": "present"}, None),
        (build_drug("4821", "MedicationStatement"), {"glucose_lowering_drug": "present"}, None),
        (build_drug("197361", status="stopped"), {}, "not_current"),
        (build_drug("197361", doNotPerform=True), {}, "not_current"),
        (build_drug("197361", intent="proposal"), {}, "not_current"),
        (build_drug("4821", "MedicationStatement", status="not-taken"), {}, "not_current"),
        (build_drug("4821", "MedicationStatement", effectivePeriod={"end": "2025"}), {}, "not_current"),
        (build_relative(31), {"family_sudden_death": "present"}, None),
        (build_relative(None), {"family_sudden_death": "present"}, None),
        (build_relative(78), {}, "unmatched"),
        (build_relative(31, "HUSB"), {}, "other_subject"),
        (build_relative(31, status="entered-in-error"), {}, "not_current"),
        (build_findings_response({"systolic_bp": 120}, authored="2025-03-01"), {}, "outdated"),
        (build_findings_response({"systolic_bp": "high", "chest_pain": "yes"}), {"chest_pain": "present"}, None),
        (build_pressure(85, resourceType="observation "), {}, "invalid"),
        (build_condition(HEART_FAILURE, recordedDate="01.02.2026", onsetDateTime="1/2/26"), HEART_FINDINGS, None),
        (build_condition("29857009", recordedDate=THIS_MORNING, onsetDateTime="1/2/19"), {}, "undated"),
        ({"resourceType": "Claim"}, {}, "other_type"),
    ],
)
def test_resource_gives_its_findings_or_is_counted_as_unread(tloc, resource, expected, reason):
    assert read_values(tloc, resource) == expected
    assert tloc.read(build_record(resource)).record.unread == ({reason: 1} if reason else {})


def test_latest_valid_result_is_used_across_time_zones_and_versions(tloc):
    earlier, later = build_pressure(150, "2026-03-01T12:00:00+05:00", id="a"), build_pressure(100, id="b")
    retracted = [
        build_pressure(170, "2026-03-01T10:00:00Z", meta={"versionId": "1"}),
        build_pressure(170, status="entered-in-error", meta={"versionId": "2"}),
    ]
    assert read_values(tloc, earlier, later, *retracted) == {"systolic_bp": 100}
    assert read_values(tloc, later, earlier, as_of="2026-03-01T08:00:00Z") == {"systolic_bp": 150}


def test_medication_reference_is_resolved_in_the_bundle_and_in_contained(tloc):
    medication = {
        "resourceType": "Medication",
        "id": "m",
        "ingredient": [{"itemCodeableConcept": build_concept(RXNORM, "703")}],
    }
    expected = {"qt_prolonging_drug": "present"}
    assert (
        read_values(tloc, build_drug(None, medicationReference={"reference": "Medication/m"}), medication) == expected
    )
    assert (
        read_values(tloc, build_drug(None, medicationReference={"reference": "#m"}, contained=[medication])) == expected
    )
    unresolved = tloc.read(build_record(build_drug(None, medicationReference={"reference": "Medication/x"})))
    assert unresolved.record.unmatched_drug_count == 1


def test_response_to_another_questionnaire_is_read_by_its_codes(tloc):
    unit = {"url": "http://hl7.org/fhir/StructureDefinition/questionnaire-unit", "valueCoding": {"code": "[degF]"}}
    items = [
        {"linkId": "sweating", "code": [{"system": SNOMED, "code": "29857009"}]},
        {"linkId": "2", "code": [{"system": LOINC, "code": "8310-5"}], "extension": [unit]},
        {"linkId": "3", "code": [{"system": SNOMED, "code": INFARCTION}]},
    ]
    questionnaire = {
        "resourceType": "Questionnaire",
        "id": "q",
        "url": "urn:example:q",
        "item": [{"linkId": "g", "item": items}],
    }
    response = build_questionnaire_response(
        build_answer_item("sweating", valueBoolean=True),
        build_answer_item("2", valueDecimal=104),
        build_answer_item("3", valueBoolean=False),
        questionnaire="urn:example:q|2",
    )
    expected = {"chest_pain": "present", "temperature": 40}
    assert read_values(tloc, response, questionnaire) == expected
    assert read_values(tloc, response | {"questionnaire": "#q", "contained": [questionnaire]}) == expected
    assert read_values(tloc, response) == {}


def test_unfinished_or_partial_response_does_not_hide_a_red_flag(tloc):
    completed = build_findings_response({"during_exertion": "yes"}, authored=THIS_MORNING, id="a")
    draft = build_findings_response({"during_exertion": "no"}, authored="2026-03-01T10:00:00Z", status="in-progress")
    partial = build_findings_response({"pallor": "yes"}, authored="2026-03-01T10:00:00Z")
    for later_response in (draft, partial):
        assert tloc.explain(build_record(completed, later_response)).alerts[0].severity == "urgent"
    assert read_values(tloc, completed, draft | {"status": "amended"}) == {"during_exertion": "absent"}


@pytest.mark.parametrize(
    "bad_entry",
    [
        None,
        {"resource": []},
        {"resource": {"id": "x"}},
        {"resource": build_pressure(120, component="none")},
        {"resource": build_condition(HEART_FAILURE) | {"code": "84114007"}},
        {"resource": PATIENT | {"birthDate": "02.03.1970"}},
        {"resource": build_questionnaire_response({"answer": 1})},
    ],
)
def test_invalid_entry_is_named_and_does_not_lose_an_emergency(tloc, bad_entry):
    bundle = build_record(build_pressure(70, id="low"))
    explanation = tloc.explain(bundle | {"entry": [bad_entry, *bundle["entry"]]}, style="brief")
    assert explanation.alerts[0].severity == "emergency"
    assert explanation.record.unread == {"invalid": 1}
    assert "Unreadable: " in explanation.text


def test_several_patients_are_refused_or_told_apart(tloc):
    resources = [PATIENT, build_pressure(120), build_pressure(70, id="b", subject={"reference": "Patient/8"})]
    with pytest.raises(CaseError, match="2 patients"):
        read_values(tloc, *resources)
    assert read_values(tloc, *resources, patient="8") == {"systolic_bp": 70}
    with pytest.raises(CaseError, match="not about the given patient"):
        read_values(tloc, *resources, patient="9")


def test_older_denial_yields_to_the_record_but_a_newer_one_is_disputed(tloc):
    condition = build_condition(HEART_FAILURE, id="hf")
    old_denial, new_denial = (
        build_findings_response({"heart_failure": "no"}, authored=date) for date in ("2019", THIS_MORNING)
    )
    explanation = tloc.explain(build_record(condition, old_denial))
    assert explanation.findings["heart_failure"] == "present"
    assert verify(explanation).is_reproduced
    for case in (build_record(condition, new_denial), tloc.read(build_record(condition), {"heart_failure": "no"})):
        explanation = tloc.explain(case)
        assert "heart_failure" not in explanation.findings
        assert "disagree" in explanation.text
        assert explanation.alerts[0].severity == "urgent"


@pytest.mark.parametrize(
    "challenge",
    [
        {"finding": "systolic_bp", "source": "Observation/bp"},
        {"finding": "systolic_bp", "source": "Observation/bp (2026-03-01)"},
        {"argument": "a:report:systolic_bp:Observation/bp (2026-03-01)", "text": "The cuff slipped."},
    ],
)
def test_resource_can_be_challenged_and_the_result_replays(tloc, challenge):
    bundle = build_record(PATIENT, build_pressure(70))
    explanation = tloc.challenge(bundle, [challenge]).explanation
    assert "systolic_bp" not in explanation.findings
    assert not explanation.alerts
    assert verify(explanation).is_reproduced
    assert tloc.what_if(bundle, {"sweating": "yes"}).explanation.record == explanation.record


def test_request_records_the_date_if_the_bundle_has_none(tloc):
    first_date = str(datetime.now(UTC).date())
    record = tloc.explain(build_record(PATIENT, timestamp=None)).request.record
    assert record.as_of_origin == "clock"
    assert first_date <= record.as_of <= str(datetime.now(UTC).date())


def test_search_with_further_pages_is_said_to_be_incomplete(tloc):
    search_result = build_record(build_pressure(120), link=[{"relation": "next", "url": "urn:example:2"}])
    assert "The record is incomplete." in tloc.explain(build_record(search_result)).text


def test_oversized_truncated_and_modified_bundles_are_refused(tloc, tmp_path):
    path = tmp_path / "record.json.gz"
    path.write_bytes(gzip.compress(b'{"resourceType": "Bundle"' + b" " * MAX_BUNDLE_BYTES + b"}", compresslevel=1))
    with pytest.raises(LimitError, match="32 MB"):
        tloc.read(path)
    path.write_bytes(gzip.compress(json.dumps(build_record(PATIENT)).encode())[:-20])
    with pytest.raises(CaseError, match="gzip"):
        tloc.read(path)
    with pytest.raises(CaseError, match="implicitRules"):
        tloc.read(build_record(PATIENT, implicitRules="urn:example:rules"))


def test_users_pack_declares_codes(tmp_path):
    pack_text = f"""
id: diabetes
model: {{kind: bayes, file: network.yaml}}
hypotheses: [{{id: healthy}}, {{id: diabetes}}]
findings:
  - {{id: sugar, states: [normal, high], cuts: [126], unit: mg/dl, max_age_days: 30,
     codes: [{{system: "{LOINC}", code: 2339-0}}]}}
  - {{id: sex, states: [male, female]}}
"""
    (tmp_path / "pack.yaml").write_text(pack_text)
    (tmp_path / "network.yaml").write_text("""
target: diagnosis
variables:
  diagnosis: {states: [healthy, diabetes], rows: [{p: 0.8}]}
  sugar: {states: [normal, high], parents: [diagnosis], rows: [{given: [healthy], p: 0.9}, {given: [diabetes], p: 0.1}]}
""")
    observation = build_observation("2339-0", "2026-02-10", valueQuantity=build_quantity(180, "mg/dL"))
    assert read_values(argxai.load_pack(tmp_path), PATIENT, observation) == {"sugar": 180, "sex": "female"}
    (tmp_path / "pack.yaml").write_text(pack_text.replace("2339-0", "2339-0, state: raised"))
    with pytest.raises(PackError, match="unknown state 'raised'"):
        argxai.load_pack(tmp_path)
