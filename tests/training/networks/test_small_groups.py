"""`learn` keeps groups of fewer than ten patients out of the pack."""

import numpy as np
import pytest

import argxai
from argxai.schema.errors import CaseError
from argxai.training.networks.fitting import EncodedSample, NetworkFitConfig, fit_network
from support.tables import invoke_table_command, simulate_patient_rows, write_csv

PATIENTS = simulate_patient_rows(120)


def learn_rows(directory, rows, *options):
    table = write_csv(directory.with_suffix(".csv"), rows)
    result = invoke_table_command("learn", table, "--target", "diagnosis", "--out", directory, "--folds", 2, *options)
    return argxai.load_pack(directory), result.stderr


def test_diagnosis_of_one_patient_is_refused_unless_merged_or_kept(tmp_path):
    rows = PATIENTS + [PATIENTS[0] | {"patient_id": "P9999", "diagnosis": "plague"}] * 12
    with pytest.raises(CaseError, match=r"fewer than 10 patients have 'plague' \(1\).*--diagnosis.*--keep-rows"):
        learn_rows(tmp_path / "refused", rows)
    merged_pack, _ = learn_rows(tmp_path / "merged", rows, "--diagnosis", "serious=plague,pneumonia")
    assert merged_pack.spec.hypothesis_ids == ("cold", "serious")
    assert "plague" in learn_rows(tmp_path / "kept", rows, "--keep-rows")[0].spec.hypothesis_ids


def test_rare_state_is_accepted_but_is_no_evidence(tmp_path):
    rows = [
        row | {"pain": "Colic", "lipase": index + 0.5}
        if row["diagnosis"] == "cold" and index < 9
        else row | {"lipase": ""}
        for index, row in enumerate(PATIENTS)
    ]
    pack, stderr = learn_rows(tmp_path / "pack", rows, "--structure", "naive")
    assert pack.predict({"pain": "Colic"}).probability("cold") == pytest.approx(
        pack.predict({}).probability("cold"), abs=1e-4
    )
    assert "In 'pain', fewer than 10 patients have: Colic." in stderr
    assert "'lipase' is left out: fewer than 10 patients have a value" in stderr
    assert min(row["cases"] for row in pack.spec.card.metrics["calibration"]) >= 10


def test_table_row_of_few_patients_does_not_depend_on_them():
    def fit_table(last_codes):
        codes = {"dx": np.repeat([0, 1], 40), "sign": np.array([0] * 25 + [1] * 15 + [-1] * 37 + last_codes)}
        sample = EncodedSample(dict.fromkeys(codes, ("a", "b")), codes, min_patient_count=10)
        return fit_network(sample, NetworkFitConfig("dx", {}, (), "naive", 0.5, {})).by_name["sign"].table

    np.testing.assert_array_equal(fit_table([0, 0, 0]), fit_table([1, 1, 1]))
    np.testing.assert_allclose(fit_table([1, 1, 1])[:, 0], 25 / 40, atol=0.03)


def test_update_ignores_rare_diagnosis_and_extreme_value(tmp_path):
    pack, _ = learn_rows(tmp_path / "pack", PATIENTS, "--structure", "naive")
    colds = [row for row in simulate_patient_rows(60, seed=1) if row["diagnosis"] == "cold"]
    rows = [*colds, PATIENTS[0] | {"patient_id": "P9999", "diagnosis": "pneumonia", "temperature": "43.7"}]
    updated_pack, _ = learn_rows(tmp_path / "updated", rows, "--update", pack.directory)
    old_table, new_table = (item.model.network.by_name["cough"].table for item in (pack, updated_pack))
    assert np.isclose(old_table, new_table, atol=1e-5).all(axis=1).tolist() == [False, True]
    assert "43.7" not in (updated_pack.directory / "pack.yaml").read_text()
    assert list(updated_pack.spec.card.metrics["hypotheses"]) == ["cold"]
    with pytest.raises(CaseError, match="at least 10 patients, got 9"):
        learn_rows(tmp_path / "small", colds[:9], "--update", pack.directory)
