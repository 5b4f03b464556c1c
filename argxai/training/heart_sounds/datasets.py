"""Readers for the Yaseen, CirCor and BMD-HS data sets, with deterministic splits by source or patient."""

import csv
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from argxai.schema.errors import CaseError

DatasetSplit = Literal["train", "development", "test"]
YASEEN_FOLD_COUNT = 4
_INDEX_FILES = {"yaseen": ["groups.csv"], "circor": ["recordings.csv", "training_data.csv"], "bmdhs": ["train.csv"]}

# The interval of systole or diastole, as fractions, that each CirCor timing label denotes. Fixed before training.
TIMING_INTERVALS = {"Holo": (0.0, 1.0), "Early": (0.0, 0.5), "Mid": (0.25, 0.75), "Late": (0.5, 1.0)}


@dataclass(frozen=True)
class YaseenClip:
    """One labelled clip of the Yaseen data set, with its source recording and its splits."""

    path: Path
    label: str
    source: str
    fold: int  # of the cross-validation by source
    is_paper_test: bool  # in the held-out half of the paper's split by clip


@dataclass(frozen=True)
class StateAnnotation:
    """An annotated interval of one heart cycle state: 1 is S1, 2 is systole, 3 is S2 and 4 is diastole."""

    start_seconds: float
    end_seconds: float
    state: int


@dataclass(frozen=True)
class CircorRecording:
    """One recording of the CirCor data set, with its segmentation and murmur labels."""

    path: Path
    subject: str
    split: DatasetSplit
    patient_murmur: str  # Present, Absent or Unknown
    has_murmur_at_site: bool
    annotations: list[StateAnnotation]
    timings: dict[int, tuple[float, float]]  # by state, the interval that the clinician's timing label denotes

    @property
    def murmur_spans(self) -> list[tuple[float, float]]:
        """Return the murmur's (start, end) times in seconds, derived from `annotations` and `timings`."""
        return [
            (
                annotation.start_seconds + low * (annotation.end_seconds - annotation.start_seconds),
                annotation.start_seconds + high * (annotation.end_seconds - annotation.start_seconds),
            )
            for state, (low, high) in self.timings.items()
            for annotation in self.annotations
            if annotation.state == state
        ]


@dataclass(frozen=True)
class BmdPatient:
    """One patient of the BMD-HS data set, with valve diseases and four recordings."""

    id: str
    diseases: frozenset[str]  # of AS, AR, MR and MS; empty when healthy
    paths_by_site: dict[str, Path]  # by Aor, Pul, Tri and Mit


def _read_csv_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def _resolve_recording_path(directory: Path, stem: str) -> Path:
    """Return the FLAC path if it exists, and otherwise the WAV path, which the published data sets use."""
    flac_path = directory / f"{stem}.flac"
    return flac_path if flac_path.exists() else directory / f"{stem}.wav"


def hash_to_bucket(key: str, bucket_count: int) -> int:
    """Return a bucket index from the CRC-32 of a key, which is stable across processes.

    Args:
        key: The string to hash.
        bucket_count: The exclusive upper bound of the result.
    """
    return zlib.crc32(key.encode()) % bucket_count


def read_yaseen(dataset_directory: Path) -> list[YaseenClip]:
    """Read the Yaseen index and assign each source to a cross-validation fold.

    Within each class, sources are assigned in descending order of size to the fold with the fewest clips of that class.

    Args:
        dataset_directory: Contains `groups.csv` and the audio files.

    Returns:
        The clips, in the order of `groups.csv`.
    """
    rows = _read_csv_rows(dataset_directory / "groups.csv")
    fold_by_source: dict[str, int] = {}
    paper_test_files: set[str] = set()
    for fold_offset, label in enumerate(sorted({row["label"] for row in rows})):
        class_rows = [row for row in rows if row["label"] == label]
        fold_sizes = dict.fromkeys([(fold + fold_offset) % YASEEN_FOLD_COUNT for fold in range(YASEEN_FOLD_COUNT)], 0)
        for source, clip_count in Counter(row["group"] for row in class_rows).most_common():
            fold_by_source[source] = min(fold_sizes, key=fold_sizes.__getitem__)
            fold_sizes[fold_by_source[source]] += clip_count
        shuffled_files = sorted(
            (row["file"] for row in class_rows), key=lambda file_name: hash_to_bucket(file_name, 2**32)
        )
        paper_test_files.update(shuffled_files[: len(class_rows) // 2])
    return [
        YaseenClip(
            dataset_directory / row["file"],
            row["label"],
            row["group"],
            fold_by_source[row["group"]],
            row["file"] in paper_test_files,
        )
        for row in rows
    ]


def _parse_timings(patient_row: dict[str, str]) -> dict[int, tuple[float, float]]:
    return {
        state: interval
        for state, column in ((2, "Systolic murmur timing"), (4, "Diastolic murmur timing"))
        for prefix, interval in TIMING_INTERVALS.items()
        if patient_row[column].startswith(prefix)
    }


def read_circor(dataset_directory: Path) -> list[CircorRecording]:
    """Return the CirCor recordings, split by subject into train, development and test in the ratio 6:1:3.

    Args:
        dataset_directory: Contains `recordings.csv`, `training_data.csv` and the directory `training_data`.
    """
    patient_rows = {row["Patient ID"]: row for row in _read_csv_rows(dataset_directory / "training_data.csv")}
    recordings = []
    for row in _read_csv_rows(dataset_directory / "recordings.csv"):
        path = _resolve_recording_path(dataset_directory / "training_data", row["record"])
        lines = [line.split() for line in path.with_suffix(".tsv").read_text(encoding="utf-8").splitlines()]
        annotations = [
            StateAnnotation(float(line[0]), float(line[1]), int(line[2])) for line in lines if line and line[2] != "0"
        ]
        bucket = hash_to_bucket(row["subject_group"], 10)
        split: DatasetSplit = "train" if bucket < 6 else "development" if bucket == 6 else "test"
        has_murmur_at_site = row["murmur_at_site"] == "1"
        timings = _parse_timings(patient_rows[row["patient_id"]]) if has_murmur_at_site else {}
        recordings.append(
            CircorRecording(
                path, row["subject_group"], split, row["patient_murmur"], has_murmur_at_site, annotations, timings
            )
        )
    return recordings


def read_bmdhs(dataset_directory: Path) -> list[BmdPatient]:
    """Return the BMD-HS patients.

    Args:
        dataset_directory: Contains `train.csv` and the directory `train`.
    """
    return [
        BmdPatient(
            row["patient_id"],
            frozenset(disease for disease in ("AS", "AR", "MR", "MS") if row[disease] == "1"),
            {
                site: _resolve_recording_path(dataset_directory / "train", row[site])
                for site in ("Aor", "Pul", "Tri", "Mit")
            },
        )
        for row in _read_csv_rows(dataset_directory / "train.csv")
    ]


def check_datasets(data_directory: Path, dataset_names: Sequence[str]) -> None:
    """Check that the index files of the data sets exist, so that a long run fails early.

    Args:
        data_directory: Contains one subdirectory per data set.
        dataset_names: Any of "yaseen", "circor" and "bmdhs".

    Raises:
        CaseError: If an index file is missing.
    """
    for dataset_name in dataset_names:
        for index_file in _INDEX_FILES[dataset_name]:
            if not (data_directory / dataset_name / index_file).is_file():
                hint = f"Pass the directory that contains {', '.join(dataset_names)}, in the layout of docs/murmur.md."
                raise CaseError(
                    f"The data directory {data_directory} does not contain {dataset_name}/{index_file}.",
                    field="data",
                    cure=hint,
                )
