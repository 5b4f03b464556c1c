"""Read a FHIR R4 Bundle as a case, together with the clinician's account of the episode."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from argxai.io.fhir.candidates import Candidate, UnreadResourceError, raise_unread
from argxai.io.fhir.elements import has_modifier
from argxai.io.fhir.entries import BundleContents, BundleEntry
from argxai.io.fhir.extraction import CandidateExtractor
from argxai.io.fhir.selection import ReportSelector, drop_earlier_episodes
from argxai.io.fhir.subjects import select_patient
from argxai.io.fhir.times import TimeSpan, parse_time
from argxai.io.findings import MAX_REPORTS, FindingsReader
from argxai.io.names import normalize_name
from argxai.io.reports import merge_reports
from argxai.io.units import UnitConversionError
from argxai.schema.case import Case
from argxai.schema.errors import CaseError
from argxai.schema.records import MAX_RECORD_GAPS, RecordGap, RecordSummary

# Clocks differ, and a date has no time zone. A reference time that the caller gives is exact.
_CLOCK_TOLERANCE = timedelta(days=1)
_DRUG_TYPES = ("MedicationRequest", "MedicationStatement")

type ReferenceOrigin = Literal["caller", "timestamp", "clock"]


class BundleReading(NamedTuple):
    """The case, and facts about the Bundle that an explanation must not hold.

    Attributes:
        case: The findings as reports, with the summary in `record`.
        patient_key: The patient's reference, or another key if the Bundle has none for it.
        other_patient_count: The number of other patients, whose resources were not read.
        used_entries: The resources that gave a report.
    """

    case: Case
    patient_key: str | None
    other_patient_count: int
    used_entries: list[BundleEntry]


def read_bundle(
    reader: FindingsReader,
    bundle: object,
    findings: object = None,
    *,
    as_of: object = None,
    patient: object = None,
) -> BundleReading:
    """Return the case that a Bundle describes. An unreadable resource is counted, and does not affect the others.

    Args:
        reader: The pack's reader.
        bundle: The parsed JSON, which is not modified.
        findings: The clinician's own findings, as in a case file. They are argued against the record's.
        as_of: The reference date or time. The default is the Bundle's `timestamp`, or else today.
        patient: The id of the Patient to read, if the Bundle is about several.

    Raises:
        CaseError: If `bundle` is not a Bundle, is about several patients, or `findings` or `as_of` is invalid.
    """
    if not isinstance(bundle, Mapping) or bundle.get("resourceType") != "Bundle":
        message = "The health record must be a FHIR resource whose resourceType is 'Bundle'."
        raise CaseError(message, field="bundle", cure="Put the resources into the `entry` of a Bundle.")
    account = reader.read_case({} if findings is None else findings)
    reference, origin = _select_reference_time(bundle, as_of)
    contents = BundleContents(bundle)
    extractor = CandidateExtractor(reader, contents, reference.end)
    entries = [entry for entry in contents.entries if entry.resource_type in extractor.extractors]
    _mark_misspelled_types(contents, extractor.extractors.keys())
    patient_key, other_patient_count = select_patient(contents, entries, None if patient is None else str(patient))

    candidates, tolerance = list[Candidate](), timedelta() if origin == "caller" else _CLOCK_TOLERANCE
    for entry in entries:
        for candidate in () if entry.unread_reason else _extract_candidates(extractor, entry):
            if candidate.time and candidate.time.start - reference.end > tolerance:
                entry.unread_reason = "future"
            else:
                candidates.append(candidate)
    # Unless the caller dates the episode, a response that is the latest news of the patient is read whole.
    latest_time = max((item.time.start for item in candidates if item.time), default=reference.end)
    is_dated = origin != "clock" or account.findings or account.reports
    # An episode on a given day may have begun at midnight.
    episode_time = reference.start if reference.end - reference.start < timedelta(days=1) else reference.end
    selector = ReportSelector(reader, episode_time, episode_time if is_dated else min(latest_time, episode_time))
    candidates_by_finding = defaultdict[str, list[Candidate]](list)
    for candidate in drop_earlier_episodes(candidates):
        candidates_by_finding[candidate.finding.id].append(candidate)
    reports = {
        name: selector.select_reports(candidates_by_finding[name])[: MAX_REPORTS - len(account.reports.get(name, ()))]
        for name in reader.spec.finding_by_id
        if name in candidates_by_finding
    }
    case = merge_reports(reader.spec, account, reports, sort_key=lambda report: normalize_name(report.source))
    summary = _summarize_record(contents, extractor, selector, reference, origin)
    used_entries = [entry for entry in entries if entry.is_used]
    return BundleReading(replace(case, record=summary), patient_key, other_patient_count, used_entries)


def _select_reference_time(bundle: Mapping[str, Any], as_of: object) -> tuple[TimeSpan, ReferenceOrigin]:
    origin: ReferenceOrigin = "caller" if as_of else "timestamp" if bundle.get("timestamp") else "clock"
    text = str(as_of or bundle.get("timestamp") or datetime.now(UTC).date())
    try:
        return parse_time(text), origin
    except ValueError as error:
        field = "as_of" if as_of else "timestamp"
        raise CaseError(f"{field} is '{text[:100]}', but {error}.", field=field, cure="Correct it.") from None


def _mark_misspelled_types(contents: BundleContents, readable_types: Collection[str]) -> None:
    """Mark a resource as invalid if its type is nearly a readable one, so that it is named and not only counted."""
    normalized_types = {name.casefold() for name in readable_types}
    for entry in contents.entries:
        letters = "".join(filter(str.isalpha, unicodedata.normalize("NFKC", entry.resource_type)))
        if entry.resource_type not in readable_types and letters.casefold() in normalized_types:
            entry.unread_reason = "invalid"


def _extract_candidates(extractor: CandidateExtractor, entry: BundleEntry) -> Iterable[Candidate]:
    """Return the entry's candidates, or none if it is unreadable, and set its `unread_reason`."""
    try:
        candidates = list(extractor.extractors[entry.resource_type](entry))
    except UnreadResourceError as error:
        entry.unread_reason = error.reason
        return ()
    except ValidationError, UnitConversionError, CaseError:
        entry.unread_reason = "modified" if has_modifier(entry.resource) else "invalid"
        return ()
    entry.unread_reason = entry.unread_reason or "unmatched"
    if candidates and has_modifier(entry.resource):
        return [replace(candidate, read_value=partial(raise_unread, "modified")) for candidate in candidates]
    return candidates


def _summarize_record(
    contents: BundleContents,
    extractor: CandidateExtractor,
    selector: ReportSelector,
    reference: TimeSpan,
    origin: ReferenceOrigin,
) -> RecordSummary:
    unread_entries = [entry for entry in contents.entries if not entry.is_used]
    named_references = {gap.source.partition(" ")[0] for gap in selector.gaps}
    gaps = [*selector.gaps, *extractor.gaps]
    for entry in unread_entries:
        if entry.unread_reason in ("invalid", "modified") and entry.reference not in named_references:
            is_citable = entry.resource_type in extractor.extractors and entry.resource_type != "Patient"
            source = (
                entry.reference if is_citable else "Patient" if entry.resource_type == "Patient" else "Bundle.entry"
            )
            gaps.append(RecordGap(source=source, reason=entry.unread_reason))
    unmatched_counts = Counter(entry.resource_type for entry in unread_entries if entry.unread_reason == "unmatched")
    times = sorted(candidate.time for candidate in selector.used_candidates if candidate.time)
    return RecordSummary(
        as_of=reference.text,
        as_of_origin=origin,
        resource_count=len(contents.entries),
        used_count=len(contents.entries) - len(unread_entries),
        unread=dict(sorted(Counter(entry.unread_reason or "other_type" for entry in unread_entries).items())),
        gaps=gaps[:MAX_RECORD_GAPS],
        unmatched_drug_count=sum(unmatched_counts[name] for name in _DRUG_TYPES),
        unmatched_condition_count=unmatched_counts["Condition"],
        first_date=times[0].text if times else None,
        last_date=times[-1].text if times else None,
        is_partial=contents.is_partial,
        is_deceased=extractor.is_deceased,
    )
