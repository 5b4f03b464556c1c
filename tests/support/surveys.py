"""Fake survey tools with independent parsers for each import format, and a simulated rater."""

import csv
import html
import io
import json
import re
from dataclasses import dataclass, field

from argxai.io.documents import validate_document
from argxai.studies.building import build
from argxai.studies.design import Design


def build_study(pack, /, **design):
    return build(validate_document(design, Design), pack)


@dataclass
class ImportedQuestion:
    id: str
    text: str
    page: int
    kind: str  # display, choice, matrix or text
    choices: dict = field(default_factory=dict)
    rows: dict = field(default_factory=dict)


def strip_markup(markup):
    return html.unescape(re.sub(r"<[^>]*>", " ", markup))


def parse_csv_rows(content, **options):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), **options))


def format_csv(rows, delimiter=","):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue()


def import_limesurvey(content):
    questions, page = [], 0
    for row in parse_csv_rows(content, delimiter="\t"):
        page += row["class"] == "G"
        if row["class"] == "Q":
            kind = {"X": "display", "L": "choice", "F": "matrix", "N": "text", "T": "text"}[row["type/scale"]]
            questions.append(ImportedQuestion(row["name"], row["text"], page, kind))
        elif row["class"] in ("A", "SQ"):
            (questions[-1].choices if row["class"] == "A" else questions[-1].rows)[row["name"]] = row["text"]
    return questions


def import_qualtrics(content):
    preamble, *tokens = re.split(r"\[\[(.*?)\]\]", content.decode())
    assert (preamble, tokens[0]) == ("", "AdvancedFormat")
    questions, page = [], 1
    for tag, text in zip(tokens[::2], map(str.strip, tokens[1::2]), strict=True):
        name, _, value = tag.partition(":")
        page += name == "PageBreak"
        if name == "Question":
            kind = {"DB": "display", "MC": "choice", "Matrix": "matrix", "TE": "text"}[value.split(":")[0]]
        elif name == "ID":
            questions.append(ImportedQuestion(value, text, page, kind))
        elif name == "Choices":
            questions[-1].rows = {str(code): line for code, line in enumerate(text.splitlines(), 1)}
        elif name in ("Choice", "Answer"):
            questions[-1].choices[value] = text
        else:
            assert name in ("AdvancedFormat", "Block", "PageBreak", "AdvancedChoices", "AdvancedAnswers")
    return questions[:-1]  # the last item is the closing message


def import_redcap(content):
    questions, page = [], 0
    for row in parse_csv_rows(content)[1:]:
        name, _, section, kind, label, choices, *_ = row.values()
        page += bool(section)
        kind = {"descriptive": "display", "radio": "choice", "text": "text", "notes": "text"}[kind]
        choices = dict(choice.strip().split(", ", 1) for choice in choices.split("|") if choice)
        questions.append(ImportedQuestion(name, label, page, kind, choices))
    return questions


def import_surveyjs(content):
    def map_codes_to_labels(entries):
        return {str(entry["value"]): html.escape(entry["text"]) for entry in entries}

    kinds = {"html": "display", "radiogroup": "choice", "matrix": "matrix", "text": "text", "comment": "text"}
    return [
        ImportedQuestion(
            element["name"],
            element["html"] if "html" in element else html.escape(element["title"]),
            page,
            kinds[element["type"]],
            map_codes_to_labels(element.get("choices") or element.get("columns", [])),
            map_codes_to_labels(element.get("rows", [])),
        )
        for page, page_definition in enumerate(json.loads(content)["pages"], 1)
        for element in page_definition["elements"]
    ]


def import_csv(content):
    return [
        ImportedQuestion(
            row["id"],
            html.escape(row["text"].removeprefix("'")),
            int(row["page"]),
            row["kind"] if row["kind"] in ("display", "choice") else "text",
            dict(html.escape(choice).split(" = ", 1) for choice in row["choices"].split(" | ") if choice),
        )
        for row in parse_csv_rows(content)
    ]


SURVEY_IMPORTERS = {
    "limesurvey": import_limesurvey,
    "qualtrics": import_qualtrics,
    "redcap": import_redcap,
    "surveyjs": import_surveyjs,
    "csv": import_csv,
}


def simulate_rating(page_text, statement):
    """Return a simulated rating that depends only on the displayed text."""
    base_score = 4 if "the most likely diagnosis is" in page_text else 1
    return base_score + ("plausible" in statement or "plausibel" in statement)


def iter_simulated_answers(questions):
    """Yield, per export column, the question, its row's code and text, and the answer's code and label."""
    for question in questions:
        page_text = " ".join(
            strip_markup(page_question.text) for page_question in questions if page_question.page == question.page
        )
        for row, statement in (question.rows or {"": ""}).items():
            labels = {code: " ".join(strip_markup(label).split()) for code, label in question.choices.items()}
            if question.kind == "display":
                code = ""
            elif question.kind == "text":
                code = "41" if question.id.endswith("age") else 'Upright only; "typical",\nI think'
            elif "Syncope" in labels.values():
                code = next(code for code, label in labels.items() if label == "Syncope")
            elif "The model's diagnosis" in page_text:
                code = str(simulate_rating(page_text, statement or question.text))
            else:
                code = "5" if len(labels) == 5 else "2"
            yield question, row, " ".join(strip_markup(statement).split()), code, labels.get(code, code)
