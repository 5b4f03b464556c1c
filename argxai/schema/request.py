"""What a caller sends: findings and challenges, and their record in an explanation."""

from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, WithJsonSchema, model_validator

from argxai.schema.base import Schema
from argxai.schema.records import RecordSummary

_VALUE_SCHEMA = {"type": ["string", "number", "boolean", "null"]}
_REPORT_SCHEMA = {
    "type": "object",
    "properties": {"source": {"type": "string"}, "value": _VALUE_SCHEMA, "rank": {"type": "integer"}},
    "required": ["source", "value"],
}

# Findings as a caller writes them. The pack's reader validates the values, with clearer errors than a union type has.
RawFindings = Annotated[
    dict[Any, Any],
    WithJsonSchema(
        {
            "type": "object",
            "additionalProperties": {"anyOf": [_VALUE_SCHEMA, {"type": "array", "items": _REPORT_SCHEMA}]},
        }
    ),
]


class Challenge(Schema):
    """An objection to an explanation.

    It doubts a `finding` (or one `source`'s report of it), raises a critical `question` on an `argument`, or sets a
    counter-argument's `text` against an `argument` or a `hypothesis`. Any of these can carry the challenger's own
    `diagnosis`, which alone is a counter-argument to the leading hypothesis.
    """

    kind: Literal["doubt", "question", "counter"] | None = Field(
        default=None, description="Follows from the other fields."
    )
    finding: str | None = None
    source: str | None = None
    argument: str | None = Field(default=None, description="An id in the graph. The nth challenge is `a:challenge:n`.")
    question: str | None = None
    hypothesis: str | None = None
    text: str | None = Field(default=None, max_length=1000, description="The challenger's own words.")
    author: str | None = Field(default=None, max_length=200, description="Who makes the challenge.")
    diagnosis: str | None = Field(
        default=None, max_length=200, description="The challenger's own diagnosis: a hypothesis, or any other."
    )

    @model_validator(mode="after")
    def _infer_kind(self) -> Self:
        provided_fields = {
            name for name in ("finding", "source", "argument", "question", "hypothesis") if getattr(self, name)
        }
        has_diagnosis = bool((self.diagnosis or "").strip())
        has_words = has_diagnosis or bool((self.text or "").strip())
        kind: Literal["doubt", "question", "counter"]
        if provided_fields in ({"finding"}, {"finding", "source"}):
            kind = "doubt"
        elif provided_fields == {"argument", "question"}:
            kind = "question"
        elif (provided_fields in ({"argument"}, {"hypothesis"}) and has_words) or (
            has_diagnosis and not provided_fields
        ):
            kind = "counter"
        else:
            raise ValueError(
                "a challenge requires finding, or argument and question, or text with argument or hypothesis, "
                "or diagnosis"
            )
        if self.kind not in (None, kind):
            raise ValueError(f"kind must be '{kind}' for these fields, got '{self.kind}'")
        self.kind = kind
        return self


class RecordingDigest(Schema):
    """Identifies a recording without holding it or its file name."""

    sha256: str = Field(description="Of the decoded samples, their rate and the site.")
    link: str | None = Field(
        default=None, description="The linked case that it belongs to, or null for the case itself."
    )


class ExplanationRequest(Schema):
    """The request that gave an explanation. Without `recordings` and `changes`, it is a body for `explain`."""

    findings: RawFindings = Field(description="As given: with raw numbers, and with reports where sources were named.")
    linked: dict[str, RawFindings] = Field(default={}, exclude_if=not_, description="Those of each linked case.")
    record: RecordSummary | None = Field(default=None, exclude_if=not_, description="In place of the Bundle.")
    recordings: list[RecordingDigest] = Field(default=[], exclude_if=not_)
    changes: RawFindings = Field(default={}, exclude_if=not_, description="Those of a `what-if` move.")
    style: str
    lang: str
    audience: str
    target: str | None = Field(default=None, exclude_if=not_)
    method: str | None = Field(default=None, exclude_if=not_)
    options: dict[str, dict[str, JsonValue]] = Field(default={}, exclude_if=not_)
    outside: list[JsonValue] = Field(default=[], exclude_if=not_)
    challenges: list[Challenge] = Field(default=[], exclude_if=not_)


class Software(Schema):
    """The release of argxai that gave an explanation."""

    version: str
