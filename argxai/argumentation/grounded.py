"""Compute the grounded labelling of a graph of statements, inference steps and defeats."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:  # `argxai solve` and `argxai --help` do not need pydantic.
    from argxai.schema.base import Label

IN: Final = "in"
OUT: Final = "out"
UNDECIDED: Final = "undecided"


def label_graph(
    statement_count: int,
    conclusions: Sequence[int],
    premises: Sequence[Sequence[int]],
    attacks: Iterable[tuple[int, int]],
) -> tuple[list[Label], list[Label]]:
    """Return the grounded labels of the statements and of the arguments.

    An argument is in if all its premises are in and all its attackers are out; it is out if a premise is out or an
    attacker is in. A statement is in if one of its arguments is in, and out if all of them are out or the remaining
    ones have only circular support.

    These are the labels that ASPIC+ assigns to the argument trees, computed without constructing them: the well-founded
    model (Van Gelder, Ross and Schlipf 1991) of the graph as a logic program. Propagation visits each edge once.

    >>> label_graph(3, [0, 1, 2], [[], [], [1]], [(0, 1)])
    (['in', 'out', 'out'], ['in', 'out', 'out'])

    Args:
        statement_count: Number of statements.
        conclusions: For each argument (one inference step), the index of its conclusion.
        premises: For each argument, the indices of its premises.
        attacks: Successful defeats, as (attacker, target) pairs of argument indices.
    """
    statement_labels: list[Label] = [UNDECIDED] * statement_count
    argument_labels: list[Label] = [UNDECIDED] * len(conclusions)
    unresolved_counts = list(map(len, premises))  # premises not yet in, and attackers not yet out
    targets: list[list[int]] = [[] for _ in conclusions]
    for attacker, target in attacks:
        targets[attacker].append(target)
        unresolved_counts[target] += 1
    dependents: dict[int, list[int]] = {}
    if any(premises):
        for argument, premise_indices in enumerate(premises):
            for premise in premise_indices:
                dependents.setdefault(premise, []).append(argument)
    support_counts = [0] * statement_count  # arguments for the statement that are not out
    for statement in conclusions:
        support_counts[statement] += 1

    accept_queue = [argument for argument, count in enumerate(unresolved_counts) if not count]
    reject_queue: list[int] = []
    if 0 in support_counts:
        for statement, count in enumerate(support_counts):
            if not count:
                statement_labels[statement] = OUT
                reject_queue += dependents.get(statement, ())

    unfounded_finder: _UnfoundedSetFinder | None = None
    while True:
        defeated_supporters: list[int] = []
        while accept_queue or reject_queue:
            for argument in accept_queue:  # Both queues grow during iteration.
                argument_labels[argument] = IN
                reject_queue += targets[argument]
                statement = conclusions[argument]
                if statement_labels[statement] is UNDECIDED:
                    statement_labels[statement] = IN
                    if statement in dependents:
                        for dependent in dependents[statement]:
                            unresolved_counts[dependent] -= 1
                            if not unresolved_counts[dependent]:
                                accept_queue.append(dependent)
            accept_queue = []
            for argument in reject_queue:
                if argument_labels[argument] is UNDECIDED:
                    argument_labels[argument] = OUT
                    for target in targets[argument]:
                        unresolved_counts[target] -= 1
                        if not unresolved_counts[target]:
                            accept_queue.append(target)
                    statement = conclusions[argument]
                    support_counts[statement] -= 1
                    if support_counts[statement]:
                        defeated_supporters.append(argument)
                    else:
                        statement_labels[statement] = OUT
                        if statement in dependents:
                            reject_queue += dependents[statement]
            reject_queue = []

        if unfounded_finder is None:
            if not any(statement_labels[statement] is UNDECIDED for statement in dependents):
                break
            unfounded_finder = _UnfoundedSetFinder(conclusions, premises, dependents, statement_labels, argument_labels)
        reject_queue = unfounded_finder.find_unfounded_arguments(defeated_supporters)
        if not reject_queue:
            break
    return statement_labels, argument_labels


class _UnfoundedSetFinder:
    """Finds the undecided statements that have only circular support.

    Each statement stores a source argument, and is rechecked only when that argument is invalidated.
    """

    def __init__(
        self,
        conclusions: Sequence[int],
        premises: Sequence[Sequence[int]],
        dependents: dict[int, list[int]],
        statement_labels: list[Label],
        argument_labels: list[Label],
    ) -> None:
        """Index the arguments for each undecided statement.

        Args:
            conclusions: For each argument, the index of its conclusion.
            premises: For each argument, the indices of its premises.
            dependents: For each statement, the arguments that have it as a premise.
            statement_labels: Current labels, which the caller updates in place.
            argument_labels: Current labels, which the caller updates in place.
        """
        self._conclusions, self._premises, self._dependents = conclusions, premises, dependents
        self._statement_labels, self._argument_labels = statement_labels, argument_labels
        self._supporters: dict[int, list[int]] = {}
        for argument, statement in enumerate(conclusions):
            if statement_labels[statement] is UNDECIDED:
                self._supporters.setdefault(statement, []).append(argument)
        self._source_arguments: dict[int, int] = {}
        self._unchecked_statements = list(self._supporters)

    def find_unfounded_arguments(self, defeated_arguments: list[int]) -> list[int]:
        """Return the arguments whose conclusions have no well-founded support.

        Args:
            defeated_arguments: Arguments labelled out since the previous call.
        """
        conclusions, source_arguments = self._conclusions, self._source_arguments
        unsupported_statements, self._unchecked_statements = set(self._unchecked_statements), []
        invalidated_arguments = list(defeated_arguments)
        for argument in invalidated_arguments:
            statement = conclusions[argument]
            if source_arguments.get(statement) == argument and self._statement_labels[statement] is UNDECIDED:
                del source_arguments[statement]
                unsupported_statements.add(statement)
                invalidated_arguments += self._dependents.get(statement, ())

        missing_premise_counts = {
            argument: sum(premise in unsupported_statements for premise in self._premises[argument])
            for statement in unsupported_statements
            for argument in self._supporters[statement]
            if self._argument_labels[argument] is UNDECIDED
        }
        founded_arguments = [argument for argument, count in missing_premise_counts.items() if not count]
        for argument in founded_arguments:
            statement = conclusions[argument]
            if statement not in source_arguments:
                source_arguments[statement] = argument
                for dependent in self._dependents.get(statement, ()):
                    if dependent in missing_premise_counts:
                        missing_premise_counts[dependent] -= 1
                        if not missing_premise_counts[dependent]:
                            founded_arguments.append(dependent)
        return [argument for argument in missing_premise_counts if conclusions[argument] not in source_arguments]
