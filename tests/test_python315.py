"""The plain install on Python 3.15, which has no onnxruntime, made by pip outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import server
from support.manual import ROOT

UV = ROOT / ".venv-uv" / "bin" / "uv"


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    """Install argxai with pip, which unlike uv enforces upper bounds on Python, and return the command's path."""
    directory = tmp_path_factory.mktemp("python315")
    source, environment = directory / "source", directory / "venv"
    for name in ("argxai", "api", "knowledge", "templates"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run([UV, "venv", "--quiet", "--seed", "--python", "3.15", environment], cwd=directory, check=True)
    constraints = ROOT / "requirements" / "main.txt"
    install_command = [environment / "bin" / "pip", "install", "--quiet", "--no-compile", "-c", constraints, source]
    subprocess.run(install_command, check=True)
    yield environment / "bin" / "argxai"
    shutil.rmtree(directory)


def run_command(executable, *arguments):
    return subprocess.run([executable, *arguments], cwd=executable.parent, capture_output=True, text=True, timeout=120)


def test_tloc_explanation_equals_the_one_on_python_314(executable):
    result = run_command(executable, "explain", "tloc", "seizure")
    assert result.returncode == 0, result.stderr
    assert result.stdout == run_command(Path(sys.executable).with_name("argxai"), "explain", "tloc", "seizure").stdout


@pytest.mark.parametrize("pack_name", ["auscultation", "ecg", "murmur"])
def test_signal_pack_is_refused_with_one_message(executable, pack_name):
    case_file = min((ROOT / "knowledge" / "packs" / pack_name / "examples").glob("*.*"))
    result = run_command(executable, "explain", pack_name, case_file)
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert "onnxruntime, which has no build for Python 3.15" in message
    assert "Use Python 3.14" in message


def test_lime_gives_install_command(executable):
    result = run_command(executable, "explain", "tloc", "seizure", "--method", "lime")
    assert result.returncode == 1
    assert result.stderr.strip().endswith('pip install ".[lime]"')


def test_serve_starts_without_signal_packs(executable, monkeypatch):
    monkeypatch.setattr(server, "ARGXAI_EXECUTABLE", executable)
    with server.run_server() as running:
        assert {pack["id"] for pack in running.client.get("/v1/packs").json()} == {"dermatology", "tloc"}
        assert running.client.post("/v1/packs/tloc/explain", json={"findings": {"sweating": "present"}}).is_success
        for pack_name in ("auscultation", "ecg", "murmur"):
            assert f"The pack '{pack_name}' is not served." in running.log
