"""Read and write the embeddings file: an .npz with a JSON header, written atomically and without pickles."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.lib.npyio import NpzFile
from numpy.typing import NDArray

from argxai.embeddings.arrays import NUMPY_LOAD_ERRORS
from argxai.io.atomic import open_atomic_file
from argxai.io.documents import parse_json, validate_document
from argxai.schema.base import FORMAT_VERSION, Schema
from argxai.schema.embeddings import ProjectionMethod, View
from argxai.schema.errors import CaseError, OptionError
from argxai.schema.explanation import PackVersion
from argxai.schema.phrases import Phrases
from argxai.schema.spec import Finding

_HEADER_KEY = "argxai_embeddings"


class StoredRecording(Schema):
    """The metadata of one recording, whose samples are stored as a separate array."""

    name: str
    rate: float | None
    channels: tuple[str, ...]
    site: str | None


class EmbeddingsHeader(Schema):
    """The JSON header of an embeddings file.

    The arrays for the n-th view, table or row are `points/n`, `probabilities/n`, `table/n` and `recording/n/k`. The
    other arrays are `truth`, `patients` and `unsafe`.
    """

    format: Literal[1] = FORMAT_VERSION
    method: ProjectionMethod
    neighbours: int
    seed: int
    pack: PackVersion | None
    phrases: dict[str, Phrases]  # the pack's, by language
    hypotheses: list[str]
    multilabel: bool
    positive: str | None
    max_error: float | None
    trained_on_rows: bool
    views: list[View]
    tables: dict[str, tuple[Finding, ...]]
    ids: list[str]
    recordings: list[list[StoredRecording]]  # by row; none for a pack on findings


class EmbeddingsFileReader:
    """An open embeddings file. Arrays are read lazily, and from the original file even after it is replaced."""

    def __init__(self, path: Path) -> None:
        """Open the file and validate its header.

        Args:
            path: The embeddings file.

        Raises:
            CaseError: If the file is unreadable, is not an embeddings file, or has an invalid header.
        """
        self._path = path
        try:
            archive = np.load(path)
        except NUMPY_LOAD_ERRORS as error:
            raise CaseError(
                f"Cannot read {path}: {getattr(error, 'strerror', None) or 'the file is corrupt'}."
            ) from None
        if not isinstance(archive, NpzFile) or _HEADER_KEY not in archive:
            raise CaseError(
                f"{path} is not an embeddings file.", cure="Create an embeddings file with `argxai embeddings build`."
            )
        self._arrays = archive
        try:
            self.header = validate_document(
                parse_json(self.read_array(_HEADER_KEY).tobytes(), "its header"), EmbeddingsHeader
            )
        except CaseError as error:
            raise CaseError(f"Cannot read {path}: {error.message}", field=error.field, cure=error.cure) from None

    def read_array(self, name: str) -> NDArray[Any]:
        """Return a stored array.

        Args:
            name: The key of the array.

        Raises:
            CaseError: If the array is missing or corrupt.
        """
        try:
            return np.asarray(self._arrays[name])
        except (KeyError, *NUMPY_LOAD_ERRORS):
            raise CaseError(
                f"Array '{name}' of {self._path.name} is missing or corrupt.", cure="Rerun `argxai embeddings build`."
            ) from None

    def read_optional_array(self, name: str) -> NDArray[Any] | None:
        """Return a stored array, or None if the file does not contain it.

        Args:
            name: The key of the array.
        """
        return self.read_array(name) if name in self._arrays else None


def check_destination(path: Path, overwrite: bool) -> None:
    """Check that an embeddings file may be written to a path.

    Args:
        path: The destination.
        overwrite: Whether an existing embeddings file may be replaced.

    Raises:
        OptionError: If `path` exists and either is not an embeddings file or `overwrite` is False.
    """
    if not path.exists():
        return
    try:
        EmbeddingsFileReader(path)
    except CaseError:
        raise OptionError(
            f"{path} exists and is not an embeddings file.", field="out", cure="Set --out to a different path."
        ) from None
    if not overwrite:
        raise OptionError(
            f"{path} already exists.", field="out", cure="Set --out to a different path, or pass --overwrite."
        )


def write_embeddings_file(path: Path, header: EmbeddingsHeader, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write an embeddings file atomically.

    Args:
        path: The destination. Its parent directories are created.
        header: The JSON header.
        arrays: The arrays, keyed as described in `EmbeddingsHeader`.

    Raises:
        OptionError: If the file cannot be written.
    """
    members: dict[str, Any] = {_HEADER_KEY: np.frombuffer(header.model_dump_json().encode(), np.uint8), **arrays}
    with open_atomic_file(path) as stream:
        np.savez_compressed(stream, **members)
