import io
import os
from zipfile import ZipFile

import numpy as np
import pytest
import skops.io
from lightgbm import LGBMClassifier
from scipy.stats import loguniform
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.impute import IterativeImputer, KNNImputer, SimpleImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import make_scorer
from sklearn.model_selection import FixedThresholdClassifier, KFold, RandomizedSearchCV, TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    QuantileTransformer,
    SplineTransformer,
    StandardScaler,
)
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from argxai.families.tabular.persistence.estimator_files import deserialize_estimator, serialize_estimator
from argxai.schema.errors import PackError
from support.black_box import NUMERIC_COLUMNS, simulate_patient_frame

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TABLE, CLASS_NAMES = simulate_patient_frame(90)
TABLE = TABLE.astype({"pain": "category"})
NUMBERS, LABELS = TABLE[NUMERIC_COLUMNS], (CLASS_NAMES == "ill").astype(int)
LOGISTIC = LogisticRegression(max_iter=20)
XGBOOST, LIGHTGBM = XGBClassifier(n_estimators=4, n_jobs=1), LGBMClassifier(n_estimators=4, n_jobs=1, verbose=-1)
MEMBERS = [("xgboost", XGBOOST), ("lightgbm", LIGHTGBM), ("logistic", LOGISTIC)]


def assert_round_trip(estimator, table, keep_rows=False):
    expected = estimator.predict_proba(table)
    restored = deserialize_estimator(serialize_estimator(estimator, keep_rows))
    np.testing.assert_array_equal(restored.predict_proba(table), expected)
    np.testing.assert_array_equal(restored.predict(table), estimator.predict(table))
    np.testing.assert_array_equal(estimator.predict_proba(table), expected)
    return restored


@pytest.mark.parametrize(
    "estimator",
    [
        AdaBoostClassifier(n_estimators=3),
        BaggingClassifier(n_estimators=3),
        CalibratedClassifierCV(XGBOOST, cv=KFold(2)),
        CalibratedClassifierCV(LOGISTIC, cv=2, method="isotonic"),
        FixedThresholdClassifier(LIGHTGBM, threshold=0.4),
        GaussianNB(),
        GradientBoostingClassifier(n_estimators=3),
        LinearDiscriminantAnalysis(),
        MLPClassifier((4,), max_iter=3),
        RandomizedSearchCV(LOGISTIC, {"tol": loguniform(1e-4, 1e-2)}, n_iter=2, cv=KFold(2), scoring="roc_auc"),
        SGDClassifier(loss="log_loss"),
        StackingClassifier(MEMBERS, cv=2),
        TunedThresholdClassifierCV(LOGISTIC, cv=2, thresholds=5, scoring=make_scorer(lambda a, b: (a == b).mean())),
        VotingClassifier(MEMBERS, voting="soft"),
        make_pipeline(IterativeImputer(max_iter=1), SelectKBest(k=2), FunctionTransformer(np.log1p), LOGISTIC),
        make_pipeline(SimpleImputer(add_indicator=True), SplineTransformer(), LOGISTIC),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_estimator_round_trips_exactly(estimator):
    assert_round_trip(clone(estimator).fit(NUMBERS, LABELS), NUMBERS)


@pytest.mark.parametrize(
    "estimator",
    [
        HistGradientBoostingClassifier(max_iter=3),
        LIGHTGBM,
        clone(XGBOOST).set_params(enable_categorical=True, missing=3),
        make_pipeline(
            make_column_transformer(
                (StandardScaler(), NUMBERS.columns), (OneHotEncoder(), make_column_selector(dtype_exclude=np.number))
            ),
            LOGISTIC,
        ),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_estimator_with_categories_round_trips_exactly(estimator):
    assert_round_trip(clone(estimator).fit(TABLE, LABELS), TABLE)


def test_frozen_early_stopped_booster_round_trips_exactly():
    booster = XGBClassifier(n_estimators=30, early_stopping_rounds=2, n_jobs=1, learning_rate=1)
    booster.fit(NUMBERS[:60], LABELS[:60], eval_set=[(NUMBERS[60:], LABELS[60:])], verbose=False)
    assert booster.best_iteration + 1 < booster.get_booster().num_boosted_rounds()
    assert_round_trip(FixedThresholdClassifier(FrozenEstimator(booster), threshold=0.2).fit(NUMBERS, LABELS), NUMBERS)


@pytest.mark.parametrize(
    ("estimator", "type_name"),
    [
        (KNeighborsClassifier(), "KNeighborsClassifier"),
        (CalibratedClassifierCV(SVC(), cv=2), "SVC"),
        (make_pipeline(KNNImputer(), LOGISTIC), "KNNImputer"),
        (make_pipeline(Nystroem(n_components=5), LOGISTIC), "Nystroem"),
        (make_pipeline(QuantileTransformer(n_quantiles=50), LOGISTIC), "QuantileTransformer"),
    ],
)
def test_estimator_that_stores_rows_requires_keep_rows(estimator, type_name):
    estimator = clone(estimator).fit(NUMBERS, LABELS)
    with pytest.raises(PackError, match=rf"{type_name} stores training.*keep_rows"):
        serialize_estimator(estimator, keep_rows=False)
    assert_round_trip(estimator, NUMBERS, keep_rows=True)


def test_gaussian_process_stores_rows():
    with pytest.raises(PackError, match="stores training"):
        serialize_estimator(GaussianProcessClassifier().fit(NUMBERS, LABELS), keep_rows=False)


def test_files_hold_no_values_per_training_row():
    forest = RandomForestClassifier(25, oob_score=True, max_depth=2, random_state=0)
    forest.fit(NUMBERS, LABELS, sample_weight=np.linspace(1, 2, len(LABELS)))
    with ZipFile(io.BytesIO(serialize_estimator(forest, keep_rows=False)["estimator.skops"])) as archive:
        shapes = [np.load(io.BytesIO(archive.read(name))).shape for name in archive.namelist() if name.endswith(".npy")]
    assert shapes
    assert not [shape for shape in shapes if len(LABELS) in shape]
    assert forest.oob_decision_function_.shape == (len(LABELS), 2)


def test_lightgbm_file_holds_no_extreme_value():
    model = clone(LIGHTGBM).fit(NUMBERS.assign(age=[117, *NUMBERS.age[1:]]), LABELS)
    assert ":117]" in model.booster_.model_to_string()
    assert b":117]" not in serialize_estimator(model, keep_rows=False)["booster-0.txt"]


def test_untrusted_function_is_rejected_on_loading():
    content = skops.io.dumps(FunctionTransformer(os.path.basename))
    with pytest.raises(PackError, match=r"untrusted \w+\.basename"):
        deserialize_estimator({"estimator.skops": content})


@pytest.mark.parametrize(("array_name", "index"), [("children_left", 10_000), ("children_right", 0), ("feature", 3)])
def test_tree_with_invalid_index_is_rejected_on_loading(array_name, index):
    tree = DecisionTreeClassifier(max_depth=2).fit(NUMBERS, LABELS)
    getattr(tree.tree_, array_name)[0] = index
    with pytest.raises(PackError, match="index out of range"):
        deserialize_estimator({"estimator.skops": skops.io.dumps(tree)})


def test_method_other_than_prediction_is_rejected_on_loading():
    content = skops.io.dumps(FixedThresholdClassifier(LOGISTIC, response_method="fit"))
    with pytest.raises(PackError, match="not a prediction method"):
        deserialize_estimator({"estimator.skops": content})
