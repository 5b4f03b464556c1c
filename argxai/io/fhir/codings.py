"""Map coded answers to finding values. A code is ambiguous without its system: 1 may mean yes or no."""

from contextlib import suppress

from argxai.io.fhir.elements import Coding
from argxai.io.fhir.identifiers import build_urn
from argxai.io.findings import FindingsReader
from argxai.schema.errors import CaseError
from argxai.schema.spec import Finding

_HL7_BASE_URL = "http://terminology.hl7.org/CodeSystem"
_NULL_FLAVOURS = dict.fromkeys(("NI", "UNK", "ASKU", "NAV", "NASK", "NA", "NP"))
# Values by system and code; None means unknown. Informative codes such as "trace" or "other" are excluded.
_STANDARD_CODES: dict[str, dict[str, str | None]] = {
    "http://loinc.org": {
        "LA33-6": "yes",
        "LA32-8": "no",
        "LA9633-4": "present",
        "LA9634-2": "absent",
        "LA4489-6": None,
        "LA12688-0": None,
    },
    "http://snomed.info/sct": {
        "373066001": "yes",
        "373067005": "no",
        "52101004": "present",
        "2667000": "absent",
        "272519000": "absent",
        "10828004": "present",
        "260373001": "present",
        "260385009": "absent",
        "260415000": "absent",
        "261665006": None,
        "373068000": None,
    },
    f"{_HL7_BASE_URL}/v2-0136": {"Y": "yes", "N": "no"},
    f"{_HL7_BASE_URL}/v2-0532": {"Y": "yes", "N": "no", **_NULL_FLAVOURS},
    f"{_HL7_BASE_URL}/v3-NullFlavor": {"NAVU": None, "MSK": None, **_NULL_FLAVOURS},
    f"{_HL7_BASE_URL}/data-absent-reason": {
        **dict.fromkeys(("unknown", "asked-unknown", "temp-unknown", "not-asked", "asked-declined", "masked")),
        **dict.fromkeys(("not-applicable", "unsupported", "error", "not-a-number", "not-performed", "not-permitted")),
    },
}


def decode_coding(reader: FindingsReader, finding: Finding, coding: Coding) -> str | None:
    """Return the raw value for the findings reader, or None for unknown.

    Args:
        reader: The reader of the pack whose finding is answered.
        finding: The finding that the answer belongs to.
        coding: The coded answer.

    Raises:
        CaseError: If the system or the code is unknown, or the code contradicts its display text.
    """  # noqa: DOC501 (ruff takes `create_error` for an exception class)
    pack_system, system, code = build_urn("state", reader.spec.id), coding.system, coding.code
    if code is None:  # an extension may give the reason for its absence
        return coding.display

    def create_error(cause: str) -> CaseError:
        hint = f"Use the Questionnaire's options ({pack_system}), valueBoolean, or a LOINC, SNOMED CT or HL7 code."
        return CaseError(f"The code '{code[:100]}' for '{finding.id}' {cause}.", field=field, cure=hint)

    field = f"findings.{finding.id}"
    if system == pack_system:
        return code
    value: str | None = code
    if not system:
        if code not in finding.states and not any(map(str.isalpha, code)):
            raise create_error("has no system, so it is ambiguous")
    elif system not in _STANDARD_CODES:
        raise create_error(f"is from the unknown system '{system[:200]}'")
    elif code not in _STANDARD_CODES[system]:
        raise create_error(f"is not a yes, no or unknown code of {system}")
    else:
        value = _STANDARD_CODES[system][code]
    display_value = None
    with suppress(CaseError):  # The display is free text, and need not name a state.
        display_value = reader.parse_value(finding, coding.display)
    if display_value is not None and display_value != reader.parse_value(finding, value):
        raise create_error(f"contradicts its display '{coding.display}'")
    return value
