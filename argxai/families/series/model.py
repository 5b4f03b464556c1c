"""Load and run the model of a series pack."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np

from argxai.families.series.findings import derive_ecg_findings
from argxai.families.series.neighbours import DtwNeighbourSearch
from argxai.families.series.network import NetworkOutput, OnnxIoConfig, OnnxSeriesClassifier
from argxai.families.series.prototypes import build_prototypes
from argxai.families.series.references import METADATA_FILE_NAME, ReferenceIndex
from argxai.families.series.trace import SignalTrace
from argxai.io.documents import read_bytes
from argxai.modalities.series.datasets import UCR_TEST_FOLD, SeriesDataset, read_series_dataset
from argxai.modalities.series.measurements import EcgMeasurements, measure_ecg
from argxai.modalities.series.signal_format import SeriesFormat
from argxai.models.analysis import AnalyzingModel
from argxai.models.base import Floats
from argxai.models.options import ModelOptions, parse_model_options
from argxai.schema.base import Value
from argxai.schema.case import Case, Recording
from argxai.schema.errors import CaseError, OptionError, PackError
from argxai.schema.spec import PackSpec


class SeriesModelOptions(SeriesFormat, OnnxIoConfig, ModelOptions):
    """The keys under `model` in `pack.yaml` for a series classifier."""

    references: str | None = None  # a reference index or a labelled dataset


@dataclass(frozen=True, eq=False)
class SeriesAnalysis:
    """The per-case state that the series explainers share."""

    network: OnnxSeriesClassifier
    trace: SignalTrace
    network_output: NetworkOutput
    pack_references: ReferenceIndex | None
    guide_references: ReferenceIndex | None
    recording: Recording
    # Keyed by perturbation, and shared across labels.
    output_cache: dict[bytes, NetworkOutput] = field(default_factory=dict)

    @property
    def guides(self) -> ReferenceIndex:
        """The references that an answer may cite.

        Raises:
            OptionError: If neither the pack nor the caller provides any.
        """
        if references := self.guide_references:
            return references
        if self.pack_references:
            raise OptionError(
                "The pack's references are individual records, too few to average into prototypes.",
                field="show_rows",
                cure="To cite them, pass show_rows=True or --show-rows.",
            )
        raise OptionError(
            "The series explainers require reference records, but the pack has none and `references` is not set.",
            field="references",
            cure="Index reference records with `argxai references`.",
        )

    @property
    def plausibility_references(self) -> ReferenceIndex:
        """The pack's references if it has any, whatever the caller provides."""
        return self.pack_references or self.guides

    @cached_property
    def measurements(self) -> EcgMeasurements | None:
        """The measurements of an ECG at its file's own rate, or None for any other series."""
        recording = self.recording.native or self.recording
        return measure_ecg(recording.samples, recording.rate, recording.channels) if recording.rate else None

    @cached_property
    def neighbour_search(self) -> DtwNeighbourSearch:
        """The search for the nearest of `guides`."""
        return DtwNeighbourSearch(self.trace.waveform, self.guides.waveforms)


@runtime_checkable
class SeriesClassifier(AnalyzingModel[SeriesAnalysis], Protocol):
    """The protocol that the series explainers require of a model."""

    network: OnnxSeriesClassifier


@dataclass(eq=False)
class SeriesModel:
    """A series classifier with the pack's references and, optionally, references provided by the caller."""

    network: OnnxSeriesClassifier
    pack_references: ReferenceIndex | None = None
    guide_references: ReferenceIndex | None = None  # the caller's, or those of the pack that an answer may cite
    explainers: tuple[str, ...] = ("series_doubt", "series_occlusion", "native_guide", "series_similar")
    ignores_findings = True  # see `RecordingOnlyModel`

    def get_probabilities(self, analysis: SeriesAnalysis) -> Floats:
        """Return the probabilities of an analyzed case, of shape (hypothesis_count,).

        Args:
            analysis: The result of `analyze_case`.
        """
        return analysis.network_output.probabilities

    def measure_findings(
        self, analysis: SeriesAnalysis, overrides: Mapping[str, Value | None]
    ) -> Mapping[str, Value | None]:
        """Return an ECG's measured findings by id, or none for any other series.

        Args:
            analysis: The result of `analyze_case`.
            overrides: The caller's own findings, with None for a withdrawn one.
        """
        return derive_ecg_findings(analysis.measurements, overrides) if analysis.measurements else {}

    def predict(self, cases: Sequence[Case]) -> Floats:
        """Return the class probabilities, of shape (case_count, class_count).

        Args:
            cases: Cases with exactly one recording each.

        Raises:
            CaseError: If a case does not have exactly one recording, or an ECG has no detectable beats.
        """
        probability_rows = [self.get_probabilities(self.analyze_case(case)) for case in cases]
        return np.array(probability_rows).reshape(len(cases), self.network.class_count)

    def analyze_case(self, case: Case) -> SeriesAnalysis:
        """Return the trace and the network's output for a case.

        Args:
            case: A case with exactly one recording.

        Raises:
            CaseError: If `case` does not have exactly one recording, or an ECG has no detectable beats.
        """
        if len(case.recordings) != 1:
            raise CaseError(
                f"This pack requires exactly 1 recording, got {len(case.recordings)}.",
                field="file",
                cure="Give the files of one record.",
            )
        recording = case.recordings[0]
        if not (trace := SignalTrace.from_signal(recording.samples, self.network.signal_format.rate)):
            raise CaseError(
                "The recording shows no distinct heartbeats. Noise can cause this, and so can a "
                "life-threatening rhythm.",
                field="file",
                cure="If the person is unwell, get emergency help. Otherwise check the rate and the electrodes.",
            )
        network_output = self.network.classify_signal(trace.values)
        return SeriesAnalysis(
            self.network, trace, network_output, self.pack_references, self.guide_references, recording
        )


def load_series_network(pack_directory: Path, spec: PackSpec) -> OnnxSeriesClassifier:
    """Return the ONNX classifier of a series pack.

    Args:
        pack_directory: The directory that contains the model file.
        spec: Supplies the model options, the mode and the hypotheses.

    Raises:
        PackError: If the model options are invalid, or the file cannot be read or run.
    """
    options = parse_model_options(spec, SeriesModelOptions)
    onnx_content = read_bytes(pack_directory / (options.file or "model.onnx"), PackError)
    return OnnxSeriesClassifier(
        onnx_content, SeriesFormat.from_spec(spec), len(spec.hypotheses), spec.mode == "multilabel", options
    )


def index_references(
    dataset: SeriesDataset, network: OnnxSeriesClassifier, spec: PackSpec, *, keep_rows: bool
) -> ReferenceIndex:
    """Return a reference index without contradictory labels and without a UCR test split.

    Args:
        dataset: The labelled records.
        network: The classifier against which the labels are checked.
        spec: Supplies the hypothesis order.
        keep_rows: Whether to index the individual records instead of their prototypes.

    Raises:
        CaseError: If there are too few usable records, or too few patients for prototypes.
    """
    training_records = dataset.select_records(
        [bool(network.signal_format.rate) or entry.fold != UCR_TEST_FOLD for entry in dataset.entries]
    ).drop_contradictory_records()
    references = ReferenceIndex.from_dataset(training_records, network, spec.hypothesis_ids)
    return references if keep_rows else build_prototypes(references, network, spec.hypothesis_ids, training_records)


def load_model(pack_directory: Path, spec: PackSpec) -> SeriesModel:
    """Return the model of a series pack, with its references.

    Args:
        pack_directory: The directory that contains the ONNX file and, optionally, a reference index.
        spec: The pack specification. Its model option `references` names a reference index or a labelled dataset.

    Raises:
        PackError: If the model or a reference index is invalid.
    """
    network = load_series_network(pack_directory, spec)
    model = SeriesModel(
        network,
        ReferenceIndex.from_directory(pack_directory, network)
        if (pack_directory / METADATA_FILE_NAME).is_file()
        else None,
    )
    if references_path := parse_model_options(spec, SeriesModelOptions).references:
        if Path(references_path, METADATA_FILE_NAME).is_file():
            model.guide_references = ReferenceIndex.from_directory(Path(references_path), network)
        else:
            model.guide_references = index_references(
                read_series_dataset(Path(references_path), network.signal_format), network, spec, keep_rows=True
            )
    elif (references := model.pack_references) and references.patients.min() == 1 and not spec.model.shows_rows:
        with suppress(CaseError):  # the pack still predicts
            model.guide_references = build_prototypes(references, network, spec.hypothesis_ids)
    else:
        model.guide_references = references
    return model
