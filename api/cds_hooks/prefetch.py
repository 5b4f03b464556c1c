"""The prefetch templates of a service, and the case that a hook request's prefetched data describes."""

import math
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from pydantic import Field

from argxai.io.fhir.bundles import read_bundle
from argxai.io.fhir.elements import FhirElement
from argxai.io.fhir.entries import is_failed_outcome, list_objects
from argxai.io.fhir.identifiers import build_questionnaire_url
from argxai.io.fhir.times import parse_time
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.errors import CaseError

RESPONSE_KEY = "response"
_PATIENT_PLACEHOLDER = "{{context.patientId}}"
_RESPONSE_FILTER = "status=in-progress,completed,amended&_sort=-authored&_count=20"
_MAX_QUERY_LENGTH = 4000


class HookContext(FhirElement):
    """The context of the `patient-view` hook."""

    patient_id: str = Field(min_length=1)


class HookRequest(FhirElement):
    """A CDS Hooks request. `fhirServer` and `fhirAuthorization` are accepted and ignored."""

    hook: Literal["patient-view"]
    hook_instance: str
    context: HookContext
    prefetch: dict[str, dict[str, Any] | None] | None = None


class PrefetchedCase(NamedTuple):
    """The case, whether it gives cause for a card, and the prefetch keys that have no result."""

    case: Case
    has_clinical_data: bool
    missing_keys: list[str]
    is_unavailable: bool  # nothing was prefetched, or a query failed


def build_prefetch_templates(pack: Pack) -> dict[str, str]:
    """Return the `prefetch` field of a service. A pack without codes reads only its own Questionnaire's responses.

    Args:
        pack: A findings pack.
    """
    patient = f"patient={_PATIENT_PLACEHOLDER}"
    url = build_questionnaire_url(pack.spec)
    templates = {RESPONSE_KEY: f"QuestionnaireResponse?{patient}&questionnaire={url}&{_RESPONSE_FILTER}"}
    if not (entries := [entry for finding in pack.spec.findings for entry in finding.codes]):
        return templates
    tokens = dict.fromkeys(
        quote(f"{entry.system}|{code}", safe=":/")
        for entry in entries
        for code in (entry.code, *entry.reported_in, *(entry.narrower if "loinc" in entry.system else ()))
        if code
    )
    # `code` misses a component of a panel, such as the systolic pressure, and `combo-code` does not.
    code_filter = f"&combo-code={','.join(tokens)}"
    if not tokens or len(code_filter) > _MAX_QUERY_LENGTH:
        code_filter = ""
    drug_filter = f"{patient}&status=active&_count=200"
    questionnaire_filter = f"{patient}&{_RESPONSE_FILTER}&_include=QuestionnaireResponse:questionnaire"
    return templates | {
        "patient": f"Patient/{_PATIENT_PLACEHOLDER}",
        "observations": f"Observation?{patient}{code_filter}&_sort=-date&_count=200",
        "conditions": f"Condition?{patient}&_count=200",
        "medicationRequests": f"MedicationRequest?{drug_filter}&_include=MedicationRequest:medication",
        "medicationStatements": f"MedicationStatement?{drug_filter}&_include=MedicationStatement:medication",
        "familyHistory": f"FamilyMemberHistory?{patient}&_count=200",
        "otherResponses": f"QuestionnaireResponse?{questionnaire_filter}",
    }


def read_prefetched_case(pack: Pack, request: HookRequest) -> PrefetchedCase:
    """Return the case of all prefetched resources. A null value means that the record has no such data.

    Args:
        pack: A findings pack.
        request: The hook request.

    Raises:
        CaseError: If a resource belongs to another patient.
    """
    prefetch, keys = request.prefetch or {}, list(build_prefetch_templates(pack))
    failed_keys = [key for key, value in prefetch.items() if value and _has_failed(value)]
    resources = [value for key, value in prefetch.items() if value and key not in failed_keys]
    timestamps = [str(resource["timestamp"]) for resource in resources if resource.get("timestamp")]
    bundle = {
        "resourceType": "Bundle",
        "timestamp": max(timestamps, key=_parse_sort_time, default=None),
        "entry": [{"resource": resource} for resource in resources],
    }
    subject_error = CaseError(
        "A prefetched resource's subject differs from context.patientId.",
        field=f"prefetch.{next(iter(prefetch))}.subject" if len(prefetch) == 1 else "prefetch",
        cure="Prefetch only the resources of that patient.",
    )
    try:
        reading = read_bundle(pack.findings_reader, bundle, patient=request.context.patient_id)
    except CaseError as error:
        raise (subject_error if error.field == "patient" else error) from None
    if reading.other_patient_count:
        raise subject_error
    gaps = reading.case.record.gaps if reading.case.record else []
    has_clinical_data = any(entry.resource_type != "Patient" for entry in reading.used_entries) or any(
        gap.reason != "outdated" for gap in gaps
    )
    missing_keys = [key for key in keys if key not in prefetch or key in failed_keys]
    return PrefetchedCase(reading.case, has_clinical_data, missing_keys, bool(failed_keys) or missing_keys == keys)


def _has_failed(resource: dict[str, Any]) -> bool:
    """Return whether a prefetched value is an OperationOutcome, or a Bundle with nothing but an error."""
    if resource.get("resourceType") != "Bundle":
        return resource.get("resourceType") == "OperationOutcome"
    entries = list_objects(resource.get("entry"))
    outcomes = list_objects([entry.get("resource") for entry in entries])
    return bool(outcomes) and all(map(is_failed_outcome, outcomes))


def _parse_sort_time(text: str) -> float:
    try:
        return parse_time(text).end.timestamp()
    except ValueError:  # the reader reports it if no Bundle has a valid timestamp
        return -math.inf
