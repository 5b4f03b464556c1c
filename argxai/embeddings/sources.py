"""Obtain a pack's activations, either saved during training or computed on new data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from rich.console import Console
from rich.progress import track

from argxai.embeddings.arrays import MIN_ROWS, Activations, from_arrays, parse_true_labels, read_arrays
from argxai.embeddings.tables import find_column, join_frame, join_table
from argxai.families.tabular.frames import format_state_name
from argxai.families.tabular.onnx_packs import ACTIVATIONS_FILE_NAME
from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS, UNKNOWN_TOKENS
from argxai.io.names import normalize_name
from argxai.models.embedding_adapter import EmbeddingDataSource, EmbeddingSample
from argxai.pack import Pack
from argxai.protocols import resolve_lazy
from argxai.schema.errors import CaseError, LimitError, OptionError


def extract_activations(pack: Pack, source: EmbeddingDataSource | None = None) -> Activations:
    """Return the activations of a pack's network.

    Args:
        pack: A pack with an ONNX network.
        source: The data on which to run it. If None, read the activations that were saved during training.

    Raises:
        OptionError: If the pack has no supported network, or `source` is None and it has no saved activations.
        CaseError: If `source` has fewer than `MIN_ROWS` usable cases.
    """
    pack_id, adapter_type = pack.spec.id, pack.family.embedding_adapter
    if pack.directory is None or adapter_type is None:
        hint = "Save the network's activations as an .npz file, and pass that file as the source."
        raise OptionError(f"Pack '{pack_id}' has no network file whose layers can be read.", field="source", cure=hint)
    if source is None:
        if not (pack.directory / ACTIVATIONS_FILE_NAME).is_file():
            hint = "Pass the DATA argument after the pack, or train it with --keep-rows."
            raise OptionError(f"Pack '{pack_id}' has no saved activations.", field="data", cure=hint)
        return from_arrays(read_arrays(pack.directory / ACTIVATIONS_FILE_NAME), pack)

    adapter = resolve_lazy(adapter_type)(pack, pack.directory)
    samples: list[EmbeddingSample] = []
    probabilities, features, layers = [], [], []
    for sample in track(
        adapter.iter_samples(source), "Running the network", console=Console(stderr=True), transient=True
    ):
        try:
            processed_case = adapter.process_case(sample.case)
            layer_outputs = [adapter.layer_reader.read_layers(inputs) for inputs in processed_case.network_inputs]
        except (CaseError, LimitError) as error:
            adapter.skip_reasons.append(f"{sample.id}: {error.message}")
            continue
        probabilities.append(processed_case.probabilities)
        layers.append(
            {
                layer_name: np.vstack([batch_outputs[layer_name] for batch_outputs in layer_outputs]).mean(axis=0)
                for layer_name in layer_outputs[0]
            }
        )
        features.append(processed_case.features)
        samples.append(sample)
    notes = (
        [f"{len(adapter.skip_reasons):,} cases were skipped. First error: {adapter.skip_reasons[0]}"]
        if adapter.skip_reasons
        else []
    )
    if len(samples) < MIN_ROWS:
        raise CaseError(
            " ".join([f"{source.path} has {len(samples)} usable cases; at least {MIN_ROWS} are needed.", *notes])
        )

    hypotheses, table = pack.spec.hypothesis_ids, pd.DataFrame(features, dtype=float)
    arrays: dict[str, Any] = {
        layer_name: [case_layers[layer_name] for case_layers in layers] for layer_name in layers[0]
    }
    arrays["row_numbers" if adapter.uses_row_numbers else "ids"] = [sample.id for sample in samples]
    arrays["patients"] = [sample.patient for sample in samples]
    arrays |= {"hypotheses": hypotheses, "probabilities": probabilities}
    arrays |= {"features": table.to_numpy(), "feature_names": table.columns.to_numpy(str)}
    if any(sample.labels for sample in samples):
        arrays["truth"] = np.array(
            [
                [hypothesis_id in sample.labels if sample.labels else -1 for hypothesis_id in hypotheses]
                for sample in samples
            ]
        )
    activations = from_arrays(arrays, pack)
    activations.recordings = [sample.case.recordings for sample in samples if sample.case.recordings]
    activations.notes += notes
    return activations


def join_features(activations: Activations, source: EmbeddingDataSource, ignored_columns: Sequence[str] = ()) -> None:
    """Add a feature table to the activations, named after its file.

    Args:
        activations: Modified in place.
        source: The table file and its id column.
        ignored_columns: The columns to exclude.
    """
    path = source.path
    table_name = path.name if path.stem in activations.tables else path.stem
    feature_table, notes = join_table(
        path, activations.ids, _resolve_id_column(activations, source), ignored_columns, source.options
    )
    activations.tables[table_name] = feature_table
    activations.notes += notes


def join_true_labels(activations: Activations, source: EmbeddingDataSource) -> None:
    """Set the true labels of the activations from a table.

    Args:
        activations: Modified in place.
        source: The table. Labels come from its `target` column, or else from one yes/no column per hypothesis.

    Raises:
        OptionError: If the activations have no probabilities.
        CaseError: If a label is invalid.
    """
    frame, notes = join_frame(source.path, activations.ids, _resolve_id_column(activations, source), source.options)
    if not activations.hypotheses:
        raise OptionError("labels requires activations with probabilities, but these have none.", field="labels")
    activations.notes += notes
    if source.target:
        label_column = frame[find_column(frame, source.target, source.path)].map(format_state_name, na_action="ignore")
        activations.true_labels = parse_true_labels(
            label_column.astype(object).fillna("").to_numpy(str), activations.hypotheses
        )
        return
    columns = [
        frame[find_column(frame, hypothesis_id, source.path)].map(format_state_name, na_action="ignore")
        for hypothesis_id in activations.hypotheses
    ]
    codes_by_token = dict.fromkeys(TRUE_TOKENS, 1) | dict.fromkeys(FALSE_TOKENS, 0) | dict.fromkeys(UNKNOWN_TOKENS, -1)
    cells = [[normalize_name(cell) if isinstance(cell, str) else "" for cell in column] for column in columns]
    if invalid_tokens := sorted({cell for column in cells for cell in column} - codes_by_token.keys()):
        raise CaseError(
            f"Label columns of {source.path.name} must contain yes or no, got '{invalid_tokens[0]}'.", field="labels"
        )
    activations.true_labels = np.array([[codes_by_token[cell] for cell in column] for column in cells], dtype=np.int8).T


def _resolve_id_column(activations: Activations, source: EmbeddingDataSource) -> str:
    """Return the column to join on.

    Raises:
        OptionError: If the rows have only row numbers and the column is not `row`. Patient ids often start at 1 too, so
            such a join would silently pair the wrong rows.
    """
    if activations.uses_row_numbers and normalize_name(source.id_column or "") != "row":
        hint = (
            "Train with --id COLUMN, add `ids` to the arrays, or number the table's rows in a "
            "column 'row' and pass --id row."
        )
        raise OptionError(f"The rows have no ids by which to join {source.path.name}.", field="id", cure=hint)
    return source.id_column or "id"
