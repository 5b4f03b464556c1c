"""The mapping from encoded rows to an estimator's input table, as JSON data that holds no patient's row."""

from typing import Any, Literal

from argxai.schema.base import Schema


class ModelInputColumn(Schema):
    """One column of an estimator's input table.

    A numeric finding has no `state_values`. A dummy group has several columns with the same `finding`, whose
    `state_values` are 0 or 1. A column without a `finding` is not read by the estimator and holds `missing_value`.
    Cells are JSON scalars, or `[left, right]` for an interval.
    """

    name: Any  # the column label that the estimator expects: a string or an integer
    dtype: str = "float64"  # a pandas dtype name. For a categorical column, the dtype of its categories
    finding: str | None = None  # the id of the finding that determines the cell
    state_values: tuple[Any, ...] | None = None  # the cell for each of the finding's states, in their order
    missing_value: Any = None  # the cell for an unknown finding, such as -999. None: the dtype's own missing value
    categories: tuple[Any, ...] | None = None  # the categories of a pandas categorical column, in their order
    ordered: bool = False  # whether `categories` are ordered


class ModelInputLayout(Schema):
    """The container and the columns of an estimator's input table, in the estimator's order.

    `layout.model_dump(mode="json")` and `ModelInputLayout.model_validate` save and restore it.
    """

    container: Literal["frame", "array"] = "frame"
    columns: tuple[ModelInputColumn, ...]
