"""Serialize a survey as a CSV table, for paper or other tools. Its question ids are the responses' column names."""

from collections.abc import Iterator

from argxai.studies.exports.survey import ArmSurvey
from argxai.studies.spreadsheets import to_csv


def serialize_survey(survey: ArmSurvey) -> bytes:
    """Return the survey as CSV, with one row per question or matrix row.

    Args:
        survey: The survey of one arm.
    """
    return to_csv(("page", "title", "id", "kind", "text", "choices", "media"), _iter_rows(survey))


def _iter_rows(survey: ArmSurvey) -> Iterator[tuple[object, ...]]:
    for page_number, page in enumerate(survey.pages, 1):
        for question in page.questions:
            choices = " | ".join(f"{code} = {label}" for code, label in enumerate(question.choices.values(), 1))
            kind = "display" if question.rows else question.kind
            media_paths = " ".join(f"media/{name}" for name in question.media)
            yield (
                page_number,
                page.title,
                question.id,
                kind,
                question.text,
                "" if question.rows else choices,
                media_paths,
            )
            for code, statement in enumerate(question.rows.values(), 1):
                yield page_number, page.title, f"{question.id}{code}", "choice", statement, choices, ""
