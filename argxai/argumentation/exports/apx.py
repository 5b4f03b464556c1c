"""ASPARTIX's format, which argumentation solvers read."""

from argxai.argumentation.exports.abstract import flatten_graph
from argxai.argumentation.exports.identifiers import sanitize_ids
from argxai.schema.graph import Graph


def to_apx(graph: Graph) -> str:
    """Return the flattened graph as apx facts. The id `a:summary:syncope` becomes `a_summary_syncope`.

    Args:
        graph: A labelled argument graph.
    """
    arguments, attacks = flatten_graph(graph)
    names = sanitize_ids(arguments)
    facts = [f"arg({name}).\n" for name in names.values()]
    facts += [f"att({names[source]},{names[target]}).\n" for source, target in attacks]
    return "".join(facts)
