"""Select the counterfactual search for the model type, and convert its results to evidence."""

from collections.abc import Iterator
from typing import Annotated, cast

import numpy as np
from pydantic import Field

from argxai.explainers.base import ExplainerContext, implements_protocol
from argxai.explainers.counterfactual.bounded import search_groups
from argxai.explainers.counterfactual.enumeration import EnumerativeSearch
from argxai.explainers.counterfactual.goal import CounterfactualGoal, CounterfactualSearchResult
from argxai.explainers.weights import as_joint_model
from argxai.models.base import RowModel
from argxai.models.joint import FactoredModel
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Check, Counterfactual, NoCounterfactual

_TABLE_ENTRIES_PER_STEP = 30
_MIN_STEPS_PER_ROW = 40


def collect_evidence(
    context: ExplainerContext, steps: Annotated[int, Field(ge=1, le=10_000_000)] = 200_000
) -> Iterator[Counterfactual | NoCounterfactual]:
    """Yield a counterfactual, or its absence, for each rival and, in a multi-label pack, the top label.

    Args:
        context: The pack specification, model, case and prediction to explain.
        steps: The search budget for each rival. It counts operations rather than time, so results are deterministic.
    """
    model, row = context.needs(RowModel), context.row
    if np.isnan(row).all():
        return
    if context.spec.mode == "exclusive":
        goals = [CounterfactualGoal(context, model, rival) for rival in context.rivals]
    else:
        labels = (context.top, *context.rivals)
        goals = [CounterfactualGoal(context, model, label, context.is_predicted(label)) for label in labels]
    factored_model = cast(FactoredModel, model) if implements_protocol(model, FactoredModel) else None
    if factored_model and (variations := factored_model.enumerate_variations(row)):
        yield from (_build_evidence(goal, search_groups(goal, variations, steps)) for goal in goals)
        return

    columns = model.columns
    mutable_indices = [
        column_index for column_index in np.flatnonzero(~np.isnan(row)).tolist() if columns[column_index].mutable
    ]
    has_numeric_columns = not all(columns[column_index].states for column_index in mutable_indices)
    mutable_indices = [column_index for column_index in mutable_indices if len(columns[column_index].states) > 1]
    if factored_model:
        influential_mask, constrained_findings = (
            factored_model.compute_relevance_mask(row),
            {name for combination in context.spec.forbidden for name in combination},
        )
        mutable_indices = [
            column_index
            for column_index in mutable_indices
            if influential_mask[column_index] or columns[column_index].id in constrained_findings
        ]
    steps_per_row = max(factored_model.row_cost // _TABLE_ENTRIES_PER_STEP if factored_model else 0, _MIN_STEPS_PER_ROW)
    search = EnumerativeSearch(goals[0], mutable_indices, steps // steps_per_row)
    for goal in goals:
        counterfactual, is_proved = search.find_counterfactual(goal)
        is_single_change = counterfactual is not None and len(goal.get_changes(counterfactual.row)) == 1
        yield _build_evidence(
            goal,
            CounterfactualSearchResult(counterfactual, is_single_change or (is_proved and not has_numeric_columns)),
        )


def _build_evidence(
    goal: CounterfactualGoal, search_result: CounterfactualSearchResult
) -> Counterfactual | NoCounterfactual:
    context, (counterfactual, is_proved) = goal.context, search_result
    if counterfactual is None:
        return NoCounterfactual(hypothesis=goal.hypothesis, proved=is_proved)
    changes = goal.get_changes(counterfactual.row)
    checks = {
        "validity": Check(True, counterfactual.probability)
    }  # the model has confirmed every row that a search returns
    if is_proved:
        checks["minimality"] = Check(True, len(changes))
    if joint_model := as_joint_model(goal.model):
        typicality = round_for_output(
            joint_model.compute_typicality(counterfactual.row, None if goal.removes_label else goal.hypothesis_index)
        )
        checks["plausibility"] = Check(typicality >= context.spec.thresholds.unusual, typicality)
    return Counterfactual(
        hypothesis=goal.hypothesis,
        instead_of=context.top if context.spec.mode == "exclusive" else goal.hypothesis,
        changes=changes,
        probability=counterfactual.probability,
        minimal=is_proved,
        removes=goal.removes_label,
        checks=checks,
    )


EXPLAINER = Explainer(collect_evidence, requires=RowModel, evidence_kinds=("counterfactual",))
