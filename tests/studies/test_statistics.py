"""Test the statistics against textbook formulas, brute force and library functions that the product does not use."""

import math
import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from argxai.studies import report
from argxai.studies.analysis import analyze
from argxai.studies.simulation import simulate_responses
from argxai.studies.statistics import compare_between_subjects, compare_within_subjects, compute_fleiss_kappa
from argxai.studies.tidy import build_tidy_tables
from support.surveys import build_study, parse_csv_rows


def compute_midranks(values):
    return [
        sum(other_value < value for other_value in values) + (list(values).count(value) + 1) / 2 for value in values
    ]


def apply_holm_correction(p_values):
    sorted_p_values = sorted(p_values)
    return [
        min(
            1,
            max(
                (len(p_values) - index) * ranked_p_value
                for index, ranked_p_value in enumerate(sorted_p_values)
                if ranked_p_value <= p_value
            ),
        )
        for p_value in p_values
    ]


def build_scores_by_level(columns):
    return {str(index): np.array(column, dtype=float) for index, column in enumerate(columns)}


@settings(max_examples=30)
@given(st.integers(2, 4).flatmap(lambda k: st.lists(st.tuples(*[st.integers(1, 5)] * k), min_size=2, max_size=8)))
def test_within_subject_comparison_matches_formulas_and_brute_force(rows):
    test_result, participant_count, level_count = (
        compare_within_subjects(build_scores_by_level(zip(*rows, strict=True))),
        len(rows),
        len(rows[0]),
    )
    centered_ranks = np.array([compute_midranks(row) for row in rows]) - (level_count + 1) / 2
    # Conover's form of Friedman's statistic, which is valid with ties.
    statistic = (level_count - 1) * (centered_ranks.sum(axis=0) ** 2).sum() / ((centered_ranks**2).sum() or 1)
    assert (test_result.statistic, test_result.effect) == pytest.approx(
        (statistic, statistic / participant_count / (level_count - 1)), abs=1e-9
    )
    assert level_count != 3 or test_result.p == pytest.approx(math.exp(-statistic / 2))
    for pair, (first_index, second_index) in zip(test_result.pairs, combinations(range(level_count), 2), strict=True):
        differences = [row[first_index] - row[second_index] for row in rows if row[first_index] != row[second_index]]
        absolute_ranks = compute_midranks([abs(difference) for difference in differences])
        observed_statistic = np.dot(np.sign(differences), absolute_ranks)
        sign_assignments = list(product((1, -1), repeat=len(absolute_ranks)))
        assert pair.p == pytest.approx(
            np.mean([abs(np.dot(signs, absolute_ranks)) >= abs(observed_statistic) for signs in sign_assignments])
        )
        assert pair.rank_biserial == pytest.approx(observed_statistic / (sum(absolute_ranks) or 1))
        assert pair.difference == pytest.approx(sum(differences) / participant_count)
        if level_count == 2:
            assert test_result.p == pytest.approx(
                np.mean([abs(sum(signs)) >= abs(sum(np.sign(differences))) for signs in sign_assignments])
            )
    assert [pair.p_holm for pair in test_result.pairs] == pytest.approx(
        apply_holm_correction([pair.p for pair in test_result.pairs])
    )


def test_between_subject_comparison_matches_formulas_and_brute_force():
    groups = [[1.0, 2.5, 3.1, 2.0], [2.7, 3.5, 4.0, 4.4, 3.3], [1.5, 2.2, 4.9]]
    test_result, pooled_scores = (
        compare_between_subjects(build_scores_by_level(groups)),
        [value for group in groups for value in group],
    )
    rank_by_score = dict(zip(pooled_scores, compute_midranks(pooled_scores), strict=True))
    statistic = 12 / (12 * 13) * sum(sum(map(rank_by_score.get, group)) ** 2 / len(group) for group in groups) - 3 * 13
    assert (test_result.statistic, test_result.effect, test_result.p) == pytest.approx(
        (statistic, statistic / 11, math.exp(-statistic / 2))
    )

    assert [pair.p_holm for pair in test_result.pairs] == pytest.approx(
        multipletests([pair.p for pair in test_result.pairs], method="holm")[1]
    )

    def compute_dominance(first_scores, second_scores):
        return np.mean(
            [np.sign(first_score - second_score) for first_score in first_scores for second_score in second_scores]
        )

    for pair, (first_scores, second_scores) in zip(test_result.pairs, combinations(groups, 2), strict=True):
        pair_scores = {*first_scores, *second_scores}
        permuted_effects = [
            abs(compute_dominance(subset, pair_scores - set(subset)))
            for subset in combinations(pair_scores, len(first_scores))
        ]
        assert pair.rank_biserial == pytest.approx(compute_dominance(first_scores, second_scores))
        assert pair.p == pytest.approx(np.mean(np.array(permuted_effects) >= abs(pair.rank_biserial) - 1e-9))
        assert pair.interval == pytest.approx(
            stats.ttest_ind(first_scores, second_scores, equal_var=False).confidence_interval()
        )


@pytest.mark.parametrize("participant_count", [40, 260])
def test_signed_rank_test_matches_scipy_on_large_samples(participant_count):
    first_scores, second_scores = np.random.default_rng(participant_count).normal(
        [[0.15], [0]], size=(2, participant_count)
    )
    [pair] = compare_within_subjects(build_scores_by_level([first_scores, second_scores])).pairs
    assert pair.p == pytest.approx(stats.wilcoxon(first_scores, second_scores).pvalue)
    assert pair.interval == pytest.approx(stats.ttest_rel(first_scores, second_scores).confidence_interval())


def test_constant_scores_give_zero_effect():
    for compare_scores in compare_within_subjects, compare_between_subjects:
        test_result = compare_scores(build_scores_by_level([[3, 3, 3]] * 3))
        assert (test_result.p, test_result.effect, {pair.p_holm for pair in test_result.pairs}) == (1, 0, {1})
    assert compute_fleiss_kappa([["a", "a"], ["a", "a"]]) is None


def test_fleiss_kappa_matches_closed_form_values():
    # Pairwise agreement per case is 1, 1/3 and 1/3, whose mean equals chance agreement: (6/9)² + (3/9)² = 5/9.
    assert compute_fleiss_kappa([[*"aaa"], [*"aab"], [*"abb"]]) == pytest.approx(0)
    assert compute_fleiss_kappa([[*"aaa"], [*"bbb"], [*"abb"]]) == pytest.approx((7 / 9 - 41 / 81) / (40 / 81))


@pytest.fixture(scope="module")
def mixed_design_analysis(tloc, tmp_path_factory):
    factors = {"style": ["adaptive", "attribution", "exclusion"], "uncertainty": ["shown", "hidden"]}
    cases = [{"sample": 4, "difficulty": "clear"}, {"sample": 2, "difficulty": "wrong"}]
    design = {"between": "uncertainty", "each_case": "once", "questionnaire": {"final_diagnosis": True}}
    study = build_study(tloc, cases=cases, factors=factors, **design).study
    path = tmp_path_factory.mktemp("mixed") / "simulated.csv"
    path.write_bytes(simulate_responses(study, 48, {("style", "exclusion"): -0.6, ("uncertainty", "shown"): 0.8}))
    return analyze(study, [path])


def test_analyze_recovers_simulated_within_and_between_subject_effects(mixed_design_analysis):
    style_comparison, uncertainty_comparison, correctness_comparison = mixed_design_analysis.comparisons
    assert [(comparison.factor, comparison.within) for comparison in (style_comparison, uncertainty_comparison)] == [
        ("style", True),
        ("uncertainty", False),
    ]
    for pair, expected_effect in zip(style_comparison.measures[0].test.pairs, (0, 0.6, 0.6), strict=True):
        assert (pair.p_holm < 0.05) == bool(expected_effect)
        assert pair.difference == pytest.approx(expected_effect, abs=0.15)
    [pair] = uncertainty_comparison.measures[0].test.pairs
    assert pair.p < 0.01
    assert pair.interval[0] < 0.8 < pair.interval[1]
    assert not any(measure.test for measure in correctness_comparison.measures)


def test_tidy_tables_reproduce_participant_level_statistics(mixed_design_analysis):
    files = build_tidy_tables(
        mixed_design_analysis.study,
        mixed_design_analysis.responses.all,
        {response.participant for response in mixed_design_analysis.analysed},
    )
    ratings = pd.DataFrame(parse_csv_rows(files["ratings.csv"])).astype({"score": int})
    assert (len(ratings), set(ratings["simulated"])) == (48 * 6 * 4, {"True"})
    means = ratings[ratings["item"] == "complete"].pivot_table("score", "participant", "style")
    [measure] = [measure for measure in mixed_design_analysis.comparisons[0].measures if measure.name == "complete"]
    assert measure.participants == len(means) == 48
    assert measure.test.statistic == pytest.approx(stats.friedmanchisquare(*means.to_numpy().T).statistic)

    diagnoses = pd.DataFrame(parse_csv_rows(files["diagnoses.csv"]))
    diagnoses["hit"] = diagnoses["diagnosis"] == diagnoses["true_diagnosis"]
    initial_diagnoses, final_diagnoses = diagnoses[diagnoses["variant"] == ""], diagnoses[diagnoses["variant"] != ""]
    accuracies = initial_diagnoses.groupby("participant")["hit"].mean()
    assert mixed_design_analysis.agreement.right == pytest.approx((48, accuracies.mean(), accuracies.std()))
    reliance = mixed_design_analysis.agreement.reliance[-1]
    variant_ids = [
        variant.id for variant in mixed_design_analysis.study.variants if variant.condition == reliance.condition
    ]
    final_accuracies = (
        final_diagnoses[final_diagnoses["variant"].isin(variant_ids) & (final_diagnoses["model_right"] == "False")]
        .groupby("participant")["hit"]
        .mean()
    )
    assert (reliance.model_right, reliance.after.mean) == (False, pytest.approx(final_accuracies.mean()))


def test_mixed_design_report_contains_expected_sections(mixed_design_analysis, monkeypatch):
    monkeypatch.setattr(report, "render_box_plots", lambda measures: b"<svg/>")
    report_html = report.to_html(mixed_design_analysis)
    for expected_text in (
        "Simulated responses",
        "Kendall&#39;s W",
        "Kruskal–Wallis",
        "24 + 24",
        "Not tested",
        "Fleiss",
        "Before",
    ):
        assert expected_text in report_html


@pytest.mark.parametrize(("level_count", "expected_test_name"), [(2, "exact sign test"), (3, "Friedman")])
def test_report_names_significance_test_used(tloc, tmp_path, monkeypatch, level_count, expected_test_name):
    monkeypatch.setattr(report, "render_box_plots", lambda measures: b"")
    styles = ["adaptive", "attribution", "exclusion"][:level_count]
    study = build_study(tloc, cases=[{"example": "appendix"}], factors={"style": styles}).study
    (tmp_path / "simulated.csv").write_bytes(simulate_responses(study, 6, {}))
    analysis = analyze(study, [tmp_path / "simulated.csv"])
    assert analysis.comparisons[0].measures[0].test.name == expected_test_name
    report_html = report.to_html(analysis)
    ratings_table = report_html[report_html.index("<caption>Mean (SD) over participants") :].partition("</table>")[0]
    assert expected_test_name in ratings_table
    assert ("χ²" in ratings_table) == ("Friedman" in ratings_table) == (level_count > 2)
    assert {len(re.findall("<t[hd][ >]", row)) for row in ratings_table.split("<tr>")[1:]} == {
        level_count + 4 + (level_count > 2)
    }
