"""The risk model tutorial stays short and shows its real output. The test of all code blocks runs its commands."""

from support.manual import ROOT, list_code_fences

PAGE = "docs/risk-model.md"


def test_tutorial_has_at_most_twenty_lines_of_code():
    lines = [line for block in list_code_fences(PAGE, "sh", "python") for line in block.content.splitlines() if line]
    assert 0 < len(lines) <= 20


def test_tutorial_prints_the_text_that_it_shows(tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    [code], [expected_output] = list_code_fences(PAGE, "python"), list_code_fences(PAGE, "text")
    exec(code.content, {})
    assert capsys.readouterr().out.split() == expected_output.content.split()
