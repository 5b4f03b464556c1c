"""A signal ends a command without a traceback and without temporary files."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import combinations

import psutil
import pytest

from support.cli import CLI_COMMAND

TIMEOUT_SECONDS = 120
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def wait_until(predicate, process):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def start_command(*arguments, ignored_signals=()):
    """Start a command in its own process group, as a shell does."""

    def set_dispositions():
        for signal_number in SIGNALS:
            signal.signal(signal_number, signal.SIG_IGN if signal_number in ignored_signals else signal.SIG_DFL)

    command = [*CLI_COMMAND, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, process_group=0, preexec_fn=set_dispositions) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def stop_command(process, signal_number):
    """Return the exit status as a shell reports it, and standard error."""
    os.killpg(process.pid, signal_number)
    _, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode, stderr


def build_pigeonhole_framework(hole_count):
    """Return an apx framework without a stable extension, which takes a SAT solver exponential time to refute."""
    pigeons, holes = range(hole_count + 1), range(hole_count)
    attacks = [(f"p{pigeon}", f"p{pigeon}") for pigeon in pigeons]
    attacks += [(f"p{pigeon}h{hole}", f"p{pigeon}") for pigeon in pigeons for hole in holes]
    for hole in holes:
        for first_argument, second_argument in combinations((f"p{pigeon}h{hole}" for pigeon in pigeons), 2):
            attacks += [(first_argument, second_argument), (second_argument, first_argument)]
    arguments = dict.fromkeys(attacker for attacker, _ in attacks)
    return "".join(f"arg({name}).\n" for name in arguments) + "".join(f"att({a},{b}).\n" for a, b in attacks)


@pytest.mark.parametrize("signal_number", SIGNALS)
def test_signal_stops_the_sat_solver_quietly(signal_number, tmp_path):
    (tmp_path / "hard.apx").write_text(build_pigeonhole_framework(16))
    with start_command("solve", tmp_path / "hard.apx", "--task", "EE-ST") as process:
        monitor = psutil.Process(process.pid)
        wait_until(lambda: any("pysolvers" in mapping.path for mapping in monitor.memory_maps()), process)
        start_seconds = monitor.cpu_times().user
        wait_until(lambda: monitor.cpu_times().user > start_seconds + 0.5, process)
        assert stop_command(process, signal_number) == (128 + signal_number, "")


@contextmanager
def start_batch(directory, worker_count, ignored_signals=()):
    (directory / "cases.csv").write_text("sweating,pallor\n" + "yes,no\nno,yes\n" * 100_000)
    (directory / "out.jsonl").write_text("previous")
    arguments = ["batch", "tloc", directory / "cases.csv", "--out", directory / "out.jsonl", "--workers", worker_count]
    with start_command(*arguments, ignored_signals=ignored_signals) as process:
        wait_until(lambda: any(path.stat().st_size for path in directory.glob(".*")), process)
        yield process


@pytest.mark.parametrize("worker_count", [1, 2])
@pytest.mark.parametrize("signal_number", SIGNALS)
def test_signal_removes_the_temporary_file_of_batch(signal_number, worker_count, tmp_path):
    with start_batch(tmp_path, worker_count) as process:
        assert stop_command(process, signal_number) == (128 + signal_number, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.csv", "out.jsonl"]
    assert (tmp_path / "out.jsonl").read_text() == "previous"


def test_interrupt_while_workers_start_exits_quietly(tmp_path):
    (tmp_path / "cases.csv").write_text("sweating,pallor\n" + "yes,no\n" * 100_000)
    with start_command("batch", "tloc", tmp_path / "cases.csv", "--out", tmp_path / "out", "--workers", 2) as process:

        def is_worker_importing():
            children = psutil.Process(process.pid).children()
            return any(
                "spawn_main" in " ".join(child.cmdline()) and child.cpu_times().user > 0.05 for child in children
            )

        wait_until(is_worker_importing, process)
        assert stop_command(process, signal.SIGINT) == (130, "")


def test_sighup_stays_ignored_under_nohup(tmp_path):
    with start_batch(tmp_path, 1, ignored_signals=[signal.SIGHUP]) as process:
        process.send_signal(signal.SIGHUP)
        assert stop_command(process, signal.SIGTERM) == (128 + signal.SIGTERM, "")


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_signal_stops_the_template_watcher_quietly(signal_number, tmp_path):
    with start_command("templates", "preview", tmp_path, "--count", 1, "--watch") as process:
        assert any(line.startswith("Watching") for line in process.stdout)
        assert stop_command(process, signal_number) == (128 + signal_number, "")


def test_interrupt_that_an_import_replaces_exits_quietly():
    script = """
import signal, sys
from argxai.cli.main import main

class InterruptingFinder:
    def find_spec(self, name, *_):
        if name == "typer":
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("initialization failed")

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, InterruptingFinder())
main()
"""
    result = subprocess.run([sys.executable, "-c", script, "packs"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "")


def test_command_exits_even_if_a_library_discards_the_exception():
    script = """
import contextlib, signal, time
from argxai.cli.main import _unwind_on_signal

with _unwind_on_signal():
    with contextlib.suppress(SystemExit):
        signal.raise_signal(signal.SIGTERM)
    time.sleep(60)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=TIMEOUT_SECONDS, check=False)
    assert (result.returncode, result.stderr) == (128 + signal.SIGTERM, b"")
