"""Parse numbers with a decimal point or a decimal comma, and optional thousands separators."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

_SEPARATED_NUMBER_PATTERN = re.compile(
    r"[+-]?[0-9]*[., '\u2019\u00a0\u202f][0-9., '\u2019\u00a0\u202f]*[0-9]([eE][+-]?[0-9]+)?"
)
_PATTERNS_BY_DECIMAL_MARK = {
    decimal_mark: re.compile(
        rf"(?P<sign>[+-]?)(?P<integer>[0-9]*|[1-9][0-9]{{0,2}}(?:[{thousands_mark} '\u2019\u00a0\u202f][0-9]{{3}})+)"
        rf"(?:[{decimal_mark}](?P<fraction>[0-9]+))?(?P<exponent>[eE][+-]?[0-9]+)?"
    )
    for decimal_mark, thousands_mark in (".,", ",.")
}


def parse_number_candidates(text: str) -> dict[str, str]:
    """Return the canonical number that `text` denotes under each decimal mark that can parse it.

    Args:
        text: A stripped cell. The result is empty if it is not a number or has no separators.
    """
    if not _SEPARATED_NUMBER_PATTERN.fullmatch(text):
        return {}
    candidates = {}
    for decimal_mark, pattern in _PATTERNS_BY_DECIMAL_MARK.items():
        if match := pattern.fullmatch(text):
            fraction = f".{match['fraction']}" if match["fraction"] else ""
            candidates[decimal_mark] = (
                match["sign"] + re.sub(r"\D", "", match["integer"]) + fraction + (match["exponent"] or "")
            )
    return candidates


def infer_decimal_marks(cells: Iterable[object]) -> set[str]:
    """Return the decimal marks of the numbers that parse under exactly one mark.

    Args:
        cells: Raw cell values. Only strings are examined.
    """
    cell_candidates = (parse_number_candidates(cell.strip()) for cell in cells if isinstance(cell, str))
    return {decimal_mark for candidates in cell_candidates if len(candidates) == 1 for decimal_mark in candidates}


@dataclass(frozen=True)
class DecimalMarks:
    """Resolver for ambiguous numbers such as 1,234.

    A mark is read as a thousands separator only on evidence from the same column or an explicit option.
    """

    explicit_mark: str | None
    by_column: dict[str, str]
    table_default_mark: str | None  # the only decimal mark in the table, if there is exactly one

    @classmethod
    def from_inferred_marks(
        cls, inferred_marks: dict[str, set[str]], explicit_mark: str | None, separator: str | None
    ) -> Self:
        """Return the resolver for a table.

        Args:
            inferred_marks: The result of `infer_decimal_marks`, by column name.
            explicit_mark: The decimal mark that the user specified, or None.
            separator: The field separator. Without other evidence the default mark is ".", unless this is ";".
        """
        by_column = {column_name: min(marks) for column_name, marks in inferred_marks.items() if len(marks) == 1}
        observed_marks = set().union(*inferred_marks.values()) or (set() if separator == ";" else {"."})
        return cls(explicit_mark, by_column, min(observed_marks) if len(observed_marks) == 1 else None)

    def normalize_number(self, column_name: str, text: str) -> str:
        """Return `text` with a decimal point and no thousands separators, or unchanged if it is not a number.

        Args:
            column_name: The cell's column.
            text: The stripped cell.

        Raises:
            ValueError: If `text` has two possible values.
        """
        candidates = parse_number_candidates(text)
        if self.explicit_mark in candidates:
            return candidates[self.explicit_mark]
        if len(set(candidates.values())) < 2:
            return next(iter(candidates.values()), text)
        if decimal_mark := self.by_column.get(column_name) or (
            self.table_default_mark if self.table_default_mark and self.table_default_mark in text else None
        ):
            return candidates[decimal_mark]
        raise ValueError(f"'{text}' may mean {' or '.join(sorted(candidates.values(), key=float))}.")
