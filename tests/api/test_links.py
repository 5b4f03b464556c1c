"""Linked cases and pinned versions over REST, and the same case on the command line."""

import json
from pathlib import Path

import pytest

import argxai
from support.cli import run_cli
from support.links import BLOCK_CASE, COLLAPSE_CASE, trace_premises, write_linked_packs
from support.server import run_server

EXAMPLES = Path(__file__).parents[2] / "examples"
ECG_FILES = [EXAMPLES / f"ecg/fibrillation.{suffix}" for suffix in ("hea", "dat")]
SOUND_DIRECTORY = EXAMPLES / "auscultation/simulated"
FINDINGS = {"age": 68, "no_warning": "present"}
LINK_FLAGS = ("--with", f"ecg={ECG_FILES[0]}", "--with", f"auscultation={SOUND_DIRECTORY}")


def build_parts(name, paths):
    return [(name, (path.name, path.read_bytes())) for path in paths]


@pytest.fixture(scope="module")
def explanation(tloc):
    return tloc.explain(tloc.attach(tloc.attach(FINDINGS, "auscultation", SOUND_DIRECTORY), "ecg", ECG_FILES[0]))


def test_recordings_supply_the_findings_of_tloc(explanation):
    assert (explanation.findings["ecg_arrhythmia"], explanation.findings["heart_murmur"]) == ("present", "present")
    premises = set().union(*(trace_premises(explanation.graph, item) for item in explanation.alerts[0].arguments))
    assert {"s:ecg/diagnosis:AF", "s:auscultation/diagnosis:murmur"} <= premises
    assert not [notice for notice in explanation.notices if notice.id.startswith("ecg_missing")]


def test_form_gives_the_same_explanation_as_python(client, explanation):
    parts = build_parts("ecg", ECG_FILES) + build_parts("auscultation", sorted(SOUND_DIRECTORY.iterdir()))
    response = client.post("/v1/packs/tloc/explain", data={"findings": json.dumps(FINDINGS)}, files=parts)
    assert response.json() == json.loads(explanation.model_dump_json())


def test_file_names_of_heart_sounds_do_not_reach_the_explanation(client, explanation):
    parts = build_parts("ecg", ECG_FILES) + [
        ("auscultation", (path.name.replace("simulated", "Doe_4711"), path.read_bytes()))
        for path in sorted(SOUND_DIRECTORY.iterdir())
    ]
    response = client.post("/v1/packs/tloc/explain", data={"findings": json.dumps(FINDINGS)}, files=parts)
    assert "Doe_4711" not in response.text
    assert "recording1_AV" in response.text
    assert response.json() == json.loads(explanation.model_dump_json())


def test_heart_sounds_of_two_patients_are_still_refused(client):
    content = (SOUND_DIRECTORY / "simulated_AV.wav").read_bytes()
    parts = [("auscultation", (name, content)) for name in ("17_AV.wav", "18_AV.wav")]
    response = client.post("/v1/packs/tloc/explain", data={"findings": json.dumps(FINDINGS)}, files=parts)
    assert "two patients" in response.json()["detail"]


def test_ecg_supplies_the_heart_rate(explanation):
    expected_rate = explanation.linked["ecg"].measurements["heart_rate"]
    assert explanation.findings["heart_rate"] == pytest.approx(expected_rate, abs=1)


def test_ecg_that_supplies_only_measurements_is_not_taken_as_normal(tloc):
    case = tloc.attach(FINDINGS, "ecg", ECG_FILES[0])
    response = tloc.challenge(case, [{"argument": "a:ecg/model", "text": "It was not validated here."}])
    for findings, is_unread in (({"qtc": 410}, True), ({"qtc": 410, "abnormal_ecg": "no"}, False)):
        assert ("ecg_unread" in [notice.id for notice in tloc.explain(FINDINGS | findings).notices]) == is_unread
    assert "the ecg is not known to be normal" in response.text.casefold()


def test_form_takes_a_dialogue_move(client):
    data = {"age": "68", "challenges": json.dumps([{"finding": "ecg/qtc_ms"}])}
    response = client.post("/v1/packs/tloc/challenge", data=data, files=build_parts("ecg", ECG_FILES))
    assert response.json()["withdrawn"] == ["ecg/qtc_ms", "qtc"]


@pytest.mark.parametrize(
    ("part_name", "data", "status", "field"),
    [
        ("file", {}, 415, "file"),
        ("ekg", {}, 422, "ekg"),
        ("murmur", {}, 422, "murmur.file"),
        ("ecg", {"ecg.rte": "1"}, 422, "rte"),
    ],
)
def test_invalid_form_is_refused(client, part_name, data, status, field):
    response = client.post("/v1/packs/tloc/explain", data=data, files=build_parts(part_name, ECG_FILES))
    assert (response.status_code, response.json()["field"]) == (status, field)


def test_command_line_reports_and_verifies_a_linked_case(tmp_path, explanation):
    case_path, answer_path = tmp_path / "case.json", tmp_path / "answer.json"
    case_path.write_text(json.dumps(FINDINGS))
    answer_path.write_text(explanation.model_dump_json())
    assert run_cli("verify", answer_path, *LINK_FLAGS).returncode == 0
    report = run_cli("explain", "tloc", case_path, *LINK_FLAGS, "--format", "html").stdout
    assert report.count('<img src="data:image/svg+xml') == 3  # the weights, the ECG and the heart sounds


def test_own_packs_are_linked_in_json_and_an_unserved_pack_is_refused(tmp_path):
    pack = write_linked_packs(tmp_path)
    expected = json.loads(pack.explain(pack.attach(COLLAPSE_CASE, "tracing", BLOCK_CASE)).model_dump_json())
    with run_server("--only", "tloc", "--pack", str(pack.directory)) as server:
        assert server.client.post("/v1/packs/collapse/explain", json=expected["request"]).json() == expected
        response = server.client.post("/v1/packs/tloc/explain", files=build_parts("ecg", ECG_FILES))
    assert (response.status_code, response.json()["detail"]) == (422, "The linked pack 'ecg' is not served.")


@pytest.mark.parametrize("operation", ["predict", "explain", "next"])
def test_unserved_version_is_a_conflict(client, operation):
    url, version = f"/v1/packs/tloc/{operation}", argxai.load_pack("tloc").version
    assert client.post(url, json={"findings": FINDINGS, "pack_version": version}).status_code == 200
    response = client.post(url, json={"findings": FINDINGS, "pack_version": "0123"})
    assert (response.status_code, response.json()["field"]) == (409, "pack_version")
    assert version in response.json()["detail"]
