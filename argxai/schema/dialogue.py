"""Request and response types of the dialogue moves."""

from typing import Literal

from pydantic import Field

from argxai.schema.base import Label, Schema, Value
from argxai.schema.evidence import Attribution, OpenQuestion
from argxai.schema.explanation import Alert, Explanation, Prediction, Sentence, Verdict

MAX_CHALLENGES = 50


class NoParameters(Schema):
    """The request type of a dialogue move that has no parameters of its own."""


class DialogueResponse(Schema):
    """The fields common to all dialogue responses."""

    text: str
    sentences: list[Sentence]
    explanation: Explanation = Field(description="Of the case as it now stands. Sentences trace to its arguments.")


class WhyResponse(DialogueResponse):
    """The supporting, opposing and missing evidence for one hypothesis."""

    hypothesis: str
    evidence_for: list[Attribution]
    evidence_against: list[Attribution]
    missing: list[OpenQuestion] = Field(description="Unknown findings that could favour the hypothesis.")


class LabelChange(Schema):
    """An argument whose label differs between two evaluations."""

    argument: str
    text: str
    before: Label | None = Field(description="Null for an argument that is new.")
    after: Label | None = Field(description="Null for an argument that is gone.")


class Standing(Schema):
    """The prediction, verdict and alerts before a revision."""

    prediction: Prediction
    verdict: Verdict
    alerts: list[Alert]


class RevisionResponse(DialogueResponse):
    """The effect of changed findings, or of challenges, on the explanation."""

    before: Standing
    verdict_changed: bool
    arguments: list[LabelChange]
    withdrawn: list[str] = Field(description="Doubted findings, which the model no longer sees.")


class Question(Schema):
    """An unknown finding to ask about, with its expected information gain."""

    finding: str
    text: str = Field(description="What to do.")
    reason: str
    information: float = Field(description="Expected gain, in bits; zero for a finding that only rules use.")
    red_flag: bool
    rules: list[str] = Field(description="The rules that wait for it.")
    crossing_probability: float | None = Field(
        default=None,
        exclude_if=lambda probability: probability is None,
        description="In a pack with a threshold, the probability that the answer moves the risk across it.",
    )


class GroupedQuestion(Schema):
    """A screening question, which asks about several unknown findings at once."""

    id: str = Field(description='As a finding of the case with the value "none", it answers "none of them".')
    text: str = Field(description="What to do, with the names of the findings.")
    findings: list[str] = Field(description="The unknown findings that it asks about.")
    red_flag: bool
    none_answer: dict[str, str] = Field(description='The states that "none of them" gives. Numbers have none.')


class NextQuestionsResponse(DialogueResponse):
    """The ranked questions, and whether to stop asking."""

    questions: list[Question] = Field(description="One for each finding.")
    screening: list[GroupedQuestion] = Field(
        default_factory=list, description="The pack's screening questions that are still open. Ask these first."
    )
    stop: bool = Field(description="No red-flag rule is waiting, and no answer is expected to tell much.")


class Hinge(Schema):
    """A change to a single finding that overturns the verdict."""

    finding: str
    value: Value | None = Field(description="What it would have to be to overturn the verdict; null for unknown.")


class SufficiencyResponse(DialogueResponse):
    """A subset of the findings that gives the same verdict, and the single changes that overturn it."""

    findings: dict[str, Value] | None = Field(description="Enough for the verdict alone. Null without a verdict.")
    minimal: bool = Field(description="Proved: no fewer findings suffice.")
    hinges: list[Hinge]


class Positions(DialogueResponse):
    """The extensions of the argument graph under one semantics."""

    semantics: Literal["grounded", "complete", "preferred", "stable"]
    extensions: list[list[str]] = Field(description="The arguments that each position accepts.")
    hypotheses: list[list[str]] = Field(description="The diagnoses that each position accepts.")
    subtypes: list[str | None] = Field(description="The subtype that each position accepts, if any.")
    truncated: bool = Field(description="The limit on enumeration was reached.")
