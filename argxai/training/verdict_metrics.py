"""Measure a pack's verdicts, subtypes and alerts, which are known only once each case is explained."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.explanation import Explanation
from argxai.training.table_labels import OTHER_CAUSE_INDEX, RowAnnotation

_COUNTED_SEVERITIES = ("urgent", "emergency")
_MAX_LISTED_LINES = 20


class LabelledCase(NamedTuple):
    """A case with what its table row says is true."""

    case: Case
    true_label: int | list[int]  # a hypothesis index, `OTHER_CAUSE_INDEX`, or a binary value for each label
    annotation: RowAnnotation
    line: int


def compute_verdict_metrics(pack: Pack, labelled_cases: Sequence[LabelledCase]) -> dict[str, Any]:
    """Return the metrics `verdicts` and `accepted` and, where the rows are annotated, `subtypes` and `alerts`.

    A fraction whose denominator is 0 is None.

    Args:
        pack: Explains each case.
        labelled_cases: Cases that are possible under the pack's model.
    """
    verdict_counts = dict.fromkeys(("right", "wrong", "undecided"), 0)
    subtype_counts: Counter[str] = Counter()
    case_counts: Counter[bool] = Counter()
    alert_counts: Counter[bool] = Counter()
    missed_lines = []
    for case, true_label, annotation, line in labelled_cases:
        explanation = pack.explain(case)
        for outcome in _iter_verdict_outcomes(pack.spec.hypothesis_ids, explanation, true_label):
            verdict_counts[outcome] += 1
        if annotation.subtype is not None:
            subtype_counts["cases"] += 1
            subtype_counts["top"] += _is_top_subtype(explanation, annotation.subtype)
            if explanation.verdict.subtype is not None:
                subtype_counts["accepted"] += 1
                subtype_counts["wrong"] += explanation.verdict.subtype != annotation.subtype
        if annotation.is_dangerous is not None:
            has_alert = any(alert.severity in _COUNTED_SEVERITIES for alert in explanation.alerts)
            case_counts[annotation.is_dangerous] += 1
            alert_counts[annotation.is_dangerous] += has_alert
            if annotation.is_dangerous and not has_alert:
                missed_lines.append(line)

    metrics: dict[str, Any] = {"verdicts": verdict_counts}
    if pack.spec.mode == "exclusive":
        accepted_count = verdict_counts["right"] + verdict_counts["wrong"]
        metrics["accepted"] = {
            "fraction": _compute_fraction(accepted_count, len(labelled_cases)),
            "error_rate": _compute_fraction(verdict_counts["wrong"], accepted_count),
        }
    if subtype_counts:
        metrics["subtypes"] = {
            "cases": subtype_counts["cases"],
            "accuracy": _compute_fraction(subtype_counts["top"], subtype_counts["cases"]),
            "accepted": subtype_counts["accepted"],
            "wrong": subtype_counts["wrong"],
        }
    if case_counts:
        metrics["alerts"] = {
            "dangerous_cases": case_counts[True],
            "sensitivity": _compute_fraction(alert_counts[True], case_counts[True]),
            "benign_cases": case_counts[False],
            "benign_alert_rate": _compute_fraction(alert_counts[False], case_counts[False]),
        }
        if missed_lines:
            metrics["alerts"]["missed_lines"] = missed_lines[:_MAX_LISTED_LINES]
    return metrics


def _iter_verdict_outcomes(
    hypothesis_ids: tuple[str, ...], explanation: Explanation, true_label: int | list[int]
) -> Iterator[str]:
    """Yield "right", "wrong" or "undecided" for each verdict of a case."""
    for verdict in explanation.verdicts or [explanation.verdict]:
        if verdict.status == "undecided":
            yield "undecided"
        elif isinstance(true_label, list):
            assert verdict.label is not None
            is_right = true_label[hypothesis_ids.index(verdict.label)] == (verdict.status == "accepted")
            yield "right" if is_right else "wrong"
        else:
            is_right = true_label != OTHER_CAUSE_INDEX and verdict.hypothesis == hypothesis_ids[true_label]
            yield "right" if is_right else "wrong"


def _is_top_subtype(explanation: Explanation, subtype_id: str) -> bool:
    """Return whether a subtype is the most probable of its siblings, whichever hypothesis leads."""
    return any(
        max(estimate.subtypes, key=lambda subtype: subtype.probability).id == subtype_id
        for estimate in explanation.prediction.hypotheses
        if estimate.subtypes
    )


def _compute_fraction(count: int, total_count: int) -> float | None:
    return round(count / total_count, 4) if total_count else None
