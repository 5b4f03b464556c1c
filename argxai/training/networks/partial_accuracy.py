"""Measure the out-of-fold accuracy with a group of findings, or a random fraction of them, unknown."""

from collections.abc import Collection, Mapping
from itertools import product

import numpy as np
from numpy.typing import NDArray

from argxai.models.base import Floats, RowModel
from argxai.schema.accuracy import PartialAccuracy

_RETAINED_FRACTIONS = (1.0, 0.75, 0.5, 0.25)


class PartialAccuracyCounter:
    """Accumulates the correct predictions of each fold under each condition."""

    def __init__(self, groups: Mapping[str, Collection[str]], seed: int) -> None:
        """Create one condition for each retained fraction, without each group and with all of them.

        Args:
            groups: The finding ids of each group that a case may lack as a whole.
            seed: Seeds the choice of the retained findings.
        """
        self._groups, self._generator = groups, np.random.default_rng(seed)
        self._conditions = list(product([None, *groups], _RETAINED_FRACTIONS))
        self._correct_counts = np.zeros(len(self._conditions))
        self._known_counts = np.zeros(len(self._conditions))
        self._row_count = 0

    def add_fold(self, model: RowModel, rows: Floats, true_labels: NDArray[np.int64]) -> None:
        """Count the predictions for one fold's held-out rows.

        Args:
            model: The model that was fitted without these rows.
            rows: Shape (row_count, column_count), with NaN for unknown findings.
            true_labels: Hypothesis indices, shape (row_count,), or zeros and ones, shape (row_count, label_count).
        """
        draws = self._generator.random(rows.shape)
        self._row_count += len(rows)
        for index, (group, fraction) in enumerate(self._conditions):
            group_mask = np.array([group is not None and column.id in self._groups[group] for column in model.columns])
            reduced_rows = np.where((draws >= fraction) | group_mask, np.nan, rows)
            probabilities = model.predict_rows(reduced_rows)
            correct_mask = (
                probabilities.argmax(axis=1) == true_labels
                if true_labels.ndim == 1
                else ((probabilities >= 0.5) == true_labels).all(axis=1)
            )
            self._correct_counts[index] += correct_mask.sum()
            self._known_counts[index] += (~np.isnan(reduced_rows)).sum()

    def list_accuracies(self, complete_accuracy: float) -> tuple[PartialAccuracy, ...]:
        """Return one measurement for each condition.

        Args:
            complete_accuracy: The card's accuracy, which the condition with all findings repeats exactly.
        """
        accuracies = [complete_accuracy, *(self._correct_counts[1:] / self._row_count).round(4).tolist()]
        known_counts = (self._known_counts / self._row_count).round(1).tolist()
        return tuple(
            PartialAccuracy(without=group, retained=fraction, known_count=known_count, accuracy=accuracy)
            for (group, fraction), known_count, accuracy in zip(self._conditions, known_counts, accuracies, strict=True)
        )
