"""Convert a Bayesian network to a pgmpy model or to BIF text."""

import re
from collections.abc import Collection
from itertools import product
from typing import Any

import numpy as np

from argxai.extras import guard_optional_imports
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.schema.spec import PackSpec

_INVALID_NAME_PATTERN = re.compile(r"[^\w.-]")
_INVALID_STATE_PATTERN = re.compile(r"""[,;(){}|"]|/(?=[/*])|[^\S ]|^ | $""")


def to_pgmpy(network: BayesianNetwork) -> Any:
    """Return a validated `pgmpy.models.DiscreteBayesianNetwork`.

    Args:
        network: The network to convert.
    """
    with guard_optional_imports("The conversion to pgmpy"):
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

    pgmpy_model = DiscreteBayesianNetwork()
    pgmpy_model.add_nodes_from(network.by_name)
    pgmpy_model.add_edges_from((parent, child.name) for child in network.variables for parent in child.parents)
    for variable in network.variables:
        cpd = TabularCPD(
            variable.name,
            len(variable.states),
            variable.table.reshape(-1, len(variable.states)).T,
            evidence=list(variable.parents),
            evidence_card=list(variable.table.shape[:-1]),
            state_names={name: list(network.by_name[name].states) for name in (variable.name, *variable.parents)},
        )
        pgmpy_model.add_cpds(cpd)
    pgmpy_model.check_model()
    return pgmpy_model


def build_bif_names(network: BayesianNetwork) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """Map variable and state names to unique names with `_` in place of BIF punctuation.

    Args:
        network: The network to export.

    Returns:
        The BIF name of each variable, and for each variable the BIF name of each state.
    """

    def sanitize_names(names: Collection[str], invalid_pattern: re.Pattern[str]) -> dict[str, str]:
        sanitized_names: dict[str, str] = {}
        for name in names:
            candidate = invalid_pattern.sub("_", name) or "_"
            while candidate != name and (candidate in names or candidate in sanitized_names.values()):
                candidate += "_"
            sanitized_names[name] = candidate
        return sanitized_names

    state_names = {
        variable.name: sanitize_names(variable.states, _INVALID_STATE_PATTERN) for variable in network.variables
    }
    return sanitize_names(network.by_name, _INVALID_NAME_PATTERN), state_names


def add_hypothesis_variable(network: BayesianNetwork, spec: PackSpec) -> BayesianNetwork:
    """Return a network whose target has the pack's hypotheses as its states.

    With subtypes, the former target is renamed to `<target>_class`, and the new one is a deterministic child of it.

    Args:
        network: The pack's network.
        spec: Supplies the hypotheses and their subtypes.
    """
    if not spec.parent_by_subtype or (target := network.target) is None:
        return network
    class_name = f"{target}_class"
    while class_name in network.by_name:
        class_name += "_"
    variables = [
        NetworkVariable(
            class_name if variable.name == target else variable.name,
            variable.states,
            tuple(class_name if parent == target else parent for parent in variable.parents),
            variable.table,
        )
        for variable in network.variables
    ]
    table = np.array([[name in group for group in spec.class_groups] for name in network.hypotheses], dtype=np.float64)
    return BayesianNetwork((*variables, NetworkVariable(target, spec.hypothesis_ids, (class_name,), table)), target)


def to_bif(network: BayesianNetwork, title: str) -> str:
    """Return the network as BIF text, with probabilities at round-trip precision.

    Args:
        network: The network to export.
        title: The network's name in the file.
    """
    names, states = build_bif_names(network)
    lines = [f"network {_INVALID_NAME_PATTERN.sub('_', title).replace('.', '_')} {{", "}"]
    for name, state_names in states.items():
        lines += [
            f"variable {names[name]} {{",
            f"  type discrete [ {len(state_names)} ] {{ {', '.join(state_names.values())} }};",
            "}",
        ]
    for variable in network.variables:
        parent_clause = f" | {', '.join(names[parent] for parent in variable.parents)}" if variable.parents else ""
        lines.append(f"probability ( {names[variable.name]}{parent_clause} ) {{")
        rows = variable.table.reshape(-1, len(variable.states)).tolist()
        for parent_states, row in zip(
            product(*(states[parent].values() for parent in variable.parents)), rows, strict=True
        ):
            row_prefix = f"({', '.join(parent_states)})" if parent_states else "table"
            lines.append(f"  {row_prefix} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"
