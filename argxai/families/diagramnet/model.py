"""The DiagramNet pack model, which runs the seven stages from a recording to probabilities."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
from pydantic import RootModel

from argxai.families.diagramnet.analysis import DiagramNetWeights, MurmurAnalysis, ShapeEvaluation, analyze_evaluation
from argxai.families.diagramnet.classes import DIAGNOSES, NO_MURMUR
from argxai.families.diagramnet.controls import CONTROL_FEATURE_EXTRACTORS, ControlModel, ControlResult
from argxai.families.diagramnet.observation import HeartSoundSegmenter
from argxai.families.diagramnet.references import (
    MurmurReference,
    MurmurReferenceSet,
    average_references,
    read_references,
)
from argxai.families.diagramnet.shapes import MurmurShape, ShapeFitter
from argxai.io.documents import read_bytes, read_document
from argxai.modalities.audio.envelope import Floats, compute_band_power
from argxai.models import base
from argxai.models.analysis import AnalyzingModel
from argxai.models.options import ModelOptions, parse_model_options
from argxai.schema.case import Case
from argxai.schema.errors import CaseError, PackError
from argxai.schema.spec import PackSpec


class DiagramNetOptions(ModelOptions):
    """The keys under `model` in `pack.yaml` for DiagramNet."""

    references: str | None = None  # a directory of labelled recordings that replace the pack's reference murmurs


@runtime_checkable
class AbductiveModel(AnalyzingModel[MurmurAnalysis], Protocol):
    """A model that fits every hypothesis's murmur shape to a heart sound."""

    references: list[MurmurReference]

    def analyze_samples(self, samples: Floats) -> MurmurAnalysis:
        """Return the analysis of a waveform.

        Args:
            samples: Shape (sample_count,), at `SAMPLE_RATE`.
        """

    def run_control_model(self, control_name: str, case: Case) -> ControlResult:
        """Return a control model's prediction and saliency map.

        Args:
            control_name: A key of `CONTROL_FEATURE_EXTRACTORS`.
            case: A case with exactly one recording.
        """


def get_case_samples(case: Case) -> Floats:
    """Return the waveform of a case's only recording, of shape (sample_count,).

    Args:
        case: The case to read.

    Raises:
        CaseError: If `case` does not have exactly one recording.
    """
    if len(case.recordings) != 1:
        message = f"This pack explains one recording at a time, and the case has {len(case.recordings)}."
        raise CaseError(message, field="file", cure="Pass exactly one audio file.")
    samples: Floats = case.recordings[0].samples[0]
    return samples


class DiagramNet:
    """A murmur classifier that combines a U-Net's prediction with the fit of each hypothesis's shape."""

    explainers: tuple[str, ...] = ("abduction", "murmur_counterfactual", "murmur_cases", "murmur_controls")
    ignores_findings = True  # see `RecordingOnlyModel`

    def __init__(self, pack_directory: Path, shapes: Mapping[str, MurmurShape]) -> None:
        """Load the networks, weights and reference murmurs of a pack.

        Args:
            pack_directory: Contains `murmur.onnx`, `cycle.onnx`, `weights.json` and `references.json`.
            shapes: The murmur shape of each hypothesis, in the pack's order.

        Raises:
            PackError: If one of the files cannot be read.
        """
        self._pack_directory = pack_directory
        self._segmenter = HeartSoundSegmenter(
            *(read_bytes(pack_directory / f"{network_name}.onnx", PackError) for network_name in ("murmur", "cycle"))
        )
        self._fitters = {hypothesis: ShapeFitter(shape) for hypothesis, shape in shapes.items()}
        self._weights = read_document(pack_directory / "weights.json", DiagramNetWeights)
        self._control_models: dict[str, ControlModel] = {}
        self.references = read_document(pack_directory / "references.json", MurmurReferenceSet).cases

    def evaluate_shapes(self, samples: Floats) -> ShapeEvaluation:
        """Return the result of stages 1 to 5: the segmented recording and the fit of every shape.

        Args:
            samples: Shape (sample_count,), at `SAMPLE_RATE`.
        """
        return ShapeEvaluation.from_observation(
            self._segmenter.segment_recording(compute_band_power(samples)), self._fitters
        )

    def analyze_samples(self, samples: Floats) -> MurmurAnalysis:
        """Return the result of all seven stages for a waveform.

        Args:
            samples: Shape (sample_count,), at `SAMPLE_RATE`.
        """
        return analyze_evaluation(self.evaluate_shapes(samples), self._weights)

    def analyze_case(self, case: Case) -> MurmurAnalysis:
        """Return the result of all seven stages for a case.

        Args:
            case: The case to analyze.

        Raises:
            CaseError: If `case` does not have exactly one recording.
        """
        return self.analyze_samples(get_case_samples(case))

    def get_probabilities(self, analysis: MurmurAnalysis) -> base.Floats:
        """Return the probabilities of an analyzed case, of shape (hypothesis_count,).

        Args:
            analysis: The result of `analyze_case`.
        """
        return np.array(list(analysis.probabilities.values()))

    def predict(self, cases: Sequence[Case]) -> base.Floats:
        """Return probabilities of shape (case_count, hypothesis_count).

        Args:
            cases: Cases with one recording each.

        Raises:
            CaseError: If a case does not have exactly one recording.
        """
        rows = [self.get_probabilities(self.analyze_case(case)) for case in cases]
        return np.array(rows).reshape(len(cases), len(self._fitters))

    def run_control_model(self, control_name: str, case: Case) -> ControlResult:
        """Return a control model's prediction and saliency map. The model is loaded on first use.

        Args:
            control_name: A key of `CONTROL_FEATURE_EXTRACTORS`.
            case: A case with exactly one recording.

        Raises:
            PackError: If the control model's ONNX file cannot be read.
        """
        if control_name not in self._control_models:
            self._control_models[control_name] = ControlModel(
                read_bytes(self._pack_directory / f"control_{control_name}.onnx", PackError)
            )
        return self._control_models[control_name].classify_features(
            CONTROL_FEATURE_EXTRACTORS[control_name](get_case_samples(case))
        )


def read_shapes(pack_directory: Path, hypotheses: Sequence[str]) -> dict[str, MurmurShape]:
    """Read and validate a pack's `shapes.yaml`.

    Args:
        pack_directory: The directory that contains the file.
        hypotheses: The hypothesis ids in `pack.yaml`.

    Returns:
        The shape of each hypothesis, ordered as `hypotheses`.

    Raises:
        PackError: If the shapes and `hypotheses` differ, a trained diagnosis has no shape, the no-murmur shape has
            pieces, or another shape has none.
    """
    path = pack_directory / "shapes.yaml"
    shapes = read_document(path, RootModel[dict[str, MurmurShape]]).root
    if invalid_ids := sorted(set(shapes) ^ set(hypotheses)):
        raise PackError(
            f"{path}: '{invalid_ids[0]}' must be both a hypothesis in pack.yaml and a shape here.", field=invalid_ids[0]
        )
    if missing_ids := [hypothesis for hypothesis in DIAGNOSES if hypothesis not in shapes]:
        raise PackError(
            f"{path}: a shape is required for '{missing_ids[0]}', which is an output class of the network.",
            field=missing_ids[0],
        )
    if invalid_ids := [
        hypothesis for hypothesis, shape in shapes.items() if bool(shape.pieces) == (hypothesis == NO_MURMUR)
    ]:
        raise PackError(
            f"{path}: pieces of '{invalid_ids[0]}' is invalid; it must be empty for '{NO_MURMUR}' and only then.",
            field=invalid_ids[0],
        )
    return {hypothesis: shapes[hypothesis] for hypothesis in hypotheses}


def load_model(pack_directory: Path, spec: PackSpec) -> DiagramNet:
    """Load the DiagramNet model of a pack.

    Args:
        pack_directory: Contains the networks, weights, shapes and reference murmurs.
        spec: Supplies the hypotheses and the `DiagramNetOptions`.

    Returns:
        The loaded model.

    Raises:
        PackError: If an option is invalid, or a file of the pack is missing or invalid.
        OptionError: If the `references` directory contains no usable murmur.
    """
    options = parse_model_options(spec, DiagramNetOptions)
    model = DiagramNet(pack_directory, read_shapes(pack_directory, spec.hypothesis_ids))
    if options.references:
        model.references = read_references(Path(options.references), spec.hypothesis_ids, model.evaluate_shapes)
    elif not options.show_rows and any(reference.patients == 1 for reference in model.references):
        model.references = average_references(model.references)
    return model
