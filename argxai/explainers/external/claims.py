"""Validate an external tool's counterfactual or anchor by running the model."""

from collections.abc import Sequence

import numpy as np

from argxai.explainers.base import implements_protocol
from argxai.explainers.counterfactual.goal import compute_allowed_mask
from argxai.explainers.external.details import (
    ExternalClaimDetails,
)
from argxai.explainers.external.feature_mapping import ExternalFeatureMapper, FeatureCondition, find_first_failure
from argxai.explainers.weights import as_joint_model
from argxai.models.base import Floats
from argxai.models.empirical import EmpiricalModel
from argxai.schema.base import DECIMAL_PLACES, round_for_output
from argxai.schema.errors import CaseError
from argxai.schema.evidence import Check, Counterfactual, Sufficiency
from argxai.schema.spec import Finding

MIN_ANCHOR_PRECISION = 0.9  # Alibi targets 0.95, and both its estimate and this one have sampling error
_SAMPLE_COUNT = 4000
_MIN_MATCHING_ROWS = 200


def validate_counterfactual(
    mapper: ExternalFeatureMapper, proposed_row: Floats, hypothesis: str, original_hypothesis: str | None
) -> Counterfactual:
    """Return an external counterfactual as evidence, with its validity and plausibility checks.

    Args:
        mapper: Maps the external tool's names and values to the pack's.
        proposed_row: The changed case, shape (column_count,).
        hypothesis: The hypothesis that the tool reports for `proposed_row`.
        original_hypothesis: The hypothesis that the tool reports for the unchanged case, if any.

    Raises:
        CaseError: If the pack is multi-label.
    """
    context, columns = mapper.context, mapper.model.columns
    if context.spec.mode != "exclusive":
        raise CaseError("A counterfactual between classes does not apply to a multi-label pack.")
    row = context.row
    # Validate the values that will be reported: numbers rounded to the finding's precision, without optimizer noise.
    proposed_row = np.where(np.isclose(proposed_row, row, rtol=1e-6, atol=0), row, proposed_row)
    for column_index, column in enumerate(columns):
        if (
            not column.states
            and proposed_row[column_index] != row[column_index]
            and not np.isnan(proposed_row[column_index])
        ):
            step = column.step or 10.0**-4
            is_within_precision = abs(proposed_row[column_index] - row[column_index]) < step / 2
            proposed_row[column_index] = (
                row[column_index]
                if is_within_precision
                else np.round(np.round(proposed_row[column_index] / step) * step, DECIMAL_PLACES)
            )
    changed_indices = np.flatnonzero((proposed_row != row) & ~np.isnan(proposed_row))
    reverted_rows = np.tile(proposed_row, (len(changed_indices), 1))
    reverted_rows[np.arange(len(changed_indices)), changed_indices] = row[changed_indices]
    rows = np.concatenate([proposed_row[None], reverted_rows])
    probabilities = mapper.model.predict_rows(rows)
    forbidden_mask = ~compute_allowed_mask(context.spec, mapper.model, context.case.findings, rows, row)
    flipped_mask = mapper.compute_predicted_mask(probabilities, hypothesis)
    hypothesis_index = context.spec.hypothesis_ids.index(hypothesis)
    probability = round_for_output(probabilities[0, hypothesis_index])

    validity_failures = {
        "other_case": original_hypothesis not in (None, context.top),
        "unknown_finding": bool(np.isnan(row[changed_indices]).any()),
        "invalid": hypothesis == context.top or not flipped_mask[0],
    }
    plausibility_failures = {
        "fixed": any(not columns[column_index].mutable for column_index in changed_indices),
        "forbidden": bool(forbidden_mask[0]),
        "out_of_range": any(
            _is_out_of_range(columns[column_index], proposed_row[column_index]) for column_index in changed_indices
        ),
    }
    if implements_protocol(mapper.model, EmpiricalModel):
        plausibility_failures["unusual"] = not context.needs(EmpiricalModel).background.is_plausible(proposed_row, row)
    elif flipped_mask[0] and (joint_model := as_joint_model(mapper.model)):
        plausibility_failures["unusual"] = (
            joint_model.compute_typicality(proposed_row, hypothesis_index) < context.spec.thresholds.unusual
        )
    checks = {
        "validity": Check(not any(validity_failures.values()), probability),
        "plausibility": Check(not any(plausibility_failures.values())),
    }
    redundant_findings = (
        [columns[column_index].id for column_index in changed_indices[(flipped_mask & ~forbidden_mask)[1:]]]
        if checks["validity"].passed
        else []
    )
    is_minimal = checks["validity"].passed and len(changed_indices) == 1
    if is_minimal:  # redundant changes do not invalidate a counterfactual, so this check never fails
        checks["minimality"] = Check(True, 1)
    return Counterfactual(
        hypothesis=hypothesis,
        instead_of=context.top,
        changes={
            columns[column_index].id: columns[column_index].value(proposed_row[column_index])
            for column_index in changed_indices
        },
        probability=probability,
        minimal=is_minimal,
        checks=checks,
        details=ExternalClaimDetails(
            fault=find_first_failure(validity_failures | plausibility_failures), idle=redundant_findings
        ).to_dict(),
    )


def _is_out_of_range(column: Finding, number: float) -> bool:
    bounds = [] if column.states else [column.limits, column.range or (None, None)]
    return any((low is not None and number < low) or (high is not None and number > high) for low, high in bounds)


def validate_anchor(
    mapper: ExternalFeatureMapper, conditions: Sequence[FeatureCondition], hypothesis: str
) -> Sufficiency:
    """Return an external anchor as a sufficiency, with its precision measured on the model.

    As in Alibi, precision is measured on samples that meet the conditions, supplemented by samples modified to meet
    them.

    Args:
        mapper: Maps the external tool's names and values to the pack's.
        conditions: The conditions of the anchor.
        hypothesis: The hypothesis that the anchor predicts.
    """
    context = mapper.context
    if implements_protocol(mapper.model, EmpiricalModel):
        samples = context.needs(EmpiricalModel).background.imputed_rows  # not resampled: duplicates inflate support
    else:
        samples = mapper.model.sample_rows(_SAMPLE_COUNT, 0)
    matching_mask = np.all([condition.match_rows(samples) for condition in conditions], axis=0)
    matching_rows = samples[matching_mask]
    synthetic_rows = samples[~matching_mask][: max(_MIN_MATCHING_ROWS - len(matching_rows), 0)].copy()
    rng = np.random.default_rng(0)
    for column_index in sorted({condition.column_index for condition in conditions}):
        column_matching_mask = np.all(
            [condition.match_rows(samples) for condition in conditions if condition.column_index == column_index],
            axis=0,
        )
        synthetic_rows[:, column_index] = (
            rng.choice(samples[column_matching_mask, column_index], len(synthetic_rows))
            if column_matching_mask.any()
            else context.row[column_index]
        )
    probabilities = mapper.model.predict_rows(np.concatenate([matching_rows, synthetic_rows]))
    feasible_probabilities = (
        probabilities[probabilities.any(axis=1)] if context.spec.mode == "exclusive" else probabilities
    )
    precision = (
        round_for_output(mapper.compute_predicted_mask(feasible_probabilities, hypothesis).mean())
        if len(feasible_probabilities)
        else 0.0
    )

    known_findings = context.case.findings
    case_probabilities = np.array([[context.probabilities[name] for name in context.spec.hypothesis_ids]])
    failure_flags = {
        "unknown_finding": any(condition.finding.id not in known_findings for condition in conditions),
        "other_case": not all(condition.matches_row(context.row) for condition in conditions),
        "disagrees": not mapper.compute_predicted_mask(case_probabilities, hypothesis)[0],
        "imprecise": precision < MIN_ANCHOR_PRECISION,
    }
    return Sufficiency(
        hypothesis=hypothesis,
        findings={
            anchor_condition.finding.id: known_findings[anchor_condition.finding.id]
            for anchor_condition in conditions
            if anchor_condition.finding.id in known_findings
        },
        precision=precision,
        checks={"precision": Check(not any(failure_flags.values()), precision)},
        details=ExternalClaimDetails(fault=find_first_failure(failure_flags)).to_dict(),
    )
