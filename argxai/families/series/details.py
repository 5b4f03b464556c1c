"""The typed details of a series classifier's evidence."""

from typing import Literal

from argxai.schema.details import EvidenceDetails

ChangeDirection = Literal["higher", "lower", "reshaped"]


class SegmentDetails(EvidenceDetails):
    """A difference within one segment of a signal. An occlusion attribution has these details."""

    leads: list[str]
    wave: str | None  # None without beats
    start: float | None  # None with beats; otherwise in seconds or as a fraction of the length
    end: float | None
    direction: ChangeDirection
    size: float  # the largest absolute difference
    unit: str | None


class RhythmFeatureDetails(EvidenceDetails):
    """The feature of the rhythm that an occlusion attribution for a rhythm label concerns."""

    feature: Literal["timing", "rate", "atrial_activity", "ectopic_beats"]
    times_s: tuple[float, ...] = ()  # of the ectopic beats


class MeasuredEffect(EvidenceDetails):
    """One difference between the measurements of a recorded and a changed ECG, such as `q_absent` in some leads."""

    code: str
    leads: list[str]  # empty for the rhythm, an interval or the axis
    before: float | None  # a rate per minute, milliseconds, degrees or a number of beats
    after: float | None


class NativeGuideDetails(EvidenceDetails):
    """The details of a Native Guide counterfactual."""

    parts: list[SegmentDetails]  # largest first
    every_beat: bool  # whether `change` applies to each beat rather than to the whole signal
    limb_leads_follow: bool
    guide: str | None  # None if the change only rearranges the ECG's own beats, or adds simulated waves
    patients: int | None  # the number of patients that the guide represents
    rhythm: bool = False  # whether beats or the atrial activity were edited, in addition to any `parts`
    effects: tuple[MeasuredEffect, ...] = ()  # the rhythm's first, then the most relevant first
    change: dict[str, list[float]]  # by lead


class SimilarSeriesDetails(EvidenceDetails):
    """The details of the nearest reference record or prototype."""

    patients: int
    difference: SegmentDetails


class LeadDoubtDetails(EvidenceDetails):
    """The details of the doubts `st_elevation` and `lead_without_beats`."""

    leads: list[str]


class BeatGapDetails(EvidenceDetails):
    """The details of the doubt `unexplained_stretch`, in seconds."""

    start_s: float
    end_s: float


class TransientDetails(EvidenceDetails):
    """The details of the doubt `transient`: the window, in seconds, and the label that differ most from the whole."""

    start_s: float
    end_s: float
    label: str


class CableReversalDetails(EvidenceDetails):
    """The details of the doubt `cable_reversal`."""

    cables: str  # a `CableReversal`
    suggests_dextrocardia: bool


class MaskingDetails(EvidenceDetails):
    """The details of the doubt `masked`."""

    masked_by: str  # a hypothesis id


class PulseDetails(EvidenceDetails):
    """The details of the doubt `pulse`."""

    irregular: bool
