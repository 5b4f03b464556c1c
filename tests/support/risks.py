"""A simulated mortality cohort, and packs of a known logistic risk."""

import numpy as np
import pandas as pd

import argxai

HIGH_RISK_CASE = {"bilirubin": 4.6, "ascites": True, "albumin": 3.7}
LOW_RISK_CASE = {"bilirubin": 0.5, "ascites": False, "albumin": 3.4}
BANDS = {"low": (0, "Review in a year"), "high": (0.1, "Discuss with the transplant team")}


def compute_risk(rows):
    return 1 / (1 + np.exp(3.6 - 0.45 * rows["bilirubin"] - 1.0 * rows["ascites"] + 1.2 * (rows["albumin"] - 3.5)))


def simulate_cohort(row_count=300):
    generator = np.random.default_rng(0)
    features = pd.DataFrame(
        {
            "bilirubin": generator.gamma(2, 1.2, row_count).round(1),
            "ascites": generator.random(row_count) < 0.25,
            "albumin": generator.normal(3.5, 0.5, row_count).round(1),
        }
    )
    return features, np.where(generator.random(row_count) < compute_risk(features), "death", "survival")


def wrap_risk_model(**arguments):
    features, labels = simulate_cohort()
    defaults = {"labels": labels, "hypotheses": ["survival", "death"], "threshold": 0.1}
    return argxai.wrap(compute_risk, features, **defaults | arguments)
