"""The result types of `measure_ecg`. None marks a value that cannot be measured."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Regularity = Literal["regular", "irregular"]
QrsPolarity = Literal["positive", "negative", "equiphasic"]
# The two limb electrodes whose cables are exchanged. "arm_leg" is a flat lead I: both arm cables are on the legs.
CableReversal = Literal["arms", "right_arm_left_leg", "right_arm_right_leg", "left_arm_right_leg", "arm_leg"]


@dataclass(frozen=True, slots=True)
class WaveBoundaries:
    """The boundaries of the dominant beat's waves over all leads, in seconds from `Beat.time_s`."""

    p_onset_s: float | None
    p_offset_s: float | None
    qrs_onset_s: float
    qrs_offset_s: float
    t_peak_s: float | None
    t_offset_s: float | None


@dataclass(frozen=True, slots=True)
class Beat:
    """One QRS complex.

    Attributes:
        time_s: The centre of the complex, in seconds from the start of the recording.
        is_dominant: Whether it has the dominant shape, on which all intervals and amplitudes are measured.
        is_premature: Whether it interrupts the underlying rhythm early.
        is_wide: Whether it lasts at least 120 ms.
        is_paced: Whether a pacing spike starts it.
    """

    time_s: float
    is_dominant: bool
    is_premature: bool
    is_wide: bool
    is_paced: bool


@dataclass(frozen=True, slots=True)
class LeadMeasurements:
    """The dominant beat in one lead. Levels are relative to the level at the QRS onset.

    Attributes:
        p_mv: The signed peak of the P wave.
        q_mv: The depth (at least 0) of an initial negative deflection. A QS complex is a Q wave with `r_mv` 0.
        q_ms: The duration of that deflection, or 0.
        r_mv: The height (at least 0) of the tallest positive deflection.
        s_mv: The depth (at least 0) of the deepest negative deflection after a positive one.
        r_prime_mv: The height (at least 0) of a positive deflection that follows an R and an S wave.
        st_mv: The signed ST level at the J point.
        st60_mv: The signed ST level 60 ms after the J point.
        t_mv: The signed peak of the T wave.
        qrs_polarity: The direction of the larger deflection, if it exceeds the other by a quarter.
        has_signal: False if the complex is nearly flat or below the noise level.
    """

    p_mv: float | None
    q_mv: float
    q_ms: float
    r_mv: float
    s_mv: float
    r_prime_mv: float
    st_mv: float
    st60_mv: float
    t_mv: float
    qrs_polarity: QrsPolarity
    has_signal: bool


@dataclass(frozen=True, slots=True)
class EcgMeasurements:
    """All measurements of one ECG. A recording without distinct beats has the default values.

    Attributes:
        heart_rate: The mean ventricular rate, in beats per minute.
        regularity: Of the underlying rhythm, apart from isolated premature beats.
        rr_variation: The median absolute difference of successive RR intervals between normal beats, as a
            fraction of the median interval.
        pr_ms: From the P onset to the QRS onset.
        qrs_ms: From the QRS onset to the J point.
        qt_ms: From the QRS onset to the T offset.
        qtc_ms: `qt_ms` corrected by Fridericia's formula.
        qrs_axis: The frontal axis in degrees, from -180 to 180.
        has_p_waves: Whether a P wave precedes the dominant beats at a constant interval. None above 140 bpm, where
            it cannot be told from a T wave or a flutter wave.
        boundaries: The wave boundaries of the dominant beat.
        leads: By lead name.
        beats: In order of time.
        longest_gap_s: The start and end of the longest interval without a dominant beat or a slow beat of another
            recurring shape: a pause, a burst of noise, or a fast run of ectopic beats.
        blocked_p_waves_s: The times of P waves that no complex follows, at most one in each RR interval.
        pacing_spikes_s: The times of pacing spikes.
        cable_reversal: The suspected reversal of limb cables.
        suggests_dextrocardia: Whether the chest leads make dextrocardia an alternative to reversed arm cables.
    """

    heart_rate: float | None = None
    regularity: Regularity | None = None
    rr_variation: float | None = None
    pr_ms: float | None = None
    qrs_ms: float | None = None
    qt_ms: float | None = None
    qtc_ms: float | None = None
    qrs_axis: float | None = None
    has_p_waves: bool | None = None
    boundaries: WaveBoundaries | None = None
    leads: Mapping[str, LeadMeasurements] = field(default_factory=dict)
    beats: tuple[Beat, ...] = ()
    longest_gap_s: tuple[float, float] | None = None
    blocked_p_waves_s: tuple[float, ...] = ()
    pacing_spikes_s: tuple[float, ...] = ()
    cable_reversal: CableReversal | None = None
    suggests_dextrocardia: bool = False

    @property
    def is_paced(self) -> bool:
        """Whether pacing spikes start most of the dominant beats."""
        paced_flags = [beat.is_paced for beat in self.beats if beat.is_dominant]
        return 2 * sum(paced_flags) > len(paced_flags)
