"""Rebuild the cases that auscultation evidence describes, for `argxai.testing`."""

from copy import replace

from argxai.explainers.base import ExplainerContext
from argxai.schema.case import Case
from argxai.schema.evidence import Attribution


def rebuild_occlusion(context: ExplainerContext, attribution: Attribution) -> Case | None:
    """Return the case without an attribution's recording.

    Args:
        context: The pack specification, model, case and prediction to explain.
        attribution: Evidence of the `auscultation_occlusion` explainer.

    Returns:
        None if the attribution concerns one window, which no input can omit, or if its recording's name is ambiguous.
    """
    recordings = context.case.recordings
    other_recordings = tuple(
        recording for recording in recordings if recording.name != attribution.details["recording"]
    )
    if attribution.details["part"] != "recording" or len(other_recordings) != len(recordings) - 1:
        return None
    return replace(context.case, recordings=other_recordings)
