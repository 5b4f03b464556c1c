"""Directory snapshots and real write failures."""

import resource
import stat
from contextlib import contextmanager


def read_tree(directory):
    """Return the bytes of every file, hidden ones included, by relative path."""
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def write_tree(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return directory


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@contextmanager
def limit_file_size(max_bytes):
    """Make a write past `max_bytes` fail with EFBIG, as `ulimit -f` does. Python ignores SIGXFSZ."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
