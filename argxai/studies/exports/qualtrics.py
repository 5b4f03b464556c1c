"""Serialize a survey in Qualtrics's advanced text format."""

from collections.abc import Iterator

from argxai.studies.exports.survey import ArmSurvey, escape_text, render_paragraphs
from argxai.studies.questionnaire import SurveyQuestion

_QUESTION_TYPES = {
    "display": "DB",
    "choice": "MC:SingleAnswer:Vertical",
    "matrix": "Matrix:SingleAnswer",
    "number": "TE:SingleLine",
    "essay": "TE:Essay",
}


def serialize_survey(survey: ArmSurvey) -> bytes:
    """Return the survey as UTF-8 text for Qualtrics's importer.

    Args:
        survey: The survey of one arm.
    """
    lines = ["[[AdvancedFormat]]", "", f"[[Block:Arm {survey.arm.number}]]", ""]
    for page in survey.pages:
        for question_index, question in enumerate(page.questions):
            text = survey.render_html(question) if question.kind == "display" else escape_text(question.text)
            title_html = "" if question_index else f"<h2>{escape_text(page.title)}</h2>"
            lines += [f"[[Question:{_QUESTION_TYPES[question.kind]}]]", f"[[ID:{question.id}]]", title_html + text]
            lines += [*_iter_choice_lines(question), ""]
        lines += ["[[PageBreak]]", ""]
    lines += ["[[Question:DB]]", "[[ID:thanks]]", render_paragraphs(survey.texts.thanks), ""]
    return "\n".join(lines).encode()


def _iter_choice_lines(question: SurveyQuestion) -> Iterator[str]:
    if question.rows:
        yield "[[Choices]]"
        yield from map(escape_text, question.rows.values())
    if question.choices:
        tag = "Answer" if question.rows else "Choice"
        yield f"[[Advanced{tag}s]]"
        for code, label in enumerate(question.choices.values(), 1):
            yield f"[[{tag}:{code}]]"
            yield escape_text(label)
