"""Select the rows of a group, and validate that two groups can be compared."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from argxai.embeddings.tree import GroupArrays
from argxai.models.base import Floats
from argxai.schema.embeddings import ConfusionOutcome, RowGroup
from argxai.schema.errors import OptionError

Mask = NDArray[np.bool_]

MIN_GROUP_SIZE = 10  # so that each fold has held-out rows, and enough training rows for a leaf

_OUTCOMES: tuple[str, ...] = get_args(ConfusionOutcome)
_OUTCOMES_BY_CATEGORY = {
    "predicted_positive": ("true_positive", "false_positive", "unchecked_positive"),
    "predicted_negative": ("true_negative", "false_negative", "unchecked_negative"),
    "correct": ("true_positive", "true_negative"),
    "wrong": ("false_positive", "false_negative"),
}


def classify_outcomes(
    probabilities: Floats, true_labels: NDArray[np.int8] | None, positive_index: int, multilabel: bool
) -> NDArray[np.intp]:
    """Return each row's one-vs-rest outcome as an index into `Outcome`, of shape (row_count,).

    Args:
        probabilities: Shape (row_count, hypothesis_count).
        true_labels: The same shape, with 1, 0, or -1 for unknown; None if all are unknown.
        positive_index: The column of the positive hypothesis.
        multilabel: If True, predict by a threshold of 0.5 instead of by the maximum.
    """
    predicted_positive = (
        probabilities[:, positive_index] >= 0.5 if multilabel else probabilities.argmax(axis=1) == positive_index
    )
    true_values = np.full(len(predicted_positive), -1) if true_labels is None else true_labels[:, positive_index]
    outcomes_by_prediction = [
        ("true_negative", "false_negative", "unchecked_negative"),
        ("false_positive", "true_positive", "unchecked_positive"),
    ]
    outcome_indices = np.array(
        [[_OUTCOMES.index(outcome) for outcome in outcomes] for outcomes in outcomes_by_prediction]
    )
    return np.asarray(outcome_indices[predicted_positive.astype(np.intp), true_values])


def select_group_rows(
    group: RowGroup, group_id: str, id_mask: Mask, outcomes: NDArray[np.intp] | None, unsafe_mask: Mask | None
) -> Mask:
    """Return the mask of rows in `id_mask` that belong to any of the group's categories.

    The category `rest` selects every row here, and is resolved by `validate_groups`.

    Args:
        group: The group's ids and categories.
        group_id: `a` or `b`, for error messages.
        id_mask: Shape (row_count,). The rows that the group's ids select.
        outcomes: Shape (row_count,), from `classify_outcomes`; None without predictions.
        unsafe_mask: Shape (row_count,). The rows with no safe prediction; None if not computed.

    Raises:
        OptionError: If the group has neither ids nor categories, or a category needs data that is not stored.
    """
    if group.ids is None and not group.categories:
        raise OptionError(
            f"Group {group_id.upper()} has neither ids nor categories.",
            field=group_id,
            cure="Set ids or categories for the group.",
        )
    selected_mask = np.full(len(id_mask), not group.categories or "rest" in group.categories)
    for category in set(group.categories) - {"rest"}:
        if category == "no_safe_prediction" and unsafe_mask is not None:
            selected_mask |= unsafe_mask
        elif category != "no_safe_prediction" and outcomes is not None:
            selected_mask |= np.isin(
                outcomes, [_OUTCOMES.index(outcome) for outcome in _OUTCOMES_BY_CATEGORY.get(category, (category,))]
            )
        else:
            message = f"These embeddings lack the predictions or the true diagnoses that '{category}' needs."
            raise OptionError(
                message, field=f"{group_id}.categories", cure="Define the group by ids instead of categories."
            )
    selected_mask &= id_mask
    return selected_mask


def validate_groups(
    masks: Sequence[Mask], groups: Sequence[RowGroup], ids: Sequence[str], patients: NDArray[np.int64]
) -> GroupArrays:
    """Return the row indices of groups A and B, after resolving the category `rest`.

    Args:
        masks: The two row masks, each of shape (row_count,).
        groups: The two group definitions.
        ids: The row ids, for error messages.
        patients: The patient index of each row, of shape (row_count,).

    Raises:
        OptionError: If both groups are `rest`, they overlap, or one has fewer than `MIN_GROUP_SIZE` rows or patients.
    """
    mask_a, mask_b = masks
    if all("rest" in group.categories for group in groups):
        raise OptionError(
            "Only one group can have the category 'rest', but both a and b have it.", field="b.categories"
        )
    mask_a = mask_a & ~mask_b if "rest" in groups[0].categories else mask_a
    mask_b = mask_b & ~mask_a if "rest" in groups[1].categories else mask_b
    for group_id, row_mask in (("a", mask_a), ("b", mask_b)):
        group_name, hint = f"Group {group_id.upper()}", f"Choose at least {MIN_GROUP_SIZE}."
        if not row_mask.any():
            raise OptionError(f"{group_name} has no rows.", field=group_id, cure=hint)
        if row_mask.sum() < MIN_GROUP_SIZE:
            raise OptionError(
                f"{group_name} has too few rows for cross-validation: {row_mask.sum()}.", field=group_id, cure=hint
            )
        if (patient_count := np.count_nonzero(np.bincount(patients[row_mask]))) < MIN_GROUP_SIZE:
            raise OptionError(
                f"{group_name} has too few patients for cross-validation: {patient_count}.", field=group_id, cure=hint
            )
    if len(overlap_indices := np.flatnonzero(mask_a & mask_b)):
        message = (
            f"The groups overlap in {len(overlap_indices):,} of their rows, such as '{ids[int(overlap_indices[0])]}'."
        )
        raise OptionError(message, field="b", cure="A row can be in only one group.")
    return np.flatnonzero(mask_a), np.flatnonzero(mask_b)
