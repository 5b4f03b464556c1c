"""Implement `argxai train mlp`."""

from typing import Annotated

import typer

from argxai.console import cohort_options, table_options
from argxai.console.cohort_options import RepeatedValues
from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.console.table_options import split_comma_separated
from argxai.extras import guard_optional_imports
from argxai.schema.errors import OptionError

_NETWORK_PANEL = "The network"


def train_mlp(
    table: cohort_options.TableArgument,
    target: Annotated[str, typer.Option(help="The column of diagnoses or outcomes.")],
    out: cohort_options.OutputOption,
    overwrite: cohort_options.OverwriteOption = False,
    keep_rows: cohort_options.KeepRowsOption = False,
    id_column: Annotated[
        str | None,
        typer.Option(
            "--id",
            help="The column of row ids: by default `id`, or row numbers.",
            rich_help_panel=cohort_options.COLUMNS_PANEL,
        ),
    ] = None,
    patient: cohort_options.PatientOption = None,
    diagnosis: cohort_options.DiagnosisOption = None,
    ignore: cohort_options.IgnoreOption = None,
    categorical: cohort_options.CategoricalOption = None,
    numeric: Annotated[
        RepeatedValues, typer.Option(help="Columns of measurements.", rich_help_panel=cohort_options.COLUMNS_PANEL)
    ] = None,
    state: cohort_options.StateOption = None,
    fixed: cohort_options.FixedOption = None,
    layers: Annotated[
        str, typer.Option(help="The units of each hidden layer.", rich_help_panel=_NETWORK_PANEL)
    ] = "20,20",
    dropout: Annotated[float, typer.Option(rich_help_panel=_NETWORK_PANEL)] = 0.5,
    learning_rate: Annotated[float, typer.Option(rich_help_panel=_NETWORK_PANEL)] = 0.01,
    epochs: Annotated[int, typer.Option(min=1, rich_help_panel=_NETWORK_PANEL)] = 100,
    keep: Annotated[
        str,
        typer.Option(
            help="With --keep-rows: epochs whose activations are kept, beside the last.",
            show_default="10,50",
            rich_help_panel=_NETWORK_PANEL,
        ),
    ] = "",
    max_error: Annotated[
        float | None,
        typer.Option(
            help="Say 'no safe prediction' where the error rate exceeds this fraction.", rich_help_panel=_NETWORK_PANEL
        ),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="For cross-validation.", rich_help_panel=_NETWORK_PANEL)] = 5,
    seed: Annotated[int, typer.Option(min=0, rich_help_panel=_NETWORK_PANEL)] = 0,
    columns: table_options.ColumnsOption = None,
    no_header: table_options.NoHeaderOption = False,
    sheet: table_options.SheetOption = None,
    decimal: table_options.DecimalOption = None,
    encoding: table_options.EncodingOption = None,
) -> None:
    """Train a multilayer perceptron on a table, and make a pack. --keep-rows also stores its activations."""
    from argxai.console.metric_tables import print_metrics
    from argxai.training.networks.cohort import Roles

    with guard_optional_imports("Training"):
        from argxai.training.mlp.network import MlpTrainingConfig
        from argxai.training.mlp.pack import train_mlp_pack
    training_config = MlpTrainingConfig(
        _parse_integers(layers, "layers"), dropout, learning_rate, epochs, _parse_integers(keep, "keep"), seed
    )
    diagnoses = table_options.parse_value_lists(diagnosis, "diagnosis")
    ignored_columns = [*split_comma_separated(ignore), *([id_column] if id_column else [])]
    training_result = train_mlp_pack(
        table,
        Roles(
            [target],
            diagnoses,
            ignored_columns,
            split_comma_separated(categorical),
            split_comma_separated(numeric),
            split_comma_separated(state),
            patient,
        ),
        out,
        training_config,
        id_column=id_column,
        immutable_findings=split_comma_separated(fixed),
        fold_count=folds,
        max_error=max_error,
        table_options=table_options.build_table_options(columns, no_header, sheet, decimal, encoding),
        overwrite=overwrite,
        keep_rows=keep_rows,
    )
    if keep and not keep_rows:
        print_to_stderr("--keep has no effect without --keep-rows, since activations are patients' rows.")
    print_to_stdout(
        f"Wrote {out}: {len(training_result.spec.hypotheses)} hypotheses "
        f"and {len(training_result.spec.findings)} findings."
    )
    print_metrics(training_result.spec.card.metrics)
    for column, reason in training_result.left_out.items():
        print_to_stderr(f"Column '{column}' is left out: {reason}.")
    table_options.report_row_failures(training_result.tally)


def _parse_integers(raw_value: str, option_name: str) -> tuple[int, ...]:
    if not all(item.isdecimal() for item in split_comma_separated([raw_value])):
        raise OptionError(
            f"--{option_name} must be comma-separated whole numbers, got '{raw_value[:60]}'.", field=option_name
        )
    return tuple(map(int, split_comma_separated([raw_value])))
