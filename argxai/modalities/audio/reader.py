"""Decode audio files of any supported container, rate and bit depth to mono recordings at `SAMPLE_RATE`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from argxai.io.sites import anonymize_recordings, check_single_patient
from argxai.modalities.audio import MODALITY
from argxai.schema.case import Recording, SignalHints, Upload
from argxai.schema.errors import CaseError, LimitError
from argxai.schema.spec import PackSpec

SAMPLE_RATE = 4000
AUDIO_SUFFIXES = tuple(MODALITY.media_types)
MIN_RATE_HZ, MAX_RATE_HZ = 2_000, 96_000
MIN_SECONDS, MAX_SECONDS = 1, 300
MAX_CHANNELS = 8
MAX_FILES = 16

# A directory's files with these suffixes are passed to the decoder too, so that each is read or named in an error.
_OTHER_AUDIO_SUFFIXES = (
    *(".au", ".caf", ".rf64", ".w64", ".wave"),
    *(".3gp", ".aac", ".amr", ".ape", ".m4a", ".mka", ".mp4", ".webm", ".wma", ".wv"),
)
_TRIM_HINT = f"Trim the recording to at most {MAX_SECONDS // 60} minutes."
_BLOCK_FRAMES = 65_536
_CODEC_TOLERANCE_SECONDS = 0.3  # MP3 pads its ends, and its header may count the padding
_MAX_TRAILING_BYTES = 4096  # for tags after an MP3's last frame
_UNKNOWN_FRAME_COUNT = 2**63 - 1  # libsndfile's sentinel for a stream of unknown length
_MIN_PLACEHOLDER_SIZE_BYTES = 0x7FFF_0000  # recorders that cannot seek write a size of 2 or 4 GB into the header
_CHUNK_SIZE_MISMATCH_PATTERN = re.compile(r"^\s*(?:data|SSND|Riff size) : (\d+) \(should be (\d+)\)", re.MULTILINE)


class _SequentialSoundFile(soundfile.SoundFile):  # type: ignore[misc]
    """A sound file that is read without seeking.

    soundfile seeks after each read of a seekable file, and every seek causes a gap in decoded MP3.
    """

    def seekable(self) -> bool:
        """Return False, so that soundfile does not seek after a read."""
        return False


def list_input_files(path: Path) -> list[Path]:
    """List the audio files that a path refers to.

    Args:
        path: A file, or a directory that is searched non-recursively.

    Returns:
        `[path]` for a file. For a directory, its non-hidden audio files, including undecodable formats, sorted.

    Raises:
        CaseError: If the directory contains no audio file.
    """
    if not path.is_dir():
        return [path]
    audio_paths = sorted(
        file_path
        for file_path in path.iterdir()
        if file_path.suffix.lower() in AUDIO_SUFFIXES + _OTHER_AUDIO_SUFFIXES and not file_path.name.startswith(".")
    )
    if not audio_paths:
        raise CaseError(
            f"Directory '{path.name}' contains no audio file.",
            field="file",
            cure="Pass WAV, FLAC, AIFF, MP3 or OGG files.",
        )
    return audio_paths


def read_recordings(uploads: Sequence[Upload], hints: SignalHints, spec: PackSpec) -> tuple[Recording, ...]:
    """Decode uploaded audio files.

    Args:
        uploads: At most `MAX_FILES` audio files.
        hints: Only `sites` is used, since every audio file stores its sample rate.
        spec: Unused; part of the interface that all input readers share.

    Returns:
        One recording per upload, with samples of shape (1, sample_count) at `SAMPLE_RATE` and an anonymized name.

    Raises:
        CaseError: If the numbers of sites and uploads differ, a file is unreadable, truncated or too short, or the
            file names indicate two patients.
        LimitError: If the number of files, or a file's sample rate, channel count or duration, is out of range.
    """
    if len(uploads) > MAX_FILES:
        raise LimitError(f"A case must have at most {MAX_FILES} recordings, got {len(uploads)}.", field="file")
    if hints.sites and len(hints.sites) != len(uploads):
        message = f"The number of sites ({len(hints.sites)}) must equal the number of recordings ({len(uploads)})."
        raise CaseError(message, field="site", cure="Pass one site for each file, in the same order.")
    recordings = tuple(
        Recording(upload.name, _decode_stream(upload.stream, upload.name)[None], SAMPLE_RATE, site=site)
        for upload, site in zip(uploads, hints.sites or [None] * len(uploads), strict=True)
    )
    check_single_patient(recordings)
    return anonymize_recordings(recordings)


def decode_audio(path: Path) -> NDArray[np.float32]:
    """Decode one audio file.

    Args:
        path: A WAV, FLAC, AIFF, MP3 or OGG file.

    Returns:
        Mono samples of shape (sample_count,), at `SAMPLE_RATE`.

    Raises:
        CaseError: If the file is not audio, is truncated or too short, or contains non-finite samples.
        LimitError: If the sample rate, channel count or duration is out of range.
    """
    with path.open("rb") as stream:
        return _decode_stream(stream, path.name)


def _decode_stream(stream: BinaryIO, file_name: str) -> NDArray[np.float32]:
    has_length_header = _has_length_header(stream)
    try:
        sound_file = _SequentialSoundFile(stream, "r")
    except soundfile.LibsndfileError as error:
        message = f"'{file_name}' cannot be read as audio: it is empty, truncated or of another format."
        raise CaseError(message, field="file", cure="Pass a complete WAV, FLAC, AIFF, MP3 or OGG file.") from error
    with sound_file:
        _check_header(sound_file, file_name)
        try:
            channels = _read_resampled_channels(sound_file, file_name)
        except soundfile.LibsndfileError as error:
            raise _create_truncation_error(file_name) from error
        if sound_file.format == "MP3" and not has_length_header:
            # libsndfile estimates the length of such a file from its first frame, and stops reading there.
            if len(stream.read(_MAX_TRAILING_BYTES + 1)) > _MAX_TRAILING_BYTES:
                message = f"'{file_name}' is a variable-bit-rate MP3 file without a length header."
                raise CaseError(message, field="file", cure="Export the recording again, preferably as WAV or FLAC.")
        elif (
            sound_file.frames != _UNKNOWN_FRAME_COUNT
            and len(channels) / SAMPLE_RATE < sound_file.frames / sound_file.samplerate - _CODEC_TOLERANCE_SECONDS
        ):
            raise _create_truncation_error(file_name)
    _check_duration(len(channels) / SAMPLE_RATE, file_name)
    if not np.isfinite(channels).all():
        raise CaseError(
            f"'{file_name}' contains NaN or infinite samples.", field="file", cure="Export the recording again."
        )
    return _downmix_channels(channels / max(1.0, float(np.abs(channels).max())))  # floating-point samples are unbounded


def _has_length_header(stream: BinaryIO) -> bool:
    """Return whether the first MP3 frame after any ID3 tag is a Xing or Info header, which stores the length."""
    tag_header = stream.read(10)
    stream.seek(
        10 + sum(byte << 7 * byte_index for byte_index, byte in enumerate(tag_header[:5:-1]))
        if tag_header.startswith(b"ID3")
        else 0
    )
    first_frame = stream.read(64)
    stream.seek(0)
    return b"Xing" in first_frame or b"Info" in first_frame


def _create_truncation_error(file_name: str) -> CaseError:
    message = f"'{file_name}' is truncated or corrupt: the audio stream ends unexpectedly."
    return CaseError(message, field="file", cure="Copy or export the recording again.")


def _check_header(sound_file: _SequentialSoundFile, file_name: str) -> None:
    # libsndfile opens a truncated WAV or OGG file without an error, and reports the truncation only in its log.
    decoder_log = sound_file.extra_info
    has_truncated_chunk = any(
        int(actual_size) < int(declared_size) < _MIN_PLACEHOLDER_SIZE_BYTES
        for declared_size, actual_size in _CHUNK_SIZE_MISMATCH_PATTERN.findall(decoder_log)
    )
    if (
        has_truncated_chunk
        or (sound_file.frames == _UNKNOWN_FRAME_COUNT and sound_file.format != "FLAC")  # optional in FLAC
        or "lacks an end-of-stream" in decoder_log
        or "Junk after the last" in decoder_log
    ):
        raise _create_truncation_error(file_name)
    if not MIN_RATE_HZ <= sound_file.samplerate <= MAX_RATE_HZ:
        message = f"The sample rate of '{file_name}' is out of range: {sound_file.samplerate} Hz."
        raise LimitError(message, field="file", cure=f"Pass a recording sampled at {MIN_RATE_HZ} to {MAX_RATE_HZ} Hz.")
    if sound_file.channels > MAX_CHANNELS:
        raise LimitError(
            f"'{file_name}' has {sound_file.channels} channels; the limit is {MAX_CHANNELS}.", field="file"
        )
    if sound_file.frames != _UNKNOWN_FRAME_COUNT:
        _check_duration(sound_file.frames / sound_file.samplerate, file_name)


def _check_duration(duration_seconds: float, file_name: str) -> None:
    if duration_seconds < MIN_SECONDS:
        message = f"'{file_name}' is too short: {np.floor(duration_seconds * 100) / 100:.2f} s."
        raise CaseError(message, field="file", cure=f"Record at least {MIN_SECONDS} s, preferably with several beats.")
    if duration_seconds > MAX_SECONDS + _CODEC_TOLERANCE_SECONDS:
        raise LimitError(f"'{file_name}' is too long: {duration_seconds:.1f} s.", field="file", cure=_TRIM_HINT)


def _read_resampled_channels(sound_file: _SequentialSoundFile, file_name: str) -> NDArray[np.float32]:
    """Return the samples at `SAMPLE_RATE`, of shape (sample_count, channel_count).

    Resampling is done block by block, so memory use does not grow with the file's sample rate.

    Raises:
        LimitError: If a stream without a stated length exceeds `MAX_SECONDS`.
    """
    resampler = soxr.ResampleStream(sound_file.samplerate, SAMPLE_RATE, sound_file.channels)
    blocks: list[NDArray[np.float32]] = []
    is_last_block = False
    while not is_last_block:
        block = sound_file.read(_BLOCK_FRAMES, dtype="float32", always_2d=True)
        is_last_block = len(block) < _BLOCK_FRAMES
        if len(blocks) * _BLOCK_FRAMES / sound_file.samplerate > MAX_SECONDS + _CODEC_TOLERANCE_SECONDS:
            message = f"'{file_name}' is too long: over {MAX_SECONDS} s."
            raise LimitError(message, field="file", cure=_TRIM_HINT)
        blocks.append(resampler.resample_chunk(block, last=is_last_block))
    return np.concatenate(blocks)


def _downmix_channels(channels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return the mean over the last axis of `channels`, of shape (sample_count, channel_count).

    The channels are aligned in polarity first, so that they do not cancel.
    """
    if channels.shape[1] == 1:
        return channels[:, 0]
    covariance = np.cov(channels, rowvar=False)
    polarities = np.where(covariance[covariance.diagonal().argmax()] < 0, -1, 1)
    polarities *= polarities[0]
    return np.asarray(channels @ (polarities / len(polarities)), dtype=np.float32)
