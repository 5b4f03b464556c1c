import re
import runpy
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve
from statsmodels.stats.proportion import proportion_confint

import argxai
from argxai.embeddings.explorer import Embeddings
from argxai.embeddings.sources import extract_activations
from argxai.families.tabular.explainers.no_safe_prediction import compute_safe_threshold
from argxai.models.embedding_adapter import EmbeddingDataSource
from argxai.schema.errors import ArgxaiError
from support.embeddings import invoke_cli

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def sepsis_pack(ward_directory):
    return argxai.load_pack(ward_directory / "sepsis")


def test_card_reports_held_out_metrics(ward_directory, sepsis_pack):
    saved_arrays = np.load(ward_directory / "sepsis" / "activations.npz")
    positive_index = saved_arrays["hypotheses"].tolist().index("yes")
    positive_mask, probabilities = saved_arrays["truth"] == positive_index, saved_arrays["held_out"][:, positive_index]
    false_positive_rates, true_positive_rates, _ = roc_curve(positive_mask, probabilities)
    metrics = sepsis_pack.spec.card.metrics["hypotheses"]["yes"]
    assert 0.9 < metrics["auroc"] == pytest.approx(roc_auc_score(positive_mask, probabilities), abs=1e-4)
    assert metrics["sensitivity_at_full_specificity"] == pytest.approx(
        true_positive_rates[false_positive_rates == 0].max(), abs=1e-4
    )
    assert not np.allclose(probabilities, saved_arrays["probabilities@20"][:, positive_index], atol=0.01)


def test_row_is_explained_by_source_pack_under_original_id(ward_directory, sepsis_pack):
    table = pd.read_csv(ward_directory / "ward.csv", dtype={"case": str}).dropna(subset="sepsis")
    embeddings = Embeddings(ward_directory / "ward.npz")
    assert [view.id for view in embeddings.get_overview().views] == [
        "layer 1@2",
        "layer 2@2",
        "layer 1@20",
        "layer 2@20",
    ]
    assert embeddings.get_rows().ids == table.case.tolist()
    unsafe_flags = []
    for _, row in table[:30].iterrows():
        report = embeddings.build_row_report(row.case, sepsis_pack.explain(embeddings.load_case(row.case, sepsis_pack)))
        assert report.explanation.findings == row[["age", "lactate", "skin"]].dropna().to_dict()
        assert report.truth == [row.sepsis]
        assert report.no_safe_prediction == ("No safe prediction can be made" in report.explanation.text)
        unsafe_flags.append(report.no_safe_prediction)
        assert not (unsafe_flags[-1] and report.explanation.verdict.status == "accepted")
    assert any(unsafe_flags) and not all(unsafe_flags)
    assert (
        invoke_cli(
            "embeddings", "row", ward_directory / "ward.npz", row.case, "--pack", ward_directory / "sepsis"
        ).stdout.strip()
        == report.explanation.text
    )


def test_onnx_activations_match_training_snapshots(ward_directory, sepsis_pack):
    saved_activations, onnx_activations = (
        extract_activations(sepsis_pack),
        extract_activations(sepsis_pack, EmbeddingDataSource(ward_directory / "ward.csv", "case")),
    )
    row_indices = [onnx_activations.ids.index(row_id) for row_id in saved_activations.ids]
    complete_mask = ~np.isnan(saved_activations.tables["features"].codes).any(axis=1)
    for saved_layer, onnx_layer in zip(saved_activations.layers[-2:], onnx_activations.layers, strict=True):
        np.testing.assert_allclose(
            onnx_layer.values[row_indices][complete_mask], saved_layer.values[complete_mask], atol=1e-4
        )
    np.testing.assert_allclose(
        onnx_activations.probabilities[None][row_indices], saved_activations.probabilities[20], atol=1e-5
    )
    assert (
        onnx_activations.true_labels[row_indices] == saved_activations.true_labels
    ).all() and onnx_activations.true_labels[3].max() == -1


def test_exported_rules_produce_arguments_in_pack(ward_directory, tmp_path):
    shutil.copytree(ward_directory / "sepsis", tmp_path / "sepsis")
    options = ["--a-means", "yes", "--b-means", "no", "--format", "rules"]
    rules = invoke_cli("embeddings", "compare", ward_directory / "ward.npz", "predicted_positive", *options).stdout
    (tmp_path / "sepsis" / "rules.yaml").write_text(rules)
    graph = argxai.load_pack(tmp_path / "sepsis").explain({"age": 60, "lactate": 7.5, "skin": "mottled"}).graph
    [rule] = [argument for argument in graph.arguments if argument.id.startswith("a:rule:tree")]
    assert rule.label == "in" and "actate is over" in rule.text


def test_safe_threshold_is_minimum_that_satisfies_wilson_bound():
    rng = np.random.default_rng(0)
    probabilities = rng.uniform(0.5, 1, 600).round(2)
    correct_mask = rng.random(600) < probabilities

    def compute_error_bound(threshold):
        return proportion_confint(
            (~correct_mask[probabilities >= threshold]).sum(), (probabilities >= threshold).sum(), 0.1, "wilson"
        )[1]

    assert compute_safe_threshold(probabilities, correct_mask, 0.1) == min(
        threshold for threshold in set(probabilities) if compute_error_bound(threshold) <= 0.1
    )
    assert compute_safe_threshold(probabilities[:10], np.ones(10, dtype=bool), 0.1) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--layers", "20x20"], "whole numbers"),
        (["--keep", "500"], "keep and epochs must be in .* got 500"),
        (["--dropout", "1"], "dropout"),
        (["--max-error", "10"], "Write 10% as 0.1"),
        (["--id", "skin"], "Several rows have the id"),
        (["--folds", "200"], "too few for 200 folds"),
    ],
)
def test_train_mlp_rejects_invalid_options_before_training(ward_directory, tmp_path, options, message):
    with pytest.raises(ArgxaiError, match=message):
        invoke_cli(
            "train", "mlp", ward_directory / "ward.csv", "--target", "sepsis", "--out", tmp_path / "pack", *options
        )
    assert not (tmp_path / "pack").exists()


@pytest.mark.parametrize("pack_id", ["murmur", "auscultation", "ecg"])
def test_signal_row_explanation_matches_file_explanation(pack_id, data_dir, tmp_path):
    pack, input_directory = argxai.load_pack(pack_id), tmp_path / "data"
    if pack_id != "ecg":
        for label in ("N", "AS"):
            (input_directory / label).mkdir(parents=True)
            files = [
                shutil.copy(path, input_directory / label)
                for path in sorted((data_dir / "yaseen" / label).iterdir())[:11]
            ]
        path, row_id, expected_labels = Path(files[0]), f"AS/{Path(files[0]).stem}", ["AS"]
    else:
        input_directory.mkdir()
        (input_directory / "records100").symlink_to((data_dir / "ptbxl" / "records100").resolve())
        lines = (data_dir / "ptbxl" / "ptbxl_labels.csv").read_text().splitlines()[:23]
        (input_directory / "ptbxl_labels.csv").write_text("\n".join(lines))
        row_id, expected_labels = re.search(r"\d{5}_lr", lines[1])[0], None
        path = input_directory / "records100" / "00000" / f"{row_id}.hea"
    invoke_cli("embeddings", "build", pack_id, input_directory, "--out", tmp_path / "signals.npz", "--method", "pca")
    embeddings = Embeddings(tmp_path / "signals.npz")
    assert len(embeddings.get_overview().views) == 4
    report = embeddings.build_row_report(row_id, pack.explain(embeddings.load_case(row_id, pack)))
    assert report.explanation.text == pack.explain(path).text
    assert report.features and (report.truth == expected_labels if expected_labels else report.truth)


def test_extract_activations_rejects_bayesian_network(tloc):
    with pytest.raises(ArgxaiError, match="no network file"):
        extract_activations(tloc)


def test_coma_example_reproduces_documented_results(data_dir, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["coma.py", str(data_dir), str(tmp_path), "--method", "pca"])
    runpy.run_path(str(EXAMPLES / "embeddings" / "coma.py"), run_name="__main__")
    stdout = capsys.readouterr().out
    assert float(re.match(r"796 patients.*AUROC (0\.\d+)", stdout)[1]) >= 0.78
    assert re.search(r"readable features\. Group A .* can be told apart", stdout)
    assert "Two random groups. These groups cannot be told apart" in stdout
