"""Build a pack from a labelled dataset: train, calibrate, evaluate and index the references."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from argxai.families.series.network import OnnxIoConfig, OnnxSeriesClassifier
from argxai.families.series.prototypes import build_prototypes
from argxai.families.series.references import ReferenceIndex
from argxai.io.messages import list_builtin_languages, load_builtin_messages, localize_message
from argxai.modalities.series.datasets import SeriesDataset
from argxai.modalities.series.label_tables import NORMAL_LABEL
from argxai.packs.generated_files import has_user_rules
from argxai.packs.ids import derive_pack_id
from argxai.packs.writing import write_pack
from argxai.schema.phrases import Phrases
from argxai.schema.spec import HypothesisSpec, ModelCard, ModelSpec, PackSpec
from argxai.training.series.calibration import append_logit_transform, fit_logit_transform, select_decision_limits
from argxai.training.series.ecg_fit import train_ecg_model
from argxai.training.series.ecg_knowledge import add_ecg_knowledge
from argxai.training.series.evaluation import compute_series_metrics, predict_dataset
from argxai.training.series.fit import SeriesTrainingConfig, train_series_ensemble
from argxai.training.series.networks import RECEPTIVE_FIELD_RADII
from argxai.training.series.splits import DatasetSplits, split_dataset

ECG_CONFIDENCE = 0.6  # the probability at which the default proof standard changes a verdict
# Without a calibration set: an infarct probability of 1/3 must not be reported as "not found".
REJECTION_THRESHOLDS = {"MI": 0.15}


def train_series_pack(
    dataset: SeriesDataset,
    config: SeriesTrainingConfig,
    output_directory: Path,
    *,
    extra_datasets: Sequence[SeriesDataset] = (),
    fold: int | None = None,
    keep_rows: bool = False,
    checkpoint_directory: Path | None = None,
    overwrite: bool = False,
) -> PackSpec:
    """Train a series classifier and write it as a pack.

    Args:
        dataset: The labelled records.
        config: The architecture, ensemble size, epoch count and seed.
        output_directory: The pack directory. Its name determines the pack id.
        extra_datasets: Further training records in the format of `dataset`, for the `ecg` architecture.
        fold: The fold to hold out, as in `split_dataset`.
        keep_rows: Whether the references are the individual records with their names, instead of prototypes.
        checkpoint_directory: The directory for resumable checkpoints. None disables them.
        overwrite: Whether to replace an existing pack.

    Returns:
        The specification of the written pack.

    Raises:
        CaseError: If there are too few records to train on, or too few patients for prototypes.
    """
    splits = split_dataset(dataset, fold)
    if config.architecture == "ecg":
        onnx_content = train_ecg_model(splits, extra_datasets, config, checkpoint_directory)
    else:
        assert not extra_datasets, "Only the `ecg` architecture masks the labels that a source lacks."
        training_set = splits.training_set.drop_contradictory_records()
        onnx_content = train_series_ensemble(training_set, config, checkpoint_directory)
    return write_series_pack(
        onnx_content, splits, config, output_directory, extra_datasets, keep_rows=keep_rows, overwrite=overwrite
    )


def write_series_pack(
    onnx_content: bytes,
    splits: DatasetSplits,
    config: SeriesTrainingConfig,
    output_directory: Path,
    extra_datasets: Sequence[SeriesDataset] = (),
    *,
    keep_rows: bool = False,
    overwrite: bool = False,
) -> PackSpec:
    """Calibrate a trained classifier, and write it as a pack with its limits, references and test metrics.

    Args:
        onnx_content: The serialized, uncalibrated model.
        splits: The parts of the primary dataset.
        config: The configuration that the model was trained with.
        output_directory: The pack directory. Its name determines the pack id.
        extra_datasets: The further datasets that the model was trained on, for the card.
        keep_rows: Whether the references are the individual records with their names, instead of prototypes.
        overwrite: Whether to replace an existing pack.

    Returns:
        The specification of the written pack.
    """
    dataset, calibration_set = splits.training_set, splits.calibration_set
    if calibration_set:
        raw_probabilities = predict_dataset(_open_network(onnx_content, dataset), calibration_set)
        transform = fit_logit_transform(raw_probabilities, calibration_set.encode_labels(), dataset.multilabel)
        onnx_content = append_logit_transform(onnx_content, transform, dataset.multilabel)
    network = _open_network(onnx_content, dataset)
    reference_set = dataset.drop_contradictory_records()
    references = ReferenceIndex.from_dataset(reference_set, network, dataset.classes)
    if not keep_rows:
        references = build_prototypes(references, network, dataset.classes, reference_set)
    hypotheses = _build_hypotheses(network, splits)
    test_metrics = compute_series_metrics(network, splits.test_set, dataset.classes)
    card_metrics = {key: test_metrics[key] for key in ("macro_auroc", "calibration_error", "hypotheses")}
    training_sets = [dataset, *extra_datasets] if config.architecture == "ecg" else [reference_set]
    card_metrics |= {
        "architecture": config.architecture,
        "members": config.members,
        "trained_on": sum(len(training_set.entries) for training_set in training_sets),
        **({"calibrated_on": len(calibration_set.entries)} if calibration_set else {}),
        **({} if splits.test_fold is None else {"held_out_fold": splits.test_fold}),
    }
    is_ecg = dataset.signal_format.rate is not None
    model_options = dataset.signal_format.model_dump(mode="json", exclude_defaults=True)
    model_options |= {"show_rows": True} if keep_rows else {}
    if not is_ecg and config.members == 1:  # an ensemble's logits are not the means of its maps
        model_options["reach"] = RECEPTIVE_FIELD_RADII[config.architecture]
    card = ModelCard(
        credit=list(dict.fromkeys(credit for source in training_sets for credit in source.credit)),
        accuracy=test_metrics["accuracy"],
        evaluated_on=test_metrics["cases"],
        metrics=card_metrics,
    )
    if dataset.multilabel:
        card.measured = _format_accuracy_statement(test_metrics)
    spec = PackSpec(
        id=derive_pack_id(output_directory),
        mode="multilabel" if dataset.multilabel else "exclusive",
        input="ecg",
        family="series",
        figure="ecg",
        model=ModelSpec(kind="series", file="model.onnx", **model_options),
        explainers=_build_ecg_explainer_options(dataset) if is_ecg else None,
        hypotheses=hypotheses,
        card=card,
    )
    files = {"model.onnx": onnx_content, **references.serialize_files()}
    spec, phrases, rules = add_ecg_knowledge(spec) or (spec, _build_phrases(dataset), None)
    if rules and not has_user_rules(output_directory):
        files["rules.yaml"] = rules
    write_pack(output_directory, spec, phrases, files, overwrite)
    return spec


def _open_network(onnx_content: bytes, dataset: SeriesDataset) -> OnnxSeriesClassifier:
    return OnnxSeriesClassifier(
        onnx_content, dataset.signal_format, len(dataset.classes), dataset.multilabel, OnnxIoConfig()
    )


def _build_hypotheses(network: OnnxSeriesClassifier, splits: DatasetSplits) -> tuple[HypothesisSpec, ...]:
    """Return one hypothesis per class, with limits for each label that the calibration set has enough records of."""
    class_names = splits.training_set.classes
    hypotheses = [HypothesisSpec(id=label, reject_at=REJECTION_THRESHOLDS.get(label)) for label in class_names]
    if splits.calibration_set and network.multilabel:
        probabilities = predict_dataset(network, splits.calibration_set)
        true_labels = splits.calibration_set.encode_labels()
        for index, label in enumerate(class_names):
            if limits := select_decision_limits(label, probabilities[:, index], true_labels[:, index]):
                hypotheses[index] = HypothesisSpec(id=label, accept_at=limits.accept_at, reject_at=limits.reject_at)
    return tuple(hypotheses)


def _format_accuracy_statement(metrics: dict[str, Any]) -> dict[str, str]:
    """Return the card's accuracy sentence by language, because multilabel accuracy alone is ambiguous."""
    correct_count, case_count = round(metrics["accuracy"] * metrics["cases"]), metrics["cases"]
    return localize_message("card.multilabel_accuracy", correct_count=correct_count, case_count=case_count)


def _build_ecg_explainer_options(dataset: SeriesDataset) -> dict[str, dict[str, Any]]:
    ischaemic_labels = [label for label in ("MI", "STTC") if label in dataset.classes]
    return {
        "series_doubt": {"normal": NORMAL_LABEL, "ischaemic": ischaemic_labels}
        if NORMAL_LABEL in dataset.classes and dataset.multilabel
        else {},
        "series_occlusion": {},
        "native_guide": {"confidence": ECG_CONFIDENCE},
        "series_similar": {},
    }


def _build_phrases(dataset: SeriesDataset) -> dict[str, Phrases]:
    """Return phrases by language, with "class 1" for a numeric label."""
    numeric_labels = [label for label in dataset.classes if re.fullmatch(r"-?[\d.]+", label)]
    return {
        lang: Phrases.model_validate(
            {
                "hypotheses": {
                    label: {"name": load_builtin_messages(lang).format("names.class", code=label)}
                    for label in numeric_labels
                }
            }
        )
        for lang in list_builtin_languages()
    }
