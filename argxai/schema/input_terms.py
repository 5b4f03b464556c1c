"""The non-English words that readers recognize in users' files, from `knowledge/lexicons/input_terms.json`.

The file is JSON because every command reads it at import time, and JSON parses far faster than YAML.
"""

import json
from functools import cache
from importlib import import_module
from pathlib import Path


@cache
def _load_terms_by_language() -> dict[str, dict[str, list[str]]]:
    path = Path(import_module("argxai.knowledge").__path__[0], "lexicons", "input_terms.json")
    terms_by_language: dict[str, dict[str, list[str]]] = json.loads(path.read_bytes())
    return terms_by_language


def list_input_terms(category: str) -> list[str]:
    """Return the lowercase terms of one category in all languages other than English.

    Args:
        category: A key of the file, such as `true`. The terms of a `*_patterns` category are regular expressions.
    """
    return [term for terms in _load_terms_by_language().values() for term in terms.get(category, ())]


def join_input_terms(category: str) -> str:
    """Return the terms of one category as the alternatives of a regular expression, without a surrounding group.

    Args:
        category: A key of the file that has at least one term.
    """
    return "|".join(list_input_terms(category))
