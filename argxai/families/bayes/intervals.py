"""Credible intervals of the posterior, from Dirichlet draws of each row of the probability tables."""

from collections.abc import Iterable
from functools import lru_cache, reduce

import numpy as np

from argxai.families.bayes.factors import Factor
from argxai.families.bayes.inference import InferenceEngine
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable, apply_bayes_rule
from argxai.models.base import Floats
from argxai.models.softmax import compute_softmax

DRAW_COUNT = 1000
_TAIL_DRAW_COUNT = 25  # draws below and above a 95% interval
_SEED = 95
_MAX_BLOCK_ENTRIES = 2**23  # per group; a larger group is resampled in blocks for each case
_MAX_CACHED_ENTRIES = 2**21
_MAX_CACHED_CASES = 8
_MIN_GAMMA_DRAW = 1e-30  # with a small sample size, a draw can underflow to 0 and make a valid case impossible


def has_sample_sizes(network: BayesianNetwork) -> bool:
    """Return whether every table has the sample sizes that intervals require.

    Args:
        network: For a variable derived by Bayes' rule, its components are checked instead.
    """
    components = (component for variable in network.variables for component in variable.derived_from or (variable,))
    return all(component.sample_sizes is not None for component in components)


def sample_table(variable: NetworkVariable, rng: np.random.Generator, draw_count: int) -> Floats:
    """Return Dirichlet draws of a variable's table, of shape (*variable.table.shape, draw_count).

    Args:
        variable: Must have sample sizes, or components that have them.
        rng: The random number generator.
        draw_count: The number of draws.
    """
    if variable.derived_from:
        component_ratios = [
            sample_table(component, rng, draw_count) / component.table[..., None] for component in variable.derived_from
        ]
        table: Floats = variable.table[..., None] * apply_bayes_rule(component_ratios[0], component_ratios[1:])
    else:
        concentrations = (variable.table * np.asarray(variable.sample_sizes)[..., None])[..., None]
        table = rng.standard_gamma(concentrations, (*variable.table.shape, draw_count)) + _MIN_GAMMA_DRAW * (
            concentrations > 0
        )
        if variable.shared_rows:
            first_indices, row_count = list(variable.shared_rows), len(variable.shared_rows)
            rows, draws = concentrations.reshape(row_count, -1), table.reshape(row_count, -1)
            shared_mask = (rows == rows[first_indices]).all(axis=1)
            draws[shared_mask] = draws[first_indices][shared_mask]
    table /= table.sum(axis=-2, keepdims=True)
    return table


class CredibleIntervalEstimator:
    """Monte Carlo estimator of 95% credible intervals, seeded and cached for each group of variables."""

    def __init__(self, network: BayesianNetwork, engine: InferenceEngine) -> None:
        """Order each group's variables and create the caches.

        Args:
            network: A network for which `has_sample_sizes` is true.
            engine: The engine compiled from `network`.
        """
        self._network = network
        self._engine = engine
        topological_ranks = {variable.name: index for index, variable in enumerate(network.topological_order)}
        self._group_variables = [
            sorted(group.variables, key=lambda member: -topological_ranks[member.name]) for group in engine.plan.groups
        ]
        self._group_variable_indices = [
            [engine.variable_indices[member.name] for member in members] for members in self._group_variables
        ]
        self._sampled_tables: dict[int, list[Floats]] = {}
        self._get_group_log_draws = lru_cache(_MAX_CACHED_ENTRIES // (DRAW_COUNT * len(network.hypotheses)) + 1)(
            self._compute_group_log_draws
        )
        # One explanation reads the same draws for its hypotheses, their subtypes and its doubts.
        self.get_posteriors = lru_cache(_MAX_CACHED_CASES)(self._sample_posteriors)

    def _sample_posteriors(self, codes: tuple[int, ...], variable_name: str) -> Floats:
        """Return a variable's posterior under each draw, read-only and of shape (state_count, DRAW_COUNT).

        Args:
            codes: One case, with a code for each variable of the network.
            variable_name: The target or a label.
        """
        log_probabilities = np.zeros((len(self._network.by_name[variable_name].states), DRAW_COUNT))
        for group_index, variable_indices in enumerate(self._group_variable_indices):
            if (
                variable_name == self._network.target
                or self._engine.variable_indices[variable_name] in variable_indices
            ):
                log_probabilities += self._get_group_log_draws(
                    group_index, tuple([codes[index] for index in variable_indices]), variable_name
                )
        posteriors = compute_softmax(log_probabilities, axis=0)
        posteriors.flags.writeable = False
        return posteriors

    @staticmethod
    def compute_bounds(posteriors: Floats) -> Floats:
        """Return the 2.5% and 97.5% quantiles, of shape (hypothesis_count, 2).

        Args:
            posteriors: Shape (hypothesis_count, DRAW_COUNT).
        """
        return np.sort(posteriors, axis=1)[:, [_TAIL_DRAW_COUNT, -1 - _TAIL_DRAW_COUNT]]

    def _compute_group_log_draws(self, group_index: int, codes: tuple[int, ...], variable_name: str) -> Floats:
        members = self._group_variables[group_index]
        observed_codes = {
            member.name: code for member, code in zip(members, codes, strict=True) if code < len(member.states)
        }
        entry_count = (
            sum(member.table.size for member in members) + self._engine.plan.groups[group_index].max_step_entries
        )
        block_size = min(max(_MAX_BLOCK_ENTRIES // entry_count, 1), DRAW_COUNT)
        block_results = [
            self._eliminate_variables(members, tables, observed_codes, variable_name)
            for tables in self._iter_table_blocks(group_index, block_size)
        ]
        with np.errstate(divide="ignore"):
            return np.log(np.concatenate(block_results, axis=1))

    def _iter_table_blocks(self, group_index: int, block_size: int) -> Iterable[list[Floats]]:
        if group_index in self._sampled_tables:
            yield self._sampled_tables[group_index]
            return
        rng = np.random.default_rng([_SEED, group_index])
        for start in range(0, DRAW_COUNT, block_size):
            tables = [
                sample_table(variable, rng, min(block_size, DRAW_COUNT - start))
                for variable in self._group_variables[group_index]
            ]
            if block_size == DRAW_COUNT:
                self._sampled_tables[group_index] = tables
            yield tables

    def _eliminate_variables(
        self, members: list[NetworkVariable], tables: list[Floats], observed_codes: dict[str, int], variable_name: str
    ) -> Floats:
        """Return P(observed_codes, variable) up to a constant for each draw, of shape (state_count, draw_count)."""
        order = self._engine.plan.elimination_order
        query_axis, draw_axis = len(order), len(order) + 1  # axes after those that are summed out
        buckets = {
            query_axis: [
                Factor((query_axis, draw_axis), np.ones((len(self._network.by_name[variable_name].states), 1)))
            ]
        }

        def add_to_bucket(factor: Factor) -> None:
            buckets.setdefault(min(factor.axes[0], query_axis), []).append(factor)

        relevant_names = {variable_name, *observed_codes}
        for variable, table in zip(members, tables, strict=True):  # children first
            if variable.name in relevant_names:
                relevant_names.update(variable.parents)
                family = (*variable.parents, variable.name)
                axes = [
                    query_axis if family_member == variable_name else order[family_member]
                    for family_member in family
                    if family_member not in observed_codes
                ]
                add_to_bucket(
                    Factor.from_unsorted_axes(
                        [*axes, draw_axis],
                        table[tuple(observed_codes.get(family_member, slice(None)) for family_member in family)],
                    )
                )
        while len(buckets) > 1:
            add_to_bucket(_multiply_factors(buckets.pop(min(buckets)), len(members)).marginalize_first_axis())
        result = _multiply_factors(buckets[query_axis], len(members)).table
        return np.broadcast_to(result, (len(result), tables[0].shape[-1]))


def _multiply_factors(factors: list[Factor], group_size: int) -> Factor:
    if group_size < 9:  # too few factors of at least `_MIN_GAMMA_DRAW` to underflow
        return reduce(Factor.multiply_by, factors)

    def multiply_and_rescale(left_factor: Factor, right_factor: Factor) -> Factor:
        axes, table = left_factor.multiply_by(right_factor)
        return Factor(axes, table / table.reshape(-1, table.shape[-1]).max(axis=0))

    return reduce(multiply_and_rescale, factors)
