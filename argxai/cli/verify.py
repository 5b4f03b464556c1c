"""Implement `argxai verify`, which replays a saved explanation."""

from pathlib import Path
from typing import Annotated

import typer

from argxai.cli.case_options import PackFlags, load_pack_with_flags
from argxai.cli.groups import GeneratedCommand
from argxai.cli.link_flags import build_link_parameters, parse_link_flags
from argxai.cli.parameters import Parameter, list_parameters
from argxai.cli.recording_flags import (
    build_plugin_recording_parameters,
    build_recording_parameters,
    read_recording_flags,
)
from argxai.console.output import escape_control_characters, print_to_stdout

_MAX_LISTED_DIFFERENCES = 20


def verify_explanation(
    context: typer.Context,
    explanation: Annotated[Path, typer.Argument(help="An explanation that was saved as JSON.")],
    pack: Annotated[str | None, typer.Option(help="The pack's directory, unless it is a shipped one.")] = None,
    recording: Annotated[
        list[Path] | None, typer.Option(help="The recording or directory that was explained. Repeat it for more files.")
    ] = None,
) -> None:
    """Replay a saved explanation. The exit status is 0 if the answer is the same, and otherwise 1."""
    from argxai.audit.replay import find_shipped_pack, read_saved_explanation, verify
    from argxai.schema.case import Case

    saved = read_saved_explanation(explanation)
    linked_input = parse_link_flags(
        load_pack_with_flags(pack or find_shipped_pack(saved), context.params), context.params
    )
    loaded_pack, case = linked_input.pack, Case()
    if recording:
        case = loaded_pack.read(recording, *read_recording_flags(loaded_pack, linked_input.own_values))
    result = verify(saved, loaded_pack, linked_input.attach_cases(case))
    lines = ["The replay gives the same answer." if result.is_reproduced else "The replay gives another answer."]
    lines += [*result.causes, *(f"- {difference}" for difference in result.differences[:_MAX_LISTED_DIFFERENCES])]
    if (omitted_count := len(result.differences) - _MAX_LISTED_DIFFERENCES) > 0:
        lines.append(f"- and {omitted_count:,} more differences")
    print_to_stdout(escape_control_characters("\n".join(lines)))
    raise typer.Exit(int(not result.is_reproduced))


def _build_parameters() -> list[Parameter]:
    return [*list_parameters(PackFlags), *build_link_parameters(), *build_recording_parameters()]


COMMAND = GeneratedCommand(verify_explanation, _build_parameters, build_plugin_recording_parameters)
