"""Evidence types: the verified results that explainers pass to the argument graph."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field, JsonValue

from argxai.schema.base import Schema, Value

Stance = Literal["favours", "opposes", "excludes", "informs"]

EMERGENCY_CODE = "emergency"
NONE_OF_THESE_CODE = "none_of_these"
NO_PRESENT_SIGN_CODE = "no_present_sign"
OFTEN_MISSED_CODE = "often_missed"


class Check(NamedTuple):
    """An explainer's answer to a critical question. A failed check raises it; a missing one leaves it open."""

    passed: bool
    value: float | str | bool | None = None


class Region(Schema):
    """A time interval of a recording, in seconds, optionally on one channel."""

    recording: str | None = None
    channel: str | None = None
    start_s: float
    end_s: float
    part: str | None = None  # in clinical terms: "ST", "systole"
    change: float | None = None  # how much higher (or, if negative, lower) the signal would be
    unit: str | None = None


class BaseEvidence(Schema):
    """The fields common to all kinds of evidence."""

    id: str = ""  # given by the pipeline, from `key`
    kind: str
    scheme: str | None = Field(default=None, exclude=True)  # overrides the default scheme of this kind
    checks: dict[str, Check] = Field(default_factory=dict, exclude=True)  # the graph records them
    details: dict[str, JsonValue] = Field(default_factory=dict)  # for templates and figures
    origin: str | None = None  # the external tool that produced it
    # Set on evidence about a subtype: the hypothesis among whose subtypes it was computed.
    parent: str | None = Field(default=None, exclude_if=lambda parent: parent is None)
    withdrawn: bool = False  # it held before a finding was doubted, and no longer does

    @property
    def key(self) -> tuple[str, ...]:
        """Return the id components that distinguish this from other evidence of the same kind and hypothesis."""
        return ()

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the ids of the observed findings that are the premises."""
        return ()


class HypothesisEvidence(BaseEvidence):
    """Evidence about one hypothesis."""

    hypothesis: str

    @property
    def bearing(self) -> tuple[Stance, str]:
        """Return the stance of the resulting argument, and the id of the hypothesis that it concerns."""
        return "favours", self.hypothesis


class Attribution(HypothesisEvidence):
    """How much a finding, or a region of a signal, moves the model towards the hypothesis."""

    kind: Literal["attribution"] = "attribution"
    finding: str | None = None
    value: Value | None = None
    region: Region | None = None
    weight: float
    interval: tuple[float, float] | None = None
    against: str | None = None  # one rival; None: all rivals together
    method: str = "woe"
    # The finding is unknown, and the weight is that of the missing value, which the model reads.
    missing: bool = Field(default=False, exclude_if=lambda missing: not missing)
    # For a negative weight in an exclusive pack: the live rival that the finding favours over the hypothesis.
    favours: str | None = Field(default=None, exclude_if=lambda favours: favours is None)
    # If false, the weight is the model's, but it is given as a reason neither in the graph nor in the text.
    citable: bool = Field(default=True, exclude_if=lambda citable: citable)

    @property
    def key(self) -> tuple[str, ...]:
        """Return the finding id and the rival id, where set."""
        return tuple(part for part in (self.finding, self.against) if part)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the attributed finding's id, or an empty tuple for a signal region."""
        return (self.finding,) if self.finding else ()

    @property
    def bearing(self) -> tuple[Stance, str]:
        """Return `favours` for a positive weight, otherwise `opposes`, and the hypothesis id."""
        return "favours" if self.weight > 0 else "opposes", self.hypothesis


class Contribution(HypothesisEvidence):
    """The points of a score's item, or how far a finding moves a regressor's value, in the unit of the outcome."""

    kind: Literal["contribution"] = "contribution"
    findings: dict[str, Value]
    unknown: list[str] = Field(default_factory=list)  # the item's findings that are not known
    amount: float | None  # None: it depends on an unknown finding
    range: tuple[float, float] | None = None  # the possible amounts, while `amount` is None

    @property
    def key(self) -> tuple[str, ...]:
        """Return the sorted ids of the known and unknown findings."""
        return tuple(sorted([*self.findings, *self.unknown]))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the ids of the known findings."""
        return tuple(self.findings)


class Counterfactual(HypothesisEvidence):
    """With `changes`, the model would put `hypothesis` on top `instead_of` another.

    In a multi-label pack the two are the same label, which the changes would turn to the side of `probability`.
    """

    kind: Literal["counterfactual"] = "counterfactual"
    instead_of: str
    changes: dict[str, Value] | list[Region]
    probability: float | None  # of the hypothesis for the changed case; None for a regressor: see `details.value`
    minimal: bool = False
    removes: bool = False  # multi-label: the changes remove the label rather than add it

    @property
    def key(self) -> tuple[str, ...]:
        """Return the ids of the changed findings."""
        return self.rests_on

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the ids of the changed findings, or an empty tuple for signal regions."""
        return tuple(self.changes) if isinstance(self.changes, dict) else ()

    @property
    def bearing(self) -> tuple[Stance, str]:
        """Return `opposes` if the changes add a label, otherwise `favours`, and `instead_of`."""
        adds_label = self.instead_of == self.hypothesis and not self.removes
        return "opposes" if adds_label else "favours", self.instead_of


class NoCounterfactual(HypothesisEvidence):
    """No allowed change puts the hypothesis on top (`proved`), or the search ended without finding one."""

    kind: Literal["no_counterfactual"] = "no_counterfactual"
    proved: bool

    @property
    def bearing(self) -> tuple[Stance, str]:
        """Return `informs` and the hypothesis id."""
        return "informs", self.hypothesis


class Exclusion(HypothesisEvidence):
    """The findings that speak most against a hypothesis: positive signs, then absences, each strongest first."""

    kind: Literal["exclusion"] = "exclusion"
    findings: dict[str, Value]
    probability: float
    ruled_out: bool
    revived_by: dict[str, Value] = Field(default_factory=dict)  # one unknown finding that could reverse the exclusion

    @property
    def key(self) -> tuple[str, ...]:
        """Return the sorted finding ids."""
        return tuple(sorted(self.findings))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the finding ids in citation order."""
        return tuple(self.findings)

    @property
    def bearing(self) -> tuple[Stance, str]:
        """Return `excludes` if `ruled_out`, otherwise `opposes`, and the hypothesis id."""
        return "excludes" if self.ruled_out else "opposes", self.hypothesis


class Prototype(HypothesisEvidence):
    """How typical the case is of the hypothesis."""

    kind: Literal["prototype"] = "prototype"
    typicality: float  # the fraction of its cases that are at most as typical as this one
    typical: dict[str, Value] = Field(default_factory=dict)  # each favours the hypothesis; positive signs first
    atypical: dict[str, Value] = Field(default_factory=dict)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the ids of the typical findings."""
        return tuple(self.typical)


class SimilarCase(HypothesisEvidence):
    """A reference case or learned prototype of the hypothesis that resembles this one."""

    kind: Literal["similar_case"] = "similar_case"
    reference: str
    distance: float
    shared: dict[str, Value] = Field(default_factory=dict)  # observed findings on which the two agree
    differences: dict[str, Value] = Field(default_factory=dict)  # the reference's values where they do not
    region: Region | None = None

    @property
    def key(self) -> tuple[str, ...]:
        """Return the reference case's id."""
        return (self.reference,)

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the ids of the findings on which both cases agree."""
        return tuple(self.shared)


class Sufficiency(HypothesisEvidence):
    """These findings are enough for the model to choose the hypothesis: an anchor, or a path through a tree."""

    kind: Literal["sufficiency"] = "sufficiency"
    findings: dict[str, Value]
    precision: float | None = None  # the fraction of cases with these findings that get the hypothesis
    minimal: bool = False

    @property
    def key(self) -> tuple[str, ...]:
        """Return the sorted finding ids."""
        return tuple(sorted(self.findings))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """Return the ids of the sufficient findings."""
        return tuple(self.findings)


class Fit(HypothesisEvidence):
    """How well the hypothesis's own shape accounts for the signal."""

    kind: Literal["fit"] = "fit"
    error: float
    best: bool
    region: Region | None = None


class Background(HypothesisEvidence):
    """Textbook knowledge or advice that goes with a hypothesis. It is no observation, and argues for nothing."""

    kind: Literal["background"] = "background"
    topic: str

    @property
    def key(self) -> tuple[str, ...]:
        """Return the topic."""
        return (self.topic,)

    @property
    def bearing(self) -> tuple[Stance, str]:
        """Return `informs` and the hypothesis id."""
        return "informs", self.hypothesis


class OpenQuestion(HypothesisEvidence):
    """An unknown finding: the one that would tell the most, or one whose `answer` would favour the hypothesis."""

    kind: Literal["question"] = "question"
    unknown: str
    information: float | None = None  # expected, in bits
    answer: Value | None = None
    probability: float | None = None  # of the hypothesis, given that answer
    # The 10th and 90th percentile of the hypothesis's probability over the imputations of all unknown findings.
    spread: tuple[float, float] | None = Field(default=None, exclude_if=lambda spread: spread is None)

    @property
    def key(self) -> tuple[str, ...]:
        """Return the unknown finding's id, followed by the answer if there is one."""
        return (self.unknown,) if self.answer is None else (self.unknown, str(self.answer))

    @property
    def bearing(self) -> tuple[Stance, str]:
        """Return `informs` and the hypothesis id."""
        return "informs", self.hypothesis


class Doubt(BaseEvidence):
    """A reason to give no verdict, on one label or (`hypothesis` None) at all."""

    kind: Literal["doubt"] = "doubt"
    code: str
    hypothesis: str | None = None
    value: float | None = None
    findings: dict[str, Value] = Field(default_factory=dict)
    alert: Literal["emergency", "urgent", "warning"] | None = None  # if set, the doubt is also reported as an alert
    unreadable: bool = False  # the probabilities are invalid (silence, noise), so the text omits them

    @property
    def key(self) -> tuple[str, ...]:
        """Return the doubt's code."""
        return (self.code,)

    @property
    def invalidates_prediction(self) -> bool:
        """Whether the probabilities are invalid. Those of a case without findings are the model's valid base rates."""
        return self.unreadable and not self.withdrawn and self.code not in ("no_findings", "no_conclusion")

    @property
    def sets_aside(self) -> bool:
        """Whether the probabilities are valid, but no text may rank the hypotheses by them."""
        return self.code in (EMERGENCY_CODE, NONE_OF_THESE_CODE)

    @property
    def prevents_rejection(self) -> bool:
        """Whether it leaves one rival of an exclusive pack undecided, without withholding the verdict on the others."""
        return self.code == OFTEN_MISSED_CODE and self.hypothesis is not None and not self.unreadable

    @property
    def concerns_model_only(self) -> bool:
        """Whether it is no reason against a rule, which has findings of its own."""
        return self.code in ("no_findings", "overlapping_ranges", NO_PRESENT_SIGN_CODE, NONE_OF_THESE_CODE)


Evidence = Annotated[
    Attribution
    | Contribution
    | Counterfactual
    | NoCounterfactual
    | Exclusion
    | Prototype
    | SimilarCase
    | Sufficiency
    | Fit
    | Background
    | OpenQuestion
    | Doubt,
    Field(discriminator="kind"),
]
