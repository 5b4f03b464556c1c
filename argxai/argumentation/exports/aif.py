"""The Argument Interchange Format, as the JSON of AIFdb."""

import json
from typing import Any

from argxai.schema.graph import Graph


def to_aif(graph: Graph) -> dict[str, list[dict[str, Any]]]:
    """Return the graph as AIFdb nodes and edges.

    Statements become I-nodes, arguments RA-nodes and attacks CA-nodes. The first two keep their id and `label`.

    Args:
        graph: A labelled argument graph.
    """
    nodes: list[dict[str, Any]] = [
        {"nodeID": statement.id, "type": "I", "text": statement.text, "label": statement.label}
        for statement in graph.statements
    ]
    links: list[tuple[str, str]] = []
    for argument in graph.arguments:
        node = {"nodeID": argument.id, "type": "RA", "text": argument.text, "scheme": argument.scheme}
        nodes.append({**node, "label": argument.label})
        links += [(premise, argument.id) for premise in argument.premises]
        if not argument.premises:  # AIF requires a premise, so the warrant is added as one.
            nodes.append({"nodeID": f"warrant:{argument.id}", "type": "I", "text": argument.text})
            links.append((f"warrant:{argument.id}", argument.id))
        links.append((argument.id, argument.conclusion))

    arguments = {argument.id: argument for argument in graph.arguments}
    for ordinal, attack in enumerate(graph.attacks, 1):
        target, conflict_id = arguments[attack.target], f"attack:{ordinal}"
        nodes.append({"nodeID": conflict_id, "type": "CA", "text": attack.kind})
        # An attack on the conclusion targets its I-node; an attack on the inference targets the RA-node.
        denies_claim = attack.kind == "rebut" or (attack.kind == "undermine" and not target.premises)
        links.append((arguments[attack.source].conclusion, conflict_id))
        links.append((conflict_id, target.conclusion if denies_claim else target.id))

    edges = [
        {"edgeID": str(ordinal), "fromID": source, "toID": target, "formEdgeID": None}
        for ordinal, (source, target) in enumerate(links, 1)
    ]
    return {"nodes": nodes, "edges": edges, "locutions": []}


def to_aif_json(graph: Graph) -> str:
    """Return the result of `to_aif` as indented JSON.

    Args:
        graph: A labelled argument graph.
    """
    return json.dumps(to_aif(graph), ensure_ascii=False, indent=2) + "\n"
