"""Simulated activations, and an in-process CLI runner."""

import numpy as np

from argxai.embeddings.arrays import from_arrays
from argxai.embeddings.building import build
from argxai.embeddings.explorer import Embeddings
from support.cli import invoke_command


def simulate_activations(row_count=400, seed=0):
    """Return two clusters, left and right under PCA. `lactate` exceeds 4 in only one; other features are noise."""
    rng = np.random.default_rng(seed)
    positive_mask = rng.random(row_count) < 0.5
    hidden_layer = rng.normal(size=(row_count, 6)) + 6 * positive_mask[:, None]
    lactate = np.where(positive_mask, rng.uniform(4.1, 9, row_count), rng.uniform(0.5, 3.9, row_count)).round(1)
    return {
        "ids": np.array([f"p{number}" for number in rng.permutation(row_count)]),
        "first@5": rng.normal(size=(row_count, 4)),
        "first@9": hidden_layer + rng.normal(size=(row_count, 6)),
        "second@5": rng.normal(size=(row_count, 6)),
        "second@9": hidden_layer,
        "hypotheses": ["well", "ill"],
        "probabilities@5": rng.random(row_count),
        "probabilities@9": np.where(positive_mask, rng.uniform(0.55, 1, row_count), rng.uniform(0, 0.45, row_count)),
        "truth": np.where(positive_mask ^ (rng.random(row_count) < 0.2), "ill", "well"),
        "features": np.column_stack([rng.normal(60, 10, row_count).round(), lactate, rng.integers(2, size=row_count)]),
        "feature_names": ["age", "lactate", "fever"],
    }


def build_embeddings(arrays, path, **options):
    build(from_arrays(arrays), path, **{"method": "pca", **options})
    return Embeddings(path)


def invoke_cli(command, *arguments):
    """Run `argxai embeddings ...` or `argxai train ...`. An ArgxaiError propagates."""
    result = invoke_command(command, *arguments)
    assert result.exit_code == 0, result.output
    return result
