"""Promise 13 holds for every pack that is made from a table, and fails if the pack keeps its rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import argxai
from argxai.testing import ConformanceError, check_pack
from support.tables import invoke_table_command

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "patient_id": [f"MRN-{70000 + 13 * index}" for index in range(150)],
        "age": [107.25, *RNG.normal(60, 10, 149).round(2)],
        "lactate": RNG.lognormal(0.5, 0.5, 150).round(3),
    }
)
TABLE["diagnosis"] = np.where(TABLE.lactate + RNG.normal(0, 0.5, 150) > 1.8, "sepsis", "well")
COMMANDS = {"learn": ["learn", "--structure", "naive"], "mlp": ["train", "mlp", "--epochs", 30]}


def create_pack(method, directory, keep_rows):
    if method in COMMANDS:
        TABLE.to_csv(directory / "ward.csv", index=False)
        options = ["--target", "diagnosis", "--folds", 2, "--out", directory / "pack", *["--keep-rows"] * keep_rows]
        invoke_table_command(*COMMANDS[method], directory / "ward.csv", *options)
        return argxai.load_pack(directory / "pack")
    model = LogisticRegression().fit(TABLE[["age", "lactate"]], TABLE.diagnosis)
    output_directory = directory / "pack" if method == "saved" else None
    return argxai.wrap(model, TABLE, labels="diagnosis", keep_rows=keep_rows, out=output_directory)


@pytest.mark.parametrize("method", ["memory", "saved", "learn", "mlp"])
def test_default_pack_discloses_no_patient(method, tmp_path):
    report = check_pack(create_pack(method, tmp_path, keep_rows=False), sample_count=4, training_data=TABLE)
    assert [result.status for result in report.results.values() if result.promise == 13] == ["passed", "passed"]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("memory", r"pack.yaml holds the extreme values \[107.25"),
        ("saved", r"background.jsonl holds \d+ training rows"),
        ("learn", r"pack.yaml holds the extreme values \[107.25"),
        ("mlp", r"activations.npz/features.npy holds \d+ training rows"),
    ],
)
def test_pack_with_rows_violates_promise(method, message, tmp_path):
    with pytest.raises(ConformanceError, match=message) as error:
        check_pack(create_pack(method, tmp_path, keep_rows=True), sample_count=4, training_data=TABLE)
    assert error.value.promise == 13


def test_id_in_any_file_violates_promise(tmp_path):
    pack = create_pack("learn", tmp_path, keep_rows=False)
    np.savez(pack.directory / "extra.npz", ids=["MRN-70013"])
    with pytest.raises(ConformanceError, match=r"extra.npz/ids.npy holds the training ids \['MRN-70013'\]"):
        check_pack(pack, sample_count=4, training_data=tmp_path / "ward.csv")


def test_cited_recording_violates_promise():
    with pytest.raises(ConformanceError, match="must represent at least 10 patients, got 1"):
        check_pack(argxai.load_pack("murmur"), training_data=TABLE[["patient_id"]])


def test_an_extreme_that_is_an_ordinary_value_of_another_column_is_no_disclosure():
    features = TABLE[["age", "lactate"]].assign(heart_rate=np.resize([60.5, 107.25, 107.25, 130.5], len(TABLE)))
    pack = argxai.wrap(LogisticRegression(max_iter=500).fit(features, TABLE.diagnosis), features)
    assert 107.25 in pack.model.background.rows[:, 2]
    report = check_pack(pack, sample_count=2, training_data=features)
    assert [result.status for result in report.results.values() if result.promise == 13] == ["passed", "passed"]
