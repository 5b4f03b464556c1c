import gzip
import json
import subprocess
import sys

from support.fhir import PATIENT, build_condition, build_pressure, build_record

BUNDLE = build_record(PATIENT, build_pressure(125), build_condition("84114007", id="hf"))


def run_command(*arguments, content=b""):
    command = [sys.executable, "-m", "argxai", *map(str, arguments)]
    return subprocess.run(command, input=content, capture_output=True, check=False)


def test_compressed_bundle_on_standard_input_is_combined_with_an_account(tloc, tmp_path):
    account_path, request_path = tmp_path / "episode.yaml", tmp_path / "request.json"
    account_path.write_text("sweating: yes\nheart_failure: no\n")
    flags = ["--findings", account_path, "--as-of", "2026-03-05", "--format", "json"]
    result = run_command("explain", "tloc", "-", *flags, content=gzip.compress(json.dumps(BUNDLE).encode()))
    document = {"bundle": BUNDLE, "findings": {"sweating": "yes", "heart_failure": "no"}, "as_of": "2026-03-05"}
    explanation = json.loads(result.stdout)
    assert explanation == json.loads(tloc.explain(document).model_dump_json())
    assert explanation["findings"].keys() == {"age", "female", "heart_disease", "sweating"}

    request_path.write_text(json.dumps(explanation["request"]))
    assert run_command("explain", "tloc", request_path, "--format", "json").stdout == result.stdout


def test_record_flag_without_a_bundle_is_refused():
    result = run_command("predict", "tloc", "red_flag", "--as-of", "2026-03-05")
    assert result.returncode != 0
    assert b"--as-of applies only" in result.stderr
