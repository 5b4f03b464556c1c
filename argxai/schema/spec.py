"""The schema of `pack.yaml`: hypotheses, findings, model, thresholds and model card."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain, pairwise
from operator import not_
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import ConfigDict, Field, JsonValue, model_validator

from argxai.schema.accuracy import PartialAccuracy, select_partial_accuracy
from argxai.schema.base import FORMAT_VERSION, Localized, Schema, Value, round_for_output
from argxai.schema.decision import Decision
from argxai.schema.links import LinkSpec
from argxai.schema.records import FindingCode
from argxai.schema.sex import is_sex_finding

ProofStandard = Literal["preponderance", "clear_and_convincing", "beyond_reasonable_doubt"]
MissingMode = Literal["model", "marginalize"]

_logger = logging.getLogger(__name__)


def _check_unique(description: str, values: Iterable[str]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise ValueError(f"{description} must be unique, but '{value[:100]}' occurs {count} times")


class Finding(Schema):
    """Categorical (`states`), numeric (`states: []`), or a number cut into ranges (`states` and `cuts`)."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    states: tuple[str, ...] = ("present", "absent")
    mutable: bool = True  # may a counterfactual change it?
    # May it be given as a reason? The model uses it either way. None: yes, unless it is evidently the patient's sex.
    citable: bool | None = Field(default=None, exclude_if=lambda citable: citable is None)
    # Demographics and risk factors shift the probabilities, but are never sufficient for a verdict.
    # None: inferred from the id.
    risk_factor: bool | None = Field(default=None, exclude_if=lambda flag: flag is None)
    # The states in which the sign is absent or the result normal. None: inferred from the names of the states.
    normal_states: tuple[str, ...] | None = Field(default=None, exclude_if=lambda states: states is None)
    # The same for a number without `cuts`, with both ends included. It is used only to read a health record.
    normal_range: tuple[float, float] | None = Field(default=None, exclude_if=not_)
    group: str | None = None
    measured: bool = Field(default=False, exclude_if=not_)  # by a `MeasuringModel`, unless the caller gives it
    aliases: tuple[str, ...] = ()  # alternative names, such as a table's column name
    state_aliases: dict[str, tuple[str, ...]] = {}  # by state, other words that callers use, such as its labels
    cuts: tuple[float, ...] = ()  # states[i] holds from cuts[i - 1], inclusive, up to cuts[i]
    report_number: bool = Field(default=False, exclude_if=not_)  # with `cuts`, explanations give the number
    unit: str | None = None  # other units are converted to it by UCUM
    molar_mass: float | None = Field(default=None, gt=0)  # in g/mol; converts between mg/dL and mmol/L
    limits: tuple[float | None, float | None] = (None, None)  # values outside these bounds are rejected
    range: tuple[float, float] | None = None  # range of the training data; it bounds counterfactuals
    strict_range: bool = Field(default=False, exclude_if=not_)  # `range` is a declared scope, and has no margin
    # An estimate of the range before `range` was clipped. If set, it decides which values are out of range.
    population_range: tuple[float, float] | None = Field(default=None, exclude_if=not_)
    step: float | None = None  # the precision of the number: 1 for whole numbers
    # When the finding is unknown, "model" passes a missing value to a tabular model; "marginalize" averages over it.
    missing: MissingMode = Field(default="marginalize", exclude_if=lambda mode: mode == "marginalize")
    missing_codes: tuple[float | str, ...] = Field(default=(), exclude_if=not_)  # values that mean unknown: -999
    # Indicator columns by which a case may give the finding, each with its state, or None if it marks it as unknown.
    # If none of them is set, the finding has the only state without a column, or else is unknown.
    dummies: dict[str, str | None] = Field(default={}, exclude_if=not_)
    codes: tuple[FindingCode, ...] = Field(default=(), exclude_if=not_)  # by which a health record states it
    max_age_days: float | None = Field(default=None, gt=0, exclude_if=not_)  # an older resource is not read
    max_normal_age_days: float | None = Field(default=None, gt=0, exclude_if=not_)  # the same, for a normal value
    includes_resolved: bool = Field(default=False, exclude_if=not_)  # a Condition counts after it has ended
    # A record's result that has a unit and exceeds `limits` counts as the upper limit.
    clamp_to_maximum: bool = Field(default=False, exclude_if=not_)

    @model_validator(mode="after")
    def _validate_states(self) -> Self:
        _check_unique(f"states of finding '{self.id}'", self.states)
        if unknown_states := [state for state in self.state_aliases if state not in self.states]:
            raise ValueError(f"state_aliases of finding '{self.id}' names the unknown state '{unknown_states[0]}'")
        if unknown_states := [state for state in self.dummies.values() if state and state not in self.states]:
            raise ValueError(f"dummies of finding '{self.id}' names the unknown state '{unknown_states[0]}'")
        if unknown_states := [state for state in self.normal_states or () if state not in self.states]:
            raise ValueError(f"normal_states of finding '{self.id}' names the unknown state '{unknown_states[0]}'")
        if unknown_states := [item.state for item in self.codes if item.state and item.state not in self.states]:
            raise ValueError(f"codes of finding '{self.id}' names the unknown state '{unknown_states[0]}'")
        if self.normal_range and (self.states or self.normal_range[0] > self.normal_range[1]):
            raise ValueError(f"normal_range of finding '{self.id}' must be [minimum, maximum] and needs `states: []`")
        if self.cuts and (
            len(self.states) != len(self.cuts) + 1
            or any(lower_cut >= upper_cut for lower_cut, upper_cut in pairwise(self.cuts))
        ):
            raise ValueError(
                f"cuts of finding '{self.id}' must be strictly increasing and one fewer than its states, "
                f"got {len(self.cuts)} cuts and {len(self.states)} states"
            )
        return self

    def discretize(self, value: Value) -> Value:
        """Return the state that holds a number if the finding has cuts, and otherwise `value`.

        Args:
            value: A state or a number.
        """
        return self.states[bisect_right(self.cuts, value)] if self.cuts and not isinstance(value, str) else value

    def code(self, value: Value) -> float:
        """Return the numeric encoding of a value: the state's index, or the number itself.

        Args:
            value: One of `states`, or a number for a numeric finding.
        """
        return float(self.states.index(str(value)) if self.states else value)

    def value(self, code: float) -> Value:
        """Return the state or number that `code` encodes. This is the inverse of `Finding.code`.

        Args:
            code: A state index, or a numeric finding's value.
        """
        return self.states[int(code)] if self.states else float(code)


class HypothesisSpec(Schema):
    """A diagnosis or label that the model predicts."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    aliases: tuple[str, ...] = ()  # a table's own codes for it
    relevant: tuple[str, ...] | None = None  # findings to prefer as reasons for it; None: all
    # It denotes the absence of disease, so absent findings are a reason for it. None: inferred from the id.
    absence: bool | None = Field(default=None, exclude_if=lambda absence: absence is None)
    # Cut-offs in place of the proof standard. In an exclusive pack, `accept_at` is short for `decision.threshold`.
    accept_at: float | None = Field(default=None, ge=0)  # above 1: never asserted
    reject_at: float | None = Field(default=None, le=1)  # below 0: never denied
    implies: str | None = Field(default=None, exclude_if=not_)  # in a multi-label pack: the broader label
    dangerous: bool = Field(default=False, exclude_if=not_)  # it can be accepted under an emergency alert
    # Mutually exclusive kinds of this hypothesis. The model predicts them in its place, and it is their sum.
    subtypes: tuple[HypothesisSpec, ...] = Field(default=(), exclude_if=not_)

    @model_validator(mode="after")
    def _validate_subtypes(self) -> Self:
        if len(self.subtypes) == 1:
            raise ValueError(f"hypothesis '{self.id}' must have at least 2 subtypes or none, got 1")
        for subtype in self.subtypes:
            if subtype.subtypes or subtype.accept_at is not None or subtype.reject_at is not None:
                raise ValueError(f"subtype '{subtype.id}' cannot have subtypes, accept_at or reject_at")
        return self


class Cutoffs(NamedTuple):
    """The decision threshold of one hypothesis, and the limit of the undecided range below it, if there is one."""

    accept_at: float
    reject_at: float | None


class ScreeningQuestion(Schema):
    """Findings that the `next` move asks about in one question."""

    id: str
    findings: tuple[str, ...] = Field(min_length=2)
    ask: Localized = Field(min_length=1)  # an instruction, which the names of the unknown findings follow


class Thresholds(Schema):
    """The proof standard and the decision thresholds of a pack."""

    standard: ProofStandard = "clear_and_convincing"
    lead: float = Field(default=0.2, gt=0, le=1)  # over every rival, for the two stricter standards
    reasonable_doubt: float = Field(
        default=0.05, ge=0, le=0.5
    )  # maximum rival probability under the strictest standard
    ruled_out: float = Field(default=0.05, ge=0, le=0.5)
    min_weight: float = Field(default=0.2, ge=0)  # in log odds; weaker signs are not cited as reasons
    min_evidence: float = Field(
        default=0.5, ge=0
    )  # in log odds: how far findings must move the model, alone or together
    unusual: float = Field(
        default=0.001, ge=0, le=1
    )  # the fraction of in-distribution cases that are flagged as outliers
    min_information: float = Field(default=0.02, ge=0)  # in bits; the minimum expected gain of a further question


class ModelSpec(Schema):
    """The `model` section. `kind` selects the loader, and extra keys are that loader's options."""

    model_config = ConfigDict(extra="allow")

    kind: str
    file: str | None = None

    @property
    def options(self) -> dict[str, Any]:
        """Return the loader-specific keys: all but `kind` and `file`."""
        return self.model_extra or {}

    @property
    def shows_rows(self) -> bool:
        """Return whether answers may cite the individual patients that the pack holds."""
        return self.options.get("show_rows") is True


class ModelCard(Schema):
    """The model's intended use, limitations, credits and measured performance."""

    intended_use: Localized = {}
    limits: list[Localized] = []
    credit: list[str] = []  # data and literature, with their terms
    accuracy: float | None = Field(default=None, ge=0, le=1)  # measured on held-out cases
    evaluated_on: int | None = None  # number of cases in that evaluation
    partial_accuracies: tuple[PartialAccuracy, ...] = Field(default=(), exclude_if=not_)  # with findings unknown
    measured: Localized = {}  # a sentence on its measured reliability, where accuracy alone would not tell it
    metrics: dict[str, JsonValue] = {}

    @property
    def is_measured(self) -> bool:
        """Return whether the card states an accuracy or another measured reliability."""
        return self.accuracy is not None or bool(self.measured)


class PackSpec(Schema):
    """The validated contents of `pack.yaml`."""

    format: Literal[1] = FORMAT_VERSION
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")
    mode: Literal["exclusive", "multilabel"] = "exclusive"
    input: str = "findings"  # or the reader of its recordings: audio, ecg
    family: str | None = None  # the family of templates and styles that is tried before the general ones
    figure: str | None = None
    model: ModelSpec
    explainers: dict[str, dict[str, Any]] | None = None  # options by explainer name; None: the model's defaults
    thresholds: Thresholds = Field(default_factory=Thresholds)
    decision: Decision | None = Field(default=None, exclude_if=lambda decision: decision is None)
    precedence: Literal["neither", "rules", "model"] = "neither"  # which prevails when a rule contradicts the model
    sources: tuple[str, ...] = ()  # report sources by descending priority; unlisted ones are unranked
    label_column: str | None = None  # name of the diagnosis column in labelled tables
    hypotheses: tuple[HypothesisSpec, ...] = Field(min_length=1)
    findings: tuple[Finding, ...] = ()
    measurements: tuple[str, ...] = Field(default=(), exclude_if=not_)  # the findings in `Explanation.measurements`
    screening: tuple[ScreeningQuestion, ...] = Field(default=(), exclude_if=not_)
    links: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w-]*$")], LinkSpec] = Field(default={}, exclude_if=not_)
    forbidden: tuple[dict[str, str], ...] = ()  # combinations that no counterfactual may make
    card: ModelCard = Field(default_factory=ModelCard)

    @cached_property
    def hypothesis_ids(self) -> tuple[str, ...]:
        """Return the hypothesis ids in the order of the model's output columns."""
        return tuple(hypothesis.id for hypothesis in self.hypotheses)

    @cached_property
    def hypothesis_by_id(self) -> dict[str, HypothesisSpec]:
        """Return the hypotheses, followed by all subtypes, by id."""
        subtypes = (subtype for hypothesis in self.hypotheses for subtype in hypothesis.subtypes)
        return {hypothesis.id: hypothesis for hypothesis in (*self.hypotheses, *subtypes)}

    @cached_property
    def parent_by_subtype(self) -> dict[str, str]:
        """Return the id of each subtype's hypothesis, by subtype id."""
        return {subtype.id: hypothesis.id for hypothesis in self.hypotheses for subtype in hypothesis.subtypes}

    @cached_property
    def class_groups(self) -> tuple[tuple[str, ...], ...]:
        """Return, for each hypothesis, the ids of the model's classes that it sums: its subtypes, or else itself."""
        return tuple(tuple(item.id for item in hypothesis.subtypes or (hypothesis,)) for hypothesis in self.hypotheses)

    def select_partial_accuracy(self, known_ids: Collection[str]) -> PartialAccuracy | None:
        """Return the card's measurement that is closest to a case, or None if it has only an overall accuracy.

        Args:
            known_ids: The ids of the case's known findings.
        """
        if not self.card.partial_accuracies:
            return None
        group_by_finding = {finding.id: finding.group for finding in self.findings}
        return select_partial_accuracy(self.card.partial_accuracies, group_by_finding, known_ids)

    def get_accuracy(self, known_ids: Collection[str]) -> float | None:
        """Return the measured accuracy that fits a case, or None if the card has none.

        Args:
            known_ids: The ids of the case's known findings.
        """
        measurement = self.select_partial_accuracy(known_ids)
        return measurement.accuracy if measurement else self.card.accuracy

    def select_hypotheses(self, hypothesis_ids: Iterable[str]) -> PackSpec:
        """Return a spec in which the given hypotheses or subtypes compete under the proof standard alone.

        Args:
            hypothesis_ids: Keys of `hypothesis_by_id`.
        """
        hypotheses = tuple(
            self.hypothesis_by_id[name].model_copy(update={"accept_at": None, "reject_at": None})
            for name in hypothesis_ids
        )
        fields = {name: getattr(self, name) for name in PackSpec.model_fields}
        fields.update(hypotheses=hypotheses, decision=None)
        return PackSpec.model_construct(**fields)

    @cached_property
    def finding_by_id(self) -> dict[str, Finding]:
        """Return the findings by id, in declaration order."""
        return {finding.id: finding for finding in self.findings}

    @cached_property
    def uncitable_finding_ids(self) -> frozenset[str]:
        """Return the ids of the findings that are never given as a reason."""
        return frozenset(
            finding.id
            for finding in self.findings
            if finding.citable is False
            or (
                finding.citable is None
                and is_sex_finding(
                    (finding.id, *finding.aliases), chain(finding.states, *finding.state_aliases.values())
                )
            )
        )

    @cached_property
    def risk_side_ids(self) -> frozenset[str]:
        """Return the ids of the hypotheses that are read as a risk, with the complement in a two-class pack."""
        risk_ids = frozenset([*self.risk_ids, *([self.decision.positive] if self.decision else [])])
        is_binary = self.mode == "exclusive" and len(self.hypotheses) == 2
        return frozenset(self.hypothesis_ids) if risk_ids and is_binary else risk_ids

    @cached_property
    def cutoffs(self) -> dict[str, Cutoffs]:
        """Return the cut-offs by id of each hypothesis that has a decision threshold: at most one, if exclusive."""
        cutoffs, decision = {}, self.decision
        for hypothesis in self.hypotheses:
            is_positive = decision is not None and decision.positive == hypothesis.id
            if self.mode == "exclusive" and not is_positive:
                continue
            accept_at = (decision.threshold if decision and is_positive else None) or hypothesis.accept_at
            if accept_at is None or not 0 < accept_at < 1:
                continue
            reject_at = hypothesis.reject_at
            if reject_at is None and self.mode == "exclusive" and len(self.hypotheses) == 2:
                rival_cutoff = next(rival.accept_at for rival in self.hypotheses if rival.id != hypothesis.id)
                reject_at = None if rival_cutoff is None else 1 - rival_cutoff
            accept_at = round_for_output(accept_at)
            reject_at = None if reject_at is None else round_for_output(reject_at)
            has_undecided_range = reject_at is not None and reject_at < accept_at
            cutoffs[hypothesis.id] = Cutoffs(accept_at, reject_at if has_undecided_range else None)
        return cutoffs

    @cached_property
    def template_families(self) -> tuple[str, ...]:
        """Return `family` and the families that contain it: `series/ecg` is followed by `series`."""
        parts = self.family.split("/") if self.family else []
        return tuple("/".join(parts[:part_count]) for part_count in range(len(parts), 0, -1))

    @cached_property
    def risk_ids(self) -> tuple[str, ...]:
        """Return the hypotheses whose cut-off is worded as a risk threshold. A `family` words its labels itself."""
        return () if self.family and self.mode == "multilabel" else tuple(self.cutoffs)

    @cached_property
    def implied_labels(self) -> dict[str, str]:
        """Return the broader label of each label that implies one."""
        return {hypothesis.id: hypothesis.implies for hypothesis in self.hypotheses if hypothesis.implies}

    @model_validator(mode="after")
    def _validate_implications_and_measurements(self) -> Self:
        for label, broader_label in self.implied_labels.items():
            if self.mode != "multilabel":
                raise ValueError(f"implies is set on '{label}', but mode is '{self.mode}'; use subtypes")
            if broader_label not in self.hypothesis_ids or broader_label in self.implied_labels:
                raise ValueError(f"implies of '{label}' must be a label that implies no other, got '{broader_label}'")
        for name in self.measurements:
            if name not in self.finding_by_id or self.finding_by_id[name].states:
                raise ValueError(f"measurements contains '{name}', which is not a numeric finding")
        return self

    @model_validator(mode="after")
    def _validate_decision(self) -> Self:
        thresholds = {item.id: item.accept_at for item in self.hypotheses if item.accept_at and item.accept_at < 1}
        if self.mode == "exclusive" and thresholds:
            if len(thresholds) > 1 and len(self.hypotheses) > 2 and not self.decision:
                # Format 1 allows this, and such cut-offs do not determine one verdict.
                _logger.warning(
                    "Pack '%s' is exclusive and sets accept_at on %s, so the proof standard decides. "
                    "Set decision.positive to apply one of them.",
                    self.id,
                    ", ".join(thresholds),
                )
                return self
            positive = min(thresholds, key=thresholds.__getitem__)
            self.decision = self.decision or Decision(positive=positive, threshold=thresholds[positive])
            if self.decision.positive not in thresholds:
                raise ValueError(
                    f"accept_at is set on '{positive}', but decision.positive is '{self.decision.positive}'"
                )
        if self.decision and self.decision.positive not in self.hypothesis_ids:
            raise ValueError(
                f"decision.positive is '{self.decision.positive}', but the hypotheses are {list(self.hypothesis_ids)}"
            )
        return self

    @model_validator(mode="after")
    def _validate_links(self) -> Self:
        for name, link in self.links.items():
            for finding_id in (*link.shares, *(supply.finding for supply in link.supplies)):
                if finding_id not in self.finding_by_id:
                    raise ValueError(f"link '{name}' names the unknown finding '{finding_id}'")
            for supply in link.supplies:
                if supply.state is not None and supply.state not in self.finding_by_id[supply.finding].states:
                    raise ValueError(f"link '{name}' gives '{supply.finding}' the unknown state '{supply.state}'")
        return self

    @model_validator(mode="after")
    def _validate_references(self) -> Self:
        subtype_ids = [subtype.id for hypothesis in self.hypotheses for subtype in hypothesis.subtypes]
        _check_unique("hypothesis ids", [*self.hypothesis_ids, *subtype_ids])
        if subtype_ids and self.mode != "exclusive":
            raise ValueError(f"subtypes require mode 'exclusive', got '{self.mode}'")
        _check_unique("finding ids", (finding.id for finding in self.findings))
        if self.mode == "exclusive" and len(self.hypotheses) < 2:
            raise ValueError(f"an exclusive pack needs at least two hypotheses, got {len(self.hypotheses)}")
        for hypothesis in self.hypothesis_by_id.values():
            if unknown_findings := [name for name in hypothesis.relevant or () if name not in self.finding_by_id]:
                raise ValueError(f"'{hypothesis.id}' marks the unknown finding '{unknown_findings[0]}' as relevant")
        _check_unique("finding and screening ids", [*self.finding_by_id, *(item.id for item in self.screening)])
        screened_findings = [name for question in self.screening for name in question.findings]
        _check_unique("findings under screening", screened_findings)
        if unknown_findings := [name for name in screened_findings if name not in self.finding_by_id]:
            raise ValueError(f"screening names the unknown finding '{unknown_findings[0]}'")
        for combination in self.forbidden:
            for name, state in combination.items():
                if name not in self.finding_by_id or state not in self.finding_by_id[name].states:
                    raise ValueError(f"forbidden contains '{name}: {state}', which is not a state of any finding")
        return self
