"""Checks of the joint graph and the alerts of a case with linked cases."""

from collections.abc import Iterator

from argxai.argumentation.grounded import label_graph
from argxai.io.signs import is_normal_value
from argxai.testing.assertions import Assertion, register_case_check
from argxai.testing.trial import Trial


@register_case_check(7, "text")
def check_links(trial: Trial) -> Iterator[Assertion]:
    """Yield assertions that the joint graph has its grounded labels, and loses no alert and no abnormal finding.

    Args:
        trial: The explained case.
    """
    if not trial.input_case.linked:
        return
    for explanation in trial.explanations:
        graph = explanation.graph
        statement_indices = {statement.id: index for index, statement in enumerate(graph.statements)}
        argument_indices = {argument.id: index for index, argument in enumerate(graph.arguments)}
        _, labels = label_graph(
            len(statement_indices),
            [statement_indices[argument.conclusion] for argument in graph.arguments],
            [[statement_indices[premise] for premise in argument.premises] for argument in graph.arguments],
            [(argument_indices[attack.source], argument_indices[attack.target]) for attack in graph.attacks],
        )
        for argument, label in zip(graph.arguments, labels, strict=True):
            yield Assertion(argument.label == label, f"'{argument.id}' is {argument.label}, but must be {label}.")
        for name, linked_explanation in explanation.linked.items():
            is_reported = all(alert in explanation.alerts for alert in linked_explanation.alerts)
            yield Assertion(is_reported, f"An alert of the linked pack '{name}' is not reported.")
    for name, value in trial.input_case.findings.items():
        finding, reports = trial.spec.finding_by_id[name], trial.case.reports.get(name, ())
        if all(report.value == value or is_normal_value(finding, report.value) for report in reports):
            is_retained = is_normal_value(finding, value) or trial.case.findings.get(name) == value
            yield Assertion(is_retained, f"A normal reading has cancelled the finding '{name}'.")
