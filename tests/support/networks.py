"""Random Bayesian networks and packs, and a brute-force inference oracle."""

from itertools import product

import numpy as np

from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.families.bayes.serialization import dump_network
from argxai.schema.spec import PackSpec


def generate_random_network(
    seed, *, finding_count=6, label_count=0, zero_fraction=0.0, sample_size=20.0, max_parents=2, max_states=3
):
    """Return a random network with one target or `label_count` labels, and `zero_fraction` of CPT entries at 0."""
    rng = np.random.default_rng(seed)
    states = {f"f{index}": tuple("abcdef"[: rng.integers(2, max_states + 1)]) for index in range(finding_count)}
    states = {
        name: ("present", "absent") if len(finding_states) == 2 else finding_states
        for name, finding_states in states.items()
    }
    if label_count:
        hypotheses = {f"h{index}": ("absent", "present") for index in range(label_count)}
    else:
        hypotheses = {"diagnosis": tuple(f"h{index}" for index in range(rng.integers(2, 5)))}
    order = list(states)
    for name in hypotheses:
        order.insert(rng.integers(0, finding_count // 2 + 1), name)
    states |= hypotheses
    variables = []
    for position, name in enumerate(order):
        preceding_findings = [candidate for candidate in order[:position] if candidate not in hypotheses]
        parents = [
            str(candidate) for candidate in rng.permutation(preceding_findings)[: rng.integers(0, max_parents + 1)]
        ]
        parents += [candidate for candidate in order[:position] if candidate in hypotheses and rng.random() < 0.75]
        shape = tuple(len(states[parent]) for parent in parents)
        table = rng.dirichlet(np.full(len(states[name]), 0.8), shape) + 0.005
        table[(rng.random(table.shape) < zero_fraction) & (table < table.max(axis=-1, keepdims=True))] = 0
        sample_sizes = None if sample_size is None else np.full(shape, sample_size)
        variables.append(
            NetworkVariable(name, states[name], tuple(parents), table / table.sum(axis=-1, keepdims=True), sample_sizes)
        )
    if label_count:
        return BayesianNetwork(tuple(variables), labels=dict.fromkeys(hypotheses, "present"))
    return BayesianNetwork(tuple(variables), "diagnosis")


def build_network_spec(network, seed=None, **fields):
    """Return a pack spec. A seed makes some findings immutable, forbids one combination and shuffles the states."""
    findings = [{"id": variable.name, "states": variable.states} for variable in network.findings]
    hypotheses, forbidden_combinations = list(network.hypotheses), []
    if seed is not None:
        rng = np.random.default_rng(seed)
        rng.shuffle(hypotheses)
        for finding in findings:
            finding["mutable"] = bool(rng.random() < 0.8)
            finding["states"] = rng.permutation(finding["states"]).tolist()
        forbidden_indices = rng.choice(len(findings), 2, replace=False)
        forbidden_combinations = [{findings[index]["id"]: findings[index]["states"][0] for index in forbidden_indices}]
    return PackSpec.model_validate(
        {
            "id": "random",
            "mode": "multilabel" if network.labels else "exclusive",
            "model": {"kind": "bayes", "file": "network.yaml"},
            "hypotheses": [{"id": name} for name in hypotheses],
            "findings": findings,
            "forbidden": forbidden_combinations,
        }
        | fields
    )


def write_random_pack(pack_directory, seed, **options):
    """Write a pack and return its network. `options` are passed to `generate_random_network`."""
    from argxai.packs.writing import write_pack

    network = generate_random_network(seed, **options)
    write_pack(pack_directory, build_network_spec(network, seed), {}, {"network.yaml": dump_network(network)})
    return network


def sample_findings(model, case_count, seed, unknown=0.3):
    """Return findings mappings of nonzero probability, with about the fraction `unknown` of the findings omitted."""
    rng = np.random.default_rng([seed, 1])
    return [
        {
            finding.id: finding.value(code)
            for finding, code in zip(model.columns, row, strict=True)
            if rng.random() >= unknown
        }
        for row in model.sample_rows(case_count, seed)
    ]


class BruteForceOracle:
    """Exact inference from the full joint table, for small networks only."""

    def __init__(self, network):
        self.network = network
        self.axes = {variable.name: axis for axis, variable in enumerate(network.variables)}
        operands = [
            operand
            for variable in network.variables
            for operand in (variable.table, [self.axes[name] for name in (*variable.parents, variable.name)])
        ]
        self.joint = np.einsum(*operands, list(self.axes.values()))

    def compute_probability(self, findings):
        indices = [
            variable.states.index(findings[variable.name]) if variable.name in findings else slice(None)
            for variable in self.network.variables
        ]
        return float(self.joint[tuple(indices)].sum())

    def get_hypothesis_assignment(self, hypothesis):
        network = self.network
        return {hypothesis: network.labels[hypothesis]} if network.labels else {network.target: hypothesis}

    def compute_posterior(self, findings):
        """Return the posterior of each hypothesis, or None if `findings` has probability 0."""
        evidence_probability = self.compute_probability(findings)
        return (
            {
                hypothesis: self.compute_probability(findings | self.get_hypothesis_assignment(hypothesis))
                / evidence_probability
                for hypothesis in self.network.hypotheses
            }
            if evidence_probability
            else None
        )

    def iter_allowed_changes(self, spec, findings):
        """Yield (changes, posterior) for every allowed change to the known findings."""
        mutable_findings = [name for name in findings if spec.finding_by_id[name].mutable]
        for values in product(*(spec.finding_by_id[name].states for name in mutable_findings)):
            changes = {
                name: value for name, value in zip(mutable_findings, values, strict=True) if value != findings[name]
            }
            modified_findings = findings | changes
            is_forbidden = any(
                combination.items() <= modified_findings.items() and combination.keys() & changes.keys()
                for combination in spec.forbidden
            )
            if changes and not is_forbidden and (posterior := self.compute_posterior(modified_findings)):
                yield changes, posterior
