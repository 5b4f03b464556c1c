"""Fold assignment for cross-validation."""

import numpy as np
import pytest

from argxai.models.folds import assign_folds
from argxai.schema.errors import CaseError, OptionError

PATIENT_IDS = [f"p{index // 3}" for index in range(60)]


@pytest.mark.parametrize("patient_ids", [PATIENT_IDS, np.arange(60) // 3])
def test_folds_are_grouped_by_patient_and_stratified(patient_ids):
    fold_indices = assign_folds(np.arange(60) // 30, patient_ids, 5, seed=1)
    assert (fold_indices.reshape(20, 3) == fold_indices[::3, None]).all()
    assert np.bincount(fold_indices[:30]).tolist() == [6] * 5


@pytest.mark.parametrize("patient_ids", [[], [""] * 10])
def test_rows_without_an_id_are_separate_patients(patient_ids):
    assert np.bincount(assign_folds(np.zeros(10), patient_ids, 5, seed=0)).tolist() == [2] * 5


def test_hashed_fold_does_not_depend_on_other_patients():
    fold_indices = assign_folds(None, PATIENT_IDS, 5, seed=0)
    assert set(fold_indices) == set(range(5))
    assert assign_folds(None, PATIENT_IDS[:20:-1], 5, seed=0).tolist() == fold_indices[:20:-1].tolist()


@pytest.mark.parametrize("true_labels", [None, np.arange(60) // 30])
def test_seed_changes_the_folds(true_labels):
    assert (assign_folds(true_labels, PATIENT_IDS, 5, 0) != assign_folds(true_labels, PATIENT_IDS, 5, 1)).any()


def test_hash_is_crc32_as_in_the_published_auscultation_folds():
    crc32_check_value = 0xCBF43926
    assert assign_folds(None, ["123456789"], 1000, seed=0).tolist() == [crc32_check_value % 1000]


def test_too_few_folds_or_patients_are_rejected():
    with pytest.raises(OptionError, match="folds must be at least 2, got 1"):
        assign_folds([0, 1], [], 1, seed=0)
    with pytest.raises(CaseError, match="at least 2 patients, got 1"):
        assign_folds([0, 1], ["p", "p"], 2, seed=0)
