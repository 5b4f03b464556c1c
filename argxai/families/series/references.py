"""The index of reference records or prototypes: waveforms, metadata and storage."""

import io
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from argxai.families.series.network import NetworkOutput, OnnxSeriesClassifier
from argxai.families.series.trace import SignalTrace
from argxai.io.atomic import replace_directory, write_files
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.datasets import SeriesDataset
from argxai.schema.errors import CaseError, PackError

WAVEFORMS_FILE_NAME, METADATA_FILE_NAME = "references.npy", "references.npz"
MAX_CALIBRATION_RECORDS = 1000


@dataclass(frozen=True, eq=False)
class ReferenceIndex:
    """Reference waveforms with their metadata. Every field after `waveforms` is a key in `references.npz`."""

    waveforms: Floats  # (reference_count, lead_count, point_count); memory-mapped when loaded
    names: NDArray[np.str_]
    sides: NDArray[np.int8]  # per class: 1 positive, -1 negative, 0 if the label and the prediction disagree
    intervals: Floats  # RR, in seconds; 0 for a series without beats
    patients: NDArray[np.int32]  # number of patients averaged; 1 for a real record
    typical: Floats  # the median waveform of the records
    spread: Floats  # sorted distances from real records to the nearest reference not derived from them
    digest: NDArray[np.str_]  # of the network that `sides` were checked against

    @classmethod
    def from_dataset(
        cls, dataset: SeriesDataset, network: OnnxSeriesClassifier, class_names: tuple[str, ...]
    ) -> ReferenceIndex:
        """Return an index of the records, omitting ECGs without detectable beats.

        Args:
            dataset: The labelled records.
            network: The classifier against which the labels are checked.
            class_names: The hypothesis ids, in the order of the network's output.

        Raises:
            CaseError: If no record has a label in `class_names`, or fewer than 2 records are usable.
        """
        if not set(dataset.classes) & set(class_names):
            raise CaseError(f"No reference has one of the labels {', '.join(class_names)}.", field="references")
        traces = {
            record_index: trace
            for record_index, signal in enumerate(dataset.signals)
            if (trace := SignalTrace.from_signal(signal, network.signal_format.rate))
        }
        if len(traces) < 2:
            raise CaseError(
                f"references must contain at least 2 records with beats, got {len(traces)}.", field="references"
            )
        waveforms = np.stack([trace.waveform for trace in traces.values()])
        true_labels = dataset.encode_labels(class_names)[list(traces)]
        predicted_labels = network.predict_labels(
            np.array([network.classify_signal(trace.values).probabilities for trace in traces.values()])
        )
        sample_indices = np.unique(np.linspace(0, len(waveforms) - 1, MAX_CALIBRATION_RECORDS).astype(int))
        flat_waveforms = waveforms.reshape(len(waveforms), -1)
        squared_norms = np.einsum("ij,ij->i", flat_waveforms, flat_waveforms)
        squared_distances = (
            squared_norms[sample_indices, None] - 2 * flat_waveforms[sample_indices] @ flat_waveforms.T + squared_norms
        )
        squared_distances[np.arange(len(sample_indices)), sample_indices] = np.inf
        return cls(
            waveforms,
            np.array([dataset.entries[record_index].name for record_index in traces]),
            (true_labels & predicted_labels).astype(np.int8) - (~true_labels & ~predicted_labels),
            np.array(
                [trace.beats.rhythm.interval_s if trace.beats else 0 for trace in traces.values()], dtype=np.float32
            ),
            np.ones(len(traces), dtype=np.int32),
            np.median(waveforms, axis=0),
            np.sort(np.sqrt(np.maximum(squared_distances.min(1), 0))),
            np.array(network.digest),
        )

    @classmethod
    def from_directory(cls, directory: Path, network: OnnxSeriesClassifier) -> ReferenceIndex:
        """Return the stored index, with its waveforms memory-mapped.

        Args:
            directory: The directory that contains `references.npy` and `references.npz`.
            network: The classifier for which the index must have been built.

        Raises:
            PackError: If the files are unreadable, or were indexed for another model.
        """
        try:
            with np.load(directory / METADATA_FILE_NAME, allow_pickle=False) as metadata:
                reference_index = cls(
                    np.asarray(np.load(directory / WAVEFORMS_FILE_NAME, mmap_mode="r", allow_pickle=False)), **metadata
                )
        except (OSError, ValueError, TypeError, EOFError, BadZipFile) as error:
            raise PackError(f"The references in {directory} cannot be read: {error}.", field="references") from None
        if reference_index.digest != network.digest or len(reference_index.waveforms) != len(reference_index.names):
            raise PackError(
                f"The references in {directory} were indexed for another model.",
                field="references",
                cure="Delete references.npy and references.npz there, and run `argxai references` again.",
            )
        return reference_index

    def serialize_files(self) -> dict[str, bytes]:
        """Return the contents of the two index files, keyed by file name."""
        waveforms_buffer, metadata_buffer = io.BytesIO(), io.BytesIO()
        np.save(waveforms_buffer, self.waveforms)
        arrays: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        np.savez(metadata_buffer, **arrays)
        return {WAVEFORMS_FILE_NAME: waveforms_buffer.getvalue(), METADATA_FILE_NAME: metadata_buffer.getvalue()}

    def save_files(self, output_directory: Path) -> None:
        """Write the index files by atomic rename, because a running server may have the old ones memory-mapped.

        Args:
            output_directory: The destination, created if it does not exist.

        Raises:
            PackError: If a file cannot be written.
        """
        write_index = replace_directory if (output_directory / "pack.yaml").is_file() else write_files
        write_index(output_directory, self.serialize_files(), error_type=PackError)

    def get_network_output(self, reference_index: int, network: OnnxSeriesClassifier) -> NetworkOutput:
        """Return the network output for a non-ECG reference, cached because it does not depend on the case.

        Args:
            reference_index: The index into `waveforms`.
            network: The classifier to run on a cache miss.
        """
        if reference_index not in self._output_cache:
            self._output_cache[reference_index] = network.classify_signal(self.waveforms[reference_index])
        return self._output_cache[reference_index]

    def compute_nearest_distance(self, waveform: Floats) -> float:
        """Return the Euclidean distance to the nearest reference.

        Args:
            waveform: Shape (lead_count, point_count).
        """
        query_vector = waveform.ravel()
        nearest_index = np.argmin(self._squared_norms - 2 * np.einsum("ij,j->i", self._flat_waveforms, query_vector))
        return float(np.linalg.norm(self._flat_waveforms[nearest_index] - query_vector))

    def compute_farther_fraction(self, distance: float) -> float:
        """Return the fraction of real records whose nearest-reference distance exceeds `distance`.

        Args:
            distance: A Euclidean distance, as from `compute_nearest_distance`.
        """
        return float(np.mean(self.spread > distance))

    @cached_property
    def _output_cache(self) -> dict[int, NetworkOutput]:
        return {}

    @cached_property
    def _flat_waveforms(self) -> Floats:
        return self.waveforms.reshape(len(self.waveforms), -1)

    @cached_property
    def _squared_norms(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self._flat_waveforms, self._flat_waveforms))
