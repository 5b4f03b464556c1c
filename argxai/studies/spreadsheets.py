"""Serialize tables as CSV that is safe to open in a spreadsheet application."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def to_csv(column_names: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Serialize a table, and prefix an apostrophe to any text that a spreadsheet would evaluate as a formula.

    Args:
        column_names: The header row.
        rows: The data rows.

    Returns:
        UTF-8 CSV with a byte order mark, which Excel needs to detect the encoding.
    """
    output = io.StringIO()
    writer = csv.writer(output)
    for row in (column_names, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_PREFIXES) else cell for cell in row
        )
    return output.getvalue().encode("utf-8-sig")
