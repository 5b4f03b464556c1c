"""Evaluate a series model on labelled records, without torch."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from argxai.families.series.model import SeriesModel
from argxai.families.series.network import OnnxSeriesClassifier
from argxai.modalities.series.datasets import UCR_TEST_FOLD, SeriesDataset, read_series_dataset
from argxai.modalities.series.label_tables import ECG_LABELS
from argxai.schema.errors import CaseError
from argxai.training.metrics import compute_metrics

if TYPE_CHECKING:
    from argxai.pack import Pack


def predict_dataset(network: OnnxSeriesClassifier, dataset: SeriesDataset) -> NDArray[np.float64]:
    """Return the probabilities, of shape (record_count, class_count).

    Args:
        network: The classifier.
        dataset: Records in the network's signal format.
    """
    return np.array([network.classify_signal(signal).probabilities for signal in dataset.signals])


def compute_series_metrics(
    network: OnnxSeriesClassifier, dataset: SeriesDataset, class_names: tuple[str, ...]
) -> dict[str, Any]:
    """Return the classification metrics of a network, including `macro_auroc`.

    A multilabel network is scored only on the labels that the dataset's source states.

    Args:
        network: The classifier.
        dataset: The labelled records.
        class_names: The hypothesis ids, in the order of the network's output.

    Raises:
        CaseError: If a record has a label that is not in `class_names`, or the source states none of them.
    """
    present_labels = {label for entry in dataset.entries for label in entry.labels}
    known_mask = dataset.encode_known_labels(class_names).all(0) | (not network.multilabel)
    unexpected_labels = present_labels.difference(class_names)
    if network.multilabel and known_mask.any() and not present_labels.isdisjoint(class_names):
        unexpected_labels -= set(ECG_LABELS)  # a public table states more labels than a pack need have
    if unexpected_labels or not known_mask.any():
        raise CaseError(
            f"Label '{min(unexpected_labels or present_labels, default='')}' is not a class of the model.",
            cure=f"Valid labels: {', '.join(class_names)}.",
        )
    true_labels = dataset.encode_labels(class_names)[:, known_mask]
    metrics = compute_metrics(
        [label for label, is_known in zip(class_names, known_mask, strict=True) if is_known],
        true_labels if network.multilabel else true_labels.argmax(1),
        predict_dataset(network, dataset)[:, known_mask],
    )
    aurocs = [
        class_metrics["auroc"] for class_metrics in metrics["hypotheses"].values() if class_metrics["auroc"] is not None
    ]
    return metrics | {"macro_auroc": round(float(np.mean(aurocs)), 4) if aurocs else None}


def evaluate(pack: Pack, data: Path) -> dict[str, Any]:
    """Return a pack's metrics on its held-out fold if the dataset contains it, otherwise on every record.

    Args:
        pack: A series pack.
        data: The path of a labelled dataset.
    """
    assert isinstance(pack.model, SeriesModel)
    dataset = read_series_dataset(data, pack.model.network.signal_format)
    fold = pack.spec.card.metrics.get("held_out_fold", None if dataset.signal_format.rate else UCR_TEST_FOLD)
    held_out_mask = [fold is not None and entry.fold == fold for entry in dataset.entries]
    metrics = compute_series_metrics(
        pack.model.network,
        dataset.select_records(held_out_mask) if any(held_out_mask) else dataset,
        pack.spec.hypothesis_ids,
    )
    return {
        "records": f"fold {fold}" if any(held_out_mask) else "all",
        "unreadable": len(dataset.skip_reasons),
    } | metrics
