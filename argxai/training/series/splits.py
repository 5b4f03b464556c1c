"""Split a labelled dataset by patient, and combine datasets whose sources state different labels."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from argxai.modalities.series.datasets import SeriesDataset
from argxai.schema.errors import CaseError, OptionError

HELD_OUT_FRACTION = 0.15  # of the patients, where the data has no folds
MIN_CALIBRATION_SET_SIZE = 100  # fewer records would add more error than they remove
_MAX_CALIBRATION_FRACTION = 0.25  # of the development records; a larger fold is split by patient instead


class DatasetSplits(NamedTuple):
    """The parts of a dataset, with no patient in two of `training_set`, `calibration_set` and `test_set`."""

    development_set: SeriesDataset  # the training set and the calibration set together
    training_set: SeriesDataset
    calibration_set: SeriesDataset | None  # None for a series without a rate, or for too few records
    test_set: SeriesDataset
    test_fold: int | None


def split_dataset(dataset: SeriesDataset, fold: int | None) -> DatasetSplits:
    """Return the training, calibration and test sets.

    The calibration set is the last fold that remains, or else `HELD_OUT_FRACTION` of the remaining patients.

    Args:
        dataset: The labelled records.
        fold: The test fold. Defaults to the last; without folds, `HELD_OUT_FRACTION` of the patients.

    Raises:
        OptionError: If `fold` is not in the dataset.
        CaseError: If there are fewer than 2 classes or 4 training records, or a class has no training record.
    """
    folds = _list_folds(dataset)
    if fold is not None and fold not in folds:
        raise OptionError(f"The data has no fold {fold}.", field="holdout", cure=f"Available folds: {folds or 'none'}.")
    if fold is None and len(folds) > 1:
        fold = folds[-1]
    development_set, test_set = _hold_out_patients(dataset, fold)
    if not _is_trainable(development_set):
        raise CaseError(
            (
                f"Training requires at least 2 classes and 4 training records that cover every class, got "
                f"{len(dataset.classes)} classes and {len(development_set.drop_contradictory_records().entries)} "
                "records."
            ),
            field="data",
        )
    if dataset.signal_format.rate:
        last_fold = max(_list_folds(development_set), default=None)
        last_fold_fraction = np.mean([entry.fold == last_fold for entry in development_set.entries])
        training_set, calibration_set = _hold_out_patients(
            development_set, last_fold if last_fold_fraction <= _MAX_CALIBRATION_FRACTION else None
        )
        if len(calibration_set.entries) >= MIN_CALIBRATION_SET_SIZE and _is_trainable(training_set):
            return DatasetSplits(development_set, training_set, calibration_set, test_set, fold)
    return DatasetSplits(development_set, development_set, None, test_set, fold)


def combine_datasets(dataset: SeriesDataset, extra_datasets: Sequence[SeriesDataset]) -> SeriesDataset:
    """Return all records with the classes of `dataset`, each marked with the index of its source.

    In a multilabel dataset, a class that no record of an extra dataset has is unknown for all of that one's records.

    Args:
        dataset: The primary dataset, which is source 0.
        extra_datasets: Datasets in the same signal format. All signals are cut to the shortest length.

    Raises:
        CaseError: If an extra dataset has no class of `dataset` or, if that is exclusive, a record without exactly one.
    """
    entries = list(dataset.entries)
    for source_index, extra_dataset in enumerate(extra_datasets, start=1):
        label_counts = extra_dataset.encode_labels(dataset.classes).sum(1)
        if not (label_counts.any() if dataset.multilabel else (label_counts == 1).all()):
            raise CaseError(
                f"Extra dataset {source_index} must label {'some' if dataset.multilabel else 'each'} of its records "
                f"with one of {', '.join(dataset.classes)}, got the labels {', '.join(extra_dataset.classes)}.",
                field="also",
            )
        missing_classes = frozenset(dataset.classes if dataset.multilabel else ()).difference(extra_dataset.classes)
        entries += [
            replace(entry, source_index=source_index, unknown_labels=entry.unknown_labels | missing_classes)
            for entry in extra_dataset.entries
        ]
    datasets = [dataset, *extra_datasets]
    sample_count = min(source.signals.shape[2] for source in datasets)
    signals = np.concatenate([source.signals[:, :, :sample_count] for source in datasets])
    return replace(dataset, signals=signals, entries=entries)


def _list_folds(dataset: SeriesDataset) -> list[int]:
    return sorted({entry.fold for entry in dataset.entries if entry.fold is not None})


def _hold_out_patients(dataset: SeriesDataset, fold: int | None) -> tuple[SeriesDataset, SeriesDataset]:
    """Return the remaining records and those of the patients in `fold`, or of a fixed fraction if it is None."""
    if fold is None:
        patients = sorted(
            {entry.patient for entry in dataset.entries}, key=lambda patient: hashlib.sha256(patient.encode()).digest()
        )
        held_out_patients = set(patients[: max(1, round(HELD_OUT_FRACTION * len(patients)))])
    else:
        held_out_patients = {entry.patient for entry in dataset.entries if entry.fold == fold}
    held_out_mask = [entry.patient in held_out_patients for entry in dataset.entries]
    remaining_mask = [not is_held_out for is_held_out in held_out_mask]
    return dataset.select_records(remaining_mask), dataset.select_records(held_out_mask)


def _is_trainable(dataset: SeriesDataset) -> bool:
    consistent_records = dataset.drop_contradictory_records()
    return (
        len(dataset.classes) >= 2
        and len(consistent_records.entries) >= 4
        and bool(consistent_records.encode_labels().any(0).all())
    )
