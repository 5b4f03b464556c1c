"""Find the sampling rate that a signal table states, in a time column or in its preamble."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from argxai.modalities.series.formats.table_headings import Heading
from argxai.modalities.series.signal_format import MAX_SAMPLING_RATE_HZ, MIN_SAMPLING_RATE_HZ, SECONDS_PER_UNIT
from argxai.schema.errors import CaseError
from argxai.schema.input_terms import list_input_terms

_TIME_NAME_PATTERN = re.compile(
    rf"{'|'.join(['time', 'elapsed', *list_input_terms('time_columns')])}|^(?:t|ts|epoch|clock)$", re.IGNORECASE
)
_RATE_KEYS = [r"sampl(?:e|ing)[ _]?(?:rate|freq(?:uency)?)", "fs", *list_input_terms("sampling_rate_keys")]
_RATE_LINE_PATTERN = re.compile(
    rf"\b(?:{'|'.join(_RATE_KEYS)})(?:[ _]?[(\[]?hz[)\]]?)?[\s:=,;\"']+(\d+(?:\.\d+)?)\s*(khz)?", re.IGNORECASE
)
_CLOCK_PATTERN = re.compile(r"\[?(?:[\d./-]{8,10}[T ])?(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,]\d+)?)(?:Z|[+-][\d:]+)?\]?")


def parse_clock_time(cell: str) -> float | None:
    """Return the seconds since midnight, or None if the cell is not a time of day.

    Args:
        cell: For example `0:01.002`, `14:30:01.002` or `2024-01-31T14:30:01.002Z`.
    """
    if not (match := _CLOCK_PATTERN.fullmatch(cell)):
        return None
    return 3600 * int(match[1] or 0) + 60 * int(match[2]) + float(match[3].replace(",", "."))


def find_sampling_rate(
    name: str, preamble: Sequence[str], headings: Sequence[Heading], values: NDArray[np.float64]
) -> float | None:
    """Return the sampling rate in Hz, or None if the table does not state it.

    Args:
        name: Identifies the recording in error messages.
        preamble: The lines before the first numeric row.
        headings: The name and unit of each column, or nothing if the columns are unnamed.
        values: Shape (sample_count, column_count).

    Raises:
        CaseError: If the times are not evenly spaced, or the table states different rates.
    """
    matches = filter(None, (_RATE_LINE_PATTERN.search(line[:1000]) for line in preamble))
    rates = [float(match[1]) * (1000 if match[2] else 1) for match in matches]
    for (column_name, unit), times in zip(headings, values.T, strict=False):
        seconds_per_unit = SECONDS_PER_UNIT.get((unit or column_name).casefold())
        is_time_column = bool(_TIME_NAME_PATTERN.search(column_name)) or column_name.casefold() in SECONDS_PER_UNIT
        # A column such as "RR (ms)" also has a unit of time, but does not increase throughout.
        if not is_time_column and not (seconds_per_unit and (np.diff(times) > 0).all()):
            continue
        if (step := _measure_time_step(name, times)) is None:
            continue
        if seconds_per_unit:
            rates.append(1 / (step * seconds_per_unit))
        elif step != 1:  # steps of 1 may be sample numbers or milliseconds
            # The supported rates span less than a factor of 1000, so at most one unit fits.
            candidates = (1 / (step * factor) for factor in (1, 1e-3, 1e-6, 1e-9))
            rates += [rate for rate in candidates if 0.999 * MIN_SAMPLING_RATE_HZ <= rate <= MAX_SAMPLING_RATE_HZ]
    if rates and max(rates) > 1.01 * min(rates):
        raise CaseError(
            f"{name} states different sampling rates: {min(rates):.4g} Hz and {max(rates):.4g} Hz.",
            field="rate",
            cure="Correct the time column or the stated rate.",
        )
    return float(f"{rates[0]:.4g}") if rates else None


def _measure_time_step(name: str, times: NDArray[np.float64]) -> float | None:
    """Return the mean time between rows, or None if the column is text or almost constant.

    Raises:
        CaseError: If the times are not evenly spaced.
    """
    if np.isnan(times).all():
        return None
    row_indices = np.arange(len(times))
    if (np.diff(times) == 0).mean() > 0.1:  # the clock is coarser than the sampling interval, so use its ticks
        row_indices = np.flatnonzero(np.diff(times)) + 1
    if len(row_indices) < 2:
        return None
    tick_times = times[row_indices]
    mean_step = (tick_times[-1] - tick_times[0]) / (row_indices[-1] - row_indices[0])
    if not (np.abs(np.diff(tick_times) / np.diff(row_indices) - mean_step) < 0.75 * mean_step).all():
        raise CaseError(
            f"{name} has times that are not evenly spaced.",
            field="file",
            cure="Check for missing rows and empty time values.",
        )
    return float(mean_step)
