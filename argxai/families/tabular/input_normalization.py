"""Normalize the model and the background data that a user passes to `wrap`."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from argxai.families.tabular.dummy_groups import (
    DeclaredGroup,
    DummyGroup,
    build_dummy_groups,
    detect_renamed_groups,
)
from argxai.families.tabular.estimator_inspection import (
    find_text_columns,
    get_feature_names,
    is_booster,
)
from argxai.families.tabular.frames import (
    TableRowAdapter,
    to_dense,
)
from argxai.families.tabular.model_inputs import TabularModelInputs
from argxai.families.tabular.onnx_files import read_onnx_file
from argxai.families.tabular.table_files import read_frame, read_text_frame
from argxai.io.names import NormalizedNameIndex
from argxai.schema.errors import PackError, suggest_name


def normalize_model_inputs(
    model: Any,
    background: Any,
    columns: Sequence[str] | None,
    labels: Any,
    ignore: Sequence[str],
    one_hot: bool,
    groups: Mapping[str, DeclaredGroup] | Literal[False] | None = None,
    ungrouped: Collection[str] = (),
) -> TabularModelInputs:
    """Return the model, the background table and the labels in normalized form.

    Args:
        model: An estimator with `predict_proba`, a function, or an ONNX model as a path, bytes or ModelProto.
        background: A DataFrame, an array, a list of rows, or the path of a table.
        columns: The names of an array's columns, or the table columns that the model takes.
        labels: The true classes, the name of their column, or None.
        ignore: Columns that the model receives but does not read.
        one_hot: Whether an ONNX model takes one column per state.
        groups: Dummy columns by finding id, besides those that are detected. False turns the detection off.
        ungrouped: Columns that the detection leaves as findings of their own.

    Raises:
        PackError: If the model is unsupported, or the background, columns or labels are inconsistent.
    """
    onnx_bytes = _read_onnx_bytes(model)
    predict, estimator = _find_predict_function(model) if onnx_bytes is None else (None, None)
    expected_columns = get_feature_names(estimator)
    background = to_dense(background)
    background_path = Path(background) if isinstance(background, str | os.PathLike) else None
    frame = _to_frame(background, expected_columns if columns is None else columns)
    label_by_name = {str(column_label): column_label for column_label in frame.columns}
    frame = frame.set_axis(list(label_by_name), axis=1)
    if len(frame) < 2 or frame.empty:
        raise PackError(
            f"background must have at least two rows and one column, got shape {frame.shape}.", field="background"
        )

    if isinstance(labels, str):
        labels = _select_columns(frame, [labels], "labels")
        frame = frame.drop(columns=labels.columns)
    elif labels is not None:
        if np.ndim(labels) not in (1, 2) or len(labels) != len(frame):
            raise PackError(
                f"labels must have one entry per row, got {np.size(labels)} labels for {len(frame)} rows.",
                field="labels",
            )
        labels = pd.DataFrame(labels if isinstance(labels, pd.Series | pd.DataFrame) else np.asarray(labels))
    _select_columns(frame, ignore, "ignore")
    if columns is not None:
        frame = _select_columns(frame, [str(name) for name in columns], "columns")
    if onnx_bytes is not None:
        from argxai.families.tabular.onnx_classifier import OnnxClassifierFile

        frame = frame.drop(columns=list(ignore), errors="ignore")
        onnx_file = OnnxClassifierFile(onnx_bytes)
        expected_columns = onnx_file.match_input_columns(list(frame.columns))
    if expected_columns is not None:
        name_index = NormalizedNameIndex(
            (name, name) for name in frame.columns
        )  # LightGBM reports its spaces as underscores
        frame = _select_columns(frame, [name_index.get(name) or name for name in expected_columns], "background")
        label_by_name |= dict(zip(frame.columns, expected_columns, strict=True))

    if onnx_bytes is not None:
        input_types = [tensor.type for tensor in onnx_file.inputs] * (1 if expected_columns else frame.shape[1])
        text_columns = {name for name, kind in zip(frame, input_types, strict=False) if kind == "tensor(string)"}
    else:
        text_columns = find_text_columns(estimator, list(frame.columns))
    frame = _restore_text_columns(frame, text_columns, background_path)
    if is_booster(estimator) or hasattr(estimator, "get_booster") or hasattr(estimator, "booster_"):
        frame = frame.astype({name: "category" for name in frame if frame[name].dtype == "str" and name not in ignore})
    candidate_columns = set() if groups is False or one_hot else set(frame.columns) - {*ignore, *ungrouped}
    dummy_groups = build_dummy_groups(frame, groups or {}, candidate_columns)
    candidate_columns -= {column for group in dummy_groups.values() for column in group.finding.dummies}
    if any(str(label_by_name[name]) != name for name in candidate_columns):
        model_names = {name: str(label_by_name[name]) for name in candidate_columns}
        dummy_groups = detect_renamed_groups(frame, model_names) | dummy_groups
    if onnx_bytes is not None and expected_columns is None:
        dummy_groups = _select_adjacent_groups(frame, dummy_groups, groups or {})
    group_by_column = {column: name for name, group in dummy_groups.items() for column in group.finding.dummies}

    is_array_background = isinstance(background, np.ndarray) or (
        isinstance(background, list) and np.ndim(background) == 2
    )
    takes_array = expected_columns is None and (
        is_array_background
        or hasattr(estimator, "n_features_in_")
        or (is_booster(estimator) and not (frame.dtypes == "category").any())
    )
    return TabularModelInputs(
        frame,
        None if takes_array else [label_by_name[name] for name in frame.columns],
        list(dict.fromkeys(group_by_column.get(name, name) for name in frame.columns if name not in ignore)),
        labels,
        predict,
        estimator,
        onnx_bytes,
        one_hot,
        TableRowAdapter.from_frame(frame, list(label_by_name), ignore),
        dummy_groups,
    )


def _restore_text_columns(frame: pd.DataFrame, text_columns: Collection[str], path: Path | None) -> pd.DataFrame:
    """Return `frame` with the cells that the model reads as strings spelled as in the file, such as `True` or `01`."""
    parsed_columns = [name for name in frame if name in text_columns and is_numeric_dtype(frame[name])]
    if not parsed_columns:
        return frame
    if path is None:
        return frame.astype({name: "str" for name in parsed_columns if is_bool_dtype(frame[name])})
    cells = read_text_frame(path, None)
    return frame.assign(**{name: cells[name].mask(frame[name].isna()) for name in parsed_columns})


def _select_adjacent_groups(
    frame: pd.DataFrame, groups: dict[str, DummyGroup], declared_names: Collection[str]
) -> dict[str, DummyGroup]:
    """Return the groups whose columns are adjacent, as the matrix input of an ONNX model requires.

    Raises:
        PackError: If the columns of a declared group are not adjacent.
    """
    adjacent_groups = {}
    for name, group in groups.items():
        if np.ptp(frame.columns.get_indexer(list(group.finding.dummies))) < len(group.finding.dummies):
            adjacent_groups[name] = group
        elif name in declared_names:
            raise PackError(f"For an ONNX model, the columns of the group '{name}' must be adjacent.", field="groups")
    return adjacent_groups


def _find_predict_function(model: Any) -> tuple[Callable[[Any], Any], Any]:
    if hasattr(model, "predict_proba"):
        return model.predict_proba, model
    if is_booster(model):
        return model.predict, model
    if callable(model) and not hasattr(model, "fit"):
        return model, getattr(model, "__self__", None)
    hint = "Pass a fitted classifier with predict_proba, a function from rows to probabilities, or an ONNX file."
    raise PackError(f"The {type(model).__name__} has no predict_proba.", field="model", cure=hint)


def _to_frame(background: Any, names: Sequence[str] | None) -> pd.DataFrame:
    """Return a DataFrame, an array, a list of rows or a table's path as a DataFrame.

    Raises:
        PackError: If `background` is not tabular, `names` has the wrong length, or column names are duplicated.
    """
    if isinstance(background, str | os.PathLike):
        return read_frame(Path(background))
    try:
        has_named_columns = hasattr(background, "columns") and not isinstance(
            background, pd.DataFrame
        )  # polars, pyarrow
        frame = background.to_pandas() if has_named_columns else pd.DataFrame(background)
    except (TypeError, ValueError, AttributeError) as error:
        hint = "Give a DataFrame, an array or the path of a table."
        raise PackError(
            f"background cannot be converted to a DataFrame: {error}", field="background", cure=hint
        ) from None
    if names is not None and not frame.empty and isinstance(frame.columns, pd.RangeIndex):
        if len(names) != frame.shape[1]:
            raise PackError(f"columns has {len(names)} names for {frame.shape[1]} background columns.", field="columns")
        frame = frame.set_axis(list(names), axis=1)
    if frame.columns.has_duplicates:
        raise PackError(f"Two columns are named '{frame.columns[frame.columns.duplicated()][0]}'.", field="background")
    return frame.infer_objects()


def _read_onnx_bytes(model: Any) -> bytes | None:
    """Return the bytes of an ONNX model passed as a path, bytes or a ModelProto, and None for any other model.

    Raises:
        PackError: If `model` is the path of a pickle or of an unreadable file.
    """
    if isinstance(model, str | os.PathLike):
        if Path(model).suffix.lower() in (".pkl", ".pickle", ".joblib"):
            hint = "If you trust the file, unpickle it in your own code and pass the model object."
            raise PackError(
                f"argxai opens no pickles, as they can execute code, but model is a {Path(model).suffix} file.",
                field="model",
                cure=hint,
            )
        return read_onnx_file(Path(model))
    if hasattr(model, "SerializeToString"):
        return bytes(model.SerializeToString())
    return model if isinstance(model, bytes) else None


def _select_columns(frame: pd.DataFrame, names: Sequence[str], field: str) -> pd.DataFrame:
    if missing_columns := [name for name in names if name not in frame.columns]:
        raise PackError(
            f"There is no column '{missing_columns[0]}'.",
            field=field,
            cure=suggest_name(missing_columns[0], frame.columns),
        )
    return frame[list(names)]
