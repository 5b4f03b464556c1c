"""Encode the true labels of the background rows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.classes import match_classes
from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS
from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.schema.errors import PackError, suggest_name

if TYPE_CHECKING:
    import pandas as pd


def encode_labels(
    labels: pd.DataFrame, classes: Sequence[str], hypothesis_ids: Sequence[str], multilabel: bool
) -> NDArray[np.int64]:
    """Return the labels in the encoding of `BackgroundData.labels`, one entry per row of `labels`.

    Args:
        labels: One column of classes, or one column for each label of a multi-label model.
        classes: The model's class names, in output order.
        hypothesis_ids: The hypothesis id of each class.
        multilabel: Whether several hypotheses can hold at once.

    Raises:
        PackError: If `labels` has the wrong column count or an unknown label.
    """
    expected_column_count = len(hypothesis_ids) if multilabel else 1
    if labels.shape[1] != expected_column_count:
        hint = "Give one column of classes or, with multilabel=True, a column for each label."
        raise PackError(
            f"labels must have {expected_column_count} column(s), got {labels.shape[1]}.", field="labels", cure=hint
        )
    if multilabel:
        return _encode_multilabel_targets(labels, hypothesis_ids)
    return _encode_class_labels(labels.iloc[:, 0], classes, hypothesis_ids)


def _encode_class_labels(labels: pd.Series, classes: Sequence[str], hypothesis_ids: Sequence[str]) -> NDArray[np.int64]:
    """Return each label's class index, shape (row_count,), with -1 for a missing label.

    Raises:
        PackError: If a label is neither a class nor a hypothesis id.
    """
    from argxai.families.tabular.frames import format_state_name

    name_index = NormalizedNameIndex(
        [
            *((name, index) for index, name in enumerate(classes)),
            *((name, index) for index, name in enumerate(hypothesis_ids)),
        ]
    )
    codes, unique_labels = labels.factorize()
    class_indices = [name_index.get(format_state_name(label)) for label in unique_labels]
    if None in class_indices:
        unknown_label = format_state_name(unique_labels[class_indices.index(None)])
        raise PackError(
            f"labels is invalid: '{unknown_label}' is no class of the model.",
            field="labels",
            cure=suggest_name(unknown_label, hypothesis_ids),
        )
    encoded_labels: NDArray[np.int64] = np.array([*class_indices, -1])[codes]  # a missing label has code -1
    return encoded_labels


def _encode_multilabel_targets(labels: pd.DataFrame, hypothesis_ids: Sequence[str]) -> NDArray[np.int64]:
    """Return the targets, shape (row_count, hypothesis_count): 1, 0, or -1 for unknown.

    Raises:
        PackError: If a cell is not binary, or the columns do not match `hypothesis_ids`.
    """
    from argxai.families.tabular.frames import format_state_name

    normalized_cells = labels.map(lambda cell: normalize_name(format_state_name(cell)))
    is_positive, is_negative = normalized_cells.isin(TRUE_TOKENS), normalized_cells.isin(FALSE_TOKENS)
    if not (is_positive | is_negative | labels.isna()).all(axis=None):
        raise PackError(
            "labels must be binary when multilabel=True.", field="labels", cure="Use true and false, or 1 and 0."
        )
    column_hypotheses = match_classes([str(column_name) for column_name in labels], hypothesis_ids, "labels")
    targets: NDArray[np.int64] = np.select([is_positive, is_negative], [1, 0], -1)[
        :, [column_hypotheses.index(name) for name in hypothesis_ids]
    ]
    return targets
