"""Render an explanation as a self-contained, printable HTML page."""

from base64 import b64encode

from argxai.figures.argument_map import draw_argument_map
from argxai.pack import Pack
from argxai.packs.weights_figure import draw_case_weights
from argxai.reports.outline import build_outline, is_map_allowed
from argxai.reports.templates import load_html_template
from argxai.schema.case import Case
from argxai.schema.explanation import Explanation


def to_html(explanation: Explanation, pack: Pack, case: Case | None) -> str:
    """Return the HTML report. The argument map and the plot of the weights are omitted for patients and study stimuli.

    Args:
        explanation: The explanation to render.
        pack: The pack that produced the explanation.
        case: If provided, the report includes the pack's own figure.
    """
    lang = explanation.wording.lang
    has_map = is_map_allowed(explanation)
    figure = pack.figure(case, explanation) if case and pack.spec.figure else b""
    if has_map and not pack.spec.figure and not pack.modality.has_recordings:
        figure = draw_case_weights(pack.verbalizer, explanation, "svg")
    return load_html_template("report.html").render(
        report=build_outline(explanation, pack),
        explanation=explanation,
        card=pack.describe(lang).card,
        figure=b64encode(figure).decode(),
        linked_parts=[_build_linked_part(explanation, pack, case, name) for name in explanation.linked],
        argument_map=draw_argument_map(explanation.graph, messages=pack.load_messages(lang)) if has_map else "",
    )


def _build_linked_part(explanation: Explanation, pack: Pack, case: Case | None, name: str) -> dict[str, object]:
    """Return the title, figure and model card of a linked case. A recording without a figure is drawn as it is."""
    linked_pack, linked_explanation = pack.get_linked(name), explanation.linked[name]
    description, figure = linked_pack.describe(linked_explanation.wording.lang), b""
    if case and linked_pack.spec.figure:
        figure = linked_pack.figure(case.linked[name], linked_explanation)
    elif case and linked_pack.modality.has_recordings:
        figure = linked_pack.draw_trace(case.linked[name])
    return {"description": description, "figure": b64encode(figure).decode()}
