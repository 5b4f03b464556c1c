"""Train a series classifier and export it to ONNX."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from argxai.modalities.series.beats import Floats
from argxai.modalities.series.datasets import SeriesDataset
from argxai.training.export import export_onnx
from argxai.training.loop import Batch, TrainingSchedule, iter_shuffled_batches, train_network
from argxai.training.series.networks import SeriesEnsemble, SeriesNetwork, SignalStandardiser

CROP_SECONDS = 2.5
MIN_AUXILIARY_LABEL_COUNT = 10  # an auxiliary label with fewer records is ignored
AUXILIARY_LOSS_WEIGHT = 2.0
DEFAULT_SERIES_STEP_COUNT = 2000  # in steps, because small single-beat datasets need many epochs


@dataclass(frozen=True)
class SeriesTrainingConfig:
    """The architecture (`ecg`, `fcn`, `resnet` or `inception`), ensemble size, epoch count and seed of a run."""

    architecture: str
    members: int = 1
    epochs: int | None = None  # None: chosen by the kind and size of the data
    seed: int = 0


def train_series_ensemble(
    dataset: SeriesDataset, config: SeriesTrainingConfig, checkpoint_directory: Path | None = None
) -> bytes:
    """Train the ensemble members sequentially.

    Args:
        dataset: The training records.
        config: The architecture, ensemble size, epoch count and seed.
        checkpoint_directory: The directory for one resumable checkpoint per member. None disables checkpoints.

    Returns:
        The serialized ONNX model, with the outputs `probabilities` and `activation`.
    """
    sampling_rate, class_count = dataset.signal_format.rate, len(dataset.classes)
    standardiser = SignalStandardiser(float(dataset.signals.mean()), float(dataset.signals.std()) or 1.0, sampling_rate)
    signals = standardiser(torch.from_numpy(dataset.signals)).numpy()
    targets = np.hstack([dataset.encode_labels(), _encode_auxiliary_labels(dataset)]).astype(np.float32)

    def compute_loss(network: SeriesNetwork, x: Tensor, y: Tensor) -> Tensor:
        logits = network(x).float().mean(2)
        element_losses = functional.binary_cross_entropy_with_logits(logits, y, reduction="none")
        auxiliary_loss = (
            AUXILIARY_LOSS_WEIGHT * element_losses[:, class_count:].mean() if y.shape[1] > class_count else 0
        )
        if dataset.multilabel:
            return element_losses[:, :class_count].mean() + auxiliary_loss
        return functional.cross_entropy(logits[:, :class_count], y[:, :class_count]) + auxiliary_loss

    if sampling_rate:
        iter_batches = partial(
            _iter_recording_batches, signals, targets, min(round(CROP_SECONDS * sampling_rate), signals.shape[2])
        )
        schedule = TrainingSchedule(config.epochs or 60, learning_rate=1e-2, weight_decay=0.2)
    else:
        iter_batches = partial(_iter_series_batches, signals, targets)
        epoch_count = config.epochs or max(20, DEFAULT_SERIES_STEP_COUNT // math.ceil(len(signals) / 16))
        schedule = TrainingSchedule(epoch_count, learning_rate=1e-3, weight_decay=0.05)
    members = [
        train_network(
            lambda: SeriesNetwork(config.architecture, signals.shape[1], targets.shape[1], sampling_rate),
            iter_batches,
            compute_loss,
            replace(schedule, seed=1000 * config.seed + member_index, bfloat16=True),
            checkpoint_path=checkpoint_directory / f"member-{member_index}.pt" if checkpoint_directory else None,
            title=f"{config.architecture} {member_index + 1} of {config.members}",
        )
        for member_index in range(config.members)
    ]
    return export_onnx(
        SeriesEnsemble(standardiser, members, class_count, dataset.multilabel),
        torch.from_numpy(dataset.signals[:1]),
        {"signal": {0: "batch", 2: "time"}},
        {"probabilities": {0: "batch"}, "activation": {0: "batch", 2: "steps"}},
    )


def _encode_auxiliary_labels(dataset: SeriesDataset) -> Floats:
    """Return the (record_count, label_count) matrix of fine-grained labels, such as inferior infarct.

    On a small dataset they provide more training signal than the five superclasses.
    """
    label_counts = Counter(label for entry in dataset.entries for label in entry.auxiliary_labels)
    label_names = sorted(label for label, count in label_counts.items() if count >= MIN_AUXILIARY_LABEL_COUNT)
    return np.array(
        [[label in entry.auxiliary_labels for label in label_names] for entry in dataset.entries], dtype=np.float32
    )


def _iter_recording_batches(
    signals: Floats, targets: Floats, crop_length: int, rng: np.random.Generator
) -> Iterator[Batch]:
    """Yield (batch, leads, crop_length) random crops with lead scaling, lead dropout and mixup (Zhang et al. 2018)."""
    for record_indices, y in iter_shuffled_batches(rng, 32, np.arange(len(signals)), targets):
        start_indices = rng.integers(0, signals.shape[2] - crop_length + 1, len(record_indices))
        x = np.stack(
            [
                signals[record_index, :, start : start + crop_length]
                for record_index, start in zip(record_indices, start_indices, strict=True)
            ]
        )
        per_lead_shape = (*x.shape[:2], 1)
        x *= np.exp(rng.normal(0, 0.1, per_lead_shape)).astype(np.float32)
        if x.shape[1] >= 6:
            x *= rng.random(per_lead_shape) > 0.15
        mixup_weight = np.float32(rng.beta(0.4, 0.4))
        yield mixup_weight * x + (1 - mixup_weight) * x[::-1], mixup_weight * y + (1 - mixup_weight) * y[::-1]


def _iter_series_batches(signals: Floats, targets: Floats, rng: np.random.Generator) -> Iterator[Batch]:
    """Yield (batch, leads, samples) batches augmented with random scaling and Gaussian noise."""
    for x, y in iter_shuffled_batches(rng, 16, signals, targets):
        yield (x * rng.normal(1, 0.05, (len(x), 1, 1)) + rng.normal(0, 0.05, x.shape)).astype(np.float32), y
