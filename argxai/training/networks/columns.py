"""Infer the type of each table column (categorical, numeric or excluded) and parse its cells."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from argxai.io.findings import (
    CENSORED_VALUE_PATTERN,
    FALSE_TOKENS,
    MISSING_NUMBER_TOKENS,
    TRUE_TOKENS,
    UNKNOWN_TOKENS,
    compute_censored_interval,
)
from argxai.io.names import MAX_TEXT_LENGTH, normalize_name
from argxai.io.tables.numbers import parse_number_candidates
from argxai.models.base import Floats
from argxai.schema.input_terms import join_input_terms
from argxai.training.networks.fitting import UNKNOWN_CODE, Codes
from argxai.training.networks.naming import to_display_name

MAX_STATES = 50
_MAX_CATEGORY_CODES = 10
_NUMBER_PATTERN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?")
_SPREADSHEET_ERROR_PATTERN = re.compile(r"#[A-Z/0]+[!?]?")
_DATE_PATTERN = re.compile(r"(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d(\d\d)?)([ T].*)?")
_PATIENT_TERMS = f"(patient|pat|subject|participant|person|case|record|study|{join_input_terms('patient_nouns')})"
_PATIENT_ID_PATTERN = re.compile(
    rf"{_PATIENT_TERMS} ?(id|no|nr|number|code|name|{join_input_terms('id_suffixes')})?"
    r"|id|pid|mrn|uuid|(first |last |full |sur)?name"
)
_GENERIC_ID_PATTERN = re.compile(
    f".* (id|uuid|mrn)|id .*|index|row|row number|nr|unnamed 0|{join_input_terms('name_columns')}"
)
_ORDINAL_GRADES = ("none", "absent", "low", "mild", "normal", "medium", "moderate", "high", "marked", "severe")


@dataclass(frozen=True)
class CohortColumn:
    """A parsed categorical or numeric column."""

    name: str
    states: tuple[str, ...]  # empty for a measurement
    values: Floats  # shape (row_count,): the state index or the measurement, or NaN for unknown
    parse_errors: dict[int, str] = field(default_factory=dict)  # error message by row index
    censored_intervals: dict[int, tuple[float, float]] = field(default_factory=dict)  # by row index, for "<3"

    def to_codes(self, cuts: Sequence[float] = ()) -> Codes:
        """Return state indices of shape (row_count,), with `UNKNOWN_CODE` for unknown values.

        Args:
            cuts: The ascending cut points of a measurement. A censored value that spans several ranges is unknown.
        """
        state_indices = self.values if self.states else np.searchsorted(cuts, self.values, side="right")
        codes = np.where(np.isnan(self.values), UNKNOWN_CODE, state_indices).astype(np.int64)
        if self.censored_intervals:
            first_indices, last_indices = np.searchsorted(cuts, list(self.censored_intervals.values()), side="right").T
            codes[list(self.censored_intervals)] = np.where(first_indices == last_indices, first_indices, UNKNOWN_CODE)
        return codes


def mask_missing_cells(cells: Sequence[str], literal_states: Collection[str]) -> list[str | None]:
    """Return `cells` with None for each missing-value marker. "NA" is a state among two-letter codes such as EU and AS.

    Args:
        cells: The cells of one column.
        literal_states: Values that are never treated as missing.
    """
    distinct_cells = set(cells)
    missing_markers = {
        cell for cell in distinct_cells if normalize_name(cell) in UNKNOWN_TOKENS and cell not in literal_states
    }
    remaining_cells = distinct_cells - missing_markers
    if remaining_cells and all(
        re.fullmatch("[A-Z]{2}", cell) and cell.lower() not in TRUE_TOKENS | FALSE_TOKENS for cell in remaining_cells
    ):
        missing_markers.discard("NA")
    numeric_markers = {
        cell for cell in remaining_cells if normalize_name(cell) in MISSING_NUMBER_TOKENS and cell not in literal_states
    }
    if _is_mostly_numeric(remaining_cells - numeric_markers):
        missing_markers |= numeric_markers
    return [None if cell in missing_markers else cell for cell in cells]


def _is_mostly_numeric(cells: Collection[str]) -> bool:
    return sum(bool(_NUMBER_PATTERN.fullmatch(cell) or _parse_censored_interval(cell)) for cell in cells) * 2 > len(
        cells
    )


def is_na_a_state(columns: Iterable[Sequence[str]]) -> bool:
    """Return whether "NA" occurs only in text columns. In a numeric or boolean column it marks a missing value.

    Args:
        columns: The cells of each column of the table.
    """
    value_sets = (
        {cell for cell in set(cells) if normalize_name(cell) not in UNKNOWN_TOKENS}
        for cells in columns
        if "NA" in cells
    )
    return not any(
        _is_mostly_numeric(cells) or set(map(normalize_name, cells)) <= TRUE_TOKENS | FALSE_TOKENS
        for cells in value_sets
    )


def _parse_censored_interval(cell: str) -> tuple[float, float] | None:
    if not (match := CENSORED_VALUE_PATTERN.fullmatch(cell)):
        return None
    text = match["number"]
    candidates = {text} if _NUMBER_PATTERN.fullmatch(text) else set(parse_number_candidates(text).values())
    return compute_censored_interval(match["sign"], float(candidates.pop())) if len(candidates) == 1 else None


def is_patient_id_column(column_name: str) -> bool:
    """Return whether a column is named like a patient identifier.

    Args:
        column_name: The name in the table's header.
    """
    return bool(_PATIENT_ID_PATTERN.fullmatch(_normalize_column_name(column_name)))


def get_exclusion_reason(column_name: str, cells: Sequence[str | None]) -> str | None:
    """Return the reason to exclude a column by default, or None if it is usable as a finding.

    Args:
        column_name: The name in the table's header.
        cells: The column's cells, with None for unknown.
    """
    values = [cell for cell in cells if cell is not None]
    distinct_keys = {normalize_name(cell) for cell in set(values)}
    if len(distinct_keys) == 1 and len(values) < len(cells):
        return f"it has only '{values[0][:20]}' and blanks, which mean unknown. If these are ticks, fill in yes and no"
    if len(distinct_keys) < 2:
        return "it has only one value" if distinct_keys else "it is empty"
    if len(distinct_keys) > 2 and (
        is_patient_id_column(column_name) or _GENERIC_ID_PATTERN.fullmatch(_normalize_column_name(column_name))
    ):
        return "it is named like an identifier"
    if sum(bool(_DATE_PATTERN.fullmatch(cell)) for cell in values) * 2 > len(values):
        return "it holds dates"
    if is_measurement(cells):
        return "it numbers the rows" if len(distinct_keys) == len(values) and _is_serial_number_column(values) else None
    if len(distinct_keys) > MAX_STATES or (
        len(distinct_keys) > _MAX_CATEGORY_CODES and len(distinct_keys) * 2 > len(values)
    ):
        return f"it has {len(distinct_keys)} different texts, like an identifier or a comment"
    return None


def _normalize_column_name(column_name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", to_display_name(column_name).lower()))


def _is_serial_number_column(cells: Sequence[str]) -> bool:
    if len(cells) < _MAX_CATEGORY_CODES or not all(map(str.isdecimal, cells)):
        return False
    numbers = [int(cell) for cell in cells]
    is_dense = max(numbers) - min(numbers) == len(numbers) - 1
    is_long = min(map(len, cells)) >= 5 and any(number % 10 for number in numbers) and len(set(map(len, cells))) == 1
    # A table may be sorted by a measurement, but integer measurements have duplicates in 30 or more rows.
    return is_dense or is_long or (len(cells) >= 30 and all(a < b for a, b in pairwise(numbers)))


def is_measurement(cells: Sequence[str | None]) -> bool:
    """Return whether a column is a numeric measurement. A small set of integers is treated as category codes.

    Args:
        cells: The column's cells, with None for unknown.
    """
    counts = Counter(cell for cell in cells if cell is not None)
    counts = Counter({cell: count for cell, count in counts.items() if not _parse_censored_interval(cell)})
    numeric_cells = [cell for cell in counts if _NUMBER_PATTERN.fullmatch(cell)]
    distinct_numbers = {float(cell) for cell in numeric_cells}
    numeric_count = sum(counts[cell] for cell in numeric_cells)
    if len(distinct_numbers) <= 2 or len(numeric_cells) * 2 <= len(counts):
        return False
    if len(distinct_numbers) > _MAX_CATEGORY_CODES or not all(number.is_integer() for number in distinct_numbers):
        return True
    return not (
        all(-1 <= number <= _MAX_CATEGORY_CODES for number in distinct_numbers)
        or numeric_count >= 3 * len(distinct_numbers)
    )


def parse_numeric_column(column_name: str, cells: Sequence[str | None]) -> CohortColumn:
    """Return a numeric column. Censored and invalid cells are NaN, and are recorded by row index.

    Args:
        column_name: The name in the table's header.
        cells: The column's cells, with None for unknown.
    """
    numbers_by_cell = {cell: float(cell) for cell in set(cells) if cell is not None and _NUMBER_PATTERN.fullmatch(cell)}
    intervals_by_cell = {
        cell: interval for cell in set(cells) if cell is not None and (interval := _parse_censored_interval(cell))
    }
    censored_intervals = {
        index: intervals_by_cell[cell] for index, cell in enumerate(cells) if cell in intervals_by_cell
    }
    parse_errors = {
        index: f"'{column_name}' must be a number, not '{cell[:MAX_TEXT_LENGTH]}'."
        for index, cell in enumerate(cells)
        if cell is not None and cell not in numbers_by_cell and cell not in intervals_by_cell
    }
    return CohortColumn(
        column_name,
        (),
        np.array([numbers_by_cell.get(cell or "", np.nan) for cell in cells]),
        parse_errors,
        censored_intervals,
    )


def parse_categorical_column(column_name: str, cells: Sequence[str | None]) -> CohortColumn:
    """Return a categorical column, with its states in natural order.

    Spellings that differ in case, spacing or a trailing period are one state, as are `1.0` and `1`, and `y` and `yes`.

    Args:
        column_name: The name in the table's header.
        cells: The column's cells, with None for unknown.
    """
    counts = Counter(cell for cell in cells if cell is not None)
    keys = {cell: normalize_name(cell) for cell in counts}
    distinct_keys = set(keys.values())
    keys = {cell: key[:-1] if key[-1:] == "." and key[:-1] in distinct_keys else key for cell, key in keys.items()}
    if set(keys.values()) <= TRUE_TOKENS | FALSE_TOKENS:
        keys = {cell: "yes" if key in TRUE_TOKENS else "no" for cell, key in keys.items()}
    is_mostly_numeric = (
        sum(count for cell, count in counts.items() if _NUMBER_PATTERN.fullmatch(cell)) >= 0.9 * counts.total()
    )
    invalid_cells = {
        cell
        for cell, count in counts.items()
        if _SPREADSHEET_ERROR_PATTERN.fullmatch(cell)
        or len(cell) > MAX_TEXT_LENGTH
        or (
            is_mostly_numeric and count == 1 and keys[cell] not in ("yes", "no") and not _NUMBER_PATTERN.fullmatch(cell)
        )
    }
    spellings: dict[str, str] = {}
    for cell in sorted(counts.keys() - invalid_cells, key=lambda cell: (-counts[cell], cell.swapcase())):
        spellings.setdefault(
            keys[cell], normalize_name(cell) if _NUMBER_PATTERN.fullmatch(cell) else " ".join(cell.split())
        )
    states = tuple(sorted(spellings.values(), key=_get_natural_sort_key))
    state_indices = {cell: float(states.index(spellings[keys[cell]])) for cell in counts.keys() - invalid_cells}
    parse_errors = {
        index: f"Column '{column_name}' has the invalid state '{cell[:MAX_TEXT_LENGTH]}'."
        for index, cell in enumerate(cells)
        if cell is not None and cell in invalid_cells
    }
    return CohortColumn(
        column_name, states, np.array([state_indices.get(cell or "", np.nan) for cell in cells]), parse_errors
    )


def add_states(column: CohortColumn, extra_states: Sequence[str]) -> CohortColumn:
    """Return a copy of a categorical column with additional states that occur in no row.

    Args:
        column: The column to extend.
        extra_states: The states to add. Those that match an existing state are ignored.
    """
    existing_keys = {normalize_name(state) for state in column.states}
    states = tuple(
        sorted(
            {*column.states, *(state for state in extra_states if normalize_name(state) not in existing_keys)},
            key=_get_natural_sort_key,
        )
    )
    new_indices = np.array([*map(states.index, column.states), np.nan])
    return CohortColumn(column.name, states, new_indices[column.to_codes()])  # UNKNOWN_CODE (-1) selects the NaN


def _get_natural_sort_key(state: str) -> tuple[int, float, str]:
    if _NUMBER_PATTERN.fullmatch(state):
        return 0, float(state), ""
    normalized_state = normalize_name(state)
    return (
        1,
        -1
        if normalized_state in TRUE_TOKENS
        else _ORDINAL_GRADES.index(normalized_state)
        if normalized_state in _ORDINAL_GRADES
        else len(_ORDINAL_GRADES),
        normalized_state,
    )
