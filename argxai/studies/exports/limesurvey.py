"""Serialize a survey in LimeSurvey's tab-separated survey structure format."""

import csv
import io
from collections.abc import Iterator

from argxai.studies.exports.survey import ArmSurvey, append_hidden_id, escape_text, render_paragraphs

_COLUMNS = ("class", "type/scale", "name", "relevance", "text", "help", "language", "mandatory", "other")
_QUESTION_TYPES = {"display": "X", "choice": "L", "matrix": "F", "number": "N", "essay": "T"}
# One question group per page, no backward navigation, and no stored data that could identify a rater.
_SURVEY_SETTINGS = {
    "format": "G",
    "allowprev": "N",
    "questionindex": "0",
    "anonymized": "Y",
    "ipaddr": "N",
    "refurl": "N",
    "savetimings": "N",
    "showwelcome": "N",
    "shownoanswer": "N",
    "showqnumcode": "X",
}


def serialize_survey(survey: ArmSurvey) -> bytes:
    """Return the survey as UTF-8 TSV for LimeSurvey's importer.

    Args:
        survey: The survey of one arm.
    """
    output, lang = io.StringIO(), survey.arm.lang
    writer = csv.writer(output, delimiter="\t", lineterminator="\n")
    writer.writerow(_COLUMNS)
    for name, value in {"language": lang, **_SURVEY_SETTINGS}.items():
        writer.writerow(("S", "", name, "", value, "", "", "", ""))
    for row_class, scale, name, text in _iter_rows(survey):
        relevance, question_flag = "1" if row_class in ("G", "Q", "SQ") else "", "N" if row_class == "Q" else ""
        writer.writerow(
            (
                row_class,
                scale,
                _escape_expressions(name),
                relevance,
                _escape_expressions(text),
                "",
                lang,
                question_flag,
                question_flag,
            )
        )
    return output.getvalue().encode()


def _iter_rows(survey: ArmSurvey) -> Iterator[tuple[str, str, str, str]]:
    yield "SL", "", "surveyls_language", survey.arm.lang
    yield "SL", "", "surveyls_title", escape_text(survey.texts.title)
    yield "SL", "", "surveyls_endtext", render_paragraphs(survey.texts.thanks)
    for page_number, page in enumerate(survey.pages, 1):
        yield "G", str(page_number), escape_text(page.title), ""  # the importer identifies groups by this number
        for question in page.questions:
            text = survey.render_html(question) if question.kind == "display" else escape_text(question.text)
            yield "Q", _QUESTION_TYPES[question.kind], question.id, append_hidden_id(text, question.id)
            for code, statement in enumerate(question.rows.values(), 1):
                yield "SQ", "0", str(code), escape_text(statement)
            for code, label in enumerate(question.choices.values(), 1):
                yield "A", "0", str(code), escape_text(label)


def _escape_expressions(html: str) -> str:
    """Return `html` with a space inside each brace, so that LimeSurvey evaluates no expression.

    Escaping alone is insufficient, because LimeSurvey's HTML filter may decode the entities to braces.
    """
    return html.replace("&#123;", "&#123; ").replace("&#125;", " &#125;")
