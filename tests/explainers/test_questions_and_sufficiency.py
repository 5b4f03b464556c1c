from itertools import combinations
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argxai.explainers.information_gain import compute_answer_posteriors, find_favouring_answers, rank_questions
from argxai.explainers.sufficiency import find_decisive_changes, find_sufficient_subset
from argxai.families.bayes.model import BayesModel
from argxai.models.base import encode_rows
from argxai.schema.spec import Finding, PackSpec
from support.networks import BruteForceOracle, build_network_spec, generate_random_network, sample_findings

SEEDS, ZERO_FRACTIONS = st.integers(0, 10**6), st.sampled_from([0, 0.3])


def build_random_scenario(seed, unknown_fraction, **options):
    network = generate_random_network(seed, **options)
    spec = build_network_spec(network, seed)
    model = BayesModel(network, spec)
    return spec, model, BruteForceOracle(network), sample_findings(model, 1, seed, unknown_fraction)[0]


@given(SEEDS, st.sampled_from([0, 2]), ZERO_FRACTIONS)
def test_questions_are_ranked_by_information_gain(seed, label_count, zero_fraction):
    spec, model, oracle, case = build_random_scenario(seed, 0.5, label_count=label_count, zero_fraction=zero_fraction)

    def compute_entropy(findings):
        posteriors = list(oracle.compute_posterior(findings).values())
        return -sum(
            probability * log2(probability)
            for probability in posteriors + [1 - probability for probability in posteriors if label_count]
            if probability > 0
        )

    answer_posteriors = compute_answer_posteriors(spec, model, encode_rows(model.columns, [case])[0])
    questions = rank_questions(answer_posteriors)
    assert {question.finding for question in questions} == set(spec.finding_by_id) - set(case)
    assert [question.bits for question in questions] == sorted((question.bits for question in questions), reverse=True)
    hypothesis, max_posteriors = spec.hypothesis_ids[0], {}
    for finding, bits, answers in questions:
        assert sum(answer.answer_probability for answer in answers) == pytest.approx(1)
        for _, value, answer_probability, probabilities in answers:
            assert answer_probability == pytest.approx(
                oracle.compute_probability(case | {finding: value}) / oracle.compute_probability(case), abs=1e-9
            )
            assert probabilities == pytest.approx(oracle.compute_posterior(case | {finding: value}), abs=1e-9)
        expected_entropy = sum(
            answer.answer_probability * compute_entropy(case | {finding: answer.value}) for answer in answers
        )
        assert bits == pytest.approx(compute_entropy(case) - expected_entropy, abs=1e-7)
        max_posteriors[finding] = max(answer.probabilities[hypothesis] for answer in answers)
    current_probability = oracle.compute_posterior(case)[hypothesis]
    favouring_posteriors = {
        favouring_answer.finding: favouring_answer.probabilities[hypothesis]
        for favouring_answer in find_favouring_answers(answer_posteriors, hypothesis)
    }
    assert favouring_posteriors == {
        name: max_posterior
        for name, max_posterior in max_posteriors.items()
        if max_posterior > current_probability + 1e-10
    }
    assert list(favouring_posteriors.values()) == sorted(favouring_posteriors.values(), reverse=True)


@given(SEEDS, ZERO_FRACTIONS, st.sampled_from([0, 1000]))
def test_sufficient_subsets_and_decisive_changes_match_brute_force(seed, zero_fraction, max_rows):
    spec, model, oracle, case = build_random_scenario(seed, 0.1, zero_fraction=zero_fraction, finding_count=7)
    top_hypothesis, top_probability = max(oracle.compute_posterior(case).items(), key=lambda entry: entry[1])
    threshold = round(top_probability * 0.97, 6) + 1e-7

    def keeps_verdict(probabilities):
        return probabilities[:, spec.hypothesis_ids.index(top_hypothesis)] >= threshold

    def is_sufficient(findings):
        return oracle.compute_posterior(findings)[top_hypothesis] >= threshold

    subset = find_sufficient_subset(spec, model, case, top_hypothesis, keeps_verdict, max_rows)
    assert subset.findings.items() <= case.items() and is_sufficient(subset.findings)
    smaller_subsets = [
        dict(finding_pairs)
        for size in range(1, len(subset.findings))
        for finding_pairs in combinations(case.items(), size)
    ]
    assert subset.minimal or not max_rows
    assert not (subset.minimal and any(map(is_sufficient, smaller_subsets)))
    assert (
        find_sufficient_subset(spec, model, case, top_hypothesis, lambda probabilities: ~keeps_verdict(probabilities))
        is None
    )

    expected = {
        (name, None)
        for name in case
        if not is_sufficient({finding_id: case[finding_id] for finding_id in case if finding_id != name})
    }
    for name in case:
        for state in set(spec.finding_by_id[name].states) - {case[name]}:
            changed_case = case | {name: state}
            is_forbidden = name in spec.forbidden[0] and spec.forbidden[0].items() <= changed_case.items()
            if oracle.compute_probability(changed_case) and not is_forbidden and not is_sufficient(changed_case):
                expected.add((name, state))
    assert {
        (decisive_change.finding, decisive_change.value)
        for decisive_change in find_decisive_changes(spec, model, case, keeps_verdict)
    } == expected


class TemperatureThresholdModel:
    """Predicts "ill" above 38 degrees, independently of the pulse."""

    columns = (Finding(id="pulse", states=()), Finding(id="temperature", states=()))

    def predict_rows(self, rows):
        ill_probabilities = np.where(np.isnan(rows[:, 1]), 0.4, rows[:, 1] > 38)
        return np.column_stack([ill_probabilities, 1 - ill_probabilities])

    def sample_rows(self, count, seed):
        return np.column_stack([np.linspace(50, 120, count), np.linspace(35, 40, count)])


def test_numeric_candidates_are_quantiles():
    model, hypotheses = TemperatureThresholdModel(), [{"id": "ill"}, {"id": "well"}]
    spec = PackSpec(id="fever", model={"kind": "own"}, hypotheses=hypotheses, findings=model.columns)
    first_question, second_question = rank_questions(compute_answer_posteriors(spec, model, np.full(2, np.nan)))
    assert (first_question.finding, second_question.bits) == (
        "temperature",
        0,
    ) and first_question.bits == pytest.approx(0.971, abs=0.005)
    decisive_changes = find_decisive_changes(
        spec, model, {"pulse": 80.0, "temperature": 39.0}, lambda probabilities: probabilities[:, 0] > 0.5
    )
    assert {decisive_change.finding for decisive_change in decisive_changes} == {"temperature"}
    assert (
        decisive_changes[0].value is None
        and len(decisive_changes) == 4
        and all(decisive_change.value < 38 for decisive_change in decisive_changes[1:])
    )
