"""Run one counterfactual search for each rival, and convert the results to evidence."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from argxai.explainers.base import ExplainerContext
from argxai.explainers.constraints import create_margin_function, get_goal_conditions
from argxai.explainers.counterfactual.goal import compute_allowed_mask
from argxai.families.tabular.details import (
    NoCounterfactualDetails,
)
from argxai.families.tabular.explainers.black_box_counterfactual.search import BlackBoxSearch, BlackBoxSearchResult
from argxai.families.tabular.model import BackgroundModel, TabularModel
from argxai.models.base import Floats, RowModel
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check, Counterfactual, NoCounterfactual

MAX_CANDIDATES = 20_000


def collect_evidence(
    context: ExplainerContext, candidates: Annotated[int, Field(ge=1, le=MAX_CANDIDATES)] = 300
) -> Iterator[Counterfactual | NoCounterfactual]:
    """Yield a counterfactual, or its absence, for each rival or, in a multi-label pack, each label in focus.

    Args:
        context: The pack specification, model, case and prediction to explain.
        candidates: The number of changed rows to evaluate for each change count. A larger value is slower and may find
            fewer changes. It does not apply to a search that the model's exact engine completes.
    """
    model, spec, row = context.needs(BackgroundModel), context.spec, context.row
    background = model.background
    if np.isnan(row).all():
        return
    case_probabilities = np.array([context.probabilities[hypothesis] for hypothesis in spec.hypothesis_ids])
    is_allowed = partial(compute_allowed_mask, spec, context.needs(RowModel), context.case.findings, row=row)
    search = BlackBoxSearch(model, row, case_probabilities, is_allowed, candidates)
    is_exclusive = spec.mode == "exclusive"
    for hypothesis in context.rivals if is_exclusive else context.focus:
        removes_label = not is_exclusive and context.is_predicted(hypothesis)
        changed_row, probabilities, is_proved = _search_with_engine(context, hypothesis, is_allowed) or (
            search.find_counterfactual(create_margin_function(spec, hypothesis, removes_label))
        )
        if changed_row is None or probabilities is None:
            details = NoCounterfactualDetails(removes=None if is_exclusive else removes_label)
            yield NoCounterfactual(hypothesis=hypothesis, proved=is_proved, details=details.to_dict())
            continue
        changes = {
            column.id: column.value(new_code)
            for column, old_code, new_code in zip(background.columns, row, changed_row, strict=True)
            if new_code != old_code and not np.isnan(old_code)
        }
        probability = round_for_output(probabilities[spec.hypothesis_ids.index(hypothesis)])
        checks = {
            "validity": Check(True, probability),
            "plausibility": Check(background.is_plausible(changed_row, row)),
        }
        if is_proved:
            checks["minimality"] = Check(True, len(changes))
        yield Counterfactual(
            hypothesis=hypothesis,
            instead_of=context.top if is_exclusive else hypothesis,
            changes=changes,
            probability=probability,
            minimal=is_proved,
            removes=removes_label,
            checks=checks,
        )


def _search_with_engine(
    context: ExplainerContext, hypothesis: str, is_allowed: Callable[[Floats], NDArray[np.bool_]]
) -> BlackBoxSearchResult | None:
    """Return the result of the model's engine, or None if there is no engine or it has no conclusive result."""
    model, spec, row = context.model, context.spec, context.row
    if not isinstance(model, TabularModel) or model.verified_engine is None:
        return None
    solution = model.verified_engine.find_counterfactual(
        row,
        model.complete_row(row),
        spec.hypothesis_ids.index(hypothesis),
        get_goal_conditions(spec, hypothesis),
        is_allowed if spec.forbidden else None,
    )
    if solution is None or solution.row is None:
        return BlackBoxSearchResult(None, None, is_proved=True) if solution and solution.is_proved else None
    probabilities = model.predict_rows(solution.row[None])
    if create_margin_function(spec, hypothesis)(probabilities)[0] <= 0:
        return None
    is_single_change = np.count_nonzero(np.abs(solution.row - row) > 0) == 1
    return BlackBoxSearchResult(
        solution.row, probabilities[0], bool(solution.is_proved or solution.is_count_proved or is_single_change)
    )


EXPLAINER = Explainer(collect_evidence, requires=BackgroundModel, evidence_kinds=("counterfactual",))
