"""Serialize the survey of one arm in each survey tool's import format."""

from collections.abc import Callable

from argxai.studies.design import SurveyTool
from argxai.studies.exports import limesurvey, plain_csv, qualtrics, redcap, surveyjs
from argxai.studies.exports.survey import ArmSurvey

SURVEY_SERIALIZERS: dict[SurveyTool, tuple[str, Callable[[ArmSurvey], bytes]]] = {
    "limesurvey": ("txt", limesurvey.serialize_survey),
    "qualtrics": ("txt", qualtrics.serialize_survey),
    "redcap": ("csv", redcap.serialize_survey),
    "surveyjs": ("json", surveyjs.serialize_survey),
    "csv": ("csv", plain_csv.serialize_survey),
}
