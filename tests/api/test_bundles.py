import gzip
import json
from pathlib import Path

import pytest

from support.fhir import PATIENT, build_condition, build_pressure, build_record
from support.problems import assert_problem_response

EXPLAIN_PATH = "/v1/packs/tloc/explain"
BUNDLE = build_record(PATIENT, build_pressure(125), build_condition("84114007", id="hf"))
ACCOUNT = {"sweating": "yes", "heart_failure": "no"}
ECG_DIRECTORY = Path(__file__).parents[2] / "examples" / "ecg"


def test_bundle_as_body_field_or_part_gives_the_same_explanation(client, tloc):
    expected = json.loads(tloc.explain(BUNDLE).model_dump_json())
    assert expected["findings"]["heart_failure"] == "present"
    compressed = gzip.compress(json.dumps(BUNDLE).encode())
    for options in (
        {"json": BUNDLE},
        {"json": {"bundle": BUNDLE}},
        {"files": {"bundle": ("record.json.gz", compressed)}},
    ):
        assert client.post(EXPLAIN_PATH, **options).json() == expected


def test_request_can_be_posted_again_without_the_bundle(client):
    challenges = [{"finding": "heart_failure", "source": "clinician"}]
    explanation = client.post(
        EXPLAIN_PATH, json={"bundle": BUNDLE, "findings": ACCOUNT, "lang": "de", "challenges": challenges}
    ).json()
    assert explanation["findings"]["heart_failure"] == "present"
    assert client.post(EXPLAIN_PATH, json=explanation["request"]).json() == explanation


@pytest.mark.parametrize("operation", ["predict", "why", "next", "sufficient", "positions"])
def test_every_operation_takes_a_bundle(client, operation):
    request = client.post(EXPLAIN_PATH, json={"bundle": BUNDLE, "findings": ACCOUNT}).json()["request"]
    path = f"/v1/packs/tloc/{operation}"
    response = client.post(path, json={"bundle": BUNDLE, "findings": ACCOUNT})
    assert response.status_code == 200
    assert response.json() == client.post(path, json=request).json()


def test_bundle_part_is_combined_with_a_linked_ecg(client):
    files = [("bundle", ("record.json", json.dumps(BUNDLE)))]
    files += [("ecg", (path.name, path.read_bytes())) for path in ECG_DIRECTORY.glob("fibrillation.*")]
    explanation = client.post(EXPLAIN_PATH, files=files, data={"sweating": "yes", "as_of": "2026-03-01"}).json()
    assert explanation["findings"].items() >= {"sweating": "present", "heart_failure": "present"}.items()
    assert explanation["record"]["as_of"] == "2026-03-01"
    assert explanation["linked"]["ecg"]["findings"]["age"] == 55


def test_bundle_may_exceed_the_body_limit_but_not_its_own(client):
    padding = {"resourceType": "Binary", "data": "A" * (3 << 20)}
    assert (
        client.post(EXPLAIN_PATH, json=build_record(build_pressure(70), padding)).json()["alerts"][0]["severity"]
        == "emergency"
    )
    bomb = gzip.compress(b'{"resourceType": "Bundle"' + b" " * (33 << 20), compresslevel=1)
    assert "32 MB" in client.post(EXPLAIN_PATH, files={"bundle": ("record.json.gz", bomb)}).json()["detail"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (PATIENT, "bundle"),
        ({"bundle": "record.json"}, "bundle"),
        ({"bundle": BUNDLE, "as_of": "01.03.2026"}, "as_of"),
        ({"findings": {}, "as_of": "2026-03-01"}, "as_of"),
    ],
)
def test_invalid_record_fields_are_rejected(client, body, field):
    assert_problem_response(client.post(EXPLAIN_PATH, json=body), 422, field)
