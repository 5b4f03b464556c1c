"""Convert an ECG's measurements to the findings that a pack's rules read."""

from collections.abc import Mapping
from itertools import pairwise

from argxai.modalities.series.measurements import EcgMeasurements, LeadMeasurements
from argxai.schema.base import Value

type Findings = dict[str, Value | None]
type Leads = Mapping[str, LeadMeasurements]

ADULT_AGE_YEARS = 18
ST_LEADS = ("I", "II", "III", "aVL", "aVF", "V1", "V2", "V3", "V4", "V5", "V6")
_CHEST_LEADS = ("V1", "V2", "V3", "V4", "V5", "V6")
_CONTIGUOUS_LEADS = {
    "anterior": (("V1", "V2"), ("V2", "V3"), ("V3", "V4")),
    "inferior": (("II", "aVF"), ("III", "aVF")),
    "lateral": (("I", "aVL"), ("V5", "V6")),
}
_AGE_INDEPENDENT_FINDINGS = ("heart_rate", "pause_s", "blocked_p_waves", "cable_reversal")


def is_child(findings: Mapping[str, Value | None]) -> bool:
    """Return whether the finding `age` is known and under `ADULT_AGE_YEARS`.

    Args:
        findings: Values by finding id.
    """
    return isinstance(age := findings.get("age"), float | int) and age < ADULT_AGE_YEARS


def derive_ecg_findings(measurements: EcgMeasurements, overrides: Mapping[str, Value | None]) -> Findings:
    """Return the measured findings by id, with None for unmeasurable ones.

    A child gets only those that alerts need at any age. Reversed cables invalidate the limb leads, except for
    their ST levels: an acute inferior infarct can look like a reversal, and must still raise its alert.

    Args:
        measurements: The result of `measure_ecg`.
        overrides: The caller's findings, with None for withdrawn ones. They replace measured values as the inputs of
            `qtc_ms`, `pr_ms` and the Sgarbossa findings.
    """
    findings = _derive_rhythm(measurements) | {"cable_reversal": measurements.cable_reversal or "none"}
    is_reversed = (findings | dict(overrides))["cable_reversal"] not in ("none", None)
    live_leads = {name: lead for name, lead in measurements.leads.items() if lead.has_signal}
    leads = {name: lead for name, lead in live_leads.items() if name in _CHEST_LEADS or not is_reversed}
    findings |= {
        "pr_ms": _round(measurements.pr_ms) if overrides.get("p_waves", "present") == "present" else None,
        "qrs_ms": _round(measurements.qrs_ms),
        "qt_ms": _round(measurements.qt_ms),
        "qrs_axis": None if is_reversed else _round(measurements.qrs_axis),
        **{f"st_{name}": _round(live_leads[name].st_mv, 2) for name in ST_LEADS if name in live_leads},
        **_derive_morphology(leads),
    }
    findings |= overrides
    findings |= {"qtc_ms": _correct_qt(findings), **_derive_concordance(leads, findings)}
    return {name: findings[name] for name in _AGE_INDEPENDENT_FINDINGS} if is_child(overrides) else findings


def _round(value: float | None, decimal_places: int = 0) -> float | None:
    return None if value is None else round(float(value), decimal_places) + 0.0


def _to_state(is_present: bool | None) -> str | None:
    return None if is_present is None else "present" if is_present else "absent"


def _derive_rhythm(measurements: EcgMeasurements) -> Findings:
    beats, lead_ii = measurements.beats, measurements.leads.get("II")
    premature_beats = [beat for beat in beats if beat.is_premature and not beat.is_paced]
    ventricular_count = sum(beat.is_wide and not beat.is_dominant for beat in premature_beats)
    p_amplitude = lead_ii.p_mv if lead_ii and measurements.has_p_waves else None
    return {
        "heart_rate": _round(measurements.heart_rate),
        "irregular_rhythm": _to_state(measurements.regularity and measurements.regularity == "irregular"),
        "p_waves": _to_state(measurements.has_p_waves),
        "upright_p_waves": _to_state(None if p_amplitude is None else p_amplitude > 0),
        "blocked_p_waves": _to_state(bool(measurements.blocked_p_waves_s) if measurements.has_p_waves else None),
        "pause_s": _round(max((later.time_s - beat.time_s for beat, later in pairwise(beats)), default=None), 1),
        "pacing_spikes": _to_state(measurements.is_paced if beats else None),
        "wide_premature_beats": float(ventricular_count) if beats else None,
        "narrow_premature_beats": float(len(premature_beats) - ventricular_count) if beats else None,
    }


def _correct_qt(findings: Findings) -> float | None:
    """Return the QT interval in ms, corrected by Fridericia's formula."""
    qt_ms, heart_rate = findings["qt_ms"], findings["heart_rate"]
    if isinstance(qt_ms, float | int) and isinstance(heart_rate, float | int):
        return _round(qt_ms * (heart_rate / 60) ** (1 / 3))
    return None


def _get_depth(lead: LeadMeasurements) -> float:
    return max(lead.q_mv, lead.s_mv)


def _has_q_wave(name: str, lead: LeadMeasurements) -> bool:
    """Return whether a lead's Q wave is pathological by the Fourth Universal Definition of Myocardial Infarction."""
    return lead.q_mv >= 0.1 and lead.q_ms >= (20 if name in ("V2", "V3") else 30)


def _has_inverted_t_wave(name: str, lead: LeadMeasurements) -> bool:
    return lead.t_mv <= -0.1 and name not in ("V1", "III")  # it is a normal variant in these two


def _derive_morphology(leads: Leads) -> Findings:
    findings: Findings = {"qrs_shape": _classify_qrs_shape(leads)}
    for territory, lead_pairs in _CONTIGUOUS_LEADS.items():
        pairs = [pair for pair in lead_pairs if leads.keys() >= set(pair)]
        for prefix, is_abnormal in (("q_waves", _has_q_wave), ("t_inversion", _has_inverted_t_wave)):
            is_present = any(all(is_abnormal(name, leads[name]) for name in pair) for pair in pairs)
            findings[f"{prefix}_{territory}"] = _to_state(is_present if pairs else None)
    if {"V1", "V5", "V6"} <= leads.keys():
        findings["sokolow_lyon_mv"] = _round(_get_depth(leads["V1"]) + max(leads["V5"].r_mv, leads["V6"].r_mv), 1)
    if {"aVL", "V3"} <= leads.keys():
        findings["cornell_mv"] = _round(leads["aVL"].r_mv + _get_depth(leads["V3"]), 1)
    return findings


def _classify_qrs_shape(leads: Leads) -> str | None:
    """Return the bundle branch block that the shape in V1 and the lateral leads resembles, at any QRS duration."""
    if not {"V1", "V6"} <= leads.keys():
        return None
    v1, lateral_leads = leads["V1"], [leads[name] for name in ("I", "V6") if name in leads]
    # A wave counts only where it passes the ST level, as a complex can end far from the baseline.
    has_late_r = v1.r_prime_mv - max(v1.st_mv, 0) >= 0.15 or v1.qrs_polarity == "positive"
    if has_late_r and any(lead.s_mv + min(lead.st_mv, 0) >= 0.1 for lead in lateral_leads):
        return "right_block"
    is_v1_negative = _get_depth(v1) >= 3 * v1.r_mv and not has_late_r
    if is_v1_negative and lateral_leads[0].qrs_polarity == "positive" and lateral_leads[0].q_mv < 0.05:
        return "left_block"
    return "other"


def _derive_concordance(leads: Leads, findings: Findings) -> Findings:
    """Return Sgarbossa's criteria: the largest concordant ST shifts in mV, and the largest discordant ST/S ratio."""
    st_levels = {name: st_level for name in leads if isinstance(st_level := findings.get(f"st_{name}"), float)}
    elevations, depressions, ratios = [0.0], [0.0], [0.0]
    for name, st_level in st_levels.items():
        height, depth = leads[name].r_mv, _get_depth(leads[name])
        if height > 1.5 * depth:
            elevations.append(st_level)
        elif st_level >= 0.1:
            ratios.append(st_level / max(depth, st_level))
        elif name in ("V1", "V2", "V3") and leads[name].qrs_polarity == "negative":
            depressions.append(-st_level)
    if not st_levels:
        return {}
    return {
        "concordant_st_mv": _round(max(elevations), 2),
        "concordant_depression_mv": _round(max(depressions), 2),
        "discordant_st_ratio": _round(max(ratios), 2),
    }
