"""Convert responses to tidy tables, with one row per participant, per diagnosis and per rating."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from argxai.studies.columns import AnswerValue
from argxai.studies.design import FACTORS
from argxai.studies.questionnaire import DEMOGRAPHIC_ROLES
from argxai.studies.responses import ParticipantResponse
from argxai.studies.spreadsheets import to_csv
from argxai.studies.study import Study

FINAL_DIAGNOSIS_CORRECT = "final diagnosis right"  # an additional measure, scored 0 or 1


class RatingRow(NamedTuple):
    """One participant's score for one item of one variant. The field names are columns of `ratings.csv`."""

    participant: str
    arm: int
    position: int
    variant: str
    case: str
    model_right: bool | None
    condition: str
    item: str
    score: int


class DiagnosisRow(NamedTuple):
    """One participant's initial or final diagnosis of a case. The field names are columns of `diagnoses.csv`."""

    participant: str
    case: str
    true_diagnosis: str | None
    model_right: bool | None
    variant: str | None  # the variant that preceded a final diagnosis; None for the initial diagnosis
    diagnosis: AnswerValue | None
    right: bool | None
    subtype: AnswerValue | None = None
    certainty: int | None = None
    own_explanation: AnswerValue | None = None


def iter_ratings(study: Study, responses: Iterable[ParticipantResponse]) -> Iterator[RatingRow]:
    """Yield one row per answered item, and one per final diagnosis of a case whose true diagnosis is known.

    Args:
        study: Supplies the arms, variants and items.
        responses: The responses to convert.
    """
    for response in responses:
        for position, variant_id in enumerate(study.arms[response.arm - 1].variants if response.arm else (), 1):
            variant = study.variant_by_id[variant_id]
            case = study.case_by_id[variant.case]
            scores = {item: response.answers.get(("rating", variant_id, item)) for item in study.items}
            if case.diagnosis and (final_diagnosis := response.answers.get(("final", variant_id, ""))):
                scores[FINAL_DIAGNOSIS_CORRECT] = final_diagnosis == case.diagnosis
            common_fields = (response.participant, response.arm or 0, position, variant_id, case.name, case.model_right)
            for item, score in scores.items():
                if score is not None:
                    yield RatingRow(*common_fields, variant.condition, item, int(score))


def iter_diagnoses(study: Study, responses: Iterable[ParticipantResponse]) -> Iterator[DiagnosisRow]:
    """Yield each response's initial diagnoses, then its final diagnoses.

    Args:
        study: Supplies the cases and their true diagnoses.
        responses: The responses to convert.
    """
    for response in responses:
        answers = response.answers
        for case in study.cases:
            common_fields = (response.participant, case.name, case.diagnosis, case.model_right)
            initial_diagnosis, subtype, certainty, own_explanation = (
                answers.get((role, case.id, "")) for role in ("diagnosis", "subtype", "certainty", "own_explanation")
            )
            if initial_diagnosis or subtype or certainty or own_explanation:
                certainty_score = int(certainty) if certainty else None
                yield DiagnosisRow(
                    *common_fields,
                    None,
                    initial_diagnosis,
                    _is_correct(initial_diagnosis, case.diagnosis),
                    subtype,
                    certainty_score,
                    own_explanation,
                )
        for (role, variant_id, _), final_diagnosis in answers.items():
            if role == "final":
                case = study.case_by_id[study.variant_by_id[variant_id].case]
                common_fields = (response.participant, case.name, case.diagnosis, case.model_right)
                yield DiagnosisRow(
                    *common_fields, variant_id, final_diagnosis, _is_correct(final_diagnosis, case.diagnosis)
                )


def _is_correct(answer: AnswerValue | None, true_diagnosis: str | None) -> bool | None:
    return None if answer is None or true_diagnosis is None else answer == true_diagnosis


def build_tidy_tables(
    study: Study, responses: list[ParticipantResponse], included_participants: set[str]
) -> dict[str, bytes]:
    """Return the contents of `participants.csv`, `ratings.csv` and `diagnoses.csv`, keyed by file name.

    Args:
        study: The study that the responses answer.
        responses: All responses. Each has a row in `participants.csv`.
        included_participants: The ids of the participants whose ratings and diagnoses are written.
    """
    included_responses = [response for response in responses if response.participant in included_participants]
    simulated_by_participant = {response.participant: response.simulated for response in included_responses}
    participant_rows = (
        (
            *(
                response.participant,
                response.source,
                response.status,
                response.why,
                response.arm,
                " ".join(response.unreadable),
            ),
            *(response.answers.get((role, "", "")) for role in DEMOGRAPHIC_ROLES),
            *(response.participant in included_participants, response.simulated),
        )
        for response in responses
    )
    rating_rows = (
        (*row, *map(study.levels_by_condition[row.condition].get, FACTORS), simulated_by_participant[row.participant])
        for row in iter_ratings(study, included_responses)
        if row.item != FINAL_DIAGNOSIS_CORRECT
    )
    diagnosis_rows = (
        (*row, simulated_by_participant[row.participant]) for row in iter_diagnoses(study, included_responses)
    )
    metadata_columns = ("participant", "source", "status", "why", "arm", "unreadable")
    return {
        "participants.csv": to_csv((*metadata_columns, *DEMOGRAPHIC_ROLES, "analysed", "simulated"), participant_rows),
        "ratings.csv": to_csv((*RatingRow._fields, *FACTORS, "simulated"), rating_rows),
        "diagnoses.csv": to_csv((*DiagnosisRow._fields, "simulated"), diagnosis_rows),
    }
