"""Select the hypotheses on which a text must be silent, so that no style can contradict the verdict or reassure."""

from argxai.argumentation.evaluation import CaseEvaluation, IssueVerdict
from argxai.schema.evidence import NO_PRESENT_SIGN_CODE, Doubt
from argxai.schema.spec import PackSpec


def find_omitted_hypotheses(evaluation: CaseEvaluation, spec: PackSpec, audience: str) -> set[str]:
    """Return the ids of the hypotheses and subtypes whose probabilities and reasons the text omits.

    Args:
        evaluation: The case's evidence and labelled argument graph.
        spec: Supplies the precedence between rules and model.
        audience: `expert`, `trainee` or `patient`.
    """
    omitted_ids = set(evaluation.undecided_rivals)
    for verdict in (*evaluation.issue_verdicts, *evaluation.subtype_verdicts.values()):
        issue = verdict.issue
        hypothesis_ids = {position.hypothesis for position in issue.positions}
        is_misleading = audience == "patient" and _is_model_defeated(verdict, spec)
        if verdict.is_set_aside or is_misleading or issue.parent in omitted_ids:
            omitted_ids |= hypothesis_ids
        elif evaluation.has_emergency:  # calling a rival unlikely would reassure too
            omitted_ids |= hypothesis_ids - {position.hypothesis for position in issue.contenders}
    if audience != "patient" and not evaluation.has_emergency:
        omitted_ids.discard(evaluation.case_graph.target or "")  # a clinician has asked about it
    return omitted_ids


def _is_model_defeated(verdict: IssueVerdict, spec: PackSpec) -> bool:
    """Return whether a rule or a challenge has defeated the model's answer, or no present sign supports it."""
    if verdict.winner:
        return bool(verdict.deciding_conclusions)
    return (
        verdict.is_challenged
        or (spec.precedence == "rules" and bool(verdict.conflicts))
        or any(
            isinstance(doubt.evidence, Doubt) and doubt.evidence.code == NO_PRESENT_SIGN_CODE
            for doubt in verdict.doubts
        )
    )
