"""Train the classifier of reversed limb cables on correct ECGs and their simulated reversals.

    python -m argxai.training.series.cable_classifier PTBXL_DIRECTORY CHAPMAN_DIRECTORY

This overwrites the weights in the package. It learns from PTB-XL's folds 1 to 7 and Chapman's odd-numbered records,
and sets its threshold on fold 8. Fold 9 and Chapman's even-numbered records are left for the benchmark.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

from argxai.modalities.series.datasets import read_series_dataset
from argxai.modalities.series.leads import STANDARD_LEADS
from argxai.modalities.series.measurements import cables
from argxai.modalities.series.measurements.measure import delineate_ecg
from argxai.modalities.series.qrs_detection import Floats
from argxai.modalities.series.signal_format import SeriesFormat

SAMPLING_RATE = 100
VALIDATION_FOLD = 8
FALSE_POSITIVE_RATE = 0.002  # on the validation records, a few of which have truly reversed cables
HIDDEN_UNIT_COUNT = 32


def build_features(signals: Iterable[Floats]) -> Floats:
    """Return the features of each ECG under each class, of shape (record_count, class_count, feature_count).

    Args:
        signals: Twelve-lead ECGs at `SAMPLING_RATE`, in mV. One without distinct beats is skipped.
    """
    rows = [STANDARD_LEADS.index(lead) for lead in cables.INDEPENDENT_LEADS]
    features = []
    for ecg in filter(None, (delineate_ecg(signal, SAMPLING_RATE) for signal in signals)):
        beat = ecg.median_beat.values[rows]
        beats = (np.vstack([transform @ beat[:2], beat[2:]]) for transform in cables.LIMB_TRANSFORMS.values())
        features.append([cables.extract_cable_features(class_beat, ecg.waves) for class_beat in beats])
    return np.array(features)


def fit_classifier(training_features: Floats, validation_features: Floats) -> dict[str, Floats]:
    """Return the weights, and the threshold that gives `FALSE_POSITIVE_RATE` on the validation records.

    Args:
        training_features: The result of `build_features`.
        validation_features: The same, for other patients.
    """
    record_count, class_count, feature_count = training_features.shape
    perceptron = MLPClassifier((HIDDEN_UNIT_COUNT,), alpha=0.05, early_stopping=True, random_state=0)
    perceptron.fit(training_features.reshape(-1, feature_count), np.tile(np.arange(class_count), record_count))
    classifier = {
        "hidden_weights": perceptron.coefs_[0],
        "hidden_biases": perceptron.intercepts_[0],
        "output_weights": perceptron.coefs_[1],
        "output_biases": perceptron.intercepts_[1],
    }
    correct_probabilities = cables.compute_class_probabilities(validation_features[:, 0], classifier)[:, 0]
    return classifier | {"min_correct_probability": np.asarray(np.quantile(correct_probabilities, FALSE_POSITIVE_RATE))}


def main() -> None:
    """Train on the two directories that the command line names, and save the weights."""
    signal_format = SeriesFormat(leads=STANDARD_LEADS, rate=SAMPLING_RATE)
    ptbxl, chapman = (read_series_dataset(Path(argument), signal_format) for argument in sys.argv[1:])
    folds = np.array([entry.fold for entry in ptbxl.entries])
    odd_mask = np.array([int(entry.name.removeprefix("JS")) % 2 == 1 for entry in chapman.entries])
    classifier = fit_classifier(
        build_features([*ptbxl.signals[folds < VALIDATION_FOLD], *chapman.signals[odd_mask]]),
        build_features(ptbxl.signals[folds == VALIDATION_FOLD]),
    )
    np.savez(cables.CLASSIFIER_PATH, allow_pickle=False, **classifier)


if __name__ == "__main__":
    main()
