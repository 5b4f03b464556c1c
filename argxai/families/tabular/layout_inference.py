"""Derive the layout of an estimator's input table from the user's background table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from argxai.families.tabular.frames import map_states_to_values
from argxai.families.tabular.input_layout import ModelInputColumn
from argxai.io.dummies import can_encode_unknown
from argxai.models.state_codes import compute_state_numbers
from argxai.schema.errors import PackError
from argxai.schema.spec import Finding


def describe_finding_column(label: Any, values: pd.Series, finding: Finding) -> ModelInputColumn:
    """Return the input column that holds a finding.

    Args:
        label: The column label that the estimator expects.
        values: The background's cells, which supply the dtype and the spelling of each state.
        finding: The finding that the column holds.

    Raises:
        PackError: If a state is not among the categories of a categorical dtype.
    """
    missing_code = next(iter(finding.missing_codes), None)
    if finding.dummies:
        return _describe_dummy_column(label, values, finding)
    if not finding.states:
        dtype_name = "float32" if values.dtype == np.float32 else "float64"
        return ModelInputColumn(
            name=_to_json_cell(label), dtype=dtype_name, finding=finding.id, missing_value=missing_code
        )
    if is_numeric_dtype(values):
        state_values = pd.Series(compute_state_numbers(finding)).astype(values.dtype).tolist()
    else:
        value_by_state = map_states_to_values(values)
        unknown_states = set(finding.states) - value_by_state.keys()
        if isinstance(values.dtype, pd.CategoricalDtype) and unknown_states:
            raise PackError(
                f"'{min(unknown_states)}' is not among the categories of the column '{finding.id}'.", field="findings"
            )
        state_values = [value_by_state.get(state, state) for state in finding.states]
    column = _describe_dtype(label, values)
    if column.categories is not None and missing_code not in column.categories:
        missing_code = None
    return column.model_copy(
        update={"finding": finding.id, "state_values": _to_json_cells(state_values), "missing_value": missing_code}
    )


def _describe_dummy_column(label: Any, values: pd.Series, finding: Finding) -> ModelInputColumn:
    column_state = finding.dummies[str(values.name)]
    *state_values, missing_value = (
        pd.Series([state == column_state for state in (*finding.states, None)]).astype(values.dtype).tolist()
    )
    # Unset dummies cannot mean unknown if they mean a declared state, or if the background has NaN instead.
    if not can_encode_unknown(finding) or (values.hasnans and None not in finding.dummies.values()):
        missing_value = None
    return _describe_dtype(label, values).model_copy(
        update={"finding": finding.id, "state_values": tuple(state_values), "missing_value": missing_value}
    )


def describe_ignored_column(label: Any, values: pd.Series, uses_placeholder: bool) -> ModelInputColumn:
    """Return an input column that the estimator receives but does not read.

    Args:
        label: The column label that the estimator expects.
        values: The background's cells.
        uses_placeholder: Whether the column holds a constant of its dtype, so that no patient's id is stored. Otherwise
            it holds its most frequent value, for an estimator whose encoder rejects unknown categories.
    """
    column = _describe_dtype(label, values)
    if not uses_placeholder:
        return column.model_copy(update={"missing_value": next(iter(_to_json_cells(values.mode().head(1))), None)})
    if column.categories is not None:
        return ModelInputColumn(name=column.name, dtype="str", categories=("0",), missing_value="0")
    placeholder = 0 if is_numeric_dtype(values) else "1970-01-01" if is_datetime64_any_dtype(values) else "0"
    return column.model_copy(update={"missing_value": placeholder})


def _describe_dtype(label: Any, values: pd.Series) -> ModelInputColumn:
    if not isinstance(dtype := values.dtype, pd.CategoricalDtype):
        return ModelInputColumn(name=_to_json_cell(label), dtype=str(dtype))
    return ModelInputColumn(
        name=_to_json_cell(label),
        dtype=str(dtype.categories.dtype),
        categories=_to_json_cells(dtype.categories),
        ordered=bool(dtype.ordered),
    )


def _to_json_cells(values: Sequence[Any] | pd.Index | pd.Series) -> tuple[Any, ...]:
    return tuple(_to_json_cell(value) for value in values)


def _to_json_cell(value: Any) -> Any:
    if isinstance(value, pd.Interval):
        return [_to_json_cell(value.left), _to_json_cell(value.right)]
    return value.item() if isinstance(value, np.generic) else value
