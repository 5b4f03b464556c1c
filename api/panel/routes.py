"""The route that serves the web component with its messages."""

import json
from pathlib import Path

from fastapi import APIRouter, Response

from ..service import CurrentService

router = APIRouter(include_in_schema=False)

_MODULE_SOURCE = Path(__file__).with_name("argxai-panel.js").read_text("utf-8")
_MESSAGES_PLACEHOLDER = "/* messages */ {}"


@router.get("/argxai-panel.js")
async def get_panel_module(service: CurrentService) -> Response:
    """Return the ES module with the messages of every served language, so that it can report a network error.

    Args:
        service: Supplies the served packs.
    """
    messages_by_language = {
        lang: pack.load_messages(lang).get_section("panel")
        for pack in reversed(service.packs.values())
        for lang in pack.verbalizer.repository.languages
    }
    source = _MODULE_SOURCE.replace(_MESSAGES_PLACEHOLDER, json.dumps(messages_by_language), 1)
    return Response(source, media_type="text/javascript", headers={"Cache-Control": "no-cache"})
