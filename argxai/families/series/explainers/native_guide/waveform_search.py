"""Substitute the smallest part of a nearest unlike neighbour's waveform that flips the prediction."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from argxai.families.series.explainers.native_guide.criteria import CRITERIA_BY_LABEL, LabelCriteria
from argxai.families.series.explainers.native_guide.goal import MIN_BOUNDARY_MARGIN, NativeGuideOptions, SeriesGoal
from argxai.families.series.explainers.native_guide.result import SeriesCounterfactual
from argxai.families.series.explainers.native_guide.swap import CROSSFADE_SECONDS, GuideSwap
from argxai.families.series.model import SeriesAnalysis
from argxai.families.series.trace import SignalTrace, repeat_beat
from argxai.modalities.series.beats import Floats, delineate_waves
from argxai.modalities.series.label_tables import RHYTHM_LABELS
from argxai.modalities.series.leads import LeadAxes, compute_lead_axes
from argxai.modalities.series.qrs_detection import interpolate_samples

MAX_CRITERIA_GUIDES = 3  # the number of neighbours to try on the label's own waves, before the whole beat


def swap_waveform(
    analysis: SeriesAnalysis, goal: SeriesGoal, options: NativeGuideOptions
) -> SeriesCounterfactual | None:
    """Return the smallest swap of a guide's waveform that reaches `goal`, or None if no near guide gives one.

    Args:
        analysis: The series classifier's analysis of the case.
        goal: The prediction that a counterfactual must produce.
        options: The search options.
    """
    waves = CRITERIA_BY_LABEL.get(goal.standard_label or "", LabelCriteria()).waves
    swaps = _iterate_valid_swaps(analysis, goal, options, ())
    if waves and options.select_waves and options.synchronise:
        swaps = iter(list(_iterate_valid_swaps(analysis, goal, options, waves)) or swaps)
    swaps = islice(swaps, options.compare if options.shrink else 1)
    if (nearest_swap := next(swaps, None)) is None:
        return None
    guide_index, best_swap = nearest_swap
    best_swap.expand_window(best_swap.select_influential_leads())
    for other_guide_index, other_swap in swaps:
        if other_swap.needs_smaller_change(best_swap):
            guide_index, best_swap = other_guide_index, other_swap
    return _validate_change(analysis, goal, best_swap.trace, best_swap.axes, best_swap.minimize_change(), guide_index)


def iter_complex_swaps(
    analysis: SeriesAnalysis, goal: SeriesGoal, guide_indices: Iterable[int]
) -> Iterator[SeriesCounterfactual]:
    """Yield each swap of a guide's whole complex, in all leads, that reaches `goal`.

    For a bundle branch block the ECG keeps its P wave and PR interval.

    Args:
        analysis: The analysis of an ECG with detected beats.
        goal: The prediction that a counterfactual must produce.
        guide_indices: The rows of the references to try, in order.
    """
    trace, signal_format = analysis.trace, analysis.network.signal_format
    assert signal_format.rate
    axes = compute_lead_axes(signal_format.leads)
    for guide_index in guide_indices:
        guide = np.asarray(analysis.guides.waveforms[guide_index])
        waves = tuple(trace.segments)
        if goal.standard_label not in ("WPW", "PACE"):
            onset_shift = delineate_waves(guide, signal_format.rate)["QRS"].start - trace.segments["QRS"].start
            guide, waves = interpolate_samples(guide, np.arange(guide.shape[1]) + float(onset_shift)), waves[1:]
        change = axes.mixing @ (_restrict_guide(trace, guide, waves) - trace.waveform)[axes.rows]
        if counterfactual := _validate_change(analysis, goal, trace, axes, change, guide_index):
            yield counterfactual


def iter_guide_indices(analysis: SeriesAnalysis, goal: SeriesGoal, count: int) -> Iterator[int]:
    """Return an iterator over the rows of the nearest unlike neighbours.

    Args:
        analysis: The series classifier's analysis of the case.
        goal: Determines the side on which the neighbours lie.
        count: The maximum number of neighbours.
    """
    label_signs = analysis.guides.sides[:, goal.label_index]
    eligible_mask = label_signs == (-1 if goal.removes_label else 1)
    stride = 1
    if goal.standard_label in RHYTHM_LABELS and not eligible_mask.any():  # no beat shows the label: sample all beats
        eligible_mask, stride = ~eligible_mask, max(1, len(eligible_mask) // count)
    neighbours = islice(analysis.neighbour_search.iter_nearest(eligible_mask), 0, count * stride, stride)
    return (guide_index for guide_index, _ in neighbours)


def _validate_change(
    analysis: SeriesAnalysis, goal: SeriesGoal, trace: SignalTrace, axes: LeadAxes, change: Floats, guide_index: int
) -> SeriesCounterfactual | None:
    """Return the counterfactual of a change, or None if `predict` would refuse it or does not reach `goal`."""
    signal, signal_format = trace.apply_perturbation(change), analysis.network.signal_format
    probabilities = analysis.network.classify_signal(signal).probabilities
    if goal.compute_margin(probabilities) <= -MIN_BOUNDARY_MARGIN / 2:  # the search's partial runs round differently
        return None
    if not SignalTrace.from_signal(signal, signal_format.rate):
        return None
    return SeriesCounterfactual(trace, change, signal_format.leads, axes, probabilities, guide_index)


def _iterate_valid_swaps(
    analysis: SeriesAnalysis, goal: SeriesGoal, options: NativeGuideOptions, waves: tuple[str, ...]
) -> Iterator[tuple[int, GuideSwap]]:
    """Yield (guide index, swap) for each neighbour whose `waves` or, if empty, whole waveform reach `goal`."""
    trace, signal_format = (
        analysis.trace if options.synchronise else SignalTrace(analysis.trace.values),
        analysis.network.signal_format,
    )
    axes = compute_lead_axes(signal_format.leads, options.einthoven and bool(signal_format.rate))
    guide_count = min(options.guides, MAX_CRITERIA_GUIDES) if waves else options.guides
    for guide_index in iter_guide_indices(analysis, goal, guide_count):
        for guide in _iterate_scaled_guides(analysis, guide_index, options):
            swap = GuideSwap(
                analysis, trace, axes, _restrict_guide(trace, guide, waves) if waves else guide, goal, options
            )
            if not signal_format.rate:  # with all of it swapped in, a plain series is the guide itself
                swap.full_swap_output = analysis.guides.get_network_output(guide_index, analysis.network)
            if swap.reaches_goal():
                yield guide_index, swap
                break


def _restrict_guide(trace: SignalTrace, guide: Floats, waves: tuple[str, ...]) -> Floats:
    """Return the ECG's beat with consecutive `waves` taken from a guide, crossfaded at both ends."""
    assert trace.beats
    point_indices, fade_points = np.arange(guide.shape[1]), CROSSFADE_SECONDS * trace.beats.rhythm.rate
    start = max(trace.segments[waves[0]].start, fade_points)
    stop = min(trace.segments[waves[-1]].stop, guide.shape[1] - fade_points)
    weights = np.clip(1 + np.minimum(point_indices - start, stop - 1 - point_indices) / fade_points, 0, 1)
    return np.asarray(trace.waveform + (guide - trace.waveform) * weights, dtype=np.float32)


def _iterate_scaled_guides(analysis: SeriesAnalysis, guide_index: int, options: NativeGuideOptions) -> Iterator[Floats]:
    """Yield the guide scaled to the ECG's amplitude, then unscaled, since amplitude indicates hypertrophy."""
    guide, rate = np.asarray(analysis.guides.waveforms[guide_index]), analysis.network.signal_format.rate
    if not rate:
        yield guide
        return
    gains = (
        [float(np.linalg.norm(analysis.trace.waveform) / np.linalg.norm(guide)), 1.0] if options.normalise else [1.0]
    )
    if not options.synchronise:
        values = analysis.trace.values
        guide = repeat_beat(guide, float(analysis.guides.intervals[guide_index]), values.shape[1], rate)
        baseline = np.median(values, axis=1, keepdims=True)
        yield from (gain * guide + baseline for gain in gains)
    else:
        yield from (gain * guide for gain in gains)
