"""Occlusion attributions for rhythm labels: each feature of the rhythm is normalized and the model is rerun."""

from collections.abc import Iterator
from typing import NamedTuple

from argxai.families.series.details import RhythmFeatureDetails
from argxai.families.series.model import SeriesAnalysis
from argxai.families.series.rhythm.candidates import NORMAL_RATE_BPM
from argxai.families.series.rhythm.editor import RhythmEditor
from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Region


class RhythmOcclusion(NamedTuple):
    """A feature of the rhythm, with the region that shows it and the edit that normalizes it."""

    details: RhythmFeatureDetails
    region: Region
    edit: RhythmEdit


def iter_rhythm_occlusions(analysis: SeriesAnalysis, editor: RhythmEditor, label: str) -> Iterator[RhythmOcclusion]:
    """Yield the features of the rhythm that bear on a label.

    Args:
        analysis: The analysis of an ECG with detected beats.
        editor: Supplies the ECG's beats and the guides.
        label: One of `RHYTHM_LABELS`.
    """
    assert analysis.trace.beats
    rhythm, ectopic_mask = analysis.trace.beats.rhythm, editor.synthesizer.ectopic_mask
    duration_s = rhythm.length / rhythm.rate

    def build_occlusion(
        details: RhythmFeatureDetails, edit: RhythmEdit, start_s: float = 0, end_s: float = duration_s
    ) -> RhythmOcclusion:
        start_s, end_s = round_for_output(max(0, start_s)), round_for_output(min(duration_s, end_s))
        region = Region(recording=analysis.recording.name, start_s=start_s, end_s=end_s, part=details.feature)
        return RhythmOcclusion(details, region, edit)

    if label in ("SBRAD", "STACH"):
        yield build_occlusion(RhythmFeatureDetails(feature="rate"), RhythmEdit(heart_rate=NORMAL_RATE_BPM))
    elif label in ("PVC", "PAC") and ectopic_mask.any():
        times = (rhythm.peaks[ectopic_mask] / rhythm.rate).round(1).tolist()
        details = RhythmFeatureDetails(feature="ectopic_beats", times_s=times)
        yield build_occlusion(details, RhythmEdit(removes_ectopic_beats=True), times[0] - 0.3, times[-1] + 0.5)
    else:
        yield build_occlusion(RhythmFeatureDetails(feature="timing"), RhythmEdit("regular"))
    if label in ("AF", "AFL"):
        for guide_index in editor.find_sinus_guides(1):
            edit = RhythmEdit(atrial_activity="sinus", guide_index=guide_index)
            yield build_occlusion(RhythmFeatureDetails(feature="atrial_activity"), edit)
