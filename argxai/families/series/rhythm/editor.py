"""Run the network on edited rhythms of one case, with results that the explainers share."""

from functools import cached_property
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.base import ExplainerContext
from argxai.families.series.labels import get_standard_labels
from argxai.families.series.model import SeriesAnalysis, SeriesClassifier
from argxai.families.series.network import NetworkOutput
from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.families.series.rhythm.synthesis import RhythmSynthesizer
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.measurements import EcgMeasurements, measure_ecg
from argxai.schema.spec import PackSpec

_LABELS_WITHOUT_SINUS_P_WAVE = ("AF", "AFL", "PACE", "IAVB", "WPW")


class EditedSignal(NamedTuple):
    """An edited ECG, of shape (lead_count, sample_count), and the network's output for it."""

    values: Floats
    output: NetworkOutput


class RhythmEditor:
    """Applies rhythm edits to the ECG of one analysis, and finds their guides. Each edit is classified once."""

    def __init__(self, analysis: SeriesAnalysis, spec: PackSpec) -> None:
        """Store the arguments. Nothing is computed until it is needed.

        Args:
            analysis: The analysis of an ECG with detected beats.
            spec: Supplies the hypothesis order and the standard labels.
        """
        self._analysis = analysis
        self._index_by_label = {
            label: spec.hypothesis_ids.index(hypothesis) for hypothesis, label in get_standard_labels(spec).items()
        }
        self._edited_signals: dict[RhythmEdit, EditedSignal] = {}

    @cached_property
    def measurements(self) -> EcgMeasurements:
        """The measurements of the unchanged ECG at the network's sampling rate, as for every changed one."""
        analysis = self._analysis
        if analysis.recording.native is None and analysis.measurements:
            return analysis.measurements
        return self.measure_signal(analysis.trace.values)

    @cached_property
    def synthesizer(self) -> RhythmSynthesizer:
        """The decomposition of the unchanged ECG."""
        trace = self._analysis.trace
        assert trace.beats
        ectopic_times = [beat.time_s for beat in self.measurements.beats if beat.is_premature or not beat.is_dominant]
        return RhythmSynthesizer(trace.values, trace.beats, self._analysis.network.signal_format.leads, ectopic_times)

    def measure_signal(self, values: Floats) -> EcgMeasurements:
        """Return the measurements of a signal in the network's format.

        Args:
            values: In mV, shape (lead_count, sample_count).
        """
        signal_format = self._analysis.network.signal_format
        assert signal_format.rate
        return measure_ecg(values, signal_format.rate, signal_format.leads)

    def apply_edit(self, edit: RhythmEdit) -> EditedSignal:
        """Return the edited ECG with its network output.

        Args:
            edit: The change to the rhythm.
        """
        if edit not in self._edited_signals:
            analysis = self._analysis
            guide = None if edit.guide_index is None else np.asarray(analysis.guides.waveforms[edit.guide_index])
            values = analysis.trace.values + self.synthesizer.compute_change(edit, guide)
            self._edited_signals[edit] = EditedSignal(values, analysis.network.classify_signal(values))
        return self._edited_signals[edit]

    def find_sinus_guides(self, count: int) -> list[int]:
        """Return the indices of the nearest references with a sinus P wave: normal ones, if there are any.

        Args:
            count: The maximum number of references.
        """
        sinus_mask = ~self._build_label_mask(*_LABELS_WITHOUT_SINUS_P_WAVE)
        normal_mask = sinus_mask & self._build_label_mask("NORM")
        eligible_mask = normal_mask if normal_mask.any() else sinus_mask
        return [index for index, _ in islice(self._analysis.neighbour_search.iter_nearest(eligible_mask), count)]

    def find_wide_beat_guides(self) -> list[int]:
        """Return the index of the nearest reference of each kind of wide QRS complex that the pack knows."""
        return [
            index
            for label in ("LBBB", "PACE", "RBBB")
            for index, _ in islice(self._analysis.neighbour_search.iter_nearest(self._build_label_mask(label)), 1)
        ]

    def _build_label_mask(self, *labels: str) -> NDArray[np.bool_]:
        """Return the (reference_count,) mask of the references that have any of the standard labels."""
        indices = [self._index_by_label[label] for label in labels if label in self._index_by_label]
        return np.asarray((self._analysis.guides.sides[:, indices] == 1).any(1))


def get_rhythm_editor(context: ExplainerContext) -> RhythmEditor:
    """Return the rhythm editor that all explainers of this call share.

    Args:
        context: The context of a case whose recording is an ECG.
    """
    if RhythmEditor not in context.cache:
        context.cache[RhythmEditor] = RhythmEditor(context.get_analysis(SeriesClassifier), context.spec)
    return cast(RhythmEditor, context.cache[RhythmEditor])
