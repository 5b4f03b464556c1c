"""The cases that a tabular explanation may cite as similar: prototypes of ten or more patients, or their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats
from argxai.models.disclosure import iter_microaggregation_groups
from argxai.schema.base import DECIMAL_PLACES
from argxai.schema.spec import Finding

type RowGroups = list[NDArray[np.intp]]


@dataclass(frozen=True, eq=False)
class ReferenceCases:
    """Encoded prototypes or patient rows."""

    rows: Floats  # shape (case_count, column_count), with NaN for unknown findings
    labels: NDArray[np.int64] | None  # as in `BackgroundData`
    numbers: NDArray[np.int64]  # 1-based: a prototype's number, or a row's number in its source table
    patient_counts: NDArray[np.int64]  # 1 for a patient's row

    def format_name(self, case_index: int) -> str:
        """Return the `reference` of a similar case, such as "prototype 3" or "row 17".

        Args:
            case_index: The index into `rows`.
        """
        return f"{'prototype' if self.patient_counts[case_index] > 1 else 'row'} {self.numbers[case_index]}"


def group_similar_rows(columns: Sequence[Finding], rows: Floats, labels: NDArray[np.int64] | None) -> RowGroups:
    """Return disjoint groups of at least ten similar rows with equal labels. Rows with rare labels are pooled.

    Args:
        columns: The finding of each column.
        rows: Encoded cases, shape (row_count, column_count).
        labels: Shape (row_count,) or (row_count, hypothesis_count), or None.

    Returns:
        Row indices by group. Up to nine rows with rare labels are in no group.
    """
    points = np.hstack([_embed_column(column, values) for column, values in zip(columns, rows.T, strict=True)])
    strata = np.zeros(len(rows)) if labels is None else np.unique(labels, axis=0, return_inverse=True)[1].ravel()
    groups = [
        group
        for stratum in np.unique(strata)
        for group in iter_microaggregation_groups(points, np.flatnonzero(strata == stratum))
    ]
    remaining_indices = np.setdiff1d(np.arange(len(rows)), np.concatenate([np.empty(0), *groups]))
    return [*groups, *iter_microaggregation_groups(points, remaining_indices)]


def _embed_column(column: Finding, values: Floats) -> NDArray[np.float32]:
    """Return coordinates, shape (row_count, dimension), in which two states, or the ends of the range, are 1 apart."""
    unknown_mask = np.isnan(values)
    if column.states:
        coordinates = (values[:, None] == np.unique(values[~unknown_mask])) / np.sqrt(2)
    else:
        scaled_values = np.nan_to_num(values - np.nanmean(values)) / (np.ptp(values[~unknown_mask]) or 1)
        coordinates = np.column_stack([scaled_values, unknown_mask / 2] if unknown_mask.any() else [scaled_values])
    return np.asarray(coordinates, dtype=np.float32)


def average_row_groups(
    columns: Sequence[Finding], rows: Floats, labels: NDArray[np.int64] | None, groups: RowGroups
) -> ReferenceCases:
    """Return one prototype per group: the mean of each number, the commonest state, and the labels that all share.

    A finding is unknown in a prototype unless most of the group have a value for it.

    Args:
        columns: The finding of each column.
        rows: Encoded cases, shape (row_count, column_count).
        labels: Shape (row_count,) or (row_count, hypothesis_count), or None.
        groups: The result of `group_similar_rows`.
    """
    prototype_rows = np.full((len(groups), len(columns)), np.nan)
    for column_index, (column, values) in enumerate(zip(columns, rows.T, strict=True)):
        known_mask = ~np.isnan(values)
        # Imputing the column's mean keeps every mean a summary of the whole group.
        imputed_values = np.where(known_mask, values, np.nanmean(values))
        for group_index, group in enumerate(groups):
            if 2 * len(known_indices := group[known_mask[group]]) > len(group):
                prototype_rows[group_index, column_index] = (
                    np.bincount(values[known_indices].astype(np.intp)).argmax()
                    if column.states
                    else imputed_values[group].mean()
                )
        if column.step and not column.states:
            step_counts = (prototype_rows[:, column_index] / column.step).round()
            prototype_rows[:, column_index] = (step_counts * column.step).round(DECIMAL_PLACES) + 0.0
    shared_labels = None
    if labels is not None:
        shared_labels = np.array(
            [np.where(np.ptp(labels[group], axis=0) == 0, labels[group[0]], -1) for group in groups], dtype=np.int64
        ).reshape(len(groups), *labels.shape[1:])
    return ReferenceCases(
        prototype_rows,
        shared_labels if shared_labels is not None and (shared_labels >= 0).any() else None,
        np.arange(1, len(groups) + 1),
        np.array([len(group) for group in groups], dtype=np.int64),
    )
