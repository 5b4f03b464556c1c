"""Compare ratings between factor levels.

The unit of analysis is the participant, who contributes one mean per level regardless of the number of cases.
"""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from argxai.studies.statistics import (
    MIN_PARTICIPANTS,
    OmnibusTestResult,
    compare_between_subjects,
    compare_within_subjects,
)
from argxai.studies.study import Study
from argxai.studies.tidy import FINAL_DIAGNOSIS_CORRECT, RatingRow

ALL_ITEMS = "all items"
MAX_COMPARED_CONDITIONS = 12  # above this, crossed conditions are compared by factor only


class MeasureResult(NamedTuple):
    """The ratings, participant means and significance test of one measure across the levels of a factor."""

    name: str  # an item id, ALL_ITEMS or FINAL_DIAGNOSIS_CORRECT
    ratings: dict[str, list[int]]  # by level
    means: dict[str, list[float]]  # by level, one mean per included participant
    participants: int
    left_out: list[str]  # ids of the participants excluded for a missing level
    test: OmnibusTestResult | None  # None if the contrast is not testable or has too few participants


class FactorComparison(NamedTuple):
    """The results of all measures for one within-subject or between-subject factor."""

    factor: str
    within: bool
    testable: bool
    measures: list[MeasureResult]


class _FactorContrast(NamedTuple):
    factor: str
    is_within_subject: bool
    levels: list[str]
    get_level: Callable[[RatingRow], str | None]
    is_testable: bool = True


def compare_ratings(study: Study, ratings: Sequence[RatingRow]) -> list[FactorComparison]:
    """Compare every measure across the levels of every varied factor.

    Args:
        study: Supplies the items, the conditions and the between-subject factors.
        ratings: The ratings of the included participants.

    Returns:
        One comparison per contrast. Measures without ratings are omitted.
    """
    ratings_by_measure = (
        {ALL_ITEMS: [rating for rating in ratings if rating.item != FINAL_DIAGNOSIS_CORRECT]}
        if len(study.items) > 1
        else {}
    )
    ratings_by_measure |= {
        item: [rating for rating in ratings if rating.item == item] for item in (*study.items, FINAL_DIAGNOSIS_CORRECT)
    }
    return [
        FactorComparison(
            contrast.factor,
            contrast.is_within_subject,
            contrast.is_testable and len(contrast.levels) > 1,
            measure_results,
        )
        for contrast in _iter_contrasts(study)
        if (
            measure_results := [
                _compute_measure_result(name, measure_ratings, contrast)
                for name, measure_ratings in ratings_by_measure.items()
                if measure_ratings
            ]
        )
    ]


def _iter_contrasts(study: Study) -> Iterator[_FactorContrast]:
    def build_factor_contrast(factor: str) -> _FactorContrast:
        is_within_subject = not study.design.is_between_subject(factor)
        return _FactorContrast(
            factor,
            is_within_subject,
            study.varied_factors[factor],
            lambda rating: study.levels_by_condition[rating.condition].get(factor),
        )

    yield from map(build_factor_contrast, study.varied_factors)
    # Also compare full conditions if the factors are all within-subject or all between-subject.
    within_subject_flags = {not study.design.is_between_subject(factor) for factor in study.varied_factors}
    if not study.varied_factors or (
        len(study.varied_factors) > 1
        and len(within_subject_flags) == 1
        and len(study.conditions) <= MAX_COMPARED_CONDITIONS
    ):
        yield _FactorContrast(
            "condition",
            False not in within_subject_flags,
            list(study.levels_by_condition),
            lambda rating: rating.condition,
        )
    if {True, False} <= {case.model_right for case in study.cases}:
        level_by_correctness = {True: "model right", False: "model wrong", None: None}
        # The two levels contain different cases, so a test over participants would confound case differences with the
        # effect.
        levels = ["model right", "model wrong"]
        yield _FactorContrast(
            "model's answer", True, levels, lambda rating: level_by_correctness[rating.model_right], is_testable=False
        )


def _compute_measure_result(name: str, ratings: Sequence[RatingRow], contrast: _FactorContrast) -> MeasureResult:
    scores_by_level: dict[str, list[int]] = {level: [] for level in contrast.levels}
    scores_by_participant: dict[str, dict[str, dict[str, list[int]]]] = {}  # by participant, level and condition
    for rating in ratings:
        if (level := contrast.get_level(rating)) is not None:
            scores_by_level[level].append(rating.score)
            scores_by_condition = scores_by_participant.setdefault(rating.participant, {}).setdefault(level, {})
            scores_by_condition.setdefault(rating.condition, []).append(rating.score)
    included_scores = {
        participant: level_scores
        for participant, level_scores in scores_by_participant.items()
        if not contrast.is_within_subject or len(level_scores) == len(scores_by_level)
    }
    # Conditions have equal weight, even if a rater saw one more often than another.
    means = {
        level: [
            fmean(map(fmean, level_scores[level].values()))
            for level_scores in included_scores.values()
            if level in level_scores
        ]
        for level in scores_by_level
    }
    testable_means = {level: np.array(values) for level, values in means.items() if len(values) >= MIN_PARTICIPANTS}
    run_test = compare_within_subjects if contrast.is_within_subject else compare_between_subjects
    test_result = run_test(testable_means) if contrast.is_testable and len(testable_means) > 1 else None
    return MeasureResult(
        name,
        scores_by_level,
        means,
        len(included_scores),
        [participant for participant in scores_by_participant if participant not in included_scores],
        test_result,
    )
