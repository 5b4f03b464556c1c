"""Apply compiled rules to one case's argument graph."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

from argxai.argumentation.graph_builder import (
    AudienceText,
    DraftAlert,
    DraftArgument,
    GraphBuilder,
    PendingRule,
    RuleConclusion,
)
from argxai.argumentation.ids import format_rule_argument_ids
from argxai.argumentation.rules.conditions import ALWAYS_TRUE, Facts, RuleClaim
from argxai.argumentation.rules.priorities import RulePriorities
from argxai.argumentation.rules.symbols import collect_facts, get_finding_id
from argxai.argumentation.rules.texts import RuleTextBuilder
from argxai.argumentation.rules.theory import (
    InferenceStep,
    Rule,
    derive_claims,
    get_undercut_target,
    group_by_conclusion,
)
from argxai.schema.case import Case
from argxai.schema.spec import PackSpec


class RuleSet:
    """A pack's compiled rules. `rules` lists them in order of id, and `scores` has the point scores by name."""

    def __init__(
        self,
        rules: Sequence[Rule],
        steps: Sequence[InferenceStep],
        priorities: RulePriorities,
        text_builder: RuleTextBuilder,
        spec: PackSpec,
    ) -> None:
        """Index the reachable steps and their statements.

        Args:
            rules: The rules, including those generated for exceptions and exclusivity.
            steps: The inference steps compiled from `rules`.
            priorities: Determines which rebuttals succeed.
            text_builder: Supplies the statements and the rules' texts.
            spec: Supplies the findings.
        """
        self.rules = tuple(sorted(rules, key=lambda rule: rule.id))
        self.scores = text_builder.scores
        self._steps, self._priorities, self._text_builder = derive_claims(steps).reached_steps, priorities, text_builder
        self._statements = {claim: text_builder.build_statement(claim) for claim in group_by_conclusion(self._steps)}
        self._undercut_targets = {claim: rule for claim in self._statements if (rule := get_undercut_target(claim))}
        self.alert_ids = frozenset(alert_id for alert_id, _ in text_builder.alerts.values())
        self._parent_by_subtype = spec.parent_by_subtype
        self._finding_ids = tuple(spec.finding_by_id)
        self._finding_bits = {finding: 1 << index for index, finding in enumerate(self._finding_ids)}
        self._alert_claims = {claim for claim, (_, alert) in text_builder.alerts.items() if alert.severity != "info"}

    def apply_to_graph(self, builder: GraphBuilder, case: Case, probabilities: Mapping[str, float]) -> None:
        """Add an argument for each rule that fires, the attacks among them, the alerts and the pending rules.

        No labels are computed here: the rules' arguments are labelled with the rest of the graph.

        Args:
            builder: The graph to extend.
            case: Supplies the findings and measurements.
            probabilities: The model's probability for each hypothesis and subtype id; may be empty.
        """
        facts = collect_facts(case, probabilities, self._parent_by_subtype)
        satisfied_steps: list[InferenceStep] = []
        undetermined_steps: list[InferenceStep] = []
        for step in self._steps:
            truth_value = step.guard is ALWAYS_TRUE or step.guard.evaluate(facts)
            if truth_value:
                satisfied_steps.append(step)
            elif truth_value is None:
                undetermined_steps.append(step)
        fired_steps, blocked_steps, derived_claims = derive_claims(satisfied_steps)
        supporters = group_by_conclusion(fired_steps)
        missing_masks = self._add_arguments(builder, fired_steps, facts)
        self._add_undercuts(builder, fired_steps, supporters)
        self._priorities.add_rebuttals(builder, supporters)
        for claim, (alert_id, alert) in self._text_builder.alerts.items():
            if claim in supporters:
                action = AudienceText(alert.action, alert.patient)
                missing_findings = self._decode_findings(missing_masks.get(claim, 0))
                builder.alerts.append(
                    DraftAlert(
                        alert_id,
                        alert.severity,
                        self._statements[claim].id,
                        action,
                        missing_findings,
                        alert.group,
                        alert.other_cause,
                        tuple(alert.admits),
                    )
                )
        if undetermined_steps:
            self._add_pending_rules(builder, undetermined_steps, blocked_steps, derived_claims, facts)

    def _add_arguments(
        self, builder: GraphBuilder, fired_steps: list[InferenceStep], facts: Facts
    ) -> dict[RuleClaim, int]:
        """Add the steps' arguments to `builder`.

        Returns:
            For each claim, a bitmask of the findings that support it by being unknown.
        """
        statements, known_findings = self._statements, builder.findings
        missing_masks: dict[RuleClaim, int] = {}
        for step in fired_steps:
            rule, statement = step.rule, statements[step.conclusion]
            if statement.id not in builder.statements:
                builder.add_statement(statement)
                if statement.hypothesis:
                    builder.rule_conclusions.append(
                        RuleConclusion(statement.id, statement.hypothesis, step.conclusion.holds)
                    )
            premises = []
            if step.guard is not ALWAYS_TRUE:
                deciding_variables: dict[str, None] = {}
                step.guard.collect_variables(facts, True, deciding_variables)
                for finding in dict.fromkeys(map(get_finding_id, deciding_variables)):
                    if finding in known_findings:
                        premises.append(builder.add_observation(finding, known_findings[finding]))
                    elif finding in self._finding_bits:
                        missing_masks[step.conclusion] = (
                            missing_masks.get(step.conclusion, 0) | self._finding_bits[finding]
                        )
            for premise in step.premises:
                premises.append(statements[premise].id)
            audience_text = self._text_builder.render_rule_text(rule, facts)
            builder.add_argument(
                DraftArgument(
                    step.id,
                    "rule",
                    statement.id,
                    premises,
                    "rule",
                    rule=rule.id,
                    audience_text=audience_text,
                    citation=rule.citation,
                )
            )
        return missing_masks

    def _add_undercuts(
        self, builder: GraphBuilder, fired_steps: list[InferenceStep], supporters: dict[RuleClaim, list[InferenceStep]]
    ) -> None:
        undercutters = {
            self._undercut_targets[claim]: steps
            for claim, steps in supporters.items()
            if claim in self._undercut_targets
        }
        for target in fired_steps if undercutters else ():
            for step in undercutters.get(target.rule.id, ()):
                builder.add_attack(step.id, target.id, "undercut")

    def _add_pending_rules(
        self,
        builder: GraphBuilder,
        undetermined_steps: list[InferenceStep],
        blocked_steps: list[InferenceStep],
        derived_claims: set[RuleClaim],
        facts: Facts,
    ) -> None:
        """Record each pending rule with its unknown findings and those of the rules that could supply its premises."""
        unknown_masks = dict.fromkeys(
            derive_claims(undetermined_steps + blocked_steps, derived_claims).reached_steps, 0
        )  # Bitmasks of findings.
        for step in undetermined_steps:
            if step in unknown_masks:
                unknown_variables: dict[str, None] = {}
                step.guard.collect_variables(facts, None, unknown_variables)
                unknown_masks[step] = self._encode_findings(unknown_variables)
        dependents: dict[RuleClaim, list[InferenceStep]] = {}
        for step in unknown_masks:
            for claim in step.required_claims:
                if claim not in derived_claims:
                    dependents.setdefault(claim, []).append(step)
        worklist = list(unknown_masks) if dependents else []
        for step in worklist:
            for claim in step.produced_claims:
                for dependent in dependents.get(claim, ()):
                    if unknown_masks[step] & ~unknown_masks[dependent]:
                        unknown_masks[dependent] |= unknown_masks[step]
                        worklist.append(dependent)

        masks_by_rule: dict[Rule, int] = {}
        for step, mask in unknown_masks.items():
            if mask and not step.transposed:
                masks_by_rule[step.rule] = masks_by_rule.get(step.rule, 0) | mask
        for rule in sorted(masks_by_rule, key=attrgetter("id")):
            if len(rule.alternatives) == 1 or not any(
                argument_id in builder.arguments
                for argument_id in format_rule_argument_ids(rule.id, len(rule.alternatives))
            ):
                findings = self._decode_findings(masks_by_rule[rule])
                builder.pending_rules.append(PendingRule(rule.id, findings, rule.conclusion in self._alert_claims))

    def _encode_findings(self, variables: Iterable[str]) -> int:
        mask = 0
        for variable in variables:
            mask |= self._finding_bits.get(get_finding_id(variable), 0)
        return mask

    def _decode_findings(self, mask: int) -> tuple[str, ...]:
        finding_ids = []
        while mask:
            lowest_bit = mask & -mask
            finding_ids.append(self._finding_ids[lowest_bit.bit_length() - 1])
            mask ^= lowest_bit
        return tuple(finding_ids)
