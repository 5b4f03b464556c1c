import csv
import json

import pytest

from argxai.schema.errors import CaseError
from argxai.training.hsdreport.lexicon import Abnormality, read_lexicon
from argxai.training.hsdreport.negation import classify_mention
from argxai.training.hsdreport.reports import ReportLabel, drop_measurements, label_reports
from support.cli import invoke_command

LEXICON = read_lexicon()


def extract_statuses(report):
    labels = label_reports({"p": report}, LEXICON, 0).labels["p"]
    return {name: label.status for name, label in labels.items() if label.sentence}


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("Secundum ASD of 4.5 mm with left-to-right shunting.", {"ASD": "present", "shunt": "present"}),
        ("No ASD, VSD or PDA.", {"ASD": "absent", "VSD": "absent", "PDA": "absent"}),
        ("ASD, VSD and PDA are absent.", {"ASD": "absent", "VSD": "absent", "PDA": "absent"}),
        ("No VSD, mild mitral regurgitation.", {"VSD": "absent", "regurgitation": "present"}),
        ("No aortic stenosis but a dilated root.", {"AS": "absent", "dilation": "present"}),
        ("No aortic regurgitation. Mild TR.", {"regurgitation": "present"}),
        ("No change in the VSD.", {"VSD": "present"}),
        ("Small PFO with no shunt.", {"PFO": "present", "shunt": "absent"}),
        ("The left ventricle is not dilated.", {"dilation": "absent"}),
        ("Non-dilated left ventricle.", {"dilation": "absent"}),
        ("VSD: no\r\nPDA: yes\r\nASD: none", {"VSD": "absent", "PDA": "present", "ASD": "absent"}),
        ("VSD: 0\nPDA: 3 mm", {"VSD": "absent", "PDA": "present"}),
        ("No VSD\nPatent foramen ovale", {"VSD": "absent", "PFO": "present"}),
        ("There is no evidence of\npulmonary hypertension.", {"PH": "absent"}),
        ("A small PDA cannot be excluded.", {"PDA": "uncertain"}),
        ("Can’t rule out a PFO.", {"PFO": "uncertain"}),
        ("Possible prolapse; no suspicion of a shunt.", {"prolapse": "uncertain", "shunt": "absent"}),
        ("Normal as before, pH 7.4. SAME AS BEFORE. Referred by Mr Smith.", {}),
        ("SEVERE AS. VENTRICULAR SEPTAL DEFECTS.", {"AS": "present", "VSD": "present"}),
    ],
)
def test_label_reports_classifies_assertion_status(report, expected):
    assert extract_statuses(report) == expected


def test_drop_measurements_preserves_matching_of_numbered_names():
    assert drop_measurements("Vmax 3.2 m/s, gradient 41 mmHg, EF 55-60%, S3") == "Vmax , gradient , EF , S3"
    lexicon = {"block": Abnormality(name="type 2 block", definition="", descriptions=("",))}
    assert label_reports({"p": "Type 2 block."}, lexicon, 1).retained_labels == ["block"]


def test_label_reports_ranks_filters_and_records_source_sentence():
    reports = {
        f"p{index}": "Heart rate 80. "
        + "VSD of 3 mm. " * (index < 20)
        + "Mild TR. " * (index < 25)
        + "PDA." * (index < 19)
        for index in range(30)
    }
    result = label_reports(reports, LEXICON)
    assert list(result.counts.items())[:3] == [("regurgitation", 25), ("VSD", 20), ("PDA", 19)]
    assert result.retained_labels == ["regurgitation", "VSD"]
    assert result.labels["p0"]["VSD"] == ReportLabel("present", "VSD of 3 mm.")
    assert result.labels["p29"]["VSD"] == ReportLabel("absent", None)


def test_verifier_overrides_labels_unless_uncertain():
    def verify_label(texts, abnormality_name):
        return [float(abnormality_name == "ventricular septal defect" and "hole" in text) for text in texts]

    report = "Normal valves. A hole between the ventricles. Her cousin has an ASD. Possible PFO."
    labels = label_reports({"p": report}, LEXICON, 0, verify_label).labels["p"]
    assert labels["VSD"] == ReportLabel("present", "A hole between the ventricles.", "language model")
    assert labels["ASD"] == ReportLabel("absent", "Her cousin has an ASD.", "language model")
    assert labels["PFO"].status == "uncertain"


def test_negation_detection_meets_accuracy_on_negex_corpus(data_dir):
    with (data_dir / "reports/negation.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    correct_count = 0
    for row in rows:
        lexicon = {"it": Abnormality(name=row["concept"], definition="", descriptions=("",))}
        label = label_reports({"p": row["sentence"]}, lexicon, 0).labels["p"]["it"]
        correct_count += bool(label.sentence) and (label.status == "absent") == (row["label"] == "negated")
    assert correct_count / len(rows) >= 0.95


def test_label_reports_command_reads_spreadsheet_export_and_skips_empty_report(tmp_path):
    table_path = tmp_path / "reports.csv"
    table_path.write_text('Patient ID;Report\r\n007;"No ASD.\nSmall VSD; no shunt."\r\n8;\r\n', encoding="utf-8-sig")
    result = invoke_command("label-reports", table_path, "--fewest", "1")
    label = {"status": "present", "sentence": "Small VSD; no shunt.", "by": "lexicon"}
    assert json.loads(result.stdout) == {"patient": "007", "labels": {"VSD": label}}
    assert "1 patients whose report is empty" in result.stderr


@pytest.mark.parametrize(
    "report", ["VSD closed surgically, no residual shunt.", "The VSD has closed.", "Mother has a VSD."]
)
def test_closed_defect_or_family_history_is_uncertain(report):
    start = report.index("VSD")
    assert classify_mention(report, start, start + 3) == "uncertain"


def test_label_reports_rejects_non_english_report():
    with pytest.raises(CaseError, match="not in English"):
        label_reports({"7": "Kein Ventrikelseptumdefekt."}, {})
