"""A framework object for PyArg (the package python-argumentation)."""

from typing import Any

from argxai.argumentation.exports.abstract import flatten_graph
from argxai.extras import guard_optional_imports
from argxai.schema.graph import Graph


def to_pyarg(graph: Graph) -> Any:
    """Return the flattened graph as an `AbstractArgumentationFramework`, with ids as argument names.

    Args:
        graph: A labelled argument graph.

    Raises:
        MissingExtra: If the `pyarg` extra is not installed.
    """
    with guard_optional_imports("The export to PyArg"):
        from py_arg.abstract_argumentation_classes.abstract_argumentation_framework import (
            AbstractArgumentationFramework,
        )
        from py_arg.abstract_argumentation_classes.argument import Argument
        from py_arg.abstract_argumentation_classes.defeat import Defeat

    names, attacks = flatten_graph(graph)
    arguments = {name: Argument(name) for name in names}
    defeats = [Defeat(arguments[source], arguments[target]) for source, target in attacks]
    return AbstractArgumentationFramework("argxai", list(arguments.values()), defeats)
