"""A real `argxai serve` process on the loopback interface.

with run_server("--only", "tloc", ARGXAI_API_KEY="secret") as server:
    server.client.post("/v1/packs/tloc/explain", json={"findings": {}})
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

ARGXAI_EXECUTABLE = Path(sys.executable).with_name("argxai")


@dataclass
class ServerProcess:
    url: str
    client: httpx.Client
    process: subprocess.Popen
    log_file: Path
    temporary_directory: Path  # the server's TMPDIR

    @property
    def log(self):
        return self.log_file.read_text()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


def find_free_port():
    with socket.socket() as temporary_socket:
        temporary_socket.bind(("127.0.0.1", 0))
        return temporary_socket.getsockname()[1]


def build_environment(**settings):
    return {name: value for name, value in os.environ.items() if not name.startswith("ARGXAI_")} | settings


def wait_until(condition, timeout_seconds=120):
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"condition was not met within {timeout_seconds} seconds"
        time.sleep(0.05)
    return result


@contextmanager
def run_server(*options, workers=1, **settings):
    """Yield a server once it is ready. `options` are CLI arguments, and `settings` are environment variables."""
    port = find_free_port()
    url = f"http://127.0.0.1:{port}"
    command = [ARGXAI_EXECUTABLE, "serve", "--port", str(port), "--workers", str(workers), *map(str, options)]
    with (
        tempfile.TemporaryDirectory() as working_directory,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        log_file, temporary_directory = Path(working_directory, "log"), Path(working_directory, "tmp")
        temporary_directory.mkdir()
        with log_file.open("w") as log:
            environment_variables = build_environment(TMPDIR=str(temporary_directory), **settings)
            process = subprocess.Popen(command, stdout=log, stderr=log, env=environment_variables)
        server = ServerProcess(url, client, process, log_file, temporary_directory)

        def is_ready():
            assert process.poll() is None, server.log
            with suppress(httpx.TransportError):
                return client.get("/readyz").is_success

        try:
            wait_until(is_ready)
            yield server
        finally:
            server.stop()
