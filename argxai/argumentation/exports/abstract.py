"""Convert a graph to a Dung framework, which has attacks but no support relation."""

from argxai.argumentation.grounded import label_graph
from argxai.schema.graph import Graph

CIRCULAR_SUPPORT_ID = "circular_support"


def flatten_graph(graph: Graph) -> tuple[list[str], list[tuple[str, str]]]:
    """Return the argument names and attacks of a framework with the same grounded labels as `graph`.

    Each premise S adds an argument `unproven:S`, which attacks the arguments that use S and is attacked by the
    arguments for S.

    Args:
        graph: A labelled argument graph.
    """
    premises = dict.fromkeys(premise for argument in graph.arguments for premise in argument.premises)
    names = [argument.id for argument in graph.arguments] + [f"unproven:{premise}" for premise in premises]
    attacks = [(attack.source, attack.target) for attack in graph.attacks]
    for argument in graph.arguments:
        attacks += [(f"unproven:{premise}", argument.id) for premise in dict.fromkeys(argument.premises)]
        if argument.conclusion in premises:
            attacks.append((argument.id, f"unproven:{argument.conclusion}"))

    # Circular support becomes an even attack cycle, which would be labelled undecided instead of out.
    argument_indices, argument_count = {name: index for index, name in enumerate(names)}, len(names)
    _, labels = label_graph(
        argument_count,
        range(argument_count),
        [()] * argument_count,
        [(argument_indices[source], argument_indices[target]) for source, target in attacks],
    )
    circular_ids = [
        argument.id
        for argument, label in zip(graph.arguments, labels, strict=False)
        if argument.label == "out" != label
    ]
    if circular_ids:
        names.append(CIRCULAR_SUPPORT_ID)
        attacks += [(CIRCULAR_SUPPORT_ID, argument) for argument in circular_ids]
    return names, attacks
