"""Compile a network into lookup tables and a fixed sequence of array operations.

The target is treated as observed, and a case is evaluated once for each of its states. The network then decomposes
into groups of connected variables whose log probabilities add. Within a group, each variable has a *code*: its state
index, or the state count for unknown. Variables are eliminated at compile time, for all codes at once, while the tables
stay small, so a small group becomes one lookup table. The remaining eliminations become steps that run on a batch.
"""

from dataclasses import dataclass
from math import log, prod
from typing import NamedTuple

import numpy as np

from argxai.families.bayes.factors import Factor, compute_elimination_order
from argxai.families.bayes.network import BayesianNetwork, NetworkVariable
from argxai.models.base import Floats
from argxai.schema.errors import LimitError

MAX_MEMORY_BYTES = 2**30
MIN_SAFE_PROBABILITY = 1e-280  # a product above this is unaffected by underflow
_MAX_LOOKUP_ENTRIES = 2**15  # entries
_NORMALIZATION_TOLERANCE = 1e-12  # rows that sum to 1 within this need no correction


class LookupTable(NamedTuple):
    """A precomputed table whose column address is the sum of code times stride. The last code is the target's."""

    strides: dict[int, int]
    table: Floats


class StepOperand(NamedTuple):
    """An input of an elimination step: its slot, and the shape in which it is broadcast."""

    slot: int  # the group's lookups come first, then the results of its steps
    shape: tuple[int, ...]  # aligned with the step's other operands; the batch axis is last


@dataclass(frozen=True)
class VariableGroup:
    """A set of connected variables that is independent of the other groups given the target."""

    variables: tuple[NetworkVariable, ...]  # the variables whose tables the group multiplies
    lookups: tuple[LookupTable, ...]
    steps: tuple[tuple[StepOperand, ...], ...]  # each multiplies its operands and sums out the first axis
    max_step_entries: int
    total_step_entries: int
    may_underflow: bool


@dataclass(frozen=True)
class InferencePlan:
    """The compiled form of a network, which `InferenceEngine` executes."""

    elimination_order: dict[str, int]  # each variable's index in the order
    # Code layout: one for each variable, by index; then one for each of `rounded_variables`; last the target's. Those
    # are the non-leaf variables whose rows do not sum to exactly 1.
    rounded_variables: tuple[str, ...]  # their extra code is 1 if neither they nor a descendant is observed
    outcome_count: int  # the target's state count; 1 without a target
    groups: tuple[VariableGroup, ...]


def estimate_memory_bytes(network: BayesianNetwork) -> int:
    """Return the peak memory, in bytes, of exact inference on one case.

    Args:
        network: The network to compile.
    """
    max_table_entries = max(_plan_elimination(network).values(), default=1)
    batch_size, copy_count = 2, 3  # the smallest batch; two operands and their product
    return 8 * (
        batch_size * copy_count * max_table_entries + 2 * sum(variable.table.size for variable in network.variables)
    )


def check_memory_limit(network: BayesianNetwork) -> None:
    """Check that exact inference on one case fits in `MAX_MEMORY_BYTES`.

    Args:
        network: The network to compile.

    Raises:
        LimitError: If the estimated memory exceeds the limit.
    """
    if (required_bytes := estimate_memory_bytes(network)) > MAX_MEMORY_BYTES:
        raise LimitError(
            f"The network is too dense for exact inference: it would need {required_bytes / 2**30:,.1f} GiB of memory, "
            f"and the limit is {MAX_MEMORY_BYTES / 2**30:g} GiB.",
            cure="Remove some links, or merge states.",
        )


def _plan_elimination(network: BayesianNetwork) -> dict[str, int]:
    """Return the elimination order of the non-leaf variables; leaves are looked up and the target is observed."""
    inner_names = {parent for variable in network.variables for parent in variable.parents} - {network.target}
    cardinalities = {
        variable.name: len(variable.states) for variable in network.variables if variable.name in inner_names
    }
    return compute_elimination_order(
        [(*variable.parents, variable.name) for variable in network.variables], cardinalities
    )


def compile_plan(network: BayesianNetwork) -> InferencePlan:
    """Return the inference plan for a network.

    Args:
        network: The network to compile.

    Raises:
        LimitError: If exact inference would exceed `MAX_MEMORY_BYTES`.
    """
    return _PlanCompiler(network).build_plan()


class _FactorNode(NamedTuple):
    """A factor that is either precomputed (`table`) or computed from `operands` by a run-time step."""

    axes: tuple[int, ...]
    table: Floats | None
    min_log_value: float  # lower bound on the logarithm of every nonzero entry
    variables: tuple[NetworkVariable, ...]
    operands: tuple[_FactorNode, ...] = ()


class _PlanCompiler:
    """Plan compiler. Axes are numbered with the variables in elimination order first, followed by the codes."""

    def __init__(self, network: BayesianNetwork) -> None:
        check_memory_limit(network)
        self.network = network
        self.elimination_order = {name: index for index, name in enumerate(_plan_elimination(network))}
        self.first_code_axis = len(self.elimination_order)
        self.rounded_variables = tuple(
            variable.name
            for variable in network.variables
            if variable.name in self.elimination_order
            and np.abs(variable.table.sum(axis=-1) - 1).max() > _NORMALIZATION_TOLERANCE
        )
        self.outcome_count = 1 if network.target is None else len(network.hypotheses)
        self.axis_sizes = [len(network.by_name[name].states) for name in self.elimination_order]
        self.axis_sizes += (
            [len(variable.states) + 1 for variable in network.variables]
            + [2] * len(self.rounded_variables)
            + [self.outcome_count]
        )
        self.target_axis = len(self.axis_sizes) - 1

    def build_plan(self) -> InferencePlan:
        buckets: list[list[_FactorNode]] = [
            [] for _ in range(self.first_code_axis + 1)
        ]  # the last holds finished groups

        def add_to_bucket(node: _FactorNode) -> None:
            buckets[min(node.axes[0], self.first_code_axis)].append(node)

        for variable_index, variable in enumerate(self.network.variables):
            for factor_index, factor in enumerate(self._build_factors(variable_index, variable)):
                min_log_value = log(np.min(factor.table, where=factor.table > 0, initial=1))
                add_to_bucket(
                    _FactorNode(factor.axes, factor.table, min_log_value, () if factor_index else (variable,))
                )
        for bucket in buckets[:-1]:
            add_to_bucket(self._eliminate_first_axis(self._merge_factors(bucket)))
        groups = sorted(map(self._build_group, buckets[-1]), key=lambda group: group.total_step_entries)
        return InferencePlan(self.elimination_order, self.rounded_variables, self.outcome_count, tuple(groups))

    def _build_factors(self, variable_index: int, variable: NetworkVariable) -> list[Factor]:
        parent_axes = [self.elimination_order.get(name, self.target_axis) for name in variable.parents]
        code_axis, table, state_count = self.first_code_axis + variable_index, variable.table, len(variable.states)
        if variable.name == self.network.target:
            return [Factor.from_unsorted_axes([*parent_axes, self.target_axis], table)]
        if variable.name not in self.elimination_order:
            return [
                Factor.from_unsorted_axes(
                    [*parent_axes, code_axis], np.concatenate([table, np.ones_like(table[..., :1])], axis=-1)
                )
            ]
        variable_axis = self.elimination_order[variable.name]
        factors = [
            Factor.from_unsorted_axes([*parent_axes, variable_axis], table),
            Factor((variable_axis, code_axis), np.c_[np.eye(state_count), np.ones(state_count)]),
        ]
        if variable.name in self.rounded_variables:
            # A barren variable (unobserved, with no observed descendant) must sum to exactly 1 despite rounded rows.
            barren_axis = (
                self.first_code_axis + len(self.network.variables) + self.rounded_variables.index(variable.name)
            )
            normalized_table = table / table.sum(axis=-1, keepdims=True)
            factors[0] = Factor.from_unsorted_axes(
                [*parent_axes, variable_axis, barren_axis], np.stack([table, normalized_table], axis=-1)
            )
        return factors

    def _count_entries(self, axes: set[int] | tuple[int, ...], *, include_codes: bool = True) -> int:
        return prod(self.axis_sizes[axis] for axis in axes if include_codes or axis < self.first_code_axis)

    def _merge_factors(self, bucket: list[_FactorNode]) -> list[_FactorNode]:
        """Return `bucket` with precomputed tables multiplied wherever the product fits in `_MAX_LOOKUP_ENTRIES`."""
        merged_nodes: list[_FactorNode] = []
        for node in sorted(
            bucket, key=lambda candidate: (self._count_entries(candidate.axes, include_codes=False), candidate.axes)
        ):
            for index, merged_node in enumerate(merged_nodes):
                if (
                    node.table is None
                    or merged_node.table is None
                    or node.min_log_value + merged_node.min_log_value < log(MIN_SAFE_PROBABILITY)
                ):
                    continue
                if self._count_entries({*node.axes, *merged_node.axes}) <= _MAX_LOOKUP_ENTRIES:
                    product = Factor(node.axes, node.table).multiply_by(Factor(merged_node.axes, merged_node.table))
                    merged_nodes[index] = _FactorNode(
                        *product, node.min_log_value + merged_node.min_log_value, merged_node.variables + node.variables
                    )
                    break
            else:
                merged_nodes.append(node)
        return merged_nodes

    def _eliminate_first_axis(self, nodes: list[_FactorNode]) -> _FactorNode:
        first_node = nodes[0]
        if len(nodes) == 1 and first_node.table is not None:
            return _FactorNode(
                *Factor(first_node.axes, first_node.table).marginalize_first_axis(),
                first_node.min_log_value,
                first_node.variables,
            )
        axes = tuple(sorted({axis for node in nodes for axis in node.axes}))[1:]
        variables = tuple(variable for node in nodes for variable in node.variables)
        operands = tuple(sorted(nodes, key=lambda node: self._count_entries(node.axes, include_codes=False)))
        return _FactorNode(axes, None, sum(node.min_log_value for node in nodes), variables, operands)

    def _build_group(self, root: _FactorNode) -> VariableGroup:
        nodes = [root]
        for node in nodes:
            nodes.extend(node.operands)
        precomputed_tables = [(node, node.table) for node in nodes if node.table is not None]
        step_nodes = [node for node in reversed(nodes) if node.table is None]
        slots = {id(node): slot for slot, node in enumerate([node for node, _ in precomputed_tables] + step_nodes)}
        steps, step_sizes = [], [1]
        for node in step_nodes:
            axes = sorted({axis for operand in node.operands for axis in operand.axes if axis < self.first_code_axis})
            shapes = [
                [self.axis_sizes[axis] if axis in operand.axes else 1 for axis in axes] for operand in node.operands
            ]
            operand_shapes = zip(node.operands, shapes, strict=True)
            steps.append(tuple(StepOperand(slots[id(operand)], (*shape, -1)) for operand, shape in operand_shapes))
            step_sizes.append(self._count_entries(tuple(axes)))
        lookups = tuple(self._build_lookup(node.axes, table) for node, table in precomputed_tables)
        return VariableGroup(
            root.variables,
            lookups,
            tuple(steps),
            max(step_sizes),
            sum(step_sizes),
            root.min_log_value < log(MIN_SAFE_PROBABILITY),
        )

    def _build_lookup(self, axes: tuple[int, ...], table: Floats) -> LookupTable:
        code_axes = tuple(axis for axis in axes if axis >= self.first_code_axis)
        strides = {
            axis - self.first_code_axis: self._count_entries(code_axes[index + 1 :])
            for index, axis in enumerate(code_axes)
        }
        return LookupTable(strides, np.ascontiguousarray(table).reshape(-1, self._count_entries(code_axes)))
