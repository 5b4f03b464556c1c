"""Doubts that withhold the verdict: no known findings, insufficient evidence, or an outlier case."""

from collections.abc import Iterator, Sequence

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.explainers.range_check import check_value_ranges
from argxai.explainers.weights import (
    EvidenceWeights,
    as_joint_model,
    compute_evidence_weights,
    compute_log_scores,
    convert_scores_to_log_odds,
    subtract_log_odds,
)
from argxai.models.base import Floats, RowModel
from argxai.protocols import Explainer
from argxai.schema.base import DECIMAL_PLACES, round_for_output
from argxai.schema.evidence import Doubt
from argxai.schema.option_types import FindingId
from argxai.schema.standards import compute_predicted_mask, compute_undefeated_mask

_IMPUTATION_COUNT = 32


def collect_evidence(context: ExplainerContext, never_decisive: Sequence[FindingId] = ()) -> Iterator[Doubt]:
    """Yield the doubts about a case of findings.

    Args:
        context: The pack specification, model, case and prediction to explain.
        never_decisive: Ids of findings that may shift the probabilities, but without which the verdict must still hold.
    """
    evidence_weights = context.get_or_compute(compute_evidence_weights)
    if not evidence_weights.findings:
        yield Doubt(code="no_findings", unreadable=True)
        return
    yield from _check_ranges(context)
    low_evidence_doubts = list(_check_evidence_strength(context, evidence_weights.shifts, evidence_weights.weights))
    if low_evidence_doubts and context.spec.cutoffs and _is_decision_determined(context):
        # An average risk is then the model's answer, and the threshold decides on it.
        is_exclusive = context.spec.mode == "exclusive"
        low_evidence_doubts = [
            doubt for doubt in low_evidence_doubts if not is_exclusive and doubt.hypothesis not in context.spec.cutoffs
        ]
    yield from low_evidence_doubts or _check_never_decisive(context, evidence_weights, never_decisive)
    yield from _check_typicality(context)


def _is_decision_determined(context: ExplainerContext) -> bool:
    """Return whether the decision is the same for typical values of all marginalized findings, if there are any."""
    model, row = context.needs(RowModel), context.row
    marginalized_mask = np.isnan(row) & [column.missing == "marginalize" for column in model.columns]
    if not marginalized_mask.any():
        return True
    if as_joint_model(model):  # its sample rows are not conditioned on the known findings
        return False
    completed_rows = np.where(marginalized_mask, model.sample_rows(_IMPUTATION_COUNT, 0), row)
    predicted_masks = compute_predicted_mask(context.spec, model.predict_rows(np.vstack([row, completed_rows])))
    return bool((predicted_masks == predicted_masks[0]).all())


def _check_ranges(context: ExplainerContext) -> Iterator[Doubt]:
    """Yield a doubt for out-of-range numbers that the model reads only in discretized form, or not at all."""
    case = context.case
    ranges = {
        finding.id: finding.population_range or finding.range
        for finding in context.spec.findings
        if finding.range and finding.id in case.findings
    }
    if not ranges:
        return
    # The range of a finding that the model does not read is a declared scope, not a sample range, so it has no margin.
    non_model_findings = ranges.keys() - {column.id for column in context.needs(RowModel).columns}
    non_model_values = {
        name: value for name, value in case.findings.items() if name in non_model_findings and isinstance(value, float)
    }
    strict_findings = non_model_findings | {name for name in ranges if context.spec.finding_by_id[name].strict_range}
    yield from check_value_ranges(case.measurements | non_model_values, ranges, strict_findings=strict_findings)


def _check_evidence_strength(context: ExplainerContext, shifts: Floats, weights: Floats) -> Iterator[Doubt]:
    """Yield a doubt if both the total shift and every single weight are below `min_evidence`.

    Strong findings that cancel out are a conflict, not a lack of evidence.
    """
    spec = context.spec
    max_shift_by_hypothesis = dict(
        zip(spec.hypothesis_ids, np.abs(np.vstack([shifts, weights])).max(axis=0).tolist(), strict=True)
    )
    decisive_hypotheses = list(context.probabilities)[:2] if spec.mode == "exclusive" else spec.hypothesis_ids
    if (
        max_shift := max(max_shift_by_hypothesis[hypothesis] for hypothesis in decisive_hypotheses)
    ) < spec.thresholds.min_evidence:
        yield Doubt(code="little_evidence", value=max_shift)
    elif spec.mode == "multilabel":
        for label in context.focus:
            if max_shift_by_hypothesis[label] < spec.thresholds.min_evidence:
                yield Doubt(code="little_evidence", hypothesis=label, value=max_shift_by_hypothesis[label])


def _check_never_decisive(
    context: ExplainerContext, evidence_weights: EvidenceWeights, never_decisive: Sequence[str]
) -> Iterator[Doubt]:
    spec = context.spec
    excluded_findings = {
        column_index: finding_value
        for column_index, finding_value in zip(evidence_weights.column_indices, evidence_weights.findings, strict=True)
        if finding_value[0] in never_decisive
    }
    if not excluded_findings:
        return
    row = context.row.copy()
    row[list(excluded_findings)] = np.nan
    reduced_log_odds = convert_scores_to_log_odds(spec, compute_log_scores(spec, context.needs(RowModel), row[None]))[0]
    shifts = subtract_log_odds(reduced_log_odds, evidence_weights.prior_log_odds)
    remaining_weights = evidence_weights.weights[
        [column_index not in excluded_findings for column_index in evidence_weights.column_indices]
    ]
    doubts = list(_check_evidence_strength(context, shifts, remaining_weights)) or [
        Doubt(code="little_evidence", hypothesis=label, value=abs(float(shifts[hypothesis_index])))
        for label, hypothesis_index in _find_changed_verdicts(
            context, (0.5 + np.tanh(reduced_log_odds / 2) / 2).round(DECIMAL_PLACES)
        )
    ]
    for doubt in doubts:
        yield doubt.model_copy(update={"findings": dict(excluded_findings.values())})


def _find_changed_verdicts(
    context: ExplainerContext, alternative_probabilities: Floats
) -> list[tuple[str | None, int]]:
    """Return (label, index) for each verdict that `alternative_probabilities` change; label is None if exclusive."""
    spec, hypothesis_ids = context.spec, context.spec.hypothesis_ids
    current_mask, alternative_mask = compute_undefeated_mask(
        spec, np.array([[context.probabilities[name] for name in hypothesis_ids], alternative_probabilities])
    )
    if spec.mode == "exclusive":
        return (
            [(None, hypothesis_ids.index(context.top))]
            if current_mask.sum() == 1 and (current_mask != alternative_mask).any()
            else []
        )
    return [
        (name, hypothesis_index)
        for hypothesis_index, name in enumerate(hypothesis_ids)
        if current_mask[hypothesis_index].sum() == 1
        and (current_mask[hypothesis_index] != alternative_mask[hypothesis_index]).any()
    ]


def _check_typicality(context: ExplainerContext) -> Iterator[Doubt]:
    spec, joint_model = context.spec, as_joint_model(context.model)
    if not joint_model:
        return
    max_typicality = 0.0
    for hypothesis_index in (
        map(spec.hypothesis_ids.index, context.probabilities) if spec.mode == "exclusive" else [None]
    ):
        max_typicality = max(
            max_typicality, round_for_output(joint_model.compute_typicality(context.row, hypothesis_index))
        )
        if max_typicality >= spec.thresholds.unusual:
            return
    yield Doubt(code="unusual_case", value=max_typicality)


EXPLAINER = Explainer(collect_evidence, requires=RowModel, evidence_kinds=("doubt",))
