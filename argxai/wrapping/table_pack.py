"""A pack that accepts rows of the user's table as cases."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from argxai.families.tabular.model import Classifier
from argxai.models.base import Floats
from argxai.pack import Pack
from argxai.schema.case import Case, SignalHints
from argxai.schema.explanation import Prediction

if TYPE_CHECKING:
    from argxai.families.tabular.frames import TableRowAdapter


class TablePack(Pack):
    """A pack that also accepts DataFrame or array rows, including columns that the model does not use."""

    row_adapter: TableRowAdapter
    original_classifier: Classifier | None = None  # the model as the caller passed it, even if the pack was saved

    def read(self, case: Any, findings: Mapping[str, Any] | None = None, hints: SignalHints | None = None) -> Case:
        """Return the validated case for a table row, or for any input that `Pack.read` accepts.

        Args:
            case: A Series, a one-row DataFrame, an array, or any input of `Pack.read`.
            findings: Findings that accompany a recording, such as the age.
            hints: Sampling rate, unit and sites, where the files do not state them.
        """
        return super().read(self.row_adapter.extract_findings(case), findings, hints)

    def predict_original(self, row: Any) -> Floats | None:
        """Return the output of the caller's Python model for an unencoded table row, or None for any other input.

        Args:
            row: A Series, a one-row DataFrame or an array.
        """
        from argxai.families.tabular.original_model import predict_original_row
        from argxai.families.tabular.python_classifier import PythonClassifier

        if not isinstance(self.original_classifier, PythonClassifier):
            return None
        return predict_original_row(self.original_classifier, self.row_adapter.columns, row)

    def predict_many(self, cases: Iterable[Any]) -> list[Prediction]:
        """Return one prediction per row, in input order.

        Args:
            cases: A DataFrame, a two-dimensional array or an iterable of cases.
        """
        return super().predict_many(self.row_adapter.split_rows(cases))
