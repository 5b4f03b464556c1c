"""Replicate the stimuli of the TLOC study: LIME, two findings per sentence, and no uncertainty or alerts."""

from collections.abc import Iterator

import numpy as np

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.explainers.constraints import create_margin_function
from argxai.explainers.counterfactual.goal import compute_allowed_mask
from argxai.models.base import encode_rows
from argxai.pack import Pack
from argxai.schema.base import DECIMAL_PLACES, round_for_output
from argxai.schema.evidence import Attribution, Counterfactual, Exclusion

REPLICATION_LEVELS = {
    "style": ["attribution", "counterfactual", "exclusion"],
    "method": ["lime"],
    "uncertainty": ["hidden"],
}
STYLE_PREFIX = "study_"
FINDINGS_PER_SENTENCE = 2


def add_second_changes(pack: Pack, evaluation: CaseEvaluation) -> None:
    """Extend each single-change counterfactual to two changes, since the TLOC study always named two.

    The added change is the allowed one that maximizes the rival's margin, provided that this margin is positive.

    Args:
        pack: Supplies the model and the constraints on changes.
        evaluation: The evaluated case. Its counterfactuals are modified in place.
    """
    model, findings = pack.get_row_model(), evaluation.case_graph.case.findings
    [original_row] = encode_rows(model.columns, [findings])
    for evidence_item in evaluation.case_graph.evidence:
        if not (
            isinstance(evidence_item, Counterfactual)
            and evidence_item.parent is None  # the study knew no subtypes
            and isinstance(evidence_item.changes, dict)
            and len(evidence_item.changes) == 1
        ):
            continue
        candidate_changes = [
            evidence_item.changes | {column.id: state}
            for column in model.columns
            if column.mutable and column.id in findings and column.id not in evidence_item.changes
            for state in column.states
            if state != findings[column.id]
        ]
        if not candidate_changes:
            continue
        rows = encode_rows(model.columns, [findings | changes for changes in candidate_changes])
        probabilities = model.predict_rows(rows)
        margins = create_margin_function(pack.spec, evidence_item.hypothesis)(probabilities).round(DECIMAL_PLACES)
        margins[~compute_allowed_mask(pack.spec, model, findings, rows, original_row)] = -np.inf
        if margins[best_index := int(margins.argmax())] > 0:
            evidence_item.changes, evidence_item.minimal = candidate_changes[best_index], False
            evidence_item.probability = round_for_output(
                probabilities[best_index, pack.spec.hypothesis_ids.index(evidence_item.hypothesis)]
            )


def iter_replication_violations(evaluation: CaseEvaluation, style: str) -> Iterator[str]:
    """Yield each reason why the TLOC study's sentences in a style would be false for a case.

    Args:
        evaluation: The evaluated case.
        style: "attribution", "counterfactual" or "exclusion".
    """
    case_graph, required_count = evaluation.case_graph, FINDINGS_PER_SENTENCE
    if style == "attribution":
        supporting_attributions = [
            evidence_item
            for evidence_item in case_graph.evidence
            if isinstance(evidence_item, Attribution)
            and evidence_item.hypothesis == case_graph.leading_hypothesis
            and evidence_item.weight > 0
            if evidence_item.against is None
            and ("agreement" not in evidence_item.checks or evidence_item.checks["agreement"].passed)
        ]
        if len(supporting_attributions) < required_count:
            yield "fewer than two findings favour the diagnosis"
    for rival in case_graph.rivals:
        rival_evidence = [
            evidence_item
            for evidence_item in case_graph.evidence
            if isinstance(evidence_item, Counterfactual | Exclusion)
        ]
        rival_evidence = [evidence_item for evidence_item in rival_evidence if evidence_item.hypothesis == rival]
        if style == "counterfactual":
            if not any(
                isinstance(evidence_item, Counterfactual) and len(evidence_item.changes) == required_count
                for evidence_item in rival_evidence
            ):
                yield f"no change of two findings makes {rival} the most likely"
        elif style == "exclusion":
            exclusion = next(
                (evidence_item for evidence_item in rival_evidence if isinstance(evidence_item, Exclusion)), None
            )
            if not exclusion or not exclusion.ruled_out:
                yield f"{rival} cannot be ruled out"
            elif len(exclusion.findings) < required_count:
                yield f"only one finding speaks against {rival}"
