import json

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, precision_score, recall_score

import argxai
from argxai.schema.errors import OptionError
from argxai.training.threshold_metrics import compute_calibration_curve, compute_threshold_metrics
from support.cli import invoke_command
from support.risks import compute_risk, simulate_cohort

FEATURES, LABELS = simulate_cohort()


def test_net_benefit_weighs_false_positives_by_the_odds_of_the_threshold():
    metrics = compute_threshold_metrics(np.array([True, True, False, False]), np.array([0.2, 0.1, 0.5, 0.1]), 0.2)
    assert (metrics["net_benefit"], metrics["net_benefit_flagging_all"]) == ((1 - 0.25) / 4, (2 - 2 * 0.25) / 4)


def test_ppv_is_undefined_if_nobody_is_flagged():
    assert compute_threshold_metrics(np.array([True, False]), np.array([0.1, 0.1]), 0.2)["ppv"] is None


def test_calibration_curve_agrees_with_scikit_learn():
    true_mask, risks = LABELS == "death", compute_risk(FEATURES).to_numpy()
    observed, stated = calibration_curve(true_mask, risks, n_bins=10, strategy="quantile")
    curve = compute_calibration_curve(true_mask, risks)
    assert [group["observed"] for group in curve] == pytest.approx(observed, abs=1e-4)
    assert [group["stated"] for group in curve] == pytest.approx(stated, abs=1e-4)


def test_evaluate_measures_at_the_threshold_and_plots(tmp_path):
    estimator = LogisticRegression().fit(FEATURES, LABELS)
    argxai.wrap(estimator, FEATURES, threshold=0.1, out=tmp_path / "risk")
    FEATURES.assign(diagnosis=LABELS).to_csv(tmp_path / "cohort.csv", index=False)
    arguments = ["evaluate", str(tmp_path / "risk"), str(tmp_path / "cohort.csv"), "--format", "json", "--plot"]
    figures = json.loads(invoke_command(*arguments, str(tmp_path / "calibration.svg")).stdout)
    true_mask, flagged_mask = LABELS == "death", estimator.predict_proba(FEATURES)[:, 0] >= 0.1
    metrics = figures["at_threshold"]["death"]
    assert [metrics["sensitivity"], metrics["specificity"], metrics["ppv"], figures["accuracy"]] == pytest.approx(
        [
            recall_score(true_mask, flagged_mask),
            recall_score(~true_mask, ~flagged_mask),
            precision_score(true_mask, flagged_mask),
            accuracy_score(true_mask, flagged_mask),
        ],
        abs=1e-4,
    )
    assert "Observed frequency" in (tmp_path / "calibration.svg").read_text()
    with pytest.raises(OptionError, match="plot must end in"):
        invoke_command(*arguments, str(tmp_path / "calibration.pdf"))
