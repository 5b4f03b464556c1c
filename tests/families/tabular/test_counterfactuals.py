from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import argxai
from support.black_box import filter_evidence, fit_pipeline, predict_probabilities, simulate_patient_frame

TABLE, _ = simulate_patient_frame()
TEST_ROWS, _ = simulate_patient_frame(20, seed=2)
COUNTERFACTUAL_ONLY_SETTINGS = {"explainers": {"black_box_counterfactual": {}}}


@pytest.mark.parametrize("model_kind", ["logistic", "forest"])
def test_counterfactuals_flip_prediction_within_constraints(model_kind):
    model = fit_pipeline(model_kind)
    ranges = {"lactate": (1.95, 4.05), "blood pressure": (100, 140)}
    forbidden_combinations = [{"pain": "sharp", "scan": 7}]
    pack = argxai.wrap(
        model,
        TABLE,
        fixed=["age"],
        ranges=ranges,
        forbidden=forbidden_combinations,
        settings=COUNTERFACTUAL_ONLY_SETTINGS,
    )
    counterfactual_count = 0
    for _, case in TEST_ROWS.iterrows():
        for counterfactual in filter_evidence(pack.explain(case), "counterfactual"):
            counterfactual_count += 1
            changed_case = {**case, **counterfactual.changes}
            changed_case |= {"scan": int(changed_case["scan"]), "smoker": changed_case["smoker"] in (True, "true")}
            probabilities = dict(zip(model.classes_, model.predict_proba(pd.DataFrame([changed_case]))[0], strict=True))
            assert probabilities[counterfactual.hypothesis] == pytest.approx(counterfactual.probability)
            assert probabilities[counterfactual.hypothesis] > probabilities[counterfactual.instead_of]
            assert "age" not in counterfactual.changes
            assert all(low <= counterfactual.changes.get(name, low) <= high for name, (low, high) in ranges.items())
            assert changed_case["lactate"] == round(changed_case["lactate"], 1)
            assert (changed_case["pain"], changed_case["scan"]) != ("sharp", 7) or not {
                "pain",
                "scan",
            } & counterfactual.changes.keys()
            for name in counterfactual.changes:  # no change is redundant
                reverted_case = {**changed_case, name: case[name]}
                assert pack.predict(reverted_case).top != counterfactual.hypothesis or (
                    reverted_case["pain"],
                    reverted_case["scan"],
                ) == (
                    "sharp",
                    7,
                )
    assert counterfactual_count >= 18


def test_numeric_change_is_minimal():
    pack = argxai.wrap(
        lambda rows: np.where(rows["lactate"] > 3.25, 0.9, 0.1), TABLE, settings=COUNTERFACTUAL_ONLY_SETTINGS
    )
    [counterfactual] = filter_evidence(pack.explain({**TEST_ROWS.iloc[0], "lactate": 1.0}), "counterfactual")
    assert (counterfactual.changes, counterfactual.minimal) == ({"lactate": 3.3}, True)


def test_counterfactual_changes_only_known_findings():
    pack = argxai.wrap(fit_pipeline(), TABLE, settings=COUNTERFACTUAL_ONLY_SETTINGS)
    case = {"lactate": 1.0, "pain": "dull"}
    [counterfactual] = filter_evidence(pack.explain(case), "counterfactual")
    assert counterfactual.changes.keys() <= case.keys()
    assert predict_probabilities(pack, case | counterfactual.changes)[0] == counterfactual.probability > 0.5


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([3, 300]))
def test_minimality_proofs_match_brute_force(seed, candidates):
    rng = np.random.default_rng(seed)
    all_rows = np.array(list(product(range(3), repeat=4)))
    probability_table = rng.dirichlet([6, 1.5, 0.5], size=(3, 3, 3, 3))
    options = {"explainers": {"black_box_counterfactual": {"candidates": candidates}}}
    pack = argxai.wrap(
        lambda rows: probability_table[tuple(rows.T)], all_rows, columns=list("abcd"), fixed="a", settings=options
    )
    case = all_rows[rng.integers(len(all_rows))]
    allowed_rows = all_rows[all_rows[:, 0] == case[0]]
    explanation = pack.explain(dict(zip("abcd", case.tolist(), strict=True)))
    evidence = [item for item in explanation.evidence if item.kind != "doubt"]
    assert len(evidence) == 2
    for evidence_item in evidence:
        change_counts = (allowed_rows != case).sum(axis=1)[
            probability_table[tuple(allowed_rows.T)].argmax(axis=1) == int(evidence_item.hypothesis)
        ]
        is_proved = evidence_item.minimal if evidence_item.kind == "counterfactual" else evidence_item.proved
        assert is_proved or candidates == 3
        if evidence_item.kind == "counterfactual":
            assert (
                len(evidence_item.changes) == change_counts.min()
                if is_proved
                else len(evidence_item.changes) >= change_counts.min()
            )
        elif is_proved:
            assert not len(change_counts)


def test_search_finds_many_changes_for_piecewise_constant_model():
    names = [f"x{index}" for index in range(14)]
    rows = np.random.default_rng(0).uniform(0, 0.9, (60, 14)).round(2)
    rows[-1] = 1
    pack = argxai.wrap(
        lambda x: 0.1 + 0.8 * (x[:, :9] > 0.92).all(axis=1),
        rows,
        columns=names,
        keep_rows=True,
        settings=COUNTERFACTUAL_ONLY_SETTINGS,
    )
    [counterfactual] = filter_evidence(pack.explain(dict.fromkeys(names, 0.2)), "counterfactual")
    assert list(counterfactual.changes) == names[:9]
    assert not counterfactual.minimal


def test_no_counterfactual_is_proved_only_by_exhaustive_search():
    def predict_from_age(rows):
        return rows["age"].clip(1, 99) / 100

    for fixed_findings, is_proved in [(["age"], False), (["age", "lactate", "blood pressure"], True)]:
        pack = argxai.wrap(predict_from_age, TABLE, fixed=fixed_findings, settings=COUNTERFACTUAL_ONLY_SETTINGS)
        [no_counterfactual] = [item for item in pack.explain(TEST_ROWS.iloc[0]).evidence if item.kind != "doubt"]
        assert (no_counterfactual.kind, no_counterfactual.proved) == ("no_counterfactual", is_proved)
