"""Match names as people type them: regardless of case, separators and number notation."""

import re
from collections.abc import Iterable
from functools import lru_cache

MAX_TEXT_LENGTH = 300  # characters in a name or value

NUMBER_PATTERN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
AMBIGUOUS_COMMA_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# A hyphen only separates words where it cannot be a minus sign or the dash of a range.
_SEPARATOR_PATTERN = re.compile(r"[\s_]+|(?<=[^\W\d])-(?=\w)|(?<=\w)-(?=[^\W\d])")


def normalize_name(text: str) -> str:
    """Return a comparison key: case-folded and without separators, or a number in canonical notation.

    Args:
        text: A name, state or number as entered.
    """
    normalized_text = _SEPARATOR_PATTERN.sub("", text.casefold())
    if NUMBER_PATTERN.fullmatch(normalized_text) and not AMBIGUOUS_COMMA_PATTERN.fullmatch(normalized_text):
        return f"{float(normalized_text.replace(',', '.')):.15g}"
    return normalized_text


normalize_name_cached = lru_cache(maxsize=4096)(normalize_name)


class NormalizedNameIndex[Named]:
    """Index that matches a name exactly, then by its normalized form.

    Names that share a normalized form but map to different values match only exactly.
    """

    def __init__(self, entries: Iterable[tuple[str, Named]]) -> None:
        """Build the index.

        Args:
            entries: Pairs of name and value. The first value of a repeated name takes precedence.
        """
        self._by_exact_name: dict[str, Named] = {}
        self._by_normalized_name: dict[str, Named | None] = {}
        for name, value in entries:
            self._by_exact_name.setdefault(name, value)
            if self._by_normalized_name.setdefault(normalize_name(name), value) != value:
                self._by_normalized_name[normalize_name(name)] = None

    def get(self, name: str) -> Named | None:
        """Return the value for `name`, or None if there is no unambiguous match.

        Args:
            name: The name as entered.
        """
        return (
            self._by_exact_name[name]
            if name in self._by_exact_name
            else self._by_normalized_name.get(normalize_name_cached(name[:MAX_TEXT_LENGTH]))
        )
