"""Occlusion attributions for a peak-flow diary: each day is replaced by a baseline, and the model is run again."""

from collections.abc import Iterator
from copy import replace

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.protocols import Explainer
from argxai.schema.case import Case
from argxai.schema.evidence import Attribution, Check, Doubt, Region
from argxai_peak_flow.modality import SECONDS_PER_DAY
from argxai_peak_flow.model import PeakFlowModel

BASELINE_DAY = (82, 91)  # morning and evening in percent of the personal best; the example model is undecided on it


def _occlude_day(case: Case, day_index: int) -> Case:
    [diary] = case.recordings
    samples = diary.samples.copy()
    samples[:, day_index] = BASELINE_DAY
    return replace(case, recordings=(replace(diary, samples=samples),))


def collect_evidence(context: ExplainerContext, min_days: int = 7) -> Iterator[Attribution | Doubt]:
    """Yield the weight of each day for each hypothesis in focus, and a doubt if the diary is short or constant.

    Args:
        context: The pack specification, model, case and prediction to explain.
        min_days: The number of days below which the verdict is withheld.
    """
    model, [diary] = context.needs(PeakFlowModel), context.case.recordings
    day_count = diary.samples.shape[1]
    if day_count < min_days or np.ptp(diary.samples) == 0:
        yield Doubt(code="uninformative_diary", value=day_count)
    log_odds = model.compute_log_odds(context.case)
    shifts = [log_odds - model.compute_log_odds(_occlude_day(context.case, index)) for index in range(day_count)]
    for hypothesis in context.focus:
        weights = np.round(shifts, 6) * (1 if hypothesis == context.spec.hypothesis_ids[1] else -1)
        for day_index in np.argsort(-weights, kind="stable").tolist():  # the text cites evidence in this order
            weight, start_seconds = float(weights[day_index]), day_index * SECONDS_PER_DAY
            morning, evening = diary.samples[:, day_index].tolist()
            yield Attribution(
                hypothesis=hypothesis,
                region=Region(recording=diary.name, start_s=start_seconds, end_s=start_seconds + SECONDS_PER_DAY),
                weight=weight,
                method="occlusion",
                checks={"strength": Check(abs(weight) >= context.spec.thresholds.min_weight, weight)},
                details={"day": day_index + 1, "morning": round(morning), "evening": round(evening)},
            )


def rebuild_case(context: ExplainerContext, attribution: Attribution) -> Case | None:
    """Return the occluded diary, on which `argxai.testing` verifies the attribution's sign.

    Args:
        context: The pack specification, model, case and prediction to explain.
        attribution: Evidence of this explainer.
    """
    region = attribution.region
    return _occlude_day(context.case, int(region.start_s // SECONDS_PER_DAY)) if region else None


EXPLAINER = Explainer(
    collect_evidence, requires=PeakFlowModel, evidence_kinds=("attribution", "doubt"), rebuild_case=rebuild_case
)
