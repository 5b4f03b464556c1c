"""Run-length encoding of per-frame values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.modalities.audio.envelope import FRAME_RATE_HZ


class FrameRun(NamedTuple):
    """A run of consecutive frames with the same `value`, from `start` (inclusive) to `end` (exclusive)."""

    start: int
    end: int
    value: int

    @property
    def frame_count(self) -> int:
        """Return the length of the run in frames."""
        return self.end - self.start

    @property
    def span_seconds(self) -> tuple[float, float]:
        """Return the start and end times of the run in seconds."""
        return self.start / FRAME_RATE_HZ, self.end / FRAME_RATE_HZ


def find_runs(values: NDArray[np.integer] | NDArray[np.bool_]) -> list[FrameRun]:
    """Split an array into maximal runs of equal values.

    Args:
        values: Shape (frame_count,), not empty.

    Returns:
        The runs in order; together they cover every index.
    """
    starts = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist()]
    return [
        FrameRun(start, end, int(values[start])) for start, end in zip(starts, [*starts[1:], len(values)], strict=True)
    ]
