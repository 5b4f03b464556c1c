"""The routes that describe packs."""

from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Query, Response

from argxai.pack import Pack
from argxai.schema.description import Description, Summary

from .openapi import declare_parameter_example
from .service import CurrentService, ServedPack

router = APIRouter(prefix="/v1/packs", tags=["packs"])

LanguageQuery = Annotated[
    str,
    Query(
        max_length=35,
        description="The language of names and titles.",
        examples=["en"],
        openapi_examples=declare_parameter_example("en"),
    ),
]


@lru_cache(maxsize=256)
def get_pack_description(pack: Pack, lang: str) -> Description:
    """Return the cached result of `pack.describe(lang)`.

    Args:
        pack: A served pack.
        lang: A language tag.
    """
    return pack.describe(lang)


@router.get("", name="list_packs", summary="The packs that are served")
async def _list_packs(service: CurrentService, lang: LanguageQuery = "en") -> list[Summary]:
    descriptions = [get_pack_description(pack, lang) for pack in service.packs.values()]
    return [
        Summary(**{name: getattr(description, name) for name in Summary.model_fields}) for description in descriptions
    ]


@router.get(
    "/{pack}",
    name="describe_pack",
    response_model=Description,
    summary="A pack's hypotheses, findings, styles, examples and card",
)
async def _describe_pack(pack: ServedPack, lang: LanguageQuery = "en") -> Response:
    return Response(get_pack_description(pack, lang).model_dump_json(), media_type="application/json")
