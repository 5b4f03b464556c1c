"""Read the label tables of ECG datasets: PTB-XL's two layouts, Chapman's SNOMED codes, and a user's own table."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from argxai.io.tables.reader import TableOptions, open_table

NORMAL_LABEL = "NORM"
PTBXL_SUPERCLASSES = (NORMAL_LABEL, "MI", "STTC", "CD", "HYP")
_SCP_CODES_BY_LABEL = {
    "AF": {"AFIB"},
    "AFL": {"AFLT"},
    "IAVB": {"1AVB"},
    "LBBB": {"CLBBB"},
    "RBBB": {"CRBBB"},
    "PVC": {"PVC"},
    "PAC": {"PAC"},
    "PACE": {"PACE"},
    "WPW": {"WPW"},
    "SBRAD": {"SBRAD"},
    "STACH": {"STACH"},
    "AMI": {"AMI", "ASMI", "ALMI", "INJAS", "INJAL"},
    "IMI": {"IMI", "ILMI", "IPMI", "IPLMI", "INJIN", "INJIL"},
    "LMI": {"LMI", "ALMI", "ILMI", "IPLMI", "INJLA", "INJAL", "INJIL"},
}
ECG_LABELS = (*PTBXL_SUPERCLASSES, *_SCP_CODES_BY_LABEL)
# `NORM` describes the waveform alone, so these labels do not contradict it.
RHYTHM_LABELS = frozenset({"AF", "AFL", "PVC", "PAC", "SBRAD", "STACH"})
_SNOMED_CODES_BY_LABEL = {
    "AF": {"164889003"},
    "AFL": {"164890007"},
    "IAVB": {"270492004"},
    "LBBB": {"164909002"},
    "RBBB": {"59118001"},
    "PVC": {"17338001"},
    "PAC": {"284470004"},
    "WPW": {"74390002", "195060002"},
    "SBRAD": {"426177001"},
    "STACH": {"427084000"},
}
_MIN_STATEMENT_RECORD_COUNT = 10  # in an excerpt of PTB-XL, a rarer label of `_SCP_CODES_BY_LABEL` is unknown
_AUXILIARY_AGE_THRESHOLDS = (30, 40, 50, 60, 70, 80)
_PTBXL_CREDIT = "Wagner et al. 2020, PTB-XL, PhysioNet; CC BY 4.0"
_CHAPMAN_CREDIT = "Zheng et al. 2020, Chapman-Shaoxing ECG database, through the PhysioNet Challenge 2021; CC BY 4.0"


@dataclass(frozen=True)
class SeriesRecordMetadata:
    """The name, labels, patient and fold of one record."""

    name: str
    labels: frozenset[str]
    patient: str
    fold: int | None = None
    auxiliary_labels: frozenset[str] = frozenset()  # fine-grained labels, for an auxiliary task
    unknown_labels: frozenset[str] = frozenset()  # neither present nor absent, because the source does not state them
    source_index: int = 0  # of the dataset that it came from, after several are combined


class LabelTable(NamedTuple):
    """The labelled records of a table, and the credit that its publisher requires."""

    entries: list[SeriesRecordMetadata]
    credit: tuple[str, ...] = ()


def _read_rows(table_path: Path) -> list[dict[str, Any]]:
    with open_table(table_path, TableOptions(decimal=".", offered=())) as table:
        return [{column_name.lower(): row.get_cell(column_name) for column_name in table.column_names} for row in table]


def _parse_ptbxl_row(row: dict[str, Any], labels: list[str], auxiliary_labels: list[str]) -> SeriesRecordMetadata:
    return SeriesRecordMetadata(
        row["filename_lr"], frozenset(labels), row["patient_id"], int(row["strat_fold"]), frozenset(auxiliary_labels)
    )


def _read_ptbxl_database(table_path: Path) -> LabelTable:
    """Return the entries of the original PTB-XL layout, whose `scp_statements.csv` maps SCP codes to classes."""
    statements = {next(iter(row.values())): row for row in _read_rows(table_path.with_name("scp_statements.csv"))}
    entries = []
    for row in _read_rows(table_path):
        likelihoods = ast.literal_eval(row["scp_codes"])
        labels = [label for label, codes in _SCP_CODES_BY_LABEL.items() if not codes.isdisjoint(likelihoods)]
        auxiliary_labels = list(_iter_ptbxl_annotations(row))
        for code in likelihoods.keys() & statements.keys():
            auxiliary_labels.append(code)
            if superclass := statements[code]["diagnostic_class"]:
                labels.append(superclass)
                auxiliary_labels.append(f"subclass:{statements[code]['diagnostic_subclass']}")
                if likelihoods[code] == 100:
                    auxiliary_labels.append(f"certain:{superclass}")
        if likelihoods:
            entries.append(_parse_ptbxl_row(row, labels, auxiliary_labels))
    counts = Counter(label for entry in entries for label in entry.labels)
    return _build_ptbxl_table(
        entries, frozenset(label for label in _SCP_CODES_BY_LABEL if counts[label] < _MIN_STATEMENT_RECORD_COUNT)
    )


def _build_ptbxl_table(entries: list[SeriesRecordMetadata], unknown_labels: frozenset[str]) -> LabelTable:
    return LabelTable(
        [replace(entry, labels=entry.labels - unknown_labels, unknown_labels=unknown_labels) for entry in entries],
        (_PTBXL_CREDIT,),
    )


def _iter_ptbxl_annotations(row: dict[str, Any]) -> Iterator[str]:
    """Yield auxiliary labels for the age, the sex, the axis and the infarct's stage."""
    yield from (f"age>={age}" for age in _AUXILIARY_AGE_THRESHOLDS if float(row.get("age") or 0) >= age)
    yield from (f"{name}:{row[name]}" for name in ("sex", "heart_axis", "infarction_stadium1") if row.get(name))


def _read_ptbxl_subset(table_path: Path) -> LabelTable:
    parse_list = ast.literal_eval
    entries = [
        _parse_ptbxl_row(row, parse_list(row["super_class"]), parse_list(row["sub_class"]) + parse_list(row["form"]))
        for row in _read_rows(table_path)
    ]
    return _build_ptbxl_table([entry for entry in entries if entry.labels], frozenset(_SCP_CODES_BY_LABEL))


def _parse_chapman_row(row: dict[str, Any]) -> SeriesRecordMetadata:
    codes = frozenset(row["snomed"].split("|"))
    labels = frozenset(label for label, label_codes in _SNOMED_CODES_BY_LABEL.items() if label_codes & codes)
    unknown_labels = frozenset(ECG_LABELS).difference(_SNOMED_CODES_BY_LABEL)
    return SeriesRecordMetadata(row["record"], labels, row["record"], None, codes, unknown_labels)


def _read_custom_labels(table_path: Path) -> LabelTable:
    """Return the entries of a table with columns `record`, `labels` (`|`-separated), and optional `patient`, `fold`.

    Chapman's table has the same file name. Its record names and its column `snomed` identify it.
    """
    rows = _read_rows(table_path)
    if rows and all(row.get("snomed") and re.fullmatch(r"JS\d{5}", row["record"]) for row in rows):
        return LabelTable([_parse_chapman_row(row) for row in rows], (_CHAPMAN_CREDIT,))
    entries = [
        SeriesRecordMetadata(
            row["record"],
            frozenset(filter(None, re.split(r"\s*[|;,]\s*", row["labels"]))),
            row.get("patient") or row["record"],
            int(row["fold"]) if row.get("fold") else None,
        )
        for row in rows
    ]
    return LabelTable([entry for entry in entries if entry.labels])


LABEL_TABLE_READERS: dict[str, Callable[[Path], LabelTable]] = {
    "ptbxl_database.csv": _read_ptbxl_database,
    "ptbxl_labels.csv": _read_ptbxl_subset,
    "labels.csv": _read_custom_labels,
}
