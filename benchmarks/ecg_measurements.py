"""Accuracy and speed of the ECG measurements, beside NeuroKit2's delineator, and of the check of limb cables.

    python -m benchmarks.ecg_measurements DIRECTORY [ludb] [peer] [carts] [labels] [cables]

DIRECTORY holds `ludb`, `ptbxl` and `chapman` as WFDB records. `peer` needs `pip install neurokit2`. The delineator's
constants were chosen on the odd-numbered LUDB records, so only the even-numbered ones are scored.
"""

import csv
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from scipy import signal

import argxai
from argxai.modalities.series.datasets import read_series_dataset
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.modalities.series.measurements import EcgMeasurements, measure_ecg
from argxai.modalities.series.qrs_detection import Floats
from argxai.modalities.series.signal_format import SeriesFormat
from benchmarks.paths import DATA_DIRECTORY

LUDB_RATE = 500
INTERVAL_NAMES = ("pr_ms", "qrs_ms", "qt_ms")
MUSE_TAGS = {
    "heart_rate": "VentricularRate",
    "pr_ms": "PRInterval",
    "qrs_ms": "QRSDuration",
    "qt_ms": "QTInterval",
    "qrs_axis": "RAxis",
}
# Where the cables for the right arm, the left arm and the left leg are attached. Both legs have one potential.
CABLE_POSITIONS = {
    None: (0, 1, 2),
    "arms": (1, 0, 2),
    "right_arm_left_leg": (2, 1, 0),
    "right_arm_right_leg": (2, 1, 2),
    "left_arm_right_leg": (0, 2, 2),
    "arm_leg": (2, 2, 0),
}
READINGS: dict[str, Callable[[EcgMeasurements], bool]] = {
    "PR > 200": lambda result: (result.pr_ms or 0) > 200,
    "QRS >= 120": lambda result: (result.qrs_ms or 0) >= 120,
    "QTc > 470": lambda result: (result.qtc_ms or 0) > 470,
    "irregular without P": lambda result: result.regularity == "irregular" and not result.has_p_waves,
    "premature wide beat": lambda result: any(
        beat.is_premature and beat.is_wide and not beat.is_dominant for beat in result.beats
    ),
}

type Intervals = dict[str, float]


def summarize_leads(durations_by_lead: Iterable[dict[str, list[float]]]) -> Intervals:
    """Return the 75th percentile over the leads of each lead's median interval, from samples to milliseconds."""
    medians = defaultdict(list)
    for durations in durations_by_lead:
        for name, values in durations.items():
            if np.isfinite(values).any():
                medians[name].append(np.nanmedian(values) * 1000 / LUDB_RATE)
    return {name: float(np.percentile(values, 75)) for name, values in medians.items()}


def compute_marked_durations(marks: list[tuple[int, int, str]]) -> dict[str, list[float]]:
    durations = {"qrs_ms": [offset - onset for onset, offset, wave in marks if wave == "QRS"], "pr_ms": [], "qt_ms": []}
    for (onset, _, wave), (next_onset, next_offset, next_wave) in pairwise(sorted(marks)):
        if (wave, next_wave) == ("P", "QRS"):
            durations["pr_ms"].append(next_onset - onset)
        elif (wave, next_wave) == ("QRS", "T"):
            durations["qt_ms"].append(next_offset - onset)
    return durations


def read_ludb_test_half(directory: Path) -> list[tuple[Floats, Intervals]]:
    """Return each even-numbered record, with the intervals that follow from the cardiologists' marks."""
    marks = defaultdict(lambda: defaultdict(list))
    with (directory / "waves.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if int(row["record"]) % 2 == 0 and row["onset"] and row["offset"]:
                marks[row["record"]][row["lead"]].append((int(row["onset"]), int(row["offset"]), row["wave"]))
    pack = argxai.load_pack("ecg")
    return [
        (
            pack.read(directory / f"{record}.hea").recordings[0].native.samples,
            summarize_leads(map(compute_marked_durations, marks_by_lead.values())),
        )
        for record, marks_by_lead in marks.items()
    ]


def compute_median_errors(references: list[Intervals], estimates: list[Intervals]) -> Intervals:
    """Return the median absolute error of each interval. A marked interval without an estimate is an infinite error."""
    return {
        name: float(
            np.median(
                [
                    abs(estimate.get(name, np.inf) - reference[name])
                    for reference, estimate in zip(references, estimates, strict=True)
                    if name in reference
                ]
            )
        )
        for name in INTERVAL_NAMES
    }


def measure_intervals(samples: Floats, sampling_rate: float = LUDB_RATE) -> Intervals:
    result = measure_ecg(samples, sampling_rate, STANDARD_LEADS)
    return {name: value for name in INTERVAL_NAMES if (value := getattr(result, name)) is not None}


def measure_with_neurokit(samples: Floats, method: str) -> Intervals:
    import neurokit2

    durations_by_lead = []
    for lead_samples in samples:
        try:
            cleaned = neurokit2.ecg_clean(lead_samples, LUDB_RATE)
            _, peaks = neurokit2.ecg_peaks(cleaned, LUDB_RATE)
            _, waves = neurokit2.ecg_delineate(cleaned, peaks["ECG_R_Peaks"], LUDB_RATE, method=method)
            p_onsets, onsets, offsets, t_offsets = (
                np.array(waves[f"ECG_{name}"], dtype=float)
                for name in ("P_Onsets", "R_Onsets", "R_Offsets", "T_Offsets")
            )
            durations = onsets - p_onsets, offsets - onsets, t_offsets - onsets
        except ValueError, IndexError, KeyError:  # it fails on some leads, and the others still give a result
            continue
        durations_by_lead.append(dict(zip(INTERVAL_NAMES, durations, strict=True)))
    return summarize_leads(durations_by_lead)


def print_errors(name: str, measure: Callable[[Floats], Intervals], records: list[tuple[Floats, Intervals]]) -> None:
    measure(records[0][0])
    start = time.process_time()
    estimates = [measure(samples) for samples, _ in records]
    milliseconds = (time.process_time() - start) * 1000 / len(records)
    errors = compute_median_errors([reference for _, reference in records], estimates)
    print(f"{name}, {len(records)} records: median errors {errors}; {milliseconds:.1f} ms of CPU time each")


def report_ludb(directory: Path) -> None:
    records = read_ludb_test_half(directory / "ludb")
    print_errors("argxai, 500 Hz", measure_intervals, records)
    records = [(signal.resample_poly(samples, 1, 5, axis=1, padtype="line"), marks) for samples, marks in records]
    print_errors("argxai, 100 Hz", lambda samples: measure_intervals(samples, 100), records)


def report_peer(directory: Path) -> None:
    records = read_ludb_test_half(directory / "ludb")
    warnings.simplefilter("ignore")
    for method in ("dwt", "prominence"):
        print_errors(f"NeuroKit2 {method}", lambda samples, name=method: measure_with_neurokit(samples, name), records)


def compare_with_cart(path: Path) -> dict[str, tuple[float, float]]:
    """Return each measurement of a MUSE file as (argxai's value, the cart's value)."""
    recording = argxai.load_pack("ecg").read(path).recordings[0].native
    result = measure_ecg(recording.samples, recording.rate, recording.channels)
    cart_values = ElementTree.parse(path).find("RestingECGMeasurements")
    return {name: (round(getattr(result, name)), int(cart_values.findtext(tag))) for name, tag in MUSE_TAGS.items()}


def report_carts(_: Path) -> None:
    for path in sorted((DATA_DIRECTORY / "ecg-formats").glob("muse-*.xml")):
        print(path.name, "(argxai, cart):", compare_with_cart(path))


def read_records(directory: Path, is_selected: Callable[..., bool]) -> list[tuple[Floats, frozenset[str]]]:
    dataset = read_series_dataset(directory, SeriesFormat(leads=STANDARD_LEADS, rate=100))
    return [
        (samples, entry.labels)
        for samples, entry in zip(dataset.signals, dataset.entries, strict=True)
        if is_selected(entry)
    ]


def report_labels(directory: Path) -> None:
    records = read_records(directory / "ptbxl", lambda entry: entry.fold == 9)
    results = [(measure_ecg(samples, 100, STANDARD_LEADS), labels) for samples, labels in records]
    print(f"PTB-XL fold 9: no beats in {sum(not result.beats for result, _ in results)} of {len(results)} records")
    for label in ("NORM", "IAVB", "LBBB", "RBBB", "AF", "PVC"):
        selected = [result for result, labels in results if (labels == {label} if label == "NORM" else label in labels)]
        fractions = (f"{name} {np.mean(list(map(reading, selected))):.1%}" for name, reading in READINGS.items())
        print(f"{label} ({len(selected)}):", ", ".join(fractions))


def reattach_cables(samples: Floats, positions: tuple[int, int, int]) -> Floats:
    """Return a twelve-lead ECG as recorded with its limb cables at `positions`, a value of `CABLE_POSITIONS`."""
    potentials = np.array([0 * samples[0], samples[0], samples[1]])
    right_arm, left_arm, left_leg = attached = potentials[list(positions)]
    limb_leads = [left_arm - right_arm, left_leg - right_arm, left_leg - left_arm, *1.5 * (attached - attached.mean(0))]
    return np.vstack([limb_leads, samples[6:] + potentials.mean(0) - attached.mean(0)])


def report_cables(directory: Path) -> None:
    for name, records in (
        ("PTB-XL fold 9", read_records(directory / "ptbxl", lambda entry: entry.fold == 9)),
        ("Chapman, even numbers", read_records(directory / "chapman", lambda entry: int(entry.name[2:]) % 2 == 0)),
    ):
        for reversal, positions in CABLE_POSITIONS.items():
            sample = records if reversal in (None, "arms") else records[::10]
            results = [measure_ecg(reattach_cables(samples, positions), 100, STANDARD_LEADS) for samples, _ in sample]
            named_fraction = np.mean([result.cable_reversal == reversal for result in results])
            suspected_fraction = np.mean([result.cable_reversal is not None for result in results])
            print(f"{name}, {reversal} ({len(sample)}): right {named_fraction:.1%}, suspected {suspected_fraction:.1%}")


def main() -> None:
    reports = {
        "ludb": report_ludb,
        "peer": report_peer,
        "carts": report_carts,
        "labels": report_labels,
        "cables": report_cables,
    }
    for name in sys.argv[2:] or reports:
        reports[name](Path(sys.argv[1]))


if __name__ == "__main__":
    main()
