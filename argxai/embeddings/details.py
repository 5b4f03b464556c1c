"""The typed details of the evidence from a decision tree that separates the groups `a` and `b`."""

from argxai.schema.base import Value
from argxai.schema.details import EvidenceDetails
from argxai.schema.embeddings import TreeCondition


class GroupCounts(EvidenceDetails):
    """A row count for each group."""

    a: int
    b: int


class SeparationMetrics(GroupCounts):
    """The group sizes, and how well the tree separates the groups."""

    folds: int
    accuracy: float  # balanced and cross-validated
    chance: float  # the accuracy that chance could reach


class InseparableDetails(SeparationMetrics):
    """The details of the doubt `inseparable`."""

    split: bool  # whether the tree has any split


class PathCondition(TreeCondition):
    """A tree condition whose `value` is always written."""

    value: Value | None


class TreePathDetails(EvidenceDetails):
    """The details of a path from the root to a leaf."""

    conditions: list[PathCondition]
    wording: str
    rows: GroupCounts  # in the leaf
    of: GroupCounts  # at the root
