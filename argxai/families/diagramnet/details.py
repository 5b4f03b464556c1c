"""The typed details of DiagramNet's evidence."""

from typing import Literal

from argxai.families.diagramnet.shapes import Phase
from argxai.schema.details import EvidenceDetails

MurmurTiming = Literal["whole", "early", "mid", "mid_to_late", "late"]
ControlView = Literal["base", "spectrogram", "time"]


class MurmurDetails(EvidenceDetails):
    """The detected murmur, if `phase` is not None. A doubt has these details."""

    phase: Phase | None
    timing: MurmurTiming | None = None
    beats: int  # the beats with the murmur or, if there is none, all beats
    both_phases: bool | None = None


class ChildMurmurDetails(MurmurDetails):
    """The details of the doubt `child`."""

    shape: str | None  # the hypothesis whose shape fits, if any


class NoMurmurFitDetails(MurmurDetails):
    """The details of the fit of a recording without a murmur."""

    initial: float  # the network's probability, before any shape is fitted
    evaluated: float  # the probability from the shapes alone


class ShapeFitDetails(MurmurDetails):
    """The details of the fit of one hypothesis's shape to the murmur."""

    best_shape: str | None
    parameters: int
    rivals_in_phase: int
    lowest_in_phase: bool
    lowest_of_all: bool
    against_top: Literal["worse", "as_well", "better"]
    breaks_s: list[float]  # in seconds from the murmur's onset
    curve: list[float]  # the fitted amplitude on `GRID`
    initial: float
    evaluated: float


class BeatChange(EvidenceDetails):
    """A change of amplitude within one phase of a beat of median length."""

    phase: Phase
    louder: bool
    unbroken: bool
    throughout: bool
    start_ms: int  # from the start of the phase
    end_ms: int


class MurmurCounterfactualDetails(EvidenceDetails):
    """The details of a counterfactual change to the amplitude envelope."""

    strength: str  # "mild" or "marked"
    per_beat: list[BeatChange]
    wanted: dict[Phase, list[float]]  # the target envelope on `GRID`


class SimilarMurmurDetails(EvidenceDetails):
    """The details of a similar reference murmur."""

    closer: str | None  # a rival with a nearer reference
    own: bool  # whether the caller provided the references
    phase: Phase
    positions: list[float]
    heights: list[float]
    patients: int | None = None  # only for a prototype: the number of patients that it represents


class ControlDetails(EvidenceDetails):
    """The output of a control model. The view `base` has no saliency."""

    view: ControlView
    probability: float
    peak_s: float | None = None
    time_saliency: list[float] | None = None
