"""The background data of a black-box model, used to impute unknown findings and to detect outliers."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.reference_cases import ReferenceCases, average_row_groups, group_similar_rows
from argxai.families.tabular.unlinking import clip_columns
from argxai.io.findings import FindingsReader
from argxai.io.names import NormalizedNameIndex
from argxai.io.tables.reader import open_table
from argxai.models.base import Floats, encode_rows
from argxai.schema.errors import CaseError, PackError, suggest_name
from argxai.schema.spec import Finding, PackSpec

MAX_BACKGROUND_ROWS = 2000  # a longer table is subsampled, which bounds the time of nearest-neighbour searches
ROW_NUMBER_COLUMN = "background_row"  # column names in the output of `BackgroundData.to_json_lines`
LABEL_COLUMN = "background_label"
BACKGROUND_FILE_NAME, PROTOTYPES_FILE_NAME = "background.jsonl", "prototypes.jsonl"

_PATIENT_COUNT_COLUMN = "background_patients"
_SCALE_SAMPLE_COUNT = 256  # rows whose nearest-neighbour distances set the scale of the outlier score
_SCALE_FACTOR = 1.25  # the maximum over a sample underestimates the maximum over all rows
_UNKNOWN_VALUE_DISTANCE = 0.5
_MAX_CACHED_SCALES = 512


class BackgroundData:
    """Encoded reference rows of a model: unlinked values with prototypes, or patients' rows with optional labels."""

    def __init__(
        self,
        columns: Sequence[Finding],
        rows: Floats,
        labels: NDArray[np.int64] | None = None,
        row_numbers: NDArray[np.int64] | None = None,
        prototypes: ReferenceCases | None = None,
    ) -> None:
        """Store the rows, subsampled to `MAX_BACKGROUND_ROWS` while retaining each column's extremes.

        Args:
            columns: The findings that the model reads, in column order.
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
            labels: Each row's true hypothesis index or -1, shape (row_count,). For a multi-label model, shape
                (row_count, hypothesis_count) with 1, 0 or -1 for unknown.
            row_numbers: The 1-based numbers of the rows in the source table. By default they are consecutive.
            prototypes: The group means of an anonymized background. None if `rows` are patients' rows.

        Raises:
            PackError: If there are fewer than two rows, or a column has no known value.
        """
        if len(rows) < 2:
            raise PackError(f"background must have at least two rows, got {len(rows)}.", field="background")
        if empty_columns := [
            column.id for column, values in zip(columns, rows.T, strict=True) if np.isnan(values).all()
        ]:
            raise PackError(f"The background has no value for '{empty_columns[0]}'.", field="background")
        retained_indices = np.arange(len(rows))
        if len(rows) > MAX_BACKGROUND_ROWS:
            extreme_indices = np.union1d(np.nanargmin(rows, axis=0), np.nanargmax(rows, axis=0))
            other_indices = np.random.default_rng(0).permutation(np.setdiff1d(retained_indices, extreme_indices))
            retained_indices = np.union1d(
                extreme_indices, other_indices[: max(MAX_BACKGROUND_ROWS - len(extreme_indices), 0)]
            )
        self.columns = tuple(columns)
        self.prototypes = prototypes
        self.rows: Floats = rows[retained_indices]
        self.labels = None if labels is None else labels[retained_indices]
        self.row_numbers = (
            retained_indices + 1 if row_numbers is None else row_numbers[retained_indices]
        )  # 1-based, in the source table
        self.column_minimums: Floats = np.nanmin(self.rows, axis=0)
        self.column_maximums: Floats = np.nanmax(self.rows, axis=0)
        self.numeric_mask = np.array([not column.states for column in columns])
        # With a span of 1 and distances capped at 1, two different states have distance 1.
        self.column_spans: Floats = np.where(
            self.numeric_mask & (self.column_maximums > self.column_minimums),
            self.column_maximums - self.column_minimums,
            1.0,
        )
        self._scale_cache: dict[bytes, float] = {}

    @cached_property
    def imputed_rows(self) -> Floats:
        """The rows, with each missing value replaced by a seeded sample from its column."""
        imputed_rows, rng = self.rows.copy(), np.random.default_rng(0)
        for values in imputed_rows.T:
            missing_mask = np.isnan(values)
            values[missing_mask] = rng.choice(values[~missing_mask], missing_mask.sum())
        return imputed_rows

    def compute_column_distances(self, first_rows: Floats, second_rows: Floats) -> Floats:
        """Return the distance per column, from 0 (equal) to 1 (a different state, or a full range apart).

        Args:
            first_rows: Shape (column_count,) or (row_count, column_count).
            second_rows: Broadcastable with `first_rows`.
        """
        distances: Floats = np.minimum(np.abs(first_rows - second_rows) / self.column_spans, 1.0)
        return distances

    def compute_distances(self, row: Floats, reference_rows: Floats | None = None) -> Floats:
        """Return Gower's distance to each reference row over the known findings of `row`, shape (row_count,).

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.
            reference_rows: Shape (row_count, column_count). Defaults to the background rows.
        """
        reference_rows = self.rows if reference_rows is None else reference_rows
        known_mask = ~np.isnan(row)
        if not known_mask.any():
            return np.zeros(len(reference_rows))
        distances: Floats = np.nan_to_num(
            self.compute_column_distances(reference_rows, row)[:, known_mask], nan=_UNKNOWN_VALUE_DISTANCE
        ).mean(axis=1)
        return distances

    def compute_outlier_score(self, row: Floats) -> float:
        """Return the scaled distance from `row` to its nearest background row. A score above 1 marks an outlier.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.
        """
        known_mask = ~np.isnan(row)
        if self.prototypes:  # anonymization removed the tails and the rare states, so neither counts as a distance
            known_mask &= self.numeric_mask | (self.rows == row).any(axis=0)
            row = row.clip(self.column_minimums, self.column_maximums)
        if not known_mask.any():
            return 0.0
        distances = self._scaled_columns[known_mask]  # a copy, which is then updated in place for speed
        distances -= ((row - self.column_minimums) / self.column_spans)[known_mask, None]
        np.minimum(np.abs(distances, out=distances), 1.0, out=distances)
        return float(distances.sum(axis=0).min()) / len(distances) / self._compute_outlier_scale(known_mask)

    def is_plausible(self, changed_row: Floats, original_row: Floats) -> bool:
        """Return whether `changed_row` is no outlier, or has an outlier score no higher than `original_row`.

        Args:
            changed_row: The counterfactual, shape (column_count,).
            original_row: The unchanged case, shape (column_count,).
        """
        outlier_score = self.compute_outlier_score(changed_row)
        return outlier_score <= 1 or outlier_score <= self.compute_outlier_score(original_row)

    @cached_property
    def _scaled_columns(self) -> Floats:
        """The imputed rows in units of the column spans, transposed to shape (column_count, row_count)."""
        return np.ascontiguousarray(((self.imputed_rows - self.column_minimums) / self.column_spans).T)

    def _compute_outlier_scale(self, known_mask: NDArray[np.bool_]) -> float:
        if (scale := self._scale_cache.get(known_mask.tobytes())) is None:
            sample_indices = np.unique(np.linspace(0, len(self.rows) - 1, _SCALE_SAMPLE_COUNT).astype(int))
            summed_distances = np.zeros((len(sample_indices), len(self.rows)), dtype=np.float32)
            for values in self._scaled_columns[known_mask].astype(np.float32):
                summed_distances += np.minimum(np.abs(values[sample_indices, None] - values), 1)
            summed_distances[np.arange(len(sample_indices)), sample_indices] = np.inf
            # A difference of up to one finding is never an outlier, since few tables contain every combination.
            scale = max(_SCALE_FACTOR * float(summed_distances.min(axis=1).max()), 1.0) / int(known_mask.sum())
            if len(self._scale_cache) < _MAX_CACHED_SCALES:
                self._scale_cache[known_mask.tobytes()] = scale
        return scale

    def to_json_lines(self, hypotheses: Sequence[str]) -> bytes:
        """Return the rows as UTF-8 JSON Lines in the format that `read_background` reads.

        Args:
            hypotheses: The hypothesis ids, in the pack's order.
        """
        row_numbers = {} if self.prototypes else {ROW_NUMBER_COLUMN: self.row_numbers}
        return _format_json_lines(self.columns, hypotheses, self.rows, self.labels, row_numbers)

    def serialize_files(self, hypotheses: Sequence[str]) -> dict[str, bytes]:
        """Return the contents of a pack's background files, keyed by file name.

        Args:
            hypotheses: The hypothesis ids, in the pack's order.
        """
        files = {BACKGROUND_FILE_NAME: self.to_json_lines(hypotheses)}
        if prototypes := self.prototypes:
            patient_counts = {_PATIENT_COUNT_COLUMN: prototypes.patient_counts}
            files[PROTOTYPES_FILE_NAME] = _format_json_lines(
                self.columns, hypotheses, prototypes.rows, prototypes.labels, patient_counts
            )
        return files

    def get_reference_cases(self, show_rows: bool) -> ReferenceCases:
        """Return the cases that an answer may cite.

        Args:
            show_rows: Whether to return patient rows, if the background has them, instead of their prototypes.
        """
        if self.prototypes:
            return self.prototypes
        if show_rows:
            return ReferenceCases(self.rows, self.labels, self.row_numbers, np.ones_like(self.row_numbers))
        return self._derived_prototypes

    @cached_property
    def _derived_prototypes(self) -> ReferenceCases:
        rows = clip_columns(self.columns, self.rows)
        return average_row_groups(self.columns, rows, self.labels, group_similar_rows(self.columns, rows, self.labels))


def _format_json_lines(
    columns: Sequence[Finding],
    hypotheses: Sequence[str],
    rows: Floats,
    labels: NDArray[np.int64] | None,
    integer_columns: Mapping[str, NDArray[np.int64]],
) -> bytes:
    lines = []
    for row_index, row in enumerate(rows):
        record: dict[str, object] = {name: int(values[row_index]) for name, values in integer_columns.items()}
        if labels is not None and labels.ndim == 2:
            label_values = zip(hypotheses, labels[row_index].tolist(), strict=True)
            record[LABEL_COLUMN] = {name: bool(label_value) for name, label_value in label_values if label_value >= 0}
        elif labels is not None:
            record[LABEL_COLUMN] = hypotheses[labels[row_index]] if labels[row_index] >= 0 else None
        for column, code in zip(columns, row, strict=True):
            record[column.id] = None if np.isnan(code) else column.value(code)
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    return "".join(lines).encode()


def read_background(
    path: Path, spec: PackSpec, columns: Sequence[Finding], label_column: str = LABEL_COLUMN
) -> BackgroundData:
    """Return the background data in a table file, with the prototypes that are stored beside a generated one.

    Args:
        path: A table in any supported format.
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        columns: The findings that the model reads, in column order.
        label_column: The column of true hypotheses. Only the default column may be absent.

    Raises:
        PackError: If the table cannot be read, or contains an invalid value or label.
    """
    prototypes = None
    if path.name == BACKGROUND_FILE_NAME and (prototypes_path := path.with_name(PROTOTYPES_FILE_NAME)).is_file():
        rows, labels, patient_counts = _read_rows(prototypes_path, spec, columns, LABEL_COLUMN, _PATIENT_COUNT_COLUMN)
        prototypes = ReferenceCases(rows, labels, np.arange(1, len(rows) + 1), patient_counts)
    return BackgroundData(columns, *_read_rows(path, spec, columns, label_column, ROW_NUMBER_COLUMN), prototypes)


def _read_rows(
    path: Path, spec: PackSpec, columns: Sequence[Finding], label_column: str, integer_column: str
) -> tuple[Floats, NDArray[np.int64] | None, NDArray[np.int64]]:
    """Return a table's encoded rows, its labels, and the values of `integer_column` or else the row numbers.

    Raises:
        PackError: If the table cannot be read, or contains an invalid value or label.
        CaseError: For a missing label column or an unknown label. Callers receive it as a `PackError`.
    """
    reader = FindingsReader(spec)
    hypothesis_index_by_name = NormalizedNameIndex(
        (name, hypothesis_index) for hypothesis_index, name in enumerate(spec.hypothesis_ids)
    )
    cases, row_numbers = [], []
    labels: list[int | list[int]] = []
    line_number = 1
    try:
        with open_table(path, is_expected_column=reader.match_finding) as table:
            column_names = [column_name for column_name in table.column_names if reader.match_finding(column_name)]
            if label_column != LABEL_COLUMN and label_column not in table.column_names:
                raise CaseError(
                    f"There is no column '{label_column}'.", cure=suggest_name(label_column, table.column_names)
                )
            for row in table:
                line_number = row.line
                cases.append(
                    reader.read_case({column_name: row.get_cell(column_name) for column_name in column_names}).findings
                )
                row_numbers.append(
                    int(number) if (number := str(row.get_cell(integer_column))).isdecimal() else row.number
                )
                if isinstance(label_cell := row.get_cell(label_column), dict):
                    labels.append(
                        [int(bool(label_cell[name])) if name in label_cell else -1 for name in spec.hypothesis_ids]
                    )
                    continue
                label_index = hypothesis_index_by_name.get(text) if (text := str(label_cell)) else -1
                if label_index is None:
                    raise CaseError(
                        f"Label '{text}' is not a hypothesis of the pack.", cure=suggest_name(text, spec.hypothesis_ids)
                    )
                labels.append(label_index)
    except CaseError as error:
        raise PackError(
            f"{path}, line {line_number}: {error.message}", field="model.background", cure=error.cure
        ) from None
    known_labels = np.array(labels) if np.max(labels, initial=-1) >= 0 else None
    return encode_rows(columns, cases), known_labels, np.array(row_numbers)
