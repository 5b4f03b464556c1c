import json
from xml.etree import ElementTree

import jsonschema
import pytest

import argxai
from argxai.io.fhir.responses import QuestionnaireResponse, read_response_case
from support.fhir import (
    LOINC,
    PATIENT,
    SNOMED,
    build_answer_item,
    build_findings_response,
    build_pressure,
    build_questionnaire_response,
    build_record,
    has_no_empty_elements,
)
from support.problems import assert_problem_response

ASSESSMENT_PATH = "/v1/packs/tloc/fhir/risk-assessment"


@pytest.fixture(scope="module")
def check_fhir(data_dir):
    schema = json.loads((data_dir / "cds-hooks" / "fhir-r4" / "fhir.schema.json").read_text(encoding="utf-8"))

    def validate_resource(resource):
        resource_schema = {"$ref": f"#/definitions/{resource['resourceType']}", "definitions": schema["definitions"]}
        jsonschema.Draft6Validator(resource_schema).validate(resource)
        assert has_no_empty_elements(resource)

    with pytest.raises(jsonschema.ValidationError):
        validate_resource(
            {"resourceType": "RiskAssessment", "subject": {"display": "x"}, "prediction": [{"probability": 1}]}
        )
    return validate_resource


def flatten_items(items):
    return [descendant for item in items for descendant in (item, *flatten_items(item.get("item", ())))]


def extract_probabilities(assessment):
    return {
        prediction["outcome"]["coding"][0]["code"]: prediction["probabilityDecimal"]
        for prediction in assessment["prediction"]
    }


def predict_probabilities(tloc, findings):
    return {estimate.id: estimate.probability for estimate in tloc.predict(findings).hypotheses}


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("pack", ["tloc", "dermatology"])
def test_response_built_from_questionnaire_options_is_assessed(client, check_fhir, pack, lang):
    response = client.get(f"/v1/packs/{pack}/fhir/questionnaire", params={"lang": lang})
    assert response.headers["content-type"] == "application/fhir+json"
    questionnaire, description = response.json(), client.get(f"/v1/packs/{pack}").json()
    check_fhir(questionnaire)
    items = flatten_items(questionnaire["item"])
    assert len({item["linkId"] for item in items}) == len(items)
    questions = {item["linkId"]: item for item in items if item["type"] not in ("group", "display")}
    assert questions.keys() == {finding["id"] for finding in description["findings"]}

    findings, answers = {}, []
    example_id = {"tloc": "seizure", "dermatology": "psoriasis"}[pack]
    example_case = argxai.load_pack(pack).read_example(example_id)
    for name, value in (example_case.findings | example_case.measurements).items():
        options = {option["valueCoding"]["code"]: option for option in questions[name].get("answerOption", [])}
        answer = options[value] if options else {"valueDecimal": value}
        findings[name] = answer.get("valueDecimal") or answer["valueCoding"]["code"]
        answers.append(build_answer_item(name, **answer))
    body = build_questionnaire_response(
        {"linkId": "group:all", "item": answers},
        id="r1",
        questionnaire=f"{questionnaire['url']}|{questionnaire['version']}",
    )
    check_fhir(body)
    assessment = client.post(f"/v1/packs/{pack}/fhir/risk-assessment", params={"lang": lang}, json=body).json()
    check_fhir(assessment)
    explanation = client.post(f"/v1/packs/{pack}/explain", json={"findings": findings, "lang": lang}).json()
    assert extract_probabilities(assessment) == {
        estimate["id"]: estimate["probability"] for estimate in explanation["prediction"]["hypotheses"]
    }
    assert sum(extract_probabilities(assessment).values()) == pytest.approx(1)
    assert assessment["prediction"][0]["rationale"] == explanation["text"]
    assert assessment["subject"] == {"reference": "Patient/7"}
    assert assessment["basis"] == [{"reference": "QuestionnaireResponse/r1"}]
    assert " ".join(ElementTree.fromstring(assessment["text"]["div"]).itertext()) == explanation["text"]


def test_ehr_answer_types_are_decoded(client, tloc):
    nested = {"valueBoolean": False, "item": [build_answer_item("palpitations", valueString="Yes")]}
    body = build_questionnaire_response(
        {"linkId": "eyes_closed", "answer": [nested]},
        build_answer_item("sweating", valueCoding={"system": "http://snomed.info/sct", "code": "373066001"}),
        build_answer_item("sweating", valueBoolean=True),
        build_answer_item(
            "female", valueCoding={"system": "http://terminology.hl7.org/CodeSystem/v2-0136", "code": "N"}
        ),
        build_answer_item(
            "pallor", valueCoding={"system": "http://terminology.hl7.org/CodeSystem/v3-NullFlavor", "code": "ASKU"}
        ),
        build_answer_item(
            "age", valueQuantity={"value": 24, "unit": "yr", "system": "http://unitsofmeasure.org", "code": "a"}
        ),
        {"linkId": "upright_only"},
        status="in-progress",
    )
    assessment = client.post(
        ASSESSMENT_PATH, content=json.dumps(body), headers={"content-type": "application/fhir+json"}
    ).json()
    explanation = tloc.explain({"eyes_closed": 0, "palpitations": 1, "sweating": 1, "female": 0, "age": 24})
    assert assessment["prediction"][0]["rationale"] == explanation.text
    assert extract_probabilities(assessment) == predict_probabilities(tloc, explanation.findings)
    assert assessment["status"] == "preliminary"
    assert assessment["mitigation"].startswith(explanation.alerts[0].text)


@pytest.mark.parametrize(
    "quantity",
    [
        {"value": 288, "code": "mo"},
        {"value": 288, "unit": "months"},
        {"value": 288, "unit": "years", "system": "http://unitsofmeasure.org", "code": "mo"},
        {"value": 24, "unit": "Years", "system": "http://snomed.info/sct", "code": "258707000"},
    ],
)
def test_quantity_is_converted_by_its_ucum_code_or_else_its_text(tloc, quantity):
    body = build_questionnaire_response(build_answer_item("age", valueQuantity=quantity))
    assert read_response_case(tloc.findings_reader, QuestionnaireResponse.model_validate(body)).measurements == {
        "age": 24
    }


HL7_BASE_URL = "http://terminology.hl7.org/CodeSystem"


@pytest.mark.parametrize(
    ("system", "codes"),
    [
        ("http://loinc.org", ("LA33-6", "LA32-8", "LA4489-6")),
        ("http://loinc.org", ("LA9633-4", "LA9634-2", "LA12688-0")),
        ("http://snomed.info/sct", ("373066001", "373067005", "261665006")),
        (f"{HL7_BASE_URL}/v2-0136", ("Y", "N")),
        (f"{HL7_BASE_URL}/v2-0532", ("Y", "N", "NP")),
        ("urn:argxai:state:tloc", ("present", "absent")),
        (None, ("present", "no", "unknown")),
    ],
)
def test_standard_codes_decode_to_yes_no_and_unknown(client, tloc, system, codes):
    for code, state, display in zip(codes, ("present", "absent", None), ("Yes", "No", "Unknown"), strict=False):
        coding = {"system": system, "code": code, "display": display}
        body = build_questionnaire_response(
            build_answer_item("during_exertion", valueCoding=coding), build_answer_item("pallor", valueBoolean=True)
        )
        assessment = client.post(ASSESSMENT_PATH, json=body).json()
        assert assessment["prediction"][0]["rationale"] == tloc.explain({"during_exertion": state, "pallor": 1}).text
        assert ("Urgent" in assessment.get("mitigation", "")) == (state == "present")


@pytest.mark.parametrize(
    ("coding", "cause"),
    [
        ({"system": "http://local.example", "code": "0", "display": "Yes"}, "unknown system 'http://local.example'"),
        ({"system": "http://local.example", "code": "1", "display": "No"}, "unknown system"),
        ({"system": "http://local.example", "code": "N"}, "unknown system"),
        ({"system": "urn:argxai:state:dermatology", "code": "0"}, "unknown system"),
        ({"system": "http://snomed.info/sct", "code": "0"}, "is not a yes, no or unknown"),
        ({"system": f"{HL7_BASE_URL}/v3-NullFlavor", "code": "Y"}, "is not a yes, no or unknown"),
        ({"code": "0"}, "has no system"),
        ({"code": "N", "display": "Yes"}, "contradicts its display"),
        ({"system": "http://loinc.org", "code": "LA4489-6", "display": "Yes"}, "contradicts its display"),
    ],
)
def test_unknown_or_ambiguous_code_is_rejected(client, coding, cause):
    body = build_questionnaire_response(build_answer_item("during_exertion", valueCoding=coding))
    assert (
        cause
        in assert_problem_response(client.post(ASSESSMENT_PATH, json=body), 422, "findings.during_exertion")["detail"]
    )


def test_assessment_states_authored_date(client, check_fhir):
    assessment = client.post(
        ASSESSMENT_PATH, json=build_findings_response({"pallor": "yes"}, authored="2011-01-01")
    ).json()
    check_fhir(assessment)
    assert assessment["basis"] == [{"display": "QuestionnaireResponse, 2011-01-01"}]
    assert_problem_response(
        client.post(ASSESSMENT_PATH, json=build_questionnaire_response(authored="yesterday")), 422, "authored"
    )


def test_empty_response_is_undecided_without_probabilities(client, check_fhir):
    assessment = client.post(
        ASSESSMENT_PATH, json={"resourceType": "QuestionnaireResponse", "status": "completed"}
    ).json()
    check_fhir(assessment)
    assert assessment["extension"][0]["valueCode"] == "undecided"
    assert "prediction" not in assessment


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (build_findings_response({"swetting": "yes"}), "findings.swetting"),
        (
            build_questionnaire_response(
                build_answer_item("sweating", valueBoolean=True), build_answer_item("Sweating", valueBoolean=False)
            ),
            "findings.sweating",
        ),
        (build_questionnaire_response(build_answer_item("age", valueDate="1990-01-01")), "findings.age"),
        (
            build_questionnaire_response(build_answer_item("age", valueQuantity={"value": 18, "code": "kg"})),
            "findings.age",
        ),
        (
            build_questionnaire_response(build_answer_item("age", valueQuantity={"value": 40, "comparator": "<"})),
            "findings.age",
        ),
        (
            build_questionnaire_response(
                build_answer_item("sweating", valueBoolean=True, modifierExtension=[{"url": "not"}])
            ),
            "findings.sweating",
        ),
        (build_questionnaire_response({"linkId": "sweating", "answers": [{"valueBoolean": True}]}), "item.0.answers"),
        (build_questionnaire_response(status="entered-in-error"), "status"),
        (build_questionnaire_response(questionnaire="Questionnaire/gcs"), "questionnaire"),
        ({"resourceType": "Patient"}, "resourceType"),
    ],
)
def test_invalid_answer_is_rejected(client, body, field):
    assert assert_problem_response(client.post(ASSESSMENT_PATH, json=body), 422, field)["cure"]


def test_recordings_pack_has_no_questionnaire(client):
    assert_problem_response(client.get("/v1/packs/ecg/fhir/questionnaire"), 422, "pack")


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"subject": {"reference": "Practitioner/1"}}, "subject"),
        ({"subject": {"type": "Device", "identifier": {"value": "1"}}}, "subject"),
        ({"subject": {"reference": "#p"}}, "subject"),
        ({"subject": {"reference": "#p"}, "contained": [{"resourceType": "Practitioner", "id": "p"}]}, "subject"),
        ({"implicitRules": "urn:example:rules"}, "implicitRules"),
    ],
)
def test_response_that_is_not_about_a_patient_or_has_implicit_rules_is_rejected(client, fields, field):
    assert_problem_response(
        client.post(ASSESSMENT_PATH, json=build_findings_response({"pallor": 1}, **fields)), 422, field
    )


def test_local_and_mistyped_references_are_not_copied(client, check_fhir):
    body = build_findings_response(
        {"pallor": 1},
        subject={"reference": "#p"},
        contained=[{"resourceType": "Patient", "id": "p"}],
        encounter={"reference": "Practitioner/1"},
    )
    assessment = client.post(ASSESSMENT_PATH, json=body).json()
    check_fhir(assessment)
    assert assessment["subject"].keys() == {"display"}
    assert "encounter" not in assessment


def test_absent_reason_primitive_extension_and_leap_second_are_accepted(client, tloc):
    extension = {
        "extension": [{"url": "http://hl7.org/fhir/StructureDefinition/data-absent-reason", "valueCode": "masked"}]
    }
    body = build_questionnaire_response(
        build_answer_item("glucose", valueQuantity=extension),
        build_answer_item("nausea", valueCoding=extension),
        build_answer_item("sweating", _valueBoolean=extension),
        build_answer_item("pallor", valueBoolean=True) | {"_linkId": extension, "_definition": extension},
        authored="2016-12-31T23:59:60Z",
    )
    assessment = client.post(ASSESSMENT_PATH, json=body).json()
    assert assessment["prediction"][0]["rationale"] == tloc.explain({"pallor": 1}).text


def test_questionnaire_items_carry_the_equivalent_codes(client):
    items = {
        item["linkId"]: item for item in flatten_items(client.get("/v1/packs/tloc/fhir/questionnaire").json()["item"])
    }
    assert items["heart_failure"]["code"] == [{"system": SNOMED, "code": "84114007"}]
    assert {"system": LOINC, "code": "8480-6"} in items["systolic_bp"]["code"]
    assert "code" not in items["hypotensive_drug"]


@pytest.mark.parametrize("lang", ["en", "de"])
def test_bundle_is_assessed_with_subtypes_and_under_an_emergency(client, check_fhir, lang):
    findings = {"sweating": 1, "upright_only": 1, "situational_trigger": 1, "nausea": 1}
    body = {"bundle": build_record(PATIENT, build_pressure(125)), "findings": findings}
    assessment = client.post(ASSESSMENT_PATH, params={"lang": lang}, json=body).json()
    check_fhir(assessment)
    assert assessment["subject"] == {"reference": "Patient/7"}
    assert assessment["basis"] == [{"reference": "Observation/bp"}]
    assert "urn:argxai:subtype" in {extension["url"] for extension in assessment["prediction"][0]["extension"]}
    emergency = client.post(
        ASSESSMENT_PATH, params={"lang": lang}, json=build_record(PATIENT, build_pressure(70))
    ).json()
    check_fhir(emergency)
    assert emergency["mitigation"].startswith({"en": "Emergency", "de": "Notfall"}[lang])
