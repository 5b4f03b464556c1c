"""Train an HSDreport network on a subset of the patients, and score all patients with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from argxai.families.hsdreport.model import compute_heart_window_mask
from argxai.io.sites import SITES, encode_site
from argxai.models.base import Floats
from argxai.training.hsdreport.corpus import AuscultationCorpus
from argxai.training.hsdreport.encoders import DEVICE
from argxai.training.hsdreport.features import (
    AudioFeatureStore,
    HSDreportTrainingConfig,
    PrecomputedFeatures,
    TextFeatureStore,
)
from argxai.training.hsdreport.lexicon import Lexicon
from argxai.training.hsdreport.network import HSDreportNetwork, WindowTokenEncoder
from argxai.training.hsdreport.rhythm import RhythmEncoderFactory, read_builtin_rhythm_encoder
from argxai.training.loop import Batch, TrainingSchedule, iter_shuffled_batches, train_network

IndexArray = NDArray[np.intp]

_BATCH_SIZE = 32
_WINDOWS_PER_RECORDING = 3  # in each training case
_SIMULATED_WINDOWS_PER_KIND = 8  # in each batch


@dataclass(frozen=True)
class AblationConfig:
    """Switches for ablation studies. The defaults select the full method."""

    use_linear_head: bool = False
    use_name_queries: bool = False
    use_contrastive_loss: bool = True
    use_rhythm_features: bool = True


@dataclass(frozen=True)
class HSDreportTrainer:
    """A corpus with its precomputed features and configuration, from which networks are trained and scored."""

    corpus: AuscultationCorpus
    audio_features: AudioFeatureStore
    text_features: TextFeatureStore
    config: HSDreportTrainingConfig
    lexicon: Lexicon
    rhythm_encoder_factory: RhythmEncoderFactory = read_builtin_rhythm_encoder

    @cached_property
    def true_labels(self) -> Floats:
        """Return the labels, of shape (patient_count, label_count): 1, 0 or NaN for unknown."""
        labels = self.corpus.labels
        return np.array(
            [[patient.labels.get(label, np.nan) for label in labels] for patient in self.corpus.patients], float
        )

    @cached_property
    def descriptor_parents(self) -> dict[int, int]:
        """Return a mapping from each descriptor's index to its parent label's index, such as "harsh" to "murmur"."""
        labels = self.corpus.labels
        entries = enumerate(self.lexicon[label] for label in labels)
        return {
            label_index: labels.index(entry.requires)
            for label_index, entry in entries
            if entry.aspect and entry.requires in labels
        }

    @cached_property
    def targets(self) -> Floats:
        """Return the training targets: `true_labels`, with a descriptor set to NaN where its parent label is 0."""
        targets = self.true_labels.copy()
        for descriptor_index, parent_index in self.descriptor_parents.items():
            targets[self.true_labels[:, parent_index] == 0, descriptor_index] = np.nan
        return targets

    @cached_property
    def recording_indices(self) -> list[IndexArray]:
        """Return, for each patient, the indices of that patient's recordings among all recordings."""
        end_indices = np.cumsum([len(patient.recordings) for patient in self.corpus.patients])
        return np.split(np.arange(end_indices[-1]), end_indices[:-1])

    @cached_property
    def site_codes(self) -> IndexArray:
        """Return the site code of every recording, with shape (recording_count,)."""
        return np.array(
            [encode_site(recording.site) for patient in self.corpus.patients for recording in patient.recordings]
        )

    def get_query_indices(self, variant: AblationConfig) -> NDArray[np.int64]:
        """Return the text indices of the inference queries, of shape (label_count, description_count).

        Args:
            variant: With name queries or the linear head, each label has a single query, its name.
        """
        return (
            self.text_features.name_indices[:, None]
            if variant.use_name_queries or variant.use_linear_head
            else self.text_features.description_indices
        )

    def get_rhythm_encoder(self, training_rows: IndexArray) -> bytes:
        """Return a rhythm encoder, as ONNX, that was trained on no held-out patient group.

        Args:
            training_rows: The indices of the training patients.
        """
        groups = [patient.group for patient in self.corpus.patients]
        return self.rhythm_encoder_factory(frozenset(groups).difference(groups[row] for row in training_rows))

    def fit_network(
        self, training_rows: IndexArray, variant: AblationConfig, checkpoint_path: Path | None = None
    ) -> HSDreportNetwork:
        """Return a network trained on a subset of the patients.

        Args:
            training_rows: The indices of the training patients.
            variant: The ablation settings.
            checkpoint_path: The file from which an interrupted run resumes; None disables checkpoints.
        """
        config, text_features = self.config, self.text_features
        query_indices = text_features.name_indices if variant.use_name_queries else text_features.definition_indices
        features = self.audio_features.get_features(self.get_rhythm_encoder(training_rows))
        spectral_features, rhythm_features = (
            array[np.concatenate([self.recording_indices[row] for row in training_rows]), 0]
            for array in features.augmented_windows
        )
        # A label's weight is inverse to its number of known patients, times 1 plus its number of descriptors.
        label_weights = len(training_rows) / np.maximum((~np.isnan(self.targets[training_rows])).sum(axis=0), 1)
        label_weights *= 1 + np.bincount(
            np.array([*self.descriptor_parents.values()], dtype=np.intp), minlength=len(label_weights)
        )

        def build_network() -> HSDreportNetwork:
            token_encoder = WindowTokenEncoder(
                self.audio_features.create_trainable_encoder(),
                self.audio_features.compute_frozen_features(spectral_features),
                torch.as_tensor(rhythm_features),
                variant.use_rhythm_features,
            )
            return HSDreportNetwork(
                token_encoder,
                text_features.create_trainable_encoder(),
                text_features.embeddings[query_indices],
                set(self.site_codes.tolist()),
                variant.use_linear_head,
            )

        def compute_loss(network: HSDreportNetwork, *batch: Tensor) -> Tensor:
            *windows, site_codes, window_mask, targets, report_indices = batch
            window_tokens, heart_logits = network.tokens(*windows)
            tokens = window_tokens.new_zeros(*window_mask.shape, window_tokens.shape[1])
            tokens[window_mask > 0] = window_tokens[3 * _SIMULATED_WINDOWS_PER_KIND :]
            queries = targets.new_tensor(query_indices, dtype=torch.long)
            logits = network.compute_logits(tokens, site_codes, window_mask, queries)
            label_losses = cross_entropy(
                logits, targets.nan_to_num(), ~targets.isnan() * targets.new_tensor(label_weights), reduction="none"
            )
            total_loss = label_losses.sum(dim=1).mean()
            for group_logits, is_heart in zip(
                heart_logits.tensor_split([_SIMULATED_WINDOWS_PER_KIND, 3 * _SIMULATED_WINDOWS_PER_KIND]),
                (0, 1, 1),
                strict=True,
            ):
                total_loss = total_loss + cross_entropy(group_logits, torch.full_like(group_logits, is_heart))
            if "murmur" in self.corpus.labels:
                simulated_logits = self._score_simulated_cases(
                    network, window_tokens[_SIMULATED_WINDOWS_PER_KIND : 3 * _SIMULATED_WINDOWS_PER_KIND], queries
                )
                murmur_logits = simulated_logits[:, self.corpus.labels.index("murmur")]
                total_loss = total_loss + cross_entropy(
                    murmur_logits, murmur_logits.new_tensor([0, 1]).repeat_interleave(_SIMULATED_WINDOWS_PER_KIND)
                )
            return (
                total_loss + network.compute_contrastive_loss(tokens, window_mask, report_indices)
                if variant.use_contrastive_loss
                else total_loss
            )

        schedule = TrainingSchedule(
            config.epochs, config.learning_rate, weight_decay=0.02, warmup=0.2, seed=config.seed
        )
        return train_network(
            build_network,
            lambda rng: self._generate_batches(rng, training_rows, features),
            compute_loss,
            schedule,
            checkpoint_path=checkpoint_path,
        )

    def _score_simulated_cases(self, network: HSDreportNetwork, tokens: Tensor, queries: Tensor) -> Tensor:
        """Return logits of shape (len(tokens), label_count) for simulated windows, each with up to 7 normal windows.

        `tokens` has the normal windows first, then those with murmurs. Real murmurs rarely mask the heart sounds or
        occur at only one site, so without these cases the model misses such murmurs.
        """
        context_tokens = tokens[
            torch.randint(_SIMULATED_WINDOWS_PER_KIND, (len(tokens), _SIMULATED_WINDOWS_PER_KIND - 1))
        ]
        case_tokens = torch.cat([tokens[:, None], context_tokens], dim=1)
        site_codes = queries.new_tensor(self.site_codes)[torch.randint(len(self.site_codes), case_tokens.shape[:2])]
        window_mask = torch.arange(_SIMULATED_WINDOWS_PER_KIND) <= torch.randint(
            _SIMULATED_WINDOWS_PER_KIND, (len(tokens), 1)
        )
        return network.compute_logits(case_tokens, site_codes, window_mask.to(tokens), queries)

    def _generate_batches(
        self, rng: Generator, training_rows: IndexArray, features: PrecomputedFeatures
    ) -> Iterator[Batch]:
        """Yield training batches in which some cases drop recordings or site codes, as may happen at inference."""
        augmented_windows, _, simulated_windows = features
        for (batch_rows,) in iter_shuffled_batches(rng, _BATCH_SIZE, training_rows):
            site_codes = np.zeros((len(batch_rows), len(SITES) * _WINDOWS_PER_RECORDING), dtype=np.int64)
            window_mask = np.zeros(site_codes.shape, dtype=np.float32)
            targets = self.targets[batch_rows].astype(np.float32)
            report_indices = self.text_features.report_indices[batch_rows]
            kind_indices = np.repeat(range(3), _SIMULATED_WINDOWS_PER_KIND)
            window_indices = rng.integers(simulated_windows.rhythm_features.shape[1], size=len(kind_indices))
            windows = [[array[kind_indices, window_indices] for array in simulated_windows]]
            for batch_index, row in enumerate(batch_rows):
                recordings = self.corpus.patients[row].recordings
                max_recording_count = min(len(recordings), len(SITES))
                selected_indices = rng.permutation(len(recordings))[
                    : max_recording_count if rng.random() < 0.5 else rng.integers(1, max_recording_count + 1)
                ]
                if not any(recordings[index].is_audible for index in selected_indices):
                    targets[batch_index], report_indices[batch_index] = (
                        0 * targets[batch_index],
                        self.text_features.normal_report_index,
                    )
                    targets[batch_index, list(self.descriptor_parents)] = np.nan
                recording_indices = np.repeat(self.recording_indices[row][selected_indices], _WINDOWS_PER_RECORDING)
                window_indices = rng.integers(augmented_windows.rhythm_features.shape[1], size=len(recording_indices))
                windows.append([array[recording_indices, window_indices] for array in augmented_windows])
                site_codes[batch_index, : len(recording_indices)] = self.site_codes[recording_indices] * (
                    rng.random() > 0.15
                )
                window_mask[batch_index, : len(recording_indices)] = 1
            yield *map(np.concatenate, zip(*windows, strict=True)), site_codes, window_mask, targets, report_indices

    @torch.no_grad()
    def score_patients(
        self, network: HSDreportNetwork, training_rows: IndexArray, variant: AblationConfig
    ) -> tuple[Floats, Floats]:
        """Score every patient in the corpus.

        Args:
            network: A network from `fit_network`.
            training_rows: The patients that `network` was trained on, which select its rhythm encoder.
            variant: The ablation settings of `network`.

        Returns:
            Logits of shape (patient_count, label_count, description_count), and the fraction of usable windows in each
            recording, of shape (recording_count,).
        """
        network.to(DEVICE)
        queries = self.get_query_indices(variant)
        recording_windows = self.audio_features.get_features(self.get_rhythm_encoder(training_rows)).recording_windows
        query_tensor = torch.as_tensor(queries.ravel(), device=DEVICE)
        logits, heart_fractions = [], []
        for recording_indices in self.recording_indices:
            encoder_outputs = [
                network.tokens(*(torch.as_tensor(array, device=DEVICE) for array in recording_windows[recording_index]))
                for recording_index in recording_indices
            ]
            tokens = torch.cat([tokens for tokens, _ in encoder_outputs])[None]
            site_codes = torch.as_tensor(
                np.repeat(
                    self.site_codes[recording_indices], [len(heart_logits) for _, heart_logits in encoder_outputs]
                ),
                device=DEVICE,
            )
            # As at inference, noise windows are masked. A patient with only noise windows is scored on all of them.
            recording_masks = [
                compute_heart_window_mask(heart_logits.cpu().numpy()) for _, heart_logits in encoder_outputs
            ]
            window_mask = torch.as_tensor(np.concatenate(recording_masks), device=DEVICE)
            window_mask = (window_mask | ~window_mask.any()).float()
            logits.append(
                network.compute_logits(tokens, site_codes[None], window_mask[None], query_tensor).cpu().numpy()
            )
            heart_fractions += [mask.mean() for mask in recording_masks]
        network.cpu()
        return np.array(logits, dtype=np.float64).reshape(-1, *queries.shape), np.array(heart_fractions)

    def compute_logit_statistics(self, logits: Floats, training_rows: IndexArray) -> tuple[Floats, Floats]:
        """Compute each description's mean and standard deviation over the training patients with a known target.

        The descriptions are not used in training, so each has an arbitrary offset, which standardization removes.

        Args:
            logits: Shape (patient_count, label_count, description_count).
            training_rows: The indices of the training patients.

        Returns:
            The means and the standard deviations, each of shape (label_count, description_count).
        """
        known_logits = np.ma.masked_array(
            logits[training_rows],
            np.broadcast_to(np.isnan(self.targets[training_rows, :, None]), logits[training_rows].shape),
        )
        return known_logits.mean(axis=0).filled(0), known_logits.std(axis=0).filled(1) + 1e-6
