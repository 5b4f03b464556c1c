"""Find the findings for which a classifier accepts a missing value, by running it."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from argxai.models.base import Floats
from argxai.schema.errors import ArgxaiError

_PROBE_ROW_COUNT = 16
_TOLERANCE = 1e-5


def find_accepting_columns(
    classifier: Callable[[Floats], Floats], complete_rows: Floats, column_indices: Sequence[int]
) -> list[int]:
    """Return those of `column_indices` that may be NaN, separately and together.

    Args:
        classifier: Maps encoded rows to the model's output.
        complete_rows: Encoded rows without NaN, shape (row_count, column_count).
        column_indices: The columns to test.
    """
    rows = complete_rows[:_PROBE_ROW_COUNT]
    expected_output = classifier(rows)

    def accepts_missing(indices: Sequence[int]) -> bool:
        incomplete_rows = rows.copy()
        incomplete_rows[:, indices] = np.nan
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                output = classifier(np.concatenate([rows, incomplete_rows]))
        except ArgxaiError:
            return False
        # A missing value can change a column's dtype, which must not affect the other rows.
        return bool(
            len(output) == 2 * len(rows)
            and np.isfinite(output).all()
            and np.allclose(output[: len(rows)], expected_output, rtol=0, atol=_TOLERANCE)
        )

    if not column_indices or accepts_missing(column_indices):
        return list(column_indices)
    accepted_indices: list[int] = []
    for index in column_indices:
        if accepts_missing([*accepted_indices, index]):
            accepted_indices.append(index)
    return accepted_indices
