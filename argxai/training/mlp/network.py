"""The multilayer perceptron and its training loop, with the defaults of the InterVENE paper."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from argxai.models.base import Floats
from argxai.schema.errors import OptionError
from argxai.schema.spec import Finding
from argxai.training.export import export_onnx
from argxai.training.loop import Batch, TrainingSchedule, iter_shuffled_batches, train_network

Float32Array = NDArray[np.float32]

_DEFAULT_SNAPSHOT_EPOCHS = (10, 50)
_INITIAL_WEIGHT_STD = 0.1
_MIN_BATCH_SIZE, _MAX_BATCHES_PER_EPOCH = 128, 50


@dataclass(frozen=True)
class MlpTrainingConfig:
    """The hyperparameters of a perceptron. `layers` gives the unit count of each hidden layer."""

    layers: tuple[int, ...] = (20, 20)
    dropout: float = 0.5
    learning_rate: float = 0.01
    epochs: int = 100
    extra_snapshot_epochs: tuple[int, ...] = ()  # activations saved besides the last epoch's; default 10 and 50
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.layers or min(self.layers) < 1:
            raise OptionError(
                f"layers must be unit counts of at least 1, got {list(self.layers)}.",
                field="layers",
                cure="Use comma-separated integers, such as 20,20.",
            )
        if not 0 <= self.dropout < 1:
            raise OptionError(f"dropout must be in [0, 1), got {self.dropout}.", field="dropout")
        if not 0 < self.learning_rate < math.inf:
            raise OptionError(
                f"learning_rate must be finite and greater than 0, got {self.learning_rate}.", field="learning_rate"
            )
        if invalid_epochs := [
            epoch for epoch in (*self.extra_snapshot_epochs, self.epochs) if not 1 <= epoch <= self.epochs
        ]:
            raise OptionError(f"keep and epochs must be in [1, {self.epochs}], got {invalid_epochs[0]}.", field="keep")

    @property
    def snapshot_epochs(self) -> set[int]:
        """The epochs whose activations are saved, including the last."""
        return {*(self.extra_snapshot_epochs or _DEFAULT_SNAPSHOT_EPOCHS), self.epochs}


class _ConstantRateSchedule(TrainingSchedule):
    def compute_learning_rate(self, epoch: int) -> float:
        return self.learning_rate


def encode_one_hot(findings: Sequence[Finding], rows: Floats) -> Float32Array:
    """Return network inputs of shape (row_count, input_count): one per numeric finding and one per state.

    Args:
        findings: The findings, in column order.
        rows: Codes of shape (row_count, finding_count). NaN gives NaN in all inputs of that finding.
    """
    column_blocks = [
        np.where(np.isnan(codes), np.nan, codes == np.arange(len(finding.states))) if finding.states else codes
        for finding, codes in zip(findings, rows.T[:, :, None], strict=True)
    ]
    return np.hstack(column_blocks).astype(np.float32)


class Perceptron(nn.Module):
    """A multilayer perceptron that standardises its inputs, so that its ONNX export accepts unscaled findings."""

    def __init__(self, inputs: Float32Array, class_count: int, config: MlpTrainingConfig) -> None:
        """Create the layers and compute the input normalization.

        Args:
            inputs: Training inputs of shape (row_count, input_count), without NaN.
            class_count: The number of outputs.
            config: Supplies the hidden layer sizes and the dropout rate.
        """
        super().__init__()
        # One-hot inputs are not scaled: unit variance would give a rare state ten times the magnitude of the others.
        input_stds = np.where(np.isin(inputs, (0, 1)).all(axis=0), 1, inputs.std(axis=0, dtype=np.float64))
        self.centre = nn.Buffer(torch.tensor(inputs.mean(axis=0, dtype=np.float64), dtype=torch.float32))
        self.scale = nn.Buffer(torch.tensor(np.where(input_stds > 0, input_stds, 1), dtype=torch.float32))
        self.hidden = nn.ModuleList(
            nn.Linear(*layer_sizes) for layer_sizes in pairwise((inputs.shape[1], *config.layers))
        )
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(config.layers[-1], class_count)
        for parameter in self.parameters():
            nn.init.normal_(parameter, std=_INITIAL_WEIGHT_STD)

    def compute_activations(self, inputs: Tensor) -> list[Tensor]:
        """Return the activations of each hidden layer, of shape (row_count, unit_count).

        Args:
            inputs: Shape (row_count, input_count).
        """
        layer_outputs = [(inputs - self.centre) / self.scale]
        for layer in self.hidden:
            layer_outputs.append(
                layer(self.dropout(layer_outputs[-1])).relu()
            )  # the paper's authors also drop out inputs
        return layer_outputs[1:]

    def predict_logits(self, inputs: Tensor) -> Tensor:
        """Return the logits, of shape (row_count, class_count).

        Args:
            inputs: Shape (row_count, input_count).
        """
        logits: Tensor = self.output(self.dropout(self.compute_activations(inputs)[-1]))
        return logits

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the probabilities, of shape (row_count, class_count).

        Args:
            inputs: Shape (row_count, input_count).
        """
        return self.predict_logits(inputs).softmax(dim=1)

    @torch.no_grad()
    def predict_probabilities(self, inputs: Float32Array) -> Floats:
        """Return the probabilities as a NumPy array of shape (row_count, class_count), without gradients.

        Args:
            inputs: Shape (row_count, input_count), without NaN.
        """
        return self.forward(torch.as_tensor(inputs, device=self.centre.device)).cpu().numpy().astype(np.float64)

    @torch.no_grad()
    def compute_embeddings(self, inputs: Float32Array) -> list[Float32Array]:
        """Return the activations of each hidden layer as NumPy arrays of shape (row_count, unit_count).

        Args:
            inputs: Shape (row_count, input_count). NaN is replaced by the training mean.
        """
        input_tensor = torch.as_tensor(inputs, device=self.centre.device)
        return [
            layer_output.cpu().numpy()
            for layer_output in self.compute_activations(input_tensor.where(~input_tensor.isnan(), self.centre))
        ]

    def to_onnx(self) -> bytes:
        """Return the serialized ONNX model, with a dynamic batch axis."""
        dynamic_axes = {0: "batch"}
        return export_onnx(
            self, self.centre[None].clone(), {"model_input": dynamic_axes}, {"probabilities": dynamic_axes}
        )


def train_perceptron(
    sample_inputs: Callable[[np.random.Generator], Float32Array],
    true_labels: NDArray[np.int64],
    class_count: int,
    config: MlpTrainingConfig,
    title: str,
    on_epoch: Callable[[int, Perceptron, float], None] | None = None,
) -> Perceptron:
    """Return a perceptron trained on one thread at a constant learning rate.

    Args:
        sample_inputs: Returns inputs of shape (row_count, input_count) without NaN. Called once per epoch.
        true_labels: Class indices of shape (row_count,).
        class_count: The number of outputs.
        config: The hyperparameters.
        title: The label of the progress bar.
        on_epoch: Called after each epoch with the epoch number, the network and the loss.

    Raises:
        OptionError: If the training diverges.
    """
    batch_size = max(_MIN_BATCH_SIZE, len(true_labels) // _MAX_BATCHES_PER_EPOCH)

    def build_network() -> Perceptron:
        return Perceptron(sample_inputs(np.random.default_rng(config.seed)), class_count, config)

    def iter_batches(rng: np.random.Generator) -> Iterable[Batch]:
        return iter_shuffled_batches(rng, batch_size, sample_inputs(rng), true_labels)

    def compute_loss(network: Perceptron, inputs: Tensor, targets: Tensor) -> Tensor:
        return nn.functional.cross_entropy(network.predict_logits(inputs), targets)

    schedule = _ConstantRateSchedule(config.epochs, config.learning_rate, weight_decay=0, seed=config.seed)
    original_thread_count = torch.get_num_threads()
    torch.set_num_threads(1)  # faster for small matrices, and makes the summation order deterministic
    try:
        return train_network(build_network, iter_batches, compute_loss, schedule, on_epoch=on_epoch, title=title)
    except FloatingPointError as error:
        raise OptionError(str(error), field="learning_rate") from None
    finally:
        torch.set_num_threads(original_thread_count)
