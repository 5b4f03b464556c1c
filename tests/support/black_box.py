"""Simulated patients with numeric, categorical, coded and Boolean columns, and classifiers fitted on them."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

NUMERIC_COLUMNS = ["age", "blood pressure", "lactate"]


def simulate_patient_frame(row_count=240, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(20, 90, row_count),
            "blood pressure": rng.integers(90, 190, row_count).astype(float),
            "lactate": rng.uniform(0.5, 6, row_count).round(1),
            "pain": rng.choice(["None", "dull", "sharp"], row_count),
            "scan": rng.choice([3, 6, 7], row_count),
            "smoker": rng.random(row_count) < 0.4,
        }
    )
    risk = (table.age - 55) / 30 + (table.lactate - 3) + 1.5 * (table.pain == "sharp") + 2 * (table.scan == 7) - 1
    return table, pd.Series(np.where(risk + rng.normal(0, 0.6, row_count) > 0, "ill", "well"))


@cache
def fit_pipeline(kind="logistic"):
    classifier = LogisticRegression() if kind == "logistic" else RandomForestClassifier(15, random_state=0)
    encoder = make_column_transformer(
        (StandardScaler(), NUMERIC_COLUMNS), (OneHotEncoder(), ["pain", "scan"]), remainder="passthrough"
    )
    return make_pipeline(encoder, classifier).fit(*simulate_patient_frame())


def predict_probabilities(pack, case):
    prediction = pack.predict(case)
    return np.array([prediction.probability(hypothesis_id) for hypothesis_id in pack.spec.hypothesis_ids])


def filter_evidence(explanation, kind, origin=None):
    return [
        evidence_item
        for evidence_item in explanation.evidence
        if evidence_item.kind == kind and evidence_item.origin == origin
    ]


def get_argument_label(explanation, evidence):
    """Return the label of the argument that is built from `evidence`."""
    arguments = explanation.graph.arguments
    [label] = [
        argument.label for argument in arguments if evidence.id in argument.evidence and argument.scheme != "objection"
    ]
    return label
