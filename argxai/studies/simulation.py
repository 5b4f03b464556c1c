"""Simulate responses, marked as simulated, to test a study's analysis before data collection."""

from collections.abc import Mapping

import numpy as np

from argxai.schema.errors import OptionError, suggest_name
from argxai.studies.questionnaire import SurveyQuestion, iter_pages
from argxai.studies.spreadsheets import to_csv
from argxai.studies.study import Study, StudyCase

# rating = midpoint + fixed effects + rater offset + case offset + noise, rounded and clipped to [1, 5].
_SCALE_MIDPOINT, _RATER_SD, _CASE_SD, _NOISE_SD = 3.0, 0.5, 0.3, 0.8
_CORRECT_DIAGNOSIS_PROBABILITY = 0.75  # otherwise the rater chooses uniformly at random


def simulate_responses(
    study: Study, rater_count: int, effects: Mapping[tuple[str, str], float], seed: int = 0
) -> bytes:
    """Simulate the responses of raters who are assigned to the arms in round-robin order.

    Args:
        study: The study to answer.
        rater_count: The number of responses.
        effects: Rating offsets in scale points, by (factor, level).
        seed: The seed of the random generator.

    Returns:
        A CSV file with one row per rater and the question ids as column names.

    Raises:
        OptionError: If `study` has no arms, or `effects` names a level that the study does not vary.
    """
    if not study.arms:
        raise OptionError(
            f"Study {study.id} has no arms, so it has no surveys.", cure="See the warnings in its study.json."
        )
    known_levels = [f"{factor}.{level}" for factor, levels in study.varied_factors.items() for level in levels]
    if unknown_levels := [name for name in map(".".join, effects) if name not in known_levels]:
        raise OptionError(
            f"effect '{unknown_levels[0]}' is not a level of a factor that the study varies.",
            field="effect",
            cure=suggest_name(unknown_levels[0], known_levels),
        )
    rng = np.random.default_rng(seed)
    case_offsets = {case.id: rng.normal(0, _CASE_SD) for case in study.cases}
    variant_means = {
        variant.id: _SCALE_MIDPOINT
        + case_offsets[variant.case]
        + sum(effects.get(level, 0) for level in study.levels_by_condition[variant.condition].items())
        for variant in study.variants
    }
    questions_by_arm = [
        [question for page in iter_pages(study, arm) for question in page.questions] for arm in study.arms[:rater_count]
    ]
    rows = []
    for rater_index in range(rater_count):
        row: dict[str, object] = {"participant": f"simulated-{rater_index + 1}", "simulated": 1}
        rater_offset = rng.normal(0, _RATER_SD)
        for question in questions_by_arm[rater_index % len(questions_by_arm)]:
            if question.kind == "matrix":
                scores = rng.normal(variant_means[question.subject_id] + rater_offset, _NOISE_SD, len(question.rows))
                for code, score in enumerate(scores.round().clip(1, 5), 1):
                    row[f"{question.id}{code}"] = int(score)
            elif question.kind == "number":
                row[question.id] = int(rng.integers(25, 65))
            elif question.kind == "choice" and question.role != "subtype":
                row[question.id] = _sample_choice_code(question, _find_question_case(study, question), rng)
        rows.append(row)
    column_names = list(dict.fromkeys(column_name for row in rows for column_name in row))
    return to_csv(column_names, (map(row.get, column_names) for row in rows))


def _find_question_case(study: Study, question: SurveyQuestion) -> StudyCase | None:
    variant = study.variant_by_id.get(question.subject_id)
    return study.case_by_id.get(variant.case if variant else question.subject_id)


def _sample_choice_code(question: SurveyQuestion, case: StudyCase | None, rng: np.random.Generator) -> int:
    choice_values = list(question.choices)
    if (
        question.role in ("diagnosis", "final")
        and case
        and case.diagnosis
        and rng.random() < _CORRECT_DIAGNOSIS_PROBABILITY
    ):
        return choice_values.index(case.diagnosis) + 1
    return int(rng.integers(len(choice_values))) + 1
