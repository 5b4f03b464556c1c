"""Train the paper's baseline models on the paper's split: plain CNNs on 1 s windows, without augmentation."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from argxai.families.diagramnet.classes import DIAGNOSES
from argxai.families.diagramnet.controls import CONTROL_FEATURE_EXTRACTORS
from argxai.modalities.audio.envelope import Floats
from argxai.modalities.audio.reader import SAMPLE_RATE
from argxai.training.export import export_onnx
from argxai.training.heart_sounds.datasets import YaseenClip
from argxai.training.loop import Batch, TrainingSchedule, iter_shuffled_batches, train_network


def split_paper_windows(samples: Floats) -> list[Floats]:
    """Return the paper's instances: windows of 1 s, each of shape (SAMPLE_RATE,), with a stride of 0.1 s.

    Args:
        samples: Shape (sample_count,), at `SAMPLE_RATE`.
    """
    return [
        samples[start : start + SAMPLE_RATE] for start in range(0, len(samples) - SAMPLE_RATE + 1, SAMPLE_RATE // 10)
    ]


class ControlCnn(nn.Module):
    """A CNN with global average pooling and a linear layer, which also outputs class activation maps."""

    def __init__(self, control_name: str) -> None:
        """Build the layers.

        Args:
            control_name: "base" for waveform input, or "spectrogram".
        """
        super().__init__()
        self.is_waveform = control_name == "base"
        if self.is_waveform:
            widths, kernel_sizes, strides = (2, 16, 32, 48, 64, 64), [(1, 9)] * 5, [(1, 4)] * 3 + [(1, 2)] * 2
        else:
            widths = (1, 16, 32, 48, 48, 64)
            kernel_sizes = [(3, 5)] * 5
            strides = [(2, 2), (2, 2), (1, 1), (1, 1), (1, 1)]
        layers: list[nn.Module] = []
        for (input_channels, output_channels), kernel_size, stride in zip(
            pairwise(widths), kernel_sizes, strides, strict=True
        ):
            convolution = nn.Conv2d(
                input_channels,
                output_channels,
                kernel_size,
                stride,
                (kernel_size[0] // 2, kernel_size[1] // 2),
                bias=False,
            )
            layers += [convolution, nn.BatchNorm2d(output_channels), nn.ReLU()]
        self.body = nn.Sequential(*layers)
        self.head = nn.Conv2d(widths[-1], len(DIAGNOSES), 1, bias=False)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Compute the class logits and the class activation maps.

        Args:
            features: Shape (batch_size, 2, sample_count) or (batch_size, 1, MEL_BAND_COUNT, step_count).

        Returns:
            Logits of shape (batch_size, class_count), and maps of shape (batch_size, class_count, height, width).
        """
        image = features[:, :, None] if self.is_waveform else features
        activation_maps = self.head(self.body(image.contiguous(memory_format=torch.channels_last))).float()
        return activation_maps.mean(dim=(2, 3)), activation_maps


def export_control_model(network: ControlCnn, example_features: Floats) -> bytes:
    """Return a control network as ONNX with a dynamic time axis.

    Args:
        network: The trained network.
        example_features: One input for tracing, without the batch axis.
    """
    inputs = {"features": {example_features.ndim: "time"}}
    return export_onnx(network, torch.as_tensor(example_features[None]), inputs, {"scores": {}, "maps": {3: "steps"}})


def train_control_model(
    control_name: str, clips: Mapping[YaseenClip, Floats], checkpoint_directory: Path, seed: int, training_scale: float
) -> bytes:
    """Train one control model.

    Args:
        control_name: A key of `CONTROL_FEATURE_EXTRACTORS`.
        clips: The waveform of each training clip, of shape (sample_count,).
        checkpoint_directory: The directory of the checkpoint from which an interrupted run resumes.
        seed: The random seed.
        training_scale: Multiplies the default of 10 epochs.

    Returns:
        The network as ONNX.
    """
    labelled_windows = [
        (window, clip.label) for clip, samples in clips.items() for window in split_paper_windows(samples)
    ]
    features = np.array([CONTROL_FEATURE_EXTRACTORS[control_name](window) for window, _ in labelled_windows])
    labels = np.array([DIAGNOSES.index(label) for _, label in labelled_windows])

    def generate_batches(rng: Generator) -> Iterator[Batch]:
        yield from iter_shuffled_batches(rng, 32, features, labels)

    network = train_network(
        lambda: ControlCnn(control_name),
        generate_batches,
        lambda network, inputs, true_labels: functional.cross_entropy(network(inputs)[0], true_labels),
        TrainingSchedule(max(1, round(10 * training_scale)), seed=seed, bfloat16=True),
        checkpoint_path=checkpoint_directory / f"{control_name}.checkpoint",
        title=f"Comparison model ({control_name})",
    )
    return export_control_model(network, features[0])
