"""Read GE MUSE XML (`RestingECG`), which holds Base64 samples of leads I, II and V1 to V6."""

import base64
import zlib
from xml.etree.ElementTree import Element

import numpy as np

from argxai.modalities.series.formats.age import parse_age, parse_date, resolve_age
from argxai.modalities.series.formats.channels import (
    Channel,
    assemble_signal,
    check_channel_count,
    parse_header_number,
)
from argxai.modalities.series.formats.sex import parse_sex
from argxai.modalities.series.signal_format import RawSignal
from argxai.schema.errors import CaseError

_DATE_FORMATS = ("%m-%d-%Y", "%m/%d/%Y", "%d-%m-%Y", "%d.%m.%Y")


def read_muse(name: str, root: Element) -> RawSignal:
    """Return the `Rhythm` waveform of a MUSE document.

    Args:
        name: Identifies the recording in error messages.
        root: The `RestingECG` element.

    Raises:
        CaseError: If there is not exactly one rhythm waveform, or a lead is invalid.
    """
    waveforms = [
        waveform
        for waveform in root.findall("Waveform")
        if waveform.findtext("WaveformType", "").strip().casefold() == "rhythm"
    ]
    if len(waveforms) != 1:
        raise CaseError(
            f"{name} must have exactly 1 rhythm strip, got {len(waveforms)}. Median beats are not sufficient.",
            field="file",
            cure="Export one ECG with its rhythm waveform.",
        )
    (waveform,) = waveforms
    rate = parse_header_number(name, "SampleBase", waveform.findtext("SampleBase"))
    rate *= 10 ** parse_header_number(name, "SampleExponent", waveform.findtext("SampleExponent"), 0)
    check_channel_count(name, len(lead_elements := waveform.findall("LeadData")))
    age_years = resolve_age(
        parse_age(root.findtext("*/PatientAge", "").strip() + " " + root.findtext("*/AgeUnits", "").strip()),
        parse_date(root.findtext("PatientDemographics/DateofBirth"), *_DATE_FORMATS),
        parse_date(root.findtext("TestDemographics/AcquisitionDate"), *_DATE_FORMATS),
    )
    return assemble_signal(
        name,
        [_decode_lead(name, element, rate) for element in lead_elements],
        age_years,
        parse_sex(root.findtext("PatientDemographics/Gender")),
    )


def _decode_lead(name: str, element: Element, rate: float) -> Channel:
    def read_number(tag: str, default: float | None = None) -> float:
        return parse_header_number(name, tag, element.findtext(tag), default)

    data = base64.b64decode(element.findtext("WaveFormData", ""))
    samples = np.frombuffer(data, f"<i{read_number('LeadSampleSize', 2):.0f}")
    if (declared_count := read_number("LeadSampleCountTotal", len(samples))) != len(samples):
        raise CaseError(
            f"{name} is truncated or corrupt: a lead has {len(samples)} samples, but declares {declared_count:.0f}.",
            field="file",
            cure="Export the ECG again.",
        )
    if int(read_number("LeadDataCRC32", 0)) % 2**32 not in (0, zlib.crc32(data)):
        raise CaseError(
            f"{name} is corrupt: the samples of a lead do not match its checksum, LeadDataCRC32.",
            field="file",
            cure="Export the ECG again.",
        )
    return Channel(
        element.findtext("LeadID", ""),
        samples * read_number("LeadAmplitudeUnitsPerBit"),
        element.findtext("LeadAmplitudeUnits"),
        rate,
        start_seconds=read_number("LeadTimeOffset", 0) / 1000 + read_number("LeadOffsetFirstSample", 0) / rate,
        is_invalid=element.findtext("LeadOff", "").strip().casefold() == "true",
    )
