"""Nearest-neighbour search by dynamic time warping (DTW), pruned by Keogh's lower bound."""

import heapq
from collections.abc import Iterator

import numpy as np
from dtaidistance import dtw_cc
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from argxai.modalities.series.beats import Floats
from argxai.schema.base import round_for_output

WARPING_WINDOW_FRACTION = 0.05  # maximum warping distance, as a fraction of the waveform length
_CHUNK_VALUE_COUNT = 2**16  # fits the CPU cache, and bounds memory use for memory-mapped references


class DtwNeighbourSearch:
    """A lazy DTW search for one query. Each distance is computed at most once, and only if its lower bound allows."""

    def __init__(self, query: Floats, references: Floats) -> None:
        """Compute the lower bound of the distance to every reference.

        Args:
            query: Shape (lead_count, point_count).
            references: Shape (reference_count, lead_count, point_count).
        """
        self._query = np.ascontiguousarray(query.T, dtype=np.float64)
        self._references = references
        self._window_radius = max(1, round(WARPING_WINDOW_FRACTION * query.shape[1]))
        self.distances: dict[int, float] = {}
        lower_envelope, upper_envelope = (
            minimum_filter1d(query, 2 * self._window_radius + 1),
            maximum_filter1d(query, 2 * self._window_radius + 1),
        )
        chunk_size = max(1, _CHUNK_VALUE_COUNT // query.size)
        squared_bounds = []
        for start_index in range(0, len(references), chunk_size):
            chunk = references[start_index : start_index + chunk_size]
            envelope_excess = chunk - np.minimum(np.maximum(chunk, lower_envelope), upper_envelope)
            squared_bounds.append(np.einsum("ijk,ijk->i", envelope_excess, envelope_excess))
        self._lower_bounds = np.sqrt(np.concatenate(squared_bounds)) * (1 - 1e-4)  # margin for float32 rounding
        self._sorted_indices = np.argsort(self._lower_bounds, kind="stable")

    def iter_nearest(self, eligible_mask: NDArray[np.bool_]) -> Iterator[tuple[int, float]]:
        """Yield the index and exact DTW distance of each eligible reference, lazily and in ascending order of distance.

        Args:
            eligible_mask: Shape (reference_count,). True for the references to search.
        """
        candidate_heap: list[tuple[float, int]] = []
        reference_indices = self._sorted_indices[eligible_mask[self._sorted_indices]]
        for reference_index, lower_bound in zip(
            reference_indices.tolist(), self._lower_bounds[reference_indices].tolist(), strict=True
        ):
            while candidate_heap and candidate_heap[0][0] < lower_bound:
                yield heapq.heappop(candidate_heap)[::-1]
            heapq.heappush(candidate_heap, (self._compute_distance(reference_index), reference_index))
        while candidate_heap:
            yield heapq.heappop(candidate_heap)[::-1]

    def _compute_distance(self, reference_index: int) -> float:
        if reference_index not in self.distances:
            reference = np.ascontiguousarray(self._references[reference_index].T, dtype=np.float64)
            self.distances[reference_index] = round_for_output(
                dtw_cc.distance_ndim(self._query, reference, window=self._window_radius + 1)
            )
        return self.distances[reference_index]
