"""The service under load from a second process (this one) on loopback, beside the same calls made in Python.

python -m benchmarks.service [--seconds 300] [--connections 16] [--workers 2]
"""

import argparse
import asyncio
import gc
import json
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path
from statistics import median
from time import perf_counter

import httpx
import numpy as np
import psutil

import argxai
from benchmarks.explanation import Findings, sample_cases
from benchmarks.server import run_server

RECORDING_PATH = Path(__file__).parent.parent / "examples" / "murmur" / "simulated_AS.wav"
WARM_UP_SECONDS = 3


def serialize_post(path: str, **content: object) -> bytes:
    """Return the raw bytes of a POST request. Serializing once minimizes the load generator's CPU use."""
    request = httpx.Request("POST", f"http://localhost{path}", **content)  # type: ignore[arg-type]
    header_text = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    return f"POST {path} HTTP/1.1\r\n{header_text}\r\n".encode() + request.read()


class RawHttpConnection:
    def __init__(self, port: int) -> None:
        self._port = port
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send_request(self, request: bytes) -> bytes | None:
        """Return the response body if the status is 200, otherwise None."""
        try:
            reader, writer = self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._port)
            writer.write(request)
            headers = (await reader.readuntil(b"\r\n\r\n")).lower()
            body = await reader.readexactly(int(headers.partition(b"content-length:")[2].partition(b"\r")[0]))
        except OSError, asyncio.IncompleteReadError:
            self.close()
            return None
        if b"connection: close" in headers:
            self.close()
        return body if headers.startswith(b"http/1.1 200") else None

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None


@dataclass
class LoadStatistics:
    latencies_ms: list[float] = field(default_factory=list)
    error_count: int = 0

    def __str__(self) -> str:
        p50, p99 = np.percentile(self.latencies_ms, [50, 99])
        return f"median {p50:.1f} ms, p99 {p99:.1f} ms, {self.error_count} errors in {len(self.latencies_ms)} answers"


async def generate_load(port: int, requests: Sequence[bytes], connection_count: int, seconds: float) -> LoadStatistics:
    """Return the statistics of closed-loop load: each connection sends a request as soon as it receives a response."""
    statistics, request_cycle, deadline = LoadStatistics(), cycle(requests), perf_counter() + seconds

    async def run_client() -> None:
        with closing(RawHttpConnection(port)) as connection:
            while (start := perf_counter()) < deadline:
                if await connection.send_request(next(request_cycle)) is None:
                    statistics.error_count += 1
                else:
                    statistics.latencies_ms.append((perf_counter() - start) * 1e3)

    await asyncio.gather(*(run_client() for _ in range(connection_count)))
    return statistics


async def wait_until_started(port: int, supervisor: psutil.Process, worker_count: int) -> None:
    """Wait until the server's worker start count equals `worker_count` and a readiness check succeeds."""
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        while supervisor.status() != psutil.STATUS_ZOMBIE:
            with suppress(httpx.TransportError):
                has_started = f"argxai_worker_starts_total {worker_count}.0" in (await client.get("/metrics")).text
                if has_started and (await client.get("/readyz")).is_success:
                    return
            await asyncio.sleep(0.2)
    sys.exit("The server did not start: run `argxai serve` to see why.")


def list_workers(supervisor: psutil.Process) -> list[psutil.Process]:
    return [child for child in supervisor.children() if "spawn_main" in " ".join(child.cmdline())] or [supervisor]


async def measure_sequential_calls(
    port: int, pack: argxai.Pack, cases: Sequence[Findings], requests: Sequence[bytes]
) -> None:
    python_times, http_times = [], []
    with closing(RawHttpConnection(port)) as connection:
        for case, request in zip(cases, requests, strict=True):
            start = perf_counter()
            expected = pack.explain(case).model_dump_json()
            http_start = perf_counter()
            body = await connection.send_request(request)
            http_times.append((perf_counter() - http_start) * 1e3)
            python_times.append((http_start - start) * 1e3)
            assert body == expected.encode(), json.dumps(case)
    overhead_ms = median(http_ms - python_ms for http_ms, python_ms in zip(http_times, python_times, strict=True))
    print(
        f"One call at a time: Python {median(python_times):.2f} ms, "
        f"HTTP {median(http_times):.2f} ms; HTTP adds {overhead_ms:.2f} ms"
    )


async def measure_sustained_load(
    port: int, supervisor: psutil.Process, requests: Sequence[bytes], options: argparse.Namespace
) -> None:
    load_task, megabytes = asyncio.create_task(generate_load(port, requests, options.connections, options.seconds)), []
    workers, start = list_workers(supervisor), perf_counter()
    initial_cpu_seconds = [sum(worker.cpu_times()[:2]) for worker in workers]
    for sample_number in count(1):
        megabytes.append(max(worker.memory_info().rss for worker in workers) / 2**20)
        if load_task.done():
            break
        await asyncio.wait([load_task], timeout=options.seconds / 5 if sample_number < 5 else None)
    statistics, seconds = load_task.result(), perf_counter() - start
    cpu_seconds = sum(sum(worker.cpu_times()[:2]) for worker in workers) - sum(initial_cpu_seconds)
    print(
        f"{options.connections} connections, {seconds:.0f} s: "
        f"{len(statistics.latencies_ms) / seconds:.0f} a second, {statistics}"
    )
    print(
        f"The workers had {cpu_seconds / seconds:.2f} cores, "
        f"and used {cpu_seconds * 1e3 / len(statistics.latencies_ms):.2f} ms an answer"
    )
    print(f"A worker's memory at the start and after each fifth: {', '.join(f'{mb:.1f}' for mb in megabytes)} MB")


async def measure_worker_recovery(
    port: int, supervisor: psutil.Process, requests: Sequence[bytes], options: argparse.Namespace
) -> None:
    load_task = asyncio.create_task(generate_load(port, requests, options.connections, 8))
    await asyncio.sleep(1)
    list_workers(supervisor)[0].kill()
    start = perf_counter()
    await asyncio.wait_for(wait_until_started(port, supervisor, options.workers + 1), 60)
    print(f"A worker killed under load is replaced after {perf_counter() - start:.1f} s: {await load_task}")


async def measure_mixed_load(requests: Sequence[bytes]) -> None:
    """Measure findings requests with and without concurrent murmur diagram requests on a single worker."""
    recording = serialize_post(
        "/v1/packs/murmur/figure", files={"file": (RECORDING_PATH.name, RECORDING_PATH.read_bytes())}
    )
    with run_server("--workers=1", "--only=tloc", "--only=murmur") as (client, _):
        port = client.base_url.port
        await generate_load(port, [recording], 1, WARM_UP_SECONDS)
        isolated_statistics = await generate_load(port, requests, 1, 4)
        mixed_statistics, diagram_statistics = await asyncio.gather(
            generate_load(port, requests, 1, 4), generate_load(port, [recording], 4, 4)
        )
    print(
        f"Findings alone: {isolated_statistics}\n"
        f"Findings beside four callers of murmur diagrams: {mixed_statistics}\n"
        f"The diagrams: {diagram_statistics}"
    )


async def run_benchmarks(options: argparse.Namespace) -> None:
    pack = argxai.load_pack("tloc")
    cases = sample_cases(pack, seed=8)
    requests = [serialize_post("/v1/packs/tloc/explain", json={"findings": case}) for case in cases]
    gc.freeze()
    with run_server(f"--workers={options.workers}", "--only=tloc") as (client, supervisor):
        port = client.base_url.port
        await wait_until_started(port, supervisor, options.workers)
        await generate_load(port, requests, options.connections, WARM_UP_SECONDS)
        await measure_sequential_calls(port, pack, cases[:500], requests[:500])
        await measure_sustained_load(port, supervisor, requests, options)
        if options.workers > 1:
            await measure_worker_recovery(port, supervisor, requests, options)
    await measure_mixed_load(requests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--connections", type=int, default=16)
    parser.add_argument("--workers", type=int, default=2)
    asyncio.run(run_benchmarks(parser.parse_args()))


if __name__ == "__main__":
    main()
