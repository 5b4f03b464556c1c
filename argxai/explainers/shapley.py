"""Shapley values from the `shap` package, with stability and agreement checks.

Only known findings are masked. The values are on the scale of log odds, as the weights of evidence are.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Lock

import numpy as np
import shap

from argxai.explainers.base import ExplainerContext
from argxai.explainers.sampled_weights import check_sampled_weights
from argxai.explainers.weights import compute_log_scores, convert_scores_to_log_odds, subtract_log_odds
from argxai.models.base import Floats, RowModel
from argxai.schema.evidence import Check

_BACKGROUND_ROWS = 100  # of each run
_SAMPLES_PER_COALITION = 20  # a coalition costs one model row per background row, so it counts as several samples

_random_state_lock = Lock()


class ShapleyEstimator:
    """Interventional Shapley values by permutation sampling. Each seed draws its own background rows."""

    def __init__(
        self, context: ExplainerContext, column_indices: Sequence[int], sample_count: int, seed_count: int
    ) -> None:
        """Run shap once per seed, for all hypotheses together.

        Args:
            context: The pack specification, model, case and prediction to explain.
            column_indices: The columns of the known findings.
            sample_count: The budget of each run. A run always completes at least one permutation in both directions.
            seed_count: The number of runs, at least 2.
        """
        self._context, self._model, self._column_indices = context, context.needs(RowModel), list(column_indices)
        coalition_count = max(sample_count // _SAMPLES_PER_COALITION, 2 * len(column_indices) + 1)
        values = np.array([self._estimate_values(seed, coalition_count) for seed in range(seed_count)])
        # Each has shape (seed_count, finding_count, hypothesis_count).
        self._log_odds_values, self._score_values = np.split(values, 2, axis=2)

    def compute_attributions(
        self, hypothesis_index: int, rival_index: int | None, exact_weights: Sequence[float]
    ) -> list[tuple[float, dict[str, Check]]]:
        """Return the mean Shapley value over all seeds, and the checks, for each known finding.

        Args:
            hypothesis_index: The index of the hypothesis to explain.
            rival_index: The index of the rival to contrast with, or None for all rivals together.
            exact_weights: The weight of evidence of each known finding.
        """
        values = (
            self._log_odds_values[..., hypothesis_index]
            if rival_index is None
            else self._score_values[..., hypothesis_index] - self._score_values[..., rival_index]
        )
        return check_sampled_weights(values, exact_weights)

    def _estimate_values(self, seed: int, coalition_count: int) -> Floats:
        background = self._model.sample_rows(_BACKGROUND_ROWS, seed)[:, self._column_indices]
        with _isolate_global_random_state():
            explainer = shap.PermutationExplainer(
                self._predict_outputs, shap.maskers.Independent(background), seed=seed
            )
            explanation = explainer(
                self._context.row[None, self._column_indices],
                max_evals=coalition_count,
                batch_size=coalition_count,
                silent=True,
            )
        values: Floats = explanation.values[0]
        return values

    def _predict_outputs(self, masked_rows: Floats) -> Floats:
        """Return the log odds and then the log scores relative to the best, shape (row_count, 2 * hypothesis_count)."""
        rows = np.tile(self._context.row, (len(masked_rows), 1))
        rows[:, self._column_indices] = masked_rows
        scores = compute_log_scores(self._context.spec, self._model, rows)
        log_odds = subtract_log_odds(convert_scores_to_log_odds(self._context.spec, scores), np.zeros(1))
        return np.hstack([log_odds, subtract_log_odds(scores, scores.max(axis=1, keepdims=True))])


@contextmanager
def _isolate_global_random_state() -> Iterator[None]:
    """Give one thread at a time NumPy's global generator, which shap seeds and draws from, and restore it after."""
    with _random_state_lock:
        state = np.random.get_state()
        try:
            yield
        finally:
            np.random.set_state(state)
