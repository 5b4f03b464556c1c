"""Build an embeddings file from activations. All slow computation happens here, once."""

from itertools import combinations
from pathlib import Path
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from argxai.embeddings.arrays import Activations
from argxai.embeddings.projection import DEFAULT_NEIGHBOUR_COUNT, check_projectable, compute_linear_cka, project_layer
from argxai.embeddings.store import EmbeddingsHeader, StoredRecording, check_destination, write_embeddings_file
from argxai.families.tabular.explainers.no_safe_prediction import (
    DEFAULT_MAX_ERROR,
    compute_safe_mask,
    compute_safe_thresholds,
)
from argxai.io.findings import TRUE_TOKENS
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.models.base import Floats
from argxai.schema.embeddings import ProjectionMethod, View
from argxai.schema.errors import OptionError, suggest_name
from argxai.schema.explanation import PackVersion


def build(
    activations: Activations,
    out: Path,
    *,
    method: ProjectionMethod = "umap",
    neighbours: int = DEFAULT_NEIGHBOUR_COUNT,
    seed: int = 0,
    positive: str | None = None,
    max_error: float | None = None,
    overwrite: bool = False,
) -> None:
    """Project every layer and write the embeddings file. The same input and seed give the same bytes.

    Args:
        activations: The result of `from_arrays`.
        out: The file to write.
        method: `umap` or `pca`.
        neighbours: UMAP's `n_neighbors`.
        seed: Seeds the projections.
        positive: The positive hypothesis. Defaults to one named like "yes", or else the second.
        max_error: The maximum error rate of a safe prediction. Defaults to the pack's value, or else 0.1.
        overwrite: Whether to replace an existing embeddings file.

    Raises:
        OptionError: If `method`, `positive` or `max_error` is invalid, or `out` cannot be written.
        CaseError: If a layer has too few distinct rows or units.
        MissingExtra: If `method` is `umap` and umap-learn is not installed.
    """
    layers, pack = activations.layers, activations.pack
    check_destination(out, overwrite)
    if method not in get_args(ProjectionMethod):
        raise OptionError(
            f"There is no method '{method}'.", field="method", cure=suggest_name(method, get_args(ProjectionMethod))
        )
    if max_error is None:
        explainers = (pack.spec.explainers if pack else None) or {}
        max_error = explainers.get("no_safe_prediction", {}).get("max_error", DEFAULT_MAX_ERROR)
    if not 0 < max_error < 1:
        raise OptionError(f"max_error must be in (0, 1), got {max_error}.", field="max_error", cure="Write 10% as 0.1.")
    positive = _resolve_positive_hypothesis(activations.hypotheses, positive)
    for layer in layers:
        check_projectable(layer, method, neighbours)

    similarities: dict[str, dict[str, float]] = {layer.id: {} for layer in layers}
    for first_layer, second_layer in combinations(layers, 2):
        similarities[first_layer.id][second_layer.id] = similarities[second_layer.id][first_layer.id] = (
            compute_linear_cka(first_layer.values, second_layer.values)
        )
    views, arrays = [], dict[str, Any]()
    title = "Projecting (UMAP compiles first)" if method == "umap" else "Projecting"
    for index, layer in enumerate(track(layers, title, console=Console(stderr=True), transient=True)):
        arrays[f"points/{index}"], trustworthiness, neighbour_recall = project_layer(
            layer.values, method, neighbours, seed
        )
        arrays[f"probabilities/{index}"] = _get_epoch_probabilities(activations, layer.epoch)
        metrics = {
            "trustworthiness": trustworthiness,
            "neighbours_kept": neighbour_recall,
            "likeness": similarities[layer.id],
        }
        views.append(
            View.model_validate(
                {"id": layer.id, "layer": layer.name, "epoch": layer.epoch, "units": layer.values.shape[1], **metrics}
            )
        )
    arrays |= {
        "truth": activations.true_labels,
        "patients": activations.patients,
        "unsafe": _compute_unsafe_mask(activations, max_error),
    }
    arrays |= {f"table/{index}": table.codes for index, table in enumerate(activations.tables.values())}
    for row_index, recordings in enumerate(activations.recordings):
        arrays |= {f"recording/{row_index}/{index}": recording.samples for index, recording in enumerate(recordings)}

    verbalizer = pack.verbalizer if pack else None
    header = EmbeddingsHeader(
        method=method,
        neighbours=neighbours,
        seed=seed,
        pack=PackVersion(id=pack.spec.id, version=pack.version) if pack else None,
        phrases={lang: verbalizer.load_phrases(lang) for lang in verbalizer.repository.languages} if verbalizer else {},
        hypotheses=activations.hypotheses,
        multilabel=activations.multilabel,
        positive=positive,
        max_error=None if arrays["unsafe"] is None else max_error,
        trained_on_rows=activations.held_out is not None,
        views=views,
        tables={name: table.columns for name, table in activations.tables.items()},
        ids=activations.ids,
        recordings=[
            [
                StoredRecording(
                    name=recording.name, rate=recording.rate, channels=recording.channels, site=recording.site
                )
                for recording in row_recordings
            ]
            for row_recordings in activations.recordings
        ],
    )
    write_embeddings_file(out, header, {name: values for name, values in arrays.items() if values is not None})


def _resolve_positive_hypothesis(hypotheses: list[str], requested_name: str | None) -> str | None:
    """Return the requested hypothesis; by default one named like "yes", or else the second, as in scikit-learn.

    Raises:
        OptionError: If `requested_name` is not a hypothesis.
    """
    if requested_name is None:
        return next(
            (
                name
                for name in (
                    *(candidate for candidate in hypotheses if normalize_name(candidate) in TRUE_TOKENS),
                    *hypotheses[1:2],
                )
            ),
            None,
        )
    if (hypothesis_id := NormalizedNameIndex((name, name) for name in hypotheses).get(requested_name)) is None:
        raise OptionError(
            f"There is no hypothesis '{requested_name}'.",
            field="positive",
            cure=suggest_name(requested_name, hypotheses),
        )
    return hypothesis_id


def _get_epoch_probabilities(activations: Activations, epoch: int | None) -> Floats | None:
    return activations.probabilities.get(epoch, activations.probabilities.get(None))


def _compute_unsafe_mask(activations: Activations, max_error: float) -> NDArray[np.bool_] | None:
    """Return the (row_count,) mask of unsafe final predictions, with thresholds from held-out data if available."""
    final_probabilities = _get_epoch_probabilities(activations, activations.layers[-1].epoch)
    if final_probabilities is None or activations.true_labels is None or activations.multilabel:
        return None
    labelled_mask = activations.true_labels.max(axis=1) == 1
    calibration_probabilities = final_probabilities if activations.held_out is None else activations.held_out
    return ~compute_safe_mask(
        final_probabilities,
        compute_safe_thresholds(
            calibration_probabilities[labelled_mask], activations.true_labels[labelled_mask].argmax(axis=1), max_error
        ),
    )
