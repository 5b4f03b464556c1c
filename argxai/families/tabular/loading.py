"""Load a pack's model for `model: {kind: tabular, file: estimator.json or model.onnx}`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from argxai.families.tabular.background import LABEL_COLUMN, read_background
from argxai.families.tabular.classes import match_classes
from argxai.families.tabular.model import DEFAULT_IMPUTATION_COUNT, Classifier, TabularModel
from argxai.families.tabular.outcomes.cox_file import COX_FILE_NAME, load_cox_model
from argxai.families.tabular.outcomes.creation import create_tabular_model
from argxai.families.tabular.outcomes.options import RegressionOptions, SurvivalOptions
from argxai.families.tabular.outcomes.regression import RegressionModel
from argxai.families.tabular.outcomes.survival import SurvivalModel
from argxai.models.base import Floats
from argxai.models.options import ModelOptions, parse_model_options
from argxai.schema.option_types import FindingId
from argxai.schema.spec import Finding, PackSpec


class TabularModelOptions(ModelOptions):
    """The keys under `model` in `pack.yaml` for a tabular model."""

    background: str = "background.jsonl"  # any table that argxai reads
    label: str = LABEL_COLUMN  # its column of true hypotheses
    inputs: tuple[FindingId, ...] | None = None  # the findings that the model takes, in its order; None: all
    classes: tuple[str, ...] | None = None  # the hypothesis of each output column; None: the labels in the ONNX file
    one_hot: bool = False
    output: str | None = None
    stand_ins: PositiveInt = DEFAULT_IMPUTATION_COUNT
    regression: RegressionOptions | None = None
    survival: SurvivalOptions | None = None  # `file` is then a Cox model


def load_model(pack_directory: Path, spec: PackSpec) -> TabularModel | RegressionModel:
    """Return the tabular model of a pack, from its saved estimator or ONNX file and its background table.

    Args:
        pack_directory: The directory that contains the pack's files.
        spec: The pack specification, whose `model.options` are `TabularModelOptions`.

    Raises:
        PackError: If an option, the model's files or the background table is invalid.
    """
    options = parse_model_options(spec, TabularModelOptions)
    columns = [spec.finding_by_id[name] for name in options.inputs or spec.finding_by_id]
    if options.survival:
        predict_risks = load_cox_model(
            pack_directory / (options.file or COX_FILE_NAME), columns, options.survival.horizons
        )
        background = read_background(pack_directory / options.background, spec, columns, options.label)
        return SurvivalModel(spec, predict_risks, background, options.stand_ins, options.survival)
    classifier, stored_classes = _load_classifier(pack_directory / (options.file or "model.onnx"), options, columns)
    background = read_background(pack_directory / options.background, spec, columns, options.label)
    if classes := options.classes or (stored_classes if spec.mode == "exclusive" else ()):
        class_hypotheses = match_classes(
            [str(class_label) for class_label in classes], spec.hypothesis_ids, "hypotheses"
        )
        classifier = _reorder_outputs(classifier, [class_hypotheses.index(name) for name in spec.hypothesis_ids])
    return create_tabular_model(spec, classifier, background, options.stand_ins)


def _load_classifier(
    path: Path, options: TabularModelOptions, columns: Sequence[Finding]
) -> tuple[Classifier, list[Any]]:
    """Return the classifier in `path`, and the class labels that an ONNX file stores."""
    if path.suffix == ".json":
        from argxai.families.tabular.persistence.saved_classifier import load_classifier

        return load_classifier(path, columns), []
    from argxai.families.tabular.onnx_classifier import OnnxClassifier, OnnxClassifierFile

    onnx_file = OnnxClassifierFile(path, options.output)
    return OnnxClassifier(onnx_file, columns, options.one_hot), onnx_file.classes


def _reorder_outputs(classifier: Classifier, output_order: list[int]) -> Classifier:
    if output_order == sorted(output_order):
        return classifier

    def classify_in_order(rows: Floats) -> Floats:
        probabilities = classifier(rows).reshape(len(rows), -1)
        # A single column is the second class's probability, so swapping the classes gives its complement.
        return 1 - probabilities if probabilities.shape[1] == 1 else probabilities[:, output_order]

    return classify_in_order
