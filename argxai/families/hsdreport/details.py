"""The typed details of HSDreport's evidence."""

from typing import Literal

from argxai.families.hsdreport.model import RecordingExclusionReason
from argxai.schema.details import EvidenceDetails

OccludedPart = Literal["recording", "window"]


class RecordingIdentity(EvidenceDetails):
    """The keys that identify one of a case's recordings."""

    recording: str
    site: str | None
    called: str | None  # its 1-based index in the input, if the site is ambiguous


class UsedRecording(RecordingIdentity):
    """A recording with at least one usable window."""

    noise_s: float  # the duration of its excluded windows, in seconds


class ExcludedRecording(RecordingIdentity):
    """A recording without a usable window."""

    fault: RecordingExclusionReason


class SiteCoverageDetails(EvidenceDetails):
    """The details of the background topic `sites`."""

    heard: list[UsedRecording]
    left_out: list[ExcludedRecording]
    missing: list[str]  # the standard sites without a recording


class AgreementDetails(EvidenceDetails):
    """The details of the background topic `agreement`."""

    agreeing: int  # the number of descriptions on the same side of 0.5 as the label
    of: int
    probabilities: list[float]  # one per description


class OcclusionDetails(RecordingIdentity):
    """The details of an occlusion attribution."""

    part: OccludedPart
    without: float  # the label's probability with the part occluded


class LabelDoubtDetails(EvidenceDetails):
    """The details of a doubt about a label."""

    labels: list[str]  # all labels with the same doubt
    needs: str | None  # the label that must be accepted with them
