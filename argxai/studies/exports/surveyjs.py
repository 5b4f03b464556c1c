"""Serialize a survey as a SurveyJS definition."""

import json
from collections.abc import Mapping
from typing import Any

from argxai.studies.exports.survey import ArmSurvey, render_paragraphs
from argxai.studies.questionnaire import SurveyQuestion

# Titles are plain text, but SurveyJS interprets braces as variable references and has no escape syntax.
_FULLWIDTH_BRACES = str.maketrans("{}", "｛｝")


def serialize_survey(survey: ArmSurvey) -> bytes:
    """Return the survey as UTF-8 JSON for SurveyJS.

    Args:
        survey: The survey of one arm.
    """
    definition = {
        "title": _replace_braces(survey.texts.title),
        "locale": "" if survey.arm.lang == "en" else survey.arm.lang,  # the empty locale selects English
        "showPrevButton": False,
        "showProgressBar": True,
        "completedHtml": render_paragraphs(survey.texts.thanks),
        "pages": [
            {
                "name": f"page{page_number}",
                "title": _replace_braces(page.title),
                "elements": [{"name": question.id, **_build_element(survey, question)} for question in page.questions],
            }
            for page_number, page in enumerate(survey.pages, 1)
        ],
    }
    return json.dumps(definition, ensure_ascii=False).encode()


def _build_element(survey: ArmSurvey, question: SurveyQuestion) -> dict[str, Any]:
    title = _replace_braces(question.text)
    match question.kind:
        case "display":
            return {"type": "html", "html": survey.render_html(question, embed_media=True)}
        case "choice":
            return {"type": "radiogroup", "title": title, "choices": _encode_choices(question.choices)}
        case "matrix":
            return {
                "type": "matrix",
                "title": title,
                "columns": _encode_choices(question.choices),
                "rows": _encode_choices(question.rows),
            }
        case "number":
            return {"type": "text", "title": title, "inputType": "number"}
        case "essay":
            return {"type": "comment", "title": title}


def _encode_choices(labels: Mapping[str, str]) -> list[dict[str, Any]]:
    return [{"value": code, "text": _replace_braces(label)} for code, label in enumerate(labels.values(), 1)]


def _replace_braces(text: str) -> str:
    return text.translate(_FULLWIDTH_BRACES) if "{" in text else text
