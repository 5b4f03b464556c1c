"""The rhythm edits that may add or remove each label, from the smallest to the largest."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from argxai.families.series.rhythm.editor import RhythmEditor
from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.families.series.rhythm.synthesis import FLUTTER_RATE_BPM

NORMAL_RATE_BPM, MAX_NORMAL_PR_MS = 72, 200
SINUS_RATE_RANGE_BPM = (62, 90)
_TARGET_RATES_BPM = {  # by (label, whether it is removed), in order of distance from the textbook limit
    ("SBRAD", True): (62, 66, 72, 80),
    ("SBRAD", False): (55, 50, 45, 40),
    ("STACH", True): (95, 88, 80, 70),
    ("STACH", False): (105, 112, 120, 135),
}
_PR_SHIFTS_SECONDS = (0.04, 0.07, 0.1, 0.14)
_FLUTTER_GAINS = (1, 1.5, 2.2)
_SINUS_GUIDE_COUNT = 3


def iter_candidate_edits(editor: RhythmEditor, label: str, removes_label: bool) -> Iterator[RhythmEdit]:
    """Yield the edits that may reverse a label. A label that no rhythm edit concerns has none.

    Args:
        editor: Supplies the ECG's beats, its measurements and the guides.
        label: One of `STANDARD_ECG_LABELS`.
        removes_label: Whether the label is to be removed rather than added.
    """
    match label, removes_label:
        case "SBRAD" | "STACH", _:
            yield from _iter_rate_edits(editor, label, removes_label)
        case "AF" | "AFL", True:
            yield from iter_sinus_edits(editor)
        case "AF", False:
            yield from _iter_fibrillation_edits(editor)
        case "AFL", False:
            yield from _iter_flutter_edits(editor)
        case "PVC" | "PAC", True:
            if editor.synthesizer.ectopic_mask.any():
                yield RhythmEdit(removes_ectopic_beats=True)
            yield RhythmEdit("regular", removes_ectopic_beats=True)
            yield from iter_sinus_edits(editor)
        case "PVC" | "PAC", False:
            yield from _iter_ectopic_edits(editor, label == "PVC")
        case "IAVB", _:
            yield from _iter_pr_edits(editor, removes_label)
        case "CD", True if (editor.measurements.pr_ms or 0) > MAX_NORMAL_PR_MS:
            yield from islice(_iter_pr_edits(editor, removes_label), 2)


def iter_sinus_edits(editor: RhythmEditor) -> Iterator[RhythmEdit]:
    """Yield edits to a regular sinus rhythm: at the recorded rate and then a normal one, with more of each guide.

    Args:
        editor: Supplies the ECG's beats and the guides.
    """
    for rank, guide_index in enumerate(editor.find_sinus_guides(_SINUS_GUIDE_COUNT)):
        edit = RhythmEdit("regular", atrial_activity="sinus", guide_index=guide_index)
        if rank == 0 and editor.synthesizer.interval_s > 0.5:  # at a faster rate, the P wave would lie on the T wave
            yield edit
        edit = replace(edit, heart_rate=get_sinus_rate(editor))
        if rank == 0:
            yield edit
        yield replace(edit, atrial_gain=1.5)
        yield replace(edit, atrial_gain=1.5, heart_rate=NORMAL_RATE_BPM, replaces_repolarization=True)


def get_sinus_rate(editor: RhythmEditor) -> float | None:
    """Return the rate in `SINUS_RATE_RANGE_BPM` that is nearest to the ECG's, or None if the ECG's is in that range.

    Args:
        editor: Supplies the ECG's beats.
    """
    heart_rate = 60 / editor.synthesizer.interval_s
    sinus_rate = float(np.clip(heart_rate, *SINUS_RATE_RANGE_BPM))
    return None if sinus_rate == heart_rate else sinus_rate


def _iter_base_edits(editor: RhythmEditor) -> Iterator[RhythmEdit]:
    """Yield no edit and then a regular sinus rhythm, which the sinus labels and premature atrial beats presuppose."""
    yield RhythmEdit()
    for guide_index in editor.find_sinus_guides(1):
        edit = RhythmEdit("regular", atrial_activity="sinus", atrial_gain=1.3, guide_index=guide_index)
        yield edit
        yield replace(edit, replaces_repolarization=True)


def _iter_rate_edits(editor: RhythmEditor, label: str, removes_label: bool) -> Iterator[RhythmEdit]:
    recorded_rate, is_faster = 60 / editor.synthesizer.interval_s, (label == "SBRAD") == removes_label
    rates = _TARGET_RATES_BPM[label, removes_label]
    for base_edit in _iter_base_edits(editor):
        for rate in [rate for rate in rates if (rate > recorded_rate) == is_faster] or rates[1:]:
            yield replace(base_edit, heart_rate=rate, removes_ectopic_beats=True)


def _iter_fibrillation_edits(editor: RhythmEditor) -> Iterator[RhythmEdit]:
    yield RhythmEdit("irregular", atrial_activity="absent")
    faster_rate = max(100.0, 60 / editor.synthesizer.interval_s)
    for heart_rate, gain in product((None, faster_rate, 130), (1, 2)):
        yield RhythmEdit("irregular", heart_rate, "fibrillation", gain)


def _iter_flutter_edits(editor: RhythmEditor) -> Iterator[RhythmEdit]:
    """Yield flutter with the conduction ratio that changes the ventricular rate least, and then the other ratios."""
    rates = [FLUTTER_RATE_BPM / conduction_ratio for conduction_ratio in (4, 3, 2)]
    rates.sort(key=lambda rate: abs(60 / rate - editor.synthesizer.interval_s))
    for heart_rate, gain in product(rates, _FLUTTER_GAINS):
        yield RhythmEdit("regular", heart_rate, "flutter", gain)
    for heart_rate, gain in product((65, 90), _FLUTTER_GAINS):
        yield RhythmEdit("irregular", heart_rate, "flutter", gain)


def _iter_ectopic_edits(editor: RhythmEditor, is_ventricular: bool) -> Iterator[RhythmEdit]:
    if is_ventricular:
        base_edits = (RhythmEdit(), RhythmEdit("regular", get_sinus_rate(editor)))
        for base_edit, count, guide_index in product(base_edits, (1, 3), [*editor.find_wide_beat_guides(), None]):
            yield replace(base_edit, added_beats="ventricular", added_beat_count=count, guide_index=guide_index)
        return
    for base_edit, count in product(_iter_base_edits(editor), (1, 2, 3)):
        heart_rate = get_sinus_rate(editor) if base_edit.moves_every_beat else None
        yield replace(base_edit, heart_rate=heart_rate, added_beats="atrial", added_beat_count=count)


def _iter_pr_edits(editor: RhythmEditor, removes_label: bool) -> Iterator[RhythmEdit]:
    """Yield shifts of the P wave. A long PR interval begins before the beat grid, so it gets the guide's P wave."""
    if not removes_label and editor.measurements.has_p_waves:
        yield from (RhythmEdit(pr_shift_s=shift) for shift in _PR_SHIFTS_SECONDS)
    for guide_index in editor.find_sinus_guides(1):
        edit = RhythmEdit(atrial_activity="sinus", atrial_gain=1.3, guide_index=guide_index)
        shifts = (0, -0.02, -0.04) if removes_label else _PR_SHIFTS_SECONDS[1:]
        yield from (replace(edit, pr_shift_s=shift) for shift in shifts)
        edit = replace(edit, timing="regular", heart_rate=NORMAL_RATE_BPM, replaces_repolarization=True)
        yield from (replace(edit, pr_shift_s=shift) for shift in shifts[1:])
