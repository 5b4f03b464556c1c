"""LIME attributions from the `lime` package, with fit, stability and agreement checks.

Only known findings are perturbed. The surrogate is fitted to log odds, because probabilities saturate near 0 and 1,
where a linear fit is poor, and because its weights are then on the scale of the weights of evidence.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from lime.lime_tabular import LimeTabularExplainer

from argxai.explainers.base import ExplainerContext
from argxai.explainers.sampled_weights import check_sampled_weights
from argxai.explainers.weights import compute_log_scores, convert_scores_to_log_odds, subtract_log_odds
from argxai.models.base import Floats, RowModel
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check

_BACKGROUND_ROWS = 1000


class LimeSurrogate:
    """A local linear surrogate of the model, fitted once per seed."""

    def __init__(
        self,
        context: ExplainerContext,
        column_indices: Sequence[int],
        sample_count: int,
        seed_count: int,
        min_fit: float,
    ) -> None:
        """Sample the background rows from which LIME draws its perturbations.

        Args:
            context: The pack specification, model, case and prediction to explain.
            column_indices: The columns of the known findings.
            sample_count: The number of perturbed rows in each run.
            seed_count: The number of runs, at least 2.
            min_fit: The minimum mean R² for the `surrogate` check to pass.
        """
        self._context, self._model, self._column_indices = context, context.needs(RowModel), list(column_indices)
        self._sample_count, self._seed_count, self._min_fit = sample_count, seed_count, min_fit
        # Include the case, so that each of its values occurs in LIME's training data.
        self._background = np.vstack([self._model.sample_rows(_BACKGROUND_ROWS, 0), context.row])[
            :, self._column_indices
        ]
        self._scores_by_seed: dict[int, Floats] = {}  # a seed gives the same rows for every hypothesis

    def compute_attributions(
        self, hypothesis_index: int, rival_index: int | None, exact_weights: Sequence[float]
    ) -> list[tuple[float, dict[str, Check]]]:
        """Return the mean weight over all seeds, and the checks, for each known finding.

        Args:
            hypothesis_index: The index of the hypothesis to explain.
            rival_index: The index of the rival to contrast with, or None for all rivals together.
            exact_weights: The weight of evidence of each known finding.
        """
        runs = [self._fit_surrogate(seed, hypothesis_index, rival_index) for seed in range(self._seed_count)]
        weights = np.array([weights for weights, _ in runs])
        fit = round_for_output(sum(fit for _, fit in runs) / len(runs))
        return [
            (weight, {"surrogate": Check(fit >= self._min_fit, fit), **checks})
            for weight, checks in check_sampled_weights(weights, exact_weights)
        ]

    def _fit_surrogate(self, seed: int, hypothesis_index: int, rival_index: int | None) -> tuple[Floats, float]:
        columns = [self._model.columns[column_index] for column_index in self._column_indices]
        explainer = LimeTabularExplainer(  # one per run, as reuse advances its random state
            self._background,
            mode="regression",
            categorical_features=[index for index, column in enumerate(columns) if column.states],
            discretize_continuous=False,  # quartile bins are uninformative for a central value
            feature_selection="none",
            random_state=seed,
        )
        explanation = explainer.explain_instance(
            self._context.row[self._column_indices],
            partial(self._predict_log_odds, seed, hypothesis_index, rival_index),
            num_samples=self._sample_count,
        )
        weights = dict(explanation.local_exp[1])  # in regression mode, label 0 holds the negated weights
        slopes = np.array([weights[index] for index in range(len(columns))])
        # The scaled row holds 1 for a state and, for a number, its distance from the mean.
        return slopes * explanation.domain_mapper.scaled_row, float(explanation.score)

    def _predict_log_odds(
        self, seed: int, hypothesis_index: int, rival_index: int | None, perturbed_rows: Floats
    ) -> Floats:
        if seed not in self._scores_by_seed:
            rows = np.tile(self._context.row, (len(perturbed_rows), 1))
            rows[:, self._column_indices] = perturbed_rows.clip(
                self._background.min(axis=0), self._background.max(axis=0)
            )
            self._scores_by_seed[seed] = compute_log_scores(self._context.spec, self._model, rows)
        scores = self._scores_by_seed[seed]
        if rival_index is None:
            return subtract_log_odds(
                convert_scores_to_log_odds(self._context.spec, scores)[:, hypothesis_index], np.zeros(1)
            )
        return subtract_log_odds(scores[:, hypothesis_index], scores[:, rival_index])
