"""Content hashes, which serve as the versions of packs and templates."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from argxai.io.resources import iter_visible_files
from argxai.schema.errors import PackError


def compute_content_hash(file_digests: Iterable[tuple[str, bytes]]) -> str:
    """Return a 16-digit hexadecimal hash of a sequence of files.

    Args:
        file_digests: Pairs of file name and SHA-256 digest. Their order affects the hash.
    """
    return hashlib.sha256(b"".join(name.encode() + digest for name, digest in file_digests)).hexdigest()[:16]


def hash_directory(directory: Path) -> str:
    """Return a 16-digit hexadecimal hash of the relative paths and contents of a directory's visible files.

    Args:
        directory: The root directory.

    Raises:
        PackError: If a file is unreadable.
    """

    def hash_file(path: Path) -> bytes:
        try:
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").digest()
        except OSError as error:
            hint = "Remove the symbolic link, or restore its target." if path.is_symlink() else None
            raise PackError(f"Cannot read {path}: {error.strerror}.", cure=hint) from None

    return compute_content_hash(
        (path.relative_to(directory).as_posix(), hash_file(path)) for path in iter_visible_files(directory)
    )
