"""Read a table file into a DataFrame."""

from pathlib import Path

import pandas as pd

from argxai.io.findings import UNKNOWN_TOKENS
from argxai.io.names import normalize_name
from argxai.io.tables.reader import TableOptions, open_table


def read_frame(path: Path, options: TableOptions | None = None, text_column: str | None = None) -> pd.DataFrame:
    """Return a table file as a DataFrame, with each column parsed as numbers, booleans or text.

    Args:
        path: A table in any supported format.
        options: The table parsing options, or None for the defaults.
        text_column: A column to keep as unparsed text, such as an id column.
    """
    cells = read_text_frame(path, options)
    for name, texts in cells.items():
        if text_column is not None and normalize_name(name) == normalize_name(text_column):
            continue
        unknown_mask = texts.map(normalize_name).isin(UNKNOWN_TOKENS)
        numbers = pd.to_numeric(texts.mask(unknown_mask), errors="coerce")
        if numbers.notna().equals(~unknown_mask):
            cells[name] = numbers
        elif texts[~unknown_mask].str.lower().isin(["true", "false"]).all():
            cells[name] = (texts.str.lower() == "true").astype("boolean").mask(unknown_mask)
        else:  # in a text column, "NA" may be a state
            cells[name] = texts.mask(texts.isin(["", "?"]))
    return cells


def read_text_frame(path: Path, options: TableOptions | None) -> pd.DataFrame:
    """Return a table file as a DataFrame of unparsed text.

    Args:
        path: A table in any supported format.
        options: The table parsing options, or None for the defaults.
    """
    with open_table(path, options) as table:
        return pd.DataFrame(
            [[str(row.get_cell(name)) for name in table.column_names] for row in table], columns=table.column_names
        )
