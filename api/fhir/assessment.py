"""Convert an explanation to a RiskAssessment."""

from typing import Any

from markupsafe import escape

from argxai.io.fhir.identifiers import build_urn
from argxai.pack import Pack
from argxai.reports.markdown import escape_markdown
from argxai.reports.outline import build_outline
from argxai.schema.explanation import Estimate, Explanation, RiskDecision

from .inputs import AssessmentInput
from .output_schemas import FhirRiskAssessment
from .resources import normalize_code, remove_empty_values


def build_risk_assessment(pack: Pack, explanation: Explanation, source: AssessmentInput) -> FhirRiskAssessment:
    """Return the explanation as a RiskAssessment.

    Args:
        pack: The pack that explained the case.
        explanation: The explanation of the case in `source`.
        source: Supplies the subject, the encounter, the status and the basis.
    """
    outline = build_outline(explanation, pack)
    paragraphs = "".join(f"<p>{escape(text)}</p>" for _, text in outline.paragraphs)
    estimates = [
        estimate
        for estimate in (explanation.prediction.hypotheses if outline.differential else ())  # empty if withheld
        if estimate.id not in explanation.set_aside
    ]
    subtype = explanation.verdict.subtype
    method_note = "argxai" if explanation.prediction.outcome else "argxai; probabilities from 0 to 1"
    mitigations = [alert.text for alert in (*explanation.alerts, *explanation.notices)]
    mitigations.append((explanation.decision and explanation.decision.action) or "")
    resource: FhirRiskAssessment = remove_empty_values(
        {
            "resourceType": "RiskAssessment",
            "language": explanation.wording.lang,
            "text": {"status": "generated", "div": f'<div xmlns="http://www.w3.org/1999/xhtml">{paragraphs}</div>'},
            "extension": [
                {"url": build_urn("verdict"), "valueCode": explanation.verdict.status},
                subtype and {"url": build_urn("verdict-subtype"), "valueCode": normalize_code(subtype)},
            ],
            "status": source.status,
            "method": {
                "coding": [{"system": build_urn("pack"), "version": pack.version, "code": pack.spec.id}],
                "text": f"{outline.title} ({method_note})",
            },
            "subject": remove_empty_values(source.subject) or {"display": "Not named in the request"},
            "encounter": source.encounter,
            "basis": source.basis,
            "prediction": [_build_prediction(pack, explanation, estimate) for estimate in estimates],
            "mitigation": " ".join(filter(None, mitigations)),
            "note": [{"text": escape_markdown(text)} for _, text in outline.paragraphs],
        }
    )
    return resource


def _build_prediction(pack: Pack, explanation: Explanation, estimate: Estimate) -> dict[str, Any]:
    name = pack.verbalizer.get_renderer(explanation.wording.lang).lexicon.build_hypothesis_view(estimate, "expert").name
    interval = estimate.interval and {"low": {"value": estimate.interval[0]}, "high": {"value": estimate.interval[1]}}
    # Subtypes are extensions, because the probabilities of the predictions would otherwise sum to more than 1.
    subtypes = [
        {
            "url": build_urn("subtype"),
            "extension": [
                {"url": "code", "valueCode": normalize_code(subtype.id)},
                {"url": "probability", "valueDecimal": subtype.probability},
            ],
        }
        for subtype in estimate.subtypes or ()
        if subtype.id not in explanation.set_aside
    ]
    prediction: dict[str, Any] = {
        "extension": [interval and {"url": build_urn("credible-interval"), "valueRange": interval}, *subtypes],
        "outcome": {
            "coding": [
                {"system": build_urn("hypothesis", pack.spec.id), "code": normalize_code(estimate.id), "display": name}
            ],
            "text": name,
        },
        "probabilityDecimal": estimate.probability,
        "rationale": _build_rationale(explanation, estimate.id),
    }
    if (decision := explanation.decision) and decision.positive == estimate.id:
        return prediction | _build_risk_elements(pack, decision, prediction["extension"])
    return prediction


def _build_risk_elements(pack: Pack, decision: RiskDecision, extensions: Any) -> dict[str, Any]:
    """Return the band, the ratio to the base rate, and `extensions` with the threshold, its side and the horizon."""
    band_system = build_urn("band", pack.spec.id)
    return {
        "extension": [
            *extensions,
            decision.threshold and {"url": build_urn("threshold"), "valueDecimal": decision.threshold},
            decision.side and {"url": build_urn("threshold-side"), "valueCode": decision.side},
            decision.horizon and {"url": build_urn("horizon"), "valueString": decision.horizon},
        ],
        "qualitativeRisk": decision.band
        and {
            "coding": [{"system": band_system, "code": normalize_code(decision.band), "display": decision.band}],
            "text": decision.band,
        },
        "relativeRisk": round(decision.probability / decision.base_rate, 4) if decision.base_rate else None,
    }


def _build_rationale(explanation: Explanation, hypothesis: str) -> str:
    """Return the sentences on `hypothesis`, or all for the top one and the risk, as a viewer may show only one."""
    positive = explanation.decision.positive if explanation.decision else None
    if hypothesis in (explanation.prediction.top, positive):
        return explanation.text
    statements = {statement.id for statement in explanation.graph.statements if statement.hypothesis == hypothesis}
    arguments = {argument.id for argument in explanation.graph.arguments if argument.conclusion in statements}
    return " ".join(sentence.text for sentence in explanation.sentences if arguments.intersection(sentence.arguments))
