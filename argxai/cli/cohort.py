"""Implement `argxai cohort`, which summarizes the explanations of a table in one report."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from argxai.cli.case_options import PackArgument, TemplatesOption
from argxai.cli.groups import GeneratedCommand
from argxai.cli.option_flags import build_scalar_option_parameters, read_scalar_options
from argxai.console import table_options
from argxai.console.output import print_to_stderr
from argxai.schema.errors import OptionError


def write_cohort_report(
    context: typer.Context,
    pack: PackArgument,
    table: table_options.TableArgument,
    out: Annotated[Path, typer.Option(help="The .html or .json file to write.")],
    further_kept_columns: table_options.FurtherKeptColumnsArgument = None,
    target_column: Annotated[str | None, typer.Option("--target", help="The column of true diagnoses.")] = None,
    diagnosis: Annotated[list[str] | None, typer.Option(help="NAME=VALUE,VALUE: the table's values for it.")] = None,
    by: Annotated[str | None, typer.Option(help="The column that defines the subgroups.")] = None,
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
    """Report a table's recurring arguments, weights, conflicts and performance, overall and by subgroup."""
    from argxai.cohort.html import render_cohort_html
    from argxai.cohort.job import summarize_cohort
    from argxai.console.progress import show_row_progress
    from argxai.io.atomic import open_atomic_file
    from argxai.modalities.findings.table_cases import RowFailure, Tally
    from argxai.pack import load_pack

    if (suffix := out.suffix.lower()) not in (".html", ".htm", ".json"):
        raise OptionError(f"--out must end in .html or .json, got {out}.", field="out")
    table_options.validate_output_path(out, table)
    loaded_pack = load_pack(pack, templates=templates)
    with open_atomic_file(out) as stream, show_row_progress() as report_progress:
        report = summarize_cohort(
            loaded_pack,
            table,
            table_options.build_table_options(columns, no_header, sheet, decimal, encoding),
            target=target_column,
            diagnoses=table_options.parse_value_lists(diagnosis, "diagnosis"),
            by=by,
            keep=table_options.merge_kept_columns(keep, further_kept_columns),
            workers=workers,
            scheduler=scheduler,
            report_progress=report_progress,
            **read_scalar_options(context.params),
        )
        content = report.model_dump_json() if suffix == ".json" else render_cohort_html(report, loaded_pack)
        stream.write(f"{content}\n".encode())
    table_options.report_unmatched_columns(report.unmatched_columns)
    print_to_stderr(f"Wrote {out}: {report.overall.cases.count:,} of {report.row_count:,} rows explained.")
    failures = [RowFailure(**failure.model_dump()) for failure in report.failures]
    table_options.report_row_failures(Tally(report.row_count, report.failed_count, failures, notes=report.notes))


COMMAND = GeneratedCommand(
    write_cohort_report, partial(build_scalar_option_parameters, ("audience", "method", "target"))
)
