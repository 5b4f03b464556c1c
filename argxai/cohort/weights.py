"""Accumulate the findings' weights: means over all rows, and single values of a sample of rows."""

from collections import Counter, defaultdict

from argxai.cohort.row_summaries import RowSummary, RowWeights
from argxai.cohort.sampling import RowSample
from argxai.schema.base import Value, round_for_output
from argxai.schema.cohort import FindingWeights, HypothesisWeights, WeightPoint
from argxai.verbalization.lexicon import Lexicon

MAX_PLOTTED_ROWS = 1000
MAX_PLOTTED_FINDINGS = 12
MAX_PLOTTED_HYPOTHESES = 6  # those that the model most often decides for


class WeightAccumulator:
    """Collects the weights of all rows.

    Attributes:
        sample: The findings and weights of the plotted rows.
    """

    def __init__(self) -> None:
        """Create empty sums."""
        self.sample = RowSample[tuple[dict[str, Value], RowWeights]](MAX_PLOTTED_ROWS)
        self._absolute_sums: defaultdict[str | None, dict[tuple[str, ...], float]] = defaultdict(dict)
        self._finding_counts = defaultdict[str | None, Counter[tuple[str, ...]]](Counter)
        self._row_counts, self._decision_counts = Counter[str | None](), Counter[str | None]()

    def add_row(self, summary: RowSummary) -> None:
        """Add a row's weights.

        Args:
            summary: The row's summary.
        """
        if summary.weights:
            self.sample.add_row(summary.case.row, (summary.findings, summary.weights))
        self._decision_counts.update(name for name, is_predicted in summary.decisions.items() if is_predicted)
        for hypothesis, weights in summary.weights.items():
            self._row_counts[hypothesis] += 1
            self._finding_counts[hypothesis].update(weights.keys())
            sums = self._absolute_sums[hypothesis]
            for finding_ids, weight in weights.items():
                sums[finding_ids] = sums.get(finding_ids, 0.0) + abs(weight)

    def build_result(self, lexicon: Lexicon) -> list[HypothesisWeights]:
        """Return the weights of each hypothesis, the most often predicted one first.

        Args:
            lexicon: Supplies the names of findings and states.
        """
        results, sampled_rows = [], self.sample.get_rows()
        hypotheses = sorted(self._absolute_sums, key=lambda name: (-self._decision_counts[name], name or ""))
        for hypothesis_rank, hypothesis in enumerate(hypotheses):
            findings = []
            ranked_sums = sorted(self._absolute_sums[hypothesis].items(), key=lambda entry: (-entry[1], entry[0]))
            for finding_rank, (finding_ids, absolute_sum) in enumerate(ranked_sums):
                finding = lexicon.spec.finding_by_id.get("+".join(finding_ids))
                is_plotted = hypothesis_rank < MAX_PLOTTED_HYPOTHESES and finding_rank < MAX_PLOTTED_FINDINGS
                points = [
                    WeightPoint(row=row_number, value=values.get(finding.id) if finding else weight, weight=weight)
                    for row_number, (values, weights) in (sampled_rows.items() if is_plotted else ())
                    if (weight := weights.get(hypothesis, {}).get(finding_ids)) is not None
                ]
                findings.append(
                    FindingWeights(
                        id="+".join(finding_ids),
                        name=", ".join(lexicon.get_finding_view(finding_id).name for finding_id in finding_ids),
                        unit=finding.unit if finding else None,
                        states={state: lexicon.get_finding_view(finding.id, state).label for state in finding.states}
                        if finding
                        else {},
                        count=self._finding_counts[hypothesis][finding_ids],
                        mean_absolute_weight=round_for_output(absolute_sum / self._row_counts[hypothesis]),
                        points=points,
                    )
                )
            results.append(HypothesisWeights(hypothesis=hypothesis, findings=findings))
        return results
