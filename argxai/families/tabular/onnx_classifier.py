"""An ONNX model as a classifier of encoded rows. It takes one matrix, or one input for each finding."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.classes import read_onnx_classes
from argxai.families.tabular.label_outputs import to_probability_array
from argxai.families.tabular.onnx_files import read_sequence_classes
from argxai.io.dummies import encode_dummies
from argxai.io.names import NormalizedNameIndex
from argxai.models.base import Floats
from argxai.models.onnx import open_session
from argxai.models.state_codes import compute_state_numbers
from argxai.schema.errors import PackError, suggest_name
from argxai.schema.spec import Finding

_DTYPE_NAMES = {
    "float": "float32",
    "double": "float64",
    "int64": "int64",
    "int32": "int32",
    "bool": "bool",
    "string": "O",
}
_DTYPE_BY_ONNX_TYPE = {f"tensor({name})": np.dtype(dtype) for name, dtype in _DTYPE_NAMES.items()}


class OnnxClassifierFile:
    """An open ONNX classifier, with its inputs, class labels and probability output."""

    def __init__(self, source: Path | bytes, output_name: str | None = None) -> None:
        """Open the model and select its probability output.

        Args:
            source: The path of an ONNX file, or its content.
            output_name: The output to read. By default, the first floating-point output, preferring a name that
                contains "prob". Several outputs of one column each are read as one class or label each.

        Raises:
            PackError: If the model cannot be opened, has an unsupported input type, or lacks the output.
        """
        try:
            self._session = open_session(source)
            self.classes = read_onnx_classes(source)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise PackError(f"The ONNX model cannot be opened: {error}", field="model.file") from None
        self.inputs: list[Any] = self._session.get_inputs()
        if invalid_inputs := [
            tensor_info for tensor_info in self.inputs if tensor_info.type not in _DTYPE_BY_ONNX_TYPE
        ]:
            raise PackError(
                f"The ONNX input '{invalid_inputs[0].name}' is a {invalid_inputs[0].type}, which is not supported."
            )
        # scikit-learn's exports give the label first, and then the probabilities as a tensor or as maps.
        float_outputs = [
            tensor_info.name
            for tensor_info in self._session.get_outputs()
            if re.search("float|double", tensor_info.type)
        ]
        if not float_outputs or (output_name is not None and output_name not in float_outputs):
            hint = (
                suggest_name(output_name, float_outputs)
                if float_outputs
                else "Export the model with a probability output."
            )
            raise PackError(
                f"The ONNX model has no output of probabilities that matches output={output_name!r:.80}.",
                field="model.output",
                cure=hint,
            )
        self._output_names = [output_name] if output_name else self._select_outputs(float_outputs)
        output_type = next(info.type for info in self._session.get_outputs() if info.name == self._output_names[0])
        self._label_classes = None
        if output_type.startswith("seq(tensor"):
            self._label_classes, self.classes = read_sequence_classes(source, self._output_names[0]), []

    def run_inference(self, feeds: dict[str, NDArray[Any]]) -> Floats:
        """Return the probabilities, with one column for each class or label.

        Args:
            feeds: The input arrays by ONNX input name.

        Raises:
            PackError: If inference fails, or a label of a multi-output model is not a yes/no label.
        """
        try:
            outputs = self._session.run(self._output_names, feeds)
        except Exception as error:
            raise PackError(f"The ONNX model failed: {error}", field="model") from None
        if len(outputs) > 1:
            return np.column_stack(outputs).astype(np.float64)
        model_output = outputs[0]
        if self._label_classes is not None:
            return _stack_label_outputs(model_output, self._label_classes)
        if isinstance(model_output, list):  # a map from class to probability for each row
            model_output = [[probabilities[label] for label in self.classes] for probabilities in model_output]
        return np.asarray(model_output, dtype=np.float64)

    def _select_outputs(self, float_outputs: list[str]) -> list[str]:
        """Return the name of the probability output or, for a model with one output per class, all of their names."""
        column_outputs = [
            info.name
            for info in self._session.get_outputs()
            if info.name in float_outputs
            and info.type.startswith("tensor")
            and info.shape[1:] in ([], [1])
            and info.shape
        ]
        if len(column_outputs) == len(self.classes) > 1:  # skl2onnx's zipmap="columns"
            return column_outputs
        candidates = (
            [name for name in float_outputs if "prob" in name.casefold()]
            or [name for name in float_outputs if "logit" not in name.casefold()]
            or float_outputs
        )
        return candidates if set(candidates) <= set(column_outputs) else candidates[:1]

    def match_input_columns(self, names: Sequence[str]) -> list[str] | None:
        """Return the column name for each ONNX input, or None for a model that takes one matrix.

        Args:
            names: The available column names.

        Raises:
            PackError: If an input matches none of `names`.
        """
        # Exporters replace each character that is invalid in an identifier with an underscore.
        name_index = NormalizedNameIndex(
            [(name, name) for name in names] + [(re.sub(r"\W", "_", name), name) for name in names]
        )
        matched_names = [name_index.get(input_info.name) for input_info in self.inputs]
        if len(self.inputs) == 1 and (matched_names[0] is None or self.inputs[0].shape[1:] not in ([], [1])):
            return None
        if unmatched_inputs := [
            input_info.name for input_info, name in zip(self.inputs, matched_names, strict=True) if name is None
        ]:
            hint = suggest_name(unmatched_inputs[0], names)
            raise PackError(f"The ONNX input '{unmatched_inputs[0]}' matches no finding.", field="model", cure=hint)
        return [name for name in matched_names if name]


def _stack_label_outputs(outputs: Sequence[NDArray[Any]], stored_classes: Sequence[Sequence[Any]]) -> Floats:
    """Return each label's probability as one column, from a sequence with one tensor per label."""
    matrices = [output.reshape(len(output), -1) for output in outputs]
    label_classes = [
        # Without stored classes, the last column is the positive class, even if it is the only one.
        classes if len(classes) == matrix.shape[1] else list(range(1, matrix.shape[1] + 1))
        for matrix, classes in zip(matrices, stored_classes or [()] * len(matrices), strict=True)
    ]
    return to_probability_array(matrices, label_classes)


class OnnxClassifier:
    """A function from complete encoded rows to the probabilities of an ONNX model."""

    def __init__(self, onnx_file: OnnxClassifierFile, columns: Sequence[Finding], one_hot: bool = False) -> None:
        """Match the model's inputs to `columns`.

        Args:
            onnx_file: The open model.
            columns: The findings that the model reads, in column order.
            one_hot: Whether a matrix input has one column per state, rather than the number from
                `compute_state_numbers`.

        Raises:
            PackError: If the model's inputs do not match `columns`.
        """
        self._onnx_file = onnx_file
        self._findings = tuple(columns)
        columns = [  # a dummy group is one numeric input per dummy column
            input_column
            for column in columns
            for input_column in [Finding(id=name, states=()) for name in column.dummies] or [column]
        ]
        self._columns = tuple(columns)
        self._state_numbers = [compute_state_numbers(column) for column in columns]
        self._one_hot = one_hot
        finding_ids = [column.id for column in columns]
        input_columns = onnx_file.match_input_columns(finding_ids)
        self._input_column_indices = (
            None if input_columns is None else [finding_ids.index(name) for name in input_columns]
        )
        if input_columns is None:
            expected_width = onnx_file.inputs[0].shape[-1]
            width = sum(max(len(column.states), 1) for column in columns) if one_hot else len(columns)
            if isinstance(expected_width, int) and expected_width != width:
                hint = (
                    "List exactly the model's input findings in input order, and set one_hot if they are "
                    "one-hot encoded."
                )
                raise PackError(
                    f"The ONNX model takes {expected_width} columns, got {width}.", field="model", cure=hint
                )

    def __call__(self, rows: Floats) -> Floats:
        """Return the model's output for `rows`, in the order of its classes.

        Args:
            rows: Codes, with NaN only for `missing: model`, shape (row_count, column_count).
        """
        if self._onnx_file.inputs[0].shape[:1] == [1] and len(rows) > 1:  # exported without a batch axis
            return np.concatenate([self(row[None]) for row in rows])
        return self._onnx_file.run_inference(self.build_feeds(rows))

    def build_feeds(self, rows: Floats) -> dict[str, NDArray[Any]]:
        """Return the input arrays by ONNX input name.

        Args:
            rows: Codes, with NaN only for `missing: model`, shape (row_count, column_count).
        """
        feeds = {}
        if any(finding.dummies for finding in self._findings):
            rows = np.column_stack(
                [
                    encode_dummies(finding, codes) if finding.dummies else codes
                    for finding, codes in zip(self._findings, rows.T, strict=True)
                ]
            )
        for input_index, input_info in enumerate(self._onnx_file.inputs):
            dtype = _DTYPE_BY_ONNX_TYPE[input_info.type]
            if self._input_column_indices is None:
                values = np.column_stack(
                    [
                        self._encode_column(rows, column_index, dtype, self._one_hot)
                        for column_index in range(rows.shape[1])
                    ]
                )
            else:
                values = self._encode_column(rows, self._input_column_indices[input_index], dtype).reshape(
                    [-1, 1][: len(input_info.shape)]
                )
            feeds[input_info.name] = values
        return feeds

    def _encode_column(
        self, rows: Floats, column_index: int, dtype: np.dtype[Any], one_hot: bool = False
    ) -> NDArray[Any]:
        states, codes = self._columns[column_index].states, rows[:, column_index]
        missing_mask = np.isnan(codes)
        missing_value = next(iter(self._columns[column_index].missing_codes), np.nan)
        if missing_mask.any():
            if dtype.kind != "f" and not self._columns[column_index].missing_codes:
                raise PackError(f"The ONNX input for '{self._columns[column_index].id}' cannot be NaN.", field="model")
            values = self._encode_column(np.nan_to_num(rows), column_index, dtype, one_hot)
            values[missing_mask] = 0 if one_hot and states else missing_value
            return values
        if not states:
            return (codes.round() if dtype.kind == "i" else codes).astype(dtype)
        lookup_table = (
            np.eye(len(states))
            if one_hot
            else np.array(states)
            if dtype.kind == "O"
            else self._state_numbers[column_index]
        )
        return np.asarray(lookup_table.astype(dtype)[codes.astype(np.intp)])
