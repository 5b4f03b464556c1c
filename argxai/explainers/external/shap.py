"""Parse the SHAP values of one case."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field, FiniteFloat

from argxai.explainers.external.attributions import validate_attributions
from argxai.explainers.external.feature_mapping import (
    MAX_ENTRIES,
    ExternalFeatureMapper,
    ExternalSchema,
    FeatureCondition,
    UnknownFeatureError,
    to_builtin,
)
from argxai.io.documents import validate_document
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Evidence

_DEFAULT_OUTPUT_NAME_PATTERN = re.compile(r"Output (\d+)")  # what shap calls an unnamed class, by its index


class _ShapExplanation(ExternalSchema):
    # One for each column, or one for each column and class.
    values: Annotated[list[FiniteFloat] | list[list[FiniteFloat]], Field(min_length=1, max_length=MAX_ENTRIES)]
    columns: list[str] | None = Field(None, max_length=MAX_ENTRIES)
    data: list[float | str | None] | None = None  # the case that was explained
    classes: list[str] | None = Field(None, max_length=MAX_ENTRIES)
    hypothesis: int | str | None = None


def serialize_explanation(explanation: Any) -> dict[str, Any]:
    """Return a SHAP explanation as a JSON mapping.

    Args:
        explanation: A `shap.Explanation` of one case, with its `data`.

    Raises:
        CaseError: If `explanation` lacks `base_values` or `data`, or covers more than one case.
    """
    if not hasattr(explanation, "base_values") or explanation.data is None:
        raise CaseError("Expected a shap.Explanation with `base_values` and `data`, such as `explainer(rows)[0]`.")
    values, data = np.asarray(explanation.values), np.asarray(explanation.data)
    if data.ndim == 2:
        if len(data) != 1:
            raise CaseError(
                f"shap.Explanation.data must have 1 row, got {len(data)} cases.",
                cure="Select the row of this case, as in `result[0]`.",
            )
        values, data = values[0], data[0]
    columns, output_names = to_builtin(explanation.feature_names), to_builtin(explanation.output_names)
    if columns == [f"Feature {feature_index}" for feature_index in range(len(data))]:
        columns = None
    if isinstance(output_names, str) and (match := _DEFAULT_OUTPUT_NAME_PATTERN.fullmatch(output_names)):
        output_names = int(match[1])
    class_fields = {"classes": output_names} if isinstance(output_names, list) else {"hypothesis": output_names}
    return {"tool": "shap", "values": to_builtin(values), "data": to_builtin(data), "columns": columns, **class_fields}


def read_evidence(mapper: ExternalFeatureMapper, document: Mapping[str, Any]) -> list[Evidence]:
    """Return the validated attributions of a SHAP explanation.

    Args:
        mapper: Maps the external tool's names and values to the pack's.
        document: A mapping with `values`, and optional `columns`, `data`, `classes` and `hypothesis`.

    Raises:
        CaseError: If the shape of `values` does not match the columns or classes, or the explained class is ambiguous.
    """
    if isinstance(values_by_name := document.get("values"), Mapping):
        document = {**document, "columns": list(values_by_name), "values": list(values_by_name.values())}
    result = validate_document(document, _ShapExplanation)
    hypothesis_ids = mapper.context.spec.hypothesis_ids
    rows = [entry if isinstance(entry, list) else [entry] for entry in result.values]
    if {len(row) for row in rows} not in ({1}, {len(hypothesis_ids)}) or len(result.data or rows) != len(rows):
        hint = f"Give one case: for each column, one value or {len(hypothesis_ids)}, and one entry in the data."
        raise CaseError(
            f"SHAP's values have the wrong shape: {len(rows)} rows of up to {max(map(len, rows))} values.", cure=hint
        )

    column_names = result.columns or [column.id for column in mapper.model.columns]
    if len(column_names) != len(rows):
        hint = 'List the finding of each column, once and in order, under "columns".'
        raise CaseError(f"SHAP's values have {len(rows)} columns for {len(column_names)} findings.", cure=hint)
    conditions = []
    for feature_index, name in enumerate(column_names):
        try:
            column_index = mapper.get_column_index(name)
        except UnknownFeatureError as error:
            conditions.append(error.condition)
            continue
        code = mapper.encode_value(column_index, result.data[feature_index]) if result.data else math.nan
        conditions.append(
            FeatureCondition(column_index, mapper.model.columns[column_index], None if math.isnan(code) else code)
        )

    requested_hypothesis = (
        None if result.hypothesis is None else mapper.resolve_hypothesis(result.hypothesis, result.classes)
    )
    if len(rows[0]) > 1:
        values_by_hypothesis = {
            mapper.resolve_hypothesis(class_index, result.classes): [row[class_index] for row in rows]
            for class_index in range(len(hypothesis_ids))
        }
        hypotheses = [requested_hypothesis] if requested_hypothesis else mapper.context.focus
    else:
        if requested_hypothesis is None and len(hypothesis_ids) > (2 if mapper.context.spec.mode == "exclusive" else 1):
            hint = 'Pass the values for all classes, or set "hypothesis" to the class of these values.'
            raise CaseError(f"hypothesis is required for one SHAP output and {len(hypothesis_ids)} classes.", cure=hint)
        hypotheses = [requested_hypothesis or hypothesis_ids[-1]]  # a binary model's one output is for its second class
        values_by_hypothesis = {hypotheses[0]: [row[0] for row in rows]}
    if missing_hypotheses := [hypothesis for hypothesis in hypotheses if hypothesis not in values_by_hypothesis]:
        raise CaseError(f"SHAP's classes do not include '{missing_hypotheses[0]}'.")
    return [
        entry
        for hypothesis in hypotheses
        for entry in validate_attributions(
            mapper, "shap", hypothesis, zip(conditions, values_by_hypothesis[hypothesis], strict=True)
        )
    ]
