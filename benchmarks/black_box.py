"""Compare black-box counterfactuals with DiCE's on held-out patients: python -m benchmarks.black_box [DATA]

Both use the same fitted pipeline, training rows, immutable findings and ranges, and are interleaved per patient. Every
counterfactual is validated against the pipeline.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

import dice_ml
import numpy as np
import pandas as pd
from raiutils.exceptions import UserConfigValidationException
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

import argxai
from argxai.explainers.base import ExplainerContext
from argxai.families.tabular.explainers.black_box_counterfactual.evidence import collect_evidence
from benchmarks.paths import DATA_DIRECTORY

CLEVELAND_COLUMNS = "age sex cp trestbps chol fbs restecg thalach exang oldpeak slope ca thal num".split()  # noqa: SIM905
CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "forest": lambda: RandomForestClassifier(random_state=0),
    "xgboost": lambda: XGBClassifier(n_jobs=1),
    "logistic": LogisticRegression,
}


@dataclass(frozen=True)
class CounterfactualDataset:
    name: str
    patients: pd.DataFrame
    labels: pd.Series
    numeric_columns: list[str]
    fixed_columns: list[str]


def load_datasets(data_directory: Path) -> Iterator[CounterfactualDataset]:
    heart_data = pd.read_csv(
        data_directory / "tabular" / "cleveland.csv", names=CLEVELAND_COLUMNS, na_values="?"
    ).dropna()  # DiCE rejects missing values.
    labels = (heart_data.pop("num") > 0).astype(int)
    integer_columns = ["age", "trestbps", "chol", "thalach"]
    types = {name: int if name in integer_columns else object for name in heart_data if name != "oldpeak"}
    categorical_columns = [name for name, kind in types.items() if kind is object]
    heart_data[categorical_columns] = heart_data[categorical_columns].astype(int).astype(str)
    yield CounterfactualDataset(
        "cleveland", heart_data.astype(types), labels, [*integer_columns, "oldpeak"], ["age", "sex"]
    )
    cancer_data = load_breast_cancer(as_frame=True)
    yield CounterfactualDataset("breast_cancer", cancer_data.data, cancer_data.target, list(cancer_data.data), [])


def compare_with_dice(dataset: CounterfactualDataset, classifier: str, case_count: int, method: str) -> None:
    train, test, labels, _ = train_test_split(dataset.patients, dataset.labels, stratify=dataset.labels, random_state=1)
    encoder = make_column_transformer(
        (StandardScaler(), dataset.numeric_columns), remainder=OneHotEncoder(sparse_output=False)
    )
    pipeline = make_pipeline(encoder, CLASSIFIERS[classifier]()).fit(train, labels)
    pack = argxai.wrap(pipeline, train, fixed=dataset.fixed_columns)
    data = dice_ml.Data(
        dataframe=train.assign(label=labels), continuous_features=dataset.numeric_columns, outcome_name="label"
    )
    dice = dice_ml.Dice(data, dice_ml.Model(model=pipeline, backend="sklearn"), method=method)

    def run_argxai(patient: pd.DataFrame) -> dict[str, Any] | None:
        case = pack.read(patient.iloc[0].to_dict())
        probabilities = {estimate.id: estimate.probability for estimate in pack.predict(case).hypotheses}
        top, rival = probabilities
        [evidence_item] = collect_evidence(
            ExplainerContext(pack.spec, pack.model, case, probabilities, (top,), (rival,))
        )
        return patient.iloc[0].to_dict() | evidence_item.changes if evidence_item.kind == "counterfactual" else None

    def run_dice(patient: pd.DataFrame) -> dict[str, Any] | None:
        mutable_columns = [name for name in patient if name not in dataset.fixed_columns]
        # Its default, a linear search for smaller numbers, can take minutes for one patient.
        options: dict[str, Any] = {"posthoc_sparsity_algorithm": "binary"}
        if method == "random":
            options["random_seed"] = 0
        try:
            with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
                result = dice.generate_counterfactuals(
                    patient, 1, features_to_vary=mutable_columns, **options
                ).cf_examples_list[0]
        except UserConfigValidationException:  # DiCE found no counterfactual.
            return None
        counterfactuals = result.final_cfs_df if result.final_cfs_df_sparse is None else result.final_cfs_df_sparse
        return dict(counterfactuals.iloc[0].drop("label"))

    def run_full_explanation(patient: pd.DataFrame) -> None:
        pack.explain(patient.iloc[0].to_dict())

    column_ranges = train[dataset.numeric_columns].max() - train[dataset.numeric_columns].min()
    records = []
    for row_index in range(min(case_count, len(test))):
        patient = test.iloc[[row_index]]
        for tool_name, tool in (("argxai", run_argxai), ("dice", run_dice), ("explanation", run_full_explanation)):
            start_time = time.perf_counter()
            counterfactual = tool(patient)
            record = {
                "tool": tool_name,
                "case": row_index,
                "ms": 1000 * (time.perf_counter() - start_time),
                "valid": False,
            }
            if counterfactual is not None:
                counterfactual_frame = pd.DataFrame([counterfactual]).astype(
                    dict.fromkeys(dataset.numeric_columns, float)
                )
                original_row, changed_row = patient.iloc[0], counterfactual_frame.iloc[0]
                distances = pd.Series(
                    {
                        column: abs(changed_row[column] - original_row[column]) / column_ranges[column]
                        if column in column_ranges
                        else float(changed_row[column] != original_row[column])
                        for column in patient
                    }
                )
                is_flipped = pipeline.predict(counterfactual_frame)[0] != pipeline.predict(patient)[0]
                record |= {
                    "valid": is_flipped and not distances[dataset.fixed_columns].any(),
                    "size": (distances > 1e-6).sum(),
                    "distance": distances.sum(),
                }
            records.append(record)
    print_results(f"{dataset.name}, {classifier}", pd.DataFrame(records).pivot(index="case", columns="tool"))


def print_results(title: str, results: pd.DataFrame) -> None:
    # Sizes and distances are compared on the same patients.
    jointly_valid_results = results[results["valid"][["argxai", "dice"]].all(axis=1)]
    times = results["ms"].median()

    def format_pair(values: pd.Series, decimal_places: int) -> str:
        return f"{values['argxai']:.{decimal_places}f} / {values['dice']:.{decimal_places}f}"

    cells = [
        title,
        f"{format_pair(results['valid'].sum(), 0)} of {len(results)}",
        format_pair(jointly_valid_results["size"].mean(), 2),
        format_pair(jointly_valid_results["distance"].mean(), 2),
        format_pair(times, 0),
        f"{times['dice'] / times['argxai']:.1f}",
        f"{times['explanation']:.0f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=DATA_DIRECTORY)
    parser.add_argument("--cases", type=int, default=30)
    parser.add_argument("--method", choices=["random", "genetic"], default="random", help="DiCE's")
    parser.add_argument("--only", default="", help="a data set or a classifier")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    np.random.seed(0)
    print("| argxai / DiCE | Valid | Changes | Distance | Median ms | Times as fast | Whole explanation, ms |")
    print("|---" * 7 + "|")
    with threadpool_limits(1):
        for dataset in load_datasets(arguments.data):
            for classifier in CLASSIFIERS:
                if arguments.only in f"{dataset.name},{classifier}":
                    compare_with_dice(dataset, classifier, arguments.cases, arguments.method)


if __name__ == "__main__":
    main()
