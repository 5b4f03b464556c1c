"""Find the unknown findings whose values could move a risk across its decision threshold."""

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.base import ExplainerContext, implements_protocol
from argxai.explainers.information_gain import AnswerPosteriors, compute_answer_posteriors
from argxai.models.base import Floats, RowModel
from argxai.schema.base import round_for_output
from argxai.schema.decision import DecisiveUnknowns
from argxai.schema.spec import PackSpec
from argxai.schema.standards import compute_predicted_mask

_COMPLETION_COUNT = 128  # sampled rows that fill all unknown findings at once
_MIN_CROSSING_FRACTION = 0.02  # of those rows


def compute_crossing_mask(
    spec: PackSpec, hypothesis: str, current_probabilities: Floats, probabilities: Floats
) -> NDArray[np.bool_]:
    """Return a mask, shape (row_count,), of the rows on the other side of a hypothesis's threshold.

    Args:
        spec: Supplies `cutoffs`.
        hypothesis: A key of `spec.cutoffs`.
        current_probabilities: The case's probabilities, shape (hypothesis_count,).
        probabilities: Shape (row_count, hypothesis_count).
    """
    is_positive = compute_predicted_mask(spec, np.vstack([current_probabilities, probabilities]))[
        :, spec.hypothesis_ids.index(hypothesis)
    ]
    crossing_mask: NDArray[np.bool_] = is_positive[1:] != is_positive[0]
    return crossing_mask


def compute_crossing_probabilities(answers: AnswerPosteriors, hypothesis: str) -> dict[str, float]:
    """Return the probability that each unknown finding's value crosses a hypothesis's threshold, by finding id.

    Args:
        answers: The result of `compute_answer_posteriors`.
        hypothesis: A key of `spec.cutoffs`.
    """
    crossing_mask = compute_crossing_mask(answers.spec, hypothesis, answers.current_probabilities, answers.posteriors)
    totals = np.bincount(answers.column_indices, answers.answer_probabilities * crossing_mask)
    return {
        answers.columns[column_index].id: round_for_output(totals[column_index])
        for column_index in np.unique(answers.column_indices).tolist()
    }


def find_decisive_unknowns(context: ExplainerContext) -> dict[str, DecisiveUnknowns]:
    """Return the decisive unknown findings by id of each hypothesis that has a threshold and such findings.

    Args:
        context: The pack specification, model, case and prediction to explain.
    """
    spec = context.spec
    if not spec.cutoffs or not implements_protocol(context.model, RowModel) or not np.isnan(context.row).any():
        return {}
    model, answers = context.needs(RowModel), context.get_or_compute(compute_answer_posteriors)
    completions = model.predict_rows(
        np.where(np.isnan(context.row), model.sample_rows(_COMPLETION_COUNT, 0), context.row)
    )
    completions = completions[completions.any(axis=1)]  # a network gives zeros for an impossible row
    decisive_unknowns = {}
    for hypothesis in spec.cutoffs:
        crossing_probabilities = compute_crossing_probabilities(answers, hypothesis)
        findings = sorted(
            (finding for finding, probability in crossing_probabilities.items() if probability > 0),
            key=lambda finding: (-crossing_probabilities[finding], finding),
        )
        crossing_count = compute_crossing_mask(spec, hypothesis, answers.current_probabilities, completions).sum()
        if findings:
            decisive_unknowns[hypothesis] = DecisiveUnknowns(tuple(findings), is_joint=False)
        elif crossing_count > _MIN_CROSSING_FRACTION * len(completions):
            findings = _rank_by_influence(answers, spec.hypothesis_ids.index(hypothesis))
            decisive_unknowns[hypothesis] = DecisiveUnknowns(tuple(findings), is_joint=len(findings) > 1)
    return decisive_unknowns


def _rank_by_influence(answers: AnswerPosteriors, hypothesis_index: int) -> list[str]:
    """Return the ids of the unknown findings, in descending order of the expected change in the probability."""
    changes = np.abs(answers.posteriors[:, hypothesis_index] - answers.current_probabilities[hypothesis_index])
    influences = np.bincount(answers.column_indices, answers.answer_probabilities * changes)
    column_indices = sorted(np.unique(answers.column_indices).tolist(), key=lambda index: -influences[index])
    influential_indices = [index for index in column_indices if influences[index] > 0]
    return [answers.columns[index].id for index in influential_indices or column_indices]
