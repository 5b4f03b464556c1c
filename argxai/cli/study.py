"""Implement `argxai study`, which builds, simulates and analyzes user studies."""

import math
from pathlib import Path
from typing import Annotated

import typer

from argxai.cli.parameters import split_assignments
from argxai.console.output import print_to_stderr, print_to_stdout
from argxai.schema.errors import OptionError

app = typer.Typer(help="Build a user study from a design, and analyse its responses.", no_args_is_help=True)

StudyDirectoryArgument = Annotated[Path, typer.Argument(help="The directory that `argxai study build` wrote.")]
_MAX_PRINTED_WARNINGS = 20


@app.command("build")
def build_study(
    design: Annotated[Path, typer.Argument(help="The design, in YAML or JSON.")],
    out: Annotated[Path | None, typer.Option(help="A new directory.", show_default="DESIGN-study, here")] = None,
) -> None:
    """Write the stimuli, the codebook, and a survey for each arm and tool."""
    from argxai.studies.building import build_from_file
    from argxai.studies.folders import write_study

    built_study, output_directory = build_from_file(design), out or Path(f"{design.stem}-study")
    write_study(built_study, output_directory)
    study = built_study.study
    for warning in study.warnings[:_MAX_PRINTED_WARNINGS]:
        print_to_stderr(f"Warning: {warning.text}")
    if len(study.warnings) > _MAX_PRINTED_WARNINGS:
        print_to_stderr(f"All {len(study.warnings)} warnings are in study.json.")
    size_summary = ", ".join(
        f"{field_name}: {len(getattr(study, field_name))}" for field_name in ("cases", "conditions", "variants", "arms")
    )
    print_to_stdout(f"Study {study.id} is in {output_directory} ({size_summary}).")


@app.command("simulate")
def simulate_study(
    study: StudyDirectoryArgument,
    out: Annotated[Path, typer.Option(help="A new CSV file.")],
    raters: Annotated[int, typer.Option(min=1, max=10_000)] = 24,
    effect: Annotated[
        list[str] | None, typer.Option(metavar="FACTOR.LEVEL=POINTS", help="Raise or lower one level's ratings.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Write simulated responses, to test the analysis before data collection."""
    from argxai.io.atomic import write_file
    from argxai.studies import simulation
    from argxai.studies.study import read_study

    effects = {}
    for name, raw_value in split_assignments(effect, "--effect", "FACTOR.LEVEL=POINTS"):
        factor, _, level = name.partition(".")
        effects[factor, level] = _parse_effect_size(raw_value)
    content = simulation.simulate_responses(read_study(study), raters, effects, seed)
    write_file(out, content, overwrite=False)  # an existing file could contain real responses
    print_to_stdout(f"{raters} simulated responses are in {out}.")


def _parse_effect_size(raw_value: str) -> float:
    try:
        scale_points = float(raw_value.replace(",", "."))
    except ValueError:
        scale_points = math.nan
    if not abs(scale_points) <= 4:
        raise OptionError(f"--effect must be a number of scale points from -4 to 4, got '{raw_value}'.", field="effect")
    return scale_points


@app.command("analyze")
def analyze_study(
    study: StudyDirectoryArgument,
    responses: Annotated[list[Path], typer.Argument(help="The tools' exports: files, ZIP files or directories.")],
    out: Annotated[
        Path | None, typer.Option(help="A directory.", show_default="report, in the study's directory")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier report.")] = False,
    include_unfinished: Annotated[
        bool, typer.Option("--include-unfinished", help="Count what unfinished responses did answer.")
    ] = False,
    encoding: Annotated[
        str, typer.Option(help="Of exports without a byte order mark.", show_default="UTF-8")
    ] = "utf-8-sig",
) -> None:
    """Write tidy tables and an HTML report."""
    from argxai.studies import analysis
    from argxai.studies.report import REPORT_FILE, format_p_value, write_report
    from argxai.studies.study import read_study

    results = analysis.analyze(read_study(study), responses, include_unfinished=include_unfinished, encoding=encoding)
    output_directory = out or (study if study.is_dir() else study.parent) / "report"
    write_report(results, output_directory, overwrite=overwrite)
    for response in results.responses.all:
        if response.why:
            print_to_stderr(f"{response.source} is {response.status}. {response.why}")
        if response.unreadable:
            print_to_stderr(f"{response.source} has invalid answers in: {', '.join(response.unreadable)}.")
    for note in results.responses.notes:
        print_to_stderr(note)
    status_summary = ", ".join(
        f"{count} {status}" for status, count in results.responses.count_statuses().most_common()
    )
    simulated_suffix = f" ({results.simulated} simulated)" if results.simulated else ""
    print_to_stdout(f"Responses: {status_summary}. Analysed: {len(results.analysed)}{simulated_suffix}.")
    for comparison in results.comparisons:
        if test_result := (first_measure := comparison.measures[0]).test:
            effect_summary = f"{test_result.effect_name} {test_result.effect:.2f}"
            test_summary = f"{test_result.name} p {format_p_value(test_result.p)}, {effect_summary}"
            print_to_stdout(f"By {comparison.factor}, {first_measure.name}: {test_summary}.")
    print_to_stdout(f"The report is {output_directory / REPORT_FILE}.")
