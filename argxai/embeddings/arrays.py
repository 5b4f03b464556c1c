"""Validate activations given as named arrays by a user, a training run or an adapter. See docs/embeddings.md."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.embeddings.tables import FeatureTable, build_feature_table
from argxai.io.findings import UNKNOWN_TOKENS
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.models.base import Floats
from argxai.pack import Pack
from argxai.schema.base import FORMAT_VERSION
from argxai.schema.case import Recording
from argxai.schema.errors import CaseError, LimitError, suggest_name

MIN_ROWS, MAX_ROWS, MAX_VIEWS = 20, 200_000, 48
NUMPY_LOAD_ERRORS = (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error)

_METADATA_KEYS = {
    "format",
    "ids",
    "row_numbers",
    "truth",
    "hypotheses",
    "held_out",
    "patients",
    "features",
    "feature_names",
}
_MAX_ABSOLUTE_VALUE = 1e15  # its square still fits in float32
_PROBABILITY_TOLERANCE = 1e-3


class LayerActivations(NamedTuple):
    """The activations of one layer at one epoch, of shape (row_count, unit_count)."""

    id: str
    name: str
    epoch: int | None
    values: NDArray[np.float32]


@dataclass
class Activations:
    """The validated input of `build`: layers with their predictions, labels and features, all in one row order."""

    ids: list[str]
    uses_row_numbers: bool  # True if the ids are row numbers
    layers: list[LayerActivations]  # by epoch, and within one in the network's order
    hypotheses: list[str]
    multilabel: bool
    probabilities: dict[int | None, Floats]  # by epoch; the key None is the final network, for any epoch
    true_labels: NDArray[np.int8] | None  # (row_count, hypothesis_count): 1, 0, or -1 for unknown
    held_out: Floats | None  # out-of-fold probabilities, (row_count, hypothesis_count)
    patients: NDArray[np.int64] | None
    tables: dict[str, FeatureTable]
    pack: Pack | None = None
    recordings: Sequence[tuple[Recording, ...]] = ()  # by row, for a signal pack
    notes: list[str] = field(default_factory=list)


def read_arrays(path: Path) -> dict[str, Any]:
    """Return the arrays of a file, keyed by name.

    Args:
        path: An .npz file, or an .npy file that becomes the single layer `layer 1`.

    Raises:
        CaseError: If the file is unreadable, corrupt or contains pickled objects.
    """
    try:
        with path.open("rb") as stream:
            contents = np.load(stream)
            return {"layer 1": contents} if isinstance(contents, np.ndarray) else dict(contents)
    except NUMPY_LOAD_ERRORS as error:
        if isinstance(error, OSError) and error.strerror:
            raise CaseError(f"Cannot read {path}: {error.strerror}.") from None
        hint = "Save the arrays with numpy.savez, and strings as array.astype(str). Pickled objects are not loaded."
        raise CaseError(f"{path} is not a valid .npz or .npy file of numeric and string arrays.", cure=hint) from None


def from_arrays(given: Mapping[str, Any], pack: Pack | None = None) -> Activations:
    """Return validated activations from named arrays.

    Args:
        given: Layers of shape (row_count, unit_count) and optional metadata, named as in docs/embeddings.md.
        pack: The pack that produced the arrays. If set, `features` contains the codes of its findings.

    Raises:
        CaseError: If the format is unsupported, or an array is invalid or inconsistent with the others.
        LimitError: If there are more than `MAX_ROWS` rows or `MAX_VIEWS` layers.
    """
    arrays = {name: _to_array(name, values) for name, values in given.items()}
    if not np.array_equal(arrays.pop("format", FORMAT_VERSION), FORMAT_VERSION):
        raise CaseError(f"The activations are not of format {FORMAT_VERSION}.", field="format", cure="Upgrade argxai.")
    probability_keys = [name for name in arrays if name.partition("@")[0] == "probabilities"]
    layers = [
        _parse_layer(name, arrays[name])
        for name in arrays
        if name not in _METADATA_KEYS and name not in probability_keys
    ]
    row_count = _validate_row_count(layers, arrays)
    layers.sort(key=lambda layer: np.inf if layer.epoch is None else layer.epoch)

    probabilities_by_key = {
        name: _parse_probabilities(name, arrays[name]) for name in (*probability_keys, "held_out") if name in arrays
    }
    hypotheses = _resolve_hypotheses(arrays, probabilities_by_key)
    sum_errors = [np.abs(probabilities.sum(axis=1) - 1).max() for probabilities in probabilities_by_key.values()]
    multilabel = pack.spec.mode == "multilabel" if pack else max(sum_errors, default=0) > _PROBABILITY_TOLERANCE
    activations = Activations(
        ids=_parse_ids(arrays.get("ids", arrays.get("row_numbers", np.arange(1, row_count + 1)))),
        uses_row_numbers="ids" not in arrays,
        layers=layers,
        hypotheses=hypotheses,
        multilabel=bool(multilabel),
        probabilities={_parse_epoch(name): probabilities_by_key[name] for name in probability_keys},
        true_labels=parse_true_labels(arrays["truth"], hypotheses) if "truth" in arrays and hypotheses else None,
        held_out=probabilities_by_key.get("held_out"),
        patients=np.unique(_to_strings(arrays["patients"]), return_inverse=True)[1] if "patients" in arrays else None,
        tables={},
        pack=pack,
    )
    if probability_keys and None not in activations.probabilities:
        for layer in layers:
            if layer.epoch not in activations.probabilities:
                raise CaseError(f"There are no probabilities for the epoch of '{layer.id}'.", field=layer.id)
    if "features" in arrays:
        feature_names = _to_strings(arrays["feature_names"]) if "feature_names" in arrays else None
        activations.tables["features"] = build_feature_table(
            given["features"], feature_names, pack.spec if pack else None
        )
    return activations


def _to_array(name: str, values: Any) -> NDArray[Any]:
    try:
        return np.asarray(values)
    except ValueError:
        raise CaseError(f"The rows of '{name}' are of unequal length.", field=name) from None


def _validate_row_count(layers: Sequence[LayerActivations], arrays: Mapping[str, NDArray[Any]]) -> int:
    if not layers:
        raise CaseError(
            "The arrays must include at least 1 layer, got 0.",
            cure="Add an array of shape (rows, units), under any name.",
        )
    row_count = len(layers[0].values)
    for name, values in arrays.items():
        if name not in ("hypotheses", "feature_names") and values.shape[:1] != (row_count,):
            message = f"'{name}' has {len(np.atleast_1d(values)):,} rows, but '{layers[0].id}' has {row_count:,}."
            raise CaseError(message, field=name, cure="Every array must have the same rows, in the same order.")
    if row_count < MIN_ROWS:
        raise CaseError(f"The activations must have at least {MIN_ROWS} rows, got {row_count}.")
    if row_count > MAX_ROWS or len(layers) > MAX_VIEWS:
        message = f"There are {row_count:,} rows in {len(layers)} views; the limits are {MAX_ROWS:,} and {MAX_VIEWS}."
        raise LimitError(message, cure="Subsample the rows, or reduce the number of layers or epochs.")
    return row_count


def _parse_epoch(name: str) -> int | None:
    _, separator, epoch_text = name.partition("@")
    if separator and not epoch_text.isdecimal():
        raise CaseError(
            f"'{name}' has no epoch after its @.", field=name, cure="Use the format LAYER@EPOCH, such as 'hidden@10'."
        )
    return int(epoch_text) if separator else None


def _validate_numeric(name: str, values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind not in "biuf":
        raise CaseError(f"'{name}' must be numeric, got dtype {values.dtype}.", field=name)
    if len(invalid_rows := np.nonzero(~(np.abs(np.atleast_1d(values), dtype=np.float64) <= _MAX_ABSOLUTE_VALUE))[0]):
        message = (
            f"'{name}' contains NaN or a magnitude above {_MAX_ABSOLUTE_VALUE:g}, first in row {invalid_rows[0] + 1}."
        )
        raise CaseError(
            message, field=name, cure="Check whether the training diverged, or remove these rows from every array."
        )
    return values


def _parse_layer(name: str, values: NDArray[Any]) -> LayerActivations:
    if values.ndim != 2 or not values.shape[1]:
        hint = (
            "A layer is rows by units: pool or flatten other axes. "
            f"{suggest_name(name, [*sorted(_METADATA_KEYS), 'probabilities'])}"
        )
        raise CaseError(f"Layer '{name}' must have shape (rows, units), got {values.shape}.", field=name, cure=hint)
    float32_values = _validate_numeric(name, values).astype(np.float32)
    if len(float32_values) > 1 and (float32_values == float32_values[0]).all():
        hint = "If the layer's units are dead, lower the learning rate. Otherwise omit the layer."
        raise CaseError(f"The activations of '{name}' are constant: the same in every row.", field=name, cure=hint)
    return LayerActivations(name, name.partition("@")[0], _parse_epoch(name), float32_values)


def _parse_probabilities(name: str, values: NDArray[Any]) -> Floats:
    """Return (row_count, hypothesis_count) probabilities. A single column belongs to the second of two hypotheses.

    Raises:
        CaseError: If `values` is empty or outside [0, 1].
    """
    columns = _validate_numeric(name, values).astype(np.float64).reshape(len(values), -1)
    if not columns.size or np.abs(columns - 0.5).max() > 0.5 + _PROBABILITY_TOLERANCE:
        raise CaseError(
            f"'{name}' must be non-empty, with all values in [0, 1], got values from "
            f"{columns.min(initial=np.inf):g} to {columns.max(initial=-np.inf):g}.",
            field=name,
            cure="Give probabilities, not logits.",
        )
    return (np.hstack([1 - columns, columns]) if columns.shape[1] == 1 else columns).clip(0, 1)


def _to_strings(values: NDArray[Any]) -> list[str]:
    """Return the flattened values as strings, with 1.0 formatted as "1"."""
    return [
        f"{value:.15g}"
        if isinstance(value, float)
        else value.decode()
        if isinstance(value, bytes)
        else str(value).strip()
        for value in values.ravel().tolist()
    ]


def _parse_ids(values: NDArray[Any]) -> list[str]:
    ids = _to_strings(values)
    if len(ids) != len(values) or not all(ids):
        raise CaseError(
            f"'ids' must contain one non-empty id per row, got {sum(map(bool, ids))} for {len(values)} rows.",
            field="ids",
        )
    if duplicate_ids := [row_id for row_id, count in Counter(ids).items() if count > 1]:
        raise CaseError(f"Several rows have the id '{duplicate_ids[0]}'.", field="ids", cure="Make the ids unique.")
    return ids


def _resolve_hypotheses(arrays: Mapping[str, NDArray[Any]], probabilities_by_key: Mapping[str, Floats]) -> list[str]:
    column_counts = {name: values.shape[1] for name, values in probabilities_by_key.items()}
    provided_names = _to_strings(arrays["hypotheses"]) if "hypotheses" in arrays else []
    hypotheses = provided_names or [str(index) for index in range(max(column_counts.values(), default=0))]
    if len(set(hypotheses)) < len(hypotheses):
        raise CaseError(
            f"'hypotheses' must be unique, got {len(set(hypotheses))} distinct names among {len(hypotheses)}.",
            field="hypotheses",
        )
    for name, column_count in column_counts.items():
        if column_count != len(hypotheses):
            raise CaseError(
                f"'{name}' must have {len(hypotheses)} columns, one per hypothesis, got {column_count}.", field=name
            )
    return hypotheses if probabilities_by_key else []


def parse_true_labels(values: NDArray[Any], hypotheses: Sequence[str]) -> NDArray[np.int8]:
    """Return the true labels, of shape (row_count, hypothesis_count), with 1, 0, or -1 for unknown.

    Args:
        values: One hypothesis name or index per row, or one 0/1 column per hypothesis. -1, NaN and blanks are unknown.
        hypotheses: The hypothesis ids, in column order.

    Raises:
        CaseError: If the shape is invalid, or a label is not a hypothesis.
    """
    if values.size != len(values):
        if values.shape[1:] != (len(hypotheses),) or not np.isin(values, (-1, 0, 1)).all():
            raise CaseError(
                f"'truth' must have one label per row or one 0/1 column per hypothesis, got shape {values.shape}.",
                field="truth",
            )
        return values.astype(np.int8)
    texts = _to_strings(values.astype(int) if values.dtype == bool else values)
    hypothesis_index = NormalizedNameIndex((name, index) for index, name in enumerate(hypotheses))
    known_labels = {
        text
        for text in texts
        if hypothesis_index.get(text) is not None or normalize_name(text) not in UNKNOWN_TOKENS | {"-1"}
    }
    if values.dtype.kind in "biuf" and any(hypothesis_index.get(text) is None for text in known_labels):
        hypothesis_index = NormalizedNameIndex((str(index), index) for index in range(len(hypotheses)))
    if invalid_labels := sorted(text for text in known_labels if hypothesis_index.get(text) is None):
        hint = (
            "List the names in 'hypotheses', in the order of the probabilities. Current names: "
            f"{', '.join(hypotheses)}."
        )
        raise CaseError(f"'{invalid_labels[0]}' in 'truth' is not a hypothesis.", field="truth", cure=hint)
    class_indices = np.array([hypothesis_index.get(text) if text in known_labels else -1 for text in texts])[:, None]
    return np.asarray(np.where(class_indices < 0, -1, class_indices == np.arange(len(hypotheses))).astype(np.int8))
