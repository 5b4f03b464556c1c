"""The routes return the same results as the Python API."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import argxai
from argxai.reports.formats import MEDIA_TYPES, render_report
from argxai.schema.case import SignalHints
from support.problems import assert_problem_response

EXAMPLES = Path(__file__).parents[2] / "examples"
APPENDIX = EXAMPLES / "tloc" / "appendix.json"
CASE = json.loads(APPENDIX.read_text())["findings"]
TLOC_PATH = "/v1/packs/tloc"
JSON_HEADERS = {"content-type": "application/json"}
DOUBT_CHALLENGES = [{"finding": next(iter(CASE))}]


def build_file_parts(*paths):
    return [("file", (path.name, path.read_bytes())) for path in paths]


def test_builtin_packs_are_listed_and_described(client, tloc):
    assert [summary["id"] for summary in client.get("/v1/packs").json()] == argxai.shipped_packs()
    assert client.get("/v1/packs/TLOC", params={"lang": "de"}).text == tloc.describe("de").model_dump_json()


def test_case_file_is_a_valid_request_body(client, tloc):
    response = client.post(
        f"{TLOC_PATH}/explain", content=b"\xef\xbb\xbf" + APPENDIX.read_bytes(), headers=JSON_HEADERS
    )
    assert response.text == tloc.explain(APPENDIX).model_dump_json()
    assert response.json()["verdict"]["hypothesis"] == "syncope"
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("route", "options"),
    [
        ("predict", {}),
        ("explain", {"style": "exclusion", "lang": "de", "audience": "trainee", "target": "pnes"}),
        ("explain", {"challenges": DOUBT_CHALLENGES}),
        ("explain", {"method": "lime"}),
        ("explain", {"outside": [{"tool": "shap", "hypothesis": "syncope", "values": {next(iter(CASE)): 0.4}}]}),
        ("why", {"hypothesis": "epilepsy"}),
        ("what-if", {"changes": {"eyes_closed": "present"}, "challenges": DOUBT_CHALLENGES}),
        (
            "challenge",
            {"challenges": [*DOUBT_CHALLENGES, {"hypothesis": "syncope", "text": "The tilt test was normal."}]},
        ),
        ("next", {"limit": 2}),
        ("sufficient", {"lang": "de"}),
        ("positions", {"semantics": "complete"}),
    ],
)
def test_route_returns_same_bytes_as_python_api(client, tloc, route, options):
    expected = getattr(tloc, route.replace("-", "_"))(CASE, **options).model_dump_json()
    assert client.post(f"{TLOC_PATH}/{route}", json={"findings": CASE, **options}).text == expected


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_format_is_returned_as_body_or_as_rendering(client, tloc, format):
    explanation = tloc.explain(CASE)
    formatted = client.post(f"{TLOC_PATH}/explain", json={"findings": CASE, "format": format})
    assert formatted.text == render_report(explanation, format, tloc)
    assert formatted.headers["content-type"].startswith(MEDIA_TYPES[format])
    assert client.post(f"{TLOC_PATH}/report", json={"findings": CASE, "format": format}).text == formatted.text
    with_renderings = client.post(f"{TLOC_PATH}/explain", json={"findings": CASE, "include": [format]}).json()
    assert with_renderings == explanation.model_dump(mode="json") | {"renderings": {format: formatted.text}}


def test_move_includes_map_of_revised_graph(client, tloc):
    response = client.post(
        f"{TLOC_PATH}/challenge", json={"findings": CASE, "challenges": DOUBT_CHALLENGES, "include": ["svg"]}
    ).json()
    assert response["renderings"]["svg"] == render_report(
        tloc.challenge(CASE, DOUBT_CHALLENGES).explanation, "svg", tloc
    )


def test_empty_findings_give_undecided_verdict(client):
    assert client.post(f"{TLOC_PATH}/explain", json={"findings": {}}).json()["verdict"]["status"] == "undecided"


def test_wfdb_pair_is_one_case_with_figure(client):
    header = EXAMPLES / "ecg" / "infarct.hea"
    wfdb_files = build_file_parts(header, header.with_suffix(".dat"))
    response = client.post(
        "/v1/packs/ecg/explain", files=wfdb_files, data={"lang": "de", "include": "figure", "rate": ""}
    )
    explanation = response.json()
    assert ElementTree.fromstring(explanation.pop("renderings")["figure"]).tag.endswith("svg")
    assert explanation == argxai.load_pack("ecg").explain(header, lang="de").model_dump(mode="json")
    assert client.post("/v1/packs/ecg/figure", files=wfdb_files, data={"format": "png"}).content.startswith(b"\x89PNG")


def test_age_and_site_form_fields_are_read(client):
    path, pack = EXAMPLES / "murmur" / "simulated_MR.wav", argxai.load_pack("murmur")
    response = client.post("/v1/packs/murmur/explain", files=build_file_parts(path), data={"age": "6", "site": "MV"})
    assert response.text == pack.explain(pack.read(path, {"age": 6}, SignalHints(sites=("MV",)))).model_dump_json()
    assert response.json()["findings"] == {"age": 6}


@pytest.mark.parametrize(
    ("body", "field", "expected_text"),
    [
        ('{"findings": {"swetting": "yes"}}', "findings.swetting", "Did you mean 'sweating'?"),
        ('{"findings": {"sweating": "presnt"}}', "findings.sweating", "Did you mean 'present'?"),
        ('{"findings": {"sweating": "yes", "sweating": "no"}}', "sweating", "twice"),
        ('{"findings": {"sweating": "yes", "Sweating": "no"}}', "findings.sweating", "twice"),
        ('{"findings": {"sweating": "yes"}, "findings": {}}', "findings", "twice"),
        ('{"findings": {"findings": {}}}', "findings.findings", "no finding"),
        ('{"findings": "examples/tloc/appendix.json"}', "findings", "dictionary"),
        ('{"findings": {"age": 1e999}}', "findings.age", "must be a number"),
        ('{"findings": {"sweating": "\\ud800"}}', "body", "surrogates"),
        ('{"finding": {}}', "finding", "Did you mean 'findings'?"),
        ('{"sweating": "present"}', "sweating", 'inside "findings"'),
        ('{"findings": {}, "stlye": "adaptive"}', "stlye", "Did you mean 'style'?"),
        ('{"findings": {}, "style": "../adaptive"}', "style", "adaptive"),
        ('{"findings": {}, "lang": "fr"}', "lang", "de"),
        ('{"findings": {}, "target": "syncopy"}', "target", "Did you mean 'syncope'?"),
        ('{"findings": {}, "format": "pdf"}', "format", "markdown"),
        ('{"findings": {}, "challenges": [{"question": "strength"}]}', "challenges.0", "A challenge requires finding"),
        ('{"findings": {}, "outside": [3]}', "outside", "lime"),
        ('{"findings": {},}', "body", "line 1 column 16"),
        ("", "body", "not valid JSON"),
        ("[]", "body", "dictionary"),
        ("{}", "findings", "missing"),
        pytest.param('{"findings": {"sweating": ' + "[" * 70 + "]" * 70 + "}}", "body", "limit of 64", id="nested"),
        pytest.param("[" * 100_000, "body", "not valid JSON", id="exceeds parser depth"),
    ],
)
def test_invalid_body_returns_field_and_hint(client, body, field, expected_text):
    document = assert_problem_response(
        client.post(f"{TLOC_PATH}/explain", content=body, headers=JSON_HEADERS), 422, field
    )
    assert expected_text in document["detail"]
    assert document["cure"]


def test_body_field_in_query_string_is_rejected(client):
    assert_problem_response(client.post(f"{TLOC_PATH}/explain?lang=de", json={"findings": {}}), 422, "lang")
    assert_problem_response(client.post(f"{TLOC_PATH}/batch?lang=de", json={"cases": []}), 422, "lang")


def test_pack_id_is_never_resolved_as_path(client):
    assert "Did you mean 'tloc'?" in assert_problem_response(client.get("/v1/packs/tlock"), 404, "pack")["cure"]
    assert_problem_response(client.get("/v1/packs/knowledge%2Fpacks%2Ftloc"), 404)


def test_wrong_media_type_returns_expected_one(client):
    audio_files = build_file_parts(EXAMPLES / "murmur" / "simulated_N.wav")
    assert (
        "JSON" in assert_problem_response(client.post(f"{TLOC_PATH}/explain", files=audio_files), 415, "file")["cure"]
    )
    assert (
        "application/json"
        in assert_problem_response(client.post(f"{TLOC_PATH}/explain", data={"a": 1}), 415, "Content-Type")["cure"]
    )
    assert (
        "multipart"
        in assert_problem_response(client.post("/v1/packs/murmur/explain", json={"findings": {}}), 415, "file")["cure"]
    )
    assert assert_problem_response(client.get(f"{TLOC_PATH}/explain"), 405)["cure"]


@pytest.mark.parametrize(
    ("name", "fields", "field"),
    [
        ("audio", {}, "audio"),
        ("file", {"agee": "6"}, "agee"),
        ("file", {"age": ["6", "60"]}, "age"),
        ("file", {"age": "6", "findings": '{"age": 60}'}, "age"),
        ("file", {"rate": "fast"}, "rate"),
        ("file", {"challenges": "[{"}, "challenges"),
        ("file", {}, "file"),
    ],
)
def test_invalid_form_returns_field(client, name, fields, field):
    assert_problem_response(
        client.post("/v1/packs/murmur/explain", files={name: ("a.wav", b"RIFF")}, data=fields), 422, field
    )


def test_every_listed_example_can_be_fetched(client, tloc):
    for example in client.get(TLOC_PATH).json()["examples"]:
        assert client.get(f"{TLOC_PATH}/examples/{example['id']}").json()["findings"] == example["findings"]
    assert client.get("/v1/packs/murmur/examples/simulated_AS").content.startswith(b"RIFF")
    assert (
        "simulated.hea" in assert_problem_response(client.get("/v1/packs/ecg/examples/simulated"), 404, "name")["cure"]
    )
    assert "'seizure'" in assert_problem_response(client.get(f"{TLOC_PATH}/examples/seizur"), 404, "name")["cure"]


@pytest.mark.parametrize("tag", ["de-DE", "de_AT", "DE"])
def test_regional_language_tag_is_resolved(client, tloc, tag):
    response = client.post(f"{TLOC_PATH}/explain", json={"findings": CASE, "lang": tag})
    assert response.text == tloc.explain(CASE, lang="de").model_dump_json()
    for route in (TLOC_PATH, f"{TLOC_PATH}/fhir/questionnaire"):
        assert client.get(route, params={"lang": tag}).text == client.get(route, params={"lang": "de"}).text
    assert_problem_response(client.post(f"{TLOC_PATH}/explain", json={"findings": CASE, "lang": "den"}), 422, "lang")


def test_null_field_equals_omitted_field(client, tloc):
    body = {"findings": CASE, **dict.fromkeys(("challenges", "outside", "include", "lang"))}
    assert client.post(f"{TLOC_PATH}/explain", json=body).text == tloc.explain(CASE).model_dump_json()
    assert_problem_response(client.post(f"{TLOC_PATH}/explain", json=body | {"langg": None}), 422, "langg")
