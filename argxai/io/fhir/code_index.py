"""Look up a pack's findings by terminology code."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from argxai.io.fhir.elements import Coding
from argxai.io.signs import find_normal_state, is_normal_value
from argxai.schema.records import FindingCode
from argxai.schema.spec import Finding, PackSpec

LOINC_SYSTEM = "http://loinc.org"
_ICD_10_SYSTEM = "http://hl7.org/fhir/sid/icd-10"
_ICD_10_MODIFICATIONS = ("http://hl7.org/fhir/sid/icd-10-cm", "http://fhir.de/CodeSystem/bfarm/icd-10-gm")
_ICD_10_CODE_LENGTHS = range(8, 2, -1)
_SYSTEM_BY_OID = {
    "urn:oid:2.16.840.1.113883.6.3": _ICD_10_SYSTEM,
    "urn:oid:2.16.840.1.113883.6.90": _ICD_10_MODIFICATIONS[0],
    "urn:oid:2.16.840.1.113883.6.1": LOINC_SYSTEM,
    "urn:oid:2.16.840.1.113883.6.96": "http://snomed.info/sct",
    "urn:oid:2.16.840.1.113883.6.88": "http://www.nlm.nih.gov/research/umls/rxnorm",
}


class CodeMatch(NamedTuple):
    """A finding, the entry of its `codes` that lists a code, and the key under which it does."""

    finding: Finding
    entry: FindingCode
    role: Literal["code", "narrower", "reported_in"]

    @property
    def affirmed_state(self) -> str | None:
        """The state that the code asserts, or None if the finding has no single such state."""
        states = [state for state in self.finding.states if not is_normal_value(self.finding, state)]
        return self.entry.state or (states[0] if len(states) == 1 and not self.finding.cuts else None)

    @property
    def denied_state(self) -> str | None:
        """The state that follows if the code is denied, or None if another code could still hold."""
        sibling_count = sum(bool(item.code) and item.system == self.entry.system for item in self.finding.codes)
        normal_state = find_normal_state(self.finding)
        is_equivalent = self.role == "code" and sibling_count == 1 and len(self.finding.states) == 2
        return normal_state if is_equivalent and normal_state != self.affirmed_state else None


class CodeIndex:
    """The findings of a pack by system and code."""

    def __init__(self, spec: PackSpec) -> None:
        """Index the `codes` of every finding.

        Args:
            spec: The pack's specification.
        """
        self._matches: defaultdict[tuple[str, str | None, bool], list[CodeMatch]] = defaultdict(list)
        for finding in spec.findings:
            for entry in finding.codes:
                for match, codes in (
                    (CodeMatch(finding, entry, "code"), [entry.code] if entry.code else []),
                    (CodeMatch(finding, entry, "narrower"), entry.narrower),
                    (CodeMatch(finding, entry, "reported_in"), entry.reported_in),
                ):
                    for code in codes:
                        self._matches[_normalize_system(entry.system), code, entry.relative].append(match)

    def find_matches(self, codings: Iterable[Coding], *, relative: bool = False) -> dict[str, CodeMatch]:
        """Return the first match for each finding that lists one of `codings`, by finding id.

        Args:
            codings: The codes of one concept.
            relative: Whether the concept is a relative's condition.
        """
        matches: dict[str, CodeMatch] = {}
        for coding in codings:
            system, code = _normalize_system(coding.system or ""), (coding.code or "").strip()
            for match in self._matches.get((system, code, relative), ()):
                matches.setdefault(match.finding.id, match)
            for ancestor in _list_icd_10_ancestors(system, code):
                for match in self._matches.get((*ancestor, relative), ()):
                    if match.role != "reported_in":
                        matches.setdefault(match.finding.id, match._replace(role="narrower"))
        return matches


def _list_icd_10_ancestors(system: str, code: str) -> list[tuple[str, str]]:
    """Return the (system, code) pairs that an ICD-10 code implies: its prefixes, also in WHO's edition."""
    if system != _ICD_10_SYSTEM and system not in _ICD_10_MODIFICATIONS:
        return []
    dotted_code = f"{code[:3]}.{code[3:].removeprefix('.')}".upper()
    return [(name, dotted_code[:length]) for name in (system, _ICD_10_SYSTEM) for length in _ICD_10_CODE_LENGTHS]


def _normalize_system(system: str) -> str:
    return _SYSTEM_BY_OID.get(system) or system.replace("https://", "http://", 1).rstrip("/")
