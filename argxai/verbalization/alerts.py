"""Render the alerts of rules, with related ones merged."""

from collections.abc import Callable, Iterable, Sequence
from typing import get_args

from argxai.argumentation.danger import collect_findings
from argxai.argumentation.evaluation import RaisedAlert
from argxai.argumentation.graph_builder import DraftAlert, DraftArgument
from argxai.schema.explanation import Alert, Severity
from argxai.schema.messages import fill_placeholders
from argxai.verbalization.locales import to_sentence
from argxai.verbalization.render_context import RenderContext

_MAX_LISTED_MISSING_FINDINGS = 9
_MAX_NOTICE_MISSING_FINDINGS = 4


def get_severity_rank(severity: Severity) -> int:
    """Return 0 for the most severe level, and higher numbers for the others.

    Args:
        severity: An alert's severity.
    """
    return get_args(Severity).index(severity)


class RuleAlertBuilder:
    """Builds the alerts and notices that a pack's rules raise."""

    def __init__(self, render_context: RenderContext, render_template: Callable[..., str]) -> None:
        """Bind the builder to an evaluation.

        Args:
            render_context: The evaluation with its language and audience.
            render_template: Renders a protected template from its name, a required text and keyword variables.
        """
        self._render_context, self._render_template = render_context, render_template
        self._evaluation = render_context.evaluation

    def build_alerts(self, raised_alerts: Iterable[RaisedAlert]) -> list[Alert]:
        """Return one alert for each `group`, and for each action that ungrouped alerts of one severity share.

        Under an emergency a patient gets one alert, since a less severe action would be a reason to wait.

        Args:
            raised_alerts: Alerts with the rule arguments that raised them. Notices are never merged.
        """
        members_by_key: dict[object, list[RaisedAlert]] = {}
        sorted_alerts = sorted(raised_alerts, key=lambda item: get_severity_rank(item.alert.severity))
        merges_all = self._render_context.options.audience == "patient" and any(
            item.alert.severity == "emergency" for item in sorted_alerts
        )
        for raised_alert in sorted_alerts:
            alert = raised_alert.alert
            key: object = alert.group or (alert.severity, *sorted(alert.action.text.items()))
            if alert.severity == "info":
                key = ("notice", alert.id)
            elif merges_all:
                key = None
            members_by_key.setdefault(key, []).append(raised_alert)
        return [self._merge_alerts(members) for members in members_by_key.values()]

    def _merge_alerts(self, members: Sequence[RaisedAlert]) -> Alert:
        """Return the first member's id and severity, the actions of that severity, and the reasons of all."""
        first_alert, rules = members[0].alert, [rule for member in members for rule in member.arguments]
        first_action, *other_actions = dict.fromkeys(
            self._render_action(member.alert) for member in members if member.alert.severity == first_alert.severity
        )
        if first_alert.severity == "info":
            text = to_sentence(first_action)
        else:
            clauses = list(dict.fromkeys(self._render_rule_clause(rule) for rule in rules if rule.audience_text))
            opening_text = self._render_template(
                "safety/alert", first_action[1:], severity=first_alert.severity, action=first_action
            )
            reason_text = self._render_context.lexicon.filters.clauses(clauses)
            text = " ".join([opening_text, *map(to_sentence, [*other_actions, reason_text])]).strip()
        premises = (premise for rule in rules for premise in rule.premises)
        return Alert(
            id=first_alert.id,
            severity=first_alert.severity,
            text=text,
            arguments=[rule.id for rule in rules],
            findings=collect_findings(self._evaluation.graph_builder, self._evaluation.labels, premises),
            merged_ids=[member.alert.id for member in members[1:]],
        )

    def _render_action(self, alert: DraftAlert) -> str:
        lexicon = self._render_context.lexicon
        red_flags = self._evaluation.pending_alert_findings if alert.missing else {}
        missing_names = [
            lexicon.get_finding_view(name).name
            for name in sorted(alert.missing, key=lambda name: red_flags.get(name, 0))
        ]
        max_count = _MAX_LISTED_MISSING_FINDINGS
        if alert.severity == "info":  # a notice counts towards the style's word limit
            max_count = _MAX_NOTICE_MISSING_FINDINGS // (2 if self._render_context.is_short else 1)
        if len(missing_names) > max_count + 1:
            more_count = lexicon.locale.spell_count(len(missing_names) - max_count)
            missing_names[max_count:] = [fill_placeholders(lexicon.locale.more, n=more_count)]
        return fill_placeholders(
            self._render_context.select_text(alert.action), missing=lexicon.locale.format_list(missing_names)
        )

    def _render_rule_clause(self, rule: DraftArgument) -> str:
        clause = self._render_context.select_text(rule.audience_text) if rule.audience_text else ""
        is_disputed = self._evaluation.labels.arguments[rule.id] == "undecided"
        return fill_placeholders(self._render_context.lexicon.locale.disputed, clause=clause) if is_disputed else clause
