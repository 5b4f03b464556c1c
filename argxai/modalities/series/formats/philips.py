"""Read Philips XML (`restingecgdata`), versions 1.03 and 1.04."""

import base64
import struct
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray
from sierraecg.lzw import LzwDecoder

from argxai.modalities.series.formats.age import parse_age, parse_date, resolve_age
from argxai.modalities.series.formats.channels import (
    Channel,
    assemble_signal,
    check_channel_count,
    parse_header_number,
)
from argxai.modalities.series.formats.sex import parse_sex
from argxai.modalities.series.leads import LIMB_LEADS, STANDARD_LEADS, normalize_lead_name
from argxai.modalities.series.signal_format import RawSignal, check_duration, check_sampling_rate
from argxai.schema.errors import CaseError, LimitError

MAX_COMPRESSED_VALUE_COUNT = 2**20
_XLI_CHUNK_HEADER = struct.Struct("<I2xh")  # the byte count of the chunk, and the first prediction error
_XLI_ERROR_BIAS = 64
_AGE_UNITS = ("years", "months", "weeks", "days", "hours", "minutes")


def read_philips(name: str, root: Element) -> RawSignal:
    """Return the `parsedwaveforms` of a Philips document.

    Args:
        name: Identifies the recording in error messages.
        root: The `restingecgdata` element.

    Raises:
        CaseError: If the version or the encoding is unsupported, or the waveform is absent or invalid.
    """
    if not root.findtext("documentinfo/documentversion", "").strip().startswith(("1.03", "1.04")):
        raise CaseError(f"{name} is Philips XML of a version other than 1.03 and 1.04.", field="file")
    if (waveform := root.find("waveforms/parsedwaveforms")) is None:
        raise CaseError(f"{name} has no rhythm strip.", field="file", cure="Export the ECG with its waveforms.")

    def read_setting(attribute_name: str, *tags: str) -> str:
        """Return an attribute of the waveform (1.04), or else the acquisition's setting (1.03)."""
        texts = (root.findtext(f"dataacquisition/signalcharacteristics/{tag}") for tag in tags)
        return (waveform.get(attribute_name) or next(filter(None, texts), "")).strip()

    rate = parse_header_number(name, "samplingrate", read_setting("samplespersecond", "samplingrate"))
    microvolts_per_step = parse_header_number(
        name, "resolution", read_setting("resolution", "resolution", "signalresolution")
    )
    offset = parse_header_number(name, "signaloffset", read_setting("signaloffset", "signaloffset"), 0)
    duration_ms = parse_header_number(name, "durationperchannel", waveform.get("durationperchannel"))
    sample_count = round(duration_ms * rate / 1000)
    check_sampling_rate(name, rate)
    check_duration(name, sample_count, rate)
    leads = waveform.get("leadlabels", "").split()
    if not leads and read_setting("leadset", "acquisitiontype") not in ("STD-12", "10-WIRE"):
        raise CaseError(f"{name} neither names its leads nor uses the standard 12.", field="file")
    check_channel_count(name, len(leads))
    lead_count = parse_header_number(name, "numberofleads", waveform.get("numberofleads"), len(leads) or 12)
    leads = [normalize_lead_name(lead) for lead in leads or STANDARD_LEADS][: int(lead_count)]
    is_signed = read_setting("signalsigned", "signalsigned").casefold() != "false"
    samples = _decode_samples(name, waveform, leads, sample_count, "<i2" if is_signed else "<u2")
    channels = [
        Channel(lead, (values - offset) * microvolts_per_step, "uV", rate)
        for lead, values in zip(leads, samples, strict=True)
    ]
    return assemble_signal(name, channels, _read_age(root), parse_sex(root.findtext("patient/generalpatientdata/sex")))


def _read_age(root: Element) -> float | None:
    """Return the patient's age. The `defaultage` attribute is the cart's assumption, so it is not read."""
    age_path = "patient/generalpatientdata/age"
    stated_ages = (parse_age(f"{root.findtext(f'{age_path}/{unit}', '')} {unit}") for unit in _AGE_UNITS)
    acquisition = root.find("dataacquisition")
    return resolve_age(
        next((age for age in stated_ages if age is not None), None),
        parse_date(root.findtext(f"{age_path}/dateofbirth")),
        None if acquisition is None else parse_date(acquisition.get("date")),
    )


def _decode_samples(name: str, waveform: Element, leads: list[str], sample_count: int, dtype: str) -> NDArray[np.int64]:
    """Return the digital samples, of shape (lead_count, sample_count).

    Raises:
        CaseError: If the encoding or the compression is unsupported.
        LimitError: If compressed data would expand to more than `MAX_COMPRESSED_VALUE_COUNT` values.
    """
    encoding, text = waveform.get("dataencoding"), waveform.text or ""
    compression = waveform.get("compression") or waveform.get("compressmethod") or "Uncompressed"
    if waveform.get("compressflag", "").casefold() == "false":
        compression = "Uncompressed"
    if encoding == "Plain":
        values = np.fromstring(text, np.int64, sep=" ")
    elif encoding == "Base64" and compression == "Uncompressed":
        values = np.frombuffer(base64.b64decode(text), dtype).astype(np.int64)
    elif encoding == "Base64" and compression == "XLI":
        if len(leads) * sample_count > MAX_COMPRESSED_VALUE_COUNT:
            raise LimitError(f"{name} has more than {MAX_COMPRESSED_VALUE_COUNT} compressed values.", field="file")
        samples = _decompress_xli(base64.b64decode(text), len(leads), sample_count).astype(dtype).astype(np.int64)
        if tuple(leads[:6]) == LIMB_LEADS:
            _restore_limb_leads(samples)
        return samples
    else:
        raise CaseError(f"{name} must have the encoding Plain or Base64, and XLI or no compression.", field="file")
    return values.reshape(-1, sample_count)[: len(leads)]  # channels beyond the named leads are unused


def _decompress_xli(data: bytes, lead_count: int, sample_count: int) -> NDArray[np.int64]:
    """Return the (lead_count, sample_count) samples of XLI data.

    Each lead is one 10-bit LZW chunk: the high bytes of all values, then their low bytes. The first two values are
    samples, and the others are the errors of a linear prediction. `sierraecg.read_file` does the same per sample and
    without a bound on the output, so only its LZW decoder is used.

    Raises:
        ValueError: If a chunk does not expand to `sample_count` values.
    """
    rows, offset = [], 0
    for _ in range(lead_count):
        byte_count, first_error = _XLI_CHUNK_HEADER.unpack_from(data, offset)
        offset += _XLI_CHUNK_HEADER.size
        decoder = LzwDecoder(data[offset : offset + byte_count], bits=10)
        offset += byte_count
        chunk = bytes(islice(iter(decoder.read, -1), 2 * sample_count + 1))
        if len(chunk) not in (2 * sample_count - 1, 2 * sample_count):
            raise ValueError(f"An XLI chunk must expand to {2 * sample_count} bytes.")
        byte_planes = np.frombuffer(chunk.ljust(2 * sample_count, b"\0"), np.uint8).reshape(2, sample_count)
        values = np.ascontiguousarray(byte_planes.T).view(">i2")[:, 0].astype(np.int64)
        errors = np.concatenate([[first_error], values[2:-1] - _XLI_ERROR_BIAS])
        slopes = np.cumsum(np.concatenate([[values[1] - values[0]], -errors]))
        rows.append(np.cumsum(np.concatenate([values[:1], slopes])))
    return np.array(rows)


def _restore_limb_leads(samples: NDArray[np.int64]) -> None:
    """Replace rows 2 to 5, which XLI stores as residuals against leads I and II, with III, aVR, aVL and aVF."""
    samples[2] = samples[1] - samples[0] - samples[2]
    samples[3] = -((samples[0] + samples[1]) // 2) - samples[3]
    samples[4] = (samples[0] - samples[2]) // 2 - samples[4]
    samples[5] = (samples[1] + samples[2]) // 2 - samples[5]
