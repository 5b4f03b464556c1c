"""Read the texts and the records of numbers that a pack stores, whatever its family."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from zipfile import ZipFile, is_zipfile

import numpy as np

from argxai.families.tabular.model import BackgroundModel
from argxai.io.resources import iter_visible_files
from argxai.pack import Pack
from argxai.testing.training_data import round_significant

_NUMBER_PATTERN = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[+-]?\d+)?(?![\w.])")
_TABLE_SUFFIXES = (".jsonl", ".csv", ".tsv")


@dataclass(frozen=True)
class StoredFile:
    """A file of a pack, or a member of an archive in it.

    Attributes:
        name: The path inside the pack.
        text: The content of a text file or of an array of strings.
        records: The numbers in each line of a table, or in each row of a matrix.
    """

    name: str
    text: str = ""
    records: tuple[frozenset[float], ...] = ()


def find_numbers(text: str) -> frozenset[float]:
    """Return the numbers in a text, with six significant digits.

    Args:
        text: Any text, such as JSON or YAML.
    """
    return frozenset(round_significant(float(number)) for number in set(_NUMBER_PATTERN.findall(text)))


def iter_stored_files(pack: Pack) -> Iterator[StoredFile]:
    """Yield the pack's files, except binary ones that hold no NumPy array. An in-memory pack yields what it would save.

    Args:
        pack: Any pack.
    """
    if pack.directory:
        for path in iter_visible_files(pack.directory):
            yield from _parse_file(path.relative_to(pack.directory).as_posix(), path.read_bytes())
        return
    yield StoredFile("pack.yaml", pack.spec.model_dump_json())
    if isinstance(pack.model, BackgroundModel):
        for name, content in pack.model.background.serialize_files(pack.spec.hypothesis_ids).items():
            yield from _parse_file(name, content)


def _parse_file(name: str, content: bytes) -> Iterator[StoredFile]:
    if name.endswith(".npy"):
        array = np.load(io.BytesIO(content), allow_pickle=False)
        if array.dtype.kind in "USiu":
            yield StoredFile(name, "\n".join(array.ravel().astype(str)))
        elif array.dtype.kind == "f" and array.ndim == 2:
            yield StoredFile(name, records=tuple(frozenset(map(round_significant, row)) for row in array.tolist()))
    elif is_zipfile(io.BytesIO(content)):
        with ZipFile(io.BytesIO(content)) as archive:
            for member_name in archive.namelist():
                yield from _parse_file(f"{name}/{member_name}", archive.read(member_name))
    else:
        with suppress(UnicodeDecodeError):
            text = content.decode()
            lines = text.splitlines() if name.endswith(_TABLE_SUFFIXES) else []
            yield StoredFile(name, text, tuple(map(find_numbers, lines)))
