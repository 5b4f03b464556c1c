"""Read HL7 v3 annotated ECG (`AnnotatedECG`)."""

from xml.etree.ElementTree import Element

import numpy as np

from argxai.modalities.series.formats.age import parse_age, parse_date, resolve_age
from argxai.modalities.series.formats.channels import (
    Channel,
    assemble_signal,
    check_channel_count,
    is_standard_lead,
    parse_header_number,
)
from argxai.modalities.series.formats.sex import parse_sex
from argxai.modalities.series.signal_format import SECONDS_PER_UNIT, RawSignal, get_millivolt_factor
from argxai.schema.errors import CaseError

_AGE_LOINC_CODES = ("21612-7", "30525-0", "29553-5")  # reported, unspecified and calculated


def read_aecg(name: str, root: Element) -> RawSignal:
    """Return the `RHYTHM` series of an aECG document. Representative beats are a derived series, and are not read.

    Args:
        name: Identifies the recording in error messages.
        root: The `AnnotatedECG` element.

    Raises:
        CaseError: If there is not exactly one rhythm series, or a sequence is invalid.
    """
    rhythm_series = [
        series for series in root.findall("component/series") if _get_attribute(series, "code", "code") == "RHYTHM"
    ]
    if len(rhythm_series) != 1:
        raise CaseError(
            f"{name} must have exactly 1 rhythm strip, got {len(rhythm_series)}. Median beats are not sufficient.",
            field="file",
            cure="Export one ECG with its rhythm series.",
        )
    (series,) = rhythm_series
    check_channel_count(name, len(series.findall("component/sequenceSet/component/sequence")))
    # Sequence sets with the same time axis are simultaneous. Others are the columns of a printed layout.
    channels_by_time_axis: dict[tuple[str, float], list[Channel]] = {}
    for sequence_set in series.findall("component/sequenceSet"):
        sequences = sequence_set.findall("component/sequence")
        time_sequence = next(filter(_is_time_sequence, sequences))
        rate = _read_rate(name, time_sequence)
        channels_by_time_axis.setdefault((_get_attribute(time_sequence, "value/head", "value"), rate), []).extend(
            _decode_lead(name, sequence, rate) for sequence in sequences if not _is_time_sequence(sequence)
        )
    channels = max(channels_by_time_axis.values(), key=_rank_channels, default=[])
    if len(channels_by_time_axis) > 1 and _rank_channels(channels)[0] < 8:
        raise CaseError(
            f"{name} has leads that were not recorded at the same time.",
            field="file",
            cure="Export all leads over the same interval, not the printed 3 × 4 layout.",
        )
    return assemble_signal(
        name,
        channels,
        _read_age(root, series),
        parse_sex(_get_attribute(root, ".//subjectDemographicPerson/administrativeGenderCode", "code")),
    )


def _get_attribute(parent: Element, path: str, attribute_name: str) -> str:
    return "" if (element := parent.find(path)) is None else element.get(attribute_name, "").strip()


def _is_time_sequence(sequence: Element) -> bool:
    return _get_attribute(sequence, "code", "code").startswith("TIME_")


def _rank_channels(channels: list[Channel]) -> tuple[int, int]:
    leads = {channel.lead for channel in channels if is_standard_lead(channel.lead)}
    return len(leads), sum(len(channel.values) for channel in channels)


def _read_rate(name: str, time_sequence: Element) -> float:
    increment = parse_header_number(name, "time increment", _get_attribute(time_sequence, "value/increment", "value"))
    seconds_per_unit = SECONDS_PER_UNIT.get(_get_attribute(time_sequence, "value/increment", "unit") or "s")
    if not seconds_per_unit or increment <= 0:
        raise CaseError(f"{name} must have a positive time increment in s, ms or us.", field="file")
    return float(f"{1 / (increment * seconds_per_unit):.4g}")


def _decode_lead(name: str, sequence: Element, rate: float) -> Channel:
    """Return the channel of an `SLIST_PQ` sequence, whose values are `origin + scale * digits`."""
    unit = _get_attribute(sequence, "value/scale", "unit")
    scale = parse_header_number(name, "scale", _get_attribute(sequence, "value/scale", "value"))
    origin = parse_header_number(name, "origin", _get_attribute(sequence, "value/origin", "value"), 0)
    origin_factor = get_millivolt_factor(_get_attribute(sequence, "value/origin", "unit"))
    if origin_factor and (scale_factor := get_millivolt_factor(unit)):
        origin *= origin_factor / scale_factor
    digits = np.fromstring(sequence.findtext("value/digits", "").strip(), sep=" ")
    return Channel(_get_attribute(sequence, "code", "code"), origin + scale * digits, unit or None, rate)


def _read_age(root: Element, series: Element) -> float | None:
    stated_ages = (
        parse_age(f"{_get_attribute(observation, 'value', 'value')} {_get_attribute(observation, 'value', 'unit')}")
        for observation in root.iter("relatedObservation")
        if _get_attribute(observation, "code", "code") in _AGE_LOINC_CODES
    )
    recording_dates = (
        parse_date(_get_attribute(parent, path, "value"))
        for parent in (series, root)
        for path in ("effectiveTime/low", "effectiveTime/center", "effectiveTime")
    )
    return resolve_age(
        next(stated_ages, None),
        parse_date(_get_attribute(root, ".//subjectDemographicPerson/birthTime", "value")),
        next(filter(None, recording_dates), None),
    )
