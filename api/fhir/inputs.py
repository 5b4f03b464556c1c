"""Read the input of a RiskAssessment: a QuestionnaireResponse or a Bundle, with the references that it passes on."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import Field

from argxai.io.fhir.bundles import read_bundle
from argxai.io.fhir.elements import Reference
from argxai.io.fhir.entries import BundleContents
from argxai.io.fhir.identifiers import shorten_reference
from argxai.io.fhir.responses import QuestionnaireResponse, read_response_case
from argxai.io.fhir.subjects import NOT_A_PATIENT, identify_subject
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.errors import CaseError
from argxai.schema.request import RawFindings

from ..parsing import validate_body
from ..schemas import BundleFields

_ASSESSMENT_STATUSES = {"completed": "final", "amended": "amended"}


class BundleAssessmentRequest(BundleFields):
    """A Bundle with further findings."""

    findings: RawFindings = Field(default_factory=dict)


class AssessmentInput(NamedTuple):
    """The case, and the elements of the RiskAssessment that follow from the input alone."""

    case: Case
    status: str
    subject: dict[str, Any]
    encounter: dict[str, Any]
    basis: list[dict[str, Any]]


def read_assessment_input(pack: Pack, document: Any, query_fields: Mapping[str, str | None]) -> AssessmentInput:
    """Return the case of a request body.

    Args:
        pack: A findings pack.
        document: A QuestionnaireResponse, a Bundle, or an object with `bundle` and `findings`.
        query_fields: `as_of` and `patient` from the query string, for a Bundle.

    Raises:
        CaseError: If the body is invalid, or its subject is not a patient.
    """
    if isinstance(document, dict) and (document.get("resourceType") == "Bundle" or "bundle" in document):
        body = validate_body(document, BundleAssessmentRequest)
        as_of, patient = (getattr(body, name) or query_fields[name] for name in ("as_of", "patient"))
        reading = read_bundle(pack.findings_reader, body.bundle, body.findings, as_of=as_of, patient=patient)
        key = reading.patient_key or ""
        is_final = all(
            entry.resource.get("status") not in ("in-progress", "stopped", "preliminary")
            for entry in reading.used_entries
        )
        basis = [
            {"reference" if "/" in entry.reference else "display": entry.reference}
            for entry in reading.used_entries
            if entry.resource_type != "Patient"
        ]
        subject = {"reference": key} if key.startswith(("Patient/", "urn:")) else {}
        return AssessmentInput(reading.case, "final" if is_final else "preliminary", subject, {}, basis)
    response = validate_body(document, QuestionnaireResponse)
    if identify_subject(BundleContents({}), document) == NOT_A_PATIENT:
        hint = "Refer to a Patient. A reference that starts with # needs that Patient in `contained`."
        raise CaseError("The response's subject is not a Patient.", field="subject", cure=hint)
    response_reference = {
        "reference": response.id and f"QuestionnaireResponse/{response.id}",
        "display": response.authored and f"QuestionnaireResponse, {response.authored}",
    }
    return AssessmentInput(
        read_response_case(pack.findings_reader, response),
        _ASSESSMENT_STATUSES.get(response.status, "preliminary"),
        _copy_reference(response.subject, "Patient"),
        _copy_reference(response.encounter, "Encounter"),
        [response_reference],
    )


def _copy_reference(reference: Reference | None, resource_type: str) -> dict[str, Any]:
    """Return the reference for another resource: without a local `#id`, and empty if its type is another."""
    if reference is None:
        return {}
    literal = reference.reference or ""
    is_local = literal.startswith("#")
    if literal and not is_local and not shorten_reference(literal).startswith((f"{resource_type}/", "urn:")):
        return {}
    return reference.model_dump(exclude={"type", "reference"} if is_local else {"type"})
