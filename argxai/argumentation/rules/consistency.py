"""Search, at load time, for a case in which strict rules contradict each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from argxai.argumentation.rules.conditions import (
    Facts,
    Guard,
    KnownTest,
    RuleClaim,
    VariableComparison,
    WeightedThreshold,
)
from argxai.argumentation.rules.symbols import format_top_variable, get_finding_id
from argxai.argumentation.rules.theory import InferenceStep, derive_claims, group_by_conclusion, trace_to_last_links
from argxai.schema.base import Value
from argxai.schema.spec import PackSpec

MAX_TRIALS = 20_000  # Maximum number of partial cases to test per claim.
_KNOWN_PREFIX = "known()"


@dataclass(frozen=True, slots=True)
class Contradiction:
    """Two strict steps with opposite conclusions, and a case in which both fire."""

    asserting_step: InferenceStep
    denying_step: InferenceStep
    case_description: str | None  # None if the search exceeded `MAX_TRIALS`.


def find_contradiction(steps: Sequence[InferenceStep], spec: PackSpec) -> Contradiction | None:
    """Return a pair of strict steps that derive X and not X from one case or from identical premises, or None.

    Args:
        steps: The steps of all rules.
        spec: Supplies the findings' states and the hypotheses.
    """
    strict_steps = [step for step in steps if step.rule.strict]
    strict_supporters = group_by_conclusion(derive_claims(strict_steps).reached_steps)
    for claim in sorted(strict_supporters):
        if claim.holds and claim.negate() in strict_supporters:
            involved_steps = trace_to_last_links(
                strict_supporters[claim] + strict_supporters[claim.negate()], strict_supporters
            )
            if contradiction := _search_cases(claim, involved_steps, spec):
                return contradiction

    steps_by_signature: dict[tuple[str, tuple[RuleClaim, ...]], list[InferenceStep]] = {}
    for step in strict_steps:
        if step.premises and not step.transposed:
            steps_by_signature.setdefault((step.conclusion.name, step.premises), []).append(
                replace(step, required_claims=())
            )
    for (name, _), involved_steps in steps_by_signature.items():
        if len({step.conclusion for step in involved_steps}) == 2 and (
            contradiction := _search_cases(RuleClaim(name), involved_steps, spec)
        ):
            return contradiction
    return None


def _search_cases(claim: RuleClaim, steps: list[InferenceStep], spec: PackSpec) -> Contradiction | None:
    guards = {step: _expand_known_tests(step.guard) for step in steps}
    comparisons = [comparison for guard in guards.values() for comparison in _iter_comparisons(guard)]

    def find_conflict(active_steps: list[InferenceStep]) -> tuple[InferenceStep, InferenceStep] | None:
        supporters = group_by_conclusion(derive_claims(active_steps).reached_steps)
        has_conflict = claim in supporters and claim.negate() in supporters
        return (supporters[claim][0], supporters[claim.negate()][0]) if has_conflict else None

    cases: list[Facts] = [{}]
    trial_count = 0
    while cases:
        trial_count += 1
        facts = cases.pop()
        truth_values = {step: guard.evaluate(facts) for step, guard in guards.items()}
        if conflict := find_conflict([step for step, truth_value in truth_values.items() if truth_value]):
            return Contradiction(*conflict, _describe_case(facts))
        if conflict := find_conflict([step for step, truth_value in truth_values.items() if truth_value is not False]):
            if trial_count > MAX_TRIALS:
                return Contradiction(*conflict, None)
            unknown_variables: dict[str, None] = {}
            for step in steps:
                if truth_values[step] is None:
                    guards[step].collect_variables(facts, None, unknown_variables)
            candidate_variables = (name.removeprefix(_KNOWN_PREFIX) for name in unknown_variables)
            if variable := next((name for name in candidate_variables if _KNOWN_PREFIX + name not in facts), None):
                cases.append({**facts, _KNOWN_PREFIX + variable: False})
                for value in reversed(_get_candidate_values(variable, comparisons, spec)):
                    cases.append({**facts, _KNOWN_PREFIX + variable: True, variable: value})
    return None


def _expand_known_tests(guard: Guard) -> Guard:
    """Return `guard` with each known-test replaced by auxiliary variables, which are unknown until assigned."""
    if isinstance(guard, KnownTest):
        operand = _expand_known_tests(guard.operand)
        is_known_guard = WeightedThreshold.from_operands(
            [(1, _require_known(operand)), (1, _require_known(operand.negate()))], 1
        )
        return is_known_guard if guard.expect_known else is_known_guard.negate()
    if isinstance(guard, WeightedThreshold):
        return WeightedThreshold.from_operands(
            [(weight, _expand_known_tests(child)) for weight, child in guard.operands], guard.required_weight
        )
    return guard


def _require_known(guard: Guard) -> Guard:
    if isinstance(guard, WeightedThreshold):
        return WeightedThreshold.from_operands(
            [(weight, _require_known(operand)) for weight, operand in guard.operands], guard.required_weight
        )
    if isinstance(guard, VariableComparison) and not guard.variable.startswith(_KNOWN_PREFIX):
        return WeightedThreshold.from_operands(
            [(1, VariableComparison(_KNOWN_PREFIX + guard.variable, "=", True)), (1, guard)], 2
        )
    return guard


def _iter_comparisons(guard: Guard) -> Iterator[VariableComparison]:
    if isinstance(guard, VariableComparison):
        yield guard
    elif isinstance(guard, WeightedThreshold):
        for _, operand in guard.operands:
            yield from _iter_comparisons(operand)


def _get_candidate_values(variable: str, comparisons: list[VariableComparison], spec: PackSpec) -> Sequence[Value]:
    for parent, hypothesis_ids in [
        (None, spec.hypothesis_ids),
        *zip(spec.hypothesis_ids, spec.class_groups, strict=True),
    ]:
        if variable == format_top_variable(parent):
            return hypothesis_ids
    if (finding := spec.finding_by_id.get(variable)) and finding.states:
        return finding.states
    breakpoints = sorted({float(comparison.value) for comparison in comparisons if comparison.variable == variable})
    return [
        *breakpoints,
        *((low + high) / 2 for low, high in pairwise(breakpoints)),
        breakpoints[0] - 1,
        breakpoints[-1] + 1,
    ]


def _describe_case(facts: Facts) -> str:
    variables = [name.removeprefix(_KNOWN_PREFIX) for name in facts if name.startswith(_KNOWN_PREFIX)]
    values = [facts.get(variable, "unknown") for variable in variables]
    value_texts = [value if isinstance(value, str) else f"{value:g}" for value in values]
    clauses = [
        f"{get_finding_id(variable)} is {value_text}"
        for variable, value_text in zip(variables, value_texts, strict=True)
    ]
    return f"when {' and '.join(clauses)}" if clauses else "whenever they fire"
