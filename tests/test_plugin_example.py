"""The example plug-ins, installed with pip and used from Python, the command line and a real server."""

import json
import math
import shutil
import subprocess
import sys

import pytest

import argxai
from argxai.schema.errors import PackError
from support.manual import ROOT
from support.server import ARGXAI_EXECUTABLE, build_environment, run_server

PLUGIN_DIRECTORY = ROOT / "examples" / "plugin"
POINTS_PACK, DIARY_PACK = PLUGIN_DIRECTORY / "pack", PLUGIN_DIRECTORY / "peak_flow_pack"
DIARY = "day,morning,evening\n" + "".join(f"{day},360,440\n" for day in range(1, 8))


def compute_expected_probability(personal_best):
    """Return the probability of `uncontrolled` for `DIARY`, which has a variability of 20% and a mean of 400 L/min."""
    return 1 / (1 + math.exp(-(4.4 + 0.25 * 20 - 0.08 * 100 * 400 / personal_best)))


def get_uncontrolled_probability(explanation):
    return argxai.Explanation.model_validate(explanation).prediction.probability("uncontrolled")


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("plugin")
    source_directory = shutil.copytree(PLUGIN_DIRECTORY, directory / "source")
    flags = ["--no-index", "--no-build-isolation", "--no-deps", "--no-compile", "--quiet"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *flags, "--target", directory / "site", source_directory], check=True
    )
    return directory / "site"


@pytest.fixture
def run_command(site_directory):
    environment = build_environment(PYTHONPATH=str(site_directory))
    return lambda *command: subprocess.check_output(command, env=environment, text=True, cwd=ROOT)


@pytest.fixture(scope="module")
def client(site_directory):
    with run_server("--only", DIARY_PACK, PYTHONPATH=str(site_directory)) as server:
        yield server.client


def post_diary(client, route, diary=DIARY, **fields):
    return client.post(f"/v1/packs/peak_flow/{route}", files={"file": ("diary.csv", diary)}, data=fields)


@pytest.mark.parametrize("pack_directory", [POINTS_PACK, DIARY_PACK])
def test_pack_is_rejected_without_plugin(pack_directory):
    with pytest.raises(PackError, match="entry point"):
        argxai.load_pack(pack_directory)


def test_function_plugins_supply_model_and_explainer(run_command):
    output = run_command(ARGXAI_EXECUTABLE, "explain", POINTS_PACK, PLUGIN_DIRECTORY / "case.json", "--format", "json")
    explanation = argxai.Explanation.model_validate_json(output)
    assert explanation.verdict.hypothesis == "streptococcal_infection"
    assert explanation.prediction.hypotheses[0].probability == pytest.approx(0.832, abs=1e-3)
    assert {item.finding: item.weight for item in explanation.evidence}["tonsillar_exudate"] == 0.7
    assert "tonsillar exudate" in explanation.text


@pytest.mark.parametrize(
    ("pack_directory", "check_name"), [(POINTS_PACK, "check_finding_weights"), (DIARY_PACK, "check_region_weights")]
)
def test_plugin_pack_keeps_every_promise(run_command, pack_directory, check_name):
    script = (
        "import sys, argxai, argxai.testing\n"
        "print(argxai.testing.check_pack(argxai.load_pack(sys.argv[1])).results[sys.argv[2]].status)"
    )
    assert run_command(sys.executable, "-c", script, pack_directory, check_name) == "passed\n"


def test_metadata_field_is_a_python_argument(run_command):
    output = run_command(sys.executable, PLUGIN_DIRECTORY / "explain_diary.py")
    assert "Day 5 (morning 62, evening 84 percent of the personal best) favours uncontrolled asthma." in output


def test_metadata_field_is_a_command_line_flag(run_command, tmp_path):
    (tmp_path / "diary.csv").write_text(DIARY)
    command = [ARGXAI_EXECUTABLE, "explain", DIARY_PACK, tmp_path / "diary.csv", "--format", "json"]
    explanation = json.loads(run_command(*command, "--personal-best", "600"))
    assert get_uncontrolled_probability(explanation) == pytest.approx(compute_expected_probability(600))


@pytest.mark.parametrize(("fields", "personal_best"), [({}, 440), ({"personal_best": "600"}, 600)])
def test_metadata_field_is_a_form_field(client, fields, personal_best):
    response = post_diary(client, "explain", **fields)
    assert response.status_code == 200, response.text
    assert get_uncontrolled_probability(response.json()) == pytest.approx(compute_expected_probability(personal_best))
    assert "percent of the personal best) favours uncontrolled asthma" in response.json()["text"]


def test_invalid_metadata_and_reading_are_rejected(client):
    response = post_diary(client, "explain", personal_best="5")
    assert (response.status_code, response.json()["field"]) == (422, "personal_best")
    response = post_diary(client, "explain", DIARY.replace("3,360", "3,low"))
    assert response.status_code == 422
    assert "In line 4, 'morning'" in response.text


def test_short_diary_is_undecided(client):
    explanation = post_diary(client, "explain", "morning,evening\n300,450\n").json()
    assert explanation["verdict"]["status"] == "undecided"
    assert "too short" in explanation["text"]


def test_figure_and_report_use_the_packs_messages(client):
    figure = post_diary(client, "figure", personal_best="600", lang="de")
    assert figure.headers["content-type"].startswith("image/svg+xml"), figure.text
    assert "Prozent des Bestwerts" in figure.text
    report = post_diary(client, "explain", personal_best="600", format="html")
    assert report.headers["content-type"].startswith("text/html"), report.text
    assert "Day 1 (morning 60, evening 73 percent of the personal best)" in report.text
