"""Distribute row chunks over a process pool, with a bounded number in flight."""

import gc
import json
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from threadpoolctl import threadpool_limits

from argxai.batch.rows import ChunkFunction, RowChunk
from argxai.io.workers import WorkerPool
from argxai.pack import Pack, load_pack
from argxai.schema.errors import ArgxaiError, PackError

CHUNKS_PER_WORKER = 3


@dataclass(frozen=True)
class PackLoader:
    """The picklable parameters with which another process loads the same pack."""

    pack_directory: Path
    template_directory: Path | None
    model_options: str  # as JSON
    version: str

    @classmethod
    def from_pack(cls, pack: Pack) -> Self:
        """Return the parameters that reload a pack.

        Args:
            pack: A pack that was loaded from a directory.
        """
        assert pack.directory is not None
        return cls(pack.directory, pack.template_directory, json.dumps(pack.spec.model.options), pack.version)

    def load_pack(self) -> Pack:
        """Return the pack, loaded from `pack_directory`.

        Raises:
            PackError: If its version differs from `version`.
        """
        pack = load_pack(self.pack_directory, templates=self.template_directory, **json.loads(self.model_options))
        if pack.version != self.version:
            raise PackError(
                f"The files of pack '{pack.spec.id}' changed while the batch job was running.",
                cure="Rerun the batch job.",
            )
        return pack


def submit_in_order[Pending](
    chunks: Iterable[RowChunk], submit_chunk: Callable[[RowChunk], Pending], get_window_size: Callable[[], int]
) -> Iterator[Pending]:
    """Yield a future for each chunk, in input order, with a bounded number in flight.

    Args:
        chunks: The chunks, which are consumed lazily.
        submit_chunk: Schedules one chunk and returns its future.
        get_window_size: Returns the current maximum number of futures submitted but not yet yielded.
    """
    pending_futures: deque[Pending] = deque()
    for chunk in chunks:
        pending_futures.append(submit_chunk(chunk))
        while len(pending_futures) >= get_window_size():
            yield pending_futures.popleft()
    while pending_futures:
        yield pending_futures.popleft()


def count_available_cores() -> int:
    """Return the number of CPU cores that this process may use."""
    from joblib import cpu_count  # Respects container CPU limits.

    return int(cpu_count())


def run_in_processes[Result](
    pack_loader: PackLoader, process_chunk: ChunkFunction[Result], chunks: Iterable[RowChunk], worker_count: int
) -> Generator[Result]:
    """Yield each chunk's result in input order, computed in a process pool.

    Args:
        pack_loader: Loads the pack in each worker.
        process_chunk: Computes the result of one chunk.
        chunks: The rows to explain.
        worker_count: Number of processes.

    Raises:
        ArgxaiError: If a worker process terminates unexpectedly.
    """
    pool = WorkerPool(worker_count)
    try:
        for future in submit_in_order(
            chunks,
            lambda chunk: pool.submit(_run_in_worker, pack_loader, process_chunk, chunk),
            lambda: worker_count * CHUNKS_PER_WORKER,
        ):
            yield future.result()
    except BrokenProcessPool:
        hint = "The process may have run out of memory. Reduce --workers."
        raise ArgxaiError("A worker process exited before it completed its rows.", cure=hint) from None
    finally:
        pool.kill_workers()


def _run_in_worker[Result](pack_loader: PackLoader, process_chunk: ChunkFunction[Result], chunk: RowChunk) -> Result:
    return process_chunk(_load_worker_pack(pack_loader), chunk)


@cache
def _load_worker_pack(pack_loader: PackLoader) -> Pack:
    pack = pack_loader.load_pack()
    threadpool_limits(1)  # The pool already uses one process per core.
    gc.freeze()
    return pack
