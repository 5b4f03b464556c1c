"""Accumulate the agreement of the model's decisions and of the verdicts with the true labels."""

from array import array
from collections import Counter, defaultdict

import numpy as np

from argxai.cohort.row_summaries import RowSummary, select_reported_hypotheses
from argxai.cohort.sampling import CaseCounter, CaseIndex
from argxai.schema.base import round_for_output
from argxai.schema.cohort import CohortCase, CohortPerformance, HypothesisPerformance
from argxai.schema.spec import PackSpec
from argxai.training.metrics import compute_auroc


def _divide_or_none(numerator: float, denominator: int) -> float | None:
    return round_for_output(numerator / denominator) if denominator else None


class _HypothesisAccumulator:
    """The confusion matrix of one hypothesis. The exact AUROC also needs 9 bytes per row."""

    def __init__(self) -> None:
        self._cells = defaultdict[tuple[bool, bool], CaseCounter](CaseCounter)  # by (is_predicted, is_true)
        self._probabilities, self._outcomes = array("d"), array("B")

    def add_case(self, case: CohortCase, is_predicted: bool, is_true: bool, probability: float | None) -> None:
        self._cells[is_predicted, is_true].add_case(case)
        if probability is not None:
            self._probabilities.append(probability)
            self._outcomes.append(is_true)

    def build_result(self, hypothesis: str, threshold: float | None, case_index: CaseIndex) -> HypothesisPerformance:
        true_positives, false_positives, false_negatives, true_negatives = (
            self._cells[is_predicted, is_true].build_group(case_index)
            for is_predicted in (True, False)
            for is_true in (True, False)
        )
        positive_count = true_positives.count + false_negatives.count
        negative_count = true_negatives.count + false_positives.count
        row_count = positive_count + negative_count
        probabilities, outcomes = np.array(self._probabilities), np.array(self._outcomes, dtype=bool)
        has_both_classes = outcomes.any() and not outcomes.all()
        return HypothesisPerformance(
            hypothesis=hypothesis,
            threshold=threshold,
            true_positives=true_positives,
            false_positives=false_positives,
            false_negatives=false_negatives,
            true_negatives=true_negatives,
            sensitivity=_divide_or_none(true_positives.count, positive_count),
            specificity=_divide_or_none(true_negatives.count, negative_count),
            ppv=_divide_or_none(true_positives.count, true_positives.count + false_positives.count),
            npv=_divide_or_none(true_negatives.count, true_negatives.count + false_negatives.count),
            net_benefit=None
            if threshold is None
            else _divide_or_none(true_positives.count - false_positives.count * threshold / (1 - threshold), row_count),
            auroc=round_for_output(float(compute_auroc(outcomes, probabilities))) if has_both_classes else None,
            brier=_divide_or_none(float(np.square(probabilities - outcomes).sum()), len(outcomes)),
            observed_rate=_divide_or_none(positive_count, row_count),
            mean_probability=_divide_or_none(float(probabilities.sum()), len(outcomes)),
        )


class PerformanceAccumulator:
    """Collects the labelled rows of one segment."""

    def __init__(self, spec: PackSpec) -> None:
        """Create empty counters.

        Args:
            spec: Supplies the hypotheses and their thresholds.
        """
        self._thresholds = {name: cutoffs.accept_at for name, cutoffs in spec.cutoffs.items()}
        self._hypotheses = {name: _HypothesisAccumulator() for name in select_reported_hypotheses(spec)}
        self._labelled_count = 0
        self._verdict_counts = Counter[bool | None]()  # by correctness; None: undecided

    def add_row(self, summary: RowSummary) -> None:
        """Count a row, unless it is unlabelled.

        Args:
            summary: The row's summary.
        """
        case = summary.case
        if case.true_hypotheses is None:
            return
        self._labelled_count += 1
        for verdict in case.verdicts:
            is_correct = (verdict.hypothesis in case.true_hypotheses) == (verdict.status == "accepted")
            self._verdict_counts[None if verdict.status == "undecided" else is_correct] += 1
        for name, accumulator in self._hypotheses.items():
            if name in summary.decisions:
                is_true = name in case.true_hypotheses
                accumulator.add_case(case, summary.decisions[name], is_true, case.probabilities.get(name))

    def build_result(self, case_index: CaseIndex) -> CohortPerformance | None:
        """Return the metrics, or None if no row was labelled.

        Args:
            case_index: Receives the cases that the result lists.
        """
        if not self._labelled_count:
            return None
        return CohortPerformance(
            labelled_count=self._labelled_count,
            correct_verdict_count=self._verdict_counts[True],
            incorrect_verdict_count=self._verdict_counts[False],
            undecided_verdict_count=self._verdict_counts[None],
            hypotheses=[
                accumulator.build_result(name, self._thresholds.get(name), case_index)
                for name, accumulator in self._hypotheses.items()
            ],
        )
