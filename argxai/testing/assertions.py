"""The form of a check: a function that yields assertions, registered under the promise that it verifies."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from argxai.schema.evidence import BaseEvidence
from argxai.testing.trial import Trial

CheckScope = Literal["model", "evidence", "text"]
"""What a check examines. `check_model` runs the first, `check_explainer` the second, and `check_pack` all three."""


class Assertion(NamedTuple):
    """A condition, the message for when it is false, and the evidence that it concerns."""

    is_true: object
    message: str
    evidence: BaseEvidence | None = None


@dataclass(frozen=True)
class ConformanceCheck:
    """A registered check. `collect_assertions` yields each assertion with its trial, or with None for all trials."""

    name: str
    promise: int
    scope: CheckScope
    collect_assertions: Callable[[Sequence[Trial]], Iterable[tuple[Trial | None, Assertion]]]


CHECKS: list[ConformanceCheck] = []

type CheckFunction[Subject] = Callable[[Subject], Iterable[Assertion]]


def register_case_check(promise: int, scope: CheckScope) -> Callable[[CheckFunction[Trial]], CheckFunction[Trial]]:
    """Return a decorator that registers a check on each single case.

    Args:
        promise: The promise's number.
        scope: What the check examines.
    """

    def register_function(function: CheckFunction[Trial]) -> CheckFunction[Trial]:
        def collect_assertions(trials: Sequence[Trial]) -> Iterable[tuple[Trial, Assertion]]:
            return ((trial, assertion) for trial in trials for assertion in function(trial))

        CHECKS.append(ConformanceCheck(function.__name__, promise, scope, collect_assertions))
        return function

    return register_function


def register_run_check(
    promise: int, scope: CheckScope
) -> Callable[[CheckFunction[Sequence[Trial]]], CheckFunction[Sequence[Trial]]]:
    """Return a decorator that registers a check on all cases together.

    Args:
        promise: The promise's number.
        scope: What the check examines.
    """

    def register_function(function: CheckFunction[Sequence[Trial]]) -> CheckFunction[Sequence[Trial]]:
        def collect_assertions(trials: Sequence[Trial]) -> Iterable[tuple[None, Assertion]]:
            return ((None, assertion) for assertion in function(trials))

        CHECKS.append(ConformanceCheck(function.__name__, promise, scope, collect_assertions))
        return function

    return register_function
