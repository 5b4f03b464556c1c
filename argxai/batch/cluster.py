"""Run a batch on a Dask cluster. The pack's files are sent with the job, so workers need no shared file system."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from argxai.batch.rows import ChunkFunction, RowChunk
from argxai.batch.workers import CHUNKS_PER_WORKER, PackLoader, submit_in_order
from argxai.extras import guard_optional_imports
from argxai.pack import Pack
from argxai.schema.errors import ArgxaiError, OptionError

WORKER_TIMEOUT_SECONDS = 60.0  # for a cluster that has no worker
_CONNECT_TIMEOUT_SECONDS = 10

_load_lock = Lock()
BundledFiles = tuple[tuple[str, bytes], ...]


def run_on_cluster[Result](
    pack_loader: PackLoader, process_chunk: ChunkFunction[Result], chunks: Iterable[RowChunk], address: str
) -> Generator[Result]:
    """Yield each chunk's result once, in input order. The scheduler recomputes the chunks of a lost worker.

    Args:
        pack_loader: Identifies the pack to send.
        process_chunk: Computes the result of one chunk.
        chunks: The rows to explain.
        address: The Dask scheduler's address.

    Raises:
        MissingExtra: If the `cluster` extra is not installed.
        OptionError: If the connection to `address` fails.
        ArgxaiError: If the cluster aborts the job, or has no worker for `WORKER_TIMEOUT_SECONDS`.
    """
    with guard_optional_imports("--scheduler"):
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    try:
        client: Any = Client(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise OptionError(f"Cannot connect to a Dask scheduler at {address}: {error}.", field="scheduler") from None
    bundle = _PackBundle(
        pack_loader,
        _read_files(pack_loader.pack_directory, "pack") + _read_files(pack_loader.template_directory, "templates"),
    )
    with client:
        try:
            # A task, unlike scattered data, outlives the workers that hold its result.
            bundle_future = client.submit(_PackBundle.get_self, bundle, pure=False)
            thread_count = _wait_for_workers(client)
            for future in submit_in_order(
                chunks,
                lambda chunk: client.submit(_ChunkTask(process_chunk, chunk), bundle_future, pure=False),
                lambda: thread_count * CHUNKS_PER_WORKER,  # noqa: B023  (it follows the cluster as that grows)
            ):
                while True:
                    try:
                        chunk_result = future.result(timeout=5)
                        break
                    except TimeoutError:
                        thread_count = _wait_for_workers(client)
                yield chunk_result
        except (KilledWorker, FutureCancelledError, OSError, ImportError) as error:
            raise ArgxaiError(f"The job failed on the cluster at {address}: {error}") from None


def _wait_for_workers(client: Any) -> int:
    try:
        client.wait_for_workers(1, timeout=WORKER_TIMEOUT_SECONDS)
    except TimeoutError:
        hint = "Start a worker with `dask worker ADDRESS`."
        raise ArgxaiError(f"The cluster has had no worker for {WORKER_TIMEOUT_SECONDS:g} seconds.", cure=hint) from None
    return max(1, sum(client.nthreads().values()))


def _read_files(directory: Path | None, prefix: str) -> BundledFiles:
    if directory is None:
        return ()
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return tuple((f"{prefix}/{path.relative_to(directory).as_posix()}", path.read_bytes()) for path in paths)


# Custom classes, because Dask searches built-in containers for task keys.
class _PackBundle:
    def __init__(self, pack_loader: PackLoader, files: BundledFiles) -> None:
        """Record the pack and the installed argxai version.

        Args:
            pack_loader: Identifies the pack.
            files: Relative paths and contents of the pack and template files.
        """
        self.pack_loader, self.files, self.argxai_version = pack_loader, files, metadata.version("argxai")

    def get_self(self) -> _PackBundle:
        """Return this bundle, as a Dask task whose result other tasks can depend on."""
        return self


class _ChunkTask[Result]:
    def __init__(self, process_chunk: ChunkFunction[Result], chunk: RowChunk) -> None:
        """Store the task's inputs.

        Args:
            process_chunk: Computes the result of one chunk.
            chunk: The rows to explain.
        """
        self._process_chunk, self._chunk = process_chunk, chunk

    def __call__(self, bundle: _PackBundle) -> Result:
        with _load_lock:
            pack, _ = _load_bundled_pack(bundle.pack_loader, bundle.files, bundle.argxai_version)
        return self._process_chunk(pack, self._chunk)


@lru_cache(maxsize=8)
def _load_bundled_pack(
    pack_loader: PackLoader, files: BundledFiles, expected_version: str
) -> tuple[Pack, TemporaryDirectory[str]]:
    """Return the pack and its temporary directory, which must stay alive because phrases and templates load lazily.

    Raises:
        ArgxaiError: If the installed argxai version differs from `expected_version`.
    """
    if (worker_version := metadata.version("argxai")) != expected_version:
        raise ArgxaiError(
            f"A worker has argxai {worker_version}, not {expected_version}.",
            cure="Install the same argxai version on the client and on all workers.",
        )
    temporary_directory = TemporaryDirectory(prefix="argxai-pack-")
    pack_directory, template_directory = (
        Path(temporary_directory.name, "pack"),
        Path(temporary_directory.name, "templates"),
    )
    for name, content in files:
        path = Path(temporary_directory.name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return replace(
        pack_loader,
        pack_directory=pack_directory,
        template_directory=template_directory if template_directory.exists() else None,
    ).load_pack(), temporary_directory
