"""Combine the findings in a recording's header with those that the caller gave."""

from collections.abc import Sequence
from dataclasses import replace

from argxai.io.findings import FindingsReader
from argxai.schema.case import Case, Recording
from argxai.schema.errors import CaseError
from argxai.schema.spec import PackSpec

ADULT_AGE_YEARS = 18
_AGE_TOLERANCE_YEARS = 1


def attach_recordings(case: Case, recordings: Sequence[Recording], reader: FindingsReader, spec: PackSpec) -> Case:
    """Return the case with its recordings, and with each header finding that the pack declares and the caller omits.

    Args:
        case: The caller's findings, which take precedence.
        recordings: The decoded recordings.
        reader: Validates the header findings.
        spec: Supplies the declared findings and their order.

    Raises:
        CaseError: If a header states a child's age and the caller an adult's, or a header's value is invalid.
    """
    header_findings = {
        finding.id: value
        for recording in recordings
        for name, value in recording.findings.items()
        if (finding := reader.match_finding(name))
        and (value in finding.states if isinstance(value, str) else finding.cuts or not finding.states)
    }
    if "age" not in case.reports:
        _check_age(header_findings.get("age"), case.measurements.get("age", case.findings.get("age")))
    header_case = reader.read_case({key: value for key, value in header_findings.items() if key not in case.findings})
    findings = header_case.findings | case.findings
    return replace(
        case,
        findings={finding.id: findings[finding.id] for finding in spec.findings if finding.id in findings},
        measurements=header_case.measurements | case.measurements,
        recordings=tuple(recordings),
    )


def _check_age(header_age: object, provided_age: object) -> None:
    if not (isinstance(header_age, float) and isinstance(provided_age, float)):
        return
    # A header's 0 may be a placeholder.
    if 0 < header_age < ADULT_AGE_YEARS <= provided_age and provided_age - header_age > _AGE_TOLERANCE_YEARS:
        raise CaseError(
            f"The recording's header states an age of {header_age:g} years, but `age` is {provided_age:g}.",
            field="findings.age",
            cure="Check that the file is this patient's. Give the age at the time of the recording, or omit `age`.",
        )
