"""Render the compact argument map: nested HTML lists, whose text wraps in a narrow panel instead of shrinking."""

from argxai.pack import Pack
from argxai.reports.map_tree import MapTreeBuilder
from argxai.reports.outline import find_hidden_hypotheses, is_map_allowed
from argxai.reports.templates import load_html_template
from argxai.schema.explanation import Explanation


def render_compact_map(explanation: Explanation, pack: Pack) -> str:
    """Return the map as an HTML fragment without scripts or ids, or an empty string for patients and study stimuli.

    An item carries `data-argument` or `data-finding` with the name by which a challenge refers to it.

    Args:
        explanation: The explanation to render.
        pack: The pack that produced the explanation.
    """
    if not is_map_allowed(explanation):
        return ""
    messages, builder = pack.load_messages(explanation.wording.lang), MapTreeBuilder(explanation, pack)
    hidden_ids = find_hidden_hypotheses(explanation, pack)
    label_verdicts = [
        verdict
        for verdict in explanation.verdicts or ()
        if verdict.status != "rejected" and verdict.label not in hidden_ids
    ]
    verdicts = sorted(label_verdicts, key=lambda verdict: verdict.status != "accepted") or [explanation.verdict]
    undecided_text = messages.format(f"panel.{'rejected' if verdicts[0].status == 'rejected' else 'undecided'}")
    return load_html_template("compact_map.html").render(
        lang=explanation.wording.lang,
        messages=messages,
        alert_trees=[(alert.severity, builder.build_alert_tree(alert)) for alert in explanation.alerts],
        verdict_trees=[builder.build_verdict_tree(verdict, undecided_text) for verdict in verdicts],
    )
