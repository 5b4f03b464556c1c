"""Types for one patient's validated input."""

from dataclasses import dataclass, field, replace
from typing import Annotated, BinaryIO

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from argxai.schema.base import Value
from argxai.schema.records import RecordSummary

CALLER_SOURCE = "clinician"  # the source of a value that was given without one, once another source reports it too


@dataclass(frozen=True, slots=True)
class FindingReport:
    """A finding's value according to one source, such as the patient, a witness or an earlier test."""

    source: str
    value: Value
    measurement: float | None = None  # the raw number, if `value` is the range that holds it
    is_subordinate: bool = False  # it yields to every report that is not
    rank: int | None = None  # of two reports that both have one, the lower prevails


@dataclass(frozen=True, slots=True)
class Upload:
    """An uploaded or local file, opened for binary reading. `name` has no directory component."""

    name: str
    stream: BinaryIO


@dataclass(frozen=True, slots=True)
class SignalHints:
    """Caller-supplied metadata for recordings whose files lack it: sampling rate in Hz, unit and sites."""

    rate: Annotated[
        float | None, Field(gt=0, allow_inf_nan=False, description="Samples a second, where the file does not say.")
    ] = None
    unit: Annotated[str | None, Field(max_length=200, description="mV or uV, where the file does not say.")] = None
    sites: Annotated[tuple[str, ...], Field(alias="site", description="Where each file was recorded, in order.")] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """A decoded signal. `samples` has shape (channel_count, sample_count)."""

    name: str
    samples: NDArray[np.float32]  # channels by time
    rate: float | None  # Hz; None for a series without a time scale
    channels: tuple[str, ...] = ()
    site: str | None = None
    native: Recording | None = None  # the same channels and unit at the file's own rate, if that is not `rate`
    findings: dict[str, Value] = field(default_factory=dict)  # those that the file's header states, such as the age

    def replace_samples(self, samples: NDArray[np.float32]) -> Recording:
        """Return a copy with other samples and without `native`, which would still hold the original signal.

        Args:
            samples: Shape (channel_count, sample_count), at `rate`.
        """
        return replace(self, samples=samples, native=None)


@dataclass(frozen=True, slots=True, eq=False)
class Case:
    """One patient's validated findings and recordings."""

    findings: dict[str, Value] = field(default_factory=dict)  # known ones only, in the pack's order
    measurements: dict[str, float] = field(default_factory=dict)  # the raw values of discretized findings
    reports: dict[str, tuple[FindingReport, ...]] = field(default_factory=dict)  # where the caller named sources
    recordings: tuple[Recording, ...] = ()
    origins: dict[str, str] = field(default_factory=dict)  # for each finding that was derived, not given: by what
    withdrawn: frozenset[str] = frozenset()  # findings that the caller made unknown, and that must not be derived
    linked: dict[str, Case] = field(default_factory=dict)  # the same patient's cases of other packs, by link name
    record: RecordSummary | None = None  # what was read, if the findings come from a health record
