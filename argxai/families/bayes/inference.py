"""Execute a compiled inference plan on a batch of cases.

Results are bitwise identical for any batch size: every operation is elementwise along the batch axis, and sums reduce
an outer axis, which NumPy accumulates in order. A batch of one would make that an inner axis, so it is duplicated.
"""

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from argxai.families.bayes.compiler import MIN_SAFE_PROBABILITY, InferencePlan, LookupTable, VariableGroup, compile_plan
from argxai.families.bayes.network import BayesianNetwork
from argxai.models.base import Floats

IndexArray = NDArray[np.intp]

_TARGET_BATCH_ENTRIES = 2**16  # approximate table size per step, chosen to fit in the CPU cache
_MAX_BATCH_CASES = 1024


def compute_log(values: Floats) -> Floats:
    """Return the elementwise natural logarithm, with -inf for 0 and no warning.

    Args:
        values: A non-negative array of any shape.
    """
    log_values: Floats = np.log(values, out=np.full(values.shape, -np.inf), where=values > 0)
    return log_values


class InferenceEngine:
    """Exact inference on cases encoded as codes.

    A code array has one column for each variable, which holds the state index, or the state count for unknown. The
    target's column is ignored.
    """

    def __init__(self, network: BayesianNetwork) -> None:
        """Compile the inference plan.

        Args:
            network: The network to compile.

        Raises:
            LimitError: If exact inference would exceed the memory limit.
        """
        self.plan = plan = compile_plan(network)
        self.variable_indices = {variable.name: position for position, variable in enumerate(network.variables)}
        self.unknown_codes = np.array([len(variable.states) for variable in network.variables], dtype=np.float64)
        code_count = len(network.variables) + len(plan.rounded_variables) + 1
        self._rounded_ancestor_mask, self._is_target_ancestor = self._find_rounded_ancestors(network, plan)
        self._executors = [_GroupExecutor(group, code_count) for group in plan.groups]
        self._multistep_executors = [executor for executor in self._executors if executor.group.steps]

        # Single-lookup groups are concatenated into one log table, with a column for each target state.
        tables, strides = [np.zeros((1, plan.outcome_count))], [np.zeros(code_count - 1)]
        for executor in self._executors:
            if executor.log_table is not None:
                column_count = plan.outcome_count if executor.outcome_strides[0, 0] else 1
                log_table = executor.log_table.reshape(-1, column_count)
                tables.append(np.broadcast_to(log_table, (len(log_table), plan.outcome_count)))
                strides.append(executor.strides[0] / column_count)
        self._log_tables = np.concatenate(tables)
        self._strides = np.array(strides)
        self._offsets = np.cumsum([0.0] + [len(table) for table in tables[:-1]])[:, None]

    def _find_rounded_ancestors(
        self, network: BayesianNetwork, plan: InferencePlan
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """Return a mask of the `plan.rounded_variables` that are each variable's ancestors, or the variable itself.

        The results have shapes (variable_count, rounded_count) and, for the target alone, (rounded_count,).
        """
        ancestor_mask = np.zeros((len(self.variable_indices), len(plan.rounded_variables)))
        for variable in network.topological_order if plan.rounded_variables else ():
            variable_mask = ancestor_mask[self.variable_indices[variable.name]]
            variable_mask[:] = [name == variable.name for name in plan.rounded_variables]
            for parent in variable.parents:
                np.maximum(variable_mask, ancestor_mask[self.variable_indices[parent]], out=variable_mask)
        if network.target is None:
            return ancestor_mask, np.zeros(len(plan.rounded_variables), dtype=bool)
        return ancestor_mask, ancestor_mask[self.variable_indices[network.target]] > 0

    def _append_barren_flags(self, codes: Floats) -> Floats:
        """Return `codes` of shape (case_count, variable_count) plus a barren-node flag per rounded variable."""
        if not self.plan.rounded_variables:
            return codes
        is_barren = ((codes != self.unknown_codes) @ self._rounded_ancestor_mask == 0) & ~self._is_target_ancestor
        return np.concatenate([codes, is_barren], axis=1)

    def compute_log_joint(self, codes: Floats) -> Floats:
        """Compute ln P(case, target state).

        Args:
            codes: Shape (case_count, variable_count).

        Returns:
            Shape (case_count, target_state_count), or (case_count, 1) without a target.
        """
        if len(codes) > _MAX_BATCH_CASES:
            return np.concatenate([self.compute_log_joint(batch) for batch in np.array_split(codes, len(codes) // 512)])
        codes = self._append_barren_flags(codes)
        addresses = (self._strides @ codes.T + self._offsets).astype(np.intp)  # integer-valued, so exact
        log_probabilities: Floats = self._log_tables.take(addresses, axis=0).sum(axis=0)
        for executor in self._multistep_executors:
            case_indices, outcome_indices = np.nonzero(log_probabilities > -np.inf)
            addresses = (executor.strides @ codes.T).astype(np.intp)
            log_probabilities[case_indices, outcome_indices] += executor.run_group(
                addresses.take(case_indices, axis=1) + executor.outcome_strides * outcome_indices
            )
        return log_probabilities

    def compute_group_log_joint(
        self, group_index: int, observed_indices: Sequence[int], states: Floats, outcome_indices: Sequence[int]
    ) -> Floats:
        """Compute one group's additive term of `compute_log_joint`.

        Args:
            group_index: An index into `plan.groups`.
            observed_indices: The indices of the observed variables. All others are unknown.
            states: State indices, of shape (case_count, len(observed_indices)).
            outcome_indices: The target states to evaluate.

        Returns:
            Shape (case_count, len(outcome_indices)).
        """
        executor, base_codes = self._executors[group_index], self.unknown_codes[None].copy()
        base_codes[0, observed_indices] = 0
        case_addresses = (
            executor.strides @ self._append_barren_flags(base_codes).T
            + executor.strides[:, observed_indices] @ states.T
        ).astype(np.intp)
        addresses = case_addresses[:, None] + (executor.outcome_strides * outcome_indices)[..., None]
        return executor.run_group(addresses.reshape(len(addresses), -1)).reshape(len(outcome_indices), len(states)).T


class _GroupExecutor:
    def __init__(self, group: VariableGroup, code_count: int) -> None:
        self.group = group
        strides = np.zeros((len(group.lookups), code_count))
        for row, lookup in zip(strides, group.lookups, strict=True):
            row[list(lookup.strides)] = list(lookup.strides.values())
        self.strides = strides[:, :-1].copy()
        self.outcome_strides = strides[:, -1:].astype(np.intp)
        self.log_table = None if group.steps else compute_log(group.lookups[0].table).ravel()  # nothing to eliminate
        self._batch_size = min(
            max(_TARGET_BATCH_ENTRIES // group.max_step_entries, 2 if group.max_step_entries > 2**18 else 32), 2048
        )
        nonzero_masks = [lookup.table.max(axis=0) > 0 for lookup in group.lookups]
        self._nonzero_mask = None if all(mask.all() for mask in nonzero_masks) else np.concatenate(nonzero_masks)
        self._mask_offsets = np.cumsum([0] + [len(mask) for mask in nonzero_masks[:-1]])[:, None]

    def run_group(self, addresses: IndexArray) -> Floats:
        """Return the group's log probability for each (case, outcome) pair, of shape (pair_count,).

        Args:
            addresses: Shape (lookup_count, pair_count): each lookup's column for each pair.
        """
        if self.log_table is not None:
            log_probabilities: Floats = self.log_table.take(addresses[0])
            return log_probabilities
        if self._nonzero_mask is None:
            return self._compute_log_probabilities(addresses)
        # In a network with many zeros, one lookup rules out most hypotheses, and these need no further work.
        is_possible = self._nonzero_mask.take(addresses + self._mask_offsets).all(axis=0)
        log_probabilities = np.full(addresses.shape[1], -np.inf)
        log_probabilities[is_possible] = self._compute_log_probabilities(addresses[:, is_possible])
        return log_probabilities

    def _compute_log_probabilities(self, addresses: IndexArray) -> Floats:
        """Return shape (pair_count,) for `addresses` of shape (lookup_count, pair_count), without underflow."""
        probabilities = self._run_batches(addresses, in_log_space=False)
        log_probabilities = compute_log(probabilities)
        if self.group.may_underflow and (underflow_mask := probabilities < MIN_SAFE_PROBABILITY).any():
            log_probabilities[underflow_mask] = self._run_batches(addresses[:, underflow_mask], in_log_space=True)
        return log_probabilities

    def _run_batches(self, addresses: IndexArray, *, in_log_space: bool) -> Floats:
        results = np.empty(addresses.shape[1])
        for start in range(0, len(results), self._batch_size):
            batch = addresses[:, start : start + self._batch_size]
            pair_count = batch.shape[1]
            results[start : start + pair_count] = self._run_steps(
                batch if pair_count > 1 else batch.repeat(2, axis=1), in_log_space
            )[:pair_count]
        return results

    def _run_steps(self, addresses: IndexArray, in_log_space: bool) -> Floats:
        multiply = np.add if in_log_space else np.multiply
        marginalize = cast(Callable[..., Floats], np.logaddexp.reduce if in_log_space else np.add.reduce)
        lookups: Sequence[LookupTable] = self.group.lookups
        intermediates: dict[int, Floats] = {}

        def load_operand(slot: int) -> Floats:
            if slot >= len(lookups):
                return intermediates.pop(slot)
            strides, table = lookups[slot]
            values = table.take(addresses[slot], axis=1) if strides else table
            return compute_log(values) if in_log_space else values

        slot = 0
        for slot, ((first_slot, shape), *remaining_operands) in enumerate(self.group.steps, len(lookups)):
            product = load_operand(first_slot).reshape(shape)
            for operand_slot, shape in remaining_operands:
                product = multiply(product, load_operand(operand_slot).reshape(shape), order="C")
            intermediates[slot] = marginalize(product, axis=0)
        return load_operand(slot).ravel()
