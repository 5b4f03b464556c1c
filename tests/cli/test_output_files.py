"""A command whose write fails leaves the older output complete, and names the path that the user gave."""

import resource
import signal
import subprocess
import sys
import time

import pytest

from argxai.io.resources import get_resource_directory
from support.filesystem import read_tree, write_tree
from support.tables import simulate_case_rows, write_csv

COMMAND = [sys.executable, "-B", "-m", "argxai"]
ECG_PATH = get_resource_directory("knowledge") / "packs/ecg/examples/simulated.hea"


@pytest.mark.parametrize(
    ("arguments", "output_name"),
    [
        (["export", "tloc", "--overwrite", "--out"], "old.bif"),
        (["explain", "ecg", ECG_PATH, "--figure"], "old.svg"),
        (["batch", "tloc", "cases.csv", "--out"], "old.jsonl"),
        (["templates", "new"], "templates"),
    ],
)
def test_a_failed_write_keeps_the_older_output(tmp_path, arguments, output_name):
    rows = b"sweating,age\n" + b"present,40\n" * 20
    old_files = {"old.bif": b"old", "old.svg": b"old", "old.jsonl": b"old", "cases.csv": rows}
    max_bytes = 125_000 if "explain" in arguments else 300  # the ECG reader needs a temporary copy of the signal
    process = subprocess.run(
        [*COMMAND, *arguments, output_name],
        cwd=write_tree(tmp_path, old_files),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, max_bytes)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 1
    assert f"Cannot write {output_name}: File too large." in process.stderr
    assert read_tree(tmp_path) == old_files


def test_sighup_in_batch_leaves_no_staged_file(tloc, tmp_path):
    table = write_csv(tmp_path / "cases.csv", simulate_case_rows(tloc, 50) * 400)
    directory = write_tree(tmp_path / "output", {"out.jsonl": b"old"})
    command = [*COMMAND, "batch", "tloc", table, "--workers", "1", "--out", directory / "out.jsonl"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
        while process.poll() is None and not any(path.stat().st_size for path in directory.glob(".*.part")):
            time.sleep(0.02)
        process.send_signal(signal.SIGHUP)
    assert process.returncode in (128 + signal.SIGHUP, -signal.SIGHUP)
    assert read_tree(directory) == {"out.jsonl": b"old"}
