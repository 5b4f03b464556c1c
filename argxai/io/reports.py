"""Resolve the reports of one finding by several sources."""

from collections.abc import Callable, Mapping, Sequence
from copy import replace

from argxai.io.names import normalize_name
from argxai.schema.case import CALLER_SOURCE, Case, FindingReport
from argxai.schema.spec import PackSpec


def has_higher_rank(report: FindingReport, other_report: FindingReport, sources: tuple[str, ...]) -> bool:
    """Return whether only `other_report` is subordinate, or else both are ranked and `report` higher.

    Args:
        report: The report to test.
        other_report: The report to compare it with.
        sources: Source names in descending rank.
    """
    if report.is_subordinate != other_report.is_subordinate:
        return other_report.is_subordinate
    if report.rank is not None and other_report.rank is not None:
        return report.rank < other_report.rank
    ranked_sources = [normalize_name(source) for source in sources]
    report_source, other_source = normalize_name(report.source), normalize_name(other_report.source)
    return (
        report_source in ranked_sources
        and other_source in ranked_sources
        and ranked_sources.index(report_source) < ranked_sources.index(other_source)
    )


def store_reports(case: Case, finding_id: str, reports: Sequence[FindingReport], sources: tuple[str, ...]) -> None:
    """Add a finding's reports to a case under construction, with the value of one that outranks all conflicting ones.

    Args:
        case: The case to change. It must not hold the finding yet, which stays unknown if no report prevails.
        finding_id: The reported finding.
        reports: Its reports.
        sources: Source names in descending rank.
    """
    case.reports[finding_id] = tuple(reports)
    prevailing_reports = [
        report
        for report in reports
        if all(other.value == report.value or has_higher_rank(report, other, sources) for other in reports)
    ]
    if prevailing_reports:
        case.findings[finding_id] = prevailing_reports[0].value
    measured_reports = [report for report in prevailing_reports if report.measurement is not None]
    for report in measured_reports:
        if report.measurement is not None and not any(
            has_higher_rank(other, report, sources) for other in measured_reports
        ):
            case.measurements.setdefault(finding_id, report.measurement)


def merge_reports(
    spec: PackSpec,
    case: Case,
    further_reports: Mapping[str, Sequence[FindingReport]],
    sort_key: Callable[[FindingReport], str] | None = None,
) -> Case:
    """Return `case` with further reports. The caller's own value of such a finding becomes a report too.

    Args:
        spec: Supplies the order of the findings and the ranking of sources.
        case: The case as the caller gave it.
        further_reports: The reports of other sources, by finding id.
        sort_key: Orders each finding's reports. By default the caller's come first.
    """
    merged_case = replace(case, findings={}, measurements={}, reports={})
    for name in spec.finding_by_id:
        reports = list(case.reports.get(name, ()))
        if further_reports.get(name) and not reports and name in case.findings:
            reports.append(FindingReport(CALLER_SOURCE, case.findings[name], case.measurements.get(name)))
        if reports := [*reports, *further_reports.get(name, ())]:
            store_reports(merged_case, name, sorted(reports, key=sort_key) if sort_key else reports, spec.sources)
        elif name in case.findings:
            merged_case.findings[name] = case.findings[name]
            if name in case.measurements:
                merged_case.measurements[name] = case.measurements[name]
    return merged_case
