"""Exclusion evidence: the findings with the largest weights against each rival, and whether they rule it out."""

from bisect import bisect_left
from collections.abc import Iterator
from math import log

import numpy as np
from pydantic import PositiveInt

from argxai.explainers.base import ExplainerContext
from argxai.explainers.constraints import create_margin_function
from argxai.explainers.information_gain import compute_answer_posteriors
from argxai.explainers.reasons import ReasonSelector
from argxai.explainers.weights import EvidenceWeights, as_joint_model, compute_evidence_weights
from argxai.models.base import RowModel
from argxai.protocols import Explainer
from argxai.schema.base import Value
from argxai.schema.evidence import Check, Exclusion


def collect_evidence(context: ExplainerContext, limit: PositiveInt = 3) -> Iterator[Exclusion]:
    """Yield an exclusion for each rival that has findings against it.

    Args:
        context: The pack specification, model, case and prediction to explain.
        limit: The maximum number of weighted findings to list against one rival.
    """
    spec, thresholds, evidence_weights = (
        context.spec,
        context.spec.thresholds,
        context.get_or_compute(compute_evidence_weights),
    )
    ruled_out_log_odds = log(thresholds.ruled_out / (1 - thresholds.ruled_out)) if thresholds.ruled_out else -np.inf
    for rival in context.rivals:
        hypothesis_index, probability = spec.hypothesis_ids.index(rival), context.probabilities[rival]
        findings = _select_opposing_findings(context, evidence_weights, rival, limit) or _find_excluding_findings(
            context, evidence_weights, hypothesis_index
        )
        findings = {name: value for name, value in findings.items() if name not in spec.uncitable_finding_ids}
        if not findings:
            continue
        # A hypothesis with a low prior is ruled out only if the findings shifted it by at least `min_evidence`.
        shift = evidence_weights.shifts[hypothesis_index]
        is_reduced_by_findings = shift < 0 and (
            evidence_weights.prior_log_odds[hypothesis_index] >= ruled_out_log_odds or -shift >= thresholds.min_evidence
        )
        is_ruled_out = bool(probability < _get_exclusion_limit(context, rival) and is_reduced_by_findings)
        revived_by, revival_check = _check_revival(context, rival)
        checks = {"unlikely": Check(True, probability), "revival": revival_check} if is_ruled_out else {}
        yield Exclusion(
            hypothesis=rival,
            findings=findings,
            probability=probability,
            ruled_out=is_ruled_out,
            revived_by=revived_by if is_ruled_out else {},
            checks=checks or {"revival": Check(True, revival_check.value)},
        )


def _select_opposing_findings(
    context: ExplainerContext, evidence_weights: EvidenceWeights, rival: str, limit: int
) -> dict[str, Value]:
    """Return up to `limit` findings against `rival`, positive signs first.

    Absences of signs that the rival seldom shows are returned only if no other finding opposes it.
    """
    spec, selector = context.spec, ReasonSelector(context, rival)
    weights = evidence_weights.weights[:, spec.hypothesis_ids.index(rival)].tolist()
    indices = [
        index
        for index, weight in enumerate(weights)
        if weight < 0 and -weight >= spec.thresholds.min_weight
        if evidence_weights.findings[index][0] not in spec.uncitable_finding_ids
    ]
    indices.sort(key=lambda index: (selector.absence_flags[index], weights[index], evidence_weights.findings[index][0]))
    reason_indices = list(filter(selector.is_reason_against, indices)) or indices
    return dict(evidence_weights.findings[index] for index in reason_indices[:limit])


def _get_exclusion_limit(context: ExplainerContext, rival: str) -> float:
    """Return the probability below which `rival` may be ruled out, which is never above its own cut-offs."""
    cutoffs = context.spec.cutoffs.get(rival, ())
    return min([context.spec.thresholds.ruled_out, *(cutoff for cutoff in cutoffs if cutoff is not None)])


def _check_revival(context: ExplainerContext, rival: str) -> tuple[dict[str, Value], Check]:
    """Return the unknown finding value that would make `rival` lead, if any, and the check with its probability."""
    answer_posteriors = context.get_or_compute(compute_answer_posteriors) if np.isnan(context.row).any() else None
    if answer_posteriors is None or not len(answer_posteriors.column_indices):
        return {}, Check(True, context.probabilities[rival])
    rival_posteriors = answer_posteriors.posteriors[:, context.spec.hypothesis_ids.index(rival)]
    margins = create_margin_function(context.spec, rival)(answer_posteriors.posteriors)
    if margins[best_index := int(margins.argmax())] <= 0:
        return {}, Check(True, float(rival_posteriors.max()))
    answer = answer_posteriors.get_answer(best_index)
    return {answer.finding: answer.value}, Check(False, answer.probabilities[rival])


def _find_excluding_findings(
    context: ExplainerContext, evidence_weights: EvidenceWeights, hypothesis_index: int
) -> dict[str, Value]:
    """Return a minimal set of findings that gives the hypothesis probability zero.

    If several findings each exclude it, all of their leave-one-out weights are zero.
    """
    joint_model = as_joint_model(context.model)
    if (
        not joint_model
        or evidence_weights.scores[hypothesis_index] > -np.inf
        or evidence_weights.prior_log_odds[hypothesis_index] == -np.inf
    ):
        return {}
    row, column_indices = context.row.copy(), evidence_weights.column_indices
    required_findings: dict[str, Value] = {}

    def is_possible(last_index: int) -> bool:
        """Return whether the hypothesis is possible when the findings from `start` to `last_index` are also unknown."""
        reduced_row = row.copy()
        reduced_row[column_indices[start : last_index + 1]] = np.nan
        return bool(joint_model.compute_log_joint(reduced_row[None])[0, hypothesis_index] > -np.inf)

    start = 0
    while is_possible(len(column_indices)):
        finding_index = bisect_left(range(len(column_indices)), True, start, key=is_possible)
        row[column_indices[start:finding_index]], start = np.nan, finding_index + 1
        required_findings.update([evidence_weights.findings[finding_index]])
    return required_findings


EXPLAINER = Explainer(collect_evidence, requires=RowModel, evidence_kinds=("exclusion",))
