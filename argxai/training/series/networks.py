"""FCN and ResNet (Wang et al. 2017) and InceptionTime (Ismail Fawaz et al. 2020), with class activation maps.

Single beats use the published layer sizes. Long recordings use narrower layers after a strided stem, so that the
network trains on a CPU and can run a hundred times per explanation.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional


def _build_conv_block(in_channels: int, out_channels: int, kernel_size: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv1d(in_channels, out_channels, kernel_size, stride, kernel_size // 2, bias=False),
        nn.BatchNorm1d(out_channels),
    )


def _build_conv_stack(channel_counts: Sequence[int]) -> nn.Sequential:
    """Return three convolutions without the last ReLU. The published first kernel size, 8, is 9 to centre the map."""
    layers: list[nn.Module] = []
    for in_channels, out_channels, kernel_size in zip(channel_counts, channel_counts[1:], (9, 5, 3), strict=False):
        layers += [_build_conv_block(in_channels, out_channels, kernel_size), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class _SeriesResidualBlock(nn.Module):
    def __init__(self, body: nn.Module, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.body, self.shortcut = body, _build_conv_block(in_channels, out_channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.body(x) + self.shortcut(x))


class _InceptionModule(nn.Module):
    def __init__(self, in_channels: int, filter_count: int, kernel_sizes: Sequence[int]) -> None:
        super().__init__()
        bottleneck_channels = min(in_channels, filter_count)
        self.bottleneck = (
            nn.Conv1d(in_channels, bottleneck_channels, 1, bias=False)
            if in_channels > bottleneck_channels
            else nn.Identity()
        )
        self.branches = nn.ModuleList(
            nn.Conv1d(bottleneck_channels, filter_count, kernel_size, padding=kernel_size // 2, bias=False)
            for kernel_size in kernel_sizes
        )
        self.pooled = nn.Conv1d(in_channels, filter_count, 1, bias=False)
        self.norm = nn.BatchNorm1d(4 * filter_count)

    def forward(self, x: Tensor) -> Tensor:
        bottleneck_output = self.bottleneck(x)
        branch_outputs = [branch(bottleneck_output) for branch in self.branches] + [
            self.pooled(functional.max_pool1d(x, 3, 1, 1))
        ]
        return torch.relu(self.norm(torch.cat(branch_outputs, 1)))


def _build_fcn(in_channels: int, is_narrow: bool) -> tuple[nn.Module, int]:
    channel_count = 64 if is_narrow else 128
    return nn.Sequential(
        _build_conv_stack([in_channels, channel_count, 2 * channel_count, channel_count]), nn.ReLU()
    ), channel_count


def _build_resnet(in_channels: int, is_narrow: bool) -> tuple[nn.Module, int]:
    channel_counts = [in_channels, 48, 48, 48] if is_narrow else [in_channels, 64, 128, 128]
    blocks = (
        _SeriesResidualBlock(
            _build_conv_stack([block_inputs, block_outputs, block_outputs, block_outputs]), block_inputs, block_outputs
        )
        for block_inputs, block_outputs in pairwise(channel_counts)
    )
    return nn.Sequential(*blocks), channel_counts[-1]


def _build_inception(in_channels: int, is_narrow: bool) -> tuple[nn.Module, int]:
    filter_count, kernel_sizes = (16, (9, 5, 3)) if is_narrow else (32, (39, 19, 9))
    channel_count = 4 * filter_count

    def build_block(block_channels: int) -> nn.Module:
        modules = (
            _InceptionModule(channels, filter_count, kernel_sizes)
            for channels in (block_channels, channel_count, channel_count)
        )
        return _SeriesResidualBlock(nn.Sequential(*modules), block_channels, channel_count)

    return nn.Sequential(build_block(in_channels), build_block(channel_count)), channel_count


BACKBONE_BUILDERS: dict[str, Callable[[int, bool], tuple[nn.Module, int]]] = {
    "fcn": _build_fcn,
    "resnet": _build_resnet,
    "inception": _build_inception,
}
RECEPTIVE_FIELD_RADII = {"fcn": 7, "resnet": 21, "inception": 114}  # in samples, without a stem
ACTIVATION_MAP_RATE_HZ = 25  # approximate; one value per small square of ECG paper


class DualScaleInput(nn.Module):
    """Concatenates each lead's linear and tanh-compressed form, so that R waves do not mask Q waves and ST shifts."""

    def forward(self, x: Tensor) -> Tensor:
        """Return both forms, of shape (batch_size, 2 * lead_count, sample_count).

        Args:
            x: Shape (batch_size, lead_count, sample_count), standardised.
        """
        return torch.cat([x / 2, 2 * torch.tanh(x)], 1)


class SeriesNetwork(nn.Module):
    """A convolutional classifier that outputs class activation maps, whose means over time are the logits."""

    def __init__(
        self, architecture: str, in_channels: int, output_count: int, sampling_rate: float | None = None
    ) -> None:
        """Build the stem, the backbone and the head.

        Args:
            architecture: A key of `BACKBONE_BUILDERS`.
            in_channels: The number of leads.
            output_count: The number of classes, including auxiliary labels.
            sampling_rate: In Hz for a multi-beat recording, which adds the strided stem; otherwise None.
        """
        super().__init__()
        stem: list[nn.Module] = []
        if sampling_rate:
            stem, in_channels = [DualScaleInput()], 2 * in_channels
            for stage_index in range(max(1, round(math.log2(sampling_rate / ACTIVATION_MAP_RATE_HZ)))):
                channel_count = 64 if stage_index else 48
                stem += [_build_conv_block(in_channels, channel_count, 5 if stage_index else 7, stride=2), nn.ReLU()]
                in_channels = channel_count
        self.stem = nn.Sequential(*stem)
        self.body, channel_count = BACKBONE_BUILDERS[architecture](in_channels, bool(sampling_rate))
        self.head = nn.Conv1d(channel_count, output_count, 1)

    def forward(self, x: Tensor) -> Tensor:
        """Return the class activation maps, of shape (batch_size, output_count, step_count).

        Args:
            x: Shape (batch_size, lead_count, sample_count).
        """
        activation_maps: Tensor = self.head(self.body(self.stem(x)))
        return activation_maps


class SignalStandardiser(nn.Module):
    """Scales the input by one factor and, for a recording, removes baseline wander (a 1.5 s moving mean).

    It is part of the exported network, so that a saved counterfactual reproduces the reported probability.
    """

    def __init__(self, centre: float, scale: float, sampling_rate: float | None) -> None:
        """Store the normalization constants.

        Args:
            centre: The mean of the training signals. Subtracted only if `sampling_rate` is None.
            scale: The standard deviation of the training signals.
            sampling_rate: In Hz for a recording; otherwise None.
        """
        super().__init__()
        self.centre, self.scale, self.step = centre, scale, max(1, round(sampling_rate / 10)) if sampling_rate else 0

    def forward(self, x: Tensor) -> Tensor:
        """Return the standardised signal, with the shape of `x`.

        Args:
            x: Shape (batch_size, lead_count, sample_count).
        """
        if not self.step:
            return (x - self.centre) / self.scale
        downsampled_baseline = functional.avg_pool1d(
            functional.avg_pool1d(x, self.step), 15, 1, 7, count_include_pad=False
        )
        baseline: Tensor = functional.interpolate(downsampled_baseline, size=x.shape[2:], mode="linear")
        return (x - baseline) / self.scale


class SeriesEnsemble(nn.Module):
    """The exported model, which averages the probabilities and the activation maps of its members."""

    def __init__(
        self, standardiser: SignalStandardiser, members: Sequence[nn.Module], class_count: int, multilabel: bool
    ) -> None:
        """Combine trained networks.

        Args:
            standardiser: The preprocessing applied before every member.
            members: The trained networks.
            class_count: The number of leading outputs to export; later ones are auxiliary labels.
            multilabel: If True, apply a sigmoid to the logits instead of a softmax.
        """
        super().__init__()
        self.standardise, self.members = standardiser, nn.ModuleList(members)
        self.classes, self.multilabel = class_count, multilabel

    def forward(self, signal: Tensor) -> tuple[Tensor, Tensor]:
        """Return the (batch_size, class_count) probabilities and the (batch_size, class_count, step_count) maps.

        Args:
            signal: Shape (batch_size, lead_count, sample_count), not standardised.
        """
        x = self.standardise(signal)
        activation_maps = torch.stack([member(x)[:, : self.classes] for member in self.members])
        logits = activation_maps.mean(3)
        return (logits.sigmoid() if self.multilabel else logits.softmax(2)).mean(0), activation_maps.mean(0)
