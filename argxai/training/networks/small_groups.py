"""Keep groups of fewer than ten patients out of a pack that is trained on a table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from argxai.models.base import Floats
from argxai.models.disclosure import KEEP_ROWS_HINT, MIN_PATIENT_COUNT
from argxai.schema.errors import CaseError
from argxai.training.networks.cohort import Cohort
from argxai.training.networks.fitting import Codes


def encode_patient_ids(patient_ids: Sequence[str], row_count: int) -> Codes:
    """Return one integer per row that is equal for the rows of one patient. A row without an id is its own patient.

    Args:
        patient_ids: One id for each row, or empty.
        row_count: The number of rows.
    """
    first_index_by_id: dict[str, int] = {}
    return np.array(
        [
            first_index_by_id.setdefault(patient_id, row_index) if patient_id else row_index
            for row_index, patient_id in enumerate(patient_ids or [""] * row_count)
        ],
        dtype=np.int64,
    )


def select_patient_values(values: Floats, patient_codes: Codes) -> Floats:
    """Return the first known value of each patient who has one.

    Args:
        values: Shape (row_count,), with NaN for unknown.
        patient_codes: The result of `encode_patient_ids`, of the same shape.
    """
    known_mask = ~np.isnan(values)
    patient_values: Floats = values[known_mask][np.unique(patient_codes[known_mask], return_index=True)[1]]
    return patient_values


def exclude_small_groups(cohort: Cohort) -> Cohort:
    """Return the cohort without the findings that fewer than ten patients have a value for.

    Args:
        cohort: The training table.

    Raises:
        CaseError: If fewer than ten patients have one of the states of a target.
    """
    patient_codes = encode_patient_ids(cohort.patient_ids, len(cohort.row_numbers))
    for target in cohort.targets:
        patient_counts = {
            state: len(np.unique(patient_codes[target.values == index])) for index, state in enumerate(target.states)
        }
        rare_states = [f"'{state}' ({count})" for state, count in patient_counts.items() if count < MIN_PATIENT_COUNT]
        if rare_states and len(target.states) > 1:
            raise CaseError(
                f"In '{target.name}', fewer than {MIN_PATIENT_COUNT} patients have {', '.join(rare_states)}, "
                "so the pack would disclose their findings.",
                field=target.name,
                cure=f"Correct a misspelling, or merge diagnoses with --diagnosis NAME=VALUE,VALUE. {KEEP_ROWS_HINT}",
            )
    excluded_columns = {
        column.name: f"fewer than {MIN_PATIENT_COUNT} patients have a value"
        for column in cohort.findings
        if len(select_patient_values(column.values, patient_codes)) < MIN_PATIENT_COUNT
    }
    return replace(
        cohort,
        findings=tuple(column for column in cohort.findings if column.name not in excluded_columns),
        excluded_columns=cohort.excluded_columns | excluded_columns,
    )


def redact_metrics(metrics: Mapping[str, Any]) -> dict[str, Any]:
    """Return the metrics for a pack's card, without the calibration bins and diagnoses of fewer than ten cases.

    Args:
        metrics: The result of `compute_metrics`, with any further keys.
    """
    hypotheses = {name: row for name, row in metrics["hypotheses"].items() if row["cases"] >= MIN_PATIENT_COUNT}
    return {
        **metrics,
        "calibration": [row for row in metrics["calibration"] if row["cases"] >= MIN_PATIENT_COUNT],
        "hypotheses": hypotheses,
        "confusion": {name: metrics["confusion"][name] for name in hypotheses},
    }
