"""The engine for tree ensembles."""

from dataclasses import replace

import numpy as np

from argxai.families.tabular.engines.base import CounterfactualProblem, CounterfactualSolution, EngineInputs
from argxai.families.tabular.engines.trees.arrays import Indices
from argxai.families.tabular.engines.trees.binned_trees import BinnedTrees
from argxai.families.tabular.engines.trees.bins import compute_finding_bins
from argxai.families.tabular.engines.trees.bounds import ClassGoal, MarginBounds
from argxai.families.tabular.engines.trees.candidates import AllowedBins
from argxai.families.tabular.engines.trees.ensemble import TreeEnsemble, apply_link
from argxai.families.tabular.engines.trees.importers.dispatch import import_ensemble
from argxai.families.tabular.engines.trees.leaf_bitsets import WORD_BITS, LeafBitsets
from argxai.families.tabular.engines.trees.local_search import LocalSearch
from argxai.families.tabular.engines.trees.merging import merge_small_trees
from argxai.families.tabular.engines.trees.reachability import compute_reachability
from argxai.families.tabular.engines.trees.search import MultipleChangeSearch
from argxai.families.tabular.engines.trees.single_changes import SingleChangeEvaluator
from argxai.models.base import Floats

SEARCH_BUDGET_WORDS = 100_000_000  # one word bounds up to 64 leaves of one tree, for one set of rows
MAX_NODE_COUNT = 1_000_000  # a forest of more than two classes counts once for each class


class TreeEngine:
    """Computes the outputs, marginals and counterfactuals of a tree ensemble on the bins of its findings."""

    name = "trees"

    def __init__(self, ensemble: TreeEnsemble, inputs: EngineInputs, budget: int = SEARCH_BUDGET_WORDS) -> None:
        """Precompute all that does not depend on the case.

        Args:
            ensemble: The trees of `inputs.estimator`.
            inputs: Supplies the transform, the background and the allowed values.
            budget: The number of words that one counterfactual search may evaluate.
        """

        def compute_inputs(rows: Floats) -> Floats:
            return ensemble.encode_table(inputs.build_estimator_input(rows))

        source_indices = np.maximum(inputs.transform.source_indices, 0)  # a constant is a function of any finding
        self._ensemble, self._budget = ensemble, budget
        self._bins = bins = compute_finding_bins(
            ensemble, compute_inputs, source_indices, inputs.background, inputs.allowed_values
        )
        bin_inputs = compute_inputs(bins.build_representative_rows())
        self._trees = trees = BinnedTrees(ensemble, bins, bin_inputs, source_indices)
        reachability = compute_reachability(trees)
        self._single_changes = SingleChangeEvaluator(trees, reachability.child_intervals)
        if len(merged_trees := merge_small_trees(ensemble.trees, WORD_BITS)) < len(ensemble.trees):
            trees = BinnedTrees(replace(ensemble, trees=merged_trees), bins, bin_inputs, source_indices)
            reachability = compute_reachability(trees)
        self._leaf_bitsets = [LeafBitsets(trees, reachability, index) for index in range(len(ensemble.base_scores))]
        self._allowed_bins = AllowedBins(bins, inputs.allowed_values, inputs.background)
        self._frequencies = np.zeros(bins.offsets[-1])
        for column_index, (values, frequencies) in enumerate(inputs.distributions):
            np.add.at(self._frequencies, bins.find_bins(values, column_index), frequencies)
        self._last_single_changes: tuple[bytes, Floats] = (b"", np.empty(0))

    def predict_rows(self, rows: Floats) -> Floats:
        """Return the model's outputs, shape (row_count, class_count).

        Args:
            rows: Encoded cases, shape (row_count, column_count).
        """
        return self._convert_scores(self._trees.compute_scores(self._bins.find_bins(rows)))

    def predict_leave_one_out(self, rows: Floats) -> Floats:
        """Return the mean outputs when each finding in turn is marginalized, shape (column_count, class_count).

        Args:
            rows: The completions of one case, shape (completion_count, column_count).
        """
        weighted_outputs = self._predict_single_changes(self._bins.find_bins(rows)) * self._frequencies[:, None]
        outputs: Floats = np.add.reduceat(weighted_outputs, self._bins.offsets[:-1])
        return outputs

    def find_counterfactual(self, problem: CounterfactualProblem) -> CounterfactualSolution:
        """Return the counterfactual with the fewest changes and then the smallest distance, within the budget.

        Args:
            problem: The case, the goal and the constraints.
        """
        goal = ClassGoal(problem.class_index, problem.cutoff)
        completion_bins = self._bins.find_bins(problem.completed_rows)

        def complete_rows(rows: Floats) -> Floats:
            return np.where(np.isnan(problem.row), problem.completed_rows, rows[:, None]).reshape(-1, rows.shape[1])

        def predict_single_changes(row: Floats) -> Floats:
            return self._predict_single_changes(self._bins.find_bins(complete_rows(row[None])))

        def evaluate_rows(rows: Floats) -> Floats:
            outputs = self.predict_rows(complete_rows(rows))
            margins = goal.compute_margins(outputs.reshape(len(rows), -1, outputs.shape[1]).mean(axis=1))
            return margins if problem.is_allowed is None else np.where(problem.is_allowed(rows), margins, -1.0)

        changes = self._allowed_bins.list_changes(problem.row, completion_bins[0])
        local_search = LocalSearch(problem, goal, changes, completion_bins[0], predict_single_changes)
        changed_row = local_search.find_single_change()
        if changed_row is not None or len(column_indices := local_search.rank_findings()) < 2:
            return CounterfactualSolution(changed_row, is_proved=True)
        bounds = MarginBounds(self._ensemble, self._leaf_bitsets, goal, completion_bins, self._budget)
        search = MultipleChangeSearch(bounds, changes, column_indices, problem.row, completion_bins, evaluate_rows)
        changed_row, is_proved = search.find_counterfactual()
        if is_proved:
            return CounterfactualSolution(changed_row, is_proved=True)
        if changed_row is None and (changed_row := local_search.find_greedy_counterfactual()) is None:
            return CounterfactualSolution(None, is_proved=False)
        is_count_proved = bool(np.count_nonzero(np.abs(changed_row - problem.row) > 0) <= search.min_change_count)
        return CounterfactualSolution(changed_row, is_proved=False, is_count_proved=is_count_proved)

    def _predict_single_changes(self, completion_bins: Indices) -> Floats:
        """Return the mean outputs with one finding moved to each bin, shape (bin_count, class_count).

        The last result is cached, because the weights and the counterfactuals of a case both start from it.
        """
        key, outputs = self._last_single_changes
        if key != completion_bins.tobytes():
            outputs = self._convert_scores(self._single_changes.compute_scores(completion_bins))
            outputs = outputs.mean(axis=0) if len(outputs) > 1 else outputs[0]
            self._last_single_changes = (completion_bins.tobytes(), outputs)
        return outputs

    def _convert_scores(self, scores: Floats) -> Floats:
        outputs = apply_link(self._ensemble.link, scores)
        if self._ensemble.is_classifier and self._ensemble.link == "identity":  # a sum of fractions has rounding errors
            outputs = outputs.clip(0, 1)
        return np.concatenate([1 - outputs, outputs], axis=-1) if self._ensemble.is_binary else outputs


def build_engine(inputs: EngineInputs) -> TreeEngine | None:
    """Return the engine, or None if the estimator is unsupported, calibrated or larger than `MAX_NODE_COUNT`.

    Args:
        inputs: The estimator, its transform and the background.
    """
    ensemble = None if inputs.calibrator else import_ensemble(inputs.estimator)
    if ensemble is None or sum(len(tree.values) for tree in ensemble.trees) > MAX_NODE_COUNT:
        return None
    return TreeEngine(ensemble, inputs)
