"""Accumulate the verdicts, recurring arguments and performance of all rows or of one subgroup."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from argxai.cohort.performance import PerformanceAccumulator
from argxai.cohort.row_summaries import ArgumentKey, RowSummary
from argxai.cohort.sampling import CaseCounter, CaseIndex
from argxai.pack import Pack
from argxai.schema.base import round_for_output
from argxai.schema.cohort import CohortSegment, RecurringArgument, RecurringArgumentKind, VerdictCount


@dataclass
class _ArgumentTotals:
    text: str
    cases: CaseCounter = field(default_factory=CaseCounter)
    weight_sum: float = 0.0
    minimum: float = math.inf
    maximum: float = -math.inf


class SegmentAccumulator:
    """Collects the rows of one `CohortSegment`.

    Attributes:
        cases: All rows added so far.
    """

    def __init__(self, pack: Pack, lang: str, name: str, argument_limits: Mapping[RecurringArgumentKind, int]) -> None:
        """Create empty counters.

        Args:
            pack: Supplies the hypotheses and the wording.
            lang: The language of the arguments' texts.
            name: The segment's localized name.
            argument_limits: The maximum number of reported arguments by kind. Other kinds are ignored.
        """
        self.cases = CaseCounter()
        self._name, self._argument_limits = name, argument_limits
        self._lexicon, self._messages = pack.verbalizer.get_renderer(lang).lexicon, pack.load_messages(lang)
        self._verdicts = defaultdict[tuple[Any, str | None], CaseCounter](CaseCounter)  # by status and hypothesis
        self._arguments: dict[ArgumentKey, _ArgumentTotals] = {}
        self._performance = PerformanceAccumulator(pack.spec)

    def add_row(self, summary: RowSummary) -> None:
        """Count a row.

        Args:
            summary: The row's summary.
        """
        self.cases.add_case(summary.case)
        self._performance.add_row(summary)
        for verdict in summary.case.verdicts:
            self._verdicts[verdict.status, verdict.hypothesis].add_case(summary.case)
        for key, occurrence in summary.arguments.items():
            if key.kind not in self._argument_limits:
                continue
            if (totals := self._arguments.get(key)) is None:
                totals = self._arguments[key] = _ArgumentTotals(occurrence.text)
            totals.cases.add_case(summary.case)
            totals.weight_sum += occurrence.weight or 0
            if (number := occurrence.number) is not None:
                totals.minimum, totals.maximum = min(totals.minimum, number), max(totals.maximum, number)

    def build_result(self, case_index: CaseIndex) -> CohortSegment:
        """Return the segment's statistics.

        Args:
            case_index: Receives the cases that the result lists.
        """
        arguments, kind_counts = [], Counter[str]()
        for key, totals in sorted(self._arguments.items(), key=lambda entry: (-entry[1].cases.count, repr(entry[0]))):
            kind_counts[key.kind] += 1
            if kind_counts[key.kind] <= self._argument_limits[key.kind]:
                arguments.append(self._build_argument(key, totals, case_index))
        verdicts = [
            VerdictCount(status=status, hypothesis=hypothesis, cases=counter.build_group(case_index))
            for (status, hypothesis), counter in self._verdicts.items()
        ]
        return CohortSegment(
            name=self._name,
            cases=self.cases.build_group(case_index),
            verdicts=sorted(verdicts, key=lambda verdict: (verdict.status, verdict.hypothesis or "")),
            arguments=arguments,
            performance=self._performance.build_result(case_index),
        )

    def _build_argument(self, key: ArgumentKey, totals: _ArgumentTotals, case_index: CaseIndex) -> RecurringArgument:
        return RecurringArgument(
            kind=key.kind,
            hypothesis=key.hypothesis,
            stance=key.stance,
            findings=list(key.findings),
            state=key.state,
            value_range=(totals.minimum, totals.maximum) if key.is_numeric else None,
            rule=key.rule,
            text=totals.text or self._describe_findings(key, totals),
            mean_weight=round_for_output(totals.weight_sum / totals.cases.count) if totals.weight_sum else None,
            cases=totals.cases.build_group(case_index),
        )

    def _describe_findings(self, key: ArgumentKey, totals: _ArgumentTotals) -> str:
        get_view = self._lexicon.get_finding_view
        name = ", ".join(get_view(finding_id).name for finding_id in key.findings)
        if key.kind == "counterfactual" or len(key.findings) != 1:
            return name
        if key.is_numeric:
            label = get_view(key.findings[0], totals.maximum).label
            if totals.minimum < totals.maximum:
                low = self._lexicon.locale.format_number(totals.minimum)
                label = self._messages.format("names.range_closed", low=low, high=label)
        elif key.state is None:
            label = self._messages.format("weights.not_measured")
        else:
            label = get_view(key.findings[0], key.state).label
        return f"{name}: {label}"
