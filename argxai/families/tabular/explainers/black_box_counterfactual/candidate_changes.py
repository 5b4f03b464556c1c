"""The single-column changes from which a counterfactual is composed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.allowed_values import list_allowed_values
from argxai.families.tabular.background import BackgroundData
from argxai.models.base import Floats

_INITIAL_GRID_SIZE = 12  # values in the initial grid of a numeric finding


@dataclass(frozen=True)
class CandidateChanges:
    """Single-column changes: change i sets column `column_indices[i]` to `values[i]`."""

    column_indices: NDArray[np.intp]
    values: Floats
    is_exhaustive: bool  # every allowed value is included, so a search over all of them is a proof


def list_candidate_changes(background: BackgroundData, row: Floats) -> CandidateChanges:
    """Return the allowed single-column changes to the known, mutable findings.

    Args:
        background: The model's background data.
        row: The encoded case, shape (column_count,), with NaN for unknown findings.
    """
    column_indices: list[int] = []
    values: list[float] = []
    is_exhaustive = True
    for column_index, column in enumerate(background.columns):
        if not column.mutable or np.isnan(row[column_index]):
            continue
        candidate_values = list_allowed_values(background, column_index, _INITIAL_GRID_SIZE)
        if not column.states:
            is_exhaustive &= column.step is not None and len(candidate_values) < _INITIAL_GRID_SIZE
        values += candidate_values[candidate_values != row[column_index]].tolist()
        column_indices += [column_index] * (len(values) - len(column_indices))
    return CandidateChanges(np.array(column_indices, dtype=np.intp), np.array(values), is_exhaustive)
