"""The expected information gain of each unknown finding."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.weights import as_joint_model
from argxai.models.base import Floats, RowModel
from argxai.schema.base import DECIMAL_PLACES, Value
from argxai.schema.spec import Finding, PackSpec

_BACKGROUND_ROWS = 512
_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)  # candidate values of a numeric finding: the midpoint of each quintile


class PossibleAnswer(NamedTuple):
    """One possible value of an unknown finding, with the resulting probabilities."""

    finding: str
    value: Value
    answer_probability: float  # conditional on the known findings
    probabilities: dict[str, float]  # the posterior given this answer


class RankedQuestion(NamedTuple):
    """An unknown finding, with its expected information gain and possible answers."""

    finding: str
    bits: float  # the expected information gain, summed over labels in a multi-label pack
    answers: tuple[PossibleAnswer, ...]


@dataclass(frozen=True)
class AnswerPosteriors:
    """The posterior for each possible answer to each unknown finding. Arrays have one row per answer."""

    spec: PackSpec
    columns: tuple[Finding, ...]
    column_indices: NDArray[np.intp]  # ascending
    codes: Floats
    answer_probabilities: Floats
    posteriors: Floats
    current_probabilities: Floats  # before any answer, shape (hypothesis_count,)

    def get_answer(self, index: int) -> PossibleAnswer:
        """Return the answer in row `index`.

        Args:
            index: The row index in the arrays.
        """
        column = self.columns[self.column_indices[index]]
        probabilities = dict(zip(self.spec.hypothesis_ids, self.posteriors[index].tolist(), strict=True))
        return PossibleAnswer(
            column.id, column.value(self.codes[index]), float(self.answer_probabilities[index]), probabilities
        )


def enumerate_candidate_values(model: RowModel, column_indices: list[int]) -> tuple[NDArray[np.intp], Floats]:
    """Return the candidate values of the columns: all states, or quantiles for a numeric finding.

    Args:
        model: The model that scores encoded rows.
        column_indices: The columns to enumerate.

    Returns:
        The column index and the code of each candidate, both of shape (candidate_count,).
    """
    columns = model.columns
    values: list[list[float] | range] = [range(len(columns[column_index].states)) for column_index in column_indices]
    if not all(values):
        quantile_values = np.quantile(model.sample_rows(_BACKGROUND_ROWS, 0), _QUANTILES, axis=0, method="nearest")
        values = [
            column_values or sorted(set(quantile_values[:, column_index].tolist()))
            for column_values, column_index in zip(values, column_indices, strict=True)
        ]
    repeated_indices = [
        column_index for column_index, column_values in zip(column_indices, values, strict=True) for _ in column_values
    ]
    return np.array(repeated_indices, dtype=np.intp), np.array(
        [code for column_values in values for code in column_values], dtype=np.float64
    )


def build_single_change_rows(row: Floats, column_indices: NDArray[np.intp], codes: Floats) -> Floats:
    """Return one copy of `row` for each change, shape (change_count, column_count).

    Args:
        row: The encoded case, shape (column_count,), with NaN for unknown findings.
        column_indices: The column of each change, shape (change_count,).
        codes: The value of each change, shape (change_count,).
    """
    rows = np.empty((len(column_indices), len(row)))
    rows[:] = row
    rows[np.arange(len(column_indices)), column_indices] = codes
    return rows


def compute_answer_posteriors(spec: PackSpec, model: RowModel, row: Floats) -> AnswerPosteriors:
    """Return the probability and the posterior of each possible answer to each unknown finding.

    Args:
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        model: The model that scores encoded rows.
        row: The encoded case, shape (column_count,), with NaN for unknown findings.
    """
    column_indices, codes = enumerate_candidate_values(model, np.flatnonzero(np.isnan(row)).tolist())
    rows = np.concatenate([row[None], build_single_change_rows(row, column_indices, codes)])
    joint_model = as_joint_model(model)
    if joint_model and spec.mode == "exclusive":
        scores = joint_model.compute_log_joint(rows)
        relative_likelihoods = np.exp(scores - scores[0].max())
        totals = relative_likelihoods.sum(axis=1)
        answer_probabilities, posteriors = (
            totals[1:] / totals[0],
            relative_likelihoods / np.maximum(totals, 1e-300)[:, None],
        )
    elif joint_model:
        log_likelihoods = joint_model.compute_log_likelihood(rows)
        answer_probabilities, posteriors = np.exp(log_likelihoods[1:] - log_likelihoods[0]), model.predict_rows(rows)
    else:
        answer_probabilities, posteriors = (
            _estimate_value_frequencies(model, column_indices, codes),
            model.predict_rows(rows),
        )
    possible_mask, posteriors = answer_probabilities > 0, posteriors.round(DECIMAL_PLACES)
    retained_arrays = (
        column_indices[possible_mask],
        codes[possible_mask],
        answer_probabilities[possible_mask].round(DECIMAL_PLACES),
        posteriors[1:][possible_mask],
    )
    return AnswerPosteriors(spec, model.columns, *retained_arrays, posteriors[0])


def _estimate_value_frequencies(model: RowModel, column_indices: NDArray[np.intp], codes: Floats) -> Floats:
    """Return the fraction of background rows that are nearest to each candidate value, shape (candidate_count,)."""
    background, frequencies = model.sample_rows(_BACKGROUND_ROWS, 0), np.zeros(len(column_indices))
    for column_index in np.unique(column_indices):
        column_mask = column_indices == column_index
        nearest_indices = np.abs(background[:, column_index, None] - codes[column_mask]).argmin(axis=1)
        frequencies[column_mask] = np.bincount(nearest_indices, minlength=column_mask.sum()) / len(background)
    return frequencies


def rank_questions(answer_posteriors: AnswerPosteriors, limit: int | None = None) -> list[RankedQuestion]:
    """Return the unknown findings in descending order of mutual information with the diagnosis.

    Args:
        answer_posteriors: The result of `compute_answer_posteriors`.
        limit: The maximum number of results, or None for all.
    """
    if not len(answer_posteriors.column_indices):
        return []
    outcomes = answer_posteriors.posteriors
    if answer_posteriors.spec.mode == "multilabel":
        outcomes = np.concatenate([outcomes, 1 - outcomes], axis=1)
    start_indices = np.flatnonzero(np.diff(answer_posteriors.column_indices, prepend=-1))
    expected_outcomes = np.add.reduceat(answer_posteriors.answer_probabilities[:, None] * outcomes, start_indices)
    gains = _compute_entropy(expected_outcomes) - np.add.reduceat(
        answer_posteriors.answer_probabilities * _compute_entropy(outcomes), start_indices
    )
    bits = (np.maximum(gains, 0).round(DECIMAL_PLACES - 2) + 0.0).tolist()  # drop the inputs' rounding error
    finding_ids = [
        answer_posteriors.columns[column_index].id
        for column_index in answer_posteriors.column_indices[start_indices].tolist()
    ]
    boundaries = [*start_indices.tolist(), len(answer_posteriors.column_indices)]
    ranked_indices = sorted(
        range(len(finding_ids)), key=lambda question_index: (-bits[question_index], finding_ids[question_index])
    )[:limit]
    return [
        RankedQuestion(
            finding_ids[question_index],
            bits[question_index],
            tuple(map(answer_posteriors.get_answer, range(*boundaries[question_index : question_index + 2]))),
        )
        for question_index in ranked_indices
    ]


def _compute_entropy(probabilities: Floats) -> Floats:
    """Return the entropy in bits of each row of `probabilities`, shape (row_count,)."""
    bits: Floats = -(probabilities * np.log2(np.maximum(probabilities, 1e-300))).sum(axis=1)
    return bits


def find_favouring_answers(
    answer_posteriors: AnswerPosteriors, hypothesis: str, limit: int | None = None
) -> list[PossibleAnswer]:
    """Return the best answer of each unknown finding that can raise `hypothesis`, in descending order of posterior.

    Args:
        answer_posteriors: The result of `compute_answer_posteriors`.
        hypothesis: The hypothesis id.
        limit: The maximum number of results, or None for all.
    """
    hypothesis_index = answer_posteriors.spec.hypothesis_ids.index(hypothesis)
    hypothesis_posteriors, column_indices = (
        answer_posteriors.posteriors[:, hypothesis_index].tolist(),
        answer_posteriors.column_indices.tolist(),
    )
    increasing_indices = np.flatnonzero(
        answer_posteriors.posteriors[:, hypothesis_index] > answer_posteriors.current_probabilities[hypothesis_index]
    ).tolist()
    best_answer_by_column: dict[int, int] = {}
    for index in sorted(
        increasing_indices,
        key=lambda index: (-hypothesis_posteriors[index], answer_posteriors.columns[column_indices[index]].id),
    ):
        best_answer_by_column.setdefault(column_indices[index], index)
    return [answer_posteriors.get_answer(index) for index in list(best_answer_by_column.values())[:limit]]
