"""Render an explanation in any supported output format."""

from argxai.argumentation.exports import TEXT_FORMATS
from argxai.pack import Pack
from argxai.reports.markdown import to_markdown
from argxai.schema.case import Case
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.explanation import Explanation

MEDIA_TYPES = {
    "text": "text/plain",
    "json": "application/json",
    "markdown": "text/markdown",
    "html": "text/html",
    "fragment": "text/html",
    "compact-map": "text/html",
    "svg": "image/svg+xml",
    **{name: export.media_type for name, export in TEXT_FORMATS.items()},
}


def render_report(explanation: Explanation, format: str, pack: Pack, case: Case | None = None) -> str:
    """Return the explanation in the requested format.

    Args:
        explanation: The explanation to render.
        format: A key of `MEDIA_TYPES`.
        pack: The pack that produced the explanation.
        case: If provided, the HTML report includes the pack's figure.

    Raises:
        OptionError: If `format` is unknown.
    """
    match format:
        case "text":
            return explanation.text
        case "json":
            return explanation.model_dump_json()
        case "markdown":
            return to_markdown(explanation, pack)
        case "html":
            from argxai.reports.html import to_html

            return to_html(explanation, pack, case)
        case "fragment":
            from argxai.reports.fragment import render_fragment

            return render_fragment(explanation, pack)
        case "compact-map":
            from argxai.reports.compact_map import render_compact_map

            return render_compact_map(explanation, pack)
        case "svg":
            from argxai.figures.argument_map import draw_argument_map

            return draw_argument_map(explanation.graph, messages=pack.load_messages(explanation.wording.lang))
        case _ if format in TEXT_FORMATS:
            return TEXT_FORMATS[format].serializer(explanation.graph)
    raise OptionError(f"There is no format '{format}'.", field="format", cure=suggest_name(format, MEDIA_TYPES))
