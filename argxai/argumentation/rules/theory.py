"""Compile rules to an ASPIC+ theory (Modgil and Prakken 2014): inference steps closed under transposition."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, cast

from argxai.argumentation.graph_builder import AudienceText
from argxai.argumentation.ids import format_rule_argument_ids, format_transposition_id
from argxai.argumentation.rules.conditions import ALWAYS_TRUE, Guard, RuleClaim, WeightedThreshold
from argxai.schema.spec import PackSpec

_ALERT_PREFIX = "alert:"
_APPLIES_PREFIX = "applies:"
_EXCLUSIVITY_TEXT = AudienceText({}, pattern="exclusivity")


def create_alert_claim(alert_id: str) -> RuleClaim:
    """Return the claim that an alert is raised.

    Args:
        alert_id: The alert's key in `rules.yaml`.
    """
    return RuleClaim(_ALERT_PREFIX + alert_id)


def create_applicability_claim(rule_id: str) -> RuleClaim:
    """Return the claim that a rule applies. An undercutter concludes its negation.

    Args:
        rule_id: The rule's id.
    """
    return RuleClaim(_APPLIES_PREFIX + rule_id)


def get_undercut_target(claim: RuleClaim) -> str | None:
    """Return the rule id in an applicability claim, or None for any other claim.

    Args:
        claim: A rule's conclusion.
    """
    return claim.name.removeprefix(_APPLIES_PREFIX) if claim.name.startswith(_APPLIES_PREFIX) else None


def is_negatable(claim: RuleClaim) -> bool:
    """Return whether rules may negate a claim, which is false for alert and applicability claims.

    Args:
        claim: A premise or conclusion.
    """
    return not claim.name.startswith((_ALERT_PREFIX, _APPLIES_PREFIX))


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A compiled strict or defeasible rule, compared by identity."""

    id: str
    audience_text: AudienceText
    citation: str | None
    strict: bool
    conclusion: RuleClaim
    alternatives: Sequence[tuple[Guard, tuple[RuleClaim, ...]]]  # Each is a guard and the claims that it also requires.


@dataclass(frozen=True, slots=True, eq=False)
class InferenceStep:
    """One alternative of a rule, or its transposition. It becomes one argument in the graph."""

    id: str
    rule: Rule
    guard: Guard
    premises: tuple[RuleClaim, ...]
    conclusion: RuleClaim
    required_claims: tuple[RuleClaim, ...]  # The premises; for an undercutter, also that its target rule has fired.
    produced_claims: tuple[RuleClaim, ...]  # The conclusion; if the rule has an undercutter, also that it has fired.
    transposed: bool = False


def generate_exclusivity_rules(rules: Sequence[Rule], spec: PackSpec) -> Iterator[Rule]:
    """Yield a strict rule that one hypothesis negates another, for each pair that the given rules make relevant.

    Args:
        rules: The rules in the file.
        spec: Supplies the hypotheses. A subtype negates only its siblings. A multi-label pack has no such rules.
    """
    conclusions = {rule.conclusion for rule in rules}
    used_premises = {premise for rule in rules for _, premises in rule.alternatives for premise in premises}
    exclusive_groups = (spec.hypothesis_ids, *spec.class_groups) if spec.mode == "exclusive" else ()
    for pair in (pair for group in exclusive_groups for pair in combinations(sorted(group), 2)):
        for hypothesis, rival in (pair, pair[::-1]):
            if RuleClaim(hypothesis) in conclusions and (
                RuleClaim(rival) in conclusions or RuleClaim(rival, False) in used_premises
            ):
                alternatives = [(ALWAYS_TRUE, (RuleClaim(hypothesis),))]
                yield Rule(
                    f"{hypothesis}:excludes:{rival}",
                    _EXCLUSIVITY_TEXT,
                    None,
                    True,
                    RuleClaim(rival, False),
                    alternatives,
                )
                break  # transposition gives the other direction


def compile_steps(rules: Iterable[Rule]) -> list[InferenceStep]:
    """Return the inference steps of all rules, with transpositions, ordered by rule id.

    Args:
        rules: The rules, in any order.
    """
    rules = sorted(rules, key=lambda rule: rule.id)
    undercut_targets = {get_undercut_target(rule.conclusion) for rule in rules}
    interner = _Interner()
    steps = []
    for rule in rules:
        target = get_undercut_target(rule.conclusion)
        trigger = (create_applicability_claim(target),) if target else ()
        produced_claims = interner.intern_claims(
            rule.conclusion, *[create_applicability_claim(rule.id)] * (rule.id in undercut_targets)
        )
        argument_ids = format_rule_argument_ids(rule.id, len(rule.alternatives))
        for argument_id, (raw_guard, claims) in zip(argument_ids, rule.alternatives, strict=True):
            guard, premises = interner.intern_guard(raw_guard), interner.intern_claims(*claims)
            steps.append(
                InferenceStep(
                    argument_id,
                    rule,
                    guard,
                    premises,
                    produced_claims[0],
                    interner.intern_claims(*premises, *trigger),
                    produced_claims,
                )
            )
            for premise in premises if rule.strict and is_negatable(rule.conclusion) else ():
                if is_negatable(premise):
                    transposed_premises = interner.intern_claims(
                        *sorted({*premises} - {premise} | {rule.conclusion.negate()})
                    )
                    negated_claims = interner.intern_claims(premise.negate())
                    steps.append(
                        InferenceStep(
                            format_transposition_id(argument_id, negated_claims[0]),
                            rule,
                            guard,
                            transposed_premises,
                            negated_claims[0],
                            transposed_premises,
                            negated_claims,
                            True,
                        )
                    )
    return steps


class _Interner:
    """Deduplicates equal objects. With thousands of rules, evaluation time is dominated by memory access."""

    def __init__(self) -> None:
        self._instances: dict[Any, Any] = {ALWAYS_TRUE: ALWAYS_TRUE}

    def _intern_value[T](self, value: T) -> T:
        return cast(T, self._instances.setdefault(value, value))

    def intern_claims(self, *claims: RuleClaim) -> tuple[RuleClaim, ...]:
        """Return the canonical tuple of canonical claims.

        Args:
            *claims: The claims to intern.
        """
        return self._intern_value(tuple(map(self._intern_value, claims)))

    def intern_guard(self, guard: Guard) -> Guard:
        """Return the canonical instance of a guard.

        Args:
            guard: The guard to intern, recursively with its operands.
        """
        if isinstance(guard, WeightedThreshold) and guard not in self._instances:
            guard = WeightedThreshold.from_operands(
                [self._intern_value((weight, self.intern_guard(operand))) for weight, operand in guard.operands],
                guard.required_weight,
            )
        return self._intern_value(guard)


class Derivation(NamedTuple):
    """The result of forward chaining: the steps that fire, those that lack a claim, and the derived claims."""

    reached_steps: list[InferenceStep]
    blocked_steps: list[InferenceStep]
    claims: set[RuleClaim]


def derive_claims(steps: Sequence[InferenceStep], initial_claims: Container[RuleClaim] = ()) -> Derivation:
    """Return the result of forward chaining. Each step is visited once, so cycles terminate.

    Args:
        steps: The candidate steps. Their order is preserved, and their guards are not evaluated.
        initial_claims: Claims that are already established.
    """
    claims: list[RuleClaim] = []
    missing_counts: dict[InferenceStep, int] = {}
    dependents: dict[RuleClaim, list[InferenceStep]] = {}
    for step in steps:
        missing_count = 0
        for claim in step.required_claims:
            if claim not in initial_claims:
                dependents.setdefault(claim, []).append(step)
                missing_count += 1
        if missing_count:
            missing_counts[step] = missing_count
        else:
            claims += step.produced_claims
    for claim in claims if dependents else ():
        for dependent in dependents.pop(claim, ()):
            missing_counts[dependent] -= 1
            if not missing_counts[dependent]:
                del missing_counts[dependent]
                claims += dependent.produced_claims
    return Derivation([step for step in steps if step not in missing_counts], list(missing_counts), set(claims))


def group_by_conclusion(steps: Iterable[InferenceStep]) -> dict[RuleClaim, list[InferenceStep]]:
    """Return the steps for each conclusion.

    Args:
        steps: The steps to group. Their order is preserved.
    """
    groups: dict[RuleClaim, list[InferenceStep]] = {}
    for step in steps:
        groups.setdefault(step.conclusion, []).append(step)
    return groups


def trace_to_last_links(
    top_steps: Iterable[InferenceStep], supporters: dict[RuleClaim, list[InferenceStep]]
) -> list[InferenceStep]:
    """Return the given steps and their transitive supporters, down to the nearest defeasible steps.

    Args:
        top_steps: The steps to start from.
        supporters: The available steps, grouped by conclusion.
    """
    steps = list(top_steps)
    visited = set(steps)
    for step in steps:
        for premise in step.premises if step.rule.strict else ():
            new_steps = [supporter for supporter in supporters.get(premise, ()) if supporter not in visited]
            visited.update(new_steps)
            steps += new_steps
    return steps
