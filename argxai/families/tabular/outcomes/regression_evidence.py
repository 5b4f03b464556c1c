"""Evidence on a regressor's value: each finding's contribution in the output's unit, open questions and doubts."""

from collections.abc import Iterator
from copy import replace
from typing import cast

import numpy as np

from argxai.explainers.base import ExplainerContext
from argxai.families.tabular.explainers import outlier_check
from argxai.families.tabular.outcomes.regression import MarginalRegressor, RegressionModel
from argxai.models.base import Floats, Model, encode_rows
from argxai.protocols import Explainer
from argxai.schema.base import round_for_output
from argxai.schema.evidence import Contribution, Doubt, Evidence, OpenQuestion

_MAX_NODE_COUNT = 1024  # values per column; a column with more is represented by its quantiles
_MAX_MARGINALIZED_NODE_COUNT = 32  # for a case with unknown findings, where each value costs many rows
_MAX_CONTRIBUTION_COUNT = 8
_RELATIVE_NOISE = 1e-4  # of the output's standard deviation; less may be rounding in single precision


def collect_evidence(context: ExplainerContext) -> Iterator[Evidence]:
    """Yield the largest contributions, the unknown findings that move an undecided value, and the doubts.

    A contribution is the value minus its mean when the finding is replaced by each background value of its column.

    Args:
        context: The pack specification, model and case to explain.
    """
    regressor, findings = context.needs(RegressionModel).regressor, context.case.findings
    [row] = encode_rows(regressor.columns, [findings])
    if np.isnan(row).all():
        yield Doubt(code="no_findings", unreadable=True)
        return
    value, noise = regressor.predict_rows(row[None])[0, 0], _RELATIVE_NOISE * regressor.background_probabilities.std()
    amounts, spans = {}, {}
    for index, column in enumerate(regressor.columns):
        if column.id in findings or column.missing == "model":
            values, frequencies = _predict_column_values(regressor, row, index)
            amounts[column.id] = round_for_output(value - values @ frequencies)
        elif not context.settled:
            spans[column.id] = round_for_output(np.ptp(_predict_column_values(regressor, row, index)[0]))
    for name in sorted(amounts, key=lambda name: -abs(amounts[name]))[:_MAX_CONTRIBUTION_COUNT]:
        if abs(amounts[name]) > noise:
            yield Contribution(
                hypothesis=context.top,
                findings={name: findings[name]} if name in findings else {},
                unknown=[] if name in findings else [name],
                amount=amounts[name],
            )
    for name in sorted(spans, key=spans.__getitem__, reverse=True):
        if spans[name] > noise:
            yield OpenQuestion(hypothesis=context.top, unknown=name, details={"span": spans[name]})
    yield from outlier_check.collect_evidence(replace(context, model=cast(Model, regressor)))


def _predict_column_values(regressor: MarginalRegressor, row: Floats, column_index: int) -> tuple[Floats, Floats]:
    """Return the model's value for each background value of one column, and the frequency of each."""
    is_marginalized = regressor.marginalized_mask
    codes = np.sort(regressor.background.rows[:, column_index])
    codes = codes[~np.isnan(codes)] if is_marginalized[column_index] else codes
    node_count = _MAX_MARGINALIZED_NODE_COUNT if (np.isnan(row) & is_marginalized).any() else _MAX_NODE_COUNT
    if len(np.unique(codes)) > node_count:
        codes = codes[(2 * np.arange(node_count) + 1) * len(codes) // (2 * node_count)]
    nodes, counts = np.unique(codes, return_counts=True)
    rows = np.tile(row, (len(nodes), 1))
    rows[:, column_index] = nodes
    return regressor.predict_rows(rows)[:, 0], counts / counts.sum()


EXPLAINER = Explainer(collect_evidence, requires=RegressionModel, evidence_kinds=("contribution", "doubt"))
