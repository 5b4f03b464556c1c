"""Helpers shared by the FHIR resources that the service writes."""

from typing import Any

MEDIA_TYPE = "application/fhir+json"
_EMPTY_VALUES: tuple[object, ...] = (None, "", [], {})


def normalize_code(name: str) -> str:
    """Return `name` as a FHIR code, without leading, trailing or repeated whitespace.

    Args:
        name: The id of a hypothesis or a state. Ids match regardless of whitespace.
    """
    return " ".join(name.split())


def remove_empty_values(node: Any) -> Any:
    """Return a copy of `node` without nulls and empty strings, arrays and objects, which FHIR forbids.

    Args:
        node: A JSON value.
    """
    if isinstance(node, dict):
        return {key: child for key, value in node.items() if (child := remove_empty_values(value)) not in _EMPTY_VALUES}
    if isinstance(node, list):
        return [child for value in node if (child := remove_empty_values(value)) not in _EMPTY_VALUES]
    return node
