"""The numeric encoding of a finding's states in arrays that external tools read or write."""

import numpy as np

from argxai.io.findings import FALSE_TOKENS, TRUE_TOKENS
from argxai.io.names import normalize_name
from argxai.models.base import Floats
from argxai.schema.spec import Finding


def compute_state_numbers(finding: Finding) -> Floats:
    """Return the number that encodes each state, shape (state_count,).

    States that are all numeric ("3", "6", "7") keep their values, yes and no become 1 and 0, and other states become
    their 0-based index.

    Args:
        finding: A categorical finding.
    """
    normalized_states = [normalize_name(state) for state in finding.states]
    try:
        numbers = np.array(normalized_states, dtype=np.float64)
    except ValueError:
        numbers = np.array(
            [1.0 if state in TRUE_TOKENS else 0.0 if state in FALSE_TOKENS else np.nan for state in normalized_states]
        )
    are_distinct = np.isfinite(numbers).all() and len(set(numbers)) == len(numbers)
    return numbers if are_distinct else np.arange(len(normalized_states), dtype=np.float64)
