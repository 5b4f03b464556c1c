"""Write liver_simulated.csv. The distributions and coefficients are invented and have no clinical meaning."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

ROW_COUNT = 400

rng = np.random.default_rng(0)
patients = pd.DataFrame(
    {
        "patient_id": [f"sim-{number:03}" for number in range(1, ROW_COUNT + 1)],
        "age": rng.normal(58, 11, ROW_COUNT).round().astype(int),
        "sex": rng.choice(["female", "male"], ROW_COUNT),
        "bilirubin": rng.lognormal(0.7, 0.7, ROW_COUNT).round(1),
        "creatinine": rng.lognormal(0.1, 0.4, ROW_COUNT).round(1),
        "albumin": rng.normal(3.2, 0.5, ROW_COUNT).round(1),
        "ascites": (rng.random(ROW_COUNT) < 0.35).astype(int),
    }
)
log_odds = patients.eval(
    "-4.8 + 0.03 * (age - 58) + 0.35 * bilirubin + 0.7 * creatinine - 0.9 * (albumin - 3.2) + 1.2 * ascites"
)
patients["outcome"] = np.where(rng.random(ROW_COUNT) < expit(log_odds), "death", "survival")
patients["albumin"] = patients["albumin"].mask(rng.random(ROW_COUNT) < 0.1)
patients.to_csv(Path(__file__).with_name("liver_simulated.csv"), index=False)
