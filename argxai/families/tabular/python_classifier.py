"""Call a Python model on encoded rows, in the table layout that it was fitted on."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from argxai.families.tabular.estimator_inspection import is_xgboost_booster
from argxai.families.tabular.input_layout import ModelInputColumn, ModelInputLayout
from argxai.families.tabular.label_outputs import to_probability_array
from argxai.models.base import Floats
from argxai.schema.errors import ArgxaiError, PackError
from argxai.schema.spec import Finding


class PythonClassifier:
    """A function from encoded rows to the output of a Python model."""

    def __init__(
        self, predict: Callable[[Any], Any], layout: ModelInputLayout, columns: Sequence[Finding], estimator: Any = None
    ) -> None:
        """Prepare the cell lookup of each input column.

        Args:
            predict: Maps a DataFrame or an array to probabilities.
            layout: The columns and the container that `predict` takes.
            columns: The findings that the model reads, in the order of the encoded rows.
            estimator: The object that `predict` belongs to, or None for a plain function.
        """
        self.predict = predict
        self.layout = layout
        self.estimator = estimator
        self._takes_dmatrix = is_xgboost_booster(estimator) and predict == estimator.predict
        index_by_finding = {column.id: column_index for column_index, column in enumerate(columns)}
        self._encoders = [
            _InputColumnEncoder(column, None if column.finding is None else index_by_finding[column.finding])
            for column in layout.columns
        ]
        self._column_labels = pd.Index([column.name for column in layout.columns])

    def __call__(self, rows: Floats) -> Floats:
        """Return the model's output for `rows`.

        Args:
            rows: Codes, shape (row_count, column_count). NaN is passed on as the layout's missing value.
        """
        return self.predict_table(self.build_table(rows))

    def build_table(self, rows: Floats, replacements: Mapping[int, Any] | None = None) -> Any:
        """Return the DataFrame or the array that the estimator receives for `rows`.

        Args:
            rows: Codes, shape (row_count, column_count). NaN is passed on as the layout's missing value.
            replacements: Cells to use instead of the encoded ones, by index in `layout.columns`.
        """
        cells = {index: encoder.encode(rows) for index, encoder in enumerate(self._encoders)} | dict(replacements or {})
        if self.layout.container == "array":
            return np.column_stack([np.asarray(values) for values in cells.values()])
        table = pd.DataFrame(cells, copy=False)
        table.columns = self._column_labels
        return table

    def predict_table(self, table: Any) -> Floats:
        """Return the model's output for a table in its own layout.

        Args:
            table: A DataFrame or an array, as `build_table` returns it.

        Raises:
            PackError: If the model raises an exception.
            ArgxaiError: If the model raises one.
        """
        try:
            if self._takes_dmatrix:
                table = sys.modules["xgboost"].DMatrix(table, enable_categorical=True, nthread=1)
            output = self.predict(table)
            label_classes = getattr(self.estimator, "classes_", None) if isinstance(output, list) else None
            return to_probability_array(output, label_classes)
        except ArgxaiError:
            raise
        except Exception as error:  # user code may raise any exception
            hint = "Pass a fitted model, and a background with the columns and dtypes of its training data."
            raise PackError(f"The model raised {type(error).__name__}: {error}", field="model", cure=hint) from error


class _InputColumnEncoder:
    """Converts one column of encoded rows to the cells of one input column."""

    def __init__(self, column: ModelInputColumn, row_index: int | None) -> None:
        self._column = column
        self._row_index = row_index
        if row_index is None or column.state_values is not None:
            self._cells_with_missing = _build_cells([*(column.state_values or ()), column.missing_value], column)
            self._cells = _build_cells(column.state_values or (), column)

    def encode(self, rows: Floats) -> Any:
        if self._row_index is None:
            return self._cells_with_missing.take(np.zeros(len(rows), dtype=np.intp))
        codes = rows[:, self._row_index]
        missing_mask = np.isnan(codes)
        if self._column.state_values is None:
            if self._column.missing_value is not None:
                codes = np.where(missing_mask, self._column.missing_value, codes)
            return codes.astype(self._column.dtype)
        if missing_mask.any():
            return self._cells_with_missing.take(np.where(missing_mask, -1, codes).astype(np.intp))
        return self._cells.take(codes.astype(np.intp))


def _build_cells(values: Sequence[Any], column: ModelInputColumn) -> Any:
    """Return JSON `values` as an array of the column's dtype. None is a missing cell."""
    if column.categories is not None:
        categories = pd.Index(_build_array(column.categories, column.dtype), dtype=column.dtype)
        codes = [-1 if value is None else column.categories.index(value) for value in values]
        return pd.Categorical.from_codes(codes, dtype=pd.CategoricalDtype(categories, column.ordered))
    return _build_array(values, column.dtype)


def _build_array(values: Sequence[Any], dtype_name: str) -> Any:
    dtype = pd.api.types.pandas_dtype(dtype_name)
    if isinstance(dtype, pd.IntervalDtype):
        values = [None if value is None else pd.Interval(*value, closed=dtype.closed) for value in values]
    if isinstance(dtype, np.dtype) and dtype.kind in "biu" and None in values:
        dtype = np.dtype(np.float64)  # NumPy's integers and booleans have no missing value
    series = pd.Series([np.nan if value is None else value for value in values], dtype=dtype)
    return series.to_numpy() if isinstance(dtype, np.dtype) else series.array
