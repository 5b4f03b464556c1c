"""The tree engine's counterfactuals, against the library's predictions for every allowed row."""

from collections import Counter

import lightgbm
import numpy as np
import pytest
import xgboost
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier

from argxai.families.tabular.engines.base import CounterfactualProblem
from argxai.schema.spec import Finding
from support.tree_engines import build_tree_engine

FINDINGS = (
    Finding(id="lactate", states=(), range=(1, 4), step=0.25),
    Finding(id="pulse", states=(), step=1),
    Finding(id="ward", states=("a", "b", "c", "d")),
    Finding(id="pain", states=("no", "yes")),
    Finding(id="fever", states=("no", "yes")),
    Finding(id="cough", states=("no", "mild", "severe")),
    Finding(id="age", states=(), step=1, mutable=False),
)
CLASSIFIERS = {
    "stumps": lambda: GradientBoostingClassifier(n_estimators=40, max_depth=1, learning_rate=0.5),
    "forest": lambda: RandomForestClassifier(n_estimators=7, random_state=0),  # more than 64 leaves in a tree
    "xgboost": lambda: xgboost.XGBClassifier(
        n_estimators=15, max_depth=3, n_jobs=1, enable_categorical=True, feature_types=list("qqcqqqq")
    ),
    "lightgbm": lambda: lightgbm.LGBMClassifier(
        n_estimators=15, num_leaves=10, learning_rate=0.3, verbose=-1, n_jobs=1
    ),
}


def fit_classifier(name, class_count, missing_rate=0.0):
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.uniform(0, 5, 500), rng.integers(0, [7, 4, 2, 2, 3, 50], (500, 6))])
    scores = rows @ [0.4, -0.3, 0, 1, 1, 0.5, 0.03] + rows[:, 2] % 2 + rng.normal(0, 0.4, 500)
    rows[rng.random(500) < missing_rate, 1] = np.nan
    classes = np.digitize(scores, np.quantile(scores, np.arange(1, class_count) / class_count))
    return CLASSIFIERS[name]().fit(rows, classes), rows


def is_allowed(rows):
    return ~((rows[:, 3] == 1) & (rows[:, 2] % 2 == 1)) & ~((rows[:, 4] == 0) & (rows[:, 5] == 0))


def evaluate_rows(model, background, problem, rows):
    """Return the change count and the distance of each row that reaches the goal."""
    completed_rows = np.where(np.isnan(problem.row), problem.completed_rows, rows[:, None])
    probabilities = model.predict_proba(completed_rows.reshape(-1, rows.shape[1]))
    probabilities = probabilities.reshape(len(rows), len(problem.completed_rows), -1).mean(axis=1)
    limits = problem.cutoff or np.delete(probabilities, problem.class_index, axis=1).max(axis=1)
    valid_mask = probabilities[:, problem.class_index] > limits + 1e-10
    distances = background.compute_column_distances(rows, problem.row)
    distances = distances[valid_mask & (problem.is_allowed(rows) if problem.is_allowed else True)]
    return list(zip((distances > 0).sum(axis=1).tolist(), np.nansum(distances, axis=1).tolist(), strict=True))


def compare_with_brute_force(model, engine, inputs, problems):
    """Assert that each solution is optimal, and return the number of solutions by change count."""
    change_counts = Counter()
    for problem in problems:
        column_values = [
            [code] if np.isnan(code) else np.union1d(values, code)
            for code, values in zip(problem.row, inputs.allowed_values, strict=True)
        ]
        all_rows = np.stack(np.meshgrid(*column_values), axis=-1).reshape(-1, len(problem.row))
        expected = min(evaluate_rows(model, inputs.background, problem, all_rows), default=None)
        if expected and not expected[0]:
            continue
        solution = engine.find_counterfactual(problem)
        assert solution.is_proved
        assert (solution.row is None) == (expected is None)
        if expected:
            assert ((all_rows == solution.row) | np.isnan(all_rows)).all(axis=1).any()
            assert evaluate_rows(model, inputs.background, problem, solution.row[None]) == [pytest.approx(expected)]
        change_counts[expected and expected[0]] += 1
    return change_counts


def create_problems(model, rows, cutoffs, completion_count=1):
    for index, (row, class_index) in enumerate(zip(rows, model.predict_proba(rows).argmin(axis=1), strict=True)):
        completed_rows = np.tile(row, (completion_count, 1))
        if completion_count > 1:
            completed_rows[:, [1, 6]] = rows[:completion_count, [1, 6]]
            row = np.where(np.isin(range(len(row)), [1, 6]), np.nan, row)
        yield CounterfactualProblem(
            row=row,
            completed_rows=completed_rows,
            class_index=int(class_index),
            cutoff=cutoffs[index % len(cutoffs)],
            is_allowed=is_allowed if index % 2 and is_allowed(row[None])[0] else None,
        )


@pytest.mark.parametrize("completion_count", [1, 4])
@pytest.mark.parametrize(("class_count", "cutoffs"), [(2, [0.5, 0.8, 0.95]), (3, [None, None, 0.85])])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_counterfactual_has_the_fewest_changes_and_then_the_smallest_distance(
    name, class_count, cutoffs, completion_count
):
    model, rows = fit_classifier(name, class_count)
    engine, inputs = build_tree_engine(model, FINDINGS, rows)
    problems = create_problems(model, rows[:18], cutoffs, completion_count)
    assert {2, 3} <= compare_with_brute_force(model, engine, inputs, problems).keys()


def test_missing_value_that_the_model_reads_stays_missing():
    model, rows = fit_classifier("xgboost", 2, missing_rate=0.2)
    findings = [finding.model_copy(update={"missing": "model"}) for finding in FINDINGS]
    engine, inputs = build_tree_engine(model, findings, rows)
    problems = create_problems(model, rows[np.isnan(rows[:, 1])][:20], [0.5, 0.9])
    assert {1, 2, 3} <= compare_with_brute_force(model, engine, inputs, problems).keys()


@pytest.mark.parametrize("mutable_count", [0, 1, 2])
def test_absence_is_proved(mutable_count):
    model, rows = fit_classifier("lightgbm", 2)
    findings = [finding.model_copy(update={"mutable": index < mutable_count}) for index, finding in enumerate(FINDINGS)]
    engine, inputs = build_tree_engine(model, findings, rows)
    assert compare_with_brute_force(model, engine, inputs, create_problems(model, rows[:20], [0.8]))[None] > 0


def test_ensemble_without_splits_has_no_counterfactual():
    _, rows = fit_classifier("stumps", 2)
    model = xgboost.XGBClassifier(n_estimators=2, gamma=1e9).fit(rows, rows[:, 3])
    engine, inputs = build_tree_engine(model, FINDINGS, rows)
    assert compare_with_brute_force(model, engine, inputs, create_problems(model, rows[:1], [0.8])) == {None: 1}


def test_exhausted_budget_gives_a_valid_row_and_claims_only_what_is_proved():
    model, rows = fit_classifier("xgboost", 2)
    problems = list(create_problems(model, rows[:12], [0.95]))
    engine, inputs = build_tree_engine(model, FINDINGS, rows)
    optimal_rows = [engine.find_counterfactual(problem).row for problem in problems]
    outcomes = set()
    for budget in (0, 200_000, 400_000):
        engine, _ = build_tree_engine(model, FINDINGS, rows, budget=budget)
        for problem, optimal_row in zip(problems, optimal_rows, strict=True):
            solution = engine.find_counterfactual(problem)
            if optimal_row is None:
                assert solution.row is None
                continue
            cost, optimal_cost = evaluate_rows(model, inputs.background, problem, np.array([solution.row, optimal_row]))
            assert optimal_cost[0] <= cost[0] <= optimal_cost[0] + (not solution.is_count_proved)
            assert cost == optimal_cost or not solution.is_proved
            outcomes.add((solution.is_proved, solution.is_count_proved))
    assert outcomes == {(False, False), (False, True), (True, False)}
