"""Determine which rebuttals succeed, by the last-link principle with the elitist ordering of rule sets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from argxai.argumentation.graph_builder import DraftArgument, GraphBuilder
from argxai.argumentation.ids import (
    format_conclusion_id,
    format_proxy_id,
    format_restricted_copy_id,
    format_rule_statement_id,
)
from argxai.argumentation.rules.conditions import RuleClaim
from argxai.argumentation.rules.theory import InferenceStep, derive_claims, trace_to_last_links


class RulePriorities:
    """The transitive closure of `overrides`, stored as a bitmask of weaker rules for each rule."""

    def __init__(self, ordered_rule_ids: Sequence[str], overrides: Mapping[str, Sequence[str]]) -> None:
        """Compute the transitive closure.

        Args:
            ordered_rule_ids: Rule ids in topological order, weakest first.
            overrides: For each rule id, the ids that it directly overrides.
        """
        self._bit_indices = {rule_id: index for index, rule_id in enumerate(ordered_rule_ids)}
        self._weaker_masks: dict[str, int] = {}
        for rule_id in ordered_rule_ids:
            for weaker_id in overrides.get(rule_id, ()):
                self._weaker_masks[rule_id] = (
                    self._weaker_masks.get(rule_id, 0)
                    | self._weaker_masks.get(weaker_id, 0)
                    | 1 << self._bit_indices[weaker_id]
                )

    def add_rebuttals(self, builder: GraphBuilder, supporters: dict[RuleClaim, list[InferenceStep]]) -> None:
        """Add an attack on each defeasible step from each opposing argument that has no weaker rule as a last link.

        Args:
            builder: The graph, which already contains the steps' arguments.
            supporters: The fired steps, grouped by conclusion.
        """
        for claim, targets in supporters.items():
            if opponents := supporters.get(claim.negate()):
                for target in targets:
                    for opponent in () if target.rule.strict else opponents:
                        if attacker := self._find_attacker(builder, opponent, target, supporters):
                            builder.add_attack(attacker, target.id, "rebut")

    def _find_attacker(
        self,
        builder: GraphBuilder,
        opponent: InferenceStep,
        target: InferenceStep,
        supporters: dict[RuleClaim, list[InferenceStep]],
    ) -> str | None:
        if not (weaker_mask := self._weaker_masks.get(target.rule.id)):
            return opponent.id
        steps = trace_to_last_links([opponent], supporters)
        eligible_steps = [
            step
            for step in steps
            if step.rule.id not in self._bit_indices or not weaker_mask >> self._bit_indices[step.rule.id] & 1
        ]
        if len(eligible_steps) == len(steps):
            return opponent.id
        reachable_steps = derive_claims(
            [step if step.rule.strict else replace(step, required_claims=()) for step in eligible_steps]
        ).reached_steps
        return _add_restricted_copy(builder, opponent, target, reachable_steps) if opponent in reachable_steps else None


def _add_restricted_copy(
    builder: GraphBuilder, opponent: InferenceStep, target: InferenceStep, reachable_steps: list[InferenceStep]
) -> str:
    """Return the id of a new copy of `opponent` that uses only rules no weaker than `target`'s.

    A strict step can depend on both weaker and stronger rules; only the restricted copy defeats `target`.
    """

    def format_copy_id(original_id: str) -> str:
        return format_restricted_copy_id(original_id, target.rule.id)

    def copy_statement(statement_id: str) -> str:
        return builder.add_statement(replace(builder.statements[statement_id], id=format_copy_id(statement_id)))

    for step in reachable_steps:
        argument = builder.arguments[step.id]
        conclusion = format_rule_statement_id(step.conclusion)
        if step.rule.strict:
            observation_premises = argument.premises[: len(argument.premises) - len(step.premises)]
            premises = [*observation_premises, *map(copy_statement, argument.premises[len(observation_premises) :])]
        else:
            premises = [_isolate_conclusion(builder, argument, conclusion)]
        builder.add_argument(
            replace(argument, id=format_copy_id(step.id), conclusion=copy_statement(conclusion), premises=premises)
        )
    return format_copy_id(opponent.id)


def _isolate_conclusion(builder: GraphBuilder, argument: DraftArgument, conclusion: str) -> str:
    """Return a statement that holds if and only if `argument` does, so that copies inherit the attacks on it."""
    if argument.conclusion == conclusion:
        proxy_id = format_proxy_id(argument.id)
        proxy_statement = builder.add_statement(
            replace(builder.statements[conclusion], id=format_conclusion_id(proxy_id))
        )
        builder.add_argument(replace(argument, id=proxy_id, premises=[proxy_statement]))
        argument.conclusion = proxy_statement
    return argument.conclusion
