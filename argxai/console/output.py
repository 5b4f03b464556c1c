"""Print text that may contain user input, so that a terminal displays it instead of executing it."""

import re

import typer

# C0 and C1 controls except tab and line breaks, bidirectional overrides, and the surrogates of undecodable file names.
_CONTROL_CHARACTER_PATTERN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)"
)


def escape_control_characters(text: str) -> str:
    r"""Return `text` with each control character as a `\uXXXX` escape. A JSON document keeps its value.

    Args:
        text: Text that may include user input. Its tabs and line breaks are retained.
    """
    return _CONTROL_CHARACTER_PATTERN.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def print_to_stdout(text: str, *, end: str = "\n") -> None:
    """Print a result to standard output, in UTF-8 regardless of the locale and with control characters escaped.

    Args:
        text: Text or a serialized document, which may include user input.
        end: The terminator to append.
    """
    typer.echo(escape_control_characters(text + end).encode(), nl=False)


def print_to_stderr(message: str) -> None:
    """Print a message to standard error on one line, with control characters escaped.

    Args:
        message: Text that may include user input.
    """
    typer.echo(escape_control_characters(message).replace("\r", r"\r").replace("\n", r"\n"), err=True)
