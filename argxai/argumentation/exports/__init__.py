"""Export a labelled graph to other tools' formats. Each format has one module, and depends only on the graph."""

from collections.abc import Callable
from typing import NamedTuple

from argxai.argumentation.exports.aif import to_aif, to_aif_json
from argxai.argumentation.exports.apx import to_apx
from argxai.argumentation.exports.argdown import to_argdown
from argxai.argumentation.exports.dot import to_dot
from argxai.argumentation.exports.networkx import to_networkx
from argxai.argumentation.exports.pyarg import to_pyarg
from argxai.schema.graph import Graph

__all__ = ["TEXT_FORMATS", "to_aif", "to_aif_json", "to_apx", "to_argdown", "to_dot", "to_networkx", "to_pyarg"]


class GraphTextFormat(NamedTuple):
    """A graph serializer and the media type of its output."""

    serializer: Callable[[Graph], str]
    media_type: str


TEXT_FORMATS = {
    "aif": GraphTextFormat(to_aif_json, "application/json"),
    "apx": GraphTextFormat(to_apx, "text/plain"),
    "argdown": GraphTextFormat(to_argdown, "text/plain"),
    "dot": GraphTextFormat(to_dot, "text/vnd.graphviz"),
}
