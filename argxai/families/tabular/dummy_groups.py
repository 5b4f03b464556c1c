"""Find the dummy (indicator) columns of a background table that together encode one finding."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from argxai.io.dummies import INFERRED_REFERENCE_STATE
from argxai.schema.errors import PackError, suggest_name
from argxai.schema.spec import Finding

DeclaredGroup = Sequence[str] | Mapping[str, str | None]  # the columns, or each state's column

_MISSING_SUFFIXES = frozenset({"nan", "<NA>", "NaT"})  # of the column that `dummy_na` adds
_MIN_EXHAUSTIVE_ROW_COUNT = 10
_MIN_EXPECTED_OVERLAP_COUNT = 5  # independent columns then have no overlap with a probability under 1%


@dataclass(frozen=True)
class DummyGroup:
    """A finding that is encoded by dummy columns, with its state in each background row."""

    finding: Finding
    values: pd.Series  # state names, with NaN for unknown


def build_dummy_groups(
    frame: pd.DataFrame, declared_groups: Mapping[str, DeclaredGroup], candidate_columns: Collection[str]
) -> dict[str, DummyGroup]:
    """Return the declared and the detected groups by finding id.

    Args:
        frame: The background table, with the columns that the model takes.
        declared_groups: The `groups` argument of `wrap`.
        candidate_columns: The columns among which further groups are detected.

    Raises:
        PackError: If a declared group does not consist of mutually exclusive 0/1 columns that no other group has.
    """
    groups: dict[str, DummyGroup] = {}
    grouped_columns: set[str] = set()
    for name, declared_group in declared_groups.items():
        columns = _validate_group(frame, name, declared_group, grouped_columns)
        groups[name] = _build_group(frame, name, declared_group if isinstance(declared_group, Mapping) else columns)
        grouped_columns.update(columns)
    binary_columns = [name for name in frame if name in candidate_columns and is_binary(frame[name])]
    detected_columns: dict[str, list[str]] = {}
    for columns in _iter_candidate_groups(frame, [name for name in binary_columns if not frame[name].hasnans]):
        name = _get_common_prefix(columns)[:-1]
        is_unused = name not in frame and name not in (*groups, *detected_columns)
        if is_unused and grouped_columns.isdisjoint(columns) and _is_dummy_encoding(frame[columns]):
            detected_columns[name] = columns
            grouped_columns.update(columns)
    # `drop_first` applies to all variables. If one kept every level, a row without a set column is therefore a blank.
    keeps_all_levels = any(frame[columns].any(axis=1).all() for columns in detected_columns.values())
    for name, columns in detected_columns.items():
        unset_is_missing = keeps_all_levels and not any(map(_is_missing_column, columns))
        groups[name] = _build_group(frame, name, columns, unset_is_missing)
    return groups


def detect_renamed_groups(frame: pd.DataFrame, model_name_by_column: Mapping[str, str]) -> dict[str, DummyGroup]:
    """Return the groups that the model's own column names reveal, such as `pain_dull` for the header `Pain Dull`.

    Args:
        frame: The background table, with the columns that the model takes.
        model_name_by_column: The model's name for each column among which groups are detected.
    """
    column_by_model_name = {name: column for column, name in model_name_by_column.items()}
    groups = {}
    for name, group in build_dummy_groups(frame.rename(columns=model_name_by_column), {}, column_by_model_name).items():
        dummies = {column_by_model_name[model_name]: state for model_name, state in group.finding.dummies.items()}
        groups[name] = DummyGroup(group.finding.model_copy(update={"dummies": dummies}), group.values)
    return groups


def is_binary(values: pd.Series) -> bool:
    """Return whether a column's known values are booleans, or the numbers 0 and 1.

    Args:
        values: The column's values.
    """
    return is_numeric_dtype(values) and set(values.dropna().unique()) <= {0, 1}


def _validate_group(frame: pd.DataFrame, name: str, group: DeclaredGroup, grouped_columns: set[str]) -> list[str]:
    entries = group.values() if isinstance(group, Mapping) else [group] if isinstance(group, str) else group
    columns = [str(column) for column in entries if column is not None]
    if unknown_columns := [column for column in columns if column not in frame]:
        hint = suggest_name(unknown_columns[0], frame.columns)
        raise PackError(f"groups names the unknown column '{unknown_columns[0]}'.", field="groups", cure=hint)
    if not columns or len(entries) > len(columns) + 1:
        problem = "must have at least one column, and at most one state without a column"
    elif name in frame:
        problem = "must not have the name of a column"
    elif len(set(columns) - grouped_columns) < len(columns):
        problem = "has a column that is listed twice"
    elif invalid_columns := [column for column in columns if not is_binary(frame[column])]:
        problem = f"has the column '{invalid_columns[0]}', whose values are not 0 and 1"
    elif (overlap_mask := frame[columns].sum(axis=1).to_numpy() > 1).any():
        problem = f"has more than one column set in background row {overlap_mask.argmax() + 1}"
    else:
        return columns
    raise PackError(f"The group '{name}' {problem}.", field="groups")


def _iter_candidate_groups(frame: pd.DataFrame, binary_columns: Sequence[str]) -> Iterator[list[str]]:
    """Yield the columns with each prefix, shortest prefix first, and then their runs of adjacent columns."""
    columns_by_prefix: dict[str, list[str]] = {}
    for column in binary_columns:
        for index in range(1, len(column) - 1):
            if column[index] == "_":
                columns_by_prefix.setdefault(column[:index], []).append(column)
    for _, columns in sorted(columns_by_prefix.items(), key=lambda item: len(item[0])):
        if len(columns) > 1:
            runs = [list(run) for is_member, run in groupby(frame.columns, columns.__contains__) if is_member]
            yield from (run for run in [columns, *runs] if len(run) > 1)


def _is_dummy_encoding(flags: pd.DataFrame) -> bool:
    """Return whether the columns are mutually exclusive, and chance does not explain that."""
    cells = flags.to_numpy(np.float64)
    row_sums, counts = cells.sum(axis=1), cells.sum(axis=0)
    if row_sums.max() > 1:
        return False
    expected_overlap_count = (counts.sum() ** 2 - (counts**2).sum()) / 2 / len(cells)
    return bool(
        (row_sums.min() == 1 and np.count_nonzero(counts) > 1 and len(cells) >= _MIN_EXHAUSTIVE_ROW_COUNT)
        or expected_overlap_count >= _MIN_EXPECTED_OVERLAP_COUNT
        or any(map(_is_missing_column, flags))
    )


def _is_missing_column(column: str) -> bool:
    return column.rpartition("_")[2] in _MISSING_SUFFIXES


def _get_common_prefix(columns: Sequence[str]) -> str:
    """Return the longest common prefix that ends in an underscore, or an empty string."""
    prefixes = [columns[0][: index + 1] for index, character in enumerate(columns[0]) if character == "_"]
    shared_prefixes = [prefix for prefix in prefixes if all(column[:-1].startswith(prefix) for column in columns)]
    return max(shared_prefixes, key=len, default="")


def _build_group(frame: pd.DataFrame, name: str, group: DeclaredGroup, unset_is_missing: bool = False) -> DummyGroup:
    state_by_column: dict[str, str | None]
    if isinstance(group, Mapping):
        state_by_column = {str(column): str(state) for state, column in group.items() if column is not None}
        reference_state = next((str(state) for state, column in group.items() if column is None), None)
    else:
        has_name_prefix = all(column.startswith(f"{name}_") for column in group)
        prefix = f"{name}_" if has_name_prefix else _get_common_prefix(group)
        state_by_column = {column: column.removeprefix(prefix) for column in group}
        reference_state = INFERRED_REFERENCE_STATE
        while reference_state in state_by_column.values():
            reference_state += "_"
    dummies = {
        column: None if state_by_column[column] in _MISSING_SUFFIXES else state_by_column[column]
        for column in frame
        if column in state_by_column
    }
    cells = frame[list(dummies)].to_numpy(np.float64, na_value=np.nan)
    reference_mask = (cells == 0).all(axis=1)
    if unset_is_missing or not (isinstance(group, Mapping) or reference_mask.any()):
        reference_state = None
    values = np.array(list(dummies.values()), object)[(cells == 1).argmax(axis=1)]
    values[~(cells == 1).any(axis=1)] = None
    values[reference_mask] = reference_state
    states = tuple(state for state in (reference_state, *dummies.values()) if state is not None)
    return DummyGroup(Finding(id=name, states=states, dummies=dummies), pd.Series(values, frame.index, dtype="str"))
