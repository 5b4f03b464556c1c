"""Commands and flags follow from the registry, `ExplainOptions` and the modalities' metadata."""

import json
import os
import subprocess
import sys
from typing import Literal

import pytest
from pydantic import Field

from argxai import registry
from argxai.dialogue.why import WhyParameters, build_why_response
from argxai.protocols import DialogueMove
from argxai.schema.base import Schema
from argxai.schema.dialogue import DialogueResponse
from argxai.schema.errors import ArgxaiError
from support.cli import invoke_command, run_cli


class EchoParameters(Schema):
    values: dict[str, str] = Field(description="The findings to repeat.")
    repeat_count: int = Field(default=1, ge=1)
    tone: Literal["plain", "formal"] = "plain"
    tags: list[str] = []
    verbose: bool = False


def build_echo_response(components, case, options, request):
    explanation = build_why_response(components, case, options, WhyParameters()).explanation
    text = json.dumps({**request.model_dump(), "lang": options.lang})
    return DialogueResponse(text=text, sentences=[], explanation=explanation)


@pytest.fixture
def echo_move(monkeypatch):
    move = DialogueMove(
        name="echo",
        summary="Repeat the parameters.",
        request_type=EchoParameters,
        response_type=DialogueResponse,
        respond=build_echo_response,
        positional_field="values",
    )
    monkeypatch.setitem(registry.MOVES._builtins, "echo", move)
    monkeypatch.setattr(registry.MOVES, "_extensions", {})


def test_registered_move_becomes_a_command(echo_move):
    flags = ["--repeat-count", 2, "--tags", "x", "--tags", "y", "--verbose", "--lang", "de"]
    assert json.loads(invoke_command("echo", "tloc", "seizure", "a=1", "b=x=y", *flags).stdout) == {
        "values": {"a": "1", "b": "x=y"},
        "repeat_count": 2,
        "tone": "plain",
        "tags": ["x", "y"],
        "verbose": True,
        "lang": "de",
    }
    assert "Repeat the parameters." in invoke_command("--help").stdout


@pytest.mark.parametrize("arguments", [[], ["a=1", "--repeat-count", 0], ["a=1", "--tone", "loud"]])
def test_move_parameter_violation_is_a_usage_error(echo_move, arguments):
    assert invoke_command("echo", "tloc", "seizure", *arguments).exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["what-if", "tloc", "seizure", "pallor"], "must have the format FINDING=VALUE"),
        (["what-if", "tloc", "seizure", "pallor=yes", "pallor=no"], "different values to the same finding"),
        (["why", "tloc", "seizure", "--audience", "patent"], "Did you mean 'patient'"),
        (["predict", "tloc", "seizure", "--site", "aortic"], "--site applies only to recordings"),
        (["predict", "tloc", "seizure", "--age", 0], "--age applies only to recordings"),
        (["predict", "murmur", "simulated_AS", "--rate", 0], "rate"),
    ],
)
def test_invalid_value_raises_an_argxai_error(arguments, message):
    with pytest.raises(ArgxaiError, match=message):
        invoke_command(*arguments)


def test_why_accepts_the_hypothesis_as_target(tloc):
    assert (
        invoke_command("why", "tloc", "seizure", "--target", "pnes").stdout.strip() == tloc.why("seizure", "pnes").text
    )


def test_option_flag_extends_the_explainer_options_of_a_request_file(tloc):
    request = {"findings": {"sweating": "yes", "pallor": "yes"}, "options": {"exclusion": {"limit": 1}}}
    flags = ["--option", "attribution.method=woe", "--format", "json"]
    options = {**request["options"], "attribution": {"method": "woe"}}
    output = invoke_command("explain", "tloc", "-", *flags, stdin=json.dumps(request)).stdout
    assert output.strip() == tloc.explain(request["findings"], options=options).model_dump_json()


def test_help_imports_neither_numpy_nor_pydantic():
    command = [sys.executable, "-X", "importtime", "-m", "argxai", "--help"]
    import_log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in import_log.splitlines()}
    assert "argxai.registry" in modules
    assert modules.isdisjoint({"numpy", "pydantic", "argxai.protocols"})


PLUGIN_SOURCE = '''
from dataclasses import dataclass

import numpy as np

from argxai.protocols import Modality, ModelFamily
from argxai.schema.case import Recording, SignalHints


@dataclass(frozen=True)
class GainHints(SignalHints):
    gain: float = 1.0
    format: str = "fraction"


def read_recordings(uploads, hints, spec):
    scale = hints.gain / (100 if hints.format == "percent" else 1)
    return [Recording(upload.name, np.float32([[float(upload.stream.read()) * scale]]), None) for upload in uploads]


class MeanModel:
    explainers = ()

    def predict(self, cases):
        return np.array([[1 - (mean := case.recordings[0].samples.mean()), mean] for case in cases], dtype=float)


def train_mean(name: str):
    """Train the mean model."""
    print("trained", name)


MODALITY = Modality(read_recordings=read_recordings, metadata_type=GainHints)
FAMILY = ModelFamily(
    load_model=lambda directory, spec: MeanModel(),
    train_commands={"mean": train_mean, "missing": "missing_module:train", "mlp": train_mean},
)
'''
PLUGIN_ENTRY_POINTS = """
[argxai.inputs]
broken = broken_plugin:MODALITY
number = gain_plugin:MODALITY
[argxai.models]
broken = broken_plugin:FAMILY
mean = gain_plugin:FAMILY
"""
PLUGIN_PACK = "{id: mean, input: number, model: {kind: mean}, hypotheses: [{id: well}, {id: ill}]}"


@pytest.fixture
def run_with_plugins(tmp_path, monkeypatch):
    files = {
        "gain_plugin.py": PLUGIN_SOURCE,
        "broken_plugin.py": "raise RuntimeError('no driver')",
        "plugins-1.dist-info/METADATA": "Name: plugins\nVersion: 1\n",
        "plugins-1.dist-info/entry_points.txt": PLUGIN_ENTRY_POINTS,
        "pack/pack.yaml": PLUGIN_PACK,
        "case.txt": "0.25",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: run_cli(*arguments, env={**os.environ, "PYTHONPATH": str(tmp_path)})


@pytest.mark.parametrize(
    ("command", "flags"),
    [("predict", ["--gain=3"]), ("explain", ["--gain", 3]), ("why", ["--gain", 300, "--recording-format", "percent"])],
)
def test_plugin_metadata_field_becomes_a_flag(run_with_plugins, command, flags):
    result = run_with_plugins(command, "pack", "case.txt", *flags, "--format", "json")
    assert result.returncode == 0, result.stderr
    response = json.loads(result.stdout)
    explanation = response.get("explanation", response)
    top_estimate = explanation.get("prediction", explanation)["hypotheses"][0]
    assert (top_estimate["id"], top_estimate["probability"]) == ("ill", pytest.approx(0.75))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pack", "case.txt", "--gain", "high"], "gain"),
        (["murmur", "simulated_AS", "--gain", 3], "--gain does not apply to the recordings of pack 'murmur'"),
    ],
)
def test_invalid_plugin_flag_is_rejected(run_with_plugins, arguments, message):
    result = run_with_plugins("predict", *arguments)
    assert result.returncode == 1
    assert message in result.stderr.splitlines()[-1]


def test_broken_plugin_does_not_affect_other_packs(run_with_plugins, tloc):
    result = run_with_plugins("explain", "tloc", "seizure", "--lang", "de")
    assert (result.stdout.strip(), result.stderr) == (tloc.explain("seizure", lang="de").text, "")
    result = run_with_plugins("explain", "--help")
    assert (result.returncode, "--gain" in result.stdout, "no driver" in result.stderr) == (0, True, True)


def test_train_lists_and_runs_plugin_commands(run_with_plugins):
    result = run_with_plugins("train", "--help")
    assert result.returncode == 0
    assert (result.stdout.count("Train the mean model."), "perceptron" in result.stdout) == (1, True)
    assert all(text in result.stderr for text in ("no driver", "missing_module", "'mlp' is defined twice"))
    assert run_with_plugins("train", "mean", "x").stdout == "trained x\n"
    assert run_with_plugins("train", "mlp", "--help").stderr == ""
