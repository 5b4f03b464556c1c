"""Build the template views of a multi-label pack's verdicts, and of the rules that fired."""

from collections.abc import Callable, Mapping

from argxai.argumentation.evaluation import CaseEvaluation
from argxai.argumentation.graph_builder import AudienceText
from argxai.schema.spec import PackSpec
from argxai.verbalization.views import HypothesisView, LabelView


def render_fired_rules(evaluation: CaseEvaluation, select_text: Callable[[AudienceText], str]) -> dict[str, str]:
    """Return the clause of each rule that has an undefeated argument, by rule id.

    Args:
        evaluation: The case's evidence and labelled argument graph.
        select_text: Renders a rule's text for the language and audience.
    """
    return {
        argument.rule: select_text(argument.audience_text)
        for argument in evaluation.graph_builder.arguments.values()
        if argument.rule and argument.audience_text and evaluation.labels.arguments[argument.id] != "out"
    }


def build_label_views(
    evaluation: CaseEvaluation, spec: PackSpec, hypotheses: Mapping[str, HypothesisView], clauses: Mapping[str, str]
) -> dict[str, LabelView]:
    """Return a view for each label that has a verdict of its own, in the order of `spec.hypothesis_ids`.

    Args:
        evaluation: The case's evidence and labelled argument graph.
        spec: Supplies the order of the labels and their implications.
        hypotheses: The hypothesis views by id.
        clauses: The result of `render_fired_rules`.
    """
    verdicts = {verdict.issue.label: verdict for verdict in evaluation.issue_verdicts}
    clauses_by_position = {
        (conclusion.hypothesis, conclusion.holds): list(
            dict.fromkeys(
                clauses[argument.rule]
                for argument in evaluation.get_undefeated_arguments(conclusion.statement)
                if argument.rule and argument.rule in clauses
            )
        )
        for conclusion in evaluation.graph_builder.rule_conclusions
    }
    return {
        label: LabelView(
            hypotheses[label],
            verdict.status,
            len(verdict.issue.contenders) > 1,
            clauses_by_position.get((label, True), []),
            clauses_by_position.get((label, False), []),
            bool(verdict.conflicts),
            [name for name, broader_label in spec.implied_labels.items() if broader_label == label],
        )
        for label in spec.hypothesis_ids
        if label in hypotheses and (verdict := verdicts.get(label))
    }
