"""Convert an estimator's input table to a matrix of numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from argxai.models.base import Floats


def convert_to_matrix(table: Any, training_categories: Sequence[Sequence[Any]] | None = None) -> Floats:
    """Return a new matrix of shape (row_count, input_count), with category codes and NaN for missing values.

    Args:
        table: A DataFrame, an array or a sparse matrix.
        training_categories: For each categorical column in order, the categories that the model was fitted on. None
            selects the table's own categories.
    """
    if not isinstance(table, pd.DataFrame):
        return np.array(table.toarray() if hasattr(table, "toarray") else table, dtype=np.float64)
    table = table.copy(deep=False)
    column_indices = [index for index, dtype in enumerate(table.dtypes) if isinstance(dtype, pd.CategoricalDtype)]
    for position, column_index in enumerate(column_indices):
        values = table.iloc[:, column_index]
        codes = (values.cat.set_categories(training_categories[position]) if training_categories else values).cat.codes
        table.isetitem(column_index, codes.where(codes >= 0))
    matrix: Floats = table.to_numpy(np.float64, copy=True, na_value=np.nan)
    return matrix


def round_to_float32(matrix: Floats) -> Floats:
    """Return `matrix` with each value rounded to the nearest float32.

    Args:
        matrix: Any shape.
    """
    with np.errstate(over="ignore"):
        return matrix.astype(np.float32).astype(np.float64)


def list_set_bits(words: Any) -> list[int]:
    """Return the indices of the set bits, which is how scikit-learn and LightGBM store a set of categories.

    Args:
        words: A sequence of 32-bit words, least significant first.
    """
    bit_indices: list[int] = np.flatnonzero(
        np.unpackbits(np.array(words, dtype="<u4").view(np.uint8), bitorder="little")
    ).tolist()
    return bit_indices
