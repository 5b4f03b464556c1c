"""State the verdict on the accepted hypothesis's subtypes, whatever the style says."""

from collections.abc import Callable

from argxai.argumentation.evaluation import IssueVerdict
from argxai.argumentation.ids import format_opinion_id, format_summary_id
from argxai.options import StimulusOptions
from argxai.schema.evidence import EMERGENCY_CODE, Doubt
from argxai.schema.explanation import Reason, Sentence, Verdict
from argxai.verbalization.render_context import RenderContext


class SubtypeSentenceBuilder:
    """Builds the subtype's part of the verdict and of the text. A study stimulus has neither."""

    def __init__(self, render_context: RenderContext, render_template: Callable[..., str]) -> None:
        """Bind the builder to an evaluation.

        Args:
            render_context: The evaluation with its language and audience.
            render_template: Renders a mandatory template, with a fallback to English.
        """
        self._render_context = render_context
        self._render_template = render_template
        is_stimulus = isinstance(render_context.options, StimulusOptions)
        self._verdict = None if is_stimulus else render_context.evaluation.subtype_verdict

    def complete_verdict(self, verdict: Verdict) -> Verdict:
        """Return `verdict` with its `subtype`, or with the reason why that is undecided.

        Args:
            verdict: The verdict on the hypotheses.
        """
        if self._verdict and self._verdict.winner:
            verdict.subtype = self._verdict.winner.hypothesis
        elif self._verdict:
            verdict.subtype_reasons = [self._build_reason(self._verdict)]
        return verdict

    def insert_sentence(self, body: list[Sentence]) -> list[Sentence]:
        """Return `body` with the subtype's verdict after the hypothesis's estimate, unless the style has stated it.

        Args:
            body: The sentences of a style or a dialogue move.
        """
        if (verdict := self._verdict) is None or verdict.issue.parent in self._render_context.omitted_hypotheses:
            return body
        hypotheses = self._render_context.hypotheses
        if verdict.winner and not verdict.conflicts and not verdict.deciding_conclusions:
            subtype = hypotheses[verdict.winner.hypothesis]
            names = [form.casefold() for form in (subtype.name, subtype.object, subtype.patient)]
            if any(subtype.percent in item.text and name in item.text.casefold() for item in body for name in names):
                return body
            text = self._render_template("safety/subtype_estimate", hypothesis=subtype)
            sentence = Sentence(text=text, arguments=[format_summary_id(verdict.winner)], role="doubt")
        else:
            reason = self._build_reason(verdict)
            sentence = Sentence(text=reason.text, arguments=reason.arguments, role="doubt")
        parent_percent = hypotheses[str(verdict.issue.parent)].percent
        index = next((index for index, item in enumerate(body, 1) if parent_percent in item.text), 0)
        return [*body[:index], sentence, *body[index:]]

    def _build_reason(self, verdict: IssueVerdict) -> Reason:
        render_context, contenders = self._render_context, verdict.issue.contenders
        if verdict.is_set_aside and not verdict.winner:
            text = self._render_template("safety/subtype_set_aside")
            return Reason(code=EMERGENCY_CODE, text=text, arguments=[doubt.id for doubt in verdict.doubts])
        conclusions = verdict.conflicts or verdict.deciding_conclusions
        rules = [
            rule
            for conclusion in conclusions
            for rule in render_context.evaluation.get_undefeated_arguments(conclusion.statement)
            if rule.audience_text and not rule.audience_text.pattern
        ]
        doubt_codes = [doubt.evidence.code for doubt in verdict.doubts if isinstance(doubt.evidence, Doubt)]
        codes = [
            *(["challenged"] if verdict.is_challenged else []),
            *(["rule_conflict"] if conclusions else []),
            *(doubt_codes if len(contenders) == 1 else []),
            "close_call",
        ]
        text = self._render_template(
            "safety/subtype_undecided",
            hypothesis=render_context.hypotheses[(verdict.winner or contenders[0]).hypothesis],
            contenders=[render_context.hypotheses[position.hypothesis] for position in contenders],
            code=codes[0],
            decided=verdict.winner is not None,
            items=[render_context.get_argument_view(rule) for rule in rules],
        )
        arguments = [
            *map(format_summary_id, contenders),
            *(doubt.id for doubt in verdict.doubts),
            *(format_opinion_id(conclusion.statement) for conclusion in conclusions),
            *(rule.id for rule in rules),
        ]
        return Reason(code=codes[0], text=text, arguments=arguments)
