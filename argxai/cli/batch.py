"""Implement `argxai batch`, which explains every row of a table."""

import time
from pathlib import Path
from typing import Annotated

import typer

from argxai.cli.case_options import PackArgument, TemplatesOption
from argxai.cli.groups import GeneratedCommand
from argxai.cli.option_flags import build_scalar_option_parameters, read_scalar_options
from argxai.console import table_options
from argxai.console.output import print_to_stderr


def explain_table(
    context: typer.Context,
    pack: PackArgument,
    table: table_options.TableArgument,
    out: Annotated[Path, typer.Option(help="The JSON Lines file to write.")],
    further_kept_columns: table_options.FurtherKeptColumnsArgument = None,
    keep: table_options.KeepOption = None,
    templates: TemplatesOption = None,
    workers: table_options.WorkersOption = None,
    scheduler: table_options.SchedulerOption = None,
    columns: table_options.ColumnsOption = None,
    no_header: table_options.NoHeaderOption = False,
    sheet: table_options.SheetOption = None,
    decimal: table_options.DecimalOption = None,
    encoding: table_options.EncodingOption = None,
) -> None:
    """Explain every row of a table, and write one explanation or error record per line, in row order."""
    from argxai.batch.job import open_batch
    from argxai.console.progress import show_row_progress
    from argxai.io.atomic import open_atomic_file
    from argxai.pack import load_pack

    table_options.validate_output_path(out, table)
    options = table_options.build_table_options(columns, no_header, sheet, decimal, encoding)
    loaded_pack = load_pack(pack, templates=templates)
    explain_options = read_scalar_options(context.params)
    kept_columns = table_options.merge_kept_columns(keep, further_kept_columns)
    start_time = time.perf_counter()
    with open_batch(
        loaded_pack, table, options, keep=kept_columns, workers=workers, scheduler=scheduler, **explain_options
    ) as job:
        tally, reported_column_count = job.tally, len(job.tally.unmatched)
        table_options.report_unmatched_columns(tally.unmatched)
        with open_atomic_file(out) as stream, show_row_progress() as report_progress:
            for lines in job:
                stream.write(lines)
                report_progress(tally.rows, job.estimated_row_count)
    table_options.report_unmatched_columns(tally.unmatched[reported_column_count:])  # any JSON Lines row can add keys
    elapsed_seconds = time.perf_counter() - start_time
    print_to_stderr(
        f"Wrote {out}: {tally.rows - tally.failed:,} of {tally.rows:,} rows explained in {elapsed_seconds:.1f} s."
    )
    table_options.report_row_failures(tally)


COMMAND = GeneratedCommand(explain_table, build_scalar_option_parameters)
