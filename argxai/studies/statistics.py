"""Run two-sided rank tests on one score per participant and level."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from argxai.extras import guard_optional_imports
from argxai.models.base import Floats
from argxai.schema.base import DECIMAL_PLACES

MIN_PARTICIPANTS = 2  # per level
MAX_EXACT_TEST_PAIRS = 200  # above this, Wilcoxon's test uses SciPy's approximation


class PairwiseComparison(NamedTuple):
    """The mean difference, effect size and p-values for two levels of a factor."""

    first: str
    second: str
    difference: float  # of means, first minus second
    interval: tuple[float, float]  # 95%, by Student's or Welch's t; not corrected
    rank_biserial: float  # from -1 to 1
    p: float
    p_holm: float = 1.0


class OmnibusTestResult(NamedTuple):
    """The result of a test across all levels of a factor, with its pairwise comparisons."""

    name: str
    statistic: float  # tie-corrected chi-square; the sign test's exact p is not derived from it
    df: int
    p: float
    effect_name: str
    effect: float
    pairs: list[PairwiseComparison]


def compare_within_subjects(scores: Mapping[str, Floats]) -> OmnibusTestResult:
    """Run Friedman's test (the sign test for two levels) and pairwise Wilcoxon signed-rank tests.

    Args:
        scores: By level, an array of shape (participant_count,), with the same participants in the same order.

    Returns:
        The omnibus result with Kendall's W, and the Holm-corrected pairwise comparisons.
    """
    score_matrix = np.array(list(scores.values())).round(DECIMAL_PLACES)
    level_count, participant_count = score_matrix.shape
    if (score_matrix == score_matrix[0]).all():
        statistic, p_value = 0.0, 1.0
    elif level_count == 2:  # SciPy requires three levels. With two, Friedman's test is the exact sign test.
        positive_count, negative_count = (
            int((score_matrix[0] > score_matrix[1]).sum()),
            int((score_matrix[0] < score_matrix[1]).sum()),
        )
        statistic, p_value = (
            (positive_count - negative_count) ** 2 / (positive_count + negative_count),
            stats.binomtest(positive_count, positive_count + negative_count).pvalue,
        )
    else:
        statistic, p_value = stats.friedmanchisquare(*score_matrix)
    pairs = [
        _run_signed_rank_test(first_level, second_level, scores[first_level] - scores[second_level])
        for first_level, second_level in combinations(scores, 2)
    ]
    test_name, effect_size = (
        "exact sign test" if level_count == 2 else "Friedman",
        float(statistic / (participant_count * (level_count - 1))),
    )
    return OmnibusTestResult(
        test_name, float(statistic), level_count - 1, float(p_value), "W", effect_size, _apply_holm_correction(pairs)
    )


def compare_between_subjects(scores: Mapping[str, Floats]) -> OmnibusTestResult:
    """Run the Kruskal-Wallis test and pairwise Mann-Whitney tests.

    Args:
        scores: By level, a one-dimensional array with one score per participant. The lengths may differ.

    Returns:
        The omnibus result with epsilon squared, and the Holm-corrected pairwise comparisons.
    """
    groups = {level: values.round(DECIMAL_PLACES) for level, values in scores.items()}
    pooled_scores = np.concatenate(list(groups.values()))
    statistic, p_value = stats.kruskal(*groups.values()) if np.ptp(pooled_scores) else (0.0, 1.0)
    pairs = [
        _run_rank_sum_test(first_level, second_level, groups[first_level], groups[second_level])
        for first_level, second_level in combinations(groups, 2)
    ]
    df, effect_size = len(groups) - 1, float(statistic / (len(pooled_scores) - 1))
    return OmnibusTestResult(
        "Kruskal-Wallis",
        float(statistic),
        df,
        float(p_value),
        "epsilon squared",
        effect_size,
        _apply_holm_correction(pairs),
    )


def _apply_holm_correction(pairs: list[PairwiseComparison]) -> list[PairwiseComparison]:
    """Return `pairs` with `p_holm` set. The statsmodels version is slow: it runs the garbage collector per call."""
    sorted_p_values = np.sort([pair.p for pair in pairs])
    adjusted_p_values = np.maximum.accumulate(sorted_p_values * np.arange(len(pairs), 0, -1)).clip(max=1)
    return [pair._replace(p_holm=float(adjusted_p_values[sorted_p_values.searchsorted(pair.p)])) for pair in pairs]


def _run_signed_rank_test(first_level: str, second_level: str, differences: Floats) -> PairwiseComparison:
    """Return Wilcoxon's signed-rank test of paired `differences`, of shape (participant_count,)."""
    differences = differences.round(DECIMAL_PLACES)  # makes ties independent of floating-point summation order
    mean, interval = float(differences.mean()), _compute_mean_interval(differences)
    if not len(nonzero_differences := differences[differences != 0]):
        return PairwiseComparison(first_level, second_level, mean, interval, 0.0, 1.0)
    ranks = stats.rankdata(abs(nonzero_differences))
    effect_size = float((np.sign(nonzero_differences) * ranks).sum() / ranks.sum())
    p_value = (
        _compute_exact_p_value(ranks, nonzero_differences > 0)
        if len(ranks) <= MAX_EXACT_TEST_PAIRS
        else float(stats.wilcoxon(nonzero_differences).pvalue)
    )
    return PairwiseComparison(first_level, second_level, mean, interval, effect_size, p_value)


def _compute_exact_p_value(ranks: Floats, is_positive: NDArray[np.bool_]) -> float:
    """Return the exact two-sided p-value over all sign assignments. Both arrays have shape (pair_count,).

    Ratings often tie, and with ties SciPy's test is slow and exact only up to 13 pairs.
    """
    doubled_ranks = (2 * ranks).astype(int)  # tied ranks are multiples of 0.5
    probabilities = np.zeros(doubled_ranks.sum() + 1)
    probabilities[0] = 1
    for rank in doubled_ranks:
        probabilities = (probabilities + np.roll(probabilities, rank)) / 2
    min_rank_sum = min(doubled_ranks[is_positive].sum(), doubled_ranks[~is_positive].sum())
    return min(2 * float(probabilities[: min_rank_sum + 1].sum()), 1.0)


def _run_rank_sum_test(
    first_level: str, second_level: str, first_scores: Floats, second_scores: Floats
) -> PairwiseComparison:
    """Return the Mann-Whitney test and Welch's interval for two one-dimensional samples."""
    mean_difference = float(first_scores.mean() - second_scores.mean())
    interval = (mean_difference, mean_difference)
    if np.ptp(first_scores) or np.ptp(second_scores):
        mean_variances = np.array([scores.var(ddof=1) / len(scores) for scores in (first_scores, second_scores)])
        df = mean_variances.sum() ** 2 / (mean_variances**2 / [len(first_scores) - 1, len(second_scores) - 1]).sum()
        interval = _compute_t_interval(mean_difference, float(np.sqrt(mean_variances.sum())), float(df))
    if not np.ptp(np.concatenate([first_scores, second_scores])):
        return PairwiseComparison(first_level, second_level, mean_difference, interval, 0.0, 1.0)
    result = stats.mannwhitneyu(first_scores, second_scores)
    effect_size = float(2 * result.statistic / (len(first_scores) * len(second_scores)) - 1)
    return PairwiseComparison(first_level, second_level, mean_difference, interval, effect_size, float(result.pvalue))


def _compute_mean_interval(values: Floats) -> tuple[float, float]:
    """Return the 95% confidence interval of the mean of the one-dimensional array `values`."""
    return _compute_t_interval(float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values))), len(values) - 1)


def _compute_t_interval(mean: float, standard_error: float, df: float) -> tuple[float, float]:
    half_width = float(stats.t.ppf(0.975, df)) * standard_error
    return mean - half_width, mean + half_width


def compute_fleiss_kappa(answers: Sequence[Sequence[str]]) -> float | None:
    """Return Fleiss's kappa, or None if it is undefined: under two cases or raters, or all answers equal.

    Args:
        answers: Shape (case_count, rater_count), with the same raters for every case.
    """
    with guard_optional_imports("Analyzing a study"):
        from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    answer_matrix = np.array(answers)
    if answer_matrix.ndim < 2 or min(answer_matrix.shape) < 2 or (answer_matrix == answer_matrix[0, 0]).all():
        return None
    return float(fleiss_kappa(aggregate_raters(answer_matrix)[0]))
