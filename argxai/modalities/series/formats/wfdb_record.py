"""Read a single-segment WFDB record: a header and its signal files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from argxai.modalities.series.formats.age import find_age_in_comments, parse_date
from argxai.modalities.series.formats.channels import (
    Channel,
    assemble_signal,
    check_channel_count,
    convert_decoding_errors,
)
from argxai.modalities.series.formats.sex import find_sex_in_comments
from argxai.modalities.series.signal_format import RawSignal, check_duration, resolve_sampling_rate
from argxai.schema.case import SignalHints
from argxai.schema.errors import CaseError, LimitError

MAX_HEADER_BYTES = 2**20
MAX_VALUE_COUNT = 32 * 2**20
_CHECKSUM_MODULUS = 2**16
_DATE_FORMATS = ("%d/%m/%Y", "%d-%b-%Y", "%d.%m.%Y", "%m/%d/%Y")


@dataclass(frozen=True)
class WfdbHeaderText:
    """A header's record line and signal lines, split at whitespace, and its comments."""

    record_tokens: list[str]
    signal_tokens: list[list[str]]
    comments: list[str]

    @property
    def signal_file_names(self) -> list[str]:
        """The distinct signal files, in the order of the signal lines."""
        return list(dict.fromkeys(tokens[0] for tokens in self.signal_tokens))


def split_header(name: str, content: bytes) -> WfdbHeaderText:
    """Return the lines of a header.

    Args:
        name: Identifies the recording in error messages.
        content: The bytes of the `.hea` file.

    Raises:
        CaseError: If it is not a single-segment header with one line per signal, or a signal file has a directory.
        LimitError: If it exceeds `MAX_HEADER_BYTES` or has too many signals.
    """
    if len(content) > MAX_HEADER_BYTES:
        raise LimitError(f"{name} has a WFDB header larger than {MAX_HEADER_BYTES >> 20} MB.", field="file")
    # Only comments and the micro sign fall outside ASCII, and Latin-1 has that sign as the byte B5.
    text = content.replace(b"\xc2\xb5", b"u").replace(b"\xb5V", b"uV").decode("utf-8-sig", errors="replace")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    record_tokens, *signal_tokens = [line.split() for line in lines if not line.startswith("#")] or [[]]
    if not signal_tokens or record_tokens[1:2] != [str(len(signal_tokens))] or "/" in record_tokens[0]:
        raise CaseError(
            f"{name} is not a single-segment WFDB header with one line per signal.",
            field="file",
            cure="Give a single segment, with one line to each signal.",
        )
    check_channel_count(name, len(signal_tokens))
    if any("/" in tokens[0] or "\\" in tokens[0] for tokens in signal_tokens):
        raise CaseError(f"{name} names a signal file in another directory.", field="file")
    return WfdbHeaderText(record_tokens, signal_tokens, [line for line in lines if line.startswith("#")])


def read_wfdb(name: str, header_text: WfdbHeaderText, files: Mapping[str, bytes], hints: SignalHints) -> RawSignal:
    """Return every sample of a record.

    Args:
        name: Identifies the recording in error messages.
        header_text: The record's header.
        files: The signal files' contents, keyed by file name.
        hints: Supplies the sampling rate if the header omits it.

    Raises:
        CaseError: If the header is invalid, or a signal file is missing, truncated or fails its checksums.
        LimitError: If the record exceeds a limit.
    """
    import wfdb

    with TemporaryDirectory() as directory_name:
        header_path = _write_header(header_text, Path(directory_name))
        try:
            header = wfdb.read_header(header_path)
        except ValueError, IndexError:
            raise CaseError(f"{name} is not a WFDB header: a field is invalid.", field="file") from None
        # wfdb defaults to 250 Hz and mV if the header omits them, so check the raw tokens.
        max_samples_per_frame = max(signal.samples_per_frame or 1 for signal in header.signals)
        file_rate = float(header.fs) * max_samples_per_frame if len(header_text.record_tokens) > 2 else None
        frame_rate = resolve_sampling_rate(name, file_rate, hints) / max_samples_per_frame
        _check_header(name, header, frame_rate)
        contents_by_name = {file_name.casefold(): content for file_name, content in files.items()}
        for file_index, file_name in enumerate(header_text.signal_file_names):
            if (content := contents_by_name.get(file_name.casefold())) is None:
                suffix = ".mat" if PurePath(file_name).suffix == ".mat" else ".dat"
                raise CaseError(
                    f"{name} needs its signal file ({suffix}), under the name that the header's signal lines give.",
                    field="file",
                    cure="Put the header and the signal file in one directory, or upload both.",
                )
            header_path.with_name(f"signal{file_index}.dat").write_bytes(content)
        with convert_decoding_errors(name, "WFDB"):
            record = stored_record = wfdb.read_record(header_path, layout="expanded", kind="digital")
            if any(signal.skew for signal in header.signals):
                stored_record = wfdb.read_record(header_path, layout="expanded", kind="digital", signal_alignment="raw")
            _verify_checksums(name, header, stored_record.signals.values)
            physical_values = record.to_physical().signals.values
    channels = [
        Channel(
            signal.name or "signal",
            values,
            signal.units if signal.units in tokens[2] else None,
            frame_rate * (signal.samples_per_frame or 1),
        )
        for signal, tokens, values in zip(header.signals, header_text.signal_tokens, physical_values, strict=True)
    ]
    recording_dates = (parse_date(token, *_DATE_FORMATS) for token in header_text.record_tokens[:3:-1])
    age_years = find_age_in_comments(header_text.comments, next(filter(None, recording_dates), None))
    return assemble_signal(name, channels, age_years, find_sex_in_comments(header_text.comments))


def _write_header(header_text: WfdbHeaderText, directory: Path) -> Path:
    """Return the path of a copy without names, date and comments, which wfdb quotes in warnings and errors."""
    record_tokens = ["record", *header_text.record_tokens[1:4]]
    if record_tokens[3:] == ["0"]:  # a length of 0 means that it is unspecified
        record_tokens.pop()
    file_names = header_text.signal_file_names
    signal_lines = [[f"signal{file_names.index(tokens[0])}.dat", *tokens[1:]] for tokens in header_text.signal_tokens]
    header_path = directory / "record.hea"
    header_path.write_text("".join(" ".join(tokens) + "\n" for tokens in [record_tokens, *signal_lines]), "utf-8")
    return header_path


def _check_header(name: str, header: Any, frame_rate: float) -> None:
    if header.n_frames:
        check_duration(name, header.n_frames, frame_rate)
    frame_count = (header.n_frames or 1) + max(signal.skew or 0 for signal in header.signals)
    if frame_count * sum(signal.samples_per_frame or 1 for signal in header.signals) > MAX_VALUE_COUNT:
        raise LimitError(f"{name} describes more than {MAX_VALUE_COUNT} values.", field="file")
    if any(signal.adc_gain is None for signal in header.signals):
        raise CaseError(f"{name} has no ADC gain, so its voltages are unknown.", field="file", cure="Add the gain.")
    if not any(signal.name for signal in header.signals) and len(header.signals) > 1:
        raise CaseError(f"{name} does not name its leads.", field="file", cure="End each signal line with its lead.")


def _verify_checksums(name: str, header: Any, digital_values: tuple[np.ndarray, ...]) -> None:
    """Check each signal's 16-bit sum. Writers that compute none write 0, so 0 is not checked.

    Raises:
        CaseError: If a checksum does not match.
    """
    mismatch_count = sum(
        (int(np.ma.getdata(values).sum()) - signal.checksum) % _CHECKSUM_MODULUS != 0
        for signal, values in zip(header.signals, digital_values, strict=True)
        if signal.checksum
    )
    if mismatch_count:
        raise CaseError(
            f"{name} fails the header's checksum in {mismatch_count} of {len(header.signals)} signals, so the signal "
            "file is corrupt, was edited or belongs to another record.",
            field="file",
            cure="Give the header and the signal file of one record.",
        )
