"""The mutable argument graph under construction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from argxai.argumentation.grounded import label_graph
from argxai.argumentation.ids import format_observation_argument_id, format_observation_statement_id
from argxai.schema.base import Label, Localized, Value
from argxai.schema.evidence import Check, Evidence
from argxai.schema.explanation import Severity
from argxai.schema.graph import AttackKind, Source


class AudienceText(NamedTuple):
    """A language-independent text of a rule. Placeholders are filled after translation, which looks the text up.

    Attributes:
        text: The text for clinicians, by language code.
        patient: The optional text for patients, by language code.
        score_ranges: The (minimum, maximum) for each `{score}` placeholder. Other placeholders become an ellipsis.
            If None, all braces are literal.
        pattern: The key of a pattern under `rules` in `words.yaml`, into which the text is inserted.
    """

    text: Localized
    patient: Localized | None = None
    score_ranges: Mapping[str, tuple[float, float]] | None = None
    pattern: str | None = None


@dataclass(slots=True)
class DraftStatement:
    """A statement before labelling and verbalization. `form` selects its template."""

    id: str
    form: str
    hypothesis: str | None = None
    finding: str | None = None
    value: Value | None = None
    audience_text: AudienceText | None = None  # From a rule or the caller; if None, `form` selects the text.


@dataclass(slots=True)
class DraftArgument:
    """One inference step from premise statement ids to a conclusion id, before labelling and verbalization."""

    id: str
    scheme: str
    conclusion: str
    premises: Sequence[str]
    source: Source
    evidence: Evidence | None = None
    reporter: str | None = None  # The source that reported the finding.
    author: str | None = None  # Of a challenge.
    rule: str | None = None
    audience_text: AudienceText | None = None  # The clause that states a rule's reason.
    citation: str | None = None  # a rule's source
    checks: Mapping[str, Check] = field(default_factory=dict)


class RuleConclusion(NamedTuple):
    """A statement, derived by rules, that a hypothesis holds or does not hold."""

    statement: str
    hypothesis: str
    holds: bool


class DraftAlert(NamedTuple):
    """An alert that is raised unless its statement is labelled `out`. Severity `info` denotes a notice."""

    id: str
    severity: Severity
    statement: str
    action: AudienceText
    missing: tuple[str, ...] = ()  # unknown findings, whose names replace `{missing}` in the action
    group: str | None = None
    other_cause: bool = False
    admits: tuple[str, ...] = ()  # hypotheses that this emergency does not set aside


class PendingRule(NamedTuple):
    """A rule that could still fire, with the unknown findings that determine whether it does."""

    rule: str
    findings: tuple[str, ...]
    raises_alert: bool  # True if it would raise an alert, and not just a notice.


class Labelling(NamedTuple):
    """The grounded labels of statements and arguments, keyed by id."""

    statements: dict[str, Label]
    arguments: dict[str, Label]


@dataclass(slots=True)
class GraphBuilder:
    """Accumulates the statements, arguments, attacks and rule results for one case's `findings`."""

    findings: Mapping[str, Value]
    statements: dict[str, DraftStatement] = field(default_factory=dict)
    arguments: dict[str, DraftArgument] = field(default_factory=dict)
    attacks: dict[tuple[str, str], AttackKind] = field(default_factory=dict)
    rule_conclusions: list[RuleConclusion] = field(default_factory=list)
    alerts: list[DraftAlert] = field(default_factory=list)
    pending_rules: list[PendingRule] = field(default_factory=list)
    origins: Mapping[str, str] = field(default_factory=dict)  # see `Case.origins`

    def copy(self) -> GraphBuilder:
        """Return a copy with its own statement, argument and attack dictionaries; all other fields are shared."""
        return replace(
            self, statements=dict(self.statements), arguments=dict(self.arguments), attacks=dict(self.attacks)
        )

    def add_statement(self, statement: DraftStatement) -> str:
        """Add a statement unless its id is already present.

        Args:
            statement: The statement to add.

        Returns:
            The statement's id.
        """
        return self.statements.setdefault(statement.id, statement).id

    def add_argument(self, argument: DraftArgument) -> str:
        """Add an argument unless its id is already present.

        Args:
            argument: The argument to add.

        Returns:
            The argument's id.
        """
        return self.arguments.setdefault(argument.id, argument).id

    def add_attack(self, source: str, target: str, kind: AttackKind) -> None:
        """Add an attack unless one with the same source and target is already present.

        Args:
            source: Id of the attacking argument.
            target: Id of the attacked argument.
            kind: Rebut, undercut or undermine.
        """
        self.attacks.setdefault((source, target), kind)

    def add_observations(self, findings: Iterable[str]) -> list[str]:
        """Add an observation for each finding.

        Args:
            findings: Ids of findings that have a value in `self.findings`.

        Returns:
            The statement ids, in the order of `findings`.
        """
        return [self.add_observation(finding, self.findings[finding]) for finding in findings]

    def add_observation(self, finding: str, value: Value) -> str:
        """Add the statement that a finding has a value, with a premise-free argument, unless it is already present.

        Args:
            finding: The finding's id.
            value: The observed value.

        Returns:
            The statement's id.
        """
        statement_id = format_observation_statement_id(finding, value)
        if statement_id not in self.statements:
            self.add_statement(DraftStatement(statement_id, "observed", finding=finding, value=value))
            argument_id = format_observation_argument_id(finding)
            source: Source = "measured" if finding in self.origins else "caller"
            self.add_argument(DraftArgument(argument_id, "observation", statement_id, (), source))
        return statement_id

    def to_indexed_graph(self) -> tuple[int, list[int], list[list[int]], list[tuple[int, int]]]:
        """Return the arguments of `label_graph`: statement count, conclusions, premises and attacks, as indices."""
        statement_indices = {statement: index for index, statement in enumerate(self.statements)}
        argument_indices = {argument: index for index, argument in enumerate(self.arguments)}
        return (
            len(statement_indices),
            [statement_indices[argument.conclusion] for argument in self.arguments.values()],
            [[statement_indices[premise] for premise in argument.premises] for argument in self.arguments.values()],
            [(argument_indices[source], argument_indices[target]) for source, target in self.attacks],
        )

    def compute_labels(self) -> Labelling:
        """Return the grounded labelling of the current graph."""
        statement_labels, argument_labels = label_graph(*self.to_indexed_graph())
        return Labelling(
            dict(zip(self.statements, statement_labels, strict=True)),
            dict(zip(self.arguments, argument_labels, strict=True)),
        )
