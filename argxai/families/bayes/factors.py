"""Factors over numbered axes, and the variable elimination order."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from argxai.models.base import Floats


class Factor(NamedTuple):
    """A table with one dimension for each entry of `axes`. Axes ascend, so a reshape suffices to align two factors."""

    axes: tuple[int, ...]
    table: Floats

    @classmethod
    def from_unsorted_axes(cls, axes: Sequence[int], table: Floats) -> Factor:
        """Return a factor with its axes sorted and its table transposed to match.

        Args:
            axes: The axis number of each dimension of `table`.
            table: An array with `len(axes)` dimensions.
        """
        order = sorted(range(len(axes)), key=axes.__getitem__)
        return cls(tuple(sorted(axes)), table.transpose(order))

    def expand_axes(self, axes: Sequence[int]) -> Floats:
        """Return the table reshaped for broadcasting, with size 1 on each axis that the factor lacks.

        Args:
            axes: An ascending superset of the factor's axes.
        """
        sizes = dict(zip(self.axes, self.table.shape, strict=True))
        return self.table.reshape([sizes.get(axis, 1) for axis in axes])

    def multiply_by(self, other_factor: Factor) -> Factor:
        """Return the factor product, over the union of both factors' axes.

        Args:
            other_factor: The second operand.
        """
        axes = tuple(sorted({*self.axes, *other_factor.axes}))
        return Factor(axes, np.multiply(self.expand_axes(axes), other_factor.expand_axes(axes), order="C"))

    def marginalize_first_axis(self) -> Factor:
        """Return the factor with its first axis summed out."""
        return Factor(self.axes[1:], self.table.sum(axis=0))


def compute_elimination_order(families: Iterable[Sequence[str]], cardinalities: Mapping[str, int]) -> dict[str, int]:
    """Choose a greedy elimination order: minimum weighted fill-in first, then the smallest table.

    Args:
        families: The names of each variable and its parents.
        cardinalities: The state count of each variable to eliminate.

    Returns:
        The size of the intermediate table for each variable, in elimination order.
    """
    neighbors: dict[str, set[str]] = {name: set() for name in cardinalities}
    for family in families:
        members = {name for name in family if name in cardinalities}
        for name in members:
            neighbors[name] |= members - {name}

    def compute_cost(name: str) -> tuple[int, int]:
        adjacent_names = neighbors[name]
        fill_weight = sum(
            cardinalities[first_neighbor] * cardinalities[second_neighbor]
            for first_neighbor in adjacent_names
            for second_neighbor in adjacent_names - neighbors[first_neighbor]
            if first_neighbor < second_neighbor
        )
        return fill_weight, cardinalities[name] * prod(cardinalities[neighbor] for neighbor in adjacent_names)

    costs = {name: compute_cost(name) for name in cardinalities}
    order = {}
    while costs:
        next_variable = min(costs, key=costs.__getitem__)
        fill_weight, order[next_variable] = costs.pop(next_variable)
        adjacent_names = neighbors.pop(next_variable)
        for name in adjacent_names:
            neighbors[name] = (neighbors[name] | adjacent_names) - {name, next_variable}
        for name in adjacent_names.union(*(neighbors[neighbor] for neighbor in adjacent_names if fill_weight)):
            costs[name] = compute_cost(name)
    return order
