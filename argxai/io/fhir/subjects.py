"""Determine which patient each resource of a Bundle is about."""

from collections.abc import Mapping, Sequence
from typing import Any

from argxai.io.fhir.entries import BundleContents, BundleEntry, list_objects
from argxai.io.fhir.identifiers import shorten_reference
from argxai.schema.errors import CaseError

NOT_A_PATIENT = "-"
_PATIENT_TYPES = (None, "Patient", "http://hl7.org/fhir/StructureDefinition/Patient")


def identify_subject(contents: BundleContents, resource: Mapping[str, Any]) -> str | None:
    """Return a key for the resource's patient, `NOT_A_PATIENT`, or None if it names no subject.

    Args:
        contents: Resolves the reference.
        resource: A resource with a `subject` or a `patient`.
    """
    subject = resource.get("subject", resource.get("patient"))
    if not isinstance(subject, dict):
        return None if subject is None else NOT_A_PATIENT
    if subject.get("type") not in _PATIENT_TYPES:
        return NOT_A_PATIENT
    if not (reference := str(subject.get("reference") or "")):
        identifiers = list_objects([subject.get("identifier")])
        return _format_identifier(identifiers[0]) if identifiers else None
    if target := contents.resolve_reference(reference, resource):
        if target.resource_type != "Patient":
            return NOT_A_PATIENT
        return reference if reference.startswith("#") else _identify_patient(target)
    reference = shorten_reference(reference)
    return reference if reference.startswith(("Patient/", "urn:")) else NOT_A_PATIENT


def select_patient(
    contents: BundleContents, entries: Sequence[BundleEntry], patient_id: str | None
) -> tuple[str | None, int]:
    """Mark the entries that are not about the patient as unread.

    Args:
        contents: Resolves references.
        entries: The entries of the readable types.
        patient_id: The `id` of the patient to read, or None if the Bundle must be about one patient.

    Returns:
        The patient's key, or None if no resource names one, and the number of other patients.

    Raises:
        CaseError: If there are several patients and no `patient_id`, or only others than that one.
    """
    patients = [entry for entry in entries if entry.resource_type == "Patient"]
    # A Patient without an id and a fullUrl can be the subject only if it is the only one.
    keys = {
        entry: _identify_patient(entry) or (f"entry {index}" if len(patients) > 1 else None)
        for index, entry in enumerate(patients)
    }
    aliases = {
        _format_identifier(identifier): keys[entry]
        for entry in patients
        for identifier in list_objects(entry.resource.get("identifier"))
    }
    for entry in entries:
        if entry not in keys:
            key = identify_subject(contents, entry.resource)
            keys[entry] = aliases.get(key or "", key)
    patient_keys = {key for key in keys.values() if key and key != NOT_A_PATIENT}
    selected_keys = patient_keys
    if patient_id:
        bare_id = shorten_reference(patient_id).removeprefix("Patient/")
        selected_keys = patient_keys & {bare_id, f"Patient/{bare_id}", f"urn:uuid:{bare_id}"}
        if len(patient_keys) == 1 and not any(key.startswith(("Patient/", "urn:")) for key in patient_keys):
            selected_keys = patient_keys  # an identifier or a contained Patient cannot be compared with an id
        if patient_keys and not selected_keys:
            raise CaseError("The Bundle is not about the given patient.", field="patient", cure="Check the id.")
    elif len(patient_keys) > 1:
        hint = "Send one patient's record, or select one by id with `patient` (--patient)."
        raise CaseError(f"The Bundle is about {len(patient_keys)} patients.", field="patient", cure=hint)
    other_count = len(patient_keys - selected_keys)
    for entry, key in keys.items():
        if key not in selected_keys and (key or other_count):
            entry.unread_reason = "other_subject"
    return min(selected_keys, default=None), other_count


def _identify_patient(entry: BundleEntry) -> str | None:
    return entry.reference if "/" in entry.reference else shorten_reference(entry.full_url) or None


def _format_identifier(identifier: Mapping[str, Any]) -> str:
    return f"identifier {identifier.get('system')}|{identifier.get('value')}"
