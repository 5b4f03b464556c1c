"""The progress bar of the commands that process every row of a table."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console


@contextmanager
def show_row_progress() -> Iterator[Callable[[int, int | None], None]]:
    """Show a transient progress bar on standard error, if that is a terminal.

    Yields:
        A function that takes the number of processed rows and the estimated total, or None if that is unknown.
    """
    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
        transient=True,
    ) as progress_bar:
        task = progress_bar.add_task("", total=None)
        yield lambda row_count, total: progress_bar.update(task, completed=row_count, total=total)
