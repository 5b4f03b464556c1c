"""The domains of a branch-and-bound search: ranges of one finding's changes, which are subdivided on demand."""

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Bitsets, Indices
from argxai.families.tabular.engines.trees.bounds import MarginBounds
from argxai.families.tabular.engines.trees.candidates import BinChanges

BRANCHING_FACTOR = 4
_SUBDIVISION_COST_FACTOR = 48  # the words that take as long as one subdivision, per word of a bitset


class ChangeDomains:
    """A forest of domains. Domain i, for i below the number of searched findings, holds all changes of the i-th one.

    Attributes:
        unchanged_leaves: For each searched finding, the leaves that the case's own value reaches.
        starts: The first change of each domain.
        sizes: The number of its changes.
        distances: The smallest distance among its changes.
        leaves: The leaves that its changes reach, shape (capacity, word_count).
    """

    def __init__(self, bounds: MarginBounds, changes: BinChanges, column_indices: Indices, row_bins: Indices) -> None:
        """Create the root domains, and divide each at the case's own value.

        Args:
            bounds: Selects leaves, and holds the budget.
            changes: The allowed changes.
            column_indices: The searched findings, in the search's order. Each has at least one change.
            row_bins: The bins of the case, shape (column_count,).
        """
        self._bounds, self._changes = bounds, changes
        starts = changes.column_indices.searchsorted(column_indices)
        ends = changes.column_indices.searchsorted(column_indices, side="right")
        case_bins = row_bins[column_indices, None]
        middles = changes.bins.searchsorted(case_bins[:, 0])
        edges = np.column_stack([starts, (starts + middles) // 2, middles, (middles + ends) // 2, ends])
        first_bins, last_bins = (np.hstack([case_bins, bins]) for bins in self._find_bin_ranges(edges))
        leaves = bounds.select_leaves(column_indices, first_bins, last_bins)
        self.unchanged_leaves: Bitsets = leaves[:, 0]
        self.starts, self.sizes = starts, ends - starts
        self.distances = np.minimum(
            changes.distances[np.maximum(middles - 1, starts)], changes.distances[np.minimum(middles, ends - 1)]
        )
        self.leaves: Bitsets = np.bitwise_or.reduce(leaves[:, 1:] * (np.diff(edges) > 0)[:, :, None], axis=1)
        self._count = len(column_indices)
        self._children = np.full((self._count, BRANCHING_FACTOR), -1)
        self._add_children(np.arange(self._count), edges, leaves[:, 1:])

    def subdivide_domains(self, domains: Indices) -> Indices:
        """Return the parts of each domain, with -1 for an empty part, shape (domain_count, `BRANCHING_FACTOR`).

        Args:
            domains: Domains with more than one change, shape (domain_count,).
        """
        if len(parents := domains[self._children[domains].max(axis=1) < 0]):
            parents = np.flatnonzero(np.bincount(parents))
            self._bounds.consume_budget(_SUBDIVISION_COST_FACTOR * self._bounds.word_count * len(parents))
            starts = self.starts[parents]
            edges = starts[:, None] + self.sizes[parents, None] * np.arange(BRANCHING_FACTOR + 1) // BRANCHING_FACTOR
            leaves = self._bounds.select_leaves(self._changes.column_indices[starts], *self._find_bin_ranges(edges))
            self._add_children(parents, edges, leaves)
        children: Indices = self._children[domains]
        return children

    def _find_bin_ranges(self, edges: Indices) -> tuple[Indices, Indices]:
        """Return the first and last bin between consecutive edges. Those of an empty part are arbitrary."""
        return self._changes.bins.take(edges[:, :-1], mode="clip"), self._changes.bins[edges[:, 1:] - 1]

    def _add_children(self, parents: Indices, edges: Indices, leaves: Bitsets) -> None:
        rows, parts = np.nonzero(edges[:, 1:] > edges[:, :-1])
        children = slice(self._count, self._count + len(rows))
        if children.stop > len(self.starts):
            self.starts, self.sizes, self.distances, self.leaves, self._children = (
                np.concatenate([array, np.empty_like(array, shape=(children.stop, *array.shape[1:]))])
                for array in (self.starts, self.sizes, self.distances, self.leaves, self._children)
            )
        starts, ends = edges[rows, parts], edges[rows, parts + 1]
        self.starts[children], self.sizes[children], self.leaves[children] = starts, ends - starts, leaves[rows, parts]
        # A part lies on one side of the case's value, so its nearest change is at one of its ends.
        self.distances[children] = np.minimum(self._changes.distances[starts], self._changes.distances[ends - 1])
        self._children[children] = -1
        self._children[parents[rows], parts] = np.arange(children.start, children.stop)
        self._count = children.stop
