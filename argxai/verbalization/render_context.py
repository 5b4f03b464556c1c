"""Bind an evaluation to a language and an audience for rendering."""

from collections.abc import Mapping
from dataclasses import replace

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.graph_builder import AudienceText, DraftArgument
from argxai.options import ExplainOptions, StimulusOptions
from argxai.schema.base import Value
from argxai.schema.evidence import (
    Attribution,
    Check,
    Contribution,
    Counterfactual,
    Doubt,
    Evidence,
    Exclusion,
    OpenQuestion,
    Prototype,
    SimilarCase,
    Sufficiency,
)
from argxai.verbalization.label_views import build_label_views, render_fired_rules
from argxai.verbalization.omissions import find_omitted_hypotheses
from argxai.verbalization.outcome_view import build_band_view, build_outcome_view
from argxai.verbalization.risks import build_risk_views
from argxai.verbalization.template_renderer import TemplateRenderer
from argxai.verbalization.views import CommonVariables, FindingView, HypothesisView, Item, RivalStanding

_DEFAULT_STIMULUS_OPTIONS = StimulusOptions.model_construct()


class RenderContext:
    """An evaluation with the views and variables that templates read."""

    def __init__(
        self,
        evaluation: CaseEvaluation,
        renderer: TemplateRenderer,
        options: ExplainOptions,
        is_short: bool = False,
        is_brief: bool = False,
    ) -> None:
        """Build the hypothesis views and the variables common to all templates.

        Args:
            evaluation: The case's evidence and labelled argument graph.
            renderer: Renders the templates of one language.
            options: Style, language and audience of the text.
            is_short: Whether sentences and estimates take their short forms.
            is_brief: Whether the style is always short, and so may omit a narrow range.
        """
        self.evaluation = evaluation
        self.is_short = is_short
        self.renderer = renderer
        self.options = options
        self.stimulus_options = options if isinstance(options, StimulusOptions) else _DEFAULT_STIMULUS_OPTIONS
        self.lexicon = renderer.lexicon
        # Without a family of templates, the general ones cite a region of a signal as they do a finding.
        self.cites_regions = self.lexicon.spec.family is None
        prediction = evaluation.case_graph.prediction
        self.hypotheses: dict[str, HypothesisView] = {
            estimate.id: self.lexicon.build_hypothesis_view(
                estimate, options.audience, self.stimulus_options.doubt, is_short, is_brief
            )
            for estimate in prediction.hypotheses
        }
        outcome_view = None
        if outcome := prediction.outcome:
            outcome_view = build_outcome_view(self.lexicon, outcome, options.audience, evaluation)
            for band_id in prediction.get_support():
                self.hypotheses[band_id] = build_band_view(self.lexicon, outcome, band_id, options.audience)
        subtype_winner = evaluation.subtype_verdict.winner if evaluation.subtype_verdict else None
        if subtype_winner and self.lexicon.spec.hypothesis_by_id[subtype_winner.hypothesis].dangerous:
            parent_id = self.lexicon.spec.parent_by_subtype[subtype_winner.hypothesis]
            self.hypotheses[parent_id] = replace(self.hypotheses[parent_id], caution="")  # the verdict names the danger
        leading_id = evaluation.case_graph.leading_hypothesis  # no hypothesis in a comparison of embedding groups
        self.top_hypothesis = self.hypotheses[leading_id if leading_id in self.hypotheses else str(prediction.top)]
        self.risks = build_risk_views(evaluation, self.lexicon, self.hypotheses, options.audience)
        # A study stimulus without doubt shows the model's answer, whatever the verdict is.
        self.omitted_hypotheses = (
            find_omitted_hypotheses(evaluation, self.lexicon.spec, options.audience)
            if self.stimulus_options.doubt
            else set()
        )
        self.has_alert = self.stimulus_options.alerts and bool(evaluation.alert_severities)
        hypothesis_views = dict(self.hypotheses)
        for subtype in prediction.list_subtypes():
            self.hypotheses[subtype.id] = self.lexicon.build_hypothesis_view(
                subtype, options.audience, self.stimulus_options.doubt, is_short, is_brief
            )
        fired_rules = render_fired_rules(evaluation, self.select_text)
        if options.audience == "patient" and evaluation.has_emergency:  # a routine action would soften the alert's
            self.hypotheses = {name: replace(view, action="") for name, view in self.hypotheses.items()}
        self.variables: CommonVariables = {
            "top": self.top_hypothesis,
            "risk": self.risks.get(self.top_hypothesis.id),
            "hypotheses": hypothesis_views,
            "multilabel": prediction.mode == "multilabel",
            "alerted": self.has_alert,
            "doubted": bool(evaluation.issue_verdicts[0].doubts or evaluation.issue_verdicts[0].conflicts),
            "audience": options.audience,
            "short": is_short,
            "close_call": "" if evaluation.issue_verdicts[0].doubts else self.lexicon.phrases.close_call or "",
            "words": self.lexicon.phrases.words,
            "values": evaluation.findings,
            "fired": fired_rules,
            "labels": build_label_views(evaluation, self.lexicon.spec, self.hypotheses, fired_rules),
            "outcome": outcome_view,
            "parent": None,
            "subtype": self.hypotheses[subtype_winner.hypothesis] if subtype_winner else None,
        }
        self._items: dict[str, Item] = {}

    def render_template(self, template: str, **variables: object) -> str:
        """Return a template's output as a sentence, or an empty string.

        Args:
            template: The template's name without `.j2`.
            **variables: Added to the common variables.

        Raises:
            TemplateError: If the template is missing or fails to render.
        """
        return self._render_for_audience(template, self.options.audience, variables)

    def _render_for_audience(self, template: str, audience: str, variables: Mapping[str, object]) -> str:
        """Return the output of `template`, or of its variant under `subtype/` or `risk/` if its hypothesis is one."""
        hypothesis, parent_by_subtype = variables.get("hypothesis"), self.lexicon.spec.parent_by_subtype
        if isinstance(hypothesis, HypothesisView) and hypothesis.id in parent_by_subtype:
            variables = {**variables, "parent": self.hypotheses[parent_by_subtype[hypothesis.id]], "risk": None}
            if self.renderer.repository.has_variant(template, "subtype", self.renderer.lang, audience):
                template = f"subtype/{template}"
        elif self.risks and isinstance(hypothesis, HypothesisView):
            risk = self.risks.get(hypothesis.id)
            if template.endswith("counterfactual") and self.lexicon.spec.mode == "exclusive":
                risk = risk or self.variables["risk"]  # a change from the positive side crosses its threshold
            variables = {**variables, "risk": risk}
            if risk and self.renderer.repository.has_variant(template, "risk", self.renderer.lang, audience):
                template = f"risk/{template}"
        return self.renderer.render_template(template, audience, {**self.variables, **variables})

    def select_text(self, audience_text: AudienceText) -> str:
        """Return the variant of a text for this language and audience.

        Args:
            audience_text: A localized text with an optional patient variant.
        """
        return self.lexicon.render_audience_text(audience_text, self.options.audience)

    def get_argument_view(self, argument: DraftArgument) -> Item:
        """Return the cached template view of an argument.

        Args:
            argument: An argument of the evaluation's graph.
        """
        if argument.id not in self._items:
            evidence = argument.evidence
            cited_findings, secondary_findings = _extract_cited_findings(evidence)
            hypothesis_id = (
                evidence.hypothesis
                if evidence
                else self.evaluation.graph_builder.statements[argument.conclusion].hypothesis
            )
            is_observed = isinstance(evidence, Attribution | Exclusion | Prototype)
            finding_views = [
                self.lexicon.build_missing_view(name)
                if isinstance(evidence, Attribution) and evidence.missing
                else self._get_cited_view(name, value, is_observed)
                for name, value in cited_findings.items()
            ]
            if isinstance(evidence, Attribution) and evidence.region and self.cites_regions:
                finding_views.append(self.lexicon.build_region_view(evidence.region))
            self._items[argument.id] = Item(
                argument.id,
                argument.scheme,
                self.evaluation.labels.arguments[argument.id],
                self.hypotheses[hypothesis_id] if hypothesis_id else None,
                evidence,
                finding_views,
                self.lexicon.get_finding_views(secondary_findings),
                dict(argument.checks),
                [question for question, check in argument.checks.items() if not check.passed],
                self.select_text(argument.audience_text) if argument.audience_text else "",
                self.lexicon.locale.format_citation(argument.citation or ""),
                self._classify_rival(argument, hypothesis_id),
                rival=self.hypotheses.get(evidence.favours or "") if isinstance(evidence, Attribution) else None,
            )
        return self._items[argument.id]

    def _get_cited_view(self, name: str, value: Value | None, is_observed: bool) -> FindingView:
        """Return a finding's view, with the patient's own number in place of its range if the phrases word one."""
        number = self.evaluation.case_graph.case.measurements.get(name) if is_observed else None
        phrases = self.lexicon.phrases.findings.get(name)
        if number is None or not (phrases and phrases.number and phrases.number.clause):
            return self.lexicon.get_finding_view(name, value)
        return replace(self.lexicon.get_finding_view(name, number), value=value)

    def render_warrant(self, argument: DraftArgument) -> str:
        """Return the claim of an argument from evidence, or an empty string if its kind has no template.

        Args:
            argument: An argument of the evaluation's graph.
        """
        if not argument.evidence or not self.renderer.has_template(
            template := f"evidence/{argument.evidence.kind}", "expert"
        ):
            return ""
        item = self.get_argument_view(argument)
        variables = {"item": item, "evidence": item.evidence, "hypothesis": item.hypothesis, "findings": item.findings}
        return self._render_for_audience(template, "expert", variables)

    def _classify_rival(self, argument: DraftArgument, hypothesis_id: str | None) -> RivalStanding:
        if isinstance(argument.evidence, Exclusion) and argument.evidence.ruled_out:
            return "unlikely" if argument.checks.get("revival", Check(True)).passed else "revivable"
        is_remote = (
            hypothesis_id and self.hypotheses[hypothesis_id].probability < self.lexicon.spec.thresholds.ruled_out
        )
        return "remote" if is_remote else "possible"


def _extract_cited_findings(evidence: Evidence | None) -> tuple[Mapping[str, Value | None], Mapping[str, Value]]:
    match evidence:
        case Attribution(finding=str(finding), value=value):
            return {finding: value}, {}
        case Contribution():
            return {**evidence.findings, **dict.fromkeys(evidence.unknown)}, {}
        case Counterfactual(changes=dict(changes)):
            return changes, {}
        case Exclusion():
            return evidence.findings, evidence.revived_by
        case Prototype():
            return evidence.typical, evidence.atypical
        case SimilarCase():
            return evidence.shared, evidence.differences
        case Sufficiency() | Doubt():
            return evidence.findings, {}
        case OpenQuestion():
            return {evidence.unknown: evidence.answer}, {}
    return {}, {}
