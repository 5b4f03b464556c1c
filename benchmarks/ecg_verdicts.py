"""Measure the `ecg` pack's final verdicts, alerts and text lengths, after its criteria and doubts have argued.

    python -m benchmarks.ecg_verdicts [--fold 9] [--texts 150]

`ARGXAI_DATA` must contain the whole of PTB-XL. Use fold 8 to choose limits, and fold 9 for final figures alone.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import argxai
from argxai.modalities.series.label_tables import LABEL_TABLE_READERS
from argxai.options import ExplainOptions
from argxai.pack import Pack
from argxai.schema.case import Case
from argxai.schema.errors import CaseError
from benchmarks.paths import DATA_DIRECTORY

ALERT_GROUPS = {"ST": {"acute_infarction", "st_elevation"}, "rhythm": {"dangerous_rhythm", "extreme_rate", "av_block"}}
ALERT_GROUPS |= {"QT": {"very_long_qt"}, "emergency": {"acute_infarction", "dangerous_rhythm"}}
STATUSES = ("accepted", "undecided", "rejected")
# Swapping the arm cables negates lead I, and exchanges II with III and aVR with aVL.
ARM_SWAP_ORDER, ARM_SWAP_SIGNS = [0, 2, 1, 4, 3, *range(5, 12)], np.array([-1] + [1] * 11, dtype=np.float32)


class RecordResult(NamedTuple):
    true_labels: frozenset[str]
    statuses: dict[str, str]
    alert_ids: set[str]
    doubt_codes: set[str]
    disputed_labels: set[str]


def evaluate_record(pack: Pack, case: Case | None, true_labels: frozenset[str]) -> RecordResult:
    """Return the verdicts on one record. A record that the reader or the model refuses is undecided."""
    try:
        evaluation = pack.evaluate(case) if case else None
    except CaseError:
        evaluation = None
    if evaluation is None:
        return RecordResult(
            true_labels, dict.fromkeys(pack.spec.hypothesis_ids, "undecided"), set(), {"refused"}, set()
        )
    return RecordResult(
        true_labels,
        {str(verdict.issue.label): verdict.status for verdict in evaluation.issue_verdicts},
        {raised_alert.alert.id for raised_alert in evaluation.alerts},
        {item.code for item in evaluation.case_graph.evidence if item.kind == "doubt"},
        {str(verdict.issue.label) for verdict in evaluation.issue_verdicts if verdict.conflicts},
    )


def format_percent(flags: Sequence[bool]) -> str:
    return f"{100 * np.mean(flags):.1f}"


def print_verdicts(results: Sequence[RecordResult], labels: Sequence[str]) -> None:
    print("| Label | Records | With it, %: accepted / undecided / rejected | Without it | Disputed, % of all |")
    for label in labels:
        groups = [[result for result in results if (label in result.true_labels) == side] for side in (True, False)]
        cells = [
            " / ".join(format_percent([result.statuses[label] == status for result in group]) for status in STATUSES)
            for group in groups
        ]
        disputed_percent = format_percent([label in result.disputed_labels for result in results])
        print(f"| `{label}` | {len(groups[0])} | {' | '.join(cells)} | {disputed_percent} |")
    for label in ("MI", "AF"):
        statuses = [result.statuses["NORM"] for result in results if label in result.true_labels]
        print(f"{label} accepted as NORM: {statuses.count('accepted')} of {len(statuses)}")
    statuses = [result.statuses["NORM"] for result in results if result.true_labels == {"NORM"}]
    print(f"NORM and no other label: {statuses.count('accepted')} of {len(statuses)} accepted")
    print("Doubts:", dict(Counter(code for result in results for code in result.doubt_codes)), "of", len(results))


def print_alerts(results: Sequence[RecordResult]) -> None:
    print(f"| Records, % with an alert | {' | '.join(ALERT_GROUPS)} |")
    for label in ("NORM", "LBBB", "RBBB", "PACE", "HYP", "MI", "AF"):
        group = [result for result in results if label in result.true_labels]
        cells = [format_percent([bool(result.alert_ids & ids) for result in group]) for ids in ALERT_GROUPS.values()]
        print(f"| `{label}` | {' | '.join(cells)} |")


def print_word_counts(pack: Pack, cases: Sequence[Case]) -> None:
    evaluations = [pack.evaluate(case) for case in cases]
    for style, counts_alerts in (("adaptive", True), ("brief", False)):
        word_counts = [
            sum(len(sentence.text.split()) for sentence in sentences if counts_alerts or sentence.role != "alert")
            for evaluation in evaluations
            for lang in ("en", "de")
            for audience in ("expert", "patient")
            if (
                sentences := pack.verbalize(
                    evaluation, ExplainOptions(style=style, lang=lang, audience=audience)
                ).sentences
            )
        ]
        print(
            f"{style}, {len(cases)} abnormal records: median {np.median(word_counts):.0f}, max {max(word_counts)} words"
        )


def swap_arm_cables(case: Case) -> Case:
    recording = case.recordings[0]
    samples = recording.samples[ARM_SWAP_ORDER] * ARM_SWAP_SIGNS[:, None]
    return Case(case.findings, recordings=(recording.replace_samples(samples),))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fold", type=int, default=9)
    parser.add_argument("--texts", type=int, default=150, help="The number of records to word, and to swap cables in.")
    arguments = parser.parse_args()
    table_path = DATA_DIRECTORY / "ptbxl" / "ptbxl_database.csv"
    entries = LABEL_TABLE_READERS[table_path.name](table_path).entries
    entries = [entry for entry in entries if entry.fold == arguments.fold]
    random.Random(0).shuffle(entries)
    pack = argxai.load_pack("ecg")
    verdict_pack = pack.replace_explainers({"series_doubt": pack.explainers["series_doubt"]})
    results, readable_cases = [], []
    for entry in entries:
        try:
            case = pack.read(table_path.parent / f"{entry.name}.hea")
        except CaseError:
            case = None
        results.append(evaluate_record(verdict_pack, case, entry.labels))
        if case and "refused" not in results[-1].doubt_codes:
            readable_cases.append((case, "NORM" in entry.labels))
    print_verdicts(results, pack.spec.hypothesis_ids)
    print_alerts(results)
    normal_cases = [case for case, is_normal in readable_cases if is_normal][: arguments.texts]
    swapped_results = [evaluate_record(verdict_pack, swap_arm_cables(case), frozenset()) for case in normal_cases]
    named_count = sum("cable_reversal" in result.doubt_codes for result in swapped_results)
    normal_count = sum(result.statuses["NORM"] == "accepted" for result in swapped_results)
    print(
        f"Arm cables swapped in {len(normal_cases)} normal records: {named_count} named, {normal_count} called normal"
    )
    print_word_counts(pack, [case for case, is_normal in readable_cases if not is_normal][: arguments.texts])


if __name__ == "__main__":
    main()
