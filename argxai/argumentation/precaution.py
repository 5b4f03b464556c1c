"""Raise alerts for disputed findings. These count as unknown, but an alert must not depend on resolving the dispute."""

from collections.abc import Mapping

from argxai.argumentation.graph_builder import GraphBuilder
from argxai.argumentation.rules import RuleSet
from argxai.schema.base import Value
from argxai.schema.case import Case


def add_precaution_arguments(
    builder: GraphBuilder, rules: RuleSet, case: Case, probabilities: Mapping[str, float]
) -> None:
    """Add the alerts and notices that the most severe reports would raise. Their arguments remain undecided.

    Args:
        builder: The graph to extend.
        rules: The pack's compiled rules.
        case: Supplies the findings and the conflicting reports.
        probabilities: The model's probability for each hypothesis id.
    """
    disputed_reports = {
        finding_id: reports
        for finding_id, reports in case.reports.items()
        if reports and finding_id not in case.findings
    }
    if not disputed_reports:
        return

    def build_trial_graph(findings: dict[str, Value]) -> GraphBuilder:
        trial_graph = GraphBuilder(findings)
        reported_numbers = {
            finding_id: report.measurement
            for finding_id, reports in disputed_reports.items()
            for report in reports
            if report.measurement is not None and report.value == findings.get(finding_id)
        }
        rules.apply_to_graph(trial_graph, Case(findings, case.measurements | reported_numbers), probabilities)
        labels = trial_graph.compute_labels()
        trial_graph.alerts = [alert for alert in trial_graph.alerts if labels.statements[alert.statement] != "out"]
        trial_graph.arguments = {
            argument_id: argument
            for argument_id, argument in trial_graph.arguments.items()
            if labels.arguments[argument_id] != "out"
        }
        return trial_graph

    def count_severities(trial_graph: GraphBuilder) -> tuple[int, int, int]:
        severity_by_statement = {alert.statement: alert.severity for alert in trial_graph.alerts}
        severities = [severity_by_statement.get(argument.conclusion) for argument in trial_graph.arguments.values()]
        return severities.count("emergency"), severities.count("urgent"), severities.count("warning")

    worst_case_graph = GraphBuilder(case.findings)
    for finding_id, reports in disputed_reports.items():
        worst_case_graph = max(
            (build_trial_graph({**worst_case_graph.findings, finding_id: report.value}) for report in reports),
            key=count_severities,
        )

    required_statements = [alert.statement for alert in worst_case_graph.alerts]
    for statement in required_statements:
        if (claim := worst_case_graph.statements[statement]).finding:
            builder.add_observation(claim.finding, worst_case_graph.findings[claim.finding])
            continue
        builder.add_statement(claim)
        for argument in worst_case_graph.arguments.values():
            if argument.conclusion == statement:
                builder.add_argument(argument)
                required_statements += [premise for premise in argument.premises if premise not in required_statements]
    existing_alerts = {alert.id: alert for alert in builder.alerts if alert.severity != "info"}
    builder.alerts = list((existing_alerts | {alert.id: alert for alert in worst_case_graph.alerts}).values())
