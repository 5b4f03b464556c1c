"""Recompute tabular evidence by exhaustive search, for `argxai.testing`."""

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.tabular.explainers.similar_case import partition_references, predict_references
from argxai.families.tabular.model import BackgroundModel


def compute_reference_distances(context: ExplainerContext, hypothesis: str) -> dict[str, float]:
    """Return the distance to each reference case of a hypothesis, by name. Rows that equal the case are omitted.

    Args:
        context: The pack specification, model, case and prediction to explain.
        hypothesis: The hypothesis id. Cases without labels have the hypothesis that the model predicts.
    """
    model, spec = context.needs(BackgroundModel), context.spec
    references = model.background.get_reference_cases(spec.model.shows_rows)
    if not len(references.rows):
        return {}
    label_mask, _ = partition_references(
        spec, references, predict_references(model, references), spec.hypothesis_ids.index(hypothesis)
    )
    copy_mask = np.isclose(references.rows, context.row, rtol=1e-6, atol=0, equal_nan=True).all(axis=1)
    distances = model.background.compute_distances(context.row, references.rows)
    return {
        references.format_name(case_index): float(distances[case_index])
        for case_index in np.flatnonzero(label_mask & ~(copy_mask & (references.patient_counts == 1))).tolist()
    }
