"""Read and write a network's YAML file. docs/networks.md describes the format."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Literal

import numpy as np
import yaml
from pydantic import ConfigDict, Field

from argxai.families.bayes.network import BayesianNetwork, NetworkVariable, apply_bayes_rule
from argxai.io.documents import read_document
from argxai.models.base import Floats
from argxai.schema.base import FORMAT_VERSION, Schema
from argxai.schema.errors import PackError, suggest_name

_MAX_ROW_FORMAT_ENTRIES = 120  # a larger table is written as a text block, which loads 100 times as fast
_MAX_FITTING_ITERATIONS = 200

StatesByVariable = Mapping[str, tuple[str, ...]]


class _NetworkFileSchema(Schema):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _ProbabilityRowSchema(_NetworkFileSchema):
    given: tuple[str | tuple[str, ...], ...] = ()  # a list of states shares the row
    p: float | tuple[float, ...]  # a scalar is the probability of the first of two states
    n: float | None = None
    source: str = ""


class _VariableSchema(_NetworkFileSchema):
    states: tuple[str, ...] = ("present", "absent")
    parents: tuple[str, ...] = ()
    misreport: float = Field(0, ge=0, lt=0.5)
    rows: tuple[_ProbabilityRowSchema, ...] = ()
    table: str | None = None  # alternative to `rows`: one line of numbers for each row
    sample_sizes: str | None = None
    source: str = ""
    prior: _ProbabilityRowSchema | None = None  # alternative to `rows`; used with `frequencies`
    frequencies: dict[str, tuple[_ProbabilityRowSchema, ...]] = Field(default_factory=dict)


class _NetworkDocument(_NetworkFileSchema):
    format: Literal[1] = FORMAT_VERSION
    target: str | None = None
    labels: dict[str, str] = Field(default_factory=dict)
    variables: dict[str, _VariableSchema]


def read_network(path: Path) -> BayesianNetwork:
    """Return the validated network in a YAML file.

    Args:
        path: The network file.

    Raises:
        PackError: If the file is unreadable or does not define a valid network.
    """
    document = read_document(path, _NetworkDocument, error_type=PackError)
    states = {name: entry.states for name, entry in document.variables.items()}
    try:
        variables = {name: _read_variable(name, entry, states) for name, entry in document.variables.items()}
        network = BayesianNetwork(tuple(variables.values()), document.target, document.labels)
        fitted_variables = tuple(
            _fit_prior(variable, network) if variable.derived_from else variable for variable in network.variables
        )
        return replace(network, variables=fitted_variables)
    except PackError as error:
        raise PackError(f"{path.name}: {error.message}", field=error.field, cure=error.cure) from None


def _read_variable(name: str, entry: _VariableSchema, states: StatesByVariable) -> NetworkVariable:
    for parent in (*entry.parents, *entry.frequencies):
        if parent not in states:
            raise PackError(
                f"'{name}' has the unknown parent '{parent}'.", field=name, cure=suggest_name(parent, states)
            )
    if sum((bool(entry.rows), entry.table is not None, entry.prior is not None)) != 1:
        raise PackError(f"'{name}' needs exactly one of 'rows', 'table' and 'prior'.", field=name)
    if (entry.parents or entry.misreport) if entry.prior else entry.frequencies:
        raise PackError(
            f"Variable '{name}': 'frequencies' requires 'prior', and 'prior' excludes 'parents' and 'misreport'."
        )
    if entry.prior is not None:
        components = [_build_variable_from_rows(name, (), [entry.prior], states)]
        components += [
            _build_variable_from_rows(parent, (name,), rows, states) for parent, rows in entry.frequencies.items()
        ]
        shape = tuple(len(states[variable_name]) for variable_name in (*entry.frequencies, name))
        uniform_table = np.full(shape, 1 / shape[-1])  # replaced by `_fit_prior` after validation
        return NetworkVariable(
            name, entry.states, tuple(entry.frequencies), uniform_table, derived_from=tuple(components)
        )
    variable = (
        _build_variable_from_rows(name, entry.parents, entry.rows, states)
        if entry.rows
        else _build_variable_from_text(name, entry, states)
    )
    if not entry.misreport or len(entry.states) < 2 or variable.table.min() < 0:  # mixing would mask negatives
        return variable
    misreported_table = (variable.table.sum(axis=-1, keepdims=True) - variable.table) / (len(entry.states) - 1)
    return replace(variable, table=(1 - entry.misreport) * variable.table + entry.misreport * misreported_table)


def _build_variable_from_rows(
    name: str, parents: tuple[str, ...], rows: Sequence[_ProbabilityRowSchema], states: StatesByVariable
) -> NetworkVariable:
    shape = tuple(len(states[parent]) for parent in parents)
    entries = [
        (parent_states, row_index)
        for row_index, row in enumerate(rows)
        for parent_states in product(*((given,) if isinstance(given, str) else given for given in row.given))
    ]
    index_by_parent_states, row_indices = dict(entries), []
    for parent_states in product(*(states[parent] for parent in parents)):
        if parent_states not in index_by_parent_states:
            raise PackError(f"'{name}' has no row with given: [{', '.join(parent_states)}].", field=name)
        row_indices.append(index_by_parent_states[parent_states])
    if len(entries) != len(row_indices):
        raise PackError(
            f"Variable '{name}' must have {len(row_indices)} rows for its parents' states, got {len(entries)}.",
            field=name,
        )
    ordered_rows = [rows[index] for index in row_indices]
    probabilities = [row.p if isinstance(row.p, tuple) else (row.p, 1 - row.p) for row in ordered_rows]
    if any(len(row) != len(states[name]) for row in probabilities):
        raise PackError(f"Each row of '{name}' needs {len(states[name])} probabilities.", field=name)
    sample_sizes = [row.n for row in ordered_rows if row.n is not None]
    if len(sample_sizes) not in (0, len(ordered_rows)):
        raise PackError(f"Some rows of '{name}' have a sample size 'n', and others lack it.", field=name)
    sources = tuple(row.source for row in ordered_rows)
    return NetworkVariable(
        name,
        states[name],
        parents,
        np.array(probabilities).reshape(*shape, len(states[name])),
        np.array(sample_sizes).reshape(shape) if sample_sizes else None,
        sources if any(sources) else (),
        shared_rows=tuple(map(row_indices.index, row_indices)) if len(rows) < len(entries) else (),
    )


def _build_variable_from_text(name: str, entry: _VariableSchema, states: StatesByVariable) -> NetworkVariable:
    shape = tuple(len(states[parent]) for parent in entry.parents)

    def parse_array(text: str, *dimensions: int) -> Floats:
        try:
            return np.array(text.split(), dtype=np.float64).reshape(dimensions)
        except ValueError:
            raise PackError(
                f"'table' or 'sample_sizes' of '{name}' needs {prod(dimensions)} numbers, separated by whitespace.",
                field=name,
            ) from None

    table = parse_array(entry.table or "", *shape, len(entry.states))
    sample_sizes = None if entry.sample_sizes is None else parse_array(entry.sample_sizes, *shape)
    sources = (entry.source,) * prod(shape) if entry.source else ()
    return NetworkVariable(name, entry.states, entry.parents, table, sample_sizes, sources)


def _fit_prior(variable: NetworkVariable, network: BayesianNetwork) -> NetworkVariable:
    """Return `variable` with its table derived by Bayes' rule and scaled so that its marginal equals its prior.

    Raises:
        PackError: If a parent is not a root, or a component contains a probability of 0.
    """
    prior, *frequencies = variable.derived_from
    parents = [network.by_name[name] for name in variable.parents]
    if (
        any(parent.parents for parent in parents)
        or min(component.table.min() for component in variable.derived_from) <= 0
    ):
        raise PackError(
            f"'prior' of '{variable.name}' requires root variables as parents, and probabilities greater than 0."
        )
    weights = reduce(np.multiply.outer, [parent.table for parent in parents], np.ones(())).ravel()
    target_marginal = prior.table / prior.table.sum()
    table = apply_bayes_rule(target_marginal, [component.table for component in frequencies]).reshape(weights.size, -1)
    for _ in range(_MAX_FITTING_ITERATIONS):
        correction = target_marginal * weights.sum() / (weights @ table)
        if np.abs(correction - 1).max() < 1e-14:
            break
        table = table * correction
        table /= table.sum(axis=1, keepdims=True)
    row_shape = variable.table.shape[:-1]
    return replace(
        variable,
        table=table.reshape(variable.table.shape),
        sample_sizes=None if prior.sample_sizes is None else np.full(row_shape, prior.sample_sizes),
        sources=prior.sources * prod(row_shape),
    )


class _NetworkYamlDumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: object) -> bool:
        return True


class _FlowMapping(dict[str, Any]):
    """A mapping that is serialized in YAML flow style, on one line."""


_NetworkYamlDumper.add_representer(
    _FlowMapping, lambda dumper, row: dumper.represent_mapping("tag:yaml.org,2002:map", row, True)
)
_NetworkYamlDumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)


def dump_network(network: BayesianNetwork) -> bytes:
    """Return the network as UTF-8 YAML at full precision.

    Args:
        network: The network to serialize. Misreport rates are already included in its tables, and are not written.
    """
    states = {variable.name: variable.states for variable in network.variables}
    document = {
        "format": FORMAT_VERSION,
        **({"labels": network.labels} if network.labels else {"target": network.target}),
        "variables": {variable.name: _dump_variable(variable, states) for variable in network.variables},
    }
    text: str = yaml.dump(
        document, Dumper=_NetworkYamlDumper, sort_keys=False, default_flow_style=None, allow_unicode=True, width=1000
    )
    return text.encode()


def _dump_variable(variable: NetworkVariable, states: StatesByVariable) -> dict[str, Any]:
    entry: dict[str, Any] = {"states": list(variable.states)}
    if variable.derived_from:
        prior, *frequencies = variable.derived_from
        entry["prior"] = _dump_rows(prior, states)[0]
        return entry | {"frequencies": {component.name: _dump_rows(component, states) for component in frequencies}}
    if variable.parents:
        entry["parents"] = list(variable.parents)
    if variable.table.size <= _MAX_ROW_FORMAT_ENTRIES or len(set(variable.sources)) > 1:
        return entry | {"rows": _dump_rows(variable, states)}
    rows = variable.table.reshape(-1, len(variable.states)).tolist()
    entry["table"] = "".join(" ".join(map(repr, row)) + "\n" for row in rows)
    if variable.sample_sizes is not None:
        entry["sample_sizes"] = " ".join(map(repr, np.ravel(variable.sample_sizes).tolist())) + "\n"
    return entry | ({"source": variable.sources[0]} if variable.sources else {})


def _dump_rows(variable: NetworkVariable, states: StatesByVariable) -> list[_FlowMapping]:
    probabilities = variable.table.reshape(-1, len(variable.states)).tolist()
    rows = []
    for index, parent_states in enumerate(product(*(states[parent] for parent in variable.parents))):
        sample_size = None if variable.sample_sizes is None else float(np.ravel(variable.sample_sizes)[index])
        source = variable.sources[index] if variable.sources else None
        fields = {"given": list(parent_states), "p": probabilities[index], "n": sample_size, "source": source}
        rows.append(_FlowMapping({key: value for key, value in fields.items() if value}))
    return rows
