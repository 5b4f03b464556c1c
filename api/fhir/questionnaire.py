"""Convert a pack's findings to a Questionnaire. An item's `linkId` is its finding's id."""

from typing import Any

from argxai.io.fhir.identifiers import build_questionnaire_url, build_resource_id, build_urn
from argxai.pack import Pack
from argxai.schema.description import Description, FindingDescription
from argxai.verbalization.locales import capitalize_first

from .output_schemas import FhirQuestionnaire
from .resources import normalize_code, remove_empty_values

_EXTENSION_BASE_URL = "http://hl7.org/fhir/StructureDefinition"
_UNKNOWN_CODING = {
    "system": "http://terminology.hl7.org/CodeSystem/data-absent-reason",
    "code": "unknown",
    "display": "Unknown",
}


def build_questionnaire(pack: Pack, description: Description, lang: str) -> FhirQuestionnaire:
    """Return a Questionnaire with one item for each finding.

    Args:
        pack: A findings pack.
        description: The result of `pack.describe(lang)`.
        lang: The language code.
    """

    def build_group_items(group: str | None) -> list[dict[str, Any]]:
        return [_build_item(pack, finding) for finding in description.findings if (finding.group or None) == group]

    groups = [
        {"linkId": f"group:{group}", "text": title, "type": "group", "item": build_group_items(group)}
        for group, title in description.groups.items()
    ]
    resource: FhirQuestionnaire = remove_empty_values(
        {
            "resourceType": "Questionnaire",
            "id": build_resource_id(pack.spec),
            "language": lang,
            "url": build_questionnaire_url(pack.spec),
            "version": pack.version,
            "title": description.title,
            "status": "active",
            "subjectType": ["Patient"],
            "purpose": description.card.intended_use,
            "item": [*build_group_items(None), *groups],
        }
    )
    return resource


def _build_item(pack: Pack, finding: FindingDescription) -> dict[str, Any]:
    item: dict[str, Any] = {"linkId": finding.id, "text": capitalize_first(finding.name)}
    # Narrower codes are omitted: they do not mean the same as the question.
    codes = pack.spec.finding_by_id[finding.id].codes
    item["code"] = [
        {"system": entry.system, "code": entry.code} for entry in codes if entry.code and not entry.relative
    ]
    if finding.numeric:
        low, high = finding.limits
        extensions = [
            {"url": f"{_EXTENSION_BASE_URL}/questionnaire-unit", "valueCoding": {"display": finding.unit}}
            if finding.unit
            else None,
            None if low is None else {"url": f"{_EXTENSION_BASE_URL}/minValue", "valueDecimal": low},
            None if high is None else {"url": f"{_EXTENSION_BASE_URL}/maxValue", "valueDecimal": high},
        ]
        item |= {"type": "decimal", "extension": extensions}
    else:  # Not a boolean item: an unchecked box would record an unknown finding as absent.
        system = build_urn("state", pack.spec.id)
        codings = [
            {"system": system, "code": normalize_code(state), "display": finding.labels[state]}
            for state in finding.states
        ]
        codings += [] if "unknown" in finding.states else [_UNKNOWN_CODING]
        item |= {"type": "choice", "answerOption": [{"valueCoding": coding} for coding in codings]}
    if finding.definition:
        item["item"] = [{"linkId": f"help:{finding.id}", "type": "display", "text": finding.definition}]
    return item
