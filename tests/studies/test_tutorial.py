import base64
import os
import re
import subprocess
import sys
from pathlib import Path

from support.surveys import parse_csv_rows, strip_markup

TUTORIAL_PATH = Path(__file__).parents[2] / "docs/tutorial.md"


def parse_pairwise_results(report_html):
    """Return the mean difference and Holm-corrected p-value per level pair, from the report's first pairwise table."""
    rows = re.findall(r"<tr><th>.*?</tr>", report_html.partition("signed-rank test</caption>")[2], re.DOTALL)[1:4]
    cells = [[strip_markup(cell).strip(" <") for cell in re.findall(r"<td.*?>(.*?)</td>", row)] for row in rows]
    return {
        (first_level, second_level): (float(difference), float(holm_p_value))
        for first_level, second_level, difference, *_, holm_p_value in cells
    }


def test_tutorial_script_produces_expected_reports(tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL_PATH.read_text("utf-8"), re.DOTALL))
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    process = subprocess.run(["sh", "-e"], input=script, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    assert "variants: 18, arms: 6" in process.stdout
    assert any(
        "Think of syncope first" in row["text"] for row in parse_csv_rows((tmp_path / "pilot/stimuli.csv").read_bytes())
    )

    effect_report, null_report = ((tmp_path / name / "report.html").read_text("utf-8") for name in ("planted", "null"))
    assert "Simulated responses." in effect_report
    assert "Simulated responses." in null_report
    pairwise_results = parse_pairwise_results(effect_report)
    for other_style in ("attribution", "exclusion"):
        difference, p_value = pairwise_results["mine", other_style]
        assert 0.35 < difference < 0.65
        assert p_value <= 0.001
    assert pairwise_results["attribution", "exclusion"][1] > 0.05
    assert [p_value > 0.05 for _, p_value in parse_pairwise_results(null_report).values()] == [True] * 3
    effect_p_value, null_p_value = re.findall(r"By style, all items: Friedman p (?:< )?([\d.]+)", process.stdout)
    assert float(effect_p_value) <= 0.001
    assert float(null_p_value) > 0.05

    figure_svg = base64.b64decode(re.search(r"base64,([^\"]+)", effect_report)[1]).decode()
    assert all(f">{label}<" in figure_svg for label in ("mine", "exclusion", "all items", "plausible", "would use"))
