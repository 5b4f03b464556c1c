"""Tests of censored values, footnotes and leakage in clinical tables, and of range checks in learned packs."""

import json

import openpyxl
import pytest

import argxai
from argxai.io.documents import read_document
from argxai.io.tables.reader import open_table
from argxai.schema.errors import CaseError
from argxai.schema.phrases import Phrases
from argxai.training.networks.cohort import Roles, read_cohort
from support.server import run_server
from support.tables import invoke_table_command, simulate_patient_rows, write_csv

PATIENTS = [row | {"CRP": 1 + index * 7 % 200} for index, row in enumerate(simulate_patient_rows(240))]
UNAMBIGUOUS_CASE = {"cough": "yes", "pain": "Severe", "smoker": "yes"}


def run_learn_command(pack_directory, rows):
    table = write_csv(pack_directory.with_suffix(".csv"), rows)
    result = invoke_table_command(
        "learn", table, "--target", "diagnosis", "--out", pack_directory, "--folds", 2, "--structure", "naive"
    )
    assert result.exit_code == 0
    return argxai.load_pack(pack_directory), result.stderr


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    pack, stderr = run_learn_command(tmp_path_factory.mktemp("ward") / "pack", PATIENTS)
    assert pack.spec.finding_by_id["CRP"].cuts == (50, 100, 150)
    assert "restates" not in stderr
    return pack


@pytest.fixture(scope="module")
def client():
    with run_server("--only", "dermatology") as server:
        yield server.client


@pytest.mark.parametrize(
    ("finding_id", "measurement"), [("temperature", 98.6), ("temperature", 3.7), ("CRP", -5), ("CRP", 900)]
)
def test_out_of_range_measurement_is_undecided(pack, finding_id, measurement):
    explanation = pack.explain(UNAMBIGUOUS_CASE | {finding_id: measurement})
    assert explanation.verdict.status == "undecided"
    assert f"{finding_id} ({measurement}) lies outside" in explanation.text


def test_measurement_within_range_tolerance_is_accepted(pack):
    assert {pack.explain(UNAMBIGUOUS_CASE | {"CRP": measurement}).verdict.status for measurement in (0, 210)} == {
        "accepted"
    }


@pytest.mark.parametrize(("age", "expected_status"), [(15, "undecided"), (16, "accepted")])
def test_range_check_applies_to_non_model_finding(tloc, age, expected_status):
    case = {"sweating": "present", "upright_only": "present", "pallor": "present", "age": age}
    assert tloc.explain(case).verdict.status == expected_status


def test_update_extends_observed_range(pack, tmp_path):
    table = write_csv(tmp_path / "t.csv", [row | {"CRP": 900} for row in PATIENTS[:20]])
    invoke_table_command(
        "learn", table, "--target", "diagnosis", "--update", pack.directory, "--out", tmp_path / "new", "--folds", 2
    )
    assert argxai.load_pack(tmp_path / "new").spec.finding_by_id["CRP"].range == (8, 900)


@pytest.mark.parametrize(
    ("raw_value", "expected_state"),
    [("<3", "under 50"), ("< 50", "under 50"), ("≤0,5", "under 50"), (">=150", "150 or more"), ("-", None)],
)
def test_censored_value_within_single_range_maps_to_state(pack, raw_value, expected_state):
    case = pack.read({"CRP": raw_value, "temperature": "n.d."})
    assert (case.findings, case.measurements) == ({"CRP": expected_state} if expected_state else {}, {})


def test_ambiguous_censored_value_raises_in_case_and_is_unknown_in_table(pack, tmp_path):
    with pytest.raises(CaseError, match="spans the ranges under 50, 50 to 99"):
        pack.read({"CRP": "<=50"})
    table = write_csv(tmp_path / "t.csv", [{"cough": "yes", "CRP": cell} for cell in ("<3", ">60", "-")])
    result = invoke_table_command("batch", pack.directory, table, "--out", tmp_path / "out.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [line["findings"].get("CRP") for line in lines] == ["under 50", None, None]
    assert "Line 3: 'CRP' is '>60', which spans" in result.stderr


def test_learn_retains_rows_with_censored_or_missing_cells(tmp_path):
    special_cells = {3: "-", 4: "n.d.", 5: ">60"}
    censored_rows = [
        row | {"CRP": special_cells.get(index, "<9" if row["CRP"] < 9 else row["CRP"])}
        for index, row in enumerate(PATIENTS)
    ]
    reference_rows = [row | {"CRP": "" if index in special_cells else row["CRP"]} for index, row in enumerate(PATIENTS)]
    unlabelled_rows = [PATIENTS[0] | {"CRP": ">500", "diagnosis": ""}]
    censored_pack, stderr = run_learn_command(tmp_path / "reported", unlabelled_rows + censored_rows)
    reference_pack, _ = run_learn_command(tmp_path / "meant", reference_rows)
    assert (censored_pack.directory / "network.yaml").read_bytes() == (
        reference_pack.directory / "network.yaml"
    ).read_bytes()
    assert censored_pack.spec.finding_by_id["CRP"].range == (0, 192)
    assert "1 span several" in stderr


def test_range_names_are_translated_to_german(pack):
    text = pack.explain({"temperature": 39.5}, lang="de").text
    assert "Temperature ist mindestens 38,5" in text


@pytest.mark.parametrize(
    "encode_diagnosis",
    [
        lambda index, is_positive: "J18" if is_positive else "J00",
        lambda index, is_positive: f"J{is_positive:d}{index % 3}",
        lambda index, is_positive: is_positive + index / 999,
    ],
)
def test_read_cohort_warns_of_target_leakage(tmp_path, encode_diagnosis):
    rows = [
        row | {"icd": encode_diagnosis(index, row["diagnosis"] == "pneumonia")} for index, row in enumerate(PATIENTS)
    ]
    cohort = read_cohort(write_csv(tmp_path / "t.csv", rows), Roles(["diagnosis"]), None)
    assert [note.split(",")[0] for note in cohort.tally.notes] == ["Warning: 'icd' restates 'diagnosis'"]


def test_checkmark_column_is_excluded_with_hint(tmp_path):
    rows = [row | {"wheeze": "x" * (index % 2)} for index, row in enumerate(PATIENTS)]
    cohort = read_cohort(write_csv(tmp_path / "t.csv", rows), Roles(["diagnosis"]), None)
    assert "fill in yes and no" in cohort.excluded_columns["wheeze"]


@pytest.mark.parametrize(
    ("trailing_text", "expected_ids", "skipped_count"),
    [
        (",,,\nSource: ward 3,,,\n", [], 1),
        ("Source: ward 3, exported 2024\n* fasting\n", [], 2),
        ("Total,3,4,\n\nPreliminary data,,,\n", [], 2),
        ("\nP 3,,,\n", ["P 3"], 0),
        ("Ann Lee,,,\n", ["Ann Lee"], 0),
        ("Case: 7,1,,\n", ["Case: 7"], 0),
    ],
)
def test_open_table_skips_footnotes(tmp_path, trailing_text, expected_ids, skipped_count):
    (tmp_path / "t.csv").write_text("id,a,b,c\nP1,1,2,x\nP2,2,2,y\n" + trailing_text)
    with open_table(tmp_path / "t.csv") as table:
        assert [row.get_cell("id") for row in table] == ["P1", "P2", *expected_ids]
    assert len(table.notes) == skipped_count


def test_batch_reports_worksheet_footnote(pack, tmp_path):
    workbook = openpyxl.Workbook()
    for row in ([None, "id", "cough", "CRP"], [None, "P1", "yes", 5], [], [None, "Source: ward 3"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "t.xlsx")
    stderr = invoke_table_command("batch", pack.directory, tmp_path / "t.xlsx", "--out", tmp_path / "out.jsonl").stderr
    assert "1 of 1 rows" in stderr
    assert "Line 4 is a footnote, and was skipped: Source: ward 3" in stderr


@pytest.mark.parametrize(
    ("content", "expected_hint"),
    [(b"1,2\n3,4\n", "header=false"), (b"age\n\xe4\n", "encoding=cp1252"), (b"id;age\na;1.234\n", "decimal=','")],
)
def test_api_error_hint_references_form_field(client, content, expected_hint):
    response_text = client.post("/v1/packs/dermatology/batch", files={"file": ("t.csv", content)}).text
    assert expected_hint in response_text
    assert "--" not in response_text


def test_grade_label_resolves_to_state():
    pack = argxai.load_pack("dermatology")
    case = {"itching": "absent", "scaling": "None", "erythema": "Marked", "acanthosis": "mäßig", "spongiosis": "no"}
    assert pack.read(case).findings == dict(zip(case, "00320", strict=True))
    with pytest.raises(CaseError, match="no state 'present'"):
        pack.read({"itching": "present"})


def test_dermatology_phrases_form_grammatical_conjunctions():
    pack = argxai.load_pack("dermatology")
    case = {"band_like_infiltrate": 3, "melanin_incontinence": 2}
    finding_phrases = read_document(pack.directory / "phrases/en.yaml", Phrases).findings[
        "disappearance_of_the_granular_layer"
    ]
    assert finding_phrases.states["0"].noun == "a preserved granular layer"
    german_text = pack.explain(case, audience="trainee", lang="de").text
    assert "Biopsie zeigt ein starkes bandförmiges Infiltrat und eine mäßige Pigmentinkontinenz" in german_text


def test_dermatology_close_call_example_is_undecided():
    pack = argxai.load_pack("dermatology")
    case = json.loads((pack.directory / "examples/close_call.json").read_text())["findings"]
    assert pack.explain(case).verdict.status == "undecided"
