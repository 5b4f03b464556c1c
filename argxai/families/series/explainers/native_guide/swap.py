"""Substitution of segments of one guide into one signal."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from argxai.families.series.explainers.native_guide.goal import NativeGuideOptions, SeriesGoal
from argxai.families.series.model import SeriesAnalysis
from argxai.families.series.network import NetworkOutput
from argxai.families.series.trace import SignalTrace
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.leads import LeadAxes

CROSSFADE_SECONDS = 0.02  # a series without a sample rate uses a crossfade of one point
OCCLUSION_BLOCK_COUNT = 16
MAX_REPLACEMENT_SIZE_RATIO = (
    0.6  # a farther guide is preferred if its change is at most this fraction of the current one
)
MIN_LEAD_GAIN_RATIO = 0.3  # relative to the largest gain; a lead below it is changed only if the flip requires it


def _bisect_predicate(predicate: Callable[[int], bool], low: int, high: int) -> int:
    """Return an integer above `low` at which `predicate` becomes true. It must be true at `high`."""
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if predicate(middle) else (middle, high)
    return high


def _find_max_trim(can_trim: Callable[[int], bool], limit: int) -> int:
    """Return how many points, fewer than `limit`, can be trimmed. The common result 0 takes one model run."""
    return (
        _bisect_predicate(lambda trim_count: not can_trim(trim_count), 1, limit) - 1 if limit > 1 and can_trim(1) else 0
    )


@lru_cache(maxsize=2048)
def _build_faded_window(start: int, stop: int, crossfade_points: int, length: int) -> Floats:
    point_indices = np.arange(length, dtype=np.float32)
    weights: Floats = np.minimum(
        np.maximum(np.minimum(point_indices - (start - 1), stop - point_indices) / (crossfade_points + 1), 0), 1
    )
    weights.flags.writeable = False
    return weights


class GuideSwap:
    """A substitution of a guide, given by a list of lead axes and a weight in [0, 1] for each outline point."""

    def __init__(
        self,
        analysis: SeriesAnalysis,
        trace: SignalTrace,
        axes: LeadAxes,
        guide: Floats,
        goal: SeriesGoal,
        options: NativeGuideOptions,
    ) -> None:
        """Initialize the swap with the full guide substituted in all leads.

        Args:
            analysis: The series classifier's analysis of the case.
            trace: The signal, with its detected beats and outline.
            axes: The independent lead axes and their mixing matrix.
            guide: The unlike neighbour, with the shape of `trace.outline`: (lead_count, point_count).
            goal: The prediction that a counterfactual must produce.
            options: The search options.
        """
        self.trace, self.axes = trace, axes
        self._view, self._goal, self._options = analysis, goal, options
        self._difference = (guide - trace.waveform)[axes.rows]
        self._all_leads, self._length = list(range(len(axes.rows))), guide.shape[1]
        rate = analysis.network.signal_format.rate
        self._crossfade_points = (round(CROSSFADE_SECONDS * rate) if rate else 1) if options.blend else 0
        self._full_weights = self._build_window_weights(0, self._length)
        self.leads, self.weights = self._all_leads, self._full_weights
        self._insufficient_count, self._sufficient_count = 0, self._length  # point counts between which the class flips

    @cached_property
    def full_swap_output(self) -> NetworkOutput:
        """The network output with the full guide substituted."""
        return self._run_network(self._all_leads, self._full_weights)

    def reaches_goal(self) -> bool:
        """Return whether substituting the full guide reaches the goal."""
        return self._goal.compute_margin(self.full_swap_output.probabilities) > 0

    def select_influential_leads(self) -> list[int]:
        """Return enough lead axes to flip the prediction, in descending order of their single-lead margin gain."""
        if not self._options.select_leads or len(self._all_leads) == 1:
            return self._all_leads
        gains = np.array(
            [self._compute_margin([lead], self._full_weights) - self._original_margin for lead in self._all_leads]
        )
        ranked_leads: list[int] = np.argsort(-gains, kind="stable").tolist()
        major_lead_count = max(1, int((gains >= MIN_LEAD_GAIN_RATIO * gains.max()).sum()))
        sufficient_lead_sets = (
            ranked_leads[:lead_count]
            for lead_count in range(major_lead_count, len(ranked_leads))
            if self._flips_prediction(ranked_leads[:lead_count], self._full_weights)
        )
        return next(sufficient_lead_sets, ranked_leads)

    def expand_window(self, leads: list[int]) -> None:
        """Double the number of substituted points, most important first, until the prediction flips.

        Args:
            leads: The lead axes to substitute.
        """
        self.leads, self._insufficient_count, self._sufficient_count = leads, 0, max(1, self._length // 6)
        while self._sufficient_count < self._length and not self._flips_with_point_count(self._sufficient_count):
            self._insufficient_count, self._sufficient_count = (
                self._sufficient_count,
                min(2 * self._sufficient_count, self._length),
            )

    def needs_smaller_change(self, other_swap: GuideSwap) -> bool:
        """Return whether this guide flips the prediction within `MAX_REPLACEMENT_SIZE_RATIO` of the other's change.

        Args:
            other_swap: The current best swap, whose leads this swap adopts.
        """
        self.leads, max_change_size = (
            other_swap.leads,
            MAX_REPLACEMENT_SIZE_RATIO * other_swap._compute_change_size(other_swap._sufficient_count),
        )
        self._sufficient_count = (
            _bisect_predicate(
                lambda point_count: self._compute_change_size(point_count) >= max_change_size, 0, self._length
            )
            - 1
        )
        return self._sufficient_count > 0 and self._flips_with_point_count(self._sufficient_count)

    def minimize_change(self) -> Floats:
        """Remove the points and leads that the flip does not require.

        Returns:
            The change to the outline, shape (lead_count, point_count).
        """
        self.weights = self._build_importance_weights(
            _bisect_predicate(self._flips_with_point_count, self._insufficient_count, self._sufficient_count)
        )
        for lead in self.leads[::-1] if self._options.select_leads else ():
            remaining_leads = [other_lead for other_lead in self.leads if other_lead != lead]
            if remaining_leads and self._flips_prediction(remaining_leads, self.weights):
                self.leads = remaining_leads
        if self._options.shrink:
            if self._options.swap == "window":
                self._trim_window()
            self._minimize_weights()
        return self._compute_change(self.leads, self.weights)

    def _trim_window(self) -> None:
        """Trim both ends of the window, which often has redundant points because the activation map is coarse."""
        start, last_index = np.flatnonzero(self.weights)[[0, -1]].tolist()
        stop = last_index + 1
        start += _find_max_trim(
            lambda trim_count: self._flips_prediction(self.leads, self._build_window_weights(start + trim_count, stop)),
            stop - start,
        )
        stop -= _find_max_trim(
            lambda trim_count: self._flips_prediction(self.leads, self._build_window_weights(start, stop - trim_count)),
            stop - start,
        )
        self.weights = self._build_window_weights(start, stop)

    def _minimize_weights(self) -> None:
        """Scale the weights down to the minimum that flips the prediction, by the method of false position."""
        low, low_margin, high, high_margin = (
            0.0,
            self._original_margin,
            1.0,
            self._compute_margin(self.leads, self.weights),
        )
        for _ in range(3):
            scale = low + (high - low) * low_margin / (low_margin - high_margin) + 0.02 if low_margin < 0 else high
            if scale > high - 0.02:
                break
            if (margin := self._compute_margin(self.leads, self.weights * scale)) > 0:
                high, high_margin = scale, margin
            else:
                low, low_margin = scale, margin
        self.weights = self.weights * high

    def _build_importance_weights(self, point_count: int) -> Floats:
        if self._options.swap == "points":
            return self._full_weights * (self._importance_ranks < point_count)
        start = int(np.argmax(self._cumulative_importance[point_count:] - self._cumulative_importance[:-point_count]))
        return self._build_window_weights(start, start + point_count)

    def _build_window_weights(self, start: int, stop: int) -> Floats:
        """Return weights for `start` to `stop`, crossfaded except at the ends of a series without beats."""
        if not self.trace.beats:
            start, stop = start or -self._crossfade_points, stop + self._crossfade_points * (stop == self._length)
        return _build_faded_window(start, stop, self._crossfade_points, self._length)

    @cached_property
    def _importance(self) -> Floats:
        """The importance of each guide point for the goal, from the activation map or else from occlusion."""
        if (activation_maps := self.full_swap_output.activation_maps) is not None:
            profile = self.trace.map_to_waveform(activation_maps[self._goal.label_index])
            return -profile if self._goal.removes_label else profile
        blocks = np.arange(self._length) * OCCLUSION_BLOCK_COUNT // self._length
        occluded_weights = (self._full_weights * (blocks != block) for block in range(OCCLUSION_BLOCK_COUNT))
        return np.asarray(
            np.array(
                [-self._compute_margin(self._all_leads, weights) for weights in occluded_weights], dtype=np.float32
            )[blocks]
        )

    @cached_property
    def _cumulative_importance(self) -> Floats:
        cumulative_importance: Floats = np.concatenate([np.zeros(1, np.float32), self._importance.cumsum()])
        return cumulative_importance

    @cached_property
    def _importance_ranks(self) -> Floats:
        return np.argsort(np.argsort(-self._importance, kind="stable")).astype(np.float32)

    @cached_property
    def _original_margin(self) -> float:
        return self._goal.compute_margin(self._view.network_output.probabilities)

    def _compute_change(self, leads: list[int], weights: Floats) -> Floats:
        if len(self._all_leads) == 1:
            return self._difference * weights
        sorted_leads = sorted(leads)
        return np.asarray(self.axes.mixing[:, sorted_leads] @ (self._difference[sorted_leads] * weights))

    def _compute_change_size(self, point_count: int) -> float:
        return float(np.abs(self._compute_change(self.leads, self._build_importance_weights(point_count))).sum())

    def _flips_with_point_count(self, point_count: int) -> bool:
        return self._flips_prediction(self.leads, self._build_importance_weights(point_count))

    def _run_network(self, leads: list[int], weights: Floats) -> NetworkOutput:
        change, analysis = self._compute_change(leads, weights), self._view
        if (cache_key := change.tobytes()) not in analysis.output_cache:
            signal = self.trace.apply_perturbation(change)
            if self.trace.beats or not (changed_indices := change.nonzero()[1].tolist()):
                analysis.output_cache[cache_key] = analysis.network.classify_signal(signal)
            else:
                analysis.output_cache[cache_key] = analysis.network.recompute_output(
                    signal, analysis.network_output, min(changed_indices), max(changed_indices) + 1
                )
        return analysis.output_cache[cache_key]

    def _compute_margin(self, leads: list[int], weights: Floats) -> float:
        return self._goal.compute_margin(self._run_network(leads, weights).probabilities)

    def _flips_prediction(self, leads: list[int], weights: Floats) -> bool:
        return self._compute_margin(leads, weights) > 0
