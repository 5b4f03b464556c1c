"""Weights of evidence of a model without an engine, against every background value."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.ensemble import RandomForestClassifier

import argxai
from argxai.testing import check_pack

CRITERIA = ["rash", "arthritis", "serositis", "proteinuria", "leukopenia"]


def build_function(name, features):
    rng = np.random.default_rng(1)
    coefficients = rng.normal(size=features.shape[1])
    if name == "forest":
        labels = features @ coefficients + features[:, 0] * features[:, 1] > rng.logistic(size=len(features))
        forest = RandomForestClassifier(10, min_samples_leaf=3, random_state=0).fit(features, labels)
        return lambda rows: 0.002 + 0.996 * forest.predict_proba(rows)[:, 1]
    return {
        "skewed": lambda rows: expit(np.exp(rows) @ coefficients / 3 - 5),
        "oscillating": lambda rows: expit(np.sin(4 * rows) @ coefficients * 1.5),
        "rare_step": lambda rows: 0.001 + 0.9 * (rows[:, 0] > 2.6) + 0.05 * (rows[:, 1] < -1.234),
    }[name]


@pytest.mark.parametrize("name", ["forest", "skewed", "oscillating", "rare_step"])
def test_weights_are_accurate_to_a_tenth_with_a_fraction_of_the_rows(name):
    features = np.random.default_rng(0).normal(size=(1000, 12))
    function, row_counts = build_function(name, features), []

    def count_rows(rows):
        row_counts.append(len(rows))
        return function(rows)

    model = argxai.wrap(count_rows, features, keep_rows=True).model
    row_counts.clear()
    for row in features[:8]:
        rows = np.where(np.eye(12, dtype=bool)[:, None], features, row).reshape(-1, 12)
        expected = function(rows).reshape(12, -1).mean(axis=1)
        assert logit(model.predict_leave_one_out(row)[1][:, 1]) == pytest.approx(logit(expected), abs=0.1)
    assert sum(row_counts) < 8 * features.size / 4


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0.05, 0.95)])
@pytest.mark.parametrize("multilabel", [False, True])
def test_saturated_output_has_every_met_criterion_as_a_reason(low, high, multilabel):
    def classify(rows):
        probabilities = np.where(rows.sum(axis=1) >= 3, high, low)
        return np.column_stack([np.full(len(rows), 0.1) if multilabel else 1 - probabilities, probabilities])

    background = pd.DataFrame(list(product([False, True], repeat=5)) * 4, columns=CRITERIA)
    pack = argxai.wrap(classify, background, hypotheses=["other", "lupus"], multilabel=multilabel, keep_rows=True)
    case = dict.fromkeys(CRITERIA, True)
    weights = {
        item.finding: item.weight
        for item in pack.explain(case).evidence
        if item.kind == "attribution" and item.hypothesis == "lupus"
    }
    # With one criterion met, 11 of the 16 combinations of the others reach three.
    assert weights == pytest.approx(dict.fromkeys(CRITERIA, logit(low + (high - low) * 11 / 16)))
    check_pack(pack, cases=[case, case | {"rash": False}], sample_count=1)
