"""Extract embeddings from a time-series classifier."""

from collections.abc import Iterator, Sequence
from typing import cast

from argxai.families.series.model import SeriesClassifier
from argxai.families.series.trace import SignalTrace
from argxai.modalities.series.datasets import read_series_dataset
from argxai.modalities.series.signal_format import SeriesFormat
from argxai.models.embedding_adapter import EmbeddingAdapter, EmbeddingDataSource, EmbeddingSample, ProcessedCase
from argxai.schema.case import Case, Recording


class SeriesEmbeddingAdapter(EmbeddingAdapter):
    """The adapter for ECG and other time-series packs."""

    def iter_samples(self, source: EmbeddingDataSource) -> Iterator[EmbeddingSample]:
        """Yield one sample per readable record.

        Args:
            source: A labelled series dataset.
        """
        signal_format = SeriesFormat.from_spec(self.pack.spec)
        dataset = read_series_dataset(source.path, signal_format)
        self.skip_reasons += dataset.skip_reasons
        for entry, signal in zip(dataset.entries, dataset.signals, strict=True):
            case = Case(recordings=(Recording(entry.name, signal, signal_format.rate, signal_format.leads),))
            labels = frozenset(filter(None, map(self.hypothesis_index.get, entry.labels)))
            yield EmbeddingSample(entry.name, case, labels or None, entry.patient)

    def process_case(self, case: Case) -> ProcessedCase:
        """Return the prediction, the signal as a batch of one in the model's layout, and its measurements.

        Args:
            case: A case with one recording.
        """
        model, recording = cast(SeriesClassifier, self.pack.model), case.recordings[0]
        analysis = model.analyze_case(case)
        is_time_first = self.pack.spec.model.options.get("layout") == "time_first"
        batch = (recording.samples.T if is_time_first else recording.samples)[None]
        return ProcessedCase(
            model.get_probabilities(analysis),
            [{self.layer_reader.input_name: batch}],
            _measure_trace(analysis.trace, recording.channels),
        )


def _measure_trace(trace: SignalTrace, leads: Sequence[str]) -> dict[str, float]:
    """Return the heart rate, QRS duration and wave levels per lead, or the mean of each eighth of a series."""
    if not trace.beats:
        return {
            f"mean of eighth {int(segment_name) + 1}": float(trace.values[:, segment].mean())
            for segment_name, segment in trace.segments.items()
        }
    qrs_slice, rhythm = trace.segments["QRS"], trace.beats.rhythm
    features = {
        "heart rate": 60 / rhythm.interval_s,
        "QRS duration (ms)": 1000 * (qrs_slice.stop - qrs_slice.start) / rhythm.rate,
    }
    for lead, beat in zip(leads, trace.waveform, strict=True):
        features |= {
            f"QRS peak in {lead} (mV)": beat[qrs_slice].max(),
            f"QRS trough in {lead} (mV)": beat[qrs_slice].min(),
        }
        features |= {f"mean {wave} level in {lead} (mV)": beat[trace.segments[wave]].mean() for wave in ("ST", "T")}
    return features
