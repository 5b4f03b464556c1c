"""Find a small set of known findings that is sufficient for a verdict, and the single changes that overturn it."""

from collections.abc import Callable
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.counterfactual.goal import compute_allowed_mask
from argxai.explainers.information_gain import build_single_change_rows, enumerate_candidate_values
from argxai.explainers.weights import as_joint_model
from argxai.models.base import Floats, RowModel, encode_rows
from argxai.schema.base import DECIMAL_PLACES, Value
from argxai.schema.spec import PackSpec
from argxai.schema.standards import compute_predicted_mask

# Maps rounded probabilities to a mask of the rows with the same verdict.
VerdictPredicate = Callable[[Floats], NDArray[np.bool_]]
_IMPUTATION_COUNT = 32


class SufficientSubset(NamedTuple):
    """A subset of the known findings that gives the same verdict."""

    findings: dict[str, Value]
    probability: float  # of the hypothesis, with only these known
    minimal: bool  # no smaller subset is sufficient, by exhaustive search


class DecisiveChange(NamedTuple):
    """A change or removal of one finding that overturns the verdict, with the resulting probabilities."""

    finding: str
    value: Value | None  # None if the finding is removed
    probabilities: dict[str, float]


def find_sufficient_subset(
    spec: PackSpec,
    model: RowModel,
    findings: dict[str, Value],
    hypothesis: str,
    keeps_verdict: VerdictPredicate,
    max_rows: int = 1000,
) -> SufficientSubset | None:
    """Return a non-empty subset of the findings that keeps the verdict, or None if even the full set does not.

    If the model reads missing values, omitting a finding is evidence itself. The subset must then also keep the verdict
    when the omitted findings are averaged over typical values.

    Args:
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        model: The model that scores encoded rows.
        findings: The known values of the case, by finding id.
        hypothesis: The hypothesis id.
        keeps_verdict: Maps probabilities, shape (row_count, hypothesis_count), to a mask of the rows with the same
            verdict.
        max_rows: The row budget for enumerating small subsets. Beyond it, the subset is grown greedily and then pruned.
    """
    row = encode_rows(model.columns, [findings])[0]
    known_indices, hypothesis_index = np.flatnonzero(~np.isnan(row)).tolist(), spec.hypothesis_ids.index(hypothesis)
    full_probabilities = model.predict_rows(row[None]).round(DECIMAL_PLACES)
    if not known_indices or not keeps_verdict(full_probabilities)[0]:
        return None
    is_rejected = (
        spec.mode == "multilabel" and not compute_predicted_mask(spec, full_probabilities)[0, hypothesis_index]
    )
    direction = -1 if is_rejected else 1
    informative_mask = ~np.isnan(row) & [column.missing == "model" for column in model.columns]

    def select_best_subset(subsets: list[tuple[int, ...]]) -> tuple[tuple[int, ...], float, bool]:
        column_indices = np.array(subsets)
        subset_rows = np.full((len(subsets), len(row)), np.nan)
        subset_rows[np.arange(len(subsets))[:, None], column_indices] = row[column_indices]
        probabilities = model.predict_rows(subset_rows).round(DECIMAL_PLACES)
        sufficient_mask = keeps_verdict(probabilities)
        if informative_mask.any() and sufficient_mask.any():
            averages = _predict_with_imputations(model, subset_rows[sufficient_mask], informative_mask)
            sufficient_mask[np.flatnonzero(sufficient_mask)] = keeps_verdict(averages)
        best_index = int((direction * probabilities[:, hypothesis_index] + 2 * sufficient_mask).argmax())
        return (
            subsets[best_index],
            float(probabilities[best_index, hypothesis_index]),
            bool(sufficient_mask[best_index]),
        )

    known_indices.sort(key=lambda column_index: model.columns[column_index].id)  # break ties by id
    subset, probability, is_sufficient = select_best_subset([(column_index,) for column_index in known_indices])
    exhaustive_size = 1  # all subsets up to this size have been evaluated
    while not is_sufficient and (max_rows := max_rows - comb(len(known_indices), exhaustive_size + 1)) >= 0:
        exhaustive_size += 1
        subset, probability, is_sufficient = select_best_subset(list(combinations(known_indices, exhaustive_size)))
    while not is_sufficient:
        subset, probability, is_sufficient = select_best_subset(
            [(*subset, column_index) for column_index in known_indices if column_index not in subset]
        )
    while (
        len(subset) > exhaustive_size + 1
        and (pruned_result := select_best_subset(list(combinations(subset, len(subset) - 1))))[2]
    ):
        subset, probability, _ = pruned_result
    finding_ids = [model.columns[column_index].id for column_index in sorted(subset)]
    return SufficientSubset(
        {name: findings[name] for name in finding_ids}, probability, len(subset) <= exhaustive_size + 1
    )


def _predict_with_imputations(model: RowModel, rows: Floats, column_mask: NDArray[np.bool_]) -> Floats:
    """Return the rounded mean probabilities of `rows` with the NaN values in `column_mask` drawn from sample rows."""
    imputed_mask = (np.isnan(rows) & column_mask)[:, None]
    imputed_rows = np.where(imputed_mask, model.sample_rows(_IMPUTATION_COUNT, 0), rows[:, None])
    probabilities = model.predict_rows(imputed_rows.reshape(-1, rows.shape[1]))
    means: Floats = probabilities.reshape(len(rows), _IMPUTATION_COUNT, -1).mean(axis=1)
    return means.round(DECIMAL_PLACES)


def find_decisive_changes(
    spec: PackSpec, model: RowModel, findings: dict[str, Value], keeps_verdict: VerdictPredicate
) -> list[DecisiveChange]:
    """Return each single removal or change of a known finding that overturns the verdict, removals first, then by id.

    Immutable findings are included, since they can be misreported. Forbidden and impossible combinations are excluded.

    Args:
        spec: The pack specification, which supplies `mode` and the hypothesis order.
        model: The model that scores encoded rows.
        findings: The known values of the case, by finding id.
        keeps_verdict: Maps probabilities, shape (row_count, hypothesis_count), to a mask of the rows with the same
            verdict.
    """
    row = encode_rows(model.columns, [findings])[0]
    known_indices = np.flatnonzero(~np.isnan(row))
    if not len(known_indices):
        return []
    column_indices, codes = enumerate_candidate_values(model, known_indices.tolist())
    different_mask = codes != row[column_indices]
    column_indices, codes = (
        np.append(known_indices, column_indices[different_mask]),
        np.append(np.full(len(known_indices), np.nan), codes[different_mask]),
    )
    rows = build_single_change_rows(row, column_indices, codes)
    probabilities = model.predict_rows(rows).round(DECIMAL_PLACES)
    overturned_mask = ~keeps_verdict(probabilities) & compute_allowed_mask(spec, model, findings, rows, row)
    if joint_model := as_joint_model(model):
        overturned_mask &= joint_model.compute_log_likelihood(rows) > -np.inf
    decisive_changes = []
    for index in np.flatnonzero(overturned_mask):
        column = model.columns[column_indices[index]]
        value = None if np.isnan(codes[index]) else column.value(codes[index])
        decisive_changes.append(
            DecisiveChange(column.id, value, dict(zip(spec.hypothesis_ids, probabilities[index].tolist(), strict=True)))
        )
    return sorted(
        decisive_changes, key=lambda decisive_change: (decisive_change.value is not None, decisive_change.finding)
    )
