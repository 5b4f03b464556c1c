"""Prototype evidence: the typicality of the case for each hypothesis in focus, and its atypical findings."""

from collections.abc import Iterator

from pydantic import PositiveInt

from argxai.explainers.base import ExplainerContext
from argxai.explainers.reasons import ReasonSelector
from argxai.explainers.weights import EvidenceWeights, compute_evidence_weights
from argxai.models.joint import JointModel
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check, Prototype
from argxai.schema.option_types import Probability

_MAX_ATYPICAL_RATIO = 1 / 3  # relative to the probability of the hypothesis's modal state


def collect_evidence(
    context: ExplainerContext, limit: PositiveInt = 3, min_typicality: Probability = 0.05
) -> Iterator[Prototype]:
    """Yield a prototype for each hypothesis in focus that has a typical finding.

    A typical finding has the hypothesis's modal state and a positive weight. An atypical one has a rare state and a
    negative weight.

    Args:
        context: The pack specification, model, case and prediction to explain.
        limit: The maximum number of typical findings, and of atypical findings.
        min_typicality: The typicality below which the `difference` check fails.
    """
    spec, model, evidence_weights = (
        context.spec,
        context.needs(JointModel),
        context.get_or_compute(compute_evidence_weights),
    )
    codes, min_weight = context.row.tolist(), spec.thresholds.min_weight
    for hypothesis in context.focus:
        hypothesis_index = spec.hypothesis_ids.index(hypothesis)
        relevant_findings, profile = (
            spec.hypotheses[hypothesis_index].relevant,
            model.get_state_probabilities(hypothesis_index),
        )
        typical_findings, atypical_findings = [], []
        weights = evidence_weights.weights[:, hypothesis_index].tolist()
        selector = ReasonSelector(context, hypothesis)
        for index, (name, value) in enumerate(evidence_weights.findings):
            weight, column_index = weights[index], evidence_weights.column_indices[index]
            if weight == 0 or abs(weight) < min_weight:
                continue
            relative_frequency = profile[column_index][int(codes[column_index])] / (max(profile[column_index]) or 1)
            is_absent = selector.absence_flags[index]
            if weight > 0 and relative_frequency > 1 - 1e-9 and selector.is_reason_for(index):
                is_irrelevant = relevant_findings is not None and name not in relevant_findings
                typical_findings.append((is_absent, is_irrelevant, -weight, name, value))
            elif weight < 0 and relative_frequency < _MAX_ATYPICAL_RATIO and selector.is_reason_against(index):
                atypical_findings.append((is_absent, weight, name, value))
        if not typical_findings:
            continue
        typicality = round_for_output(model.compute_typicality(context.row, hypothesis_index))
        checks = {"difference": Check(typicality >= min_typicality, typicality)}
        if spec.mode == "exclusive":
            checks["closer"] = _check_closer_hypothesis(context, evidence_weights, hypothesis_index)
        yield Prototype(
            hypothesis=hypothesis,
            typicality=typicality,
            typical={name: value for *_, name, value in sorted(typical_findings)[:limit]},
            atypical={name: value for *_, name, value in sorted(atypical_findings)[:limit]},
            checks=checks,
        )


def _check_closer_hypothesis(
    context: ExplainerContext, evidence_weights: EvidenceWeights, hypothesis_index: int
) -> Check:
    """Return a check that fails if another hypothesis's log likelihood is higher by more than `min_weight`."""
    scores = zip(
        context.spec.hypothesis_ids,
        evidence_weights.scores.tolist(),
        evidence_weights.prior_scores.tolist(),
        strict=True,
    )
    surprisals = {name: round_for_output(prior - score) for name, score, prior in scores if score > -float("inf")}
    closest_hypothesis = min(sorted(surprisals), key=surprisals.__getitem__)
    hypothesis_surprisal = surprisals.get(context.spec.hypothesis_ids[hypothesis_index], float("inf"))
    return (
        Check(True)
        if hypothesis_surprisal - surprisals[closest_hypothesis] <= context.spec.thresholds.min_weight
        else Check(False, closest_hypothesis)
    )


EXPLAINER = Explainer(collect_evidence, requires=JointModel, evidence_kinds=("prototype",))
