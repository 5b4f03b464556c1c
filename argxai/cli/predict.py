"""Implement `argxai predict`, which prints probabilities without an explanation."""

from typing import Annotated, Literal

import typer

from argxai.cli.case_options import CASE_HELP, PackArgument, read_case_input
from argxai.cli.groups import GeneratedCommand
from argxai.cli.link_flags import build_link_parameters
from argxai.cli.parameters import list_parameters
from argxai.cli.record_flags import RecordFlags
from argxai.cli.recording_flags import build_plugin_recording_parameters, build_recording_parameters
from argxai.console.output import print_to_stdout
from argxai.schema.errors import ArgxaiError, OptionError


def predict_cases(
    context: typer.Context,
    pack: PackArgument,
    cases: Annotated[list[str], typer.Argument(metavar="CASE...", help=CASE_HELP)],
    format: Literal["json", "text"] = "json",
) -> None:
    """Print the probabilities of each case on one line, in order. Use `explain` for alerts and verdicts."""
    from argxai.pack import load_pack
    from argxai.verbalization.outcome_view import build_outcome_view

    if context.params["linked"] and len(cases) > 1:
        raise OptionError(f"--with applies to one case, got {len(cases)}.", field="with")
    loaded_pack, lines = load_pack(pack), []
    for source in cases:
        try:
            case_input = read_case_input(loaded_pack, source, context.params)
            prediction = case_input.pack.predict(case_input.case)
        except ArgxaiError as error:
            if source not in error.message and len(cases) > 1:
                error.message = f"{source}: {error.message}"
            raise
        if format == "json":
            lines.append(prediction.model_dump_json())
        elif prediction.outcome:
            outcome = build_outcome_view(
                loaded_pack.verbalizer.get_renderer("en").lexicon, prediction.outcome, "expert"
            )
            band_names = " or ".join(band.name for band in outcome.bands)
            lines.append(f"{source}: " + f"{outcome.name} {outcome.value or outcome.range} ({band_names})".strip())
        else:
            lexicon = loaded_pack.verbalizer.get_renderer("en").lexicon
            estimates = (*prediction.hypotheses, *prediction.list_subtypes())
            hypothesis_views = (lexicon.build_hypothesis_view(estimate, "expert") for estimate in estimates)
            estimate_text = "; ".join(f"{view.name} {view.estimate}" for view in hypothesis_views)
            reasons = " ".join(entry.text for entry in prediction.withheld)
            lines.append(f"{source}: " + ". ".join(filter(None, (estimate_text, reasons))))
    print_to_stdout("\n".join(lines))


COMMAND = GeneratedCommand(
    predict_cases,
    lambda: [*build_link_parameters(), *list_parameters(RecordFlags), *build_recording_parameters()],
    build_plugin_recording_parameters,
)
