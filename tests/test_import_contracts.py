"""The import contracts between the library and the service detect a violation in a copy of the source."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SERVICE_IMPORT = "from argxai.api.settings import ServiceSettings"


@pytest.mark.parametrize(
    ("module_path", "statement", "broken_contract"),
    [
        ("argxai/cli/serve.py", SERVICE_IMPORT, None),
        ("argxai/cli/main.py", SERVICE_IMPORT, "Only cli.serve imports the service"),
        ("argxai/cli/main.py", "import api.settings", "The library does not import the service"),
        ("api/app.py", "import argxai.cli.main", "The service does not import the command line"),
    ],
)
def test_added_import_breaks_the_expected_contract(tmp_path, module_path, statement, broken_contract):
    for package_name in ("argxai", "api"):
        shutil.copytree(ROOT / package_name, tmp_path / package_name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / module_path).open("a", encoding="utf-8") as module_file:
        module_file.write(f"{statement}\n")

    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120)

    assert result.returncode == (1 if broken_contract else 0), result.stdout + result.stderr
    if broken_contract:
        assert broken_contract in result.stdout.partition("Broken contracts")[2]
