"""Runs the `argxai` command, in this process or in a new one."""

import subprocess
import sys

import typer
from typer.testing import CliRunner

from argxai.cli.app import ROOT_GROUP

CLI_COMMAND = [sys.executable, "-m", "argxai"]

_app = typer.Typer(add_completion=False)


# CliRunner accepts only a Typer app, so this one forwards all of its arguments.
@_app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True}, add_help_option=False)
def _forward_arguments(context: typer.Context):
    ROOT_GROUP.main(context.args, prog_name="argxai")


def invoke_command(*arguments, stdin=None):
    """Run a command in this process. An ArgxaiError is raised, not printed."""
    return CliRunner().invoke(_app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def run_cli(*arguments, stdin=None, env=None):
    command = [*CLI_COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=env)
