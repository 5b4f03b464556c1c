"""Implement `argxai explain`, which explains one case."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from argxai.cli.case_options import CaseArgument, PackArgument, build_case_parameters, load_case_input
from argxai.cli.groups import GeneratedCommand
from argxai.cli.recording_flags import build_plugin_recording_parameters
from argxai.console.output import print_to_stdout
from argxai.schema.errors import OptionError


def explain_case(
    context: typer.Context,
    pack: PackArgument,
    case: CaseArgument,
    format: Annotated[
        str,
        typer.Option(
            help="text, json, markdown, html, fragment; or the graph: svg, compact-map, aif, argdown, dot, apx."
        ),
    ] = "text",
    figure: Annotated[
        Path | None, typer.Option(help="Also draw the pack's figure, or the weights, into this .svg or .png file.")
    ] = None,
) -> None:
    """Explain one case."""
    from argxai.io.atomic import write_file
    from argxai.reports.formats import render_report

    loaded_pack, loaded_case, options = load_case_input(pack, case, context.params)
    if figure and figure.suffix.lower() not in (".svg", ".png"):
        raise OptionError(f"--figure must end in .svg or .png, got {figure}.", field="figure")
    explanation = loaded_pack.explain(loaded_case, **options)
    output = render_report(explanation, format, loaded_pack, loaded_case)
    if figure:
        image_format: Literal["svg", "png"] = "svg" if figure.suffix.lower() == ".svg" else "png"
        write_file(figure, loaded_pack.figure(loaded_case, explanation, image_format), field="figure")
    print_to_stdout(output)


COMMAND = GeneratedCommand(explain_case, build_case_parameters, build_plugin_recording_parameters)
