from dataclasses import replace

import numpy as np
import pytest
import torch

import argxai
from argxai.modalities.series.datasets import read_series_dataset
from argxai.schema.errors import CaseError, OptionError
from argxai.training.series import commands, ecg_fit, splits
from argxai.training.series.augmentation import augment_recordings
from argxai.training.series.ecg_training import EcgRecipe, train_ecg_network
from argxai.training.series.evaluation import evaluate
from argxai.training.series.simulator import simulate_ecg, write_wfdb

SMALL_RECIPE = EcgRecipe(width=0.3, crop_seconds=2.5)


def write_dataset(directory, record_count, labelled_classes):
    """Write simulated records with all four combinations of an infarct and a fast rate, in five folds."""
    rows = ["record,labels,fold"]
    for index in range(record_count):
        has_infarct, is_fast = index % 2, index // 2 % 2
        signal = simulate_ecg(["normal", "infarct"][has_infarct], 100, 4, 60 + 55 * is_fast + index % 7, index)
        write_wfdb(directory / f"r{index}", signal)
        labels = {["healthy", "infarct"][has_infarct], ["slow", "fast"][is_fast]} & labelled_classes
        rows.append(f"r{index},{'|'.join(labels)},{1 + 5 * index // record_count}")
    (directory / "labels.csv").write_text("\n".join(rows))
    return directory


@pytest.fixture(scope="module")
def data_directory(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("primary"), 60, {"healthy", "infarct", "fast"})


@pytest.fixture(scope="module")
def rhythm_directory(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("rhythm"), 20, {"slow", "fast"})


def test_ensemble_pack_is_calibrated_and_has_limits(data_directory, rhythm_directory, tmp_path, monkeypatch):
    monkeypatch.setattr(splits, "MIN_CALIBRATION_SET_SIZE", 10)
    monkeypatch.setattr(ecg_fit, "RECIPE", SMALL_RECIPE)
    commands.train_ecg(data_directory, tmp_path / "pack", also=[rhythm_directory], epochs=8)
    pack = argxai.load_pack(tmp_path / "pack")
    metrics = pack.spec.card.metrics
    assert pack.spec.hypothesis_ids == ("fast", "healthy", "infarct")
    assert (metrics["trained_on"], metrics["calibrated_on"], metrics["held_out_fold"]) == (36 + 20, 12, 5)
    assert metrics["macro_auroc"] == evaluate(pack, data_directory)["macro_auroc"] > 0.95
    assert all(0 < hypothesis.reject_at < hypothesis.accept_at < 1 for hypothesis in pack.spec.hypotheses)
    # Platt's smoothed targets for 6 positive and 6 negative records are 7/8 and 1/8.
    assert pack.predict(data_directory / "r59.hea").probability("infarct") == pytest.approx(7 / 8, abs=0.1)
    assert pack.explain(data_directory / "r59.hea").text


def test_labels_that_a_source_lacks_do_not_affect_training(data_directory, rhythm_directory):
    dataset = splits.combine_datasets(read_series_dataset(data_directory), [read_series_dataset(rhythm_directory)])
    arrays = ecg_fit.build_training_arrays(dataset, [])
    assert np.isnan(arrays.targets).sum(0).tolist() == [0, 20, 20]
    assert arrays.source_indices.tolist() == [0] * 60 + [1] * 20

    def train_head_biases(targets, epoch_count):
        recipe = replace(SMALL_RECIPE, epochs=epoch_count, weight_decay=0)
        extra_arrays = replace(arrays, signals=arrays.signals[60:], targets=targets[60:])
        return train_ecg_network(extra_arrays, recipe, seed=0).head.bias.detach()

    initial_biases = train_head_biases(arrays.targets, 0)
    assert (train_head_biases(arrays.targets, 1) == initial_biases).tolist() == [False, True, True]
    assert (train_head_biases(np.nan_to_num(arrays.targets), 1) != initial_biases).all()


def test_extra_dataset_must_be_distinct_and_share_a_label(data_directory, rhythm_directory, tmp_path):
    with pytest.raises(OptionError, match="must differ"):
        commands.train_ecg(data_directory, tmp_path / "pack", also=[data_directory])
    dataset = replace(read_series_dataset(data_directory), classes=("healthy", "infarct"))
    with pytest.raises(CaseError, match="got the labels fast, slow"):
        splits.combine_datasets(dataset, [read_series_dataset(rhythm_directory)])


def test_patients_of_the_test_fold_are_in_no_other_split(data_directory, monkeypatch):
    monkeypatch.setattr(splits, "MIN_CALIBRATION_SET_SIZE", 5)
    dataset = read_series_dataset(data_directory)
    dataset = replace(dataset, entries=[replace(entry, patient=entry.name[:2]) for entry in dataset.entries])
    _, *parts, _ = splits.split_dataset(dataset, 5)
    patient_sets = [{entry.patient for entry in part.entries} for part in parts]
    assert all(patient_sets)
    assert sum(map(len, patient_sets)) == len(set.union(*patient_sets)) == 10


def test_augmentation_preserves_rate_and_amplitude():
    torch.manual_seed(0)
    times = torch.arange(1000) / 100
    crops = augment_recordings(torch.sin(2 * torch.pi * 5 * times).expand(64, 2, 1000), 100, 400)
    assert crops.shape == (64, 2, 400)
    assert set(torch.fft.rfft(crops).abs().argmax(2).ravel().tolist()) <= {19, 20, 21}  # 5 Hz, in bins of 0.25 Hz
    assert crops.std(2).median() == pytest.approx(0.5**0.5, rel=0.05)
    assert crops.std(2).std() > 0.03
