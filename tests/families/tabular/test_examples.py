import runpy
from pathlib import Path

EXAMPLES_DIRECTORY = Path(__file__).parents[3] / "examples"


def test_cleveland_example_explains_scikit_learn_pipeline(data_dir, capsys):
    runpy.run_path(str(EXAMPLES_DIRECTORY / "black_box" / "cleveland.py"))["main"](
        data_dir / "tabular" / "cleveland.csv"
    )
    full_text, partial_text, outlier_text = capsys.readouterr().out.strip().split("\n\n")
    assert full_text.startswith("Coronary disease is most likely")
    assert "the thallium scan shows a reversible defect" in full_text
    assert "reversible defect" not in partial_text
    assert "measure the blood pressure again today" in outlier_text
    assert "260" in outlier_text
