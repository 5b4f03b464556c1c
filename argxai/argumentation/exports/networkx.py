"""A networkx graph."""

from typing import Any

from argxai.schema.graph import Graph


def to_networkx(graph: Graph) -> Any:
    """Return a `DiGraph` whose nodes have a `kind` (statement or argument) and the fields of that schema.

    Each edge also has a `kind`: premise (statement to argument), conclusion (argument to statement), or rebut, undercut
    or undermine (argument to argument).

    Args:
        graph: A labelled argument graph.
    """
    import networkx

    digraph = networkx.DiGraph()
    for statement in graph.statements:
        digraph.add_node(statement.id, kind="statement", **statement.model_dump(exclude={"id"}, exclude_none=True))
    for argument in graph.arguments:
        fields = argument.model_dump(exclude={"id", "premises", "conclusion"}, exclude_none=True)
        digraph.add_node(argument.id, kind="argument", **fields)
        digraph.add_edges_from(((premise, argument.id) for premise in argument.premises), kind="premise")
        digraph.add_edge(argument.id, argument.conclusion, kind="conclusion")
    digraph.add_edges_from((attack.source, attack.target, {"kind": attack.kind}) for attack in graph.attacks)
    return digraph
