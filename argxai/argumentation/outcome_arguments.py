"""Add the summary arguments of a pack whose rules are its model."""

from collections.abc import Sequence
from dataclasses import replace

from argxai.argumentation.graph_builder import GraphBuilder
from argxai.argumentation.ids import format_estimate_id
from argxai.argumentation.issues import Issue, Position
from argxai.argumentation.summaries import add_summary_arguments
from argxai.schema.spec import PackSpec


def add_rule_based_summaries(builder: GraphBuilder, issues: Sequence[Issue], spec: PackSpec) -> None:
    """Add the summaries, with each rule conclusion as a premise of its band and not as a second opinion.

    A challenge that defeats the rule therefore also defeats the verdict.

    Args:
        builder: The graph to extend. It must already contain the evidence and rule arguments.
        issues: The case's single issue.
        spec: Supplies the model card.
    """
    conclusions, builder.rule_conclusions = builder.rule_conclusions, []
    add_summary_arguments(builder, issues, spec)
    for conclusion in conclusions:
        if conclusion.holds:
            estimate = builder.arguments[format_estimate_id(Position(conclusion.hypothesis))]
            builder.arguments[estimate.id] = replace(estimate, premises=(*estimate.premises, conclusion.statement))
