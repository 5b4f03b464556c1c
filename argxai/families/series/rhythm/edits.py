"""The parameters of a change to an ECG's rhythm."""

from dataclasses import dataclass
from typing import Literal

AtrialActivity = Literal["recorded", "sinus", "absent", "fibrillation", "flutter"]


@dataclass(frozen=True)
class RhythmEdit:
    """A change to the rhythm. The defaults leave the recording as it is.

    Attributes:
        timing: `recorded` keeps the pattern of the RR intervals, and scales it if `heart_rate` is set.
        heart_rate: In beats per minute. None keeps the recorded mean rate.
        atrial_activity: `sinus` takes the P wave from the guide. Fibrillation and flutter waves are simulated.
        atrial_gain: Scales the waves that `atrial_activity` adds.
        pr_shift_s: Lengthens the PR interval, by moving the P wave.
        removes_ectopic_beats: Whether each ectopic beat is replaced by the dominant beat, on time.
        added_beats: The origin of the premature beats to add. A ventricular beat has the shape of the guide.
        added_beat_count: The number of premature beats to add.
        replaces_repolarization: Whether the ST segment and the T wave are also taken from the guide.
        guide_index: The row of the guide in the references, if the edit uses one.
    """

    timing: Literal["recorded", "regular", "irregular"] = "recorded"
    heart_rate: float | None = None
    atrial_activity: AtrialActivity = "recorded"
    atrial_gain: float = 1.0
    pr_shift_s: float = 0.0
    removes_ectopic_beats: bool = False
    added_beats: Literal["atrial", "ventricular"] | None = None
    added_beat_count: int = 0
    replaces_repolarization: bool = False
    guide_index: int | None = None

    @property
    def moves_every_beat(self) -> bool:
        """Whether no beat stays at its recorded time."""
        return self.timing != "recorded" or self.heart_rate is not None
