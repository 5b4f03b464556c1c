"""Audio and text features, precomputed once for all folds. The outputs of frozen encoders are cached."""

import hashlib
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from argxai.families.hsdreport.windows import extract_windows
from argxai.io.atomic import PRIVATE_FILE_MODE, open_atomic_file
from argxai.modalities.audio.envelope import Floats, build_network_input
from argxai.modalities.audio.reader import decode_audio
from argxai.models.onnx import open_session
from argxai.schema.errors import CaseError
from argxai.training.heart_sounds.distractors import DISTRACTOR_KINDS, simulate_distractor
from argxai.training.heart_sounds.simulator import HEART_SOUND_KINDS, simulate_heart_sound
from argxai.training.hsdreport.augmentation import sample_augmented_window
from argxai.training.hsdreport.corpus import AuscultationCorpus
from argxai.training.hsdreport.encoders import DEVICE, AudioEncoder, TextEncoder
from argxai.training.hsdreport.lexicon import Lexicon

MAX_DESCRIPTION_COUNT = 10
NORMAL_REPORT_TEXT = "no abnormality"


@dataclass(frozen=True)
class HSDreportTrainingConfig:
    """The encoders and hyperparameters of a training run, which are recorded in the pack's card."""

    audio_encoder: str = "microsoft/resnet-50"
    stages: int = 2
    text_encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    fine_tune: bool = False
    views: int = 12  # augmented windows of each recording
    epochs: int = 30
    learning_rate: float = 2e-3
    seed: int = 0


class WindowFeatures(NamedTuple):
    """The two feature arrays of a set of windows, with the same leading axes."""

    spectral_features: Floats  # ResNet features, or log filter banks if the ResNet is fine-tuned
    rhythm_features: Floats  # band powers before the rhythm encoder is applied, and its output afterwards


class PrecomputedFeatures(NamedTuple):
    """The features of all training, evaluation and simulated windows for one rhythm encoder."""

    augmented_windows: WindowFeatures  # leading axes (recording_count, view_count)
    recording_windows: list[WindowFeatures]  # the inference windows of each recording's longest non-silent segment
    simulated_windows: WindowFeatures  # the first axis is (distractor, normal heart sound, murmur)


class AudioFeatureStore:
    """Computes and caches the audio features that are the input of the trainable layers."""

    def __init__(
        self,
        corpus: AuscultationCorpus,
        config: HSDreportTrainingConfig,
        cache_directory: Path,
        load_weights: bool = True,
    ) -> None:
        """Load the audio encoder and derive the cache key. Features are computed on first use.

        Args:
            corpus: Supplies the recordings.
            config: Selects the encoder, the number of augmented windows and the seed.
            cache_directory: Stores the computed features.
            load_weights: Whether to load the pretrained weights; False initializes them randomly.

        Raises:
            OptionError: If the audio encoder cannot be loaded.
        """
        self._config = config
        self._paths = [recording.path for patient in corpus.patients for recording in patient.recordings]
        self.encoder = AudioEncoder(config.audio_encoder, config.stages, load_weights).to(DEVICE)
        file_signatures = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in self._paths]
        cache_key = (
            file_signatures,
            config.audio_encoder,
            config.stages,
            config.fine_tune,
            config.views,
            config.seed,
            load_weights,
        )
        self._cache_path = cache_directory / hashlib.sha256(repr(cache_key).encode()).hexdigest()[:16]
        self._features_by_encoder: dict[bytes, PrecomputedFeatures] = {}
        if not load_weights:  # initialize the running statistics of batch normalization
            rng = np.random.default_rng(config.seed)
            example_banks = np.array(
                [
                    sample_augmented_window(rng, simulate_heart_sound(kind, 0).samples)[0]
                    for kind in HEART_SOUND_KINDS * 4
                ]
            )
            with torch.no_grad():
                for layer in self.encoder.modules():
                    if isinstance(layer, nn.BatchNorm2d):
                        layer.momentum = 1.0
                self.encoder.train()(torch.as_tensor(example_banks, device=DEVICE))
            self.encoder.eval()

    def create_trainable_encoder(self) -> nn.Module:
        """Return a copy of the audio encoder for fine-tuning, or the identity if its outputs are precomputed."""
        return deepcopy(self.encoder) if self._config.fine_tune else nn.Identity()

    def compute_frozen_features(self, windows: NDArray[np.floating]) -> Tensor:
        """Return the audio encoder's features before fine-tuning, of shape (window_count, feature_count).

        Args:
            windows: The `spectral_features` of a `WindowFeatures`, with one leading axis.
        """
        return torch.as_tensor(self._encode_banks(windows) if self._config.fine_tune else windows).float()

    def get_features(self, rhythm_encoder: bytes) -> PrecomputedFeatures:
        """Return the features of all windows, computed once for each rhythm encoder.

        Args:
            rhythm_encoder: The encoder as ONNX.

        Raises:
            CaseError: If a recording is silent.
        """
        if rhythm_encoder not in self._features_by_encoder:
            session = open_session(rhythm_encoder)

            def encode_rhythm(features: WindowFeatures) -> WindowFeatures:
                return WindowFeatures(
                    features.spectral_features,
                    session.run(None, {"envelopes": build_network_input(features.rhythm_features)})[0],
                )

            augmented_windows, recording_windows, simulated_windows = (
                [*map(encode_rhythm, window_features)] for window_features in self._base_features
            )
            self._features_by_encoder[rhythm_encoder] = PrecomputedFeatures(
                _stack_features(augmented_windows), recording_windows, _stack_features(simulated_windows)
            )
        return self._features_by_encoder[rhythm_encoder]

    @cached_property
    def _base_features(self) -> tuple[list[WindowFeatures], ...]:
        return tuple(
            self._get_or_compute(compute_features)
            for compute_features in (
                self._compute_augmented_windows,
                self._compute_recording_windows,
                self._compute_simulated_windows,
            )
        )

    def _compute_augmented_windows(self) -> list[WindowFeatures]:
        rng = np.random.default_rng(self._config.seed)
        return [self._augment_waveforms(rng, [decode_audio(path)] * self._config.views) for path in self._paths]

    def _compute_recording_windows(self) -> list[WindowFeatures]:
        window_features = []
        for path in self._paths:
            if not (window_groups := extract_windows(decode_audio(path))):
                raise CaseError(
                    f"The recording '{path.name}' is silent.", field="data", cure="Remove or replace the recording."
                )
            banks, envelopes, _ = max(
                window_groups, key=lambda window_group: window_group.spans[-1][1] - window_group.spans[0][0]
            )
            window_features.append(self._prepare_features(banks, envelopes))
        return window_features

    def _compute_simulated_windows(self) -> list[WindowFeatures]:
        rng, seeds = np.random.default_rng(self._config.seed), range(1000, 1000 + 6 * self._config.views)
        distractors = [simulate_distractor(kind, seed, 3) for kind in DISTRACTOR_KINDS for seed in seeds]
        normal_waveforms, murmur_waveforms = (
            [
                simulate_heart_sound(kinds[index % len(kinds)], 1000 + index, 3).samples
                for index in range(len(distractors))
            ]
            for kinds in (["N"], HEART_SOUND_KINDS[1:])
        )
        return [
            self._augment_waveforms(rng, waveforms) for waveforms in (distractors, normal_waveforms, murmur_waveforms)
        ]

    def _augment_waveforms(self, rng: np.random.Generator, waveforms: Sequence[Floats]) -> WindowFeatures:
        return self._prepare_features(
            *_stack_features([WindowFeatures(*sample_augmented_window(rng, samples)) for samples in waveforms])
        )

    def _prepare_features(self, banks: Floats, envelopes: Floats) -> WindowFeatures:
        return WindowFeatures(banks if self._config.fine_tune else self._encode_banks(banks), envelopes)

    @torch.no_grad()
    def _encode_banks(self, banks: NDArray[np.floating]) -> Floats:
        batch_outputs = [self.encoder(batch.to(DEVICE)).cpu() for batch in torch.split(torch.as_tensor(banks), 16)]
        return np.asarray(torch.cat(batch_outputs).numpy())

    def _get_or_compute(self, compute_features: Callable[[], list[WindowFeatures]]) -> list[WindowFeatures]:
        path = self._cache_path.with_suffix(f".{compute_features.__name__}.npz")
        if not path.exists():
            arrays = [array for features in compute_features() for array in features]
            with open_atomic_file(path, mode=PRIVATE_FILE_MODE) as stream:  # patients' spectrograms
                np.savez(stream, *arrays)
        with np.load(path) as archive:
            arrays = list(archive.values())
        return list(map(WindowFeatures, arrays[::2], arrays[1::2], strict=True))


def _stack_features(window_features: Sequence[WindowFeatures]) -> WindowFeatures:
    return WindowFeatures(
        np.array([features.spectral_features for features in window_features]),
        np.array([features.rhythm_features for features in window_features]),
    )


class TextFeatureStore:
    """The embeddings of all texts used in training and inference, with the indices of each kind of text."""

    def __init__(
        self, corpus: AuscultationCorpus, lexicon: Lexicon, config: HSDreportTrainingConfig, load_weights: bool = True
    ) -> None:
        """Collect and embed the label names, definitions, descriptions and per-patient report texts.

        Args:
            corpus: Supplies the labels and each patient's positive labels.
            lexicon: Supplies the texts of each label.
            config: Selects the text encoder and whether it is fine-tuned.
            load_weights: Whether to load the pretrained weights; False initializes them randomly.

        Raises:
            OptionError: If the text encoder cannot be loaded.
        """
        self._fine_tune = config.fine_tune
        index_by_text: dict[str, int] = {}

        def register_texts(texts: Sequence[str]) -> NDArray[np.int64]:
            return np.array([index_by_text.setdefault(text, len(index_by_text)) for text in texts], dtype=np.int64)

        entries = [lexicon[label] for label in corpus.labels]
        description_count = min(MAX_DESCRIPTION_COUNT, *(len(entry.descriptions) for entry in entries))
        self.name_indices = register_texts([entry.name for entry in entries])
        # Each query starts with its label's name; otherwise a small text encoder confuses the labels' queries.
        self.definition_indices = register_texts([f"{entry.name}: {entry.definition}" for entry in entries])
        self.description_indices = np.array(
            [
                register_texts([f"{entry.name}: {text}" for text in entry.descriptions[:description_count]])
                for entry in entries
            ]
        )
        positive_label_names = [
            [lexicon[label].name for label in corpus.labels if patient.labels.get(label)] for patient in corpus.patients
        ]
        self.report_indices = register_texts(
            [" [SEP] ".join(names) or NORMAL_REPORT_TEXT for names in positive_label_names]
        )
        self.normal_report_index = int(register_texts([NORMAL_REPORT_TEXT])[0])
        self._encoder = TextEncoder(config.text_encoder, list(index_by_text), load_weights).to(DEVICE)
        with torch.no_grad():
            index_batches = torch.split(torch.arange(len(index_by_text), device=DEVICE), 32)
            self.embeddings = torch.cat([self._encoder(index_batch) for index_batch in index_batches]).cpu()

    def create_trainable_encoder(self) -> nn.Module:
        """Return a module from text indices to embeddings: a copy of the encoder for fine-tuning, or a frozen table."""
        return deepcopy(self._encoder) if self._fine_tune else nn.Embedding.from_pretrained(self.embeddings.clone())  # type: ignore[no-untyped-call]
