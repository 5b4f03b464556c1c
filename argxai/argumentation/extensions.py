"""Enumerate the complete, preferred and stable extensions of an argument graph.

Every extension contains the grounded extension, so only the undecided arguments are passed to the SAT solver, one
connected component at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice, product
from typing import Any, Literal

from argxai.argumentation.grounded import IN, UNDECIDED, label_graph

Semantics = Literal["grounded", "complete", "preferred", "stable"]

DEFAULT_MAX_EXTENSIONS = 10_000


@dataclass(frozen=True, slots=True)
class Extensions:
    """Extensions as sorted lists of argument indices. `truncated` is True if their number exceeds the limit."""

    sets: list[list[int]]
    truncated: bool = False


def find_extensions(
    statement_count: int,
    conclusions: Sequence[int],
    premises: Sequence[Sequence[int]],
    attacks: Iterable[tuple[int, int]],
    semantics: Semantics,
    limit: int = DEFAULT_MAX_EXTENSIONS,
) -> Extensions:
    """Return up to `limit` extensions of an argument graph (Dung 1995).

    >>> find_extensions(2, [0, 1], [[], []], [(0, 1), (1, 0)], "preferred").sets
    [[0], [1]]

    Args:
        statement_count: Number of statements.
        conclusions: For each argument, the index of its conclusion.
        premises: For each argument, the indices of its premises.
        attacks: Defeats, as (attacker, target) pairs of argument indices.
        semantics: The type of extension to enumerate.
        limit: Maximum number of extensions to return.
    """
    attacks = list(attacks)
    statement_labels, argument_labels = label_graph(statement_count, conclusions, premises, attacks)
    grounded_extension = [argument for argument, label in enumerate(argument_labels) if label is IN]
    if semantics == "grounded":
        return Extensions([grounded_extension])

    attackers: dict[int, list[int]] = {
        argument: [] for argument, label in enumerate(argument_labels) if label is UNDECIDED
    }
    for attacker, target in attacks:
        if target in attackers and attacker in attackers:
            attackers[target].append(attacker)
    undecided_premises = {
        argument: premise_indices
        for argument in attackers
        if premises[argument]
        and (premise_indices := {premise for premise in premises[argument] if statement_labels[premise] is UNDECIDED})
    }
    supporters: dict[int, list[int]] = {
        statement: [] for premise_indices in undecided_premises.values() for statement in premise_indices
    }
    for argument in attackers if supporters else ():
        if conclusions[argument] in supporters:
            supporters[conclusions[argument]].append(argument)
    subgraph = _UndecidedSubgraph(attackers, undecided_premises, supporters)

    component_extensions: list[list[list[int]]] = []
    combination_count = 1
    for component in subgraph.iter_components():
        # One extension beyond `limit` is sufficient to detect truncation.
        partial_extensions = list(
            islice(_ExtensionSearch(subgraph, component, semantics).iter_extensions(), limit // combination_count + 1)
        )
        if not partial_extensions:
            return Extensions([])
        component_extensions.append(partial_extensions)
        combination_count *= len(partial_extensions)
    extensions = sorted(
        sorted(chain(grounded_extension, *combination)) for combination in islice(product(*component_extensions), limit)
    )
    return Extensions(extensions, truncated=combination_count > limit)


@dataclass(frozen=True, slots=True)
class _UndecidedSubgraph:
    """The undecided arguments with their undecided attackers and premises, and the arguments for those premises."""

    attackers: dict[int, list[int]]
    premises: dict[int, set[int]]
    supporters: dict[int, list[int]]

    def iter_components(self) -> Iterator[list[int]]:
        """Yield the argument indices of each connected component."""
        neighbours = {argument: list(attackers) for argument, attackers in self.attackers.items()}
        edges = [
            (first_supporter, target)
            for first_supporter, *other_supporters in self.supporters.values()
            for target in other_supporters
        ]
        edges += [
            (argument, self.supporters[premise][0])
            for argument, premise_indices in self.premises.items()
            for premise in premise_indices
        ]
        for source, target in edges:
            neighbours[source].append(target)
            neighbours[target].append(source)
        for argument, attackers in self.attackers.items():
            for attacker in attackers:
                neighbours[attacker].append(argument)
        for start in self.attackers:
            if start in neighbours:
                component, visited = [start], {start}
                for argument in component:
                    for neighbour in neighbours.pop(argument):
                        if neighbour not in visited:
                            visited.add(neighbour)
                            component.append(neighbour)
                yield component


def _is_satisfiable(solver: Any, assumptions: list[int]) -> bool:
    """Return the solver's answer. PySAT installs its own SIGINT handler and reports the signal as `pysolvers.error`.

    Raises:
        KeyboardInterrupt: If the solver received SIGINT.
    """
    try:
        return bool(solver.solve(assumptions))
    except Exception as error:
        if str(error) == "Caught keyboard interrupt":
            raise KeyboardInterrupt from None
        raise


class _ExtensionSearch:
    """Enumerates the labellings of one connected component as SAT models.

    Each argument and premise has a variable for "in" and, at that index plus `_offset`, one for "not out". Each layer
    is supported by itself and attacked by the other. In a stable labelling both coincide, and `_offset` is 0.
    """

    def __init__(self, subgraph: _UndecidedSubgraph, component: list[int], semantics: Semantics) -> None:
        """Assign a SAT variable to each argument and premise.

        Args:
            subgraph: The undecided part of the graph.
            component: Argument indices of one connected component of `subgraph`.
            semantics: Complete, preferred or stable.
        """
        self._component, self._semantics = component, semantics
        argument_variables = {argument: variable for variable, argument in enumerate(component, 1)}
        premise_indices = sorted(
            {statement for argument in component for statement in subgraph.premises.get(argument, ())}
        )
        premise_variables = {
            statement: variable for variable, statement in enumerate(premise_indices, len(component) + 1)
        }
        self._attackers = [
            [argument_variables[attacker] for attacker in subgraph.attackers[argument]] for argument in component
        ]
        self._premises = {
            argument_variables[argument]: [premise_variables[statement] for statement in subgraph.premises[argument]]
            for argument in component
            if argument in subgraph.premises
        }
        self._supporters = {
            premise_variables[statement]: [
                argument_variables[supporter] for supporter in subgraph.supporters[statement]
            ]
            for statement in premise_indices
        }
        self._offset = 0 if semantics == "stable" else len(component) + len(premise_indices)
        self._layers = [(0, self._offset), (self._offset, 0)] if self._offset else [(0, 0)]

    def iter_extensions(self) -> Iterator[list[int]]:
        """Yield the accepted argument indices of each extension."""
        from pysat.solvers import Glucose3

        with Glucose3(bootstrap_with=self._encode_clauses()) as solver:

            def find_model(assumptions: list[int]) -> list[int] | None:
                while _is_satisfiable(solver, assumptions):
                    model: list[int] = solver.get_model()
                    if not (clauses := self._build_loop_formulas(model)):
                        return model[: len(self._component)]
                    solver.append_formula(clauses)
                return None

            while (model := find_model([])) is not None:
                if self._semantics == "preferred":
                    # Block subsets of this model, then search for a strict superset.
                    superset_model: list[int] | None = model
                    while superset_model is not None:
                        model = superset_model
                        solver.add_clause([-literal for literal in model if literal < 0])
                        superset_model = find_model([literal for literal in model if literal > 0])
                elif self._semantics == "stable":
                    solver.add_clause([-literal for literal in model if literal > 0])
                else:
                    solver.add_clause([-literal for literal in model])
                yield list(compress(self._component, [literal > 0 for literal in model]))

    def _encode_clauses(self) -> list[list[int]]:
        clauses: list[list[int]] = []
        for layer_offset, opposite_offset in self._layers:
            for argument, attackers in enumerate(self._attackers, 1):
                head = argument + layer_offset
                blocking_literals = [attacker + opposite_offset for attacker in attackers]
                if argument in self._premises:
                    blocking_literals += [-premise - layer_offset for premise in self._premises[argument]]
                for blocking_literal in blocking_literals:
                    clauses.append([-head, -blocking_literal])
                clauses.append([head, *blocking_literals])
            for premise, supporters in self._supporters.items():
                clauses += [[premise + layer_offset, -argument - layer_offset] for argument in supporters]
                clauses.append([-premise - layer_offset, *(argument + layer_offset for argument in supporters)])
        if self._offset:
            clauses += [[-argument, argument + self._offset] for argument in range(1, len(self._component) + 1)]
        return clauses

    def _build_loop_formulas(self, model: list[int]) -> list[list[int]]:
        """Return the loop formulas (Lin and Zhao 2004) that `model` violates through circular support."""
        clauses: list[list[int]] = []
        for layer_offset, _ in self._layers if self._supporters else ():
            steps = [
                (premise, self._premises.get(argument, []))
                for premise, supporters in self._supporters.items()
                for argument in supporters
                if model[argument + layer_offset - 1] > 0
            ]
            labels, _ = label_graph(
                max(self._supporters) + 1, [step[0] for step in steps], [step[1] for step in steps], ()
            )
            unfounded_premises = {premise for premise, _ in steps if labels[premise] is not IN}
            external_supporters = [
                argument + layer_offset
                for premise in sorted(unfounded_premises)
                for argument in self._supporters[premise]
                if unfounded_premises.isdisjoint(self._premises.get(argument, ()))
            ]
            clauses += [[-premise - layer_offset, *external_supporters] for premise in sorted(unfounded_premises)]
        return clauses
