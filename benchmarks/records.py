"""Read the sample FHIR Bundles, and Bundles of up to 20 MB, in Python and over REST.

    python -m benchmarks.records

The large Bundles repeat the entries of one sample under new ids. The baseline is `json.loads` on the same bytes.
"""

import gzip
import json
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import argxai
from argxai.schema.errors import LimitError
from benchmarks.paths import DATA_DIRECTORY
from benchmarks.server import run_server
from benchmarks.timing import measure_milliseconds

MEGABYTE = 1 << 20


def measure_cpu_milliseconds(function: Callable[[], object], repeat_count: int) -> float:
    durations = []
    for _ in range(repeat_count):
        start = time.process_time()
        function()
        durations.append((time.process_time() - start) * 1e3)
    return statistics.median(durations)


def build_large_bundle(sample_path: Path, size_mb: int) -> bytes:
    bundle = json.loads(gzip.decompress(sample_path.read_bytes()))
    patient, *entries = bundle["entry"]
    copy_count = round(size_mb * MEGABYTE / len(json.dumps([entry["resource"] for entry in entries])))
    copies = [
        {"resource": entry["resource"] | {"id": f"{entry['resource']['id']}-{index}"}}
        for index in range(copy_count)
        for entry in entries
    ]
    return json.dumps(bundle | {"entry": [patient, *copies]}).encode()


def measure_service(content: bytes) -> None:
    with run_server("--only=tloc", "--workers=1") as (client, _), ThreadPoolExecutor(1) as pool:
        headers = {"Content-Type": "application/fhir+json"}
        post_bundle = partial(client.post, "/v1/packs/tloc/explain", content=content, headers=headers)
        post_bundle().raise_for_status()  # starts the worker process
        future, probe_times = pool.submit(measure_milliseconds, post_bundle), []
        while not future.done():
            probe_times.append(measure_milliseconds(client.get, "/healthz"))
            time.sleep(0.02)
        print(f"REST: {future.result():.0f} ms; meanwhile /healthz took at most {max(probe_times):.0f} ms")


def main() -> None:
    pack, sample_paths = argxai.load_pack("tloc"), sorted((DATA_DIRECTORY / "fhir-bundles").glob("*.json.gz"))
    print(f"First read: {measure_cpu_milliseconds(partial(pack.read, sample_paths[0]), 1):.0f} ms of CPU time")
    durations = [measure_cpu_milliseconds(partial(pack.read, path), 5) for path in sample_paths]
    print(f"{len(durations)} samples: {min(durations):.0f} to {max(durations):.0f} ms")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "record.json")
        for size_mb in (2, 5, 20):
            path.write_bytes(content := build_large_bundle(sample_paths[4], size_mb))
            duration = measure_cpu_milliseconds(partial(pack.read, path), 3)
            baseline = measure_cpu_milliseconds(partial(json.loads, content), 3)
            tracemalloc.start()
            pack.read(path)
            peak_mb = tracemalloc.get_traced_memory()[1] / MEGABYTE
            tracemalloc.stop()
            print(
                f"{len(content) / MEGABYTE:.1f} MB: {duration:.0f} ms (baseline {baseline:.0f}), peak {peak_mb:.0f} MB"
            )
        path.write_bytes(gzip.compress(b" " * 64 * MEGABYTE) * 16)
        start = time.process_time()
        try:
            pack.read(path)
        except LimitError:
            print(f"A gzip file that expands to 1 GB is refused in {(time.process_time() - start) * 1e3:.0f} ms")
    measure_service(content)


if __name__ == "__main__":
    main()
