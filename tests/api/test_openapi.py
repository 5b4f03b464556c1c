"""The OpenAPI document, as other tools read it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from argxai.reports.formats import MEDIA_TYPES, render_report
from support.fhir import build_findings_response

NODE_MODULES = Path(__file__).parents[1] / "node_modules"


def run_command(*command, working_directory):
    result = subprocess.run(command, cwd=working_directory, capture_output=True, text=True, timeout=500)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def document(client):
    return client.get("/openapi.json").json()


def validate_response(document, path, response):
    operation = document["paths"][path][response.request.method.lower()]
    media_type = response.headers["content-type"].partition(";")[0]
    schema = operation["responses"][str(response.status_code)]["content"][media_type]["schema"]
    validator = jsonschema.Draft202012Validator(schema | {"components": document["components"]})
    if media_type == "application/x-ndjson":
        instances = [json.loads(line) for line in response.text.splitlines()]
    else:
        instances = [response.json() if media_type.endswith("json") else response.text]
    assert instances
    for instance in instances:
        validator.validate(instance)
    assert not validator.is_valid(0)


def test_every_response_declares_a_schema(document):
    media_objects = [
        media_object
        for operations in document["paths"].values()
        for operation in operations.values()
        for declared_response in operation["responses"].values()
        for media_object in declared_response["content"].values()
    ]
    assert media_objects and all(media_object.get("schema") for media_object in media_objects)


FINDINGS = {"sweating": "present", "during_exertion": "present", "age": 24}
SUBJECT = {"reference": "Patient/7", "identifier": {"system": "urn:ward", "value": "7"}}
FHIR_RESPONSE = build_findings_response(FINDINGS, id="r1", authored="2024", subject=SUBJECT, encounter={"display": "A"})


@pytest.mark.parametrize(
    ("pack_id", "route", "body", "expected_status"),
    [
        ("tloc", "fhir/questionnaire", None, 200),
        ("dermatology", "fhir/questionnaire", None, 200),
        ("tloc", "fhir/risk-assessment", FHIR_RESPONSE, 200),
        ("tloc", "fhir/risk-assessment", {"resourceType": "QuestionnaireResponse", "status": "stopped"}, 200),
        ("tloc", "batch", {"cases": [FINDINGS, {"unknown_finding": 1}]}, 200),
        ("tloc", "explain", {}, 422),
        *(("tloc", "report", {"findings": FINDINGS, "format": name}, 200) for name in MEDIA_TYPES),
    ],
)
def test_response_matches_its_schema(client, document, pack_id, route, body, expected_status):
    response = client.request("GET" if body is None else "POST", f"/v1/packs/{pack_id}/{route}", json=body)
    assert response.status_code == expected_status
    validate_response(document, f"/v1/packs/{{pack}}/{route}", response)


def test_every_example_succeeds_and_matches_its_response_schema(client, document):
    examples = [
        (path, media_type, example["value"])
        for path, operations in document["paths"].items()
        for media_type, content in operations.get("post", {}).get("requestBody", {}).get("content", {}).items()
        for example in content.get("examples", {}).values()
    ]
    assert len(examples) > 12
    for path, media_type, body in examples:
        response = client.post(path.format(pack="tloc"), content=json.dumps(body), headers={"content-type": media_type})
        assert response.is_success, (path, response.text)
        validate_response(document, path, response)


def test_docs_page_loads_no_external_resource(client):
    page = client.get("/docs").text
    sources = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(sources) == 3 and "//" not in page
    assert all(client.get(source).is_success for source in sources)


def test_schemathesis_finds_no_failure_or_undocumented_response(server, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.pack" = "tloc"\n')
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", f"{checks},response_headers_conformance", "--phases", "examples,fuzzing", "--seed", "1"]
    options += ["--max-examples", "5", "--suppress-health-check", "all", "--generation-database", "none"]
    run_command(
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/openapi.json",
        *options,
        working_directory=tmp_path,
    )


def test_generated_typescript_client_compiles_and_runs(server, tloc, tmp_path):
    if not NODE_MODULES.is_dir():
        pytest.fail("Install Node.js, and run: npm install --prefix tests --no-package-lock")
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "openapi.json").write_text(server.client.get("/openapi.json").text)
    shutil.copy(Path(__file__).with_name("client.ts"), tmp_path)
    run_command(
        NODE_MODULES / ".bin/openapi-typescript", "openapi.json", "--output", "schema.ts", working_directory=tmp_path
    )
    options = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"]
    run_command(NODE_MODULES / ".bin/tsc", *options, "client.ts", working_directory=tmp_path)
    output = json.loads(run_command("node", "client.js", server.url, working_directory=tmp_path))

    pallor = [{"source": "witness", "value": "yes"}]
    explanation = tloc.explain({"sweating": "present", "upright_only": True, "age": 24, "pallor": pallor})
    assert (output["hypothesis"], output["text"]) == ("syncope", explanation.text)
    assert output["weights"] == [item.weight for item in explanation.evidence if item.kind == "attribution"]
    assert "<svg" in output["map"]
    assert (output["withdrawn"], output["field"]) == (["sweating"], "audience")
    assert output["markdown"] == render_report(explanation, "markdown", tloc)
    assert "sweating" in output["linkIds"]
    assert output["probability"] == tloc.predict({"sweating": True}).hypotheses[0].probability
    assert output["outcomes"] == [explanation.verdict.status, 2]

    dialogue = output["dialogue"]
    bundle = {"resourceType": "Bundle", "type": "collection", "timestamp": "2026-01-01T10:00:00Z", "entry": []}
    assert dialogue.pop("why") == tloc.why(tloc.read(bundle, explanation.request.findings), "epilepsy").text
    assert "argxai-emergency" in dialogue.pop("fragment").partition("</style>")[2]
    assert "syncope" in dialogue.pop("setAside")
    assert dialogue == {
        "status": "undecided",
        "authors": ["Dr A", "Dr B"],
        "diagnosis": "epilepsy",
        "version": explanation.software.version,
        "resourceCount": 0,
        "linkedTexts": [],
        "subtypes": [subtype.id for subtype in explanation.prediction.hypotheses[0].subtypes],
        "subtype": explanation.verdict.subtype,
        "isEmergency": True,
        "conflict": [409, "pack_version"],
    }
