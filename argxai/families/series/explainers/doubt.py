"""Doubts that withhold the verdict on a signal, or on some of its labels."""

from collections.abc import Container, Iterator, Mapping, Sequence

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.series.details import (
    BeatGapDetails,
    CableReversalDetails,
    LeadDoubtDetails,
    MaskingDetails,
    PulseDetails,
    TransientDetails,
)
from argxai.families.series.findings import ST_LEADS, derive_ecg_findings, is_child
from argxai.families.series.model import SeriesAnalysis, SeriesClassifier
from argxai.modalities.series.measurements import EcgMeasurements
from argxai.protocols import Explainer
from argxai.schema.base import Value, round_for_output
from argxai.schema.evidence import Doubt, Evidence
from argxai.schema.option_types import HypothesisId, Probability
from argxai.schema.standards import compute_undefeated_mask

MAX_DISTANCE_RATIO = 1.25  # relative to the largest distance of a real record from the references
MAX_GAP_SECONDS = 2.5
WINDOW_SECONDS = 10  # the duration of a standard ECG
MIN_WINDOW_EXCESS = 0.3  # of a label's probability in one window over that in the whole recording
PULSE_RANGE_BPM = (40, 130)
# Fourth Universal Definition of Myocardial Infarction: 0.1 mV in two contiguous leads. In V2 and V3 the threshold is
# 0.15 to 0.25 mV depending on sex and age; the midpoint is used.
_ST_THRESHOLDS_MV = dict.fromkeys(ST_LEADS, 0.1) | {"V2": 0.2, "V3": 0.2}
_CONTIGUOUS_LEAD_PAIRS = (("I", "aVL"), ("II", "aVF"), ("III", "aVF"), *((f"V{n}", f"V{n + 1}") for n in range(1, 6)))


def collect_evidence(
    context: ExplainerContext,
    normal: HypothesisId | None = None,
    ischaemic: Sequence[HypothesisId] = (),
    normal_limits: Mapping[HypothesisId, Probability] | None = None,
    masks: Mapping[HypothesisId, Sequence[HypothesisId]] | None = None,
) -> Iterator[Evidence]:
    """Yield doubts for a child, a faulty recording, an outlier, a transient label and an implausible normal label.

    In a pack without measured findings, whose rules cannot read them, the ST level and the pulse are checked as well.

    Args:
        context: The pack specification, model, case and prediction to explain.
        normal: The label that is not accepted together with any other, if there is one.
        ischaemic: In a pack without measured findings, the labels that are not rejected if there is ST elevation.
        normal_limits: By label, the highest probability at which `normal` can be accepted. If None, all other labels
            must be rejected.
        masks: By label, the labels that are not rejected if it is predicted, because it hides their signs.
    """
    analysis, case = context.get_analysis(SeriesClassifier), context.case
    if is_child(case.findings):
        yield Doubt(code="child", value=float(case.findings["age"]), unreadable=True)
        return
    measurements = analysis.measurements
    has_measured_findings = any(finding.measured for finding in context.spec.findings)
    findings: Mapping[str, Value | None] = case.findings
    if measurements and not has_measured_findings:
        findings = derive_ecg_findings(measurements, {})
    if measurements and (doubt := _check_recording(measurements, findings, case.findings)):
        yield doubt
        if doubt.unreadable:
            return
    references = analysis.plausibility_references
    distance = references.compute_nearest_distance(analysis.trace.waveform)
    if distance > MAX_DISTANCE_RATIO * references.spread[-1]:
        yield Doubt(code="unusual_case", value=round_for_output(distance), unreadable=True)
    normal_labels = [normal] if normal and context.is_predicted(normal) else []
    if measurements and not has_measured_findings:
        unlikely_labels = [label for label in ischaemic if context.probabilities[label] < 0.5]
        yield from _check_st_level(findings, [*normal_labels, *unlikely_labels])
        yield from _check_pulse(measurements, normal_labels)
    if measurements:
        yield from _check_windows(context, analysis, normal, normal_limits or {})
    for label in normal_labels:
        yield from _check_other_labels(context, label, normal_limits)
    for masking_label in filter(context.is_predicted, masks or {}):
        details = MaskingDetails(masked_by=masking_label).to_dict()
        for label in (masks or {})[masking_label]:
            if not context.is_predicted(context.spec.implied_labels.get(label, label)):
                yield Doubt(code="masked", hypothesis=label, details=details)


def _check_recording(
    measurements: EcgMeasurements, findings: Mapping[str, Value | None], case_findings: Mapping[str, Value]
) -> Doubt | None:
    """Return a doubt for reversed cables, a long interval without the dominant beat, or leads without beats.

    The network detects none of these, because it averages over time and was trained to tolerate a missing lead.
    """
    if (reversal := findings.get("cable_reversal")) not in ("none", None):
        return Doubt(
            code="cable_reversal",
            findings={"cable_reversal": str(reversal)} if "cable_reversal" in case_findings else {},
            details=CableReversalDetails(
                cables=str(reversal), suggests_dextrocardia=measurements.suggests_dextrocardia
            ).to_dict(),
            unreadable=True,
        )
    start, end = measurements.longest_gap_s or (0, 0)
    is_measured_pause = float(case_findings.get("pause_s", 0)) > end - start - 0.1  # the pack's rules report it
    if end - start > MAX_GAP_SECONDS and not is_measured_pause:
        return Doubt(
            code="unexplained_stretch",
            value=round_for_output(end - start),
            details=BeatGapDetails(start_s=round_for_output(start), end_s=round_for_output(end)).to_dict(),
            unreadable=True,
            alert="warning",
        )
    if silent_leads := [name for name, lead in measurements.leads.items() if not lead.has_signal]:
        return Doubt(code="lead_without_beats", details=LeadDoubtDetails(leads=silent_leads).to_dict())
    return None


def _check_windows(
    context: ExplainerContext, analysis: SeriesAnalysis, normal_label: str | None, critical_labels: Container[str]
) -> Iterator[Doubt]:
    """Yield doubts for labels that only a part of a long ECG shows, because the network averages over time.

    One of `critical_labels` also raises a warning.
    """
    signal, signal_format = analysis.trace.values, analysis.network.signal_format
    rate, labels = signal_format.rate, context.spec.hypothesis_ids
    if not rate or signal_format.length or signal.shape[1] < 1.5 * WINDOW_SECONDS * rate:
        return
    length = round(WINDOW_SECONDS * rate)
    starts = np.linspace(0, signal.shape[1] - length, round(2 * signal.shape[1] / length) - 1).astype(int)
    probabilities = np.array(
        [analysis.network.classify_signal(signal[:, start : start + length]).probabilities for start in starts]
    )
    excess = np.where(probabilities >= 0.5, probabilities - [context.probabilities[label] for label in labels], 0)
    excess[:, [label == normal_label or context.is_predicted(label) for label in labels]] = 0
    if excess.max() < MIN_WINDOW_EXCESS:
        return
    critical_excess = excess * [label in critical_labels for label in labels]
    is_critical = critical_excess.max() >= MIN_WINDOW_EXCESS
    window_index, label_index = divmod(int((critical_excess if is_critical else excess).argmax()), len(labels))
    start_s = round_for_output(starts[window_index] / rate)
    details = TransientDetails(start_s=start_s, end_s=start_s + WINDOW_SECONDS, label=labels[label_index]).to_dict()
    for label, label_excess in zip(labels, excess.max(0), strict=True):
        if label_excess >= MIN_WINDOW_EXCESS or (label == normal_label and context.is_predicted(label)):
            has_alert = is_critical and label == labels[label_index]
            yield Doubt(code="transient", hypothesis=label, details=details, alert="warning" if has_alert else None)


def _check_st_level(findings: Mapping[str, Value | None], labels: Sequence[str]) -> Iterator[Doubt]:
    """Yield a doubt per label for ST elevation. In left bundle branch block or pacing, it must be concordant."""
    has_left_block = findings.get("qrs_shape") == "left_block" and float(findings.get("qrs_ms") or 0) >= 120
    is_concordant = float(findings.get("concordant_st_mv") or 0) >= 0.1
    if (has_left_block or findings.get("pacing_spikes") == "present") and not is_concordant:
        return
    st_levels = {lead: float(findings.get(f"st_{lead}") or 0) for lead in ST_LEADS}
    elevated_leads = {lead for lead, st_level in st_levels.items() if st_level >= _ST_THRESHOLDS_MV[lead]}
    contiguous_leads = {lead for pair in _CONTIGUOUS_LEAD_PAIRS if elevated_leads.issuperset(pair) for lead in pair}
    for index, label in enumerate(labels if contiguous_leads else ()):
        yield Doubt(
            code="st_elevation",
            hypothesis=label,
            value=max(st_levels[lead] for lead in contiguous_leads),
            details=LeadDoubtDetails(leads=[lead for lead in ST_LEADS if lead in contiguous_leads]).to_dict(),
            alert=None if index else "urgent",  # only the first doubt carries the alert
        )


def _check_pulse(measurements: EcgMeasurements, labels: Sequence[str]) -> Iterator[Doubt]:
    heart_rate, is_irregular = measurements.heart_rate, measurements.regularity == "irregular"
    if heart_rate and (is_irregular or not PULSE_RANGE_BPM[0] <= heart_rate <= PULSE_RANGE_BPM[1]):
        details = PulseDetails(irregular=is_irregular).to_dict()
        for label in labels:
            yield Doubt(code="pulse", hypothesis=label, value=round_for_output(heart_rate), details=details)


def _check_other_labels(
    context: ExplainerContext, normal_label: str, normal_limits: Mapping[str, float] | None
) -> Iterator[Doubt]:
    labels = context.spec.hypothesis_ids
    probabilities = np.array([[context.probabilities[label] for label in labels]])
    undefeated_flags = compute_undefeated_mask(context.spec, probabilities)[0].tolist()
    exceeds_limit = any(context.probabilities[label] > limit for label, limit in (normal_limits or {}).items())
    if exceeds_limit or any(
        may_hold and (not may_not_hold or normal_limits is None)
        for label, (may_hold, may_not_hold) in zip(labels, undefeated_flags, strict=True)
        if label != normal_label
    ):
        yield Doubt(code="normal_and_abnormal", hypothesis=normal_label)


EXPLAINER = Explainer(collect_evidence, requires=SeriesClassifier, evidence_kinds=("doubt",))
