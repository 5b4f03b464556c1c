"""Read EDF, EDF+, BDF and BDF+."""

import re
from contextlib import suppress
from datetime import date

import edfio

from argxai.modalities.series.formats.age import find_age_in_comments, parse_date, resolve_age
from argxai.modalities.series.formats.channels import (
    Channel,
    assemble_signal,
    check_channel_count,
    convert_decoding_errors,
    is_standard_lead,
)
from argxai.modalities.series.formats.sex import parse_sex
from argxai.modalities.series.signal_format import RawSignal, check_duration
from argxai.schema.errors import CaseError

_BDF_VERSION = b"\xffBIOSEMI"
EDF_VERSIONS = (b"0       ", _BDF_VERSION)
_BLOCK_BYTES = 256  # of the fixed header, and of each signal's header
_START_DATE_FIELD, _RECORD_COUNT_FIELD, _SIGNAL_COUNT_FIELD = slice(168, 176), slice(236, 244), slice(252, 256)
_SAMPLE_COUNTS_OFFSET = 216  # per signal, the bytes of the fields that precede the samples per data record
_SEX_FIELD_PATTERN = re.compile(r"\S+ ([FM]) (?:X|\d\d-[A-Z]{3}-\d{4})\b")  # EDF+; plain EDF has free text


def read_edf(name: str, content: bytes) -> RawSignal:
    """Return the signal of an EDF or BDF file.

    Args:
        name: Identifies the recording in error messages.
        content: The bytes of the file.

    Raises:
        CaseError: If the file is corrupt or discontinuous, or a lead is uncalibrated.
        LimitError: If it exceeds a limit.
    """
    is_bdf = content.startswith(_BDF_VERSION)
    with convert_decoding_errors(name, "BDF" if is_bdf else "EDF"):
        content = _validate_record_count(name, content, 3 if is_bdf else 2)
        document = (edfio.read_bdf if is_bdf else edfio.read_edf)(content, header_encoding="latin-1")
        if document.reserved.startswith(("EDF+D", "BDF+D")) and not document.is_continuous:
            raise CaseError(
                f"{name} has gaps between its data records.", field="file", cure="Export one continuous segment."
            )
        channels = []
        for signal in document.signals:
            if signal.digital_min == signal.digital_max or signal.physical_min == signal.physical_max:
                if is_standard_lead(signal.label):
                    raise CaseError(f"{name} has a lead whose digital or physical range is empty.", field="file")
                continue
            check_duration(name, len(signal.digital), signal.sampling_frequency)
            unit = signal.physical_dimension.replace("Âµ", "u")  # a UTF-8 micro sign, decoded as Latin-1
            channels.append(Channel(signal.label, signal.data, unit or None, signal.sampling_frequency))
        match = _SEX_FIELD_PATTERN.match(document.local_patient_identification)
        return assemble_signal(name, channels, _read_age(document, content), parse_sex(match[1]) if match else None)


def _validate_record_count(name: str, content: bytes, bytes_per_sample: int) -> bytes:
    """Return the file with a definite number of data records and no trailing bytes. edfio only warns about either.

    Raises:
        CaseError: If the file has another number of data records than it declares.
        ValueError: If the header is invalid.
    """
    if not content.startswith(EDF_VERSIONS):
        raise ValueError("The version field is invalid.")
    check_channel_count(name, signal_count := int(content[_SIGNAL_COUNT_FIELD]))
    offset, header_bytes = _BLOCK_BYTES + _SAMPLE_COUNTS_OFFSET * signal_count, _BLOCK_BYTES * (signal_count + 1)
    record_bytes = bytes_per_sample * sum(
        int(content[start : start + 8]) for start in range(offset, offset + 8 * signal_count, 8)
    )
    record_count = (len(content) - header_bytes) // record_bytes
    if (declared_count := int(content[_RECORD_COUNT_FIELD])) not in (-1, record_count):  # -1 means unknown
        raise CaseError(
            f"{name} is truncated or corrupt: it has {record_count} data records, but declares {declared_count}.",
            field="file",
            cure="Export the ECG again.",
        )
    return (
        content[: _RECORD_COUNT_FIELD.start]
        + b"%-8d" % record_count
        + content[_RECORD_COUNT_FIELD.stop : header_bytes + record_count * record_bytes]
    )


def _read_age(document: edfio.Edf | edfio.Bdf, content: bytes) -> float | None:
    birth_date: date | None = None
    recording_date = parse_date(content[_START_DATE_FIELD].decode("latin-1"), "%d.%m.%y")
    with suppress(ValueError):
        birth_date = document.patient.birthdate
    try:
        recording_date = document.recording.startdate
    except edfio.AnonymizedDateError:
        recording_date = None  # the fixed header then holds the placeholder 01.01.85
    except ValueError:
        pass  # plain EDF has only the date of the fixed header
    stated_age = find_age_in_comments([document.local_patient_identification.replace("_", " ")], recording_date)
    return resolve_age(stated_age, birth_date, recording_date)
