"""Define the options shared by the commands that create a pack from a table of patients."""

from pathlib import Path
from typing import Annotated

import typer

COLUMNS_PANEL = "The columns"

RepeatedValues = list[str] | None
TableArgument = Annotated[
    Path, typer.Argument(help="A CSV, TSV, xlsx, Parquet or JSON Lines file, a patient to a row.")
]
OutputOption = Annotated[Path, typer.Option(help="The directory for the new pack.")]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace a pack that is in the directory.")]
KeepRowsOption = Annotated[
    bool, typer.Option("--keep-rows", help="Let the pack hold patients' rows, extreme values and small groups.")
]
PatientOption = Annotated[
    str | None, typer.Option(help="The column that tells one patient's rows.", rich_help_panel=COLUMNS_PANEL)
]
DiagnosisOption = Annotated[
    RepeatedValues,
    typer.Option(help="NAME=VALUE,VALUE: name or merge the target's values.", rich_help_panel=COLUMNS_PANEL),
]
IgnoreOption = Annotated[RepeatedValues, typer.Option(help="Columns to leave out.", rich_help_panel=COLUMNS_PANEL)]
CategoricalOption = Annotated[RepeatedValues, typer.Option(help="Columns of states.", rich_help_panel=COLUMNS_PANEL)]
StateOption = Annotated[
    RepeatedValues,
    typer.Option(help="A value, such as NA, that is a state and not unknown.", rich_help_panel=COLUMNS_PANEL),
]
FixedOption = Annotated[
    RepeatedValues, typer.Option(help="Findings that no counterfactual may change.", rich_help_panel=COLUMNS_PANEL)
]
