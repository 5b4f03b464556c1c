"""The FHIR routes of a findings pack."""

from typing import Annotated

from fastapi import Query, Request
from fastapi.responses import JSONResponse

from argxai.io.fhir.responses import QuestionnaireResponse
from argxai.pack import Pack
from argxai.schema.errors import OptionError
from argxai.schema.explanation import Audience

from ..openapi import create_router, declare_json_body
from ..packs import LanguageQuery, get_pack_description
from ..parsing import parse_json_document
from ..records import read_record_bytes, run_record_job
from ..service import CurrentService, ServedPack
from .assessment import build_risk_assessment
from .inputs import read_assessment_input
from .output_schemas import FhirQuestionnaire, FhirRiskAssessment
from .questionnaire import build_questionnaire
from .resources import MEDIA_TYPE

router = create_router("/v1/packs/{pack}/fhir", "fhir")

EXAMPLE_RESPONSE = {
    "resourceType": "QuestionnaireResponse",
    "questionnaire": "urn:argxai:questionnaire:tloc",
    "status": "completed",
    "subject": {"reference": "Patient/example"},
    "item": [
        {"linkId": "age", "answer": [{"valueDecimal": 24}]},
        {"linkId": "sweating", "answer": [{"valueCoding": {"code": "present"}}]},
        {"linkId": "upright_only", "answer": [{"valueBoolean": True}]},
    ],
}


class _FhirJsonResponse(JSONResponse):
    media_type = MEDIA_TYPE


def _require_findings_pack(pack: Pack) -> None:
    if pack.modality.has_recordings:
        message = f"Pack '{pack.spec.id}' explains recordings, which a Questionnaire cannot represent."
        raise OptionError(message, field="pack", cure="Send the recordings to the pack's `explain` route.")


def _explain_as_assessment(
    pack: Pack, content: bytes, options: dict[str, str], query_fields: dict[str, str | None]
) -> FhirRiskAssessment:
    source = read_assessment_input(pack, parse_json_document(content), query_fields)
    return build_risk_assessment(pack, pack.explain(source.case, **options), source)


@router.get(
    "/questionnaire",
    name="fhir_questionnaire",
    response_class=_FhirJsonResponse,
    response_model=FhirQuestionnaire,
    summary="The pack's findings as a Questionnaire",
)
async def _get_questionnaire(pack: ServedPack, lang: LanguageQuery = "en") -> JSONResponse:
    _require_findings_pack(pack)
    return _FhirJsonResponse(build_questionnaire(pack, get_pack_description(pack, lang), pack.resolve_language(lang)))


@router.post(
    "/risk-assessment",
    name="fhir_risk_assessment",
    response_class=_FhirJsonResponse,
    response_model=FhirRiskAssessment,
    summary="From a QuestionnaireResponse or a Bundle to a RiskAssessment",
    description="The body may also be a Bundle, or an object with `bundle` and `findings`. "
    "`probabilityDecimal` ranges from 0 to 1.",
    **declare_json_body(QuestionnaireResponse, {"A faint": EXAMPLE_RESPONSE}, other_media_type=MEDIA_TYPE),
)
async def _assess_risk(
    request: Request,
    pack: ServedPack,
    service: CurrentService,
    lang: LanguageQuery = "en",
    style: Annotated[str, Query(max_length=200)] = "adaptive",
    audience: Audience = "expert",
    as_of: Annotated[str | None, Query(max_length=200, description="For a Bundle: the reference time.")] = None,
    patient: Annotated[str | None, Query(max_length=200, description="For a Bundle: the Patient's id.")] = None,
) -> JSONResponse:
    _require_findings_pack(pack)
    content = await read_record_bytes(request, service.settings)
    options, query_fields = {"lang": lang, "style": style, "audience": audience}, {"as_of": as_of, "patient": patient}
    return _FhirJsonResponse(
        await run_record_job(service, _explain_as_assessment, pack, content, options, query_fields)
    )
