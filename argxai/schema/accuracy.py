"""A model's measured accuracy when only some findings are known, and the figure that fits a case."""

from collections.abc import Collection, Mapping, Sequence

from pydantic import Field

from argxai.schema.base import Schema

_COUNT_TOLERANCE = 1.15  # a measurement may rest on this many times the case's number of findings


class PartialAccuracy(Schema):
    """The accuracy on held-out cases from which findings were removed."""

    without: str | None = None  # the group of findings that was removed
    retained: float = Field(default=1.0, gt=0, le=1)  # the fraction of the other findings, drawn at random
    known_count: float = Field(ge=0)  # the mean number of findings that remained known
    accuracy: float = Field(ge=0, le=1)


def select_partial_accuracy(
    measurements: Sequence[PartialAccuracy], group_by_finding: Mapping[str, str | None], known_ids: Collection[str]
) -> PartialAccuracy | None:
    """Return the measurement that is closest to a case, or None if there is none.

    Args:
        measurements: The card's `partial_accuracies`.
        group_by_finding: The group of each of the pack's findings, by id.
        known_ids: The ids of the case's known findings.

    Returns:
        The one without the costliest group of which nothing is known, and with as many findings as the case or fewer.
    """
    known_groups = {group_by_finding.get(name) for name in known_ids}
    candidates = [item for item in measurements if item.without is None or item.without not in known_groups]
    if not candidates:
        return None
    group = min(candidates, key=lambda item: (-item.retained, item.accuracy)).without
    candidates = sorted((item for item in candidates if item.without == group), key=lambda item: -item.known_count)
    max_count = len(known_ids) * _COUNT_TOLERANCE
    return next((item for item in candidates if item.known_count <= max_count), candidates[-1])
