"""The result of a Native Guide search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.families.series.trace import SignalTrace
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.leads import LeadAxes
from argxai.modalities.series.measurements import EcgMeasurements, measure_ecg


@dataclass(frozen=True, eq=False)
class SeriesCounterfactual:
    """A change to a signal that flips the prediction, with the guide that it was taken from."""

    trace: SignalTrace  # after `rhythm_edit`
    change: Floats  # to the trace's waveform, in every lead
    leads: tuple[str, ...]
    axes: LeadAxes
    probabilities: NDArray[np.float64]  # of `signal`, from a separate model run after the search
    guide_index: int | None  # the row index in the references
    rhythm_edit: RhythmEdit | None = None

    @property
    def signal(self) -> Floats:
        """The changed signal, shape (lead_count, sample_count)."""
        return self.trace.apply_perturbation(self.change)

    @cached_property
    def measurements(self) -> EcgMeasurements | None:
        """The measurements of `signal`, or None if the change is not aligned with the beats of an ECG."""
        return measure_ecg(self.signal, self.trace.beats.rhythm.rate, self.leads) if self.trace.beats else None
