"""The goal of a counterfactual search, and the selection among changed rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.base import ExplainerContext
from argxai.explainers.constraints import compute_forbidden_mask, create_margin_function, get_goal_conditions
from argxai.explainers.weights import as_joint_model, compute_log_scores, convert_scores_to_log_odds
from argxai.models.base import Floats, RowModel, encode_rows
from argxai.models.joint import LOG_ZERO_SENTINEL
from argxai.schema.base import DECIMAL_PLACES, Value
from argxai.schema.spec import PackSpec

MARGIN_TOLERANCE = 1e-7  # in log odds; a search retains rows within its rounding error, and the model validates them


class CounterfactualRow(NamedTuple):
    """An encoded counterfactual, with the model's probability of the goal's hypothesis for it."""

    row: Floats
    probability: float


class CounterfactualSearchResult(NamedTuple):
    """The result of a counterfactual search for one goal."""

    counterfactual: CounterfactualRow | None
    is_proved: bool  # the change count is minimal or, if `counterfactual` is None, none exists


def compute_allowed_mask(
    spec: PackSpec, model: RowModel, findings: dict[str, Value], rows: Floats, row: Floats
) -> NDArray[np.bool_]:
    """Return a mask, shape (row_count,), of the rows that create no forbidden combination.

    Args:
        spec: Supplies the `forbidden` combinations.
        model: The model that scores encoded rows.
        findings: The known values of the case, including those of findings that the model does not read.
        rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        row: The encoded case, shape (column_count,), with NaN for unknown findings.
    """
    if not spec.forbidden:
        return np.ones(len(rows), dtype=bool)
    constrained_findings = {name for combination in spec.forbidden for name in combination if name in findings}
    non_model_findings = [
        spec.finding_by_id[name] for name in constrained_findings.difference(column.id for column in model.columns)
    ]
    if non_model_findings:
        extra_codes = encode_rows(non_model_findings, [findings])
        rows, row = np.hstack([rows, extra_codes.repeat(len(rows), axis=0)]), np.append(row, extra_codes)
    return ~compute_forbidden_mask(spec, (*model.columns, *non_model_findings), rows, row)


@dataclass(frozen=True)
class CounterfactualGoal:
    """The prediction to reach: `hypothesis` leads or holds or, if `removes_label`, does not hold."""

    context: ExplainerContext
    model: RowModel
    hypothesis: str
    removes_label: bool = False

    @property
    def hypothesis_index(self) -> int:
        """The index of `hypothesis` in the pack."""
        return self.context.spec.hypothesis_ids.index(self.hypothesis)

    def compute_allowed_mask(self, rows: Floats) -> NDArray[np.bool_]:
        """Return a mask, shape (row_count,), of the rows that create no forbidden combination.

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        """
        return compute_allowed_mask(self.context.spec, self.model, self.context.case.findings, rows, self.context.row)

    def compute_scores(self, rows: Floats) -> Floats:
        """Return the log scores of `rows`, shape (row_count, hypothesis_count).

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        """
        return compute_log_scores(self.context.spec, self.model, rows)

    def compute_margins(self, scores: Floats) -> Floats:
        """Return the margins in log odds, shape (row_count,), which are positive where the goal is reached.

        Args:
            scores: The result of `compute_scores`, shape (row_count, hypothesis_count).
        """
        spec, target_scores = self.context.spec, scores[:, self.hypothesis_index]
        if spec.cutoffs:
            with np.errstate(invalid="ignore"):
                probabilities = 0.5 + np.tanh(convert_scores_to_log_odds(spec, scores) / 2) / 2
            compute_margins = create_margin_function(spec, self.hypothesis, self.removes_label)
            return np.nan_to_num(compute_margins(probabilities), nan=-np.inf)
        if spec.mode == "multilabel":
            return np.nan_to_num(
                -target_scores if self.removes_label else target_scores,
                nan=-np.inf,
                neginf=LOG_ZERO_SENTINEL,
                posinf=-LOG_ZERO_SENTINEL,
            )
        margins: Floats = target_scores - np.delete(scores, self.hypothesis_index, axis=1).max(
            axis=1, initial=LOG_ZERO_SENTINEL
        )
        return margins

    def compute_required_leads(self) -> Floats:
        """Return the log ratio by which `hypothesis` must at least exceed each hypothesis of an exclusive pack.

        With a threshold and three or more hypotheses, these conditions are necessary but not sufficient.

        Returns:
            Shape (hypothesis_count,), with zero at `hypothesis_index`.
        """
        spec = self.context.spec
        required_leads = np.zeros(len(spec.hypotheses))
        cutoff, rival_indices = get_goal_conditions(spec, self.hypothesis)
        if cutoff is None:
            return required_leads
        probability = max(cutoff.probability, 10.0**-DECIMAL_PLACES)
        cutoff_log_odds = np.log(probability / (1 - probability))
        if cutoff.is_lower_bound:
            required_leads[np.arange(len(required_leads)) != self.hypothesis_index] = cutoff_log_odds
        else:  # the most probable of the remaining hypotheses has at least an equal share of their total
            required_leads[cutoff.hypothesis_index] = -cutoff_log_odds - np.log(len(rival_indices) + 1)
        return required_leads

    def select_best_row(self, rows: Floats) -> CounterfactualRow | None:
        """Return the most likely row that the model confirms to reach the goal, or None. Ties are broken by finding id.

        Args:
            rows: Encoded cases, shape (row_count, column_count), with NaN for unknown findings.
        """
        probabilities = self.model.predict_rows(rows)
        valid_mask = (
            create_margin_function(self.context.spec, self.hypothesis, self.removes_label)(probabilities) > 0
        ) & self.compute_allowed_mask(rows)
        rows, target_probabilities = (
            rows[valid_mask],
            probabilities[valid_mask, self.hypothesis_index].round(DECIMAL_PLACES),
        )
        if not len(rows):
            return None
        best_indices = [0]
        if len(rows) > 1 or self.removes_label:  # an impossible row has probability zero, as a removed label does
            joint_model = as_joint_model(self.model)
            ranking_scores = (
                joint_model.compute_log_likelihood(rows).round(DECIMAL_PLACES)
                if joint_model
                else (-target_probabilities if self.removes_label else target_probabilities)
            )
            if ranking_scores.max() == -np.inf:
                return None
            best_indices = np.flatnonzero(ranking_scores == ranking_scores.max()).tolist()
        index = (
            best_indices[0]
            if len(best_indices) == 1
            else min(best_indices, key=lambda row_index: sorted(self.get_changes(rows[row_index]).items()))
        )
        return CounterfactualRow(rows[index], float(target_probabilities[index]))

    def get_changes(self, row: Floats) -> dict[str, Value]:
        """Return the values in which `row` differs from the case, by finding id.

        Args:
            row: The changed row, shape (column_count,).
        """
        columns, changed_indices = self.model.columns, np.flatnonzero(np.abs(row - self.context.row) > 0).tolist()
        return {
            columns[column_index].id: columns[column_index].value(row[column_index]) for column_index in changed_indices
        }
