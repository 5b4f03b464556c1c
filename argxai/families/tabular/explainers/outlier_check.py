"""Doubts about a case that is an outlier relative to a black-box model's background rows."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from argxai.explainers.base import ExplainerContext
from argxai.explainers.range_check import DEFAULT_RANGE_MARGIN, check_value_ranges
from argxai.families.tabular.details import (
    OutlierDetails,
)
from argxai.families.tabular.model import BackgroundModel
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Doubt


def collect_evidence(
    context: ExplainerContext, margin: Annotated[float, Field(ge=0)] = DEFAULT_RANGE_MARGIN
) -> Iterator[Doubt]:
    """Yield a doubt if a number is out of the population's range, or else if the outlier score exceeds 1.

    Args:
        context: The pack specification, model, case and prediction to explain.
        margin: The tolerance on each bound, as a fraction of the background's range.
    """
    background = context.needs(BackgroundModel).background
    row = context.row
    index_by_finding = {
        background.columns[column_index].id: column_index
        for column_index in np.flatnonzero(background.numeric_mask & ~np.isnan(row))
    }
    training_ranges = {
        name: background.columns[column_index].population_range
        or (float(background.column_minimums[column_index]), float(background.column_maximums[column_index]))
        for name, column_index in index_by_finding.items()
    }
    if range_doubts := list(
        check_value_ranges(
            {name: float(row[column_index]) for name, column_index in index_by_finding.items()}, training_ranges, margin
        )
    ):
        yield from range_doubts
    elif (outlier_score := round_for_output(background.compute_outlier_score(row))) > 1:
        yield Doubt(code="unusual_case", details=OutlierDetails(strangeness=round(outlier_score, 4)).to_dict())


EXPLAINER = Explainer(collect_evidence, requires=BackgroundModel, evidence_kinds=())
