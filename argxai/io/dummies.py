"""Convert between a finding's states and its dummy (indicator) columns."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from argxai.schema.errors import CaseError
from argxai.schema.spec import Finding

INFERRED_REFERENCE_STATE = "other"  # the default name of the state without a column, as `drop_first` leaves one


def get_reference_state(finding: Finding) -> str | None:
    """Return the only state without a dummy column, or None if there is not exactly one.

    Args:
        finding: A finding with `dummies`.
    """
    states = [state for state in finding.states if state not in finding.dummies.values()]
    return states[0] if len(states) == 1 else None


def has_inferred_reference_state(finding: Finding) -> bool:
    """Return whether unset dummy columns may mean a dropped level or a blank, since `get_dummies` encodes both so.

    Args:
        finding: A finding with `dummies`.
    """
    return (get_reference_state(finding) or "").rstrip("_") == INFERRED_REFERENCE_STATE


def can_encode_unknown(finding: Finding) -> bool:
    """Return whether dummy columns of 0 and 1 can express an unknown state.

    Args:
        finding: A finding with `dummies`.
    """
    return None in finding.dummies.values() or not get_reference_state(finding) or has_inferred_reference_state(finding)


def encode_dummies(finding: Finding, codes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the dummy columns, shape (row_count, dummy_count). They are NaN if they cannot express an unknown state.

    Args:
        finding: A finding with `dummies`.
        codes: State indices, shape (row_count,), with NaN for unknown.
    """
    column_states = list(finding.dummies.values())
    cells = np.array([[state == other for other in column_states] for state in (*finding.states, None)], np.float64)
    if not can_encode_unknown(finding):
        cells[-1] = np.nan
    return cells[np.nan_to_num(codes, nan=-1).astype(np.intp)]


def decode_dummies(finding: Finding, flags: Mapping[str, bool | None]) -> str | None:
    """Return the state that dummy columns denote, or None if they leave the finding unknown.

    Args:
        finding: A finding with `dummies`.
        flags: Whether each given column is set, or None for an empty cell.

    Raises:
        CaseError: If more than one column is set.
    """
    set_columns = [column for column, is_set in flags.items() if is_set]
    if len(set_columns) > 1:
        raise CaseError(
            f"At most one dummy column of '{finding.id}' may be set, got '{set_columns[0]}' and '{set_columns[1]}'.",
            field=f"findings.{finding.id}",
            cure=f"Set one, or give '{finding.id}' itself.",
        )
    if set_columns:
        return finding.dummies[set_columns[0]]
    is_complete = all(flags.get(column) is False for column, state in finding.dummies.items() if state is not None)
    return get_reference_state(finding) if is_complete else None
