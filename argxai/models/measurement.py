"""Findings that are derived from a case's recordings, and that rules and challenges treat like any other."""

from collections.abc import Mapping
from copy import replace
from typing import Protocol, runtime_checkable

from argxai.schema.base import Value
from argxai.schema.case import Case
from argxai.schema.spec import PackSpec

MEASURED_ORIGIN = "measured"


@runtime_checkable
class MeasuringModel[Analysis](Protocol):
    """An `AnalyzingModel` that supplies the findings marked `measured` in `pack.yaml`."""

    def measure_findings(self, analysis: Analysis, overrides: Mapping[str, Value | None]) -> Mapping[str, Value | None]:
        """Return values by finding id, with None for an unmeasurable one. Ids that the pack lacks are ignored.

        Args:
            analysis: The result of `analyze_case`.
            overrides: The caller's own findings, with None for a withdrawn one. A value that is computed from other
                findings must use these.
        """


def collect_overrides(case: Case) -> dict[str, Value | None]:
    """Return the findings that must not be derived: the known ones, and None for withdrawn and disputed ones.

    Args:
        case: The case as the caller gave it, or as challenges reduced it.
    """
    return dict.fromkeys((*sorted(case.withdrawn), *case.reports)) | case.findings


def merge_derived_findings(spec: PackSpec, case: Case, values: Mapping[str, Value | None], origin: str) -> Case:
    """Return `case` with derived values for the findings that the caller has neither given nor withdrawn.

    Args:
        spec: Supplies the order of the findings.
        case: The case to extend.
        values: Derived values by finding id, with None for unknown.
        origin: What derived them, for `Case.origins`.
    """
    overrides = collect_overrides(case)
    derived_values = {name: value for name, value in values.items() if value is not None and name not in overrides}
    findings = case.findings | derived_values
    return replace(
        case,
        findings={name: findings[name] for name in spec.finding_by_id if name in findings},
        origins=case.origins | dict.fromkeys(derived_values, origin),
    )
