"""Project a layer to two dimensions, measure the projection's quality, and compare layers."""

import warnings
from importlib import import_module
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.embeddings.arrays import LayerActivations
from argxai.extras import guard_optional_imports
from argxai.schema.embeddings import ProjectionMethod
from argxai.schema.errors import CaseError

Float32Array = NDArray[np.float32]

DEFAULT_NEIGHBOUR_COUNT = 10
_MAX_MEASURED_ROWS = 2000  # trustworthiness is quadratic in time and memory
_DUPLICATE_SPACING, _MAX_SPIRAL_RADIUS = 0.005, 0.035  # in plot widths
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class LayerProjection(NamedTuple):
    """A layer's 2-D coordinates, with two measures of how well they preserve neighbourhoods."""

    points: Float32Array  # (row_count, 2), in [0, 1]
    trustworthiness: float
    neighbour_recall: float


def check_projectable(layer: LayerActivations, method: ProjectionMethod, neighbour_count: int) -> None:
    """Check that a layer can be projected, before any slow projection starts.

    Args:
        layer: The activations.
        method: `umap` or `pca`.
        neighbour_count: UMAP's `n_neighbors`.

    Raises:
        CaseError: If the layer has too few distinct rows or units.
        MissingExtra: If `method` is `umap` and umap-learn is not installed.
    """
    distinct_count = len(np.unique(layer.values, axis=0))
    if distinct_count < 3:
        raise CaseError(
            f"Layer '{layer.id}' must have at least 3 distinct rows, got {distinct_count}.",
            field=layer.id,
            cure="Omit the layer.",
        )
    if method == "umap":
        with guard_optional_imports("UMAP", alternative="Pass --method pca, or install it."), warnings.catch_warnings():
            warnings.simplefilter("ignore", ImportWarning)  # umap warns if TensorFlow is not installed
            import_module("umap")
        if layer.values.shape[1] < 3 or distinct_count <= neighbour_count:
            message = (
                f"UMAP requires at least 3 units and more than {neighbour_count} distinct rows, but layer '{layer.id}' "
                f"has {layer.values.shape[1]} and {distinct_count}."
            )
            raise CaseError(message, field=layer.id, cure="Pass --method pca.")


def project_layer(values: Float32Array, method: ProjectionMethod, neighbour_count: int, seed: int) -> LayerProjection:
    """Return the 2-D projection of a layer, with its quality measures.

    Duplicate rows are projected once, because they would otherwise be each other's only neighbours.

    Args:
        values: Activations of shape (row_count, unit_count).
        method: `umap` or `pca`.
        neighbour_count: UMAP's `n_neighbors`.
        seed: Seeds the projection and the sample on which it is measured.
    """
    with guard_optional_imports("Projecting embeddings"):
        from sklearn.decomposition import PCA
        from sklearn.manifold import trustworthiness
        from sklearn.neighbors import NearestNeighbors

    distinct_rows, inverse_indices = np.unique(values, axis=0, return_inverse=True)
    if method == "umap":
        points, distinct_rows = _run_umap(distinct_rows, neighbour_count, seed), _standardize_rows(distinct_rows)
    else:
        padded_rows = np.pad(distinct_rows.astype(np.float64), ((0, 0), (0, int(distinct_rows.shape[1] == 1))))
        points = PCA(2, random_state=seed).fit(padded_rows[inverse_indices]).transform(padded_rows)
    sample_indices = np.random.default_rng(seed).permutation(len(points))[:_MAX_MEASURED_ROWS]
    original_sample, projected_sample = distinct_rows[sample_indices], points[sample_indices]
    measured_neighbour_count = min(DEFAULT_NEIGHBOUR_COUNT, (len(sample_indices) - 1) // 2)
    original_neighbours, projected_neighbours = (
        NearestNeighbors(n_neighbors=measured_neighbour_count).fit(coordinates).kneighbors()[1]
        for coordinates in (original_sample, projected_sample)
    )
    return LayerProjection(
        _scale_to_unit_square(_offset_duplicates(_scale_to_unit_square(points)[inverse_indices], inverse_indices)),
        round(float(trustworthiness(original_sample, projected_sample, n_neighbors=measured_neighbour_count)), 4),
        round(float((original_neighbours[:, :, None] == projected_neighbours[:, None, :]).any(axis=2).mean()), 4),
    )


def compute_linear_cka(first_layer: Float32Array, second_layer: Float32Array) -> float:
    """Return the linear centred kernel alignment (Kornblith et al. 2019), which is 1 up to rotation and scale.

    Args:
        first_layer: Activations of shape (row_count, unit_count).
        second_layer: Activations of the same rows, with any number of units.
    """
    x, y = (activations - activations.mean(axis=0, dtype=np.float64) for activations in (first_layer, second_layer))
    if len(x) < max(x.shape[1], y.shape[1]):  # Gram matrices are cheaper for wide layers
        x, y = x @ x.T, y @ y.T
        return round(float((x * y).sum() / np.linalg.norm(x) / np.linalg.norm(y)), 4)
    return round(float(np.linalg.norm(x.T @ y) ** 2 / np.linalg.norm(x.T @ x) / np.linalg.norm(y.T @ y)), 4)


def _run_umap(values: Float32Array, neighbour_count: int, seed: int) -> Float32Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about TensorFlow, threads and the initial layout
        umap = import_module("umap")

        # The default disconnection distance gives no coordinates to a row that is anticorrelated with all others.
        model = umap.UMAP(
            n_neighbors=neighbour_count, metric="correlation", random_state=seed, disconnection_distance=np.inf
        )
        return np.asarray(model.fit_transform(values))


def _standardize_rows(values: Float32Array) -> Float32Array:
    """Return (row_count, unit_count + 1) rows whose Euclidean distances rank like the correlation distances."""
    centred_rows = values - values.mean(axis=1, keepdims=True)
    norms = np.linalg.norm(centred_rows, axis=1, keepdims=True)
    constant_mask = norms == 0  # UMAP treats a constant row as uncorrelated, so it gets a separate axis
    return np.hstack([centred_rows / np.where(constant_mask, 1, norms), constant_mask], dtype=np.float32)


def _scale_to_unit_square(points: NDArray[np.floating]) -> Float32Array:
    """Return the (row_count, 2) points centred in the unit square, with one scale for both axes."""
    minima, maxima = points.min(axis=0), points.max(axis=0)
    return np.asarray((points - (minima + maxima) / 2) / (maxima - minima).max() + 0.5, dtype=np.float32)


def _offset_duplicates(points: Float32Array, inverse_indices: NDArray[np.intp]) -> NDArray[np.floating]:
    """Return the (row_count, 2) points with duplicates on a small spiral, so that each is visible and clickable.

    Duplicates may have different outcomes.
    """
    sort_order, duplicate_counts = np.argsort(inverse_indices, kind="stable"), np.bincount(inverse_indices)
    rank = np.empty(len(points))
    rank[sort_order] = (
        np.arange(len(points)) - (duplicate_counts.cumsum() - duplicate_counts)[inverse_indices[sort_order]]
    )
    radius = np.sqrt(rank) * np.minimum(
        _DUPLICATE_SPACING, _MAX_SPIRAL_RADIUS / np.sqrt(duplicate_counts[inverse_indices])
    )
    angle = rank * _GOLDEN_ANGLE
    return np.asarray(points + np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]))
