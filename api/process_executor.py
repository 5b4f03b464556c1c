"""The executor for recordings, tables and slow models, which in a thread would hold the GIL and delay other jobs."""

import asyncio
import gc
import logging.config
import os
import signal
from collections.abc import Callable, Iterable
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial

from argxai.batch.workers import PackLoader
from argxai.io.workers import WorkerPool
from argxai.pack import Pack
from argxai.schema.errors import ArgxaiError

from .executors import BoundedExecutor
from .logs import build_logging_config, log_exception
from .middleware import current_request_id
from .pack_loading import import_lazy_components
from .problems import HttpProblemError, create_unavailable_error
from .settings import ServiceSettings

_NICE_INCREMENT = 5  # Gives inline jobs priority when all cores are busy.


class ProcessExecutor(BoundedExecutor):
    """Runs jobs in worker processes, each of which can be killed on a timeout without affecting the others."""

    def __init__(self, settings: ServiceSettings) -> None:
        """Create the executor without starting a process.

        Args:
            settings: Supplies `max_slow_queue`, `slow_processes`, `slow_seconds` and `log_level`.
        """
        super().__init__(settings.max_slow_queue)
        self._timeout_seconds = settings.slow_seconds
        self._workers = [_RestartableWorker(settings.log_level) for _ in range(settings.slow_processes)]
        self._idle_workers = asyncio.Queue[_RestartableWorker]()
        for worker in self._workers:
            self._idle_workers.put_nowait(worker)

    async def run_reserved_job[*Arguments, Result](
        self, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Return `job(*arguments)`, computed in a worker process.

        Args:
            job: A module-level function with a picklable result.
            *arguments: Its arguments. A `Pack` is loaded once in each worker, and all others are pickled.

        Raises:
            HttpProblemError: If the job times out or the worker exits (503).
        """  # noqa: DOC501 (ruff takes `create_unavailable_error` for an exception class)
        portable_arguments = [PackLoader.from_pack(value) if isinstance(value, Pack) else value for value in arguments]
        task = partial(_run_in_worker, current_request_id.get(), job, portable_arguments)
        worker = await self._idle_workers.get()
        try:
            return await asyncio.wait_for(worker.submit_task(task), self._timeout_seconds)
        except TimeoutError:
            worker.kill_process()
            hint = "Send a shorter recording or a smaller table."
            raise HttpProblemError(503, f"The job timed out after {self._timeout_seconds:g} s.", cure=hint) from None
        except BrokenProcessPool:
            worker.kill_process()
            raise create_unavailable_error("The worker process exited during the job, and is replaced.") from None
        finally:
            self._idle_workers.put_nowait(worker)

    async def preload_packs(self, packs: Iterable[Pack]) -> None:
        """Load each pack in every worker, so that no request waits for it.

        Args:
            packs: The packs whose jobs run in this executor.
        """
        for pack in packs:
            await asyncio.gather(*(self.run_reserved_job(_preload_pack, pack) for _ in self._workers))

    def close(self) -> None:
        """Kill all worker processes."""
        for worker in self._workers:
            worker.kill_process()


class _RestartableWorker:
    """One process, started on first use and again after it exits."""

    def __init__(self, log_level: str) -> None:
        self._log_level = log_level
        self._pool: WorkerPool | None = None

    def submit_task[Result](self, task: Callable[[], Result]) -> asyncio.Future[Result]:
        self._pool = self._pool or WorkerPool(1, partial(_initialize_worker, self._log_level))
        try:
            return asyncio.wrap_future(self._pool.submit(task))
        except BrokenProcessPool:  # The process exited while it was idle.
            self.kill_process()
            return self.submit_task(task)

    def kill_process(self) -> None:
        if self._pool is not None:
            pool, self._pool = self._pool, None
            pool.kill_workers()


def _initialize_worker(log_level: str) -> None:
    # SIGTERM may be sent to the whole process group while the server still completes its requests.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICE_INCREMENT)
    logging.config.dictConfig(build_logging_config(log_level))
    logging.captureWarnings(True)


def _run_in_worker[Result](request_id: str, job: Callable[..., Result], arguments: list[object]) -> Result:
    try:
        return job(*(_load_cached_pack(value) if isinstance(value, PackLoader) else value for value in arguments))
    except ArgxaiError:
        raise
    except Exception as error:
        log_exception(request_id, error)  # The traceback's frames are not pickled.
        raise


@cache
def _load_cached_pack(pack_loader: PackLoader) -> Pack:
    return pack_loader.load_pack()


def _preload_pack(pack: Pack) -> None:
    import_lazy_components(pack)
    pack.describe()
    gc.freeze()
