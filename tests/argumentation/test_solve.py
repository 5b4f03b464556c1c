import pytest
import typer
from typer.testing import CliRunner

from argxai.argumentation.frameworks import parse_framework
from argxai.cli.solve import SEMANTICS_BY_TASK, solve_framework
from argxai.schema.errors import CaseError, LimitError, OptionError

APX = "arg(a).\narg(b).\narg(c).\natt(a,b).\natt(b,a).\natt(b,c).\n"
TGF = "a\nb\nc\n#\na b\nb a\nb c\n"

app = typer.Typer()
app.command()(solve_framework)


def parse_extensions(output):
    list_body = output.strip()[1:-1]
    return (
        sorted(sorted(filter(None, extension_text.split(","))) for extension_text in list_body[1:-1].split("],["))
        if list_body
        else []
    )


def test_solve_matches_published_solutions(data_dir, capsys):
    solution_paths = sorted((data_dir / "argumentation" / "frameworks").glob("*.EE-*"))
    assert len(solution_paths) == 140
    for solution_path in solution_paths:
        solve_framework(solution_path.with_suffix(".apx"), task=solution_path.suffix[1:])
        assert parse_extensions(capsys.readouterr().out) == parse_extensions(solution_path.read_text()), (
            solution_path.name
        )


def test_solve_prints_extensions_for_each_task():
    outputs = [CliRunner().invoke(app, ["-", "--task", task.lower()], input=TGF).stdout for task in SEMANTICS_BY_TASK]
    assert outputs == ["[[]]\n", "[[],[a,c],[b]]\n", "[[a,c],[b]]\n", "[[a,c],[b]]\n"]
    assert CliRunner().invoke(app, ["-", "--task", "EE-ST"], input="arg(a). att(a,a).").stdout == "[]\n"


def test_solve_raises_limit_error_when_truncated():
    result = CliRunner().invoke(app, ["-", "--task", "EE-CO", "--limit", "2"], input=APX)
    assert len(parse_extensions(result.stdout)) == 2
    assert isinstance(result.exception, LimitError)


def test_solve_rejects_unknown_task_and_missing_file(tmp_path):
    with pytest.raises(OptionError, match="EE-GR, EE-CO"):
        solve_framework(tmp_path, task="DC-PR")
    with pytest.raises(CaseError, match="Cannot read"):
        solve_framework(tmp_path / "missing.apx")


@pytest.mark.parametrize(
    "text",
    [
        APX,
        "\ufeff" + APX.replace("\n", " \r\n\r\n"),
        APX.replace("\n", "\r"),
        APX.replace("\n", ""),
        APX.replace("(", " ( ").replace(",", " ,\n\t").replace(")", " ) "),
        APX.replace(".", ""),
        "% att(c,a).\n# note\n// note\n%* att(c,b).\n att(c,c). *%" + APX.replace("\n", " % att(c,a).\n"),
        "att(a,b).att(b,a).att(b,c).arg(a).arg(b).arg(c).arg(a).",
        TGF,
        "\ufeff" + TGF.replace("\n", "  \r\n\r\n").replace("a b", " a\t b"),
        "# arguments\na first one\nb % second\nc\n #\n# attacks\na b strongly\n% c a\nb a // back\nb c",
    ],
)
def test_parse_framework_ignores_whitespace_comments_and_line_endings(text):
    framework = parse_framework(text.encode(), "framework")
    assert (framework.names, framework.attacks) == (["a", "b", "c"], [(0, 1), (1, 0), (1, 2)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (APX + "% note\natt(a,d).", "f:8: The attack references undeclared argument 'd'"),
        (APX + "attack(c,a).", r"f:7: Cannot read 'attack\(c,a\).'"),
        (APX + "att(c,a,b).", "f:7: Cannot read"),
        ("\n", "f is empty"),
        (TGF + "c\n", "f:8: 'c' is not an attack"),
        (TGF + "c d\n", "f:8: The attack references undeclared argument 'd'"),
        (TGF.replace("#", "# attacks"), "f:5: 'a b' may be an attack or a label"),
    ],
)
def test_parse_framework_reports_line_of_syntax_error(text, message):
    with pytest.raises(CaseError, match=message):
        parse_framework(text.encode(), "f")
