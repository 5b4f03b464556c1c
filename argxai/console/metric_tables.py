"""Print evaluation metrics as terminal tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from argxai.console.output import escape_control_characters


def print_metrics(metrics: Mapping[str, Any]) -> None:
    """Print the scalar metrics, then one table per list or mapping of rows.

    Args:
        metrics: The metrics of any model, keyed by name.
    """
    console = Console(width=None if Console().is_terminal else 200)
    tables = {}
    for name, value in metrics.items():
        if isinstance(value, Mapping) and value and all(isinstance(row, Mapping) for row in value.values()):
            tables[name] = [{"": key, **row} for key, row in value.items()]
        elif isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
            tables[name] = value
        else:
            console.print(Text(f"{_format_name(name)}: {_format_value(value)}"), soft_wrap=True)
    for name, rows in tables.items():
        console.print(
            Text(f"\n{_format_name(name)}{' (rows: the true diagnosis)' * (name == 'confusion')}", style="bold")
        )
        console.print(_build_table(rows))


def _build_table(rows: Sequence[Mapping[str, Any]]) -> Table:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for key in keys:
        table.add_column(Text(_format_name(key)), justify="right" if key else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_format_value(row.get(key))) for key in keys))
    return table


def _format_name(name: str) -> str:
    return escape_control_characters(name).replace("_", " ")


def _format_value(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{_format_name(key)} {_format_value(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_format_value, value))
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else escape_control_characters(str(value))
