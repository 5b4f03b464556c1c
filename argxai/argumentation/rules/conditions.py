"""Conditions in three-valued logic: True, False, or None if the result depends on an unknown finding.

The only connective is the weighted threshold. It represents all, any, at-least-n and point scores, and is closed under
negation, so `not` is eliminated during parsing.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any, NamedTuple

from argxai.schema.base import Value

type Facts = Mapping[str, Value]  # Keyed by variable; unknown variables are omitted.

OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NEGATED_OPERATORS = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class RuleClaim(NamedTuple):
    """A proposition that rules conclude, or its negation."""

    name: str
    holds: bool = True

    def negate(self) -> RuleClaim:
        """Return the claim with `holds` inverted."""
        return RuleClaim(self.name, not self.holds)

    def __str__(self) -> str:
        return self.name if self.holds else f"not {self.name}"


@dataclass(frozen=True, slots=True)
class VariableComparison:
    """A comparison of one variable (a finding or a model output) with a constant."""

    variable: str
    operator: str
    value: Value

    def negate(self) -> VariableComparison:
        """Return the comparison with the complementary operator."""
        return VariableComparison(self.variable, _NEGATED_OPERATORS[self.operator], self.value)

    def evaluate(self, facts: Facts) -> bool | None:
        """Return the truth value, or None if the variable is unknown.

        Args:
            facts: The values of the known variables.
        """
        observed_value = facts.get(self.variable)
        return None if observed_value is None else OPERATORS[self.operator](observed_value, self.value)

    def collect_variables(self, facts: Facts, truth_value: bool | None, variables: dict[str, None]) -> None:
        """Add this comparison's variable to `variables`.

        Args:
            facts: Unused; part of the interface of all guards.
            truth_value: Unused; part of the interface of all guards.
            variables: An ordered set, updated in place.
        """
        variables[self.variable] = None


@dataclass(frozen=True, slots=True)
class WeightedThreshold:
    """True if the positive integer weights of the true operands sum to at least `required_weight`."""

    operands: tuple[tuple[int, Guard], ...]
    required_weight: int
    slack: int  # Total weight minus `required_weight`.

    @classmethod
    def from_operands(cls, operands: Sequence[tuple[int, Guard]], required_weight: int) -> WeightedThreshold:
        """Return a threshold with its `slack` computed.

        Args:
            operands: (weight, guard) pairs.
            required_weight: Minimum total weight of the true operands.
        """
        return cls(tuple(operands), required_weight, sum(weight for weight, _ in operands) - required_weight)

    def negate(self) -> WeightedThreshold:
        """Return the complementary threshold over the negated operands."""
        return WeightedThreshold.from_operands(
            [(weight, operand.negate()) for weight, operand in self.operands], self.slack + 1
        )

    def evaluate(self, facts: Facts) -> bool | None:
        """Return the truth value, or None if it depends on an unknown variable.

        Args:
            facts: The values of the known variables.
        """
        remaining_weight, slack = self.required_weight, self.slack
        for weight, operand in self.operands:
            if remaining_weight <= 0 or slack < 0:
                break
            truth_value = operand.evaluate(facts)
            if truth_value:
                remaining_weight -= weight
            elif truth_value is not None:
                slack -= weight
        return True if remaining_weight <= 0 else False if slack < 0 else None

    def compute_bounds(self, facts: Facts) -> tuple[int, int]:
        """Return the minimum and maximum possible total weight of the true operands.

        Args:
            facts: The values of the known variables.
        """
        weighted_values = [(weight, operand.evaluate(facts)) for weight, operand in self.operands]
        return sum(weight for weight, truth_value in weighted_values if truth_value), sum(
            weight for weight, truth_value in weighted_values if truth_value is not False
        )

    def collect_variables(self, facts: Facts, truth_value: bool | None, variables: dict[str, None]) -> None:
        """Add the variables of the operands that evaluate to `truth_value`.

        Args:
            facts: The values of the known variables.
            truth_value: This guard's value. None selects the unknown variables that it depends on.
            variables: An ordered set, updated in place.
        """
        for _, operand in self.operands:
            if operand.evaluate(facts) is truth_value:
                operand.collect_variables(facts, truth_value, variables)


@dataclass(frozen=True, slots=True)
class KnownTest:
    """Tests whether `operand` has a definite truth value. The test itself is never unknown."""

    operand: Guard
    expect_known: bool

    def negate(self) -> KnownTest:
        """Return the test with `expect_known` inverted."""
        return KnownTest(self.operand, not self.expect_known)

    def evaluate(self, facts: Facts) -> bool:
        """Return whether the operand's being known equals `expect_known`.

        Args:
            facts: The values of the known variables.
        """
        return (self.operand.evaluate(facts) is not None) is self.expect_known

    def collect_variables(self, facts: Facts, truth_value: bool | None, variables: dict[str, None]) -> None:
        """Add the variables that determine the operand's value.

        Args:
            facts: The values of the known variables.
            truth_value: Unused; part of the interface of all guards.
            variables: An ordered set, updated in place.
        """
        self.operand.collect_variables(facts, self.operand.evaluate(facts), variables)


Guard = VariableComparison | WeightedThreshold | KnownTest  # A condition that depends only on the case.
ALWAYS_TRUE = WeightedThreshold.from_operands([], 0)


@dataclass(frozen=True, slots=True)
class MixedCondition:
    """True if at least `required_count` operands are true, where some operand depends on a rule's conclusion."""

    operands: tuple[Condition, ...]
    required_count: int

    def negate(self) -> MixedCondition:
        """Return the complementary condition over the negated operands."""
        return MixedCondition(
            tuple(operand.negate() for operand in self.operands), len(self.operands) - self.required_count + 1
        )


type Condition = Guard | RuleClaim | MixedCondition


def build_at_least(required_count: int, operands: Sequence[Condition]) -> Condition:
    """Return the simplest condition that is true if at least `required_count` operands are.

    Args:
        required_count: Minimum number of true operands.
        operands: Guards, claims or mixed conditions.
    """
    guards = [operand for operand in operands if isinstance(operand, Guard)]
    if len(guards) == len(operands):
        return _build_count_guard(required_count, guards)
    return operands[0] if required_count == len(operands) == 1 else MixedCondition(tuple(operands), required_count)


def _build_count_guard(required_count: int, guards: Sequence[Guard]) -> Guard:
    if required_count == 0:
        return ALWAYS_TRUE
    return (
        guards[0]
        if required_count == len(guards) == 1
        else WeightedThreshold.from_operands([(1, guard) for guard in guards], required_count)
    )


def expand_alternatives(condition: Condition, limit: int) -> list[tuple[Guard, tuple[RuleClaim, ...]]]:
    """Return the disjuncts of a condition, each as a guard on the case and the claims that it also requires.

    Args:
        condition: The condition to expand.
        limit: Maximum number of disjuncts.

    Raises:
        OverflowError: If there are more than `limit` disjuncts.
    """
    if isinstance(condition, RuleClaim):
        return [(ALWAYS_TRUE, (condition,))]
    if not isinstance(condition, MixedCondition):
        return [(condition, ())]
    guards = [operand for operand in condition.operands if isinstance(operand, Guard)]
    operand_alternatives = [
        expand_alternatives(operand, limit) for operand in condition.operands if not isinstance(operand, Guard)
    ]
    alternatives: list[tuple[Guard, tuple[RuleClaim, ...]]] = []
    for subset_size in range(max(0, condition.required_count - len(guards)), condition.required_count + 1):
        remaining_guard = _build_count_guard(condition.required_count - subset_size, guards)
        for operand_subset in combinations(operand_alternatives, subset_size):
            for combination in product(*operand_subset):
                conjuncts = [
                    guard
                    for guard in (remaining_guard, *(guard for guard, _ in combination))
                    if guard is not ALWAYS_TRUE
                ]
                claims = sorted({claim for _, required_claims in combination for claim in required_claims})
                alternatives.append((_build_count_guard(len(conjuncts), conjuncts), tuple(claims)))
                if len(alternatives) > limit:
                    raise OverflowError
    return list(dict.fromkeys(alternatives))
