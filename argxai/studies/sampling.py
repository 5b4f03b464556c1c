"""Sample simulated cases from a Bayesian network, filtered by true diagnosis and by difficulty for the model."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from argxai.explainers.weights import as_joint_model
from argxai.models.base import Floats, encode_rows
from argxai.pack import Pack
from argxai.schema.base import DECIMAL_PLACES
from argxai.schema.case import Case
from argxai.schema.errors import OptionError
from argxai.schema.spec import PackSpec
from argxai.studies.design import CaseEntry, Difficulty

_MIN_CLEAR_MARGIN = 0.8
_BATCH_SIZE, _MAX_BATCHES = 1000, 50
_EXTRA_CANDIDATE_COUNT = 2000  # candidates beyond `entry.sample`, since the caller may reject some


def sample_cases(pack: Pack, entry: CaseEntry, diagnosis: str | None, seed: list[int]) -> Iterator[tuple[Case, str]]:
    """Sample candidate cases for a design entry by rejection sampling.

    Args:
        pack: A pack whose model is a Bayesian network.
        entry: Supplies the count, the fixed findings, the difficulty and the fraction of known findings.
        diagnosis: The required true diagnosis, or None for any.
        seed: The seed sequence of the random generator.

    Returns:
        An iterator of (case, true diagnosis) pairs. It may end early if matching cases are rare.

    Raises:
        OptionError: If the pack's model is not a Bayesian network.
    """
    if not as_joint_model(pack.model):
        message = f"`sample` requires a Bayesian network, but the model of pack '{pack.spec.id}' is not one."
        raise OptionError(message, field="cases", cure="Specify the cases with `file` or `findings`.")
    return islice(
        _iter_matching_cases(pack, entry, diagnosis, np.random.default_rng(seed)),
        (entry.sample or 0) + _EXTRA_CANDIDATE_COUNT,
    )


def _iter_matching_cases(
    pack: Pack, entry: CaseEntry, diagnosis: str | None, rng: np.random.Generator
) -> Iterator[tuple[Case, str]]:
    spec, model, fixed_findings = pack.spec, pack.get_row_model(), entry.findings or {}
    [fixed_row] = encode_rows(model.columns, [pack.read_findings(fixed_findings).findings])
    is_free = np.isnan(fixed_row)
    for _ in range(_MAX_BATCHES):
        complete_rows = model.sample_rows(_BATCH_SIZE, int(rng.integers(2**32)))
        true_indices, has_diagnosis = _sample_true_diagnoses(spec, model.predict_rows(complete_rows), diagnosis, rng)
        rows = np.where(is_free & (rng.random(complete_rows.shape) >= entry.known), np.nan, complete_rows)
        is_match = has_diagnosis & (is_free | (complete_rows == fixed_row)).all(axis=1) & ~np.isnan(rows).all(axis=1)
        is_match &= _has_difficulty(spec, model.predict_rows(rows), true_indices, entry.difficulty)
        for row, true_index in zip(rows[is_match], true_indices[is_match], strict=True):
            column_codes = zip(model.columns, row.tolist(), is_free, strict=True)
            sampled_findings = {
                column.id: column.value(code)
                for column, code, is_free_column in column_codes
                if is_free_column and not np.isnan(code)
            }
            case = pack.read_findings({"findings": {**sampled_findings, **fixed_findings}})
            if not any(combination.items() <= case.findings.items() for combination in spec.forbidden):
                yield case, spec.hypothesis_ids[true_index]


def _sample_true_diagnoses(
    spec: PackSpec, probabilities: Floats, required_diagnosis: str | None, rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Sample a diagnosis from each complete row's posterior, which completes a sample from the joint distribution.

    Args:
        spec: Supplies `mode` and the hypothesis order.
        probabilities: Posteriors of shape (row_count, hypothesis_count).
        required_diagnosis: The diagnosis that accepted rows must have, or None for any.
        rng: The random generator.

    Returns:
        The hypothesis indices and the mask of accepted rows, both of shape (row_count,).
    """
    row_count, uniform_samples = len(probabilities), rng.random(len(probabilities))
    required_index = None if required_diagnosis is None else spec.hypothesis_ids.index(required_diagnosis)
    if spec.mode == "exclusive":
        true_indices = (uniform_samples[:, None] >= probabilities.cumsum(axis=1)[:, :-1]).sum(axis=1)
        return true_indices, np.full(row_count, True) if required_index is None else true_indices == required_index
    true_indices = (
        rng.integers(len(spec.hypotheses), size=row_count)
        if required_index is None
        else np.full(row_count, required_index)
    )
    return true_indices, uniform_samples < probabilities[np.arange(row_count), true_indices]


def _has_difficulty(
    spec: PackSpec, probabilities: Floats, true_indices: NDArray[np.intp], difficulty: Difficulty
) -> NDArray[np.bool_]:
    """Return a mask of shape (row_count,) of the rows whose true diagnosis has the margin that defines `difficulty`.

    `probabilities` has shape (row_count, hypothesis_count), and `true_indices` has shape (row_count,).
    """
    is_true = np.arange(probabilities.shape[1]) == true_indices[:, None]
    true_probabilities = probabilities[is_true]
    rival_probabilities = (
        np.where(is_true, 0, probabilities).max(axis=1) if spec.mode == "exclusive" else 1 - true_probabilities
    )
    margins, required_margin = (true_probabilities - rival_probabilities).round(DECIMAL_PLACES), spec.thresholds.lead
    masks_by_difficulty: dict[Difficulty, NDArray[np.bool_]] = {
        "any": np.full(len(margins), True),
        "clear": margins >= max(_MIN_CLEAR_MARGIN, required_margin),
        "moderate": (margins >= required_margin) & (margins < _MIN_CLEAR_MARGIN),
        "close": abs(margins) < required_margin,
        "wrong": margins <= -required_margin,
    }
    return masks_by_difficulty[difficulty]
