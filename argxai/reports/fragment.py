"""Render an explanation as an HTML fragment for a narrow panel in another page."""

from collections import defaultdict
from itertools import groupby

from argxai.argumentation.ids import split_argument_id
from argxai.pack import Pack
from argxai.reports.outline import build_outline, get_hypothesis_name, is_map_allowed, qualify_name
from argxai.reports.templates import load_html_template
from argxai.schema.explanation import Explanation, Role, Sentence


def render_fragment(explanation: Explanation, pack: Pack) -> str:
    """Return the alerts, verdict, text, differential, linked readings and findings, without scripts or ids.

    A row carries `data-hypothesis` or `data-finding` with the name by which a dialogue move refers to it. As in the
    map, patients and study stimuli get no verdict as a claim, but only the text's own words.

    Args:
        explanation: The explanation to render.
        pack: The pack that produced the explanation.
    """
    own_sentences: list[Sentence] = []
    linked_texts: defaultdict[str, list[str]] = defaultdict(list)
    for sentence in (item for item in explanation.sentences if item.role != "alert"):
        link_name = split_argument_id(sentence.arguments[0])[0] if sentence.arguments else None
        if link_name in explanation.linked:
            linked_texts[str(link_name)].append(sentence.text)
        else:
            own_sentences.append(sentence)
    accepted_names = [
        [get_hypothesis_name(explanation, pack, name) for name in (verdict.hypothesis, verdict.subtype) if name]
        for verdict in explanation.verdicts or [explanation.verdict]
        if verdict.status == "accepted"
    ]
    severities = {alert.text: alert.severity for alert in reversed(explanation.alerts)}
    return load_html_template("fragment.html").render(
        explanation=explanation,
        messages=pack.load_messages(explanation.wording.lang),
        qualify_name=qualify_name,
        report=build_outline(explanation, pack),
        alerts=[
            (severities.get(item.text, "warning"), item.text) for item in explanation.sentences if item.role == "alert"
        ],
        has_verdict=is_map_allowed(explanation),
        accepted_names=accepted_names,
        paragraphs=[
            (role, " ".join(item.text for item in sentences)) for role, sentences in groupby(own_sentences, _get_role)
        ],
        linked_parts=[
            (name, " ".join(linked_texts[name]), build_outline(linked_explanation, pack.get_linked(name)))
            for name, linked_explanation in explanation.linked.items()
        ],
    )


def _get_role(sentence: Sentence) -> Role:
    return "body" if sentence.role == "doubt" else sentence.role
