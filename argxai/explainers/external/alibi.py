"""Parse the JSON of Alibi's Counterfactual, CounterfactualProto and AnchorTabular."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from argxai.explainers.external.claims import validate_anchor, validate_counterfactual
from argxai.explainers.external.details import (
    AlibiAnchorDetails,
    AlibiCounterfactualDetails,
)
from argxai.explainers.external.feature_mapping import MAX_ENTRIES, ExternalFeatureMapper, ExternalSchema
from argxai.io.documents import validate_document
from argxai.models.base import Floats
from argxai.models.state_codes import compute_state_numbers
from argxai.schema.errors import CaseError, suggest_name
from argxai.schema.evidence import Evidence


class _AlibiParams(ExternalSchema):
    ohe: bool = False
    cat_vars: dict[int, int] | None = None  # first column -> number of categories


class _AlibiMeta(ExternalSchema):
    name: str
    params: _AlibiParams = Field(default_factory=_AlibiParams)


class _AlibiCounterfactual(ExternalSchema):
    rows: list[list[float | None]] = Field(alias="X", min_length=1, max_length=1)
    label: int = Field(alias="class")


class _AlibiRawAnchor(ExternalSchema):
    prediction: list[int] = Field(min_length=1, max_length=1)


class _AlibiData(ExternalSchema):
    cf: _AlibiCounterfactual | None = None
    orig_class: int | None = None
    anchor: list[str] | None = Field(None, max_length=MAX_ENTRIES)
    precision: float | None = Field(None, ge=0, le=1)
    raw: _AlibiRawAnchor | None = None


class _AlibiExplanation(ExternalSchema):
    meta: _AlibiMeta
    data: _AlibiData
    # Alibi's JSON has indices only. The caller adds these two fields unless the order is the pack's.
    columns: list[str] | None = Field(None, max_length=MAX_ENTRIES)
    classes: list[str] | None = Field(None, max_length=MAX_ENTRIES)


def serialize_explanation(explanation: Any) -> dict[str, Any]:
    """Return an Alibi explanation as a JSON mapping.

    Args:
        explanation: The result of an Alibi explainer's `explain` method.

    Raises:
        CaseError: If `explanation` has no `to_json` method.
    """
    if not hasattr(explanation, "to_json"):
        raise CaseError(f"Expected the result of Alibi's `explain`, got {type(explanation).__name__}.")
    return dict(json.loads(explanation.to_json()))


def remove_unread_fields(document: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of Alibi's JSON that argxai reads. The others can hold rows of the training data.

    Args:
        document: Alibi's JSON, with optional `columns` and `classes`.
    """
    return validate_document(document, _AlibiExplanation).model_dump(mode="json", by_alias=True, exclude_unset=True)


def read_evidence(mapper: ExternalFeatureMapper, document: Mapping[str, Any]) -> list[Evidence]:
    """Return one validated counterfactual or sufficiency for an Alibi explanation.

    Args:
        mapper: Maps the external tool's names and values to the pack's.
        document: Alibi's JSON, with optional `columns` and `classes`.

    Raises:
        CaseError: If `document` is malformed or empty, or comes from an unsupported explainer.
    """
    result = validate_document(document, _AlibiExplanation)
    readers = {
        "Counterfactual": _read_counterfactual,
        "CounterfactualProto": _read_counterfactual,
        "AnchorTabular": _read_anchor,
    }
    if result.meta.name not in readers:
        raise CaseError(
            f"The Alibi explainer '{result.meta.name[:80]}' is not supported.", cure=suggest_name("", readers)
        )
    return [readers[result.meta.name](mapper, result)]


def _read_counterfactual(mapper: ExternalFeatureMapper, result: _AlibiExplanation) -> Evidence:
    if result.data.cf is None:
        raise CaseError(
            "Alibi found no counterfactual: data.cf is null.", cure="Remove this Alibi result from `outside`."
        )
    cells = [math.nan if cell is None else cell for cell in result.data.cf.rows[0]]
    one_hot_widths = (result.meta.params.cat_vars or {}) if result.meta.params.ohe else {}
    values: list[Floats] = []
    start = 0
    while start < len(cells):
        values.append(np.array(cells[start : start + max(one_hot_widths.get(start, 1), 1)]))
        start += len(values[-1])
    proposed_row = mapper.context.row.copy()
    for column_index, value in zip(mapper.get_column_indices(result.columns, len(values)), values, strict=True):
        code = (
            mapper.encode_value(column_index, float(value[0]))
            if len(value) == 1
            else _decode_one_hot_state(mapper, column_index, value)
        )
        proposed_row[column_index] = proposed_row[column_index] if math.isnan(code) else code
    original_hypothesis = (
        None if result.data.orig_class is None else mapper.resolve_hypothesis(result.data.orig_class, result.classes)
    )
    evidence = validate_counterfactual(
        mapper, proposed_row, mapper.resolve_hypothesis(result.data.cf.label, result.classes), original_hypothesis
    )
    evidence.details |= AlibiCounterfactualDetails(explainer=result.meta.name).to_dict()
    return evidence


def _decode_one_hot_state(mapper: ExternalFeatureMapper, column_index: int, cells: Floats) -> float:
    """Return the state code for one-hot `cells`, whose columns are sorted by the number that each encodes.

    Raises:
        CaseError: If the length of `cells` differs from the finding's state count.
    """
    finding = mapper.model.columns[column_index]
    if len(cells) != len(finding.states):
        raise CaseError(f"'{finding.id}' has {len(finding.states)} states, and {len(cells)} one-hot columns.")
    return float(np.argsort(compute_state_numbers(finding))[cells.argmax()])


def _read_anchor(mapper: ExternalFeatureMapper, result: _AlibiExplanation) -> Evidence:
    data = result.data
    if not data.anchor or data.raw is None:
        raise CaseError(
            "Alibi's anchor is empty: data.anchor and data.raw are required.",
            cure="Remove this Alibi result from `outside`.",
        )
    evidence = validate_anchor(
        mapper,
        [mapper.parse_condition(text, result.columns) for text in data.anchor],
        mapper.resolve_hypothesis(data.raw.prediction[0], result.classes),
    )
    evidence.details |= AlibiAnchorDetails(
        conditions=data.anchor, claimed_precision=data.precision, explainer=result.meta.name
    ).to_dict()
    return evidence
