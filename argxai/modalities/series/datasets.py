"""Read labelled series datasets: UCR files, and directories of WFDB records with a label table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from argxai.io.documents import read_bytes
from argxai.modalities.series.label_tables import (
    ECG_LABELS,
    LABEL_TABLE_READERS,
    NORMAL_LABEL,
    RHYTHM_LABELS,
    SeriesRecordMetadata,
)
from argxai.modalities.series.leads import normalize_lead_name
from argxai.modalities.series.reader import list_input_files, read_signal
from argxai.modalities.series.signal_format import RawSignal, SeriesFormat, convert_signal, resolve_sampling_rate
from argxai.modalities.series.signal_table import read_signal_table
from argxai.schema.case import SignalHints
from argxai.schema.errors import CaseError

UCR_TEST_FOLD = 2


@dataclass(frozen=True)
class SeriesDataset:
    """Labelled signals in one format, with one item of `entries` per signal."""

    signal_format: SeriesFormat
    signals: NDArray[np.float32]  # (record_count, lead_count, sample_count)
    entries: list[SeriesRecordMetadata]
    classes: tuple[str, ...]
    multilabel: bool
    credit: tuple[str, ...] = ()
    skip_reasons: tuple[str, ...] = ()  # the error message of each unreadable record

    def encode_labels(self, class_names: Sequence[str] | None = None) -> NDArray[np.bool_]:
        """Return the Boolean label matrix, of shape (record_count, class_count).

        Args:
            class_names: The column order. Defaults to the dataset's `classes`.
        """
        return np.array([[label in entry.labels for label in class_names or self.classes] for entry in self.entries])

    def encode_known_labels(self, class_names: Sequence[str] | None = None) -> NDArray[np.bool_]:
        """Return the (record_count, class_count) mask of the labels whose presence or absence each record states.

        Args:
            class_names: The column order. Defaults to the dataset's `classes`.
        """
        return np.array(
            [[label not in entry.unknown_labels for label in class_names or self.classes] for entry in self.entries]
        )

    def select_records(self, record_mask: Sequence[bool]) -> SeriesDataset:
        """Return the subset of records selected by a mask.

        Args:
            record_mask: One flag per record.
        """
        record_indices = np.flatnonzero(record_mask)
        return replace(
            self,
            signals=self.signals[record_indices],
            entries=[self.entries[record_index] for record_index in record_indices],
        )

    def drop_contradictory_records(self) -> SeriesDataset:
        """Return the dataset without the records that are labelled with both a normal and an abnormal waveform."""
        return self.select_records(
            [NORMAL_LABEL not in entry.labels or len(entry.labels - RHYTHM_LABELS) == 1 for entry in self.entries]
        )


def read_series_dataset(
    path: Path, signal_format: SeriesFormat | None = None, hints: SignalHints | None = None
) -> SeriesDataset:
    """Return a labelled dataset with all records converted to one format.

    Args:
        path: A UCR file, or a directory that contains a label table or one UCR dataset.
        signal_format: The target format. Defaults to the format of the first record.
        hints: The sampling rate and unit, for records that do not state them.

    Raises:
        CaseError: If there is no valid label table or UCR dataset, or most records are unreadable.
    """
    if not path.is_dir():
        return _read_ucr(path, signal_format)
    for table_name, read_entries in LABEL_TABLE_READERS.items():
        if (path / table_name).is_file():
            try:
                entries, credit = read_entries(path / table_name)
            except (KeyError, ValueError, SyntaxError, TypeError) as error:
                raise CaseError(f"{path / table_name} has a missing column or an invalid cell: {error}.") from None
            return replace(_read_records(path, entries, signal_format, hints or SignalHints()), credit=credit)
    training_files = sorted(path.glob("*_TRAIN.t[sx][vt]"))
    if len({file.stem for file in training_files}) == 1:
        return _read_ucr(training_files[0], signal_format)
    raise CaseError(
        f"{path} contains neither a label table ({', '.join(LABEL_TABLE_READERS)}) nor exactly one UCR dataset.",
        field="data",
        cure=f"Name one of: {', '.join(file.name for file in training_files)}." if training_files else None,
    )


def _read_ucr(path: Path, signal_format: SeriesFormat | None) -> SeriesDataset:
    """Return a UCR dataset. A `_TRAIN` file is fold 1, and its sibling `_TEST` file is fold 2.

    Raises:
        CaseError: If a row is not a label followed by at least 8 values.
    """
    test_path = path.with_name(path.name.replace("_TRAIN", "_TEST"))
    entries, signals = [], []
    for fold, file in (
        {1: path, UCR_TEST_FOLD: test_path} if test_path != path and test_path.is_file() else {None: path}
    ).items():
        for row_number, (label, *values) in enumerate(read_signal_table(file.name, read_bytes(file)).values, start=1):
            record_name = f"{file.stem}:{row_number}"
            if len(values) < 8 or not np.isfinite(label):
                raise CaseError(
                    f"{record_name} is not a label followed by at least 8 values, as in a UCR file.", field="data"
                )
            signal_format = signal_format or SeriesFormat(length=len(values))
            signals.append(convert_signal(RawSignal(record_name, np.array([values])), signal_format, SignalHints()))
            entries.append(SeriesRecordMetadata(record_name, frozenset([f"{label:g}"]), record_name, fold))
    assert signal_format
    class_names = sorted({label for entry in entries for label in entry.labels}, key=float)
    return SeriesDataset(signal_format, np.stack(signals), entries, tuple(class_names), multilabel=False)


def _read_records(
    data_directory: Path, entries: list[SeriesRecordMetadata], signal_format: SeriesFormat | None, hints: SignalHints
) -> SeriesDataset:
    valid_entries, signals, skip_reasons = [], [], []
    for entry in entries:
        path = data_directory / entry.name
        try:
            files = list_input_files(path if path.is_file() else path.with_name(f"{path.name}.hea"))
            raw_signal = read_signal({file.name: read_bytes(file) for file in files}, hints)
            sampling_rate = resolve_sampling_rate(raw_signal.name, raw_signal.rate, hints)
            signal_format = signal_format or SeriesFormat(
                leads=tuple(map(normalize_lead_name, raw_signal.leads or ["signal"])), rate=sampling_rate
            )
            signals.append(convert_signal(raw_signal, signal_format, hints))
            valid_entries.append(replace(entry, name=path.name.removesuffix(".hea")))
        except CaseError as error:
            skip_reasons.append(str(error))
    if not signal_format or len(skip_reasons) > len(valid_entries):
        error_suffix = f" First error: {skip_reasons[0]}" if skip_reasons else ""
        raise CaseError(
            f"Only {len(valid_entries)} of {len(entries)} labelled records in {data_directory} "
            f"are readable.{error_suffix}"
        )
    present_labels = {label for entry in valid_entries for label in entry.labels}
    class_names = (
        *(label for label in ECG_LABELS if label in present_labels),
        *sorted(present_labels.difference(ECG_LABELS)),
    )
    min_sample_count = min(signal.shape[1] for signal in signals)
    stacked_signals = np.stack([signal[:, :min_sample_count] for signal in signals])
    return SeriesDataset(
        signal_format,
        stacked_signals,
        valid_entries,
        class_names,
        any(len(entry.labels) != 1 for entry in valid_entries),
        skip_reasons=tuple(skip_reasons),
    )
