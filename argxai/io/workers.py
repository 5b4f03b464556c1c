"""A process pool whose workers ignore SIGINT and SIGHUP, exit with their parent and leave no temporary files."""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager


class WorkerPool(ProcessPoolExecutor):
    """A pool of spawned processes, each started on first use.

    Workers create their temporary files in a private directory, which is removed however the workers or their parent
    exit. They are spawned because a fork would copy locks held by the parent's other threads.
    """

    def __init__(self, worker_count: int, initializer: Callable[[], object] | None = None) -> None:
        """Create the pool without starting a process.

        Args:
            worker_count: Maximum number of processes.
            initializer: A picklable function that each worker calls once, before its first job.
        """
        self._temporary_directory = tempfile.mkdtemp(prefix="argxai-")
        context = multiprocessing.get_context("spawn")
        with _block_terminal_signals():  # Starts the resource tracker, which must outlive a SIGHUP to the group.
            super().__init__(worker_count, context, _initialize_worker, (self._temporary_directory, initializer))

    def submit[**Parameters, Result](
        self, function: Callable[Parameters, Result], /, *args: Parameters.args, **kwargs: Parameters.kwargs
    ) -> Future[Result]:
        """Schedule a job, starting a worker if none is idle.

        Args:
            function: A picklable function.
            *args: Its positional arguments.
            **kwargs: Its keyword arguments.

        Returns:
            The future of the function's result.
        """
        with _block_terminal_signals():  # A worker would print a traceback on SIGINT while it imports its modules.
            return super().submit(function, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop the workers after their current jobs.

        Args:
            wait: Whether to wait for the workers to exit, and then remove their temporary directory.
            cancel_futures: Whether to cancel the jobs that have not started.
        """
        super().shutdown(wait, cancel_futures=cancel_futures)
        if wait:
            shutil.rmtree(self._temporary_directory, ignore_errors=True)

    def kill_workers(self) -> None:
        """Kill the workers, wait for them to exit and remove their temporary directory. The pool is then closed."""
        processes = list((self._processes or {}).values())
        super().kill_workers()  # Does not wait, so a worker could still create a file.
        for process in processes:
            process.join()
        shutil.rmtree(self._temporary_directory, ignore_errors=True)


@contextmanager
def _block_terminal_signals() -> Iterator[None]:
    """Defer SIGINT and SIGHUP in this thread. A process that it starts inherits the mask and never receives them."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(temporary_directory: str, initializer: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Sent to the whole process group; the parent handles it.
    tempfile.tempdir = temporary_directory
    threading.Thread(target=_exit_with_parent, args=(temporary_directory,), daemon=True).start()
    if initializer:
        initializer()


def _exit_with_parent(temporary_directory: str) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(temporary_directory, ignore_errors=True)
        os._exit(1)
