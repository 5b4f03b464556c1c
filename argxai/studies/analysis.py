"""Analyze the responses to a study."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from argxai.studies.comparisons import FactorComparison, compare_ratings
from argxai.studies.diagnoses import DiagnosticAgreement, measure_agreement
from argxai.studies.responses import (
    ParticipantResponse,
    ResponseCollection,
    read_responses,
    reject_conflicting_responses,
)
from argxai.studies.study import Study
from argxai.studies.tidy import iter_diagnoses, iter_ratings


class Analysis(NamedTuple):
    """The results of `analyze`.

    Attributes:
        study: The study that the responses answer.
        responses: Every response that was read, whatever its status.
        analysed: The responses that are included in the statistics.
        comparisons: One comparison of the ratings per factor.
        agreement: The accuracy and inter-rater agreement of the raters' diagnoses.
    """

    study: Study
    responses: ResponseCollection
    analysed: list[ParticipantResponse]
    comparisons: list[FactorComparison]
    agreement: DiagnosticAgreement

    @property
    def simulated(self) -> int:
        """The number of analyzed responses that are simulated."""
        return sum(response.simulated for response in self.analysed)


def analyze(
    study: Study, exports: Sequence[Path], *, include_unfinished: bool = False, encoding: str = "utf-8-sig"
) -> Analysis:
    """Read response exports and compute the statistics of a study.

    Args:
        study: The study that the surveys were generated from.
        exports: Export files, ZIP archives or directories.
        include_unfinished: Whether to include the answers of unfinished responses.
        encoding: Text encoding of the exports that have no byte order mark.

    Returns:
        The responses, the rating comparisons and the diagnostic agreement.

    Raises:
        CaseError: If an export is unreadable, no response matches the study, or one rater id has conflicting responses.
        OptionError: If `study` has no arms.
    """
    responses = read_responses(study, exports, encoding)
    included_statuses = ("finished", "unfinished") if include_unfinished else ("finished",)
    included_responses = [
        response for response in responses.all if response.status in included_statuses and response.answers
    ]
    reject_conflicting_responses(included_responses)
    comparisons = compare_ratings(study, list(iter_ratings(study, included_responses)))
    agreement = measure_agreement(study, list(iter_diagnoses(study, included_responses)))
    return Analysis(study, responses, included_responses, comparisons, agreement)
