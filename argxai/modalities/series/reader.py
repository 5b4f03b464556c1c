"""Read one ECG or other time series from its files."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

import numpy as np

from argxai.modalities.series import MODALITY
from argxai.modalities.series.formats.wfdb_record import MAX_HEADER_BYTES, read_wfdb, split_header
from argxai.modalities.series.lead_selection import select_leads
from argxai.modalities.series.padding import trim_padding
from argxai.modalities.series.signal_format import (
    MAX_DOCUMENT_BYTES,
    RawSignal,
    SeriesFormat,
    convert_signal,
    convert_to_millivolts,
    resolve_sampling_rate,
)
from argxai.modalities.series.signal_table import read_signal_table
from argxai.schema.base import Value
from argxai.schema.case import Recording, SignalHints, Upload
from argxai.schema.errors import CaseError, LimitError
from argxai.schema.spec import PackSpec

MAX_FILE_BYTES = 64 * 2**20
# Carts and clinics name files after the patient, so neither a result nor an error message has the file's name.
RECORDING_NAME, _NAME_IN_ERRORS = "recording", "The recording"
_SIGNAL_FILE_SUFFIXES = (".dat", ".mat")
_RECORD_SUFFIXES = tuple(suffix for suffix in MODALITY.media_types if suffix not in _SIGNAL_FILE_SUFFIXES)
_RECORD_COUNT_MESSAGE = "Expected the files of exactly 1 record."
_RECORD_COUNT_HINT = "Send one ECG file, or one WFDB header with its signal file."
_DICOM_PREFIX_FIELD = slice(128, 132)


def list_input_files(path: Path) -> list[Path]:
    """Return the files of one record. For WFDB, these are the header and its existing signal files.

    Args:
        path: A record file, a WFDB signal file, or a directory that contains exactly one record.

    Raises:
        CaseError: If a directory does not contain exactly one record, or the header is invalid.
    """
    if path.is_dir():
        record_paths = [
            file for file in path.iterdir() if file.suffix.lower() in _RECORD_SUFFIXES and not file.name.startswith(".")
        ]
        if len(record_paths) != 1:
            raise CaseError(
                f"The directory must contain exactly 1 record, got {len(record_paths)}.",
                field="file",
                cure="Pass the file of one record.",
            )
        path = record_paths[0]
    if path.suffix.lower() in _SIGNAL_FILE_SUFFIXES and path.with_suffix(".hea").is_file():
        if path in (record_files := list_input_files(path.with_suffix(".hea"))):
            return record_files
        return [*record_files, path]
    if path.suffix.lower() != ".hea" or not path.is_file():
        return [path]
    with path.open("rb") as stream:
        header_text = split_header(_NAME_IN_ERRORS, stream.read(MAX_HEADER_BYTES + 1))
    return [path, *(file for file_name in header_text.signal_file_names if (file := path.parent / file_name).is_file())]


def read_recordings(uploads: Sequence[Upload], hints: SignalHints, spec: PackSpec) -> tuple[Recording, ...]:
    """Return a tuple of one recording, converted to the model's signal format.

    Args:
        uploads: The files of one record.
        hints: The sampling rate and unit, for files that do not state them.
        spec: Supplies the signal format.

    Raises:
        CaseError: If the files are invalid or do not match the format.
        LimitError: If a size, duration or sampling rate limit is exceeded.
    """
    signal_format = SeriesFormat.from_spec(spec)
    if len({upload.name.casefold() for upload in uploads}) < len(uploads):
        raise CaseError(_RECORD_COUNT_MESSAGE, field="file", cure=_RECORD_COUNT_HINT)
    files = {upload.name: _read_upload(upload) for upload in uploads}
    raw_signal = read_signal(files, hints, _NAME_IN_ERRORS)
    native = None
    if signal_format.rate:
        rate = resolve_sampling_rate(raw_signal.name, raw_signal.rate, hints)
        raw_signal = select_leads(raw_signal, signal_format)
        if not signal_format.length:  # a model of fixed length may rely on the padding
            raw_signal = trim_padding(raw_signal, rate)
        if rate != signal_format.rate:
            millivolts = convert_to_millivolts(raw_signal, signal_format, hints)
            native = Recording(RECORDING_NAME, np.ascontiguousarray(millivolts, np.float32), rate, signal_format.leads)
    samples = convert_signal(raw_signal, signal_format, hints)
    header_values: dict[str, Value | None] = {"age": raw_signal.age_years, "sex": raw_signal.sex}
    findings = {name: value for name, value in header_values.items() if value is not None}
    return (
        Recording(RECORDING_NAME, samples, signal_format.rate, signal_format.leads, native=native, findings=findings),
    )


def read_signal(files: Mapping[str, bytes], hints: SignalHints, name: str | None = None) -> RawSignal:
    """Return the raw signal of one record.

    Args:
        files: File contents keyed by file name.
        hints: Supplies the sampling rate if the file omits it.
        name: Identifies the record in error messages. By default it is the name of its main file.

    Raises:
        CaseError: If `files` is not exactly one valid record in a supported format.
    """
    header_names = [file_name for file_name in files if file_name.lower().endswith(".hea")]
    if len(header_names) == 1:
        return _read_wfdb_files(name or header_names[0], header_names[0], files, hints)
    if len(files) != 1:
        raise CaseError(_RECORD_COUNT_MESSAGE, field="file", cure=_RECORD_COUNT_HINT)
    ((file_name, content),) = files.items()
    return _read_single_file(name or file_name, PurePath(file_name).suffix.lower(), content, hints)


def _read_wfdb_files(name: str, header_name: str, files: Mapping[str, bytes], hints: SignalHints) -> RawSignal:
    header_text = split_header(name, files[header_name])
    other_files = {file_name: content for file_name, content in files.items() if file_name != header_name}
    raw_signal = read_wfdb(name, header_text, other_files, hints)
    signal_file_names = {file_name.casefold() for file_name in header_text.signal_file_names}
    for path in (PurePath(file_name) for file_name in other_files if file_name.casefold() not in signal_file_names):
        # The record's annotation files, such as `.atr`, share its stem and hold no signal.
        if path.stem != PurePath(header_name).stem or path.suffix.lower() in MODALITY.media_types:
            raise CaseError(_RECORD_COUNT_MESSAGE, field="file", cure=_RECORD_COUNT_HINT)
    return raw_signal


def _read_single_file(name: str, suffix: str, content: bytes, hints: SignalHints) -> RawSignal:
    # An archive often names a DICOM file by its UID, so the prefix takes precedence over the suffix.
    if content[_DICOM_PREFIX_FIELD] == b"DICM" or suffix in (".dcm", ".dicom"):
        from argxai.modalities.series.formats.dicom import read_dicom

        _check_size(content, MAX_DOCUMENT_BYTES)
        return read_dicom(name, content)
    if suffix == ".xml":
        from argxai.modalities.series.formats.xml_documents import read_xml_signal

        _check_size(content, MAX_DOCUMENT_BYTES)
        return read_xml_signal(name, content)
    if suffix in (".edf", ".bdf"):
        from argxai.modalities.series.formats.edf import read_edf

        return read_edf(name, content)
    if suffix in (".csv", ".tsv", ".txt"):
        return read_signal_table(name, content, hints)
    if suffix == ".npy":
        return _read_array(name, content)
    if suffix in _SIGNAL_FILE_SUFFIXES:
        raise CaseError(
            f"{name} is a {suffix} file without its WFDB header.", field="file", cure="Give the .hea file too."
        )
    raise CaseError(
        f"{name} has an unsupported suffix: expected {', '.join(_RECORD_SUFFIXES)}.",
        field="file",
        cure="Give GE MUSE, Philips or HL7 aECG XML, DICOM, EDF, WFDB, CSV or npy.",
    )


def _read_upload(upload: Upload) -> bytes:
    content = upload.stream.read(MAX_FILE_BYTES + 1)
    _check_size(content, MAX_FILE_BYTES)
    return content


def _check_size(content: bytes, max_bytes: int) -> None:
    if len(content) > max_bytes:
        raise LimitError(
            f"The file is larger than {max_bytes >> 20} MB.", field="file", cure="Export a shorter segment."
        )


def _read_array(name: str, content: bytes) -> RawSignal:
    try:
        values = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except ValueError, MemoryError:
        raise CaseError(f"{name} is not a readable npy file of numbers.", field="file") from None
    if values.dtype.kind not in "fiu" or values.squeeze().ndim not in (1, 2) or not values.size:
        raise CaseError(
            f"{name} must be a non-empty 1-D or 2-D numeric array, got {values.dtype.name} of shape {values.shape}.",
            field="file",
            cure="Save one record as an array of shape (samples, leads).",
        )
    return RawSignal(name, values.squeeze().reshape(len(values.squeeze()), -1))
