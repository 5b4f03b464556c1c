"""Abductive evidence for a heart sound: the fit of each hypothesis, doubts, and background knowledge."""

from collections.abc import Iterator, Sequence

from argxai.argumentation.issues import Position, find_issues
from argxai.explainers.base import ExplainerContext
from argxai.families.diagramnet.analysis import MAX_FIT_ERROR, MurmurAnalysis
from argxai.families.diagramnet.classes import NO_MURMUR, S1
from argxai.families.diagramnet.details import (
    ChildMurmurDetails,
    MurmurDetails,
    MurmurTiming,
    NoMurmurFitDetails,
    ShapeFitDetails,
)
from argxai.families.diagramnet.model import AbductiveModel
from argxai.families.diagramnet.observation import HeartSoundObservation
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import OFTEN_MISSED_CODE, Background, Check, Doubt, Evidence, Fit, Region
from argxai.schema.option_types import HypothesisId

ADULT_AGE_YEARS = 18


def _is_child(context: ExplainerContext) -> bool:
    return float(context.case.findings.get("age", ADULT_AGE_YEARS)) < ADULT_AGE_YEARS


def _is_referred_child(context: ExplainerContext, analysis: MurmurAnalysis) -> bool:
    """Return whether the patient is a child who is not cleared, since the hypotheses are adult valve diseases."""
    is_cleared = (
        analysis.top_hypothesis == NO_MURMUR
        and not analysis.doubt_code
        and analysis.compute_lead() >= context.spec.thresholds.lead
    )
    return _is_child(context) and not is_cleared


def get_diagnosable_analysis(context: ExplainerContext) -> MurmurAnalysis | None:
    """Return the model's murmur analysis, or None if the diagnosis must be withheld.

    It is withheld for an unreadable recording, an unclassified murmur, or a child who needs a referral.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    analysis = context.get_analysis(AbductiveModel)
    is_withheld = (
        analysis.unreadable_code
        or analysis.doubt_code == "unclassified_murmur"
        or _is_referred_child(context, analysis)
    )
    return None if is_withheld else analysis


def _classify_timing(start: float, end: float) -> MurmurTiming:
    """Return the timing class of a murmur whose `start` and `end` are fractions of its cardiac phase."""
    if start < 0.2:
        return "whole" if end > 0.85 else "mid" if end > 0.65 else "early"
    if end > 0.85:
        return "late" if start > 0.45 else "mid_to_late"
    return "early" if end < 0.4 else "late" if start > 0.6 else "mid"


def _describe_observation(observation: HeartSoundObservation) -> MurmurDetails:
    murmur = observation.murmur
    if murmur is None:
        return MurmurDetails(phase=None, beats=sum(segment.value == S1 for segment in observation.cycle))
    return MurmurDetails(
        phase=murmur.phase,
        timing=_classify_timing(*murmur.extent),
        beats=len(murmur.segments),
        both_phases=min(observation.murmur_beat_fractions.values()) >= 0.5,
    )


def _build_fit_evidence(analysis: MurmurAnalysis, hypothesis: str, top_hypothesis: str, recording: str) -> Fit:
    evaluation = analysis.evaluation
    murmur, error = evaluation.observation.murmur, evaluation.get_fit_error(hypothesis)
    murmur_details = _describe_observation(evaluation.observation)
    initial_probability = round_for_output(evaluation.initial_probabilities[list(evaluation.shapes).index(hypothesis)])
    shape_probability = analysis.shape_probabilities[hypothesis]
    checks = {"goodness": Check(error <= MAX_FIT_ERROR, error)}
    if murmur is None:
        no_murmur_details = NoMurmurFitDetails(
            **dict(murmur_details), initial=initial_probability, evaluated=shape_probability
        )
        return Fit(hypothesis=hypothesis, error=error, best=True, checks=checks, details=no_murmur_details.to_dict())
    shapes = evaluation.shapes
    rivals = [name for name in shapes if name != hypothesis and evaluation.is_in_phase(name)]
    simpler_rivals = [
        name
        for name in rivals
        if shapes[name].parameter_count < shapes[hypothesis].parameter_count
        and evaluation.has_comparable_fit(name, hypothesis)
    ]
    if shapes[hypothesis].phase:
        checks["phase"] = Check(evaluation.is_in_phase(hypothesis), murmur.phase)
    if evaluation.is_in_phase(hypothesis):
        checks["simpler"] = Check(not simpler_rivals, min(simpler_rivals, key=evaluation.get_fit_error, default=None))
    if rivals:
        closest_rival = min(rivals, key=evaluation.get_fit_error)
        checks["margin"] = Check(
            evaluation.has_comparable_fit(hypothesis, closest_rival),
            round_for_output(evaluation.get_fit_error(closest_rival) - error),
        )
    fit, fits_as_well = evaluation.fits[hypothesis], evaluation.has_comparable_fit(hypothesis, top_hypothesis)
    details = ShapeFitDetails(
        **dict(murmur_details),
        best_shape=evaluation.best_hypothesis,
        parameters=shapes[hypothesis].parameter_count,
        rivals_in_phase=len(rivals),
        lowest_in_phase=all(error <= evaluation.get_fit_error(name) for name in rivals),
        lowest_of_all=all(error <= evaluation.get_fit_error(name) for name in shapes),
        against_top="worse"
        if not fits_as_well
        else "as_well"
        if evaluation.has_comparable_fit(top_hypothesis, hypothesis)
        else "better",
        breaks_s=[round_for_output(fraction * murmur.duration_seconds) for fraction in fit.break_points],
        curve=fit.curve.round(4).tolist(),
        initial=initial_probability,
        evaluated=shape_probability,
    )
    start_s, end_s = murmur.segments[0].span_seconds
    region = Region(recording=recording, start_s=start_s, end_s=end_s, part=murmur.phase)
    is_best = hypothesis == evaluation.best_hypothesis
    return Fit(
        hypothesis=hypothesis, error=error, best=is_best, region=region, checks=checks, details=details.to_dict()
    )


def _build_withholding_doubt(context: ExplainerContext) -> Doubt:
    analysis = context.get_analysis(AbductiveModel)
    evaluation = analysis.evaluation
    if analysis.unreadable_code:
        return Doubt(code=analysis.unreadable_code, unreadable=True)
    if _is_child(context):
        has_matching_shape = (
            evaluation.best_hypothesis
            and evaluation.best_hypothesis != NO_MURMUR
            and evaluation.get_fit_error(evaluation.best_hypothesis) <= MAX_FIT_ERROR
        )
        details = ChildMurmurDetails(
            **dict(_describe_observation(evaluation.observation)),
            shape=evaluation.best_hypothesis if has_matching_shape else None,
        )
        return Doubt(
            code="child", unreadable=True, findings={"age": context.case.findings["age"]}, details=details.to_dict()
        )
    return Doubt(
        code="unclassified_murmur", unreadable=True, details=_describe_observation(evaluation.observation).to_dict()
    )


def collect_evidence(context: ExplainerContext, often_missed: Sequence[HypothesisId] = ("MS",)) -> Iterator[Evidence]:
    """Yield the shape fit of each hypothesis, with doubts and background knowledge.

    Args:
        context: The pack specification, model, case and prediction to explain.
        often_missed: Diseases with low sensitivity on other stethoscopes, which are never rejected.
    """
    analysis = get_diagnosable_analysis(context)
    if analysis is None:
        yield _build_withholding_doubt(context)
        return
    evaluation = analysis.evaluation
    if analysis.doubt_code:
        yield Doubt(code=analysis.doubt_code, details=_describe_observation(evaluation.observation).to_dict())
    [issue] = find_issues(context.spec, context.probabilities)
    for hypothesis in often_missed:
        if Position(hypothesis) not in issue.contenders:
            yield Doubt(code=OFTEN_MISSED_CODE, hypothesis=hypothesis)
    # Disease shapes can only be fitted if a murmur was detected.
    for hypothesis in context.probabilities if evaluation.fits else [NO_MURMUR]:
        yield _build_fit_evidence(analysis, hypothesis, context.top, context.case.recordings[0].name)
    if context.top == NO_MURMUR and not analysis.doubt_code:
        yield Background(hypothesis=context.top, topic="quiet_disease")
    elif not analysis.doubt_code:  # a doubt supplies its own advice
        if context.settled:
            yield Background(hypothesis=context.top, topic="physiology")
        yield Background(hypothesis=context.top, topic="echocardiography" if context.settled else "referral")


EXPLAINER = Explainer(collect_evidence, requires=AbductiveModel, evidence_kinds=("fit", "doubt"))
