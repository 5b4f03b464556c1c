"""Train the `ecg` architecture on one or more datasets, and export it to ONNX."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from argxai.modalities.series.datasets import SeriesDataset
from argxai.modalities.series.label_tables import PTBXL_SUPERCLASSES
from argxai.schema.errors import CaseError
from argxai.training.export import export_onnx
from argxai.training.series.ecg_network import EcgEnsemble
from argxai.training.series.ecg_training import EcgRecipe, EcgTrainingArrays, train_ecg_network
from argxai.training.series.fit import SeriesTrainingConfig
from argxai.training.series.splits import DatasetSplits, combine_datasets

RECIPE = EcgRecipe()
MIN_EXAMPLE_COUNT = 50_000  # records times epochs; by default a small dataset gets more epochs, up to `MAX_EPOCH_COUNT`
MAX_EPOCH_COUNT = 60
MIN_AUXILIARY_RECORD_COUNT = 40  # an auxiliary label with fewer records is ignored
SUPERCLASS_LOSS_WEIGHT = 2.0  # these labels are the hardest


def train_ecg_model(
    splits: DatasetSplits,
    extra_datasets: Sequence[SeriesDataset],
    config: SeriesTrainingConfig,
    checkpoint_directory: Path | None = None,
) -> bytes:
    """Train the ensemble members sequentially on the training set and the extra datasets.

    Args:
        splits: The parts of the primary dataset.
        extra_datasets: Datasets that every network also trains on.
        config: The member count, the epoch count of each network, and the seed.
        checkpoint_directory: The directory for one resumable checkpoint per network. None disables checkpoints.

    Returns:
        The serialized ONNX model, with the outputs `probabilities` and `activation`.

    Raises:
        CaseError: If the series have no sampling rate.
    """
    if not splits.training_set.signal_format.rate:
        raise CaseError(
            "The `ecg` architecture requires recordings with a sampling rate, got series without one.",
            field="data",
            cure="Use `argxai train fcn`, `resnet` or `inception`.",
        )
    auxiliary_labels = list_auxiliary_labels(combine_datasets(splits.development_set, extra_datasets))
    arrays = build_training_arrays(combine_datasets(splits.training_set, extra_datasets), auxiliary_labels)
    default_epoch_count = min(MAX_EPOCH_COUNT, max(RECIPE.epochs, math.ceil(MIN_EXAMPLE_COUNT / len(arrays.signals))))
    members = [
        train_ecg_network(
            arrays,
            replace(RECIPE, epochs=config.epochs or default_epoch_count),
            seed=1000 * config.seed + member_index,
            checkpoint_path=checkpoint_directory / f"member-{member_index}.pt" if checkpoint_directory else None,
            title=f"ecg {member_index + 1} of {config.members}",
        )
        for member_index in range(config.members)
    ]
    return export_onnx(
        EcgEnsemble(members, arrays.multilabel),
        torch.from_numpy(arrays.signals[:1]),
        {"signal": {0: "batch", 2: "time"}},
        {"probabilities": {0: "batch"}, "activation": {0: "batch", 2: "steps"}},
    )


def list_auxiliary_labels(dataset: SeriesDataset) -> list[tuple[int, str]]:
    """Return the source index and the name of each auxiliary label that enough records have.

    Args:
        dataset: The result of `combine_datasets`.
    """
    counts = Counter((entry.source_index, label) for entry in dataset.entries for label in entry.auxiliary_labels)
    return sorted(key for key, count in counts.items() if count >= MIN_AUXILIARY_RECORD_COUNT)


def build_training_arrays(dataset: SeriesDataset, auxiliary_labels: Sequence[tuple[int, str]]) -> EcgTrainingArrays:
    """Return the signals and the targets, with NaN for each label that a record's source does not state.

    Args:
        dataset: The result of `combine_datasets`. It must have a sampling rate.
        auxiliary_labels: The result of `list_auxiliary_labels`.
    """
    assert dataset.signal_format.rate
    auxiliary_targets = [
        [
            label in entry.auxiliary_labels if index == entry.source_index else np.nan
            for index, label in auxiliary_labels
        ]
        for entry in dataset.entries
    ]
    return EcgTrainingArrays(
        dataset.signals,
        np.where(dataset.encode_known_labels(), dataset.encode_labels(), np.nan).astype(np.float32),
        np.array(auxiliary_targets, dtype=np.float32),
        np.array([entry.source_index for entry in dataset.entries]),
        np.where(np.isin(dataset.classes, PTBXL_SUPERCLASSES), SUPERCLASS_LOSS_WEIGHT, 1).astype(np.float32),
        dataset.signal_format.rate,
        dataset.multilabel,
    )
