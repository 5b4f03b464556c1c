import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import argxai

ROOT = Path(__file__).parents[1]
WHEEL_PATHS_BY_SOURCE = {
    "argxai": "argxai",
    "api": "argxai/api",
    "knowledge": "argxai/knowledge",
    "templates": "argxai/templates",
}

SMOKE_TEST_SCRIPT = """
import sys
import argxai, argxai.api.app
assert argxai.__file__.startswith(sys.argv[1]) and argxai.api.app.__file__.startswith(sys.argv[1])
for name in argxai.shipped_packs():
    pack = argxai.load_pack(name)
    assert str(pack.directory).startswith(sys.argv[1])
    example = pack.describe().examples[0]
    case = pack.directory / "examples" / max(example.files) if example.files else example.findings
    print(name, pack.version, len(pack.explain(case).sentences) > 1)
from argxai.extras import EXTRA_MODULES
# PyJWT, pandas and wfdb import cryptography and pyarrow if they are installed.
assert sys.modules.keys() & sum(EXTRA_MODULES.values(), ()) <= {"cryptography", "pyarrow"}
"""


def test_wheel_contains_all_files_and_runs_packs_without_torch(tmp_path):
    source_directory, install_directory = tmp_path / "source", tmp_path / "site"
    for package_directory in WHEEL_PATHS_BY_SOURCE:
        shutil.copytree(
            ROOT / package_directory, source_directory / package_directory, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source_directory)
    expected = {
        f"{wheel_path}/{path.relative_to(source_directory / package_directory).as_posix()}"
        for package_directory, wheel_path in WHEEL_PATHS_BY_SOURCE.items()
        for path in (source_directory / package_directory).rglob("*")
        if path.is_file()
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source_directory], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source_directory.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(install_directory)
    lines = subprocess.check_output(
        [sys.executable, "-c", SMOKE_TEST_SCRIPT, install_directory], cwd=install_directory, text=True
    ).splitlines()
    assert lines == [f"{name} {argxai.load_pack(name).version} True" for name in argxai.shipped_packs()]
