import io
import struct

import numpy as np
import pytest
import soundfile

from argxai.modalities.audio import reader
from argxai.schema.case import SignalHints, Upload
from argxai.schema.errors import CaseError, LimitError
from support.heart_sounds import encode_audio

TIMES = np.arange(3 * reader.SAMPLE_RATE) / reader.SAMPLE_RATE
TONE = 0.5 * np.sin(2 * np.pi * 110 * TIMES) * np.sin(np.pi * TIMES / 3)


def decode_content(content, file_name="sound.wav"):
    (recording,) = reader.read_recordings([Upload(file_name, io.BytesIO(content))], SignalHints(), None)
    assert recording.rate == reader.SAMPLE_RATE
    return recording.samples[0]


@pytest.mark.parametrize(
    ("rate", "format", "subtype"),
    [
        (2000, "WAV", "PCM_16"),
        (8000, "WAV", "PCM_U8"),
        (8000, "WAV", "ULAW"),
        (11025, "WAVEX", "PCM_24"),
        (96000, "WAV", "FLOAT"),
        (48000, "RF64", "PCM_32"),
        (44100, "FLAC", "PCM_24"),
        (44100, "AIFF", "PCM_16"),
        (44100, "MP3", None),
        (22050, "OGG", "VORBIS"),
        (48000, "OGG", "OPUS"),
    ],
)
def test_read_recordings_decodes_all_formats_to_same_samples(rate, format, subtype):
    samples = decode_content(encode_audio(TONE, rate, format, subtype), "named wrongly.txt")
    assert len(samples) == len(TONE)
    assert np.abs(samples - TONE).max() < 0.04


@pytest.mark.parametrize(("second_channel_gain", "expected_gain"), [(1, 1), (-1, 1), (0, 0.5)])
def test_downmix_prevents_channel_cancellation(second_channel_gain, expected_gain):
    assert (
        np.abs(
            decode_content(encode_audio(np.stack([TONE, second_channel_gain * TONE], axis=1))) - expected_gain * TONE
        ).max()
        < 1e-3
    )


@pytest.mark.parametrize("format", ["WAV", "RF64", "AIFF", "FLAC", "MP3", "OGG"])
@pytest.mark.parametrize("retained_fraction", [0.01, 0.5, 0.8])
def test_read_recordings_rejects_truncated_file(format, retained_fraction):
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, 6 * reader.SAMPLE_RATE)
    content = encode_audio(noise, 16000, format)
    with pytest.raises(CaseError, match="truncated"):
        decode_content(content[: int(len(content) * retained_fraction)])


def test_read_recordings_accepts_wav_with_placeholder_sizes():
    content = bytearray(encode_audio(TONE))
    content[4:8] = content[40:44] = struct.pack("<I", 0xFFFF_FFFF)
    assert np.abs(decode_content(bytes(content)) - TONE).max() < 1e-3


@pytest.mark.parametrize("content", [b"", b"sweating: present\n"])
def test_read_recordings_rejects_non_audio_content(content):
    with pytest.raises(CaseError, match="cannot be read as audio"):
        decode_content(content)


def test_read_recordings_checks_duration_before_decoding(monkeypatch):
    oversized_content = encode_audio(np.zeros(301 * reader.SAMPLE_RATE), format="FLAC")
    monkeypatch.setattr(soundfile.SoundFile, "read", lambda *_, **__: pytest.fail("decoded"))
    with pytest.raises(LimitError, match=r"too long: 301\.0 s"):
        decode_content(oversized_content)
    with pytest.raises(CaseError, match=r"too short: 0\.99 s"):
        decode_content(encode_audio(TONE[: reader.SAMPLE_RATE - 1]))


@pytest.mark.parametrize("rate", [2000, 11025, 44100])
def test_read_recordings_accepts_minimum_duration(rate):
    assert len(decode_content(encode_audio(TONE[: reader.SAMPLE_RATE], rate))) == reader.SAMPLE_RATE


@pytest.mark.parametrize("rate", [1000, 192000])
def test_read_recordings_rejects_out_of_range_sample_rate(rate):
    with pytest.raises(LimitError, match=f"{rate} Hz"):
        decode_content(encode_audio(TONE, rate))


def test_read_recordings_rejects_nan_samples():
    with pytest.raises(CaseError, match="NaN or infinite"):
        decode_content(encode_audio(np.where(TIMES == 1, np.nan, TONE), subtype="FLOAT"))


def test_list_input_files_returns_only_audio_files(tmp_path):
    for file_name in ("b.WAV", "a.flac", "._a.flac", "notes.txt"):
        (tmp_path / file_name).touch()
    assert [path.name for path in reader.list_input_files(tmp_path)] == ["a.flac", "b.WAV"]


def encode_mp3_without_length_header(bitrate_mode):
    """Return an MP3 of noise followed by silence, so that a variable bit rate is highest in the first frame."""
    buffer = io.BytesIO()
    samples = np.pad(np.random.default_rng(0).uniform(-0.3, 0.3, 44100), (0, 9 * 44100))
    soundfile.write(buffer, samples, 44100, format="MP3", bitrate_mode=bitrate_mode, compression_level=0.5)
    return buffer.getvalue()[buffer.getvalue().index(b"\xff\xfb", 40) :]


def test_mp3_without_length_header_is_fully_decoded_or_rejected():
    id3_tag = b"ID3\3\0\0\0\2\0\0" + bytes(32768)
    assert len(
        decode_content(id3_tag + encode_mp3_without_length_header("CONSTANT"))
    ) / reader.SAMPLE_RATE == pytest.approx(10, abs=0.1)
    with pytest.raises(CaseError, match="without a length header"):
        decode_content(encode_mp3_without_length_header("VARIABLE"))


def test_undecodable_audio_file_in_directory_is_named(tmp_path):
    (tmp_path / "a_AV.aiff").write_bytes(encode_audio(TONE, format="AIFF"))
    (tmp_path / "a_TV.m4a").write_bytes(struct.pack(">I4s4sI", 16, b"ftyp", b"M4A ", 0))
    uploads = [Upload(path.name, io.BytesIO(path.read_bytes())) for path in reader.list_input_files(tmp_path)]
    assert len(uploads) == 2
    with pytest.raises(CaseError, match=r"'a_TV\.m4a' cannot be read"):
        reader.read_recordings(uploads, SignalHints(), None)


def encode_streamed_flac(samples):
    """Return a FLAC file whose STREAMINFO has a sample count and an MD5 of 0, which mean unknown."""
    content = bytearray(encode_audio(samples, format="FLAC"))
    content[21] &= 0xF0
    content[22:42] = bytes(20)
    return bytes(content)


def test_flac_without_length_is_decoded_within_limits():
    content = encode_streamed_flac(TONE)
    assert np.array_equal(decode_content(content), decode_content(encode_audio(TONE, format="FLAC")))
    with pytest.raises(CaseError, match="truncated"):
        decode_content(content[: len(content) * 4 // 5])
    with pytest.raises(LimitError, match="too long: over 300 s"):
        decode_content(encode_streamed_flac(np.zeros(400 * reader.SAMPLE_RATE)))


def test_recording_name_omits_file_name():
    uploads = [Upload("Doe_4711_AV.wav", io.BytesIO(encode_audio(TONE)))]
    assert [item.name for item in reader.read_recordings(uploads, SignalHints(), None)] == ["recording1_AV"]
