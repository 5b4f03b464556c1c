"""Branch and bound for the fewest changes, and then the shortest distance, under linear constraints on the gains.

For each change count, the search first selects sets of findings and then splits each finding's segment of values until
it holds one value. A box, which has one segment per changed finding, is pruned by Lagrangian relaxation: for any
multipliers, the distance of a feasible point is at least the sum of its findings' minimal reduced costs. Multipliers
that give the distance no weight test feasibility.

The budget is the beam width. A result is proved if a pass never had to drop a box that its bounds had not pruned.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.families.tabular.engines.base import CounterfactualSolution
from argxai.families.tabular.engines.linear.segments import CaseSegments, Indices, Segments, split_segments
from argxai.models.base import Floats

BEAM_WIDTHS = (16, 1024)  # the first pass finds a solution, whose distance prunes the second

_MAX_UNPROVED_COUNTS = 3  # change counts with neither a solution nor a proof, after which the search stops
_DISTANCE_TOLERANCE = 1e-9
_MULTIPLIER_COUNT = 96  # approximately, over all directions
_MAX_PAIRED_CONSTRAINTS = 4


class _Boxes(NamedTuple):
    first_indices: Indices  # the segments, shape (box_count, change_count)
    last_indices: Indices
    bounds: Floats  # the Lagrangian bound for each multiplier, shape (box_count, multiplier_count)


class AdditiveSearch:
    """The search for one case and one goal."""

    def __init__(
        self,
        segments: CaseSegments,
        required_gains: Floats,
        is_allowed: Callable[[Floats], NDArray[np.bool_]] | None,
    ) -> None:
        """Choose the multipliers, and bound each finding's reduced cost.

        Args:
            segments: The gains and distances of the case's changes.
            required_gains: What the summed gains must exceed, shape (constraint_count,).
            is_allowed: Maps changed rows to a mask of those without a forbidden combination, or None to allow all.
        """
        self._segments, self._required_gains, self._is_allowed = segments, required_gains, is_allowed
        self._initial_segments = segments.list_initial_segments()
        self._segment_columns = segments.table.column_indices[self._initial_segments.first_indices]
        self._columns, column_starts = np.unique(self._segment_columns, return_index=True)
        directions = _list_directions(required_gains)
        multipliers = self._select_multipliers(directions, column_starts)
        self._direction_count = len(directions)
        self._gain_weights = np.concatenate([directions, multipliers]).T
        self._distance_weights = np.repeat([0.0, 1.0], [len(directions), len(multipliers)])
        self._initial_costs = self._bound_costs(self._initial_segments)
        self._column_costs = np.minimum.reduceat(self._initial_costs, column_starts)
        self._best_indices: Indices | None = None
        self._best_distance = np.inf
        self._is_pass_complete = True

    def find_counterfactual(self) -> CounterfactualSolution:
        """Return the best changed row, and what is proved about it."""
        # suffix_costs[count][index] is the least cost of `count` findings from `index` on.
        suffix_costs = [np.zeros((len(self._columns) + 1, len(self._distance_weights)))]
        unproved_count = 0
        while len(suffix_costs) <= len(self._columns) and unproved_count < _MAX_UNPROVED_COUNTS:
            for beam_width in BEAM_WIDTHS:
                self._is_pass_complete = True
                if len(boxes := self._select_columns(suffix_costs, beam_width)):
                    self._refine_boxes(boxes, beam_width)
                if self._is_pass_complete:
                    break
            if self._best_indices is not None:
                is_count_proved = not unproved_count
                return CounterfactualSolution(
                    self._build_rows(self._best_indices[None])[0],
                    is_count_proved and self._is_pass_complete,
                    is_count_proved,
                )
            unproved_count += not self._is_pass_complete
            costs = np.full_like(suffix_costs[-1], np.inf)
            costs[:-1] = np.minimum.accumulate((self._column_costs + suffix_costs[-1][1:])[::-1])[::-1]
            suffix_costs.append(costs)
        return CounterfactualSolution(None, not unproved_count)

    def _select_multipliers(self, directions: Floats, column_starts: Indices) -> Floats:
        """Return multipliers around the findings' distances per gain, one of which is optimal for linear terms."""
        distances, gains = self._segments.compute_changes(np.column_stack(self._initial_segments))
        efficiencies = np.maximum.reduceat((gains @ directions.T / distances[..., None]).max(axis=1), column_starts)
        count = max(_MULTIPLIER_COUNT // (2 * len(directions)), 4)
        multipliers = [np.zeros((1, directions.shape[1]))]
        for direction, column_efficiencies in zip(directions, efficiencies.T, strict=True):
            if len(ratios := np.sort(1 / column_efficiencies[column_efficiencies > _DISTANCE_TOLERANCE])):
                magnitudes = np.append(ratios[:count], ratios[0] * np.geomspace(0.5, 32, count))
                multipliers.append(magnitudes[:, None] * direction)
        return np.concatenate(multipliers)

    def _select_columns(self, suffix_costs: list[Floats], beam_width: int) -> Indices:
        """Return the sets of `len(suffix_costs)` findings that survive the bounds, as indices into `_columns`."""
        column_sets = np.full((1, 1), -1)  # a sentinel precedes the first finding
        bounds = (self._required_gains @ self._gain_weights)[None]
        for remaining_costs in reversed(suffix_costs):
            parents, columns = np.nonzero(column_sets[:, -1:] < np.arange(len(self._columns)))
            bounds = bounds[parents] + self._column_costs[columns]
            survivors = self._select_survivors(bounds + remaining_costs[columns + 1], beam_width)
            column_sets = np.column_stack([column_sets[parents[survivors]], columns[survivors]])
            bounds = bounds[survivors]
            if not len(survivors):
                break
        return column_sets[:, 1:]

    def _refine_boxes(self, column_sets: Indices, beam_width: int) -> None:
        """Split the boxes of `column_sets` down to single values, and record the best that reaches the goal."""
        slot_count = column_sets.shape[1]
        bounds = self._required_gains @ self._gain_weights + self._column_costs[column_sets].sum(axis=1)
        boxes = _Boxes(column_sets, column_sets, bounds)  # a slot holds its finding until the first split
        for slot in range(slot_count):
            columns = boxes.first_indices[:, slot]
            parents, indices = np.nonzero(self._columns[columns, None] == self._segment_columns)
            parts = Segments(
                self._initial_segments.first_indices[indices], self._initial_segments.last_indices[indices]
            )
            cost_changes = self._initial_costs[indices] - self._column_costs[columns[parents]]
            boxes = self._replace_segments(boxes, slot, parents, parts, cost_changes, beam_width)
        if self._is_allowed and len(boxes.first_indices):  # the states are final, and only states are forbidden
            allowed_mask = self._is_allowed(self._build_rows(boxes.first_indices))
            boxes = _Boxes._make(array[allowed_mask] for array in boxes)
        while len(boxes.first_indices):
            self._record_best_point(np.concatenate([boxes.first_indices, boxes.last_indices]))
            if not (sizes := (boxes.last_indices - boxes.first_indices).max(axis=0)).any():
                return
            slot = int(sizes.argmax())
            segments = Segments(boxes.first_indices[:, slot], boxes.last_indices[:, slot])
            parents, parts = split_segments(segments)
            cost_changes = self._bound_costs(parts) - self._bound_costs(segments)[parents]
            boxes = self._replace_segments(boxes, slot, parents, parts, cost_changes, beam_width)

    def _replace_segments(
        self, boxes: _Boxes, slot: int, parents: Indices, parts: Segments, cost_changes: Floats, beam_width: int
    ) -> _Boxes:
        bounds = boxes.bounds[parents] + cost_changes
        survivors = self._select_survivors(bounds, beam_width)
        first_indices, last_indices = boxes.first_indices[parents[survivors]], boxes.last_indices[parents[survivors]]
        first_indices[:, slot], last_indices[:, slot] = parts.first_indices[survivors], parts.last_indices[survivors]
        return _Boxes(first_indices, last_indices, bounds[survivors])

    def _select_survivors(self, bounds: Floats, beam_width: int) -> Indices:
        """Return the indices of the best boxes that may be feasible and nearer than the best point so far."""
        shortfalls = bounds[:, : self._direction_count].max(axis=1)
        distances = bounds[:, self._direction_count :].max(axis=1)
        indices = np.flatnonzero((shortfalls < 0) & (distances < self._best_distance - _DISTANCE_TOLERANCE))
        self._is_pass_complete &= len(indices) <= beam_width
        survivors: Indices = indices[np.lexsort((shortfalls[indices], distances[indices].round(9)))[:beam_width]]
        return survivors

    def _record_best_point(self, points: Indices) -> None:
        """Keep the nearest of `points` that reaches the goal. Among equally near ones, the largest margin wins."""
        distances, gains = self._segments.compute_changes(points)
        distances, margins = distances.sum(axis=1), (gains.sum(axis=1) - self._required_gains).min(axis=1)
        indices = np.flatnonzero((margins > 0) & (distances < self._best_distance - _DISTANCE_TOLERANCE))
        if len(indices):
            best_index = indices[np.lexsort((-margins[indices], distances[indices].round(9)))[0]]
            self._best_indices, self._best_distance = points[best_index], distances[best_index]

    def _bound_costs(self, segments: Segments) -> Floats:
        return self._segments.compute_lower_bounds(segments, self._distance_weights, self._gain_weights)

    def _build_rows(self, points: Indices) -> Floats:
        table, rows = self._segments.table, np.tile(self._segments.row, (len(points), 1))
        np.put_along_axis(rows, table.column_indices[points], table.values[points], axis=1)
        return rows


def _list_directions(required_gains: Floats) -> Floats:
    """Return convex combinations of the constraints: each alone, pairs of the hardest, and all unmet ones together."""
    identity = np.eye(len(required_gains))
    hardest_indices = np.argsort(-required_gains, kind="stable")[:_MAX_PAIRED_CONSTRAINTS]
    directions = [*identity, *(identity[list(pair)].mean(axis=0) for pair in combinations(hardest_indices, 2))]
    if (required_gains > 0).sum() > 2:
        directions.append(identity[required_gains > 0].mean(axis=0))
    return np.array(directions)
