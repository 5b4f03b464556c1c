"""Compare explanations of tree ensembles with shap and treecf: python -m benchmarks.trees

Each model has 500 trees of depth at most 6, and each tool gets the same 1,000 background rows. Breast cancer has only
450 training rows, which are repeated. Times are the CPU time of one thread, on held-out cases. shap computes
interventional attributions. treecf runs its exact search with the same ranges and distance, and with a penalty that
puts the number of changes first. A search that reaches its timeout counts with the time that it used, which favours
treecf.
"""

import argparse
import multiprocessing
import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, make_classification
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

import argxai
from argxai.families.tabular.engines.base import CounterfactualProblem
from argxai.families.tabular.model import TabularModel
from argxai.models.base import Floats
from argxai.schema.spec import Finding

BACKGROUND_ROW_COUNT = 1000
HELD_OUT_ROW_COUNT = 119
CHANGE_PENALTY = 100.0  # more than any sum of column distances
CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "XGBoost": lambda: XGBClassifier(n_estimators=500, max_depth=6, learning_rate=0.05, n_jobs=1),
    "forest": lambda: RandomForestClassifier(n_estimators=500, max_depth=6, random_state=0),
}
DATASETS: dict[str, Callable[[], Any]] = {
    "simulated": lambda: make_classification(20_000 + HELD_OUT_ROW_COUNT, 40, n_informative=20, random_state=0),
    "breast cancer": lambda: load_breast_cancer(return_X_y=True),
}
SETTINGS = (("simulated", "XGBoost"), ("breast cancer", "XGBoost"), ("breast cancer", "forest"))


@dataclass(frozen=True)
class EngineMeasurements:
    model: Any
    background: Floats
    cases: Floats
    findings: tuple[Finding, ...]
    spans: Floats
    wrap_seconds: float
    explanation_ms: list[float]
    counterfactual_ms: list[float]
    proved_fraction: float
    changed_rows: list[Floats | None]
    peak_megabytes: float


def measure_cpu_ms(function: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    start = time.process_time()
    result = function(*arguments, **options)
    return result, (time.process_time() - start) * 1e3


def measure_engine(dataset: str, classifier: str, case_count: int) -> EngineMeasurements:
    """Fit, wrap and explain in a process of its own, whose peak memory then includes no peer."""
    rows, labels = DATASETS[dataset]()
    held_out, training = np.split(np.random.default_rng(0).permutation(len(rows)), [HELD_OUT_ROW_COUNT])
    cases, background_indices = rows[held_out[:case_count]], np.resize(training, BACKGROUND_ROW_COUNT)
    with threadpool_limits(1):
        model = CLASSIFIERS[classifier]().fit(rows[training], labels[training])
        pack, wrap_ms = measure_cpu_ms(argxai.wrap, model, rows[background_indices], labels=labels[background_indices])
        assert isinstance(pack.model, TabularModel) and pack.model.verified_engine
        explanation_ms = [measure_cpu_ms(pack.explain, case)[1] for case in cases]
        problems = [
            CounterfactualProblem(row=case, completed_rows=case[None], class_index=1 - int(predicted_class), cutoff=0.5)
            for case, predicted_class in zip(cases, model.predict(cases), strict=True)
        ]
        searches = [measure_cpu_ms(pack.model.verified_engine.engine.find_counterfactual, item) for item in problems]
    for problem, (solution, _) in zip(problems, searches, strict=True):
        assert solution.row is None or model.predict(solution.row[None])[0] == problem.class_index
    return EngineMeasurements(
        model,
        rows[background_indices],
        cases,
        pack.model.columns,
        pack.model.background.column_spans,
        wrap_ms / 1e3,
        explanation_ms,
        [milliseconds for _, milliseconds in searches],
        float(np.mean([solution.is_proved for solution, _ in searches])),
        [solution.row for solution, _ in searches],
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
    )


def compare_with_shap(measurements: EngineMeasurements, case_count: int) -> list[str]:
    import shap  # here, so that it is not imported by the process that measures memory

    masker = shap.maskers.Independent(measurements.background, max_samples=BACKGROUND_ROW_COUNT)
    explainer = shap.TreeExplainer(measurements.model, masker, feature_perturbation="interventional")
    cases = measurements.cases[:case_count]
    shap_ms = np.median(
        [measure_cpu_ms(explainer.shap_values, case[None], check_additivity=False)[1] for case in cases]
    )
    median_ms, slow_ms = np.quantile(measurements.explanation_ms, [0.5, 0.95])
    return [f"{median_ms:.1f} ({slow_ms:.0f})", f"{shap_ms:.0f}", f"{shap_ms / median_ms:.1f}"]


def compare_with_treecf(measurements: EngineMeasurements, case_count: int, timeout_seconds: float) -> list[str]:
    import treecf

    ranges = [
        treecf.Range(f"f{index}", *finding.range)
        for index, finding in enumerate(measurements.findings)
        if finding.range
    ]
    explainer = treecf.Explainer(measurements.model, normalizers=measurements.spans, constraints=ranges)
    cutoff = 0.0 if isinstance(measurements.model, XGBClassifier) else 0.5  # log odds, or a probability
    peer_ms, proved_count, fewer_changes_count = [], 0, 0
    for case, changed_row in zip(measurements.cases[:case_count], measurements.changed_rows, strict=False):
        target = treecf.Target.raw(op="<=" if measurements.model.predict(case[None])[0] else ">=", value=cutoff)
        result, milliseconds = measure_cpu_ms(
            explainer.explain, case, target, "exact", timeout_seconds, sparsity_weight=CHANGE_PENALTY, seed=0
        )
        peer_ms.append(milliseconds)
        proved_count += result.proof in ("optimal", "certified")
        change_count = np.inf if changed_row is None else np.count_nonzero(changed_row != case)
        fewer_changes_count += getattr(result, "n_changed", np.inf) < change_count
    median_ms = np.median(measurements.counterfactual_ms[:case_count])  # of the same cases
    return [
        f"{median_ms:.1f}",
        f"{np.median(peer_ms):.0f}",
        f"{np.median(peer_ms) / median_ms:.0f}",
        f"{measurements.proved_fraction:.0%} / {proved_count / len(peer_ms):.0%}",
        f"{fewer_changes_count} of {len(peer_ms)}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--peer-cases", type=int, default=15)
    parser.add_argument("--timeout", type=float, default=4.0, help="of one treecf search, in seconds")
    parser.add_argument("--only", default="", help="a data set or a classifier")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print(
        "| Model | Whole explanation, median ms (p95) | shap | Times as fast | Counterfactual, median ms | treecf "
        "| Times as fast | Proved, argxai / treecf | treecf has fewer changes | Wrap, s | Peak MB |"
    )
    print("|---" * 11 + "|")
    for dataset, classifier in SETTINGS:
        if arguments.only not in f"{dataset}, {classifier}":
            continue
        # A child of the fork server does not inherit this process's peak memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as executor:
            measurements = executor.submit(measure_engine, dataset, classifier, arguments.cases).result()
        with threadpool_limits(1):
            cells = [
                f"{dataset}, {classifier}",
                *compare_with_shap(measurements, arguments.peer_cases),
                *compare_with_treecf(measurements, arguments.peer_cases, arguments.timeout),
                f"{measurements.wrap_seconds:.1f}",
                f"{measurements.peak_megabytes:.0f}",
            ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
