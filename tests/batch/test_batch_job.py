import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from argxai.batch.job import open_batch
from argxai.batch.workers import submit_in_order
from argxai.schema.errors import CaseError, OptionError
from support.tables import invoke_table_command, simulate_case_rows, write_csv


@pytest.fixture(scope="module")
def long_table(tloc, tmp_path_factory):
    """A 700-row table, and its JSON Lines output from a single process."""
    rows = simulate_case_rows(tloc, 700)
    rows[333]["sweating"] = "perhaps"
    table = write_csv(tmp_path_factory.mktemp("batch") / "t.csv", rows)
    with open_batch(tloc, table) as job:
        return table, b"".join(job)


def test_batch_writes_explanation_or_error_per_row(tloc, tmp_path):
    table = tmp_path / "t.csv"
    table.write_bytes("\ufeffWard 3\r\nID;Sweating;Age\r\na;1.0;41,5\r\n\r\nb;maybe;30\r\nc;NO;?\r\nd;1\r\n".encode())
    result = invoke_table_command("batch", "tloc", table, "--out", tmp_path / "out.jsonl", "--lang", "de")
    first_record, second_record, third_record, fourth_record = map(
        json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    )
    assert first_record == tloc.explain({"sweating": "present", "age": 41.5}, lang="de").model_dump(mode="json")
    assert third_record["findings"] == {"sweating": "absent"}
    assert (second_record["row"], second_record["line"], fourth_record["row"]) == (2, 5, 4)
    assert "no state 'maybe'" in second_record["error"]
    assert result.exit_code == 3
    assert "2 of 4 rows failed" in result.stderr
    assert "match no finding, and are not used: 'ID'" in result.stderr


def test_batch_reports_unmatched_key_after_sampled_rows(tloc, tmp_path):
    table = tmp_path / "t.jsonl"
    table.write_text('{"sweating": "x"}\n' * 1200 + '{"sweating": true, "swaeting": 1}\n')
    assert (
        "'swaeting'"
        in invoke_table_command("batch", "tloc", table, "--out", tmp_path / "out.jsonl", "--workers", 1).stderr
    )


@pytest.mark.parametrize(
    ("text", "options", "error_type"),
    [
        ("pallor,nausea\n" + "x,no\n" * 1100 + '"yes,no\nno,no\n', ["--workers", 1], CaseError),
        ("colour,size\nred,big\n", [], CaseError),
        ("pallor\nyes\n", ["--style", "operatic"], OptionError),
    ],
    ids=["fails late", "no findings", "no such style"],
)
def test_failed_batch_preserves_existing_output(tmp_path, text, options, error_type):
    (tmp_path / "t.csv").write_text(text)
    (tmp_path / "out.jsonl").write_text("old")
    with pytest.raises(error_type):
        invoke_table_command("batch", "tloc", tmp_path / "t.csv", "--out", tmp_path / "out.jsonl", *options)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.jsonl", "t.csv"]
    assert (tmp_path / "out.jsonl").read_text() == "old"


def test_batch_rejects_output_path_equal_to_input(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"pallor": true}')
    with pytest.raises(OptionError, match="replace the table"):
        invoke_table_command("batch", "tloc", tmp_path / "t.jsonl", "--out", tmp_path / "t.jsonl")


def test_pending_chunks_are_limited_to_window_size():
    submitted_chunks = []
    pending_counts = [
        len(submitted_chunks) - chunk
        for chunk in submit_in_order(
            range(50), lambda chunk_index: submitted_chunks.append(chunk_index) or chunk_index, lambda: 4
        )
    ]
    assert (len(pending_counts), max(pending_counts)) == (50, 4)


def test_multiprocess_output_matches_single_process(long_table, tmp_path):
    table, expected = long_table
    result = invoke_table_command("batch", "tloc", table, "--out", tmp_path / "out.jsonl", "--workers", 2)
    assert (tmp_path / "out.jsonl").read_bytes() == expected
    assert "1 of 700 rows failed" in result.stderr


def test_output_is_unchanged_when_dask_worker_is_killed(tloc, long_table, tmp_path):
    from distributed import Client

    def start_dask_process(*arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
        output_redirects = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = stack.enter_context(
            subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], **output_redirects)
        )
        stack.callback(process.kill)
        return process

    table, expected = long_table
    scheduler_file = tmp_path / "scheduler.json"
    with ExitStack() as stack:
        start_dask_process("scheduler", "--port", 0, "--scheduler-file", scheduler_file)
        worker_arguments = (
            "worker",
            "--scheduler-file",
            scheduler_file,
            "--nthreads",
            1,
            "--no-nanny",
            "--local-directory",
            tmp_path,
        )
        target_worker, _ = (
            start_dask_process(*worker_arguments, "--name", "target"),
            start_dask_process(*worker_arguments),
        )
        deadline = time.monotonic() + 60
        while not scheduler_file.exists() or not scheduler_file.read_text().endswith("}"):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        client = stack.enter_context(Client(json.loads(scheduler_file.read_text())["address"], set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        (address,) = (
            worker_address
            for worker_address, worker in client.scheduler_info()["workers"].items()
            if worker["name"] == "target"
        )

        lines = []
        with open_batch(tloc, table, scheduler=client.scheduler.address) as job:
            for chunk in job:
                lines.append(chunk)
                if len(lines) >= 2 and target_worker.poll() is None and client.processing()[address]:
                    target_worker.kill()
                    target_worker.wait()
        assert target_worker.returncode is not None, "the worker must be killed while it has pending tasks"
    assert b"".join(lines) == expected
