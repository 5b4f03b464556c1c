"""The linear engine against brute force on the estimator itself."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.special import logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, SplineTransformer, StandardScaler

import argxai
from argxai.families.tabular.engines.linear import search

RANGES = {"dose": (0, 39), "lactate": (1, 4), "age": (40, 60)}
GRIDS = {
    "dose": np.arange(40.0),
    "lactate": np.arange(10, 41) / 10,
    "age": np.arange(40.0, 61),
    "pain": ["dull", "none", "sharp"],
    "smoker": ["no", "yes"],
}
NUMERIC_TRANSFORMERS = {
    "scaled": StandardScaler,
    "splines": lambda: SplineTransformer(n_knots=4),
    "bins": lambda: KBinsDiscretizer(n_bins=4, strategy="uniform"),
}


def fit_model(transformer_name="scaled", class_count=2, calibration=None):
    rng = np.random.default_rng(class_count)
    features = pd.DataFrame({name: rng.choice(values, 400) for name, values in GRIDS.items()})
    terms = np.column_stack(
        [
            np.sin(features["dose"] / 12),
            features["lactate"] - 2.5,
            (features["age"] - 50) / 8,
            features["pain"] == "sharp",
            features["smoker"] == "yes",
        ]
    )
    scores = (terms - terms.mean(axis=0)) @ rng.normal(size=(5, class_count)) + rng.gumbel(size=(400, class_count))
    labels = np.array(["a", "b", "c", "d"])[scores.argmax(axis=1)]
    preprocessing = ColumnTransformer(
        [
            ("numbers", NUMERIC_TRANSFORMERS[transformer_name](), list(RANGES)),
            ("states", OneHotEncoder(), ["pain", "smoker"]),
        ]
    )
    model = make_pipeline(preprocessing, LogisticRegression()).fit(features, labels)
    if calibration:
        model = CalibratedClassifierCV(FrozenEstimator(model), method=calibration).fit(features, labels)
    return model, features


def list_evidence(pack, case, *kinds):
    return [item for item in pack.evaluate(case).case_graph.evidence if item.kind in kinds]


@pytest.mark.parametrize(
    ("transformer_name", "class_count", "calibration"),
    [("scaled", 2, None), ("splines", 3, None), ("bins", 2, None), ("scaled", 2, "sigmoid")],
)
def test_weights_equal_those_over_the_whole_background(transformer_name, class_count, calibration):
    model, features = fit_model(transformer_name, class_count, calibration)
    pack = argxai.wrap(model, features, keep_rows=True)
    assert pack.model.engine_name == "linear"
    case = features.iloc[0].to_dict() | {"lactate": 2.345}  # not a tabulated value
    rows = pd.DataFrame([case] * len(features))
    attributions = [item for item in list_evidence(pack, case, "attribution") if item.against is None]
    assert len(attributions) >= len(GRIDS)
    for item in attributions:
        index = list(model.classes_).index(item.hypothesis)
        marginal = model.predict_proba(rows.assign(**{item.finding: features[item.finding]}))[:, index].mean()
        assert item.weight == pytest.approx(logit(model.predict_proba(rows)[0, index]) - logit(marginal), abs=1e-8)


@pytest.mark.parametrize(
    ("transformer_name", "class_count", "calibration", "threshold"),
    [
        ("scaled", 2, None, 0.03),
        ("splines", 2, None, 0.9),
        ("bins", 2, None, 0.1),
        ("scaled", 2, "isotonic", 0.15),
        ("scaled", 4, None, None),
        ("splines", 3, None, None),
    ],
)
def test_counterfactuals_have_the_fewest_changes_and_then_the_shortest_distance(
    transformer_name, class_count, calibration, threshold
):
    model, features = fit_model(transformer_name, class_count, calibration)
    decision = {"positive": "b", "threshold": threshold} if threshold else {}
    forbidden = [{"pain": "sharp", "smoker": "yes"}]
    pack = argxai.wrap(model, features, ranges=RANGES, fixed=["age"], forbidden=forbidden, keep_rows=True, **decision)
    assert pack.model.engine_name == "linear"
    spans = features[list(RANGES)].agg(np.ptp)
    change_counts = []
    ranked_indices = model.predict_proba(features)[:, 1].argsort()
    for case in features.iloc[ranked_indices[np.linspace(0, 399, 6).astype(int)]].to_dict("records"):
        grid = pd.DataFrame(product(*(GRIDS | {"age": [case["age"]]}).values()), columns=list(GRIDS))
        probabilities = model.predict_proba(grid)
        decisions = model.classes_[
            (probabilities[:, 1] >= threshold) * 1 if threshold else probabilities.argmax(axis=1)
        ]
        counts = (grid != pd.Series(case)).sum(axis=1)
        distances = sum(abs(grid[name] - case[name]) / spans[name] for name in RANGES) + sum(
            grid[name] != case[name] for name in ("pain", "smoker")
        )
        allowed_mask = (grid["pain"] != "sharp") | (grid["smoker"] != "yes") | (forbidden[0].items() <= case.items())
        for item in list_evidence(pack, case, "counterfactual", "no_counterfactual"):
            valid_mask = allowed_mask & (decisions == item.hypothesis)
            if item.kind == "no_counterfactual":
                assert item.proved
                assert not valid_mask.any()
                continue
            [index] = np.flatnonzero((grid == pd.Series(case | item.changes)).all(axis=1))
            assert item.minimal
            assert valid_mask[index]
            assert (counts[index], distances[index]) == pytest.approx(
                min(zip(counts[valid_mask], distances[valid_mask], strict=True))
            )
            expected_probability = probabilities[index, list(model.classes_).index(item.hypothesis)]
            assert item.probability == pytest.approx(expected_probability, abs=1e-9)
            change_counts.append(len(item.changes))
    assert max(change_counts) > 1


def test_many_changes_equal_the_optimum_of_an_integer_program():
    rng = np.random.default_rng(0)
    features = rng.integers(0, 200, (300, 14)).astype(float)
    features[:2] = [[0], [199]]
    model = LogisticRegression().fit(features, (features - 100) @ rng.uniform(0.004, 0.01, 14) > rng.logistic(size=300))
    pack = argxai.wrap(model, features, keep_rows=True)
    coefficients, count = model.coef_[0], features.shape[1]
    assert (coefficients > 0).all()
    for row in rng.integers(0, 70, (3, count)).astype(float):
        # The variables are each finding's increase, and whether it changes. One change costs more than any distance.
        constraints = [
            LinearConstraint(
                np.append(coefficients, np.zeros(count)) * 1e3, lb=-model.decision_function([row])[0] * 1e3
            ),
            LinearConstraint(np.hstack([np.eye(count), -np.diag(199 - row)]), ub=0),
        ]
        optimum = milp(
            np.repeat([1, 10_000], count),
            constraints=constraints,
            integrality=1,
            bounds=Bounds(0, np.repeat([199, 1], count)),
            options={"mip_rel_gap": 0},
        )
        [counterfactual] = list_evidence(pack, row, "counterfactual")
        increases = [value - row[int(index)] for index, value in counterfactual.changes.items()]
        assert counterfactual.minimal
        assert len(increases) >= 4
        assert 10_000 * len(increases) + sum(increases) == round(optimum.fun)


def test_counterfactual_with_marginalized_findings_is_the_nearest_that_crosses_the_threshold():
    model, features = fit_model()
    pack = argxai.wrap(model, features, ranges=RANGES, positive="b", threshold=0.45)
    case = {"lactate": 1.0}
    [counterfactual] = list_evidence(pack, case, "counterfactual")
    is_positive = [pack.predict({"lactate": value}).probability("b") >= 0.45 for value in GRIDS["lactate"]]
    assert counterfactual.changes == {"lactate": GRIDS["lactate"][is_positive.index(not is_positive[0])]}
    assert counterfactual.minimal


def test_no_counterfactual_is_proved_when_every_finding_is_fixed():
    model, features = fit_model()
    [result] = list_evidence(argxai.wrap(model, features, fixed=list(GRIDS)), features.iloc[0], "no_counterfactual")
    assert result.proved


def test_exhausted_budget_is_not_reported_as_a_proof(monkeypatch):
    model, features = fit_model("splines", 4)
    pack = argxai.wrap(model, features)
    solutions, find_counterfactual = [], search.AdditiveSearch.find_counterfactual

    def record_solution(additive_search):
        solutions.append(find_counterfactual(additive_search))
        return solutions[-1]

    monkeypatch.setattr(search, "BEAM_WIDTHS", (1,))
    monkeypatch.setattr(search.AdditiveSearch, "find_counterfactual", record_solution)
    pack.evaluate(features.iloc[0])
    assert not all(solution.is_proved for solution in solutions)
