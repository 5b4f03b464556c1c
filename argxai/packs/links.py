"""Check a link against the pack that it names, and derive the findings that this pack's verdicts supply."""

from collections.abc import Collection, Iterator, Mapping
from copy import replace

from argxai.argumentation.evaluation import CaseEvaluation, SuppliedFinding
from argxai.argumentation.ids import format_diagnosis_statement_id, format_observation_statement_id
from argxai.argumentation.issues import Position
from argxai.argumentation.measurements import withholds_all_verdicts
from argxai.io.findings import FindingsReader
from argxai.io.reports import merge_reports
from argxai.io.signs import is_normal_value
from argxai.schema.base import Value
from argxai.schema.case import Case, FindingReport
from argxai.schema.errors import CaseError, PackError, suggest_name
from argxai.schema.links import LinkSpec, SupplySpec
from argxai.schema.spec import Finding, PackSpec


def validate_link(name: str, link: LinkSpec, linked_spec: PackSpec, alert_ids: frozenset[str]) -> None:
    """Check that the linked pack has every hypothesis, finding and alert that a link names.

    Args:
        name: The link's name.
        link: Its declaration.
        linked_spec: The specification of the pack that it is bound to.
        alert_ids: The alerts of that pack's rules.

    Raises:
        PackError: If a name is unknown.
    """
    references: list[tuple[str, str, Collection[str]]] = [
        ("finding", item, linked_spec.finding_by_id) for item in (*link.shares, *link.premise_ids)
    ]
    for supply in link.supplies:
        hypothesis_ids = (*supply.accepted, *supply.rejected)
        references += [("hypothesis", item, linked_spec.hypothesis_by_id) for item in hypothesis_ids]
        references += [("alert", item, sorted(alert_ids)) for item in supply.alerts]
    for kind, reference, known_ids in references:
        if reference not in known_ids:
            raise PackError(
                f"Link '{name}' names the {kind} '{reference}', which pack '{linked_spec.id}' does not have.",
                field=f"links.{name}",
                cure=suggest_name(reference, known_ids) if known_ids else None,
            )


def format_transferred_value(case: Case, finding: Finding, receiving_finding: Finding) -> Value:
    """Return a known finding's raw value, with its unit if the receiving finding has another.

    Args:
        case: Holds the finding.
        finding: Its specification in the pack of `case`.
        receiving_finding: The finding of another pack that takes the value.
    """
    value = case.measurements.get(finding.id, case.findings[finding.id])
    needs_conversion = finding.unit and receiving_finding.unit not in (None, finding.unit) and isinstance(value, float)
    return f"{value!r} {finding.unit}" if needs_conversion else value


def select_shared_findings(spec: PackSpec, case: Case, name: str, linked_spec: PackSpec) -> dict[str, Value]:
    """Return the raw values of the known findings that a link shares with its pack.

    Args:
        spec: The specification of the pack that declares the link.
        case: That pack's case.
        name: The link's name.
        linked_spec: The linked pack's specification.
    """
    return {
        finding_id: format_transferred_value(
            case, spec.finding_by_id[finding_id], linked_spec.finding_by_id[finding_id]
        )
        for finding_id in spec.links[name].shares
        if finding_id in case.findings
    }


def attach_linked_case(spec: PackSpec, case: Case, name: str, linked_case: Case, shared_case: Case) -> Case:
    """Return `case` with a linked case, and with all its linked cases in the order of `spec.links`.

    Args:
        spec: The specification of the pack that declares the link.
        case: That pack's case.
        name: The link's name.
        linked_case: The case to attach.
        shared_case: The shared findings, as the linked pack reads them. They fill the gaps of `linked_case`.
    """
    missing_ids = shared_case.findings.keys() - linked_case.findings.keys() - linked_case.reports.keys()
    linked_case = replace(
        linked_case,
        findings={key: value for key, value in shared_case.findings.items() if key in missing_ids}
        | linked_case.findings,
        measurements={key: value for key, value in shared_case.measurements.items() if key in missing_ids}
        | linked_case.measurements,
    )
    linked_cases = case.linked | {name: linked_case}
    return replace(
        case, linked={link_name: linked_cases[link_name] for link_name in spec.links if link_name in linked_cases}
    )


def derive_supplies(
    spec: PackSpec, reader: FindingsReader, case: Case, name: str, linked_spec: PackSpec, evaluation: CaseEvaluation
) -> dict[str, SuppliedFinding]:
    """Return the findings that one link supplies, by finding id. An undecided hypothesis supplies nothing.

    Args:
        spec: The receiving pack's specification.
        reader: That pack's reader, which converts units and discretizes numbers.
        case: That pack's case as the caller gave it.
        name: The link's name.
        linked_spec: The linked pack's specification.
        evaluation: The evaluation of the linked case.
    """
    linked_case, supplies = evaluation.case_graph.case, dict[str, SuppliedFinding]()
    is_unreadable = withholds_all_verdicts(evaluation.case_graph.evidence)
    for supply in spec.links[name].supplies:
        finding = spec.finding_by_id[supply.finding]
        if finding.id in supplies or (is_unreadable and not supply.alerts):
            continue
        premises = list(_iter_premises(supply, evaluation))
        if None in premises:
            continue
        value = supply.state or format_transferred_value(
            linked_case, linked_spec.finding_by_id[str(supply.value_of)], finding
        )
        try:
            report = reader.read_report(finding, name, value)
        except CaseError:  # a measurement outside the finding's limits
            continue
        if report and not _is_redundant(spec, case, supply, report):
            # A normal reading, or a number that has no states to conflict on, never overrides the caller.
            is_subordinate = not finding.states or is_normal_value(finding, report.value)
            supplies[finding.id] = SuppliedFinding(
                replace(report, is_subordinate=is_subordinate), tuple(dict.fromkeys(filter(None, premises)))
            )
    return supplies


def _iter_premises(supply: SupplySpec, evaluation: CaseEvaluation) -> Iterator[str | None]:
    """Yield the statement that meets each condition of `supply`, or None for one that is not met."""
    verdicts = filter(None, (*evaluation.issue_verdicts, evaluation.subtype_verdict))
    winners = {position.hypothesis: verdict.winner for verdict in verdicts for position in verdict.issue.positions}
    if supply.accepted:
        accepted_positions = [Position(name) for name in supply.accepted if winners.get(name) == Position(name)]
        yield format_diagnosis_statement_id(accepted_positions[0]) if accepted_positions else None
    for name in supply.rejected:
        winner = winners.get(name)
        yield format_diagnosis_statement_id(winner) if winner and winner != Position(name) else None
    if supply.alerts:
        statement_ids = (item.alert.statement for item in evaluation.alerts if item.alert.id in supply.alerts)
        yield next((item for item in statement_ids if evaluation.labels.statements[item] == "in"), None)
    for name in filter(None, (supply.value_of, *supply.rests_on)):
        is_known = name in evaluation.findings
        yield format_observation_statement_id(name, evaluation.findings[name]) if is_known else None


def _is_redundant(spec: PackSpec, case: Case, supply: SupplySpec, report: FindingReport) -> bool:
    """Return whether a number repeats the caller's, or a normal reading is forbidden beside the caller's findings."""
    caller_value = case.measurements.get(supply.finding, case.findings.get(supply.finding))
    supplied_value = report.value if report.measurement is None else report.measurement
    if isinstance(caller_value, float) and isinstance(supplied_value, float):
        return abs(caller_value - supplied_value) <= supply.tolerance
    findings = case.findings | {supply.finding: report.value}
    return (
        supply.finding not in case.findings
        and is_normal_value(spec.finding_by_id[supply.finding], report.value)
        and any(supply.finding in item and item.items() <= findings.items() for item in spec.forbidden)
    )


def merge_supplies(spec: PackSpec, case: Case, supplies: Mapping[str, Mapping[str, SuppliedFinding]]) -> Case:
    """Return `case` with a report for each supplied finding. The caller's own value of it becomes a report too.

    Args:
        spec: The receiving pack's specification.
        case: That pack's case as the caller gave it.
        supplies: The result of `derive_supplies`, by link name.
    """
    reports = {
        name: [link_supplies[name].report for link_supplies in supplies.values() if name in link_supplies]
        for name in spec.finding_by_id
    }
    return merge_reports(spec, case, reports)
