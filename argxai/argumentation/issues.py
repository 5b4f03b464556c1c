"""Issues, their positions, and the positions that are undefeated under the pack's proof standard."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from argxai.schema.spec import PackSpec
from argxai.schema.standards import compute_undefeated_mask


class Position(NamedTuple):
    """The claim that a hypothesis holds or, in a multi-label pack, that it does not hold."""

    hypothesis: str
    holds: bool = True


class Issue(NamedTuple):
    """Mutually exclusive positions: an exclusive pack's hypotheses, one's subtypes, or a label and its negation."""

    label: str | None
    positions: tuple[Position, ...]  # In the order of `rank_hypotheses`.
    contenders: tuple[Position, ...]  # Undefeated positions; a single contender meets the proof standard.
    parent: str | None = None  # The hypothesis whose subtypes the positions are.

    def covers(self, hypothesis: str | None) -> bool:
        """Return whether an argument about a hypothesis bears on this issue.

        Args:
            hypothesis: A hypothesis or subtype id. None denotes the whole case, which reaches a subtype through its
                parent.
        """
        if hypothesis is None:
            return self.parent is None
        return any(position.hypothesis == hypothesis for position in self.positions)


def rank_hypotheses(spec: PackSpec, probabilities: Mapping[str, float]) -> dict[str, float]:
    """Return `probabilities` with the leading hypothesis first. Without a threshold, that is the most probable one.

    In an exclusive pack, the side of the threshold on which the case falls leads. In a multi-label pack,
    `decision.positive` leads, followed by the labels that are not rejected.

    Args:
        spec: Supplies the mode, the proof standard and the cut-offs.
        probabilities: Probability of each hypothesis id, in descending order.
    """
    if not spec.cutoffs:
        return dict(probabilities)
    row = np.array([[probabilities[hypothesis_id] for hypothesis_id in spec.hypothesis_ids]])
    is_undefeated = dict(zip(spec.hypothesis_ids, compute_undefeated_mask(spec, row)[0, :, 0].tolist(), strict=True))
    positive = spec.decision.positive if spec.decision else None

    def get_rank(hypothesis_id: str) -> tuple[bool, bool]:
        is_other, is_defeated = hypothesis_id != positive, not is_undefeated[hypothesis_id]
        return (is_other, is_defeated) if spec.mode == "multilabel" else (is_defeated, is_other or is_defeated)

    return {hypothesis_id: probabilities[hypothesis_id] for hypothesis_id in sorted(probabilities, key=get_rank)}


def find_issues(spec: PackSpec, probabilities: Mapping[str, float]) -> list[Issue]:
    """Return one issue for an exclusive pack, or one per label for a multi-label pack.

    Args:
        spec: Supplies the mode and the proof standard.
        probabilities: Probability of each hypothesis id, in the order of `rank_hypotheses`.
    """
    row = np.array([[probabilities[hypothesis_id] for hypothesis_id in spec.hypothesis_ids]])
    undefeated_flags = dict(zip(spec.hypothesis_ids, compute_undefeated_mask(spec, row)[0].tolist(), strict=True))

    def create_issue(label: str | None, *positions: Position) -> Issue:
        return Issue(
            label,
            positions,
            tuple(position for position in positions if undefeated_flags[position.hypothesis][not position.holds]),
        )

    if spec.mode == "multilabel":
        return [create_issue(label, Position(label), Position(label, holds=False)) for label in probabilities]
    return [create_issue(None, *map(Position, probabilities))]
