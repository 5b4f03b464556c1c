"""FHIR as an EHR would send it."""

LOINC, SNOMED, RXNORM = "http://loinc.org", "http://snomed.info/sct", "http://www.nlm.nih.gov/research/umls/rxnorm"
HL7 = "http://terminology.hl7.org/CodeSystem"
NOW, THIS_MORNING = "2026-03-01T12:00:00Z", "2026-03-01T09:00:00Z"
SUBJECT = {"reference": "Patient/7"}
PATIENT = {"resourceType": "Patient", "id": "7", "gender": "female", "birthDate": "1970-03-02"}


def build_concept(system, code):
    return {"coding": [{"system": system, "code": code}]}


def build_quantity(value, code, **fields):
    return {"value": value, "system": "http://unitsofmeasure.org", "code": code, **fields}


def build_record(*resources, **fields):
    entries = [{"resource": resource} for resource in resources]
    return {"resourceType": "Bundle", "type": "collection", "timestamp": NOW, "entry": entries, **fields}


def build_observation(code, time=THIS_MORNING, **fields):
    resource = {"resourceType": "Observation", "status": "final", "subject": SUBJECT, "effectiveDateTime": time}
    return resource | {"code": build_concept(LOINC, code), **fields}


def build_pressure(systolic, time=THIS_MORNING, **fields):
    component = {"code": build_concept(LOINC, "8480-6"), "valueQuantity": build_quantity(systolic, "mm[Hg]")}
    return build_observation("85354-9", time, **{"id": "bp", "component": [component], **fields})


def build_condition(code, clinical="active", verification="confirmed", **fields):
    return {
        "resourceType": "Condition",
        "subject": SUBJECT,
        "code": build_concept(SNOMED, code),
        "clinicalStatus": build_concept(f"{HL7}/condition-clinical", clinical),
        "verificationStatus": build_concept(f"{HL7}/condition-ver-status", verification),
        "recordedDate": "2026-02-01",
        **fields,
    }


def build_answer_item(link_id, **value):
    return {"linkId": link_id, "answer": [value]}


def build_questionnaire_response(*items, **fields):
    return {
        "resourceType": "QuestionnaireResponse",
        "questionnaire": "urn:argxai:questionnaire:tloc",
        "status": "completed",
        "subject": {"reference": "Patient/7"},
        "item": list(items),
        **fields,
    }


def build_findings_response(findings, **fields):
    return build_questionnaire_response(
        *(build_answer_item(finding_id, valueString=str(value)) for finding_id, value in findings.items()), **fields
    )


def has_no_empty_elements(element):
    if isinstance(element, dict | list):
        return bool(element) and all(
            map(has_no_empty_elements, element.values() if isinstance(element, dict) else element)
        )
    return element not in (None, "")
