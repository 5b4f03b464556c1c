import json

from argxai.batch.job import open_batch
from support.problems import assert_problem_response

BATCH_PATH = "/v1/packs/tloc/batch"


def test_table_response_matches_the_batch_command(client, tloc, tmp_path):
    rows = [f"{number};{'maybe' if number == 51 else 'yes'};{number % 90},5;x" for number in range(1, 54)]
    table = tmp_path / "ward.csv"
    table.write_text("\r\n".join(["Ward 7", "", "Nr;Sweating;Age;Größe", *rows]), encoding="utf-8-sig")
    response = client.post(BATCH_PATH, files={"file": (table.name, table.read_bytes())}, data={"lang": "de"})
    with open_batch(tloc, table, lang="de") as job:
        assert response.content == b"".join(job)
    lines = [json.loads(line) for line in response.text.splitlines()]
    assert len(lines) == int(response.headers["argxai-rows"]) == 53
    assert (lines[50]["row"], lines[50]["field"]) == (51, "findings.sweating")
    assert lines[52]["findings"] == {"age": 53.5, "sweating": "present"}
    assert json.loads(response.headers["argxai-unmatched-columns"]) == ["Nr", "Größe"]


def test_invalid_case_does_not_fail_other_cases(client, tloc):
    cases = [{"findings": {"sweating": 1}}, {"findings": {"swetting": 1}}, "text", {"sweating": 0}]
    lines = client.post(BATCH_PATH, json={"cases": cases, "style": "attribution"}).text.splitlines()
    assert lines[0] == tloc.explain(cases[0], style="attribution").model_dump_json()
    assert [json.loads(line)["row"] for line in lines[1:3]] == [2, 3]
    assert lines[3] == tloc.explain(cases[3], style="attribution").model_dump_json()


def test_request_level_error_is_returned_before_any_line(client):
    assert_problem_response(client.post(BATCH_PATH, json={"cases": [{}], "lang": "fr"}), 422, "lang")
    assert_problem_response(client.post(BATCH_PATH, files={"file": ("a.csv", b"height,weight\n1,2\n")}), 422, "columns")
    assert_problem_response(
        client.post(BATCH_PATH, files={"file": ("a.csv", b"sweating\nyes\n")}, data={"encoding": "no"}), 422, "encoding"
    )
    assert_problem_response(client.post(BATCH_PATH, files={"file": ("a.xlsx", b"sweating")}), 422, "file")
    oversized_response = client.post(BATCH_PATH, files={"file": ("a.csv", b"sweating\n" + b"yes\n" * 10_001)})
    assert "10000 rows" in assert_problem_response(oversized_response, 422, "file")["detail"]
    assert_problem_response(client.post(BATCH_PATH, json={"cases": [{}] * 10_001}), 422, "cases")


def test_kept_values_are_copied_from_tables_and_cases(client):
    table = b"id,ward,sweating\n007,A,yes\n008,B,maybe\n"
    response = client.post(BATCH_PATH, files={"file": ("a.csv", table)}, data={"keep": ["id", "ward"]})
    expected = [{"id": "007", "ward": "A"}, {"id": "008", "ward": "B"}]
    assert [json.loads(line)["row_data"] for line in response.text.splitlines()] == expected
    cases = [expected[0] | {"sweating": "yes"}, expected[1] | {"findings": {"sweating": "maybe"}}]
    response = client.post(BATCH_PATH, json={"cases": cases, "keep": ["id", "ward"]})
    lines = [json.loads(line) for line in response.text.splitlines()]
    assert [(line["row_data"], "error" in line) for line in lines] == [(expected[0], False), (expected[1], True)]


def test_figure_of_findings_pack_is_a_plot_of_its_weights(client):
    response = client.post("/v1/packs/tloc/figure", json={"findings": {"sweating": "yes"}})
    assert "Weight of evidence for syncope" in response.text
