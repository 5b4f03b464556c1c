from itertools import product
from math import inf, isnan, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argxai.explainers import attribution, doubt, exclusion, prototype
from argxai.families.bayes.model import BayesModel
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.io.signs import is_normal_value
from argxai.models.base import encode_rows
from argxai.schema.errors import OptionError
from argxai.schema.spec import Finding, PackSpec
from support.explainer_contexts import RowModelWrapper, build_explainer_context
from support.networks import BruteForceOracle, build_network_spec, generate_random_network, sample_findings

SEEDS, LABEL_COUNTS, ZERO_FRACTIONS = st.integers(0, 10**6), st.sampled_from([0, 0, 2]), st.sampled_from([0, 0.3])
SYNCOPE_CASE = dict.fromkeys(["upright_only", "lightheadedness", "sweating", "pallor", "loss_of_tone"], "present")


def build_random_scenario(seed, **options):
    network = generate_random_network(seed, **options)
    spec = build_network_spec(network, seed)
    model = BayesModel(network, spec)
    return spec, model, BruteForceOracle(network), sample_findings(model, 1, seed)[0]


def compute_expected_weight(oracle, case, finding, hypothesis, rival=None):
    def compute_log_odds(findings):
        network = oracle.network
        if network.labels:
            rival_probability = oracle.compute_probability(findings | {hypothesis: "absent"})
        else:
            rivals = [rival] if rival else set(network.hypotheses) - {hypothesis}
            rival_probability = sum(
                oracle.compute_probability(findings | oracle.get_hypothesis_assignment(rival_id)) for rival_id in rivals
            )
        hypothesis_probability = oracle.compute_probability(findings | oracle.get_hypothesis_assignment(hypothesis))
        return (log(hypothesis_probability) if hypothesis_probability else -inf) - (
            log(rival_probability) if rival_probability else -inf
        )

    weight = compute_log_odds(case) - compute_log_odds({name: value for name, value in case.items() if name != finding})
    return 0 if isnan(weight) else max(min(weight, 20), -20)


@given(SEEDS, LABEL_COUNTS, ZERO_FRACTIONS)
def test_attribution_weights_match_brute_force(seed, label_count, zero_fraction):
    spec, model, oracle, case = build_random_scenario(seed, label_count=label_count, zero_fraction=zero_fraction)
    context = build_explainer_context(spec, model, case, focus=2)
    evidence_items = list(attribution.collect_evidence(context))
    overall_pairs = [
        (evidence_item.hypothesis, evidence_item.finding)
        for evidence_item in evidence_items
        if evidence_item.against is None and evidence_item.hypothesis in context.focus
    ]
    assert sorted(overall_pairs) == sorted(product(context.focus, case))
    assert sorted(evidence_item.finding for evidence_item in evidence_items if evidence_item.against) == (
        [] if label_count else sorted(case)
    )
    for evidence_item in evidence_items:
        assert evidence_item.value == case[evidence_item.finding]
        assert evidence_item.weight == pytest.approx(
            compute_expected_weight(
                oracle, case, evidence_item.finding, evidence_item.hypothesis, evidence_item.against
            ),
            abs=1e-8,
        )
        assert evidence_item.checks["strength"].passed == (abs(evidence_item.weight) >= 0.2)


@pytest.mark.parametrize("label_count", [0, 2])
def test_row_model_weights_match_joint_model(label_count):
    spec, model, _, case = build_random_scenario(1, label_count=label_count)
    exact_weights, row_model_weights = (
        [
            evidence_item.weight
            for evidence_item in attribution.collect_evidence(build_explainer_context(spec, tested_model, case))
        ]
        for tested_model in (model, RowModelWrapper(model))
    )
    assert exact_weights and row_model_weights == pytest.approx(exact_weights, abs=1e-8)


def test_rival_check_fails_if_finding_favours_probable_rival(tloc):
    case = {"palpitations": "present", "onset_from_sleep": "present"}
    evidence_items = attribution.collect_evidence(build_explainer_context(tloc.spec, tloc.model, case, focus=3))
    checks = {
        (evidence_item.hypothesis, evidence_item.finding): evidence_item.checks["rival"]
        for evidence_item in evidence_items
        if not evidence_item.against
    }
    assert checks["epilepsy", "onset_from_sleep"].passed
    assert checks["syncope", "palpitations"] == (False, "pnes")


def test_lime_is_deterministic_and_flags_sign_disagreement(tloc):
    disagreement_count = 0
    for case in sample_findings(tloc.model, 3, 5, 0.4):
        exact_weights = {
            evidence_item.finding: evidence_item.weight
            for evidence_item in attribution.collect_evidence(build_explainer_context(tloc.spec, tloc.model, case))
        }
        context = build_explainer_context(tloc.spec, tloc.model, case, method="lime")
        evidence_items = list(attribution.collect_evidence(context, samples=500))
        assert [evidence_item.finding for evidence_item in evidence_items] == list(case) and {
            evidence_item.method for evidence_item in evidence_items
        } == {"lime"}
        assert (
            np.corrcoef([evidence_item.weight for evidence_item in evidence_items], list(exact_weights.values()))[0, 1]
            > 0.6
        )
        for evidence_item in evidence_items:
            assert evidence_item.checks["agreement"].passed == (
                evidence_item.weight * exact_weights[evidence_item.finding] > 0
            )
            assert evidence_item.checks["surrogate"].passed
            disagreement_count += not evidence_item.checks["agreement"].passed
    assert disagreement_count and evidence_items == list(attribution.collect_evidence(context, samples=500))


class LinearRowModel:
    """The log odds of h0 are a - 2b."""

    columns = (Finding(id="a", states=()), Finding(id="b", states=()))

    def predict(self, cases):
        return self.predict_rows(encode_rows(self.columns, [case.findings for case in cases]))

    def predict_rows(self, rows):
        first_probabilities = 1 / (1 + np.exp(-np.nan_to_num(rows) @ [1, -2]))
        return np.column_stack([first_probabilities, 1 - first_probabilities])

    def sample_rows(self, count, seed):
        return np.random.default_rng(seed).normal(size=(count, 2))


def test_lime_recovers_linear_model_weights():
    spec = PackSpec(
        id="linear", model={"kind": "own"}, hypotheses=[{"id": "h0"}, {"id": "h1"}], findings=LinearRowModel.columns
    )
    evidence_items = list(
        attribution.collect_evidence(
            build_explainer_context(spec, LinearRowModel(), {"a": 1.5, "b": 0.3}, method="lime"), samples=500
        )
    )
    assert [evidence_item.weight for evidence_item in evidence_items] == pytest.approx([1.5, -0.6], abs=0.1)
    assert evidence_items[0].checks["surrogate"].value > 0.99


def test_attribution_accepts_single_finding_and_rejects_unknown_method(tloc):
    [evidence_item] = attribution.collect_evidence(
        build_explainer_context(tloc.spec, tloc.model, {"sweating": "present"}), method="lime", samples=200
    )
    assert evidence_item.weight > 0
    with pytest.raises(OptionError, match="Did you mean 'lime'"):
        list(attribution.collect_evidence(build_explainer_context(tloc.spec, tloc.model, SYNCOPE_CASE, method="lim")))


@given(SEEDS, LABEL_COUNTS, ZERO_FRACTIONS)
def test_exclusions_match_brute_force(seed, label_count, zero_fraction):
    spec, model, oracle, case = build_random_scenario(
        seed, label_count=label_count, zero_fraction=zero_fraction, finding_count=7
    )
    context = build_explainer_context(spec, model, case)
    posterior, prior = oracle.compute_posterior(case), oracle.compute_posterior({})
    exclusion_by_rival = {
        exclusion_item.hypothesis: exclusion_item for exclusion_item in exclusion.collect_evidence(context)
    }
    assert context.top not in exclusion_by_rival
    for rival in context.rivals:
        weights = {name: compute_expected_weight(oracle, case, name, rival) for name in case}
        opposing_weights = sorted(weight for weight in weights.values() if weight <= -0.2)[:3]
        if not (evidence_item := exclusion_by_rival.get(rival)):
            assert not opposing_weights
            continue
        assert evidence_item.findings.items() <= case.items()
        if opposing_weights:
            opposing_ids = sorted((name for name in case if weights[name] <= -0.2), key=weights.get)
            absent_ids = [name for name in opposing_ids if is_normal_value(spec.finding_by_id[name], case[name])]
            present_ids = [name for name in opposing_ids if name not in absent_ids]
            notable_ids = [
                name
                for name in absent_ids
                if oracle.compute_probability({name: case[name]}) * oracle.compute_posterior({name: case[name]})[rival]
                < 0.5 * prior[rival]
            ]
            expected_weights = [weights[name] for name in (present_ids + notable_ids or absent_ids)[:3]]
            assert [weights[name] for name in evidence_item.findings] == pytest.approx(expected_weights)
        else:
            assert oracle.compute_posterior(evidence_item.findings)[rival] == 0
        if evidence_item.ruled_out:
            assert posterior[rival] < min(0.05, prior[rival])
            candidate_answers = [
                {finding.id: state} for finding in spec.findings if finding.id not in case for state in finding.states
            ]
            answer_posteriors = [
                (extra_finding, oracle.compute_posterior(case | extra_finding))
                for extra_finding in candidate_answers
                if oracle.compute_probability(case | extra_finding)
            ]
            reviving_answers = [
                extra_finding
                for extra_finding, new_posterior in answer_posteriors
                if new_posterior[rival] >= (0.5 if label_count else max(new_posterior.values()))
            ]
            assert evidence_item.revived_by in (reviving_answers or [{}]) and evidence_item.checks[
                "revival"
            ].passed == (not reviving_answers)
        else:
            assert not posterior[rival] < 0.05 <= prior[rival]


def test_revival_check_fails_for_decisive_unknown_finding():
    binary_states, parents = ("present", "absent"), ("diagnosis",)
    variables = (
        NetworkVariable("diagnosis", ("h0", "h1"), (), np.array([0.5, 0.5])),
        NetworkVariable("sign", binary_states, parents, np.array([[0.9, 0.1], [0.02, 0.98]])),
        NetworkVariable("test", binary_states, parents, np.array([[0.001, 0.999], [0.5, 0.5]])),
    )
    spec = build_network_spec(network := BayesianNetwork(variables, "diagnosis"))
    [evidence_item] = exclusion.collect_evidence(
        build_explainer_context(spec, BayesModel(network, spec), {"sign": "present"})
    )
    assert (
        evidence_item.ruled_out
        and evidence_item.revived_by == {"test": "present"}
        and not evidence_item.checks["revival"].passed
    )


@pytest.mark.parametrize(("seed", "label_count"), [(0, 0), (1, 0), (2, 0), (3, 2), (4, 2)])
def test_typicality_equals_tail_probability(seed, label_count):
    spec, model, oracle, case = build_random_scenario(seed, label_count=label_count)
    all_cases = [
        dict(zip(case, values, strict=True)) for values in product(*(spec.finding_by_id[name].states for name in case))
    ]
    for hypothesis_index, condition in [*enumerate(map(oracle.get_hypothesis_assignment, spec.hypothesis_ids))] + [
        (None, {})
    ] * label_count:
        probabilities = np.array([oracle.compute_probability(other_case | condition) for other_case in all_cases])
        expected = (
            probabilities[probabilities <= oracle.compute_probability(case | condition) * 1.001].sum()
            / probabilities.sum()
        )
        assert model.compute_typicality(encode_rows(model.columns, [case])[0], hypothesis_index) == pytest.approx(
            expected, abs=0.05
        )


def test_prototype_separates_typical_and_atypical_findings(tloc):
    [evidence_item] = prototype.collect_evidence(
        build_explainer_context(tloc.spec, tloc.model, SYNCOPE_CASE | {"lateral_tongue_bite": "present"})
    )
    assert (
        evidence_item.hypothesis == "syncope"
        and evidence_item.typical
        and evidence_item.typical.items() <= SYNCOPE_CASE.items()
    )
    assert evidence_item.atypical == {"lateral_tongue_bite": "present"}
    [typical_prototype] = prototype.collect_evidence(build_explainer_context(tloc.spec, tloc.model, SYNCOPE_CASE))
    assert typical_prototype.typicality == 1 > 0.3 > evidence_item.typicality and not typical_prototype.atypical


def test_doubt_codes_match_case(tloc):
    def collect_doubt_codes(case):
        return [
            evidence_item.code
            for evidence_item in doubt.collect_evidence(build_explainer_context(tloc.spec, tloc.model, case))
        ]

    assert collect_doubt_codes({}) == collect_doubt_codes({"head_injury": "present"}) == ["no_findings"]
    assert collect_doubt_codes({"urinary_incontinence": "present"}) == ["little_evidence"]
    assert collect_doubt_codes(SYNCOPE_CASE) == []
    assert (
        collect_doubt_codes({"pallor": "present", "situational_trigger": "absent"}) == []
    )  # strong, though they cancel out
    assert collect_doubt_codes({column.id: column.states[0] for column in tloc.model.columns}) == ["unusual_case"]
    assert sum("unusual_case" in collect_doubt_codes(case) for case in sample_findings(tloc.model, 500, 9, 0.1)) <= 2
