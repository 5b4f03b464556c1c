"""Render the sentences that every style has on a risk, its action, and a lead that rests on the base rate."""

from collections.abc import Callable, Iterator
from math import exp

from argxai.argumentation.ids import format_estimate_id
from argxai.argumentation.issues import Position
from argxai.schema.explanation import RiskDecision, Sentence
from argxai.schema.messages import fill_placeholders
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.planning import classify_situation, select_hypotheses
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.views import HypothesisView, RiskView

_MAX_LISTED_UNKNOWNS = 3


class RiskSentenceBuilder:
    """Builds the mandatory sentences on the risks and base rates of one explanation."""

    def __init__(self, render_context: RenderContext, render_template: Callable[..., str]) -> None:
        """Select the risks whose probabilities are valid.

        Args:
            render_context: The evaluation with its language and audience.
            render_template: Renders a protected template from its name and keyword variables.
        """
        self._render_context, self._render_template = render_context, render_template
        self._case_graph = render_context.evaluation.case_graph
        self._situations = {
            position.hypothesis: classify_situation(issue_verdict)
            for issue_verdict in (render_context.evaluation.issue_verdicts if render_context.risks else ())
            for position in issue_verdict.issue.positions
        }
        self._risks = [
            risk
            for hypothesis_id, risk in render_context.risks.items()
            if hypothesis_id == risk.hypothesis.id and self._situations[hypothesis_id] != "unreadable"
            if hypothesis_id not in render_context.omitted_hypotheses
        ]

    def render_risks(self) -> list[Sentence]:
        """Return one sentence per risk, with its threshold, band and base rate, and one on further horizons."""
        sentences = [_create_sentence(self._render_risk(risk), risk.hypothesis.id) for risk in self._risks]
        if sentences and (other_horizons := (self._case_graph.prediction.horizons or [])[1:]):
            locale = self._render_context.lexicon.locale
            risks = [
                (
                    fill_placeholders(locale.horizons[item.unit.removesuffix("s")], n=locale.format_number(item.time)),
                    item.risk,
                )
                for item in other_horizons
            ]
            text = self._render_template("safety/horizons", horizon_risks=risks)
            sentences.append(_create_sentence(text, self._risks[0].hypothesis.id))
        return sentences

    def render_actions(self) -> list[Sentence]:
        """Return the action of each risk's band, unless it is withheld."""
        return [_create_sentence(to_sentence(risk.action), risk.hypothesis.id) for risk in self._risks if risk.action]

    def render_decisive_unknowns(self) -> Iterator[Sentence]:
        """Yield a sentence for each risk that unknown findings could move across its threshold."""
        for risk in self._risks:
            if unknowns := self._case_graph.decisive_unknowns.get(risk.hypothesis.id):
                text = self._render_template(
                    "safety/decisive_unknowns",
                    risk=risk,
                    findings=[
                        self._render_context.lexicon.get_finding_view(name)
                        for name in unknowns.findings[:_MAX_LISTED_UNKNOWNS]
                    ],
                    more=max(len(unknowns.findings) - _MAX_LISTED_UNKNOWNS, 0),
                    jointly=unknowns.is_joint,
                )
                yield Sentence(text=text, arguments=[format_estimate_id(Position(risk.hypothesis.id))], role="doubt")

    def render_base_rates(self) -> Iterator[Sentence]:
        """Yield a sentence for each leading hypothesis that the findings lower, or do not favour over a live rival."""
        render_context, base_rates = self._render_context, self._case_graph.base_rates
        if not base_rates:
            return
        max_odds_ratio = exp(-render_context.lexicon.spec.thresholds.min_weight)
        evaluation = render_context.evaluation
        for hypothesis_id in (*select_hypotheses(evaluation, "accepted"), *select_hypotheses(evaluation, "leaning")):
            if hypothesis_id in render_context.risks or hypothesis_id in render_context.omitted_hypotheses:
                continue
            hypothesis, base_rate = render_context.hypotheses[hypothesis_id], base_rates[hypothesis_id]
            probability = hypothesis.probability
            is_lowered = probability * (1 - base_rate) < max_odds_ratio * base_rate * (1 - probability)
            is_lowered &= render_context.lexicon.locale.format_percent(base_rate) != hypothesis.percent
            rival = None if is_lowered else self._find_better_supported_rival(hypothesis)
            if is_lowered or rival:
                text = self._render_template(
                    "safety/base_rate", hypothesis=hypothesis, base_rate=base_rate, rival=rival
                )
                yield _create_sentence(text, hypothesis_id)

    def _find_better_supported_rival(self, leader: HypothesisView) -> HypothesisView | None:
        """Return the likeliest live rival that trails `leader` only by its lower base rate, or None."""
        render_context, base_rates = self._render_context, self._case_graph.base_rates
        spec = render_context.lexicon.spec
        for rival_id in self._case_graph.rivals if spec.mode == "exclusive" else ():
            rival = render_context.hypotheses[rival_id]
            is_live = spec.thresholds.ruled_out <= rival.probability < leader.probability
            has_no_lower_likelihood = (
                rival.probability * base_rates[leader.id] >= leader.probability * base_rates[rival_id]
            )
            if is_live and has_no_lower_likelihood and rival_id not in render_context.omitted_hypotheses:
                return rival
        return None

    def build_decision(self) -> RiskDecision | None:
        """Return the JSON form of the pack's `decision` for this case, or None if there is none or it is unreadable."""
        spec = self._render_context.lexicon.spec
        risk = next(
            (risk for risk in self._risks if spec.decision and risk.hypothesis.id == spec.decision.positive), None
        )
        if risk is None or spec.decision is None:
            return None
        hypothesis = risk.hypothesis
        cutoffs, band = spec.cutoffs.get(hypothesis.id), spec.decision.find_band(hypothesis.probability)
        unknowns = self._case_graph.decisive_unknowns.get(hypothesis.id)
        return RiskDecision(
            positive=hypothesis.id,
            probability=hypothesis.probability,
            percent=hypothesis.percent,
            threshold=cutoffs.accept_at if cutoffs else None,
            side=risk.side,
            band=band.id if band else None,
            action=risk.action or None,
            horizon=risk.horizon or None,
            base_rate=risk.base_rate,
            decisive_unknowns=list(unknowns.findings) if unknowns else [],
            text=self._render_risk(risk),
        )

    def _render_risk(self, risk: RiskView) -> str:
        render_context = self._render_context
        likeliest = render_context.hypotheses[str(self._case_graph.prediction.top)]
        is_outranked = (
            self._case_graph.prediction.mode == "exclusive"
            and not risk.is_sole
            and likeliest.id not in render_context.omitted_hypotheses
            and render_context.top_hypothesis.id != likeliest.id
        )
        return self._render_template(
            "safety/risk",
            risk=risk,
            withheld=self._situations[risk.hypothesis.id] == "doubted" or render_context.has_alert,
            likeliest=likeliest if is_outranked else None,
        )


def _create_sentence(text: str, hypothesis_id: str) -> Sentence:
    return Sentence(text=text, arguments=[format_estimate_id(Position(hypothesis_id))])
