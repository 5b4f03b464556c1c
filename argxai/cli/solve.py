"""Implement `argxai solve`, which enumerates the extensions of an abstract argumentation framework."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from argxai.argumentation.extensions import DEFAULT_MAX_EXTENSIONS, Semantics
from argxai.cli.main import terminate_without_cleanup
from argxai.console.output import print_to_stdout
from argxai.schema.errors import LimitError, OptionError

SEMANTICS_BY_TASK: dict[str, Semantics] = {
    "EE-GR": "grounded",
    "EE-CO": "complete",
    "EE-PR": "preferred",
    "EE-ST": "stable",
}


def solve_framework(
    file: Annotated[Path, typer.Argument(help="A framework in apx or tgf, or - for standard input.")],
    task: Annotated[str, typer.Option(help=f"One of {', '.join(SEMANTICS_BY_TASK)}.")] = "EE-PR",
    limit: Annotated[int, typer.Option(min=1, help="The most extensions to list.")] = DEFAULT_MAX_EXTENSIONS,
) -> None:
    """List the grounded, complete, preferred or stable extensions of an argumentation framework."""
    from argxai.argumentation.frameworks import parse_framework, read_framework

    if (semantics := SEMANTICS_BY_TASK.get(task.strip().upper())) is None:
        raise OptionError(
            f"There is no task '{task}'.", field="task", cure=f"Choose from: {', '.join(SEMANTICS_BY_TASK)}."
        )
    framework = parse_framework(sys.stdin.buffer.read(), "<stdin>") if str(file) == "-" else read_framework(file)
    with terminate_without_cleanup():
        extensions = framework.compute_extensions(semantics, limit)
    formatted_extensions = (
        ",".join(framework.names[argument] for argument in extension) for extension in extensions.sets
    )
    print_to_stdout("[" + ",".join(f"[{names}]" for names in formatted_extensions) + "]")
    if extensions.truncated:
        message = f"The output is truncated at the limit of {limit} extensions."
        raise LimitError(message, field="limit", cure="Increase --limit to list the remaining extensions.")
