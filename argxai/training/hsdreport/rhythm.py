"""The rhythm encoder: DiagramNet's U-Net, trained on CirCor's heart phases, with its features pooled by phase.

A ResNet's mean over a window cannot distinguish a faint systolic murmur from stationary noise.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from argxai.families.diagramnet.classes import DIASTOLE, SYSTOLE
from argxai.families.hsdreport.model import RHYTHM_FILE_NAME
from argxai.io.resources import get_resource_directory
from argxai.modalities.audio.envelope import INPUT_CHANNEL_COUNT
from argxai.training.diagramnet.clips import sample_batches
from argxai.training.diagramnet.corpus import DiagramNetCorpus, build_circor_clips, simulate_clips
from argxai.training.diagramnet.networks import UNet, compute_multitask_loss
from argxai.training.export import export_onnx
from argxai.training.heart_sounds.datasets import read_circor
from argxai.training.loop import TrainingSchedule, train_network

RhythmEncoderFactory = Callable[[frozenset[str]], bytes]
"""Maps held-out patient groups to an ONNX encoder that was not trained on them."""

_BATCHES_PER_EPOCH = 110
_SIMULATED_CLIPS_PER_EPOCH = 10  # of each kind
_EXCERPT_FRAME_COUNT = 448


class RhythmEncoder(nn.Module):
    """Pools a U-Net's outputs by heart cycle state into one feature vector per window."""

    def __init__(self, network: UNet) -> None:
        """Wrap a U-Net.

        Args:
            network: The trained U-Net.
        """
        super().__init__()
        self.network = network

    def forward(self, envelopes: Tensor) -> Tensor:
        """Compute the rhythm features of a batch of windows.

        Args:
            envelopes: Shape (window_count, INPUT_CHANNEL_COUNT, frame_count).

        Returns:
            Shape (window_count, feature_count): the class logits, the summary features, the murmur outputs and bands
            pooled by state, and the decoder features pooled over systole and diastole.
        """
        outputs = self.network.compute_outputs(envelopes)
        state_probabilities = outputs.state_logits.softmax(dim=2)
        pooling_weights = state_probabilities / (state_probabilities.sum(dim=1, keepdim=True) + 1)
        class_logits, murmur_logits = outputs.class_logits.mean(dim=2), outputs.murmur_logits[:, None]
        state_features = torch.cat([murmur_logits, murmur_logits.sigmoid(), envelopes[:, :-1]], dim=1) @ pooling_weights
        decoder_features = functional.interpolate(outputs.decoder_features, scale_factor=4.0)[
            ..., : pooling_weights.shape[1]
        ]
        phase_features = decoder_features @ pooling_weights[..., [SYSTOLE, DIASTOLE]]
        feature_groups = [
            class_logits - class_logits.mean(dim=1, keepdim=True),
            outputs.summary_features.mean(dim=2),
            state_features,
            phase_features,
        ]
        return torch.cat([feature_group.flatten(1) for feature_group in feature_groups], dim=1)


def read_builtin_rhythm_encoder(_: frozenset[str]) -> bytes:
    """Return the built-in pack's rhythm encoder as ONNX, for user data, which has no state annotations to train on.

    Args:
        _: The held-out patient groups; unused.
    """
    return (get_resource_directory("knowledge") / "packs" / "auscultation" / RHYTHM_FILE_NAME).read_bytes()


def create_rhythm_encoder_factory(
    circor_directory: Path, epoch_count: int, seed: int, checkpoint_directory: Path
) -> RhythmEncoderFactory:
    """Create a factory that trains and caches one rhythm encoder for each set of held-out subjects.

    The encoder is trained on murmur labels, so each fold needs a separate one to prevent leakage.

    Args:
        circor_directory: The directory of the CirCor data set.
        epoch_count: The number of training epochs.
        seed: The random seed.
        checkpoint_directory: Stores one checkpoint per encoder.

    Returns:
        A function from held-out subject ids to an ONNX encoder.
    """
    rng = np.random.default_rng(seed)
    heart_clips, distractor_clips = simulate_clips(_SIMULATED_CLIPS_PER_EPOCH * epoch_count, seed)
    subject_clips = [
        (recording.subject, *build_circor_clips(recording, rng)) for recording in read_circor(circor_directory)
    ]

    @cache
    def train_encoder(held_out_subjects: frozenset[str]) -> bytes:
        real_clips = [
            clip
            for subject, recording_clips, _ in subject_clips
            if subject not in held_out_subjects
            for clip in recording_clips
        ]
        mixed_clips = [
            clip
            for subject, _, recording_clips in subject_clips
            if subject not in held_out_subjects
            for clip in recording_clips
        ]
        pools = DiagramNetCorpus(heart_clips, distractor_clips, real_clips, mixed_clips, []).build_pools(
            0.25, 0.6, 0.12, 0, 0.03
        )
        network = train_network(
            UNet,
            lambda rng: sample_batches(rng, pools, distractor_clips, _BATCHES_PER_EPOCH, [_EXCERPT_FRAME_COUNT]),
            compute_multitask_loss,
            TrainingSchedule(epoch_count, 4e-3, 0.05, seed=seed, bfloat16=True),
            checkpoint_path=checkpoint_directory / f"rhythm-without-{min(held_out_subjects, default='none')}.pt",
            title="Rhythm encoder",
        )
        example_input, window_axis = torch.zeros(2, INPUT_CHANNEL_COUNT, _EXCERPT_FRAME_COUNT), {0: "windows"}
        return export_onnx(
            RhythmEncoder(network), example_input, {"envelopes": window_axis | {2: "frames"}}, {"rhythm": window_axis}
        )

    return train_encoder
