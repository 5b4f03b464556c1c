"""InterVENE's two experiments on a public cohort: python examples/embeddings/coma.py DATA OUT [--method pca]

The DATA directory has `coma/eeg_patterns.csv` (Westover et al., HIE-EEG-Prognostics-1000, BSD-2-Clause): EEG patterns
of patients in coma after cardiac arrest, and whether they died in hospital. Later recordings leak the outcome, so
only the first 24 hours are used, of the patients who have any mark in them.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import argxai
from argxai.embeddings.building import build
from argxai.embeddings.explorer import Embeddings
from argxai.embeddings.sources import extract_activations, join_features
from argxai.models.embedding_adapter import EmbeddingDataSource
from argxai.training.mlp.network import MlpTrainingConfig
from argxai.training.mlp.pack import train_mlp_pack
from argxai.training.networks.cohort import Roles

OUTCOME_ROLES = Roles(["dead_at_discharge"], {"death": ["1"], "survival": ["0"]}, ignore=["id"])
# Coarser features for a second tree. The grouping is model-estimated, and no clinician has checked it.
FEATURE_GROUP_PATTERNS = {
    "suppression": "suppress",
    "seizure activity": "seizure|status",
    "periodic discharging": "gpd|lpd|bipd",
    "a theta or alpha background": "theta|alpha",
    "reactivity": "^eeg_reactivity",
    "discontinuity": "discontinuous",
}


def write_tables(data_directory: Path, output_directory: Path) -> None:
    cohort = (
        pd.read_csv(data_directory / "coma" / "eeg_patterns.csv").rename(index=lambda row: row + 1).rename_axis("id")
    )
    patterns = cohort.filter(regex="^h24_").rename(columns=lambda name: name.removeprefix("h24_"))
    patterns = patterns[patterns.any(axis=1)]
    output_directory.mkdir(parents=True, exist_ok=True)
    patterns.map({0: "absent", 1: "present"}.get).join(cohort["dead_at_discharge"]).to_csv(
        output_directory / "first_day.csv"
    )
    grouped_features = {
        name: patterns.filter(regex=pattern).any(axis=1) for name, pattern in FEATURE_GROUP_PATTERNS.items()
    }
    pd.DataFrame(grouped_features).to_csv(output_directory / "readable.csv")


def discover_knowledge(embeddings: Embeddings) -> None:
    print("\nExperiment 1: what has the network learned?")
    predicted_groups = {"a": {"categories": ["predicted_positive"]}, "b": {"categories": ["predicted_negative"]}}
    print("\nPredicted death (A) and predicted survival (B).", embeddings.compare(predicted_groups).text)
    print("\nThe same, in readable features.", embeddings.compare({**predicted_groups, "table": "readable"}).text)

    # In the workbench these are two lasso selections. Here predicted deaths are split on the axis of larger variance.
    points, row_ids = embeddings.get_points(), np.array(embeddings.get_rows().ids)
    predicted_death_mask = np.greater(points.probability, 0.5)
    coordinates = max((np.array(axis)[predicted_death_mask] for axis in (points.x, points.y)), key=np.std)
    first_half_mask = coordinates < np.median(coordinates)
    half_groups = {
        "a": {"ids": row_ids[predicted_death_mask][first_half_mask].tolist()},
        "b": {"ids": row_ids[predicted_death_mask][~first_half_mask].tolist()},
    }
    print("\nTwo regions among the predicted deaths.", embeddings.compare(half_groups).text)


def interpret_network(embeddings: Embeddings, output_directory: Path) -> None:
    print("\nExperiment 2: how does it learn, and where does it err?\n")
    for view in embeddings.get_overview().views:
        points = embeddings.get_points(view.id)
        error_count = sum(points.outcomes[outcome_index].startswith("false") for outcome_index in points.outcome)
        similarity = view.likeness.get(f"layer 1@{view.epoch}")
        similarity_text = "" if similarity is None else f", likeness to layer 1 {similarity:.2f}"
        print(
            f"{view.id}: {error_count} training rows wrong, trustworthiness {view.trustworthiness:.2f}{similarity_text}"
        )
    one_layer_pack = train_mlp_pack(
        output_directory / "first_day.csv",
        OUTCOME_ROLES,
        output_directory / "one_layer",
        MlpTrainingConfig(layers=(20,)),
        keep_rows=True,
        overwrite=True,
    )
    print(
        f"With one hidden layer, the AUROC is {one_layer_pack.spec.card.metrics['hypotheses']['death']['auroc']:.3f}."
    )

    error_groups = {"a": {"categories": ["false_positive"]}, "b": {"categories": ["true_positive"]}}
    print(
        "\nOf the predicted deaths, those who lived (A) and those who died (B).", embeddings.compare(error_groups).text
    )
    abstention_groups = {"a": {"categories": ["no_safe_prediction"]}, "b": {"categories": ["rest"]}}
    print("\nNo safe prediction (A) and the others (B).", embeddings.compare(abstention_groups).text)
    first_ids, second_ids = np.array_split(np.random.default_rng(0).permutation(embeddings.get_rows().ids), 2)
    print(
        "\nTwo random groups.",
        embeddings.compare({"a": {"ids": first_ids.tolist()}, "b": {"ids": second_ids.tolist()}}).text,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--method", choices=["umap", "pca"], default="umap")
    arguments = parser.parse_args()
    output_directory = arguments.out

    write_tables(arguments.data, output_directory)
    trained_pack = train_mlp_pack(
        output_directory / "first_day.csv",
        OUTCOME_ROLES,
        output_directory / "coma",
        id_column="id",
        max_error=0.15,
        keep_rows=True,
        overwrite=True,
    )
    metrics = trained_pack.spec.card.metrics
    death_metrics = metrics["hypotheses"]["death"]
    print(f"{metrics['cases']} patients, {metrics['method']}: AUROC {death_metrics['auroc']:.3f},", end=" ")
    print(f"sensitivity for death at 100% specificity {death_metrics['sensitivity_at_full_specificity']:.2f}.")
    if coverage := metrics["share_with_a_safe_prediction"]:
        print(
            f"{coverage:.0%} get a safe prediction, and {metrics['error_of_safe_predictions']:.1%} of those are wrong."
        )

    activations = extract_activations(argxai.load_pack(output_directory / "coma"))
    join_features(activations, EmbeddingDataSource(output_directory / "readable.csv"))
    build(activations, output_directory / "coma.npz", method=arguments.method, positive="death", overwrite=True)
    embeddings = Embeddings(output_directory / "coma.npz")
    discover_knowledge(embeddings)
    interpret_network(embeddings, output_directory)
    pack_directory = output_directory / "coma"
    print(f"\nTo see it: argxai serve --only {pack_directory} --show-rows --embeddings {pack_directory}.npz")


if __name__ == "__main__":
    main()
