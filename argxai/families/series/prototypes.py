"""Build publishable guides, each the mean beat of at least ten patients."""

import numpy as np
from numpy.typing import NDArray

from argxai.families.series.network import OnnxSeriesClassifier
from argxai.families.series.references import MAX_CALIBRATION_RECORDS, ReferenceIndex
from argxai.families.series.trace import repeat_beat
from argxai.modalities.series.datasets import SeriesDataset
from argxai.models.disclosure import KEEP_ROWS_HINT, MIN_PATIENT_COUNT, iter_microaggregation_groups
from argxai.schema.errors import CaseError

MAX_PROTOTYPES_PER_CLASS = 60
MAX_PROTOTYPE_COUNT = 400  # approximate; shared among the classes by the square roots of their sizes
_MIN_LABEL_AGREEMENT = (
    0.9  # the fraction of a group that must have a label, or lack it, for the group to represent that
)
_DEFAULT_DURATION_S = 10  # of the signal on which an ECG prototype is classified, if the records are not available


def build_prototypes(
    references: ReferenceIndex,
    network: OnnxSeriesClassifier,
    class_names: tuple[str, ...],
    dataset: SeriesDataset | None = None,
) -> ReferenceIndex:
    """Return an index of mean waveforms over groups of correctly classified records of each class.

    A prototype represents a class only if the network also classifies it correctly.

    Args:
        references: The index of the individual training records.
        network: The classifier against which the prototypes are checked.
        class_names: The hypothesis ids, in the order of the network's output.
        dataset: Supplies each record's patient and labels. Without it, each record counts as one patient.

    Raises:
        CaseError: If fewer than 2 groups can be formed.
    """
    sampling_rate = network.signal_format.rate
    if dataset is None:
        patients, label_signs = references.names.tolist(), references.sides
        sample_count = round(_DEFAULT_DURATION_S * (sampling_rate or 0))
    else:
        entries_by_name = {entry.name: entry for entry in dataset.entries}
        entries = [entries_by_name[name] for name in references.names]
        patients, sample_count = [entry.patient for entry in entries], dataset.signals.shape[2]
        signs = [[1 if label in entry.labels else -1 for label in class_names] for entry in entries]
        label_signs = np.array(signs, dtype=np.int8)
    flat_waveforms = references.waveforms.reshape(len(patients), -1)
    groups: dict[str, NDArray[np.intp]] = {}
    class_weights = np.sqrt((references.sides == 1).sum(0))
    group_counts = np.clip(
        MAX_PROTOTYPE_COUNT * class_weights // max(1, class_weights.sum()), 1, MAX_PROTOTYPES_PER_CLASS
    )
    for class_index, label in enumerate(class_names):
        index_by_patient = {patients[index]: index for index in np.flatnonzero(references.sides[:, class_index] == 1)}
        record_indices = np.array(list(index_by_patient.values()))
        group_size = max(MIN_PATIENT_COUNT, len(record_indices) // int(group_counts[class_index]))
        groups |= {
            f"{label}-{group_number}": group
            for group_number, group in enumerate(
                iter_microaggregation_groups(flat_waveforms, record_indices, group_size), start=1
            )
        }
    if len(groups) < 2:
        raise CaseError(
            f"Prototypes require at least 2 groups of {MIN_PATIENT_COUNT} correctly classified patients, "
            f"got {len(groups)}.",
            field="data",
            cure=KEEP_ROWS_HINT,
        )
    group_members = list(groups.values())
    waveforms = np.stack([references.waveforms[record_indices].mean(0) for record_indices in group_members])
    intervals = np.array(
        [np.median(references.intervals[record_indices]) for record_indices in group_members], dtype=np.float32
    )
    signals = [
        repeat_beat(waveform, float(rr_interval), sample_count, sampling_rate) if sampling_rate else waveform
        for waveform, rr_interval in zip(waveforms, intervals, strict=True)
    ]
    predicted_labels = network.predict_labels(
        np.array([network.classify_signal(signal).probabilities for signal in signals])
    )
    positive_mask, negative_mask = (
        np.array([(label_signs[indices] == sign).mean(0) >= _MIN_LABEL_AGREEMENT for indices in group_members])
        for sign in (1, -1)
    )
    nearest_distances = [
        np.linalg.norm(
            waveforms[[record_index not in record_indices for record_indices in group_members]]
            - references.waveforms[record_index],
            axis=(1, 2),
        ).min(initial=np.inf)
        for record_index in range(0, len(flat_waveforms), 1 + len(flat_waveforms) // (2 * MAX_CALIBRATION_RECORDS))
    ]
    spread = np.sort(nearest_distances)  # infinite for a record that is in every group
    return ReferenceIndex(
        waveforms,
        np.array(list(groups)),
        (positive_mask & predicted_labels).astype(np.int8) - (negative_mask & ~predicted_labels),
        intervals,
        np.array([len(record_indices) for record_indices in group_members], dtype=np.int32),
        references.typical,
        spread,
        references.digest,
    )
