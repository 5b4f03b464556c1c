"""Read a patient table into typed target and finding columns for training."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from argxai.io.findings import UNKNOWN_TOKENS
from argxai.io.names import normalize_name
from argxai.io.tables.reader import StreamedTable, TableOptions, TableRow, open_table
from argxai.modalities.findings.table_cases import RowFailure, Tally
from argxai.schema.errors import CaseError, OptionError
from argxai.training.networks import columns as column_parsing
from argxai.training.networks.columns import CohortColumn
from argxai.training.networks.leakage import has_target_leakage
from argxai.training.networks.naming import parse_target, resolve_name
from argxai.training.networks.validation import RowMask

_MAX_REPORTED_LINES = 10


@dataclass(frozen=True)
class Roles:
    """User-specified roles of a table's columns. Names are matched regardless of case and spacing."""

    targets: Sequence[str]
    diagnoses: Mapping[str, Sequence[str]] = field(
        default_factory=dict
    )  # a name for one or more of the target's values
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    numeric: Sequence[str] = ()
    literal: Sequence[str] = ()  # values, such as NA, that are states and not missing-value markers
    patient: str | None = None
    unseen: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by column, states that no row has


@dataclass(frozen=True)
class Cohort:
    """The usable rows of a training table, stored by column."""

    name: str
    targets: tuple[CohortColumn, ...]
    positive_states: dict[str, str | None]  # by target: the user-specified positive state, if any
    findings: tuple[CohortColumn, ...]
    patient_ids: list[str]  # by row; empty if the table has no patient id column
    aliases: dict[str, tuple[str, ...]]  # by diagnosis: its values in the table
    excluded_columns: dict[str, str]  # the reason, by column name
    tally: Tally
    row_numbers: list[int]  # the 1-based table row number of each retained row


def read_cohort(path: Path, roles: Roles, options: TableOptions | None) -> Cohort:
    """Return the labelled rows of a table, with each column parsed as categorical or numeric, or excluded.

    Args:
        path: The table file.
        roles: The target columns, and overrides of the inferred column types.
        options: Table reader settings.

    Raises:
        OptionError: If `roles` names a missing column or value, or gives `diagnoses` with several targets.
        CaseError: If the table has no usable row, or a column has more than `MAX_STATES` states.
    """
    tally = Tally()
    target_keys = {
        normalize_name(name) for target_spec in roles.targets for name in (target_spec, target_spec.partition("=")[0])
    }
    with open_table(
        path, options, is_expected_column=lambda column_name: normalize_name(column_name) in target_keys
    ) as table:
        row_locations, cells, cell_errors = _read_columns(table, tally)
    tally.require_rows(len(row_locations), path.name)
    positive_states = dict(parse_target(target_spec, list(cells), "column") for target_spec in roles.targets)
    literal_states = (*roles.literal, "NA") if column_parsing.is_na_a_state(cells.values()) else roles.literal
    observed_cells = {
        name: column_parsing.mask_missing_cells(
            cells[name], roles.literal if name in positive_states else literal_states
        )
        for name in cells
    }
    aliases: dict[str, tuple[str, ...]] = {}
    if roles.diagnoses:
        if len(positive_states) > 1:
            raise OptionError(f"--diagnosis requires exactly 1 target, got {len(positive_states)}.", field="diagnosis")
        (target,) = positive_states
        observed_cells[target], aliases = _map_diagnosis_values(observed_cells[target], roles.diagnoses, target)
    targets = [column_parsing.parse_categorical_column(name, observed_cells[name]) for name in positive_states]
    findings, excluded_columns = _classify_columns(
        {name: column_cells for name, column_cells in observed_cells.items() if name not in positive_states}, roles
    )
    patient_id_column = find_patient_column(roles.patient, list(excluded_columns))

    row_mask = _select_labelled_rows(targets, row_locations, cell_errors, tally)
    findings = [
        _mask_invalid_cells(column, cell_errors.get(column.name, {}), row_locations, tally) for column in findings
    ]
    tally.require_rows(int(row_mask.sum()), path.name)
    targets, findings = (
        [_filter_rows(column, row_mask) for column in targets],
        [_filter_rows(column, row_mask) for column in findings],
    )
    excluded_columns |= {
        column.name: "it has only one value" for column in findings if _count_distinct_values(column) < 2
    }
    findings = [column for column in findings if column.name not in excluded_columns]
    for column in (*targets, *findings):
        if len(column.states) > column_parsing.MAX_STATES:
            message = f"'{column.name}' has {len(column.states)} values; the limit is {column_parsing.MAX_STATES}."
            raise CaseError(message, field=column.name, cure="Check that the column is categorical.")
        tally.notes += _iter_column_warnings(column, set(cells[column.name]) - set(observed_cells[column.name]))
        if "NA" in column.states and "NA" not in roles.literal:
            tally.notes.append(f"In '{column.name}', 'NA' is a state. If it means unknown, leave those cells blank.")
    tally.notes += [
        (
            f"Warning: '{column.name}' restates '{target.name}', which inflates the accuracy (target leakage). "
            f"Unless it is known before the diagnosis, pass --ignore '{column.name}'."
        )
        for target in targets
        for column in findings
        if has_target_leakage(column, target)
    ]
    categorical_names = [column.name for column in findings if column.states]
    extra_states = {
        resolve_name(name, categorical_names, "column of states", "add_state"): states
        for name, states in roles.unseen.items()
    }
    findings = [
        column_parsing.add_states(column, extra_states[column.name]) if column.name in extra_states else column
        for column in findings
    ]
    patient_ids = (
        [normalize_name(observed_cells[patient_id_column][index] or "") for index in np.flatnonzero(row_mask)]
        if patient_id_column
        else []
    )
    row_numbers = [row_locations[index][0] for index in np.flatnonzero(row_mask)]
    return Cohort(
        path.name,
        tuple(targets),
        positive_states,
        tuple(findings),
        patient_ids,
        aliases,
        excluded_columns,
        tally,
        row_numbers,
    )


def _classify_columns(
    observed_cells: Mapping[str, Sequence[str | None]], roles: Roles
) -> tuple[list[CohortColumn], dict[str, str]]:
    """Return the finding columns, and the exclusion reason for each other column."""
    ignored_names = {
        resolve_name(name, observed_cells, "column", "ignore") for name in (*roles.ignore, roles.patient) if name
    }
    categorical_names = {resolve_name(name, observed_cells, "column", "categorical") for name in roles.categorical}
    numeric_names = {resolve_name(name, observed_cells, "column", "numeric") for name in roles.numeric}
    findings, excluded_columns = [], {}
    for name, cells in observed_cells.items():
        if name in ignored_names:
            excluded_columns[name] = "as asked"
        elif name in categorical_names:
            findings.append(column_parsing.parse_categorical_column(name, cells))
        elif name not in numeric_names and (reason := column_parsing.get_exclusion_reason(name, cells)):
            excluded_columns[name] = reason
        elif name in numeric_names or column_parsing.is_measurement(cells):
            findings.append(column_parsing.parse_numeric_column(name, cells))
        else:
            findings.append(column_parsing.parse_categorical_column(name, cells))
    return findings, excluded_columns


def _select_labelled_rows(
    targets: Sequence[CohortColumn],
    row_locations: Sequence[tuple[int, int]],
    cell_errors: Mapping[str, dict[int, str]],
    tally: Tally,
) -> RowMask:
    is_valid = np.ones(len(row_locations), dtype=bool)
    for column in targets:
        for index, error in (column.parse_errors | cell_errors.get(column.name, {})).items():
            if is_valid[index]:
                is_valid[index] = False
                tally.record_failure(RowFailure(*row_locations[index], error, column.name))
    tally.failures.sort(key=lambda failure: failure.row)
    is_labelled: RowMask = is_valid & ~np.isnan(np.array([target.values for target in targets])).any(axis=0)
    if unlabelled_count := int((is_valid & ~is_labelled).sum()):
        tally.notes.append(f"Rows without a diagnosis were left out: {unlabelled_count:,}.")
    return is_labelled


def _mask_invalid_cells(
    column: CohortColumn, cell_errors: dict[int, str], row_locations: Sequence[tuple[int, int]], tally: Tally
) -> CohortColumn:
    """Return `column` with invalid cells set to NaN, so that the other cells of those rows remain usable."""
    if not (errors := column.parse_errors | cell_errors):
        return column
    line_numbers = [str(row_locations[index][1]) for index in sorted(errors)]
    suffix = f" and {len(line_numbers) - _MAX_REPORTED_LINES:,} more" if len(line_numbers) > _MAX_REPORTED_LINES else ""
    tally.notes.append(
        f"{errors[min(errors)]} Read as unknown: line {', '.join(line_numbers[:_MAX_REPORTED_LINES])}{suffix}."
    )
    values = column.values.copy()
    values[list(errors)] = np.nan
    return replace(column, values=values, parse_errors={})


def _iter_column_warnings(column: CohortColumn, missing_markers: set[str]) -> Iterator[str]:
    """Yield warnings about values of a text column that may have been misinterpreted."""
    if all(state.isdigit() for state in column.states):
        return
    if markers := sorted(text for text in missing_markers if text.isalpha() and normalize_name(text) in UNKNOWN_TOKENS):
        yield f"In '{column.name}', '{markers[0]}' is unknown. If it is a state, pass --state {markers[0]}."
    if singleton_states := [state for index, state in enumerate(column.states) if (column.values == index).sum() == 1]:
        yield f"In '{column.name}', only one row has: {', '.join(singleton_states)}. Is one a misspelling?"


def find_patient_column(requested_name: str | None, column_names: Sequence[str]) -> str | None:
    """Return the name of the column that identifies each row's patient, or None.

    Args:
        requested_name: The user-specified column, or None to detect it by name.
        column_names: The candidate columns.

    Raises:
        OptionError: If `requested_name` is not in `column_names`.
    """
    if requested_name:
        return resolve_name(requested_name, column_names, "column", "patient")
    candidate_names = [column_name for column_name in column_names if column_parsing.is_patient_id_column(column_name)]
    # If a table has both, "id" identifies the visit and "patient_id" the patient.
    return min(
        candidate_names,
        key=lambda name: (not normalize_name(name).startswith(("pat", "subj", "mrn")), name),
        default=None,
    )


def _read_columns(
    table: StreamedTable, tally: Tally
) -> tuple[list[tuple[int, int]], dict[str, list[str]], dict[str, dict[int, str]]]:
    """Return the (row, line) numbers of the well-formed rows, the cells by column, and cell errors by column and row.

    Raises:
        CaseError: If most cells of a column are invalid and its first error is an ambiguous decimal mark.
    """
    row_locations: list[tuple[int, int]] = []
    cells: dict[str, list[str]] = {column_name: [] for column_name in table.column_names}
    cell_errors: dict[str, dict[int, str]] = {}
    interned_texts: dict[str, str] = {}  # one copy of each text
    for row in table:
        tally.rows += 1
        if row.parse_error:
            tally.record_failure(RowFailure(row.number, row.line, row.parse_error))
            continue
        for column_name in [column_name for column_name in row.cells if column_name not in cells]:
            cells[column_name] = [""] * len(row_locations)
        for column_name, texts in cells.items():
            try:
                text = _get_scalar_cell(row, column_name)
            except CaseError as error:
                text = str(row.cells[column_name])
                cell_errors.setdefault(column_name, {})[len(row_locations)] = str(error)
            texts.append(interned_texts.setdefault(text, text))
        row_locations.append((row.number, row.line))
    tally.notes += table.notes
    for column_name, errors in cell_errors.items():
        if len(errors) * 2 > len(row_locations) and "--decimal" in (first_error := next(iter(errors.values()))):
            raise CaseError(first_error, field=column_name)
    return row_locations, cells, cell_errors


def _get_scalar_cell(row: TableRow, column_name: str) -> str:
    if not isinstance(cell := row.get_cell(column_name), str):
        raise CaseError(f"Column '{column_name}' must contain a scalar value, got {type(cell).__name__}.")
    return cell


def _map_diagnosis_values(
    cells: Sequence[str | None], diagnoses: Mapping[str, Sequence[str]], target: str
) -> tuple[list[str | None], dict[str, tuple[str, ...]]]:
    cells_by_key = {normalize_name(cell): cell for cell in set(cells) if cell is not None}
    diagnoses_by_key: dict[str, str] = {}
    for name, values in diagnoses.items():
        for value in values:
            key = normalize_name(
                resolve_name(value, sorted(cells_by_key.values()), f"value of '{target}' named", "diagnosis")
            )
            if diagnoses_by_key.setdefault(key, name) != name:
                raise OptionError(
                    f"Value '{value}' is mapped to two diagnoses, '{diagnoses_by_key[key]}' and '{name}'.",
                    field="diagnosis",
                )
    mapped_cells = [None if cell is None else diagnoses_by_key.get(normalize_name(cell), cell) for cell in cells]
    return mapped_cells, {name: tuple(value.strip() for value in values) for name, values in diagnoses.items()}


def _filter_rows(column: CohortColumn, row_mask: RowMask) -> CohortColumn:
    """Return `column` restricted to `row_mask`, of shape (row_count,), without the states that no longer occur."""
    values = column.values[row_mask]
    if not column.states:
        new_indices = np.cumsum(row_mask) - 1
        bounds = {
            int(new_indices[index]): interval
            for index, interval in column.censored_intervals.items()
            if row_mask[index]
        }
        return replace(column, values=values, parse_errors={}, censored_intervals=bounds)
    observed_codes = np.unique(values[~np.isnan(values)])
    states = tuple(column.states[int(code)] for code in observed_codes)
    return CohortColumn(
        column.name, states, np.where(np.isnan(values), np.nan, np.searchsorted(observed_codes, values))
    )


def _count_distinct_values(column: CohortColumn) -> int:
    return len(np.unique(column.values[~np.isnan(column.values)]))
