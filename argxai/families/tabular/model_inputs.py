"""A wrapped model with its background table, from which its findings and its classifier are built."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.classes import read_onnx_classes
from argxai.families.tabular.dummy_groups import (
    DummyGroup,
    is_binary,
)
from argxai.families.tabular.estimator_inspection import (
    find_missing_codes,
    is_booster,
    is_xgboost_booster,
)
from argxai.families.tabular.frames import (
    TableRowAdapter,
    encode_frame,
    find_encoded_columns,
    format_state_name,
    infer_finding,
    mask_missing_codes,
)
from argxai.families.tabular.input_layout import ModelInputLayout
from argxai.families.tabular.layout_inference import describe_finding_column, describe_ignored_column
from argxai.families.tabular.model import Classifier
from argxai.families.tabular.python_classifier import PythonClassifier
from argxai.io.findings import FindingsReader
from argxai.models.base import Floats
from argxai.schema.errors import PackError
from argxai.schema.spec import Finding

_IGNORE_CHECK_ROW_COUNT = 200


@dataclass(frozen=True)
class TabularModelInputs:
    """A user's model, background table and labels in normalized form."""

    frame: pd.DataFrame  # the model's input columns, in order, with string names
    column_names: list[Any] | None  # the labels that the model expects, or None if it takes an array
    findings: list[str]  # the columns that are not ignored, with each dummy group replaced by its name
    labels: pd.DataFrame | None  # one column, or one for each label of a multi-label model
    predict: Callable[[Any], Any] | None
    estimator: Any  # supplies `classes_` and `feature_names_in_`, if available
    onnx_bytes: bytes | None
    one_hot: bool
    row_adapter: TableRowAdapter
    groups: dict[str, DummyGroup]  # by finding id

    @property
    def is_booster(self) -> bool:
        """Whether the model is an XGBoost or a LightGBM `Booster`."""
        return is_booster(self.estimator)

    @cached_property
    def finding_by_column(self) -> dict[str, str]:
        """The id of the finding that each column holds, without the ignored columns."""
        group_by_column = {column: name for name, group in self.groups.items() for column in group.finding.dummies}
        return {name: name for name in self.findings if name not in self.groups} | group_by_column

    @cached_property
    def _missing_codes(self) -> dict[str, float | str]:
        """The estimator's declared codes, where the column's dtype can hold them and they are not a flag's state."""
        return {
            name: code
            for name, code in find_missing_codes(self.estimator, list(self.frame.columns)).items()
            if self.frame[name].isin([code]).any() or isinstance(code, str) != is_numeric_dtype(self.frame[name])
            if not (is_binary(self.frame[name]) and (code in (0, 1) or is_bool_dtype(self.frame[name])))
        }

    def infer_finding(
        self, name: str, is_categorical: bool | None, missing_codes: Sequence[float | str] = ()
    ) -> Finding:
        """Return the finding for a background column.

        Args:
            name: The column name.
            is_categorical: Whether the finding has states, or None to infer that from the pipeline and the values.
            missing_codes: Values that mean unknown. By default, the one that the estimator declares.
        """
        if name in self.groups:
            return self.groups[name].finding
        if not missing_codes and name in self._missing_codes:
            missing_codes = [self._missing_codes[name]]
        if is_categorical is None and name in find_encoded_columns(self.estimator):
            is_categorical = True
        finding = infer_finding(name, mask_missing_codes(self.frame[name], missing_codes), is_categorical)
        return finding.model_copy(update={"missing_codes": tuple(missing_codes)})

    def encode_background(self, columns: Sequence[Finding], reader: FindingsReader) -> Floats:
        """Return the background table as codes, shape (row_count, column_count).

        Args:
            columns: The findings that the model reads, in column order.
            reader: Parses the cells of categorical columns.
        """
        return encode_frame(
            self.frame.assign(**{name: group.values for name, group in self.groups.items()}), columns, reader
        )

    def build_classifier(self, columns: Sequence[Finding], background: BackgroundData) -> Classifier:
        """Return the model as a function from complete encoded rows to probabilities.

        Args:
            columns: The findings that the model reads, in column order.
            background: The model's background data.

        Raises:
            PackError: If the model's output depends on an ignored column.
        """
        if self.onnx_bytes is not None:
            from argxai.families.tabular.onnx_classifier import OnnxClassifier, OnnxClassifierFile

            return OnnxClassifier(OnnxClassifierFile(self.onnx_bytes), columns, self.one_hot)
        rows = background.imputed_rows[:_IGNORE_CHECK_ROW_COUNT]
        ignored_names = self.frame.columns.difference(list(self.finding_by_column))
        classifier = self._build_python_classifier(columns, uses_placeholders=True)
        if len(ignored_names):
            try:
                classifier(rows)
            except PackError:
                classifier = self._build_python_classifier(columns, uses_placeholders=False)
        for name in ignored_names:
            cells = self.frame[name].array.take(np.arange(len(rows)) % len(self.frame))
            varied_table = classifier.build_table(rows, {self.frame.columns.get_loc(name): cells})
            if not np.allclose(classifier.predict_table(varied_table), classifier(rows), rtol=0, atol=1e-6):
                hint = "Remove the column from `ignore`, or fit the model without it."
                raise PackError(f"The model reads '{name}', so it cannot be ignored.", field="ignore", cure=hint)
        return classifier

    def get_class_names(self, model_output: Floats, is_multilabel: bool) -> list[str]:
        """Return the model's class names, or the class indices as text if it has none.

        Args:
            model_output: Shape (row_count,) or (row_count, output_count).
            is_multilabel: Whether each output column is an independent label.
        """
        class_count = model_output.shape[1] if model_output.ndim == 2 else 1
        class_count = class_count if is_multilabel else max(class_count, 2)
        model_classes: Any = getattr(self.estimator, "classes_", ())
        if self.onnx_bytes is not None and not is_multilabel:
            model_classes = read_onnx_classes(self.onnx_bytes)
        has_class_names = len(model_classes) == class_count and not np.ndim(model_classes[0])
        return [
            format_state_name(class_label) for class_label in (model_classes if has_class_names else range(class_count))
        ]

    def _build_python_classifier(self, columns: Sequence[Finding], uses_placeholders: bool) -> PythonClassifier:
        assert self.predict is not None
        if is_xgboost_booster(self.estimator):  # a booster does not store its missing-value code, and always takes NaN
            columns = [column.model_copy(update={"missing_codes": ()}) for column in columns]
        finding_by_id = {column.id: column for column in columns}
        input_columns = tuple(
            describe_finding_column(label, self.frame[name], finding_by_id[self.finding_by_column[name]])
            if name in self.finding_by_column
            else describe_ignored_column(label, self.frame[name], uses_placeholders)
            for name, label in zip(self.frame.columns, self.column_names or self.frame.columns, strict=True)
        )
        layout = ModelInputLayout(container="array" if self.column_names is None else "frame", columns=input_columns)
        return PythonClassifier(self.predict, layout, columns, self.estimator)
