"""Withhold a verdict that opposes the estimator's own `predict`."""

from collections.abc import Iterator

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.tabular.model import TabularModel
from argxai.families.tabular.model_decisions import predict_class_indices
from argxai.protocols import Explainer
from argxai.schema.evidence import Doubt


def collect_evidence(context: ExplainerContext) -> Iterator[Doubt]:
    """Yield a doubt if `predict` opposes the leading hypothesis. Unknown findings take the most frequent decision.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    model, row = context.needs(TabularModel), context.row
    unknown_mask = np.isnan(row) & model.marginalized_mask
    rows = np.where(unknown_mask, model.imputation_rows, row) if unknown_mask.any() else row[None]
    if (class_indices := predict_class_indices(model.classifier, rows)) is None:
        return
    if np.bincount(class_indices).argmax() != context.spec.hypothesis_ids.index(context.top):
        yield Doubt(code="opposes_model_decision")


EXPLAINER = Explainer(collect_evidence, requires=TabularModel, evidence_kinds=())
