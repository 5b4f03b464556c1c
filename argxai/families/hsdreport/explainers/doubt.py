"""Doubts that withhold the verdict on a patient's heart sounds, or on one label."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.hsdreport.details import (
    LabelDoubtDetails,
)
from argxai.families.hsdreport.model import QueryModel
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Doubt, Evidence
from argxai.schema.option_types import HypothesisId
from argxai.schema.standards import compute_undefeated_mask

MIN_DURATION_SECONDS = 1.9  # the frames of a 2 s recording; a shorter one may not contain two beats
ADULT_AGE_YEARS = 18

_CODES_WITHOUT_PROBABILITY = ("child", "age_unknown", "too_few_sites", "often_missed")


def collect_evidence(
    context: ExplainerContext,
    at_chance: Sequence[HypothesisId] = (),
    often_missed: Sequence[HypothesisId] = (),
    adults_only: Sequence[HypothesisId] = (),
    base_and_apex: Sequence[HypothesisId] = (),
    requires: Mapping[HypothesisId, HypothesisId] | None = None,
    exclusive: Sequence[Sequence[HypothesisId]] = (),
) -> Iterator[Evidence]:
    """Yield a doubt for unusable recordings, or for each label whose verdict is unreliable.

    Args:
        context: The pack specification, model, case and prediction to explain.
        at_chance: Labels that did not exceed chance level on held-out patients.
        often_missed: Labels with low sensitivity, which are undecided and have no probability unless accepted.
        adults_only: Labels that were trained on adults only.
        base_and_apex: Labels that need recordings from both the aortic and the mitral site.
        requires: Maps a label to the label that must be accepted with it.
        exclusive: Groups of labels of which at most one may be accepted.
    """
    analysis = context.get_analysis(QueryModel)
    if not analysis.usable_recordings:
        is_silent = all(recording.exclusion_reason == "silence" for recording in analysis.recordings)
        yield Doubt(code="silence" if is_silent else "no_heart_sound", unreadable=True)
        return
    if (
        duration_seconds := max(
            sum(end - start for start, end in recording.window_spans) for recording in analysis.usable_recordings
        )
    ) < MIN_DURATION_SECONDS:
        yield Doubt(code="too_brief", value=round_for_output(duration_seconds), unreadable=True)
        return
    labels, requires = context.spec.hypothesis_ids, requires or {}
    undefeated_mask = compute_undefeated_mask(
        context.spec, np.array([[context.probabilities[label] for label in labels]])
    )[0]
    accepted_labels = {
        label for label, (_, can_be_absent) in zip(labels, undefeated_mask, strict=True) if not can_be_absent
    }
    rejected_labels = {label for label, (can_hold, _) in zip(labels, undefeated_mask, strict=True) if not can_hold}
    descriptor_labels = {label for group in exclusive for label in group}
    age = context.case.findings.get("age")
    labels_by_doubt_code = {
        "child": [label for label in adults_only if age is not None and float(age) < ADULT_AGE_YEARS],
        # Many children's murmurs sound like an adult's valve disease.
        "age_unknown": list(adults_only) if age is None else [],
        "too_few_sites": []
        if {"AV", "MV"} <= {recording.site for recording in analysis.usable_recordings}
        else list(base_and_apex),
        # An absent murmur has no pitch or shape, regardless of the model's accuracy on those labels.
        "at_chance": [
            label
            for label in at_chance
            if not (label in descriptor_labels and {label, requires.get(label)} <= rejected_labels)
        ],
        "often_missed": [label for label in often_missed if label not in accepted_labels],
        "unsupported": [
            label
            for label, required_label in requires.items()
            if label in accepted_labels and required_label not in accepted_labels
        ],
        "contradictory": [
            label
            for group in exclusive
            if len(accepted_labels.intersection(group)) > 1
            for label in group
            if label in accepted_labels
        ],
    }
    reported_labels: set[str] = set()
    for code, doubted_labels in labels_by_doubt_code.items():
        new_labels = [label for label in doubted_labels if label not in reported_labels]
        reported_labels.update(new_labels)
        # Each doubt lists all labels of its group, so that they are rendered as one sentence.
        for label in new_labels:
            prerequisite = requires[label] if code == "unsupported" else None
            grouped_labels = [
                other_label
                for other_label in new_labels
                if prerequisite is None or requires[other_label] == prerequisite
            ]
            details = LabelDoubtDetails(labels=grouped_labels, needs=prerequisite).to_dict()
            yield Doubt(code=code, hypothesis=label, unreadable=code in _CODES_WITHOUT_PROBABILITY, details=details)


EXPLAINER = Explainer(collect_evidence, requires=QueryModel, evidence_kinds=("doubt",))
