"""Array types and index arithmetic that the tree engine's modules share."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Bools = NDArray[np.bool_]
Bitsets = NDArray[np.uint64]


def expand_ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Enumerate the members of several integer ranges.

    Args:
        starts: The first member of each range, shape (range_count,).
        counts: The length of each range, shape (range_count,).

    Returns:
        The index of each member's range, and the member, both of shape (sum(counts),).
    """
    range_indices = np.repeat(np.arange(len(counts)), counts)
    return range_indices, np.arange(len(range_indices)) + (starts + counts - counts.cumsum())[range_indices]
