import numpy as np
import pytest
import torch
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from argxai.models.onnx import open_session
from argxai.training.export import export_onnx
from argxai.training.series.calibration import (
    REJECT_LIMIT_RANGE,
    append_logit_transform,
    fit_logit_transform,
    select_decision_limits,
)


def draw_calibrated_records(seed, record_count):
    rng = np.random.default_rng(seed)
    probabilities = expit(rng.normal(-1.5, 2.5, record_count))
    return probabilities, rng.random(record_count) < probabilities


def run_calibrated_model(logits, true_labels, multilabel):
    """Return the calibrated output of an ONNX model whose input is its logits."""
    activation = torch.nn.Sigmoid() if multilabel else torch.nn.Softmax(1)
    inputs = torch.tensor(logits, dtype=torch.float32)
    onnx_content = export_onnx(activation, inputs, {"logits": {}}, {"probabilities": {}})
    transform = fit_logit_transform(activation(inputs.double()).numpy(), true_labels, multilabel)
    session = open_session(append_logit_transform(onnx_content, transform, multilabel))
    return session.run(["probabilities"], {"logits": inputs.numpy()})[0]


def test_platt_scaling_matches_logistic_regression_and_skips_rare_labels():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, (5000, 2))
    true_labels = np.c_[rng.random(5000) < expit(0.5 * logits[:, 0] - 1), np.arange(5000) < 3]
    probabilities = run_calibrated_model(logits, true_labels, multilabel=True)
    regression = LogisticRegression(alpha=1e-6).fit(logits[:, :1], true_labels[:, 0])
    np.testing.assert_allclose(probabilities[:, 0], regression.predict_proba(logits[:, :1])[:, 1], atol=0.003)
    np.testing.assert_allclose(probabilities[:, 1], expit(logits[:, 1]), atol=1e-5)


def test_temperature_scaling_recovers_generating_probabilities():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (5000, 3))
    expected = softmax(logits / 2, axis=1)
    probabilities = run_calibrated_model(logits, rng.multinomial(1, expected).astype(bool), multilabel=False)
    np.testing.assert_allclose(probabilities, expected, atol=0.03)


@pytest.mark.parametrize(("label", "miss_rate"), [("MI", 0.0075), ("CD", 0.1)])
def test_limits_keep_error_rates_on_new_records(label, miss_rate):
    limits = select_decision_limits(label, *draw_calibrated_records(0, 400_000))
    probabilities, positive_mask = draw_calibrated_records(1, 400_000)
    assert np.mean(probabilities[positive_mask] <= limits.reject_at) == pytest.approx(miss_rate, rel=0.2)
    assert 1 - positive_mask[probabilities >= limits.accept_at].mean() == pytest.approx(0.2, abs=0.015)


def test_limits_are_bounded_and_require_enough_records():
    probabilities, positive_mask = np.linspace(0, 1, 100), np.arange(100) % 2 == 0
    assert select_decision_limits("AF", probabilities, positive_mask).reject_at == REJECT_LIMIT_RANGE[0]
    assert select_decision_limits("AF", probabilities, probabilities > 0.97) is None


def test_only_labels_without_their_own_miss_rate_get_a_relaxed_reject_limit():
    probabilities, positive_mask = np.linspace(0.01, 0.06, 1000), np.arange(1000) % 50 == 0
    undecided_rates = {
        label: np.mean(
            probabilities[~positive_mask] > select_decision_limits(label, probabilities, positive_mask).reject_at
        )
        for label in ("PAC", "AF")
    }
    assert undecided_rates == pytest.approx({"PAC": 0.02, "AF": 1}, abs=0.011)
