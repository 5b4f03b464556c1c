"""Bounded, reproducible samples of rows."""

import hashlib
import heapq
from functools import lru_cache

from argxai.schema.cohort import CaseGroup, CohortCase

MAX_CASES_PER_GROUP = 50

type CaseIndex = dict[int, CohortCase]  # by row number


@lru_cache(maxsize=1)
def _hash_row_number(row_number: int) -> int:
    return int.from_bytes(hashlib.blake2b(str(row_number).encode(), digest_size=8).digest())


class RowSample[Payload]:
    """A uniform sample: the rows with the largest hashes of their numbers.

    All samples use the same hash, so they overlap as far as possible and their union stays small.
    """

    def __init__(self, max_size: int) -> None:
        """Create an empty sample.

        Args:
            max_size: The maximum number of retained rows.
        """
        self.count = 0
        self._max_size = max_size
        self._heap: list[tuple[int, int, Payload]] = []

    def add_row(self, row_number: int, payload: Payload) -> None:
        """Count a row, and retain it while its hash is among the largest.

        Args:
            row_number: A number that has not been added before.
            payload: The data to retain.
        """
        self.count += 1
        push_entry = heapq.heappush if len(self._heap) < self._max_size else heapq.heappushpop
        push_entry(self._heap, (_hash_row_number(row_number), row_number, payload))

    def get_rows(self) -> dict[int, Payload]:
        """Return the retained payloads by ascending row number."""
        return dict(sorted((row_number, payload) for _, row_number, payload in self._heap))


class CaseCounter(RowSample[CohortCase]):
    """Counts the cases of one group, and retains a sample of them."""

    def __init__(self) -> None:
        """Create an empty group."""
        super().__init__(MAX_CASES_PER_GROUP)

    def add_case(self, case: CohortCase) -> None:
        """Count a case.

        Args:
            case: A case that has not been added before.
        """
        self.add_row(case.row, case)

    def build_group(self, case_index: CaseIndex) -> CaseGroup:
        """Return the count and the sampled row numbers.

        Args:
            case_index: Receives the sampled cases.
        """
        case_index.update(cases := self.get_rows())
        return CaseGroup(count=self.count, rows=list(cases))
