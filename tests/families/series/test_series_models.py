import numpy as np
import pytest
import torch
import yaml
from torch import nn

import argxai
from argxai.families.series.neighbours import DtwNeighbourSearch
from argxai.families.series.network import OnnxIoConfig, OnnxSeriesClassifier
from argxai.figures.ecg import changed_signal
from argxai.modalities.series.datasets import read_series_dataset
from argxai.models.onnx import open_session
from argxai.schema.errors import CaseError, OptionError, PackError
from argxai.training.export import export_onnx
from argxai.training.series import commands
from argxai.training.series.evaluation import evaluate
from argxai.training.series.fit import SeriesTrainingConfig, train_series_ensemble
from argxai.training.series.networks import RECEPTIVE_FIELD_RADII
from argxai.training.series.simulator import simulate_ecg, write_wfdb
from argxai.training.series.splits import split_dataset

SERIES_LENGTH = 40
GAUSSIAN_PULSE = np.exp(-0.5 * ((np.arange(SERIES_LENGTH) - 28) / 2) ** 2)


@pytest.fixture(scope="module")
def ucr_directory(tmp_path_factory):
    """A UCR dataset of three classes: a negative pulse, none, or a positive pulse at 70% of the length."""
    data_directory, rng = tmp_path_factory.mktemp("ucr"), np.random.default_rng(0)
    labels = np.arange(48) % 3 - 1
    for split_name in ("TRAIN", "TEST"):
        series = 2 * labels[:, None] * GAUSSIAN_PULSE + rng.normal(0, 0.1, (48, SERIES_LENGTH))
        np.savetxt(data_directory / f"Bumps_{split_name}.tsv", np.c_[labels, series], delimiter="\t")
    np.save(data_directory / "bump.npy", 2 * GAUSSIAN_PULSE)
    return data_directory


def compute_dtw_distance(a, b, window_radius):
    cost = np.full((a.shape[1] + 1, b.shape[1] + 1), np.inf)
    cost[0, 0] = 0
    for i in range(a.shape[1]):
        for j in range(max(0, i - window_radius), min(b.shape[1], i + window_radius + 1)):
            cost[i + 1, j + 1] = ((a[:, i] - b[:, j]) ** 2).sum() + min(cost[i, j], cost[i, j + 1], cost[i + 1, j])
    return np.sqrt(cost[-1, -1])


@pytest.mark.parametrize("lead_count", [1, 3])
def test_pruned_search_matches_exhaustive_dtw(lead_count):
    rng = np.random.default_rng(lead_count)
    query, *references = rng.normal(size=(61, lead_count, SERIES_LENGTH)).cumsum(2).astype(np.float32)
    eligible_mask = rng.random(60) < 0.7
    expected = sorted(
        (compute_dtw_distance(query, references[reference_index], window_radius=2), reference_index)
        for reference_index in np.flatnonzero(eligible_mask)
    )
    neighbour_search = DtwNeighbourSearch(query, np.array(references))
    neighbour_iterator = neighbour_search.iter_nearest(eligible_mask)
    nearest_neighbour = next(neighbour_iterator)
    assert len(neighbour_search.distances) < len(expected) / 3
    reference_indices, distances = zip(nearest_neighbour, *neighbour_iterator, strict=True)
    assert list(reference_indices) == [reference_index for _, reference_index in expected]
    assert distances == pytest.approx([distance for distance, _ in expected], rel=1e-5)


def test_trained_pack_explains_any_target(ucr_directory, tmp_path):
    commands.train_fcn(ucr_directory, tmp_path / "bumps", epochs=15)
    pack = argxai.load_pack(tmp_path / "bumps")
    assert [path.name for path in tmp_path.iterdir()] == ["bumps"]
    assert pack.spec.card.accuracy == evaluate(pack, ucr_directory)["accuracy"] > 0.9
    assert pack.model.pack_references.names.tolist() == [f"{label}-1" for label in pack.spec.hypothesis_ids]
    assert pack.model.pack_references.patients.min() >= 10
    case = pack.read(ucr_directory / "bump.npy")
    brief_text = pack.explain(case, style="brief").text
    assert brief_text.startswith("Class 1 is most likely")
    assert "Check this against the clinical picture." in brief_text
    assert len(brief_text.split()) <= 60
    for target in ("0", "-1"):
        explanation = pack.explain(case, target=target)
        (counterfactual,) = (
            evidence_item for evidence_item in explanation.evidence if evidence_item.kind == "counterfactual"
        )
        probabilities, _ = open_session(pack.directory / "model.onnx").run(
            None, {"signal": changed_signal(pack.model, case, counterfactual)[None]}
        )
        assert pack.spec.hypothesis_ids[probabilities.argmax()] == target
        assert counterfactual.changes[0].start_s <= 0.72 <= counterfactual.changes[-1].end_s
        assert f"would choose class {target}" in explanation.text
    assert b"<svg" in pack.figure(case, explanation)
    np.save(tmp_path / "short.npy", GAUSSIAN_PULSE[:30])
    with pytest.raises(CaseError, match="takes exactly 40 values"):
        pack.predict(tmp_path / "short.npy")

    commands.build_reference_index(str(pack.directory), ucr_directory, pack.directory, overwrite=True, keep_rows=True)
    default_explanation, explicit_explanation = (
        argxai.load_pack(pack.directory, show_rows=show_rows).explain(case, style="cases")
        for show_rows in (False, True)
    )
    assert default_explanation.prediction == explicit_explanation.prediction
    assert "Bumps_TRAIN" not in default_explanation.model_dump_json()
    assert "the mean of 16 patients" in default_explanation.text
    assert "reference record Bumps_TRAIN" in explicit_explanation.text


@pytest.mark.parametrize("architecture", ["fcn", "resnet", "inception"])
def test_exported_maps_average_to_logits_and_respect_receptive_field(ucr_directory, architecture):
    dataset = read_series_dataset(ucr_directory)
    onnx_content = train_series_ensemble(
        dataset.select_records([record_index < 8 for record_index in range(96)]),
        SeriesTrainingConfig(architecture, epochs=1),
    )
    probabilities, activation_maps = open_session(onnx_content).run(None, {"signal": dataset.signals[:5]})
    assert activation_maps.shape == (5, 3, SERIES_LENGTH)
    np.testing.assert_allclose(probabilities, torch.tensor(activation_maps).mean(2).softmax(1), atol=1e-5)

    network = OnnxSeriesClassifier(
        onnx_content, dataset.signal_format, 3, False, OnnxIoConfig(reach=RECEPTIVE_FIELD_RADII[architecture])
    )
    signal = np.hstack(dataset.signals[:15])
    for start, stop in ((0, 3), (300, 310), (590, 600)):
        perturbed_signal = signal.copy()
        perturbed_signal[:, start:stop] += 5
        incremental_output, full_output = (
            network.recompute_output(perturbed_signal, network.classify_signal(signal), start, stop),
            network.classify_signal(perturbed_signal),
        )
        np.testing.assert_allclose(incremental_output.activation_maps, full_output.activation_maps, atol=1e-6)
        np.testing.assert_allclose(incremental_output.probabilities, full_output.probabilities, atol=1e-6)


def test_wfdb_directory_trains_ensemble_with_patient_split(tmp_path):
    rows = ["Record;Labels;Patient", "missing;NORM;x"]
    for record_number in range(16):
        kind, labels = [("normal", "NORM"), ("infarct", "MI|STTC")][record_number % 2]
        write_wfdb(tmp_path / f"r{record_number}", simulate_ecg(kind, seconds=5, seed=record_number))
        rows.append(f"r{record_number};{'NORM|MI' if record_number in (0, 6) else labels};p{record_number // 2}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    splits = split_dataset(read_series_dataset(tmp_path), None)
    training_set, held_out_set = splits.training_set.drop_contradictory_records(), splits.test_set
    assert {entry.patient for entry in training_set.entries}.isdisjoint(entry.patient for entry in held_out_set.entries)
    assert not any({"NORM", "MI"} <= entry.labels for entry in training_set.entries)
    commands.train_inception(tmp_path, tmp_path / "pack", members=2, epochs=12, keep_rows=True)
    pack = argxai.load_pack(tmp_path / "pack")
    assert pack.spec.mode == "multilabel"
    assert pack.predict(tmp_path / "r3.hea").probability("MI") > pack.predict(tmp_path / "r2.hea").probability("MI")
    assert "Rhythm was not assessed" in pack.explain(tmp_path / "r3.hea").text


def test_external_model_without_activation_maps_uses_occlusion(ucr_directory, tmp_path):
    """The model has a time-first layout, logit outputs and a fixed batch size of 1, like another framework's export."""
    network = nn.Sequential(nn.Flatten(), nn.Linear(SERIES_LENGTH, 3))
    network[1].weight.data = torch.tensor(np.outer([-1, 0, 1], GAUSSIAN_PULSE), dtype=torch.float32)
    network[1].bias.data = torch.tensor([-3.5, 0, -3.5])
    (tmp_path / "own.onnx").write_bytes(export_onnx(network, torch.zeros(1, SERIES_LENGTH, 1), {"x": {}}, {"y": {}}))

    def load_external_pack(**options):
        model = {"kind": "series", "file": "own.onnx", "length": SERIES_LENGTH} | options
        spec = {"id": "own", "input": "ecg", "family": "series", "model": model}
        (tmp_path / "pack.yaml").write_text(
            yaml.safe_dump(spec | {"hypotheses": [{"id": label} for label in (-1, 0, 1)]})
        )
        return argxai.load_pack(tmp_path)

    with pytest.raises(PackError, match="layout"):
        load_external_pack(scores="logits")
    with pytest.raises(PackError, match="scores: logits"):
        load_external_pack(layout="time_first")
    with pytest.raises(OptionError, match="argxai references"):
        load_external_pack(layout="time_first", scores="logits").explain(ucr_directory / "bump.npy")
    commands.build_reference_index(str(tmp_path), ucr_directory, tmp_path)
    evidence = argxai.load_pack(tmp_path).explain(ucr_directory / "bump.npy").evidence
    (counterfactual,) = (evidence_item for evidence_item in evidence if evidence_item.kind == "counterfactual")
    assert (counterfactual.hypothesis, counterfactual.instead_of) == ("0", "1")
    assert counterfactual.changes
    assert all(0.55 <= region.start_s < region.end_s <= 0.85 and region.change < 0 for region in counterfactual.changes)
    top_attribution = next(evidence_item for evidence_item in evidence if evidence_item.kind == "attribution")
    assert (top_attribution.region.start_s, top_attribution.region.end_s) == (0.625, 0.75)
