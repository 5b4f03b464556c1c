"""A library-independent description of a fitted tree ensemble."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from argxai.families.tabular.engines.trees.arrays import Bools, Indices
from argxai.models.base import Floats

Link = Literal["identity", "sigmoid", "softmax", "exp"]


@dataclass(frozen=True)
class DecisionTree:
    """A binary tree that adds its leaf value to one score. Arrays have one entry per node, and node 0 is the root."""

    score_index: int
    left_children: Indices  # negative for a leaf
    right_children: Indices
    input_indices: Indices  # the input column that a node tests
    thresholds: Floats  # an input that is less than or equal to the threshold goes left
    missing_goes_left: Bools
    values: Floats  # read at leaves only
    left_categories: Mapping[int, Sequence[int]] = field(default_factory=dict)  # by node; replaces its threshold
    zero_is_missing: Bools | None = None


@dataclass(frozen=True)
class TreeEnsemble:
    """Trees whose leaf values are summed to scores, which a link function maps to the model's outputs."""

    trees: Sequence[DecisionTree]
    base_scores: Floats  # shape (score_count,)
    link: Link
    # Converts the table that the estimator takes to the numbers that its splits compare, with NaN for missing values.
    encode_table: Callable[[Any], Floats]
    is_classifier: bool  # whether the outputs are probabilities
    sums_in_float32: bool = False
    missing_markers: tuple[float, ...] = ()  # input values, other than NaN, that may be read as missing

    @property
    def is_binary(self) -> bool:
        """Whether the only output is the probability of the second of two classes."""
        return self.is_classifier and len(self.base_scores) == 1


def apply_link(link: Link, scores: Floats) -> Floats:
    """Return the model's outputs, shaped as `scores`.

    Args:
        link: The name of the inverse link function.
        scores: Any shape, with the scores of one row along the last axis.
    """
    outputs: Floats = scores
    if link == "softmax":
        outputs = np.exp(scores - scores.max(axis=-1, keepdims=True))
        outputs /= outputs.sum(axis=-1, keepdims=True)
    elif link == "sigmoid":
        outputs = 1 / (1 + np.exp(np.minimum(-scores, 700)))  # exp overflows above 709
    elif link == "exp":
        outputs = np.exp(scores)
    return outputs
