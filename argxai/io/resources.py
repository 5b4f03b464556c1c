"""Locate the package's resource directories, and list the files of a pack or template directory."""

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path


def get_resource_directory(directory_name: str) -> Path:
    """Return the installed path of a resource directory of the package.

    Args:
        directory_name: `"knowledge"` or `"templates"`.
    """
    return Path(import_module(f"argxai.{directory_name}").__path__[0])


def iter_visible_files(directory: Path) -> Iterator[Path]:
    """Yield files recursively in sorted order, skipping names that start with `.` or `__`.

    Args:
        directory: The root directory. Symbolic links are followed.
    """
    for parent, subdirectories, file_names in os.walk(directory, followlinks=True):
        subdirectories[:] = sorted(
            subdirectory for subdirectory in subdirectories if not subdirectory.startswith((".", "__"))
        )
        yield from (
            Path(parent, file_name) for file_name in sorted(file_names) if not file_name.startswith((".", "__"))
        )
