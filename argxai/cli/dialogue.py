"""Generate a command for each dialogue move in the registry, such as `argxai why`."""

from typing import Literal

import typer

from argxai.cli.case_options import CaseArgument, PackArgument, build_case_parameters, load_case_input
from argxai.cli.groups import GeneratedCommand
from argxai.cli.parameters import Parameter, build_parameters, declare_parameter, format_flag, read_field_values
from argxai.cli.recording_flags import build_plugin_recording_parameters
from argxai.console.output import print_to_stdout
from argxai.registry import MOVE_COMMAND_HELP, MOVES


def create_move_command(name: str) -> GeneratedCommand:
    """Return the command of a dialogue move, without importing the move.

    Args:
        name: The move's name in `MOVES`.
    """

    def run_move(
        context: typer.Context, pack: PackArgument, case: CaseArgument, format: Literal["text", "json"] = "text"
    ) -> None:
        move_values = read_field_values(MOVES.load_extension(name).request_type.model_fields, context.params)
        loaded_pack, loaded_case, options = load_case_input(pack, case, context.params)
        response = loaded_pack.run_move(name, loaded_case, **options, **move_values)
        print_to_stdout(response.text if format == "text" else response.model_dump_json())

    def build_move_parameters() -> list[Parameter]:
        move = MOVES.load_extension(name)
        fields = move.request_type.model_fields
        declarations = (
            declare_parameter(key, field_info, None if key == move.positional_field else format_flag(key, field_info))
            for key, field_info in fields.items()
        )
        # `--target` selects a hypothesis, so only a move that examines one offers it.
        return [*build_parameters(declarations), *build_case_parameters(() if "hypothesis" in fields else ("target",))]

    def get_help() -> str:
        return MOVE_COMMAND_HELP.get(name) or MOVES.load_extension(name).summary

    return GeneratedCommand(run_move, build_move_parameters, build_plugin_recording_parameters, get_help)
