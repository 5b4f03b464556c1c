"""The shared training loop: seeded and resumable, with caller-supplied batches and loss."""

import hashlib
import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

from argxai.io.atomic import PRIVATE_FILE_MODE, write_file
from argxai.training.muon import ConvolutionMuon

Batch = Sequence[NDArray[Any]]


@dataclass(frozen=True)
class TrainingSchedule:
    """AdamW settings, with linear warm-up over the first `warmup` fraction of the epochs and then cosine decay."""

    epochs: int
    learning_rate: float = 3e-3
    weight_decay: float = 1e-2
    warmup: float = 0.1
    seed: int = 0
    bfloat16: bool = False  # mixed precision; applied only on hardware with native support
    muon: bool = False  # update the kernels of two-dimensional convolutions by Muon, and the rest by AdamW

    def compute_learning_rate(self, epoch: int) -> float:
        """Return the learning rate at the midpoint of an epoch.

        Args:
            epoch: The 0-based epoch index.
        """
        progress = (epoch + 0.5) / self.epochs
        if progress < self.warmup:
            return self.learning_rate * progress / self.warmup
        return self.learning_rate * (1 + math.cos(math.pi * (progress - self.warmup) / (1 - self.warmup))) / 2


def select_device() -> torch.device:
    """Return the GPU if there is one, otherwise the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def iter_shuffled_batches(rng: np.random.Generator, batch_size: int, *arrays: NDArray[Any]) -> Iterable[Batch]:
    """Yield one shuffled epoch in batches of near-equal size, since a final batch of one would break batch norm.

    Args:
        rng: The random number generator.
        batch_size: The maximum number of rows in a batch.
        *arrays: Arrays of shape (row_count, ...), indexed together.
    """
    permutation = rng.permutation(len(arrays[0]))
    for row_indices in np.array_split(permutation, math.ceil(len(permutation) / batch_size)):
        yield [array[row_indices] for array in arrays]


def train_network[Network: nn.Module](
    build_network: Callable[[], Network],
    iter_batches: Callable[[np.random.Generator], Iterable[Batch]],
    compute_loss: Callable[..., Tensor],
    schedule: TrainingSchedule,
    *,
    checkpoint_path: Path | None = None,
    on_epoch: Callable[[int, Network, float], None] | None = None,
    title: str = "Training",
) -> Network:
    """Build a network under the schedule's seed and train it.

    Args:
        build_network: Returns the untrained network.
        iter_batches: Called as `iter_batches(rng)`; yields one epoch of batches, each a sequence of arrays.
        compute_loss: Called as `compute_loss(network, *tensors)`; returns the scalar loss of one batch.
        schedule: The epoch count, optimizer settings and seed.
        checkpoint_path: A file rewritten after each epoch. Training resumes from it, to the same weights as an
            uninterrupted run, unless the schedule, the network or the first batch has changed.
        on_epoch: Called as `on_epoch(completed_epochs, network, mean_loss)`, with the network in evaluation mode on the
            training device.
        title: The label of the progress bar.

    Returns:
        The trained network, on the CPU and in evaluation mode.

    Raises:
        FloatingPointError: If an epoch's mean loss is not finite.
    """
    device = select_device()
    torch.backends.cudnn.deterministic = True
    torch.manual_seed(schedule.seed)
    network = build_network().to(device)
    optimizers = _create_optimizers(network, schedule)
    run_hash, start_epoch = _hash_training_run(network, iter_batches, schedule) if checkpoint_path else "", 0
    if checkpoint_path and checkpoint_path.exists():
        saved_state = torch.load(checkpoint_path, map_location=device, weights_only=True)
        if saved_state["run"] == run_hash:
            network.load_state_dict(saved_state["network"])
            for optimizer, optimizer_state in zip(optimizers, saved_state["optimizers"], strict=True):
                optimizer.load_state_dict(optimizer_state)
            start_epoch = saved_state["epochs"]
    use_mixed_precision = schedule.bfloat16 and _has_bfloat16(device)
    console = Console(stderr=True)
    for epoch in track(range(start_epoch, schedule.epochs), title, console=console, transient=True):
        rng = np.random.default_rng([schedule.seed, epoch])  # seeded by epoch, so that resuming changes nothing
        torch.manual_seed(int(rng.integers(2**31)))
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = schedule.compute_learning_rate(epoch)
        network.train()
        losses = []
        for batch in iter_batches(rng):
            with torch.autocast(device.type, torch.bfloat16, enabled=use_mixed_precision):
                batch_loss = compute_loss(network, *(torch.as_tensor(array, device=device) for array in batch))
            network.zero_grad()
            torch.autograd.backward(batch_loss)
            for optimizer in optimizers:
                optimizer.step()
            losses.append(batch_loss.item())
        mean_loss = float(np.mean(losses))
        if not math.isfinite(mean_loss):
            raise FloatingPointError(f"{title}: the loss is not finite in epoch {epoch + 1}. Lower the learning rate.")
        if on_epoch:
            with torch.no_grad():
                on_epoch(epoch + 1, network.eval(), mean_loss)
        if checkpoint_path:
            state = {"network": network.state_dict(), "optimizers": [item.state_dict() for item in optimizers]}
            _save_checkpoint({"run": run_hash, "epochs": epoch + 1, **state}, checkpoint_path)
    return network.cpu().eval()


def _create_optimizers(network: nn.Module, schedule: TrainingSchedule) -> list[torch.optim.Optimizer]:
    kernels = [parameter for parameter in network.parameters() if schedule.muon and parameter.ndim == 4]
    others = [parameter for parameter in network.parameters() if not (schedule.muon and parameter.ndim == 4)]
    adamw = torch.optim.AdamW(others, weight_decay=schedule.weight_decay, fused=True)
    return [adamw, ConvolutionMuon(kernels, schedule.weight_decay)] if kernels else [adamw]


def _hash_training_run(
    network: nn.Module, iter_batches: Callable[[np.random.Generator], Iterable[Batch]], schedule: TrainingSchedule
) -> str:
    digest = hashlib.sha256(f"{asdict(schedule)}{network}".encode())
    for array in next(iter(iter_batches(np.random.default_rng(schedule.seed)))):
        digest.update(np.asarray(array).tobytes())
    return digest.hexdigest()


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


def _save_checkpoint(state: dict[str, Any], path: Path) -> None:
    torch.save(state, buffer := io.BytesIO())  # on a stream, torch reports a full disk as an opaque RuntimeError
    write_file(path, buffer.getbuffer(), mode=PRIVATE_FILE_MODE)
