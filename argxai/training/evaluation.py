"""Evaluate a pack on labelled data."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.extras import guard_optional_imports
from argxai.io.findings import FindingsReader
from argxai.io.names import normalize_name
from argxai.io.tables.reader import TableOptions, open_table
from argxai.modalities.findings.table_cases import FindingColumnSelector, RowFailure, Tally
from argxai.models.base import Floats, RowModel, encode_rows
from argxai.models.outcome import OutcomeModel
from argxai.pack import Pack
from argxai.protocols import resolve_lazy
from argxai.schema.case import Case
from argxai.schema.errors import ArgxaiError, ImpossibleCase, OptionError
from argxai.schema.spec import Finding, PackSpec
from argxai.schema.standards import compute_predicted_mask
from argxai.training.metrics import compute_metrics
from argxai.training.networks.cohort import find_patient_column
from argxai.training.table_labels import (
    OTHER_CAUSE_INDEX,
    DiagnosisValueMap,
    RowAnnotation,
    create_annotation_reader,
    create_label_reader,
)
from argxai.training.threshold_metrics import compute_calibration_curve, compute_threshold_metrics
from argxai.training.verdict_metrics import LabelledCase, compute_verdict_metrics

CalibrationCurves = dict[str, list[dict[str, float]]]


@dataclass(frozen=True)
class LabelledCases:
    """The valid rows of a table as cases, with their true labels."""

    cases: list[Case]
    true_labels: NDArray[np.int64]  # hypothesis indices, or one binary row for each case
    row_locations: list[tuple[int, int]]  # (row number, line number)
    patient_ids: list[str]
    target_column: str | None
    tally: Tally
    annotations: list[RowAnnotation]


@dataclass(frozen=True)
class Evaluation:
    """The result of `evaluate`: the metrics (`figures`), and the failed rows and notes (`tally`)."""

    figures: dict[str, Any]
    tally: Tally
    calibration_curves: CalibrationCurves = field(default_factory=dict)  # by hypothesis, for a table


def evaluate(
    pack: Pack,
    data: Path,
    *,
    target: str | None = None,
    diagnoses: DiagnosisValueMap | None = None,
    options: TableOptions | None = None,
    verdicts: bool = False,
) -> Evaluation:
    """Return a pack's accuracy, calibration, confusion matrix and performance at its thresholds on labelled data.

    A row whose diagnosis is "other" counts for the verdicts and alerts only.

    Args:
        pack: The pack to evaluate.
        data: A table or, for a pack that reads recordings, a data set laid out as for its training command.
        target: The diagnosis column. By default, the pack's `label_column` or a conventional name such as `diagnosis`.
        diagnoses: The table values that denote each hypothesis.
        options: Table reader settings.
        verdicts: Whether to also explain each row, and count correct, incorrect and undecided verdicts. It is
            implied if a row says which subtype is true, or whether the cause is dangerous.

    Raises:
        OptionError: If the target column cannot be determined, or the model kind has no evaluator.
        CaseError: If the table is unreadable or has no usable row.
    """
    spec = pack.spec
    if pack.modality.has_recordings:
        return Evaluation(_evaluate_recordings(pack, data), Tally())
    if isinstance(pack.model, OutcomeModel):
        hint = "Run `argxai batch`, and compare its verdicts with the true outcomes."
        raise OptionError(f"Pack '{spec.id}' gives no probabilities, which evaluate measures.", cure=hint)
    dataset = read_labelled_cases(pack, data, target, diagnoses or {}, options, for_evaluation=True)
    tally, cases = dataset.tally, dataset.cases
    if isinstance(pack.model, RowModel):
        rows = encode_rows(pack.model.columns, (case.findings for case in cases))
        probabilities = pack.model.predict_rows(rows)
        if hash_patient_rows(pack.model.columns, rows) == spec.card.metrics.get("learned_from"):
            tally.notes.append(
                "These rows are the pack's training data, so the metrics are optimistic: see its model card."
            )
    else:
        probabilities = pack.model.predict(cases)
    possible_mask = np.ones(len(cases), dtype=bool)
    for index in np.flatnonzero(~probabilities.any(axis=1)):
        try:
            pack.predict(cases[index])
        except ImpossibleCase as error:
            possible_mask[index] = False
            row_number, line_number = dataset.row_locations[index]
            tally.record_failure(RowFailure.from_error(row_number, line_number, error))
    tally.require_rows(int(possible_mask.sum()), data.name)
    other_cause_mask = (dataset.true_labels == OTHER_CAUSE_INDEX).reshape(len(cases), -1).any(axis=1)
    metrics: dict[str, Any] = {"cases": 0}
    curves: CalibrationCurves = {}
    if (scored_mask := possible_mask & ~other_cause_mask).any():
        metrics, curves = _score_probabilities(spec, dataset.true_labels[scored_mask], probabilities[scored_mask])
    if other_cause_count := int((possible_mask & other_cause_mask).sum()):
        metrics["other_cause_cases"] = other_cause_count
    if verdicts or any(annotation != RowAnnotation() for annotation in dataset.annotations):
        labels, lines = dataset.true_labels.tolist(), [line for _, line in dataset.row_locations]
        labelled_cases = map(LabelledCase, cases, labels, dataset.annotations, lines, strict=True)
        metrics |= compute_verdict_metrics(pack, list(compress(labelled_cases, possible_mask)))
    return Evaluation(metrics, tally, curves)


def _score_probabilities(
    spec: PackSpec, true_labels: NDArray[np.int64], probabilities: Floats
) -> tuple[dict[str, Any], CalibrationCurves]:
    decisions = compute_predicted_mask(spec, probabilities) if spec.cutoffs else None
    metrics = compute_metrics(spec.hypothesis_ids, true_labels, probabilities, decisions)
    true_mask = true_labels[:, None] == np.arange(len(spec.hypotheses)) if true_labels.ndim == 1 else true_labels == 1
    columns = {name: (true_mask[:, index], probabilities[:, index]) for index, name in enumerate(spec.hypothesis_ids)}
    if spec.cutoffs:
        metrics["at_threshold"] = {
            name: compute_threshold_metrics(*columns[name], cutoffs.accept_at) for name, cutoffs in spec.cutoffs.items()
        }
    plotted_ids = [spec.decision.positive] if spec.decision else spec.hypothesis_ids
    return metrics, {name: compute_calibration_curve(*columns[name]) for name in plotted_ids}


def _evaluate_recordings(pack: Pack, data_path: Path) -> dict[str, Any]:
    if pack.family.evaluate_dataset is None:
        raise OptionError(f"There is no evaluation for models of the kind '{pack.spec.model.kind}'.")
    with guard_optional_imports("Evaluating this pack"):
        evaluate_dataset = resolve_lazy(pack.family.evaluate_dataset)
    return dict(evaluate_dataset(pack, data_path))


def hash_patient_rows(findings: Sequence[Finding], rows: Floats) -> str:
    """Return a 16-digit hexadecimal hash of a data set that is independent of row and column order.

    Args:
        findings: The finding of each column.
        rows: Encoded cases, of shape (row_count, len(findings)).
    """
    column_order = np.argsort([finding.id for finding in findings])
    row_bytes = sorted(row.tobytes() for row in np.nan_to_num(rows[:, column_order], nan=-1.0) + 0.0)
    return hashlib.sha256(b"".join(row_bytes)).hexdigest()[:16]


def read_labelled_cases(
    pack: Pack,
    path: Path,
    target_column: str | None,
    diagnoses: DiagnosisValueMap,
    options: TableOptions | None,
    patient_column_name: str | None = None,
    *,
    for_evaluation: bool = False,
) -> LabelledCases:
    """Return the rows of a table as cases with labels. Invalid rows are recorded in the result's tally.

    Args:
        pack: Supplies the findings and hypotheses.
        path: The table file.
        target_column: The diagnosis column, or None to detect it.
        diagnoses: The table values that denote each hypothesis.
        options: Table reader settings.
        patient_column_name: The patient id column, or None to detect it.
        for_evaluation: Whether to accept the diagnosis "other", and to read the `subtype` and `dangerous` columns.

    Raises:
        OptionError: If a column is not found, or `target_column` or `diagnoses` is given for a multi-label pack.
        CaseError: If the table is unreadable or has no usable row.
    """
    reader, tally = FindingsReader(pack.spec), Tally()
    cases, true_labels, row_locations, patient_ids = [], [], [], []
    annotations, unlabelled_count = [], 0
    with open_table(path, options, is_expected_column=reader.match_finding) as table:
        target_columns, read_label = create_label_reader(
            pack, table.column_names, target_column, diagnoses, allow_other_cause=for_evaluation
        )
        annotation_columns, read_annotation = create_annotation_reader(
            pack, table.column_names if for_evaluation else (), target_columns
        )
        patient_id_column = find_patient_column(
            patient_column_name,
            [
                column_name
                for column_name in table.column_names
                if column_name not in target_columns and not reader.match_finding(column_name)
            ],
        )
        column_selector = FindingColumnSelector(pack.spec, table, tally, target_columns + annotation_columns)
        for row in table:
            tally.rows += 1
            try:
                case, true_label = reader.read_case(column_selector.extract_findings(row)), read_label(row)
                annotation = RowAnnotation() if true_label is None else read_annotation(row, true_label)
            except ArgxaiError as error:
                tally.record_failure(RowFailure.from_error(row.number, row.line, error))
                continue
            if true_label is None:
                unlabelled_count += 1
                continue
            cases.append(case)
            annotations.append(annotation)
            true_labels.append(true_label)
            row_locations.append((row.number, row.line))
            patient_ids.append(normalize_name(str(row.cells.get(patient_id_column, ""))) if patient_id_column else "")
    tally.notes += table.notes
    if unlabelled_count:
        tally.notes.append(f"Rows without a diagnosis were left out: {unlabelled_count:,}.")
    tally.require_rows(len(cases), path.name)
    exclusive_target = target_columns[0] if pack.spec.mode == "exclusive" else None
    return LabelledCases(
        cases,
        np.array(true_labels, dtype=np.int64),
        row_locations,
        patient_ids if patient_id_column else [],
        exclusive_target,
        tally,
        annotations,
    )
