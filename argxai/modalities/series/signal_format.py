"""The input format of a series model, and the conversion of a raw signal to it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from argxai.io.documents import validate_document
from argxai.modalities.series.lead_selection import select_leads
from argxai.modalities.series.leads import LIMB_LEADS, compute_einthoven_error, compute_lead_axes, normalize_lead_name
from argxai.schema.case import SignalHints
from argxai.schema.errors import CaseError, LimitError, PackError
from argxai.schema.spec import PackSpec

MIN_DURATION_SECONDS, MAX_DURATION_SECONDS = 2.5, 60.0
MIN_SAMPLING_RATE_HZ, MAX_SAMPLING_RATE_HZ = 50.0, 32_000.0
MIN_AMPLITUDE_MV, MAX_AMPLITUDE_MV = 0.01, 50.0  # peak to peak
LIMB_TOLERANCE_MV = 0.15
MILLIVOLTS_PER_UNIT = {"mv": 1.0, "millivolt": 1.0, "uv": 1e-3, "μv": 1e-3, "microvolt": 1e-3, "v": 1e3, "volt": 1e3}
MILLIVOLTS_PER_UNIT |= {"nv": 1e-6, "nanovolt": 1e-6}
SECONDS_PER_UNIT = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "millisecond", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "μs", "usec", "microsecond", "microseconds"), 1e-6),
    "ns": 1e-9,
}
MAX_DOCUMENT_BYTES = 16 * 2**20  # of an XML or DICOM file, whose parsers are slower per byte


class SeriesFormat(BaseModel):
    """A model's input: a multi-beat ECG in millivolts if `rate` is set, otherwise a series of fixed `length`."""

    leads: tuple[str, ...] = Field(default=("series",), min_length=1)
    rate: float | None = Field(default=None, ge=MIN_SAMPLING_RATE_HZ)
    length: int | None = Field(default=None, ge=8)  # samples; None: any

    @classmethod
    def from_spec(cls, spec: PackSpec) -> SeriesFormat:
        """Return the signal format in a pack's model options, with normalized lead names.

        Args:
            spec: The pack specification.

        Raises:
            PackError: If the options are invalid, or set neither `rate` nor `length`.
        """
        try:
            signal_format = validate_document(spec.model.options, cls)
        except CaseError as error:
            raise PackError(f"In the model of pack '{spec.id}', {error.message}", field=error.field) from None
        if not (signal_format.rate or signal_format.length):
            raise PackError(f"The model of pack '{spec.id}' needs a `rate` (an ECG) or a `length` (any series).")
        return signal_format.model_copy(update={"leads": tuple(map(normalize_lead_name, signal_format.leads))})


@dataclass(frozen=True)
class RawSignal:
    """A file's values, of shape (sample_count, column_count), and its metadata. Unstated metadata is None."""

    name: str
    values: NDArray[Any]
    leads: tuple[str, ...] | None = None
    units: tuple[str | None, ...] | None = None
    rate: float | None = None
    age_years: float | None = None
    sex: str | None = None


def convert_signal(raw_signal: RawSignal, signal_format: SeriesFormat, hints: SignalHints) -> NDArray[np.float32]:
    """Return the (lead_count, sample_count) signal in the model's lead order and, for an ECG, at its rate and in mV.

    Args:
        raw_signal: The signal as read from its file.
        signal_format: The format that the model expects.
        hints: The sampling rate and unit, for files that do not state them.

    Raises:
        CaseError: If leads, values, the rate or the unit are missing, or the length or amplitude is invalid.
        LimitError: If the duration or the sampling rate is out of range.
    """
    raw_signal = select_leads(raw_signal, signal_format)
    if signal_format.rate:
        source_rate = resolve_sampling_rate(raw_signal.name, raw_signal.rate, hints)
        values = resample_signal(
            convert_to_millivolts(raw_signal, signal_format, hints), source_rate, signal_format.rate
        )
        _check_limb_leads(raw_signal.name, values, signal_format)
    else:
        _check_missing_values(raw_signal, signal_format)
        values = raw_signal.values.T
    if signal_format.length and values.shape[1] != signal_format.length:
        actual_length, expected_length = (
            f"{sample_count / signal_format.rate:g} s" if signal_format.rate else f"{sample_count} values"
            for sample_count in (values.shape[1], signal_format.length)
        )
        raise CaseError(
            f"{raw_signal.name} has {actual_length}, but this model takes exactly {expected_length}.", field="file"
        )
    if np.abs(values).max() > 1e15:
        raise CaseError(
            f"{raw_signal.name}: absolute values must be at most 1e15, got {np.abs(values).max():.3g}.", field="file"
        )
    return np.ascontiguousarray(values, dtype=np.float32)


def convert_to_millivolts(
    raw_signal: RawSignal, signal_format: SeriesFormat, hints: SignalHints
) -> NDArray[np.float64]:
    """Return the (lead_count, sample_count) ECG in mV at its own rate, with absent limb leads derived.

    Args:
        raw_signal: The result of `select_leads`.
        signal_format: Supplies the leads and their order.
        hints: The sampling rate and unit, for files that do not state them.

    Raises:
        CaseError: If values, the rate or the unit are missing, or the length or amplitude is invalid.
        LimitError: If the duration or the sampling rate is out of range.
    """
    name, leads = raw_signal.name, raw_signal.leads or ()
    check_duration(name, len(raw_signal.values), resolve_sampling_rate(name, raw_signal.rate, hints))
    _check_missing_values(raw_signal, signal_format)
    factors = [[_resolve_millivolt_factor(name, unit, hints)] for unit in raw_signal.units or [None] * len(leads)]
    values_by_lead = dict(zip(leads, raw_signal.values.T * np.array(factors), strict=True))
    if not values_by_lead.keys() >= set(signal_format.leads):
        # Any two limb leads determine the frontal vector, and so the other four.
        source_leads = [lead for lead in LIMB_LEADS if lead in values_by_lead][:2]
        mixing = compute_lead_axes(LIMB_LEADS).mixing.astype(np.float64)
        weights = mixing @ np.linalg.inv(mixing[[LIMB_LEADS.index(lead) for lead in source_leads]])
        derived_values = weights @ np.array([values_by_lead[lead] for lead in source_leads])
        values_by_lead = dict(zip(LIMB_LEADS, derived_values, strict=True)) | values_by_lead
    millivolts = np.array([values_by_lead[lead] for lead in signal_format.leads])
    _check_amplitude(name, millivolts, signal_format)
    return millivolts


def resolve_sampling_rate(file_name: str, file_rate: float | None, hints: SignalHints) -> float:
    """Return the sampling rate in Hz, from the file or else from the hints.

    Args:
        file_name: Used in error messages.
        file_rate: The rate that the file states, or None.
        hints: Supplies the caller's `rate`.

    Raises:
        CaseError: If neither states a rate, or they differ by more than 1%.
        LimitError: If the rate is outside the supported range.
    """
    sampling_rate = hints.rate if file_rate is None else file_rate
    if sampling_rate is None:
        raise CaseError(f"{file_name} does not state its sampling rate.", field="rate", cure="Give `rate`, in Hz.")
    if hints.rate is not None and not abs(hints.rate - sampling_rate) <= 0.01 * abs(sampling_rate):
        raise CaseError(
            f"{file_name} specifies {sampling_rate:g} Hz, but `rate` is {hints.rate:g}.",
            field="rate",
            cure="Correct `rate` or the file's sampling rate.",
        )
    check_sampling_rate(file_name, sampling_rate)
    return sampling_rate


def check_sampling_rate(file_name: str, sampling_rate: float) -> None:
    """Check that a sampling rate is within the supported range.

    Args:
        file_name: Used in error messages.
        sampling_rate: In Hz.

    Raises:
        LimitError: If it is not.
    """
    if not MIN_SAMPLING_RATE_HZ <= sampling_rate <= MAX_SAMPLING_RATE_HZ:
        raise LimitError(
            f"{file_name}: {sampling_rate:g} Hz is outside {MIN_SAMPLING_RATE_HZ:g} to {MAX_SAMPLING_RATE_HZ:g} Hz.",
            field="rate",
        )


def check_duration(file_name: str, sample_count: int, sampling_rate: float) -> None:
    """Check that the duration of an ECG is within the supported range.

    Args:
        file_name: Used in error messages.
        sample_count: The number of samples per lead.
        sampling_rate: In Hz.

    Raises:
        CaseError: If the ECG is shorter than `MIN_DURATION_SECONDS`.
        LimitError: If it is longer than `MAX_DURATION_SECONDS`.
    """
    duration_seconds = sample_count / sampling_rate
    if duration_seconds < MIN_DURATION_SECONDS:
        raise CaseError(
            f"{file_name} lasts {duration_seconds:.3g} s; an ECG needs at least {MIN_DURATION_SECONDS:g} s.",
            field="file",
        )
    if duration_seconds > MAX_DURATION_SECONDS:
        raise LimitError(
            f"{file_name} lasts {duration_seconds:.0f} s; the limit is {MAX_DURATION_SECONDS:g} s.",
            field="file",
            cure="Export only the segment of interest.",
        )


def get_millivolt_factor(unit: str) -> float | None:
    """Return the millivolts per `unit`, or None if it is not a voltage unit.

    Args:
        unit: A unit name or symbol. Case folding also maps the micro sign to the Greek mu.
    """
    return MILLIVOLTS_PER_UNIT.get(unit.strip().casefold().removesuffix("s"))


def _check_missing_values(raw_signal: RawSignal, signal_format: SeriesFormat) -> None:
    for lead, lead_values in zip(raw_signal.leads or (), raw_signal.values.T, strict=True):
        if missing_count := int((~np.isfinite(lead_values)).sum()):
            raise CaseError(
                (
                    f"{raw_signal.name}: {_describe_lead(lead, signal_format)} is missing {missing_count} of "
                    f"{len(lead_values)} values (NaN, empty or non-numeric)."
                ),
                field="file",
                cure="Export a segment without missing values.",
            )


def _resolve_millivolt_factor(file_name: str, file_unit: str | None, hints: SignalHints) -> float:
    unit = file_unit or hints.unit
    if not unit:
        raise CaseError(f"{file_name} does not state its unit.", field="unit", cure="Give `unit`: mV or uV.")
    factor = get_millivolt_factor(unit)
    if factor is None:
        raise CaseError(f"{file_name}: the unit must be a voltage unit.", field="unit", cure="Use mV, uV or V.")
    if hints.unit and get_millivolt_factor(hints.unit) != factor:
        raise CaseError(
            f"{file_name} specifies {unit}, but `unit` is {hints.unit}.",
            field="unit",
            cure="Correct `unit` or the file's unit.",
        )
    return factor


def _check_amplitude(file_name: str, millivolts: NDArray[np.float64], signal_format: SeriesFormat) -> None:
    amplitudes = np.ptp(millivolts, axis=1)
    if np.median(amplitudes) > MAX_AMPLITUDE_MV or 0 < np.median(amplitudes) < MIN_AMPLITUDE_MV:
        raise CaseError(
            (
                f"{file_name}: the median peak-to-peak amplitude must be {MIN_AMPLITUDE_MV:g} to "
                f"{MAX_AMPLITUDE_MV:g} mV, got {float(f'{np.median(amplitudes):.3g}'):g} mV."
            ),
            field="unit",
            cure="Check the unit of the samples.",
        )
    # Check each half, to detect an electrode that detached during the recording.
    midpoint_index = millivolts.shape[1] // 2
    min_half_amplitudes = np.minimum(
        np.ptp(millivolts[:, :midpoint_index], axis=1), np.ptp(millivolts[:, midpoint_index:], axis=1)
    )
    if flat_leads := [
        lead
        for lead, amplitude in zip(signal_format.leads, min_half_amplitudes, strict=True)
        if amplitude < MIN_AMPLITUDE_MV
    ]:
        raise CaseError(
            f"{file_name}: the signal is flat in {', '.join(flat_leads)}.",
            field="file",
            cure="Check the electrodes and record again.",
        )


def _check_limb_leads(file_name: str, millivolts: NDArray[np.float64], signal_format: SeriesFormat) -> None:
    if (residual_mv := compute_einthoven_error(millivolts.astype(np.float32), signal_format.leads)) > LIMB_TOLERANCE_MV:
        raise CaseError(
            (
                f"{file_name}: the limb leads contradict each other by {residual_mv:.2f} mV, so some are "
                "mislabelled, out of order or not recorded at the same time."
            ),
            field="file",
            cure=f"Check the lead names. Without names, the order is {', '.join(signal_format.leads)}.",
        )


def resample_signal(values: NDArray[np.float64], source_rate: float, target_rate: float) -> NDArray[np.float64]:
    """Return the values at another sampling rate, by polyphase filtering.

    Args:
        values: Time is the last axis.
        source_rate: The rate of `values`, in Hz.
        target_rate: The rate of the result, in Hz.
    """
    ratio = Fraction(target_rate / source_rate).limit_denominator(2000)
    if ratio == 1:
        return values
    from scipy.signal import resample_poly

    return np.asarray(resample_poly(values, ratio.numerator, ratio.denominator, axis=-1, padtype="line"))


def _describe_lead(lead: str, signal_format: SeriesFormat) -> str:
    return f"lead {lead}" if signal_format.rate or len(signal_format.leads) > 1 else "the series"
