"""Give doubts that say the same thing one sentence. Each keeps its own code and argument in the verdict."""

from collections.abc import Sequence

from argxai.argumentation.graph_builder import DraftArgument
from argxai.schema.evidence import Doubt

# The codes of the doubts that a doubt's sentence also covers, by its code.
_COVERED_CODES = {
    "emergency": ("none_of_these",),
    "none_of_these": ("unusual_case",),
    "no_present_sign": ("little_evidence",),
}


def find_covering_doubt(argument: DraftArgument, doubts: Sequence[DraftArgument]) -> DraftArgument:
    """Return the doubt whose sentence stands for `argument`, which is `argument` itself unless another covers it.

    Args:
        argument: One of `doubts`.
        doubts: The undefeated doubt arguments on one issue.
    """
    doubt = argument.evidence
    assert isinstance(doubt, Doubt)
    covering_doubts = [
        candidate
        for candidate in doubts
        if isinstance(other := candidate.evidence, Doubt) and other.hypothesis == doubt.hypothesis
        if doubt.code in _COVERED_CODES.get(other.code, ())
    ]
    return find_covering_doubt(covering_doubts[-1], doubts) if covering_doubts else argument
