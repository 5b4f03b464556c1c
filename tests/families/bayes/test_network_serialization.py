import numpy as np
import pytest
from pgmpy.readwrite import BIFReader

from argxai.cli.export import export_network
from argxai.families.bayes.conversion import add_hypothesis_variable, to_bif
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.families.bayes.serialization import dump_network, read_network
from argxai.schema.errors import OptionError, PackError
from support.networks import BruteForceOracle, generate_random_network

FLU_NETWORK_YAML = """
target: illness
variables:
  illness:
    states: [flu, cold]
    prior: {p: 0.2, n: 30}
    frequencies:
      vaccinated: [{given: [flu], p: 0.1, n: 9}, {given: [cold], p: 0.5, n: 9}]
  vaccinated: {states: [yes, no], rows: [{p: 0.3, n: 9}]}
  fever:
    parents: [illness]
    misreport: 0.1
    rows:
      - {given: [cold], p: 0.25, n: 10}
      - {given: [flu], p: [1, 0], n: 20}
"""


def read_network_content(tmp_path, content):
    (path := tmp_path / "network.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_network(path)


def assert_networks_equal(expected, actual):
    assert (expected.target, expected.labels) == (actual.target, actual.labels)
    for expected_variable, actual_variable in zip(expected.variables, actual.variables, strict=True):
        assert (expected_variable.name, expected_variable.states, expected_variable.parents) == (
            actual_variable.name,
            actual_variable.states,
            actual_variable.parents,
        )
        assert expected_variable.sources == actual_variable.sources
        assert np.array_equal(expected_variable.table, actual_variable.table) and np.array_equal(
            expected_variable.sample_sizes, actual_variable.sample_sizes
        )


def assert_matches_pgmpy(network, pgmpy_model):
    assert set(pgmpy_model.nodes) == set(network.by_name)
    for variable in network.variables:
        cpd = pgmpy_model.get_cpds(variable.name)
        assert (*cpd.variables[1:],) == variable.parents and (*cpd.state_names[variable.name],) == variable.states
        assert np.array_equal(np.moveaxis(cpd.values, 0, -1), variable.table)


def test_read_network_applies_rows_misreport_and_prior(tmp_path):
    network = read_network_content(tmp_path, FLU_NETWORK_YAML)
    oracle = BruteForceOracle(network)
    np.testing.assert_allclose(network.by_name["fever"].table, [[0.9, 0.1], [0.3, 0.7]])
    assert network.by_name["fever"].sample_sizes.tolist() == [20, 10]
    assert oracle.compute_posterior({})["flu"] == pytest.approx(0.2, abs=1e-12)
    odds = [
        posterior["flu"] / posterior["cold"]
        for posterior in map(oracle.compute_posterior, [{"vaccinated": "yes"}, {"vaccinated": "no"}])
    ]
    assert odds[0] / odds[1] == pytest.approx((0.1 / 0.5) / (0.9 / 0.5))


@pytest.mark.parametrize(
    "options", [{}, {"label_count": 2, "sample_size": None}, {"max_states": 6, "max_parents": 3, "zero_fraction": 0.3}]
)
def test_dump_network_round_trips_random_network(tmp_path, options):
    network = generate_random_network(1, **options)
    assert_networks_equal(network, read_network_content(tmp_path, dump_network(network)))


def test_dump_network_round_trips_tloc(tmp_path, tloc):
    assert_networks_equal(tloc.model.network, read_network_content(tmp_path, dump_network(tloc.model.network)))


def test_dump_network_preserves_names_that_resemble_yaml_scalars(tmp_path):
    states = ("True", "no", "1.0", "010", "null", "a: b", "größer")
    network = BayesianNetwork((NetworkVariable("off", states, (), np.full(7, 1 / 7)),), "off")
    assert_networks_equal(network, read_network_content(tmp_path, dump_network(network)))


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_message"),
    [
        ("p: [1, 0]", "p: [0.8, 0.1]", "sums to 0.9"),
        ("p: 0.25", "p: 25", "Probabilities of 'fever' must be in"),
        ("p: [1, 0]", "p: [1.05, -0.05]", "Probabilities of 'fever' must be in"),
        ("p: [1, 0]", "p: [1, 0, 0]", "needs 2 probabilities"),
        ("[cold], p: 0.25", "[kold], p: 0.25", r"no row with given: \[cold\]"),
        ("p: 0.25, n: 10", "p: 0.25", "others lack it"),
        ("n: 10", "n: 0", "greater than 0"),
        ("parents: [illness]", "parents: [ilness]", "Did you mean 'illness'"),
        ("target: illness", "target: disease", "no variable 'disease'"),
        ("prior: {p: 0.2", "prior: {p: [20, 80]", "sums to 100"),
        ("rows: [{p: 0.3, n: 9}]", "parents: [fever], table: .5 .5 .5 .5", "cycle"),
        ("rows: [{p: 0.3, n: 9}]", "table: .5 .4 .1", "needs 2 numbers"),
    ],
)
def test_read_network_rejects_invalid_file(tmp_path, old_text, new_text, expected_message):
    with pytest.raises(PackError, match=expected_message):
        read_network_content(tmp_path, FLU_NETWORK_YAML.replace(old_text, new_text))


def test_export_writes_exact_network(tmp_path, tloc):
    export_network("tloc", tmp_path / "tloc.bif")
    assert_matches_pgmpy(
        add_hypothesis_variable(tloc.model.network, tloc.spec), BIFReader(str(tmp_path / "tloc.bif")).get_model()
    )


def test_export_requires_overwrite_for_existing_file(tmp_path):
    (output_path := tmp_path / "mine.bif").write_text("mine")
    with pytest.raises(OptionError, match="--overwrite"):
        export_network("tloc", output_path)
    assert output_path.read_text() == "mine"
    export_network("tloc", output_path, overwrite=True)
    assert output_path.read_text().startswith("network tloc")


def test_to_bif_sanitizes_names_without_collisions():
    states = ("under 5", "(5, 9]", "_5_ 9]", "a//b")
    parent = NetworkVariable("blood pressure", states, (), np.full(4, 0.25))
    child = NetworkVariable(
        "blood_pressure", ("x", "y"), (parent.name,), np.array([[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [1e-20, 1]])
    )
    pgmpy_model = BIFReader(string=to_bif(BayesianNetwork((parent, child), child.name), "a.b")).get_model()
    cpd = pgmpy_model.get_cpds("blood_pressure")
    assert cpd.state_names["blood_pressure_"] == ["under 5", "_5_ 9]_", "_5_ 9]", "a_/b"]
    assert np.array_equal(cpd.values.T, child.table)
