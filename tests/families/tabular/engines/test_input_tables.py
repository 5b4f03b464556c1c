"""Tabulated preprocessing against the function that it tabulates."""

import numpy as np
import pytest

from argxai.families.tabular.engines.input_tables import TabulatedTransform, find_source_indices

COLUMN_VALUES = [np.arange(1.0, 50), np.append(np.arange(20.0), np.nan), np.arange(3.0), np.arange(9.0), np.arange(9.0)]
NUMERIC_MASK = np.array([True, True, False, True, True])


def compute_matrix(rows):
    first, second, state, _, last = rows.T
    return np.column_stack(
        [np.sqrt(abs(first)), np.ones(len(rows)), state == 2, np.nan_to_num((second - 3) / 7), np.isnan(second), last]
    )


def test_each_input_column_is_traced_to_its_finding():
    assert find_source_indices(compute_matrix, COLUMN_VALUES).tolist() == [0, -1, 2, 1, 1, 4]


@pytest.mark.parametrize("pair", [(0, 4), (2, 3), (3, 4)])
def test_input_column_with_two_sources_is_rejected(pair):
    assert find_source_indices(lambda rows: rows[:, pair].prod(axis=1, keepdims=True), COLUMN_VALUES) is None


def test_pipeline_runs_only_for_values_that_cannot_be_derived():
    row_counts = []

    def count_rows(rows):
        row_counts.append(len(rows))
        return compute_matrix(rows)

    source_indices = find_source_indices(compute_matrix, COLUMN_VALUES)
    transform = TabulatedTransform(count_rows, COLUMN_VALUES, NUMERIC_MASK, source_indices)
    row_counts.clear()
    derivable_rows = np.array([[7, np.nan, 2, 0.5, np.nan], [49, 25.25, 0, 1, -3.5]])
    np.testing.assert_allclose(transform.transform_rows(derivable_rows), compute_matrix(derivable_rows))
    assert row_counts == []
    other_rows = np.array([[7.5, 1e6, 1, 0, 0]] * 3)
    for _ in range(2):
        np.testing.assert_array_equal(transform.transform_rows(other_rows), compute_matrix(other_rows))
    assert row_counts == [1]
