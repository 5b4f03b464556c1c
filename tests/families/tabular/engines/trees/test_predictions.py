"""The tree engine's outputs and marginals, against each library's own predictions."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.sparse import csr_array
from sklearn import ensemble, tree
from sklearn.linear_model import LogisticRegression

from argxai.families.tabular.engines.trees.importers.dispatch import import_ensemble
from argxai.schema.spec import Finding
from support.tree_engines import build_tree_engine

WARDS = ("süd", "north", "east", "west", "day", "night")
FINDINGS = (
    Finding(id="lactate", states=(), step=0.1, missing="model"),
    Finding(id="change", states=(), step=1, missing="model"),
    Finding(id="age", states=(), step=1, missing="model"),
    Finding(id="ward", states=WARDS, missing="model"),
)
COMPLETE_FINDINGS = tuple(finding.model_copy(update={"missing": "marginalize"}) for finding in FINDINGS)
XGBOOST = {"n_estimators": 12, "max_depth": 4, "n_jobs": 1}
LIGHTGBM = {"n_estimators": 12, "min_child_samples": 5, "min_data_per_group": 5, "n_jobs": 1, "verbose": -1}
FOREST = {"n_estimators": 6, "random_state": 0}


def simulate_patients(missing_rate=0.1):
    rng = np.random.default_rng(0)
    rows = np.column_stack(
        [
            rng.normal(2, 1, 400).round(1),
            rng.integers(-3, 4, 400),
            rng.integers(20, 60, 400),
            rng.integers(0, len(WARDS), 400),
        ]
    )
    scores = rows[:, 0] + (rows[:, 1] == 0) + rows[:, 2] % 3 / 2 + np.isin(rows[:, 3], (0, 3, 4)) + rng.normal(size=400)
    missing_mask = rng.random(rows.shape) < [missing_rate, missing_rate, 0, missing_rate]
    return np.where(missing_mask, np.nan, rows), scores + missing_mask[:, 0]


def get_classes(scores, class_count):
    return np.digitize(scores, np.quantile(scores, np.arange(1, class_count) / class_count))


def build_frame(rows, ward_order=WARDS):
    frame = pd.DataFrame(rows[:, :3], columns=["lactate", "change", "age"])
    wards = pd.Categorical.from_codes(np.nan_to_num(rows[:, 3], nan=-1).astype(int), WARDS)
    return frame.assign(ward=wards.reorder_categories(ward_order))


def build_boundary_rows(rows, accepts_missing):
    """Return rows whose numbers lie on and next to every possible threshold, in float64 and in float32."""
    rng = np.random.default_rng(1)
    boundary_rows = np.resize(rows, (3000, rows.shape[1]))
    for values in boundary_rows.T[:3]:
        distinct_values = np.unique(values[~np.isnan(values)])
        points = np.concatenate([distinct_values, (distinct_values[1:] + distinct_values[:-1]) / 2, [-1e9, 1e9, 1e-36]])
        singles = points.astype(np.float32)
        neighbors = [np.nextafter(array, limit) for array in (points, singles) for limit in (-np.inf, np.inf)]
        values[:] = rng.choice(np.concatenate([points, singles, *neighbors]), len(values))
    if accepts_missing:
        boundary_rows[rng.random(boundary_rows.shape) < 0.1] = np.nan
    return boundary_rows


def assert_engine_matches(estimator, predict, rows, build_table=np.array, source_indices=None):
    accepts_missing = np.isnan(rows).any()
    findings = FINDINGS if accepts_missing else COMPLETE_FINDINGS
    engine, _ = build_tree_engine(estimator, findings, rows, build_table, source_indices)

    def predict_rows(changed_rows):
        return predict(build_table(changed_rows)).reshape(len(changed_rows), -1)

    boundary_rows = build_boundary_rows(rows, accepts_missing)
    expected = predict_rows(boundary_rows)
    assert np.ptp(expected[:, 0]) > 0.05
    np.testing.assert_allclose(engine.predict_rows(boundary_rows), expected, rtol=5e-7, atol=2e-7)

    completions = boundary_rows[:2]
    substituted_rows = np.where(np.eye(4, dtype=bool)[:, None, None], rows, completions[:, None])
    expected = predict_rows(substituted_rows.reshape(-1, 4)).astype(float).reshape(4, 2 * len(rows), -1).mean(axis=1)
    np.testing.assert_allclose(engine.predict_leave_one_out(completions), expected, rtol=1e-6, atol=2e-7)


CLASSIFIERS = {
    "tree": lambda: tree.DecisionTreeClassifier(random_state=0),
    "forest": lambda: ensemble.RandomForestClassifier(class_weight="balanced", **FOREST),
    "extra_trees": lambda: ensemble.ExtraTreesClassifier(**FOREST),
    "histogram": lambda: ensemble.HistGradientBoostingClassifier(max_iter=8),
    "xgboost": lambda: xgboost.XGBClassifier(**XGBOOST),
    "xgboost_dropout": lambda: xgboost.XGBClassifier(rate_drop=0.5, **XGBOOST),
    "xgboost_forest": lambda: xgboost.XGBClassifier(num_parallel_tree=2, subsample=0.7, **XGBOOST),
    "xgboost_missing_marker": lambda: xgboost.XGBClassifier(missing=2.0, **XGBOOST),
    "lightgbm": lambda: lightgbm.LGBMClassifier(sigmoid=0.7, **LIGHTGBM),
    "lightgbm_zero_as_missing": lambda: lightgbm.LGBMClassifier(zero_as_missing=True, **LIGHTGBM),
    "lightgbm_forest": lambda: lightgbm.LGBMClassifier(boosting_type="rf", subsample=0.7, subsample_freq=1, **LIGHTGBM),
}
CATEGORICAL_CLASSIFIERS = {
    "tree": lambda: tree.DecisionTreeClassifier(categorical_features=["ward"], random_state=0),
    "forest": lambda: ensemble.RandomForestClassifier(categorical_features=["ward", "change"], **FOREST),
    "extra_trees": lambda: ensemble.ExtraTreesClassifier(categorical_features=["ward"], **FOREST),
    "histogram": lambda: ensemble.HistGradientBoostingClassifier(max_iter=8, categorical_features=["age", "ward"]),
    "xgboost": lambda: xgboost.XGBClassifier(enable_categorical=True, max_cat_to_onehot=1, **XGBOOST),
    "lightgbm": lambda: lightgbm.LGBMClassifier(**LIGHTGBM),
}
REGRESSORS = {
    "forest": lambda: ensemble.RandomForestRegressor(**FOREST),
    "histogram": lambda: ensemble.HistGradientBoostingRegressor(max_iter=8, loss="poisson"),
    "xgboost": lambda: xgboost.XGBRegressor(objective="count:poisson", **XGBOOST),
    "lightgbm": lambda: lightgbm.LGBMRegressor(**LIGHTGBM),
}


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifier_with_missing_values(name, class_count):
    rows, scores = simulate_patients()
    model = CLASSIFIERS[name]().fit(rows, get_classes(scores, class_count))
    assert_engine_matches(model, model.predict_proba, rows)


@pytest.mark.parametrize(("class_count", "loss"), [(2, "log_loss"), (2, "exponential"), (3, "log_loss")])
def test_gradient_boosting(class_count, loss):
    rows, scores = simulate_patients(missing_rate=0)
    model = ensemble.GradientBoostingClassifier(loss=loss, n_estimators=10).fit(rows, get_classes(scores, class_count))
    assert_engine_matches(model, model.predict_proba, rows)


@pytest.mark.parametrize("name", CATEGORICAL_CLASSIFIERS)
def test_categorical_splits_follow_the_training_categories(name):
    rows, scores = simulate_patients()
    model = CATEGORICAL_CLASSIFIERS[name]().fit(build_frame(rows, sorted(WARDS)), get_classes(scores, 2))
    assert any(member.left_categories for member in import_ensemble(model).trees)
    assert_engine_matches(model, model.predict_proba, rows, build_frame)


def test_lightgbm_truncates_a_number_that_it_reads_as_a_category():
    rows, scores = simulate_patients()
    model = lightgbm.LGBMClassifier(**LIGHTGBM).fit(rows, get_classes(scores, 2), categorical_feature=[2, 3])
    assert_engine_matches(model, model.predict_proba, rows)


@pytest.mark.parametrize("name", REGRESSORS)
def test_regressor(name):
    rows, scores = simulate_patients()
    model = REGRESSORS[name]().fit(rows, np.abs(scores))
    assert_engine_matches(model, model.predict, rows)


def test_xgboost_wrapper_stops_at_its_best_iteration_and_its_booster_does_not():
    rows, scores = simulate_patients()
    classes = get_classes(scores, 3)
    model = xgboost.XGBClassifier(n_estimators=60, early_stopping_rounds=5, n_jobs=1)
    booster = model.fit(rows[:200], classes[:200], eval_set=[(rows[200:], classes[200:])], verbose=False).get_booster()
    assert model.best_iteration + 1 < booster.num_boosted_rounds()
    assert_engine_matches(model, model.predict_proba, rows)
    assert_engine_matches(booster, booster.inplace_predict, rows)


def test_lightgbm_booster_stops_at_its_best_iteration():
    rows, scores = simulate_patients()
    classes = get_classes(scores, 3)
    booster = lightgbm.train(
        {"objective": "multiclass", "num_class": 3, "learning_rate": 0.3, "num_threads": 1, "verbose": -1},
        lightgbm.Dataset(rows[:200], classes[:200]),
        valid_sets=[lightgbm.Dataset(rows[200:], classes[200:])],
        callbacks=[lightgbm.early_stopping(5, verbose=False)],
        keep_training_booster=True,
    )
    assert booster.best_iteration < booster.current_iteration()
    assert_engine_matches(booster, booster.predict, rows)


def test_xgboost_reads_absent_sparse_entries_as_missing():
    rows, scores = simulate_patients(missing_rate=0)
    model = xgboost.XGBClassifier(**XGBOOST).fit(csr_array(rows), get_classes(scores, 2))
    assert_engine_matches(model, model.predict_proba, rows, csr_array)


def test_inputs_may_be_scaled_imputed_one_hot_encoded_and_constant():
    def build_table(rows):
        lactate, change, age, ward = rows.T
        scaled_values = [np.nan_to_num((2.1 - lactate) / 0.7), np.isnan(lactate), np.cbrt(change), age // 10 == 3]
        return np.column_stack([*scaled_values, ward[:, None] == np.arange(6), np.ones(len(rows))]).astype(float)

    rows, scores = simulate_patients()
    model = ensemble.RandomForestClassifier(**FOREST).fit(build_table(rows), get_classes(scores, 2))
    assert_engine_matches(model, model.predict_proba, rows, build_table, [0, 0, 1, 2, *[3] * 6, -1])


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        ensemble.AdaBoostClassifier(n_estimators=2),
        ensemble.GradientBoostingClassifier(n_estimators=2, init=LogisticRegression()),
        lightgbm.LGBMClassifier(linear_tree=True, **LIGHTGBM),
        lightgbm.LGBMClassifier(objective="multiclassova", **LIGHTGBM),
        xgboost.XGBClassifier(multi_strategy="multi_output_tree", **XGBOOST),
    ],
    ids=lambda model: type(model).__name__,
)
def test_unsupported_model_is_not_imported(model):
    rows, scores = simulate_patients(missing_rate=0)
    assert import_ensemble(model.fit(rows / 50, get_classes(scores, 3))) is None
