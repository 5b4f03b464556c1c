import io
import json
import zipfile

import pytest

from argxai.studies.folders import iter_study_files
from support.server import run_server
from support.surveys import build_study

STUDY_ENDPOINT = "/v1/packs/tloc/study"
DESIGN = {"cases": [{"sample": 2}, {"example": "appendix"}], "factors": {"style": ["adaptive", "exclusion"]}}


@pytest.fixture(scope="module")
def client():
    with run_server("--only", "tloc") as server:
        yield server.client


def test_study_endpoint_matches_local_build(client, tloc):
    files = dict(iter_study_files(build_study(tloc, **DESIGN)))
    assert client.post(STUDY_ENDPOINT, json=DESIGN).json() == json.loads(files["study.json"])
    with zipfile.ZipFile(
        io.BytesIO(client.post(STUDY_ENDPOINT, json=DESIGN, params={"format": "zip"}).content)
    ) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files


def test_study_endpoint_rejects_file_paths(client, tloc, tmp_path):
    (tmp_path / "case.json").write_text('{"sweating": "present"}')
    for overrides in (
        {"cases": [{"file": str(tmp_path / "case.json")}]},
        {"cases": [{"example": str(tmp_path / "case")}]},
        {"templates": str(tmp_path)},
        {"pack": str(tloc.directory)},
        {"factors": {"lang": str(tmp_path)}},
        {"factors": {"style": str(tmp_path / "case")}},
        {"methods": {"own": {"attribution": {"samples": 100}}}},
    ):
        response = client.post(STUDY_ENDPOINT, json=DESIGN | overrides)
        assert (response.status_code, response.json()["field"].split(".")[0] in (*overrides, "lang", "style")) == (
            422,
            True,
        )


@pytest.mark.parametrize(
    ("overrides", "limit"),
    [
        ({"cases": [{"sample": 201}]}, "200"),
        ({"cases": [{"sample": 200}], "factors": {"reasons": [*range(1, 20)], "lang": ["en", "de"]}}, "5,000"),
        ({"cases": [{"sample": 51}], "replication": True, "factors": {}}, "50"),
    ],
)
def test_study_endpoint_rejects_design_over_limit(client, overrides, limit):
    response = client.post(STUDY_ENDPOINT, json=DESIGN | overrides)
    assert response.is_client_error
    assert f"the limit is {limit}." in response.json()["detail"]
