"""A real server on loopback, and a real browser."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx
import psutil
from playwright.sync_api import Page, sync_playwright


@contextmanager
def run_server(*options: str) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """Run `argxai serve` with `options`, and yield a client and the process once the server is ready."""
    with socket.create_server(("127.0.0.1", 0)) as port_socket:
        port = port_socket.getsockname()[1]
    command = [sys.executable, "-m", "argxai", "serve", f"--port={port}", *options]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    if client.get("/readyz").is_success:
                        break
                time.sleep(0.2)
            else:
                sys.exit("The server did not start: run `argxai serve` to see why.")
            yield client, psutil.Process(server.pid)
        finally:
            server.terminate()


@contextmanager
def open_browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        yield browser.new_page(viewport={"width": 1500, "height": 1000})
