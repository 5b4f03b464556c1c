"""Checks that neither a pack nor its answers disclose a training patient. They need the training data."""

import re
from collections.abc import Iterator, Sequence

from argxai.families.tabular.model import BackgroundModel
from argxai.models.disclosure import MIN_PATIENT_COUNT
from argxai.schema.evidence import SimilarCase
from argxai.testing.assertions import Assertion, register_case_check, register_run_check
from argxai.testing.pack_contents import StoredFile, find_numbers, iter_stored_files
from argxai.testing.training_data import TrainingData, round_significant
from argxai.testing.trial import Trial

_WORD_PATTERN = re.compile(r"\w+(?:\.\d+)?")
_MIN_DISTINCTIVE_DIGITS = 5  # a number with fewer significant digits occurs in any file by chance


@register_run_check(13, "text")
def check_files_hold_no_patient(trials: Sequence[Trial]) -> Iterator[Assertion]:
    """Yield assertions that the pack's files hold no id, row or extreme value of the training data.

    Args:
        trials: All explained cases, which supply the pack and the training data.
    """
    pack, training_data = trials[0].pack, trials[0].training_data
    if training_data is None:
        return
    for stored_file in iter_stored_files(pack):
        yield from _assert_no_ids(stored_file, training_data)
        yield from _assert_no_rows(stored_file, training_data)
        yield from _assert_no_distinctive_extremes(stored_file, training_data)
    background = pack.model.background if isinstance(pack.model, BackgroundModel) else None
    stored_values = (
        dict(zip((column.id for column in background.columns), background.rows.T, strict=True)) if background else {}
    )
    for name, extremes in training_data.extremes.items():
        values = (*(pack.spec.finding_by_id[name].range or ()), *stored_values.get(name, ()))
        disclosed_values = extremes.intersection(map(round_significant, values))
        yield Assertion(
            not disclosed_values, f"The range or background of '{name}' holds the extreme {sorted(disclosed_values)}."
        )


@register_case_check(13, "text")
def check_answers_cite_no_patient(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that similar cases represent ten or more patients, and no id or extreme value occurs.

    Args:
        trial: The explained case.
    """
    if (training_data := trial.training_data) is None:
        return
    for _, similar_case in trial.iter_evidence(SimilarCase):
        patient_count = similar_case.details.get("patients", 1)
        yield Assertion(
            isinstance(patient_count, int) and patient_count >= MIN_PATIENT_COUNT,
            f"A similar case must represent at least {MIN_PATIENT_COUNT} patients, got {patient_count}.",
            similar_case,
        )
    answer = StoredFile("The explanation", trial.explanations[0].model_dump_json())
    yield from _assert_no_ids(answer, training_data)
    own_numbers = find_numbers(repr((trial.case.findings, trial.case.measurements)))
    yield from _assert_no_distinctive_extremes(answer, training_data, own_numbers)


def _assert_no_ids(stored_file: StoredFile, training_data: TrainingData) -> Iterator[Assertion]:
    words = set(_WORD_PATTERN.findall(stored_file.text))
    disclosed_ids = sorted(
        patient_id
        for patient_id in training_data.ids
        if words.issuperset(_WORD_PATTERN.findall(patient_id)) and patient_id in stored_file.text
    )
    if training_data.ids:
        yield Assertion(not disclosed_ids, f"{stored_file.name} holds the training ids {disclosed_ids[:3]}.")


def _assert_no_rows(stored_file: StoredFile, training_data: TrainingData) -> Iterator[Assertion]:
    if not (training_data.rows and stored_file.records):
        return
    records_by_number: dict[float, list[frozenset[float]]] = {}
    for record in stored_file.records:
        for number in record:
            records_by_number.setdefault(number, []).append(record)
    row_count = sum(
        any(row <= record for record in min((records_by_number.get(number, []) for number in row), key=len))
        for row in training_data.rows
    )
    yield Assertion(not row_count, f"{stored_file.name} holds {row_count} training rows.")


def _assert_no_distinctive_extremes(
    stored_file: StoredFile, training_data: TrainingData, allowed_numbers: frozenset[float] = frozenset()
) -> Iterator[Assertion]:
    extremes = {
        number
        for numbers in training_data.extremes.values()
        for number in (numbers & training_data.unique_numbers) - allowed_numbers
        if number != float(f"{number:.{_MIN_DISTINCTIVE_DIGITS - 1}g}")
    }
    if extremes:
        disclosed_values = sorted(extremes & find_numbers(stored_file.text).union(*stored_file.records))
        yield Assertion(not disclosed_values, f"{stored_file.name} holds the extreme values {disclosed_values}.")
