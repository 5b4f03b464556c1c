"""A multi-scale residual network for whole ECG recordings, whose receptive field of about 6 s spans several beats.

The convolutions are two-dimensional with height 1, because cuDNN and onnxruntime have faster kernels for those.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from argxai.training.series.networks import ACTIVATION_MAP_RATE_HZ, DualScaleInput, SignalStandardiser

INPUT_SCALE_MV = 0.25  # about the standard deviation of a resting ECG
_CHANNEL_MULTIPLE = 16  # the block size of the vectorized convolution kernels
_DROPOUT_PROBABILITY = 0.1


def _build_conv(
    in_channels: int, out_channels: int, kernel_size: int, stride: int = 1, dilation: int = 1
) -> nn.Sequential:
    padding = dilation * (kernel_size // 2)
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, (1, kernel_size), (1, stride), (0, padding), (1, dilation), bias=False),
        nn.BatchNorm2d(out_channels),
    )


class _ResidualBlock(nn.Module):
    def __init__(self, in_channels: int, out_channels: int, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.first = _build_conv(in_channels, out_channels, 5, stride, dilation)
        self.second = _build_conv(out_channels, out_channels, 5, 1, dilation)
        self.shortcut = _build_conv(in_channels, out_channels, 3, stride) if stride > 1 else nn.Identity()
        nn.init.zeros_(self.second.get_parameter("1.weight"))  # each block starts as its shortcut

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.second(torch.relu(self.first(x))) + self.shortcut(x))


class EcgNetwork(nn.Module):
    """A classifier that merges waveform features at 25 Hz with rhythm features at 6.25 Hz."""

    def __init__(
        self, lead_count: int, class_count: int, auxiliary_count: int, sampling_rate: float, width: float = 1
    ) -> None:
        """Build the layers.

        Args:
            lead_count: The number of input leads.
            class_count: The number of classes, each with an activation map.
            auxiliary_count: The number of auxiliary labels, which only training uses.
            sampling_rate: In Hz.
            width: The multiplier of all channel counts.
        """
        super().__init__()
        stem_channels, wave_channels, beat_channels, rhythm_channels, merged_channels = (
            _CHANNEL_MULTIPLE * max(1, round(width * channel_count / _CHANNEL_MULTIPLE))
            for channel_count in (48, 80, 96, 128, 128)
        )
        stem_stride = max(1, round(sampling_rate / (2 * ACTIVATION_MAP_RATE_HZ)))
        self.preprocess = nn.Sequential(SignalStandardiser(0, INPUT_SCALE_MV, sampling_rate), DualScaleInput())
        self.wave_layers = nn.Sequential(
            _build_conv(2 * lead_count, stem_channels, 2 * math.ceil(1.5 * stem_stride) + 1, stem_stride),
            nn.ReLU(),
            _ResidualBlock(stem_channels, stem_channels),
            _ResidualBlock(stem_channels, wave_channels, stride=2),
        )
        self.rhythm_layers = nn.Sequential(
            _ResidualBlock(wave_channels, beat_channels, stride=2),
            _ResidualBlock(beat_channels, beat_channels),
            _ResidualBlock(beat_channels, rhythm_channels, stride=2),
            _ResidualBlock(rhythm_channels, rhythm_channels, dilation=2),
            _build_conv(rhythm_channels, merged_channels, 1),
        )
        self.wave_projection = _build_conv(wave_channels, merged_channels, 1)
        self.dropout = nn.Dropout1d(_DROPOUT_PROBABILITY)
        self.head = nn.Conv1d(merged_channels, class_count, 1)
        self.auxiliary_head = nn.Linear(merged_channels, max(1, auxiliary_count))
        self.pooling_sharpness = nn.Parameter(torch.zeros(class_count, 1))

    def forward(self, signal: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the class logits, the auxiliary logits and the (batch_size, class_count, step_count) maps.

        A class logit is a softmax-weighted mean of its map, with a learned sharpness (auto-pool, McFee et al. 2018).
        A plain mean would dilute a single premature beat in proportion to the duration.

        Args:
            signal: Shape (batch_size, lead_count, sample_count), in mV.
        """
        x = self.preprocess(signal)[:, :, None]
        wave_features = self.wave_layers(x.contiguous(memory_format=torch.channels_last))
        rhythm_features = functional.interpolate(self.rhythm_layers(wave_features), size=wave_features.shape[2:])
        features = self.dropout(torch.relu(self.wave_projection(wave_features) + rhythm_features).flatten(2))
        activation_maps = self.head(features)
        logits = (activation_maps * (self.pooling_sharpness * activation_maps).softmax(2)).sum(2)
        return logits, self.auxiliary_head(features.mean(2)), activation_maps


class EcgEnsemble(nn.Module):
    """The exported model, which averages the logits and the activation maps of its members."""

    def __init__(self, members: Sequence[EcgNetwork], multilabel: bool) -> None:
        """Combine trained networks.

        Args:
            members: The trained networks.
            multilabel: If True, apply a sigmoid to the logits instead of a softmax.
        """
        super().__init__()
        self.members, self.multilabel = nn.ModuleList(members), multilabel

    def forward(self, signal: Tensor) -> tuple[Tensor, Tensor]:
        """Return the (batch_size, class_count) probabilities and the (batch_size, class_count, step_count) maps.

        Args:
            signal: Shape (batch_size, lead_count, sample_count), in mV.
        """
        outputs = [member(signal) for member in self.members]
        logits, activation_maps = (torch.stack([output[index] for output in outputs]).mean(0) for index in (0, 2))
        return logits.sigmoid() if self.multilabel else logits.softmax(1), activation_maps
