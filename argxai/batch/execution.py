"""Select where the chunks of a table are processed: in this process, in a process pool or on a Dask cluster."""

from collections.abc import Generator, Iterator
from itertools import chain, islice

from argxai.batch.rows import ChunkFunction, RowChunk
from argxai.batch.workers import PackLoader, count_available_cores, run_in_processes
from argxai.pack import Pack
from argxai.schema.errors import OptionError

_MIN_CHUNKS_FOR_POOL = 8  # Fewer chunks finish faster than a process pool starts.


def process_chunks[Result](
    pack: Pack,
    process_chunk: ChunkFunction[Result],
    row_chunks: Iterator[RowChunk],
    workers: int | None,
    scheduler: str | None,
) -> Generator[Result]:
    """Yield each chunk's result, in input order.

    Args:
        pack: The pack. One without a directory is only used in this process.
        process_chunk: Computes the result of one chunk.
        row_chunks: The rows, which are consumed lazily.
        workers: Number of processes, or None for all cores.
        scheduler: Address of a Dask scheduler to use instead of local processes.

    Raises:
        OptionError: If `scheduler` is set and the pack has no directory.
    """
    if scheduler is not None:
        from argxai.batch.cluster import run_on_cluster

        if pack.directory is None:
            raise OptionError("scheduler requires a pack that was loaded from a directory.", field="scheduler")
        yield from run_on_cluster(PackLoader.from_pack(pack), process_chunk, row_chunks, scheduler)
        return
    if workers != 1 and pack.directory is not None:
        initial_chunks = list(islice(row_chunks, _MIN_CHUNKS_FOR_POOL))
        row_chunks = chain(initial_chunks, row_chunks)
        if len(initial_chunks) == _MIN_CHUNKS_FOR_POOL and (worker_count := workers or count_available_cores()) > 1:
            yield from run_in_processes(PackLoader.from_pack(pack), process_chunk, row_chunks, worker_count)
            return
    yield from (process_chunk(pack, chunk) for chunk in row_chunks)
