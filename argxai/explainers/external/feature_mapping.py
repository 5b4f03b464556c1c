"""Map an external tool's feature names, values and conditions to the pack's findings."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from argxai.explainers.base import ExplainerContext
from argxai.explainers.constraints import create_margin_function
from argxai.io.findings import FindingsReader
from argxai.io.names import MAX_TEXT_LENGTH, NormalizedNameIndex
from argxai.models.base import Floats, RowModel
from argxai.models.state_codes import compute_state_numbers
from argxai.schema.base import Value
from argxai.schema.errors import CaseError, suggest_name
from argxai.schema.spec import Finding

MAX_ENTRIES = 5000  # in any list of an external explanation
NO_COLUMN_INDEX = -1  # for a finding that the model does not read

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?"
_RANGE_PATTERN = re.compile(
    rf"(?:(?P<low>{_NUMBER}) < )?(?P<name>.+?)(?: > (?P<above>{_NUMBER})| <= (?P<high>{_NUMBER}))"
)
_ROUNDING_TOLERANCE = 0.005  # lime and Alibi print their bounds with two decimals


class ExternalSchema(BaseModel):
    """Base class of the external explanation schemas, which ignores unknown keys."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True, defer_build=True)


@dataclass(frozen=True)
class FeatureCondition:
    """A condition on one model column: it equals `code`, or its value is in (`low`, `high`]."""

    column_index: int
    finding: Finding
    code: float | None = None
    low: float = -math.inf
    high: float = math.inf

    def match_rows(self, rows: Floats, tolerance: float = 0.0) -> NDArray[np.bool_]:
        """Return a mask, shape (row_count,), of the rows that meet the condition.

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
            tolerance: The amount by which both bounds are widened for a numeric finding.
        """
        codes = rows[:, self.column_index]
        if self.code is not None:
            return np.isclose(codes, self.code, rtol=1e-6, atol=0 if self.finding.states else _ROUNDING_TOLERANCE)
        if self.finding.cuts:  # a range of measurements is met by each state that it overlaps
            edges = np.array([-math.inf, *self.finding.cuts, math.inf])
            return np.isin(codes, np.flatnonzero((edges[1:] > self.low) & (edges[:-1] <= self.high)))
        if self.finding.states:
            numbers = compute_state_numbers(self.finding)
            return np.isin(codes, np.flatnonzero((numbers > self.low) & (numbers <= self.high)))
        return (codes > self.low - tolerance) & (codes <= self.high + tolerance)

    def matches_row(self, row: Floats) -> bool:
        """Return whether `row` meets the condition, allowing for the tool's rounding of the bounds.

        Args:
            row: The encoded case, shape (column_count,), with NaN for unknown findings.
        """
        return bool(self.match_rows(row[None], _ROUNDING_TOLERANCE)[0])


class UnknownFeatureError(CaseError):
    """A feature name matches none of the model's findings."""

    def __init__(self, name: str, hint: str) -> None:
        """Create the error, with a placeholder `condition` for the feature.

        Args:
            name: The unmatched feature name.
            hint: How to correct the explanation.
        """
        super().__init__(f"Feature '{name}' is not a finding that the model reads.", cure=hint)
        self.condition = FeatureCondition(NO_COLUMN_INDEX, Finding(id=name, states=()))


class ExternalFeatureMapper:
    """Maps an external tool's features, classes and values to the model's columns, hypotheses and codes."""

    def __init__(self, context: ExplainerContext) -> None:
        """Index the model's columns.

        Args:
            context: The pack specification, model, case and prediction to explain.

        Raises:
            OptionError: If the model is not a `RowModel`.
        """
        self.context = context
        self.model = context.needs(RowModel)
        self._reader = FindingsReader(context.spec)
        self._index_by_id = {column.id: column_index for column_index, column in enumerate(self.model.columns)}

    def get_column_index(self, name: str) -> int:
        """Return the index of the model column that `name` matches.

        Args:
            name: The tool's feature name.

        Raises:
            UnknownFeatureError: If `name` matches no model column.
        """
        finding = self._reader.match_finding(name)
        if finding is None or finding.id not in self._index_by_id:
            suggestion = suggest_name(name, self._index_by_id)
            hint = f"{suggestion} Explain the findings themselves, not encoded or scaled columns."
            raise UnknownFeatureError(name[:MAX_TEXT_LENGTH], hint)
        return self._index_by_id[finding.id]

    def get_column_indices(self, names: Sequence[str] | None, column_count: int) -> list[int]:
        """Return the model column index of each column in the tool's array.

        Args:
            names: The tool's feature names, or None for all model columns in order.
            column_count: The number of columns in the tool's array.

        Raises:
            CaseError: If `names` does not match `column_count` distinct model columns.
        """
        column_indices = (
            list(range(len(self._index_by_id))) if names is None else [self.get_column_index(name) for name in names]
        )
        if len(column_indices) != column_count or len(set(column_indices)) != column_count:
            hint = 'List the finding of each column, once and in order, under "columns".'
            raise CaseError(f"The array has {column_count} columns for {len(set(column_indices))} findings.", cure=hint)
        return column_indices

    def resolve_hypothesis(self, label: str | int, classes: Sequence[str] | None = None) -> str:
        """Return the hypothesis id for a class name or index.

        Args:
            label: A class name, or an index into `classes` or else into the pack's hypotheses.
            classes: The tool's class names, if any.

        Raises:
            CaseError: If `label` is out of range or matches no hypothesis.
        """
        hypothesis_ids = self.context.spec.hypothesis_ids
        name_index = NormalizedNameIndex((name, name) for name in hypothesis_ids)
        if isinstance(label, int):
            # Use the model's order if no class name matches, or if the names are the defaults 0, 1, 2.
            has_default_names = list(classes or ()) == [str(class_index) for class_index in range(len(hypothesis_ids))]
            if (
                not classes
                or has_default_names
                or (len(classes) == len(hypothesis_ids) and not any(map(name_index.get, classes)))
            ):
                classes = hypothesis_ids
            if not 0 <= label < len(classes):
                raise CaseError(f"There is no class {label}: the class index must be from 0 to {len(classes) - 1}.")
            label = classes[label]
        if (hypothesis := name_index.get(label)) is None:
            raise CaseError(
                f"Class '{label[:MAX_TEXT_LENGTH]}' is not a hypothesis of the pack.",
                cure=suggest_name(label, hypothesis_ids),
            )
        return hypothesis

    def encode_value(self, column_index: int, raw_value: Value | bool | None) -> float:
        """Return the model's code for a cell of the tool's array, or NaN if it is unknown.

        Args:
            column_index: The index of the model column.
            raw_value: The cell value. A number between two states maps to the nearer one.

        Raises:
            CaseError: If `raw_value` is not a valid value of the finding.
        """
        finding = self.model.columns[column_index]
        if isinstance(raw_value, float | int) and not math.isfinite(raw_value):
            return math.nan
        if isinstance(raw_value, float | int) and not finding.states:
            return float(raw_value)
        if isinstance(raw_value, float | int) and finding.cuts:
            return float(np.searchsorted(finding.cuts, raw_value, side="right"))
        if isinstance(raw_value, float | int):
            return float(np.abs(compute_state_numbers(finding) - raw_value).argmin())
        try:
            value = self._reader.parse_value(finding, raw_value)
        except CaseError:
            if finding.states and raw_value is not None and re.fullmatch(_NUMBER, raw_value):
                return self.encode_value(column_index, float(raw_value))
            raise
        return math.nan if value is None else finding.code(value)

    def parse_condition(self, text: str, columns: Sequence[str] | None = None) -> FeatureCondition:
        """Return the condition for "name", "name=state", "name <= 2.00", "name > 1.00" or "1.00 < name <= 2.00".

        Args:
            text: The condition as the tool prints it.
            columns: The tool's column names, used if `text` refers to a column by index.

        Raises:
            UnknownFeatureError: If the name matches no model column.
        """
        text = text[: 2 * MAX_TEXT_LENGTH]

        def resolve_column(name: str) -> tuple[int, Finding]:
            if name.isdecimal() and not self._reader.match_finding(
                name
            ):  # the tool had no feature names, so this is an index
                names = columns or list(self._index_by_id)
                name = names[int(name)] if int(name) < len(names) else name
            column_index = self.get_column_index(name)
            return column_index, self.model.columns[column_index]

        if not self._reader.match_finding(text):
            for equals_match in re.finditer("(?<![<>])=", text):
                name = text[: equals_match.start()].strip()
                if name.isdecimal() or self._reader.match_finding(name):
                    column_index, finding = resolve_column(name)
                    return FeatureCondition(
                        column_index, finding, code=self.encode_value(column_index, text[equals_match.end() :].strip())
                    )
            if range_match := _RANGE_PATTERN.fullmatch(text):
                low, high = (
                    float(range_match["low"] or range_match["above"] or "-inf"),
                    float(range_match["high"] or "inf"),
                )
                return FeatureCondition(*resolve_column(range_match["name"]), low=low, high=high)
        return FeatureCondition(*resolve_column(text))

    def parse_condition_or_placeholder(self, text: str, columns: Sequence[str] | None = None) -> FeatureCondition:
        """Return the parsed condition, or a placeholder for an unknown feature.

        The placeholder lets the remaining weights be validated.

        Args:
            text: The condition as the tool prints it.
            columns: The tool's column names, used if `text` refers to a column by index.
        """
        try:
            return self.parse_condition(text, columns)
        except UnknownFeatureError as error:
            return error.condition

    def compute_predicted_mask(self, probabilities: Floats, hypothesis: str) -> NDArray[np.bool_]:
        """Return a mask, shape (row_count,), of the rows in which `hypothesis` leads or, as a label, holds.

        Args:
            probabilities: Shape (row_count, hypothesis_count), in the pack's hypothesis order.
            hypothesis: The hypothesis id.
        """
        return create_margin_function(self.context.spec, hypothesis)(probabilities) > 0


def to_builtin(array: Any) -> Any:
    """Return `array` as nested lists of Python scalars.

    Args:
        array: An array-like or a scalar. None is returned unchanged.
    """
    return None if array is None else np.asarray(array).tolist()


def find_first_failure(failure_flags: Mapping[str, bool]) -> str | None:
    """Return the first failure code that applies, or None.

    Args:
        failure_flags: Whether each failure code applies, in order of priority.
    """
    return next((code for code, has_failed in failure_flags.items() if has_failed), None)
