import json
import socket
import stat
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from support.fhir import (
    PATIENT,
    build_condition,
    build_findings_response,
    build_pressure,
    build_record,
    has_no_empty_elements,
)
from support.problems import assert_problem_response
from support.server import run_server

HOOK_PATH = "/cds-services/tloc"
ISSUER, PUBLIC_URL = "https://ehr.example.org/", "https://cds.example.org/argxai"
RED_FLAG = json.loads((Path(__file__).parents[2] / "examples" / "tloc" / "red_flag.json").read_text())["findings"]
FAINT = {"sweating": "present", "upright_only": "present"}
KEYS = {"ec": ec.generate_private_key(ec.SECP384R1()), "rsa": rsa.generate_private_key(65537, 2048)}


def build_hook_request(prefetched, **fields):
    context = {"userId": "Practitioner/1", "patientId": "7"}
    prefetch = {"response": prefetched}
    return {
        "hook": "patient-view",
        "hookInstance": str(uuid.uuid4()),
        "context": context,
        "prefetch": prefetch,
        **fields,
    }


def build_bundle(*resources):
    return {"resourceType": "Bundle", "type": "searchset", "entry": [{"resource": resource} for resource in resources]}


@pytest.fixture
def unused_listener_url():
    """Yield the URL of a listening socket, and assert that the service never connects to it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_discovery_lists_a_service_for_each_findings_pack(client):
    services = client.get("/cds-services").json()["services"]
    assert [service["id"] for service in services] == ["dermatology", "tloc"]
    assert has_no_empty_elements(services)
    assert {service["hook"] for service in services} == {"patient-view"}
    url = client.get("/v1/packs/tloc/fhir/questionnaire").json()["url"]
    query = f"QuestionnaireResponse?patient={{{{context.patientId}}}}&questionnaire={url}&"
    assert services[1]["prefetch"]["response"].startswith(query)
    assert services[0]["prefetch"].keys() == {"response"}
    resource_types = {template.split("?")[0].split("/")[0] for template in services[1]["prefetch"].values()}
    assert resource_types >= {
        "Patient",
        "Observation",
        "Condition",
        "MedicationRequest",
        "MedicationStatement",
        "FamilyMemberHistory",
    }
    assert_problem_response(client.post("/cds-services/ecg", json=build_hook_request(None)), 404, "pack")


def test_alert_is_first_card_with_warning_indicator(client, tloc):
    cards = client.post(HOOK_PATH, json=build_hook_request(build_findings_response(RED_FLAG))).json()["cards"]
    explanation = tloc.explain(build_bundle(build_findings_response(RED_FLAG)))
    assert [card["indicator"] for card in cards] == ["warning"] * len(explanation.alerts) + ["info"]
    assert has_no_empty_elements(cards)
    assert all(len(card["summary"]) < 140 and card["source"]["label"] for card in cards)
    assert cards[0]["summary"].startswith("Urgent: cardiovascular assessment")
    assert "syncope" not in cards[-1]["summary"].lower()  # An alert must not accompany a reassuring summary.
    assert "does not lift the warning" in cards[-1]["summary"]
    assert all(sentence.text in cards[-1]["detail"].replace("\\", "") for sentence in explanation.sentences)


@pytest.mark.parametrize(
    ("authored", "expected_date_text"),
    [("2011-01-01", "of 2011-01-01"), ("2011-01-01T23:30:00-05:00", "of 2011-01-01"), (None, "undated")],
)
def test_every_card_states_authored_date(client, authored, expected_date_text):
    for findings in (RED_FLAG, FAINT):
        cards = client.post(
            HOOK_PATH, json=build_hook_request(build_findings_response(findings, authored=authored))
        ).json()["cards"]
        assert cards
        for card in cards:
            assert card["summary"].endswith(f" (findings {expected_date_text})") and len(card["summary"]) < 140
            assert card["detail"].startswith(f"Findings of {authored}." if authored else "Findings undated.")
            assert not card["summary"].startswith(card["source"]["label"].removeprefix("argxai: ") + " (")


def fetch_cards(client, prefetched, **fields):
    cards = client.post(HOOK_PATH, json=build_hook_request(prefetched, **fields)).json()["cards"]
    assert len({uuid.UUID(card.pop("uuid")) for card in cards}) == len(cards)
    return cards


def test_latest_valid_response_in_bundle_is_explained(client):
    latest_response = build_findings_response(RED_FLAG, authored="2024-05-01T09:00:00Z")
    search_result = build_bundle(
        build_findings_response(FAINT, authored="2023"),
        build_findings_response(FAINT, authored="2024-04-29T11:00:00+04:00"),
        latest_response,
        build_findings_response({}, authored="2024-05-01T09:30:00Z", status="in-progress"),
        build_findings_response({}, authored="2024-05-20"),
        build_findings_response(FAINT, authored="2024-06-01", status="entered-in-error"),
        build_findings_response(FAINT, authored="2024-07-01", questionnaire="Questionnaire/gcs"),
        {"resourceType": "OperationOutcome"},
    )
    summaries, expected = (
        [card["summary"] for card in fetch_cards(client, item)] for item in (search_result, latest_response)
    )
    assert summaries == expected
    assert summaries[0].startswith("Urgent")


@pytest.mark.parametrize(
    "prefetch",
    [
        {"response": None},
        {"response": {"resourceType": "Bundle", "total": 0}},
        {"response": build_bundle({"resourceType": "OperationOutcome", "issue": [{"severity": "information"}]})},
        {"response": None, "patient": PATIENT, "observations": build_record(build_pressure(70, "2020-01-01"))},
    ],
)
def test_patient_without_data_gets_no_cards(client, prefetch):
    assert fetch_cards(client, None, prefetch=prefetch) == []


def test_emergency_in_the_record_is_critical_even_if_another_query_failed(client):
    prefetch = {
        "patient": PATIENT,
        "observations": build_record(build_pressure(70)),
        "conditions": {"resourceType": "OperationOutcome"},
    }
    cards = fetch_cards(client, None, prefetch=prefetch)
    assert cards[0]["indicator"] == "critical"
    assert "already_addressed" in {reason["code"] for reason in cards[0]["overrideReasons"]}
    assert "not sent: response, conditions" in cards[-1]["detail"]
    assert has_no_empty_elements(cards)


def test_record_prevails_over_an_old_response_and_the_conflict_is_stated(client):
    response = build_findings_response({"heart_failure": "no", **FAINT}, authored="2019-05-01")
    cards = fetch_cards(client, build_bundle(build_condition("84114007", id="hf"), response))
    assert cards[0]["indicator"] == "warning"
    assert "disagree (Condition/hf (2026-02-01): present" in cards[-1]["detail"].replace("\\", "")


def build_feedback(card_id, **fields):
    return {"card": card_id, "outcome": "overridden", "outcomeTimestamp": "2026-03-01T09:45:00Z", **fields}


def test_feedback_is_validated_without_a_file(client, data_dir):
    paths = sorted((data_dir / "cds-hooks" / "examples").glob("feedback-*.json"))
    statuses = [client.post(f"{HOOK_PATH}/feedback", json=json.loads(path.read_text())).status_code for path in paths]
    assert statuses == [200, 200, 200]
    body = {"feedback": [build_feedback("1", outcome="ignored")]}
    assert_problem_response(client.post(f"{HOOK_PATH}/feedback", json=body), 422, "feedback.0.outcome")


def test_feedback_file_is_private_bounded_and_holds_only_what_was_sent(tmp_path):
    path = tmp_path / "feedback.jsonl"
    items = [build_feedback(str(index), overrideReason={"userComment": "line\n" * 100}) for index in range(40)]
    settings = {"ARGXAI_CDS_FEEDBACK_FILE": str(path), "ARGXAI_MAX_FEEDBACK_MB": "0.02"}
    with run_server("--only", "tloc", "--workers", "2", **settings) as server, ThreadPoolExecutor(8) as pool:
        responses = list(
            pool.map(lambda item: server.client.post(f"{HOOK_PATH}/feedback", json={"feedback": [item]}), items)
        )
    assert {response.status_code for response in responses} == {200, 503}
    expected = [
        {"service": "tloc"} | item for item, response in zip(items, responses, strict=True) if response.is_success
    ]
    assert sorted(map(json.loads, path.read_text().splitlines()), key=lambda line: int(line["card"])) == expected
    assert path.stat().st_size <= 0.02 * 2**20
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("prefetch", [None, {}, {"response": {"resourceType": "OperationOutcome"}}])
def test_missing_prefetch_returns_412_without_fetching(client, unused_listener_url, prefetch):
    body = build_hook_request(
        None, prefetch=prefetch, fhirServer=unused_listener_url, fhirAuthorization={"access_token": "t"}
    )
    assert_problem_response(client.post(HOOK_PATH, json=body), 412, "prefetch.response")


def test_response_of_another_patient_is_rejected(client):
    body = build_hook_request(build_findings_response(FAINT, subject={"reference": "Patient/17"}))
    assert_problem_response(client.post(HOOK_PATH, json=body), 422, "prefetch.response.subject")


@pytest.fixture(scope="module")
def jwt_client(tmp_path_factory):
    algorithms = {"ec": jwt.algorithms.ECAlgorithm, "rsa": jwt.algorithms.RSAAlgorithm}
    keys = [algorithms[name].to_jwk(key.public_key(), as_dict=True) | {"kid": name} for name, key in KEYS.items()]
    path = tmp_path_factory.mktemp("issuer") / "keys.json"
    path.write_text(json.dumps({"keys": keys}))
    settings = {"ARGXAI_CDS_ISSUERS": json.dumps({ISSUER: str(path)}), "ARGXAI_PUBLIC_URL": PUBLIC_URL}
    with run_server("--only", "tloc", ARGXAI_API_KEY="secret", ARGXAI_CDS_LANG="de", **settings) as server:
        yield server.client


def build_token_headers(key=KEYS["ec"], algorithm="ES384", header=None, **claim_overrides):
    now = int(time.time())
    claims = {
        "iss": ISSUER,
        "aud": PUBLIC_URL + HOOK_PATH,
        "iat": now,
        "exp": now + 300,
        "jti": str(uuid.uuid4()),
    } | claim_overrides
    claims = {name: value for name, value in claims.items() if value is not None}
    signing_key = None if key is None else jwt.Key.load(key, algorithm)
    return {"Authorization": f"Bearer {jwt.encode(claims, signing_key, algorithm, {'kid': 'ec', **(header or {})})}"}


def test_valid_token_is_accepted_once(jwt_client):
    body = build_hook_request(build_findings_response(RED_FLAG))
    for headers in (
        build_token_headers(),
        build_token_headers(KEYS["rsa"], "RS384", {"kid": "rsa"}, aud=["other", PUBLIC_URL + HOOK_PATH]),
    ):
        assert (
            jwt_client.post(HOOK_PATH, json=body, headers=headers).json()["cards"][0]["summary"].startswith("Dringend")
        )
        assert (
            "used before"
            in assert_problem_response(jwt_client.post(HOOK_PATH, json=body, headers=headers), 401, "Authorization")[
                "detail"
            ]
        )
    assert jwt_client.get("/cds-services", headers=build_token_headers(aud=f"{PUBLIC_URL}/cds-services")).is_success
    assert jwt_client.get("/cds-services", headers={"X-API-Key": "secret"}).is_success
    assert_problem_response(
        jwt_client.get("/v1/packs", headers=build_token_headers(aud=f"{PUBLIC_URL}/v1/packs")), 401, "Authorization"
    )


def test_docs_page_works_behind_proxy_prefix(jwt_client):
    assert '"/argxai/docs/static/swagger-ui.css"' in jwt_client.get("/docs").text
    assert jwt_client.get("/docs/static/swagger-ui.css").is_success
    assert jwt_client.get("/openapi.json").json()["servers"] == [{"url": "/argxai"}]


def test_invalid_tokens_are_rejected(jwt_client, unused_listener_url):
    unknown_key = ec.generate_private_key(ec.SECP384R1())
    for headers in (
        {},
        {"Authorization": "Bearer a.b.c"},
        build_token_headers(unknown_key),
        build_token_headers(unknown_key, header={"kid": "new", "jku": unused_listener_url}),
        build_token_headers(None, "none"),
        build_token_headers("s" * 48, "HS384"),
        build_token_headers(KEYS["rsa"], "RS384"),
        build_token_headers(header={"kid": "rsa"}),
        build_token_headers(iss="https://other.example.org/"),
        build_token_headers(aud=f"{PUBLIC_URL}/cds-services/dermatology"),
        build_token_headers(exp=int(time.time()) - 120),
        build_token_headers(iat=int(time.time()) + 120),
        *(build_token_headers(**{claim: None}) for claim in ("iss", "aud", "exp", "iat", "jti")),
    ):
        assert_problem_response(
            jwt_client.post(HOOK_PATH, json=build_hook_request(build_findings_response(FAINT)), headers=headers),
            401,
            "Authorization",
        )
