"""Clip the columns of a patient table, and recombine their values into rows that belong to no patient."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.reference_cases import RowGroups
from argxai.models.base import Floats
from argxai.models.disclosure import MIN_PATIENT_COUNT, compute_clipped_range
from argxai.schema.spec import Finding

_MAX_SWAP_ROUNDS = 20
_MAX_SWAP_RANK_DISTANCE = 10


def clip_columns(columns: Sequence[Finding], rows: Floats) -> Floats:
    """Return a copy of `rows` with the tails of each number winsorized, and the rare states of each finding pooled.

    Args:
        columns: The finding of each column.
        rows: One encoded case per patient, shape (row_count, column_count). Unknown findings stay NaN.
    """
    clipped_rows: Floats = rows.copy()
    for column, values in zip(columns, clipped_rows.T, strict=True):
        if column.states:
            _pool_rare_states(values)
        elif (known_mask := ~np.isnan(values)).sum() >= MIN_PATIENT_COUNT:
            _clip_tails(values)
        else:
            values[known_mask] = np.median(values[known_mask])
    return clipped_rows


def _clip_tails(values: Floats) -> None:
    """Replace each tail by its mean, which keeps the column's mean, or by its bound if it has too few patients."""
    lower_bound, upper_bound = compute_clipped_range(values)
    for tail_mask, bound in ((values <= lower_bound, lower_bound), (values >= upper_bound, upper_bound)):
        is_poolable = lower_bound < upper_bound and MIN_PATIENT_COUNT <= tail_mask.sum() < 2 * MIN_PATIENT_COUNT
        tail_mean = float(f"{values[tail_mask].mean():.12g}") if is_poolable else bound  # as it is saved
        values[tail_mask] = bound if np.isclose(values[tail_mask], tail_mean).any() else tail_mean


def _pool_rare_states(values: Floats) -> None:
    """Spread the patients with rare states evenly over those states or, if they are too few, give them the mode."""
    states, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    rare_states = states[counts < MIN_PATIENT_COUNT]
    rare_mask = np.isin(values, rare_states)
    if rare_mask.sum() >= MIN_PATIENT_COUNT:
        values[rare_mask] = np.random.default_rng(0).permutation(np.resize(rare_states, rare_mask.sum()))
    else:
        values[rare_mask] = states[counts.argmax()]


def unlink_rows(columns: Sequence[Finding], rows: Floats, groups: RowGroups) -> Floats:
    """Return synthetic rows with exactly the values of each column of `rows`, and approximately their correlations.

    States and blanks are shuffled within a group. Numbers are assigned by the rank of a draw from their group's mean
    and variance, with the cohort's correlations (Iman and Conover). Values are sorted before they are shuffled, so
    knowing the seed does not help to restore a patient's row.

    Args:
        columns: The finding of each column.
        rows: Encoded cases, shape (row_count, column_count).
        groups: At least one group of similar rows. Rows in no group join the last.
    """
    rng = np.random.default_rng(0)
    group_indices = np.full(len(rows), len(groups) - 1)
    for group_index, group in enumerate(groups):
        group_indices[group] = group_index
    sorted_group_indices = np.sort(group_indices)
    synthetic_rows = np.column_stack(
        [
            values[np.lexsort((values, group_indices))][np.lexsort((rng.random(len(rows)), sorted_group_indices))]
            for values in rows.T
        ]
    )
    if numeric_indices := [index for index, column in enumerate(columns) if not column.states]:
        sampled_ranks = _sample_ranks(rows[:, numeric_indices], group_indices, rng)
        for column_index, ranks in zip(numeric_indices, sampled_ranks.T, strict=True):
            values = synthetic_rows[:, column_index]
            known_indices = np.flatnonzero(~np.isnan(values))
            values[known_indices[np.argsort(ranks[known_indices])]] = np.sort(values[known_indices])
    _swap_coincident_values(columns, synthetic_rows, rows, rng)
    ordered_rows: Floats = synthetic_rows[np.lexsort(synthetic_rows.T)]  # hides the groups
    return ordered_rows[rng.permutation(len(rows))]


def _sample_ranks(numbers: Floats, group_indices: NDArray[np.intp], rng: np.random.Generator) -> Floats:
    """Return normal draws in the shape of `numbers`, ordered by group, with the mean and variance of its ranks."""
    sorted_columns = [np.sort(values[~np.isnan(values)]) for values in numbers.T]
    ranks = np.column_stack(
        [
            np.where(
                np.isnan(values),
                len(known_values),
                known_values.searchsorted(values) + known_values.searchsorted(values, "right"),
            )
            for values, known_values in zip(numbers.T, sorted_columns, strict=True)
        ]
    )
    group_sizes = np.bincount(group_indices)
    means = np.column_stack([np.bincount(group_indices, values) / group_sizes for values in ranks.T])
    residuals = ranks - means[group_indices]
    deviations = np.sqrt(
        np.column_stack([np.bincount(group_indices, values**2) / group_sizes for values in residuals.T]) + 1
    )
    noise = rng.standard_normal(numbers.shape)
    if len(numbers) >= MIN_PATIENT_COUNT * numbers.shape[1]:  # the covariance of a wider table would disclose its rows
        scores = residuals / deviations[group_indices]
        noise = noise @ np.linalg.cholesky(scores.T @ scores / len(scores) + 0.01 * np.eye(numbers.shape[1])).T
    sorted_group_indices = np.sort(group_indices)
    sampled_ranks: Floats = means[sorted_group_indices] + deviations[sorted_group_indices] * noise
    return sampled_ranks


def _swap_coincident_values(
    columns: Sequence[Finding], synthetic_rows: Floats, patient_rows: Floats, rng: np.random.Generator
) -> None:
    """Change each row whose two or more numbers are those of exactly one patient, by a swap with a nearby rank."""
    numeric_mask = np.array([not column.states for column in columns])
    key_counts = Counter(row.tobytes() for row in np.nan_to_num(patient_rows[:, numeric_mask], nan=np.inf))
    number_mask = ~np.isnan(synthetic_rows) & numeric_mask
    candidate_indices = np.flatnonzero(number_mask.sum(axis=1) >= 2)
    for _ in range(_MAX_SWAP_ROUNDS):
        keys = np.nan_to_num(synthetic_rows[:, numeric_mask], nan=np.inf)
        coincident_indices = [index for index in candidate_indices if key_counts[keys[index].tobytes()] == 1]
        if not coincident_indices:
            return
        row_indices_by_rank = np.argsort(synthetic_rows, axis=0, kind="stable")
        ranks, known_counts = np.argsort(row_indices_by_rank, axis=0), number_mask.sum(axis=0)
        column_indices = (rng.random(number_mask.shape) * number_mask).argmax(axis=1)
        offsets = rng.integers(-_MAX_SWAP_RANK_DISTANCE, _MAX_SWAP_RANK_DISTANCE + 1, len(synthetic_rows))
        for row_index in coincident_indices:
            column_index = column_indices[row_index]
            rank = min(max(ranks[row_index, column_index] + offsets[row_index], 0), known_counts[column_index] - 1)
            values, other_index = synthetic_rows[:, column_index], row_indices_by_rank[rank, column_index]
            values[row_index], values[other_index] = values[other_index], values[row_index]
