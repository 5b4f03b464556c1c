from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argxai.explainers.counterfactual import bounded
from argxai.explainers.counterfactual.evidence import collect_evidence
from argxai.families.bayes.model import BayesModel
from argxai.models.base import encode_rows
from argxai.schema.case import Case
from support.explainer_contexts import RowModelWrapper, build_explainer_context
from support.networks import BruteForceOracle, build_network_spec, generate_random_network, sample_findings

SEEDS = st.integers(0, 10**6)


class UnfactoredModel(BayesModel):
    """Simulates a network whose groups are too large to enumerate."""

    def enumerate_variations(self, row):
        return None


def reaches_goal(spec, evidence, posterior, removes_label):
    target_probability = round(posterior[evidence.hypothesis], 10)
    if spec.mode == "multilabel":
        return target_probability < 0.5 if removes_label else target_probability > 0.5
    return all(
        target_probability > round(probability, 10)
        for name, probability in posterior.items()
        if name != evidence.hypothesis
    )


def check_against_brute_force(seed, build_model, max_steps, **options):
    network = generate_random_network(seed, **options)
    spec, oracle = build_network_spec(network, seed), BruteForceOracle(network)
    model = build_model(network, spec)
    [case] = sample_findings(BayesModel(network, spec), 1, seed, 0.2)
    context, all_changes = build_explainer_context(spec, model, case), list(oracle.iter_allowed_changes(spec, case))
    evidence_items = list(collect_evidence(context, max_steps))
    expected = context.rivals if spec.mode == "exclusive" else tuple(context.probabilities)
    assert tuple(evidence_item.hypothesis for evidence_item in evidence_items) == (expected if case else ())
    for evidence in evidence_items:
        removes_label = context.probabilities[evidence.hypothesis] > 0.5
        valid_changes = [
            changes for changes, posterior in all_changes if reaches_goal(spec, evidence, posterior, removes_label)
        ]
        if evidence.kind == "no_counterfactual":
            assert not (evidence.proved and valid_changes)
            yield evidence.proved, None
            continue
        assert evidence.changes in valid_changes
        assert evidence.probability == pytest.approx(
            oracle.compute_posterior(case | evidence.changes)[evidence.hypothesis]
        )
        assert ("minimality" in evidence.checks) == evidence.minimal
        assert not evidence.minimal or len(evidence.changes) == min(map(len, valid_changes))
        max_likelihood = max(
            oracle.compute_probability(case | candidate_changes)
            for candidate_changes in valid_changes
            if len(candidate_changes) == len(evidence.changes)
        )
        yield evidence.minimal, oracle.compute_probability(case | evidence.changes) / max_likelihood


@pytest.mark.parametrize("build_model", [BayesModel, UnfactoredModel])
@given(SEEDS, st.sampled_from([0, 0, 2]), st.sampled_from([0, 0.3]), st.integers(0, 2))
def test_counterfactuals_are_valid_minimal_and_most_likely(build_model, seed, label_count, zero_fraction, link_count):
    for is_proved, plausibility in check_against_brute_force(
        seed, build_model, 200_000, label_count=label_count, zero_fraction=zero_fraction, max_parents=link_count
    ):
        assert is_proved and plausibility in (None, pytest.approx(1))


@pytest.mark.parametrize(
    "build_model", [BayesModel, UnfactoredModel, lambda *parts: RowModelWrapper(BayesModel(*parts))]
)
def test_exhausted_budget_finds_majority_without_false_proofs(build_model):
    results = [
        result
        for seed in range(25)
        for result in check_against_brute_force(seed, build_model, 40, finding_count=7, max_parents=1)
    ]
    proof_flags = [is_proved for is_proved, plausibility in results if plausibility is not None]
    assert len(proof_flags) > len(results) / 2 and not all(is_proved for is_proved, _ in results)


def test_shared_bounds_preserve_results(tloc, monkeypatch):
    contexts = [build_explainer_context(tloc.spec, tloc.model, case) for case in sample_findings(tloc.model, 10, 2)]
    expected = [list(collect_evidence(context)) for context in contexts]
    monkeypatch.setattr(bounded, "_MAX_BOUND_COUNT", 4)
    assert [list(collect_evidence(context)) for context in contexts] == expected


def test_tloc_counterfactuals_are_minimal(tloc):
    model, spec, evaluated_count = tloc.model, tloc.spec, 0
    for case in sample_findings(model, 30, 0, 0.6) + sample_findings(model, 30, 1, 0.1):
        row = encode_rows(model.columns, [case])[0]
        mutable_indices = [
            column_index for column_index, column in enumerate(model.columns) if column.mutable and column.id in case
        ]
        for evidence in collect_evidence(build_explainer_context(spec, model, case)):
            assert evidence.minimal or len(evidence.changes) > 7  # a longer proof may exceed the step limit
            hypothesis_index = spec.hypothesis_ids.index(evidence.hypothesis)
            assert model.predict([Case(case | evidence.changes)]).argmax() == hypothesis_index
            for change_count in range(1, min(len(evidence.changes), 4 if len(mutable_indices) > 14 else 9)):
                change_sets = np.array(list(combinations(mutable_indices, change_count)))
                rows = np.tile(row, (len(change_sets), 1))
                rows[np.arange(len(change_sets))[:, None], change_sets] = 1 - row[change_sets]
                for smaller_row in rows[model.predict_rows(rows).argmax(axis=1) == hypothesis_index]:
                    changed_case = {
                        finding.id: finding.value(code)
                        for finding, code in zip(model.columns, smaller_row, strict=True)
                        if code >= 0
                    }
                    assert any(combination.items() <= changed_case.items() for combination in spec.forbidden)
                evaluated_count += len(rows)
    assert evaluated_count > 50_000


def test_non_model_finding_can_forbid_change(tloc):
    spec = tloc.spec.model_copy(update={"forbidden": ({"upright_only": "present", "head_injury": "present"},)})

    def find_syncope_counterfactual(case):
        evidence_items = collect_evidence(
            build_explainer_context(spec, tloc.model, case | {"known_epilepsy": "present"})
        )
        return next(evidence_item for evidence_item in evidence_items if evidence_item.hypothesis == "syncope")

    assert find_syncope_counterfactual({"upright_only": "absent"}).changes == {"upright_only": "present"}
    assert find_syncope_counterfactual({"upright_only": "absent", "head_injury": "present"}).proved
