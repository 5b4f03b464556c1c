"""State a change to an ECG in clinical terms, from the measurements of the signal before and after it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from argxai.families.series.details import MeasuredEffect
from argxai.families.series.rhythm.edits import RhythmEdit
from argxai.families.series.rhythm.synthesis import FLUTTER_RATE_BPM
from argxai.modalities.series.beats import Floats
from argxai.modalities.series.measurements import EcgMeasurements, LeadMeasurements

# The smallest differences that are stated (model-estimated). 0.1 mV is one millimetre on ECG paper.
MIN_RATE_CHANGE_BPM, MIN_PR_CHANGE_MS, MIN_QRS_CHANGE_MS, MIN_AXIS_CHANGE_DEGREES = 4, 16, 12, 20
MIN_WAVE_MV, MAX_ABSENT_WAVE_MV, MIN_LEVEL_CHANGE_MV, MIN_RELATIVE_CHANGE = 0.1, 0.025, 0.04, 0.2
MIN_FLUTTER_AMPLITUDE_MV = 0.04


class _ScoredEffect(NamedTuple):
    effect: MeasuredEffect
    score: float  # the size of the difference, in multiples of the smallest one that is stated


def _build_effect(code: str, before: float | None = None, after: float | None = None) -> MeasuredEffect:
    before, after = (None if value is None else round(value) for value in (before, after))
    return MeasuredEffect(code=code, leads=[], before=before, after=after)


def _build_interval_effect(interval: str, before_ms: float | None, after_ms: float | None) -> MeasuredEffect:
    return _build_effect(
        f"{interval}_{'longer' if (after_ms or 0) > (before_ms or 0) else 'shorter'}", before_ms, after_ms
    )


def measure_flutter_amplitude(values: Floats, sampling_rate: float) -> float:
    """Return the largest amplitude in mV, over the leads, of the component at the rate of simulated flutter.

    Args:
        values: In mV, shape (lead_count, sample_count).
        sampling_rate: In Hz.
    """
    phases = 2 * np.pi * FLUTTER_RATE_BPM / 60 * np.arange(values.shape[1]) / sampling_rate
    return float(2 * np.abs((values - values.mean(1, keepdims=True)) @ np.exp(1j * phases)).max() / values.shape[1])


def iter_rhythm_effects(
    before: EcgMeasurements, after: EcgMeasurements, edit: RhythmEdit, has_flutter_waves: bool
) -> Iterator[MeasuredEffect]:
    """Yield the intended effects of a rhythm edit that the measurements confirm, in the order of an ECG report.

    Args:
        before: The measurements of the recorded ECG.
        after: The measurements of the changed ECG.
        edit: The change to the rhythm.
        has_flutter_waves: Whether `measure_flutter_amplitude` confirms flutter waves in the changed ECG.
    """
    if after.heart_rate is None:
        return
    if edit.timing == after.regularity != before.regularity:
        yield _build_effect(edit.timing)
    elif edit.timing == "irregular" and (after.rr_variation or 0) > 1.5 * (before.rr_variation or 0):
        yield _build_effect("more_irregular")
    if edit.atrial_activity == "sinus" and after.has_p_waves:
        if not before.has_p_waves:
            yield _build_effect("p_present")
        elif edit.moves_every_beat or not _differs(before.pr_ms, after.pr_ms, MIN_PR_CHANGE_MS):
            yield _build_effect("p_replaced")
    elif edit.atrial_activity == "flutter" and has_flutter_waves:
        yield _build_effect("flutter_present")
    elif edit.atrial_activity in ("absent", "fibrillation") and before.has_p_waves and not after.has_p_waves:
        yield _build_effect("p_absent")
    if edit.heart_rate and _differs(before.heart_rate, after.heart_rate, MIN_RATE_CHANGE_BPM):
        yield _build_effect("rate", before.heart_rate, after.heart_rate)
    moves_p_wave = edit.pr_shift_s or edit.atrial_activity == "sinus"
    if edit.pr_shift_s > 0 and after.pr_ms and before.pr_ms is None:
        yield _build_effect("pr_longer", None, after.pr_ms)
    elif moves_p_wave and _differs(before.pr_ms, after.pr_ms, MIN_PR_CHANGE_MS):
        yield _build_interval_effect("pr", before.pr_ms, after.pr_ms)
    yield from _iter_ectopic_effects(before, after, edit)


def _iter_ectopic_effects(
    before: EcgMeasurements, after: EcgMeasurements, edit: RhythmEdit
) -> Iterator[MeasuredEffect]:
    """Yield the removal or addition of ectopic beats. A beat of the dominant shape is only called premature."""
    (wide_before, premature_before), (wide_after, premature_after) = (
        (
            sum(beat.is_wide and not beat.is_dominant for beat in measurements.beats),
            sum(beat.is_premature and (beat.is_dominant or not beat.is_wide) for beat in measurements.beats),
        )
        for measurements in (before, after)
    )
    if edit.added_beats == "ventricular" and wide_after > wide_before:
        yield _build_effect("wide_beats_present", wide_before, wide_after)
    elif edit.added_beats and premature_after > premature_before:
        yield _build_effect("premature_beats_present", premature_before, premature_after)
    elif not edit.added_beats and edit.timing != "irregular" and (wide_before or premature_before):
        if wide_after + premature_after == 0:
            kind = "ectopic" if wide_before and premature_before else "wide" if wide_before else "premature"
            yield _build_effect(f"{kind}_beats_absent", wide_before + premature_before, 0)
        elif wide_before and not wide_after:
            yield _build_effect("wide_beats_absent", wide_before, 0)


def describe_waveform_effects(
    before: EcgMeasurements,
    after: EcgMeasurements,
    changed_leads: Mapping[str, set[str]],
    preferred_codes: Sequence[str],
) -> list[MeasuredEffect]:
    """Return the measured effects of a change to the dominant beat, the most relevant first.

    Args:
        before: The measurements of the recorded ECG.
        after: The measurements of the changed ECG.
        changed_leads: By wave name, the leads in which it was changed. A measurement of any other wave differs only
            because a boundary or the reference level moved, and is ignored.
        preferred_codes: The effects that come first, in this order. The others follow by size.
    """
    if not (before.leads and after.leads):
        return []
    scored_effects = list(_iter_global_effects(before, after, changed_leads))
    scores_by_code: dict[str, dict[str, float]] = {}
    for lead, lead_before in before.leads.items():
        if lead != "aVR" or len(before.leads) == 1:  # its waves mirror those of I and II
            waves = {wave for wave, leads in changed_leads.items() if lead in leads}
            for code, score in _iter_lead_effects(lead_before, after.leads[lead], waves):
                scores_by_code.setdefault(code, {})[lead] = score
    scored_effects += [
        _ScoredEffect(
            MeasuredEffect(code=code, leads=list(scores), before=None, after=None),
            float(np.linalg.norm(list(scores.values()))),
        )
        for code, scores in scores_by_code.items()
    ]
    ranks = {code: rank for rank, code in enumerate(preferred_codes)}
    scored_effects.sort(key=lambda item: (ranks.get(item.effect.code, len(ranks)), -item.score))
    effects = [effect for effect, _ in scored_effects]
    wave_names = [effect.code.partition("_")[0] for effect in effects]
    # A wave's second effect follows the first effects of all waves, so that a sentence names no wave twice.
    return [
        effects[index]
        for index in sorted(range(len(effects)), key=lambda index: wave_names[index] in wave_names[:index])
    ]


def _differs(before: float | None, after: float | None, min_difference: float) -> bool:
    return before is not None and after is not None and abs(after - before) >= min_difference


def _iter_global_effects(
    before: EcgMeasurements, after: EcgMeasurements, changed_leads: Mapping[str, set[str]]
) -> Iterator[_ScoredEffect]:
    """Yield the effects on the intervals, the axis and pacing. Their scores are doubled, as they span all leads."""
    changes_qrs, changes_p = bool(changed_leads.get("QRS")), bool(changed_leads.get("P"))
    for code, value_before, value_after, min_difference, is_changed in (
        ("qrs", before.qrs_ms, after.qrs_ms, MIN_QRS_CHANGE_MS, changes_qrs),
        ("pr", before.pr_ms, after.pr_ms, MIN_PR_CHANGE_MS, changes_p),
    ):
        if is_changed and value_before and value_after and _differs(value_before, value_after, min_difference):
            score = 2 * abs(value_after - value_before) / min_difference
            yield _ScoredEffect(_build_interval_effect(code, value_before, value_after), score)
    if changes_qrs and before.qrs_axis is not None and after.qrs_axis is not None:
        rotation = abs((after.qrs_axis - before.qrs_axis + 180) % 360 - 180)
        if rotation >= MIN_AXIS_CHANGE_DEGREES:
            effect = _build_effect("axis", before.qrs_axis, after.qrs_axis)
            yield _ScoredEffect(effect, min(3, rotation / MIN_AXIS_CHANGE_DEGREES))
    if changes_p and before.has_p_waves != after.has_p_waves:
        yield _ScoredEffect(_build_effect("p_present" if after.has_p_waves else "p_absent"), 2)
    if before.is_paced and not after.pacing_spikes_s:
        yield _ScoredEffect(_build_effect("pacing_absent"), 20)


def _iter_lead_effects(
    before: LeadMeasurements, after: LeadMeasurements, waves: set[str]
) -> Iterator[tuple[str, float]]:
    """Yield the code and score of each effect on the changed waves of one lead."""
    if "QRS" in waves:
        q_effect = _compare_deflections("q", before.q_mv, after.q_mv, MIN_WAVE_MV / 2)
        effects = [q_effect, _compare_deflections("r", before.r_mv, after.r_mv, MIN_WAVE_MV)]
        if not q_effect:  # a QS complex that gains an R wave is measured as a new S wave
            effects.append(_compare_deflections("s", before.s_mv, after.s_mv, MIN_WAVE_MV))
            effects.append(_compare_deflections("r_prime", before.r_prime_mv, after.r_prime_mv, MIN_WAVE_MV))
        yield from filter(None, effects)
    st_shifts = np.array([after.st_mv - before.st_mv, after.st60_mv - before.st60_mv])
    if "ST" in waves and st_shifts.prod() > 0 and (st_shift := abs(float(st_shifts.mean()))) >= MIN_LEVEL_CHANGE_MV:
        is_isoelectric = max(abs(after.st_mv), abs(after.st60_mv)) < MIN_LEVEL_CHANGE_MV
        code = "st_isoelectric" if is_isoelectric else "st_higher" if st_shifts[0] > 0 else "st_lower"
        yield code, st_shift / MIN_LEVEL_CHANGE_MV
    if "T" in waves and (t_effect := _compare_signed_waves("t", before.t_mv, after.t_mv)):
        yield t_effect
    has_p_waves = before.p_mv is not None and after.p_mv is not None
    if "P" in waves and has_p_waves and (p_effect := _compare_signed_waves("p", before.p_mv or 0, after.p_mv or 0)):
        yield p_effect


def _compare_deflections(
    wave: str, before_mv: float, after_mv: float, min_change_mv: float
) -> tuple[str, float] | None:
    """Return the code and score of the effect on a deflection of the QRS complex, whose amplitudes are at least 0."""
    change_mv, smaller_mv = abs(after_mv - before_mv), min(before_mv, after_mv)
    if change_mv < max(min_change_mv, MIN_RELATIVE_CHANGE * max(before_mv, after_mv)):
        return None
    codes = ("absent", "present") if smaller_mv <= MAX_ABSENT_WAVE_MV else ("smaller", "larger")
    return f"{wave}_{codes[after_mv > before_mv]}", change_mv / (min_change_mv + smaller_mv / 5)


def _compare_signed_waves(wave: str, before_mv: float, after_mv: float) -> tuple[str, float] | None:
    """Return the code and score of the effect on a P or T wave, whose amplitude is negative if it is inverted."""
    change_mv = abs(after_mv - before_mv)
    if change_mv < max(MIN_LEVEL_CHANGE_MV, MIN_RELATIVE_CHANGE * max(abs(before_mv), abs(after_mv))):
        return None
    if abs(after_mv) < MIN_WAVE_MV / 2:
        code = "flat" if abs(before_mv) >= MIN_WAVE_MV / 2 else None
    elif before_mv * after_mv <= 0:
        code = "upright" if after_mv > 0 else "inverted"
    else:
        code = "smaller" if abs(after_mv) < abs(before_mv) else "taller" if after_mv > 0 else "deeper"
    return (f"{wave}_{code}", change_mv / (0.7 * MIN_WAVE_MV)) if code else None
