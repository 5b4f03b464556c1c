"""Graphviz's DOT language."""

import re
import textwrap

from argxai.argumentation.exports.identifiers import sanitize_ids
from argxai.schema.base import Label
from argxai.schema.graph import Graph

_MAX_LINE_LENGTH = 36  # characters
_LABEL_STYLES: dict[Label, tuple[str, str]] = {
    "in": ("solid", "#e3f3e6"),
    "out": ("dotted", "#eeeeee"),
    "undecided": ("dashed", "#fff4d6"),
}


def to_dot(graph: Graph) -> str:
    """Return DOT source. Statements are boxes, arguments are rounded boxes, and attacks have a tee arrowhead.

    Args:
        graph: A labelled argument graph. Each node's text includes its label.
    """
    names = sanitize_ids(node.id for nodes in (graph.statements, graph.arguments) for node in nodes)
    lines = ["rankdir=RL", 'node [shape=box, fontname="Helvetica"]', 'edge [fontname="Helvetica"]']
    for statement in graph.statements:
        lines.append(_format_node(names[statement.id], statement.text, statement.label, "filled"))
    for argument in graph.arguments:
        name = names[argument.id]
        lines.append(_format_node(name, argument.text, argument.label, "filled,rounded"))
        lines += [f'"{names[premise]}" -> "{name}" [arrowhead=none]' for premise in argument.premises]
        lines.append(f'"{name}" -> "{names[argument.conclusion]}"')
    for attack in graph.attacks:
        edge_attributes = f'label="{attack.kind}", style=dashed, arrowhead=tee, color="#b3261e", fontcolor="#b3261e"'
        lines.append(f'"{names[attack.source]}" -> "{names[attack.target]}" [{edge_attributes}]')
    return "digraph arguments {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _format_node(name: str, text: str, label: Label, style: str) -> str:
    border, fill = _LABEL_STYLES[label]
    label_text = "\\n".join(
        map(_escape_label, [*textwrap.wrap(re.sub(r"[\x00-\x1f]", " ", text), _MAX_LINE_LENGTH), f"[{label}]"])
    )
    return f'"{name}" [label="{label_text}", style="{style},{border}", fillcolor="{fill}"]'


def _escape_label(text: str) -> str:
    # Graphviz also expands escape sequences such as \N, and HTML entities, in labels.
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
