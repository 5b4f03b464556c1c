"""Define the options and the standard error reporting shared by the commands that read a table."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from argxai.console.output import print_to_stderr
from argxai.schema.errors import OptionError

if TYPE_CHECKING:
    from argxai.io.tables.reader import TableOptions
    from argxai.modalities.findings.table_cases import Tally

ROW_FAILURE_EXIT_CODE = 3  # the command completed, but some rows failed
_MAX_PRINTED_FAILURES = 10
_TABLE_PANEL = "Reading the table"

TableArgument = Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx, Parquet or JSON Lines file, a case to a row.")]
WorkersOption = Annotated[int | None, typer.Option(min=1, help="Processes to use.", show_default="all cores")]
SchedulerOption = Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")]
KeepOption = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN...", help="Columns, such as ids, to copy into the output.")
]
# An option takes one value, so the further values of `--keep A B` are parsed as positional arguments.
FurtherKeptColumnsArgument = Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")]
ColumnsOption = Annotated[
    str | None,
    typer.Option(help="Names for a table without a header, with commas between.", rich_help_panel=_TABLE_PANEL),
]
NoHeaderOption = Annotated[
    bool, typer.Option("--no-header", help="Call the columns column_1, column_2, ...", rich_help_panel=_TABLE_PANEL)
]
SheetOption = Annotated[str | None, typer.Option(help="The sheet of a workbook.", rich_help_panel=_TABLE_PANEL)]
DecimalOption = Annotated[str | None, typer.Option(help="The decimal mark: '.' or ','.", rich_help_panel=_TABLE_PANEL)]
EncodingOption = Annotated[
    str | None, typer.Option(help="The text encoding, if not UTF-8.", rich_help_panel=_TABLE_PANEL)
]


def build_table_options(
    columns: str | None, no_header: bool | None, sheet: str | None, decimal: str | None, encoding: str | None
) -> TableOptions:
    """Return the `TableOptions` for a command's table flags.

    Args:
        columns: Comma-separated column names, for a table without a header.
        no_header: Whether the table has no header. None if the command has neither `--no-header` nor `--columns`.
        sheet: The name of a workbook's sheet.
        decimal: The decimal separator, or None to detect it.
        encoding: The text encoding, or None for UTF-8.

    Raises:
        OptionError: If `decimal` is not ".", "," or None.
    """
    from argxai.io.tables.reader import TableOptions

    if decimal not in (None, ".", ","):
        raise OptionError(f"--decimal must be '.' or ',', got '{decimal}'.", field="decimal")
    return TableOptions(
        header=not no_header,
        columns=tuple(split_comma_separated([columns])) if columns else (),
        sheet=sheet,
        decimal="," if decimal == "," else "." if decimal else None,
        encoding=encoding or TableOptions.encoding,
        offered=("sheet", "decimal", "encoding") if no_header is None else TableOptions.offered,
    )


def merge_kept_columns(keep: list[str] | None, further_columns: list[str] | None) -> list[str]:
    """Return all values of `--keep`.

    Args:
        keep: The first value of each `--keep`.
        further_columns: The positional arguments after the table.

    Raises:
        OptionError: If there are such arguments without `--keep`.
    """
    if further_columns and not keep:
        raise OptionError(f"Unexpected argument '{further_columns[0]}'.", cure="Pass one pack and one table.")
    return [*(keep or ()), *(further_columns or ())]


def validate_output_path(output_path: Path, table_path: Path) -> None:
    """Check that the output does not overwrite the input.

    Args:
        output_path: The value of `--out`.
        table_path: The table that is read.

    Raises:
        OptionError: If both are the same file.
    """
    if output_path.exists() and table_path.exists() and output_path.samefile(table_path):
        message = f"--out would replace the table {table_path}."
        raise OptionError(message, field="out", cure="Choose another output file.")


def split_comma_separated(values: Iterable[str] | None) -> list[str]:
    """Return the stripped, non-empty items of a repeatable option.

    Args:
        values: The option's values, each of which may contain several comma-separated items.
    """
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]


def parse_name_value_pairs(raw_values: Iterable[str] | None, option_name: str) -> list[tuple[str, str]]:
    """Return the (name, value) pair of each `NAME=VALUE` argument.

    Args:
        raw_values: The option's values as passed on the command line.
        option_name: The option's name without the leading dashes, for the error message.

    Raises:
        OptionError: If a name or a value is empty.
    """
    pairs = [(name.strip(), value) for name, _, value in (raw_value.partition("=") for raw_value in raw_values or ())]
    if not all(name and value for name, value in pairs):
        raise OptionError(f"Each value of --{option_name} must have the format NAME=VALUE.", field=option_name)
    return pairs


def parse_value_lists(raw_values: Iterable[str] | None, option_name: str) -> dict[str, list[str]]:
    """Return the values of each name in `NAME=VALUE,VALUE` arguments, merging repeated names.

    Args:
        raw_values: The option's values as passed on the command line.
        option_name: The option's name without the leading dashes, for the error message.

    Raises:
        OptionError: If a name or a value is empty.
    """
    values_by_name: dict[str, list[str]] = {}
    for name, values in parse_name_value_pairs(raw_values, option_name):
        values_by_name.setdefault(name, []).extend(split_comma_separated([values]))
    return values_by_name


def report_unmatched_columns(column_names: Iterable[str]) -> None:
    """Print the columns that match no finding to standard error, if there are any.

    Args:
        column_names: The names of the unmatched columns.
    """
    if quoted_names := ", ".join(f"'{column_name}'" for column_name in column_names):
        print_to_stderr(f"Columns that match no finding, and are not used: {quoted_names}.")


def report_row_failures(tally: Tally) -> None:
    """Print the table reader's notes and the first failed rows to standard error.

    Args:
        tally: The row counts, failures and notes of the table.

    Raises:
        typer.Exit: With `ROW_FAILURE_EXIT_CODE`, if any row failed.
    """
    for note in tally.notes:
        print_to_stderr(note)
    for failure in tally.failures[:_MAX_PRINTED_FAILURES]:
        print_to_stderr(f"Row {failure.row} (line {failure.line}): {failure.error}")
    if tally.failed:
        truncation_note = (
            f"; the first {_MAX_PRINTED_FAILURES} are above" if tally.failed > _MAX_PRINTED_FAILURES else ""
        )
        print_to_stderr(f"{tally.failed:,} of {tally.rows:,} rows failed{truncation_note}.")
        raise typer.Exit(ROW_FAILURE_EXIT_CODE)
