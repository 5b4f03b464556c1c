"""Control characters in user input never reach the terminal."""

import ast
import json
from pathlib import Path

import pytest

import argxai
from argxai.console.metric_tables import print_metrics
from argxai.console.output import escape_control_characters, print_to_stderr
from argxai.reports.formats import MEDIA_TYPES
from support.cli import invoke_command, run_cli

CONTROL_CHARACTERS = "\x1b\x07\x08\x7f\x9b\u202e"
NAME = f"a{CONTROL_CHARACTERS}[2Jb"
ESCAPED_NAME = r"a\u001b\u0007\u0008\u007f\u009b\u202e[2Jb"


@pytest.mark.parametrize("output_format", MEDIA_TYPES)
def test_explain_prints_no_control_character(output_format):
    result = invoke_command("explain", "tloc", "seizure", "--counter", f"epilepsy={NAME}", "--format", output_format)
    assert result.exit_code == 0
    assert result.stdout
    assert set(result.stdout).isdisjoint(CONTROL_CHARACTERS)


def test_move_prints_escapes_in_text_and_lossless_json(tloc):
    arguments = ["challenge", "tloc", "seizure", "--counter", f"epilepsy={NAME}"]
    expected = tloc.challenge("seizure", [{"hypothesis": "epilepsy", "text": NAME}]).model_dump(mode="json")
    assert NAME in expected["text"]
    assert json.loads(invoke_command(*arguments, "--format", "json").stdout) == expected
    assert ESCAPED_NAME in invoke_command(*arguments).stdout


def test_escaped_json_keeps_every_character():
    text = "\\".join(map(chr, range(0x2100)))
    assert json.loads(escape_control_characters(json.dumps(text, ensure_ascii=False))) == text


def test_error_escapes_control_characters():
    result = run_cli("explain", "tloc", "-", stdin=json.dumps({NAME: "yes"}))
    assert result.returncode == 1
    assert ESCAPED_NAME in result.stderr


def test_metric_tables_and_notes_escape_control_characters(capsys):
    print_metrics({NAME: NAME, "confusion": {NAME: {NAME: 1}}})
    print_to_stderr(f"{NAME}\nnext")
    output = capsys.readouterr()
    assert output.out.count(ESCAPED_NAME) == 4
    assert output.err == f"{ESCAPED_NAME}\\nnext\n"


def test_commands_print_only_through_the_escaping_functions():
    package_directory = Path(argxai.__file__).parent
    paths = [*package_directory.glob("cli/*.py"), *package_directory.glob("training/*/*command*.py")]
    direct_calls = [
        (path.name, ast.unparse(node.func))
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) in ("print", "typer.echo", "sys.stdout.write", "sys.stderr.write")
    ]
    assert direct_calls == [("main.py", "print")]  # --version
