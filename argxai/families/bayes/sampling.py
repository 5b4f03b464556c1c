"""Forward sampling from a network, and typicality estimation against sampled cases."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from argxai.families.bayes.inference import InferenceEngine
from argxai.families.bayes.network import BayesianNetwork
from argxai.models.base import Floats

ClampedState = tuple[str, int] | None  # a variable name, and the index of the state that it is clamped to

_LARGE_SAMPLE_SIZE, _SMALL_SAMPLE_SIZE = 4096, 128  # reference cases
_MAX_LOW_COST_ENTRIES = 200  # per case; a more expensive network starts with the small sample
_TIE_TOLERANCE = 1e-3  # in log probability; the reference values are kept in single precision
_SEED = 20_240


def sample_cases(
    network: BayesianNetwork, case_count: int, seed: int, condition: ClampedState = None
) -> tuple[Floats, Floats]:
    """Sample cases in topological order, with likelihood weighting.

    Args:
        network: The network to sample.
        case_count: The number of cases.
        seed: The random seed.
        condition: The variable and state to clamp, or None.

    Returns:
        State indices of shape (case_count, variable_count), and likelihood weights of shape (case_count,).
    """
    rng = np.random.default_rng(seed)
    sampled_states: dict[str, NDArray[np.intp]] = {}
    weights = np.ones(case_count)
    for variable in network.topological_order:
        parent_states = tuple(sampled_states[parent] for parent in variable.parents)
        if condition and condition[0] == variable.name:
            sampled_states[variable.name] = np.full(case_count, condition[1])
            weights = weights * variable.table[..., condition[1]][parent_states]
            continue
        cumulative_probabilities = np.moveaxis(variable.table.cumsum(axis=-1), -1, 0)
        thresholds = (cumulative_probabilities / cumulative_probabilities[-1])[(slice(-1), *parent_states)].reshape(
            len(cumulative_probabilities) - 1, case_count if parent_states else 1
        )
        sampled_states[variable.name] = (rng.random(case_count) >= thresholds).sum(axis=0)
    return np.array([sampled_states[variable.name] for variable in network.variables], dtype=np.float64).T, weights


class TypicalityEstimator:
    """Estimator that ranks a case among sampled cases with the same findings unknown."""

    def __init__(self, network: BayesianNetwork, engine: InferenceEngine) -> None:
        """Index the groups and create the caches.

        Args:
            network: The network to sample.
            engine: The engine compiled from `network`.
        """
        self._network = network
        self._engine = engine
        groups = engine.plan.groups
        self._group_variable_indices = [
            sorted(engine.variable_indices[variable.name] for variable in group.variables) for group in groups
        ]
        self._group_bitmasks = [
            sum(1 << index for index in variable_indices) for variable_indices in self._group_variable_indices
        ]
        self._is_low_cost = sum(group.total_step_entries for group in groups if group.steps) <= _MAX_LOW_COST_ENTRIES
        self._get_reference_cases = lru_cache(16)(self._sample_reference_cases)
        self._get_group_log_joint = lru_cache(max(1024, 8 * len(groups)))(self._compute_group_log_joint)
        # A case and its counterfactuals have the same known findings, so one explanation repeats these sums.
        self._get_reference_log_joint = lru_cache(16)(self._compute_reference_log_joint)

    def compute_typicality(self, codes: Floats, log_joint: float, condition: ClampedState) -> float:
        """Return the weighted fraction of sampled cases that are no more probable than this case.

        Args:
            codes: The case, of shape (variable_count,).
            log_joint: ln P(case, condition).
            condition: The variable and state to clamp while sampling, or None.
        """
        observed_bitmask = int.from_bytes(
            np.packbits(codes != self._engine.unknown_codes, bitorder="little").tobytes(), "little"
        )
        for sample_size in (_LARGE_SAMPLE_SIZE,) if self._is_low_cost else (_SMALL_SAMPLE_SIZE, _LARGE_SAMPLE_SIZE):
            weights = self._get_reference_cases(condition, sample_size)[1]
            log_probabilities = self._get_reference_log_joint(observed_bitmask, condition, sample_size)
            fraction = float((weights * (log_probabilities <= log_joint + _TIE_TOLERANCE)).sum() / (weights.sum() or 1))
            weighted_log_probabilities = (
                log_probabilities[weights > 0] if sample_size == _SMALL_SAMPLE_SIZE else log_probabilities[:0]
            )
            # Use the large sample only if the case is at most 3 standard deviations below the small sample's minimum.
            if fraction > 0 or (
                weighted_log_probabilities.size
                and log_joint < weighted_log_probabilities.min() - 3 * weighted_log_probabilities.std()
            ):
                break
        return min(fraction, 1.0)

    def _sample_reference_cases(self, condition: ClampedState, sample_size: int) -> tuple[NDArray[np.uint16], Floats]:
        codes, weights = sample_cases(self._network, sample_size, _SEED, condition)
        return codes.astype(np.uint16), weights / (weights.max() or 1)  # equal weights become 1, which sums exactly

    def _compute_reference_log_joint(
        self, observed_bitmask: int, condition: ClampedState, sample_size: int
    ) -> NDArray[np.float32]:
        log_probabilities = np.zeros(sample_size, dtype=np.float32)
        for group_index, group_bitmask in enumerate(self._group_bitmasks):
            log_probabilities += self._get_group_log_joint(
                group_index, observed_bitmask & group_bitmask, condition, sample_size
            )
        return log_probabilities

    def _compute_group_log_joint(
        self, group_index: int, observed_bitmask: int, condition: ClampedState, sample_size: int
    ) -> NDArray[np.float32]:
        engine, cases = self._engine, self._get_reference_cases(condition, sample_size)[0]
        observed_indices = [
            index for index in self._group_variable_indices[group_index] if observed_bitmask >> index & 1
        ]
        outcome_index = 0
        if condition and condition[0] == self._network.target:
            outcome_index = condition[1]
        elif condition:
            observed_indices = sorted({*observed_indices, engine.variable_indices[condition[0]]})
        return engine.compute_group_log_joint(
            group_index, observed_indices, cases.T.take(observed_indices, axis=0).T.astype(np.float64), [outcome_index]
        )[:, 0].astype(np.float32)
