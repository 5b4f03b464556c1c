"""Accumulate the conflicts between rules and model, and the reasons for undecided verdicts."""

from collections import Counter, defaultdict

from argxai.argumentation.issues import Position
from argxai.cohort.row_summaries import ConflictKey, RowSummary
from argxai.cohort.sampling import CaseCounter, CaseIndex
from argxai.schema.cohort import CaseVerdict, RuleModelConflict, UndecidedCause


def _to_verdict(position: Position) -> CaseVerdict:
    return CaseVerdict(status="accepted" if position.holds else "rejected", hypothesis=position.hypothesis)


class DisputeAccumulator:
    """Collects the rows with a conflict or without a verdict."""

    def __init__(self) -> None:
        """Create empty counters."""
        self._conflicts = defaultdict[ConflictKey, CaseCounter](CaseCounter)
        self._label_counts = defaultdict[ConflictKey, Counter[str]](Counter)
        self._reasons = defaultdict[str, CaseCounter](CaseCounter)
        self._first_texts: dict[ConflictKey | str, str] = {}

    def add_row(self, summary: RowSummary) -> None:
        """Count a row's conflicts and reasons.

        Args:
            summary: The row's summary.
        """
        for key, text in summary.conflicts.items():
            self._conflicts[key].add_case(summary.case)
            self._first_texts.setdefault(key, text)
            if (true_hypotheses := summary.case.true_hypotheses) is not None:
                self._label_counts[key].update(
                    labelled=1,
                    rule=int((key.rule_position.hypothesis in true_hypotheses) == key.rule_position.holds),
                    model=int((key.model_position.hypothesis in true_hypotheses) == key.model_position.holds),
                )
        for code, text in summary.undecided_reasons.items():
            self._reasons[code].add_case(summary.case)
            self._first_texts.setdefault(code, text)

    def build_conflicts(self, case_index: CaseIndex) -> list[RuleModelConflict]:
        """Return the conflicts by descending count.

        Args:
            case_index: Receives the cases that the result lists.
        """
        return [
            RuleModelConflict(
                rule=key.rule,
                text=self._first_texts[key],
                rule_verdict=_to_verdict(key.rule_position),
                model_verdict=_to_verdict(key.model_position),
                resolution=key.resolution,
                labelled_count=self._label_counts[key]["labelled"],
                rule_correct_count=self._label_counts[key]["rule"],
                model_correct_count=self._label_counts[key]["model"],
                cases=counter.build_group(case_index),
            )
            for key, counter in sorted(self._conflicts.items(), key=lambda entry: (-entry[1].count, entry[0]))
        ]

    def build_undecided_causes(self, case_index: CaseIndex) -> list[UndecidedCause]:
        """Return the reasons for undecided verdicts by descending count.

        Args:
            case_index: Receives the cases that the result lists.
        """
        return [
            UndecidedCause(code=code, text=self._first_texts[code], cases=counter.build_group(case_index))
            for code, counter in sorted(self._reasons.items(), key=lambda entry: (-entry[1].count, entry[0]))
        ]
