"""Tabulate a pipeline's preprocessing for each finding, so that an explanation does not have to run it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.schema.errors import PackError

_PROBE_ROW_COUNT = 512
_MAX_BATCH_ROWS = 8192
_EXTRAPOLATION_SPAN_COUNT = 10  # how far beyond a column's range, in multiples of it, the probes test for affinity
_AFFINE_TOLERANCE = 1e-12  # relative to the largest magnitude in an input column
_MAX_CACHED_MATRICES = 64

type MatrixFunction = Callable[[Floats], Floats]  # encoded rows -> the final estimator's input matrix


@dataclass(frozen=True)
class _ColumnTable:
    """The input columns of one finding at each tabulated value."""

    input_indices: NDArray[np.intp]
    values: Floats  # ascending, with NaN last if it reaches the model
    inputs: Floats  # shape (value_count, derived_column_count)
    slopes: Floats  # of the affine map that applies between `affine_range`
    affine_range: tuple[float, float]  # empty if the map is not affine

    def look_up(self, values: Floats) -> tuple[Floats, NDArray[np.intp]]:
        """Return the input columns for `values`, and the indices of the values that the table cannot supply."""
        indices = np.minimum(self.values.searchsorted(values), len(self.values) - 1)
        inputs, table_values = self.inputs[indices], self.values[indices]
        absent_indices = np.flatnonzero((table_values != values) & ~(np.isnan(table_values) & np.isnan(values)))
        if len(absent_indices):
            absent_values = values[absent_indices]
            inputs[absent_indices] = self.inputs[0] + (absent_values[:, None] - self.values[0]) * self.slopes
            low, high = self.affine_range
            absent_indices = absent_indices[~((low <= absent_values) & (absent_values <= high))]
        return inputs, absent_indices


class TabulatedTransform:
    """An `InputTransform` that looks values up, and runs the pipeline only for a value that it cannot derive."""

    def __init__(
        self,
        compute_matrix: MatrixFunction,
        column_values: Sequence[Floats],
        numeric_mask: NDArray[np.bool_],
        source_indices: NDArray[np.intp],
    ) -> None:
        """Run the pipeline on all of `column_values`.

        Args:
            compute_matrix: Maps encoded rows to the final estimator's input matrix.
            column_values: The distinct codes to tabulate for each finding, ascending, with NaN last.
            numeric_mask: Marks the findings that can have other values too, shape (column_count,).
            source_indices: The result of `find_source_indices`.
        """
        self.source_indices = source_indices
        self._compute_matrix = compute_matrix
        self._reference_row = np.array([values[0] for values in column_values])
        self._reference_inputs = compute_matrix(self._reference_row[None])[0]
        self._matrix_cache: dict[bytes, Floats] = {}
        self._input_indices = [np.flatnonzero(source_indices == index) for index in range(len(column_values))]
        self._tables = self._build_tables(column_values, numeric_mask)
        # An input column that equals its finding, as most do for a tree ensemble, is copied without a look-up.
        self._lookup_columns = [
            column_index
            for column_index, table in enumerate(self._tables)
            if len(table.input_indices) and not _is_identity(table, bool(numeric_mask[column_index]))
        ]
        self._constant_indices = np.flatnonzero(source_indices < 0)

    def transform_rows(self, rows: Floats) -> Floats:
        """Return the input matrix, shape (row_count, input_count).

        Args:
            rows: Encoded cases, shape (row_count, column_count).
        """
        matrix: Floats = rows.take(self.source_indices, axis=1)
        matrix[:, self._constant_indices] = self._reference_inputs[self._constant_indices]
        inputs_by_column = self._transform_columns({index: rows[:, index] for index in self._lookup_columns})
        for column_index, inputs in inputs_by_column.items():
            matrix[:, self._input_indices[column_index]] = inputs
        return matrix

    def transform_column(self, column_index: int, values: Floats) -> Floats:
        """Return the input columns whose source is one finding, shape (value_count, derived_column_count).

        Args:
            column_index: The index of the finding.
            values: Codes of that finding, shape (value_count,).
        """
        return self._transform_columns({column_index: values})[column_index]

    def _transform_columns(self, values_by_column: dict[int, Floats]) -> dict[int, Floats]:
        """Return each finding's input columns, with at most one run of the pipeline for all of them."""
        inputs_by_column, absent_by_column = {}, {}
        for column_index, values in values_by_column.items():
            inputs_by_column[column_index], absent_indices = self._tables[column_index].look_up(values)
            if len(absent_indices):
                absent_by_column[column_index] = absent_indices, *np.unique(values[absent_indices], return_inverse=True)
        if not absent_by_column:
            return inputs_by_column
        rows = np.tile(self._reference_row, (max(len(values) for _, values, _ in absent_by_column.values()), 1))
        for column_index, (_, distinct_values, _) in absent_by_column.items():
            rows[: len(distinct_values), column_index] = distinct_values
        matrix = self._compute_cached_matrix(rows)
        for column_index, (absent_indices, _, row_indices) in absent_by_column.items():
            inputs_by_column[column_index][absent_indices] = matrix[:, self._input_indices[column_index]][row_indices]
        return inputs_by_column

    def _compute_cached_matrix(self, rows: Floats) -> Floats:
        """Return the pipeline's output. The calls for one case all lack the same values, so one row is cached.

        Raises:
            PackError: If a transformer raises an exception.
        """
        if (matrix := self._matrix_cache.get(rows.tobytes())) is not None:
            return matrix
        try:
            matrix = self._compute_matrix(rows)
        except Exception as error:  # user code may raise any exception
            raise PackError(f"The model raised {type(error).__name__}: {error}", field="model") from error
        if len(rows) == 1:
            if len(self._matrix_cache) >= _MAX_CACHED_MATRICES:
                self._matrix_cache.clear()
            self._matrix_cache[rows.tobytes()] = matrix
        return matrix

    def _build_tables(self, column_values: Sequence[Floats], numeric_mask: NDArray[np.bool_]) -> list[_ColumnTable]:
        column_inputs = self._tabulate_inputs(column_values)
        tables = [
            _ColumnTable(input_indices, values, inputs, np.zeros(len(input_indices)), (np.inf, -np.inf))
            for input_indices, values, inputs in zip(self._input_indices, column_values, column_inputs, strict=True)
        ]
        fractions = np.random.default_rng(0).random(_PROBE_ROW_COUNT)  # off the grid, which reveals any rounding
        for margin in (0, _EXTRAPOLATION_SPAN_COUNT):
            probe_values = [
                values[0] + (np.nanmax(values) - values[0]) * (fractions * (1 + 2 * margin) - margin)
                if is_numeric
                else values[:1]
                for values, is_numeric in zip(column_values, numeric_mask, strict=True)
            ]
            try:
                probe_inputs = self._tabulate_inputs(probe_values)
            except Exception:  # a transformer may reject the probes in any way, and then has no affine map
                break
            for index in np.flatnonzero(numeric_mask).tolist():
                tables[index] = _fit_affine_map(tables[index], probe_values[index], probe_inputs[index])
        return tables

    def _tabulate_inputs(self, column_values: Sequence[Floats]) -> list[Floats]:
        """Return each finding's input columns at its values. Each row of a batch probes all findings at once."""
        batches: list[list[Floats]] = [[] for _ in column_values]
        row_count = max(map(len, column_values))
        for start in range(0, row_count, _MAX_BATCH_ROWS):
            indices = np.arange(start, min(start + _MAX_BATCH_ROWS, row_count))
            matrix = self._compute_matrix(
                np.column_stack([values.take(indices, mode="clip") for values in column_values])
            )
            for column_batches, values, input_indices in zip(batches, column_values, self._input_indices, strict=True):
                column_batches.append(matrix[: max(len(values) - start, 0), input_indices])
        return [np.concatenate(column_batches) for column_batches in batches]


def _fit_affine_map(table: _ColumnTable, probe_values: Floats, probe_inputs: Floats) -> _ColumnTable:
    """Return `table` with the affine map that reproduces it and the probes, or unchanged if there is none."""
    known_mask = ~np.isnan(table.values)
    values = np.concatenate([table.values[known_mask], probe_values])
    inputs = np.concatenate([table.inputs[known_mask], probe_inputs])
    low, high = int(values.argmin()), int(values.argmax())
    if values[low] == values[high]:
        return table
    slopes = (inputs[high] - inputs[low]) / (values[high] - values[low])
    errors = np.abs(inputs[0] + (values[:, None] - values[0]) * slopes - inputs)
    if not (errors <= _AFFINE_TOLERANCE * np.abs(inputs).max(axis=0)).all():
        return table
    return _ColumnTable(table.input_indices, table.values, table.inputs, slopes, (values[low], values[high]))


def _is_identity(table: _ColumnTable, is_numeric: bool) -> bool:
    """Return whether the only input column equals the finding, for a number also far beyond the tabulated values."""
    is_extrapolated = table.affine_range[0] < table.values[0]
    return (is_extrapolated or not is_numeric) and np.array_equal(table.inputs, table.values[:, None], equal_nan=True)


def find_source_indices(compute_matrix: MatrixFunction, column_values: Sequence[Floats]) -> NDArray[np.intp] | None:
    """Return the finding that each input column depends on, or -1 for a constant. None if one depends on several.

    For each bit of the finding index, one probe shuffles the findings in which the bit is set, and another shuffles
    the rest. The probes that change an input column spell the index of its source.

    Args:
        compute_matrix: Maps encoded rows to the final estimator's input matrix.
        column_values: The distinct codes to probe for each finding.
    """
    rng = np.random.default_rng(0)
    rows = np.column_stack(
        [
            rng.permutation(values[np.linspace(0, len(values) - 1, _PROBE_ROW_COUNT).round().astype(np.intp)])
            for values in column_values
        ]
    )
    matrix, shuffled_rows = compute_matrix(rows), np.roll(rows, 1, axis=0)

    def find_changed_inputs(shuffle_mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        changed_matrix = compute_matrix(np.where(shuffle_mask, shuffled_rows, rows))
        equal_mask = (changed_matrix == matrix) | (np.isnan(changed_matrix) & np.isnan(matrix))
        changed_mask: NDArray[np.bool_] = np.logical_not(equal_mask.all(axis=0))
        return changed_mask

    source_indices = np.zeros(matrix.shape[1], dtype=np.intp)
    for bit in range(len(column_values).bit_length()):
        bit_mask = (np.arange(len(column_values)) >> bit) % 2 == 1
        is_bit_set, is_bit_clear = find_changed_inputs(bit_mask), find_changed_inputs(~bit_mask)
        if (is_bit_set & is_bit_clear).any():
            return None
        source_indices[is_bit_set] += 1 << bit
    source_indices[~find_changed_inputs(np.ones(len(column_values), dtype=bool))] = -1
    return source_indices
