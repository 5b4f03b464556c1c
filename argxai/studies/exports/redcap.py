"""Serialize a survey as a REDCap data dictionary with one instrument."""

import csv
import io
from collections.abc import Iterator

from argxai.studies.exports.survey import ArmSurvey, append_hidden_id, escape_text
from argxai.studies.questionnaire import SurveyQuestion

_COLUMNS = {
    "name": "Variable / Field Name",
    "form": "Form Name",
    "section": "Section Header",
    "type": "Field Type",
    "label": "Field Label",
    "choices": "Choices, Calculations, OR Slider Labels",
    "note": "Field Note",
    "validation": "Text Validation Type OR Show Slider Number",
    "min": "Text Validation Min",
    "max": "Text Validation Max",
    "identifier": "Identifier?",
    "branching": "Branching Logic (Show field only if...)",
    "required": "Required Field?",
    "alignment": "Custom Alignment",
    "number": "Question Number (surveys only)",
    "matrix": "Matrix Group Name",
    "ranking": "Matrix Ranking?",
    "annotation": "Field Annotation",
}
_FIELD_TYPES = {"choice": "radio", "number": "text", "essay": "notes"}


def serialize_survey(survey: ArmSurvey) -> bytes:
    """Return the survey as a data dictionary in CSV, with a UTF-8 byte order mark.

    Args:
        survey: The survey of one arm.
    """
    output, form_name = io.StringIO(), f"study_arm_{survey.arm.number}"
    writer = csv.DictWriter(output, list(_COLUMNS), extrasaction="ignore")
    writer.writerows([_COLUMNS, {"name": "record_id", "form": form_name, "type": "text", "label": "Record ID"}])
    for page in survey.pages:
        fields = [
            field | {"form": form_name} for question in page.questions for field in _iter_fields(survey, question)
        ]
        fields[0]["section"] = escape_text(page.title)  # in a multi-page survey, each section starts a page
        writer.writerows(fields)
    return output.getvalue().encode("utf-8-sig")


def _iter_fields(survey: ArmSurvey, question: SurveyQuestion) -> Iterator[dict[str, str]]:
    field_name = question.id
    choices = " | ".join(f"{code}, {escape_text(label)}" for code, label in enumerate(question.choices.values(), 1))
    if question.kind == "display":
        yield {"name": field_name, "type": "descriptive", "label": survey.render_html(question)}
    elif question.kind == "matrix":
        # A matrix header is a section header, which would put the matrix on a different page from the explanation.
        yield {"name": field_name, "type": "descriptive", "label": escape_text(question.text)}
        for code, statement in enumerate(question.rows.values(), 1):
            label = append_hidden_id(escape_text(statement), f"{field_name}{code}")
            yield {
                "name": f"{field_name}{code}",
                "type": "radio",
                "label": label,
                "choices": choices,
                "matrix": f"{field_name}m",
            }
    else:
        field = {
            "name": field_name,
            "type": _FIELD_TYPES[question.kind],
            "label": append_hidden_id(escape_text(question.text), field_name),
        }
        yield field | {"choices": choices, "validation": "integer" if question.kind == "number" else ""}
