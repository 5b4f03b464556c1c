"""Run the user's estimator on the user's own table rows, without encoding them as findings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from argxai.families.tabular.python_classifier import PythonClassifier
from argxai.models.base import Floats


def predict_original_row(classifier: PythonClassifier, column_names: Sequence[str], row: Any) -> Floats | None:
    """Return the estimator's output for `row`, shape (output_count,), or None if `row` is not a row of its table.

    Args:
        classifier: Supplies the estimator, its column labels and its container.
        column_names: The names of the estimator's columns in the user's table, in the estimator's order.
        row: A one-row DataFrame, a Series or an array. Any other input gives None.
    """
    layout = classifier.layout
    if isinstance(row, np.ndarray):
        table = pd.DataFrame(row.reshape(1, -1), columns=list(column_names)).infer_objects()
    elif isinstance(row, pd.Series | pd.DataFrame):
        table = (row.to_frame().T.infer_objects() if isinstance(row, pd.Series) else row).rename(columns=str)
    else:
        return None
    if not set(column_names) <= set(table.columns):
        return None
    table = table[list(column_names)]
    if layout.container == "array":
        return np.ravel(classifier.predict_table(table.to_numpy()))
    for name, column in zip(column_names, layout.columns, strict=True):  # a Series has lost the columns' dtypes
        if column.categories is not None and column.finding and not column.dtype.startswith("interval"):
            categories = pd.Index(column.categories, dtype=column.dtype)
            table[name] = pd.Categorical(table[name].astype(object), categories, column.ordered)
        elif column.categories is None and column.state_values and table[name].dtype != column.dtype:
            is_convertible = column.dtype in ("str", "object") or not table[name].hasnans
            table[name] = table[name].astype(column.dtype) if is_convertible else table[name]
    return np.ravel(classifier.predict_table(table.set_axis([column.name for column in layout.columns], axis=1)))
