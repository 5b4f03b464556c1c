import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from argxai.schema.errors import OptionError
from argxai.training.metrics import compute_auroc, compute_metrics
from support.tables import invoke_table_command, simulate_case_rows, write_csv


def test_metrics_match_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities = rng.dirichlet([0.6] * 3, 400)
    true_labels = np.array([rng.choice(3, p=row) for row in probabilities])
    actual_metrics, predicted_labels = compute_metrics("abc", true_labels, probabilities), probabilities.argmax(axis=1)
    assert actual_metrics["accuracy"] == pytest.approx(metrics.accuracy_score(true_labels, predicted_labels), abs=1e-4)
    assert actual_metrics["log_loss"] == pytest.approx(metrics.log_loss(true_labels, probabilities), abs=1e-4)
    assert actual_metrics["brier"] == pytest.approx(metrics.brier_score_loss(true_labels, probabilities), abs=1e-4)
    assert actual_metrics["hypotheses"]["b"]["auroc"] == pytest.approx(
        metrics.roc_auc_score(true_labels == 1, probabilities[:, 1]), abs=1e-4
    )
    assert [list(row.values()) for row in actual_metrics["confusion"].values()] == metrics.confusion_matrix(
        true_labels, predicted_labels
    ).tolist()
    observed_frequencies, _ = calibration_curve(
        predicted_labels == true_labels, probabilities.max(axis=1), n_bins=10, strategy="uniform"
    )
    assert [row["observed"] for row in actual_metrics["calibration"]] == pytest.approx(observed_frequencies, abs=1e-4)


def test_multilabel_metrics_match_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities = rng.random((200, 2))
    true_labels = (rng.random((200, 2)) < probabilities).astype(int)
    actual_metrics = compute_metrics("ab", true_labels, probabilities)
    assert actual_metrics["accuracy"] == pytest.approx(metrics.accuracy_score(true_labels, probabilities >= 0.5))
    (tn, fp), (fn, tp) = metrics.multilabel_confusion_matrix(true_labels, probabilities >= 0.5)[1]
    assert list(actual_metrics["confusion"]["b"].values()) == [tp, fn, fp, tn]


def test_evaluate_skips_invalid_rows(tloc, tmp_path):
    cases = simulate_case_rows(tloc, 22)
    labels = [tloc.predict(case).top for case in cases]
    labels[0] = "pnes" if labels[0] != "pnes" else "syncope"
    labels[-2:] = "", "migraine"
    table = write_csv(
        tmp_path / "t.csv", [case | {"Cause": label.upper()} for case, label in zip(cases, labels, strict=True)]
    )
    with pytest.raises(OptionError, match="--target"):
        invoke_table_command("evaluate", "tloc", table)
    result = invoke_table_command("evaluate", "tloc", table, "--target", "cause", "--verdicts", "--format", "json")
    actual_metrics = json.loads(result.stdout)
    assert (actual_metrics["cases"], actual_metrics["accuracy"], sum(actual_metrics["verdicts"].values())) == (
        20,
        0.95,
        20,
    )
    assert result.exit_code == 3
    assert "no diagnosis 'MIGRAINE'" in result.stderr
    mapped_result = invoke_table_command(
        "evaluate", "tloc", table, "--target", "cause", "--diagnosis", "syncope=migraine"
    )
    assert (mapped_result.exit_code, mapped_result.stdout.splitlines()[0]) == (0, "cases: 21")


def test_compute_auroc_matches_scikit_learn():
    rng = np.random.default_rng(0)
    positive_mask, scores = rng.random((3, 50)) < 0.3, rng.integers(5, size=(3, 50))
    expected = list(map(metrics.roc_auc_score, positive_mask, scores, strict=True))
    np.testing.assert_allclose(compute_auroc(positive_mask, scores), expected)
    assert np.isnan(compute_auroc(np.ones(50, dtype=bool), scores[0]))
