"""Compile and render untrusted templates in worker processes that can be killed.

Jinja's sandbox blocks access to Python's internals, but limits neither time nor memory, even during compilation.
"""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from multiprocessing import Pipe
from queue import Empty, LifoQueue

from argxai.schema.errors import LimitError, TemplateError
from argxai.verbalization.environment import TemplateFilters

MAX_SOURCE_CHARACTERS = 20_000  # characters
RENDER_TIMEOUT_SECONDS = 1.0
_STARTUP_TIMEOUT_SECONDS = 20.0  # startup does not count towards the render timeout
_ACQUIRE_TIMEOUT_SECONDS = 0.8  # for a free process


class RenderPoolBusyError(LimitError):
    """No worker became idle within the timeout."""


class _RenderWorker:
    def __init__(self) -> None:
        self._connection, child_connection = Pipe()
        with child_connection:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "argxai.authoring.render_process", str(child_connection.fileno())],
                pass_fds=[child_connection.fileno()],
                env={name: os.environ[name] for name in ("PYTHONPATH", "LD_LIBRARY_PATH") if name in os.environ},
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        self._is_ready = False

    def run_job(self, job: object) -> object:
        """Return the worker's decoded response, or None if it timed out or exited.

        Args:
            job: A (source, filters, contexts) tuple.
        """
        try:
            if not self._is_ready and self._connection.poll(_STARTUP_TIMEOUT_SECONDS):
                self._is_ready = bool(self._connection.recv_bytes())
            self._connection.send(job)
            # Responses are JSON, not pickles, so the worker cannot execute code in this process.
            return json.loads(self._connection.recv_bytes()) if self._connection.poll(RENDER_TIMEOUT_SECONDS) else None
        except EOFError, OSError:
            return None

    def close(self) -> None:
        """Kill the process and close its connection."""
        self._process.kill()
        self._process.wait()
        self._connection.close()


class RenderWorkerPool:
    """A pool of worker processes, each started on first use and replaced after a timeout or crash."""

    def __init__(self, worker_count: int = 3) -> None:
        """Create the pool without starting a process.

        Args:
            worker_count: Maximum number of concurrent workers.
        """
        self._idle_workers: LifoQueue[_RenderWorker | None] = LifoQueue()
        for _ in range(worker_count):
            self._idle_workers.put(None)

    def render_source(
        self, source: str, filters: TemplateFilters, contexts: Sequence[Mapping[str, object]]
    ) -> list[str]:
        """Return one rendered sentence per context.

        Args:
            source: The untrusted template's text.
            filters: The filters for the pack and language.
            contexts: One mapping of variables per sentence.

        Raises:
            LimitError: If `source` exceeds `MAX_SOURCE_CHARACTERS`.
            RenderPoolBusyError: If no worker becomes idle in time.
            TemplateError: If the template fails, times out or exceeds the memory or output limit.
        """
        if len(source) > MAX_SOURCE_CHARACTERS:
            raise LimitError(f"The template is longer than {MAX_SOURCE_CHARACTERS:,} characters.", field="source")
        try:
            worker = self._idle_workers.get(timeout=_ACQUIRE_TIMEOUT_SECONDS)
        except Empty:
            raise RenderPoolBusyError(
                "The limit on concurrent template previews is reached.",
                cure="Retry when a running preview has finished.",
            ) from None
        try:
            worker = worker or _RenderWorker()
            response = worker.run_job((source, filters, contexts))
            if response is None:
                worker.close()
                worker = _RenderWorker()
                raise TemplateError(
                    f"The template took more than {RENDER_TIMEOUT_SECONDS:g} s.", field="source", cure="Simplify it."
                )
        finally:
            self._idle_workers.put(worker)
        if isinstance(response, dict):
            raise TemplateError(response["message"], field="source", line=response["line"])
        assert isinstance(response, list)
        return response

    def close(self) -> None:
        """Terminate all idle workers."""
        while not self._idle_workers.empty():
            if worker := self._idle_workers.get():
                worker.close()
