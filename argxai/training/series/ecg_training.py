"""Train one `EcgNetwork` on arrays, with masked labels and auxiliary tasks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from argxai.training.loop import Batch, TrainingSchedule, select_device, train_network
from argxai.training.series.augmentation import augment_recordings
from argxai.training.series.ecg_network import EcgNetwork

_MIN_STEPS_PER_EPOCH = 16  # a small dataset gets smaller batches


@dataclass(frozen=True)
class EcgTrainingArrays:
    """The training records. A target is NaN where the record's source does not state that label."""

    signals: NDArray[np.float32]  # (record_count, lead_count, sample_count), in mV
    targets: NDArray[np.float32]  # (record_count, class_count)
    auxiliary_targets: NDArray[np.float32]  # (record_count, auxiliary_count)
    source_indices: NDArray[np.int64]  # (record_count,); the network predicts the labels of source 0
    class_weights: NDArray[np.float32]  # (class_count,), in the loss
    sampling_rate: float
    multilabel: bool = True


@dataclass(frozen=True)
class EcgRecipe:
    """The hyperparameters of one network."""

    epochs: int = 9
    width: float = 0.67
    crop_seconds: float = 5.12
    batch_size: int = 96
    learning_rate: float = 6e-3
    weight_decay: float = 0.1
    augmentation_strength: float = 0.7
    auxiliary_weight: float = 0.4  # of each auxiliary label, relative to a class of weight 1


class _SourceAdaptedNetwork(nn.Module):
    """A network with a logit scale and offset for each source after the first.

    Sources differ in prevalence and in their criteria, such as the rate that counts as bradycardia. Without these
    parameters the network would have to recognize the hospital from the signal.
    """

    def __init__(self, network: EcgNetwork, source_count: int, class_count: int) -> None:
        super().__init__()
        self.network = network
        self.source_parameters = nn.Parameter(torch.zeros(max(1, source_count - 1), 2, class_count))

    def adapt_logits(self, logits: Tensor, source_indices: Tensor) -> Tensor:
        source_mask = source_indices[:, None] == torch.arange(1, len(self.source_parameters) + 1, device=logits.device)
        parameters = (source_mask[:, :, None, None] * self.source_parameters).sum(1)
        return logits * parameters[:, 0].exp() + 10 * parameters[:, 1]  # the factor offsets the weight decay


def train_ecg_network(
    arrays: EcgTrainingArrays,
    recipe: EcgRecipe,
    seed: int,
    checkpoint_path: Path | None = None,
    title: str = "Training",
) -> EcgNetwork:
    """Return a network that is trained on augmented crops of the records.

    Args:
        arrays: The training records. They are copied to the training device whole.
        recipe: The hyperparameters.
        seed: Seeds the weights, the batches and the augmentation.
        checkpoint_path: The file from which an interrupted run resumes. None disables checkpoints.
        title: The label of the progress bar.
    """
    device = select_device()
    signals, targets, auxiliary_targets, source_indices, class_weights = (
        torch.as_tensor(array, device=device)
        for array in (
            arrays.signals,
            arrays.targets,
            arrays.auxiliary_targets,
            arrays.source_indices,
            arrays.class_weights,
        )
    )
    record_count, lead_count, sample_count = signals.shape
    class_count, auxiliary_count = targets.shape[1], auxiliary_targets.shape[1]
    crop_length = min(sample_count, round(recipe.crop_seconds * arrays.sampling_rate))
    batch_size = min(recipe.batch_size, record_count, max(8, record_count // _MIN_STEPS_PER_EPOCH))

    def build_network() -> _SourceAdaptedNetwork:
        network = EcgNetwork(lead_count, class_count, auxiliary_count, arrays.sampling_rate, recipe.width)
        return _SourceAdaptedNetwork(network, int(arrays.source_indices.max()) + 1, class_count)

    def iter_batches(rng: np.random.Generator) -> Iterator[Batch]:
        step_count = math.ceil(record_count / batch_size)  # the last batch wraps around to the first records
        for record_indices in np.resize(rng.permutation(record_count), (step_count, batch_size)):
            yield [record_indices]

    def compute_class_loss(logits: Tensor, class_targets: Tensor) -> Tensor:
        if arrays.multilabel:
            return _compute_masked_loss(logits, class_targets, class_weights)
        return functional.cross_entropy(logits, class_targets)

    def compute_loss(model: _SourceAdaptedNetwork, record_indices: Tensor) -> Tensor:
        x = augment_recordings(signals[record_indices], arrays.sampling_rate, crop_length, recipe.augmentation_strength)
        logits, auxiliary_logits, _ = model.network(x)
        return compute_class_loss(
            model.adapt_logits(logits, source_indices[record_indices]), targets[record_indices]
        ) + _compute_masked_loss(
            auxiliary_logits[:, :auxiliary_count], auxiliary_targets[record_indices], recipe.auxiliary_weight
        )

    schedule = TrainingSchedule(recipe.epochs, recipe.learning_rate, recipe.weight_decay, seed=seed, muon=True)
    return train_network(
        build_network, iter_batches, compute_loss, schedule, checkpoint_path=checkpoint_path, title=title
    ).network


def _compute_masked_loss(logits: Tensor, targets: Tensor, weights: Tensor | float) -> Tensor:
    """Return the weighted binary cross-entropy, summed over the targets that are not NaN and averaged over records."""
    losses = functional.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), reduction="none")
    return (losses * weights * ~targets.isnan()).sum(1).mean()
