"""The HSDreport pack model: two window encoders, and a decoder that stores the embedded descriptions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from argxai.families.hsdreport.filterbanks import compute_filter_banks, compute_silence_mask
from argxai.families.hsdreport.windows import AudioWindowGroup, extract_windows
from argxai.io.documents import read_bytes
from argxai.io.sites import SITES, check_single_patient, encode_site, resolve_site
from argxai.modalities.audio.envelope import Floats, build_network_input
from argxai.models import base
from argxai.models.analysis import AnalyzingModel
from argxai.models.onnx import open_session
from argxai.models.options import ModelOptions, parse_model_options
from argxai.schema.base import Schema
from argxai.schema.case import Case, Recording
from argxai.schema.errors import CaseError, LimitError, PackError
from argxai.schema.spec import PackSpec

RHYTHM_FILE_NAME, ENCODER_FILE_NAME, DECODER_FILE_NAME = MODEL_FILE_NAMES = (
    "rhythm.onnx",
    "encoder.onnx",
    "decoder.onnx",
)

RecordingExclusionReason = Literal["silence", "no_heart_sound"]

_MIN_HEART_LOG_ODDS = -1.0  # below 0, since excluding a noisy heart sound window may miss a murmur
_INFERENCE_BATCH_SIZE = 6  # windows per encoder call and masks per decoder call; bounds memory use


class HsdReportOptions(ModelOptions):
    """The keys under `model` in `pack.yaml` for HSDreport."""

    descriptions: PositiveInt | None = None  # the maximum number of descriptions per label; None uses all


class DecoderQueryLayout(Schema):
    """The layout of the decoder's queries, stored in its ONNX metadata."""

    labels: list[str]
    descriptions: int  # the number of descriptions per label
    described: dict[str, str]  # descriptor to parent label; the output is conditional, as in P(harsh | murmur)


@dataclass(frozen=True)
class EncodedRecording:
    """One recording, with the time spans and encoder tokens of its usable windows."""

    name: str
    input_number: int  # 1-based index in the case's recordings
    site: str | None
    window_spans: list[tuple[float, float]]  # in seconds
    tokens: Floats
    exclusion_reason: RecordingExclusionReason | None  # None if the recording is usable
    noise_seconds: float = 0  # the total duration of the windows excluded as noise


@dataclass(frozen=True)
class AuscultationAnalysis:
    """The encoded recordings of one case and the decoder's output for all their usable windows."""

    recordings: list[EncodedRecording]  # sorted by site
    usable_recordings: list[EncodedRecording]
    log_odds: base.Floats  # shape (label_count, description_count); zeros if no recording is usable


@runtime_checkable
class QueryModel(AnalyzingModel[AuscultationAnalysis], Protocol):
    """A model that scores several descriptions of each label on any subset of a case's windows."""

    def compute_log_odds(
        self, recordings: Sequence[EncodedRecording], window_masks: NDArray[np.bool_], label_indices: Sequence[int]
    ) -> base.Floats:
        """Return log odds of shape (mask_count, len(label_indices), description_count).

        Args:
            recordings: The usable recordings of a case.
            window_masks: Shape (mask_count, window_count), over the windows of all `recordings`; True includes a
                window.
            label_indices: The labels to score, as indices into the pack's hypotheses.
        """


def compute_mean_probability(log_odds: base.Floats) -> base.Floats:
    """Return the sigmoid of the mean log odds over the last axis.

    Args:
        log_odds: Shape (..., description_count).
    """
    return np.asarray((1 + np.tanh(log_odds.mean(axis=-1) / 2)) / 2)


class HSDreport:
    """A multilabel classifier of one patient's heart sound recordings, run from three ONNX files."""

    explainers: tuple[str, ...] = ("auscultation_doubt", "auscultation_occlusion")
    ignores_findings = True  # see `RecordingOnlyModel`

    def __init__(self, pack_directory: Path, labels: Sequence[str], max_description_count: int | None = None) -> None:
        """Load the encoders and the decoder.

        Args:
            pack_directory: Contains the files in `MODEL_FILE_NAMES`.
            labels: The labels to predict, in output order.
            max_description_count: The maximum number of descriptions per label; None uses all.

        Raises:
            PackError: If a file cannot be read, or the model was not trained on one of `labels`.
        """
        self._rhythm_session, self._encoder_session, self._decoder_session = (
            open_session(read_bytes(pack_directory / file_name, PackError)) for file_name in MODEL_FILE_NAMES
        )
        layout = DecoderQueryLayout.model_validate_json(
            self._decoder_session.get_modelmeta().custom_metadata_map["layout"]
        )
        trained_labels = layout.labels
        if unknown_labels := [label for label in labels if label not in trained_labels]:
            raise PackError(
                f"The model in {pack_directory} was not trained on the hypothesis '{unknown_labels[0]}'.",
                field="hypotheses",
            )
        query_indices = np.arange(len(trained_labels) * layout.descriptions).reshape(len(trained_labels), -1)
        self._query_indices = query_indices[[trained_labels.index(label) for label in labels], :max_description_count]
        self._parent_query_indices = query_indices[
            [trained_labels.index(layout.described.get(label, label)) for label in labels], :max_description_count
        ]

    def analyze_case(self, case: Case) -> AuscultationAnalysis:
        """Return the encoded recordings of a case and the log odds of every description.

        Args:
            case: One patient's recordings.

        Raises:
            CaseError: If `case` has no recording, an invalid site, or file names from two patients.
            LimitError: If `case` has more sites than `SITES`.
        """
        sites = [resolve_site(recording.name, recording.site) for recording in case.recordings]
        check_single_patient(case.recordings)
        _check_sites(sites)
        recordings = [
            self._encode_recording(*recording_and_site, input_number)
            for input_number, recording_and_site in enumerate(zip(case.recordings, sites, strict=True), 1)
        ]
        recordings.sort(key=lambda recording: (recording.site is None, encode_site(recording.site)))
        usable_recordings = [recording for recording in recordings if not recording.exclusion_reason]
        full_mask = np.ones((1, sum(len(recording.window_spans) for recording in usable_recordings)), dtype=np.bool_)
        label_indices = range(len(self._query_indices))
        log_odds = (
            self.compute_log_odds(usable_recordings, full_mask, label_indices)[0]
            if usable_recordings
            else np.zeros(self._query_indices.shape)
        )
        return AuscultationAnalysis(recordings, usable_recordings, log_odds)

    def compute_log_odds(
        self, recordings: Sequence[EncodedRecording], window_masks: NDArray[np.bool_], label_indices: Sequence[int]
    ) -> base.Floats:
        """Score labels on subsets of the windows.

        A descriptor's conditional probability is multiplied by the probability of its parent label.

        Args:
            recordings: The usable recordings of a case.
            window_masks: Shape (mask_count, window_count), over the windows of all `recordings`; True includes a
                window.
            label_indices: The labels to score, as indices into the constructor's `labels`.

        Returns:
            Log odds of shape (mask_count, len(label_indices), description_count).
        """
        query_pairs = np.stack(
            [self._query_indices[list(label_indices)], self._parent_query_indices[list(label_indices)]]
        )
        unique_queries, inverse_indices = np.unique(query_pairs, return_inverse=True)
        inputs = {
            "tokens": np.concatenate([recording.tokens for recording in recordings]),
            "sites": np.array(
                [encode_site(recording.site) for recording in recordings for _ in recording.window_spans],
                dtype=np.int64,
            ),
            "queries": unique_queries.astype(np.int64),
        }
        batch_outputs = [
            self._decoder_session.run(
                None, inputs | {"kept": window_masks[start : start + _INFERENCE_BATCH_SIZE].astype(np.float32)}
            )[0]
            for start in range(0, len(window_masks), _INFERENCE_BATCH_SIZE)
        ]
        conditional_log_odds, parent_log_odds = np.concatenate(batch_outputs, dtype=np.float64)[
            :, inverse_indices
        ].swapaxes(0, 1)
        parent_log_odds = parent_log_odds.mean(axis=-1, keepdims=True)
        joint_log_odds = -np.logaddexp(
            np.logaddexp(-conditional_log_odds, -parent_log_odds), -conditional_log_odds - parent_log_odds
        )  # the log odds of the product
        return np.asarray(np.where(query_pairs[0] == query_pairs[1], conditional_log_odds, joint_log_odds))

    def get_probabilities(self, analysis: AuscultationAnalysis) -> base.Floats:
        """Return the probabilities of an analyzed case, of shape (hypothesis_count,).

        Args:
            analysis: The result of `analyze_case`.
        """
        return compute_mean_probability(analysis.log_odds)

    def predict(self, cases: Sequence[Case]) -> base.Floats:
        """Return probabilities of shape (case_count, label_count).

        Args:
            cases: Each has one patient's recordings.
        """
        return np.array([self.get_probabilities(self.analyze_case(case)) for case in cases]).reshape(
            -1, len(self._query_indices)
        )

    def generate_encoder_inputs(self, window_groups: Sequence[AudioWindowGroup]) -> Iterator[dict[str, Floats]]:
        """Yield the encoder's `banks` and `rhythm` inputs in batches of windows.

        Args:
            window_groups: The windows of one recording, from `extract_windows`.
        """
        for banks, envelopes, spans in window_groups:
            for start in range(0, len(spans), _INFERENCE_BATCH_SIZE):
                [rhythm_features] = self._rhythm_session.run(
                    None, {"envelopes": build_network_input(envelopes[start : start + _INFERENCE_BATCH_SIZE])}
                )
                yield {"banks": banks[start : start + _INFERENCE_BATCH_SIZE], "rhythm": rhythm_features}

    def _encode_recording(self, recording: Recording, site: str | None, input_number: int) -> EncodedRecording:
        window_groups = extract_windows(recording.samples[0])
        if not window_groups:
            exclusion_reason: RecordingExclusionReason = (
                "silence"
                if compute_silence_mask(compute_filter_banks(recording.samples[0])).all()
                else "no_heart_sound"
            )
            return EncodedRecording(recording.name, input_number, site, [], np.empty(0, np.float32), exclusion_reason)
        encoder_outputs = [
            self._encoder_session.run(None, inputs) for inputs in self.generate_encoder_inputs(window_groups)
        ]
        tokens, heart_log_odds = (np.concatenate(outputs) for outputs in zip(*encoder_outputs, strict=True))
        spans, window_mask = (
            [span for window_group in window_groups for span in window_group.spans],
            compute_heart_window_mask(heart_log_odds),
        )
        noise_seconds = sum(end - start for start, end in compress(spans, ~window_mask))
        usable_spans = list(compress(spans, window_mask))
        return EncodedRecording(
            recording.name,
            input_number,
            site,
            usable_spans,
            tokens[window_mask],
            None if usable_spans else "no_heart_sound",
            noise_seconds,
        )


def compute_heart_window_mask(heart_log_odds: Floats) -> NDArray[np.bool_]:
    """Select the windows of one recording that contain heart sounds.

    Args:
        heart_log_odds: The log odds that each window is a heart sound, of shape (window_count,).

    Returns:
        A boolean mask of shape (window_count,), all False if more than half of the windows are noise.
    """
    window_mask = heart_log_odds > _MIN_HEART_LOG_ODDS
    return np.asarray(window_mask & (window_mask.mean() >= 0.5))


def _check_sites(sites: Sequence[str | None]) -> None:
    if not sites:
        raise CaseError(
            "The case must have at least 1 recording, got 0.", field="file", cure="Pass audio files from 1 to 5 sites."
        )
    if (site_count := len(set(sites) - {None}) + sites.count(None)) > len(SITES):
        message = f"The recordings must come from at most {len(SITES)} sites, got {site_count} sites."
        raise LimitError(
            message, field="file", cure="Pass one patient's recordings, each with its site in the file name."
        )


def load_model(pack_directory: Path, spec: PackSpec) -> HSDreport:
    """Load the HSDreport model of a pack.

    Args:
        pack_directory: Contains the files in `MODEL_FILE_NAMES`.
        spec: Supplies the labels and the `HsdReportOptions`.

    Returns:
        The loaded model.

    Raises:
        PackError: If an option is invalid, or the files do not match `spec`.
    """
    return HSDreport(pack_directory, spec.hypothesis_ids, parse_model_options(spec, HsdReportOptions).descriptions)
