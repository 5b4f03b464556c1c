"""Read a table file and explain each of its rows."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from argxai.batch.execution import process_chunks
from argxai.batch.kept_columns import exclude_finding_columns, resolve_kept_columns
from argxai.batch.rows import ChunkResult, explain_chunk, iter_chunks, validate_explain_options
from argxai.io.tables.reader import TableOptions, open_table
from argxai.modalities.findings.table_cases import FindingColumnSelector, Tally
from argxai.pack import Pack
from argxai.schema.case import Upload


class BatchJob:
    """An open table. Iteration yields its JSON lines in order, one chunk at a time, and updates `tally`."""

    def __init__(self, results: Iterator[ChunkResult], tally: Tally, estimated_row_count: int | None) -> None:
        """Wrap an iterator of chunk results.

        Args:
            results: The chunk results, in row order.
            tally: Receives the row and failure counts.
            estimated_row_count: Approximate number of rows, or None if unknown.
        """
        self._results = results
        self.tally = tally
        self.estimated_row_count = estimated_row_count  # None if unknown.

    def __iter__(self) -> Iterator[bytes]:
        for chunk_result in self._results:
            self.tally.rows += chunk_result.row_count
            for failure in chunk_result.failures:
                self.tally.record_failure(failure)
            yield chunk_result.lines


@contextmanager
def open_batch(
    pack: Pack,
    source: Path | Upload,
    options: TableOptions | None = None,
    *,
    keep: str | Iterable[str] = (),
    workers: int | None = 1,
    scheduler: str | None = None,
    **explain_options: Any,
) -> Iterator[BatchJob]:
    """Validate the options and the table's header, and open the table for explanation.

    Args:
        pack: A pack whose input is findings.
        source: The table file.
        options: How to parse the table.
        keep: Columns whose cells are copied as text into each line, under `row_data`.
        workers: Number of processes, or None for all cores.
        scheduler: Address of a Dask scheduler to use instead of local processes.
        **explain_options: Keyword arguments of `Pack.explain`.

    Yields:
        The job. Its `tally` lists the unmatched columns. The output is byte-identical for any `workers` or `scheduler`.

    Raises:
        CaseError: If the pack's input is recordings, or the table cannot be read.
        OptionError: If a style, language, target or kept column is unknown.
    """
    validate_explain_options(pack, explain_options)
    with open_table(source, options, is_expected_column=pack.findings_reader.match_finding) as table:
        tally = Tally(notes=table.notes)
        kept_columns = resolve_kept_columns(table, keep)
        selector = FindingColumnSelector(pack.spec, table, tally, exclude_finding_columns(pack, kept_columns))
        row_chunks = iter_chunks(table, selector, kept_columns)
        process_chunk = partial(explain_chunk, explain_options=explain_options)
        with closing(process_chunks(pack, process_chunk, row_chunks, workers, scheduler)) as results:
            yield BatchJob(results, tally, table.estimated_row_count)
