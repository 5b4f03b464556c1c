"""Argdown, a plain-text notation for argument maps."""

import re

from argxai.argumentation.exports.identifiers import sanitize_ids
from argxai.schema.graph import Graph

# Argdown has no undermine relation, so it is exported as an ordinary attack.
_RELATIONS = {"rebut": "->", "undermine": "->", "undercut": "_>"}
_MARKUP = re.compile(r"[\\\[\]<>{}*_#@:/=]|\.(?=\S)")  # shortcodes such as .v. start with a dot


def to_argdown(graph: Graph) -> str:
    """Return Argdown text with each statement and argument tagged with its label, and the inferences and attacks.

    Args:
        graph: A labelled argument graph.
    """
    ids = (node.id for nodes in (graph.statements, graph.arguments) for node in nodes)
    titles = {node_id: name.replace("_", "-") for node_id, name in sanitize_ids(ids).items()}
    relations: dict[str, list[str]] = {}
    for attack in graph.attacks:
        relations.setdefault(attack.source, []).append(f"  {_RELATIONS[attack.kind]} <{titles[attack.target]}>")

    blocks = [
        f"[{titles[statement.id]}]: {_escape_markup(statement.text)} #{statement.label}"
        for statement in graph.statements
    ]
    for argument in graph.arguments:
        definition_line = f"<{titles[argument.id]}>: {_escape_markup(argument.text)} #{argument.label}"
        support = [] if argument.premises else [f"  +> [{titles[argument.conclusion]}]"]
        blocks.append("\n".join([definition_line, *support, *relations.get(argument.id, ())]))
        if argument.premises:
            steps = [
                f"({ordinal}) [{titles[statement_id]}]"
                for ordinal, statement_id in enumerate([*argument.premises, argument.conclusion], 1)
            ]
            blocks.append("\n".join([*steps[:-1], "----", steps[-1]]))
    return "\n\n".join(blocks) + "\n"


def _escape_markup(text: str) -> str:
    return _MARKUP.sub(lambda match: "\\" + match[0], " ".join(text.split()))
