import json
import subprocess
import sys
from pathlib import Path

import pytest

import argxai
from support.cli import run_cli

EXAMPLES = Path(__file__).parents[2] / "examples" / "tloc"
CASE = EXAMPLES / "appendix.json"


def test_public_api_exports_resolve():
    assert all(getattr(argxai, name) for name in argxai.__all__)
    assert {"load_pack", "Pack", "Explanation", "wrap", "ArgxaiError"} <= set(argxai.__all__)


def test_explain_command_matches_python_api(tloc):
    result = run_cli(
        "explain", "tloc", CASE, "--format", "json", "--lang", "de", "--style", "exclusion", "--target", "PNES"
    )
    assert result.stdout.strip() == tloc.explain(CASE, lang="de", style="exclusion", target="pnes").model_dump_json()


def test_explain_command_reads_request_from_stdin(tloc):
    request = {"findings": {"sweating": "yes"}, "lang": "de", "style": "attribution"}
    expected = tloc.explain(request["findings"], lang="de", style="exclusion").text
    assert run_cli("explain", "tloc", "-", "--style", "exclusion", stdin=json.dumps(request)).stdout.strip() == expected


def test_predict_command_preserves_input_order():
    lines = run_cli("predict", "tloc", EXAMPLES / "seizure.json", CASE, "--format", "json").stdout.splitlines()
    assert [json.loads(line)["top"] for line in lines] == ["epilepsy", "syncope"]


def test_dialogue_commands_match_python_api(tloc):
    challenge_flags = ["--doubt", "upright_only", "--question", "a:model=quality", "--counter", "pnes=No = no."]
    expected = [
        {"finding": "upright_only"},
        {"argument": "a:model", "question": "quality"},
        {"hypothesis": "pnes", "text": "No = no."},
    ]
    assert run_cli("challenge", "tloc", CASE, *challenge_flags).stdout.strip() == tloc.challenge(CASE, expected).text
    assert run_cli("why", "tloc", CASE, "epilepsy").stdout.strip() == tloc.why(CASE, "epilepsy").text
    assert run_cli("what-if", "tloc", CASE, "pallor=no").stdout.strip() == tloc.what_if(CASE, {"pallor": 0}).text
    assert run_cli("next", "tloc", CASE, "--format", "json").stdout.strip() == tloc.next(CASE).model_dump_json()
    assert run_cli("sufficient", "tloc", CASE).stdout.strip() == tloc.sufficient(CASE).text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tlco", CASE], "Did you mean 'tloc'?"),
        (["tloc", "missing.json"], "Cannot read missing.json"),
        (["tloc", "seizur"], "Did you mean 'seizure'?"),
        (["tloc", CASE, "--style", "adaptve"], "Did you mean 'adaptive'?"),
        (["tloc", CASE, "--lang", "fr"], "no language 'fr'"),
        (["tloc", CASE, "--format", "pdf"], "no format 'pdf'"),
    ],
)
def test_invalid_argument_prints_single_error_line(arguments, message):
    result = run_cli("explain", *arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_help_lists_every_command():
    result = run_cli("--help")
    assert result.returncode == 0
    assert all(name in result.stdout for name in ("explain", "serve", "train", "solve"))


def test_explain_tloc_skips_slow_imports():
    slow_modules = {"pgmpy", "torch", "scipy", "pandas", "sklearn", "networkx", "matplotlib", "onnxruntime"}
    script = (
        "import sys, argxai; argxai.load_pack('tloc').explain({'pallor': 1}); "
        f"print({slow_modules} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("pack", "name", "path"),
    [
        ("tloc", "seizure", "seizure.json"),
        ("murmur", "simulated_AS", "simulated_AS.wav"),
        ("ecg", "simulated", "simulated.hea"),
        ("auscultation", "simulated", ""),
    ],
)
def test_case_argument_accepts_example_name(pack, name, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output_by_name, output_by_path = run_cli(
        "predict", pack, name, argxai.load_pack(pack).directory / "examples" / path
    ).stdout.splitlines()
    assert output_by_name == output_by_path
    assert f"\n  {name}: " in run_cli("packs", pack).stdout.partition("\nExamples")[2]


def test_case_file_takes_precedence_over_example(tloc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seizure").write_bytes(CASE.read_bytes())
    assert json.loads(run_cli("predict", "tloc", "seizure").stdout)["top"] == "syncope"
    assert tloc.predict(tloc.read_example("seizure")).top == "epilepsy"
