"""Accuracy and speed of the `ecg` pack's network, and accuracy of the published architectures on ECG200 and ECG5000.

    python -m benchmarks.ecg_accuracy [RUN ...] [--data DIRECTORY] [--pack PACK]

A run is a UCR set with an architecture, such as ECG200-fcn, or one of these:

    speed      one run of the pack's network, beside an ensemble of three FCNs
    ptbxl      AUROC on the pack's held-out fold, as recorded and with other gains and noise
    chapman    AUROC on Chapman, for a --pack that was trained without it

DIRECTORY holds the whole of `ptbxl` and `chapman`. By default, every run that needs no further argument is made.
Each UCR run trains a pack as `argxai train` does, and keeps it for the other ECG benchmarks.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from tempfile import gettempdir

import numpy as np
from scipy.signal import butter, lfilter

import argxai
from argxai.families.series.network import OnnxIoConfig, OnnxSeriesClassifier
from argxai.modalities.series.datasets import SeriesDataset, read_series_dataset
from argxai.modalities.series.label_tables import PTBXL_SUPERCLASSES
from argxai.training.metrics import compute_auroc
from argxai.training.series.evaluation import predict_dataset
from argxai.training.series.splits import split_dataset
from benchmarks.paths import DATA_DIRECTORY

PACKS_DIRECTORY = Path(gettempdir(), "argxai-ecg-benchmarks")
PUBLISHED_ACCURACY = {
    **{"ECG200-fcn": 88.9, "ECG200-resnet": 87.4, "ECG200-inception": 91.0},
    **{"ECG5000-fcn": 94.0, "ECG5000-resnet": 93.4, "ECG5000-inception": 94.1},
}
EPOCHS = {"ECG5000-inception": 15}  # a quarter of the default, to keep the run to minutes on one core
RHYTHM_AND_BLOCK_LABELS = ("AF", "IAVB", "LBBB", "RBBB", "PVC")


def get_or_train_pack(run_name: str) -> Path:
    """Return the UCR run's pack directory, training the pack if it does not exist."""
    pack_directory = PACKS_DIRECTORY / run_name
    if not pack_directory.exists():
        from argxai.training.series.fit import SeriesTrainingConfig
        from argxai.training.series.pack import train_series_pack

        dataset_name, architecture = run_name.split("-")
        train_series_pack(
            read_series_dataset(DATA_DIRECTORY / "ucr" / f"{dataset_name}_TRAIN.tsv"),
            SeriesTrainingConfig(architecture, 5 if architecture == "inception" else 1, EPOCHS.get(run_name)),
            pack_directory,
            keep_rows=True,
            checkpoint_directory=PACKS_DIRECTORY / "checkpoints" / run_name,
        )
    return pack_directory


def report_speed(pack: argxai.Pack) -> None:
    import torch

    from argxai.training.export import export_onnx
    from argxai.training.series.networks import SeriesEnsemble, SeriesNetwork, SignalStandardiser

    members = [SeriesNetwork("fcn", 12, 5, 100) for _ in range(3)]  # untrained, since weights do not affect the time
    ensemble = SeriesEnsemble(SignalStandardiser(0, 1, 100), members, 5, True)
    signal = np.random.default_rng(0).normal(0, 0.2, (12, 1000)).astype(np.float32)
    content = export_onnx(ensemble, torch.from_numpy(signal[None]), {"signal": {}}, {"y": {}, "activation": {}})
    networks = {
        pack.spec.id: pack.model.network,
        "three FCNs": OnnxSeriesClassifier(content, pack.model.network.signal_format, 5, True, OnnxIoConfig()),
    }
    durations = {name: [] for name in networks}
    for _ in range(300):
        for name, network in networks.items():
            start = time.process_time()
            network.classify_signal(signal)
            durations[name].append(time.process_time() - start)
    for name, values in durations.items():
        print(f"{name:18} {1000 * np.median(values):.2f} ms for a record of 10 s")


def report_aurocs(title: str, pack: argxai.Pack, dataset: SeriesDataset, show_labels: bool = False) -> None:
    labels = pack.spec.hypothesis_ids
    true_labels, probabilities = dataset.encode_labels(labels), predict_dataset(pack.model.network, dataset)
    known_mask = dataset.encode_known_labels(labels).all(0)
    aurocs = dict(zip(labels, np.where(known_mask, compute_auroc(true_labels.T, probabilities.T), np.nan), strict=True))
    superclass_auroc, rhythm_auroc = (
        np.mean([aurocs[label] for label in group]) for group in (PTBXL_SUPERCLASSES, RHYTHM_AND_BLOCK_LABELS)
    )
    print(f"{title:28} {len(true_labels)} records: superclasses {superclass_auroc:.4f}, rhythm {rhythm_auroc:.4f}")
    if show_labels:
        print("  ", ", ".join(f"{label} {auroc:.3f}" for label, auroc in aurocs.items() if not np.isnan(auroc)))


def report_ptbxl_accuracy(pack: argxai.Pack, test_set: SeriesDataset) -> None:
    report_aurocs("as recorded", pack, test_set, show_labels=True)
    # Published figures leave out the records without a diagnostic statement, most of which are paced.
    diagnosed_set = test_set.select_records(test_set.encode_labels(PTBXL_SUPERCLASSES).any(1))
    report_aurocs("with a superclass", pack, diagnosed_set)
    signals, rate = test_set.signals, test_set.signal_format.rate
    for title, changed_signals in {
        "gain 0.8": 0.8 * signals,
        "gain 1.2": 1.2 * signals,
        "noise of 0.03 mV": signals + np.random.default_rng(0).normal(0, 0.03, signals.shape),
        "causal filter, 0.15 to 35 Hz": lfilter(*butter(1, (0.15, 35), "bandpass", fs=rate), signals),
    }.items():
        report_aurocs(title, pack, replace(test_set, signals=changed_signals.astype(np.float32)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="*", choices=[*PUBLISHED_ACCURACY, "speed", "ptbxl", "chapman"])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--pack", default="ecg")
    arguments = parser.parse_args()
    run_names = arguments.runs or [*PUBLISHED_ACCURACY, "speed", *(["ptbxl"] if arguments.data else [])]
    if not arguments.data and {"ptbxl", "chapman"}.intersection(run_names):
        parser.error("ptbxl and chapman require --data")
    pack = argxai.load_pack(arguments.pack)
    for run_name in filter(PUBLISHED_ACCURACY.__contains__, run_names):
        accuracy = argxai.load_pack(get_or_train_pack(run_name)).spec.card.accuracy
        print(f"{run_name:18} accuracy {accuracy:.1%}, published {PUBLISHED_ACCURACY[run_name]}%", flush=True)
    if "speed" in run_names:
        report_speed(pack)
    if "ptbxl" in run_names:
        dataset = read_series_dataset(arguments.data / "ptbxl", pack.model.network.signal_format)
        report_ptbxl_accuracy(pack, split_dataset(dataset, pack.spec.card.metrics["held_out_fold"]).test_set)
    if "chapman" in run_names:
        if any("Chapman" in credit for credit in pack.spec.card.credit):
            parser.error("chapman requires a --pack that was trained without it")
        dataset = read_series_dataset(arguments.data / "chapman", pack.model.network.signal_format)
        report_aurocs("Chapman", pack, dataset, show_labels=True)


if __name__ == "__main__":
    main()
