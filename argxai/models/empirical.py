"""The protocol of row models that describe their population by example rows instead of a joint distribution."""

from typing import Protocol, runtime_checkable

from argxai.models.base import Floats


class BackgroundRows(Protocol):
    """A sample of encoded cases from the model's population."""

    @property
    def imputed_rows(self) -> Floats:
        """The rows with unknown findings imputed, shape (row_count, column_count)."""

    def is_plausible(self, changed_row: Floats, original_row: Floats) -> bool:
        """Return whether `changed_row` is no outlier, or no more of one than `original_row`.

        Args:
            changed_row: The counterfactual, shape (column_count,).
            original_row: The unchanged case, shape (column_count,).
        """


@runtime_checkable
class EmpiricalModel(Protocol):
    """A row model with background rows."""

    @property
    def background(self) -> BackgroundRows:
        """The model's background rows."""
