"""A saved estimator in other processes, with a value in another unit."""

import json

import pytest
from xgboost import XGBClassifier

import argxai
from argxai.schema.errors import PackError
from support.black_box import NUMERIC_COLUMNS, simulate_patient_frame
from support.cli import invoke_command

TABLE, CLASS_NAMES = simulate_patient_frame(60)
TABLE = TABLE[NUMERIC_COLUMNS]


@pytest.fixture(scope="module")
def saved_model(tmp_path_factory):
    model = XGBClassifier(n_estimators=5, max_depth=2, n_jobs=1).fit(TABLE, CLASS_NAMES == "ill")
    pack_directory = tmp_path_factory.mktemp("pack")
    findings = {"lactate": {"unit": "mmol/l"}}
    argxai.wrap(model, TABLE, hypotheses=["well", "ill"], findings=findings, out=pack_directory)
    return model, pack_directory


def test_batch_workers_give_model_probabilities_for_converted_cells(saved_model, tmp_path, monkeypatch):
    monkeypatch.setattr("argxai.batch.execution._MIN_CHUNKS_FOR_POOL", 2)
    model, pack_directory = saved_model
    table_path, output_path = tmp_path / "cases.csv", tmp_path / "out.jsonl"
    TABLE.assign(lactate=[f"{value * 1000:.0f} µmol/L" for value in TABLE.lactate]).to_csv(table_path, index=False)
    invoke_command("batch", pack_directory, table_path, "--out", output_path, "--workers", 2)
    predictions = [json.loads(line)["prediction"] for line in output_path.read_text().splitlines()]
    probabilities = [
        next(estimate["probability"] for estimate in prediction["hypotheses"] if estimate["id"] == "ill")
        for prediction in predictions
    ]
    assert probabilities == pytest.approx(model.predict_proba(TABLE)[:, 1].tolist(), abs=1e-6)


def test_embeddings_require_an_onnx_network(saved_model, tmp_path):
    TABLE.to_csv(tmp_path / "cases.csv", index=False)
    with pytest.raises(PackError, match="not an ONNX network"):
        invoke_command("embeddings", "build", saved_model[1], tmp_path / "cases.csv", "--out", tmp_path / "out.npz")
