"""Search for the fewest changes that move a regressor's value into a neighbouring band."""

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Annotated

import numpy as np
from pydantic import Field

from argxai.explainers.base import ExplainerContext
from argxai.explainers.counterfactual.goal import compute_allowed_mask
from argxai.families.tabular.explainers.black_box_counterfactual.evidence import MAX_CANDIDATES
from argxai.families.tabular.explainers.black_box_counterfactual.search import BlackBoxSearch
from argxai.families.tabular.outcomes.regression import RegressionModel
from argxai.models.base import Floats, encode_rows
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check, Counterfactual, NoCounterfactual


def collect_evidence(
    context: ExplainerContext, candidates: Annotated[int, Field(ge=1, le=MAX_CANDIDATES)] = 300
) -> Iterator[Counterfactual | NoCounterfactual]:
    """Yield a counterfactual, or its absence, for the bands next to a decided one, and for the target.

    Args:
        context: The pack specification, model and case to explain.
        candidates: The number of changed rows to evaluate for each change count.
    """
    model, findings = context.needs(RegressionModel), context.case.findings
    regressor, band_ids = model.regressor, model.band_ids
    [row] = encode_rows(regressor.columns, [findings])
    if not context.settled or np.isnan(row).all():
        return
    is_allowed = partial(compute_allowed_mask, context.spec, regressor, findings, row=row)
    search = BlackBoxSearch(regressor, row, regressor.predict_rows(row[None])[0], is_allowed, candidates)
    bounds = [-inf, *model.options.lower_bounds[1:], inf]
    scale = float(regressor.background_probabilities.std()) or 1.0
    for index, band_id in enumerate(band_ids):
        distance = abs(index - band_ids.index(context.top))
        if distance == 0 or (distance > 1 and band_id != context.target):
            continue
        compute_margins = partial(_compute_margins, bounds[index], bounds[index + 1], scale)
        changed_row, values, is_proved = search.find_counterfactual(compute_margins)
        if changed_row is None or values is None:
            yield NoCounterfactual(hypothesis=band_id, proved=is_proved)
            continue
        changes = {
            column.id: column.value(new_code)
            for column, old_code, new_code in zip(regressor.columns, row, changed_row, strict=True)
            if new_code != old_code and not np.isnan(old_code)
        }
        value = round_for_output(regressor.predict_rows(changed_row[None])[0, 0])
        checks = {
            "validity": Check(True, value),
            "plausibility": Check(model.background.is_plausible(changed_row, row)),
        }
        yield Counterfactual(
            hypothesis=band_id,
            instead_of=context.top,
            changes=changes,
            probability=None,
            minimal=is_proved,
            details={"value": value},
            checks=checks | ({"minimality": Check(True, len(changes))} if is_proved else {}),
        )


def _compute_margins(lower_bound: float, upper_bound: float, scale: float, values: Floats) -> Floats:
    """Return how far inside [lower_bound, upper_bound) each value lies, in units of `scale`; negative if outside."""
    distances = np.minimum(values[:, 0] - np.nextafter(lower_bound - 1e-12, -inf), upper_bound - values[:, 0])
    margins: Floats = distances / scale
    return margins


EXPLAINER = Explainer(collect_evidence, requires=RegressionModel, evidence_kinds=())
