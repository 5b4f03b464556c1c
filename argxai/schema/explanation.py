"""Response types: the prediction, the verdict and the explanation."""

from typing import Literal

from pydantic import Field, JsonValue

from argxai.schema.base import FORMAT_VERSION, Schema, Value
from argxai.schema.evidence import Evidence
from argxai.schema.graph import Graph
from argxai.schema.outcome import HorizonRisk, Outcome
from argxai.schema.records import RecordSummary
from argxai.schema.request import ExplanationRequest, Software

Severity = Literal["emergency", "urgent", "warning", "info"]  # in descending order
Role = Literal["alert", "notice", "doubt", "body", "caveat"]
ThresholdSide = Literal["above", "between", "below"]
Audience = Literal["expert", "trainee", "patient"]


class PackVersion(Schema):
    """A pack's id and content hash."""

    id: str
    version: str = Field(description="A hash of the pack's contents.")


class BaseEstimate(Schema):
    """A probability, with a credible interval if the model provides one."""

    id: str
    probability: float
    interval: tuple[float, float] | None = Field(default=None, description="A 95% credible interval.")


class Estimate(BaseEstimate):
    """A hypothesis's probability, with those of its subtypes."""

    subtypes: list[BaseEstimate] | None = Field(
        default=None,
        exclude_if=lambda subtypes: subtypes is None,
        description="The likeliest first. Their probabilities sum to that of the hypothesis.",
    )


class WithheldProbabilities(Schema):
    """The hypotheses whose probabilities are invalid for an input, with the reason."""

    hypotheses: list[str]
    code: str
    text: str


class Prediction(Schema):
    """The model's probabilities for one case."""

    mode: Literal["exclusive", "multilabel"]
    top: str | None = Field(description="Null if all probabilities are withheld.")
    hypotheses: list[Estimate] = Field(description="The likeliest first. Empty if the model gives no probabilities.")
    outcome: Outcome | None = Field(
        default=None,
        exclude_if=lambda outcome: outcome is None,
        description="A point score or a regressor's value, in place of probabilities.",
    )
    horizons: list[HorizonRisk] | None = Field(
        default=None,
        exclude_if=lambda horizons: horizons is None,
        description="A survival model's risk at each horizon. `hypotheses` and the verdict are about the first.",
    )
    withheld: list[WithheldProbabilities] = Field(
        default_factory=list,
        exclude_if=lambda withheld: not withheld,
        description="The hypotheses that `hypotheses` omits, as for noise or a child's recording.",
    )

    @property
    def has_interval(self) -> bool:
        """Whether the probabilities have credible intervals."""
        return bool(self.hypotheses) and self.hypotheses[0].interval is not None

    def get_support(self) -> dict[str, float]:
        """Return by id, in descending order, each probability or, for a band, 1 if it is possible and else 0."""
        if self.outcome is None:
            return {estimate.id: estimate.probability for estimate in self.hypotheses}
        indicators = self.outcome.get_band_indicators()
        return dict(sorted(indicators.items(), key=lambda item: (item[0] != self.top, -item[1])))

    def list_subtypes(self) -> list[BaseEstimate]:
        """Return the subtypes of all hypotheses, with the likeliest of each hypothesis first."""
        return [subtype for estimate in self.hypotheses for subtype in estimate.subtypes or ()]

    def probability(self, hypothesis: str) -> float:
        """Return the probability of a hypothesis or subtype.

        Args:
            hypothesis: The exact hypothesis id.

        Raises:
            KeyError: If the prediction has no such hypothesis, or withholds its probability.
        """
        return {estimate.id: estimate.probability for estimate in (*self.hypotheses, *self.list_subtypes())}[hypothesis]


class Reason(Schema):
    """Why a verdict is undecided, with the ids of the arguments responsible."""

    code: str
    text: str
    arguments: list[str]


class Verdict(Schema):
    """The decision on one issue under the pack's proof standard."""

    status: Literal["accepted", "rejected", "undecided"]
    hypothesis: str | None
    label: str | None = Field(default=None, description="In a multi-label pack, the label that this verdict is on.")
    reasons: list[Reason] = Field(default_factory=list, description="Why it is undecided.")
    subtype: str | None = Field(default=None, description="The accepted subtype of the accepted hypothesis.")
    subtype_reasons: list[Reason] = Field(
        default_factory=list,
        exclude_if=lambda reasons: not reasons,
        description="Why the subtype is undecided, although the hypothesis is accepted.",
    )


class RiskDecision(Schema):
    """The case's risk, read by the pack's `decision`."""

    positive: str = Field(description="The hypothesis whose probability is the risk.")
    probability: float
    percent: str = Field(description="The risk as the text gives it, never rounded across a threshold or band.")
    threshold: float | None
    side: ThresholdSide | None = Field(
        description="`above` includes the threshold itself. `between`: under it, but over the pack's `reject_at`."
    )
    band: str | None
    action: str | None = Field(description="The band's action. Null under an alert, or if the verdict is withheld.")
    horizon: str | None
    base_rate: float | None
    decisive_unknowns: list[str] = Field(description="Unknown findings that could move the risk across the threshold.")
    text: str = Field(description="The sentence that states the risk.")


class Alert(Schema):
    """A red flag or notice, with the ids of the arguments that raised it."""

    id: str
    severity: Severity
    text: str
    arguments: list[str]
    findings: list[str] = Field(
        default_factory=list, exclude_if=lambda findings: not findings, description="Those on which its rules rest."
    )
    merged_ids: list[str] = Field(
        default_factory=list, exclude_if=lambda ids: not ids, description="The related alerts that it includes."
    )


class Sentence(Schema):
    """A sentence of the text, with the ids of the arguments that it expresses."""

    text: str
    arguments: list[str]
    role: Role = "body"


class Reliability(Schema):
    """The basis for trusting the probabilities, and the number of known findings."""

    basis: Literal["interval", "measured", "none"] = Field(description="What says how far to trust the probabilities.")
    observed: int = Field(description="How many of the pack's findings are known.")
    unknown: int
    accuracy: float | None = None
    evaluated_on: int | None = None
    details: dict[str, JsonValue] = Field(default_factory=dict)


class Wording(Schema):
    """The style, language, audience and template hash that produced the text."""

    style: str
    lang: str
    audience: Audience
    templates: str = Field(description="A hash of the styles and templates.")
    stimulus: bool = Field(
        default=False, description="A study stimulus, which may lack alerts and doubt. Never for care."
    )


class Explanation(Schema):
    """A prediction with its verdict, alerts, evidence, argument graph and text."""

    format: Literal[1] = FORMAT_VERSION
    pack: PackVersion
    findings: dict[str, Value] = Field(description="The findings that the model and the rules took as known.")
    measurements: dict[str, float | None] | None = Field(
        default=None,
        exclude_if=lambda measurements: measurements is None,
        description="Present if the pack measures its recordings. A value is null if it is unmeasurable or withheld.",
    )
    record: RecordSummary | None = Field(
        default=None, exclude_if=lambda record: record is None, description="Present if the case is a FHIR Bundle."
    )
    prediction: Prediction
    verdict: Verdict
    verdicts: list[Verdict] | None = Field(
        default=None, description="Multi-label packs: one per label, the likeliest first."
    )
    decision: RiskDecision | None = Field(
        default=None,
        exclude_if=lambda decision: decision is None,
        description="Present if the pack has a `decision` and the text states the risk.",
    )
    set_aside: list[str] = Field(
        default_factory=list,
        exclude_if=lambda hypotheses: not hypotheses,
        description="Hypotheses whose probabilities the text omits although they are valid, as under an emergency "
        "or for a disease that the model often misses. Do not display them.",
    )
    alerts: list[Alert]
    notices: list[Alert] = Field(description="Gaps in the work-up that are always said, such as a missing ECG.")
    evidence: list[Evidence]
    graph: Graph
    sentences: list[Sentence]
    text: str
    reliability: Reliability
    wording: Wording
    request: ExplanationRequest | None = Field(
        default=None,
        exclude_if=lambda request: request is None,
        description="All that `argxai verify` needs. A study stimulus and a linked explanation have none.",
    )
    software: Software | None = Field(default=None, exclude_if=lambda software: software is None)
    linked: dict[str, Explanation] = Field(
        default={},
        exclude_if=lambda linked: not linked,
        description="The explanation of each linked case. Its alerts and its graph are also part of this one.",
    )
    row_data: dict[str, JsonValue] | None = Field(
        default=None,
        exclude_if=lambda row_data: row_data is None,
        description="In a batch with `keep`: the kept cells of the row, by column name.",
    )
