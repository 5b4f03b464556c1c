from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from argxai.families.bayes import intervals
from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.schema.case import Case
from support.networks import BruteForceOracle, build_network_spec, generate_random_network, sample_findings


def test_prior_interval_matches_beta_quantiles():
    diagnosis = NetworkVariable("diagnosis", ("h0", "h1"), (), np.array([0.3, 0.7]), np.array(40.0))
    network = BayesianNetwork((diagnosis,), "diagnosis")
    bounds = BayesModel(network, build_network_spec(network)).intervals(Case())
    np.testing.assert_allclose(bounds[0], stats.beta(12, 28).ppf([0.025, 0.975]), atol=0.025)


@pytest.mark.parametrize(("seed", "label_count", "max_block_entries"), [(0, 0, 2**23), (1, 0, 2**14), (2, 2, 2**23)])
def test_intervals_match_brute_force_on_independent_draws(seed, label_count, max_block_entries, monkeypatch):
    monkeypatch.setattr(intervals, "_MAX_BLOCK_ENTRIES", max_block_entries)
    network, rng = (
        generate_random_network(seed, finding_count=4, label_count=label_count, sample_size=80),
        np.random.default_rng(7),
    )
    spec = build_network_spec(network, seed)
    model = BayesModel(network, spec)

    def resample_table(variable):
        return replace(variable, table=np.apply_along_axis(rng.dirichlet, -1, variable.table * 80))

    oracles = [
        BruteForceOracle(replace(network, variables=tuple(map(resample_table, network.variables)))) for _ in range(600)
    ]
    for case in sample_findings(model, 3, seed):
        posteriors = [oracle.compute_posterior(case) for oracle in oracles]
        draws = [[posterior[hypothesis_id] for hypothesis_id in spec.hypothesis_ids] for posterior in posteriors]
        np.testing.assert_allclose(model.intervals(Case(case)), np.quantile(draws, [0.025, 0.975], axis=0).T, atol=0.05)


def test_intervals_are_none_without_sample_sizes():
    network = generate_random_network(0, sample_size=None)
    assert BayesModel(network, build_network_spec(network)).intervals(Case()) is None


@pytest.mark.parametrize("sample_size", [0.01, 20])
def test_intervals_contain_estimate_and_are_order_independent(sample_size):
    network = generate_random_network(5, finding_count=12, zero_fraction=0.2, sample_size=sample_size)
    first_model, second_model = (BayesModel(network, build_network_spec(network)) for _ in range(2))
    cases = [Case(findings) for findings in sample_findings(first_model, 10, 0)]
    bounds, estimates = np.array([first_model.intervals(case) for case in cases]), first_model.predict(cases)
    assert np.array_equal(bounds[::-1], [second_model.intervals(case) for case in reversed(cases)])
    assert (bounds[..., 0] <= estimates).all() and (estimates <= bounds[..., 1]).all()
    assert (bounds[..., 0] < bounds[..., 1]).any()
