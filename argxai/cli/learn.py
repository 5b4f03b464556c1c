"""Implement `argxai learn`, which learns or updates a Bayesian network pack from a table of patients."""

from enum import StrEnum
from typing import Annotated

import typer

from argxai.console import cohort_options, table_options
from argxai.console.cohort_options import RepeatedValues
from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.console.table_options import split_comma_separated
from argxai.schema.errors import OptionError

_NETWORK_PANEL, _UPDATE_PANEL = "The network", "Updating a pack"
_NEW_PACK_OPTIONS = (
    "ignore", "categorical", "numeric", "state", "fixed", "risk_factor", "structure", "prior", "smoothing",
    "ranges", "add_state",
)  # fmt: skip


class NetworkStructureChoice(StrEnum):
    """The values of `--structure`."""

    auto = "auto"
    naive = "naive"
    tree = "tree"


def learn_network(
    context: typer.Context,
    table: cohort_options.TableArgument,
    target: Annotated[list[str], typer.Option(help="The column of diagnoses. Repeat it for one column per disease.")],
    out: cohort_options.OutputOption,
    overwrite: cohort_options.OverwriteOption = False,
    keep_rows: cohort_options.KeepRowsOption = False,
    diagnosis: cohort_options.DiagnosisOption = None,
    ignore: cohort_options.IgnoreOption = None,
    categorical: cohort_options.CategoricalOption = None,
    numeric: Annotated[
        RepeatedValues, typer.Option(help="Columns to cut into ranges.", rich_help_panel=cohort_options.COLUMNS_PANEL)
    ] = None,
    state: cohort_options.StateOption = None,
    add_state: Annotated[
        RepeatedValues,
        typer.Option(
            help="COLUMN=STATE: a state that no row has, but a case may.", rich_help_panel=cohort_options.COLUMNS_PANEL
        ),
    ] = None,
    patient: cohort_options.PatientOption = None,
    fixed: cohort_options.FixedOption = None,
    risk_factor: Annotated[
        RepeatedValues,
        typer.Option(help="Columns that come before the disease: gives three layers.", rich_help_panel=_NETWORK_PANEL),
    ] = None,
    structure: Annotated[
        NetworkStructureChoice,
        typer.Option(help="Whether signs may depend on each other.", rich_help_panel=_NETWORK_PANEL),
    ] = NetworkStructureChoice.auto,
    prior: Annotated[
        RepeatedValues,
        typer.Option(help="DIAGNOSIS=SHARE, where the table's is not yours.", rich_help_panel=_NETWORK_PANEL),
    ] = None,
    smoothing: Annotated[
        float, typer.Option(help="Imagined patients in each cell.", rich_help_panel=_NETWORK_PANEL)
    ] = 0.5,
    ranges: Annotated[
        int, typer.Option(min=2, max=20, help="The most ranges per number.", rich_help_panel=_NETWORK_PANEL)
    ] = 4,
    folds: Annotated[int, typer.Option(min=2, help="For cross-validation.", rich_help_panel=_NETWORK_PANEL)] = 10,
    seed: Annotated[int, typer.Option(min=0, help="For assigning the folds.", rich_help_panel=_NETWORK_PANEL)] = 0,
    update: Annotated[
        str | None, typer.Option(help="A network pack to start from, such as tloc.", rich_help_panel=_UPDATE_PANEL)
    ] = None,
    strength: Annotated[
        float | None,
        typer.Option(help="How many patients each row of its tables is worth.", rich_help_panel=_UPDATE_PANEL),
    ] = None,
    columns: table_options.ColumnsOption = None,
    no_header: table_options.NoHeaderOption = False,
    sheet: table_options.SheetOption = None,
    decimal: table_options.DecimalOption = None,
    encoding: table_options.EncodingOption = None,
) -> None:
    """Learn a Bayesian network pack from a table of patients, or update an existing pack with the table."""
    from argxai.console.metric_tables import print_metrics
    from argxai.pack import load_pack
    from argxai.training.networks.cohort import Roles
    from argxai.training.networks.learning import Settings, learn_pack
    from argxai.training.networks.updating import update_pack

    options = table_options.build_table_options(columns, no_header, sheet, decimal, encoding)
    for name in _NEW_PACK_OPTIONS if update else ("strength",):
        if (parameter_source := context.get_parameter_source(name)) and parameter_source.name == "COMMANDLINE":
            raise OptionError(f"--{name.replace('_', '-')} {'cannot be used with' if update else 'requires'} --update.")
    diagnoses = table_options.parse_value_lists(diagnosis, "diagnosis")
    if update:
        pack = load_pack(update)
        if pack.spec.mode == "exclusive" and len(target) > 1:
            raise OptionError(f"Pack '{pack.spec.id}' takes exactly one --target, got {len(target)}.", field="target")
        training_result = update_pack(
            pack,
            table,
            out,
            target=target[0] if pack.spec.mode == "exclusive" else None,
            diagnoses=diagnoses,
            strength=strength,
            patient=patient,
            folds=folds,
            seed=seed,
            options=options,
            overwrite=overwrite,
            keep_rows=keep_rows,
        )
    else:
        additional_states = table_options.parse_value_lists(add_state, "add-state")
        roles = Roles(
            target,
            diagnoses,
            split_comma_separated(ignore),
            split_comma_separated(categorical),
            split_comma_separated(numeric),
            split_comma_separated(state),
            patient,
            additional_states,
        )
        priors = {
            name: _parse_prior(raw_prior) for name, raw_prior in table_options.parse_name_value_pairs(prior, "prior")
        }
        settings = Settings(
            split_comma_separated(risk_factor),
            structure.value,
            smoothing,
            priors,
            ranges,
            split_comma_separated(fixed),
            folds,
            seed,
        )
        training_result = learn_pack(table, roles, out, settings, options, overwrite=overwrite, keep_rows=keep_rows)
    spec = training_result.spec
    print_to_stdout(f"Wrote {out}: {len(spec.hypotheses)} hypotheses ({spec.mode}) and {len(spec.findings)} findings.")
    for finding in spec.findings:
        if finding.cuts and not update:
            print_to_stdout(f"{finding.id}: {' | '.join(finding.states)}")
    print_metrics({name: value for name, value in spec.card.metrics.items() if name != "learned_from"})
    for column, reason in training_result.left_out.items():
        print_to_stderr(f"Column '{column}' is left out: {reason}.")
    table_options.report_unmatched_columns(training_result.tally.unmatched)
    table_options.report_row_failures(training_result.tally)


def _parse_prior(text: str) -> float:
    try:
        return float(text.strip().removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        raise OptionError(f"--prior must be a number, got '{text}'.", field="prior", cure="Write 0.2 or 20%.") from None
