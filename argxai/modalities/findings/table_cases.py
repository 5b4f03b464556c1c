"""Extract a pack's findings from table rows, and record failed rows and unmatched columns."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from argxai.io.findings import CENSORED_VALUE_PATTERN, AmbiguousBoundError, FindingsReader
from argxai.io.tables.reader import Cell, StreamedTable, TableRow
from argxai.schema.errors import ArgxaiError, CaseError, suggest_name
from argxai.schema.spec import PackSpec

_MAX_RETAINED_ITEMS = 1000  # failures and column names; bounds memory use for a table of any length


@dataclass(frozen=True, slots=True)
class RowFailure:
    """The error of one table row.

    Attributes:
        row: The 1-based number among the data rows.
        line: The 1-based line in the file or sheet.
        error: The error message.
        field: The field that caused the error, if known.
        row_data: The cells of the columns that the caller asked to keep, if any.
    """

    row: int
    line: int
    error: str
    field: str | None = None
    row_data: dict[str, Any] | None = None

    @classmethod
    def from_error(
        cls, row_number: int, line_number: int, error: ArgxaiError, row_data: dict[str, Any] | None = None
    ) -> RowFailure:
        """Return the failure record for an exception.

        Args:
            row_number: The 1-based number among the data rows.
            line_number: The 1-based line in the file or sheet.
            error: Supplies the message and the field.
            row_data: The kept cells by column name.
        """
        return cls(row_number, line_number, str(error), error.field, row_data)

    def to_json(self) -> dict[str, Any]:
        """Return the failure as a JSON-serializable dictionary."""
        document = {"row": self.row, "line": self.line, "error": self.error, "field": self.field}
        return document if self.row_data is None else document | {"row_data": self.row_data}


@dataclass
class Tally:
    """Row counts, failures, unmatched columns and notes collected while processing a table."""

    rows: int = 0
    failed: int = 0
    failures: list[RowFailure] = field(default_factory=list)  # truncated to the first `_MAX_RETAINED_ITEMS`
    unmatched: list[str] = field(default_factory=list)  # columns that match no finding of the pack
    notes: list[str] = field(default_factory=list)

    def record_failure(self, failure: RowFailure) -> None:
        """Count a failed row.

        Args:
            failure: Appended to `failures` unless that list is at its size limit.
        """
        self.failed += 1
        if len(self.failures) < _MAX_RETAINED_ITEMS:
            self.failures.append(failure)

    def require_rows(self, usable_count: int, table_name: str) -> None:
        """Check that the table has at least one usable row.

        Args:
            usable_count: The number of valid rows with a diagnosis.
            table_name: Identifies the table in the error message.

        Raises:
            CaseError: If `usable_count` is 0. The message includes the first failure.
        """
        if not usable_count:
            first_failure_text = f" Line {self.failures[0].line}: {self.failures[0].error}" if self.failures else ""
            raise CaseError(f"{table_name} has no usable row with a diagnosis.{first_failure_text}")


class FindingColumnSelector:
    """Selector of the cells of a row whose columns match a pack's findings."""

    def __init__(
        self, spec: PackSpec, table: StreamedTable, tally: Tally, reserved_columns: tuple[str, ...] = ()
    ) -> None:
        """Match the table's columns against the pack's findings.

        Args:
            spec: Supplies the finding ids and aliases.
            table: The open table.
            tally: Receives the names of unmatched columns, and notes.
            reserved_columns: Columns with another role, such as the target. They are neither selected nor reported.

        Raises:
            CaseError: If no column matches a finding.
        """
        reader = FindingsReader(spec)

        @lru_cache(maxsize=10 * _MAX_RETAINED_ITEMS)
        def is_finding(column_name: str) -> bool:
            if column_name in reserved_columns:
                return False
            is_match = reader.is_finding_column(column_name)
            if not is_match and len(tally.unmatched) < _MAX_RETAINED_ITEMS and column_name not in tally.unmatched:
                tally.unmatched.append(column_name)
            return is_match

        self._is_finding, self._reader, self._tally = is_finding, reader, tally
        self._warned_finding_ids: set[str] = set()  # findings that already have an ambiguous-bound note
        if not sum(map(is_finding, table.column_names)):
            raise CaseError(
                f"No column of {table.name} is a finding of pack '{spec.id}'; the first is '{table.column_names[0]}'.",
                field="columns",
                cure=f"{suggest_name(table.column_names[0], spec.finding_by_id)} If it has no header, give --columns.",
            )

    def extract_findings(self, row: TableRow) -> dict[str, Cell]:
        """Return the raw finding values of a row, by column name.

        Args:
            row: A row of the table.

        Raises:
            CaseError: If the row is malformed or a selected cell is an ambiguous number.
        """
        row.raise_if_invalid()
        return {
            column_name: self._read_cell(row, column_name) for column_name in row.cells if self._is_finding(column_name)
        }

    def _read_cell(self, row: TableRow, column_name: str) -> Cell:
        """Return a cell, or "" (unknown) for an ambiguous bound, so that the row's other findings remain usable."""
        if isinstance(cell := row.get_cell(column_name), str) and CENSORED_VALUE_PATTERN.match(cell):
            finding = self._reader.resolve_finding(column_name)
            try:
                self._reader.parse_value(finding, cell)
            except AmbiguousBoundError as error:
                if finding.id not in self._warned_finding_ids:
                    self._warned_finding_ids.add(finding.id)
                    self._tally.notes.append(f"Line {row.line}: {error.message} Such cells count as unknown.")
                return ""
        return cell
