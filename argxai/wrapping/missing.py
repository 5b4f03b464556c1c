"""Decide, for each finding of a wrapped model, whether an unknown value reaches the model or is marginalized."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, get_args

import numpy as np

from argxai.families.tabular.background import BackgroundData
from argxai.families.tabular.missing_values import find_accepting_columns
from argxai.io.dummies import has_inferred_reference_state
from argxai.io.findings import FindingsReader
from argxai.schema.errors import PackError, suggest_name
from argxai.schema.spec import Finding, MissingMode, PackSpec

if TYPE_CHECKING:
    from argxai.families.tabular.model_inputs import TabularModelInputs


def resolve_missing_modes(
    model_inputs: TabularModelInputs,
    findings: Sequence[Finding],
    missing: MissingMode | None,
    declared: Collection[str],
) -> list[Finding]:
    """Return `findings`, with `missing="model"` on those whose missing values the model is to receive.

    A function or an ONNX graph can turn NaN into a number without an error, as a comparison does, and a row of unset
    dummies is valid input to any model. By default they receive missing values only where the background has some,
    or has rows of unset dummies.

    Args:
        model_inputs: The normalized model and background table.
        findings: The findings that the model reads, in column order.
        missing: The `missing` argument of `wrap`.
        declared: The ids of the findings whose `missing` the caller has set.

    Raises:
        PackError: If `missing` is invalid, or the model rejects the missing values that the caller requested.
    """
    if missing not in (None, *get_args(MissingMode)):
        hint = suggest_name(missing, get_args(MissingMode))
        raise PackError(f"missing must be 'model' or 'marginalize', got {missing!r:.40}.", field="missing", cure=hint)
    reader = FindingsReader(PackSpec.model_construct(id="model", findings=tuple(findings), hypotheses=()))
    rows = model_inputs.encode_background(findings, reader)
    validates_input = hasattr(model_inputs.estimator, "fit") or model_inputs.is_booster

    def is_candidate(finding: Finding, has_missing_values: bool) -> bool:
        if finding.id in declared:
            return finding.missing == "model"
        if missing is not None:
            return missing == "model"
        if has_missing_values or finding.missing_codes:
            return True
        if finding.dummies:
            return None in finding.dummies.values() or has_inferred_reference_state(finding)
        return validates_input

    candidates = [
        index for index, finding in enumerate(findings) if is_candidate(finding, bool(np.isnan(rows[:, index]).any()))
    ]
    if not candidates:
        return list(findings)
    background = BackgroundData(findings, rows)
    classifier = model_inputs.build_classifier(findings, background)
    accepted_indices = find_accepting_columns(classifier, background.imputed_rows, candidates)
    for index in candidates:
        is_required = findings[index].id in declared or (missing == "model" and not accepted_indices)
        if is_required and index not in accepted_indices:
            raise PackError(
                f"missing is 'model', but the model does not accept a missing value of '{findings[index].id}'.",
                field="missing",
                cure="Add an imputer to the model, or use missing='marginalize'.",
            )
    return [
        finding.model_copy(update={"missing": "model" if index in accepted_indices else "marginalize"})
        for index, finding in enumerate(findings)
    ]
