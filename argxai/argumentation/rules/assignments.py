"""Enumerate the values of a variable that guards can distinguish."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from argxai.argumentation.rules.conditions import Guard, KnownTest, VariableComparison
from argxai.schema.base import Value
from argxai.schema.spec import Finding


def iter_leaf_guards(guard: Guard) -> Iterator[VariableComparison | KnownTest]:
    """Yield each comparison in a guard, and each `KnownTest` before the comparisons inside it.

    Args:
        guard: The guard to traverse.
    """
    if isinstance(guard, VariableComparison):
        yield guard
    elif isinstance(guard, KnownTest):
        yield guard
        yield from iter_leaf_guards(guard.operand)
    else:
        for _, operand in guard.operands:
            yield from iter_leaf_guards(operand)


def list_comparisons(guards: Iterable[Guard]) -> list[VariableComparison]:
    """Return the distinct comparisons in `guards`, in order of first use.

    Args:
        guards: The guards to traverse.
    """
    leaves = (leaf for guard in guards for leaf in iter_leaf_guards(guard))
    return list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, VariableComparison)))


def list_representative_values(finding: Finding, comparisons: Iterable[VariableComparison]) -> list[Value]:
    """Return values of a finding that produce every possible combination of results of `comparisons`.

    Args:
        finding: Supplies the states, or the limits of a number.
        comparisons: Comparisons of any variables. Those of other findings are ignored.
    """
    if finding.states:
        return list(finding.states)
    constants = sorted({float(comparison.value) for comparison in comparisons if comparison.variable == finding.id})
    lower_limit, upper_limit = finding.limits
    boundaries = [
        min(constants, default=0) - 1 if lower_limit is None else lower_limit,
        *constants,
        max(constants, default=0) + 1 if upper_limit is None else upper_limit,
    ]
    return [*sorted({*constants, *((lower + upper) / 2 for lower, upper in pairwise(boundaries))})]
