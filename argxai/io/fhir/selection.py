"""Select the candidates that become a finding's reports: by time, by value and against each other."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import replace
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice

from argxai.io.fhir.approximation import approximate_result, is_abnormal_interval
from argxai.io.fhir.candidates import Candidate, UnreadResourceError
from argxai.io.findings import AmbiguousBoundError, FindingsReader
from argxai.io.signs import is_normal_value
from argxai.io.units import UnitConversionError
from argxai.schema.case import FindingReport
from argxai.schema.errors import CaseError
from argxai.schema.records import RecordGap, UnreadReason
from argxai.schema.spec import Finding

MAX_RECORD_REPORTS = 10  # for one finding
_EPISODE_DURATION = timedelta(days=1)  # responses this close to each other describe one episode
_EARLIEST_TIME = datetime.min.replace(tzinfo=UTC)
_INVALID_RESULT_KIND = "invalid_result"
# These are named only if the finding has no other report. The unlisted reasons are always named.
_TIME_REASONS = ("outdated",)
_SILENT_REASONS = ("superseded", "no_value", "unmatched")


def drop_earlier_episodes(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates without the answers that precede their form's latest finished response by over a day.

    Args:
        candidates: Those of all findings.
    """

    def get_form(candidate: Candidate) -> str:
        return str(candidate.entry.resource.get("questionnaire")).partition("|")[0]

    answers = sorted((item for item in candidates if item.kind == "answer" and item.time), key=_get_start_time)
    latest_times = {get_form(item): _get_start_time(item) for item in answers}
    retained_candidates = []
    for item in candidates:
        latest_time = latest_times.get(get_form(item)) if item.kind in ("answer", "draft_answer") else None
        if latest_time and item.time and latest_time - item.time.end > _EPISODE_DURATION:
            item.entry.unread_reason = "superseded"
        else:
            retained_candidates.append(item)
    return retained_candidates


@dataclass
class ReportSelector:
    """Turns the candidates of each finding into reports, and records what it does not use.

    Attributes:
        reader: The pack's reader.
        reference_time: The time against which ages are measured.
        answer_reference_time: The same, for the answers of a QuestionnaireResponse.
        gaps: The latest unused candidate for each finding and reason.
        used_candidates: Those that became reports.
    """

    reader: FindingsReader
    reference_time: datetime
    answer_reference_time: datetime
    gaps: list[RecordGap] = field(default_factory=list)
    used_candidates: list[Candidate] = field(default_factory=list)

    def select_reports(self, candidates: Sequence[Candidate]) -> list[FindingReport]:
        """Return the reports of one finding.

        Args:
            candidates: All candidates for that finding.
        """
        gaps: dict[UnreadReason, RecordGap] = {}
        selected: list[tuple[Candidate, FindingReport]] = []
        latest_times: dict[str, datetime] = {}  # of the latest valid candidate, by kind
        for candidate in sorted(candidates, key=_get_start_time, reverse=True):
            raw_value = None
            reason: UnreadReason
            try:
                self._check_time(candidate, latest_times)
                raw_value = candidate.read_value()
                report = self._read_report(candidate, raw_value, gaps)
                latest_times.setdefault(candidate.kind, _get_start_time(candidate))
                self._check_report(candidate, report, latest_times)
                selected.append((candidate, report))
                continue
            except UnreadResourceError as error:
                reason = error.reason
            except AmbiguousBoundError:
                reason = "bound"
                latest_times.setdefault(candidate.kind, _get_start_time(candidate))
            except CaseError, UnitConversionError:
                reason = "invalid"
            candidate.entry.unread_reason = reason
            if reason == "invalid" and candidate.kind == "result":
                latest_times.setdefault(_INVALID_RESULT_KIND, _get_start_time(candidate))
            if reason not in _SILENT_REASONS and reason not in gaps:
                gaps[reason] = _create_gap(candidate, reason, raw_value if reason == "bound" else None)
        if not any(_is_abnormal(candidate.finding, report) for candidate, report in selected):
            self.gaps += islice(self._iter_superseded_abnormal_results(candidates), 1)
        self.gaps += [gap for gap in gaps.values() if not (selected and gap.reason in _TIME_REASONS)]
        return self._build_reports(selected)

    def _read_report(
        self, candidate: Candidate, raw_value: object, gaps: dict[UnreadReason, RecordGap]
    ) -> FindingReport:
        """Return the candidate's report. If it is an approximation, add `raw_value` to `gaps`.

        Raises:
            CaseError: If `raw_value` is invalid, and has no approximation.
            UnreadResourceError: If it means unknown.
        """
        is_bare_result = candidate.kind == "result" and not candidate.has_unit and isinstance(raw_value, int | float)
        if is_bare_result and candidate.finding.molar_mass:  # laboratories report it by mass or by amount
            raise CaseError(f"The result for '{candidate.finding.id}' has no unit.")
        try:
            report = self.reader.read_report(candidate.finding, candidate.source, raw_value)
        except CaseError:
            if (number := approximate_result(self.reader, candidate.finding, raw_value, candidate.has_unit)) is None:
                raise
            report = self.reader.read_report(candidate.finding, candidate.source, number)
            gaps.setdefault("approximated", _create_gap(candidate, "approximated", raw_value))
        if report is None:
            raise UnreadResourceError("no_value")
        return report

    def _check_report(self, candidate: Candidate, report: FindingReport, latest_times: Mapping[str, datetime]) -> None:
        """Reject a normal value that is too old, or that precedes an unreadable result, which may be abnormal.

        Raises:
            UnreadResourceError: In either case.
        """
        finding, invalid_time = candidate.finding, latest_times.get(_INVALID_RESULT_KIND)
        if is_normal_value(finding, report.value):
            self._check_age(candidate, finding.max_normal_age_days or finding.max_age_days)
        if invalid_time and candidate.time and candidate.time.end < invalid_time and _is_normal(finding, report):
            raise UnreadResourceError("superseded")

    def _iter_superseded_abnormal_results(self, candidates: Sequence[Candidate]) -> Iterator[RecordGap]:
        """Yield the abnormal results within `max_age_days` that a later one replaced, such as a treated low glucose."""
        for candidate in sorted(candidates, key=_get_start_time, reverse=True):
            finding = candidate.finding
            if candidate.kind == "result" and candidate.entry.unread_reason == "superseded" and finding.max_age_days:
                with suppress(UnreadResourceError, CaseError, UnitConversionError):
                    self._check_age(candidate, finding.max_age_days)
                    raw_value = candidate.read_value()
                    if _is_abnormal(finding, self._read_report(candidate, raw_value, {})):
                        yield _create_gap(candidate, "superseded", raw_value if _is_numeric(candidate) else None)

    def _check_time(self, candidate: Candidate, latest_times: Mapping[str, datetime]) -> None:
        rival_time = latest_times.get("answer" if candidate.kind == "draft_answer" else candidate.kind)
        if candidate.kind != "statement" and candidate.time and rival_time and candidate.time.end < rival_time:
            raise UnreadResourceError("superseded")
        # The account of an episode keeps its signs, whatever its age.
        if candidate.kind not in ("answer", "draft_answer") or _is_numeric(candidate):
            self._check_age(candidate, candidate.finding.max_age_days)

    def _check_age(self, candidate: Candidate, max_age_days: float | None) -> None:
        if max_age_days is None or candidate.kind == "patient":
            return
        is_answer = candidate.kind in ("answer", "draft_answer")
        if candidate.time is None:
            if is_answer:
                return
            raise UnreadResourceError("undated")
        reference_time = self.answer_reference_time if is_answer else self.reference_time
        if candidate.time.compute_age_days(reference_time) > max_age_days:
            raise UnreadResourceError("outdated")

    def _build_reports(self, selected: list[tuple[Candidate, FindingReport]]) -> list[FindingReport]:
        """Return reports with distinct sources. A normal value yields to a later abnormal one, never the reverse."""
        normal_flags = [is_normal_value(candidate.finding, report.value) for candidate, report in selected]
        abnormal = [pair for pair, is_normal in zip(selected, normal_flags, strict=True) if not is_normal]
        normal = [pair for pair, is_normal in zip(selected, normal_flags, strict=True) if is_normal]
        abnormal_time = max((_get_start_time(candidate) for candidate, _ in abnormal), default=_EARLIEST_TIME)
        for candidate, _ in selected:
            candidate.entry.unread_reason = "superseded"  # unless it is used below
        abnormal = abnormal[: MAX_RECORD_REPORTS - min(len(normal), MAX_RECORD_REPORTS // 2)]
        reports: dict[FindingReport, FindingReport] = {}
        source_counts = Counter[str]()
        for index, (candidate, report) in enumerate([*abnormal, *normal][:MAX_RECORD_REPORTS]):
            candidate.entry.is_used = True
            self.used_candidates.append(candidate)
            if report not in reports:
                source_counts[report.source] += 1
                suffix = f" #{count}" if (count := source_counts[report.source]) > 1 else ""
                is_outranked = index >= len(abnormal) and candidate.time and candidate.time.end < abnormal_time
                reports[report] = replace(report, source=report.source + suffix, rank=2 if is_outranked else 1)
        has_ranking = any(report.rank == 2 for report in reports.values())
        return [report if has_ranking else replace(report, rank=None) for report in reports.values()]


def _create_gap(candidate: Candidate, reason: UnreadReason, raw_value: object) -> RecordGap:
    if isinstance(raw_value, float):
        raw_value = f"{raw_value:g} {candidate.finding.unit or ''}".strip()
    value = None if raw_value is None else str(raw_value)[:100]
    return RecordGap(source=candidate.source, reason=reason, finding=candidate.finding.id, value=value)


def _is_normal(finding: Finding, report: FindingReport) -> bool:
    if finding.normal_range and isinstance(report.value, float):
        return not is_abnormal_interval(finding, report.value, report.value)
    return is_normal_value(finding, report.value)


def _is_abnormal(finding: Finding, report: FindingReport) -> bool:
    """Return whether a value is not normal, in a finding that has normal values."""
    has_normal_value = finding.normal_range or any(is_normal_value(finding, state) for state in finding.states)
    return bool(has_normal_value) and not _is_normal(finding, report)


def _get_start_time(candidate: Candidate) -> datetime:
    return candidate.time.start if candidate.time else _EARLIEST_TIME


def _is_numeric(candidate: Candidate) -> bool:
    return bool(candidate.finding.cuts) or not candidate.finding.states
