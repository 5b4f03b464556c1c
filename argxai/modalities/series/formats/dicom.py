"""Read the waveform module of a DICOM file (PS3.3, section C.10.9)."""

import io
import logging
import re
import threading
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from pydicom import Dataset, dcmread
from pydicom.filereader import read_dataset, read_preamble
from pydicom.uid import DeflatedExplicitVRLittleEndian
from pydicom.waveforms.numpy_handler import WAVEFORM_DTYPES

from argxai.modalities.series.formats.age import parse_age, parse_date, resolve_age
from argxai.modalities.series.formats.channels import (
    Channel,
    assemble_signal,
    check_channel_count,
    convert_decoding_errors,
    is_standard_lead,
    parse_header_number,
)
from argxai.modalities.series.formats.sex import parse_sex
from argxai.modalities.series.leads import CHEST_LEADS, LIMB_LEADS
from argxai.modalities.series.signal_format import MAX_DOCUMENT_BYTES, MIN_DURATION_SECONDS, RawSignal
from argxai.schema.errors import CaseError, LimitError

# SCP-ECG (`5.6.3-9-N`) and MDC (`2:N`, context group 3001) number the leads alike.
_LEAD_CODE_PATTERN = re.compile(r"(?:5\.6\.3-9-|2:)(\d+)")
_LEADS_BY_NUMBER = dict(zip((1, 2, 61, 62, 63, 64, *range(3, 9)), LIMB_LEADS + CHEST_LEADS, strict=True))
_BEAT_LABEL_PATTERN = re.compile(r"median|representative|average|mean|template", re.IGNORECASE)
_INVALID_STATUS_PATTERN = re.compile(r"DISCONNECTED|INVALID|UNCALIBRATED")
_DIAGNOSTICS_LOCK = threading.Lock()


def read_dicom(name: str, content: bytes) -> RawSignal:
    """Return the rhythm strip of a DICOM waveform object.

    Args:
        name: Identifies the recording in error messages.
        content: The bytes of the file.

    Raises:
        CaseError: If the file is corrupt, or has no rhythm waveform with linear samples.
        LimitError: If it exceeds a limit.
    """
    with convert_decoding_errors(name, "DICOM"), _suppress_pydicom_diagnostics():
        dataset = _parse_dataset(name, content)
        if not (groups := dataset.get("WaveformSequence")):
            raise CaseError(
                f"{name} has no DICOM waveform. An image or a PDF of an ECG cannot be read.",
                field="file",
                cure="Export it as a 12-lead or general ECG waveform object.",
            )
        check_channel_count(name, sum(len(group.ChannelDefinitionSequence) for group in groups))
        if not (rhythm_groups := [group for group in groups if _is_rhythm_group(group)]):
            raise CaseError(
                f"{name} has no rhythm strip of at least {MIN_DURATION_SECONDS:g} s. Median beats are not sufficient.",
                field="file",
                cure="Export the ECG with its rhythm waveform.",
            )
        is_little_endian = dataset.original_encoding[1] is not False
        recording_dates = (
            parse_date(_get_text(dataset, keyword), "%Y.%m.%d")
            for keyword in ("AcquisitionDateTime", "ContentDate", "StudyDate")
        )
        age_years = resolve_age(
            parse_age(_get_text(dataset, "PatientAge")),
            parse_date(_get_text(dataset, "PatientBirthDate"), "%Y.%m.%d"),
            next(filter(None, recording_dates), None),
        )
        # The best group supplies each lead. Later groups supply only the leads that it lacks.
        channels: list[Channel] = []
        for group in sorted(rhythm_groups, key=_rank_group, reverse=True):
            present_leads = {channel.lead for channel in channels}
            if {"I", "II", *CHEST_LEADS} <= present_leads:
                break
            group_channels = _decode_group(name, group, is_little_endian)
            channels += [channel for channel in group_channels if channel.lead not in present_leads]
        return assemble_signal(name, channels, age_years, parse_sex(_get_text(dataset, "PatientSex")))


@contextmanager
def _suppress_pydicom_diagnostics() -> Iterator[None]:
    """Drop pydicom's warnings and this thread's pydicom log records, which quote the values of invalid elements."""
    thread_id, logger = threading.get_ident(), logging.getLogger("pydicom")

    def is_from_other_thread(record: logging.LogRecord) -> bool:
        return record.thread != thread_id

    with _DIAGNOSTICS_LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=rf"pydicom|{re.escape(__name__)}")
        logger.addFilter(is_from_other_thread)
        try:
            yield
        finally:
            logger.removeFilter(is_from_other_thread)


def _parse_dataset(name: str, content: bytes) -> Dataset:
    """Return the data set. A deflated one is inflated here, because `dcmread` does so without a bound.

    Raises:
        LimitError: If it inflates to more than `MAX_DOCUMENT_BYTES`.
    """
    stream = io.BytesIO(content)
    read_preamble(stream, force=True)
    file_meta = read_dataset(stream, False, True, stop_when=lambda tag, *_: tag >> 16 != 2)
    if file_meta.get("TransferSyntaxUID") != DeflatedExplicitVRLittleEndian:
        return dcmread(io.BytesIO(content), force=True)
    inflated_content = zlib.decompressobj(-zlib.MAX_WBITS).decompress(stream.read(), MAX_DOCUMENT_BYTES + 1)
    if len(inflated_content) > MAX_DOCUMENT_BYTES:
        raise LimitError(f"{name} inflates to more than {MAX_DOCUMENT_BYTES >> 20} MB.", field="file")
    return read_dataset(io.BytesIO(inflated_content), False, True)


def _get_text(dataset: Dataset, keyword: str) -> str:
    return "" if (value := dataset.get(keyword)) is None else str(value).strip()


def _get_lead(definition: Dataset) -> str:
    """Return the lead by its code, or else by the code's meaning or the channel's label."""
    source = (definition.get("ChannelSourceSequence") or [Dataset()])[0]
    if (match := _LEAD_CODE_PATTERN.fullmatch(_get_text(source, "CodeValue"))) and int(match[1]):  # 0 is unspecified
        return _LEADS_BY_NUMBER.get(int(match[1]), match[0])
    labels = (_get_text(source, "CodeMeaning"), _get_text(definition, "ChannelLabel"))
    return next(filter(is_standard_lead, labels), labels[1] or labels[0])


def _is_rhythm_group(group: Dataset) -> bool:
    is_long = group.NumberOfWaveformSamples >= MIN_DURATION_SECONDS * float(group.SamplingFrequency)
    return bool(is_long and not _BEAT_LABEL_PATTERN.search(_get_text(group, "MultiplexGroupLabel")))


def _rank_group(group: Dataset) -> tuple[int, bool, int]:
    lead_count = sum(is_standard_lead(_get_lead(definition)) for definition in group.ChannelDefinitionSequence)
    return min(lead_count, 8), _get_text(group, "WaveformOriginality") == "ORIGINAL", group.NumberOfWaveformSamples


def _decode_group(name: str, group: Dataset, is_little_endian: bool) -> list[Channel]:
    """Return a multiplex group's channels. pydicom's own decoder ignores the byte order and the padding value.

    Raises:
        CaseError: If the samples are companded, or a channel has no sensitivity.
    """

    def read_number(dataset: Dataset, keyword: str, default: float | None = None) -> float:
        return parse_header_number(name, keyword, _get_text(dataset, keyword), default)

    if group.WaveformSampleInterpretation in ("MB", "AB"):
        raise CaseError(f"{name} has companded samples, which only audio uses.", field="file")
    dtype = np.dtype(WAVEFORM_DTYPES[group.WaveformBitsAllocated, group.WaveformSampleInterpretation])
    dtype = dtype.newbyteorder("<" if is_little_endian else ">")
    shape = group.NumberOfWaveformSamples, group.NumberOfWaveformChannels
    samples = np.frombuffer(group.WaveformData, dtype, shape[0] * shape[1]).reshape(shape).astype(np.float64)
    # Some writers declare 0 as the padding value, although it is also an ordinary sample.
    if (padding := group.get("WaveformPaddingValue")) and (padding_value := np.frombuffer(padding, dtype, 1)[0]):
        samples[samples == padding_value] = np.nan
    rate, channels = read_number(group, "SamplingFrequency"), []
    for definition, values in zip(group.ChannelDefinitionSequence, samples.T, strict=True):
        lead = _get_lead(definition)
        if not (_get_text(definition, "ChannelSensitivity") or is_standard_lead(lead)):
            continue  # an uncalibrated auxiliary channel
        scale = read_number(definition, "ChannelSensitivity")
        scale *= read_number(definition, "ChannelSensitivityCorrectionFactor", 1)
        unit_code = (definition.get("ChannelSensitivityUnitsSequence") or [Dataset()])[0]
        start_seconds = (
            read_number(group, "MultiplexGroupTimeOffset", 0) / 1000
            + read_number(definition, "ChannelTimeSkew", read_number(definition, "ChannelSampleSkew", 0) / rate)
            + read_number(definition, "ChannelOffset", 0)
        )
        channels.append(
            Channel(
                lead,
                values * scale + read_number(definition, "ChannelBaseline", 0),
                _get_text(unit_code, "CodeValue") or None,
                rate,
                start_seconds,
                is_invalid=bool(_INVALID_STATUS_PATTERN.search(_get_text(definition, "ChannelStatus"))),
            )
        )
    return channels
