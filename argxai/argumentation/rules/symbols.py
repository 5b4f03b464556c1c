"""The names that conditions may reference, and the variables that represent them in a case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor, inf, lcm

from argxai.argumentation.rules.assignments import iter_leaf_guards, list_comparisons, list_representative_values
from argxai.argumentation.rules.conditions import (
    OPERATORS,
    Facts,
    Guard,
    KnownTest,
    VariableComparison,
    WeightedThreshold,
)
from argxai.io.findings import FindingsReader
from argxai.schema.base import Value
from argxai.schema.case import Case
from argxai.schema.errors import CaseError, PackError, suggest_name
from argxai.schema.spec import Finding, PackSpec

_MEASURED_PREFIX = "measured()"


def format_probability_variable(hypothesis: str) -> str:
    """Return the name of the variable that holds a hypothesis's probability.

    Args:
        hypothesis: The hypothesis's id.
    """
    return f"probability({hypothesis})"


def get_finding_id(variable: str) -> str:
    """Return the finding id of a measurement variable, or any other variable's name unchanged.

    Args:
        variable: A key of the facts mapping.
    """
    return variable.removeprefix(_MEASURED_PREFIX)


def format_top_variable(parent: str | None) -> str:
    """Return the name of the variable that holds the likeliest hypothesis or subtype.

    Args:
        parent: The hypothesis whose subtypes are ranked, or None to rank the hypotheses.
    """
    return f"top({parent or ''})"


def collect_facts(case: Case, probabilities: Mapping[str, float], parent_by_subtype: Mapping[str, str]) -> Facts:
    """Return the values of all known variables: findings, measurements, probabilities and the top hypothesis.

    Args:
        case: Supplies the findings and measurements.
        probabilities: The model's probability for each hypothesis and subtype id; may be empty.
        parent_by_subtype: The hypothesis id of each subtype.
    """
    facts: dict[str, Value] = dict(case.findings)
    for finding, measurement in case.measurements.items():
        facts[_MEASURED_PREFIX + finding] = measurement
    for hypothesis, probability in sorted(probabilities.items(), key=lambda item: (-item[1], item[0])):
        facts[format_probability_variable(hypothesis)] = probability
        facts.setdefault(format_top_variable(parent_by_subtype.get(hypothesis)), hypothesis)
    return facts


@dataclass(frozen=True, slots=True)
class PointScore:
    """A point score in exact arithmetic: `(offset + the weights of the true operands) / scale`."""

    operands: tuple[tuple[int, Guard], ...]
    offset: int
    scale: int
    items: tuple[PointScore, ...] = ()  # The summands: entries that read the same findings form one item.

    @classmethod
    def from_items(cls, entries: list[tuple[Fraction, Guard]], findings: Mapping[str, Finding]) -> PointScore:
        """Return a score with positive integer weights.

        Args:
            entries: (points, guard) pairs. Points may be negative or fractional.
            findings: The pack's findings by id.
        """
        scale = lcm(*(points.denominator for points, _ in entries))
        entries_by_findings: dict[frozenset[str], list[tuple[int, Guard]]] = {}
        for points, guard in entries:
            finding_ids = frozenset(get_finding_id(comparison.variable) for comparison in list_comparisons([guard]))
            if points:
                entries_by_findings.setdefault(finding_ids, []).append((int(points * scale), guard))
        items = []
        for item_entries in entries_by_findings.values():
            # Negative points become a lower offset and a positive weight on the negated guard.
            operands = tuple((abs(points), guard if points > 0 else guard.negate()) for points, guard in item_entries)
            item = cls(operands, sum(min(points, 0) for points, _ in item_entries), scale)
            items.append(item._restrict_to_reachable_sums(findings))
        all_operands = tuple(operand for item in items for operand in item.operands)
        return cls(all_operands, sum(item.offset for item in items), scale, tuple(items))

    def _restrict_to_reachable_sums(self, findings: Mapping[str, Finding]) -> PointScore:
        """Return an equal score with one operand per reachable sum, if several operands read a single finding.

        Its bounds are then exact: 1 point from age 65 to 74 and 2 points from 75 give at most 2 points, not 3.
        """
        guards = [guard for _, guard in self.operands]
        comparisons = list_comparisons(guards)
        variables = {comparison.variable for comparison in comparisons}
        has_known_test = any(isinstance(leaf, KnownTest) for guard in guards for leaf in iter_leaf_guards(guard))
        if len(guards) < 2 or len(variables) != 1 or has_known_test or not variables <= findings.keys():
            return self
        finding, total = findings[variables.pop()], WeightedThreshold.from_operands(self.operands, 0)
        values = list_representative_values(finding, comparisons)
        sums = sorted({total.compute_bounds({finding.id: value})[0] for value in values})
        if len(sums) < 2:
            return self
        operands = tuple(
            (upper_sum - lower_sum, WeightedThreshold.from_operands(self.operands, upper_sum))
            for lower_sum, upper_sum in pairwise(sums)
        )
        return PointScore(operands, self.offset + sums[0], self.scale)

    def build_comparison(self, operator: str, number: Fraction) -> WeightedThreshold:
        """Return a guard that compares the score with a constant.

        Args:
            operator: A key of `OPERATORS`.
            number: The constant, in points.
        """
        weight = number * self.scale - self.offset
        at_least_guard = WeightedThreshold.from_operands(self.operands, ceil(weight))
        greater_guard = WeightedThreshold.from_operands(self.operands, floor(weight) + 1)
        equal_guard = WeightedThreshold.from_operands([(1, at_least_guard), (1, greater_guard.negate())], 2)
        guards_by_operator = {">=": at_least_guard, ">": greater_guard, "=": equal_guard}
        return (
            guards_by_operator.get(operator) or guards_by_operator[{"<": ">=", "<=": ">", "!=": "="}[operator]].negate()
        )

    def compute_bounds(self, facts: Facts) -> tuple[float, float]:
        """Return the minimum and maximum possible score, in points.

        Args:
            facts: The values of the known variables.
        """
        min_weight, max_weight = WeightedThreshold.from_operands(self.operands, 0).compute_bounds(facts)
        return (self.offset + min_weight) / self.scale, (self.offset + max_weight) / self.scale


@dataclass(slots=True)
class RuleSymbolTable:
    """The findings, claims, alerts, rules, terms and scores that a rule file may reference."""

    spec: PackSpec
    claims: set[str]
    alerts: set[str]
    rules: set[str]
    terms: dict[str, Guard] = field(default_factory=dict)
    scores: dict[str, PointScore] = field(default_factory=dict)
    comparison_counts: dict[str, int] = field(default_factory=dict)  # Per term and score, after expansion.
    reader: FindingsReader = field(init=False)

    def __post_init__(self) -> None:
        self.reader = FindingsReader(self.spec)

    def resolve_finding(self, name: str) -> Finding:
        """Return the finding that a name refers to.

        Args:
            name: The name as written in the condition.

        Raises:
            PackError: If no finding matches.
        """
        if finding := self.reader.match_finding(name):
            return finding
        valid_names = [
            *self.spec.finding_by_id,
            *self.spec.hypothesis_by_id,
            *sorted(self.claims),
            *self.terms,
            *self.scores,
        ]
        raise PackError(
            f"'{name}' is not a defined finding, claim, term or score.", cure=suggest_name(name, valid_names)
        )

    def build_presence_guard(self, finding: Finding) -> Guard:
        """Return a guard that is true if a binary finding is present.

        Args:
            finding: The finding to test.

        Raises:
            PackError: If `finding` is not binary.
        """
        try:
            if len(finding.states) == 2 and not finding.cuts:
                return self.build_state_guard(finding, "=", "present")
        except CaseError:
            pass
        example = f"= {finding.states[0]}" if finding.states and not finding.cuts else "> 1"
        raise PackError(
            f"'{finding.id}' is not a binary finding.", cure=f"Add a comparison, such as {finding.id} {example}"
        )

    def build_state_guard(self, finding: Finding, operator: str, text: str) -> Guard:
        """Return a guard that compares a finding with one of its states.

        Args:
            finding: A finding that has states.
            operator: `=` or `!=`.
            text: The state as written in the condition.

        Raises:
            PackError: If `text` means unknown, or `operator` is an ordering.
            CaseError: If `text` matches no state.
        """
        state = self.reader.parse_value(finding, text)
        if state is None:
            raise PackError(f"'{text}' is not a state of '{finding.id}'.", cure=f"Write unknown({finding.id}).")
        if operator in ("=", "!="):
            return VariableComparison(finding.id, operator, state)
        raise PackError(
            f"'{finding.id}' has unordered states, so it does not support '{operator}'.",
            cure="Use = or !=, and combine the comparisons with 'or'.",
        )

    def build_numeric_guard(self, finding: Finding, operator: str, number: float) -> Guard:
        """Return a guard that compares a numeric or binned finding with a constant.

        Args:
            finding: A numeric finding, with or without `cuts`.
            operator: A key of `OPERATORS`.
            number: The constant, in the finding's unit.

        Raises:
            PackError: If `number` is outside the finding's limits.
        """
        min_value, max_value = finding.limits
        if (min_value is not None and number < min_value) or (max_value is not None and number > max_value):
            raise PackError(
                f"{number:g} is outside the limits of '{finding.id}'.", cure="Use a number within the finding's limits."
            )
        if not finding.cuts:
            return VariableComparison(finding.id, operator, number)
        # A case may specify only the bin, which decides the comparison if all or none of it passes. So two of three
        # must be true: the measurement passes, the entire bin passes, part of the bin passes.
        contained_bins: list[tuple[int, Guard]] = []
        overlapping_bins: list[tuple[int, Guard]] = []
        for state, low, high in zip(finding.states, (-inf, *finding.cuts), (*finding.cuts, inf), strict=True):
            signs = [-1] * (low < number) + [0] * (low <= number < high) + [1] * (number < high)
            sign_results = [OPERATORS[operator](sign, 0) for sign in signs]
            contained_bins += [(1, VariableComparison(finding.id, "=", state))] * all(sign_results)
            overlapping_bins += [(1, VariableComparison(finding.id, "=", state))] * any(sign_results)
        measurement_guard = VariableComparison(_MEASURED_PREFIX + finding.id, operator, number)
        return WeightedThreshold.from_operands(
            [
                (1, measurement_guard),
                (1, WeightedThreshold.from_operands(contained_bins, 1)),
                (1, WeightedThreshold.from_operands(overlapping_bins, 1)),
            ],
            2,
        )
