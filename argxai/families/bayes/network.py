"""Data classes for a discrete Bayesian network, with validation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from argxai.models.base import Floats
from argxai.schema.errors import PackError, suggest_name

ROW_SUM_TOLERANCE = 0.0101  # published tables are rounded, as in 0.33, 0.33, 0.33


@dataclass(frozen=True, eq=False)
class NetworkVariable:
    """A discrete variable and its conditional probability table."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats  # one axis per parent, in order, then its own states
    sample_sizes: Floats | None = None  # equivalent sample size per row: the table's shape without its last axis
    sources: tuple[str, ...] = ()  # per row, the last parent changing fastest
    # For a table derived by Bayes' rule: the prior, then each parent's frequencies given this variable. Their sample
    # sizes then determine the intervals. Code that replaces `table` must leave this empty.
    derived_from: tuple[NetworkVariable, ...] = ()
    # Per row, the index of the first row with the same estimate. While their values are equal, they share their draws.
    shared_rows: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class BayesianNetwork:
    """A directed acyclic graph of discrete variables. Construction raises `PackError` if it is invalid.

    The hypotheses are the states of `target` or, in a multi-label network, the variables in `labels`.
    """

    variables: tuple[NetworkVariable, ...]
    target: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # the positive state of each binary label variable

    def __post_init__(self) -> None:
        if len(self.by_name) != len(self.variables):
            raise PackError(
                f"Variable names must be unique, got {len(self.variables)} variables with {len(self.by_name)} names."
            )
        for variable in self.variables:
            self._validate_variable(variable)
            for component in variable.derived_from:
                _validate_table(component)
        self._validate_hypotheses()
        self.topological_order  # noqa: B018  (raises on a cycle)

    @cached_property
    def by_name(self) -> dict[str, NetworkVariable]:
        """The variables, keyed by name."""
        return {variable.name: variable for variable in self.variables}

    @cached_property
    def topological_order(self) -> tuple[NetworkVariable, ...]:
        """The variables, with each parent before its children.

        Raises:
            PackError: If the graph has a cycle.
        """
        sorter = TopologicalSorter({variable.name: variable.parents for variable in self.variables})
        try:
            return tuple(self.by_name[name] for name in sorter.static_order())
        except CycleError as error:
            raise PackError(f"The network has a cycle: {' -> '.join(error.args[1])}.") from None

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """The states of the target, or the names of the labels."""
        return tuple(self.labels) if self.target is None else self.by_name[self.target].states

    @property
    def findings(self) -> tuple[NetworkVariable, ...]:
        """The variables that are neither the target nor a label."""
        return tuple(
            variable for variable in self.variables if variable.name != self.target and variable.name not in self.labels
        )

    def find_d_connected_variables(self, observed_names: set[str]) -> set[str]:
        """Return the observed variables that the other observed variables do not d-separate from the hypotheses.

        Args:
            observed_names: The names of the observed variables.
        """
        reachable_names = set(self.labels if self.target is None else [self.target])
        ancestral_names = reachable_names | observed_names
        families = []
        for variable in reversed(self.topological_order):
            if variable.name in ancestral_names:
                ancestral_names.update(variable.parents)
                families.append({variable.name, *variable.parents})
        while adjacent_families := [
            family for family in families if not observed_names.issuperset(family & reachable_names)
        ]:
            families = [family for family in families if observed_names.issuperset(family & reachable_names)]
            reachable_names.update(*adjacent_families)
        return reachable_names & observed_names

    def _require_variable(self, name: str, role: str) -> NetworkVariable:
        if name not in self.by_name:
            raise PackError(f"The network has no variable '{name}' ({role}).", cure=suggest_name(name, self.by_name))
        return self.by_name[name]

    def _validate_variable(self, variable: NetworkVariable) -> None:
        name = variable.name
        if not variable.states or len(set(variable.states)) != len(variable.states):
            raise PackError(
                f"states of '{name}' must be non-empty and unique, got {list(variable.states)!r:.200}.", field=name
            )
        if len(set(variable.parents)) != len(variable.parents):
            raise PackError(f"parents of '{name}' must be unique, got {list(variable.parents)!r:.200}.", field=name)
        row_shape = tuple(
            len(self._require_variable(parent, f"a parent of '{name}'").states) for parent in variable.parents
        )
        if variable.table.shape != (*row_shape, len(variable.states)):
            raise PackError(
                f"table of '{name}' must have shape {(*row_shape, len(variable.states))}, got {variable.table.shape}.",
                field=name,
            )
        _validate_table(variable)

    def _validate_hypotheses(self) -> None:
        if (self.target is None) == (not self.labels):
            raise PackError(
                f"Exactly one of target and labels must be set, got {'both' if self.labels else 'neither'}."
            )
        if self.target is not None and len(self._require_variable(self.target, "the target").states) < 2:
            raise PackError(
                f"target '{self.target}' must have at least 2 states, got {len(self.hypotheses)}.", field=self.target
            )
        for name, state in self.labels.items():
            states = self._require_variable(name, "a label").states
            if len(states) != 2:
                raise PackError(f"Label '{name}' must have 2 states, got {len(states)}.", field=name)
            if state not in states:
                raise PackError(
                    f"The label '{name}' has no state '{state}'.", field=name, cure=suggest_name(state, states)
                )


def _validate_table(variable: NetworkVariable) -> None:
    name, table, sample_sizes = variable.name, variable.table, variable.sample_sizes
    if not table.min() >= 0:  # false for NaN too
        raise PackError(f"Probabilities of '{name}' must be in [0, 1], got {table.min():g}.", field=name)
    row_sums = table.sum(axis=-1).ravel()
    max_error_index = int(np.abs(row_sums - 1).argmax())
    if abs(row_sums[max_error_index] - 1) > ROW_SUM_TOLERANCE:
        raise PackError(
            f"Row {max_error_index + 1} of the table of '{name}' sums to {row_sums[max_error_index]:.4g}, not to 1.",
            field=name,
        )
    if sample_sizes is not None and (
        np.shape(sample_sizes) != table.shape[:-1] or not np.all((sample_sizes > 0) & np.isfinite(sample_sizes))
    ):
        raise PackError(
            f"Variable '{name}' must have one finite sample size greater than 0 for each table row.", field=name
        )
    if len(variable.sources) not in (0, row_sums.size):
        raise PackError(
            f"Variable '{name}' must have 0 or {row_sums.size} sources, one per row, got {len(variable.sources)}.",
            field=name,
        )


def apply_bayes_rule(prior: Floats, frequencies: Sequence[Floats]) -> Floats:
    """Derive a variable's conditional table, assuming that its parents are independent given the variable.

    Additional trailing axes on all arguments, such as draws, are preserved.

    Args:
        prior: Shape (state_count,).
        frequencies: For each parent, P(parent state | state), of shape (state_count, parent_state_count).

    Returns:
        Shape (*parent_state_counts, state_count).
    """
    table = prior
    for frequency in reversed(frequencies):
        by_parent = frequency.swapaxes(0, 1)
        table = np.expand_dims(by_parent, tuple(range(1, 1 + table.ndim - prior.ndim))) * table
    normalized_table: Floats = table / table.sum(axis=len(frequencies), keepdims=True)
    return normalized_table
