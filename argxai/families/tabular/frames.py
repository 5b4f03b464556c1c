"""Convert a pandas table to findings and encoded rows."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from argxai.io.findings import FindingsReader
from argxai.models.base import Floats
from argxai.schema.errors import CaseError, PackError
from argxai.schema.spec import Finding

MAX_STATES = 100
_MAX_INTEGER_CODES = 10  # an integer column with at most this many distinct values is treated as categorical
_MIN_ROWS_PER_CODE = 3


def format_state_name(value: object) -> str:
    """Return the state name for a cell: "true" or "false", a number without trailing zeros, or the text.

    Args:
        value: The cell value.
    """
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return f"{float(value):.15g}" if isinstance(value, Real) else str(value)


def to_dense(table: Any) -> Any:
    """Return a sparse matrix as a dense array, and any other value unchanged.

    Args:
        table: Any table or row.
    """
    return table.toarray() if hasattr(table, "toarray") else table


def infer_finding(name: str, values: pd.Series, is_categorical: bool | None = None) -> Finding:
    """Return the finding for a column. Its states are the values that the model was trained on.

    Args:
        name: The column name, which becomes the finding id.
        values: The column's values.
        is_categorical: Whether the finding has states, or None to infer that from `values`.

    Raises:
        PackError: If the column is empty, has an infinite value, an unsupported dtype, or more than `MAX_STATES`
            states.
    """
    known_values = values.dropna()
    is_numeric = is_numeric_dtype(values) and not is_bool_dtype(values)
    hint = "If the model does not read the column, list it in `ignore`."
    if is_datetime64_any_dtype(values) or (is_categorical is False and not is_numeric):
        raise PackError(
            f"Column '{name}' has dtype {values.dtype}, which cannot be read as the requested numbers or states.",
            field="background",
            cure=hint,
        )
    if known_values.empty or (is_numeric and not np.isfinite(known_values.to_numpy(float)).all()):
        raise PackError(f"The column '{name}' is empty or has an infinite value.", field="background", cure=hint)
    if is_categorical is None and is_numeric:
        distinct_count = known_values.nunique()
        is_categorical = bool(
            (known_values % 1 == 0).all()
            and 2 <= distinct_count <= min(_MAX_INTEGER_CODES, len(known_values) / _MIN_ROWS_PER_CODE)
        )
    if is_numeric and not is_categorical:
        numbers = _to_float64(known_values)
        return Finding(id=name, states=(), range=(numbers.min(), numbers.max()), step=_infer_step(numbers))
    states = tuple(map_states_to_values(values))
    if len(states) > MAX_STATES:
        message = f"The column '{name}' has {len(states)} different values; a finding has at most {MAX_STATES} states."
        raise PackError(
            message, field="background", cure=f"If the column holds numbers, convert it to a numeric dtype. {hint}"
        )
    return Finding(id=name, states=("false", "true") if is_bool_dtype(values) else states)


def mask_missing_codes(values: pd.Series, codes: Sequence[float | str]) -> pd.Series:
    """Return a column with its missing-value codes replaced by missing values.

    Args:
        values: The column's values.
        codes: The values that mean unknown, such as -999.
    """
    if not codes:
        return values
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.remove_categories([code for code in codes if code in values.dtype.categories])
    return values.mask(values.isin(np.array(codes, np.float32) if values.dtype == np.float32 else codes))


def _to_float64(values: pd.Series) -> Floats:
    # Converting through text keeps the float32 value 2.3 at 2.3.
    is_float32 = str(values.dtype).lower() == "float32"
    numbers: Floats = values.to_numpy(np.float32 if is_float32 else np.float64, na_value=np.nan)
    return numbers.astype(str).astype(np.float64) if is_float32 else numbers


def _infer_step(numbers: Floats) -> float:
    """Return the unit of the last decimal place that `numbers` use, but no finer than about 0.001 of their range."""
    max_decimal_places = 3 - math.floor(math.log10(np.ptp(numbers) or 1))
    decimal_places = next(
        (
            digit_count
            for digit_count in range(max_decimal_places)
            if np.allclose(numbers, numbers.round(digit_count), rtol=1e-9, atol=0)
        ),
        max_decimal_places,
    )
    return float(f"1e{-max(decimal_places, 0)}")


def map_states_to_values(values: pd.Series) -> dict[str, Any]:
    """Return a column's distinct values by state name.

    Args:
        values: The column's values.
    """
    if isinstance(values.dtype, pd.CategoricalDtype):
        return {format_state_name(value): value for value in values.dtype.categories}
    distinct_values = sorted(
        values.dropna().unique(), key=lambda value: (0, value) if isinstance(value, Real) else (1, str(value))
    )
    return {format_state_name(value): value for value in distinct_values}


def find_encoded_columns(model: object) -> Iterator[str]:
    """Yield the names of the columns that a scikit-learn pipeline passes to a categorical encoder.

    Args:
        model: A fitted estimator, pipeline or hyperparameter search.
    """
    first_step = _get_pipeline_steps(getattr(model, "best_estimator_", model))[0]
    if hasattr(first_step, "categories_"):
        yield from getattr(first_step, "feature_names_in_", ())
    for _, transformer, columns in getattr(first_step, "transformers_", ()):
        steps = _get_pipeline_steps(transformer)
        is_binned = any(hasattr(step, "bin_edges_") for step in steps)
        if not is_binned and any(hasattr(step, "categories_") for step in steps) and np.ndim(columns) == 1:
            yield from (column for column in columns if isinstance(column, str))


def _get_pipeline_steps(estimator: object) -> list[object]:
    return [step for _, step in getattr(estimator, "steps", [("", estimator)])]


def encode_frame(frame: pd.DataFrame, columns: Sequence[Finding], reader: FindingsReader) -> Floats:
    """Return `frame` as codes, shape (row_count, column_count), with NaN for missing values.

    Args:
        frame: The background table, with the columns that the model takes.
        columns: The findings that the model reads, in column order.
        reader: Parses the cells of categorical columns.

    Raises:
        PackError: If a cell is not a state of its finding.
    """
    column_codes = []
    for column in columns:
        values = mask_missing_codes(frame[column.id], column.missing_codes)
        if not column.states:
            column_codes.append(_to_float64(values))
            continue
        value_indices, distinct_values = pd.factorize(values)
        try:
            states = [reader.parse_value(column, format_state_name(value)) for value in distinct_values]
        except CaseError as error:
            raise PackError(f"In the background, {error.message}", field="background", cure=error.cure) from None
        codes = [np.nan if state is None else column.code(state) for state in states]
        column_codes.append(np.array([*codes, np.nan])[value_indices])  # a missing value has index -1
    return np.column_stack(column_codes)


@dataclass(frozen=True)
class TableRowAdapter:
    """Converts rows of the user's table to findings mappings."""

    columns: tuple[str, ...]  # in the order of the model's input
    ignored_columns: frozenset[str]  # the table's other columns, such as its ids and labels
    float32_columns: frozenset[str]

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, column_names: Sequence[str], ignore: Sequence[str]) -> TableRowAdapter:
        """Return an adapter for rows in the layout of the user's table.

        Args:
            frame: The background table, with the columns that the model takes.
            column_names: All column names of the user's table.
            ignore: Columns that the model receives but does not read.
        """
        float32_columns = frozenset(name for name in frame if frame[name].dtype == np.float32)
        return cls(
            tuple(frame.columns), frozenset(column_names).difference(frame.columns).union(ignore), float32_columns
        )

    def split_rows(self, table: Any) -> Any:
        """Return a table as a sequence of rows.

        Args:
            table: A DataFrame, a sparse matrix, or any sequence of rows, which is returned unchanged.
        """
        return table.to_dict("records") if isinstance(table, pd.DataFrame) else to_dense(table)

    def extract_findings(self, row: Any) -> Any:
        """Return a row's values by column name, without the ignored columns.

        Args:
            row: A mapping, a Series, a sequence, or a table with one row. Any other value is returned unchanged.

        Raises:
            CaseError: If a table does not have exactly one row, or a sequence has the wrong length.
        """
        row = to_dense(row)
        if isinstance(row, pd.DataFrame) or (isinstance(row, np.ndarray) and row.ndim == 2):
            if len(row) != 1:
                raise CaseError(
                    f"A case must be one row, got {len(row)} rows.", field="findings", cure="Pass one row per call."
                )
            row = self.split_rows(row)[0]
        if isinstance(row, np.ndarray | list | tuple):
            if len(row) != len(self.columns):
                raise CaseError(f"The row has {len(row)} values for {len(self.columns)} columns.", field="findings")
            row = dict(zip(self.columns, row, strict=True))
        if not isinstance(row, Mapping | pd.Series):
            return row
        return {
            str(name): float(str(np.float32(value)))
            if name in self.float32_columns and isinstance(value, Real)
            else value
            for name, value in row.items()
            if str(name) not in self.ignored_columns
        }
