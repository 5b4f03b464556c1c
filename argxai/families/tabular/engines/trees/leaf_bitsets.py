"""Sets of leaves as bitsets, from which the highest or lowest reachable leaf of every tree is read at once.

Each tree has one 64-bit word per 64 leaves, and its leaves are sorted by value, as in QuickScorer (Lucchese et al.,
2015). The best leaf in a set is then its lowest set bit.
"""

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Bitsets, Indices, expand_ranges
from argxai.families.tabular.engines.trees.binned_trees import BinnedTrees
from argxai.families.tabular.engines.trees.reachability import Reachability
from argxai.models.base import Floats

WORD_BITS = 64


class LeafBitsets:
    """The leaves of the trees of one score. A sign of 1 orders them by descending value, and -1 by ascending value.

    Attributes:
        word_count: The length of a bitset.
        tree_count: The number of trees that have more than one reachable leaf.
        constant: The base score plus the values of the other trees.
    """

    def __init__(self, trees: BinnedTrees, reachability: Reachability, score_index: int) -> None:
        """Assign a bit to each reachable leaf, and list the bins that lead to it.

        Args:
            trees: The ensemble.
            reachability: The bins that lead to its leaves.
            score_index: Selects the trees.
        """
        interval_leaves, starts, ends = reachability.leaf_intervals
        leaf_trees = trees.roots.searchsorted(reachability.leaves, side="right") - 1
        score_mask = trees.tree_scores[leaf_trees] == score_index
        leaves, leaf_trees = reachability.leaves[score_mask], leaf_trees[score_mask]
        leaf_counts = np.bincount(leaf_trees)[leaf_trees]
        self.constant = float(trees.base_scores[score_index] + trees.values[leaves[leaf_counts == 1]].sum())
        order = np.lexsort((-trees.values[leaves], leaf_trees, -leaf_counts))[: (leaf_counts > 1).sum()]
        leaves, is_first_leaf = leaves[order], np.diff(leaf_trees[order], prepend=-1) != 0
        leaf_trees = is_first_leaf.cumsum() - 1

        # Layer i holds the i-th word of each tree that has one. Those trees come first, since they are the largest.
        layers, positions = np.divmod(np.arange(len(leaves)) - np.flatnonzero(is_first_leaf)[leaf_trees], WORD_BITS)
        layer_sizes = np.bincount(layers[positions == 0])
        layer_starts = layer_sizes.cumsum() - layer_sizes
        leaf_words = layer_starts[layers] + leaf_trees
        self.word_count, self.tree_count = int(layer_sizes.sum()), int(is_first_leaf.sum())
        self._later_layers = list(zip(layer_starts[1:].tolist(), layer_sizes[1:].tolist(), strict=True))
        self._value_offsets = np.arange(self.word_count) * (WORD_BITS + 1)  # the last entry is for an empty word
        self._values: dict[int, Floats] = {}
        self._bits: dict[int, Bitsets] = {}  # by sign, the leaf of each interval
        self._independent_leaves: dict[int, Bitsets] = {}  # by sign, shape (column_count, word_count)

        leaf_indices = np.full(len(trees.values), -1)
        leaf_indices[leaves] = np.arange(len(leaves))
        interval_indices = np.flatnonzero(leaf_indices[interval_leaves] >= 0)
        columns = trees.bins.column_indices[starts]
        interval_indices = interval_indices[
            np.lexsort((leaf_words[leaf_indices[interval_leaves[interval_indices]]], columns[interval_indices]))
        ]
        interval_leaves, columns = leaf_indices[interval_leaves[interval_indices]], columns[interval_indices]
        column_count, words = len(trees.bins.offsets) - 1, leaf_words[interval_leaves]
        for sign, signed_positions in ((1, positions), (-1, WORD_BITS - 1 - positions)):
            self._values[sign] = np.full(self.word_count * (WORD_BITS + 1), -np.inf)
            self._values[sign][self._value_offsets[leaf_words] + signed_positions] = sign * trees.values[leaves]
            leaf_bits = np.uint64(1) << signed_positions.astype(np.uint64)
            self._bits[sign] = leaf_bits[interval_leaves]
            all_leaves = np.zeros(self.word_count, dtype=np.uint64)
            np.bitwise_or.at(all_leaves, leaf_words, leaf_bits)
            self._independent_leaves[sign] = np.tile(all_leaves, (column_count, 1))
            np.bitwise_and.at(self._independent_leaves[sign], (columns, words), ~self._bits[sign])

        # The intervals are ordered by finding and then by word. A group holds those of one finding and word.
        self._starts, self._ends = starts[interval_indices].astype(np.int32), ends[interval_indices].astype(np.int32)
        self._interval_offsets = columns.searchsorted(np.arange(column_count + 1))
        group_starts = np.flatnonzero(np.diff(columns * self.word_count + words, prepend=-1))
        self._group_offsets = group_starts.searchsorted(self._interval_offsets)
        self._group_words = words[group_starts]
        self._group_starts = group_starts - self._interval_offsets[columns[group_starts]]  # within the finding

    def select_leaves(self, column_indices: Indices, first_bins: Indices, last_bins: Indices, sign: int) -> Bitsets:
        """Return the leaves that findings reach from ranges of their bins, shape (row_count, range_count, word_count).

        Args:
            column_indices: The finding of each row of ranges, shape (row_count,).
            first_bins: The first bin of each range, shape (row_count, range_count).
            last_bins: The inclusive last bin of each range.
            sign: The order of the bits.
        """
        bitsets: Bitsets = self._independent_leaves[sign][column_indices, None].repeat(first_bins.shape[1], axis=1)
        offsets, ends = self._interval_offsets[column_indices], self._interval_offsets[column_indices + 1]
        parts, counts = list(map(slice, offsets.tolist(), ends.tolist(), strict=True)), ends - offsets
        if not counts.any():
            return bitsets
        starts, ends, bits = (
            np.concatenate([array[part] for part in parts]) for array in (self._starts, self._ends, self._bits[sign])
        )
        first_groups = self._group_offsets[column_indices]
        rows, groups = expand_ranges(first_groups, self._group_offsets[column_indices + 1] - first_groups)
        group_starts = self._group_starts[groups] + (counts.cumsum() - counts)[rows]
        targets = rows * bitsets[0].size + self._group_words[groups]
        for index, (lower_bins, upper_bins) in enumerate(
            zip(first_bins.T.astype(np.int32), last_bins.T.astype(np.int32), strict=True)
        ):
            overlap_mask = (starts <= upper_bins.repeat(counts)) & (ends > lower_bins.repeat(counts))
            bitsets.reshape(-1)[targets + index * self.word_count] |= np.bitwise_or.reduceat(
                bits * overlap_mask, group_starts
            )
        return bitsets

    def find_best_values(self, bitsets: Bitsets, sign: int) -> Floats:
        """Return each tree's maximum of `sign` times the leaf value, or -inf for no leaf, shape (..., tree_count).

        Args:
            bitsets: Sets of leaves, shape (..., word_count).
            sign: The order of the bits.
        """
        trailing_zeros = bitsets - np.uint64(1)
        trailing_zeros &= ~bitsets
        values: Floats = self._values[sign].take(np.bitwise_count(trailing_zeros) + self._value_offsets)
        for start, size in self._later_layers:
            np.maximum(values[..., :size], values[..., start : start + size], out=values[..., :size])
        return values[..., : self.tree_count]
