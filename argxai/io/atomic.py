"""Write files and directories so that an error or a signal leaves either the old or the new content, and nothing else.

Content is staged beside its destination, never with wider permissions than it has at the end, and then renamed.
"""

import errno
import os
import shutil
import signal
import stat
import threading
from collections.abc import Buffer, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from argxai.schema.errors import ArgxaiError, OptionError

DEFAULT_FILE_MODE = 0o666  # before the umask
PRIVATE_FILE_MODE = 0o600

type FileContents = Mapping[str, bytes | Path]  # by relative POSIX path; a `Path` value is a file to copy

_DESCRIPTOR_PATH_PREFIXES = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_TERMINATION_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2  # see renameat2(2)


@contextmanager
def open_atomic_file(path: Path, *, field: str = "out", mode: int = DEFAULT_FILE_MODE) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only if the block raises no exception.

    Args:
        path: The destination. Its parent directories are created, a symbolic link is followed, and an existing file's
            owner and permissions are kept. A FIFO, a device or `/dev/stdout` is written directly.
        field: The option that the error names.
        mode: The permissions of a new file, before the umask.

    Yields:
        A binary stream.

    Raises:
        OptionError: If `path` cannot be written.
    """
    with translate_write_errors(path, OptionError, field), ExitStack() as cleanup:
        if _is_special_file(path):
            yield cleanup.enter_context(path.open("ab"))
            return
        target = path.resolve()
        with _open_staged_file(target, mode, cleanup) as (staged_path, stream):
            yield stream
        staged_path.replace(target)


def write_file(
    path: Path, content: Buffer, *, field: str = "out", mode: int = DEFAULT_FILE_MODE, overwrite: bool = True
) -> None:
    """Write a file with `open_atomic_file`.

    Args:
        path: The destination.
        content: The file's bytes.
        field: The option that the error names.
        mode: The permissions of a new file, before the umask.
        overwrite: Whether an existing regular file may be replaced.

    Raises:
        OptionError: If `path` cannot be written, or exists and `overwrite` is false.
    """
    with translate_write_errors(path, OptionError, field):
        if not overwrite and path.exists() and not _is_special_file(path):
            raise OptionError(f"Cannot write {path}: File exists.", field=field, cure=f"Set --{field} to a new path.")
    with open_atomic_file(path, field=field, mode=mode) as stream:
        stream.write(content)


def write_files(
    directory: Path, files: FileContents, *, error_type: type[ArgxaiError] = OptionError, field: str = "out"
) -> None:
    """Write several files into a directory that may hold anything else. None is renamed until all are staged.

    Args:
        directory: The destination, which is created if necessary.
        files: The contents. Symbolic links at their paths are followed.
        error_type: The exception class to raise.
        field: The option that the error names.

    Raises:
        error_type: If a file cannot be written.
    """
    with _defer_signals(), translate_write_errors(directory, error_type, field):
        _replace_files({(directory / name).resolve(): content for name, content in files.items()})


def replace_directory(
    directory: Path,
    files: FileContents,
    *,
    obsolete_names: Collection[str] = (),
    error_type: type[ArgxaiError] = OptionError,
) -> None:
    """Create or update a directory in one rename, so that even SIGKILL cannot mix old and new files.

    Other entries are kept, as are owners, permissions and symbolic links. Only a link on the path of a changed file is
    replaced, so that its target, which may be shared, is not modified. A directory that cannot be renamed (a mount
    point, the working directory, or one in a read-only parent) is updated as by `write_files`.

    Args:
        directory: The destination. A symbolic link is followed.
        files: The contents to add or replace.
        obsolete_names: Relative POSIX paths of files to remove, unless they are in `files`.
        error_type: The exception class to raise, for the field `out`.

    Raises:
        error_type: If the directory cannot be written.
    """  # noqa: DOC501 - the OSError is translated
    with _defer_signals(), translate_write_errors(directory, error_type, "out"):
        target = directory.resolve()
        changed_files = {name: content for name, content in files.items() if not _has_content(target / name, content)}
        removed_names = set(obsolete_names) - files.keys()
        if not (target.exists() and (Path.cwd().is_relative_to(target) or not os.access(target.parent, os.W_OK))):
            try:
                _swap_directory(target, changed_files, removed_names)
                return
            except OSError as error:
                if error.errno not in (errno.EXDEV, errno.EBUSY):
                    raise
        _replace_files({target / name: content for name, content in changed_files.items()})
        for name in removed_names:
            (target / name).unlink(missing_ok=True)


@contextmanager
def translate_write_errors(path: Path, error_type: type[ArgxaiError], field: str) -> Iterator[None]:
    """Convert an `OSError` to an error that names the destination instead of a staged file.

    Args:
        path: The destination, as the user gave it.
        error_type: The exception class to raise.
        field: The option that the error names.

    Raises:
        BrokenPipeError: Unchanged, if the reader of a pipe has exited.
        error_type: On any other `OSError`.
    """
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise error_type(f"Cannot write {path}: {error.strerror or error}.", field=field) from None


@contextmanager
def _defer_signals() -> Iterator[None]:
    """Deliver termination signals after the block. A signal mask would not do, as it covers only one thread."""
    pending_signals: list[int] = []
    with ExitStack() as cleanup:
        cleanup.callback(lambda: signal.raise_signal(pending_signals[0]) if pending_signals else None)
        if threading.current_thread() is threading.main_thread():
            for signal_number in _TERMINATION_SIGNALS:
                if (handler := signal.getsignal(signal_number)) not in (None, signal.SIG_IGN):
                    cleanup.callback(signal.signal, signal_number, handler)
                    signal.signal(signal_number, lambda received_number, _: pending_signals.append(received_number))
        yield


def _is_special_file(path: Path) -> bool:
    return str(path).startswith(_DESCRIPTOR_PATH_PREFIXES) or (path.exists() and not path.is_file())


def _has_content(path: Path, content: bytes | Path) -> bool:
    return path.is_file() and path.read_bytes() == _read_content(content)


def _read_content(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _get_creation_mode(content: bytes | Path) -> int:
    return (content.stat().st_mode & 0o777) | PRIVATE_FILE_MODE if isinstance(content, Path) else DEFAULT_FILE_MODE


def _build_staging_path(target: Path) -> Path:
    return target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")  # within the 255-byte limit of a name


def _copy_permissions(source: Path, destination: Path) -> None:
    """Copy the mode and access control list and, as far as this process may, the owner and group."""
    source_status = source.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(destination, -1, source_status.st_gid)
            os.chown(destination, source_status.st_uid, -1)
    with suppress(PermissionError):  # FAT and SMB mounts have fixed permissions
        shutil.copystat(source, destination)
        os.utime(destination)
        if destination.stat().st_gid != source_status.st_gid:  # another group must not gain the old group's access
            destination.chmod(source_status.st_mode & ~stat.S_IRWXG)


@contextmanager
def _create_file(path: Path, replaced_path: Path, mode: int) -> Iterator[BinaryIO]:
    """Yield a new file at `path` with the permissions of `replaced_path`, or else `mode`, and sync it at the end.

    Raises:
        IsADirectoryError: If `replaced_path` is a directory.
    """
    if replaced_path.is_dir():
        raise IsADirectoryError(errno.EISDIR, f"{replaced_path.name} is a directory")
    is_replacement = replaced_path.exists()
    creation_mode = PRIVATE_FILE_MODE if is_replacement else mode
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, creation_mode)) as stream:
        if is_replacement:
            _copy_permissions(replaced_path, path)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _open_staged_file(target: Path, mode: int, cleanup: ExitStack) -> Iterator[tuple[Path, BinaryIO]]:
    """Yield the path and stream of a new file beside `target`, which `cleanup` removes unless it has been renamed.

    Raises:
        PermissionError: If `target` is write-protected.
    """
    if target.exists() and not os.access(target, os.W_OK):  # a rename would ignore the write protection
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    for directory in reversed(target.parents):
        if not directory.exists():
            cleanup.callback(_remove_if_empty, directory)
    _create_parent_directories(target)
    staged_path = _build_staging_path(target)
    cleanup.callback(staged_path.unlink, missing_ok=True)
    with _create_file(staged_path, target, mode) as stream:
        yield staged_path, stream


def _remove_if_empty(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()


def _create_parent_directories(path: Path) -> None:
    with suppress(FileExistsError):  # the next call fails with the clearer "Not a directory"
        path.parent.mkdir(parents=True, exist_ok=True)


def _replace_files(contents_by_target: Mapping[Path, bytes | Path]) -> None:
    targets_by_staged_path = {}
    with ExitStack() as cleanup:
        for target, content in contents_by_target.items():
            with _open_staged_file(target, _get_creation_mode(content), cleanup) as (staged_path, stream):
                stream.write(_read_content(content))
            targets_by_staged_path[staged_path] = target
        for staged_path, target in targets_by_staged_path.items():
            staged_path.replace(target)


def _swap_directory(target: Path, files: FileContents, removed_names: set[str]) -> None:
    _create_parent_directories(target)
    private_directory = _build_staging_path(target)
    private_directory.mkdir(0o700)
    staged_directory, backup_directory = private_directory / "new", private_directory / "old"
    try:
        changes = {Path(name): None for name in removed_names} | {Path(name): files[name] for name in files}
        _stage_directory(target, staged_directory, changes)
        if not target.exists():
            staged_directory.rename(target)
        elif not _exchange_paths(staged_directory, target):
            target.rename(backup_directory)
            staged_directory.rename(target)
    finally:
        if backup_directory.exists() and not target.exists():
            backup_directory.rename(target)  # if this fails too, the backup is not removed
        for parent, subdirectory_names, _ in private_directory.walk():
            for name in subdirectory_names:
                with suppress(OSError):
                    (parent / name).chmod(0o700)  # a read-only directory cannot be emptied
        shutil.rmtree(private_directory, ignore_errors=True)


def _stage_directory(
    source: Path, destination: Path, changes: Mapping[Path, bytes | Path | None], *, is_shared: bool = False
) -> None:
    """Create `destination` as `source`, which may be absent, with `changes` applied.

    Args:
        source: The existing directory.
        destination: The directory to create.
        changes: The new content by relative path, or None to omit the file.
        is_shared: Whether `source` lies behind a symbolic link, so that its entries are linked to instead of moved.
    """
    destination.mkdir()
    old_names = {path.name for path in source.iterdir()} if source.exists() else set()
    if source.exists():
        _copy_permissions(source, destination)  # first, as new files inherit its group and access control list
        destination.chmod(destination.stat().st_mode | stat.S_IRWXU)
    for name in old_names | {path.parts[0] for path, content in changes.items() if content is not None}:
        old_path, new_path = source / name, destination / name
        nested_changes = {path.relative_to(name): changes[path] for path in changes if path.parts[0] == name}
        is_link = is_shared or old_path.is_symlink()
        if Path(name) in changes:
            if (content := changes[Path(name)]) is not None:
                with _create_file(new_path, old_path, _get_creation_mode(content)) as stream:
                    stream.write(_read_content(content))
        elif any(content is not None for content in nested_changes.values()) or (old_path.is_dir() and not is_link):
            _stage_directory(old_path, new_path, nested_changes, is_shared=is_link)
        elif is_link:
            new_path.symlink_to(old_path.resolve() if is_shared else old_path.readlink())
        else:
            _link_or_copy_file(old_path, new_path)
    if source.exists():
        _copy_permissions(source, destination)


def _link_or_copy_file(source: Path, destination: Path) -> None:
    try:
        destination.hardlink_to(source)
    except OSError as error:
        if error.errno == errno.EXDEV:  # a mount point, whose files must not be removed with the old directory
            raise
        with _create_file(destination, source, PRIVATE_FILE_MODE) as stream, source.open("rb") as source_stream:
            shutil.copyfileobj(source_stream, stream)


def _exchange_paths(first_path: Path, second_path: Path) -> bool:
    """Return True after swapping two paths in one system call, or False where that is unsupported or fails."""
    import ctypes

    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None) if os.name == "posix" else None
    arguments = (_AT_FDCWD, os.fsencode(first_path), _AT_FDCWD, os.fsencode(second_path), _RENAME_EXCHANGE)
    return renameat2 is not None and renameat2(*arguments) == 0
