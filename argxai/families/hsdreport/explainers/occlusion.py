"""Evidence for each auscultation label: the agreement of its descriptions, and occlusion attributions.

Each recording, and then each window of the most influential one, is occluded and the model is run again.
"""

from collections.abc import Iterator

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.hsdreport.details import (
    AgreementDetails,
    ExcludedRecording,
    OccludedPart,
    OcclusionDetails,
    RecordingIdentity,
    SiteCoverageDetails,
    UsedRecording,
)
from argxai.families.hsdreport.model import AuscultationAnalysis, EncodedRecording, QueryModel, compute_mean_probability
from argxai.io.sites import STANDARD_SITES
from argxai.models.base import Floats
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Attribution, Background, Check, Evidence, Region

_MIN_PROBABILITY_CHANGE = 0.02  # near 0 or 1, a change in the log odds may not alter the displayed percentage


def collect_evidence(context: ExplainerContext) -> Iterator[Evidence]:
    """Yield the site coverage, then the agreement and occlusion attributions of each probable or focused label.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    model = context.needs(QueryModel)
    analysis = context.get_analysis(QueryModel)
    if not analysis.usable_recordings:
        return
    # The evidence on a valve disease is withheld for a child, whereas that on a murmur never is.
    coverage_label = "murmur" if "murmur" in context.probabilities else context.top
    yield Background(hypothesis=coverage_label, topic="sites", details=_describe_site_coverage(analysis).to_dict())
    for label, label_probability in context.probabilities.items():
        if label_probability >= 0.5 or label in context.focus:
            description_log_odds = analysis.log_odds[context.spec.hypothesis_ids.index(label)]
            agreeing_count = int(((description_log_odds >= 0) == (label_probability >= 0.5)).sum())
            description_probabilities = [
                round_for_output(description_probability)
                for description_probability in compute_mean_probability(description_log_odds[:, None])
            ]
            details = AgreementDetails(
                agreeing=agreeing_count,
                of=len(description_log_odds),
                probabilities=description_probabilities,
            )
            yield Background(hypothesis=label, topic="agreement", details=details.to_dict())
            yield from _collect_occlusion_attributions(context, model, analysis, label)


def _describe_site_coverage(analysis: AuscultationAnalysis) -> SiteCoverageDetails:
    recorded_sites = {recording.site for recording in analysis.recordings}
    return SiteCoverageDetails(
        heard=[
            UsedRecording(
                **dict(_identify_recording(recording, analysis)), noise_s=round_for_output(recording.noise_seconds)
            )
            for recording in analysis.usable_recordings
        ],
        left_out=[
            ExcludedRecording(**dict(_identify_recording(recording, analysis)), fault=recording.exclusion_reason)
            for recording in analysis.recordings
            if recording.exclusion_reason
        ],
        missing=[site for site in STANDARD_SITES if site not in recorded_sites],
    )


def _identify_recording(recording: EncodedRecording, analysis: AuscultationAnalysis) -> RecordingIdentity:
    """Return the recording's name and site, with `called` set to its input number if the site is ambiguous."""
    same_site_recordings = [
        other_recording for other_recording in analysis.recordings if other_recording.site == recording.site
    ]
    is_site_sufficient = len(same_site_recordings) == 1 and (
        recording.site is not None or len(analysis.recordings) == 1
    )
    display_name = None if is_site_sufficient else str(recording.input_number)
    return RecordingIdentity(recording=recording.name, site=recording.site, called=display_name)


def _collect_occlusion_attributions(
    context: ExplainerContext, model: QueryModel, analysis: AuscultationAnalysis, label: str
) -> Iterator[Attribution]:
    label_index, usable_recordings = context.spec.hypothesis_ids.index(label), analysis.usable_recordings
    window_recording_indices = np.repeat(
        np.arange(len(usable_recordings)), [len(recording.window_spans) for recording in usable_recordings]
    )
    full_log_odds = analysis.log_odds[label_index].mean()

    def build_attribution(
        recording: EncodedRecording, span: tuple[float, float], log_odds_without: Floats, part: OccludedPart
    ) -> Attribution:
        weight = round_for_output(np.clip(full_log_odds - log_odds_without.mean(), -20, 20))
        # A murmur recurs in every beat and often at every site, so the main part can have a small weight.
        is_strong = abs(weight) >= context.spec.thresholds.min_weight
        return Attribution(
            hypothesis=label,
            region=Region(recording=recording.name, channel=recording.site, start_s=span[0], end_s=span[1]),
            weight=weight,
            method="occlusion",
            checks={"strength": Check(True, weight)} if is_strong else {},
            details=OcclusionDetails(
                **dict(_identify_recording(recording, analysis)),
                part=part,
                without=round_for_output(float(compute_mean_probability(log_odds_without))),
            ).to_dict(),
        )

    main_index = 0
    if len(usable_recordings) > 1:
        occluded_log_odds = model.compute_log_odds(
            usable_recordings, window_recording_indices != np.arange(len(usable_recordings))[:, None], [label_index]
        )[:, 0]
        main_index, opposing_index = (
            int(occluded_log_odds.mean(axis=1).argmin()),
            int(occluded_log_odds.mean(axis=1).argmax()),
        )
        main_attribution, opposing_attribution = (
            build_attribution(
                usable_recordings[occluded_index],
                (
                    usable_recordings[occluded_index].window_spans[0][0],
                    usable_recordings[occluded_index].window_spans[-1][1],
                ),
                occluded_log_odds[occluded_index],
                "recording",
            )
            for occluded_index in (main_index, opposing_index)
        )
        if (
            opposing_attribution.checks
            and compute_mean_probability(occluded_log_odds[opposing_index]) - context.probabilities[label]
            >= _MIN_PROBABILITY_CHANGE
        ):
            yield opposing_attribution
        if main_attribution.weight <= 0:
            return
        yield main_attribution
    if len(usable_recordings[main_index].window_spans) > 1:
        occluded_log_odds = model.compute_log_odds(
            usable_recordings,
            np.arange(len(window_recording_indices)) != np.flatnonzero(window_recording_indices == main_index)[:, None],
            [label_index],
        )[:, 0]
        occluded_index = int(occluded_log_odds.mean(axis=1).argmin())
        if (
            window_attribution := build_attribution(
                usable_recordings[main_index],
                usable_recordings[main_index].window_spans[occluded_index],
                occluded_log_odds[occluded_index],
                "window",
            )
        ).weight > 0:
            yield window_attribution


EXPLAINER = Explainer(
    collect_evidence,
    requires=QueryModel,
    evidence_kinds=("attribution",),
    rebuild_case="argxai.families.hsdreport.oracles:rebuild_occlusion",
)
