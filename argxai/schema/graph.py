"""The finished argument graph: statements, the arguments for them, and attacks."""

from typing import Literal

from pydantic import Field

from argxai.schema.base import Label, Schema, Value

AttackKind = Literal["rebut", "undercut", "undermine"]
Source = Literal["evidence", "rule", "card", "caller", "measured", "linked"]


class Statement(Schema):
    """A premise or conclusion, with its label."""

    id: str
    form: str  # statement type: observed, favours, diagnosis, objection, ...
    text: str
    label: Label
    hypothesis: str | None = None
    finding: str | None = None
    value: Value | None = None
    link: str | None = Field(
        default=None,
        exclude_if=lambda link: link is None,
        description="The linked pack to which its hypothesis or finding belongs.",
    )


class CriticalQuestion(Schema):
    """A critical question of an argument's scheme, with its status and measured value."""

    id: str
    text: str
    status: Literal["answered", "raised", "open"]
    value: float | str | bool | None = None


class Argument(Schema):
    """One step of inference. It is `in` when its premises are `in` and its attackers are `out`."""

    id: str
    scheme: str
    text: str
    premises: list[str]
    conclusion: str
    label: Label
    source: Source
    evidence: list[str]
    rule: str | None = None
    author: str | None = Field(default=None, exclude_if=lambda author: author is None, description="Of a challenge.")
    critical_questions: list[CriticalQuestion]


class Attack(Schema):
    """An attack that succeeds, given the priorities and the proof standard. Both ends are arguments."""

    source: str
    target: str
    kind: AttackKind


class Graph(Schema):
    """The labelled argument graph."""

    statements: list[Statement]
    arguments: list[Argument]
    attacks: list[Attack]
