"""Build the template views of the risks that a pack's `decision` and cut-offs define."""

import re
from collections.abc import Mapping
from dataclasses import replace

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.schema.explanation import ThresholdSide
from argxai.schema.messages import fill_placeholders
from argxai.schema.spec import Cutoffs
from argxai.verbalization.lexicon import Lexicon, to_display_name
from argxai.verbalization.views import HypothesisView, RiskView

_DURATION_PATTERN = re.compile(r"(\d+(?:\.\d+)?)[ -]?(hour|day|week|month|year)s?", re.IGNORECASE)


def build_risk_views(
    evaluation: CaseEvaluation, lexicon: Lexicon, hypotheses: Mapping[str, HypothesisView], audience: str
) -> dict[str, RiskView]:
    """Return the risk that decides on each hypothesis, by its id. The two hypotheses of a two-class pack share one.

    Args:
        evaluation: The case's evidence and labelled argument graph.
        lexicon: The pack's specification and phrases.
        hypotheses: The hypothesis views by id.
        audience: `expert`, `trainee` or `patient`.
    """
    spec, risks = lexicon.spec, {}
    is_sole = len(spec.hypotheses) == (2 if spec.mode == "exclusive" else 1)
    positive = spec.decision.positive if spec.decision else None
    for hypothesis_id in dict.fromkeys([*([positive] if positive else []), *spec.risk_ids]):
        hypothesis, cutoffs = hypotheses[hypothesis_id], spec.cutoffs.get(hypothesis_id)
        has_lower_cutoff = cutoffs is not None and (cutoffs.reject_at or 0) > 0
        risk = RiskView(
            hypothesis,
            is_sole,
            threshold=lexicon.locale.format_boundary(cutoffs.accept_at) if cutoffs else "",
            lower_cutoff=lexicon.locale.format_boundary(cutoffs.reject_at or 0) if cutoffs and has_lower_cutoff else "",
            side=_get_side(hypothesis.probability, cutoffs) if cutoffs else None,
            is_at_threshold=cutoffs is not None and hypothesis.probability == cutoffs.accept_at,
            base_rate=evaluation.case_graph.base_rates.get(hypothesis_id),
        )
        risks[hypothesis_id] = (
            _add_decision_fields(risk, evaluation, lexicon, audience) if hypothesis_id == positive else risk
        )
    return dict.fromkeys(spec.hypothesis_ids, *risks.values()) if is_sole and risks else risks


def _get_side(probability: float, cutoffs: Cutoffs) -> ThresholdSide:
    if probability >= cutoffs.accept_at:
        return "above"
    return "below" if cutoffs.reject_at is None or probability <= cutoffs.reject_at else "between"


def _add_decision_fields(risk: RiskView, evaluation: CaseEvaluation, lexicon: Lexicon, audience: str) -> RiskView:
    """Return `risk` with the band, action, horizon and base rate of the pack's `decision`."""
    decision = lexicon.spec.decision
    assert decision is not None
    band = decision.find_band(risk.hypothesis.probability)
    action = band and (band.patient_action if audience == "patient" else band.action)
    duration = _DURATION_PATTERN.fullmatch(decision.horizon.get("en", "").strip())
    return replace(
        risk,
        band=lexicon.phrases.words.get(band.id, to_display_name(band.id)) if band else "",
        action=lexicon.localize_text(action) if action and _is_actionable(evaluation, risk.hypothesis.id) else "",
        horizon=lexicon.localize_text(decision.horizon),
        horizon_prefix=fill_placeholders(
            lexicon.locale.horizons[duration[2].lower()], n=lexicon.locale.format_number(float(duration[1]))
        )
        if duration
        else "",
        base_rate=risk.base_rate if decision.base_rate is None else decision.base_rate,
    )


def _is_actionable(evaluation: CaseEvaluation, positive: str) -> bool:
    """Return whether no alert, doubt, challenge or prevailing rule stands against the model's risk."""
    verdict = next(verdict for verdict in evaluation.issue_verdicts if verdict.issue.label in (None, positive))
    has_alert = any(raised_alert.alert.severity != "info" for raised_alert in evaluation.alerts)
    is_overruled = bool(verdict.conflicts) and verdict.winner != verdict.issue.contenders[0]
    return not (has_alert or evaluation.alerting_doubts or verdict.doubts or verdict.is_challenged or is_overruled)
