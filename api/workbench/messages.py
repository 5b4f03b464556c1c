"""The route from which the workbench loads its labels."""

from fastapi import APIRouter, Response

from ..service import CurrentService

router = APIRouter(include_in_schema=False)


@router.get("/workbench/messages")
async def get_workbench_messages(service: CurrentService, response: Response) -> dict[str, dict[str, str]]:
    """Return the workbench's messages by language code and key, for every language that a served pack supports.

    Beside the catalogue's `workbench` section, each language has `language_name` and the `percent` pattern.

    Args:
        service: Supplies the served packs.
        response: Receives the `Cache-Control` header.
    """
    response.headers["Cache-Control"] = "no-cache"
    packs_by_language = {
        lang: pack for pack in reversed(service.packs.values()) for lang in pack.verbalizer.repository.languages
    }
    messages_by_language = {}
    for lang in sorted(packs_by_language, key=lambda code: (code != "en", code)):
        messages = packs_by_language[lang].load_messages(lang)
        messages_by_language[lang] = messages.get_section("workbench") | {
            key: messages.format(key) for key in ("language_name", "percent")
        }
    return messages_by_language
