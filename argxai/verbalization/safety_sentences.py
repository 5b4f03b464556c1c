"""Render alerts, doubts and caveats independently of styles, so that no style or template can omit them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from argxai.argumentation.evaluation import IssueVerdict
from argxai.argumentation.graph_builder import DraftArgument, RuleConclusion
from argxai.argumentation.ids import (
    MODEL_ARGUMENT_ID,
    format_estimate_id,
    format_opinion_id,
    format_report_id,
    format_summary_id,
)
from argxai.argumentation.issues import Position
from argxai.schema.evidence import NO_PRESENT_SIGN_CODE, NONE_OF_THESE_CODE, OFTEN_MISSED_CODE, Doubt, OpenQuestion
from argxai.schema.explanation import Alert, Reason, Sentence, Verdict
from argxai.verbalization.alerts import RuleAlertBuilder, get_severity_rank
from argxai.verbalization.caveats import render_caveats
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.planning import (
    MAX_CONTENDERS,
    classify_leading_situation,
    classify_situation,
    select_hypotheses,
)
from argxai.verbalization.redundant_doubts import find_covering_doubt
from argxai.verbalization.render_context import RenderContext
from argxai.verbalization.risk_sentences import RiskSentenceBuilder
from argxai.verbalization.styles import HypothesisSelector
from argxai.verbalization.subtype_sentences import SubtypeSentenceBuilder
from argxai.verbalization.template_renderer import TemplateRenderer
from argxai.verbalization.views import FindingView, HypothesisView

# These concern the leading hypothesis, and so are not stated if the model's answer is set aside.
_LEADER_DOUBT_CODES = ("little_evidence", "overlapping_ranges", NO_PRESENT_SIGN_CODE)
_LEADING_SELECTORS: tuple[HypothesisSelector, ...] = ("accepted", "leaning")


class SafetySentenceBuilder:
    """Builds the mandatory sentences of one explanation."""

    def __init__(self, render_context: RenderContext, get_english_renderer: Callable[[], TemplateRenderer]) -> None:
        """Bind the builder to an evaluation.

        Args:
            render_context: The evaluation with its language and audience.
            get_english_renderer: Returns the fallback renderer. It is called only when needed.
        """
        self._render_context = render_context
        self._evaluation = render_context.evaluation
        self._get_english_renderer = get_english_renderer
        self._shared_close_call: Reason | None = None
        # A bound method would form a reference cycle, and leave each case's graph to the garbage collector.
        self._render_with_fallback = partial(_render_with_fallback, render_context, get_english_renderer)
        self._alert_builder = RuleAlertBuilder(render_context, self._render_with_fallback)
        self.risk_builder = RiskSentenceBuilder(render_context, self._render_with_fallback)
        self.subtype_builder = SubtypeSentenceBuilder(render_context, self._render_with_fallback)

    def build_alerts(self) -> list[Alert]:
        """Return the alerts from rules and from explainers' doubts, most severe first."""
        alerts = [
            Alert(id=doubt.code, severity=doubt.alert, text=self.render_doubt(argument), arguments=[argument.id])
            for argument in self._evaluation.alerting_doubts
            if isinstance(doubt := argument.evidence, Doubt) and doubt.alert
        ]
        alerts += self._alert_builder.build_alerts(self._evaluation.alerts)
        return sorted(alerts, key=lambda alert: get_severity_rank(alert.severity))

    def build_undecided_rival_notices(self) -> list[Alert]:
        """Return a notice for each rival that the model cannot reject."""
        return [
            Alert(
                id=f"{OFTEN_MISSED_CODE}_{name}", severity="info", text=self.render_doubt(doubt), arguments=[doubt.id]
            )
            for name, doubt in self._evaluation.undecided_rivals.items()
        ]

    def build_verdicts(self) -> tuple[list[Verdict], list[Reason]]:
        """Return one verdict per issue, and the deduplicated reasons that the text must state."""
        verdicts, reasons_by_text = [], {}
        for issue_verdict in self._evaluation.issue_verdicts:
            # A family's template is empty where another sentence gives the reason.
            reasons = list(
                {reason.text: reason for reason in self._iter_reasons(issue_verdict) if reason.text}.values()
            )
            reasons_by_text.update({reason.text: reason for reason in reasons})
            verdicts.append(
                Verdict(
                    status=issue_verdict.status,
                    hypothesis=issue_verdict.winner.hypothesis if issue_verdict.winner else None,
                    label=issue_verdict.issue.label,
                    reasons=[] if issue_verdict.winner else reasons,
                )
            )
        _inherit_reasons(verdicts, self._render_context.lexicon.spec.implied_labels)
        verdicts[0] = self.subtype_builder.complete_verdict(verdicts[0])
        return verdicts, list(reasons_by_text.values())

    def describe_contested_findings(self) -> Iterator[Sentence]:
        """Yield sentences on withdrawn findings, the alerts that they lifted, and conflicting reports."""
        case_graph, lexicon = self._evaluation.case_graph, self._render_context.lexicon
        lapsed_findings: dict[tuple[str, str], list[FindingView]] = {}  # by challenge and link
        for challenge, finding, source in case_graph.withdrawals:
            finding_view = lexicon.get_finding_view(finding, case_graph.case.findings.get(finding))
            if source in case_graph.links:
                lapsed_findings.setdefault((challenge, str(source)), []).append(finding_view)
                continue
            yield _create_doubt_sentence(
                self._render_with_fallback("safety/withdrawn", finding=finding_view, source=source), [challenge]
            )
        for (challenge, source), views in lapsed_findings.items():
            yield _create_doubt_sentence(
                self._render_with_fallback("safety/lapsed", findings=views, source=source), [challenge]
            )
        for alert in self._alert_builder.build_alerts(case_graph.lifted_alerts):
            yield _create_doubt_sentence(
                self._render_with_fallback("safety/lifted", alert.text, alert=alert.text),
                [case_graph.withdrawals[0].challenge],
            )
        for challenge, author, text, hypothesis_id in case_graph.own_diagnoses:
            view = self._render_context.hypotheses.get(hypothesis_id or "")
            name = (
                view.form("patient" if self._render_context.options.audience == "patient" else "name")
                if view
                else f"“{text}”"
            )
            yield _create_doubt_sentence(
                self._render_with_fallback("safety/own_diagnosis", author=author, name=name), [challenge]
            )
        for finding, reports in case_graph.case.reports.items():
            if len({report.value for report in reports}) > 1:
                claims = [
                    f"{lexicon.get_source_name(report.source)}: {lexicon.get_finding_view(finding, report.value).label}"
                    for report in reports
                ]
                finding_view = lexicon.get_finding_view(finding, case_graph.case.findings.get(finding))
                text = self._render_with_fallback("safety/reports", finding=finding_view, claims=claims)
                yield _create_doubt_sentence(text, [format_report_id(finding, report.source) for report in reports])

    def render_missing_estimates(self, body_text: str) -> Iterator[Sentence]:
        """Yield a sentence with the probability and interval of each leading hypothesis that the body omits.

        Args:
            body_text: The text rendered by the style.
        """
        evaluation = self._evaluation
        selector_by_hypothesis: dict[str, str] = {
            hypothesis_id: selector
            for selector in _LEADING_SELECTORS
            for hypothesis_id in select_hypotheses(evaluation, selector)
        }
        if classify_situation(evaluation.issue_verdicts[0]) == "rejected":
            selector_by_hypothesis.setdefault(self._render_context.top_hypothesis.id, "rejected")
        for hypothesis_id, selector in selector_by_hypothesis.items():
            if hypothesis_id in self._render_context.omitted_hypotheses:
                continue
            hypothesis = self._render_context.hypotheses[hypothesis_id]
            # In a short text, the accepted subtype's estimate can stand for that of its hypothesis.
            subtype = self._render_context.variables["subtype"] if self._render_context.is_short else None
            is_stated = any(
                view and view.estimate in body_text and _is_named(view, body_text) for view in (hypothesis, subtype)
            )
            if not is_stated and hypothesis_id not in self._render_context.risks:
                text = self._render_with_fallback(
                    "safety/estimate", hypothesis.estimate, hypothesis=hypothesis, about=selector, body=body_text
                )
                if text:
                    yield _create_doubt_sentence(text, [format_estimate_id(Position(hypothesis_id))])

    def render_cautions(self, body_text: str) -> Iterator[Sentence]:
        """Yield the leading hypotheses' cautions under an alert, so that a benign diagnosis does not reassure.

        Args:
            body_text: The text rendered by the style. Cautions that it contains are skipped.
        """
        if self._render_context.has_alert and classify_leading_situation(self._evaluation) != "unreadable":
            for hypothesis_id in dict.fromkeys(
                [self._render_context.top_hypothesis.id, *select_hypotheses(self._evaluation, "contenders")]
            ):
                caution = self._render_context.hypotheses[hypothesis_id].caution
                if (
                    caution
                    and caution[1:] not in body_text
                    and hypothesis_id not in self._render_context.omitted_hypotheses
                ):
                    yield _create_doubt_sentence(to_sentence(caution), [MODEL_ARGUMENT_ID])

    def render_imputation_spread(self) -> Iterator[Sentence]:
        """Yield a sentence on the marginalized findings, if the probability varies much over their imputations."""
        questions = {
            argument.id: evidence
            for argument in self._evaluation.graph_builder.arguments.values()
            if isinstance(evidence := argument.evidence, OpenQuestion) and evidence.spread and not evidence.withdrawn
            if evidence.hypothesis not in self._render_context.omitted_hypotheses
        }
        if questions and (question := next(iter(questions.values()))).spread:
            text = self._render_with_fallback(
                "safety/imputation_spread",
                names=[self._render_context.lexicon.get_finding_view(item.unknown).name for item in questions.values()],
                hypothesis=self._render_context.hypotheses[question.hypothesis],
                low=question.spread[0],
                high=question.spread[1],
            )
            yield _create_doubt_sentence(text, list(questions))

    def render_caveats(self) -> list[Sentence]:
        """Return the closing sentences: measured reliability, the pack's caveat, and advice for patients."""
        return render_caveats(self._render_context, self._render_with_fallback)

    def _iter_reasons(self, issue_verdict: IssueVerdict) -> Iterator[Reason]:
        situation = classify_situation(issue_verdict)
        is_withheld = situation == "unreadable" or issue_verdict.is_set_aside
        if issue_verdict.winner:  # the doubts about the model do not concern a rule that decides without it
            conclusions = [] if is_withheld else issue_verdict.conflicts
            yield from self._iter_rule_reasons(issue_verdict, [*issue_verdict.deciding_conclusions, *conclusions])
            return
        reasons = [self._build_doubt_reason(doubt, issue_verdict.doubts) for doubt in issue_verdict.doubts]
        # If the case fits no hypothesis and an alert signals another cause, the latter is stated.
        repeated_reasons = [reason for reason in reasons if reason.code == NONE_OF_THESE_CODE][:-1]
        reasons = [reason for reason in reasons if reason not in repeated_reasons]
        yield from (reason for reason in reasons if not (is_withheld and reason.code in _LEADER_DOUBT_CODES))
        if is_withheld:
            return
        if situation == "close":
            yield self._build_close_call_reason(issue_verdict)
        yield from self._iter_rule_reasons(issue_verdict, issue_verdict.conflicts)
        if issue_verdict.is_challenged:
            leader = issue_verdict.issue.contenders[0]
            text = self._render_with_fallback(
                "safety/challenged",
                hypothesis=self._render_context.hypotheses[leader.hypothesis],
                close=situation == "close",
            )
            yield Reason(code="challenged", text=text, arguments=[format_summary_id(leader)])

    def _iter_rule_reasons(self, verdict: IssueVerdict, conclusions: Sequence[RuleConclusion]) -> Iterator[Reason]:
        """Yield one reason per conclusion, except for a denial that only follows from a rule for a rival."""
        render_context, situation = self._render_context, classify_situation(verdict)
        has_rule_for_rival = any(conclusion.holds for conclusion in conclusions)
        for conclusion in dict.fromkeys(conclusions):
            rules = self._evaluation.list_stated_rules(conclusion)
            if not rules and not conclusion.holds and has_rule_for_rival:
                continue
            is_verdict = render_context.options.audience == "patient" and conclusion in verdict.deciding_conclusions
            text = self._render_with_fallback(
                "safety/rule_verdict" if is_verdict else "safety/conflict",
                hypothesis=render_context.hypotheses[conclusion.hypothesis],
                holds=conclusion.holds,
                items=[render_context.get_argument_view(rule) for rule in rules],
                precedence=render_context.lexicon.spec.precedence,
                close=situation == "close",
                contradicts=conclusion in verdict.conflicts and situation != "unreadable",
                undecided=verdict.winner is None,
            )
            arguments = [format_opinion_id(conclusion.statement), *(rule.id for rule in rules)]
            yield Reason(code="rule_conflict", text=text, arguments=arguments)

    def _build_doubt_reason(self, argument: DraftArgument, doubts: Sequence[DraftArgument]) -> Reason:
        assert isinstance(argument.evidence, Doubt)
        text = self.render_doubt(find_covering_doubt(argument, doubts))
        return Reason(code=argument.evidence.code, text=text, arguments=[argument.id])

    def render_doubt(self, argument: DraftArgument) -> str:
        """Return a doubt's text from the template for its code, or else from `doubts/other`.

        Args:
            argument: An argument whose evidence is a `Doubt`.
        """
        assert isinstance(argument.evidence, Doubt)
        template_name, item = f"doubts/{argument.evidence.code}", self._render_context.get_argument_view(argument)
        has_template = self._render_context.renderer.has_template(
            template_name, self._render_context.options.audience
        ) or self._get_english_renderer().has_template(template_name, "expert")
        variables = {"doubt": argument.evidence, "findings": item.findings, "hypothesis": item.hypothesis}
        return self._render_with_fallback(template_name if has_template else "doubts/other", "", **variables)

    def _build_close_call_reason(self, issue_verdict: IssueVerdict) -> Reason:
        render_context, thresholds = self._render_context, self._render_context.lexicon.spec.thresholds
        if issue_verdict.issue.label and self._shared_close_call:  # all undecided labels share one sentence
            return self._shared_close_call
        contender_ids = select_hypotheses(self._evaluation, "contenders")
        contenders = [render_context.hypotheses[name] for name in contender_ids]
        has_required_lead = (
            issue_verdict.issue.label is None
            and contenders[0].probability - contenders[1].probability >= thresholds.lead
        )
        risk = render_context.risks.get(issue_verdict.issue.contenders[0].hypothesis)
        is_between_cutoffs = risk is not None and risk.side == "between" and issue_verdict.issue.label is None
        text = self._render_with_fallback(
            "safety/between_cutoffs" if is_between_cutoffs else "safety/close_call",
            contenders=contenders,
            more=max(len(issue_verdict.issue.contenders) - MAX_CONTENDERS, 0),
            leads=has_required_lead,
        )
        self._shared_close_call = Reason(
            code="close_call", text=text, arguments=[format_summary_id(Position(name)) for name in contender_ids]
        )
        return self._shared_close_call


def _render_with_fallback(
    render_context: RenderContext,
    get_english_renderer: Callable[[], TemplateRenderer],
    template: str,
    required_text: str = "",
    /,
    **variables: object,
) -> str:
    """Return the template's output, in English if the localized one is missing, empty or lacks `required_text`."""
    if render_context.renderer.has_template(template, render_context.options.audience):
        text = render_context.render_template(template, **variables)
        if text and " ".join(required_text.split()) in text:
            return text
    return get_english_renderer().render_template(
        template, render_context.options.audience, {**render_context.variables, **variables}
    )


def _inherit_reasons(verdicts: Sequence[Verdict], implied_labels: Mapping[str, str]) -> None:
    """Give each label that is undecided only because of its broader or narrower label the reasons of that label."""
    verdicts_by_label = {verdict.label: verdict for verdict in verdicts}
    for label, source_label in (*map(reversed, implied_labels.items()), *implied_labels.items()):
        if (verdict := verdicts_by_label[label]).status == "undecided" and not verdict.reasons:
            verdict.reasons = verdicts_by_label[source_label].reasons


def _is_named(hypothesis: HypothesisView, body_text: str) -> bool:
    forms = (hypothesis.name, hypothesis.subject, hypothesis.object, hypothesis.patient)
    return any(form.casefold() in body_text.casefold() for form in forms)


def _create_doubt_sentence(text: str, argument_ids: Sequence[str]) -> Sentence:
    return Sentence(text=text, arguments=list(argument_ids), role="doubt")
