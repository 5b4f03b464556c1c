"""Read patients with recordings and labels, from CirCor and BMD-HS or from a user's table of reports or labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from argxai.io.names import NormalizedNameIndex, normalize_name
from argxai.io.sites import resolve_site, split_site_suffix
from argxai.io.tables.reader import open_table
from argxai.modalities.audio.reader import AUDIO_SUFFIXES
from argxai.schema.errors import CaseError
from argxai.training.heart_sounds.datasets import check_datasets, read_bmdhs, read_circor
from argxai.training.hsdreport.lexicon import Lexicon
from argxai.training.hsdreport.reports import MIN_POSITIVE_COUNT, LabelVerifier, label_reports

VALVE_DISEASES = ("AS", "AR", "MR", "MS")

_DESCRIPTORS = {
    "timing": {"holosystolic": "Holosystolic", "early_systolic": "Early-systolic"},
    "shape": {"plateau": "Plateau", "diamond": "Diamond", "decrescendo": "Decrescendo"},
    "grading": {"grade_1": "I/VI", "grade_2": "II/VI", "grade_3": "III/VI"},
    "pitch": {"low_pitch": "Low", "medium_pitch": "Medium", "high_pitch": "High"},
    "quality": {"harsh": "Harsh", "blowing": "Blowing"},
}
_PATIENT_COLUMN_INDEX = NormalizedNameIndex((name, True) for name in ("patient", "patient_id", "id"))
_LABEL_VALUES: dict[str, bool | None] = {
    **dict.fromkeys(("1", "yes", "true", "present"), True),
    **dict.fromkeys(("0", "no", "false", "absent"), False),
    **dict.fromkeys(("", "?", "na", "n/a", "nan", "unknown", "uncertain"), None),
}


class PatientRecording(NamedTuple):
    """The path and auscultation site of one recording."""

    path: Path
    site: str | None
    is_audible: bool = True  # False if the patient's findings are annotated as inaudible at this site


@dataclass(frozen=True)
class LabelledPatient:
    """One patient's recordings and known labels."""

    id: str
    group: str  # patients of one group are assigned to the same fold
    source: str
    recordings: tuple[PatientRecording, ...]
    labels: Mapping[str, bool]  # unknown labels are omitted


@dataclass(frozen=True)
class AuscultationCorpus:
    """The patients to train on, and the labels that are frequent enough to learn."""

    patients: list[LabelledPatient]
    labels: list[str]
    notes: list[str] = field(default_factory=list)  # messages about excluded files, patients and labels


def has_public_datasets(data_directory: Path) -> bool:
    """Return whether a directory contains the subdirectories `circor` and `bmdhs`.

    Args:
        data_directory: The directory to check.
    """
    return (data_directory / "circor").is_dir() and (data_directory / "bmdhs").is_dir()


def read_public_corpus(data_directory: Path, min_positive_count: int = MIN_POSITIVE_COUNT) -> AuscultationCorpus:
    """Return the combined corpus of CirCor and BMD-HS.

    Each label is known in only one data set, so the model cannot reduce its loss by identifying the data set.

    Args:
        data_directory: Contains the directories `circor` and `bmdhs`.
        min_positive_count: The minimum number of positive patients for a label to be retained.

    Raises:
        CaseError: If a data set is missing, or no label is frequent enough.
    """
    check_datasets(data_directory, ("circor", "bmdhs"))
    recordings = read_circor(data_directory / "circor")
    patients = []
    for patient_id, row in read_patient_table(data_directory / "circor" / "training_data.csv").items():
        patient_recordings = [recording for recording in recordings if recording.path.stem.split("_")[0] == patient_id]
        if row["Murmur"] != "Unknown" and patient_recordings:
            labels = {"murmur": row["Murmur"] == "Present"}
            for aspect, label_values in _DESCRIPTORS.items():
                labels |= {label: row[f"Systolic murmur {aspect}"] == value for label, value in label_values.items()}
            site_recordings = tuple(
                PatientRecording(recording.path, resolve_site(recording.path.name), recording.has_murmur_at_site)
                for recording in patient_recordings
            )
            patients.append(
                LabelledPatient(patient_id, patient_recordings[0].subject, "circor", site_recordings, labels)
            )
    for bmdhs_patient in read_bmdhs(data_directory / "bmdhs"):
        site_recordings = tuple(
            PatientRecording(path, resolve_site(path.name)) for path in bmdhs_patient.paths_by_site.values()
        )
        diseases = {disease: disease in bmdhs_patient.diseases for disease in VALVE_DISEASES}
        patients.append(LabelledPatient(bmdhs_patient.id, bmdhs_patient.id, "bmdhs", site_recordings, diseases))
    descriptors = [label for label_values in _DESCRIPTORS.values() for label in label_values]
    return _filter_rare_labels(patients, ["murmur", *VALVE_DISEASES, *descriptors], min_positive_count, [])


def read_patient_table(path: Path) -> dict[str, dict[str, str]]:
    """Read a table with one row per patient.

    Args:
        path: A table with a column `patient`, `patient_id` or `id`.

    Returns:
        The other cells of each row by column name, keyed by patient id. The column names `report` and `group` are
        normalized to lower case.

    Raises:
        CaseError: If the table has no patient column or no rows, or a patient id is empty or duplicated.
    """
    rows: dict[str, dict[str, str]] = {}
    with open_table(path, is_expected_column=lambda column_name: bool(_PATIENT_COLUMN_INDEX.get(column_name))) as table:
        id_columns = [column_name for column_name in table.column_names if _PATIENT_COLUMN_INDEX.get(column_name)]
        if not id_columns:
            raise CaseError(
                f"{path.name} has no column 'patient'.",
                field="patient",
                cure="Add a column with each row's patient id.",
            )
        id_column = min(id_columns, key=lambda column_name: normalize_name(column_name) == "id")
        for row in table:
            patient_id = str(row.get_cell(id_column))
            if not patient_id or patient_id in rows:
                description = (
                    f"has the duplicate patient id '{patient_id}'" if patient_id else "has an empty patient id"
                )
                raise CaseError(
                    f"{path.name}, line {row.line}, {description}.",
                    field=id_column,
                    cure="Use exactly one row per patient.",
                )
            rows[patient_id] = {
                normalize_name(column_name) if normalize_name(column_name) in ("report", "group") else column_name: str(
                    row.cells.get(column_name, "")
                )
                for column_name in table.column_names
                if column_name not in id_columns
            }
    if not rows:
        raise CaseError(f"{path.name} has no rows.", field="data")
    return rows


def read_user_corpus(
    data_directory: Path,
    lexicon: Lexicon,
    report_lexicon: Lexicon,
    min_positive_count: int = MIN_POSITIVE_COUNT,
    verifier: LabelVerifier | None = None,
) -> AuscultationCorpus:
    """Read a corpus from a user's recordings and a table of labels or reports.

    Args:
        data_directory: Contains the recordings, and `labels.*` or `reports.*`.
        lexicon: The labels that may be columns of the table.
        report_lexicon: The labels to search for in reports.
        min_positive_count: The minimum number of positive patients for a label to be retained.
        verifier: Checks each label extracted from a report; None skips the check.

    Returns:
        The patients that have a recording and at least one retained label.

    Raises:
        CaseError: If the table is missing or invalid, no recording matches a patient, or no label is frequent enough.
    """
    table_paths = [path for stem in ("labels", "reports") for path in sorted(data_directory.glob(f"{stem}.*"))]
    if not table_paths:
        hint = "Put labels.csv or reports.csv next to the recordings, or pass the parent directory of circor and bmdhs."
        raise CaseError(
            f"The data directory {data_directory} contains no labels or reports table.", field="data", cure=hint
        )
    rows = read_patient_table(table_paths[0])
    recordings_by_patient = _find_recordings(data_directory, rows)
    notes = [f"Ignored {path.name}, because {table_paths[0].name} takes precedence." for path in table_paths[1:]]
    if unrecorded_ids := [patient_id for patient_id in rows if patient_id not in recordings_by_patient]:
        notes.append(f"Excluded {len(unrecorded_ids)} patients without a recording, such as '{unrecorded_ids[0]}'.")
    if "report" in next(iter(rows.values())):
        reports = {
            patient_id: rows[patient_id]["report"] for patient_id in recordings_by_patient if rows[patient_id]["report"]
        }
        known_labels = {
            patient_id: {
                label: report_label.status == "present"
                for label, report_label in report_labels.items()
                if report_label.status != "uncertain"
            }
            for patient_id, report_labels in label_reports(reports, report_lexicon, 1, verifier).labels.items()
        }
    else:
        known_labels = _parse_label_columns(rows, lexicon, table_paths[0].name)
    patients = [
        LabelledPatient(
            patient_id,
            rows[patient_id].get("group") or patient_id,
            "own",
            tuple(recordings_by_patient[patient_id]),
            known_labels[patient_id],
        )
        for patient_id in rows
        if patient_id in recordings_by_patient and known_labels.get(patient_id)
    ]
    return _filter_rare_labels(
        patients,
        [label for label in lexicon if any(label in patient_labels for patient_labels in known_labels.values())],
        min_positive_count,
        notes,
    )


def _find_recordings(data_directory: Path, patient_rows: Mapping[str, object]) -> dict[str, list[PatientRecording]]:
    """Return the recordings by patient id, matched by parent directory name or else by file name without the site.

    Raises:
        CaseError: If no recording matches a key of `patient_rows`.
    """
    recordings_by_patient: dict[str, list[PatientRecording]] = {}
    for path in sorted(data_directory.rglob("*")):
        if path.suffix.lower() in AUDIO_SUFFIXES and not path.name.startswith("."):
            stem, site = split_site_suffix(path.name)
            candidate_ids = [path.parent.name] * (path.parent != data_directory) + [path.stem, stem]
            if patient_id := next(
                (candidate_id for candidate_id in candidate_ids if candidate_id in patient_rows), None
            ):
                recordings_by_patient.setdefault(patient_id, []).append(PatientRecording(path, site))
    if not recordings_by_patient:
        hint = "Name the files PATIENT_AV.wav, or put each patient's files in a directory named PATIENT."
        raise CaseError(
            f"No audio file in {data_directory} matches a patient id in the table.", field="data", cure=hint
        )
    return recordings_by_patient


def _parse_label_columns(
    rows: Mapping[str, Mapping[str, str]], lexicon: Lexicon, table_name: str
) -> dict[str, dict[str, bool]]:
    label_index = NormalizedNameIndex(
        (alias, label) for label, entry in lexicon.items() for alias in (label, entry.name)
    )
    known_labels: dict[str, dict[str, bool]] = {patient_id: {} for patient_id in rows}
    for column_name in next(iter(rows.values())):
        cells = {patient_id: row[column_name].casefold().removesuffix(".0") for patient_id, row in rows.items()}
        invalid_patient_id = next((patient_id for patient_id, cell in cells.items() if cell not in _LABEL_VALUES), None)
        if (label := label_index.get(column_name)) is None:
            if invalid_patient_id is None and column_name != "group" and any(map(_LABEL_VALUES.get, cells.values())):
                hint = "Define the label in a file passed with --lexicon, or remove the column."
                raise CaseError(
                    f"Column '{column_name}' of {table_name} is not a label in the lexicon.",
                    field=column_name,
                    cure=hint,
                )
        elif invalid_patient_id is not None:
            message = (
                f"In {table_name}, column '{column_name}' of patient '{invalid_patient_id}' "
                f"must be boolean, got '{rows[invalid_patient_id][column_name]}'."
            )
            raise CaseError(
                message, field=column_name, cure="Write 1 or 0, or leave the cell empty if the label is unknown."
            )
        else:
            for patient_id, cell in cells.items():
                if (is_present := _LABEL_VALUES[cell]) is not None:
                    known_labels[patient_id][label] = is_present
    return known_labels


def _filter_rare_labels(
    patients: list[LabelledPatient], labels: Sequence[str], min_positive_count: int, notes: list[str]
) -> AuscultationCorpus:
    label_counts = Counter(pair for patient in patients for pair in patient.labels.items())
    retained_labels = [
        label
        for label in labels
        if label_counts[label, True] >= min_positive_count and label_counts[label, False] >= min(min_positive_count, 5)
    ]
    if not retained_labels:
        message = (
            f"No label has at least {min_positive_count} positive and {min(min_positive_count, 5)} "
            "negative patients with a recording."
        )
        raise CaseError(message, field="data", cure="Add patients, or lower --fewest.")
    if rare_labels := [
        f"{label} ({label_counts[label, True]} of {label_counts[label, True] + label_counts[label, False]})"
        for label in labels
        if label not in retained_labels
    ]:
        notes = [*notes, f"Excluded labels with too few positive or negative patients: {', '.join(rare_labels)}."]
    return AuscultationCorpus(
        [patient for patient in patients if not patient.labels.keys().isdisjoint(retained_labels)],
        retained_labels,
        notes,
    )
