import numpy as np
import pandas as pd
import pytest

from support.embeddings import build_embeddings, invoke_cli, simulate_activations


@pytest.fixture(scope="session")
def arrays():
    return simulate_activations()


@pytest.fixture(scope="session")
def clusters_file(arrays, tmp_path_factory):
    path = tmp_path_factory.mktemp("embeddings") / "clusters.npz"
    build_embeddings(arrays, path)
    return path


@pytest.fixture(scope="session")
def ward_directory(tmp_path_factory):
    """A directory with a simulated table, the pack `sepsis` trained on it, and `ward.npz`."""
    output_directory, rng, row_count = tmp_path_factory.mktemp("ward"), np.random.default_rng(1), 300
    table = pd.DataFrame(
        {
            "case": [f"{case_number:03}" for case_number in rng.permutation(row_count)],
            "age": rng.integers(20, 90, row_count),
            "lactate": rng.uniform(0.5, 8, row_count).round(1),
            "skin": rng.choice(["warm", "cold", "mottled"], row_count),
        }
    )
    table["sepsis"] = np.where(
        table.lactate + 2 * (table.skin == "mottled") + rng.normal(size=row_count) > 5, "yes", "no"
    )
    table.loc[::17, "age"] = np.nan
    table.loc[3, "sepsis"] = None
    table.to_csv(output_directory / "ward.csv", index=False)
    options = ["--target", "sepsis", "--id", "case", "--epochs", 20, "--keep", 2, "--folds", 3, "--max-error", 0.1]
    invoke_cli(
        "train", "mlp", output_directory / "ward.csv", "--out", output_directory / "sepsis", "--keep-rows", *options
    )
    invoke_cli(
        "embeddings", "build", output_directory / "sepsis", "--out", output_directory / "ward.npz", "--method", "pca"
    )
    return output_directory
