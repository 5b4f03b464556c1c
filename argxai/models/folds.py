"""Assign rows to cross-validation folds, grouped by patient."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from argxai.schema.errors import CaseError, OptionError


def assign_folds(
    true_labels: ArrayLike | None, patient_ids: Sequence[str] | NDArray[np.int64], fold_count: int, seed: int
) -> NDArray[np.int64]:
    """Return each row's fold index, of shape (row_count,). All rows of a patient are in one fold.

    Args:
        true_labels: Shape (row_count,) or (row_count, label_count). The patients are shuffled, stratified by the
            labels of their first row, and assigned round-robin. If None, the fold is a hash of the patient id
            instead, so that a patient's fold does not depend on the other patients; a fold may then be empty.
        patient_ids: One id for each row. With `true_labels`, a row whose id is "" is a separate patient, as is every
            row if `patient_ids` is empty.
        fold_count: The number of folds.
        seed: The seed of the shuffle or of the hash.

    Raises:
        OptionError: If `fold_count` is less than 2.
        CaseError: If `true_labels` is given and all rows belong to one patient.
    """
    if fold_count < 2:
        raise OptionError(f"folds must be at least 2, got {fold_count}.", field="folds")
    if true_labels is None:
        hashes = [zlib.crc32(str(patient_id).encode(), seed) for patient_id in patient_ids]
        return np.array(hashes, dtype=np.int64) % fold_count

    label_array = np.asarray(true_labels)
    first_row_indices = _find_first_rows(patient_ids, len(label_array))
    patient_rows = np.flatnonzero(first_row_indices == np.arange(len(label_array)))
    if len(patient_rows) < 2:
        raise CaseError(
            f"Cross-validation requires at least 2 patients, got {len(patient_rows)}.",
            field="patient",
            cure="Pass the column of patient ids with --patient.",
        )
    shuffled_rows = np.random.default_rng(seed).permutation(patient_rows)
    sort_keys = np.atleast_2d(label_array[shuffled_rows].T)[::-1]  # lexsort is stable, and its last key is primary
    fold_indices = np.zeros(len(label_array), dtype=np.int64)
    fold_indices[shuffled_rows[np.lexsort(sort_keys)]] = np.arange(len(shuffled_rows)) % fold_count
    return np.asarray(fold_indices[first_row_indices])


def _find_first_rows(patient_ids: Sequence[str] | NDArray[np.int64], row_count: int) -> NDArray[np.intp]:
    """Return the index of the first row of each row's patient, of shape (row_count,)."""
    if isinstance(patient_ids, np.ndarray):
        _, first_indices, patient_indices = np.unique(patient_ids, return_index=True, return_inverse=True)
        return np.asarray(first_indices[patient_indices])
    first_index_by_id: dict[str, int] = {}
    return np.array(
        [
            first_index_by_id.setdefault(patient_id, index) if patient_id else index
            for index, patient_id in enumerate(patient_ids or [""] * row_count)
        ],
        dtype=np.intp,
    )
