"""Pretrain the networks without Yaseen, then fine-tune them on batches that mix Yaseen with the other data."""

import copy
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from argxai.families.diagramnet.classes import NO_MURMUR
from argxai.families.diagramnet.observation import HeartSoundObservation, HeartSoundSegmenter
from argxai.families.diagramnet.shapes import MurmurShape
from argxai.modalities.audio.envelope import FRAME_RATE_HZ, INPUT_CHANNEL_COUNT, Floats
from argxai.training.diagramnet.clips import UNKNOWN_LABEL, ClipPool, TrainingClip, build_frame_labels, sample_batches
from argxai.training.diagramnet.corpus import DiagramNetCorpus
from argxai.training.diagramnet.networks import UNet, compute_cycle_loss, compute_multitask_loss
from argxai.training.export import export_onnx
from argxai.training.heart_sounds.datasets import YaseenClip
from argxai.training.loop import TrainingSchedule, train_network

_EXCERPT_FRAME_COUNTS = (200, 448, 448, 704)  # frames


def export_unet(network: UNet) -> bytes:
    """Return a U-Net as ONNX with a dynamic time axis.

    Args:
        network: The trained network.
    """
    outputs = {"murmur": {1: "frames"}, "states": {1: "frames"}, "classes": {2: "steps"}}
    return export_onnx(network, torch.zeros(1, INPUT_CHANNEL_COUNT, 450), {"envelopes": {2: "frames"}}, outputs)


def build_pseudo_labelled_clip(
    power: Floats, label: str, observation: HeartSoundObservation, shape: MurmurShape
) -> TrainingClip:
    """Label the frames of a Yaseen clip with the predictions of networks that were not trained on Yaseen.

    Args:
        power: The clip's band powers, of shape (band_count, frame_count).
        label: The clip's true diagnosis.
        observation: The networks' segmentation of the clip.
        shape: The murmur shape of `label`.

    Returns:
        The model-labelled clip. Its frame labels are unknown if `label` is a disease and no murmur was detected in its
        phase.
    """
    frame_count = power.shape[1]
    states = build_frame_labels(frame_count, [(*run.span_seconds, run.value) for run in observation.cycle])
    if label == NO_MURMUR:
        return TrainingClip(power, frozenset({label}), states, build_frame_labels(frame_count, default_label=0))
    if observation.murmur and observation.murmur.phase == shape.phase:
        phase_mask = states == observation.murmur.segments[0].value
        return TrainingClip(
            power,
            frozenset({label}),
            states,
            np.where(states == UNKNOWN_LABEL, states, observation.murmur_mask & phase_mask),
        )
    return TrainingClip(power, frozenset({label}), build_frame_labels(frame_count), build_frame_labels(frame_count))


def compute_source_weights(clips: Sequence[YaseenClip]) -> np.ndarray:
    """Compute sampling weights that balance the classes.

    A source's total weight is proportional to the square root of its size, since its clips are near-duplicates.

    Args:
        clips: The clips to weight.

    Returns:
        Shape (len(clips),), summing to 1.
    """
    source_sizes = Counter(clip.source for clip in clips)
    weights = np.array([source_sizes[clip.source] ** -0.5 for clip in clips])
    labels = np.array([clip.label for clip in clips])
    weights /= [weights[labels == label].sum() for label in labels]
    return np.asarray(weights / weights.sum())


@dataclass
class DiagramNetTrainer:
    """Trains DiagramNet's networks, and caches those that all folds share."""

    corpus: DiagramNetCorpus
    yaseen_powers: Mapping[YaseenClip, Floats]  # band powers
    shapes: Mapping[str, MurmurShape]
    checkpoint_directory: Path
    seed: int = 0
    training_scale: float = 1.0  # scales the number of steps

    def _train_network(
        self,
        title: str,
        initial_network: UNet | None,
        pools: list[ClipPool],
        compute_loss: Callable[..., Tensor],
        epoch_count: int,
        learning_rate: float,
        frame_counts: Sequence[int] = _EXCERPT_FRAME_COUNTS,
    ) -> UNet:
        batch_count = max(1, round(400 * self.training_scale))
        return train_network(
            UNet if initial_network is None else lambda: copy.deepcopy(initial_network),
            lambda rng: sample_batches(rng, pools, self.corpus.distractor_clips, batch_count, frame_counts),
            compute_loss,
            TrainingSchedule(epoch_count, learning_rate, 0.05, seed=self.seed, bfloat16=True),
            checkpoint_path=self.checkpoint_directory / f"{title}.checkpoint",
            title=title,
        )

    @cached_property
    def pretrained_network(self) -> UNet:
        """Return the U-Net trained on every source except Yaseen."""
        return self._train_network(
            "Pretraining", None, self.corpus.build_pools(0.38, 0.36, 0.14, 0.04, 0.08), compute_multitask_loss, 36, 4e-3
        )

    @cached_property
    def cycle_network(self) -> bytes:
        """Return the heart cycle network as ONNX. It is not trained on Yaseen, so all folds share it."""
        pools = self.corpus.build_pools(0.4, 0.45, 0.15, 0, 0)
        return export_unet(
            self._train_network("S1 and S2", self.pretrained_network, pools, compute_cycle_loss, 6, 1.5e-3)
        )

    @cached_property
    def _pseudo_labelled_clips(self) -> dict[YaseenClip, TrainingClip]:
        segmenter = HeartSoundSegmenter(export_unet(self.pretrained_network), self.cycle_network)
        return {
            clip: build_pseudo_labelled_clip(
                power, clip.label, segmenter.segment_recording(power), self.shapes[clip.label]
            )
            for clip, power in self.yaseen_powers.items()
        }

    def train_murmur_network(self, title: str, clips: Sequence[YaseenClip]) -> bytes:
        """Fine-tune the murmur network with the settings used for the pack and for cross-validation.

        Args:
            title: Names the progress output and the checkpoint file.
            clips: The Yaseen clips to train on.

        Returns:
            The network as ONNX.
        """
        yaseen_pool = ClipPool(
            [self._pseudo_labelled_clips[clip] for clip in clips],
            0.25,
            (0.8, 1.25),
            sampling_weights=compute_source_weights(clips),
        )
        pools = [yaseen_pool, *self.corpus.build_pools(0.25, 0.3, 0.09, 0.04, 0.07)]
        return export_unet(self._train_network(title, self.pretrained_network, pools, compute_multitask_loss, 5, 1e-3))

    def train_paper_network(self, clips: Sequence[YaseenClip]) -> bytes:
        """Fine-tune the murmur network for the paper's protocol: 1 s windows, with test clips from the same sources.

        Args:
            clips: The Yaseen clips to train on.

        Returns:
            The network as ONNX.
        """
        yaseen_pool = ClipPool(
            [self._pseudo_labelled_clips[clip] for clip in clips], 0.9, (0.9, 1.1), augmentation_probability=0.2
        )
        pools = [yaseen_pool, *self.corpus.build_pools(0.08, 0, 0, 0, 0.02)]
        return export_unet(
            self._train_network(
                "Paper's protocol", self.pretrained_network, pools, compute_multitask_loss, 20, 2e-3, [FRAME_RATE_HZ]
            )
        )
