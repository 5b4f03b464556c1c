import numpy as np
import pytest
from scipy import special

from argxai.models.softmax import compute_log_softmax, compute_softmax

LOGITS = np.random.default_rng(0).normal(2000, 30, (4, 3, 5))


@pytest.mark.parametrize("axis", [0, -1])
def test_softmax_matches_scipy(axis):
    np.testing.assert_allclose(compute_softmax(LOGITS, axis), special.softmax(LOGITS, axis), rtol=1e-12)


def test_log_softmax_matches_scipy():
    np.testing.assert_allclose(compute_log_softmax(LOGITS), special.log_softmax(LOGITS, -1), atol=1e-12)


def test_impossible_row_yields_zeros():
    assert compute_softmax(np.array([[-np.inf, -np.inf], [-np.inf, -900.0]])).tolist() == [[0, 0], [0, 1]]
