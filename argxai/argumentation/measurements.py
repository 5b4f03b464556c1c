"""Select the measured findings that an explanation reports. Those of an unreadable recording are withheld."""

from collections.abc import Iterable

from argxai.argumentation.evaluation import CaseGraph
from argxai.schema.base import Value
from argxai.schema.evidence import Doubt, Evidence
from argxai.schema.spec import PackSpec


def withholds_all_verdicts(evidence: Iterable[Evidence]) -> bool:
    """Return whether a doubt makes the whole case unreadable.

    Args:
        evidence: The case's evidence.
    """
    return any(
        isinstance(item, Doubt) and item.unreadable and not item.hypothesis and not item.withdrawn for item in evidence
    )


def select_reported_findings(case_graph: CaseGraph, spec: PackSpec) -> dict[str, Value]:
    """Return the known findings. Of an unreadable case's derived ones, only the premises of arguments are included.

    Args:
        case_graph: Supplies the case, the evidence and the statements.
        spec: Says which discretized findings are reported as their number.
    """
    case = case_graph.case
    findings = case.findings | {
        name: number
        for name, number in case.measurements.items()
        if name in case.findings and spec.finding_by_id[name].report_number
    }
    if not case.origins or not withholds_all_verdicts(case_graph.evidence):
        return findings
    cited_ids = {statement.finding for statement in case_graph.graph_builder.statements.values()}
    return {name: value for name, value in findings.items() if name not in case.origins or name in cited_ids}


def select_measurements(case_graph: CaseGraph, spec: PackSpec) -> dict[str, float | None] | None:
    """Return the values of `spec.measurements`, or None if the pack lists none.

    Args:
        case_graph: Supplies the case and the evidence.
        spec: Lists the measurements.
    """
    findings = {} if withholds_all_verdicts(case_graph.evidence) else case_graph.case.findings
    return {name: float(findings[name]) if name in findings else None for name in spec.measurements} or None
