"""Measure Native Guide's success rate, counterfactual size and plausibility, and the effect of each extension.

    python -m benchmarks.ecg_counterfactuals [ucr] [labels] [extensions]

Every counterfactual is validated by another run of the model. `ARGXAI_DATA` must contain the whole of PTB-XL.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, cast

import numpy as np
from sklearn.neighbors import LocalOutlierFactor

import argxai
from argxai.families.series.explainers.native_guide.goal import NativeGuideOptions, SeriesGoal
from argxai.families.series.explainers.native_guide.plausibility import check_plausibility
from argxai.families.series.explainers.native_guide.result import SeriesCounterfactual
from argxai.families.series.explainers.native_guide.search import find_counterfactual
from argxai.families.series.model import SeriesAnalysis, SeriesModel
from argxai.figures.ecg import changed_signal
from argxai.modalities.series.datasets import SeriesDataset, read_series_dataset
from argxai.modalities.series.label_tables import LABEL_TABLE_READERS, PTBXL_SUPERCLASSES
from argxai.modalities.series.leads import STANDARD_LEADS, compute_einthoven_error
from argxai.models.onnx import open_session
from argxai.pack import Pack
from argxai.schema.case import Case, Recording
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Counterfactual, NoCounterfactual
from argxai.training.series.splits import split_dataset
from benchmarks.ecg_accuracy import get_or_train_pack
from benchmarks.paths import DATA_DIRECTORY

TEST_FOLD = 9
RECORDS_PER_DIRECTION = 8
ABLATION_RECORD_COUNT = 24
PUBLISHED_OPTIONS = {"synchronise": False, "normalise": False, "select_leads": False}
PUBLISHED_OPTIONS |= {"blend": False, "einthoven": False, "shrink": False}
ABLATION_STEPS: dict[str, dict[str, Any]] = {
    "none": {},
    "+ beats synchronised": {"synchronise": True},
    "+ amplitude normalised": {"normalise": True},
    "+ only the leads that matter": {"select_leads": True},
    "+ limb leads tied": {"einthoven": True},
    "+ seams blended": {"blend": True},
    "+ shrunk": {"shrink": True},
}
VARIANTS: dict[str, dict[str, Any]] = {
    "the same, boundary at 0.8": {"confidence": 0.8},
    "the same, points for the window": {"swap": "points"},
}


def analyze_records(model: SeriesModel, records: SeriesDataset) -> list[SeriesAnalysis]:
    cases = (
        Case(recordings=(Recording("", signal, records.signal_format.rate, records.signal_format.leads),))
        for signal in records.signals
    )
    return [model.analyze_case(case) for case in cases]


def list_test_records() -> list[tuple[Path, frozenset[str]]]:
    """Return the header and the labels of each record of PTB-XL's test fold, in a seeded random order."""
    table_path = DATA_DIRECTORY / "ptbxl" / "ptbxl_database.csv"
    entries = [entry for entry in LABEL_TABLE_READERS[table_path.name](table_path).entries if entry.fold == TEST_FOLD]
    random.Random(0).shuffle(entries)
    return [(table_path.parent / f"{entry.name}.hea", entry.labels) for entry in entries]


def is_valid(session: Any, goal: SeriesGoal, result: SeriesCounterfactual) -> bool:
    return bool(session.run(["probabilities"], {"signal": result.signal[None]})[0][0].argmax() == goal.label_index)


def benchmark_ucr() -> None:
    training, _, _, test, _ = split_dataset(read_series_dataset(DATA_DIRECTORY / "ucr" / "ECG200_TRAIN.tsv"), None)
    detector = LocalOutlierFactor(round(len(training.signals) ** 0.5), novelty=True).fit(training.signals[:, 0])
    print(f"ECG200: {np.mean(detector.predict(test.signals[:, 0]) < 0):.0%} of the unchanged test series are outliers")
    pack_directory = get_or_train_pack("ECG200-fcn")
    model = cast(SeriesModel, argxai.load_pack(pack_directory).model)
    session = open_session(pack_directory / "model.onnx")
    for name, options in {
        "as published": NativeGuideOptions.model_validate(PUBLISHED_OPTIONS),
        "default": NativeGuideOptions(),
    }.items():
        queries = [
            (analysis, SeriesGoal(int(analysis.network_output.probabilities.argmin()), False))
            for analysis in analyze_records(model, test)
        ]
        successes = [
            (analysis, goal, result)
            for analysis, goal in queries
            if (result := find_counterfactual(analysis, goal, options))
        ]
        pairs = [
            (result.change[0], _compute_neighbour_difference(analysis, goal)) for analysis, goal, result in successes
        ]
        l1, l2 = (
            np.mean(
                [
                    np.linalg.norm(change, order) / np.linalg.norm(neighbour_change, order)
                    for change, neighbour_change in pairs
                ]
            )
            for order in (1, 2)
        )
        print(
            f"  {name:13} found {len(successes)} of {len(queries)}, "
            f"valid {sum(is_valid(session, goal, result) for _, goal, result in successes)}, "
            f"L1 {l1:.3f} and L2 {l2:.3f} of the neighbour's, "
            f"outliers {np.mean(detector.predict([result.signal[0] for *_, result in successes]) < 0):.0%}"
        )


def _compute_neighbour_difference(analysis: SeriesAnalysis, goal: SeriesGoal) -> np.ndarray:
    row, _ = next(analysis.neighbour_search.iter_nearest(analysis.guides.sides[:, goal.label_index] == 1))
    return (analysis.guides.waveforms[row] - analysis.trace.values)[0]


def benchmark_labels() -> None:
    """Remove each label from records that have it, and add it to records that lack it, through the public interface."""
    pack, records = argxai.load_pack("ecg"), list_test_records()
    print("| Label | Removed | Added | Valid | Plausible | In clinical terms |\n" + "|---" * 6 + "|")
    totals = Counter[str]()
    for label_index, label in enumerate(pack.spec.hypothesis_ids):
        counts = Counter[str]()
        for direction, removes_label in (("removed", True), ("added", False)):
            # Each label is added to other records.
            paths = [path for path, labels in records if (label in labels) == removes_label]
            start = 0 if removes_label else 2 * RECORDS_PER_DIRECTION * label_index
            for checks in islice(iter_checks(pack, paths[start:], label, removes_label), RECORDS_PER_DIRECTION):
                counts.update({f"{direction}_total": 1, direction: int(bool(checks)), **checks})
        totals.update(counts)
        _print_counts(f"`{label}`", counts)
    _print_counts("All", totals)


def iter_checks(pack: Pack, paths: list[Path], label: str, removes_label: bool) -> Iterator[dict[str, int]]:
    """Yield the checks of each record's counterfactual for a label, or an empty dict if none was found.

    A record is skipped if the pack cannot read it, or if the model is already on the other side.
    """
    cutoffs = pack.spec.cutoffs.get(label)
    accept_at, reject_at = (cutoffs.accept_at, cutoffs.reject_at or cutoffs.accept_at) if cutoffs else (0.5, 0.5)
    for path in paths:
        try:
            case = pack.read(path)
            probability = _predict_label(pack, case, label)
        except CaseError:
            continue
        if (probability >= accept_at) != removes_label:
            continue
        explanation = pack.explain(case, target=label, options={"native_guide": {"max_labels": 1}})
        for evidence in explanation.evidence:
            if isinstance(evidence, NoCounterfactual):
                yield {}
            elif isinstance(evidence, Counterfactual):
                counterfactual = Counterfactual.model_validate_json(evidence.model_dump_json())
                recording = case.recordings[0].replace_samples(changed_signal(pack.model, case, counterfactual))
                probability = _predict_label(pack, Case(recordings=(recording,)), label)
                is_reversed = probability <= reject_at if removes_label else probability >= accept_at
                yield {
                    "valid": int(is_reversed and abs(probability - (counterfactual.probability or 0)) < 1e-4),
                    "plausible": int(evidence.checks["plausibility"].passed),
                    "worded": int("effects" in counterfactual.details),
                }


def _predict_label(pack: Pack, case: Case, label: str) -> float:
    return float(pack.model.predict([case])[0, pack.spec.hypothesis_ids.index(label)])


def _print_counts(name: str, counts: Counter[str]) -> None:
    found_counts = [f"{counts[direction]} of {counts[f'{direction}_total']}" for direction in ("removed", "added")]
    print(
        "|",
        " | ".join(map(str, [name, *found_counts, counts["valid"], counts["plausible"], counts["worded"]])),
        "|",
        flush=True,
    )


def benchmark_extensions() -> None:
    """Take the likeliest of the five superclasses across one half, by a swap of the waveform alone."""
    pack = argxai.load_pack("ecg")
    model, queries = cast(SeriesModel, pack.model), []
    label_indices = [pack.spec.hypothesis_ids.index(label) for label in PTBXL_SUPERCLASSES]
    for path, _ in list_test_records()[:ABLATION_RECORD_COUNT]:
        analysis = model.analyze_case(pack.read(path))
        probabilities = analysis.network_output.probabilities
        label_index = label_indices[probabilities[label_indices].argmax()]
        queries.append((analysis, label_index, bool(probabilities[label_index] >= 0.5)))
    print("| Extensions | Found | Leads | Samples | Size | Seam | Einthoven | Plausible |\n" + "|---" * 8 + "|")
    settings: dict[str, Any] = dict(PUBLISHED_OPTIONS)
    for name, step in (ABLATION_STEPS | VARIANTS).items():
        options = NativeGuideOptions.model_validate(settings | step)
        settings |= step if name in ABLATION_STEPS else {}
        successes = [
            (analysis, result)
            for analysis, label_index, removes_label in queries
            for goal in [SeriesGoal(label_index, True, removes_label, options.confidence)]
            if (result := find_counterfactual(analysis, goal, options))
        ]
        leads, samples, size, boundary_step, limb_error, plausible_fraction = np.mean(
            [_compute_metrics(*pair) for pair in successes], axis=0
        )
        print(
            f"| {name} | {len(successes) / len(queries):.0%} | {leads:.1f} | {samples:.1%} | {size:.2f} "
            f"| {boundary_step:.2f} | {limb_error:.2f} | {plausible_fraction:.0%} |",
            flush=True,
        )


def _compute_metrics(analysis: SeriesAnalysis, result: SeriesCounterfactual) -> tuple[float, ...]:
    change = result.signal - analysis.trace.values
    change_mask = np.abs(change) > 1e-6
    boundary_mask = change_mask[:, 1:] != change_mask[:, :-1]
    return (
        float(change_mask.any(1).sum()),
        float(change_mask.mean()),
        float(np.abs(change).sum() / 100),  # mV times seconds, over all leads
        float(
            np.abs(np.diff(change))[boundary_mask].max(initial=0)
        ),  # mV: the largest step at which a change begins or ends
        compute_einthoven_error(change, STANDARD_LEADS),
        float(check_plausibility(analysis, result).passed),
    )


if __name__ == "__main__":
    benchmarks = {"ucr": benchmark_ucr, "labels": benchmark_labels, "extensions": benchmark_extensions}
    for benchmark_name in sys.argv[1:] or benchmarks:
        benchmarks[benchmark_name]()
