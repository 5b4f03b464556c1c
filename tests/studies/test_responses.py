import csv
import json
import zipfile

import openpyxl
import pytest

from argxai.schema.errors import CaseError, OptionError
from argxai.studies import report
from argxai.studies.analysis import analyze
from argxai.studies.folders import iter_study_files
from argxai.studies.responses import read_responses
from argxai.studies.simulation import simulate_responses
from argxai.studies.tidy import iter_diagnoses, iter_ratings
from support.filesystem import limit_file_size, read_tree
from support.surveys import (
    SURVEY_IMPORTERS,
    build_study,
    format_csv,
    iter_simulated_answers,
    parse_csv_rows,
    strip_markup,
)

IDENTIFYING_VALUES = ("203.0.113.7", "rater@example.org", "52.0302", "2001:db8::17")


def fill_survey(files, tool, arm=1):
    content = next(content for name, content in files.items() if name.startswith(f"surveys/{tool}/arm-{arm}."))
    return list(iter_simulated_answers(SURVEY_IMPORTERS[tool](content)))


def extract_plain_text(markup):
    return " ".join(strip_markup(markup).split())


def build_limesurvey_export(
    files, arm=1, use_codes=True, delimiter=",", metadata_columns=("id", "submitdate", "ipaddr")
):
    """Return an export with a finished response and a fully answered but unsubmitted one."""
    columns = fill_survey(files, "limesurvey", arm)
    headers = [
        question.id + (f"[{row}]" if row else "")
        if use_codes
        else extract_plain_text(question.text) + (f" [{statement}]" if row else "")
        for question, row, statement, _, _ in columns
    ]
    cells = [code if use_codes else label for *_, code, label in columns]
    rows = [
        [*metadata_columns, *headers],
        [1, "1980-01-01 00:00:00", IDENTIFYING_VALUES[0], *cells],
        [2, "", IDENTIFYING_VALUES[3], *cells],
    ]
    return "\ufeff" + format_csv(rows, delimiter)


def build_qualtrics_export(files, use_labels=False):
    columns = fill_survey(files, "qualtrics")
    metadata_columns = ["Status", "IPAddress", "Finished", "ResponseId", "RecipientEmail", "LocationLatitude"]
    question_ids = [question.id + (f"_{row}" if row else "") for question, row, *_ in columns]
    cells = [label if use_labels else code for *_, code, label in columns]
    normal_status, preview_status, true_value, false_value = (
        ("IP Address", "Survey Preview", "True", "False") if use_labels else "0110"
    )
    rows = [
        [*metadata_columns, *question_ids],
        [
            *(name.replace("Id", " ID") for name in metadata_columns),
            *(f"{extract_plain_text(column[0].text)} - {column[2]}" for column in columns),
        ],
        [
            json.dumps({"ImportId": name})
            for name in (*metadata_columns, *(f"QID{index}" for index in range(len(question_ids))))
        ],
        *(
            [status, IDENTIFYING_VALUES[0], finished_value, name, *IDENTIFYING_VALUES[1:3], *cells]
            for status, finished_value, name in (
                (normal_status, true_value, "R_aB"),
                (normal_status, false_value, "R_2c"),
                (preview_status, true_value, "R_3d"),
            )
        ),
    ]
    return format_csv(rows)


def build_redcap_export(files, use_labels=False):
    columns = [column for column in fill_survey(files, "redcap") if column[0].kind != "display"]
    metadata_columns = ["Record ID", "Survey Identifier", "Survey Timestamp", "Complete?"]
    metadata_columns = (
        metadata_columns
        if use_labels
        else ["record_id", "redcap_survey_identifier", "study_arm_1_timestamp", "study_arm_1_complete"]
    )
    headers = [extract_plain_text(question.text) if use_labels else question.id for question, *_ in columns]
    cells = [label if use_labels else code for *_, code, label in columns]
    complete_value, incomplete_value = ("Complete", "Incomplete") if use_labels else "20"
    rows = [
        [1, IDENTIFYING_VALUES[1], "2026-03-06 15:52:43", complete_value, *cells],
        [2, "", "[not completed]", incomplete_value, *cells],
    ]
    return format_csv([[*metadata_columns, *headers], *rows])


def build_surveyjs_export(files):
    answers = {"ip": IDENTIFYING_VALUES[0]}
    for question, row, _, code, _ in fill_survey(files, "surveyjs"):
        if row:
            answers.setdefault(question.id, {})[row] = int(code)
        elif code:
            answers[question.id] = int(code) if code.isdigit() else code
    return [answers, dict(list(answers.items())[:-1]) | {"a1age": 30}]


def build_csv_row(files, arm=1):
    return {question.id: code for question, _, _, code, _ in fill_survey(files, "csv", arm) if code}


def write_rows(path, rows):
    column_names = list(dict.fromkeys(column_name for row in rows for column_name in row))
    path.write_text(
        format_csv([column_names, *([row.get(column_name, "") for column_name in column_names] for row in rows)]),
        "utf-8",
    )
    return path


def assert_matches_mock_rater(study, response):
    """Check the mapping from displayed text to condition end to end: the mock rater scores by the displayed text."""
    ratings = list(iter_ratings(study, [response]))
    assert len(ratings) == 16
    for rating in ratings:
        assert rating.score == {"attribution": 4, "exclusion": 1}[rating.condition] + (rating.item == "plausible")
    diagnoses_by_case = {
        row.case: (row.diagnosis, row.right, row.subtype, row.certainty) for row in iter_diagnoses(study, [response])
    }
    assert diagnoses_by_case == {
        "appendix": ("syncope", True, "multifocal", 5),
        "seizure": ("syncope", False, "multifocal", 5),
    }
    assert (response.answers["age", "", ""], response.answers["sex", "", ""], response.unreadable) == (41, "male", [])
    assert response.answers["own_explanation", study.cases[0].id, ""] == 'Upright only; "typical",\nI think'


EXPORT_BUILDERS = {
    "limesurvey.csv": build_limesurvey_export,
    "limesurvey-arm-2.csv": lambda files: build_limesurvey_export(files, arm=2),
    "limesurvey-texts.csv": lambda files: build_limesurvey_export(
        files, 2, False, ",", ("Response ID", "Date submitted", "IP")
    ),
    "limesurvey-german.csv": lambda files: build_limesurvey_export(
        files, 1, False, ";", ("Antwort ID", "Datum Abgeschickt", "IP")
    ),
    "qualtrics.csv": build_qualtrics_export,
    "qualtrics-labels.csv": lambda files: build_qualtrics_export(files, use_labels=True),
    "redcap.csv": build_redcap_export,
    "redcap-labels.csv": lambda files: build_redcap_export(files, use_labels=True),
    "surveyjs.json": lambda files: json.dumps(build_surveyjs_export(files)),
    "surveyjs-service.json": lambda files: json.dumps({"ResultCount": 2, "Data": build_surveyjs_export(files)}),
    "surveyjs.jsonl": lambda files: "\n".join(map(json.dumps, build_surveyjs_export(files))),
}


@pytest.fixture
def stubbed_plots(monkeypatch):
    monkeypatch.setattr(report, "render_box_plots", lambda measures: b"")


@pytest.mark.parametrize("file_name", EXPORT_BUILDERS)
def test_analyze_reads_each_export_format_and_drops_identifying_values(
    small_study, small_study_files, tmp_path, file_name, stubbed_plots
):
    (tmp_path / file_name).write_text(EXPORT_BUILDERS[file_name](small_study_files), "utf-8", newline="")
    analysis = analyze(small_study.study, [tmp_path / file_name])
    statuses = [response.status for response in analysis.responses.all]
    assert statuses == ["finished", "unfinished", *["trial"] * file_name.startswith("qualtrics")]
    [response] = analysis.analysed
    assert_matches_mock_rater(small_study.study, response)

    report.write_report(analysis, tmp_path / "report")
    report_text = "".join(path.read_text("utf-8") for path in (tmp_path / "report").iterdir())
    assert not any(identifying_value in report_text for identifying_value in IDENTIFYING_VALUES)
    assert f"{file_name}, response 2" in (tmp_path / "report/report.html").read_text("utf-8")
    participants, ratings, diagnoses = (
        parse_csv_rows((tmp_path / f"report/{table_name}.csv").read_bytes())
        for table_name in ("participants", "ratings", "diagnoses")
    )
    assert [row["analysed"] for row in participants] == [str(status == "finished") for status in statuses]
    assert [row["participant"] for row in ratings + diagnoses] == ["p001"] * (16 + 2)


@pytest.mark.parametrize(
    ("sample_path", "header_row_count", "expected_statuses"),
    [
        ("qualtrics/responses-3-header-rows.csv", 3, {"finished"}),
        ("qualtrics/responses-legacy-2-header-rows.csv", 2, {"finished"}),
        ("qualtrics/matrix-responses-2016.csv", 3, {"trial"}),
        ("redcap/survey-export.csv", 1, {"finished"}),
        ("limesurvey/responses-header-only.csv", 1, {"unfinished"}),
    ],
)
def test_read_responses_accepts_reference_metadata_columns(
    small_study, small_study_files, data_dir, tmp_path, sample_path, header_row_count, expected_statuses
):
    with (data_dir / "surveys" / sample_path).open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if row]
    if len(rows) == header_row_count:
        rows.append(["1"] + [""] * (len(rows[0]) - 1))
    study_cells = build_csv_row(small_study_files)
    appended_cells = [
        list(study_cells),
        *[["A question"] * len(study_cells)] * (header_row_count - 1),
        *[list(study_cells.values())] * len(rows),
    ]
    (tmp_path / "export.csv").write_text(
        format_csv(map(list.__add__, rows, appended_cells, strict=False)), "utf-8", newline=""
    )
    responses = read_responses(small_study.study, [tmp_path / "export.csv"]).all
    assert len(responses) == len(rows) - header_row_count
    assert {response.status for response in responses} == expected_statuses
    assert_matches_mock_rater(small_study.study, responses[0])


def test_analyze_reads_zip_archives_workbooks_and_directories(small_study, small_study_files, tmp_path):
    with zipfile.ZipFile(tmp_path / "qualtrics.zip", "w") as archive:
        archive.writestr("Survey_March 6.csv", build_qualtrics_export(small_study_files))
    workbook, row = openpyxl.Workbook(), build_csv_row(small_study_files, arm=2)
    workbook.active.append(list(row))
    workbook.active.append([int(cell) if cell.isdigit() else cell for cell in row.values()])
    workbook.save(tmp_path / "paper.xlsx")
    analysis = analyze(small_study.study, [tmp_path])
    assert [response.arm for response in analysis.analysed] == [2, 1]
    for response in analysis.analysed:
        assert_matches_mock_rater(small_study.study, response)


def test_analyze_assigns_status_to_every_response(tloc, small_study, small_study_files, tmp_path):
    other_study = build_study(
        tloc, **small_study.study.design.model_dump() | {"questionnaire": {"items": ["complete", "plausible"]}}
    )
    valid_row = build_csv_row(small_study_files)
    rows = [
        valid_row | {"participant": IDENTIFYING_VALUES[1]},
        valid_row | {list(valid_row)[-1]: "7", "a1age": "forty"},
        dict(list(valid_row.items())[:12]),
        valid_row | build_csv_row(small_study_files, arm=2),
        build_csv_row(dict(iter_study_files(other_study))),
        {"participant": "nobody"},
    ]
    path = write_rows(tmp_path / "responses.csv", rows)
    with path.open("a") as file:
        file.write("41,2\n")
    analysis = analyze(small_study.study, [path])
    assert [(response.status, response.why.split()[:4]) for response in analysis.responses.all] == [
        ("finished", []),
        ("finished", []),
        ("unfinished", ["Its", "last", "page", "is"]),
        ("unmatched", ["It", "answers", "several", "arms:"]),
        ("unmatched", ["It", "answers", "questions", "of"]),
        ("unfinished", ["It", "has", "no", "readable"]),
        ("unmatched", ["The", "row", "has", "2"]),
    ]
    assert analysis.responses.all[0].source == "responses.csv, response 1"
    assert analysis.responses.all[1].unreadable == ["a1age", list(valid_row)[-1]]
    assert len(analysis.analysed) == 2

    [measure, *_] = analyze(small_study.study, [path], include_unfinished=True).comparisons[0].measures
    assert (measure.participants, measure.left_out) == (2, ["p003"])


@pytest.mark.parametrize("bom_encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_analyze_reads_exports_with_mixed_encodings(small_study, small_study_files, tmp_path, bom_encoding):
    tsv_text = format_csv(
        list(csv.reader(build_qualtrics_export(small_study_files, use_labels=True).splitlines(keepends=True))), "\t"
    )
    (tmp_path / "qualtrics.tsv").write_bytes(f"\ufeff{tsv_text}".encode(bom_encoding))
    (tmp_path / "redcap.csv").write_bytes(build_redcap_export(small_study_files).encode())
    for options in ({}, {"encoding": "cp1252"}):  # `encoding` applies only to files without a byte order mark
        first_response, second_response = analyze(small_study.study, [tmp_path], **options).analysed
        assert_matches_mock_rater(small_study.study, first_response)
        assert_matches_mock_rater(small_study.study, second_response)


def test_read_responses_marks_duplicates_across_exports(small_study, small_study_files, tmp_path):
    valid_row = build_csv_row(small_study_files)
    earlier_export = write_rows(tmp_path / "early.csv", [dict(list(valid_row.items())[:12]) | {"id": 7}])
    later_export = write_rows(tmp_path / "late.csv", [valid_row | {"id": 6}, valid_row | {"id": 7}])
    statuses = [
        response.status
        for response in read_responses(small_study.study, [earlier_export, later_export, later_export]).all
    ]
    assert statuses == ["duplicate", "finished", "finished", "duplicate", "duplicate"]


def test_report_redacts_addresses_and_escapes_free_text(tloc, tmp_path, stubbed_plots):
    built_study = build_study(tloc, cases=[{"example": "appendix", "name": "<script>x</script>"}], title="<i>t</i>")
    row = build_csv_row(dict(iter_study_files(built_study)))
    free_text_column = next(name for name in row if name.endswith("why"))
    row[free_text_column] = (
        f"=1+1 at 10:30:15, ask {IDENTIFYING_VALUES[1]} ({IDENTIFYING_VALUES[0]} or {IDENTIFYING_VALUES[3]})"
    )
    report.write_report(
        analyze(built_study.study, [write_rows(tmp_path / "r.csv", [row | {"<u>": 1}])]), tmp_path / "out"
    )
    [diagnosis] = parse_csv_rows((tmp_path / "out/diagnoses.csv").read_bytes())
    assert diagnosis["own_explanation"] == "'=1+1 at 10:30:15, ask [removed] ([removed] or [removed])"
    report_html = (tmp_path / "out/report.html").read_text("utf-8")
    assert "&lt;script&gt;x" in report_html
    assert not any(tag in report_html for tag in ("<script>", "<i>", "<u>"))


def test_numeric_diagnosis_label_is_not_parsed_as_code(tloc, tmp_path):
    text_overrides = {"en": {"hypotheses": {"epilepsy": 2, "syncope": 3, "pnes": 1}}}
    built_study = build_study(tloc, cases=[{"example": "appendix"}], questionnaire={"words": text_overrides})
    row = {
        question.id: label for question, *_, label in fill_survey(dict(iter_study_files(built_study)), "csv") if label
    }
    [response] = read_responses(built_study.study, [write_rows(tmp_path / "labels.csv", [row])]).all
    assert response.answers["diagnosis", built_study.study.cases[0].id, ""] == "syncope"


def test_report_renders_without_finished_responses(small_study, small_study_files, tmp_path):
    partial_row = dict(list(build_csv_row(small_study_files).items())[:12])
    analysis = analyze(small_study.study, [write_rows(tmp_path / "early.csv", [partial_row])])
    assert "<strong>0 analysed.</strong>" in report.to_html(analysis)


def test_analyze_rejects_export_without_study_columns(small_study, tmp_path):
    with pytest.raises(CaseError, match=r"No response matches the questions of study \w+\. None of its columns"):
        analyze(small_study.study, [write_rows(tmp_path / "other.csv", [{"Q1": "yes", "Q2": "no"}])])


def test_write_report_overwrites_only_previous_reports(small_study, tmp_path, stubbed_plots):
    (tmp_path / "ratings.csv").write_bytes(content := simulate_responses(small_study.study, 4, {}))
    analysis = analyze(small_study.study, [tmp_path / "ratings.csv"])
    with pytest.raises(OptionError, match=r"already contains ratings\.csv"):
        report.write_report(analysis, tmp_path)
    assert (tmp_path / "ratings.csv").read_bytes() == content
    for _ in range(2):
        report.write_report(analysis, tmp_path / "report")
    (tmp_path / "more.csv").write_bytes(simulate_responses(small_study.study, 6, {}))
    larger_analysis, participants_path = (
        analyze(small_study.study, [tmp_path / "more.csv"]),
        tmp_path / "report/participants.csv",
    )
    with pytest.raises(OptionError, match="--overwrite"):
        report.write_report(larger_analysis, tmp_path / "report")
    old_files = read_tree(tmp_path)
    with pytest.raises(OptionError, match="report: File too large"), limit_file_size(2000):
        report.write_report(larger_analysis, tmp_path / "report", overwrite=True)
    assert read_tree(tmp_path) == old_files
    assert len(parse_csv_rows(participants_path.read_bytes())) == 4
    report.write_report(larger_analysis, tmp_path / "report", overwrite=True)
    assert len(parse_csv_rows(participants_path.read_bytes())) == 6
    with pytest.raises(OptionError, match="not part of a study report"):
        report.write_report(analysis, tmp_path, overwrite=True)


@pytest.mark.parametrize("label", ["Total", "Median", "Mean", "Mittelwert", "Durchschnitt"])
def test_analyze_excludes_summary_rows(small_study, small_study_files, tmp_path, label):
    valid_row = build_csv_row(small_study_files)
    numeric_cells = {name: cell for name, cell in valid_row.items() if cell.isdigit()}
    for participant_ids in (["Anna", "Max", label], [label, "Anna", "Max"]):
        rows = [{"participant": name} | numeric_cells for name in participant_ids]
        analysis = analyze(small_study.study, [write_rows(tmp_path / "r.csv", rows)])
        assert [response.raw_id for response in analysis.analysed] == ["Anna", "Max"]
        assert "summary row" in " ".join(
            [*analysis.responses.notes, *(response.why for response in analysis.responses.all)]
        )


@pytest.mark.parametrize("participant_id", ["Anna", "Jürgen M.", "7"])
def test_analyze_rejects_conflicting_responses_with_same_id(small_study, small_study_files, tmp_path, participant_id):
    original_row = {"participant": participant_id} | build_csv_row(small_study_files)
    modified_row = original_row | {list(original_row)[-1]: "3"}
    write_rows(tmp_path / "v1.csv", [original_row])
    write_rows(tmp_path / "v2.csv", [original_row | {"participant": "Ben"}, modified_row])
    with pytest.raises(CaseError, match=rf"'{participant_id}'.*v1\.csv, response 1.*v2\.csv, response 2"):
        analyze(small_study.study, [tmp_path])
    with pytest.raises(CaseError, match="two different responses"):
        analyze(small_study.study, [write_rows(tmp_path / "both.csv", [original_row, modified_row])])


def test_analyze_allows_same_numeric_id_across_tools_and_arms(small_study, small_study_files, tmp_path):
    valid_row = build_csv_row(small_study_files)
    (tmp_path / "lime.csv").write_text(build_limesurvey_export(small_study_files), "utf-8", newline="")
    write_rows(
        tmp_path / "paper.csv",
        [valid_row | {"id": 1, "a1age": 30}, build_csv_row(small_study_files, arm=2) | {"id": 1}],
    )
    assert [(response.raw_id, response.arm) for response in analyze(small_study.study, [tmp_path]).analysed] == [
        ("1", 1),
        ("1", 1),
        ("1", 2),
    ]


def test_analyze_excludes_simulated_responses_when_real_responses_exist(small_study, small_study_files, tmp_path):
    (tmp_path / "simulated.csv").write_bytes(simulate_responses(small_study.study, 4, {}))
    assert analyze(small_study.study, [tmp_path]).simulated == 4
    write_rows(tmp_path / "real.csv", [build_csv_row(small_study_files)])
    analysis = analyze(small_study.study, [tmp_path])
    assert (len(analysis.analysed), analysis.simulated, analysis.responses.count_statuses()["trial"]) == (1, 0, 4)


def test_analyze_reads_one_sheet_per_arm(small_study, small_study_files, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Typed in from paper"])
    for arm in (1, 2):
        sheet, row = workbook.create_sheet(f"Arm {arm}"), build_csv_row(small_study_files, arm)
        sheet.append(list(row))
        sheet.append(list(row.values()))
    workbook.save(tmp_path / "arms.xlsx")
    responses = analyze(small_study.study, [tmp_path / "arms.xlsx"]).responses.all
    assert [response.source for response in responses] == [f"arms.xlsx, sheet Arm {arm}, response 1" for arm in (1, 2)]
    for response in responses:
        assert_matches_mock_rater(small_study.study, response)


def test_missing_header_hint_omits_unsupported_options(small_study, tmp_path):
    (tmp_path / "bare.csv").write_text("1,2,3\n4,5,6\n")
    with pytest.raises(CaseError, match=r"Add a first row that names its columns\.$"):
        analyze(small_study.study, [tmp_path / "bare.csv"])
