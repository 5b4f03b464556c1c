"""Doubts about a diagnosis that lacks a reason. The pipeline raises them for every pack that reads findings."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from argxai.explainers.base import ExplainerContext, implements_protocol
from argxai.explainers.weights import EvidenceWeights, as_joint_model, compute_evidence_weights
from argxai.io.signs import denotes_absence, is_present_sign, is_risk_factor, requires_present_sign
from argxai.models.base import IntervalModel, RowModel
from argxai.models.outcome import OutcomeModel
from argxai.schema.evidence import NO_PRESENT_SIGN_CODE, NONE_OF_THESE_CODE, Doubt, Evidence
from argxai.schema.standards import compute_undefeated_mask

MIN_SIGN_COUNT = 3  # with fewer present signs in its favour, a diagnosis needs an interval clear of its rivals'


def check_support(context: ExplainerContext, evidence: Sequence[Evidence]) -> Iterator[Doubt]:
    """Yield doubts for a case that fits no hypothesis, and for a diagnosis without a sign or on thin evidence.

    Args:
        context: The pack specification, model, case and prediction to explain.
        evidence: The output of the pack's explainers for `context`.
    """
    model, spec = context.model, context.spec
    doubt_codes = {item.code for item in evidence if isinstance(item, Doubt)}
    if "no_findings" in doubt_codes or context.case.recordings or implements_protocol(model, OutcomeModel):
        return
    if not implements_protocol(model, RowModel):
        yield from _check_any_sign(context)
        return
    weights = context.get_or_compute(compute_evidence_weights)
    if not weights.findings:
        yield Doubt(code="no_findings", unreadable=True)
        return
    if cause := _find_misfit_cause(context, weights, "unusual_case" in doubt_codes):
        yield Doubt(code=NONE_OF_THESE_CODE, details={"cause": cause})
        return
    for hypothesis in _list_established_hypotheses(context):
        label = hypothesis if spec.mode == "multilabel" else None
        if not requires_present_sign(spec, hypothesis):
            is_risk = hypothesis in spec.cutoffs or (spec.decision is not None and len(spec.hypotheses) == 2)
            if not is_risk and all(is_risk_factor(spec.finding_by_id[name]) for name, _ in weights.findings):
                yield Doubt(code=NO_PRESENT_SIGN_CODE, hypothesis=label)
            continue
        hypothesis_weights = weights.weights[:, spec.hypothesis_ids.index(hypothesis)].tolist()
        sign_weights = [
            weight
            for (name, value), weight in zip(weights.findings, hypothesis_weights, strict=True)
            if weight > 0 and is_present_sign(spec.finding_by_id[name], value)
        ]
        is_thin = sum(weight >= spec.thresholds.min_weight for weight in sign_weights) < MIN_SIGN_COUNT
        if not sign_weights or sum(sign_weights) < spec.thresholds.min_weight:
            yield Doubt(code=NO_PRESENT_SIGN_CODE, hypothesis=label)
        elif is_thin and "little_evidence" not in doubt_codes and _overlaps_rival(context, hypothesis):
            yield Doubt(code="overlapping_ranges", hypothesis=label)


def _check_any_sign(context: ExplainerContext) -> Iterator[Doubt]:
    """Yield a doubt for each diagnosis if no sign is present. This model's findings have no weights of evidence."""
    spec = context.spec
    if not any(is_present_sign(spec.finding_by_id[name], value) for name, value in context.case.findings.items()):
        for hypothesis in _list_established_hypotheses(context):
            if requires_present_sign(spec, hypothesis):
                yield Doubt(code=NO_PRESENT_SIGN_CODE, hypothesis=hypothesis if spec.mode == "multilabel" else None)


def _list_established_hypotheses(context: ExplainerContext) -> list[str]:
    """Return the hypotheses that meet the proof standard."""
    spec = context.spec
    if spec.mode == "exclusive":
        return [context.top] if context.settled else []
    mask = compute_undefeated_mask(spec, np.array([[context.probabilities[name] for name in spec.hypothesis_ids]]))[0]
    return [name for name, (_, can_be_absent) in zip(spec.hypothesis_ids, mask, strict=True) if not can_be_absent]


def _find_misfit_cause(context: ExplainerContext, weights: EvidenceWeights, is_outlier: bool) -> str | None:
    """Return why the case fits no hypothesis, or None. A risk, or a pack with "healthy", covers every case."""
    spec = context.spec
    if spec.mode != "exclusive" or spec.decision:
        return None
    if any(denotes_absence(hypothesis, len(spec.hypotheses)) for hypothesis in spec.hypotheses):
        return None
    if is_outlier and as_joint_model(context.model):  # such a model rates the case under each hypothesis
        return "atypical"
    if any(is_present_sign(spec.finding_by_id[name], value) for name, value in weights.findings):
        return None
    sign_ids = {
        column.id for column in context.needs(RowModel).columns if not is_risk_factor(spec.finding_by_id[column.id])
    }
    absent_count = sum(name in sign_ids for name, _ in weights.findings)
    return "no_sign" if absent_count and 2 * absent_count >= len(sign_ids) else None


def _overlaps_rival(context: ExplainerContext, hypothesis: str) -> bool:
    """Return whether the credible interval of `hypothesis` overlaps a rival's, or that of a label's negation."""
    if not implements_protocol(context.model, IntervalModel):
        return False
    bounds = cast(IntervalModel, context.model).intervals(context.case)
    if bounds is None:
        return False
    spec = context.spec
    bounds_by_id = dict(zip(spec.hypothesis_ids, bounds.tolist(), strict=True))
    lower_bound = bounds_by_id.pop(hypothesis)[0]
    if spec.mode == "multilabel":
        return bool(lower_bound < 1 - lower_bound)
    return any(lower_bound < upper_bound for name, (_, upper_bound) in bounds_by_id.items() if name not in spec.cutoffs)
