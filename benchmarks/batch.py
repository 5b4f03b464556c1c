"""`argxai batch` on simulated `tloc` patients: rows a second and peak memory, by the size of the table.

python -m benchmarks.batch [--rows 10000 100000] [--workers N]
"""

import argparse
import csv
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

import argxai
from argxai.models.base import RowModel
from benchmarks.paths import ARGXAI_EXECUTABLE

UNKNOWN_FRACTION = 0.3


def write_patients(path: Path, row_count: int) -> None:
    model = argxai.load_pack("tloc").model
    assert isinstance(model, RowModel)
    rows = model.sample_rows(row_count, seed=row_count)
    unknown_mask = np.random.default_rng(row_count).random(rows.shape) < UNKNOWN_FRACTION
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(column.id for column in model.columns)
        for row, row_mask in zip(rows.tolist(), unknown_mask.tolist(), strict=True):
            cells = zip(model.columns, row, row_mask, strict=True)
            writer.writerow("" if is_unknown else column.value(code) for column, code, is_unknown in cells)


def time_batch(table_path: Path, output_path: Path, options: list[str]) -> tuple[float, float, float]:
    """Return the wall-clock seconds, CPU seconds and peak memory in MB, summed over all processes."""
    command = [ARGXAI_EXECUTABLE, "batch", "tloc", str(table_path), "--out", str(output_path), *options]
    start_time, peak_bytes = time.perf_counter(), 0
    cpu_seconds_by_pid: dict[int, float] = {}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        parent = psutil.Process(job.pid)
        while job.poll() is None:
            with suppress(psutil.NoSuchProcess):
                processes = [parent, *parent.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(process.memory_info().rss for process in processes))
                cpu_seconds_by_pid |= {process.pid: sum(process.cpu_times()[:2]) for process in processes}
            time.sleep(0.2)
        if job.returncode:
            sys.exit(job.communicate()[1])
    return time.perf_counter() - start_time, sum(cpu_seconds_by_pid.values()), peak_bytes / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--workers")
    arguments = parser.parse_args()
    print(f"{'rows':>8} {'seconds':>8} {'rows/s':>7} {'cores used':>11} {'peak MB':>8} {'output MB':>10}")
    for row_count in arguments.rows:
        with TemporaryDirectory() as directory:
            table_path, output_path = Path(directory, "patients.csv"), Path(directory, "explanations.jsonl")
            write_patients(table_path, row_count)
            seconds, cpu_seconds, peak_mb = time_batch(
                table_path, output_path, ["--workers", arguments.workers] if arguments.workers else []
            )
            with output_path.open("rb") as lines:
                if sum(1 for _ in lines) != row_count:
                    sys.exit("The output does not have one line for each row.")
            output_mb = output_path.stat().st_size / 2**20
        print(
            f"{row_count:>8} {seconds:>8.1f} {row_count / seconds:>7.0f} "
            f"{cpu_seconds / seconds:>11.2f} {peak_mb:>8.0f} {output_mb:>10.0f}"
        )


if __name__ == "__main__":
    main()
