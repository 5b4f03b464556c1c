"""The base class of the typed models of an evidence item's `details`."""

from typing import Self

from pydantic import ConfigDict, JsonValue

from argxai.schema.base import Schema
from argxai.schema.evidence import BaseEvidence


class EvidenceDetails(Schema):
    """The structure of `details` for one kind of evidence. Templates and clients read its JSON form.

    The keys are written in field order. A field that equals its default is omitted, and a required one never is.
    """

    model_config = ConfigDict(extra="ignore")

    @classmethod
    def from_evidence(cls, evidence: BaseEvidence) -> Self:
        """Return the typed details of an evidence item, whether it is new or loaded from JSON.

        Args:
            evidence: An item whose `details` have this structure.
        """
        return cls.model_validate(evidence.details)

    def to_dict(self) -> dict[str, JsonValue]:
        """Return the value for an evidence item's `details`."""
        return self.model_dump(mode="json", exclude_defaults=True)
