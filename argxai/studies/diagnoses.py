"""Measure the accuracy and inter-rater agreement of the raters' diagnoses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from argxai.studies.statistics import compute_fleiss_kappa
from argxai.studies.study import Study, StudyCase
from argxai.studies.tidy import DiagnosisRow


class SampleSummary(NamedTuple):
    """The size, mean and standard deviation of a sample. `sd` is None for a single value."""

    n: int
    mean: float
    sd: float | None


def summarize_sample(values: Iterable[float]) -> SampleSummary | None:
    """Return the size, mean and sample standard deviation of `values`, or None if there are none.

    Args:
        values: The observations.
    """
    sample = [float(value) for value in values]
    return SampleSummary(len(sample), fmean(sample), stdev(sample) if len(sample) > 1 else None) if sample else None


class CaseAgreement(NamedTuple):
    """The counts of the raters' initial diagnoses and subtypes for one case, and their certainty."""

    case: StudyCase
    answers: Counter[str]
    subtypes: Counter[str]
    certainty: SampleSummary | None


class ModelReliance(NamedTuple):
    """The participants' diagnostic accuracy before and after they saw one condition."""

    condition: str
    model_right: bool
    before: SampleSummary | None
    after: SampleSummary | None


class DiagnosticAgreement(NamedTuple):
    """The accuracy, certainty and inter-rater agreement of the raters' diagnoses."""

    cases: list[CaseAgreement]
    right: SampleSummary | None  # over each participant's fraction of correct diagnoses
    certainty: SampleSummary | None  # over each participant's mean certainty
    kappa: float | None
    kappa_raters: int  # the number of raters who diagnosed every case
    reliance: list[ModelReliance]


def measure_agreement(study: Study, diagnoses: Sequence[DiagnosisRow]) -> DiagnosticAgreement:
    """Summarize the raters' diagnoses per case and per participant.

    Args:
        study: Supplies the cases and conditions.
        diagnoses: The initial and final diagnoses of the included participants.

    Returns:
        The accuracy, certainty and Fleiss's kappa of the initial diagnoses, and the reliance on the model per
        condition.
    """
    initial_diagnoses = [row for row in diagnoses if row.variant is None]
    case_agreements = [
        CaseAgreement(
            case,
            Counter(str(row.diagnosis) for row in rows if row.diagnosis),
            Counter(str(row.subtype) for row in rows if row.subtype),
            summarize_sample(row.certainty for row in rows if row.certainty),
        )
        for case in study.cases
        for rows in [[row for row in initial_diagnoses if row.case == case.name]]
    ]
    answer_counts = Counter(row.participant for row in initial_diagnoses if row.diagnosis)
    complete_participants = {participant for participant, count in answer_counts.items() if count == len(study.cases)}
    diagnoses_by_case = [
        [
            str(row.diagnosis)
            for row in initial_diagnoses
            if row.case == case.name and row.participant in complete_participants
        ]
        for case in study.cases
    ]
    certainty = _summarize_participant_means((row.participant, row.certainty) for row in initial_diagnoses)
    return DiagnosticAgreement(
        case_agreements,
        _summarize_accuracy(initial_diagnoses),
        certainty,
        compute_fleiss_kappa(diagnoses_by_case),
        len(complete_participants),
        _compute_reliance(study, diagnoses),
    )


def _compute_reliance(study: Study, diagnoses: Sequence[DiagnosisRow]) -> list[ModelReliance]:
    initial_diagnoses = {
        (row.participant, row.case): row for row in diagnoses if row.variant is None and row.right is not None
    }
    final_diagnoses: dict[tuple[str, bool | None], list[DiagnosisRow]] = {}
    for row in diagnoses:
        if row.variant and (row.participant, row.case) in initial_diagnoses:
            final_diagnoses.setdefault((study.variant_by_id[row.variant].condition, row.model_right), []).append(row)
    return [
        ModelReliance(
            condition_name,
            is_model_correct,
            _summarize_accuracy(initial_diagnoses[row.participant, row.case] for row in rows),
            _summarize_accuracy(rows),
        )
        for is_model_correct in (True, False)
        for condition_name in study.levels_by_condition
        if (rows := final_diagnoses.get((condition_name, is_model_correct)))
    ]


def _summarize_accuracy(rows: Iterable[DiagnosisRow]) -> SampleSummary | None:
    return _summarize_participant_means((row.participant, row.right) for row in rows)


def _summarize_participant_means(scores: Iterable[tuple[str, float | None]]) -> SampleSummary | None:
    scores_by_participant: dict[str, list[float]] = {}
    for participant, score in scores:
        if score is not None:
            scores_by_participant.setdefault(participant, []).append(score)
    return summarize_sample(map(fmean, scores_by_participant.values()))
