"""The ids, rows and extreme values of a training table, by which a patient could be recognized in a pack."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from argxai.pack import Pack

_MIN_ID_LENGTH = 4  # a shorter id occurs in any file by chance
_MIN_NUMERIC_ID_LENGTH = 6


def round_significant(number: float) -> float:
    """Return `number` with six significant digits, so that its single- and double-precision forms are equal.

    Args:
        number: Any number.
    """
    return float(f"{number:.6g}")


@dataclass(frozen=True)
class TrainingData:
    """What identifies the patients of a training table.

    Attributes:
        ids: The values of the columns that are no findings and have a different value in most rows.
        rows: The numbers of each row that has at least two which no other row has in that column.
        extremes: By finding, the minimum and the maximum, where only one row has it.
        unique_numbers: The numbers that occur only once in the whole table.
    """

    ids: frozenset[str]
    rows: tuple[frozenset[float], ...]
    extremes: dict[str, frozenset[float]]
    unique_numbers: frozenset[float]

    @classmethod
    def from_table(cls, pack: Pack, table: Any) -> Self:
        """Return the identifying values of a table.

        Args:
            pack: Supplies the findings, which are matched to the columns by name.
            table: A DataFrame, or the path of a table.
        """
        import pandas as pd

        from argxai.families.tabular.table_files import read_frame

        frame = read_frame(Path(table)) if isinstance(table, str | os.PathLike) else pd.DataFrame(table)
        ids: set[str] = set()
        numbers_by_finding = {}
        for name, values in [*frame.items(), (None, frame.index.to_series())]:
            finding = None if name is None else pack.findings_reader.match_finding(str(name))
            if finding is None:
                texts = {str(value) for value in values.dropna()}
                if 2 * len(texts) > len(values) and not pd.api.types.is_float_dtype(values):
                    ids |= {
                        text
                        for text in texts
                        if len(text) >= (_MIN_NUMERIC_ID_LENGTH if text.isdecimal() else _MIN_ID_LENGTH)
                    }
            elif finding.cuts or not finding.states:
                numbers_by_finding[finding.id] = (
                    pd.to_numeric(values, errors="coerce").astype(float).map(round_significant)
                )
        numbers = pd.DataFrame({name: values.to_numpy() for name, values in numbers_by_finding.items()})
        unique_numbers = pd.DataFrame({name: values.drop_duplicates(keep=False) for name, values in numbers.items()})
        identifiable_rows = numbers.loc[unique_numbers.index[unique_numbers.count(axis=1) >= 2]]
        return cls(
            frozenset(ids),
            tuple(frozenset(row.dropna()) for _, row in identifiable_rows.iterrows()),
            {
                str(name): frozenset({float(values.min()), float(values.max())} & set(unique_numbers[name].dropna()))
                for name, values in numbers.items()
            },
            frozenset(pd.Series(numbers.to_numpy().ravel()).drop_duplicates(keep=False).dropna()),
        )
