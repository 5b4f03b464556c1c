"""Build the statements for rule conclusions, and compute the scores that the rules' texts reference."""

import re
from collections.abc import Iterable, Mapping

from argxai.argumentation.graph_builder import AudienceText, DraftStatement
from argxai.argumentation.ids import format_rule_statement_id
from argxai.argumentation.rules.conditions import Facts, RuleClaim
from argxai.argumentation.rules.document import RulesDocument
from argxai.argumentation.rules.symbols import PointScore
from argxai.argumentation.rules.theory import Rule, create_alert_claim, get_undercut_target
from argxai.schema.base import Localized
from argxai.schema.spec import PackSpec

EXCEPTION_TEXT = AudienceText({}, pattern="exception")

SCORE_PLACEHOLDER_PATTERN = re.compile(r"\{([\w.-]+)\}")


def find_placeholders(localized_text: Localized | None) -> list[str]:
    """Return the names of the `{name}` placeholders in all languages.

    Args:
        localized_text: Text by language, or None.
    """
    return [name for text in (localized_text or {}).values() for name in SCORE_PLACEHOLDER_PATTERN.findall(text)]


class RuleTextBuilder:
    """Builds the localized texts of rule conclusions and rule arguments."""

    def __init__(
        self, document: RulesDocument, spec: PackSpec, scores: Mapping[str, PointScore], rules: Iterable[Rule]
    ) -> None:
        """Index the alerts, and the scores that each rule's text references.

        Args:
            document: Supplies the texts of claims and alerts.
            spec: Supplies the hypothesis ids.
            scores: The compiled scores, by name.
            rules: The compiled rules.
        """
        self.alerts = {create_alert_claim(name): (name, alert) for name, alert in sorted(document.alerts.items())}
        self._claims, self._hypotheses, self.scores = document.claims, spec.hypothesis_by_id, scores
        self._score_names_by_rule = {
            rule.id: names
            for rule in rules
            if (names := {*find_placeholders(rule.audience_text.text), *find_placeholders(rule.audience_text.patient)})
        }

    def build_statement(self, claim: RuleClaim) -> DraftStatement:
        """Return the graph statement for a conclusion.

        Args:
            claim: A hypothesis, undercut, alert or user-defined claim.
        """
        statement_id = format_rule_statement_id(claim)
        if claim.name in self._hypotheses:
            return DraftStatement(statement_id, "opinion" if claim.holds else "counter_opinion", hypothesis=claim.name)
        if rule := get_undercut_target(claim):
            audience_text = AudienceText({"en": rule.replace("_", " ")}, pattern="undercut")
            return DraftStatement(statement_id, "exception", audience_text=audience_text)
        if claim in self.alerts:
            _, alert = self.alerts[claim]
            patient_text = None if find_placeholders(alert.patient) else alert.patient
            audience_text = AudienceText(alert.says or alert.action, patient_text, score_ranges={})
            return DraftStatement(
                statement_id, "notice" if alert.severity == "info" else "alert", audience_text=audience_text
            )
        entry = self._claims[claim.name]
        explicit_text = entry.says if claim.holds else entry.denial
        audience_text = AudienceText(
            explicit_text or entry.says, score_ranges={}, pattern=None if explicit_text else "negation"
        )
        return DraftStatement(statement_id, "claim", audience_text=audience_text)

    def render_rule_text(self, rule: Rule, facts: Facts) -> AudienceText:
        """Return a rule's text with the bounds of each score and numeric finding that it references.

        Args:
            rule: The rule that fired.
            facts: The values of the known variables.
        """
        if rule.id not in self._score_names_by_rule:
            return rule.audience_text
        bounds = {
            name: self.scores[name].compute_bounds(facts) if name in self.scores else (float(facts[name]),) * 2
            for name in self._score_names_by_rule[rule.id]
            if name in self.scores or name in facts
        }
        return rule.audience_text._replace(score_ranges=bounds)
