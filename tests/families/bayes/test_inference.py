import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

from argxai.families.bayes import compiler
from argxai.families.bayes.conversion import add_hypothesis_variable, to_pgmpy
from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.models.base import encode_rows
from argxai.schema.case import Case
from argxai.schema.errors import ImpossibleCase, LimitError, PackError
from support.networks import BruteForceOracle, build_network_spec, generate_random_network, sample_findings

SEEDS = st.integers(0, 10**6)
BINARY_STATES = ("present", "absent")


def build_model(network, seed=None):
    return BayesModel(network, build_network_spec(network, seed))


def compute_pgmpy_posterior(pgmpy_model, target, states, findings):
    posterior = VariableElimination(pgmpy_model).query([target], findings, show_progress=False)
    return [posterior.get_value(**{target: state}) for state in states]


@given(SEEDS, st.sampled_from([0, 0, 2]), st.sampled_from([0, 0.3]), st.sampled_from([1, 40, 2**15]))
def test_posteriors_match_full_joint_table(seed, label_count, zero_fraction, max_lookup_entries):
    network = generate_random_network(
        seed, finding_count=7, label_count=label_count, zero_fraction=zero_fraction, max_parents=3
    )
    spec, oracle = build_network_spec(network, seed), BruteForceOracle(network)
    with pytest.MonkeyPatch.context() as patch:  # a small lookup limit forces run-time elimination steps
        patch.setattr(compiler, "_MAX_LOOKUP_ENTRIES", max_lookup_entries)
        model = BayesModel(network, spec)
    cases = [{}, *sample_findings(model, 6, seed)]
    expected = [
        [oracle.compute_posterior(case)[hypothesis_id] for hypothesis_id in spec.hypothesis_ids] for case in cases
    ]
    np.testing.assert_allclose(model.predict([Case(case) for case in cases]), expected, atol=1e-12)
    likelihoods = np.exp(model.compute_log_likelihood(encode_rows(model.columns, cases)))
    np.testing.assert_allclose(likelihoods, [oracle.compute_probability(case) for case in cases], rtol=1e-10)


def test_tloc_matches_pgmpy(tloc):
    pgmpy_model = to_pgmpy(add_hypothesis_variable(tloc.model.network, tloc.spec))
    for unknown_fraction in (0, 0.4, 0.8):
        for case in sample_findings(tloc.model, 5, 1, unknown_fraction):
            expected = compute_pgmpy_posterior(pgmpy_model, "diagnosis", tloc.spec.hypothesis_ids, case)
            np.testing.assert_allclose(tloc.model.predict([Case(case)])[0], expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_unnormalized_rounded_tables_match_pgmpy(seed):
    network = generate_random_network(seed, finding_count=9)
    network = replace(
        network, variables=tuple(replace(variable, table=variable.table.round(3)) for variable in network.variables)
    )
    model, pgmpy_model = build_model(network), to_pgmpy(network)
    for case in sample_findings(model, 8, seed, 0.6):
        expected = compute_pgmpy_posterior(pgmpy_model, "diagnosis", network.hypotheses, case)
        np.testing.assert_allclose(model.predict([Case(case)])[0], expected, atol=1e-12)


def test_hepar2_matches_pgmpy(data_dir):
    pgmpy_model = BIFReader(str(data_dir / "networks" / "hepar2.bif")).get_model()
    variables = [
        NetworkVariable(
            cpd.variable,
            tuple(cpd.state_names[cpd.variable]),
            tuple(cpd.variables[1:]),
            np.moveaxis(cpd.values, 0, -1),
        )
        for cpd in pgmpy_model.cpds
    ]
    model = build_model(network := BayesianNetwork(tuple(variables), "Cirrhosis"))
    for case in sample_findings(model, 4, 0, 0.5) + sample_findings(model, 4, 1, 0.9):
        expected = compute_pgmpy_posterior(pgmpy_model, "Cirrhosis", network.hypotheses, case)
        np.testing.assert_allclose(model.predict([Case(case)])[0], expected, atol=1e-12)


@pytest.mark.parametrize(("label_count", "zero_fraction"), [(0, 0), (0, 0.4), (1, 0), (3, 0.3)])
def test_predict_rows_is_bitwise_independent_of_batch(label_count, zero_fraction):
    model = build_model(
        generate_random_network(3, finding_count=25, label_count=label_count, zero_fraction=zero_fraction, max_states=6)
    )
    rows = encode_rows(model.columns, sample_findings(model, 1100, 0))
    batch_probabilities = model.predict_rows(rows)
    assert np.array_equal(model.predict_rows(rows[::-1][:37]), batch_probabilities[::-1][:37])
    for index in range(0, len(rows), 40):
        assert np.array_equal(model.predict_rows(rows[index : index + 1])[0], batch_probabilities[index])


@pytest.mark.parametrize("has_latent_variable", [False, True])
def test_hundreds_of_findings_do_not_underflow(has_latent_variable):
    """The first 600 findings cancel in pairs, so the likelihood ratio is that of one finding: 0.003 / 0.001."""
    variables = [NetworkVariable("diagnosis", ("h0", "h1"), (), np.array([0.5, 0.5]), np.array(50.0))]
    if has_latent_variable:
        variables.append(NetworkVariable("cause", BINARY_STATES, ("diagnosis",), np.eye(2), np.full(2, 50.0)))
    table = np.array([[0.003, 0.997], [0.001, 0.999]])
    parents = (variables[-1].name,)
    symptoms = [
        NetworkVariable(f"f{index}", BINARY_STATES, parents, table[:: 1 if index < 301 else -1], np.full(2, 1e9))
        for index in range(601)
    ]
    model = build_model(BayesianNetwork((*variables, *symptoms), "diagnosis"))
    case = Case({symptom.name: "present" for symptom in symptoms})
    np.testing.assert_allclose(model.predict([case])[0], [0.75, 0.25], rtol=1e-9)
    lower_bound, upper_bound = model.intervals(case)[0]
    assert 0.55 < lower_bound < 0.7 and 0.8 < upper_bound < 0.9


@given(SEEDS, st.sampled_from([0, 2]))
def test_impossible_case_error_reports_minimal_conflict(seed, label_count):
    network = generate_random_network(seed, label_count=label_count, zero_fraction=0.7)
    model, oracle, rng = build_model(network), BruteForceOracle(network), np.random.default_rng(seed)
    case = {column.id: str(rng.choice(column.states)) for column in model.columns}
    if oracle.compute_probability(case):
        assert np.isfinite(model.predict([Case(case)])).all()
        return
    assert not model.predict_rows(encode_rows(model.columns, [case])).any()
    with pytest.raises(ImpossibleCase) as exc_info:
        model.predict([Case({}), Case(case)])
    reported_findings = {name: value for name, value in case.items() if f"'{name}: {value}'" in str(exc_info.value)}
    assert oracle.compute_probability(reported_findings) == 0
    assert all(
        oracle.compute_probability(dict(subset)) > 0
        for subset in combinations(reported_findings.items(), len(reported_findings) - 1)
    )


def test_model_rejects_dense_network_with_memory_estimate():
    roots = [NetworkVariable(f"r{index}", BINARY_STATES, (), np.array([0.5, 0.5])) for index in range(30)]
    children = [
        NetworkVariable(
            first_root.name + second_root.name,
            BINARY_STATES,
            (first_root.name, second_root.name),
            np.full((2, 2, 2), 0.5),
        )
        for first_root, second_root in combinations(roots, 2)
    ]
    network = BayesianNetwork((*roots, *children), children[0].name)
    assert compiler.estimate_memory_bytes(network) > 8 * 2**30
    with pytest.raises(LimitError, match=r"48\.0 GiB"):
        build_model(network)


def test_model_rejects_spec_inconsistent_with_network():
    network = generate_random_network(0)
    with pytest.raises(PackError, match="states of 'f0'"):
        BayesModel(network, build_network_spec(network, findings=[{"id": "f0", "states": ["x", "y"]}]))
    with pytest.raises(PackError, match="hypotheses"):
        BayesModel(network, build_network_spec(network, hypotheses=[{"id": "x"}, {"id": "y"}]))


def test_model_uses_intersection_of_variables_and_findings():
    network = generate_random_network(0)
    variable = network.by_name["f0"]
    model = BayesModel(
        network, build_network_spec(network, findings=[{"id": "rule_only"}, {"id": "f0", "states": variable.states}])
    )
    assert [column.id for column in model.columns] == ["f0"]
    expected = BruteForceOracle(network).compute_posterior({"f0": variable.states[1]})
    probabilities = model.predict([Case({"rule_only": "present", "f0": variable.states[1]})])[0]
    np.testing.assert_allclose(probabilities, list(expected.values()))


def test_sample_rows_matches_pairwise_marginals():
    network = generate_random_network(4, zero_fraction=0.3)
    model, oracle = build_model(network, 4), BruteForceOracle(network)
    rows = model.sample_rows(20_000, 0)
    for (first_index, first_column), (second_index, second_column) in combinations(enumerate(model.columns), 2):
        frequency = np.mean((rows[:, first_index] == 0) & (rows[:, second_index] == 1))
        assert frequency == pytest.approx(
            oracle.compute_probability(
                {first_column.id: first_column.states[0], second_column.id: second_column.states[1]}
            ),
            abs=0.015,
        )


def test_explain_tloc_imports_no_scientific_stack_modules():
    program = (
        "import sys, argxai; argxai.load_pack('tloc').explain({'sweating': 'present'});"
        "print(*sorted({'pgmpy', 'scipy', 'sklearn', 'pandas', 'lime'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip() == b""
