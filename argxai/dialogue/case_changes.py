"""Derive a case with changed or withdrawn findings."""

from collections.abc import Mapping
from copy import replace

from argxai.io.findings import FindingsReader
from argxai.io.reports import store_reports
from argxai.schema.case import Case
from argxai.schema.errors import ArgxaiError
from argxai.schema.spec import PackSpec


def change_findings(
    spec: PackSpec, reader: FindingsReader, original_case: Case, changes: Mapping[str, object]
) -> tuple[Case, set[str]]:
    """Return the changed case, and the ids of the changed findings.

    Args:
        spec: Supplies the order of the findings.
        reader: Validates the changes.
        original_case: The case as the caller gave it.
        changes: New values by finding name. None makes a finding unknown.

    Raises:
        ArgxaiError: If a change is invalid. Its `field` starts with `changes`.
    """
    try:
        changed_values, changed_ids = (
            reader.read_case(changes),
            {reader.resolve_finding(name).id for name in changes},
        )
    except ArgxaiError as error:
        error.field = str(error.field).replace("findings", "changes", 1)
        raise

    def merge_values[Entry](original_values: dict[str, Entry], new_values: dict[str, Entry]) -> dict[str, Entry]:
        sources = {name: new_values if name in changed_ids else original_values for name in spec.finding_by_id}
        return {name: source[name] for name, source in sources.items() if name in source}

    findings, measurements = (
        merge_values(original_case.findings, changed_values.findings),
        merge_values(original_case.measurements, changed_values.measurements),
    )
    case = Case(
        findings,
        measurements,
        merge_values(original_case.reports, changed_values.reports),
        original_case.recordings,
        withdrawn=frozenset((original_case.withdrawn | changed_ids) - findings.keys()),
        linked=original_case.linked,
        record=original_case.record,
    )
    return case, changed_ids


def remove_withdrawn_findings(spec: PackSpec, case: Case, withdrawn_keys: frozenset[tuple[str, str | None]]) -> Case:
    """Return `case` without the withdrawn findings and reports.

    Args:
        spec: Supplies the order of the findings and the ranking of sources.
        case: The case before any challenge.
        withdrawn_keys: (finding, source) pairs. A source of None withdraws the whole finding.
    """
    if not withdrawn_keys:
        return case
    withdrawn_ids = {finding_id for finding_id, source in withdrawn_keys if source is None}
    reduced_case = replace(case, findings={}, measurements={}, reports={}, withdrawn=case.withdrawn | withdrawn_ids)
    for name in spec.finding_by_id:
        if name in withdrawn_ids:
            continue
        if name in case.reports:
            reports = [report for report in case.reports[name] if (name, report.source) not in withdrawn_keys]
            store_reports(reduced_case, name, reports, spec.sources)
        elif name in case.findings:
            reduced_case.findings[name] = case.findings[name]
            if name in case.measurements:
                reduced_case.measurements[name] = case.measurements[name]
    return reduced_case
