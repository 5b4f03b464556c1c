"""The CDS Hooks discovery endpoint and services."""

from typing import Literal

from fastapi import Request

from argxai.pack import Pack
from argxai.schema.base import Schema
from argxai.schema.errors import UnknownPack

from ..fhir.routes import EXAMPLE_RESPONSE
from ..openapi import create_router, declare_json_body
from ..packs import get_pack_description
from ..parsing import parse_json_document, read_json_body, validate_body
from ..problems import HttpProblemError, declare_problems
from ..records import read_record_bytes, run_record_job
from ..service import CurrentService, ServedPack
from .cards import Cards, build_cards
from .feedback import FeedbackRequest
from .prefetch import RESPONSE_KEY, HookRequest, build_prefetch_templates, read_prefetched_case

router = create_router("/cds-services", "cds-hooks", responses=declare_problems(400, 401))

_EXAMPLE = {
    "hook": "patient-view",
    "hookInstance": "5f1f8a4e-6c3b-4f0a-9d57-0c8e2b7a1d34",
    "context": {"userId": "Practitioner/example", "patientId": "example"},
    "prefetch": {RESPONSE_KEY: EXAMPLE_RESPONSE},
}
_FEEDBACK_EXAMPLE = {
    "card": "0b6d3c1e-52a7-4c19-8e34-7f2a9d5b6c80",
    "outcome": "overridden",
    "overrideReason": {"reason": {"system": "urn:argxai:override-reason", "code": "already_addressed"}},
    "outcomeTimestamp": "2026-03-01T09:45:00Z",
}


class HookService(Schema):
    """The description of one CDS service."""

    hook: Literal["patient-view"]
    id: str
    title: str
    description: str
    prefetch: dict[str, str]


class Discovery(Schema):
    """The response of the discovery endpoint."""

    services: list[HookService]


class FeedbackReceipt(Schema):
    """The empty response to feedback."""


def _describe_service(pack: Pack, lang: str) -> HookService:
    description = get_pack_description(pack, lang)
    return HookService(
        hook="patient-view",
        id=pack.spec.id,
        title=description.title,
        description=description.card.intended_use or description.title,
        prefetch=build_prefetch_templates(pack),
    )


def _require_service(pack: Pack) -> None:
    if pack.modality.has_recordings:
        raise UnknownPack(f"Pack '{pack.spec.id}' is not a CDS service.", field="pack", cure="See GET /cds-services.")


def _explain_as_cards(pack: Pack, content: bytes, lang: str) -> Cards | str:
    """Return the cards, or the prefetch key without which there is no answer."""
    prefetched = read_prefetched_case(pack, validate_body(parse_json_document(content), HookRequest))
    if prefetched.has_clinical_data:
        return build_cards(pack, pack.explain(prefetched.case, lang=lang), prefetched.missing_keys)
    return next(iter(prefetched.missing_keys), RESPONSE_KEY) if prefetched.is_unavailable else Cards(cards=[])


@router.get("", name="cds_discovery", summary="The CDS services")
async def _list_services(service: CurrentService) -> Discovery:
    findings_packs = [pack for pack in service.packs.values() if not pack.modality.has_recordings]
    return Discovery(services=[_describe_service(pack, service.settings.cds_lang) for pack in findings_packs])


@router.post(
    "/{pack}",
    name="cds_patient_view",
    summary="Cards for the patient's prefetched record",
    responses=declare_problems(404, 412, 413, 415, 422, 503),
    **declare_json_body(HookRequest, {"A faint": _EXAMPLE}),
)
async def _handle_patient_view(request: Request, pack: ServedPack, service: CurrentService) -> Cards:
    _require_service(pack)
    content = await read_record_bytes(request, service.settings)
    result = await run_record_job(service, _explain_as_cards, pack, content, service.settings.cds_lang)
    if isinstance(result, str):
        hint = "Prefetch it as the discovery endpoint specifies, or send null. This service makes no requests."
        message = f"The prefetch key '{result}' is missing, or its query failed."
        raise HttpProblemError(412, message, field=f"prefetch.{result}", cure=hint)
    return result


@router.post(
    "/{pack}/feedback",
    name="cds_feedback",
    summary="What the user did with cards",
    description="The feedback is stored only if the operator has named a file.",
    responses=declare_problems(404, 413, 415, 422, 503),
    **declare_json_body(FeedbackRequest, {"An override": {"feedback": [_FEEDBACK_EXAMPLE]}}),
)
async def _receive_feedback(request: Request, pack: ServedPack, service: CurrentService) -> FeedbackReceipt:
    _require_service(pack)
    feedback = await read_json_body(request, FeedbackRequest)
    if service.feedback_file:
        await service.thread_executor.run_job(service.feedback_file.append_feedback, pack.spec.id, feedback)
    return FeedbackReceipt()
