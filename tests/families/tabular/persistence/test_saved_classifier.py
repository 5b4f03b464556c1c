import json
import sys

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import argxai
from argxai.schema.errors import MissingExtra, PackError
from support.black_box import NUMERIC_COLUMNS, fit_pipeline, simulate_patient_frame

TABLE, CLASS_NAMES = simulate_patient_frame()
LABELS = (CLASS_NAMES == "ill").astype(int)
NUMBERS = TABLE[NUMERIC_COLUMNS]
INCOMPLETE_TABLE = TABLE.astype({"pain": "category"}).assign(lactate=TABLE.lactate.mask(TABLE.index % 4 == 1))
DUMMY_TABLE = pd.get_dummies(INCOMPLETE_TABLE)


def fit_xgboost():
    return xgboost.XGBClassifier(n_estimators=8, max_depth=3, n_jobs=1).fit(DUMMY_TABLE, LABELS)


def fit_lightgbm():
    return lightgbm.LGBMClassifier(n_estimators=8, n_jobs=1, verbose=-1).fit(INCOMPLETE_TABLE, LABELS)


def fit_thresholded_pipeline():
    pipeline = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler(), LogisticRegression())
    return FixedThresholdClassifier(pipeline, threshold=0.2).fit(DUMMY_TABLE, LABELS)


@pytest.fixture
def saved_directory(tmp_path):
    argxai.wrap(fit_xgboost(), DUMMY_TABLE, out=tmp_path)
    return tmp_path


def edit_manifest(directory, **changes):
    path = directory / "estimator.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("fit_model", "table"),
    [
        pytest.param(fit_pipeline, TABLE, id="logistic"),
        pytest.param(lambda: fit_pipeline("forest"), TABLE, id="forest"),
        pytest.param(fit_thresholded_pipeline, DUMMY_TABLE, id="threshold"),
        pytest.param(fit_xgboost, DUMMY_TABLE, id="xgboost"),
        pytest.param(lambda: fit_xgboost().get_booster(), DUMMY_TABLE, id="xgboost_booster"),
        pytest.param(fit_lightgbm, INCOMPLETE_TABLE, id="lightgbm"),
        pytest.param(lambda: fit_lightgbm().booster_, INCOMPLETE_TABLE, id="lightgbm_booster"),
        pytest.param(lambda: fit_lightgbm().booster_.predict, INCOMPLETE_TABLE, id="lightgbm_method"),
    ],
)
def test_saved_pack_answers_as_in_memory_pack(fit_model, table, tmp_path):
    model = fit_model()
    in_memory_pack = argxai.wrap(model, table, name="risk", fixed=["age"])
    argxai.wrap(model, table, name="risk", fixed=["age"], out=tmp_path)
    saved_pack = argxai.load_pack(tmp_path)
    assert saved_pack.model.engine_name == in_memory_pack.model.engine_name
    for row_index in range(2):
        expected = in_memory_pack.explain(table.iloc[[row_index]])
        expected_json = expected.model_dump_json().replace(in_memory_pack.version, saved_pack.version)
        assert saved_pack.explain(expected.findings).model_dump_json() == expected_json


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (make_pipeline(FunctionTransformer(lambda rows: rows / 100), LogisticRegression()), "<lambda>"),
        (KNeighborsClassifier(), "KNeighborsClassifier stores training"),
        (type("CustomModel", (LogisticRegression,), {})(max_iter=500), "CustomModel"),
    ],
)
def test_unsupported_model_is_rejected_by_name_and_nothing_is_written(model, message, tmp_path):
    with pytest.raises(PackError, match=message):
        argxai.wrap(model.fit(NUMBERS, LABELS), NUMBERS, out=tmp_path / "pack")
    assert not list(tmp_path.iterdir())


def test_keep_rows_saves_nearest_neighbours(tmp_path):
    model = KNeighborsClassifier().fit(NUMBERS, LABELS)
    pack = argxai.wrap(model, NUMBERS, out=tmp_path, keep_rows=True)
    assert pack.predict(NUMBERS.iloc[0]).probability("1") == model.predict_proba(NUMBERS[:1])[0, 1]


def test_other_library_version_opens_only_if_probes_agree(saved_directory):
    assert json.loads((saved_directory / "estimator.json").read_text())["versions"]["xgboost"] == xgboost.__version__
    edit_manifest(saved_directory, versions={"xgboost": "2.1.0"})
    assert argxai.load_pack(saved_directory).predict({"age": 50}).hypotheses
    edit_manifest(saved_directory, probe_outputs=[[0.5, 0.5]] * 64)
    with pytest.raises(PackError, match=rf"output differs.*xgboost {xgboost.__version__}.*xgboost==2\.1\.0"):
        argxai.load_pack(saved_directory)


@pytest.mark.parametrize("changes", [{"trusted": ["builtins.print"]}, {"method": "fit"}, {"probe_rows": []}])
def test_invalid_manifest_is_rejected(saved_directory, changes):
    edit_manifest(saved_directory, **changes)
    with pytest.raises(PackError):
        argxai.load_pack(saved_directory)


@pytest.mark.parametrize("file_name", ["estimator.skops", "booster-0.ubj"])
def test_truncated_file_is_rejected(saved_directory, file_name):
    path = saved_directory / file_name
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(PackError, match="cannot be opened"):
        argxai.load_pack(saved_directory)


@pytest.mark.parametrize(("module_name", "extra"), [("skops.io", "sklearn"), ("xgboost", "xgboost")])
def test_missing_library_gives_install_command(saved_directory, module_name, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module_name, None)
    with pytest.raises(MissingExtra, match=rf'pip install "\.\[{extra}\]"'):
        argxai.load_pack(saved_directory)


def test_overwrite_removes_files_of_previous_model(saved_directory):
    argxai.wrap(fit_lightgbm().booster_, INCOMPLETE_TABLE, out=saved_directory, overwrite=True)
    model_files = {path.name for pattern in ("booster-*", "estimator.*") for path in saved_directory.glob(pattern)}
    assert model_files == {"booster-0.txt", "estimator.json"}


def test_probes_are_not_training_rows(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), columns=list("abcd"))
    argxai.wrap(LogisticRegression().fit(table, table.a > 0), table, out=tmp_path, keep_rows=True)
    probe_rows = json.loads((tmp_path / "estimator.json").read_text())["probe_rows"]
    assert len(probe_rows) == 64
    assert not set(map(tuple, probe_rows)) & set(map(tuple, table.to_numpy()))
