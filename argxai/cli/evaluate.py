"""Implement `argxai evaluate`, which measures a pack's performance on labelled data."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from argxai.console import table_options
from argxai.console.output import print_to_stdout

if TYPE_CHECKING:
    from argxai.pack import Pack
    from argxai.protocols import FigureFormat


class EvaluationFormat(StrEnum):
    """The output formats of `argxai evaluate`."""

    text = "text"
    json = "json"


def evaluate_pack(
    pack: Annotated[str, typer.Argument(help="A shipped pack's name, or a pack's directory.")],
    data: Annotated[Path, typer.Argument(help="A table with diagnoses, or a data set of the pack's recordings.")],
    target: Annotated[str | None, typer.Option(help="The diagnosis column, if the pack has no label_column.")] = None,
    diagnosis: Annotated[list[str] | None, typer.Option(help="NAME=VALUE,VALUE: the table's values for it.")] = None,
    verdicts: Annotated[bool, typer.Option("--verdicts", help="Count right, wrong and undecided verdicts.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the calibration to this .svg or .png file.")] = None,
    output_format: Annotated[EvaluationFormat, typer.Option("--format")] = EvaluationFormat.text,
    columns: table_options.ColumnsOption = None,
    no_header: table_options.NoHeaderOption = False,
    sheet: table_options.SheetOption = None,
    decimal: table_options.DecimalOption = None,
    encoding: table_options.EncodingOption = None,
) -> None:
    """Measure a pack's accuracy, calibration, confusion, net benefit and alerts on labelled data."""
    from argxai.console.metric_tables import print_metrics
    from argxai.pack import load_pack
    from argxai.training import evaluation

    loaded_pack = load_pack(pack)
    if plot:
        _check_plot_option(loaded_pack, plot)
    options = table_options.build_table_options(columns, no_header, sheet, decimal, encoding)
    result = evaluation.evaluate(
        loaded_pack,
        data,
        target=target,
        diagnoses=table_options.parse_value_lists(diagnosis, "diagnosis"),
        options=options,
        verdicts=verdicts,
    )
    if output_format is EvaluationFormat.json:
        print_to_stdout(json.dumps(result.figures))
    else:
        print_metrics(result.figures)
    if plot:
        _write_calibration_plot(loaded_pack, result.calibration_curves, plot)
    table_options.report_unmatched_columns(result.tally.unmatched)
    table_options.report_row_failures(result.tally)


def _check_plot_option(pack: Pack, path: Path) -> None:
    from argxai.schema.errors import OptionError

    if path.suffix.lower() not in (".svg", ".png"):
        raise OptionError(f"plot must end in .svg or .png, got '{path.name}'.", field="plot")
    if pack.modality.has_recordings:
        raise OptionError(f"plot needs a table of findings, but pack '{pack.spec.id}' reads recordings.", field="plot")


def _write_calibration_plot(pack: Pack, curves: dict[str, list[dict[str, float]]], path: Path) -> None:
    from argxai.figures.calibration import render_calibration_plot
    from argxai.io.atomic import write_file
    from argxai.schema.explanation import Estimate

    lexicon = pack.verbalizer.get_renderer("en").lexicon
    curves_by_name = {
        lexicon.build_hypothesis_view(Estimate(id=hypothesis_id, probability=0), "expert").name: curve
        for hypothesis_id, curve in curves.items()
    }
    thresholds = [cutoffs.accept_at for hypothesis_id, cutoffs in pack.spec.cutoffs.items() if hypothesis_id in curves]
    image_format: FigureFormat = "png" if path.suffix.lower() == ".png" else "svg"
    write_file(
        path, render_calibration_plot(curves_by_name, thresholds, pack.load_messages(), image_format), field="plot"
    )
