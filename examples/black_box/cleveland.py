"""A scikit-learn pipeline on the Cleveland heart disease data, explained with argxai.

    python examples/black_box/cleveland.py processed.cleveland.data

The data (Janosi, Steinbrunn, Pfisterer and Detrano, UCI repository) has 14 columns and no header.
"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import argxai

SCRIPT_DIRECTORY = Path(__file__).parent
COLUMNS = "age sex cp trestbps chol fbs restecg thalach exang oldpeak slope ca thal num".split()  # noqa: SIM905


def main(path: str) -> None:
    patients = pd.read_csv(path, names=COLUMNS, na_values="?")
    has_disease = patients.pop("num") > 0
    train_rows, test_rows, train_labels, test_labels = train_test_split(
        patients, has_disease, stratify=has_disease, random_state=0
    )
    encoder = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder())
    pipeline = make_pipeline(
        make_column_transformer((encoder, ["cp", "restecg", "slope", "thal"]), remainder=SimpleImputer()),
        RandomForestClassifier(min_samples_leaf=3, random_state=0),
    ).fit(train_rows, train_labels)

    pack = argxai.wrap(
        pipeline,
        train_rows,
        labels=train_labels,
        name="cleveland",
        hypotheses={False: "no_disease", True: "coronary_disease"},
        fixed=["age", "sex"],
        ranges={"trestbps": (100, 180), "chol": (150, 400)},
        findings={"age": {"unit": "years"}, "trestbps": {"unit": "mmHg"}, "chol": {"unit": "mg/dl"},
                  "thalach": {"unit": "bpm"}, "oldpeak": {"unit": "mm"}},
        phrases=SCRIPT_DIRECTORY / "phrases.yaml",
        rules=SCRIPT_DIRECTORY / "rules.yaml",
        settings={"card": {"accuracy": pipeline.score(test_rows, test_labels), "evaluated_on": len(test_rows)}},
    )  # fmt: skip

    patient = test_rows.iloc[1]
    print(pack.explain(patient, audience="trainee").text, end="\n\n")
    print("Before imaging:", pack.explain(patient.drop(["ca", "thal"])).text, end="\n\n")
    print("Far from the data:", pack.explain({**patient, "trestbps": 260}).text)


if __name__ == "__main__":
    main(sys.argv[1])
