"""The channels that a format's reader decodes, and their assembly into one signal."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argxai.modalities.series.leads import STANDARD_LEADS, normalize_lead_name
from argxai.modalities.series.signal_format import RawSignal, check_duration, check_sampling_rate, resample_signal
from argxai.schema.errors import ArgxaiError, CaseError, LimitError

MAX_CHANNEL_COUNT = 256
MAX_LEAD_SKEW_SECONDS = 0.004


@dataclass(frozen=True)
class Channel:
    """One channel's calibrated values, of shape (sample_count,), in `unit`, at `rate` Hz. NaN is a missing value."""

    lead: str
    values: NDArray[Any]
    unit: str | None
    rate: float
    start_seconds: float = 0.0
    is_invalid: bool = False  # the device marks the channel as disconnected or otherwise unusable


def assemble_signal(name: str, channels: Sequence[Channel], age_years: float | None, sex: str | None) -> RawSignal:
    """Return the simultaneous channels as one signal, at the highest rate among the ECG leads.

    If the file has standard leads, any other channel with another rate or length, such as respiration, is dropped.

    Args:
        name: Identifies the recording in error messages.
        channels: The channels of the rhythm strip.
        age_years: The patient's age according to the header.
        sex: The result of `parse_sex` for the header's field.

    Raises:
        CaseError: If there is no channel, a lead is marked invalid, or the leads are not simultaneous.
        LimitError: If the duration or a sampling rate is out of range.
    """
    if not channels:
        raise CaseError(f"{name} contains no signal.", field="file", cure="Export the ECG with its rhythm strip.")
    standard_leads = [channel for channel in channels if is_standard_lead(channel.lead)]
    if invalid_leads := [normalize_lead_name(channel.lead) for channel in standard_leads if channel.is_invalid]:
        raise CaseError(
            f"{name} marks lead {', '.join(invalid_leads)} as disconnected or invalid.",
            field="file",
            cure="Check the electrodes and record again.",
        )
    leads = standard_leads or channels
    fastest_lead = max(leads, key=lambda channel: channel.rate)
    rate, sample_count = fastest_lead.rate, len(fastest_lead.values)
    for lead in standard_leads or [fastest_lead]:
        check_sampling_rate(name, lead.rate)
    start_times = [lead.start_seconds for lead in leads]
    durations = [len(lead.values) / lead.rate for lead in leads]
    if max(np.ptp(start_times), np.ptp(durations)) > MAX_LEAD_SKEW_SECONDS:
        raise CaseError(
            f"{name} has leads that were not recorded at the same time: they last {min(durations):.4g} to "
            f"{max(durations):.4g} s and start up to {np.ptp(start_times):.4g} s apart.",
            field="file",
            cure="Export all leads over the same interval, not the printed 3 × 4 layout.",
        )
    check_duration(name, sample_count, rate)
    retained_channels = [
        channel
        for channel in channels
        if not standard_leads
        or is_standard_lead(channel.lead)
        or (channel.rate, len(channel.values)) == (rate, sample_count)
    ]
    columns = [resample_signal(channel.values, channel.rate, rate) for channel in retained_channels]
    min_sample_count = min(map(len, columns))
    return RawSignal(
        name,
        np.array([column[:min_sample_count] for column in columns]).T,
        tuple(channel.lead for channel in retained_channels),
        tuple(channel.unit for channel in retained_channels),
        rate,
        age_years,
        sex,
    )


def is_standard_lead(lead_name: str) -> bool:
    """Return whether a name denotes one of the twelve standard leads.

    Args:
        lead_name: A channel label in any spelling that `normalize_lead_name` accepts.
    """
    return normalize_lead_name(lead_name) in STANDARD_LEADS


def check_channel_count(name: str, channel_count: int) -> None:
    """Check the number of channels before any is decoded.

    Args:
        name: Identifies the recording in error messages.
        channel_count: The number that the header declares.

    Raises:
        LimitError: If it exceeds `MAX_CHANNEL_COUNT`.
    """
    if channel_count > MAX_CHANNEL_COUNT:
        raise LimitError(
            f"{name} has more than {MAX_CHANNEL_COUNT} channels.", field="file", cure="Export only the ECG leads."
        )


def parse_header_number(name: str, field_name: str, text: str | None, default: float | None = None) -> float:
    """Return the finite number in a header field. Devices with a European locale write a decimal comma.

    Args:
        name: Identifies the recording in error messages.
        field_name: The format's name for the field.
        text: The field's text, or None if it is absent.
        default: The value of an absent or empty field. If None, the field is required.

    Raises:
        CaseError: If a required field is absent, or the text is not a finite number.
    """
    if not (text := (text or "").strip()) and default is not None:
        return default
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise CaseError(f"{name} has no numeric {field_name}.", field="file", cure="Export the ECG again.")
    return number


@contextmanager
def convert_decoding_errors(name: str, format_name: str) -> Iterator[None]:
    """Replace a decoder's exception, whose text may quote a patient's name or id, with a `CaseError`.

    Args:
        name: Identifies the recording in error messages.
        format_name: The format being decoded.

    Raises:
        ArgxaiError: Unchanged, if the block raises one.
        CaseError: For any other exception.
    """
    try:
        yield
    except ArgxaiError:
        raise
    except Exception:
        raise CaseError(
            f"{name} is not valid {format_name}: it is truncated or corrupt.",
            field="file",
            cure="Export the ECG again.",
        ) from None
