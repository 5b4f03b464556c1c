"""Sanitize ids for formats that restrict the characters of an identifier."""

import re
from collections.abc import Iterable


def sanitize_ids(ids: Iterable[str]) -> dict[str, str]:
    """Return a unique identifier for each id: ASCII letters, digits and underscores, starting with a lowercase letter.

    Args:
        ids: Statement or argument ids.
    """
    names: dict[str, str] = {}
    used_names: set[str] = set()
    for node_id in ids:
        name = stem = re.sub(r"^(?![a-z])", "n", re.sub(r"[^A-Za-z0-9]+", "_", node_id))
        suffix_number = 1
        while name in used_names:
            suffix_number += 1
            name = f"{stem}_{suffix_number}"
        used_names.add(name)
        names[node_id] = name
    return names
