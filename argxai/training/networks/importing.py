"""Import a Bayesian network file as a pack."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from argxai.extras import guard_optional_imports
from argxai.families.bayes.compiler import check_memory_limit
from argxai.families.bayes.network import BayesianNetwork
from argxai.families.bayes.serialization import dump_network
from argxai.io.messages import localize_message
from argxai.packs.ids import derive_pack_id
from argxai.packs.writing import check_destination, write_pack
from argxai.schema.errors import OptionError
from argxai.schema.spec import Finding, HypothesisSpec, ModelCard, ModelSpec, PackSpec
from argxai.training.networks.naming import (
    build_default_phrases,
    is_immutable_finding,
    parse_target,
    resolve_name,
    resolve_positive_state,
)

NETWORK_FILE = "network.yaml"
NO_INTERVALS_LIMITATION = localize_message("card.no_intervals")


def import_network(
    path: Path,
    targets: Sequence[str],
    out: Path,
    *,
    fixed: Sequence[str] = (),
    encoding: str = "utf-8-sig",
    overwrite: bool = False,
) -> PackSpec:
    """Write a pack that serves the network in a file.

    Args:
        path: A BIF, XMLBIF, Hugin NET or GeNIe XDSL file.
        targets: One variable with a state for each diagnosis. Several variables, or one written as `NAME=STATE`, are
            binary disease nodes and make a multi-label pack.
        out: The output directory.
        fixed: Findings that no counterfactual may change.
        encoding: The text encoding of a BIF or NET file.
        overwrite: Whether to replace an existing pack in `out`.

    Returns:
        The pack's specification.

    Raises:
        OptionError: If `targets` or `fixed` is invalid, or no finding remains.
        PackError: If the file is invalid, or `out` holds a pack and `overwrite` is false.
        LimitError: If the file is too large, or the network too dense for exact inference.
    """
    check_destination(out, overwrite)
    with guard_optional_imports("Importing a network"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=FutureWarning, module="pgmpy")  # it imports its deprecated modules
        from argxai.training.networks.formats import read_network_file  # pgmpy takes seconds to import

    network_file = read_network_file(path, encoding)
    states = {variable.name: variable.states for variable in network_file.variables}
    target_states = dict(parse_target(target_spec, list(states), "variable") for target_spec in targets)
    if list(target_states.values()) == [None]:
        network = BayesianNetwork(network_file.variables, target=next(iter(target_states)))
    else:
        labels = {name: resolve_positive_state(name, states[name], state) for name, state in target_states.items()}
        network = BayesianNetwork(network_file.variables, labels=labels)
    if not network.findings:
        raise OptionError(
            f"targets must leave at least 1 variable as a finding, but includes all {len(states)}.", field="target"
        )
    check_memory_limit(network)

    fixed_names = {
        resolve_name(name, (variable.name for variable in network.findings), "finding", "fixed") for name in fixed
    }
    spec = PackSpec(
        id=derive_pack_id(out),
        mode="multilabel" if network.labels else "exclusive",
        model=ModelSpec(kind="bayes", file=NETWORK_FILE),
        label_column=network.target,
        hypotheses=tuple(HypothesisSpec(id=name) for name in network.hypotheses),
        findings=tuple(
            Finding(
                id=variable.name,
                states=variable.states,
                mutable=variable.name not in fixed_names and not is_immutable_finding(variable.name),
            )
            for variable in network.findings
        ),
        card=ModelCard(limits=[NO_INTERVALS_LIMITATION], credit=[f"Imported from {path.name}."]),
    )
    phrases = build_default_phrases(spec, network.target, network_file.captions)
    write_pack(out, spec, phrases, {NETWORK_FILE: dump_network(network)}, overwrite)
    return spec
