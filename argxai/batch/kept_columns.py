"""Resolve the columns, such as patient ids, whose cells are copied from a table into the output."""

from collections.abc import Iterable

from argxai.io.names import NormalizedNameIndex
from argxai.io.tables.reader import StreamedTable
from argxai.pack import Pack
from argxai.schema.errors import OptionError, suggest_name


def resolve_kept_columns(table: StreamedTable, keep: str | Iterable[str]) -> tuple[str, ...]:
    """Return the table's headings for the requested names, without duplicates.

    Args:
        table: The open table.
        keep: Column names, matched regardless of case and spacing. A name that is no heading is split at commas.

    Raises:
        OptionError: If the table has no such column.
    """
    column_index = NormalizedNameIndex((column_name, column_name) for column_name in table.column_names)
    kept_columns = []
    for raw_name in [keep] if isinstance(keep, str) else keep:
        for name in filter(None, map(str.strip, [raw_name] if column_index.get(raw_name) else raw_name.split(","))):
            if (column_name := column_index.get(name)) is None:
                message = f"{table.name} has no column '{name[:100]}' to keep."
                raise OptionError(message, field="keep", cure=suggest_name(name, table.column_names))
            kept_columns.append(column_name)
    return tuple(dict.fromkeys(kept_columns))


def exclude_finding_columns(pack: Pack, column_names: Iterable[str]) -> tuple[str, ...]:
    """Return the columns that match no finding. A finding remains a model input when its column is also kept.

    Args:
        pack: Supplies the findings.
        column_names: Headings of the table.
    """
    return tuple(name for name in column_names if pack.findings_reader.match_finding(name) is None)
