import json

import pytest

from argxai.training.evaluation import evaluate
from support.tables import invoke_table_command, write_csv

FAINT = {"situational_trigger": "yes", "nausea": "yes", "pallor": "yes", "sweating": "yes"}
ROWS = [
    {"diagnosis": "syncope", "subtype": "reflex", "dangerous": False, "findings": FAINT},
    {"diagnosis": "syncope", "subtype": "Cardiac", "dangerous": True, "findings": FAINT},
    {"diagnosis": "other", "subtype": None, "dangerous": True, "findings": FAINT | {"severe_headache": "yes"}},
    {"diagnosis": "other", "subtype": None, "dangerous": None, "findings": FAINT},
    {"diagnosis": "vasovagal", "subtype": None, "dangerous": False, "findings": FAINT | {"head_injury": "yes"}},
]
EXPECTED_METRICS = {
    "cases": 3,
    "accuracy": 1,
    "other_cause_cases": 2,
    "verdicts": {"right": 2, "wrong": 1, "undecided": 2},
    "accepted": {"fraction": 0.6, "error_rate": 0.3333},
    "subtypes": {"cases": 3, "accuracy": 0.6667, "accepted": 2, "wrong": 1},
}


def write_json_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(("file_name", "missed_line"), [("cases.jsonl", 2), ("cases.csv", 3)])
def test_annotated_rows_give_alert_subtype_and_acceptance_metrics(tloc, tmp_path, file_name, missed_line):
    if file_name.endswith(".csv"):
        blank_cells = dict.fromkeys(["severe_headache", "head_injury"], "")
        rows = [
            {key.title(): row[key] for key in ("diagnosis", "subtype", "dangerous")} | blank_cells | row["findings"]
            for row in ROWS
        ]
        path = write_csv(tmp_path / file_name, rows)
    else:
        path = write_json_lines(tmp_path / file_name, ROWS)
    result = evaluate(tloc, path)
    assert {key: result.figures[key] for key in EXPECTED_METRICS} == EXPECTED_METRICS
    assert result.figures["alerts"] == {
        "dangerous_cases": 2,
        "sensitivity": 0.5,
        "benign_cases": 2,
        "benign_alert_rate": 0.5,
        "missed_lines": [missed_line],
    }
    assert (result.tally.failed, result.tally.unmatched) == (0, [])


def test_table_of_other_causes_gives_only_verdicts_and_alerts(tmp_path):
    path = write_json_lines(tmp_path / "cases.jsonl", [ROWS[2] | {"diagnosis": "stroke"}])
    result = invoke_table_command("evaluate", "tloc", path, "--diagnosis", "other=stroke")
    assert result.exit_code == 0
    assert "dangerous cases 1, sensitivity 1.000, benign cases 0, benign alert rate -" in result.stdout
    assert "accuracy" not in result.stdout


@pytest.mark.parametrize(
    ("cells", "expected_error"),
    [({"dangerous": "maybe"}, "must be binary, got 'maybe'"), ({"subtype": "reflx"}, "Did you mean 'reflex'?")],
)
def test_invalid_annotation_fails_its_row(tloc, tmp_path, cells, expected_error):
    result = evaluate(tloc, write_json_lines(tmp_path / "cases.jsonl", [ROWS[0], ROWS[0] | cells]))
    [failure] = result.tally.failures
    assert (result.figures["cases"], failure.line) == (1, 2)
    assert expected_error in failure.error


def test_unannotated_table_is_not_explained(tloc, tmp_path):
    path = write_json_lines(tmp_path / "cases.jsonl", [{"diagnosis": "syncope", "findings": FAINT}])
    assert not {"verdicts", "accepted", "alerts", "subtypes"} & evaluate(tloc, path).figures.keys()
