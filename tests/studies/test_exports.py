import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from argxai.studies.analysis import analyze
from argxai.studies.folders import iter_study_files
from support.surveys import SURVEY_IMPORTERS, build_study, parse_csv_rows, strip_markup

TESTS_DIRECTORY = Path(__file__).parents[1]
SPECIAL_CHARACTER_TEXT = '=SUM(A1) <b>5 < 6</b> & {age} ${e://x} [record_id] [[PageBreak]] a|b "quoted" back\\'


def get_survey_file(files, tool, arm=1):
    return next(content for name, content in files.items() if name.startswith(f"surveys/{tool}/arm-{arm}."))


def extract_question_text(markup):
    return " ".join(strip_markup(re.sub(r'<span style="display:none">.*?</span>|<h2>.*?</h2>', "", markup)).split())


@pytest.fixture(scope="module")
def special_character_files(tloc):
    text_overrides = {"en": {"items": {"odd": SPECIAL_CHARACTER_TEXT}, "subtypes": {"odd": SPECIAL_CHARACTER_TEXT}}}
    cases = [{"example": "appendix", "report": SPECIAL_CHARACTER_TEXT, "name": SPECIAL_CHARACTER_TEXT}]
    return dict(
        iter_study_files(
            build_study(tloc, cases=cases, title=SPECIAL_CHARACTER_TEXT, questionnaire={"words": text_overrides})
        )
    )


@pytest.mark.parametrize("tool", SURVEY_IMPORTERS)
def test_exported_survey_matches_questionnaire(small_study, small_study_files, tool):
    questions = SURVEY_IMPORTERS[tool](get_survey_file(small_study_files, tool))
    assert all(re.fullmatch(r"[a-z][a-z0-9]{1,19}", question.id) for question in questions)
    assert len({question.id for question in questions}) == len(questions)
    pages = {}
    for question in questions:
        text_parts = [question.text, *question.rows.values(), *question.choices.values()]
        pages[question.page] = pages.get(question.page, "") + " / ".join(map(extract_question_text, text_parts)) + " / "
    demographics_page, *case_pages = pages.values()
    assert "diagnosing epileptic seizures? / 1 (no experience) / 2 / 3 / 4 / 5 (expert level)" in demographics_page
    assert ["model's diagnosis" in page for page in case_pages] == [False, True, True] * 2
    for page in case_pages[0], case_pages[3]:
        assert "I am sure about the diagnosis. / 1 (does not apply at all) / 2 / 3 / 4 / 5 (fully applies)" in page
        assert (page.count("Epileptic: "), page.count("Syncope: "), page.count("Unclear")) == (5, 2, 1)
        assert "explain your diagnosis" in page
    for page, variant_id in zip(case_pages[1:3] + case_pages[4:], small_study.study.arms[0].variants, strict=True):
        assert small_study.study.variant_by_id[variant_id].text in page
        assert "The explanation is complete and contains the most important features to justify the diagnosis." in page
        assert "I would use a similar explanation to explain the facts to a colleague." in page


def test_german_questionnaire_contains_no_english_text(tloc):
    texts_by_language = build_study(tloc, cases=[{"example": "appendix"}], factors={"lang": ["en", "de"]}).study.words

    def collect_leaf_texts(mapping):
        return [
            text
            for value in mapping.values()
            for text in (collect_leaf_texts(value) if isinstance(value, dict) else [value])
        ]

    english_texts, german_texts = (collect_leaf_texts(texts_by_language[lang].model_dump()) for lang in ("en", "de"))
    assert len(english_texts) == len(german_texts)
    assert set(english_texts).isdisjoint(german_texts)


@pytest.mark.parametrize("tool", ["limesurvey", "qualtrics", "redcap", "surveyjs"])
def test_export_escapes_user_text(special_character_files, tool):
    questions = SURVEY_IMPORTERS[tool](get_survey_file(special_character_files, tool))
    markups = [
        text for question in questions for text in (question.text, *question.rows.values(), *question.choices.values())
    ]
    displayed_texts = [extract_question_text(markup).translate(str.maketrans("｛｝", "{}")) for markup in markups]
    # The text occurs in the case report (shown twice), the subtype label and the item statement.
    assert [text.replace("{ ", "{").replace(" }", "}") for text in displayed_texts].count(SPECIAL_CHARACTER_TEXT) == 4
    assert not any(re.search(r"[{}]|<b>", markup) for markup in markups)
    assert tool == "surveyjs" or not any(re.search(r"[\[\]$|\\]|^=", markup) for markup in markups)
    assert tool != "limesurvey" or not any(re.search(r"\{\S|\S\}", strip_markup(markup)) for markup in markups)


def test_csv_exports_escape_formula_cells(special_character_files):
    tables = [parse_csv_rows(content) for name, content in special_character_files.items() if name.endswith(".csv")]
    cells = [cell for rows in tables for row in rows for cell in row.values()]
    assert f"'{SPECIAL_CHARACTER_TEXT}" in cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_limesurvey_export_uses_only_reference_columns_and_settings(small_study_files, data_dir):
    reference_rows = parse_csv_rows(
        (data_dir / "surveys/limesurvey/two-languages-tsv.txt").read_bytes(), delimiter="\t"
    )
    exported_rows = parse_csv_rows(get_survey_file(small_study_files, "limesurvey"), delimiter="\t")
    assert exported_rows[0].keys() <= reference_rows[0].keys()
    settings = [
        {(row["class"], row["name"]) for row in rows if row["class"] in ("S", "SL")}
        for rows in (exported_rows, reference_rows)
    ]
    assert settings[0] <= settings[1]
    for row_class in ("G", "Q", "A"):
        exported_row, reference_row = (
            next(row for row in rows if row["class"] == row_class) for rows in (exported_rows, reference_rows)
        )
        assert [exported_row[key] for key in ("relevance", "mandatory", "other")] == [
            reference_row[key] for key in ("relevance", "mandatory", "other")
        ]
    assert {row["name"]: row["text"] for row in exported_rows if row["class"] == "S"}.items() >= {
        ("allowprev", "N"),
        ("ipaddr", "N"),
    }


def test_redcap_export_matches_reference_layout(small_study_files, data_dir):
    reference_rows = parse_csv_rows((data_dir / "surveys/redcap/matrix-dictionary.csv").read_bytes())
    exported_rows = parse_csv_rows(get_survey_file(small_study_files, "redcap"))
    assert list(exported_rows[0]) == list(reference_rows[0])
    assert exported_rows[0]["Field Type"] == reference_rows[0]["Field Type"] == "text"
    assert {row["Field Type"] for row in exported_rows} <= {row["Field Type"] for row in reference_rows} | {
        "descriptive"
    }
    for rows in (exported_rows, reference_rows):
        groups = {row["Matrix Group Name"] for row in rows} - {""}
        assert groups
        for group in groups:
            row_indices = [row_index for row_index, row in enumerate(rows) if row["Matrix Group Name"] == group]
            assert row_indices == list(range(row_indices[0], row_indices[-1] + 1))
            assert len({rows[row_index]["Choices, Calculations, OR Slider Labels"] for row_index in row_indices}) == 1
            assert not any(rows[row_index]["Section Header"] for row_index in row_indices[1:])


def test_qualtrics_matrix_matches_reference_structure(small_study_files, data_dir):
    elements = json.loads((data_dir / "surveys/qualtrics/matrix.qsf").read_bytes())["SurveyElements"]
    reference_question = next(element["Payload"] for element in elements if element["Element"] == "SQ")
    content = get_survey_file(small_study_files, "qualtrics")
    assert f"[[Question:{reference_question['QuestionType']}:{reference_question['SubSelector']}]]".encode() in content
    # In a Qualtrics matrix, "Choices" are the statements and "Answers" are the scale points.
    assert "Statement" in reference_question["Choices"]["1"]["Display"]
    assert b"[[Choices]]\nThe explanation is comprehensible.\n" in content


@pytest.mark.skipif(
    not (shutil.which("node") and (TESTS_DIRECTORY / "node_modules/survey-core").is_dir()),
    reason="run: npm install --prefix tests",
)
def test_surveyjs_export_round_trips_through_survey_core(
    tloc, small_study, small_study_files, special_character_files, tmp_path
):
    exported_definition = json.loads(get_survey_file(small_study_files, "surveyjs"))
    invalid_definition = {
        "pages": [{"elements": [{"type": "text", "name": "a", "titel": "x", "enableIf": "{nothing} = 1"}]}]
    }
    german_files = dict(iter_study_files(build_study(tloc, cases=[{"example": "appendix"}], factors={"lang": "de"})))
    input_json = json.dumps(
        [
            exported_definition,
            *(json.loads(get_survey_file(files, "surveyjs")) for files in (special_character_files, german_files)),
            invalid_definition,
        ]
    )
    process = subprocess.run(
        ["node", TESTS_DIRECTORY / "studies/fill_survey.js"], input=input_json, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    default_result, special_character_result, german_result, invalid_result = json.loads(process.stdout)
    assert (default_result["errors"], special_character_result["errors"], german_result["errors"]) == ([], [], [])
    assert len(invalid_result["errors"]) >= 2
    assert (default_result["state"], default_result["pageCount"], default_result["canGoBack"]) == (
        "completed",
        7,
        False,
    )

    (tmp_path / "results.json").write_text(json.dumps([default_result["data"]]))
    analysis = analyze(small_study.study, [tmp_path / "results.json"])
    assert analysis.responses.count_statuses() == {"finished": 1}
    assert analysis.comparisons[0].measures[0].ratings == {"attribution": [2] * 8, "exclusion": [2] * 8}
