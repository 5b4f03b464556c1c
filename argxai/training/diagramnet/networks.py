"""The 1D U-Net of stages 2 and 3, and its loss functions."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from argxai.families.diagramnet.classes import CLASSES, STATES
from argxai.modalities.audio.envelope import INPUT_CHANNEL_COUNT
from argxai.training.diagramnet.clips import UNKNOWN_LABEL

LAYER_WIDTHS = (16, 32, 48, 64)
SMOOTHING_WEIGHT = 0.15  # both values are from Farha and Gall (2019), whose loss the paper uses
MAX_SMOOTHING_LOSS = 16.0


def _build_convolution_block(
    input_channels: int, output_channels: int, stride: int = 1, kernel_size: int = 5
) -> nn.Sequential:
    # Two-dimensional layers of height one, since only those have the fast channels-last kernels on a CPU.
    convolution = nn.Conv2d(
        input_channels, output_channels, (1, kernel_size), (1, stride), (0, kernel_size // 2), bias=False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(output_channels), nn.ReLU(inplace=True))


def _upsample_features(features: Tensor, reference: Tensor) -> Tensor:
    """Return `features` upsampled by 2 along the last axis and cropped to the length of `reference`."""
    return functional.interpolate(features, scale_factor=(1.0, 2.0))[..., : reference.shape[-1]]


class UNetOutput(NamedTuple):
    """The logits of the U-Net, and the intermediate features that the rhythm encoder uses."""

    murmur_logits: Tensor
    state_logits: Tensor
    class_logits: Tensor
    summary_features: Tensor  # the decoder's contribution to the input of the class head
    decoder_features: Tensor  # one vector per 4 frames


class UNet(nn.Module):
    """A U-Net for any input length, with murmur and heart state logits per frame, and class logits per 160 ms."""

    def __init__(self) -> None:
        """Build the encoder, the decoder and the output heads, in channels-last memory format."""
        super().__init__()
        bottleneck_width = LAYER_WIDTHS[-1]
        self.down = nn.ModuleList(
            nn.Sequential(
                _build_convolution_block(input_channels, output_channels, 2),
                _build_convolution_block(output_channels, output_channels, kernel_size=3),
            )
            for input_channels, output_channels in pairwise((INPUT_CHANNEL_COUNT, *LAYER_WIDTHS, bottleneck_width))
        )
        self.context = nn.ModuleList(_build_convolution_block(bottleneck_width, bottleneck_width) for _ in range(2))
        decoder_widths = list(pairwise((bottleneck_width, *reversed(LAYER_WIDTHS))))
        self.narrow = nn.ModuleList(
            nn.Conv2d(input_channels, output_channels, 1) for input_channels, output_channels in decoder_widths
        )
        self.up = nn.ModuleList(
            _build_convolution_block(output_channels, output_channels) for _, output_channels in decoder_widths
        )
        self.marks = nn.Conv2d(LAYER_WIDTHS[0], 2 * (1 + len(STATES)), (1, 3), padding=(0, 1))
        # The class head uses decoder features, which locate each sound within the heart cycle.
        self.summary = nn.Sequential(
            _build_convolution_block(LAYER_WIDTHS[2], bottleneck_width, 2),
            _build_convolution_block(bottleneck_width, bottleneck_width, 2),
        )
        self.classes = nn.Conv2d(bottleneck_width, len(CLASSES), 1)
        self.to(memory_format=torch.channels_last)

    def forward(self, envelopes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the murmur, state and class logits, with the shapes that `compute_outputs` states.

        Args:
            envelopes: Shape (batch_size, INPUT_CHANNEL_COUNT, frame_count).
        """
        return self.compute_outputs(envelopes)[:3]

    def compute_outputs(self, envelopes: Tensor) -> UNetOutput:
        """Compute the logits and the intermediate features.

        Args:
            envelopes: Shape (batch_size, INPUT_CHANNEL_COUNT, frame_count).

        Returns:
            Murmur logits of shape (batch_size, frame_count), state logits of shape (batch_size, frame_count, 4), class
            logits of shape (batch_size, class_count, step_count), and two feature tensors.
        """
        features = envelopes[:, :, None].contiguous(memory_format=torch.channels_last)
        skip_connections = []
        for layer in self.down:
            features = layer(features)
            skip_connections.append(features)
        skip_connections.pop()
        for layer in self.context:
            features = features + layer(features)
        bottleneck, decoder_outputs = features, []
        for projection, layer, skip_connection in zip(self.narrow, self.up, reversed(skip_connections), strict=True):
            features = layer(_upsample_features(projection(features), skip_connection) + skip_connection)
            decoder_outputs.append(features)
        summary = self.summary(decoder_outputs[1])
        class_logits = self.classes(bottleneck + summary)[:, :, 0]
        paired_logits = self.marks(features).permute(0, 2, 3, 1)  # each step covers two frames
        frame_logits = paired_logits.reshape(paired_logits.shape[0], -1, 1 + len(STATES))[
            :, : envelopes.shape[-1]
        ].float()
        return UNetOutput(
            frame_logits[:, :, 0],
            frame_logits[:, :, 1:],
            class_logits.float(),
            summary[:, :, 0],
            decoder_outputs[2][:, :, 0],
        )


def compute_smoothing_loss(log_probabilities: Tensor) -> Tensor:
    """Return the truncated mean squared difference between consecutive frames.

    The truncation is a minimum; the paper misprints it as a maximum.

    Args:
        log_probabilities: Shape (batch_size, frame_count).
    """
    differences = log_probabilities[:, 1:] - log_probabilities[:, :-1].detach()
    return differences.square().clamp(max=MAX_SMOOTHING_LOSS).mean()


def compute_state_loss(logits: Tensor, state_labels: Tensor) -> Tensor:
    """Return the mean cross-entropy over the frames with a known state.

    Args:
        logits: Shape (batch_size, frame_count, 4).
        state_labels: Shape (batch_size, frame_count); `UNKNOWN_LABEL` is ignored.
    """
    total_loss = functional.cross_entropy(
        logits.transpose(1, 2), state_labels.long(), ignore_index=UNKNOWN_LABEL, reduction="sum"
    )
    return total_loss / (state_labels != UNKNOWN_LABEL).sum().clamp(min=1)


def compute_class_loss(logits: Tensor, class_mask: Tensor) -> Tensor:
    """Return the partial-label cross-entropy, with label smoothing of 0.02 against overconfidence.

    Args:
        logits: Shape (batch_size, class_count).
        class_mask: The same shape; True for each class that may be the true one.
    """
    log_probabilities = logits.log_softmax(dim=1)
    return (
        -0.98 * log_probabilities.masked_fill(~class_mask, -1e4).logsumexp(dim=1).mean()
        - 0.02 * log_probabilities.mean()
    )


def compute_multitask_loss(
    network: UNet, envelopes: Tensor, class_mask: Tensor, state_labels: Tensor, murmur_labels: Tensor
) -> Tensor:
    """Return the weighted sum of the murmur mask, smoothing, state and class losses.

    Args:
        network: The network to run.
        envelopes: Shape (batch_size, INPUT_CHANNEL_COUNT, frame_count).
        class_mask: The candidate classes, of shape (batch_size, class_count).
        state_labels: Shape (batch_size, frame_count).
        murmur_labels: Shape (batch_size, frame_count).
    """
    murmur_logits, state_logits, class_logits = network(envelopes)
    known_mask = (murmur_labels != UNKNOWN_LABEL).float()
    mask_loss = functional.binary_cross_entropy_with_logits(
        murmur_logits, murmur_labels.float(), known_mask, reduction="sum"
    )
    return (
        2 * mask_loss / known_mask.sum().clamp(min=1)
        + SMOOTHING_WEIGHT * compute_smoothing_loss(functional.logsigmoid(murmur_logits))
        + compute_state_loss(state_logits, state_labels)
        + compute_class_loss(class_logits.mean(dim=2), class_mask)
    )


def compute_cycle_loss(
    network: UNet, envelopes: Tensor, _class_mask: Tensor, state_labels: Tensor, _murmur_labels: Tensor
) -> Tensor:
    """Return the state loss alone, with the signature of `compute_multitask_loss`.

    Args:
        network: The network to run.
        envelopes: Shape (batch_size, INPUT_CHANNEL_COUNT, frame_count).
        _class_mask: Unused.
        state_labels: Shape (batch_size, frame_count).
        _murmur_labels: Unused.
    """
    return compute_state_loss(network(envelopes)[1], state_labels)
